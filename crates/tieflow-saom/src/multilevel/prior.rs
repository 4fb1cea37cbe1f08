//! Which parameters differ between groups, what explains them, and their priors.

use indexmap::IndexMap;
use nalgebra::{DMatrix, DVector};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{Panel, Suggestion};
use tieflow_stats::{central_moment, mean};

use super::error::{Cause, MultilevelError};
use super::members::Members;
use super::population::{Coefficient, Hierarchy, Rate, Varying};
use crate::effects::Function;
use crate::estimate::default_values;
use crate::sample::linalg::first_dependence;
use crate::terms::{Parameter, Specification};

/// The default prior's standard deviation for an effect on choices, over the spread of its statistic.
const CHOICE_SD: f64 = 2.5;
/// The same for a rate effect, and that of a log rate.
const RATE_SD: f64 = 1.0;
/// Likewise, the scale of the prior for any standard deviation between groups.
const BETWEEN_SD: f64 = 0.5;
/// What the numbers of a prior can be.
const SIZES: std::ops::RangeInclusive<f64> = 1e-9..=1e9;

/// What a multilevel model adds to a [`Specification`]. A parameter is named as in a
/// [`Hypothesis`](crate::Hypothesis), and periods count within each group.
#[derive(Clone, Debug, Default)]
pub struct Population {
    /// The effects that differ between groups. Rates always do.
    pub varying: Vec<String>,
    /// For some parameters, the covariates that explain them. Each has one value in each group.
    pub covariates: IndexMap<String, Vec<String>>,
    /// For some parameters, what replaces the default prior.
    pub priors: IndexMap<String, Prior>,
}

/// The prior of one parameter. For a basic rate, all but `mean` are of its logarithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Prior {
    /// The centre of the normal prior of its population mean; for a basic rate, the median rate.
    pub mean: Option<f64>,
    /// The standard deviation of that prior.
    pub sd: Option<f64>,
    /// The scale of the half-t prior of its standard deviation between groups.
    pub between_sd: Option<f64>,
    /// The prior standard deviation of its change over one standard deviation of a covariate.
    pub slope_sd: Option<f64>,
}

/// A [`Population`] for certain groups, with all its defaults.
pub(crate) struct Resolved {
    pub hierarchy: Hierarchy,
    /// For each parameter.
    pub(super) priors: Vec<Prior>,
    /// For each coefficient after the intercepts.
    pub(super) covariates: Vec<String>,
}

/// The place of a named parameter among those that are not fixed.
fn find(members: &Members, name: &str) -> Result<usize, MultilevelError> {
    let (named, parameters) = (Parameter::parse(name, ""), &members.parameters);
    let is_named =
        |own: &Parameter| named.is_like(own) && ["", own.variable()].contains(&named.variable());
    let mut all = members.longest().parameters().iter();
    match (0..parameters.len()).filter(|&k| is_named(&parameters[k])).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] if all.any(is_named) => Err(Cause::Fixed.of(name)),
        [] => {
            let known = parameters.iter().flat_map(|own| [own.label(), own.to_string()]);
            Err(Cause::UnknownParameter(Suggestion::nearest(name, known)).of(name))
        }
        _ => Err(Cause::SeveralVariables.of(name)),
    }
}

/// For each parameter, its entry in a table.
fn by_parameter<'a, T>(
    members: &Members,
    entries: impl IntoIterator<Item = (&'a String, T)>,
) -> Result<Vec<Option<(&'a str, T)>>, MultilevelError> {
    let mut found: Vec<_> = members.parameters.iter().map(|_| None).collect();
    for (name, entry) in entries {
        if found[find(members, name)?].replace((name.as_str(), entry)).is_some() {
            return Err(Cause::Repeated.of(name));
        }
    }
    Ok(found)
}

/// A covariate's value in each group.
fn of_groups(panels: &[Panel], name: &str) -> Result<Vec<f64>, MultilevelError> {
    let of_panel = |panel: &Panel| {
        let names = panel.covariates.iter().map(|own| &own.name);
        let unknown = || Cause::UnknownCovariate(Suggestion::nearest(name, names));
        let covariate = panel.covariates.iter().find(|own| own.name == name).ok_or_else(unknown)?;
        let mut values = covariate.periods.iter().flatten().flatten().copied();
        let only = values.next().filter(|&first| values.all(|value| value == first));
        only.ok_or_else(|| Cause::NotOfGroups(panel.group.clone()))
    };
    panels.iter().map(of_panel).collect::<Result<_, Cause>>().map_err(|cause| cause.of(name))
}

impl Prior {
    fn check(&self, is_rate: bool, varies: bool, is_explained: bool) -> Result<(), Cause> {
        let positive = [
            ("mean", self.mean.filter(|_| is_rate)),
            ("sd", self.sd),
            ("between_sd", self.between_sd),
            ("slope_sd", self.slope_sd),
        ];
        match positive.into_iter().find(|own| own.1.is_some_and(|value| !SIZES.contains(&value))) {
            Some((key, _)) => Err(Cause::Prior(key, "from 1e-9 to 1e9")),
            _ if self.mean.is_some_and(|mean| mean.is_nan() || mean.abs() > *SIZES.end()) => {
                Err(Cause::Prior("mean", "from -1e9 to 1e9"))
            }
            _ if self.between_sd.is_some() && !varies => Err(Cause::NotVarying),
            _ if self.slope_sd.is_some() && !is_explained => Err(Cause::NoCovariates),
            _ => Ok(()),
        }
    }
}

impl Resolved {
    pub fn new(
        population: &Population,
        members: &Members,
        panels: &[Panel],
        specification: &Specification,
    ) -> Result<Self, MultilevelError> {
        let varying = by_parameter(members, population.varying.iter().map(|name| (name, ())))?;
        let explained = by_parameter(members, &population.covariates)?;
        let given = by_parameter(members, &population.priors)?;
        let (groups, spreads) = (panels.len(), members.spreads());
        let starts: Vec<_> = members.models.iter().map(default_values).collect();

        let mut hierarchy =
            Hierarchy { groups, rates: Vec::new(), coefficients: Vec::new(), varying: Vec::new() };
        let (mut priors, mut slopes) = (Vec::new(), Vec::new());
        for (k, parameter) in members.parameters.iter().enumerate() {
            let (is_rate, unit) = (parameter.is_basic_rate(), spreads[k].recip());
            let (varies, names) =
                (is_rate || varying[k].is_some(), explained[k].map_or(&[][..], |own| own.1));
            let (name, prior) = given[k].map(|(name, &own)| (name, own)).unwrap_or_default();
            prior.check(is_rate, varies, !names.is_empty()).map_err(|cause| cause.of(name))?;

            let own = starts
                .iter()
                .zip(&members.places)
                .flat_map(|(start, places)| start.iter().zip(places));
            let start = mean(own.filter(|own| *own.1 == Some(k)).map(|own| *own.0)).unwrap_or(0.0);
            // A period may be without change in every group.
            let start = if is_rate { start.max(0.1) } else { start };
            let centre = prior.mean.unwrap_or(if is_rate { start } else { 0.0 });
            let default =
                unit * if parameter.function() == Function::Rate { RATE_SD } else { CHOICE_SD };
            let (sd, scale) =
                (prior.sd.unwrap_or(default), prior.between_sd.unwrap_or(BETWEEN_SD * unit));
            let [mean, start] =
                [centre, start].map(|value| if is_rate { value.ln() } else { value });
            let start = [start - 0.3 * unit, start + 0.3 * unit];
            let covariate = vec![1.0; groups];
            hierarchy.coefficients.push(Coefficient { parameter: k, covariate, mean, sd, start });
            hierarchy.rates.push(is_rate.then(|| rate(members, k)));
            if varies && groups > 1 {
                let start = scale.min(BETWEEN_SD * unit);
                hierarchy.varying.push(Varying { parameter: k, scale, start });
            }

            let (slope_sd, mut design) = (prior.slope_sd.unwrap_or(default), vec![]);
            for name in names {
                let values = of_groups(panels, name)?;
                let (spread, centre) = (
                    central_moment(&values, 2).sqrt(),
                    tieflow_stats::mean(values.iter().copied()),
                );
                design.push(DVector::from_iterator(groups, values.iter().map(|x| x - values[0])));
                let gaps = DMatrix::from_columns(&design);
                if first_dependence(&gaps.tr_mul(&gaps)).is_some() {
                    return Err(Cause::Collinear.of(name));
                }
                let origin =
                    centre.filter(|_| !specification.uncentered.contains(name)).unwrap_or(0.0);
                let covariate = values.iter().map(|x| x - origin).collect();
                let (sd, start) = (slope_sd / spread, [0.0; 2]);
                slopes.push((
                    name.clone(),
                    Coefficient { parameter: k, covariate, mean: 0.0, sd, start },
                ));
            }
            priors.push(Prior {
                mean: Some(centre),
                sd: Some(sd),
                between_sd: (varies && groups > 1).then_some(scale),
                slope_sd: (!names.is_empty()).then_some(slope_sd),
            });
        }
        let (covariates, slopes): (_, Vec<_>) = slopes.into_iter().unzip();
        hierarchy.coefficients.extend(slopes);
        Ok(Self { hierarchy, priors, covariates })
    }
}

/// Under a pairwise rule, actors meet at the square of the rate.
fn rate(members: &Members, parameter: usize) -> Rate {
    let is_pairwise = members.having(parameter).any(|(_, variable, _)| variable.is_pairwise());
    let limits = members.having(parameter).filter_map(|(model, _, k)| model.rate_limit(k));
    Rate {
        power: 1.0 + f64::from(is_pairwise),
        highest: limits.fold(f64::MAX, f64::min).ln() - 1e-9,
    }
}
