//! Covariance matrices that may be singular, and whose variables may be on any scale.

use nalgebra::{DMatrix, DVector, Dyn, SymmetricEigen};

/// An eigenvalue of a correlation matrix below this is zero.
const NULL_EIGENVALUE: f64 = 1e-9;

/// The reciprocal standard deviations, zero for a constant, and the eigensystem of the correlations.
fn correlations(covariance: &DMatrix<f64>) -> (DVector<f64>, SymmetricEigen<f64, Dyn>) {
    let scales = covariance.diagonal().map(|v| if v > 0.0 { v.sqrt().recip() } else { 0.0 });
    let correlation = covariance.map_with_location(|i, j, value| value * scales[i] * scales[j]);
    (scales, eigensystem(correlation))
}

/// Many rows of zeros can make nalgebra's iteration underflow. A shifted matrix has none.
fn eigensystem(correlation: DMatrix<f64>) -> SymmetricEigen<f64, Dyn> {
    let eigen = correlation.clone().symmetric_eigen();
    if eigen.eigenvalues.iter().chain(&eigen.eigenvectors).all(|value| value.is_finite()) {
        return eigen;
    }
    let size = correlation.nrows();
    let mut shifted = (correlation + DMatrix::identity(size, size)).symmetric_eigen();
    shifted.eigenvalues.add_scalar_mut(-1.0);
    shifted
}

/// A square `W` with `W' C W` diagonal: one in each direction that varies, and zero in the rest.
pub(crate) fn whitener(covariance: &DMatrix<f64>) -> DMatrix<f64> {
    regular_whitener(covariance).unwrap_or_else(|| {
        let (scales, eigen) = correlations(covariance);
        let roots =
            eigen.eigenvalues.map(|v| if v > NULL_EIGENVALUE { v.sqrt().recip() } else { 0.0 });
        eigen.eigenvectors.map_with_location(|i, k, value| scales[i] * value * roots[k])
    })
}

/// That from Cholesky's factor, which is far quicker to find. It serves unless some variables that
/// vary are nearly dependent.
fn regular_whitener(covariance: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let variances = covariance.diagonal();
    let varying = covariance.map_with_location(|i, j, c| if i == j && c == 0.0 { 1.0 } else { c });
    let mut inverse = DMatrix::from_diagonal(&variances.map(|v| f64::from(v > 0.0)));
    varying.cholesky()?.l_dirty().solve_lower_triangular_unchecked_mut(&mut inverse);
    // The trace of the inverse correlations bounds the reciprocal of their least eigenvalue.
    let trace: f64 = inverse.column_iter().zip(&variances).map(|(w, v)| w.norm_squared() * v).sum();
    (trace * NULL_EIGENVALUE < 1.0).then(|| inverse.transpose())
}

/// `x' C^+ x`, and the rank of `C`. A direction is left out if its variance is nothing beside
/// `variances`, which `C` may be a small remainder of.
pub(crate) fn quadratic_form(
    x: &DVector<f64>,
    covariance: &DMatrix<f64>,
    variances: &DVector<f64>,
) -> (f64, usize) {
    let scales = variances.map(|v| if v > 0.0 { v.sqrt().recip() } else { 0.0 });
    let eigen =
        eigensystem(covariance.map_with_location(|i, j, value| value * scales[i] * scales[j]));
    let parts = eigen.eigenvectors.tr_mul(&x.component_mul(&scales));
    let varying =
        parts.iter().zip(&eigen.eigenvalues).filter(|&(_, &variance)| variance > NULL_EIGENVALUE);
    varying.fold((0.0, 0), |(sum, rank), (part, variance)| (sum + part * part / variance, rank + 1))
}

/// The variables of the earliest linear combination that is constant, if there is one.
pub(crate) fn first_dependence(covariance: &DMatrix<f64>) -> Option<Vec<usize>> {
    let dependence = |size: usize| {
        let (_, eigen) = correlations(&covariance.view((0, 0), (size, size)).into());
        let (k, smallest) = eigen.eigenvalues.argmin();
        let involved = (0..size).filter(|&i| eigen.eigenvectors[(i, k)].abs() > 1e-4);
        (smallest <= NULL_EIGENVALUE).then(|| involved.collect())
    };
    let size = covariance.nrows();
    if covariance.diagonal().iter().all(|&v| v > 0.0) && regular_whitener(covariance).is_some() {
        return None;
    }
    dependence(size).and_then(|_| (1..=size).find_map(dependence))
}

/// A direction in which no row is negative and some are positive, if there is one. It weighs the
/// columns as if each had length one.
///
/// By Stiemke's lemma there is none just if positive weights sum the rows to zero. The shortest
/// sum with weights of at least one is found by non-negative least squares (Lawson and Hanson
/// 1974), and is such a direction unless it is zero.
pub(crate) fn separating_direction(mut rows: DMatrix<f64>) -> Option<DVector<f64>> {
    const TOLERANCE: f64 = 1e-9;
    rows.column_iter_mut().for_each(|mut column| _ = column.try_normalize_mut(0.0));
    rows.row_iter_mut().for_each(|mut row| _ = row.try_normalize_mut(0.0));
    let mean = rows.row_sum_tr() / rows.nrows() as f64;
    let (mut used, mut weights) = (Vec::new(), DVector::zeros(0));
    for _ in 0..50 * rows.ncols() {
        let direction =
            (&mean + rows.select_rows(&used).tr_mul(&weights)).try_normalize(TOLERANCE)?;
        let (worst, least) = (&rows * &direction).argmin();
        if least > -1e-7 {
            return Some(direction);
        }
        used.push(worst);
        weights = weights.push(0.0);
        while !used.is_empty() {
            let free =
                rows.select_rows(&used).transpose().svd(true, true).solve(&-&mean, 1e-12).ok()?;
            // Move towards the unconstrained weights, until one reaches zero.
            let blocked = (0..used.len()).filter(|&k| free[k] <= 0.0);
            let shares =
                blocked.map(|k| (k, weights[k] / (weights[k] - free[k]).max(f64::MIN_POSITIVE)));
            let Some((first, share)) = shares.min_by(|a, b| a.1.total_cmp(&b.1)) else {
                weights = free;
                break;
            };
            weights = weights.lerp(&free, share).remove_row(first);
            used.remove(first);
        }
    }
    None
}

/// The inverse of a derivative, computed with rows and columns brought to one scale.
pub(crate) fn inverse(
    derivative: &DMatrix<f64>,
    row_variances: &DVector<f64>,
    column_variances: &DVector<f64>,
) -> Option<DMatrix<f64>> {
    let scale = |row: usize, column: usize| (row_variances[row] * column_variances[column]).sqrt();
    let scaled = derivative.map_with_location(|i, j, value| value / scale(i, j));
    let inverse = scaled.try_inverse()?.map_with_location(|j, i, value| value / scale(i, j));
    inverse.iter().all(|value| value.is_finite()).then_some(inverse)
}

pub(crate) fn rows(matrix: &DMatrix<f64>) -> Vec<Vec<f64>> {
    matrix.row_iter().map(|row| row.iter().copied().collect()).collect()
}

#[cfg(test)]
mod tests {
    use nalgebra::dmatrix;

    use super::*;

    #[test]
    fn rows_on_one_side_of_a_plane_are_separated_from_zero() {
        let rows = dmatrix![1.0, 1.0, 2.0; -1.0, -1.0, 3.0; 1.0, 1.0, -4.0; -2.0, -2.0, -1.0; 1.0, 0.0, 5.0];
        let direction = separating_direction(rows.clone()).unwrap();
        assert!(direction[0] > 0.5 && direction[1] < -0.5 && direction[2].abs() < 1e-6);
        let mut surrounded = rows.insert_row(0, 0.0);
        surrounded[(0, 0)] = -1.0;
        assert_eq!(separating_direction(surrounded), None);
    }

    #[test]
    fn a_few_variables_among_many_constants_are_whitened() {
        for phase in 1..=20 {
            let varies = |i: usize| f64::from([0, 4, 5, 33, 38, 39].contains(&i));
            let cell = |i, j| varies(i) * ((phase + i * i + (i + 3) * j * j) as f64).sin();
            let data = DMatrix::from_fn(45, 30, cell);
            let gram = &data * data.transpose();
            let white = whitener(&gram);
            assert!(((white.transpose() * gram * white).trace() - 6.0).abs() < 1e-9);
        }
    }

    #[test]
    fn a_solution_leaves_out_what_is_constant() {
        let regular = dmatrix![4.0, 0.0, 2e3; 0.0, 0.0, 0.0; 2e3, 0.0, 5e6];
        let singular = dmatrix![4.0, 0.0, 2e3; 0.0, 0.0, 0.0; 2e3, 0.0, 1e6];
        for covariance in [regular, singular] {
            let x = &covariance * nalgebra::dvector![1.0, 0.0, -3.0];
            let white = whitener(&covariance);
            let found = &white * white.tr_mul(&(&x + nalgebra::dvector![0.0, 7.0, 0.0]));
            assert!(found[1].abs() < 1e-12 && (&covariance * found - &x).norm() < 1e-9 * x.norm());
        }
    }

    #[test]
    fn a_dependence_names_only_the_variables_in_it() {
        let data = dmatrix![1.0, 5.0, 1e6, 1.0; 2.0, 3.0, 2e6, 0.0; 4.0, 1.0, 4e6, 0.0; 0.0, 1.0, 0.0, 7.0];
        let gram = data.transpose() * data;
        assert_eq!(first_dependence(&gram), Some(vec![0, 2]));
        assert_eq!(first_dependence(&gram.view((0, 0), (2, 2)).into()), None);
        let white = whitener(&gram);
        assert!(((white.transpose() * gram * white).trace() - 3.0).abs() < 1e-9);
    }
}
