//! The sums that spreadsheets put beside and below a matrix.

use crate::cell::{is_summary, number};
use crate::table::Table;

/// Whether a cell, unless it is blank, is the sum of some others.
fn is_sum<'a>(total: &str, cells: impl Iterator<Item = &'a str>) -> bool {
    let sum: f64 = cells.filter_map(number).sum();
    total.is_empty() || number(total).is_some_and(|total| (total - sum).abs() <= 1e-9 * sum.abs())
}

/// `All` is the name that pandas gives totals.
pub(super) fn is_named(name: &str) -> bool {
    is_summary(name) || name == "All"
}

/// Drops a column and a last row that are named as totals, and are.
pub(super) fn drop_totals(table: &mut Table) {
    if let [_, body @ .., last] = &table.rows[..]
        && is_named(&last.cells[0])
        && (1..table.width).all(|k| is_sum(&last.cells[k], body.iter().map(|row| &row.cells[k])))
    {
        table.rows.pop();
    }
    let (header, body) = (&table.rows[0].cells, &table.rows[1..]);
    // The first column may have ids that are numbers.
    let has_sums = |total: usize, first: usize| {
        let others = || (first..table.width).filter(move |&k| k != total);
        body.iter().all(|row| is_sum(&row.cells[total], others().map(|k| &row.cells[k])))
    };
    let named = (1..table.width).rfind(|&k| is_named(&header[k]));
    if let Some(total) = named.filter(|&k| has_sums(k, 0) || has_sums(k, 1)) {
        table.select_columns(&(0..table.width).filter(|&k| k != total).collect::<Vec<_>>());
    }
}
