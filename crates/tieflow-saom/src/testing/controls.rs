//! Every control variate has a mean of zero. One that did not would shift the estimates.

use ndarray::{Array2, Axis, s};
use tieflow_stats::Progress;

use super::exact::tiny_panel;
use super::{Texts, set_backend};
use crate::engine::Stop;
use crate::model::GroupValues;
use crate::model::backend::Backend;
use crate::sample::{Activity, Design, RunRange, Simulate};
use crate::{Model, Specification};

/// In Monte Carlo errors. The tests take some thousand means.
const BOUND: f64 = 4.5;

/// Returns how many of the variates vary.
pub(super) fn check_controls(model: &Model, theta: &[f64], stop: Stop, runs: usize) -> usize {
    let (layout, design) = (model.layout(), Design { stop, scored: true, seed: 1, stage: 0 });
    let range = RunRange::new(GroupValues::common(theta), design, 0..runs);
    let range = RunRange { controls: layout.controls, ..range };
    let progress = Progress::new(Activity::Checking, runs);
    let (records, _) = model.simulate_keeping(&range, 0, progress, &()).unwrap();
    let shape = (runs * layout.periods.len(), layout.width() + layout.controls);
    let records = Array2::from_shape_vec(shape, records).unwrap();
    let controls = records.slice(s![.., layout.width()..]);
    let (means, sds) = (controls.mean_axis(Axis(0)).unwrap(), controls.std_axis(Axis(0), 1.0));
    for (k, (mean, sd)) in means.iter().zip(&sds).enumerate() {
        let error = sd / (shape.0 as f64).sqrt();
        assert!(mean.abs() <= BOUND * error + 1e-9, "control variate {k}: {mean} ({error})");
    }
    sds.iter().filter(|&&sd| sd > 1e-9).count()
}

#[test]
fn so_have_the_scores_that_are_read_during_a_long_period() {
    let specification = Specification::default()
        .effects("x", ["density", "recip", "transTrip", "simX(z)"])
        .effects("z", ["linear", "avAlt(x)"]);
    let mut model = Model::new(&tiny_panel(12, 1), &specification).unwrap();
    let theta = [90.0, -1.2, 0.8, 0.2, 0.6, 30.0, 0.2, 0.4];
    for backend in [Backend::Dense, Backend::Sparse] {
        set_backend(&mut model, backend);
        // Five sums for each variable, and a score for each effect.
        assert_eq!(check_controls(&model, &theta, Stop::Unconditional, 1_000), 2 * 5 + 6);
    }
}
