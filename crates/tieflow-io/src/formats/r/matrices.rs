//! Matrices of R's package Matrix, and distances of class `dist`.

use std::collections::BTreeMap;

use super::graphs::{need, place};
use super::object::Object;
use crate::column::{Column, Value};
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::sheet::graph::{Side, Sides};
use crate::{limits, size};

/// The cells of a matrix that need not be 0.
pub(super) struct Entries {
    pub shape: [usize; 2],
    pub cells: BTreeMap<[usize; 2], f64>,
}

pub(super) fn recognises(object: &Object) -> bool {
    object.attribute("Dim").is_some() || object.is("dist")
}

/// The pairs of one triangle, column by column.
fn triangle(size: usize, is_upper: bool) -> impl Iterator<Item = [usize; 2]> {
    (0..size).flat_map(move |j| (if is_upper { 0..j + 1 } else { j..size }).map(move |i| [i, j]))
}

/// A class such as `dgCMatrix` gives the type of the values, the structure and the storage.
pub(super) fn entries(matrix: &Object) -> Result<Entries, Cause> {
    let slot = |name| matrix.attribute(name).and_then(Object::numbers);
    let class = matrix.text("class");
    let (shape, values, structure, storage) = match (slot("Dim"), slot("Size")) {
        (Some(&[rows, columns]), _) => {
            ([rows, columns], slot("x"), class.get(1..2), class.get(2..3))
        }
        (_, Some(&[size])) => ([size; 2], matrix.numbers(), Some("s"), None),
        _ => return need(None),
    };
    let shape @ [rows, columns] = shape.map(|count| count as usize);
    let is_upper = matrix.text("uplo") == "U";
    let places = |name| Some(slot(name)?.iter().map(|&k| place(k, 0.0)).collect::<Vec<_>>());
    // `p` has the entry at which each column, or row, starts.
    let compressed = |name| {
        let (starts, entries) = (places("p")?, places(name)?.into_iter().enumerate());
        let own = move |entry| starts.partition_point(|&start| start <= entry).wrapping_sub(1);
        Some(entries.map(move |(entry, other)| [other, own(entry)]))
    };
    let pairs: Vec<_> = match (structure, storage) {
        (_, Some("C")) => need(compressed("i"))?.collect(),
        (_, Some("R")) => need(compressed("j"))?.map(|[j, i]| [i, j]).collect(),
        (_, Some("T")) => {
            need(places("i"))?.into_iter().zip(need(places("j"))?).map(Into::into).collect()
        }
        (Some("d"), _) => (0..values.map_or(0, <[_]>::len)).map(|k| [k, k]).collect(),
        dense => {
            size::check_table(rows, columns)?;
            let pairs: Vec<_> = match dense {
                (_, None) => triangle(rows, false).filter(|[i, j]| i != j).collect(),
                (_, Some("p")) => triangle(rows, is_upper).collect(),
                _ => (0..columns).flat_map(|j| (0..rows).map(move |i| [i, j])).collect(),
            };
            need((values.map(<[_]>::len) == Some(pairs.len())).then_some(pairs))?
        }
    };
    // A dense matrix of a symmetric or triangular class keeps anything in its other triangle.
    let has_unused = matches!(storage, Some("y" | "o" | "r"));
    let is_used = |&([i, j], _): &([usize; 2], f64)| !has_unused || i == j || (i < j) == is_upper;
    let values = values.unwrap_or_default().iter().copied().chain(std::iter::repeat(1.0));
    let mut cells = BTreeMap::new();
    for ([i, j], value) in
        pairs.into_iter().zip(values).filter(is_used).filter(|cell| cell.1 != 0.0)
    {
        need((i < rows && j < columns).then_some(()))?;
        let is_mirrored = i != j && matches!(structure, Some("s" | "p"));
        for pair in [[i, j]].into_iter().chain(is_mirrored.then_some([j, i])) {
            // The values of a repeated pair add up, unless they are truths.
            let sum = cells.entry(pair).or_insert(0.0);
            *sum = if class.starts_with('d') || *sum == 0.0 { *sum + value } else { *sum };
        }
    }
    if matrix.text("diag") == "U" {
        cells.extend((0..rows.min(columns).min(limits::GRAPH_NODES)).map(|k| ([k, k], 1.0)));
    }
    Ok(Entries { shape, cells })
}

pub(super) fn sheet(matrix: &Object) -> Result<Sheet, Cause> {
    let Entries { shape: [rows, columns], cells } = entries(matrix)?;
    let labels = || matrix.attribute("Labels")?.texts();
    let is_made_up = |ids: &Vec<String>, prefix| {
        (1..).zip(ids).all(|(k, id): (usize, _)| *id == format!("{prefix}{k}"))
    };
    let mut ids = [0, 1].map(|axis| labels().or_else(|| matrix.names(axis)));
    // `read.table` makes up the names V1, V2, ... for the columns.
    if ids[1].as_ref().is_some_and(|ids| is_made_up(ids, "V")) && ids[0] != ids[1] {
        ids = [ids[0].take().filter(|ids| !is_made_up(ids, "")), None];
    }
    let [row_ids, column_ids] = ids;
    let side = |count, ids: Option<Vec<String>>| match ids {
        Some(ids) => need((ids.len() == count).then(|| Side::named(ids))),
        None => Ok(Side { count, ids: None }),
    };
    let (rows, columns) = (side(rows, row_ids)?, Some(side(columns, column_ids)?));
    let sides = Sides { rows, columns, attributes: None };
    let mut sheet = Sheet::sparse(sides, &[Column::new("value")])?;
    for (ends, value) in cells {
        sheet.push_tie(0, ends, &[Value::Number(value)], false)?;
    }
    Ok(sheet)
}
