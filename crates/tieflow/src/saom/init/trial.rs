//! Trying a draft on the data, and fitting each variable's effects to what is found.

use std::path::Path;

use tieflow_graph::Panel;
use tieflow_saom::{Activity, FitSettings, Kind, Monitor, NetworkWave, Trend, describe, fit};

use super::draft::{Draft, Role, Variable};
use crate::error::Error;
use crate::saom::ModelFile;

/// Lets a fit make its checks, and nothing more.
struct Cancelled;

impl Monitor<Activity> for Cancelled {
    fn is_cancelled(&self) -> bool {
        true
    }
}

/// How many variables of this role a first model has at most. Each takes a reading of the data.
fn room(role: Role) -> usize {
    match role {
        Role::Network(_) | Role::Behavior { .. } => 2,
        Role::Dyadic => 3,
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
        draft.variables.push(admitted.unwrap_or_else(|reason| variable.leave_out(reason)));
    }
}

/// The variable in a form in which `fit` accepts it as the draft's next, or why there is none.
pub(super) fn admit(draft: &Draft, variable: Variable, path: &Path) -> Result<Variable, String> {
    let file = |variable: &Variable| {
        let variables = draft.used().chain([variable]).cloned().collect();
        ModelFile::parse(
            path,
            Draft { actors: draft.actors.clone(), variables, ..Draft::default() }.text(),
        )
    };
    let check = |variable: Variable, panel: &Panel| {
        let file = file(&variable)?;
        let started = fit(&file.model(panel)?, &FitSettings::default(), &Cancelled);
        started.map(|_| variable).map_err(|error| file.trace(error))
    };
    let admit = || {
        let read = file(&variable)?;
        let panel = read.panel()?;
        let found = describe(&panel).map_err(|error| read.trace(error))?;
        let network = found.networks.iter().find(|x| x.name == variable.name);
        let behavior = found.behaviors.iter().find(|z| z.name == variable.name);
        let trends = network.iter().flat_map(|x| x.periods.iter().map(|period| period.trend));
        let trends = trends.chain(behavior.iter().flat_map(|z| z.periods.iter().map(|p| p.trend)));
        let variable = without_hopeless_effect(with_trends(variable, trends.collect()), &panel);
        let undirected = network.and_then(|x| as_undirected(&variable, &x.waves));
        let undirected = undirected.and_then(|variable| {
            let panel = file(&variable).ok()?.panel().ok()?;
            check(variable, &panel).ok()
        });
        undirected.map_or_else(|| check(variable, &panel), Ok)
    };
    admit().map_err(|error| match error {
        // The line would be one of a draft.
        Error::Model { cause, .. } => cause.to_string(),
        other => other.to_string(),
    })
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
fn as_undirected(variable: &Variable, waves: &[NetworkWave]) -> Option<Variable> {
    let is_mutual = waves.iter().all(|wave| wave.asymmetric == Some(0));
    let finding = if is_mutual { "Every tie is mutual" } else { "No pair is given both ways" };
    (is_mutual || waves.iter().all(|wave| wave.mutual == Some(0))).then(|| {
        let variable = Variable { role: Role::Network(Kind::Undirected), ..variable.clone() };
        variable.with("tie_rule", "confirmation").doubting(format!(
            "{finding}, so it is taken as undirected. Under `confirmation` one actor proposes a \
             tie and the other agrees; under `forcing` one actor decides."
        ))
    })
}

/// If no tie joins two categories, the effect of sharing one has no finite estimate.
fn without_hopeless_effect(variable: Variable, panel: &Panel) -> Variable {
    let covariate = panel.covariates.iter().find(|v| v.name == variable.name);
    let (Role::Covariate(Some(_)), Some(covariate)) = (variable.role, covariate) else {
        return variable;
    };
    let (values, network) = (&covariate.periods[0], &panel.networks[0]);
    let crosses = |(i, j): (usize, usize)| values[i].zip(values[j]).is_some_and(|(a, b)| a != b);
    if network.nodes.is_some() || network.waves[1..].iter().any(|w| w.ties().ties().any(crosses)) {
        return variable;
    }
    Variable { role: Role::Covariate(None), ..variable }
        .doubting("No tie joins actors who differ in it. If none can, they are separate `groups`.")
}
