//! The keys that each table of a model file may have: the fields of its struct.

use serde_aux::serde_introspection::serde_introspect as fields;
use tieflow_graph::Suggestion;
use tieflow_saom::Prior;
use toml::de::DeTable;

use super::{
    ActorVariable, Changes, Composition, DyadicTable, Estimation, Fault, Functions, Multilevel,
    NetworkTable, Schema,
};
use crate::error::ModelFileError;

/// Those that only a covariate has, though a behaviour is read into the same struct.
const OF_COVARIATES: [&str; 3] = ["by_group", "second_mode", "centered"];

fn check_keys(table: &DeTable, known: &[&str]) -> Result<(), Fault> {
    let Some(key) = table.keys().find(|key| !known.contains(&key.as_ref().as_ref())) else {
        return Ok(());
    };
    let nearest = Suggestion::nearest(key.as_ref(), known);
    let cause = ModelFileError::UnknownKey { key: key.as_ref().to_string(), nearest };
    Err((Some(key.span().start), cause.into()))
}

/// Refuses the first unknown key.
pub(super) fn check(document: &DeTable) -> Result<(), Fault> {
    let table = |key: &str| document.get(key).and_then(|value| value.as_ref().as_table());
    check_keys(document, fields::<Schema>())?;
    for (name, keys) in [
        ("estimation", fields::<Estimation>()),
        ("composition", fields::<Composition>()),
        ("multilevel", fields::<Multilevel>()),
        ("changes", fields::<Changes>()),
    ] {
        table(name).map_or(Ok(()), |table| check_keys(table, keys))?;
    }
    let priors = table("multilevel").and_then(|own| own.get("priors")?.as_ref().as_table());
    let mut priors = priors.into_iter().flatten().filter_map(|(_, own)| own.as_ref().as_table());
    priors.try_for_each(|prior| check_keys(prior, fields::<Prior>()))?;
    let of_covariates = fields::<ActorVariable>().iter().filter(|&&key| key != "continuous");
    let of_behaviors = fields::<ActorVariable>().iter().filter(|key| !OF_COVARIATES.contains(key));
    for (kind, keys) in [
        ("network", [fields::<NetworkTable>(), fields::<Functions>()].concat()),
        ("behavior", of_behaviors.chain(fields::<Functions>()).copied().collect()),
        ("covariate", of_covariates.copied().collect()),
        ("dyadic", fields::<DyadicTable>().into()),
    ] {
        for (name, variable) in table(kind).into_iter().flatten() {
            let unnamed = || {
                let hint = format!("a variable needs a name, as in `[{kind}.NAME]`");
                (Some(name.span().start), ModelFileError::Syntax(hint).into())
            };
            check_keys(variable.as_ref().as_table().ok_or_else(unnamed)?, &keys)?;
        }
    }
    Ok(())
}
