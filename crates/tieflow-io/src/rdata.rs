//! Numeric vectors, matrices and graphs in R's `.RData` files.

use std::path::{Path, PathBuf};

use ndarray::{Array2, ShapeBuilder};
use rds2rust::{Logical, RObject};
use tieflow_graph::Suggestion;

use crate::error::{Cause, Error};
use crate::file::read_bytes;

/// The objects that R's `save` wrote to one file.
pub struct RData {
    path: PathBuf,
    objects: Vec<(String, RObject)>,
}

/// An R matrix, or a vector as a matrix of one column.
#[derive(Clone, Debug, PartialEq)]
pub struct RArray {
    /// The values, with 1 and 0 for logicals and NaN for `NA`.
    pub values: Array2<f64>,
    /// The names of the rows, or of a vector's elements; empty if there are none.
    pub row_names: Vec<String>,
    /// The names of the columns; empty if there are none.
    pub column_names: Vec<String>,
}

impl RData {
    /// Reads a file of version 2 or 3.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let refuse = |why: String| Error::new(path, None, Cause::NotRData(why));
        let bytes = read_bytes(path)?;
        // What follows the signature is a serialised list of named objects.
        let Some((b"RDX2\n" | b"RDX3\n", stream)) = bytes.split_first_chunk() else {
            return Err(refuse("it was not written by `save` in binary form".into()));
        };
        // The parser accepts some streams that stop short of the list's closing NULL.
        if !stream.ends_with(&[0, 0, 0, 0xfe]) {
            return Err(refuse("it is cut short".into()));
        }
        let parsed = rds2rust::read_rds(stream).map_err(|error| refuse(error.to_string()))?;
        let RObject::Pairlist(elements) = parsed.object.into_concrete() else {
            return Err(refuse("it holds no objects".into()));
        };
        let objects = elements
            .into_iter()
            .filter_map(|element| Some((element.tag?.to_string(), element.value)));
        Ok(Self { path: path.into(), objects: objects.collect() })
    }

    /// A numeric or logical vector or matrix.
    pub fn array(&self, name: &str) -> Result<RArray, Error> {
        array(self.object(name)?.as_concrete())
            .ok_or_else(|| Error::new(&self.path, None, Cause::NotNumeric(name.into())))
    }

    /// The edges of an igraph graph, as two vertex numbers from 1 and the text of an attribute.
    pub fn edges(&self, name: &str, attribute: &str) -> Result<Vec<([usize; 2], String)>, Error> {
        let cause = || Cause::NotGraph { name: name.into(), attribute: attribute.into() };
        edges(self.object(name)?, attribute).ok_or_else(|| Error::new(&self.path, None, cause()))
    }

    fn object(&self, name: &str) -> Result<&RObject, Error> {
        let Some((_, object)) = self.objects.iter().find(|(known, _)| known == name) else {
            let nearest = Suggestion::nearest(name, self.objects.iter().map(|(known, _)| known));
            return Err(Error::new(
                &self.path,
                None,
                Cause::UnknownObject { name: name.into(), nearest },
            ));
        };
        Ok(object)
    }
}

/// A graph is a list: its third and fourth items are the edges' ends from 0, and its ninth has the
/// lists of attributes.
fn edges(graph: &RObject, attribute: &str) -> Option<Vec<([usize; 2], String)>> {
    let items = |list: &RObject| if let RObject::List(items) = bare(list) { items } else { vec![] };
    let RObject::S3Object(graph) = graph.as_concrete() else { return None };
    let parts = items(&graph.base);
    let (from, to) = (numbers(parts.get(2)?)?, numbers(parts.get(3)?)?);
    let texts_in = |list: RObject| {
        let RObject::WithAttributes { object, attributes } = list.into_concrete() else {
            return None;
        };
        let place = strings(attributes.get("names")?).iter().position(|name| name == attribute)?;
        Some(strings(items(&object).get(place)?)).filter(|texts| texts.len() == from.len())
    };
    // The parser merges the first two of those lists, so the edges' is not at a fixed place.
    let texts = items(parts.get(8)?).into_iter().rev().find_map(texts_in)?;
    let ends = from.iter().zip(&to).map(|(from, to)| [from, to].map(|end| (end + 1.0) as usize));
    Some(ends.zip(texts).collect())
}

fn array(object: RObject) -> Option<RArray> {
    let (data, attributes) = match object {
        RObject::WithAttributes { object, attributes } => (*object, attributes),
        plain => (plain, rds2rust::Attributes::new()),
    };
    let values = numbers(&data)?;
    let (shape, names) = match attributes.get("dim").map(numbers) {
        None => ((values.len(), 1), attributes.get("names").cloned().into_iter().collect()),
        Some(dimensions) => {
            let &[rows, columns] = &dimensions?[..] else { return None };
            let names = match attributes.get("dimnames").map(bare) {
                Some(RObject::List(names)) => names,
                _ => Vec::new(),
            };
            ((rows as usize, columns as usize), names)
        }
    };
    let names = |axis: usize| names.get(axis).map(strings).unwrap_or_default();
    let values = Array2::from_shape_vec(shape.f(), values).ok()?;
    Some(RArray { values, row_names: names(0), column_names: names(1) })
}

fn bare(object: &RObject) -> RObject {
    match object.as_concrete() {
        RObject::WithAttributes { object, .. } => object.into_concrete(),
        plain => plain,
    }
}

fn numbers(object: &RObject) -> Option<Vec<f64>> {
    let integer =
        |&value: &i32| if RObject::is_na_integer(value) { f64::NAN } else { value.into() };
    let logical = |value: &Logical| match value {
        Logical::True => 1.0,
        Logical::False => 0.0,
        Logical::Na => f64::NAN,
    };
    match bare(object) {
        RObject::Real(values) => Some(values.into_vec()),
        RObject::Integer(values) => Some(values.as_vec().iter().map(integer).collect()),
        RObject::Logical(values) => Some(values.as_vec().iter().map(logical).collect()),
        _ => None,
    }
}

fn strings(object: &RObject) -> Vec<String> {
    match bare(object) {
        RObject::Character(names) => names.to_strings_with_na("NA"),
        // R keeps names that were made from numbers as the numbers.
        other => numbers(&other).unwrap_or_default().iter().map(f64::to_string).collect(),
    }
}
