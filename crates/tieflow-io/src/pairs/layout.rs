//! Recognising how a file of pairs is laid out.

use std::collections::HashSet;

use crate::cell::{is_word, number};
use crate::dialect::Row;
use crate::error::Cause;
use crate::id_column::{IdFinder, names_ids};
use crate::table::Table;

/// Names for the first two columns of a list.
const LIST_HEADERS: [[&str; 2]; 4] =
    [["source", "target"], ["from", "to"], ["ego", "alter"], ["sender", "receiver"]];

/// More distinct whole numbers than this are ids, and not codes.
pub(super) const CODES: usize = 5;

pub(crate) enum Layout {
    /// The columns of the sources and the targets.
    List([usize; 2]),
    Matrix {
        has_header: bool,
        has_row_labels: bool,
    },
}

pub(super) fn list_layout(table: &Table) -> Option<Layout> {
    let header = &table.rows[0].cells;
    let column = |name: &str| header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
    LIST_HEADERS.iter().find_map(|[from, to]| Some(Layout::List([column(from)?, column(to)?])))
}

/// Whether a table is SIENA's list without a header: the numbers of the sender and the receiver, and
/// perhaps the value and the wave. A square is a matrix, and so are rows that repeat a pair.
pub(super) fn is_numbered_list(table: &Table) -> bool {
    let count = |cell: &str| {
        number(cell).filter(|own| own.fract() == 0.0 && *own >= 1.0).map(|own| own as u64)
    };
    let key = |row: &Row| {
        Some([
            count(&row.cells[0])?,
            count(&row.cells[1])?,
            row.cells.get(3).map_or(Some(1), count)?,
        ])
    };
    if !(2..=4).contains(&table.width)
        || table.rows.len() == table.width
        || table.known.row_labels == Some(true)
    {
        return false;
    }
    let keys: Option<HashSet<_>> = table.rows.iter().map(key).collect();
    keys.is_some_and(|keys| {
        20 * keys.len() >= 19 * table.rows.len() && keys.iter().any(|key| key[0].max(key[1]) > 3)
    })
}

/// Gives such a list its header.
pub(super) fn head_numbered_list(table: &mut Table) {
    let cells = ["source", "target", "value", "wave"].into_iter().take(table.width).collect();
    table.rows.insert(0, Row { line: 0, cells });
    table.known.header = Some(true);
}

/// Whether a table is a list of pairs, rather than a few variables of actors.
pub(crate) fn is_list(table: &Table) -> bool {
    list_layout(table).is_some()
        || is_numbered_list(table) && {
            let [sources, targets] =
                [0, 1].map(|k| table.rows.iter().map(|row| &row.cells[k]).collect::<HashSet<_>>());
            let loops = table.rows.iter().filter(|row| row.cells[0] == row.cells[1]).count();
            sources.len() < table.rows.len()
                && 2 * sources.intersection(&targets).count() > sources.union(&targets).count()
                && 20 * loops <= table.rows.len()
        }
}

/// Moves a later column that is headed `id`, or has words and no header, to the front of a matrix, in place of any row numbers.
pub(crate) fn put_ids_first(table: &mut Table) {
    let (header, body) = (&table.rows[0], &table.rows[1..]);
    let column = |name: &str| header.cells.iter().position(|own| own.eq_ignore_ascii_case(name));
    let is_labels = |&k: &usize| !body.is_empty() && body.iter().all(|row| is_word(&row.cells[k]));
    let Some(ids) = column("id").or_else(|| column("").filter(is_labels)) else { return };
    let numbers =
        usize::from(IdFinder { header: Some(header), body, named: None }.is_row_number(0));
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
