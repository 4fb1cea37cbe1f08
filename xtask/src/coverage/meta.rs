//! One meta-analysis of simulated classes.

use anyhow::Result;
use tieflow::saom::jobs::{Job, JobOutput, ResultSink, Task, Threads, Workers};
use tieflow::saom::{FitSettings, MetaSettings, Run, RunError, Study};
use tieflow_benches::classes::{Truth, simulate, specification, truth};

use super::Finding;

#[derive(clap::Args)]
pub struct Options {
    /// The number of classes in a study
    #[arg(long, value_name = "N", default_value_t = 125)]
    count: usize,
    /// Fit only this many of them alone, to save time. The correction takes only its start from the fits
    #[arg(long, value_name = "N")]
    fitted: Option<usize>,
    /// Pool the classes' own fits
    #[arg(long, conflicts_with = "fitted")]
    uncorrected: bool,
}

/// Threads that fit only so many groups.
struct Sparing(usize);

impl Workers for Sparing {
    fn width(&self) -> Result<usize, RunError> {
        Threads.width()
    }

    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError> {
        let are_fits = jobs.iter().all(|job| matches!(job.task, Task::Fit(_)));
        let done = if are_fits { self.0.min(jobs.len()) } else { jobs.len() };
        (done..jobs.len()).for_each(|job| sink.deliver(job, JobOutput::NoFit("not tried".into())));
        Threads.perform(&jobs[..done], sink)
    }
}

pub(super) fn study(
    &Options { count, fitted, uncorrected }: &Options,
    seed: u64,
) -> Result<Vec<Finding>> {
    let classes = simulate(count, seed)?;
    let (truth, workers) = (truth(&classes), Sparing(fitted.unwrap_or(count)));
    let fit = FitSettings { workers: Some(&workers), ..FitSettings::default() };
    let (groups, run) = (classes.into_iter().map(Ok).collect(), Run::new().seed(seed));
    let meta = Study::meta(groups, &specification()?, &MetaSettings { uncorrected, fit }, &run)?;
    let finding = |Truth { parameter, estimate: mean, between_sd }| {
        let found = meta.parameters.iter().find(|own| own.parameter == parameter)?;
        // The geometric mean of a log-normal rate.
        let ratio = if parameter.is_basic_rate() { 1_f64.hypot(between_sd / mean) } else { 1.0 };
        Some(Finding {
            analysis: if meta.corrected { "Corrected" } else { "Uncorrected" },
            parameter,
            truth: mean / ratio,
            estimate: found.estimate,
            se: found.se,
            interval: found.interval,
        })
    };
    Ok(truth.into_iter().filter_map(finding).collect())
}
