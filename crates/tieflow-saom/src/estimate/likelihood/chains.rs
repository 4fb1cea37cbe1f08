//! Independent Markov chains over each period's paths, and what their draws say of the likelihood.

use std::sync::atomic::{AtomicUsize, Ordering};

use nalgebra::{DMatrix, DVector};
use ndarray::{Axis, aview1};
use rand::RngExt;
use rayon::prelude::*;
use tieflow_stats::{Moments, Monitor, Progress, Stream, stream};

use super::gaps::Gaps;
use super::moves::Moves;
use super::path::{Path, Step, Walker};
use super::{information, reach};
use crate::activity::Activity;
use crate::error::Error;
use crate::model::Model;
use crate::simulate::Process;

/// All periods together have at least this many chains, which is the most cores that a fit uses.
const LEAST_TASKS: usize = 32;
/// Each period has at least this many, as their spread gives the Monte Carlo errors.
const LEAST_CHAINS: usize = 8;
/// The complete information varies little between paths, so one in this many gives it.
const INFORMATION_STRIDE: usize = 16;

/// What one chain has drawn of one period at the present parameters.
#[derive(Clone)]
struct Tally {
    scores: Moments,
    information: DMatrix<f64>,
    informed: usize,
}

impl Tally {
    fn new(slots: usize) -> Self {
        Self { scores: Moments::new(slots), information: DMatrix::zeros(slots, slots), informed: 0 }
    }

    fn merge(mut self, other: &Self) -> Self {
        self.scores.merge(&other.scores);
        self.information += &other.information;
        self.informed += other.informed;
        self
    }
}

/// The derivatives of the log likelihood, by the identities of Fisher and Louis (1982). Basic
/// rates are taken as logarithms.
pub(crate) struct Derivatives {
    /// The mean of the paths' scores, which is the score of the data.
    pub score: DVector<f64>,
    /// The mean of their information.
    pub complete: DMatrix<f64>,
    /// The covariance of their scores. The information of the data is `complete - missing`.
    pub missing: DMatrix<f64>,
}

pub(crate) struct Chains<'m> {
    model: &'m Model,
    /// For each period; none if every change was seen.
    gaps: Option<Vec<Gaps<'m>>>,
    is_local: bool,
    /// By period, then by chain.
    chains: Vec<(Path, Stream, Tally)>,
    /// The number of chains for each period.
    pub count: usize,
    /// The draws of each chain that are in its tally.
    pub draws: usize,
    /// The draws of all chains so far.
    pub simulations: usize,
}

impl<'m> Chains<'m> {
    /// If `continuous`, the paths keep to the model's timed changes, and not only to its waves.
    pub fn new(model: &'m Model, continuous: bool, seed: u64) -> Self {
        let periods = model.period_count();
        let count = LEAST_TASKS.div_ceil(periods).max(LEAST_CHAINS);
        let gaps: Option<Vec<_>> =
            (!continuous).then(|| (0..periods).map(|m| Gaps::new(model, m)).collect());
        let chain = |index: usize| {
            let (period, mut stream) = (index / count, stream(seed, 0, index as u64));
            let (start, mut steps): (_, Vec<_>) = if let Some(gaps) = &gaps {
                let (start, changes) = gaps[period].shortest_path();
                (start, changes.into_iter().map(|c| Step::new((stream.random(), c))).collect())
            } else {
                let seen = model.group_of(period).period(period);
                (
                    seen.start.clone(),
                    seen.changes.iter().flatten().copied().map(Step::new).collect(),
                )
            };
            steps.sort_by(|a, b| a.time.total_cmp(&b.time));
            (Path { period, start, steps }, stream, Tally::new(model.slot_count()))
        };
        let chains = (0..periods * count).map(chain).collect();
        let is_local = reach::is_local(model);
        Self { model, gaps, is_local, chains, count, draws: 0, simulations: 0 }
    }

    /// Forgets the draws, and keeps the paths.
    pub fn clear(&mut self) {
        let slots = self.model.slot_count();
        self.chains.iter_mut().for_each(|(.., tally)| *tally = Tally::new(slots));
        self.draws = 0;
    }

    /// Runs each chain until it has `draws`. A new batch first has a burn-in.
    pub fn extend(
        &mut self,
        theta: &[f64],
        draws: usize,
        activity: Activity,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(), Error> {
        let Self { model, is_local, draws: drawn, .. } = *self;
        if draws <= drawn {
            return Ok(());
        }
        let process = Process::new(model, theta)?;
        let burn_in = if drawn == 0 && self.gaps.is_some() { draws.isqrt() } else { 0 };
        let (periods, done) = (model.period_count(), AtomicUsize::new(0));
        let progress = Progress::new(activity, (draws - drawn) * self.count);
        self.chains.par_iter_mut().with_max_len(1).try_for_each(|(path, stream, tally)| {
            let period = path.period;
            let moves =
                self.gaps.as_ref().map(|gaps| Moves::new(model, theta, period, &gaps[period]));
            let simulator = process.simulator_of(model.group_index(period), true);
            let mut walker = Walker::new(simulator, path, is_local);
            walker.redraw_idle(stream);
            for draw in std::iter::repeat_n(None, burn_in).chain((drawn..draws).map(Some)) {
                if monitor.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                moves.iter().for_each(|moves| moves.sweep(&mut walker, stream));
                let mut scores = walker.redraw_idle(stream).to_vec();
                let Some(draw) = draw else { continue };
                for variable in &model.variables {
                    scores[variable.slots.start] *= theta[variable.rate_parameter(period)];
                }
                tally.scores.add(aview1(&scores).insert_axis(Axis(0)));
                if draw % INFORMATION_STRIDE == 0 {
                    tally.information += information::complete(model, &mut walker);
                    tally.informed += 1;
                    let steps = INFORMATION_STRIDE.min(draws - draw);
                    let done = done.fetch_add(steps, Ordering::Relaxed) / periods;
                    monitor.report(&Progress { done: done.min(progress.runs), ..progress });
                }
            }
            Ok(())
        })?;
        self.simulations += (burn_in + draws - drawn) * self.count;
        self.draws = draws;
        Ok(())
    }

    /// The number of ministeps of a variable in a draw of all periods.
    pub fn ministeps(&self, variable: usize) -> f64 {
        let steps = self.chains.iter().flat_map(|(path, ..)| &path.steps);
        steps.filter(|step| step.ministep.variable == variable).count() as f64 / self.count as f64
    }

    /// The derivatives to some of the parameters, from the chains that `uses` picks.
    pub fn derivatives(&self, free: &[usize], uses: impl Fn(usize) -> bool) -> Derivatives {
        let zeros = DMatrix::zeros(free.len(), free.len());
        let (mut score, mut complete, mut missing) =
            (DVector::zeros(free.len()), zeros.clone(), zeros);
        for (period, chains) in self.chains.chunks(self.count).enumerate() {
            let used = (0..self.count).filter(|&chain| uses(chain)).map(|chain| &chains[chain].2);
            let tally = used.fold(Tally::new(self.model.slot_count()), Tally::merge);
            let (mean, covariance) = (tally.scores.mean(), tally.scores.covariance());
            let slots = self.model.slot_parameters(period).into_iter().enumerate();
            let slots: Vec<_> =
                slots.filter_map(|(slot, k)| Some((slot, free.binary_search(&k).ok()?))).collect();
            for &(slot, k) in &slots {
                score[k] += mean[slot];
                for &(other, l) in &slots {
                    complete[(k, l)] += tally.information[(slot, other)] / tally.informed as f64;
                    missing[(k, l)] += covariance[[slot, other]];
                }
            }
        }
        Derivatives { score, complete, missing }
    }
}
