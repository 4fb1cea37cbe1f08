//! How time and memory grow with the size of the work.

use anyhow::Result;

use super::harness::{Rounds, ours};
use super::job::Job;
use super::row::{Goal, Quantity, Row, count};

/// One kind of work at a large and a small size, on one thread.
pub struct Scaling {
    pub work: &'static str,
    /// What the sizes count.
    pub items: &'static str,
    pub sizes: [usize; 2],
    /// The most that the larger may cost, as a multiple of the smaller.
    pub most_cost: f64,
    /// The unit of the larger's peak memory, its bytes, and the most of them.
    pub memory: (Quantity, f64, f64),
}

impl Scaling {
    /// The rows of time and memory. `job` prepares the work of one size, which is `units` times the
    /// work that is shown. `check` sees the size and the result.
    pub fn rows(
        &self,
        rounds: u64,
        units: usize,
        job: impl Fn(usize) -> Result<Job>,
        check: impl Fn(usize, &serde_json::Value) -> Result<()>,
    ) -> [Row; 2] {
        let measure = || {
            let jobs = [job(self.sizes[0])?, job(self.sizes[1])?];
            let side = |k: usize| {
                let measurement = ours(&jobs[k], 1)?;
                check(self.sizes[k], &measurement.result)?;
                Ok(measurement)
            };
            Rounds::alternate(rounds, |_| side(0), |_| side(1))
        };
        let (rounds, Self { work, items, .. }) = (measure(), self);
        let ([large, small], (quantity, unit, most)) = (self.sizes.map(count), self.memory);
        [
            Row::new(
                format!("{work}: {large} {items} / {small}"),
                Quantity::Growth(self.sizes),
                Goal::AtMost(self.most_cost),
                rounds.clone().map(|rounds| rounds.cpu_ratio([units; 2], "")),
            ),
            Row::new(
                format!("{work}: peak memory at {large} {items}"),
                quantity,
                Goal::AtMost(most),
                rounds.and_then(|rounds| rounds.peak(unit)),
            ),
        ]
    }
}
