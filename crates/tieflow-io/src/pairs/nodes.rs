//! Whose the nodes of a graph are.

use std::path::Path;

use crate::error::{Cause, Error};
use crate::roster::{Label, Roster};
use crate::sheet::graph::Sides;

/// Attributes in which Gephi, igraph and yEd keep the names of nodes whose ids they make up.
const NAMES: [&str; 3] = ["name", "label", "id"];

pub(super) fn labels(ids: &[String]) -> Vec<Label<'_>> {
    ids.iter().map(|id| (id.as_str(), 0)).collect()
}

/// Whether ids count from `first` or the number after it, as in `1, 2` or `n0, n1`.
fn are_counted(ids: &[String], first: usize) -> bool {
    let is_number = |(k, id): (usize, &String)| id.trim_start_matches('n').parse() == Ok(k);
    [first, first + 1].into_iter().any(|first| (first..).zip(ids).all(is_number))
}

/// The actor of each row (0) or column (1) of a graph. It is `None` if they go by their order: they
/// have no ids, or only numbers that no actor has.
pub(super) fn actors(
    path: &Path,
    sides: &Sides,
    axis: usize,
    roster: &Roster,
) -> Result<Option<Vec<usize>>, Error> {
    let side = [&sides.rows, sides.targets()][axis];
    let Some(ids) = &side.ids else { return Ok(None) };
    if side.is_partial() && side.count >= roster.actors.len() {
        let positions = labels(ids).into_iter().map(|label| roster.position(path, label));
        return positions.collect::<Result<_, _>>().map(Some);
    }
    let is_rows = axis == 0 || sides.columns.is_none();
    let is_unknown = ids.iter().all(|id| roster.actors.position(id).is_none());
    let names = (is_rows && is_unknown).then(|| sides.attribute(&NAMES)).flatten();
    let ids = match &names {
        Some(names) => names,
        None if is_unknown
            && (are_counted(ids, 0) || !is_rows && are_counted(ids, sides.rows.count)) =>
        {
            return Ok(None);
        }
        None => ids,
    };
    roster.match_ids(path, &labels(ids)).map(Some).map_err(|error| match error.cause {
        Cause::AbsentId { id, roster } => Error::new(path, None, Cause::AbsentNode { id, roster }),
        _ => error,
    })
}
