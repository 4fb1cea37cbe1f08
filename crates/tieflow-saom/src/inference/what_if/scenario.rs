//! A model whose starts and covariates are changed, while its centring stays.

use std::borrow::Cow;
use std::sync::Arc;

use tieflow_graph::{DyadicCovariate, PairValues, Panel};

use super::targets::Targets;
use super::text::{self, Operation};
use crate::data::Data;
use crate::inference::{QuestionError, TestError};
use crate::limits;
use crate::model::Model;
use crate::terms::Specification;

/// A change of the data.
pub(super) struct Edit<'t> {
    text: &'t str,
    variable: Variable,
    operation: Operation,
    operand: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Variable {
    /// A behaviour, or a covariate of the actors or of a second mode.
    Attribute(usize),
    Dyadic(usize),
}

impl<'t> Edit<'t> {
    pub fn new(text: &'t str, panel: &Panel, targets: &Targets) -> Result<Self, QuestionError> {
        let (name, operation, operand) = text::assignment("set", text)?;
        let attributes = panel.behavior_names().chain(panel.covariates.iter().map(|v| &v.name));
        let dyadic = panel.dyadic.iter().map(|w| &w.name);
        let variable = (attributes.clone().position(|own| own == name).map(Variable::Attribute))
            .or(dyadic.clone().position(|own| own == name).map(Variable::Dyadic));
        let (needed, known) = ("a behaviour or a covariate", attributes.chain(dyadic));
        let variable =
            variable.ok_or_else(|| QuestionError::unknown("set", name, needed, known))?;
        let covariate = panel.covariates.iter().find(|v| v.name == name);
        let is_of_actors = matches!(variable, Variable::Attribute(_))
            && covariate.is_none_or(|v| v.second_mode.is_none());
        let categories = covariate.map_or(&[][..], |v| &v.categories);
        if !is_of_actors && !targets.are_all() {
            let why = "is no change of actors, so it cannot be made for only some of them";
            return Err(QuestionError::unsuited("set", text, why));
        } else if !categories.is_empty() && operation != Operation::Set {
            return Err(QuestionError::unsuited("set", text, "does arithmetic with words"));
        }
        Ok(Self { text, variable, operation, operand: text::number("set", operand, categories)? })
    }

    /// The place of its variable among the behaviours and covariates, unless that is dyadic.
    pub fn attribute(&self) -> Option<usize> {
        if let Variable::Attribute(index) = self.variable { Some(index) } else { None }
    }

    fn refuse(&self, why: impl Into<String>) -> QuestionError {
        QuestionError::unsuited("set", self.text, why)
    }

    /// Changes the start of a period of a group, and says whether any value is then another.
    fn apply(
        &self,
        data: &mut Data,
        wave: usize,
        targets: &Targets,
        index: usize,
    ) -> Result<bool, QuestionError> {
        let (scale, start) = (data.scale(index), &data.periods[wave].start);
        let (lowest, highest) = (scale.lowest, scale.lowest + scale.range);
        let is_ordinal = scale.changes && !scale.continuous;
        let values = start.attributes[index].values.iter().enumerate();
        let (mut changed, mut differs) = (Vec::new(), false);
        for (actor, centred) in values.filter(|&(actor, _)| targets.has(start.period, actor)) {
            let old =
                if is_ordinal { scale.exact(centred + scale.mean) } else { centred + scale.mean };
            let mut new = self.operation.apply(old, self.operand);
            if is_ordinal && new.fract() != 0.0 {
                return Err(self.refuse("gives a score that is no whole number"));
            } else if is_ordinal && self.operation != Operation::Set {
                new = new.clamp(lowest, highest);
            } else if is_ordinal && !(lowest..=highest).contains(&new) {
                return Err(self.refuse(format!(
                    "is outside the scores that were observed, {lowest} to {highest}"
                )));
            } else if new.abs() > limits::MAGNITUDE {
                return Err(self.refuse("gives too large a value"));
            } else if new < 0.0 && !scale.changes && scale.mean == 0.0 && lowest >= 0.0 {
                return Err(self.refuse(
                    "makes a covariate negative that is neither centred nor ever negative",
                ));
            }
            // Centring leaves an error in the last bits, which would tell equal values apart.
            let support = &data.columns[index].support;
            let near = support.partition_point(|&own| own < new);
            let alike =
                support[near.saturating_sub(1)..].iter().take(2).find(|&&own| scale.same(own, new));
            differs |= !scale.same(old, new) && old != new;
            changed.push((actor, alike.copied().unwrap_or(new)));
        }
        data.replace(index, wave, &changed);
        Ok(differs)
    }

    fn apply_to_pairs(
        &self,
        values: &PairValues,
        mean: f64,
        given: &DyadicCovariate,
    ) -> PairValues {
        let mut new = values.map(|own| self.operation.apply(own + mean, self.operand) - mean);
        if !given.is_two_mode() {
            new.clear_diagonal();
        }
        new
    }
}

/// What a dyadic covariate was centred on, from any pair that has a value in the first period.
fn centre(given: &DyadicCovariate, centred: &PairValues) -> f64 {
    let [rows, columns] = centred.shape();
    let pairs = (0..rows).flat_map(|i| (0..columns).map(move |j| [i, j]));
    let pairs = pairs.filter(|&[i, j]| i != j || given.is_two_mode());
    pairs
        .map(|pair| given.periods[0][pair] - centred[pair])
        .find(|gap| !gap.is_nan())
        .unwrap_or(0.0)
}

/// The model with these changes, and the text of each that leaves all values as they were.
pub(super) fn changed_model<'t>(
    (panels, specification): (&[Panel], &Specification),
    edits: &[Edit<'t>],
    targets: &Targets,
) -> Result<(Model, Vec<&'t str>), TestError> {
    // Some effects read a dyadic covariate as it was given.
    let mut changed = Cow::Borrowed(panels);
    for edit in edits {
        let Variable::Dyadic(w) = edit.variable else { continue };
        for given in changed.to_mut().iter_mut().map(|panel| &mut panel.dyadic[w]) {
            given.periods =
                given.periods.iter().map(|own| edit.apply_to_pairs(own, 0.0, given)).collect();
        }
    }
    let (mut differs, mut fault) = (vec![false; edits.len()], Ok(()));
    let model = Model::changed([panels, &changed], specification, &mut |g, data| {
        let centres = panels[g].dyadic.iter().zip(&data.periods[0].start.dyadic);
        let centres: Vec<_> = centres.map(|(given, centred)| centre(given, centred)).collect();
        for wave in 0..data.periods.len() {
            let is_simulated = targets.periods.contains(&data.periods[wave].start.period);
            for (edit, differs) in edits.iter().zip(&mut differs).filter(|_| is_simulated) {
                match edit.variable {
                    Variable::Attribute(index) => match edit.apply(data, wave, targets, index) {
                        Ok(any) => *differs |= any,
                        Err(refusal) => fault = Err(refusal),
                    },
                    Variable::Dyadic(w) => {
                        let values = &mut data.periods[wave].start.dyadic[w];
                        *values =
                            Arc::new(edit.apply_to_pairs(values, centres[w], &panels[g].dyadic[w]));
                        *differs = true;
                    }
                }
            }
        }
    });
    fault?;
    let idle = edits.iter().zip(differs).filter(|own| !own.1).map(|own| own.0.text);
    Ok((model?, idle.collect()))
}
