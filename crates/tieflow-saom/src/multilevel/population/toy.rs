//! The sampler on groups whose posterior is known.

use nalgebra::{DMatrix, DVector, dmatrix};
use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow_stats::{Stream, stream};

use super::{Coefficient, Draw, Groups, Hierarchy, Likelihood, Order, Sampler, Varying, WARM_UP};
use crate::sample::RunError;
use crate::testing::posterior::{check_marginal, half_t};

/// A group's unobserved vector is normal about its parameters, and its observed one about that.
/// Both have this precision.
struct Toy {
    precision: DMatrix<f64>,
    observed: DMatrix<f64>,
    unobserved: DMatrix<f64>,
    stream: Stream,
}

impl Groups for Toy {
    fn follow(&mut self, order: Order, values: &DMatrix<f64>) -> Result<Vec<Likelihood>, RunError> {
        if order != Order::Evaluate {
            let root = (2.0 * &self.precision).try_inverse().unwrap().cholesky().unwrap().l();
            let noise = values.map(|_| self.stream.sample::<f64, _>(StandardNormal));
            self.unobserved = (values + &self.observed) / 2.0 + root * noise;
        }
        let likelihood = |gap: DVector<f64>| {
            let score = &self.precision * &gap;
            // The sampler must not rely on the information.
            let information = (0.8 * &self.precision).as_slice().into();
            let counts = vec![0.0; gap.len()];
            Likelihood {
                log: -0.5 * score.dot(&gap),
                score: score.as_slice().into(),
                counts,
                information,
            }
        };
        Ok((&self.unobserved - values).column_iter().map(|gap| likelihood(gap.into())).collect())
    }
}

fn sample(hierarchy: &Hierarchy, precision: DMatrix<f64>, observed: DMatrix<f64>) -> Vec<Draw> {
    let mut toy =
        Toy { precision, unobserved: observed.clone(), observed, stream: stream(1, 0, 0) };
    let mut sampler = Sampler::new(hierarchy, 1);
    let draw = |_| {
        sampler.sweep(hierarchy, &mut toy).unwrap();
        sampler.draw(hierarchy, true)
    };
    (0..10_000).map(draw).collect::<Vec<_>>().split_off(WARM_UP)
}

fn coefficient(parameter: usize, covariate: Vec<f64>) -> Coefficient {
    Coefficient { parameter, covariate, mean: 0.3, sd: 0.8, start: [-1.0, 1.0] }
}

fn grid(highest: f64) -> impl Iterator<Item = f64> {
    (0..2_000).map(move |k| (f64::from(k) + 0.5) * highest / 2_000.0)
}

#[test]
fn a_normal_model_has_its_posterior_whether_or_not_the_groups_differ() {
    const GROUPS: usize = 12;
    let covariate: Vec<_> = (0..GROUPS).map(|g| g as f64 / 6.0 - 0.5).collect();
    let ones = || vec![1.0; GROUPS];
    let hierarchy = Hierarchy {
        groups: GROUPS,
        rates: vec![None; 2],
        coefficients: vec![
            coefficient(0, ones()),
            coefficient(1, ones()),
            coefficient(0, covariate.clone()),
        ],
        varying: vec![Varying { parameter: 0, scale: 0.5, start: 0.5 }],
    };
    let precision = dmatrix![60.0, 35.0; 35.0, 40.0];
    for spread in [0.0, 1.0] {
        let observed = DMatrix::from_fn(2, GROUPS, |k, g| {
            0.2 * ((3 * g + 5 * k) as f64).sin() + spread * f64::from(k == 0) * (g as f64).cos()
        });
        let draws = sample(&hierarchy, precision.clone(), observed.clone());

        // Given the standard deviation, the data and the coefficients are jointly normal.
        let design = DMatrix::from_fn(2 * GROUPS, 3, |row, j| {
            let term = &hierarchy.coefficients[j];
            f64::from(row % 2 == term.parameter) * term.covariate[row / 2]
        });
        let gaps = DVector::from_row_slice(observed.as_slice()) - design.column_sum() * 0.3;
        let (mut sds, mut coefficients) = (Vec::new(), vec![Vec::new(); 3]);
        for (k, sd) in grid(4.0).enumerate() {
            let within =
                2.0 * precision.clone().try_inverse().unwrap() + dmatrix![sd * sd, 0.0; 0.0, 0.0];
            let noise = DMatrix::identity(GROUPS, GROUPS).kronecker(&within);
            let all = (noise + 0.64 * &design * design.transpose()).cholesky().unwrap();
            let weight = half_t(sd, 0.5)
                * (-0.5 * (all.ln_determinant() + all.solve(&gaps).dot(&gaps))).exp();
            sds.push((sd, weight));
            let gain = 0.64 * all.solve(&design);
            let (means, taken) = (gain.tr_mul(&gaps), 0.64 * gain.tr_mul(&design));
            // Each has its own offset, or the grid would be coarse where `sd` makes no difference.
            let normal = (-40..40).map(|z| (f64::from(z) + (0.618 * k as f64).fract()) / 8.0);
            for (j, z) in (0..3).flat_map(|j| normal.clone().map(move |z| (j, z))) {
                let value = 0.3 + means[j] + z * (0.64 - taken[(j, j)]).sqrt();
                coefficients[j].push((value, weight * (-0.5 * z * z).exp()));
            }
        }
        check_marginal(&[draws.iter().map(|own| own.covariance[0].sqrt()).collect()], sds);
        for (j, exact) in coefficients.into_iter().enumerate() {
            check_marginal(&[draws.iter().map(|own| own.coefficients[j]).collect()], exact);
        }
    }
}

#[test]
fn without_information_the_posterior_is_the_prior() {
    let varying = |parameter| Varying { parameter, scale: 0.2 + parameter as f64, start: 1.0 };
    let hierarchy = Hierarchy {
        groups: 4,
        rates: vec![None; 3],
        coefficients: (0..3).map(|k| coefficient(k, vec![1.0; 4])).collect(),
        varying: (0..3).map(varying).collect(),
    };
    let draws = sample(&hierarchy, DMatrix::identity(3, 3) * 1e-9, DMatrix::zeros(3, 4));
    let of = |value: &dyn Fn(&DMatrix<f64>) -> f64| {
        [draws.iter().map(|own| value(&own.covariance)).collect()]
    };
    for (a, Varying { scale, .. }) in hierarchy.varying.iter().enumerate() {
        let exact = grid(60.0 * scale).map(|sd| (sd, half_t(sd, *scale)));
        check_marginal(&of(&|c| c[(a, a)].sqrt()), exact.collect());
    }
    let exact = grid(2.0).map(|shifted| (shifted - 1.0, shifted * (2.0 - shifted)));
    check_marginal(&of(&|c| c[(0, 2)] / (c[(0, 0)] * c[(2, 2)]).sqrt()), exact.collect());
}
