//! What an algorithm object says of the model and its estimator.

use tieflow_io::{SienaStudy, SienaVariable};
use tieflow_saom::{AbsentActors, Boundary, ModelRecord, TieRule};

use crate::error::SienaError;

/// The tie rules, by `modelType` from 2.
const TIE_RULES: [TieRule; 5] = [
    TieRule::Forcing,
    TieRule::Confirmation,
    TieRule::PairwiseForcing,
    TieRule::PairwiseAgreement,
    TieRule::PairwiseJoint,
];

/// RSiena's own simulators, and no name for an algorithm that is not given.
const SIMULATORS: [&str; 3] = ["simstats0c", "maxlikec", ""];

/// The variable that the fit is conditioned on.
pub(super) fn conditioned(study: &SienaStudy) -> Result<Option<&str>, SienaError> {
    let SienaStudy { data, estimator, .. } = study;
    if !estimator.gmm && study.effects.iter().any(|own| own.is_included && own.function == "gmm") {
        return Err(SienaError::Needs("includeGMoMStatistics", "`gmm = TRUE`"));
    } else if !SIMULATORS.contains(&&*estimator.simulator) {
        return Err(SienaError::Lacking(format!(
            "a simulator of your own (`fn = {}`)",
            estimator.simulator
        )));
    }
    let is_asked = estimator
        .conditional
        .unwrap_or(matches!(&data.dependent[..], [only] if !only.is_continuous()));
    if !is_asked || estimator.maxlike || data.has_composition {
        return Ok(None);
    }
    let variable = match &*estimator.condname {
        "" if estimator.conditional.is_none() => data.dependent.first(),
        "" => data.dependent.get(estimator.condvarno.saturating_sub(1)),
        name => data.dependent.iter().find(|own| own.name == name),
    };
    Ok(Some(&variable.ok_or(SienaError::Conditioning)?.name))
}

/// Adds the rules of change, and gives the `modelType` and `behModelType` of every variable.
pub(super) fn add_rules(
    record: &mut ModelRecord,
    study: &SienaStudy,
) -> Result<[Vec<(String, f64)>; 2], SienaError> {
    let rules = &study.rules;
    let variables = study.data.dependent.iter().filter(|own| !own.is_continuous());
    record.absent_actors = match &*rules.absent_actors {
        "" | "removed" => None,
        "passive" => study.data.has_composition.then_some(AbsentActors::Passive),
        _ => return Err(SienaError::Needs("absentActors", "to be \"removed\" or \"passive\"")),
    };
    let value = |field, given: &[(String, f64)], variable: &SienaVariable, default| {
        let own = given.iter().find(|(name, _)| *name == variable.name).map(|own| own.1);
        let alike = variables.clone().filter(|own| own.is_network() == variable.is_network());
        match own.filter(|_| given.len() == alike.clone().count()) {
            Some(value) => Ok(value),
            None if given.iter().all(|own| own.1 == default) => Ok(default),
            None => {
                let names: Vec<_> = alike.map(|own| format!("`{}`", own.name)).collect();
                Err(SienaError::Names { field, names: names.join(", ") })
            }
        }
    };
    let [mut network_types, mut behavior_types] = [Vec::new(), Vec::new()];
    for variable in variables.clone() {
        let name = &variable.name;
        let Some(own) = record.network.get_mut(name) else {
            let kind = value("behModelType", &rules.behavior_model_type, variable, 1.0)?;
            if ![1.0, 2.0].contains(&kind) {
                return Err(SienaError::Lacking(format!("`behModelType = {kind}`")));
            } else if let Some(own) = record.behavior.get_mut(name) {
                own.boundary = (kind == 2.0).then_some(Boundary::Absorbing);
            }
            behavior_types.push((name.clone(), kind));
            continue;
        };
        let kind = value("modelType", &rules.model_type, variable, 1.0)?;
        let unsuited =
            |what| SienaError::ModelType { value: kind, variable: name.clone(), kind: what };
        own.tie_rule = match (kind as usize, variable.is_symmetric) {
            (1 | 7..=11, false) => None,
            (7..=11, true) => Some(TieRule::Forcing),
            (1..=6, true) => Some(TIE_RULES[(kind as usize).max(2) - 2]),
            (2..=6, false) => return Err(unsuited("not symmetric")),
            _ => return Err(SienaError::Lacking(format!("`modelType = {kind}`"))),
        };
        let most = value("MaxDegree", &rules.max_degree, variable, 0.0)?;
        own.max_degree = (most > 0.0).then_some(most as usize);
        // RSiena passes over an offset, or a double step, where it has no meaning.
        let offset = value("Offset", &rules.offset, variable, 0.0)?;
        own.offset = (offset != 0.0 && kind == 3.0).then_some(offset);
        let has_double_steps = (7.0..=10.0).contains(&kind) && variable.kind == "oneMode";
        own.double_step = has_double_steps.then_some((kind - 6.0) / 4.0);
        own.contemporaneous = (kind == 11.0).then_some(true);
        network_types.push((name.clone(), kind));
    }
    Ok([network_types, behavior_types])
}
