//! A starting model for RSiena's saved objects, which say what each variable is.

use std::path::{Path, PathBuf};

use tieflow_graph::Panel;
use tieflow_io::{Frequencies, SienaData, file_of, read_siena_data};
use tieflow_saom::Kind;

use super::draft::{Draft, Role, Variable};
use super::source::{files, names};
use crate::error::{Error, InitError};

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
    for (name, role) in roles(&siena.groups) {
        let variable = Variable::new(name, role);
        let is_centered = !siena.uncentered.contains(name);
        draft.variables.push(if is_centered { variable } else { variable.with("centered", false) });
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
    networks.chain(behaviors).chain(covariates).chain(dyadic).collect()
}
