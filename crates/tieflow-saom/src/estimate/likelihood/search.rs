//! Newton steps towards the maximum, on batches of paths that grow as it nears.

use nalgebra::DVector;
use tieflow_stats::Monitor;

use super::ScoreDraws;
use super::batch::Batch;
use crate::estimate::errors::Convergence;
use crate::estimate::result::Reason;
use crate::estimate::{Estimable, MAX_CONVERGENCE_RATIO, MAX_T_RATIO};
use crate::sample::{Activity, RunError};

/// Each chain's draws in the first batches.
const FIRST_DRAWS: usize = 2;
/// Its draws in a batch that only says how large the next must be.
const PILOT_DRAWS: usize = 16;
/// A new batch is at most this many times as large as the one before.
const GROWTH: usize = 3;
/// A round is drawn at most this many steps from the batch's centre.
const MOST_OVERSHOOT: f64 = 3.0;
/// A batch can give the last step once the convergence ratio that noise alone gives is this many of
/// its standard deviations under the bound.
const JUDGING_MARGIN: f64 = 2.0;
/// It must also have this many ministeps, which gives a small study more precision at little cost.
const JUDGING_MINISTEPS: f64 = 4e5;
/// The relative Monte Carlo error to aim for in the standard error of an effect, and of a basic
/// rate, which is never tested. With three times as much, one may be infinite.
const SE_ERROR_GOALS: [f64; 2] = [0.06, 0.25];
/// The search gives up after this many batches, or this many that were large enough to judge.
const MOST_BATCHES: usize = 150;
const MOST_JUDGED: usize = 10;
/// A step changes the average ministep's log probability by at most about this much.
const RADIUS: f64 = 0.25;
/// After one that has brought the maximum nearer, it may be this many times as long.
const BOLDNESS: f64 = 2.0;
/// The search gives up on a basic rate at this many times its default start, or this many opportunities.
const MOST_RATE: f64 = 10.0;
/// An estimate diverges if its variance has grown this many times.
const DIVERGENCE: f64 = 1e4;

pub(in crate::estimate) struct Search<'a> {
    model: &'a dyn Estimable,
    defaults: &'a [f64],
    monitor: &'a dyn Monitor<Activity>,
    /// The fewest paths of a batch that judges.
    least_paths: usize,
    pub free: Vec<usize>,
    chains: &'a mut dyn ScoreDraws,
    /// The centre of the present batch.
    pub theta: Vec<f64>,
    /// The variances of the values at which its paths were drawn.
    spread: DVector<f64>,
    /// The last batch. Only a converged search has taken its step.
    pub batch: Option<Batch>,
}

impl<'a> Search<'a> {
    pub fn new(
        model: &'a dyn Estimable,
        chains: &'a mut dyn ScoreDraws,
        defaults: &'a [f64],
        least_paths: usize,
        monitor: &'a dyn Monitor<Activity>,
    ) -> Self {
        let free: Vec<_> = (0..defaults.len()).filter(|&k| model.fixed()[k].is_none()).collect();
        Self {
            model,
            defaults,
            monitor,
            least_paths,
            spread: DVector::zeros(free.len()),
            free,
            chains,
            theta: defaults.to_vec(),
            batch: None,
        }
    }

    fn draw(&mut self, draws: usize, activity: Activity) -> Result<Batch, RunError> {
        self.chains.extend(&self.theta, draws, activity, self.monitor)?;
        Ok(Batch::new(&*self.chains, &self.free))
    }

    /// Adds a round to a batch, drawn beyond its step so that the centre takes all or most of it. The
    /// last step is then short, and the error of the information does little to it.
    fn add_round(&mut self, batch: &Batch, draws: usize) -> Result<Batch, RunError> {
        let share = 1.0 - self.chains.draws() as f64 / draws as f64;
        let (theta, offset) = self.moved(batch.step() * share.recip().min(MOST_OVERSHOOT));
        self.chains.extend(&theta, draws, Activity::Checking, self.monitor)?;
        self.spread = (1.0 - share) * (&self.spread + share * offset.component_mul(&offset));
        self.theta = self.moved(share * offset).0;
        Ok(Batch::new(&*self.chains, &self.free))
    }

    /// Judges the given values, and takes no step.
    pub fn stay(&mut self, theta: &[f64]) -> Result<Convergence, RunError> {
        self.theta = theta.to_vec();
        // The chains start from paths that suit no parameters, and these batches only mix them.
        for draws in [2 * FIRST_DRAWS, PILOT_DRAWS] {
            self.draw(draws, Activity::Searching { steps: 0, ratio: None })?;
            self.chains.clear();
        }
        let pilot = self.draw(PILOT_DRAWS, Activity::Checking)?;
        let batch = self.draw(self.draws_to_judge(&pilot), Activity::Checking)?;
        let is_off = |&k: &usize| batch.t_ratio(k).is_some_and(|t| t.abs() >= MAX_T_RATIO);
        let off: Vec<_> = (0..self.free.len()).filter(is_off).map(|k| self.free[k]).collect();
        let convergence = match batch.precision(&*self.chains, &self.free) {
            _ if !off.is_empty() => Err((off, Reason::TargetNotReached)),
            _ if batch.ratio >= MAX_CONVERGENCE_RATIO => {
                Err((self.free.clone(), Reason::TargetNotReached))
            }
            precision => precision.ok_or_else(|| self.unidentified(&batch)),
        };
        self.batch = Some(batch);
        Ok(convergence)
    }

    pub fn run(&mut self, start: Vec<f64>) -> Result<Convergence, RunError> {
        // The first batch is always at the defaults, where it sets the scale of each parameter.
        (self.theta, self.batch) = (start, None);
        self.chains.clear();
        let starting = Activity::Searching { steps: 0, ratio: None };
        self.chains.extend(self.defaults, FIRST_DRAWS, starting, self.monitor)?;
        let origin = Batch::new(&*self.chains, &self.free);

        let (mut draws, mut judged, mut ratio, mut stay) = (FIRST_DRAWS, 0, None, 0);
        let mut steps = 0;
        loop {
            // The origin's draws serve again if the search starts there.
            if steps > 0 || self.theta != self.defaults {
                self.chains.clear();
            }
            self.spread.fill(0.0);
            let mut batch = self.draw(draws, Activity::Searching { steps, ratio })?;
            // The first batches come too soon after long steps, which the chains lag behind.
            while (FIRST_DRAWS + 1..self.draws_to_judge(&batch)).contains(&self.chains.draws())
                && batch.is_near()
                && self.is_at_rest(&batch, &origin)
            {
                batch = self.add_round(&batch, self.grown(&batch))?;
            }
            let needed = self.draws_to_judge(&batch);
            if self.chains.draws() >= needed {
                judged += 1;
                if let Some(convergence) = self.judge(&mut batch, &origin)? {
                    self.batch = Some(batch);
                    return Ok(convergence);
                }
            }
            let is_last = steps + 1 == MOST_BATCHES || judged == MOST_JUDGED;
            if let Some(diagnosis) = self.diagnosis(&batch, &origin, is_last) {
                self.batch = Some(batch);
                return Ok(Err(diagnosis));
            }
            let is_gaining = ratio.is_some_and(|before| batch.ratio < before);
            self.take_step(&batch, batch.step(), if is_gaining { BOLDNESS } else { 1.0 });
            (ratio, steps, stay) = (Some(batch.ratio), steps + 1, stay + 1);
            if draws < needed && (batch.is_near() || stay >= 30) {
                (draws, stay) = (needed.min(GROWTH * draws), 0);
            }
        }
    }

    /// The next size of a batch. What it needs is known only roughly, so the last rounds are small.
    fn grown(&self, batch: &Batch) -> usize {
        let (drawn, needed) = (self.chains.draws(), self.draws_to_judge(batch));
        (drawn + needed.saturating_sub(drawn) * 3 / 4).clamp((drawn * 21).div_ceil(20), 2 * drawn)
    }

    /// Whether the likelihood is quadratic from where the paths were drawn to where they lead.
    fn is_local(&self, batch: &Batch) -> bool {
        batch
            .is_short(&batch.full_step().zip_map(&self.spread, |x, spread| (x * x + spread).sqrt()))
    }

    fn draws_to_judge(&self, batch: &Batch) -> usize {
        let variables = 0..self.model.blocks().len();
        let ministeps: f64 = variables.map(|v| self.chains.choices(v)).sum();
        // The root of a chi-squared over its `p` degrees of freedom has the variance `1 / (2 p)`.
        let margin = 1.0 + JUDGING_MARGIN / (2.0 * self.free.len().max(1) as f64).sqrt();
        let by_noise =
            self.chains.draws() as f64 * (margin * batch.noise / MAX_CONVERGENCE_RATIO).powi(2);
        let paths =
            (JUDGING_MINISTEPS / ministeps.max(10.0)).max(self.least_paths.max(1000) as f64);
        by_noise.max(paths / self.chains.count() as f64).ceil() as usize
    }

    /// As an estimate diverges, the score and its t-ratio vanish, but the steps do not shrink.
    fn is_at_rest(&self, batch: &Batch, origin: &Batch) -> bool {
        self.step_size(&batch.step(), origin) < 0.4 * RADIUS
    }

    /// The most that a step changes the average ministep of any variable, by a batch's information.
    fn step_size(&self, step: &DVector<f64>, batch: &Batch) -> f64 {
        let sizes = self.model.blocks().into_iter().enumerate().map(|(v, block)| {
            let is_own = |k: usize| block.contains(&self.free[k]);
            let own = step.map_with_location(|k, _, change| if is_own(k) { change } else { 0.0 });
            own.dot(&(&batch.derivatives.complete * &own)) / self.chains.choices(v).max(1.0)
        });
        sizes.fold(0.0, f64::max).sqrt()
    }

    fn take_step(&mut self, batch: &Batch, step: DVector<f64>, boldness: f64) {
        let share = (boldness * RADIUS / self.step_size(&step, batch)).min(1.0);
        self.theta = self.moved(share * step).0;
    }

    /// The values a step from the centre, and as much of the step as the rates' limits allow.
    fn moved(&self, mut step: DVector<f64>) -> (Vec<f64>, DVector<f64>) {
        let mut theta = self.theta.clone();
        for (&k, change) in self.free.iter().zip(&mut step) {
            theta[k] = match self.model.rate_limit(k) {
                Some(most) => {
                    *change = change.clamp(-0.5, 0.5).min((most / theta[k]).ln());
                    most.min(theta[k] * change.exp())
                }
                None => theta[k] + *change,
            };
        }
        (theta, step)
    }

    /// Takes the last step, if it is short, or else gives no outcome. The batch may first grow to
    /// twice its size for more precise standard errors, and to eight times for finite ones.
    fn judge(
        &mut self,
        batch: &mut Batch,
        origin: &Batch,
    ) -> Result<Option<Convergence>, RunError> {
        let (model, first) = (self.model, self.chains.draws());
        while self.is_local(batch) && self.is_at_rest(batch, origin) {
            let precision = batch.precision(&*self.chains, &self.free);
            let is_within = |factor: f64| {
                let goal = |k: usize| SE_ERROR_GOALS[usize::from(model.is_rate(k))];
                let is_met = |(&error, &k): (&f64, &usize)| error < factor * goal(k);
                precision.as_ref().is_some_and(|p| p.errors.iter().zip(&self.free).all(is_met))
            };
            let (is_precise, is_finite) = (is_within(1.0), is_within(3.0));
            let growth = self.chains.draws() / first;
            if batch.meets_criteria() && (is_precise || is_finite && growth >= 2) {
                self.take_step(batch, batch.full_step(), 1.0);
                return Ok(precision.map(Ok));
            }
            if growth >= 8 {
                return Ok((!is_finite).then(|| Err(self.unidentified(batch))));
            }
            *batch = self.add_round(batch, (self.chains.draws() * 6).div_ceil(5))?;
        }
        Ok(None)
    }

    fn unidentified(&self, batch: &Batch) -> (Vec<usize>, Reason) {
        (batch.least_known().into_iter().map(|k| self.free[k]).collect(), Reason::Unidentified)
    }

    /// Why the search should stop. After the last batch there is always a reason.
    fn diagnosis(
        &self,
        batch: &Batch,
        origin: &Batch,
        is_last: bool,
    ) -> Option<(Vec<usize>, Reason)> {
        let growth = batch.complete_variances().component_div(&origin.complete_variances());
        let involving = |reason, is_involved: &dyn Fn(usize, usize) -> bool| {
            let involved =
                self.free.iter().enumerate().filter(|&(place, &k)| is_involved(place, k));
            let involved: Vec<_> = involved.map(|(_, &k)| k).collect();
            (!involved.is_empty()).then_some((involved, reason))
        };
        let most_rate = |k: usize| MOST_RATE * self.defaults[k].max(1.0);
        let diverges = growth.max() > DIVERGENCE;
        let is_off = |place: usize| batch.t_ratio(place).is_some_and(|t| t.abs() >= MAX_T_RATIO);
        involving(Reason::TargetNotReached, &|_, k| {
            self.model.is_rate(k) && self.theta[k] > most_rate(k)
        })
        .or_else(|| {
            involving(Reason::Boundary, &|place, _| {
                diverges && growth[place] > growth.max().powf(0.7)
            })
        })
        .or_else(|| involving(Reason::TargetNotReached, &|place, _| is_last && is_off(place)))
        .or_else(|| is_last.then(|| self.unidentified(batch)))
    }
}
