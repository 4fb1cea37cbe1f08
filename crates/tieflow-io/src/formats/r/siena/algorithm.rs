//! The fields of an algorithm object that decide the model and its estimator.

use super::fields::{flag, number, numbers, text, variable_name};
use crate::formats::r::object::Object;

/// The rules of change. Each list has a number for some dependent variables, by their names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SienaRules {
    /// `modelType`.
    pub model_type: Vec<(String, f64)>,
    /// `behModelType`.
    pub behavior_model_type: Vec<(String, f64)>,
    /// `MaxDegree`.
    pub max_degree: Vec<(String, f64)>,
    /// `UniversalOffset`.
    pub offset: Vec<(String, f64)>,
    /// `absentActors`, which only tieflow's `siena07` takes; or empty.
    pub absent_actors: String,
}

impl SienaRules {
    pub(super) fn read(algorithm: &Object) -> Self {
        let by_variable = |field| {
            let field = algorithm.item(field);
            let names = field.and_then(|own| own.names(0)).into_iter().flatten();
            let names = names.map(|name| variable_name(&name));
            let names = names.chain(std::iter::repeat(String::new()));
            names.zip(numbers(field).iter().copied()).collect()
        };
        Self {
            model_type: by_variable("modelType"),
            behavior_model_type: by_variable("behModelType"),
            max_degree: by_variable("MaxDegree"),
            offset: by_variable("UniversalOffset"),
            absent_actors: String::new(),
        }
    }
}

/// The estimator.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SienaEstimator {
    /// `maxlike`.
    pub maxlike: bool,
    /// `gmm`.
    pub gmm: bool,
    /// `cconditional`; none for `NA`.
    pub conditional: Option<bool>,
    /// `condvarno`, from 1; or 0.
    pub condvarno: usize,
    /// `condname`, or empty.
    pub condname: String,
    /// `useStdInits`.
    pub use_std_inits: bool,
    /// `FRANname`: the function that simulates.
    pub simulator: String,
}

impl SienaEstimator {
    pub(super) fn read(algorithm: &Object) -> Self {
        let is_on = |field| flag(algorithm.item(field)) == Some(true);
        Self {
            maxlike: is_on("maxlike"),
            gmm: is_on("gmm"),
            conditional: flag(algorithm.item("cconditional")),
            condvarno: number(algorithm.item("condvarno")).unwrap_or(0.0) as usize,
            condname: variable_name(&text(algorithm.item("condname"))),
            use_std_inits: is_on("useStdInits"),
            simulator: text(algorithm.item("FRANname")),
        }
    }
}
