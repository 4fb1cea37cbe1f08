//! A model whose data are in a store.

use std::path::Path;

use tieflow_graph::{Panel, Suggestion};
use tieflow_io::store::{self, Content};
use tieflow_io::{Cause, Location};

use super::model_file::ModelFile;
use super::schema::Name;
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

/// The store's covariates, with those of its networks and behaviours that the model file has.
pub(super) fn panel(file: &ModelFile, path: &Path) -> Result<Panel, Error> {
    let schema = &file.schema;
    let networks = schema.network.iter().filter(|(_, x)| {
        !x.waves.is_empty()
            || x.events.is_some()
            || x.cuts.is_some()
            || x.ties.is_some()
            || !x.missing.is_empty()
    });
    let behaviors = schema
        .behavior
        .iter()
        .filter(|(_, z)| z.file.is_some() || z.columns.is_some() || !z.missing.is_empty());
    let mut with_data =
        (schema.actors.iter().chain(networks.map(|x| x.0)).chain(behaviors.map(|z| z.0)))
            .chain(schema.covariate.keys().chain(schema.dyadic.keys()));
    if let Some(name) = with_data.next() {
        return Err(file.error(Some(name.span().start), ModelFileError::DataBesideStore));
    }
    let mut panel = read(path)?.0;
    panel.networks = choose(file, schema.network.keys(), &panel.networks, |network| &network.name)?;
    panel.behaviors =
        choose(file, schema.behavior.keys(), &panel.behaviors, |behavior| &behavior.name)?;
    Ok(panel)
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
