//! The shares of a mixture whose components are known, by expectation-maximisation.

use nalgebra::DMatrix;
use tieflow_stats::Run;

const MOST_ROUNDS: usize = 10_000;

/// The shares, and whether their log-likelihood is provably within `tolerance` of its maximum.
/// `table` has a row for each edge and a column for each component.
pub(crate) fn em_shares(table: &DMatrix<f64>, tolerance: f64, run: &Run) -> (DMatrix<f64>, bool) {
    let (edges, components) = (table.nrows() as f64, table.ncols());
    let mut shares = DMatrix::repeat(components, 1, (components as f64).recip());
    for _ in (0..MOST_ROUNDS).take_while(|_| !run.is_cancelled()) {
        let gradient = table.tr_mul(&(table * &shares).map(f64::recip));
        // The likelihood is concave, so it cannot rise by more than this.
        if gradient.max() - edges < tolerance {
            return (shares, true);
        }
        // A component's new share is its mean responsibility for the edges.
        shares.component_mul_assign(&(gradient / edges));
    }
    (shares, false)
}
