//! R's `.RData` and `.rds` files.

mod graphs;
mod matrices;
mod object;
pub(super) mod siena;
mod stream;
mod workspace;

use std::collections::HashSet;
use std::io::Read;
use std::rc::Rc;

use self::object::Object;
use self::stream::Saved;
pub use self::workspace::{RArray, RData};
use super::{Fault, Part, unreadable};
use crate::column::Column;
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::{limits, size};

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

/// The objects of a file. Only those that may hold the `wanted` name are read.
fn objects(content: impl Read, wanted: Option<&str>) -> Result<Vec<Saved>, Cause> {
    let wanted = wanted.map(|wanted| wanted.trim().to_lowercase() + "#");
    let is_wanted = |name: &str| match &wanted {
        Some(wanted) => wanted.starts_with(&(name.to_lowercase() + "#")),
        None => !name.starts_with('.'),
    };
    let mut objects = stream::read(content, is_wanted)?;
    objects.retain(|(name, _)| !name.starts_with('.'));
    Ok(objects)
}

/// Each object that has data, each item of a list, and each slice of an array. An object that is
/// too large stands in the way of no other.
pub(super) fn parts(content: impl Read, wanted: Option<&str>) -> Result<Vec<Part>, Fault> {
    let mut parts = Vec::new();
    for (name, object) in objects(content, wanted)? {
        let count = parts.len();
        let added =
            object.ok_or(Cause::TooLarge).and_then(|own| add(&mut parts, &name, None, &own));
        if let Err(cause) = added {
            parts.truncate(count);
            parts.push(Part::new(name, move || Err(cause.into())));
        }
    }
    Ok(parts)
}

pub(super) fn siena_objects(
    content: impl Read,
    wanted: Option<&str>,
) -> Result<siena::Found, Cause> {
    let objects = objects(content, wanted)?.into_iter();
    Ok(siena::find(&objects.filter_map(|(name, object)| Some((name, object?))).collect::<Vec<_>>()))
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
        size::check(parts.len(), limits::PARTS, "objects")
    };
    if object.is("data.frame") {
        return push(name.into(), list, Box::new(frame));
    } else if object.is("network") {
        return push(name.into(), list, Box::new(graphs::network));
    } else if object.is("igraph") {
        return push(name.into(), list, Box::new(graphs::igraph));
    } else if matrices::recognises(object) {
        return push(name.into(), list, Box::new(matrices::sheet));
    }
    match object.shape().as_deref() {
        Some(&[rows]) => push(name.into(), None, Box::new(move |x| matrix(x, [rows, 1], 0))),
        Some(&[rows, columns]) => {
            push(name.into(), list, Box::new(move |x| matrix(x, [rows, columns], 0)))
        }
        // RSiena keeps a behaviour as actors by 1 by waves.
        Some(&[rows, 1, waves]) => {
            let read = move |x: &Object| slice(x, [rows, waves], [0, 2], |i, m| m * rows + i);
            push(name.into(), None, Box::new(read))
        }
        // The package sna has the waves first.
        Some(&[count, rows, columns])
            if rows == columns && count < rows && !is_two_mode(object) =>
        {
            let names = item_names(name, object.names(0), count)?;
            names.into_iter().enumerate().try_for_each(|(k, own)| {
                let place = move |i, j| (j * rows + i) * count + k;
                push(own, Some(name), Box::new(move |x| slice(x, [rows; 2], [1, 2], place)))
            })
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
    size::check(count, limits::PARTS, "objects")?;
    size::check(whole.len(), 1000, "characters in a name")?;
    let are_distinct = |names: &Vec<String>| {
        names.len() == count
            && names.iter().filter(|name| !name.is_empty()).collect::<HashSet<_>>().len() == count
    };
    let names =
        names.filter(are_distinct).map_or_else(|| crate::sheet::graph::counted(count), Ok)?;
    Ok(names.iter().map(|own| item_name(whole, own)).collect())
}

fn item_name(whole: &str, own: &str) -> String {
    if whole.is_empty() { own.into() } else { format!("{whole}#{own}") }
}

/// Whether RSiena has declared an array to be of two modes.
fn is_two_mode(array: &Object) -> bool {
    array.text("type") == "bipartite"
}

/// One of the matrices that an array holds in turn, each column by column.
fn matrix(array: &Object, [rows, columns]: [usize; 2], layer: usize) -> Result<Sheet, Cause> {
    slice(array, [rows, columns], [0, 1], |i, j| (layer * columns + j) * rows + i)
}

/// A matrix along two axes of an array, with the `place` of each of its cells.
fn slice(
    array: &Object,
    shape: [usize; 2],
    axes: [usize; 2],
    place: impl Fn(usize, usize) -> usize,
) -> Result<Sheet, Cause> {
    let names = axes.map(|axis| array.names(axis));
    let (ids, like) = (names.each_ref().map(Option::as_deref), array.column(""));
    let is_plain = like.labels.is_empty() && like.missing.is_empty() && !array.has_coded_numbers();
    let mut sheet = match array.numbers().filter(|_| is_plain) {
        Some(numbers) => Sheet::of_numbers(shape, ids, |i, j| numbers[place(i, j)])?,
        None => {
            let value = array.values(array.length().unwrap_or(0));
            Sheet::of_values(shape, ids, &like, |i, j| value(place(i, j)))?
        }
    };
    sheet.known.is_two_mode = is_two_mode(array);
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
    size::check_table(rows, columns.len())?;
    let vectors: Vec<_> = columns.iter().map(|column| column.values(rows)).collect();
    let header: Vec<Column> =
        columns.iter().zip(header).map(|(own, name)| own.column(name)).collect();
    let mut sheet = Sheet::frame(&header)?;
    (0..rows).try_for_each(|row| sheet.add_row(vectors.iter().map(|value| value(row))))?;
    Ok(sheet)
}
