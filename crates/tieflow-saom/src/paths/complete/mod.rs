//! The likelihood of a path as a function of the parameters.

mod choices;
mod logits;
mod opportunities;

use nalgebra::{DMatrix, DVector};

use super::chain::{Chain, END, Replay};
use crate::model::Model;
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
    opportunities: Vec<Opportunities>,
    choices: Vec<Logits>,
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
        let rest = CompleteData::gather(model, chain, |logits| {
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
    pub(super) fn new(model: &Model, chain: &Chain) -> Self {
        Self::gather(model, chain, |_| {})
    }

    /// Follows a path, and shows a variable's choices to `inspect` whenever they have grown.
    fn gather(model: &Model, chain: &Chain, mut inspect: impl FnMut(&mut Logits)) -> Self {
        let start = chain.start(model);
        let mut replay = Replay::new(model, &start);
        let variables = 0..model.variables.len();
        let mut waiting: Vec<_> =
            variables.map(|v| Waiting::new(model, v, &replay.state)).collect();
        let mut choices: Vec<_> =
            model.variables.iter().map(|v| Logits::new(v.effect_slots())).collect();
        let mut statistics = Statistics::new(model, &start);
        for step in chain.steps.iter().map(Some).chain([None]) {
            while let Some(time) = replay.change_composition(step.map_or(END, |step| step.time)) {
                waiting.iter_mut().for_each(|own| own.follow_all(&replay.state, time));
            }
            let Some(step) = step else { break };
            let (action, v) = (step.action, step.action.variable);
            waiting[v].count(action);
            statistics.add(&replay.state, action, &mut choices[v]);
            inspect(&mut choices[v]);
            if action.is_change() {
                replay.apply(action);
                waiting.iter_mut().for_each(|own| own.follow(&replay.state, action, step.time));
            }
        }
        let opportunities = waiting.into_iter().map(Waiting::finish).collect();
        Self { slots: model.slot_count(), opportunities, choices }
    }

    /// The number of a variable's ministeps.
    pub fn count(&self, variable: usize) -> f64 {
        self.opportunities[variable].count()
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
        self.opportunities.iter().for_each(|own| own.add_to(expansion, values, informs));
        self.choices.iter().for_each(|own| own.add_to(expansion, values, informs));
    }
}
