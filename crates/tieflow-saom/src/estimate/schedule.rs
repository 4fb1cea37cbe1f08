//! How many simulations each batch of a fit gets, and when to give up.

use crate::sample::BLOCK_SIZE;

const MAX_BATCHES: usize = 200;
/// The search gives up after this many batches that do not get a tenth closer.
const PATIENCE: usize = 20;
/// It also gives up once it has used as many simulations as this many checks, and at least this many.
const MAX_CHECKS: usize = 20;
const LEAST_BUDGET: usize = 60_000;

pub(super) struct Schedule {
    /// The size of the next batch.
    pub runs: usize,
    parameters: usize,
    /// The fewest runs of a check.
    least_check: usize,
    batches: usize,
    last_distance: f64,
    /// The overall ratio that counts as progress, and the batch that set it.
    record: (f64, usize),
}

impl Schedule {
    /// Beyond this overall ratio the search is far from the solution, and batches stay small.
    pub const FAR: f64 = 3.0;
    /// From within this, one more step is likely to pass the check.
    const NEAR: f64 = 0.25;

    /// `changes` are those observed in all variables and periods, to which a run's cost is proportional.
    pub fn new(parameters: usize, changes: usize, least_runs: usize) -> Self {
        let runs = Self::smallest(parameters);
        Self {
            runs,
            parameters,
            // Where runs cost little, more of them make the standard errors more precise.
            least_check: (1_000_000 / changes.max(1)).clamp(1_000, 3_000).max(least_runs),
            batches: 0,
            last_distance: f64::INFINITY,
            record: (f64::INFINITY, 0),
        }
    }

    fn smallest(parameters: usize) -> usize {
        (5 * parameters).max(100)
    }

    /// The overall ratio has a Monte Carlo error of `sqrt(parameters / runs)`, which this holds to 0.07.
    pub fn check_runs(&self) -> usize {
        (200 * self.parameters).max(self.least_check).next_multiple_of(BLOCK_SIZE)
    }

    /// Whether the next batch is large enough to judge convergence.
    pub fn is_check(&self) -> bool {
        self.runs >= self.check_runs()
    }

    /// The size to which a check of `runs` should grow when its Monte Carlo error is `excess`
    /// times the goal, unless it is done.
    pub fn longer_check(&self, runs: usize, excess: f64) -> Option<usize> {
        let longest = (2 * self.check_runs()).max(24_000);
        let wanted = (runs as f64 * excess.powi(2).clamp(1.25, 3.0)) as usize;
        (excess > 1.0 && runs < longest).then(|| wanted.next_multiple_of(BLOCK_SIZE).min(longest))
    }

    /// Sizes the batch after a step from an overall ratio of `distance`; false means give up.
    pub fn advance(&mut self, distance: f64, restrained: bool, simulations: usize) -> bool {
        self.batches += 1;
        if distance < 0.9 * self.record.0 {
            self.record = (distance, self.batches);
        }
        let stalled = distance > 0.8 * std::mem::replace(&mut self.last_distance, distance);

        // A step should cut the distance to a third, and the next batch must be able to detect the rest.
        let mut wanted = (4.5 * self.parameters as f64 / distance.powi(2)) as usize;
        if distance < Self::FAR {
            wanted = wanted.max(if stalled && !restrained { 2 * self.runs } else { self.runs });
        }
        let runs = wanted.min(4 * self.runs).max(Self::smallest(self.parameters));
        // A check only follows a large batch near the solution, whose own error would otherwise fail it.
        let pilot = self.check_runs() / 3;
        self.runs = if self.runs >= pilot && (distance < Self::NEAR || stalled) {
            self.check_runs()
        } else if 2 * runs > pilot {
            pilot
        } else {
            runs
        };

        self.batches < MAX_BATCHES
            && self.batches - self.record.1 < PATIENCE
            && simulations < (MAX_CHECKS * self.check_runs()).max(LEAST_BUDGET)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_stay_small_from_afar_and_grow_to_a_check() {
        let mut schedule = Schedule::new(52, 2_000, 0);
        let sizes = [40.0, 10.0, 2.0, 0.6, 0.3, 0.15, 0.1].map(|distance| {
            assert!(schedule.advance(distance, false, 0));
            schedule.runs
        });
        assert_eq!(sizes, [260, 260, 260, 650, 3466, 10_400, 10_400]);
        assert!(schedule.is_check());
    }

    #[test]
    fn a_check_is_longer_where_runs_are_cheap() {
        let runs = [0, 100, 500, 50_000].map(|changes| Schedule::new(3, changes, 0).check_runs());
        assert_eq!(runs, [3_000, 3_000, 2_000, 1_000]);
    }

    #[test]
    fn a_search_that_gets_no_closer_ends() {
        let mut schedule = Schedule::new(5, 2_000, 0);
        assert_eq!((0..1000).take_while(|_| schedule.advance(8.0, true, 0)).count(), PATIENCE);
    }
}
