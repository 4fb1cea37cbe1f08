//! The chains of a multilevel model as jobs, in rounds until they agree.

use std::sync::Arc;

use tieflow_stats::{Progress, Run};

use super::{CancellationOnly, Inputs, Job, JobOutput, ResultSink, Task, Workers, gather};
use crate::multilevel::{Draws, GroupsTask, Resolved, Scattered, Segment, WARM_UP};
use crate::paths::Observed;
use crate::sample::{Activity, RunError};

/// A chain's round has at most about this many ministeps, which is some seconds of work.
const ROUND_MINISTEPS: usize = 10_000_000;
/// Yet it has this many sweeps, as its output has all its paths.
const LEAST_ROUND: usize = 50;
/// A sweep of fewer ministeps than this takes less time than its messages to workers would.
const SCATTERED_MINISTEPS: usize = 200_000;
/// A chain keeps between half of this many draws and all of them, unless it needs more.
const KEPT_DRAWS: usize = 1_250;

/// How many chains there are, and when they stop.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub observed: Observed,
    pub chains: usize,
    pub ess: usize,
    pub max_sweeps: usize,
}

/// The rounds follow from the model alone, so a longer run repeats the jobs of a shorter one.
pub(crate) fn sample<'a>(
    workers: &dyn Workers,
    inputs: &'a Arc<Inputs>,
    resolved: &'a Resolved,
    Plan { observed, chains, ess, max_sweeps }: Plan,
    run: &Run,
) -> Result<Draws<'a>, RunError> {
    let members = inputs.members()?;
    let first = |chain| Segment::first(members, resolved, observed, run.seed, chain);
    let mut segments = (0..chains).map(first).collect::<Result<Vec<_>, _>>()?;
    let longest = LEAST_ROUND.max(ROUND_MINISTEPS / members.ministeps());
    let (mut draws, mut sweeps) = (Draws::new(members, resolved, chains), 0);
    let mut activity = "warming up".to_owned();
    while sweeps < max_sweeps {
        sweeps = max_sweeps.min(sweeps + longest.min(LEAST_ROUND.max(sweeps / 8)));
        let thinning = sweeps.div_ceil(KEPT_DRAWS.max(10 * ess / chains)).next_power_of_two();
        let job = |mut segment: Segment| {
            (segment.until, segment.thinning) = (sweeps, thinning);
            Job { inputs: inputs.clone(), task: Task::Chain(segment.into()) }
        };
        let (jobs, mut new): (Vec<_>, _) = (segments.drain(..).map(job).collect(), Vec::new());
        for output in gather(workers, &jobs, Progress::new(activity.as_str(), chains), run)? {
            let JobOutput::Chain(output) = output else { return Err(RunError::OtherOutput) };
            segments.push(output.next);
            new.push(output.draws);
        }
        draws.extend(new, sweeps, thinning);
        // Fewer draws than are to be effective could pass by chance.
        if sweeps > WARM_UP + ess / chains {
            let Some(shortfall) = draws.shortfalls(ess).next() else { break };
            activity = format!("after {sweeps} sweeps {shortfall}");
        }
    }
    Ok(draws)
}

/// Workers among whom the groups of each multilevel chain are divided, if the study is large and
/// they are more than twice as many as the chains. Otherwise each of them takes a whole chain.
pub struct ByGroup<'a> {
    /// They do all other jobs as they are.
    pub workers: &'a dyn Workers,
    /// The fewest ministeps, in all paths together, of a large study.
    pub least_ministeps: usize,
}

impl<'a> ByGroup<'a> {
    /// With a size that suits a cluster.
    pub fn new(workers: &'a dyn Workers) -> Self {
        Self { workers, least_ministeps: SCATTERED_MINISTEPS }
    }

    fn chain(
        &self,
        inputs: &Arc<Inputs>,
        segment: &Segment,
        sink: &dyn ResultSink,
    ) -> Result<JobOutput, RunError> {
        let monitor = CancellationOnly(sink);
        let perform = |tasks: Vec<GroupsTask>| {
            let job = |task| Job { inputs: inputs.clone(), task: Task::Groups(task) };
            let jobs: Vec<_> = tasks.into_iter().map(job).collect();
            let progress = Progress::new(Activity::Simulating, jobs.len());
            let groups = |output| match output {
                JobOutput::Groups(output) => Ok(output),
                _ => Err(RunError::OtherOutput),
            };
            gather(self.workers, &jobs, progress, &monitor)?.into_iter().map(groups).collect()
        };
        let scattered = Scattered { tasks: self.width()?, perform: &perform };
        Ok(JobOutput::Chain(segment.perform(inputs.members()?, Some(scattered), &monitor)?.into()))
    }
}

impl Workers for ByGroup<'_> {
    fn width(&self) -> Result<usize, RunError> {
        self.workers.width()
    }

    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError> {
        let is_large = |job: &Job| {
            let members = matches!(job.task, Task::Chain(_)).then(|| job.inputs.members());
            matches!(members, Some(Ok(own)) if own.ministeps() >= self.least_ministeps && own.models.len() > 2 * jobs.len())
        };
        if !jobs.iter().all(is_large) || self.width()? <= 2 * jobs.len() {
            return self.workers.perform(jobs, sink);
        }
        for (index, Job { inputs, task }) in jobs.iter().enumerate() {
            if let Task::Chain(segment) = task {
                sink.deliver(index, self.chain(inputs, segment, sink)?);
            }
        }
        Ok(())
    }
}
