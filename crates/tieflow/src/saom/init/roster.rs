//! Who the actors are: the table that has their ids, or else one made from the lists of ties.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use tieflow_graph::Actors;
use tieflow_io::{Shape, Staging, write_csv};
use tieflow_saom::Kind;

use super::draft::{Draft, Role};
use super::networks::{Relation, listed};
use super::source::Source;
use super::trial::admit;
use crate::error::{Error, InitError};

/// A draft of this network alone that loads, and the files that were made for it.
pub(super) fn start(
    network: &Relation,
    sources: &[Source],
    path: &Path,
    staging: &Staging,
) -> Result<(Draft, Vec<PathBuf>), Error> {
    let has_ids =
        |source: &&Source| matches!(source.shape, Ok(Shape::Actors { has_ids: true, .. }));
    let tables: Vec<_> = sources.iter().filter(has_ids).map(|table| &table.written).collect();
    let are_lists = network.sources.iter().all(|source| source.is_list());
    let needs_nodes = are_lists && network.variable.role == Role::Network(Kind::TwoMode);

    let mut base = Draft::default();
    base.add(network.variable.clone());
    let mut made = Vec::new();
    let with = |actors: &str, nodes: Option<&str>, base: &Draft| {
        let mut draft = Draft { actors: Some(actors.into()), ..base.clone() };
        draft.variables[0].keys.extend(nodes.map(|nodes| ("nodes".into(), nodes.into())));
        draft
    };
    if needs_nodes {
        let pairs = tables.iter().flat_map(|a| tables.iter().map(move |b| (a, b)));
        let drafts = pairs.filter(|(a, b)| a != b).map(|(a, b)| with(a, Some(b), &base));
        if let Ok(draft) = first_to_load(drafts.collect(), path) {
            return Ok((draft, made));
        }
        let nodes = make(network, path, "nodes", &[1], staging, &mut made)?;
        base.variables[0].keys.push(("nodes".into(), nodes.into()));
    }
    let mut drafts: Vec<_> = tables.iter().map(|table| with(table, None, &base)).collect();
    if !are_lists {
        drafts.push(base);
    } else if drafts.is_empty() {
        let table = make(
            network,
            path,
            "actors",
            if needs_nodes { &[0] } else { &[0, 1] },
            staging,
            &mut made,
        )?;
        base.doubts.push(format!(
            "A list does not show actors without ties. {table} has all who have a tie in some wave: \
             add any others to it."
        ));
        drafts.push(with(&table, None, &base));
    }
    first_to_load(drafts, path).map(|draft| (draft, made))
}

/// Or else the first one's fault.
pub(super) fn first_to_load(drafts: Vec<Draft>, path: &Path) -> Result<Draft, Error> {
    let mut fault = None;
    for mut draft in drafts {
        let network = draft.variables.remove(0);
        match admit(&draft, network, path) {
            Ok(draft) => return Ok(draft),
            Err(reason) => fault = fault.or(Some(reason)),
        }
    }
    Err(InitError::Unusable(fault.unwrap_or_default()).into())
}

/// Writes the ids at these ends of the listed ties as a table beside the model, and gives its name.
fn make(
    network: &Relation,
    model: &Path,
    what: &str,
    ends: &[usize],
    staging: &Staging,
    made: &mut Vec<PathBuf>,
) -> Result<String, Error> {
    let name = format!("{}-{what}.csv", model.file_stem().unwrap_or_default().to_string_lossy());
    let path = model.with_file_name(&name);
    if path.symlink_metadata().is_ok() {
        return Err(InitError::Exists(path).into());
    }
    let mut ids = IndexSet::<String>::new();
    for wave in listed(&network.sources) {
        // An id that an earlier wave spells otherwise, as `Ann` for `ann`, is not a new one.
        let known = Actors::new(&ids).ok();
        let is_new = |id: &&String| known.as_ref().is_none_or(|known| known.position(id).is_none());
        ids.extend(ends.iter().flat_map(|&end| &wave[end]).filter(is_new).cloned());
    }
    let rows = std::iter::once("id").chain(ids.iter().map(String::as_str)).map(|id| [id]);
    staging.write_early(&path, |draft| write_csv(draft, rows)).map_err(Error::from)?;
    made.push(path);
    Ok(name)
}
