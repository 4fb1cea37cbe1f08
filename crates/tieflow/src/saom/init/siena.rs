//! A starting model for RSiena's saved objects, which say what each variable is.

use std::path::{Path, PathBuf};

use tieflow_graph::Panel;
use tieflow_io::{Frequencies, SienaData, file_of, read_siena_data, read_siena_study};
use tieflow_saom::Kind;

use super::draft::{Draft, Role, Variable, checks, comment, header, setting};
use super::source::{files, names};
use crate::error::{Error, InitError};
use crate::saom::rsiena::declared_keys;
use crate::saom::{ModelFile, SienaModel};

const PREAMBLE: &str =
    "The model of RSiena's effects and algorithm objects. Its data stay in their file.";

/// The text of the model and what its user must know, if the files have RSiena's effects.
pub(super) fn with_effects(
    data: &[PathBuf],
    path: &Path,
) -> Result<Option<(String, Vec<String>)>, Error> {
    let paths = data.iter().flat_map(|path| files(path)).filter(|path| file_of(path).is_file());
    let (store, study) = match read_siena_study(&paths.collect::<Vec<_>>()) {
        Ok(Some(found)) => found,
        Err(error) if error.cause.is_of_siena() => return Err(error.into()),
        _ => return Ok(None),
    };
    let model = SienaModel::new(&study)?;
    ModelFile::of_siena(&model, study.data)?.study()?;
    let store = names(&store, path.parent().unwrap_or(Path::new(""))).0;
    let mut text =
        comment(PREAMBLE) + "\n" + &checks(&model.notes) + &setting("store", &store.into());
    for (kind, tables) in &model.tables {
        let mut add = |header: String, keys: &toml::Value| {
            let keys =
                keys.as_table().into_iter().flatten().map(|(key, value)| setting(key, value));
            text += &format!("\n{header}{}", keys.collect::<String>());
        };
        match tables.as_table().filter(|_| kind != "estimation") {
            Some(variables) => {
                variables.iter().for_each(|(name, keys)| add(header(kind, name), keys))
            }
            None => add(format!("[{kind}]\n"), tables),
        }
    }
    if !model.unused.is_empty() {
        text += &format!("\n{}", comment(&format!("Not used: {}.", model.unused.join(", "))));
    }
    Ok(Some((text, model.notes)))
}

/// A draft with every variable of RSiena's objects, if those are the data: a data object among the
/// files, or the variables in the only file.
pub(super) fn draft(data: &[PathBuf], folder: &Path) -> Result<Option<Draft>, Error> {
    let (paths, mut found): (Vec<_>, Vec<_>) =
        (data.iter().flat_map(|path| files(path)).collect(), Vec::new());
    for path in paths.iter().filter(|path| file_of(path).is_file()) {
        match read_siena_data(path) {
            Ok(siena) => found.extend(siena.map(|siena| (path, siena))),
            Err(error) if error.cause.is_of_siena() => return Err(error.into()),
            // Any other fault is found when the file is read as a table.
            Err(_) => {}
        }
    }
    // Variables that say no more than their values do can stand beside other files.
    let says_more = |siena: &SienaData| {
        siena.object.is_some() || !siena.uncentered.is_empty() || !siena.groups[0].spells.is_empty()
    };
    found.retain(|(_, siena)| paths.len() == 1 || says_more(siena));
    let (path, siena) = match &found[..] {
        [] => return Ok(None),
        [only] => only,
        [(first, _), (second, _), ..] => {
            let [first, second] = [first, second].map(|path| path.display());
            return Err(InitError::Unusable(format!(
                "both {first} and {second} have RSiena's data; name one"
            ))
            .into());
        }
    };
    let mut draft = Draft { store: Some(names(path, folder).0), ..Draft::default() };
    let others = paths.iter().filter(|other| other != path);
    draft
        .unused
        .extend(others.map(|other| format!("{}: the data are RSiena's", names(other, folder).0)));
    let declared = declared_keys(siena);
    for (name, role) in roles(&siena.groups) {
        let variable = Variable::new(name, role);
        let keys = declared.get(variable.table()).and_then(|all| all.get(name)?.as_table());
        let keys = keys.into_iter().flatten();
        draft.variables.push(keys.fold(variable, |own, (key, value)| own.with(key, value.clone())));
    }
    Ok(Some(draft))
}

/// With a network of one mode first, if there is any.
fn roles(groups: &[Panel]) -> Vec<(&String, Role)> {
    let mut networks: Vec<_> = groups[0].networks.iter().collect();
    networks.sort_by_key(|x| x.nodes.is_some());
    let kind = |two_mode| Role::Network(if two_mode { Kind::TwoMode } else { Kind::Directed });
    let networks = networks.into_iter().map(|x| (&x.name, kind(x.nodes.is_some())));
    let behaviors = groups[0].behaviors.iter().map(|z| {
        let scores: Frequencies =
            z.waves.iter().flatten().flatten().map(|&score| score.into()).collect();
        (&z.name, Role::Behavior { is_binary: scores.values().len() == 2 })
    });
    let covariates = groups[0].covariates.iter().map(|v| {
        let values: Frequencies = v.periods.iter().flatten().flatten().copied().collect();
        let homophily = match values.values().len() {
            _ if v.second_mode.is_some() => None,
            0 | 1 => None,
            2 => Some("sameX"),
            _ => Some("simX"),
        };
        (&v.name, Role::Covariate(homophily))
    });
    let dyadic = groups[0]
        .dyadic
        .iter()
        .map(|w| (&w.name, Role::Dyadic { is_of_actors: w.second_mode.is_none() }));
    let continuous = groups[0].continuous.iter().map(|z| (&z.name, Role::Continuous));
    networks.chain(behaviors).chain(continuous).chain(covariates).chain(dyadic).collect()
}
