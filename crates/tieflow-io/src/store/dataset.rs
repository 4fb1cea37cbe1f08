//! Named arrays: all that the two HDF5 back ends know of.

use super::backend::Reader;

pub(super) type Fault = Box<dyn std::error::Error + Send + Sync>;

/// No dataset may claim more elements, so that a small file cannot ask for all memory.
const MAX_ELEMENTS: usize = tieflow_graph::EventLog::MAX_EVENTS;
/// About this many numbers are compressed together.
const CHUNK: usize = 1 << 16;

pub(super) enum Values {
    Real(Vec<f64>),
    Integer(Vec<i32>),
    Text(Vec<String>),
}

pub(super) struct Dataset {
    pub name: String,
    pub shape: Vec<usize>,
    pub values: Values,
}

impl Dataset {
    pub fn new(name: impl Into<String>, shape: &[usize], values: Values) -> Self {
        Self { name: name.into(), shape: shape.to_vec(), values }
    }

    pub fn texts(name: &str, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let texts: Vec<String> = texts.into_iter().map(Into::into).collect();
        Self::new(name, &[texts.len()], Values::Text(texts))
    }

    /// The shape of its compressed chunks; none for text or an empty array.
    pub fn chunk(&self) -> Option<Vec<usize>> {
        if matches!(self.values, Values::Text(_)) || self.shape.contains(&0) {
            return None;
        }
        let (mut chunk, mut room) = (self.shape.clone(), CHUNK);
        for length in chunk.iter_mut().rev() {
            *length = room.clamp(1, *length);
            room /= *length;
        }
        Some(chunk)
    }
}

/// An open store, whose arrays are checked as they are read.
pub(super) struct Source(pub Reader);

impl Source {
    /// The shape of a dataset, which must have the lengths that `expected` gives.
    fn shape<const N: usize>(
        &self,
        name: &str,
        expected: [Option<usize>; N],
    ) -> Result<[usize; N], Fault> {
        let shape =
            self.0.shape(name).map_err(|why| format!("`{name}` is absent or damaged ({why})"))?;
        let size = shape.iter().try_fold(1, |size: usize, &length| size.checked_mul(length.max(1)));
        if size.is_none_or(|size| size > MAX_ELEMENTS) {
            return Err(
                format!("`{name}` has more than the limit of {MAX_ELEMENTS} elements").into()
            );
        }
        let fits = |shape: &[usize; N]| {
            shape.iter().zip(expected).all(|(&found, wanted)| wanted.is_none_or(|w| w == found))
        };
        Ok(shape
            .try_into()
            .ok()
            .filter(fits)
            .ok_or_else(|| format!("`{name}` has the wrong shape"))?)
    }

    /// Numbers of any type are read as `f64`, since a narrowing read would saturate in silence.
    pub fn numbers<const N: usize>(
        &self,
        name: &str,
        expected: [Option<usize>; N],
    ) -> Result<([usize; N], Vec<f64>), Fault> {
        let shape = self.shape(name, expected)?;
        Ok((shape, self.0.numbers(name).map_err(|why| format!("`{name}` cannot be read ({why})"))?))
    }

    pub fn texts(&self, name: &str) -> Result<Vec<String>, Fault> {
        // h5py writes a single string as a scalar.
        self.shape(name, []).map(drop).or_else(|_| self.shape(name, [None]).map(drop))?;
        Ok(self.0.texts(name).map_err(|why| format!("`{name}` cannot be read ({why})"))?)
    }

    pub fn text(&self, name: &str) -> Result<String, Fault> {
        Ok(self.texts(name)?.pop().ok_or_else(|| format!("`{name}` is empty"))?)
    }
}

/// A stored number as an index below `length`.
pub(super) fn index(value: f64, length: usize) -> Result<usize, Fault> {
    let index = value as usize;
    if index as f64 == value && index < length {
        Ok(index)
    } else {
        Err(format!("the index {value} is out of range").into())
    }
}
