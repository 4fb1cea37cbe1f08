//! R's `.RData` and `.rds` files.

mod graphs;
mod object;
mod stream;
mod workspace;

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use self::object::{Cells, Data, Object};
pub use self::workspace::{RArray, RData};
use super::{Fault, Part, unreadable};
use crate::error::Cause;
use crate::limits;
use crate::sheet::Sheet;

fn damaged(why: impl ToString) -> Cause {
    unreadable("R data file", why)
}

pub(super) fn recognises(start: &[u8]) -> bool {
    matches!(
        start,
        [b'R', b'D', b'X' | b'A' | b'B', b'2' | b'3', b'\n', ..]
            | [b'X', b'\n', 0, 0, 0, ..]
            | [b'A', b'\n', b'2' | b'3', b'\n', _, _, _, _, _, _, b'\n', ..]
    )
}

/// The objects that `save` wrote, or the one without a name that `saveRDS` did.
fn objects(bytes: &[u8]) -> Result<Vec<(String, Rc<Object>)>, Cause> {
    let [b'R', b'D', _, _, b'\n', saved @ ..] = bytes else {
        return Ok(vec![(String::new(), Rc::new(stream::read(bytes)?))]);
    };
    let Data::Pairlist(items) = stream::read(saved)?.data else { return Ok(Vec::new()) };
    Ok(items.into_iter().filter_map(|(name, object)| Some((name?.to_string(), object))).collect())
}

/// Each object that has data, each item of a list, and each slice of an array.
pub(super) fn parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    let mut parts = Vec::new();
    for (name, object) in objects(&bytes)?.iter().filter(|(name, _)| !name.starts_with('.')) {
        add(&mut parts, name, None, object)?;
    }
    Ok(parts)
}

fn add(
    parts: &mut Vec<Part>,
    name: &str,
    list: Option<&str>,
    object: &Rc<Object>,
) -> Result<(), Cause> {
    let mut push = |name: String, series: Option<&str>, read: Box<dyn Fn(&Object) -> _>| {
        let (object, series) = (Rc::clone(object), series.map(String::from));
        let read = move || -> Result<Sheet, Cause> { read(&object) };
        parts.push(Part { series, ..Part::new(name, move || Ok(read()?)) });
        limits::check(parts.len(), limits::PARTS, "objects")
    };
    if object.is("data.frame") {
        return push(name.into(), list, Box::new(frame));
    } else if let Some(read) = graphs::reader(object) {
        return push(name.into(), list, Box::new(read));
    }
    match object.shape().as_deref() {
        Some(&[rows]) => push(name.into(), None, Box::new(move |x| matrix(x, [rows, 1], 0))),
        Some(&[rows, columns]) => {
            push(name.into(), list, Box::new(move |x| matrix(x, [rows, columns], 0)))
        }
        // RSiena keeps a behaviour as actors by 1 by waves.
        Some(&[rows, 1, waves]) => {
            let read = move |x: &Object| slice(x, [rows, waves], [0, 2], 0);
            push(name.into(), None, Box::new(read))
        }
        Some(&[rows, columns, count]) => {
            let names = item_names(name, object.names(2), count)?;
            names.into_iter().enumerate().try_for_each(|(k, own)| {
                push(own, Some(name), Box::new(move |x| matrix(x, [rows, columns], k)))
            })
        }
        Some(_) => Ok(()),
        None => {
            let names = item_names(name, object.names(0), object.items().len())?;
            let mut items = names.iter().zip(object.items());
            items.try_for_each(|(own, item)| add(parts, own, Some(name), item))
        }
    }
}

/// Items go by their names if these tell them apart, and otherwise by their numbers.
fn item_names(whole: &str, names: Option<Vec<String>>, count: usize) -> Result<Vec<String>, Cause> {
    limits::check(count, limits::PARTS, "objects")?;
    limits::check(whole.len(), 1000, "characters in a name")?;
    let are_distinct = |names: &Vec<String>| {
        names.len() == count
            && names.iter().filter(|name| !name.is_empty()).collect::<HashSet<_>>().len() == count
    };
    let names = names.filter(are_distinct).map_or_else(|| crate::graph::counted(count), Ok)?;
    let join = |own: String| if whole.is_empty() { own } else { format!("{whole}#{own}") };
    Ok(names.into_iter().map(join).collect())
}

fn matrix(array: &Object, shape: [usize; 2], place: usize) -> Result<Sheet, Cause> {
    slice(array, shape, [0, 1], place)
}

/// One of the matrices that an array holds in turn, each column by column.
fn slice(
    array: &Object,
    [rows, columns]: [usize; 2],
    axes: [usize; 2],
    place: usize,
) -> Result<Sheet, Cause> {
    let cell = array.cells().ok_or_else(|| damaged("a factor has no levels"))?;
    let names = axes.map(|axis| array.names(axis));
    let ids = names.each_ref().map(Option::as_deref);
    let mut sheet =
        Sheet::of_cells([rows, columns], ids, |i, j| cell((place * columns + j) * rows + i))?;
    if let Some(labels) = array.value_labels() {
        let own = std::iter::repeat_n(Arc::new(labels), columns);
        sheet.known.value_labels = ids[0].map(|_| Arc::default()).into_iter().chain(own).collect();
    }
    Ok(sheet)
}

/// Row names are a first column, unless they only count the rows.
fn frame(frame: &Object) -> Result<Sheet, Cause> {
    let incomplete = || damaged("a data frame lacks its names");
    let mut header = frame.names(0).ok_or_else(incomplete)?;
    let row_names = frame.attribute("row.names").ok_or_else(incomplete)?;
    let mut columns: Vec<&Object> = frame.items().iter().map(|column| &**column).collect();
    let rows = match row_names.numbers() {
        Some(&[mark, count]) if mark.is_nan() => count.abs() as usize,
        Some(numbers) if (1..).zip(numbers).all(|(k, &number)| f64::from(k) == number) => {
            numbers.len()
        }
        _ => {
            header.insert(0, String::new());
            columns.insert(0, row_names);
            row_names.length().ok_or_else(incomplete)?
        }
    };
    if !columns.iter().any(|column| column.length() == Some(rows)) {
        return Err(damaged("a data frame has no column of numbers or text"));
    }
    limits::check_table(rows, columns.len())?;
    // A column of lists or matrices is refused only if it is used.
    let cells = columns.iter().map(|column| -> Cells {
        let cells = column.cells().filter(|_| column.length() == Some(rows));
        cells.unwrap_or(Box::new(|_| "#LIST!".into()))
    });
    let cells: Vec<_> = cells.collect();
    let mut sheet =
        Sheet::frame(&header, (0..rows).map(|i| cells.iter().map(|cell| cell(i)).collect()))?;
    let labels = columns.iter().map(|column| Arc::new(column.value_labels().unwrap_or_default()));
    sheet.known.value_labels = labels.collect();
    Ok(sheet)
}
