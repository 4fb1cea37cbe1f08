//! Runs at given values, which end as those of a fit do.

use rayon::prelude::*;
use tieflow_stats::{Monitor, Progress};

use super::FitError;
use super::conditioning::{OVERDUE_SHARE, timing_rates};
use crate::engine::Stop;
use crate::model::{GroupValues, Model};
use crate::sample::{Activity, BLOCK_SIZE, Design, RunRange, Runs, Simulate};
use crate::terms::Method;

/// Simulates `runs` runs. Each has its own values, and the last of those hold for the rest.
pub(crate) fn simulate(
    model: &Model,
    method: Method,
    values: &[GroupValues],
    [runs, ends]: [usize; 2],
    seed: u64,
    monitor: &dyn Monitor<Activity>,
) -> Result<Runs, FitError> {
    let (conditioned, layout) = (timing_rates(model, method)?, model.layout());
    let (mut records, mut kept) = (Vec::new(), Vec::new());
    let mut overdue = vec![0; model.period_count()];
    for first in (0..runs).step_by(4 * BLOCK_SIZE) {
        let last = runs.min(first + 4 * BLOCK_SIZE);
        let progress = Progress { activity: Activity::Simulating, done: first, runs };
        monitor.report(&progress);
        let shared = (values.len() - 1).clamp(first, last);
        let parts = (first..shared).map(|run| run..run + 1).chain(Some(shared..last));
        let parts: Vec<_> = parts.filter(|numbers| !numbers.is_empty()).collect();
        let outputs = parts.into_par_iter().map(|numbers| {
            let theta = values[numbers.start.min(values.len() - 1)].clone();
            let stop = Stop::given(model, &conditioned, &theta.common);
            let range =
                RunRange::new(theta, Design { stop, scored: true, seed, stage: 0 }, numbers);
            Ok((stop, model.simulate_keeping(&range, ends, progress, monitor)?))
        });
        for (stop, (numbers, ends)) in outputs.collect::<Result<Vec<_>, FitError>>()? {
            let times = numbers.chunks(layout.width()).map(|record| record[record.len() - 1]);
            for (time, m) in times.zip((0..model.period_count()).cycle()) {
                overdue[m] += usize::from(stop.is_overdue(time));
            }
            records.extend(numbers);
            kept.extend(ends);
        }
    }
    if let Some(m) = overdue.iter().position(|&count| count as f64 > OVERDUE_SHARE * runs as f64) {
        let variable = model.variables[model.conditioned].name.clone();
        return Err(FitError::Overdue { variable, period: m + 1 });
    }
    let targets = (0..model.period_count()).map(|m| model.period_targets(m).to_vec());
    Ok(Runs::new(layout, records, targets.collect(), kept))
}
