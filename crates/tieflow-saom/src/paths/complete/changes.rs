//! The likelihood of a behaviour's changes, with the decisions to change nothing integrated out.
//!
//! About half of a behaviour's ministeps change nothing, and a path that has them says far more about
//! the parameters than the data do. Parameters that are drawn without them move further in a sweep.

use std::ops::Range;

use nalgebra::DVector;

use super::Expansion;
use crate::data::Trend;
use crate::effects::behavior::BehaviorEffect;
use crate::engine::Action;
use crate::model::{Model, open_steps, weight_of_staying};
use crate::paths::chain::{END, Time, share};
use crate::paths::reach::Reach;
use crate::state::{Scale, State};

/// Below this, a log weight needs no rescaling.
const MOST_LOG: f64 = 600.0;

/// A stretch of time in which one actor's options stay as they are.
struct Spell {
    span: [Time; 2],
    /// What the log odds of a step down, and of one up, have whatever the parameters.
    offsets: [f64; 2],
    /// Which of those steps ended it, if one did.
    step: Option<usize>,
}

/// Its log is the sum over changes of `log(rate p)`, less that over spells of `length rate (1 - p0)`.
pub(super) struct Changes {
    /// The basic rate's, and then the effects'.
    slots: Range<usize>,
    spells: Vec<Spell>,
    /// By spell and effect: the change statistics of the two steps.
    statistics: Vec<[f64; 2]>,
}

impl Changes {
    pub fn count(&self) -> f64 {
        self.spells.iter().filter(|spell| spell.step.is_some()).count() as f64
    }

    /// The information is the expected one, given the spells.
    pub fn add_to(&self, expansion: &mut Expansion, values: &[f64], informs: bool) {
        let Expansion { log_likelihood, score, information } = expansion;
        let (first, size) = (self.slots.start, self.slots.len());
        let (rate, theta) = (values[first], &values[self.slots.clone()][1..]);
        let (score, mut gradient) = (&mut score.as_mut_slice()[first..], DVector::zeros(size));
        for (k, Spell { span, offsets, step }) in self.spells.iter().enumerate() {
            let statistics = &self.statistics[k * theta.len()..][..theta.len()];
            let logs = theta.iter().zip(statistics).fold(*offsets, |[down, up], (theta, own)| {
                [down + theta * own[0], up + theta * own[1]]
            });
            let shift = (logs[0].max(logs[1]) - MOST_LOG).max(0.0);
            let weights = logs.map(|log| (log - shift).exp());
            let staying = if shift > 0.0 { (-shift).exp() } else { 1.0 };
            let total = staying + weights[0] + weights[1];
            let (shares, expected) = (weights.map(|w| w / total), rate * share(span[1] - span[0]));
            let mean = |own: &[f64; 2]| shares[0] * own[0] + shares[1] * own[1];

            let changing = expected * (shares[0] + shares[1]);
            *log_likelihood -= changing;
            score[0] -= changing;
            let slope = expected * staying / total;
            score[1..].iter_mut().zip(statistics).for_each(|(sum, own)| *sum -= slope * mean(own));
            if let Some(step) = *step {
                *log_likelihood += (rate / total).ln() + logs[step] - shift;
                score[0] += 1.0;
                let effects = score[1..].iter_mut().zip(statistics);
                effects.for_each(|(sum, own)| *sum += own[step] - mean(own));
            }
            for step in (0..2).filter(|_| informs) {
                let effects = statistics.iter().map(|own| own[step] - mean(own));
                gradient.iter_mut().zip([1.0].into_iter().chain(effects)).for_each(|(g, x)| *g = x);
                let mut own = information.view_mut((first, first), (size, size));
                own.ger(expected * shares[step], &gradient, &gradient, 1.0);
            }
        }
    }
}

/// Gathers [`Changes`] along a path.
pub(super) struct Following<'m> {
    found: Changes,
    effects: &'m [BehaviorEffect],
    active: &'m [usize],
    scale: Scale,
    trend: Trend,
    reach: &'m Reach,
    /// For each actor who has opportunities now, its spell.
    open: Vec<Option<usize>>,
}

impl<'m> Following<'m> {
    /// None unless the variable is a behaviour with one rate, whose actors read only their own ties
    /// and their neighbours' scores. Others would have too many spells.
    pub fn new(model: &'m Model, v: usize, reach: &'m Reach, state: &State) -> Option<Self> {
        let (variable, group) = (&model.variables[v], model.group_of(state.period));
        let is_near = reach.ties <= Some(0) && reach.scores <= Some(1);
        let z = variable.id.behavior().filter(|_| is_near && group.rate_effects[v].is_empty())?;
        let mut following = Self {
            found: Changes { slots: variable.slots.clone(), spells: vec![], statistics: vec![] },
            effects: &group.behavior_effects[z],
            active: model.active(v, state.period),
            scale: group.data.scale(z),
            trend: group.period(state.period).trend(variable.id),
            reach,
            open: vec![None; group.data.actors],
        };
        following.follow_all(state, 0);
        Some(following)
    }

    /// Takes one of the behaviour's own ministeps, before it is made.
    pub fn count(&mut self, action: Action) {
        if let Some(spell) = self.open[action.actor].filter(|_| action.is_change()) {
            self.found.spells[spell].step = Some(usize::from(action.rise() > 0));
        }
    }

    /// Follows a change in the composition.
    pub fn follow_all(&mut self, state: &State, time: Time) {
        for &actor in self.active {
            self.close(actor, time);
            if !state.absent.contains(&actor) {
                self.begin(state, actor, time);
            }
        }
    }

    /// Follows a change that was just made.
    pub fn follow(&mut self, model: &Model, state: &State, change: Action, time: Time) {
        let Reach { ref of, is_outward, .. } = *self.reach;
        let Some(radius) = of[change.variable] else { return };
        let mut renew = |actor| {
            if self.close(actor, time) {
                self.begin(state, actor, time);
            }
        };
        renew(change.actor);
        let is_one_mode = |x: usize| !state.networks[x].is_two_mode();
        if let Some(alter) = change.alter() {
            let is_sent = model.variables[change.variable].tie_rule.is_some();
            if is_one_mode(change.variable) && (is_sent || !is_outward) {
                renew(alter);
            }
            return;
        }
        for x in (0..state.networks.len()).filter(|&x| radius > 0 && is_one_mode(x)) {
            let friends = state.networks[x].outgoing(change.actor).iter().filter(|_| !is_outward);
            state.networks[x].incoming(change.actor).iter().chain(friends).for_each(&mut renew);
        }
    }

    /// Ends an actor's spell, and says whether it had one.
    fn close(&mut self, actor: usize, time: Time) -> bool {
        self.open[actor].take().map(|spell| self.found.spells[spell].span[1] = time).is_some()
    }

    fn begin(&mut self, state: &State, actor: usize, time: Time) {
        let (down, up) = open_steps(state, self.scale, self.trend, actor);
        let offset = weight_of_staying(state, self.scale, actor).recip().ln();
        let offsets = [down, up].map(|is_open| if is_open { offset } else { f64::NEG_INFINITY });
        self.open[actor] = Some(self.found.spells.len());
        self.found.spells.push(Spell { span: [time, END], offsets, step: None });
        self.found.statistics.extend(self.effects.iter().map(|effect| {
            let steps = effect.steps(state, actor);
            [if down { steps.down } else { 0.0 }, if up { steps.up } else { 0.0 }]
        }));
    }

    pub fn finish(self) -> Changes {
        self.found
    }
}
