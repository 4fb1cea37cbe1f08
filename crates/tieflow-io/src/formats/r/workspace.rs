//! The objects of an R data file as they are, for programs that reshape them.

use std::path::{Path, PathBuf};

use ndarray::{Array2, ShapeBuilder};
use tieflow_graph::Suggestion;

use super::graphs::{igraph_attributes, igraph_edges};
use super::object::Object;
use super::stream::Saved;
use crate::error::{Cause, Error};
use crate::file::open;

/// The objects that R's `save` wrote to one file.
pub struct RData {
    path: PathBuf,
    objects: Vec<Saved>,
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
        let objects = open(path).and_then(|content| super::objects(content, None));
        Ok(Self { path: path.into(), objects: objects.map_err(|c| Error::new(path, None, c))? })
    }

    /// A numeric or logical vector or matrix.
    pub fn array(&self, name: &str) -> Result<RArray, Error> {
        array(self.object(name)?).ok_or_else(|| self.error(Cause::NotNumeric(name.into())))
    }

    /// The edges of an igraph graph, as two vertex numbers from 1 and the text of an attribute.
    pub fn edges(&self, name: &str, attribute: &str) -> Result<Vec<([usize; 2], String)>, Error> {
        let graph = self.object(name)?;
        let texts = igraph_attributes(graph, true).and_then(|all| all.item(attribute)?.texts());
        let Some((edges, texts)) = igraph_edges(graph).zip(texts) else {
            return Err(
                self.error(Cause::NotGraph { name: name.into(), attribute: attribute.into() })
            );
        };
        let from_one = edges.into_iter().map(|ends| ends.map(|node| node.saturating_add(1)));
        Ok(from_one.zip(texts).collect())
    }

    fn object(&self, name: &str) -> Result<&Object, Error> {
        let found = self.objects.iter().find(|(known, _)| known == name);
        let (_, object) = found.ok_or_else(|| {
            let nearest = Suggestion::nearest(name, self.objects.iter().map(|(known, _)| known));
            self.error(Cause::UnknownObject { name: name.into(), nearest })
        })?;
        object.as_deref().ok_or_else(|| self.error(Cause::TooLarge))
    }

    fn error(&self, cause: Cause) -> Error {
        Error::new(&self.path, None, cause)
    }
}

fn array(object: &Object) -> Option<RArray> {
    let shape = match object.shape()?[..] {
        [rows] => (rows, 1),
        [rows, columns] => (rows, columns),
        _ => return None,
    };
    let values = Array2::from_shape_vec(shape.f(), object.numbers()?.to_vec()).ok()?;
    let [row_names, column_names] = [0, 1].map(|axis| object.names(axis).unwrap_or_default());
    Some(RArray { values, row_names, column_names })
}
