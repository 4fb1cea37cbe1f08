//! What follows a search that found no solution: other starts, and the profile of a high rate.

use super::errors::Convergence;
use super::result::Reason;
use super::search::Search;
use crate::sample::RunError;

/// A rate is suspected of having no finite estimate from this many times its default start on.
const HIGH_RATE: f64 = 3.0;
/// A profile compares a rate with one that is this many times lower.
const SPREAD: f64 = 3.0;
/// At each, the other parameters are solved to this overall ratio, in at most this many steps.
const SOLVED: f64 = 0.5;
const MOST_STEPS: usize = 25;

impl Search<'_> {
    /// Searches from a start and, if that fails, from the defaults.
    pub fn solve(&mut self, start: &[f64]) -> Result<Convergence, RunError> {
        let defaults = self.defaults;
        match super::search_twice(start, defaults, |start| self.run(start))? {
            Err(missed @ (_, Reason::TargetNotReached)) => {
                let unbounded = self.unbounded_rates()?;
                Ok(Err(if unbounded.is_empty() {
                    missed
                } else {
                    (unbounded, Reason::RateUnbounded)
                }))
            }
            outcome => Ok(outcome),
        }
    }

    /// The rates whose amount of change levels off short of its target, with all else solved.
    fn unbounded_rates(&mut self) -> Result<Vec<usize>, RunError> {
        let rates = self.short_rates(|k| HIGH_RATE * self.defaults[k]);
        let Some(point) = self.accepted.as_ref().filter(|_| !rates.is_empty()) else {
            return Ok(rates);
        };
        let (mut theta, mut shortfalls) = (point.theta.clone(), Vec::new());
        for share in [1.0 / SPREAD, 1.0] {
            rates.iter().for_each(|&k| theta[k] = share * self.ceiling(k));
            let Some((solved, found)) = self.shortfalls(&rates, theta)? else {
                return Ok(Vec::new());
            };
            theta = solved;
            shortfalls.push(found);
        }
        let levels_off = |&(place, _): &(usize, usize)| {
            let (low, high) = (shortfalls[0][place], shortfalls[1][place]);
            high > 2.0 * SOLVED && low - high < 0.5 * high
        };
        Ok(rates.into_iter().enumerate().filter(levels_off).map(|(_, k)| k).collect())
    }

    /// Solves for all else at the given rates. If that succeeds, gives the solution and how many
    /// standard deviations each rate's statistic is below its target there.
    #[expect(clippy::type_complexity, reason = "two lists")]
    fn shortfalls(
        &mut self,
        rates: &[usize],
        theta: Vec<f64>,
    ) -> Result<Option<(Vec<f64>, Vec<f64>)>, RunError> {
        self.aside(rates, |search| {
            let (mut theta, mut steps) = (Some(theta), 0);
            if !search.batches.free.is_empty() {
                let found = search.iterate(theta.take().unwrap_or_default(), |search, _| {
                    steps += 1;
                    let solved = search.accepted.as_ref().filter(|point| point.distance < SOLVED);
                    let solved = solved.map(|point| point.theta.clone());
                    Ok((solved.is_some() || steps == MOST_STEPS).then_some(solved))
                });
                theta = found?.flatten();
            }
            let Some(theta) = theta else { return Ok(None) };
            let ([mut sample], activity) =
                (search.batches.samples([&theta], false), search.activity());
            search.batches.extend(&mut sample, activity, 200)?;
            let summary = sample.summary();
            let found = rates.iter().map(|&k| summary.t_ratio(k).map_or(0.0, |t| -t)).collect();
            Ok(Some((theta, found)))
        })
    }
}
