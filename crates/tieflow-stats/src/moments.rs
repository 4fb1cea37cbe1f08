//! Means and covariances of a sample that is never held whole.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

/// Sums and cross-products of observations.
///
/// The sums are raw, so shift each variable to a mean near zero before adding it.
#[derive(Clone, Debug)]
pub struct Moments {
    count: usize,
    sums: Array1<f64>,
    products: Array2<f64>,
}

impl Moments {
    /// An empty sample of `variables` variables.
    pub fn new(variables: usize) -> Self {
        Self {
            count: 0,
            sums: Array1::zeros(variables),
            products: Array2::zeros((variables, variables)),
        }
    }

    /// Adds observations, one to a row.
    pub fn add(&mut self, rows: ArrayView2<f64>) {
        self.count += rows.nrows();
        self.sums += &rows.sum_axis(Axis(0));
        ndarray::linalg::general_mat_mul(1.0, &rows.t(), &rows, 1.0, &mut self.products);
    }

    /// Adds every observation of another sample of the same variables.
    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sums += &other.sums;
        self.products += &other.products;
    }

    /// Adds the same values to every observation.
    pub fn shift(&mut self, by: ArrayView1<f64>) {
        let count = self.count as f64;
        for ((i, j), product) in self.products.indexed_iter_mut() {
            *product += self.sums[i] * by[j] + by[i] * (self.sums[j] + count * by[j]);
        }
        self.sums.iter_mut().zip(by).for_each(|(sum, by)| *sum += count * by);
    }

    /// The number of observations.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The sample means; zero for an empty sample.
    pub fn mean(&self) -> Array1<f64> {
        &self.sums / self.count.max(1) as f64
    }

    /// The unbiased sample covariances; zero for fewer than two observations.
    pub fn covariance(&self) -> Array2<f64> {
        let mean = self.mean();
        let degrees_of_freedom = self.count.saturating_sub(1).max(1) as f64;
        let centred = |i: usize, j: usize| self.products[[i, j]] - self.sums[i] * mean[j];
        // A constant leaves rounding error behind, which must not pass for variance.
        let varies = |i: usize| centred(i, i) > 1e-12 * self.products[[i, i]];
        Array2::from_shape_fn(self.products.dim(), |(i, j)| {
            if varies(i) && varies(j) { centred(i, j) / degrees_of_freedom } else { 0.0 }
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn merged_parts_give_the_moments_of_the_whole() {
        let (mut first, mut second) = (Moments::new(3), Moments::new(3));
        first.add(array![[1.0, 2.0, 0.1], [2.0, 0.0, 0.1]].view());
        second.add(array![[6.0, 1.0, 0.1]].view());
        first.merge(&second);
        assert_eq!(first.mean()[0], 3.0);
        assert_eq!(first.covariance(), array![[7.0, -0.5, 0.0], [-0.5, 1.0, 0.0], [0.0, 0.0, 0.0]]);
    }

    #[test]
    fn a_shift_gives_the_moments_of_the_shifted_observations() {
        let (rows, by) = (array![[1.0, 2.0], [2.0, 0.0], [6.0, 1.0]], array![-4.0, 0.5]);
        let (mut shifted, mut direct) = (Moments::new(2), Moments::new(2));
        shifted.add(rows.view());
        shifted.shift(by.view());
        direct.add((rows + by).view());
        assert_eq!((shifted.sums, shifted.products), (direct.sums, direct.products));
    }
}
