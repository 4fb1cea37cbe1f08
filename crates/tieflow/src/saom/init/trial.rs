//! Trying a draft on the data, and fitting each variable's effects to what is found.

use std::path::Path;

use tieflow_graph::Panel;
use tieflow_saom::{Kind, Method, NetworkWave, Trend, describe};

use super::draft::{Draft, Role, Variable};
use super::guesses::{ONE_WAY, SILENT, settle};
use crate::error::Error;
use crate::saom::ModelFile;

/// How many variables of this role a first model has at most. Each takes a reading of the data.
fn room(role: Role) -> usize {
    match role {
        Role::Network(_) | Role::Behavior { .. } | Role::Continuous => 2,
        Role::Dyadic { .. } => 3,
        Role::Covariate(_) => 12,
    }
}

/// Takes in the variables after the first one by one, as far as they load and there is room.
pub(super) fn admit_each(draft: &mut Draft, path: &Path) {
    for variable in draft.variables.split_off(1) {
        let kind = std::mem::discriminant(&variable.role);
        let alike = draft.used().filter(|v| std::mem::discriminant(&v.role) == kind).count();
        let admitted = match &variable.left_out {
            Some(reason) => Err(reason.clone()),
            None if alike >= room(variable.role) => Err("a first model should be small.".into()),
            None => admit(draft, variable.clone(), path),
        };
        match admitted {
            Ok(longer) => *draft = longer,
            Err(reason) => draft.variables.push(variable.leave_out(reason)),
        }
    }
}

/// The draft with a further variable in a form that `fit` accepts, or why there is none.
pub(super) fn admit(draft: &Draft, variable: Variable, path: &Path) -> Result<Draft, String> {
    let with_last = |mut draft: Draft, variable| {
        draft.variables.pop();
        draft.variables.push(variable);
        draft
    };
    let check = |draft: Draft, groups: &[Panel]| {
        let file = model_file(&draft, path)?;
        let started = file.study_of(groups.to_vec())?.check(Method::Auto);
        started.map(|()| draft).map_err(|error| file.trace(error))
    };
    let admit = || {
        let mut longer = draft.clone();
        longer.variables.push(variable);
        let (longer, groups) = load(longer, path)?;
        let variable = longer.variables[longer.variables.len() - 1].clone();
        let found: Result<Vec<_>, _> = groups.iter().map(describe).collect();
        let found = found.or_else(|error| Err(model_file(&longer, path)?.trace(error)))?;
        let networks =
            found.iter().flat_map(|own| &own.networks).filter(|x| x.name == variable.name);
        let behaviors =
            found.iter().flat_map(|own| &own.behaviors).filter(|z| z.name == variable.name);
        let trends = networks.clone().flat_map(|x| x.periods.iter().map(|period| period.trend));
        let trends = trends.chain(behaviors.flat_map(|z| z.periods.iter().map(|p| p.trend)));
        let waves: Vec<_> = networks.flat_map(|x| &x.waves).collect();
        let variable =
            without_hopeless_effect(with_trends(variable.clone(), trends.collect()), &groups);
        let undirected = as_undirected(&variable, &waves).and_then(|variable| {
            let (draft, groups) = load(with_last(longer.clone(), variable), path).ok()?;
            check(draft, &groups).ok()
        });
        undirected.map_or_else(|| check(with_last(longer, variable), &groups), Ok)
    };
    admit().map_err(|error| match error {
        // The line would be one of a draft.
        Error::Model { cause, .. } => cause.to_string(),
        other => other.to_string(),
    })
}

fn model_file(draft: &Draft, path: &Path) -> Result<ModelFile, Error> {
    ModelFile::parse(path, draft.text())
}

/// The draft with the guesses that it needs to load, and its data.
fn load(mut draft: Draft, path: &Path) -> Result<(Draft, Vec<Panel>), Error> {
    loop {
        match model_file(&draft, path)?.groups() {
            Ok(groups) => return Ok((draft, groups)),
            Err(error) => draft = settle(draft, &error).ok_or(error)?,
        }
    }
}

fn with_trends(variable: Variable, trends: Vec<Trend>) -> Variable {
    if trends.is_empty() || trends.contains(&Trend::Both) {
        return variable;
    }
    Variable { is_one_way: true, ..variable }.doubting(
        "In each period it only rises or only falls. Its rates then say all that `density` or \
         `linear` would, so that effect is left out.",
    )
}

/// A network whose ties are all mutual, or that lists each pair only once, with a tie rule.
fn as_undirected(variable: &Variable, waves: &[&NetworkWave]) -> Option<Variable> {
    let is_mutual = waves.iter().all(|wave| wave.asymmetric == Some(0));
    let finding = if is_mutual { "Every tie is mutual" } else { "No pair is given both ways" };
    let is_undirected = is_mutual || waves.iter().all(|wave| wave.mutual == Some(0));
    (is_undirected && !waves.is_empty()).then(|| {
        let mut variable = Variable { role: Role::Network(Kind::Undirected), ..variable.clone() };
        // What was guessed of a directed network no longer holds.
        variable.keys.retain(|(key, _)| !["directed", "non_respondents"].contains(&&**key));
        variable.doubts.retain(|doubt| ![ONE_WAY, SILENT].iter().any(|own| doubt.starts_with(own)));
        variable.with("tie_rule", "confirmation").doubting(format!(
            "{finding}, so it is taken as undirected. Under `confirmation` one actor proposes a \
             tie and the other agrees; under `forcing` one actor decides."
        ))
    })
}

/// If no tie joins two categories, the effect of sharing one has no finite estimate.
fn without_hopeless_effect(variable: Variable, groups: &[Panel]) -> Variable {
    let is_segregated = |panel: &Panel| {
        let Some(covariate) = panel.covariates.iter().find(|v| v.name == variable.name) else {
            return false;
        };
        let (values, network) = (&covariate.periods[0], &panel.networks[0]);
        let crosses =
            |(i, j): (usize, usize)| values[i].zip(values[j]).is_some_and(|(a, b)| a != b);
        network.nodes.is_none() && !network.waves[1..].iter().any(|w| w.ties().ties().any(crosses))
    };
    if !matches!(variable.role, Role::Covariate(Some(_))) || !groups.iter().all(is_segregated) {
        return variable;
    }
    Variable { role: Role::Covariate(None), ..variable }
        .doubting("No tie joins actors who differ in it. If none can, they are separate `groups`.")
}
