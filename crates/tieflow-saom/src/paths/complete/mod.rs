//! The likelihood of a path as a function of the parameters.

mod changes;
mod choices;
mod logits;
mod merged;
mod opportunities;

use nalgebra::{DMatrix, DVector};

use super::chain::{Chain, END, Replay, Step};
use super::reach::Reach;
use crate::model::Model;
use changes::{Changes, Following};
use choices::Statistics;
use logits::Logits;
use opportunities::{Opportunities, Waiting};

/// A path that is expanded once keeps no more change statistics than this at a time.
const MOST_KEPT: usize = 1 << 16;

/// The change statistics of a path's choices, and its opportunities and exposures.
///
/// Values are by slot, with each basic rate on its own scale. Derivatives are to its logarithm.
pub(crate) struct CompleteData {
    slots: usize,
    /// By variable.
    parts: Vec<Part<Opportunities, Changes>>,
}

/// One variable's part, as it is gathered or as it is kept.
enum Part<O, C> {
    Ministeps(O, Logits),
    Changes(C),
}

/// A log likelihood with its gradient, and minus its Hessian.
pub(crate) struct Expansion {
    pub log_likelihood: f64,
    pub score: DVector<f64>,
    pub information: DMatrix<f64>,
}

impl Expansion {
    fn zeros(slots: usize) -> Self {
        let (score, information) = (DVector::zeros(slots), DMatrix::zeros(slots, slots));
        Self { log_likelihood: 0.0, score, information }
    }

    /// That of one path at one value, in little memory however long the path is.
    pub fn of_path(model: &Model, chain: &Chain, values: &[f64], with_information: bool) -> Self {
        let mut expansion = Self::zeros(model.slot_count());
        let rest = CompleteData::gather(model, chain, &[], |logits| {
            if logits.size() > MOST_KEPT {
                logits.add_to(&mut expansion, values, with_information);
                logits.clear();
            }
        });
        rest.add_to(&mut expansion, values, with_information);
        expansion
    }
}

impl CompleteData {
    /// It leaves out a behaviour's decisions to change nothing where it can. `reaches` are by variable.
    pub(super) fn new(model: &Model, chain: &Chain, reaches: &[&Reach]) -> Self {
        Self::gather(model, chain, reaches, |_| {})
    }

    /// Follows a path, and shows a variable's choices to `inspect` whenever they have grown.
    fn gather(
        model: &Model,
        chain: &Chain,
        reaches: &[&Reach],
        mut inspect: impl FnMut(&mut Logits),
    ) -> Self {
        let start = chain.start(model);
        let mut replay = Replay::new(model, &start);
        let part = |v: usize| {
            let (state, slots) = (&replay.state, model.variables[v].effect_slots());
            let changes = reaches.get(v).and_then(|reach| Following::new(model, v, reach, state));
            let ministeps = || Part::Ministeps(Waiting::new(model, v, state), Logits::new(slots));
            changes.map_or_else(ministeps, Part::Changes)
        };
        let mut parts: Vec<_> = (0..model.variables.len()).map(part).collect();
        let mut statistics = Statistics::new(model, &start);
        for step in chain.steps.iter().map(Some).chain([None]) {
            while let Some(time) = replay.change_composition(step.map_or(END, |step| step.time)) {
                parts.iter_mut().for_each(|part| match part {
                    Part::Ministeps(own, _) => own.follow_all(&replay.state, time),
                    Part::Changes(own) => own.follow_all(&replay.state, time),
                });
            }
            let Some(&Step { time, action }) = step else { break };
            match &mut parts[action.variable] {
                Part::Ministeps(waiting, choices) => {
                    waiting.count(action);
                    statistics.add(&replay.state, action, choices);
                    inspect(choices);
                }
                Part::Changes(own) => own.count(action),
            }
            if action.is_change() {
                replay.apply(action);
                parts.iter_mut().for_each(|part| match part {
                    Part::Ministeps(own, _) => own.follow(&replay.state, action, time),
                    Part::Changes(own) => own.follow(model, &replay.state, action, time),
                });
            }
        }
        let finish = |part: Part<Waiting, Following>| match part {
            Part::Ministeps(waiting, choices) => Part::Ministeps(waiting.finish(), choices),
            Part::Changes(own) => Part::Changes(own.finish()),
        };
        Self { slots: model.slot_count(), parts: parts.into_iter().map(finish).collect() }
    }

    #[cfg(test)]
    pub(super) fn has_only_changes(&self, variable: usize) -> bool {
        matches!(self.parts[variable], Part::Changes(_))
    }

    /// The number of change statistics of ministeps that it keeps.
    #[cfg(test)]
    pub fn size(&self) -> usize {
        let size =
            |part: &Part<_, _>| if let Part::Ministeps(_, own) = part { own.size() } else { 0 };
        self.parts.iter().map(size).sum()
    }

    /// The number of a variable's ministeps that it has.
    pub fn count(&self, variable: usize) -> f64 {
        match &self.parts[variable] {
            Part::Ministeps(opportunities, _) => opportunities.count(),
            Part::Changes(changes) => changes.count(),
        }
    }

    /// The log density of the path given its start, with its derivatives. The information is left at
    /// zero unless it is asked for.
    pub fn expand(&self, values: &[f64], with_information: bool) -> Expansion {
        let mut expansion = Expansion::zeros(self.slots);
        self.add_to(&mut expansion, values, with_information);
        expansion
    }

    /// Adds the log likelihood, its score and, if it `informs`, its information.
    fn add_to(&self, expansion: &mut Expansion, values: &[f64], informs: bool) {
        for part in &self.parts {
            match part {
                Part::Ministeps(opportunities, choices) => {
                    opportunities.add_to(expansion, values, informs);
                    choices.add_to(expansion, values, informs);
                }
                Part::Changes(changes) => changes.add_to(expansion, values, informs),
            }
        }
    }
}
