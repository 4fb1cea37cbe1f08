//! The back end of a build that has no HDF5.

use std::path::Path;

use super::dataset::{Dataset, Fault};

const ABSENT: &str = "tieflow was built without the feature `store`";

pub(super) fn write(_: &Path, _: (&str, i64), _: &[Dataset]) -> Result<(), Fault> {
    Err(ABSENT.into())
}

pub(super) enum Reader {}

impl Reader {
    pub fn open(_: &Path) -> Result<Self, Fault> {
        Err(ABSENT.into())
    }

    pub fn integer_attribute(&self, _: &str) -> Option<i64> {
        match *self {}
    }

    pub fn shape(&self, _: &str) -> Result<Vec<usize>, Fault> {
        match *self {}
    }

    pub fn numbers(&self, _: &str) -> Result<Vec<f64>, Fault> {
        match *self {}
    }

    pub fn texts(&self, _: &str) -> Result<Vec<String>, Fault> {
        match *self {}
    }
}
