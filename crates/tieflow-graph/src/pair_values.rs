//! A number for each ordered pair, in memory linear in the pairs that differ from the rest.

use std::ops::Index;

use ndarray::{Array2, ArrayView2};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Up to this many pairs, all are stored: that is quickest, and takes 8 MiB.
const FEW_PAIRS: usize = 1 << 20;

/// A source and a target, with their value.
type Listed = ([u32; 2], f64);

/// A matrix of sources by targets, most of whose cells may have one common value.
///
/// ```
/// use tieflow_graph::PairValues;
///
/// let kin = PairValues::from_pairs([5000, 5000], vec![([3, 7], 0.5)]);
/// assert_eq!([kin[[3, 7]], kin[[7, 3]]], [0.5, 0.0]);
/// assert!(kin.is_sparse());
/// ```
///
/// # Panics
/// As with a slice, an index that is out of range panics.
#[derive(Clone, Debug)]
pub struct PairValues {
    shape: [usize; 2],
    common: f64,
    /// Every cell by row or, if sparse, those that were listed.
    values: Vec<f64>,
    /// If sparse, where each row starts among the values, and then their number.
    starts: Vec<usize>,
    /// If sparse, the target of each value.
    targets: Vec<u32>,
}

impl PairValues {
    /// A matrix of zeros but for these pairs. Of a repeated pair, the first value counts.
    ///
    /// # Panics
    /// If a pair is out of range.
    pub fn from_pairs(shape: [usize; 2], mut pairs: Vec<Listed>) -> Self {
        let [sources, targets] = shape;
        assert!(pairs.iter().all(|&([i, j], _)| (i as usize) < sources && (j as usize) < targets));
        pairs.sort_by_key(|&(pair, _)| pair);
        pairs.dedup_by_key(|&mut (pair, _)| pair);
        if is_dense(sources * targets, pairs.len()) {
            let mut matrix = Array2::zeros(shape);
            pairs.into_iter().for_each(|([i, j], value)| matrix[[i as usize, j as usize]] = value);
            return Self::dense(shape, matrix.into_raw_vec_and_offset().0);
        }
        let start = |source| pairs.partition_point(|&([i, _], _)| (i as usize) < source);
        let starts = (0..=sources).map(start).collect();
        let (targets, values) = pairs.into_iter().map(|([_, j], value)| (j, value)).unzip();
        Self { shape, common: 0.0, values, starts, targets }
    }

    fn dense(shape: [usize; 2], values: Vec<f64>) -> Self {
        Self { shape, common: 0.0, values, starts: Vec::new(), targets: Vec::new() }
    }

    /// The numbers of sources and of targets.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// Whether only the listed pairs are stored.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        !self.starts.is_empty()
    }

    /// The value of the pairs that are not [`listed`](Self::listed): zero, until it is mapped.
    #[inline]
    pub fn common(&self) -> f64 {
        self.common
    }

    #[inline]
    fn span(&self, source: usize) -> std::ops::Range<usize> {
        match self.is_sparse() {
            true => self.starts[source]..self.starts[source + 1],
            false => source * self.shape[1]..(source + 1) * self.shape[1],
        }
    }

    /// A source's targets whose value is not the common one, in ascending order.
    #[inline]
    pub fn listed_from(&self, source: usize) -> impl Iterator<Item = (usize, f64)> + Clone + '_ {
        let span = if source < self.shape[0] { self.span(source) } else { 0..0 };
        let first = span.start;
        let target = move |k: usize| self.targets.get(k).map_or(k - first, |&j| j as usize);
        span.map(move |k| (target(k), self.values[k])).filter(|&(_, value)| value != self.common)
    }

    /// The pairs whose value is not the common one, in ascending order.
    pub fn listed(&self) -> impl Iterator<Item = ((usize, usize), f64)> + Clone + '_ {
        (0..self.shape[0]).flat_map(|i| self.listed_from(i).map(move |(j, value)| ((i, j), value)))
    }

    /// Writes a source's value for every target.
    ///
    /// # Panics
    /// If the source is out of range, or the row is not as long as the targets.
    #[inline]
    pub fn fill_row(&self, source: usize, row: &mut [f64]) {
        assert!(source < self.shape[0] && row.len() == self.shape[1], "a row is out of range");
        if self.is_sparse() {
            row.fill(self.common);
            self.listed_from(source).for_each(|(target, value)| row[target] = value);
        } else {
            row.copy_from_slice(&self.values[self.span(source)]);
        }
    }

    /// Every cell, whatever memory that takes.
    pub fn to_array(&self) -> Array2<f64> {
        let mut matrix = Array2::from_elem(self.shape, self.common);
        self.listed().for_each(|(pair, value)| matrix[pair] = value);
        matrix
    }

    /// A function of every value.
    #[must_use]
    pub fn map(&self, f: impl Fn(f64) -> f64) -> Self {
        let mut mapped = Self { common: f(self.common), ..self.clone() };
        mapped.values.iter_mut().for_each(|value| *value = f(*value));
        mapped
    }

    /// Makes the stored cells of the diagonal zero.
    pub fn clear_diagonal(&mut self) {
        for actor in 0..self.shape[0].min(self.shape[1]) {
            self.place(actor, actor).into_iter().for_each(|k| self.values[k] = 0.0);
        }
    }

    #[inline]
    fn place(&self, source: usize, target: usize) -> Option<usize> {
        assert!(source < self.shape[0] && target < self.shape[1], "a pair is out of range");
        let span = self.span(source);
        match self.is_sparse() {
            true => Some(span.start + self.targets[span].binary_search(&(target as u32)).ok()?),
            false => Some(span.start + target),
        }
    }
}

/// A list would save little where over a quarter of the pairs are in it.
fn is_dense(pairs: usize, listed: usize) -> bool {
    pairs <= FEW_PAIRS || 4 * listed > pairs
}

impl Index<[usize; 2]> for PairValues {
    type Output = f64;

    #[inline]
    fn index(&self, [source, target]: [usize; 2]) -> &f64 {
        self.place(source, target).map_or(&self.common, |k| &self.values[k])
    }
}

impl From<ArrayView2<'_, f64>> for PairValues {
    fn from(matrix: ArrayView2<f64>) -> Self {
        let (shape, listed) = (matrix.dim().into(), matrix.iter().filter(|&&v| v != 0.0).count());
        if is_dense(matrix.len(), listed) {
            return Self::dense(shape, matrix.iter().copied().collect());
        }
        let listed = matrix.indexed_iter().filter(|&(_, &value)| value != 0.0);
        Self::from_pairs(shape, listed.map(|((i, j), &v)| ([i as u32, j as u32], v)).collect())
    }
}

impl From<Array2<f64>> for PairValues {
    fn from(matrix: Array2<f64>) -> Self {
        matrix.view().into()
    }
}

impl PartialEq for PairValues {
    fn eq(&self, other: &Self) -> bool {
        (self.shape, self.common) == (other.shape, other.common) && self.listed().eq(other.listed())
    }
}

impl Serialize for PairValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.shape, self.common, self.listed().collect::<Vec<_>>()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PairValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (shape, common, pairs) = <([u32; 2], f64, Vec<Listed>)>::deserialize(deserializer)?;
        if pairs.iter().any(|&([i, j], _)| i >= shape[0] || j >= shape[1]) {
            return Err(Error::custom("a pair lies outside its matrix"));
        }
        let zeros: Vec<_> = pairs.iter().map(|&(pair, _)| (pair, 0.0)).collect();
        let mut matrix = Self::from_pairs(shape.map(|size| size as usize), zeros).map(|_| common);
        for ([i, j], value) in pairs {
            matrix.place(i as usize, j as usize).into_iter().for_each(|k| matrix.values[k] = value);
        }
        Ok(matrix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_out_of_range_has_no_value() {
        for size in [3, 2000] {
            let values = PairValues::from_pairs([size, size], vec![([1, 0], 0.5)]);
            assert_eq!(values.listed_from(size).count(), 0);
            assert!(std::panic::catch_unwind(|| values[[0, size]]).is_err());
        }
    }

    #[test]
    fn a_list_and_a_matrix_have_the_same_cells() {
        for (size, is_sparse) in [(40, false), (1100, true)] {
            let cell = |(i, j)| if (7 * i + j) % 31 == 0 { (i + 2 * j) as f64 } else { 0.0 };
            let matrix = Array2::from_shape_fn((size, size + 1), cell);
            let values = PairValues::from(matrix.view()).map(|value| value - 3.0);
            assert_eq!(values.is_sparse(), is_sparse);
            assert_eq!(values.to_array(), &matrix - 3.0);
            let mut row = vec![0.0; size + 1];
            for i in [0, 17, size - 1] {
                values.fill_row(i, &mut row);
                assert!((0..=size).all(|j| [row[j], values[[i, j]]] == [cell((i, j)) - 3.0; 2]));
            }
        }
    }
}
