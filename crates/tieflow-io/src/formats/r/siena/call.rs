//! The arguments of a call of `siena07` or `siena`.

use std::path::Path;

use super::fields::{flag, number, numbers, text, unusable};
use super::{SienaData, SienaEffect, SienaEstimator, SienaRules, SienaStudy, data, effects};
use crate::error::{Cause, Error};
use crate::formats::r::object::Object;
use crate::formats::r::stream;

/// What `siena07` or `siena` is called with.
#[derive(Clone, Debug)]
pub struct SienaCall {
    /// The data, the effects and the model.
    pub study: SienaStudy,
    /// `prevAns`.
    pub previous: Vec<SienaEstimate>,
    /// `n3`.
    pub final_runs: usize,
    /// Whether `nsub` is above 0.
    pub searches: bool,
    /// `simOnly`.
    pub sim_only: bool,
    /// `returnDeps`.
    pub return_deps: bool,
    /// `targets`.
    pub targets: Option<Vec<f64>>,
    /// The rows of `thetaValues`.
    pub theta_values: Option<Vec<Vec<f64>>>,
    /// The names of all arguments, and fields of the algorithm, that are `TRUE`.
    pub switches: Vec<String>,
}

/// An estimate of an earlier fit.
#[derive(Clone, Debug)]
pub struct SienaEstimate {
    /// Its effect.
    pub effect: SienaEffect,
    /// Its value.
    pub value: f64,
    /// Whether it is a rate that the fit was conditioned on.
    pub is_conditioned: bool,
}

impl SienaCall {
    /// Reads a list that R has serialised. Its items are `data`, `effects`, `algorithm` and the
    /// other arguments, by their names in RSiena.
    pub fn read(serialised: &[u8]) -> Result<Self, Error> {
        let read = || {
            let saved = stream::read(serialised, |_| true)?.pop().and_then(|(_, object)| object);
            Self::of_list(&*saved.ok_or(Cause::TooLarge)?)
        };
        read().map_err(|cause| Error::new(Path::new("<arguments>"), None, cause))
    }

    fn of_list(call: &Object) -> Result<Self, Cause> {
        let of_class = |name, classes: &[&str], why| {
            let found = call.item(name).filter(|own| classes.iter().any(|class| own.is(class)));
            found.ok_or_else(|| unusable(name, why))
        };
        let data = of_class("data", &data::CLASSES, "it is not a data object")?;
        let effects = of_class("effects", &["sienaEffects"], "it is not an effects object")?;
        let algorithm = call.item("algorithm").filter(|own| own.item("n3").is_some());
        let algorithm =
            algorithm.ok_or_else(|| unusable("alg", "it is not an algorithm object"))?;
        // `siena07` takes some as arguments that `siena` takes in its algorithm.
        let given = |name| {
            [call, algorithm]
                .into_iter()
                .find_map(|own| own.item(name).filter(|own| !own.is_null()))
        };
        let count = |name| {
            let count = number(given(name)).filter(|&count| count >= 0.0);
            count.map(|count| count as usize).ok_or_else(|| unusable(name, "it is not a count"))
        };
        let all = call.named_items().chain(algorithm.named_items());
        let switches =
            all.filter(|(_, own)| own.length() == Some(1) && flag(Some(own)) == Some(true));
        Ok(Self {
            study: SienaStudy {
                data: SienaData::of_data_object((String::new(), data))?,
                effects: effects::read(effects)?,
                rules: SienaRules {
                    absent_actors: text(given("absentActors")),
                    ..SienaRules::read(algorithm)
                },
                estimator: SienaEstimator::read(algorithm),
            },
            previous: given("prevAns").map(estimates).transpose()?.unwrap_or_default(),
            final_runs: count("n3")?,
            searches: count("nsub")? > 0,
            sim_only: flag(given("simOnly")) == Some(true),
            return_deps: flag(given("returnDeps")) == Some(true),
            targets: given("targets").map(|own| numbers(Some(own)).to_vec()),
            theta_values: given("thetaValues").map(rows).transpose()?,
            switches: switches.map(|(name, _)| name).collect(),
        })
    }
}

fn estimates(fit: &Object) -> Result<Vec<SienaEstimate>, Cause> {
    let conditioned = fit.item("f").and_then(|own| own.attribute("condEffects"));
    let requested = fit.item("requestedEffects").filter(|_| fit.is("sienaFit"));
    let requested = requested.ok_or_else(|| unusable("prevAns", "it is not a `sienaFit`"))?;
    let mut estimates = Vec::new();
    for (frame, values) in [(Some(requested), "theta"), (conditioned, "rate")] {
        let effects = frame.map(effects::read).transpose()?.into_iter().flatten();
        let is_conditioned = values == "rate";
        let pairs = effects.zip(numbers(fit.item(values)));
        estimates.extend(pairs.map(|(effect, &value)| SienaEstimate {
            effect,
            value,
            is_conditioned,
        }));
    }
    Ok(estimates)
}

fn rows(matrix: &Object) -> Result<Vec<Vec<f64>>, Cause> {
    let (Some(values), Some(&[rows, _])) = (matrix.numbers(), matrix.shape().as_deref()) else {
        return Err(unusable("thetaValues", "it is not a matrix of numbers"));
    };
    Ok((0..rows).map(|row| values.iter().skip(row).step_by(rows).copied().collect()).collect())
}
