//! A model whose data are in a store, or in RSiena's saved objects.

use std::path::Path;

use tieflow_graph::{Panel, Suggestion};
use tieflow_io::store::{self, Content};
use tieflow_io::{Cause, Location, SienaData, read_siena_data};

use super::model_file::ModelFile;
use super::rsiena::declared_keys;
use super::schema::{Name, Schema};
use crate::error::{Error, ModelFileError};

/// A store's panel, and the text of its model.
pub(super) fn read(path: &Path) -> Result<(Panel, String), Error> {
    match store::read(path)? {
        Content::Panel { panel, model } => Ok((panel, model)),
        Content::Events(_) => {
            let cause = Cause::StoreKind { found: "events", needed: "a panel and its effects" };
            Err(tieflow_io::Error { location: Location { path: path.into(), line: None }, cause }
                .into())
        }
    }
}

/// The panel of a store, or the groups of RSiena's data, with the variables that the model file has.
pub(super) fn panels(file: &ModelFile, path: &Path) -> Result<Vec<Panel>, Error> {
    let schema = &file.schema;
    if let Some(offset) = first_with_data(schema) {
        return Err(file.error(Some(offset), ModelFileError::DataBesideStore));
    } else if store::is_store(path) {
        return Ok(vec![with_dependent(file, read(path)?.0)?]);
    }
    let offset = schema.store.as_ref().map(|store| store.span().start);
    let siena =
        read_siena_data(path)?.ok_or_else(|| file.error(offset, ModelFileError::NoStore))?;
    check_declared(file, &siena)?;
    siena_panels(file, siena)
}

/// Refuses a model that is silent on a key which RSiena's data object sets.
fn check_declared(file: &ModelFile, data: &SienaData) -> Result<(), Error> {
    let (schema, declared) = (&file.schema, declared_keys(data));
    let given: toml::Table = file.text.parse().unwrap_or_default();
    let kinds: [(_, Vec<_>); 4] = [
        ("network", schema.network.keys().collect()),
        ("behavior", schema.behavior.keys().collect()),
        ("covariate", schema.covariate.keys().collect()),
        ("dyadic", schema.dyadic.keys().collect()),
    ];
    for (kind, name) in
        kinds.iter().flat_map(|(kind, names)| names.iter().map(move |own| (*kind, own)))
    {
        let [declared, given] =
            [&declared, &given].map(|all| all.get(kind)?.get(name.as_ref())?.as_table());
        let is_unsaid = |(key, _): &(&String, _)| given.is_none_or(|own| !own.contains_key(*key));
        if let Some((key, value)) = declared.into_iter().flatten().find(is_unsaid) {
            let (offset, name, key) = (name.span().start, name.as_ref().clone(), key.clone());
            let cause = ModelFileError::SienaDeclares { name, key, value: value.to_string() };
            return Err(file.error(Some(offset), cause));
        }
    }
    Ok(())
}

/// The groups of RSiena's data, with the variables that the model file has.
pub(super) fn siena_panels(file: &ModelFile, siena: SienaData) -> Result<Vec<Panel>, Error> {
    let schema = &file.schema;
    let with_covariates = |mut panel: Panel| {
        panel.covariates = choose(file, schema.covariate.keys(), &panel.covariates, |v| &v.name)?;
        panel.dyadic = choose(file, schema.dyadic.keys(), &panel.dyadic, |w| &w.name)?;
        with_dependent(file, panel)
    };
    siena.groups.into_iter().map(with_covariates).collect()
}

/// Keeps those networks and behaviours that the model file has.
fn with_dependent(file: &ModelFile, mut panel: Panel) -> Result<Panel, Error> {
    let schema = &file.schema;
    panel.networks = choose(file, schema.network.keys(), &panel.networks, |network| &network.name)?;
    let is_stored = |name: &Name| panel.continuous.iter().any(|z| z.name == *name.as_ref());
    let (continuous, ordinal): (Vec<_>, Vec<_>) =
        schema.behavior.iter().partition(|(name, z)| z.continuous || is_stored(name));
    let all: Vec<_> = panel.real_behaviors().collect();
    panel.continuous = choose(file, continuous.iter().map(|z| z.0), &all, |z| &z.name)?;
    panel.behaviors = choose(file, ordinal.iter().map(|z| z.0), &panel.behaviors, |z| &z.name)?;
    let has_nodes =
        |mode: &Option<String>| mode.as_deref().is_none_or(|x| schema.network.contains_key(x));
    panel.covariates.retain(|covariate| has_nodes(&covariate.second_mode));
    panel.dyadic.retain(|covariate| has_nodes(&covariate.second_mode));
    Ok(panel)
}

/// Where a model file says something about data, and not only about the model.
fn first_with_data(schema: &Schema) -> Option<usize> {
    let networks = schema.network.iter().filter(|(_, x)| {
        let has_files = !x.waves.is_empty() || x.events.is_some() || x.nodes.is_some();
        let has_spells = x.joins.is_some() || x.leaves.is_some();
        has_files
            || has_spells
            || x.two_mode
            || x.cuts.is_some()
            || x.nominations.is_some()
            || x.has_codes()
    });
    let attributes = schema.behavior.iter().chain(&schema.covariate).filter(|(_, v)| v.has_data());
    let dyadic = schema.dyadic.iter().filter(|(_, w)| w.has_data());
    let variables = networks.map(|x| x.0).chain(attributes.map(|v| v.0)).chain(dyadic.map(|w| w.0));
    let mut names = schema.actors.iter().chain(schema.subset.keys()).chain(variables);
    names
        .next()
        .map(Name::span)
        .or(schema.composition.as_ref().map(|c| c.span()))
        .or(schema.changes.as_ref().map(|c| c.span()))
        .map(|span| span.start)
}

fn choose<'a, T: Clone>(
    file: &ModelFile,
    names: impl Iterator<Item = &'a Name>,
    stored: &[T],
    name_of: fn(&T) -> &String,
) -> Result<Vec<T>, Error> {
    let find = |name: &Name| {
        stored.iter().find(|variable| name_of(variable) == name.as_ref()).cloned().ok_or_else(
            || {
                let nearest = Suggestion::nearest(name.as_ref(), stored.iter().map(name_of));
                file.error(
                    Some(name.span().start),
                    ModelFileError::NotInStore { name: name.as_ref().clone(), nearest },
                )
            },
        )
    };
    names.map(find).collect()
}
