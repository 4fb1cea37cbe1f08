//! Weighing and scoring given ministeps, in place of drawing them.

use serde::{Deserialize, Serialize};
use tieflow_stats::Stream;

use super::clock::Opportunity;
use super::simulator::Simulator;
use crate::model::Model;
use crate::model::backend::Changed;
use crate::state::{Change, Ministep, VariableId};
use crate::terms::TieRule;

/// A ministep, with the other actor of an undirected tie that stayed as it was.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Action {
    /// Its place among all dependent variables.
    pub variable: usize,
    pub actor: usize,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Stay,
    /// This alter was asked or met, and the tie rule changed nothing.
    Refusal(usize),
    Toggle(usize),
    Down,
    Up,
}

impl Action {
    pub fn new(model: &Model, Ministep { variable, actor, change }: Ministep) -> Self {
        let outcome = match change {
            Change::None => Outcome::Stay,
            Change::Toggle(alter) => Outcome::Toggle(alter),
            Change::Down => Outcome::Down,
            Change::Up => Outcome::Up,
        };
        Self { variable: model.index(variable), actor, outcome }
    }

    #[inline]
    pub fn ministep(self, variable: VariableId) -> Ministep {
        let change = match self.outcome {
            Outcome::Stay | Outcome::Refusal(_) => Change::None,
            Outcome::Toggle(alter) => Change::Toggle(alter),
            Outcome::Down => Change::Down,
            Outcome::Up => Change::Up,
        };
        Ministep { variable, actor: self.actor, change }
    }

    #[inline]
    pub fn is_change(self) -> bool {
        !matches!(self.outcome, Outcome::Stay | Outcome::Refusal(_))
    }

    #[inline]
    pub fn alter(self) -> Option<usize> {
        match self.outcome {
            Outcome::Refusal(alter) | Outcome::Toggle(alter) => Some(alter),
            _ => None,
        }
    }

    /// What it adds to a score.
    #[inline]
    pub fn rise(self) -> isize {
        isize::from(self.outcome == Outcome::Up) - isize::from(self.outcome == Outcome::Down)
    }

    /// The same actor's change that takes this one back.
    #[inline]
    pub fn inverse(self) -> Self {
        let outcome = match self.outcome {
            Outcome::Down => Outcome::Up,
            Outcome::Up => Outcome::Down,
            own_inverse => own_inverse,
        };
        Self { outcome, ..self }
    }
}

impl Simulator<'_> {
    /// Draws the next opportunity and its decision, which is then weighed but neither scored nor
    /// made. If none comes before `end`, time moves there instead. The variables before the `first`
    /// are passed over.
    pub(crate) fn decide_before(
        &mut self,
        end: f64,
        first: usize,
        stream: &mut Stream,
    ) -> Option<Action> {
        let (variable, actor) = loop {
            let Opportunity { variable, actor, .. } = self.clock.advance(end, stream)?;
            self.clock.count(variable, actor, -1.0);
            if variable >= first {
                break (variable, actor);
            }
        };
        let outcome = match self.clock.id(variable) {
            id @ VariableId::Behavior(z) => {
                self.behaviors[z].weigh(&self.state, self.period.trend(id), actor);
                let step = self.behaviors[z].draw(stream);
                [Outcome::Down, Outcome::Stay, Outcome::Up][(step + 1) as usize]
            }
            VariableId::Network(x) => self.decide_on_tie(x, actor, stream),
        };
        Some(Action { variable, actor, outcome })
    }

    fn decide_on_tie(&mut self, x: usize, actor: usize, stream: &mut Stream) -> Outcome {
        let (ego, meets) = (self.state.ego(x, actor), self.meets(x));
        let alter = if meets {
            let partner = self.clock.draw_partner(x, stream);
            self.clock.count(x, partner, -1.0);
            Some(partner)
        } else {
            let restrictions = &self.period.networks[x].restrictions;
            self.networks[x].choose(&ego, restrictions, Some(stream), false)
        };
        let Some(alter) = alter else { return Outcome::Stay };
        let asks = self.asks(x, actor, alter);
        let toggles = self.pairs[x].as_mut().filter(|_| asks).map_or(!meets, |pair| {
            pair.weigh(&ego, alter);
            pair.draw(stream)
        });
        if toggles { Outcome::Toggle(alter) } else { Outcome::Refusal(alter) }
    }

    /// Whether the tie rule has a decision to make on this pair.
    #[inline]
    fn asks(&self, x: usize, actor: usize, alter: usize) -> bool {
        let ego = self.state.ego(x, actor);
        match self.pairs[x].as_ref().map(|pair| pair.rule) {
            None | Some(TieRule::Forcing) => false,
            Some(TieRule::Confirmation) => !ego.names(alter),
            Some(_) => self.period.networks[x].restrictions.allow(&ego, alter),
        }
    }

    /// Weighs the options of a decision, and returns its [`chance`](Self::chance).
    pub(crate) fn weigh(&mut self, action: Action) -> f64 {
        let actor = action.actor;
        match self.clock.id(action.variable) {
            id @ VariableId::Behavior(z) => {
                self.behaviors[z].weigh(&self.state, self.period.trend(id), actor)
            }
            VariableId::Network(x) => {
                let ego = self.state.ego(x, actor);
                if !self.meets(x) {
                    self.networks[x].weigh(&ego, &self.period.networks[x].restrictions);
                }
                if let Some(alter) = action.alter().filter(|&alter| self.asks(x, actor, alter))
                    && let Some(pair) = &mut self.pairs[x]
                {
                    pair.weigh(&ego, alter);
                }
            }
        }
        self.chance(action)
    }

    /// The probability of a weighed decision, given the opportunity or the meeting.
    pub(crate) fn chance(&self, action: Action) -> f64 {
        let x = match self.clock.id(action.variable) {
            VariableId::Behavior(z) => return self.behaviors[z].probability(action.rise()),
            VariableId::Network(x) => x,
        };
        let Some(alter) = action.alter() else { return self.networks[x].probability(None) };
        let (meets, asks) = (self.meets(x), self.asks(x, action.actor, alter));
        let comes_up = if meets { 1.0 } else { self.networks[x].probability(Some(alter)) };
        let pair = self.pairs[x].as_ref().filter(|_| asks);
        let toggles = pair.map_or(f64::from(!meets), |pair| pair.probability);
        comes_up * if action.is_change() { toggles } else { 1.0 - toggles }
    }

    /// One if a weighed decision chose no option, or a meeting changed nothing, less the probability of that.
    pub(crate) fn idle_residual(&self, action: Action) -> f64 {
        let partner = action.alter().filter(|_| self.meets(action.variable));
        let idle = Action { outcome: partner.map_or(Outcome::Stay, Outcome::Refusal), ..action };
        f64::from(action == idle) - self.chance(idle)
    }

    /// For a weighed change: the rate of opportunities to undo it, and about the share that would.
    pub(crate) fn undoing(&self, action: Action) -> (f64, f64) {
        let rate = |actor| self.clock.rate(action.variable, actor);
        let (own, other) = (rate(action.actor), action.alter());
        let (rate, [change, stay]) = match self.clock.id(action.variable) {
            VariableId::Behavior(z) => {
                (own, [action.rise(), 0].map(|step| self.behaviors[z].probability(step)))
            }
            VariableId::Network(x) if self.meets(x) => {
                return (2.0 * own * other.map_or(0.0, rate), 1.0 - self.chance(action));
            }
            VariableId::Network(x) => {
                let other_rate = other.filter(|_| self.pairs[x].is_some()).map_or(0.0, rate);
                (own + other_rate, [other, None].map(|own| self.networks[x].probability(own)))
            }
        };
        // The inverse has the reciprocal weight, and takes the place of the change among the options.
        (rate, (stay * stay / (change * (1.0 - change) + stay * stay)).min(1.0))
    }

    /// Adds an opportunity to the scores of the rates.
    pub(crate) fn score_opportunity(&mut self, action: Action) {
        let Action { variable, actor, .. } = action;
        self.clock.count(variable, actor, 1.0);
        if let Some(partner) = action.alter().filter(|_| self.meets(variable)) {
            self.clock.count(variable, partner, 1.0);
        }
    }

    /// Adds a weighed decision to the scores of the effects. It uses up the weights.
    pub(crate) fn score_choice(&mut self, action: Action) {
        let slots = self.model.variables[action.variable].effect_slots();
        match self.clock.id(action.variable) {
            VariableId::Behavior(z) => {
                self.behaviors[z].score(action.rise(), &mut self.scores[slots])
            }
            VariableId::Network(x) => {
                if !self.meets(x) {
                    self.networks[x].score(&self.state.ego(x, action.actor), action.alter());
                }
                if action.alter().is_some_and(|alter| self.asks(x, action.actor, alter))
                    && let Some(pair) = &self.pairs[x]
                {
                    pair.score(action.is_change(), &mut self.scores[slots]);
                }
            }
        }
    }

    /// Toggles a tie, and leaves the rates as they are. The choosers' tables follow if asked to.
    #[inline]
    pub(crate) fn toggle(&mut self, x: usize, [actor, alter]: [usize; 2], refreshes: bool) {
        let tie = self.toggle_in_state(x, actor, alter);
        if refreshes {
            self.follow_tie(tie);
        }
    }

    /// Likewise sets a score.
    #[inline]
    pub(crate) fn set_level(&mut self, z: usize, actor: usize, level: usize, refreshes: bool) {
        let scale = self.behaviors[z].scale;
        self.state.attributes[scale.index].values[actor] = scale.value(level);
        for chooser in self.networks.iter_mut().filter(|_| refreshes) {
            chooser.follow_node(&self.state, actor, Changed::Behavior(scale.index));
        }
    }
}
