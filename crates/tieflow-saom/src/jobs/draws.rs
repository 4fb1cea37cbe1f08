//! The chains of a likelihood fit, as jobs.

use tieflow_stats::{Monitor, Progress};

use super::{Job, JobOutput, Remote, Task, gather};
use crate::sample::{Activity, DrawPaths, DrawRange, Draws, RunError};

impl DrawPaths for Remote<'_> {
    fn draw_paths(
        &self,
        ranges: Vec<DrawRange>,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Vec<Draws>, RunError> {
        let job =
            |range: DrawRange| Job { inputs: self.inputs.clone(), task: Task::Draw(range.into()) };
        let jobs: Vec<_> = ranges.into_iter().map(job).collect();
        let draws = |output| match output {
            JobOutput::Draws(draws) => Ok(*draws),
            _ => Err(RunError::OtherOutput),
        };
        gather(self.workers, &jobs, progress, monitor)?.into_iter().map(draws).collect()
    }
}
