//! The ministep, which every command runs.

use std::ops::Range;

use rand::RngExt;
use tieflow_stats::Stream;

use super::behavior::BehaviorChooser;
use super::chooser::TieChooser;
use super::clock::{Clock, Opportunity, Turn};
use super::controls::Controls;
use super::dense::DenseChooser;
use super::process::GroupProcess;
use super::sde::Equations;
use super::settings::SettingsChooser;
use super::tie_rule::PairChooser;
use crate::data::Period;
use crate::model::backend::{Changed, Toggled};
use crate::model::{Dependent, Group, Model, ModelError, check_range};
use crate::state::{Change, CompositionChange, Ego, Event, Ministep, State, VariableId};
use crate::terms::TieRule;

/// One path of a [`Process`](super::Process) in one group.
pub struct Simulator<'p> {
    pub(super) model: &'p Model,
    theta: &'p [f64],
    pub(crate) group: &'p Group,
    pub(super) period: &'p Period,
    /// Those still to come in the period.
    composition_changes: &'p [CompositionChange],
    pub(crate) state: State,
    pub(super) clock: Clock<'p>,
    pub(super) networks: Vec<TieChooser<'p>>,
    /// For each network, if it is undirected.
    pub(super) pairs: Vec<Option<PairChooser<'p>>>,
    /// For each network, if it has settings.
    pub(super) settings: Vec<Option<Box<SettingsChooser<'p>>>>,
    pub(super) behaviors: Vec<BehaviorChooser<'p>>,
    equations: Equations<'p>,
    /// For each dependent variable, whether ego chooses among all alters with the dense back end.
    pub(super) is_dense_row: Vec<bool>,
    /// Whether any network has double steps, and the network and actor of a second step that is due.
    has_double_steps: bool,
    pub(super) second_step: Option<(usize, usize)>,
    /// Whether the ministep under way is such a second step.
    is_second_step: bool,
    pub(super) scored: bool,
    pub(super) scores: Vec<f64>,
    pub(super) controls: Option<Box<Controls>>,
}

impl<'p> Simulator<'p> {
    pub(crate) fn new(process: &'p GroupProcess, scored: bool) -> Self {
        let GroupProcess { model, group, theta, plans } = process;
        let period = &group.data.periods[0];
        let behaviors = group.behavior_effects.iter().zip(&model.variables[plans.len()..]);
        let behaviors = behaviors.enumerate().map(|(z, (effects, variable))| {
            BehaviorChooser::new(group.data.scale(z), effects, &theta[variable.effect_parameters()])
        });
        let pairs = plans.iter().zip(&model.variables).map(|(plan, variable)| {
            variable
                .tie_rule
                .map(|rule| PairChooser::new(plan, rule, variable.rules.offset, &period.start))
        });
        let settings = plans.iter().zip(&model.variables).map(|(plan, variable)| {
            variable.rules.settings.then(|| SettingsChooser::new(model, plan, &period.start).into())
        });
        let chooses = |own: &Dependent| {
            own.id.behavior().is_none() && !own.rules.settings && !own.is_pairwise()
        };
        let networks: Vec<_> =
            plans.iter().map(|plan| TieChooser::new(plan, &period.start)).collect();
        let is_dense_row =
            |(v, own)| chooses(own) && networks.get(v).is_some_and(TieChooser::is_dense);
        let mut simulator = Self {
            is_dense_row: model.variables.iter().enumerate().map(is_dense_row).collect(),
            model,
            theta,
            group,
            period,
            composition_changes: &[],
            state: period.start.clone(),
            clock: Clock::new(model, group, theta),
            networks,
            pairs: pairs.collect(),
            settings: settings.collect(),
            behaviors: behaviors.collect(),
            equations: Equations::new(model, group, theta),
            has_double_steps: model.variables.iter().any(|own| own.rules.double_step > 0.0),
            second_step: None,
            is_second_step: false,
            scored,
            scores: vec![0.0; model.slot_count()],
            controls: None,
        };
        simulator.resume(group.periods.start);
        simulator
    }

    /// The group's periods among the model's, counted from 0.
    pub fn periods(&self) -> Range<usize> {
        self.group.periods.clone()
    }

    /// Goes to the observed start of one of its [`periods`](Self::periods).
    pub fn restart(&mut self, period: usize) -> Result<(), ModelError> {
        check_range("period", period, self.periods())?;
        self.state.copy_from(&self.group.period(period).start);
        self.resume(period);
        Ok(())
    }

    /// Starts a period from the present state.
    pub(crate) fn resume(&mut self, period: usize) {
        self.resume_without(period, &self.group.period(period).start);
    }

    /// Starts a state's period from that state.
    pub(crate) fn start_at(&mut self, state: &State) {
        self.state.copy_from(state);
        self.resume_without(state.period, state);
    }

    fn resume_without(&mut self, period: usize, absences: &State) {
        self.period = self.group.period(period);
        (self.state.period, self.composition_changes) = (period, &self.period.composition_changes);
        self.state.take_absences(absences);
        self.clock.reset(self.model, self.theta, &self.state);
        let within_group = period - self.group.periods.start;
        self.networks.iter_mut().for_each(|chooser| chooser.reset(within_group, &self.state));
        self.settings.iter_mut().flatten().for_each(|chooser| chooser.reset(self.theta, period));
        self.equations.reset(self.theta, &self.state);
        self.second_step = None;
        self.scores.fill(0.0);
        self.controls.iter_mut().for_each(|controls| controls.reset(self.model, period));
    }

    /// The networks and behaviours now. Within a period, a continuous value is as it was last needed.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The time since the start of the period.
    pub fn time(&self) -> f64 {
        self.clock.time
    }

    /// Makes the next ministep, unless the period reaches time 1 first.
    pub fn step(&mut self, stream: &mut Stream) -> Option<Ministep> {
        self.next_turn(1.0, stream).map(|turn| self.take_turn(turn, None, stream))
    }

    /// When the next actor joins or leaves, or else `end`.
    #[inline(always)]
    pub(super) fn pause(&self, end: f64) -> f64 {
        self.composition_changes.first().map_or(end, |change| change.time)
    }

    /// Whether the time of each ministep matters.
    pub(super) fn needs_times(&self) -> bool {
        self.clock.varies || !self.equations.is_empty() || self.has_double_steps
    }

    /// Moves to the next opportunity, if one comes before `end`.
    #[inline(never)]
    pub(super) fn next_turn(&mut self, end: f64, stream: &mut Stream) -> Option<Turn> {
        let second_step = self.second_step.take();
        let (variable, actor) = loop {
            if let Some(due) = second_step {
                break due;
            }
            let pause = self.pause(end);
            let stop = self.equations.next_stop.filter(|&time| time <= pause);
            match self.clock.advance(stop.unwrap_or(pause), stream) {
                Some(Opportunity { variable, actor, .. }) => break (variable, actor),
                None if stop.is_some() => self.reach_stop(stream),
                None => self.change_composition(stream)?,
            }
        };
        if !self.equations.is_empty() {
            self.equations.prepare(variable, self.clock.time, &mut self.state, stream);
        }
        self.is_second_step = second_step.is_some();
        Some(Turn { variable, actor })
    }

    /// Lets the actor choose, and makes the change. A large network looks ahead to who acts `next`,
    /// which the clock may know instead.
    #[inline(never)]
    pub(super) fn take_turn(
        &mut self,
        turn: Turn,
        next: Option<usize>,
        stream: &mut Stream,
    ) -> Ministep {
        let Turn { variable, actor } = turn;
        // The networks come first, so their common case needs no look-up.
        if variable < self.networks.len() {
            let alter = self.choose_alter(turn, next, stream);
            return self.conclude_choice(turn, alter, stream);
        }
        let id = VariableId::Behavior(variable - self.networks.len());
        let change = self.choose_behavior(variable, id.position(), actor, stream);
        self.conclude(Ministep { variable: id, actor, change }, stream)
    }

    /// The chooser of a network that has the dense back end, and the actor's view of that network.
    #[inline(always)]
    pub(super) fn dense(&mut self, turn: Turn) -> Option<(&mut DenseChooser<'p>, Ego<'_>)> {
        let chooser = self.networks.get_mut(turn.variable)?.dense()?;
        Some((chooser, self.state.ego(turn.variable, turn.actor)))
    }

    /// Toggles the tie to the alter who was chosen, if the tie rule lets it change.
    #[inline(always)]
    pub(super) fn conclude_choice(
        &mut self,
        Turn { variable: x, actor }: Turn,
        alter: Option<usize>,
        stream: &mut Stream,
    ) -> Ministep {
        let variable = VariableId::Network(x);
        let asks = self.pairs[x].as_ref().is_some_and(|pair| pair.rule != TieRule::Forcing);
        let Some(alter) = alter.filter(|&alter| !asks || self.decide(x, [actor, alter], stream))
        else {
            return Ministep { variable, actor, change: Change::None };
        };
        let made =
            self.conclude(Ministep { variable, actor, change: Change::Toggle(alter) }, stream);
        if self.has_double_steps
            && !self.is_second_step
            && stream.random_bool(self.model.variables[x].rules.double_step)
        {
            self.second_step = Some((x, alter));
        }
        made
    }

    /// Makes a change, and lets the continuous behaviours follow it.
    #[inline(always)]
    fn conclude(&mut self, ministep: Ministep, stream: &mut Stream) -> Ministep {
        self.apply(ministep);
        if !self.equations.is_empty() && ministep.change != Change::None {
            let alter =
                if let Change::Toggle(alter) = ministep.change { Some(alter) } else { None };
            let nodes = std::iter::once(ministep.actor).chain(alter);
            self.equations.follow(nodes, self.clock.time, &mut self.state, stream);
        }
        ministep
    }

    /// Moves the continuous behaviours to their next stop.
    #[cold]
    fn reach_stop(&mut self, stream: &mut Stream) {
        self.equations.stop(self.clock.time, &mut self.state, stream);
        if self.equations.in_rates {
            self.clock.refresh_all(self.model, &self.state);
        }
    }

    /// Lets the next actor join or leave, if any is still to.
    #[cold]
    pub(super) fn change_composition(&mut self, stream: &mut Stream) -> Option<()> {
        let change = *self.composition_changes.split_off_first()?;
        self.change_presence(change, &self.period.start);
        if !self.equations.is_empty() {
            let everyone = 0..self.group.data.actors;
            self.equations.follow(everyone, self.clock.time, &mut self.state, stream);
        }
        if self.equations.in_rates {
            self.clock.refresh_all(self.model, &self.state);
        }
        Some(())
    }

    /// Lets an actor or node leave, or join with its ties in `start`.
    pub(crate) fn change_presence(&mut self, change: CompositionChange, start: &State) {
        let (node, toggles) = (change.node, self.state.begin_change(change, start));
        self.follow_node(node, Changed::Presence);
        if change.network.is_none() {
            for z in 0..self.state.variables.behaviors.len() {
                self.follow_node(node, Changed::Behavior(z));
            }
            self.clock.set_present(node, change.event == Event::Join);
            self.clock.refresh(&self.state, node, None);
        }
        for (x, (actor, alter)) in toggles {
            self.state.networks[x].toggle(actor, alter);
            self.follow_tie(Toggled { network: x, actor, alter, is_undirected: false });
            self.clock.refresh(&self.state, actor, Some(alter));
        }
    }

    #[inline(always)]
    fn follow_node(&mut self, node: usize, changed: Changed) {
        for chooser in &mut self.networks {
            chooser.follow_node(&self.state, node, changed);
        }
    }

    #[inline(always)]
    pub(super) fn follow_tie(&mut self, tie: Toggled) {
        for chooser in &mut self.networks {
            chooser.follow_tie(&self.state, tie);
        }
    }

    #[inline(always)]
    pub(super) fn toggle_in_state(
        &mut self,
        network: usize,
        actor: usize,
        alter: usize,
    ) -> Toggled {
        let (ties, is_undirected) =
            (&mut self.state.networks[network], self.pairs[network].is_some());
        ties.toggle(actor, alter);
        if is_undirected {
            ties.toggle(alter, actor);
        }
        Toggled { network, actor, alter, is_undirected }
    }

    #[inline]
    fn choose_behavior(
        &mut self,
        variable: usize,
        z: usize,
        actor: usize,
        stream: &mut Stream,
    ) -> Change {
        let chooser = &mut self.behaviors[z];
        chooser.weigh(&self.state, self.period.turnover[variable].trend(), actor);
        let step = chooser.draw(stream);
        if self.controls.is_some() {
            self.control_step(variable, actor, step);
        }
        if self.scored {
            let scores = &mut self.scores[self.model.variables[variable].effect_slots()];
            self.behaviors[z].score(step, scores);
        }
        [Change::Down, Change::None, Change::Up][(step + 1) as usize]
    }

    /// Whether a network's actors meet at random, and do not choose an alter.
    #[inline(always)]
    pub(super) fn meets(&self, x: usize) -> bool {
        self.pairs[x].as_ref().is_some_and(|pair| pair.rule.is_pairwise())
    }

    /// Ego chooses an alter, or meets a random one under a pairwise rule.
    #[inline(always)]
    fn choose_alter(
        &mut self,
        Turn { variable: x, actor }: Turn,
        next: Option<usize>,
        stream: &mut Stream,
    ) -> Option<usize> {
        let (ego, restrictions) = (self.state.ego(x, actor), &self.period.networks[x].restrictions);
        if let Some(chooser) = &mut self.settings[x] {
            return chooser.choose(&ego, restrictions, stream, &mut self.scores);
        } else if self.meets(x) {
            let partner = self.clock.draw_partner(x, stream);
            return restrictions.allow(&ego, partner).then_some(partner);
        }
        if let Some(next) = next.or(self.clock.next_actor()) {
            self.networks[x].expect(next, ego.ties, &self.period.start.networks[x]);
        }
        let choice = self.networks[x].decide(&ego, restrictions, stream, self.scored);
        // Runs with controls make their dense choices in `run_together`, so this one is sparse.
        if self.controls.is_some() {
            self.control_tie(x, actor, choice);
        }
        choice
    }

    /// Whether an undirected tie changes, now that it has come up.
    #[inline(never)]
    fn decide(&mut self, x: usize, [actor, alter]: [usize; 2], stream: &mut Stream) -> bool {
        let ego = self.state.ego(x, actor);
        let is_asked = |pair: &&mut PairChooser| pair.rule.is_pairwise() || !ego.names(alter);
        let Some(pair) = self.pairs[x].as_mut().filter(is_asked) else { return true };
        pair.weigh(&ego, alter);
        let toggled = pair.draw(stream);
        if self.scored {
            pair.score(toggled, &mut self.scores[self.model.variables[x].effect_slots()]);
        }
        toggled
    }

    #[inline(always)]
    pub(crate) fn apply(&mut self, Ministep { variable, actor, change }: Ministep) {
        let variable = variable.position();
        let alter = match change {
            Change::None => return,
            Change::Toggle(alter) => {
                let tie = self.toggle_in_state(variable, actor, alter);
                self.follow_tie(tie);
                Some(alter)
            }
            Change::Down | Change::Up => {
                let scale = self.behaviors[variable].scale;
                let value = &mut self.state.attributes[scale.index].values[actor];
                let level = scale.level(*value);
                *value = scale.value(level + 2 * usize::from(change == Change::Up) - 1);
                self.follow_node(actor, Changed::Behavior(scale.index));
                None
            }
        };
        if self.clock.varies {
            self.clock.refresh(&self.state, actor, alter);
        }
    }

    /// The score in each slot, once the period has ended.
    pub(crate) fn finish_scores(&mut self) -> &[f64] {
        if self.scored {
            let variables = &self.model.variables;
            self.clock.write_scores(variables, &mut self.scores);
            self.settings.iter().flatten().for_each(|own| own.write_scores(&mut self.scores));
            self.equations.write_scores(&self.state, &mut self.scores);
            for (variable, chooser) in variables.iter().zip(&mut self.networks) {
                chooser.flush(&self.state, &mut self.scores[variable.effect_slots()]);
            }
        }
        &self.scores
    }
}
