//! Recognising how a file of pairs is laid out.

use std::collections::HashSet;

use crate::cell::{is_word, number};
use crate::dialect::Row;
use crate::error::Cause;
use crate::id_column::{IdFinder, names_ids};
use crate::roster::Roster;
use crate::table::Table;

/// Names for the first two columns of a list.
const LIST_HEADERS: [[&str; 2]; 4] =
    [["source", "target"], ["from", "to"], ["ego", "alter"], ["sender", "receiver"]];

/// Headers of remarks on a tie.
const REMARKS: [&str; 6] = ["note", "notes", "comment", "comments", "remark", "remarks"];

/// More distinct whole numbers than this are ids, and not codes.
const CODES: usize = 5;

pub(crate) enum Layout {
    /// The columns of a list. Without one for the value, each pair has 1.
    List {
        source: usize,
        target: usize,
        value: Option<usize>,
    },
    Matrix {
        has_header: bool,
        has_row_labels: bool,
    },
}

pub(crate) fn list_layout(table: &Table) -> Option<Result<Layout, Cause>> {
    let header = &table.rows[0].cells;
    let column = |name: &str| header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
    let (source, target) =
        LIST_HEADERS.iter().find_map(|[from, to]| Some((column(from)?, column(to)?)))?;
    let is_value = |&k: &usize| k != source && k != target && !is_aside(table, k);
    let values: Vec<_> = (0..table.width).filter(is_value).collect();
    let filled: Vec<_> = values.iter().copied().filter(|&k| !is_blank(table, k)).collect();
    Some(match (&filled[..], values.first()) {
        (&[value], _) => Ok(Layout::List { source, target, value: Some(value) }),
        // A graph's values may all be missing, and a list without rows has none.
        ([], Some(&blank)) if table.rows.len() > 1 && table.known.sides.is_none() => {
            Err(Cause::BlankValues(header[blank].into()))
        }
        ([], value) => Ok(Layout::List { source, target, value: value.copied() }),
        (&[a, b, ..], _) => Err(Cause::ListColumns([a, b].map(|k| header[k].into()))),
    })
}

fn is_blank(table: &Table, column: usize) -> bool {
    table.rows[1..].iter().all(|row| row.cells[column].is_empty())
}

/// Whether a column of a list says nothing of its ties: it counts the rows, has remarks, or is one
/// that Gephi adds. Any other column of words may tell one relation from another.
fn is_aside(table: &Table, column: usize) -> bool {
    let cells = || table.rows[1..].iter().map(|row| &row.cells[column]);
    match table.rows[0].cells[column].to_lowercase().as_str() {
        "" | "index" => column == 0,
        "id" => true,
        "type" => cells().all(|cell| cell.eq_ignore_ascii_case("directed")),
        "label" | "timeset" => is_blank(table, column),
        // In French and German, a `note` is a mark.
        name => REMARKS.contains(&name) && 2 * cells().filter_map(number).count() < cells().count(),
    }
}

/// Moves a later column that is headed `id`, or has words and no header, to the front of a matrix, in place of any row numbers.
pub(crate) fn put_ids_first(table: &mut Table) {
    let (header, body) = (&table.rows[0], &table.rows[1..]);
    let column = |name: &str| header.cells.iter().position(|own| own.eq_ignore_ascii_case(name));
    let is_labels = |&k: &usize| !body.is_empty() && body.iter().all(|row| is_word(&row.cells[k]));
    let Some(ids) = column("id").or_else(|| column("").filter(is_labels)) else { return };
    let numbers = usize::from(IdFinder { header: Some(header), body }.is_row_number(0));
    // Where the rows have their labels, `id` is one of the targets.
    let corner = &header.cells[0];
    if ids == 0 || numbers == 0 && (corner.is_empty() || names_ids(corner)) {
        return;
    }
    let order: Vec<_> =
        [ids].into_iter().chain((numbers..table.width).filter(|&k| k != ids)).collect();
    table.select_columns(&order);
    table.known.row_labels = Some(true);
}

/// The column of a matrix that has each actor once, and so is no node's.
pub(crate) fn column_of_ids(body: &[Row], roster: &Roster) -> Option<usize> {
    let has_ids = |&column: &usize| {
        let mut seen = HashSet::new();
        let mut actors = body.iter().map(|row| roster.actors.position(&row.cells[column]));
        actors.all(|actor| actor.is_some_and(|actor| seen.insert(actor)))
    };
    (0..body[0].cells.len()).filter(|_| roster.has_ids && body.len() > CODES).find(has_ids)
}

pub(crate) fn matrix_layout(table: &Table) -> Result<Layout, Cause> {
    let (first, rows, width) = (&table.rows[0], table.rows.len(), table.width);
    let rest = || first.cells.iter().skip(1);
    // Ids that are numbers show by being whole and distinct, and by their corner or the rows.
    let numeric_ids = width > 3
        && rest().collect::<HashSet<_>>().len() + 1 == width
        && rest().all(|cell| number(cell).is_some_and(|id| id.fract() == 0.0))
        && (number(&first.cells[0]).is_none()
            || rows == width + 1
            || width > 5 && rest().eq(table.rows[1..].iter().map(|row| &row.cells[0])));
    let has_header = table.known.header.unwrap_or_else(|| rest().any(is_word) || numeric_ids);
    let body = &table.rows[usize::from(has_header)..];
    let has_row_labels = table.known.row_labels.unwrap_or_else(|| {
        has_header && first.cells[0].is_empty()
            || width == body.len() + 1
                && (has_header || body.iter().all(|row| is_word(&row.cells[0])))
    });
    let columns = width - usize::from(has_row_labels);
    if body.len() != columns || columns == 0 {
        return Err(Cause::NotSquare { rows: body.len(), columns });
    }
    Ok(Layout::Matrix { has_header, has_row_labels })
}

/// The layout of a matrix that need not be square. A header taken wrongly gives the wrong number of
/// rows, and labels taken wrongly give unknown ids or codes, so that either is refused.
pub(crate) fn rectangle_layout(table: &Table) -> Result<Layout, Cause> {
    let are_ids = |cells: Vec<&str>, least: usize| {
        cells.len() > least
            && cells.iter().collect::<HashSet<_>>().len() == cells.len()
            && cells.iter().all(|cell| number(cell).is_some_and(|id| id.fract() == 0.0))
    };
    let first = &table.rows[0].cells;
    let is_marked = first[0].is_empty() || names_ids(&first[0]);
    let has_header = table.known.header.unwrap_or_else(|| {
        first.iter().skip(1).any(is_word)
            || are_ids(first.iter().skip(1).collect(), if is_marked { 0 } else { CODES })
    });
    let labels = || table.rows[usize::from(has_header)..].iter().map(|row| &row.cells[0]);
    let has_row_labels = table.known.row_labels.unwrap_or_else(|| {
        has_header && is_marked || labels().all(is_word) || are_ids(labels().collect(), CODES)
    });
    if labels().next().is_none() || table.width == usize::from(has_row_labels) {
        return Err(Cause::Empty);
    }
    Ok(Layout::Matrix { has_header, has_row_labels })
}
