//! The actors whose options are looked at, at the start of one period.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use tieflow_stats::{Monitor, Progress, Run, stream};

use crate::engine::{Decision, Decisions};
use crate::model::{Dependent, Model};
use crate::sample::RunError;

/// Means are over a random sample of the actors if they have more options than this in a period.
/// The sample has at least the first number of actors, and at most the second.
const OPTIONS: usize = 2_000_000;
const SAMPLE: [usize; 2] = [200, 20_000];
const STAGE: u64 = u64::MAX - 42;

/// One variable at the start of one period.
pub(super) struct Start<'m> {
    pub model: &'m Model,
    pub theta: &'m [f64],
    pub variable: &'m Dependent,
    pub period: usize,
    /// Those who get opportunities and were asked for.
    pub actors: Vec<usize>,
    /// Those of them who stand for all in a mean.
    pub sample: Vec<usize>,
    /// About the options of each.
    pub options: usize,
}

impl<'m> Start<'m> {
    /// `named` is ascending, if only some actors are wanted.
    pub fn new(
        (model, theta): (&'m Model, &'m [f64]),
        [v, period]: [usize; 2],
        named: Option<&[usize]>,
        seed: u64,
    ) -> Self {
        let (variable, start) = (&model.variables[v], &model.group_of(period).period(period).start);
        let mut absent = start.absent.clone();
        absent.sort_unstable();
        let is_wanted = |actor: &usize| {
            absent.binary_search(actor).is_err()
                && named.is_none_or(|named| named.binary_search(actor).is_ok())
        };
        let actors: Vec<_> = model.active(v, period).iter().copied().filter(is_wanted).collect();
        let options = start.networks.get(v).map_or(3, |ties| ties.alter_count());
        let size = (OPTIONS / options.max(1)).clamp(SAMPLE[0], SAMPLE[1]).min(actors.len());
        let places =
            rand::seq::index::sample(&mut stream(seed, STAGE, period as u64), actors.len(), size);
        let mut sample: Vec<_> = places.into_iter().map(|place| actors[place]).collect();
        sample.sort_unstable();
        Self { model, theta, variable, period, actors, sample, options }
    }

    pub fn decisions(&self) -> Decisions<'m> {
        let start = &self.model.group_of(self.period).period(self.period).start;
        Decisions::new(self.model, self.theta, start, self.variable)
    }

    /// Something of each of these actors' decisions.
    pub fn each<T: Send>(
        &self,
        actors: &[usize],
        run: &Run,
        of: impl Fn(usize, &Decision) -> T + Sync,
    ) -> Result<Vec<T>, RunError> {
        let (decisions, done) = (self.decisions(), AtomicUsize::new(0));
        let found = actors.par_iter().with_min_len(16).map_init(
            || decisions.simulator(),
            |simulator, &actor| {
                let done = done.fetch_add(1, Ordering::Relaxed);
                if done % 64 == 0 {
                    run.report(&Progress { activity: "actors", done, runs: actors.len() });
                }
                (!run.is_cancelled()).then(|| of(actor, &decisions.of(actor, simulator)))
            },
        );
        found.collect::<Option<_>>().ok_or(RunError::Cancelled)
    }
}
