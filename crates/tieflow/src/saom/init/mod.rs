//! A starting model for a researcher's files.
//!
//! Names and values suggest what each file and column is. Each suggestion is then tried with the
//! model file's own loader. What that leaves open is settled by a guess, and a variable that it
//! still refuses is written as a comment, with the reason.

mod columns;
mod draft;
mod guesses;
mod networks;
mod roster;
mod series;
mod siena;
mod source;
mod trial;

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_io::{Replace, Shape, Staging, check_output};

use crate::error::{Error, InitError};
use draft::{Draft, Role};
use networks::Relation;
use source::Source;

/// What [`write_starting_model`] wrote.
#[derive(Debug, Serialize, JsonSchema)]
pub struct StartingModel {
    /// The model file, and then any table of actors or nodes that had to be made for it.
    pub files: Vec<PathBuf>,
    /// The text of the model file.
    pub text: String,
    /// The guesses that only the researcher can confirm. The text marks them with `CHECK`.
    pub doubts: Vec<String>,
}

/// Writes a commented model file for these files and folders, which loads as it stands. No file is
/// replaced, unless it is empty.
pub fn write_starting_model(data: &[PathBuf], path: &Path) -> Result<StartingModel, Error> {
    if path.symlink_metadata().is_ok_and(|file| file.len() > 0) {
        return Err(InitError::Exists(path.into()).into());
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    // This makes the folder, from which the paths in the model are tried.
    check_output(path, Replace::Nothing)?;
    let staging = Staging::default();
    if let Some((text, doubts)) = siena::with_effects(data, path)? {
        staging.write_bytes(path, Replace::Nothing, &text)?;
        staging.commit()?;
        return Ok(StartingModel { files: vec![path.into()], text, doubts });
    }
    let (mut draft, made) = match siena::draft(data, folder)? {
        Some(mut draft) => {
            let others = draft.variables.split_off(1);
            if !matches!(draft.variables[0].role, Role::Network(_)) {
                return Err(InitError::NoNetwork(String::new()).into());
            }
            let mut draft = roster::first_to_load(vec![draft], path)?;
            draft.variables.extend(others);
            (draft, Vec::new())
        }
        None => guessed(&source::gather(data, folder), path, &staging)?,
    };
    trial::admit_each(&mut draft, path);
    draft.sort();
    let mut doubts = draft.all_doubts();
    let left_out = draft.variables.len() - draft.used().count() + draft.unused.len();
    if left_out > 0 {
        doubts.push(format!("Files or variables left out: {left_out}. The model file says why."));
    }
    let text = draft.text();
    staging.write_bytes(path, Replace::Nothing, &text)?;
    staging.commit()?;
    Ok(StartingModel { files: std::iter::once(path.into()).chain(made).collect(), text, doubts })
}

/// A draft whose first network loads, and the files that were made for it.
fn guessed(
    sources: &[Source],
    path: &Path,
    staging: &Staging,
) -> Result<(Draft, Vec<PathBuf>), Error> {
    let absent = sources.iter().filter(|source| !tieflow_io::file_of(&source.path).exists());
    if let Some(error) = absent.filter_map(|source| source.shape.as_ref().err()).next() {
        return Err(InitError::Unusable(error.to_string()).into());
    }
    let mut relations = networks::relations(sources)?.into_iter();
    let first = relations.next().filter(Relation::is_network).ok_or_else(|| no_network(sources))?;
    let (mut draft, made) = roster::start(&first, sources, path, staging)?;
    columns::add_all(&mut draft, sources, first.waves);
    relations.for_each(|relation| draft.add(relation.among(first.waves)));
    draft.unused.extend(sources.iter().filter_map(|source| match &source.shape {
        Ok(Shape::Events) => Some(format!("{}: {EVENTS}", source.written)),
        Ok(_) => None,
        Err(error) => Some(error.to_string()),
    }));
    Ok((draft, made))
}

const EVENTS: &str =
    "these are events; a network takes them as `events`, with `cuts` between its waves";

fn no_network(sources: &[Source]) -> InitError {
    let seen = sources.iter().take(10).map(|source| match &source.shape {
        Ok(Shape::Events) => format!("; {}: {EVENTS}", source.written),
        Ok(Shape::Actors { .. }) => format!("; {} is a table of actors", source.written),
        Ok(Shape::Pairs { waves: 1, .. }) => {
            format!("; {} is one wave, or values of pairs", source.written)
        }
        Ok(Shape::Pairs { .. }) => {
            format!("; {} has values of pairs, not codes of ties", source.written)
        }
        Err(error) => format!("; {error}"),
    });
    InitError::NoNetwork(seen.collect())
}
