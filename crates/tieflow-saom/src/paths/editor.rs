//! A path at one parameter value, which accepts or rejects proposals.
//!
//! The density of a path is the product of each step's rate and probability, times `exp(-exposure)`,
//! where the *exposure* is the integral of the total rate.

use rand::RngExt;
use tieflow_stats::Stream;

use super::chain::{Step, Time};
use super::evidence::Evidence;
use super::probe::Probe;
use super::rates::Rates;
use super::reach::{EVERYONE, Reach};
use super::table::Table;
use super::timeline::{Entry, Flip, Timeline};
use crate::engine::GroupProcess;
use crate::model::{Group, Model};
use crate::state::State;
use crate::terms::TieRule;

/// A change in the history of one tie variable or score. Its steps are at the ends of its span.
pub(super) struct Proposal {
    pub flip: Flip,
    /// The id of a step of that variable.
    pub removed: Option<usize>,
    pub added: Option<Step>,
    /// The density of the reverse proposal over that of this one, times any prior ratio.
    pub ratio: f64,
}

/// What became of a proposal.
#[derive(Clone, Copy, Default)]
pub(super) struct Verdict {
    pub is_accepted: bool,
    /// The outcome of its final test less the probability of passing, or zero if it had none.
    pub residual: f64,
}

/// What an [`Editor`] needs of one variable, whatever the path.
pub(super) struct Weigher<'m> {
    pub choices: Reach,
    rates: Reach,
    /// Without one, the simulator weighs each step that a proposal can affect.
    pub table: Option<Table<'m>>,
}

impl<'m> Weigher<'m> {
    pub fn new(model: &'m Model, group: &'m Group, v: usize) -> Self {
        let (choices, rates) =
            (Reach::of_choices(model, group, v), Reach::of_rates(model, group, v));
        Self { choices, rates, table: Table::new(model, group, v) }
    }
}

struct Variable<'a, 'm> {
    reach: &'a Reach,
    rates: Rates<'a>,
    table: Option<&'a mut Table<'m>>,
    /// By id, unless the table has them.
    probabilities: Vec<f64>,
}

pub(super) struct Editor<'a, 'm> {
    pub evidence: &'a Evidence<'m>,
    pub timeline: Timeline,
    probe: Probe<'a>,
    variables: Vec<Variable<'a, 'm>>,
    /// For each variable, whether its flips cost enough in the other actors' steps for two stages.
    is_staged: Vec<bool>,
    /// The time, variable and id of the steps that are to be weighed.
    affected: Vec<(Time, usize, usize)>,
    /// The variable, id and probability of those that were.
    weighed: Vec<(usize, usize, f64)>,
}

impl<'a, 'm> Editor<'a, 'm> {
    pub fn new(
        process: &'a GroupProcess<'m>,
        evidence: &'a Evidence<'m>,
        weighers: &'a mut [Weigher<'m>],
        (start, path): (State, &[Step]),
    ) -> Self {
        let variable = |(v, Weigher { choices, rates, table }): (usize, &'a mut Weigher<'m>)| {
            let rates = Rates::new(process, (start.period, v), &evidence.presence, rates);
            Variable { reach: choices, rates, table: table.as_mut(), probabilities: Vec::new() }
        };
        let mut variables: Vec<_> = weighers.iter_mut().enumerate().map(variable).collect();
        let mut expected: Vec<_> = variables.iter().map(|own| own.rates.expected(&start)).collect();
        for (v, expected) in expected.iter_mut().enumerate() {
            *expected = expected.max(path.iter().filter(|s| s.action.variable == v).count() as f64);
        }
        let timeline = Timeline::new(evidence, start, path, &expected);
        for (own, &expected) in variables.iter_mut().zip(&expected) {
            own.table.take_if(|table| !table.lay_out(&timeline, expected));
            own.table.iter_mut().for_each(|table| table.load(&process.theta, &timeline, expected));
        }

        let networks = timeline.ties.len();
        let simulated = || variables.iter().enumerate().filter(|(_, own)| own.table.is_none());
        let needs = [
            simulated().any(|(_, own)| own.reach.ties == Some(EVERYONE)),
            simulated().any(|(v, _)| v < networks),
            variables.iter().all(|own| {
                let table = own.table.as_ref();
                own.rates.is_outward()
                    && table.map_or(own.reach.is_outward, |t| !t.reads_own_ties())
            }),
        ];
        let is_staged = |v: usize| {
            simulated().any(|(reader, own)| own.reach.of[v] > Some(usize::from(reader >= networks)))
                || simulated().any(|(reader, _)| reader == v && v < networks)
                || variables[v].table.as_ref().is_some_and(|table| table.reads_degrees())
        };
        let mut editor = Self {
            evidence,
            probe: Probe::new(process, &evidence.presence, &timeline, needs),
            is_staged: (0..variables.len()).map(is_staged).collect(),
            timeline,
            variables,
            affected: Vec::new(),
            weighed: Vec::new(),
        };
        // The probe finds the changes between two times in the lists.
        let steps = &mut editor.timeline.steps;
        let list = |&step: &Step| {
            let id = steps[step.action.variable].reserve(step);
            steps[step.action.variable].link(id);
            id
        };
        let ids: Vec<_> = path.iter().map(list).collect();
        path.iter().zip(ids).for_each(|(&step, id)| editor.weigh_new(step, id, None, None));
        editor
    }

    /// The probability of a step, given its opportunity.
    #[inline]
    pub fn probability(&self, variable: usize, id: usize) -> f64 {
        let own = &self.variables[variable];
        own.table.as_ref().map_or_else(|| own.probabilities[id], |table| table.probability(id))
    }

    /// Adds a step that changes nothing, or one whose flip was accepted.
    pub fn insert(&mut self, step: Step, probability: f64) {
        let steps = &mut self.timeline.steps[step.action.variable];
        let id = steps.reserve(step);
        steps.link(id);
        self.weigh_new(step, id, Some(probability), None);
    }

    fn weigh_new(&mut self, step: Step, id: usize, known: Option<f64>, flip: Option<&Flip>) {
        let v = step.action.variable;
        if let Some(table) = &mut self.variables[v].table {
            return table.weigh((&self.timeline, &mut self.probe), (step, id), flip);
        }
        let probability = known.unwrap_or_else(|| self.simulate(step, flip));
        let probabilities = &mut self.variables[v].probabilities;
        probabilities.resize(probabilities.len().max(id + 1), 0.0);
        probabilities[id] = probability;
    }

    /// A step's probability by the simulator.
    fn simulate(&mut self, Step { time, action }: Step, flip: Option<&Flip>) -> f64 {
        let rule = self.evidence.model.variables[action.variable].tie_rule;
        let asked = action.alter().filter(|_| rule.is_some_and(|rule| rule != TieRule::Forcing));
        for actor in [action.actor].into_iter().chain(asked) {
            let reach = self.variables[action.variable].reach;
            self.probe.prepare(&self.timeline, (actor, time), reach, flip);
        }
        self.probe.simulator.weigh(action)
    }

    #[inline]
    fn intensity(&mut self, Step { time, action }: Step, id: usize, flip: Option<&Flip>) -> f64 {
        let (path, rates) =
            ((&self.timeline, &mut self.probe), &self.variables[action.variable].rates);
        rates.of_action(path, (action, time), flip) * self.probability(action.variable, id)
    }

    /// Accepts or rejects a proposal. Where the other actors' steps are costly, it must first pass on
    /// those of its own actors, by delayed acceptance (Christen and Fox 2005).
    pub fn attempt(&mut self, proposal: &Proposal, stream: &mut Stream) -> Verdict {
        let &Proposal { ref flip, removed, added, mut ratio } = proposal;
        let (v, steps) = (flip.variable, &self.timeline.steps[flip.variable]);
        let removed = removed.map(|id| (steps[id], id));
        let is_taken = |new: Step| {
            self.timeline.has_step_at(new.time)
                && removed.is_none_or(|(old, _)| old.time != new.time)
        };
        if flip.span[0] >= flip.span[1] || added.is_some_and(is_taken) {
            return Verdict::default();
        }
        if let Some((step, id)) = removed {
            ratio /= self.intensity(step, id, None);
        }
        let added = added.map(|step| {
            let id = self.timeline.steps[v].reserve(step);
            let flip = (step.time == flip.span[1]).then_some(flip);
            self.weigh_new(step, id, None, flip);
            ratio *= self.intensity(step, id, flip);
            id
        });
        let mut residual = 0.0;
        let is_accepted = ratio > 0.0 && {
            ratio *= self.compare(flip, true);
            if self.is_staged[v] {
                ratio = f64::from(stream.random::<f64>() < ratio);
            }
            ratio > 0.0 && {
                ratio *= self.compare(flip, false);
                let passes = stream.random::<f64>() < ratio;
                residual = f64::from(passes) - if ratio > 0.0 { ratio.min(1.0) } else { 0.0 };
                passes
            }
        };

        for table in self.variables.iter_mut().flat_map(|own| &mut own.table) {
            table.conclude((&self.timeline, &self.probe), flip, is_accepted);
        }
        let steps = &mut self.timeline.steps[v];
        if is_accepted {
            removed.into_iter().for_each(|(_, id)| steps.remove(id));
            added.into_iter().for_each(|id| steps.link(id));
            self.weighed.iter().for_each(|&(v, id, new)| self.variables[v].probabilities[id] = new);
            self.timeline.apply(flip);
            self.probe.accept(&self.timeline, flip);
        } else {
            added.into_iter().for_each(|id| steps.release(id));
        }
        self.weighed.clear();
        Verdict { is_accepted, residual }
    }

    /// The factor by which a flip multiplies the density of the steps inside its span: of those in
    /// which its `own` actors took part, or else of the others.
    fn compare(&mut self, flip: &Flip, own: bool) -> f64 {
        let Self { timeline, probe, affected, .. } = self;
        let mut ratio = 1.0;
        affected.clear();
        for (v, variable) in self.variables.iter_mut().enumerate() {
            ratio *= variable.rates.compare((timeline, probe), flip, own);
            let (Some(radius), steps) = (variable.reach.of[flip.variable], &timeline.steps[v])
            else {
                continue;
            };
            if let Some(table) = &mut variable.table {
                ratio *= table.compare((timeline, probe), flip, own);
                continue;
            }
            let mut add = |entry: Entry| {
                let alter = steps[entry.id()].action.alter().filter(|_| steps.is_undirected);
                if own == (flip.involves(entry.actor()) || alter.is_some_and(|j| flip.involves(j)))
                {
                    affected.push((entry.time, v, entry.id()));
                }
            };
            match if own { 0 } else { radius } {
                0 if !own => {}
                EVERYONE => steps.within(flip.inside(), add),
                radius if variable.reach.is_outward => {
                    timeline.followers(flip, radius > 0, &mut |actor, span| {
                        steps.of_actor(actor, span).iter().for_each(|&entry| add(entry))
                    })
                }
                radius => flip.nodes().for_each(|node| {
                    timeline.around(node, radius, flip.inside(), &mut |actor, span| {
                        steps.of_actor(actor, span).iter().for_each(|&entry| add(entry))
                    })
                }),
            }
        }
        affected.sort_unstable_by_key(|&(time, ..)| time);
        affected.dedup();
        for k in 0..affected.len() {
            let (_, v, id) = self.affected[k];
            let new = self.simulate(self.timeline.steps[v][id], Some(flip));
            ratio *= new / self.variables[v].probabilities[id];
            self.weighed.push((v, id, new));
            if ratio == 0.0 {
                break;
            }
        }
        ratio
    }
}
