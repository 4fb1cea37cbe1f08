//! Many fits side by side, of which any may fail.

use std::sync::atomic::{AtomicUsize, Ordering};

use rand::RngExt;
use rayon::prelude::*;
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, Progress, stream};

use crate::error::Error;
use crate::estimate::{Fit, FitSettings, fit};
use crate::model::Model;
use crate::specification::Specification;

/// Passes on cancellation, but not the progress of a single fit.
struct Quiet<'a>(&'a dyn Monitor<&'static str>);

impl<A> Monitor<A> for Quiet<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// A converged fit of each set of panels, or why there is none. `panels` gets its number and a seed.
pub(super) fn refits(
    count: usize,
    panels: impl Fn(usize, u64) -> Result<Vec<Panel>, Error> + Sync,
    specification: &Specification,
    settings: &FitSettings,
    monitor: &dyn Monitor<&'static str>,
) -> Result<Vec<Result<Fit, String>>, Error> {
    let finished = AtomicUsize::new(0);
    let one = |number: usize| {
        let seed = stream(settings.seed, u64::MAX - 2, number as u64).random();
        let model = Model::new(&panels(number, seed)?, specification);
        let outcome = model.and_then(|model| {
            fit(&model, &FitSettings { seed, ..settings.clone() }, &Quiet(monitor))
        });
        if monitor.is_cancelled() {
            return Err(Error::Cancelled);
        }
        monitor.report(&Progress {
            activity: "fits",
            done: 1 + finished.fetch_add(1, Ordering::Relaxed),
            runs: count,
        });
        Ok(match outcome {
            Ok(Fit { failure: Some(failure), .. }) => Err(failure.to_string()),
            Err(Error::Group { cause, .. }) => Err(cause.to_string()),
            outcome => outcome.map_err(|error| error.to_string()),
        })
    };
    (0..count).into_par_iter().map(one).collect()
}
