//! A starting model for a researcher's files.
//!
//! Names and values suggest what each file and column is. Each suggestion is then tried with the
//! model file's own loader, and one that it refuses is written as a comment, with the reason.

mod codes;
mod columns;
mod draft;
mod networks;
mod roster;
mod series;
mod source;

use std::path::{Path, PathBuf};

use serde::Serialize;
use tieflow_graph::Panel;
use tieflow_io::{Shape, write_file};
use tieflow_saom::Kind;

use super::ModelFile;
use crate::error::Error;
use draft::{Draft, Role, Variable};
use networks::Relation;
use source::Source;

/// A first model has at most this many networks, as many behaviours, and as many dyadic covariates.
const MOST_OF_A_KIND: usize = 3;
/// And this many covariates, each of which may take a reading of the data to try.
const MOST_COVARIATES: usize = 12;

/// What [`write_starting_model`] wrote.
#[derive(Debug, Serialize)]
pub struct StartingModel {
    /// The model file, and then any table of actors or nodes that had to be made for it.
    pub files: Vec<PathBuf>,
    /// The text of the model file.
    pub text: String,
    /// The guesses that only the researcher can confirm. The text marks them with `CHECK`.
    pub doubts: Vec<String>,
}

/// Why there is no starting model.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum InitError {
    #[error("{}: the file exists; remove it, or give the model another name", .0.display())]
    Exists(PathBuf),
    #[error("no two waves of a network were found{0}")]
    NoNetwork(String),
    #[error("{0}")]
    Wave(String),
    #[error(transparent)]
    Data(#[from] Error),
}

/// Writes a commented model file for these files and folders, which loads as it stands. No file is
/// replaced, unless it is empty.
pub fn write_starting_model(data: &[PathBuf], path: &Path) -> Result<StartingModel, InitError> {
    if path.symlink_metadata().is_ok_and(|file| file.len() > 0) {
        return Err(InitError::Exists(path.into()));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    // Paths in the model start from its folder, so it must be there to try them.
    let unmade = |_| Error::Output { path: folder.into(), reason: "the folder cannot be made" };
    std::fs::create_dir_all(folder).map_err(unmade)?;
    let sources = source::gather(data, folder);
    let absent = sources.iter().filter(|source| !tieflow_io::file_of(&source.path).exists());
    if let Some(error) = absent.filter_map(|source| source.shape.as_ref().err()).next() {
        return Err(InitError::Wave(error.to_string()));
    }
    let mut relations = networks::relations(&sources)?.into_iter();
    let first =
        relations.next().filter(Relation::is_network).ok_or_else(|| no_network(&sources))?;

    let (mut draft, made) = roster::start(&first, &sources, path)?;
    set_direction(&mut draft, 0, path);
    relations.for_each(|relation| draft.add(relation.among(first.waves)));
    for source in &sources {
        match &source.shape {
            Ok(Shape::Events) => draft.unused.push(format!("{}: {EVENTS}", source.written)),
            Err(error) => draft.unused.push(error.to_string()),
            _ => columns::add(&mut draft, source, first.waves),
        }
    }
    try_each(&mut draft, path);
    let mut doubts = draft.all_doubts();
    let left_out = draft.variables.len() - draft.used().count() + draft.unused.len();
    if left_out > 0 {
        doubts.push(format!("{left_out} files or variables are left out; the model says why."));
    }
    let text = draft.text();
    write_file(path, &text).map_err(Error::from)?;
    Ok(StartingModel { files: std::iter::once(path.into()).chain(made).collect(), text, doubts })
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

/// The data of a draft, if `fit` would accept it.
fn load(draft: &Draft, path: &Path) -> Result<Panel, Error> {
    let file = ModelFile::parse(path, draft.text())?;
    let panel = file.panel()?;
    file.model(&panel)?;
    Ok(panel)
}

/// Makes a network undirected if all its ties are mutual, or if it lists each pair only once.
fn set_direction(draft: &mut Draft, index: usize, path: &Path) {
    let mut alone = Draft { variables: vec![draft.variables[index].clone()], ..draft.clone() };
    let read = ModelFile::parse(path, alone.text()).and_then(|file| file.panel());
    let described = read.ok().and_then(|panel| tieflow_saom::describe(&panel).ok());
    let Some(waves) = described.map(|mut all| all.networks.remove(0).waves) else { return };
    let finding = match () {
        _ if waves.iter().all(|wave| wave.asymmetric == Some(0)) => "Every tie is mutual",
        _ if waves.iter().all(|wave| wave.mutual == Some(0)) => "No pair is given both ways",
        _ => return,
    };
    let undirected =
        Variable { role: Role::Network(Kind::Undirected), ..alone.variables.remove(0) };
    alone.variables.push(undirected.with("tie_rule", "confirmation").doubting(format!(
        "{finding}, so it is taken as undirected. Under `confirmation` one actor proposes a tie \
         and the other agrees; under `forcing` one actor decides."
    )));
    if load(&alone, path).is_ok() {
        draft.variables[index] = alone.variables.remove(0);
    }
}

/// Takes in the variables after the first one by one, as far as they load and there is room.
fn try_each(draft: &mut Draft, path: &Path) {
    for mut variable in draft.variables.split_off(1) {
        let is_alike = |v: &&Variable| {
            std::mem::discriminant(&v.role) == std::mem::discriminant(&variable.role)
        };
        let most =
            if let Role::Covariate(_) = variable.role { MOST_COVARIATES } else { MOST_OF_A_KIND };
        if variable.left_out.is_none() && draft.used().filter(is_alike).count() >= most {
            variable = variable.leave_out("a first model should be small.");
        }
        let (index, is_wanted) = (draft.variables.len(), variable.left_out.is_none());
        draft.variables.push(variable);
        if !is_wanted {
            continue;
        } else if draft.variables[index].role == Role::Network(Kind::Directed) {
            set_direction(draft, index, path);
        }
        match load(draft, path) {
            Ok(panel) => drop_hopeless_effect(&mut draft.variables[index], &panel),
            Err(Error::Model { cause, .. }) => {
                draft.variables[index].left_out = Some(cause.to_string())
            }
            Err(error) => draft.variables[index].left_out = Some(error.to_string()),
        }
    }
}

/// If no tie joins two categories, the effect of sharing one has no finite estimate.
fn drop_hopeless_effect(variable: &mut Variable, panel: &Panel) {
    let covariate = panel.covariates.iter().find(|v| v.name == variable.name);
    let (Role::Covariate(Some(_)), Some(covariate)) = (variable.role, covariate) else { return };
    let (values, network) = (&covariate.periods[0], &panel.networks[0]);
    let crosses = |(i, j): (usize, usize)| values[i].zip(values[j]).is_some_and(|(a, b)| a != b);
    if network.nodes.is_none() && !network.waves[1..].iter().any(|w| w.ties().ties().any(crosses)) {
        variable.role = Role::Covariate(None);
        variable.doubts.push(
            "No tie joins actors who differ in it. If none can, they are separate `groups`.".into(),
        );
    }
}
