//! Matching the rows and columns of a file to the actors of a study.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tieflow_graph::{Actors, DuplicateId, Suggestion};

use crate::cell::{is_error, is_summary};
use crate::error::{Cause, Error};
use crate::spelling::names_in;

/// An id, and the line that it stands on.
pub(crate) type Label<'a> = (&'a str, usize);

/// Whether an id stands for none, as `-`, `NA` and `#REF!` do.
fn is_placeholder(id: &str) -> bool {
    id.chars().all(|c| c.is_ascii_punctuation() || "–— ".contains(c))
        || is_error(id)
        || ["NA", "N/A", "#N/A", "<NA>"].contains(&id)
}

/// The actors that every file of a study must have, and the file that they came from.
#[derive(Clone, Debug)]
pub struct Roster {
    /// The actors.
    pub actors: Actors,
    /// Whether the file gave their ids, and did not merely count them.
    pub has_ids: bool,
    origin: PathBuf,
}

impl Roster {
    /// Actors that are already known to be those of the file at `path`.
    pub fn new(path: &Path, actors: Actors) -> Self {
        Self { actors, has_ids: true, origin: path.into() }
    }

    /// The actor with an id that was found somewhere in the file at `path`.
    pub fn actor(&self, path: &Path, id: &str) -> Result<usize, Error> {
        self.position(path, (id, 0)).map_err(|error| Error::new(path, None, error.cause))
    }

    pub(crate) fn numbered(path: &Path, count: usize) -> Self {
        Self { actors: Actors::numbered(count), has_ids: false, origin: path.into() }
    }

    pub(crate) fn of_ids(path: &Path, labels: &[Label]) -> Result<Self, Error> {
        if let Some(&(_, line)) = labels.iter().find(|(id, _)| id.is_empty()) {
            return Err(Error::new(path, line, Cause::BlankId));
        }
        if let Some(&(id, line)) = labels.last().filter(|(id, _)| is_summary(id)) {
            return Err(Error::new(path, line, Cause::Summary(id.into())));
        }
        if let Some(&(id, line)) = labels.iter().find(|(id, _)| is_placeholder(id)) {
            return Err(Error::new(path, line, Cause::PlaceholderId(id.into())));
        }
        let actors = Actors::new(labels.iter().map(|&(id, _)| id))
            .map_err(|duplicate| Error::new(path, labels[duplicate.position].1, duplicate))?;
        let lists_others = |(id, _): &&Label| {
            names_in(id).nth(1).is_some()
                && names_in(id).any(|name| actors.position(name).is_some())
        };
        // Surnames and given names may be those of others, but not all of them.
        let is_list = |label: &&Label| {
            label.0.contains([';', '|'])
                || names_in(label.0).all(|name| actors.position(name).is_some())
        };
        if let Some(&(id, line)) = labels.iter().filter(lists_others).find(is_list) {
            return Err(Error::new(path, line, Cause::SeveralIds(id.into())));
        }
        Ok(Self { actors, has_ids: true, origin: path.into() })
    }

    /// The distinct ids, where `7` and `7.0`, or two letter cases, are one.
    pub(crate) fn of_repeated_ids<'a>(
        path: &Path,
        labels: impl Iterator<Item = Label<'a>>,
    ) -> Result<Self, Error> {
        let mut seen = HashSet::new();
        let is_new = |(id, _): &Label| {
            let whole = id.strip_suffix(".0").unwrap_or(id).parse::<u128>();
            seen.insert(whole.map_err(|_| id.to_lowercase()))
        };
        Self::of_ids(path, &labels.filter(is_new).collect::<Vec<_>>())
    }

    pub(crate) fn absent(&self, actor: usize) -> Cause {
        Cause::AbsentId { id: self.actors.ids()[actor].clone(), roster: self.origin.clone() }
    }

    pub(crate) fn unknown_nominee(&self, id: &str) -> Cause {
        let nearest = Suggestion::nearest(id, self.actors.ids());
        Cause::UnknownNominee { id: id.into(), roster: self.origin.clone(), nearest }
    }

    pub(crate) fn position(&self, path: &Path, (id, line): Label) -> Result<usize, Error> {
        self.actors.position(id).ok_or_else(|| {
            let nearest = Suggestion::nearest(id, self.actors.ids());
            let unknown = Cause::UnknownId { id: id.into(), roster: self.origin.clone(), nearest };
            Error::new(path, line, if id.is_empty() { Cause::BlankId } else { unknown })
        })
    }

    /// The actor of each label, where every actor must have exactly one.
    pub(crate) fn match_ids(&self, path: &Path, labels: &[Label]) -> Result<Vec<usize>, Error> {
        let mut seen = vec![false; self.actors.len()];
        let mut positions = Vec::new();
        for &(id, line) in labels {
            let position = self.position(path, (id, line))?;
            if std::mem::replace(&mut seen[position], true) {
                return Err(Error::new(path, line, DuplicateId { id: id.into(), position }));
            }
            positions.push(position);
        }
        let Some(absent) = seen.iter().position(|seen| !seen) else { return Ok(positions) };
        Err(Error::new(path, labels.first().map(|label| label.1), self.absent(absent)))
    }

    /// The actor of each of `found` rows that have no ids, and so are in the roster's order.
    pub(crate) fn match_order(
        &self,
        path: &Path,
        line: usize,
        found: usize,
    ) -> Result<Vec<usize>, Error> {
        let expected = self.actors.len();
        if found == expected {
            return Ok((0..found).collect());
        }
        Err(Error::new(
            path,
            line,
            Cause::ActorCount { found, expected, roster: self.origin.clone() },
        ))
    }
}
