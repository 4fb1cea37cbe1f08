//! How many simulations each batch of a fit gets, and when to give up.

use nalgebra::DVector;

use super::batches::Batches;
use super::check::Criteria;
use crate::sample::{BLOCK_SIZE, Summary};

const MAX_BATCHES: usize = 200;
/// The search gives up after this many batches that do not get a tenth closer.
const PATIENCE: usize = 20;
/// It also gives up once it has used this many simulations for each parameter, and at least this many.
const BUDGET: usize = 4_000;
const LEAST_BUDGET: usize = 60_000;
/// It settles for the customary criteria after this many checks, or this many batches that nearly met them.
const STRICT_CHECKS: usize = 3;
const STRICT_BATCHES: usize = 5;
/// The Monte Carlo error that an estimate may have, in the overall ratio and in each t-ratio.
const ESTIMATE_NOISE: [f64; 2] = [0.085, 0.03];
/// The standard errors need runs for the parameters of one period, and for up to this many others.
const OTHER_RATES: usize = 20;

pub(super) struct Schedule {
    /// The size of the next batch.
    pub runs: usize,
    /// Whether that is to judge convergence. It then grows as long as it is likely to pass.
    pub is_check: bool,
    parameters: usize,
    /// The model's [`scale`](super::Estimable::scale).
    scale: f64,
    /// The size of the smallest batch, that on a [long way](Self::LONG_WAY), and what that of a check
    /// is a multiple of.
    least_runs: usize,
    rough_runs: usize,
    block_size: usize,
    /// The fewest final runs: at all, without control variates, and as they were asked for.
    final_runs: usize,
    plain_runs: usize,
    asked_runs: usize,
    /// The fewest runs for the standard errors.
    error_runs: usize,
    batches: usize,
    checks: usize,
    close_batches: usize,
    last_distance: f64,
    record: Option<Record>,
}

/// The last batch that made progress.
struct Record {
    batch: usize,
    deviation: DVector<f64>,
    distance: f64,
}

impl Schedule {
    /// Beyond this overall ratio the search is far from the solution, and batches stay small.
    pub const FAR: f64 = 3.0;
    /// Beyond this one a rough direction will do, so they are smaller still, and steps longer.
    pub const LONG_WAY: f64 = 6.0;

    pub fn new(batches: &Batches, asked_runs: usize) -> Self {
        let Batches { model, source, free, .. } = batches;
        let count = |own: &Vec<usize>| own.iter().filter(|k| free.binary_search(k).is_ok()).count();
        let in_period = source.layout().periods.iter().map(count).max().unwrap_or(0);
        let schedule = Self::of_size([free.len(), in_period], model.changes(), model.scale());
        Self { asked_runs, block_size: batches.block_size(), ..schedule }
    }

    /// The parameters are counted in all and in one period. `changes` are about those of one run,
    /// to which its cost is proportional.
    fn of_size([parameters, in_period]: [usize; 2], changes: usize, scale: f64) -> Self {
        let fewer = |runs: usize, least: usize| least.max((runs as f64 / scale.powi(2)) as usize);
        // Where runs cost little, more of them make the standard errors more precise.
        let error_runs = (100 * parameters.min(in_period + OTHER_RATES))
            .max((1_000_000 / changes.max(1)).clamp(1_000, 3_000));
        // Each period has its own covariance matrix.
        let least_runs = fewer((4 * in_period).max(60), 2 * in_period + 6);
        Self {
            runs: least_runs,
            is_check: false,
            parameters,
            scale,
            least_runs,
            rough_runs: (least_runs / 2).max(2 * in_period + 6),
            block_size: BLOCK_SIZE,
            final_runs: fewer(500, 100),
            // The overall ratio has a Monte Carlo error of `sqrt(parameters / runs)`.
            plain_runs: (100 * parameters).max(fewer(1_000, 500)),
            asked_runs: 0,
            error_runs: fewer(error_runs, 300),
            batches: 0,
            checks: 0,
            close_batches: 0,
            last_distance: f64::INFINITY,
            record: None,
        }
    }

    /// Whether the final runs give every number of the fit by their plain moments. They do if
    /// their number was asked for, as they are then likely to be read.
    pub fn is_plain(&self) -> bool {
        self.asked_runs > 0
    }

    /// The least number of whole blocks that has so many runs.
    pub fn in_blocks(&self, runs: usize) -> usize {
        runs.next_multiple_of(self.block_size)
    }

    /// The runs that judge convergence, if their means have this share of the noise of plain ones.
    pub fn judging_runs(&self, noise_share: f64) -> usize {
        self.final_runs.max((noise_share * self.plain_runs as f64) as usize)
    }

    /// The fewest final runs, beside so many earlier ones that count for the standard errors.
    pub fn least_check_runs(&self, noise_share: f64, nearby: usize) -> usize {
        let for_errors = self.error_runs.saturating_sub(nearby);
        self.in_blocks(self.judging_runs(noise_share).max(for_errors).max(self.asked_runs))
    }

    /// The most simulations for the standard errors. There are more if a noisy derivative keeps
    /// them imprecise, and yet more if the fit would fail for it.
    pub fn most_check_runs(&self, is_of_derivative: bool, would_fail: bool) -> usize {
        let least = if would_fail {
            24_000
        } else if is_of_derivative {
            8_000
        } else {
            0
        };
        let needed = self.error_runs.max(self.plain_runs);
        least.max(5 * needed / 2).max(self.asked_runs + needed / 2)
    }

    /// The size to which a check that does not yet pass may grow, if it needs at least `least`.
    pub fn longer_check(&self, runs: usize, least: usize, noise_share: f64) -> Option<usize> {
        let most = least.max(3 * self.judging_runs(noise_share).max(self.error_runs));
        (runs < most).then(|| if runs < least { least } else { self.in_blocks(runs + runs / 3) })
    }

    /// Makes the next batch a check of given values, by the criteria that any program's estimates
    /// are held to.
    pub fn for_given_values(self) -> Self {
        Self { is_check: true, runs: self.least_check_runs(1.0, 0), checks: STRICT_CHECKS, ..self }
    }

    pub fn criteria(&self) -> Criteria {
        let is_strict = self.checks < STRICT_CHECKS && self.close_batches < STRICT_BATCHES;
        if is_strict { Criteria::STRICT } else { Criteria::CUSTOMARY }
    }

    /// Sizes the batch after a step from the moments that were `reached`; false means give up.
    pub fn advance(
        &mut self,
        reached: &Summary,
        forecast: &Summary,
        restrained: bool,
        simulations: usize,
    ) -> bool {
        let distance = reached.length(&reached.controlled);
        self.batches += 1;
        self.checks += usize::from(self.is_check);
        self.close_batches += usize::from(distance < Criteria::CUSTOMARY.overall);
        // Runs that went astray may have made the record seem nearer than it now does.
        let to_beat = |record: &Record| record.distance.max(reached.length(&record.deviation));
        self.record.take_if(|record| distance < 0.9 * to_beat(record));
        let batch = self.batches;
        let record = || Record { batch, deviation: reached.controlled.clone(), distance };
        let since_record = batch - self.record.get_or_insert_with(record).batch;
        let stalled = distance > 0.8 * std::mem::replace(&mut self.last_distance, distance);

        let [overall, each] = ESTIMATE_NOISE;
        let variance = forecast.noise(1).powi(2);
        let needed = (variance / overall.powi(2)).max(forecast.unexplained / each.powi(2));
        let (left, known) = (forecast.length(&forecast.controlled), forecast.runs as f64);
        // A batch should have a third of the variance of what it is expected to find.
        let mut wanted = 3.0 * variance / (left.powi(2) + variance / known.max(1.0));
        // A step that only noise kept short, and that gained little, needs a better derivative.
        let is_noisy = stalled && (!restrained || since_record > 3);
        let factor = if is_noisy {
            1.5
        } else if restrained {
            0.7
        } else {
            1.0
        };
        wanted = wanted.max(factor * self.runs as f64);
        let wanted = wanted
            .min((1.1 * needed - known).max(0.25 * needed))
            .min(if distance < Self::FAR * self.scale { needed } else { 0.25 * needed })
            as usize;

        // What the step leaves must fit into the criterion beside the noise.
        let most_left = self.criteria().overall - if stalled { 0.05 } else { 0.09 };
        let is_known = known >= 0.85 * needed || self.close_batches >= STRICT_BATCHES;
        self.is_check = is_known && left < most_left;
        let noise_share = if self.is_plain() { 1.0 } else { forecast.unexplained };
        self.runs = match self.is_check {
            true => self.in_blocks(self.judging_runs(noise_share) / 2),
            false if restrained && !is_noisy && distance > Self::LONG_WAY * self.scale => {
                wanted.max(self.rough_runs)
            }
            false => wanted.max(self.least_runs),
        };
        self.batches < MAX_BATCHES
            && since_record < PATIENCE
            && simulations < (BUDGET * self.parameters).max(LEAST_BUDGET) + 4 * self.asked_runs
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;

    /// A forecast of 50 independent statistics, which counts as so many runs.
    fn forecast(runs: usize, left: f64) -> Summary {
        let (unit, controlled) =
            (DMatrix::identity(50, 50), DVector::from_element(50, left / 50.0_f64.sqrt()));
        Summary {
            runs,
            deviation: controlled.clone(),
            controlled,
            covariance: unit.clone(),
            derivative: unit.clone(),
            derivative_noise: unit.clone(),
            residual: unit.clone(),
            information: unit,
            unexplained: 0.5,
            durations: Vec::new(),
        }
    }

    #[test]
    fn batches_stay_small_from_afar_and_grow_to_a_check() {
        let mut schedule = Schedule::of_size([50; 2], 2_000, 1.0);
        let steps = [
            (40.0, 0, 30.0),
            (10.0, 0, 4.0),
            (4.0, 0, 2.0),
            (0.6, 310, 0.0),
            (0.3, 1_100, 0.0),
            (0.1, 3_700, 0.0),
        ];
        let sizes = steps.map(|(distance, runs, left)| {
            assert!(
                !schedule.is_check
                    && schedule.advance(
                        &forecast(0, distance),
                        &forecast(runs, left),
                        left > 0.0,
                        0
                    )
            );
            schedule.runs / 10
        });
        assert_eq!((sizes, schedule.is_check), ([14, 10, 20, 93, 270, 125], true));
    }

    #[test]
    fn a_check_is_longer_where_runs_are_cheap_or_asked_for() {
        let cases = [(0, 0), (100, 0), (500, 0), (50_000, 0), (50_000, 4_990)];
        let runs = cases.map(|(changes, asked_runs)| {
            Schedule { asked_runs, ..Schedule::of_size([3; 2], changes, 1.0) }
                .least_check_runs(1.0, 0)
        });
        assert_eq!(runs, [3_000, 3_000, 2_000, 1_000, 5_000]);
    }

    #[test]
    fn a_search_that_gets_no_closer_ends() {
        let (mut schedule, far) = (Schedule::of_size([50; 2], 2_000, 1.0), forecast(0, 7.0));
        assert_eq!(
            (0..1000).take_while(|_| schedule.advance(&far, &far, true, 0)).count(),
            PATIENCE
        );
    }
}
