//! What is found from all groups together.

use std::sync::Arc;

use tieflow_graph::Panel;

use super::attribute::{known, support};
use super::check::{extent, period_count, wave_mean};
use super::dummies::Totals;
use super::{Alike, Data, DataError, Exclusion, VariableError, dyadic};
use crate::limits;
use crate::terms::Specification;

/// A gap this wide in a behaviour's scores is an undeclared code for missing, such as 99.
const SUSPECT_GAP: f64 = 30.0;

/// The values of an attribute in all groups.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    pub mean: f64,
    pub lowest: f64,
    pub highest: f64,
}

pub(crate) struct Pooled {
    /// The behaviours, then the actor covariates.
    pub attributes: Vec<Spread>,
    pub exclusions: Vec<Exclusion>,
    pub(super) totals: Arc<[Totals]>,
    /// If each group is to be a model of its own, the centring of them all.
    pub alike: Option<Alike>,
}

impl Pooled {
    /// Checks that the groups have the same variables, and that each varies somewhere.
    pub fn new(panels: &[Panel], specification: &Specification) -> Result<Self, DataError> {
        let first = panels.first().ok_or(DataError::NoDependentVariable)?;
        let mut groups = Vec::new();
        for panel in panels {
            groups.push((panel, period_count(panel).map_err(|error| error.in_group(panel))?));
            if signature(panel) != signature(first) {
                return Err(DataError::UnlikeGroups.in_group(panel));
            }
        }
        let mut attributes = Vec::new();
        for (z, name) in first.behavior_names().enumerate() {
            // On a given scale, a behaviour need not vary.
            if let Some(scale) = specification.centring.first().and_then(|own| own.behaviors.get(z))
            {
                let (mean, lowest) = (scale.mean, scale.lowest);
                attributes.push(Spread { mean, lowest, highest: lowest + scale.range });
                continue;
            }
            let own = panels.iter().filter_map(|panel| panel.real_behaviors().nth(z));
            let waves: Vec<_> = own.flat_map(|own| own.waves).collect();
            let check = if z < first.behaviors.len() { check_scores } else { |_: &[f64]| Ok(()) };
            attributes
                .push(spread(&waves, check).map_err(|cause| DataError::variable(name, cause))?);
        }
        for (v, covariate) in first.covariates.iter().enumerate() {
            let waves = groups
                .iter()
                .flat_map(|&(panel, periods)| panel.covariates[v].periods.iter().take(periods));
            let waves: Vec<_> = waves.cloned().collect();
            // One group may lack a covariate, but a whole study may not.
            let blank = waves.iter().position(|wave| wave.iter().all(Option::is_none));
            let spread = match blank.filter(|_| panels.len() == 1) {
                Some(wave) => Err(VariableError::AllMissing(wave + 1)),
                None => spread(&waves, |_| Ok(())),
            };
            attributes.push(spread.map_err(|cause| DataError::variable(&covariate.name, cause))?);
        }
        for (w, covariate) in first.dyadic.iter().enumerate() {
            let values = || {
                groups.iter().flat_map(|&(panel, periods)| {
                    dyadic::known(&panel.dyadic[w], periods).flatten()
                })
            };
            let varies = wave_mean(values(), 0).and_then(|_| extent(values()));
            varies.map_err(|cause| DataError::variable(&covariate.name, cause))?;
        }
        let totals = (groups.iter())
            .flat_map(|&(panel, periods)| (0..periods).map(move |m| Totals::new(panel, m)));
        Ok(Self {
            attributes,
            exclusions: Exclusion::find(panels, specification)?,
            totals: totals.collect(),
            alike: None,
        })
    }

    /// The same for a model of each group, in which periods count from the group's first.
    /// `groups` are the panels as they were centred apart.
    pub fn centred_alike(self, panels: &[Panel], groups: &[&Data]) -> Self {
        let totals = (0..).map_while(|m| {
            let having = panels.iter().zip(groups).filter(|(_, data)| m < data.periods.len());
            having.map(|(panel, _)| Totals::new(panel, m)).reduce(Totals::plus)
        });
        Self { totals: totals.collect(), alike: Some(Alike::new(panels, groups)), ..self }
    }
}

/// What the groups must have in common.
fn signature(panel: &Panel) -> impl PartialEq + '_ {
    let networks: Vec<_> = panel.networks.iter().map(|x| (&x.name, x.nodes.is_some())).collect();
    let behaviors: Vec<_> = panel.behaviors.iter().map(|z| &z.name).collect();
    let covariates: Vec<_> =
        panel.covariates.iter().map(|v| (&v.name, &v.second_mode, &v.categories)).collect();
    let dyadic: Vec<_> =
        panel.dyadic.iter().map(|w| (&w.name, &w.second_mode, w.among_nodes)).collect();
    let continuous: Vec<_> = panel.continuous.iter().map(|z| &z.name).collect();
    (networks, behaviors, continuous, covariates, dyadic)
}

/// `check` gets the distinct values, ascending.
fn spread(
    waves: &[Vec<Option<f64>>],
    check: fn(&[f64]) -> Result<(), VariableError>,
) -> Result<Spread, VariableError> {
    let (mean, _) = wave_mean(known(waves), 0)?;
    let (lowest, highest) = extent(known(waves))?;
    check(&support(known(waves)))?;
    Ok(Spread { mean, lowest, highest })
}

fn check_scores(support: &[f64]) -> Result<(), VariableError> {
    let (lowest, highest) = (support[0], support[support.len() - 1]);
    if highest - lowest > limits::BEHAVIOR_RANGE as f64 {
        return Err(VariableError::Range { lowest, highest });
    }
    match support.windows(2).find(|pair| pair[1] - pair[0] > SUSPECT_GAP) {
        Some(&[below, above]) => Err(VariableError::Gap { below, above }),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_undeclared_missing_code_is_refused() {
        let error = check_scores(&[1.0, 2.0, 3.0, 99.0]).unwrap_err();
        assert!(error.to_string().contains("between 3 and 99"));
    }
}
