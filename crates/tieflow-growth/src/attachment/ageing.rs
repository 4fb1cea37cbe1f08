//! The total weight of all nodes on each day, when a weight has a factor of age.
//!
//! A sum over all birth cohorts on each day would cost the square of the days. But the weight of old
//! cohorts is a smooth function of the day, so it is summed on a few days of a period and
//! interpolated between them. Each level has periods twice as long as the last, and the cohorts that
//! are one to three of its periods old. The relative error is under 1e-8 for `age^tau`.

use std::array::from_fn;
use std::f64::consts::PI;
use std::ops::Range;

use crate::numeric::jet::Jet;
use crate::numeric::total::Total;

/// The days in a period of the first level.
const SHORTEST: usize = 32;
/// The days of a period on which the weight is summed.
const POINTS: usize = 16;

/// How to interpolate within the periods of one length.
pub(super) struct Level {
    /// The whole days nearest to the Chebyshev points.
    points: [usize; POINTS],
    /// For each day of a period, Lagrange's weight of each point.
    weights: Vec<[f64; POINTS]>,
}

impl Level {
    /// The levels for a record whose last day has this number.
    pub fn all(last_day: usize) -> Vec<Self> {
        (0..)
            .map(|k| SHORTEST << k)
            .take_while(|days| 2 * days <= last_day)
            .map(Self::new)
            .collect()
    }

    /// Whether levels are cheaper than plain sums, given that each end of an edge changes each point.
    pub fn pays(days: usize, edges: usize) -> bool {
        days * days / 2 > 2 * POINTS * edges
    }

    fn new(days: usize) -> Self {
        let points = from_fn(|k| {
            let share = (1.0 - (PI * k as f64 / (POINTS - 1) as f64).cos()) / 2.0;
            ((share * (days - 1) as f64).round() as usize).clamp(k, days - POINTS + k)
        });
        let lagrange = |day: usize, own: f64| -> f64 {
            let others = points.iter().map(|&point| point as f64).filter(|&point| point != own);
            others.map(|point| (day as f64 - point) / (own - point)).product()
        };
        let weights = (0..days).map(|day| points.map(|own| lagrange(day, own as f64))).collect();
        Self { points, weights }
    }
}

/// A level's present period.
#[derive(Clone)]
struct Period<const N: usize> {
    first_day: usize,
    cohorts: Range<usize>,
    /// Their weight on each of its points.
    sums: [Jet<N>; POINTS],
}

/// The cohorts' weights as the days pass. A cohort is a place among the days that have edges.
pub(super) struct Ageing<'a, const N: usize> {
    /// The number of each of those days.
    days: &'a [u32],
    levels: &'a [Level],
    periods: Vec<Period<N>>,
    by_age: Vec<Jet<N>>,
    /// Each cohort's weight, without the factor of age.
    masses: Vec<Jet<N>>,
    /// The first cohort that is in no level.
    young: usize,
}

impl<'a, const N: usize> Ageing<'a, N> {
    pub fn new(days: &'a [u32], levels: &'a [Level], factor: impl Fn(f64) -> Jet<N>) -> Self {
        // The last period may run past the record.
        let oldest = days.last().map_or(0, |&day| day as usize + 1)
            + levels.last().map_or(0, |level| level.weights.len());
        let factors = (1..=oldest).map(|age| factor(age as f64));
        let unused = Period { first_day: 0, cohorts: 0..0, sums: [Jet::ZERO; POINTS] };
        Self {
            days,
            levels,
            periods: vec![unused; levels.len()],
            by_age: std::iter::once(Jet::ZERO).chain(factors).collect(),
            masses: vec![Jet::ZERO; days.len()],
            young: 0,
        }
    }

    /// The factor of a cohort's age on the day of another.
    #[inline]
    pub fn factor(&self, cohort: usize, today: usize) -> Jet<N> {
        self.by_age[(self.days[today] + 1 - self.days[cohort]) as usize]
    }

    #[inline]
    pub fn add(&mut self, cohort: usize, mass: Jet<N>) {
        self.masses[cohort] += mass;
        if cohort < self.young
            && let Some(level) = self.periods.iter().position(|own| own.cohorts.start <= cohort)
        {
            self.add_to_level(level, cohort, mass);
        }
    }

    fn add_to_level(&mut self, level: usize, cohort: usize, mass: Jet<N>) {
        let period = &mut self.periods[level];
        let by_day = &self.by_age[period.first_day + 1 - self.days[cohort] as usize..];
        for (sum, &point) in period.sums.iter_mut().zip(&self.levels[level].points) {
            *sum += mass * by_day[point];
        }
    }

    /// The weight of the cohorts before today's. The days must be asked for in order.
    pub fn total(&mut self, today: usize) -> Total<N> {
        let (day, days, mut total) = (self.days[today] as usize, self.days, Total::ZERO);
        for (k, level) in self.levels.iter().enumerate() {
            let length = level.weights.len();
            let first_day = day - day % length;
            if self.periods[k].first_day != first_day {
                let older = |length: usize| {
                    days.partition_point(|&born| born as usize + length < day - day % length)
                };
                let cohorts = older(2 * length)..older(length);
                self.periods[k] =
                    Period { first_day, cohorts: cohorts.clone(), sums: [Jet::ZERO; POINTS] };
                cohorts.for_each(|cohort| self.add_to_level(k, cohort, self.masses[cohort]));
            }
            let points = self.periods[k].sums.iter().zip(&level.weights[day - first_day]);
            total = total.plus(points.map(|(&sum, &weight)| sum * weight).sum());
        }
        self.young = self.periods.first().map_or(0, |period| period.cohorts.end);
        let weight = |cohort: usize| self.masses[cohort] * self.factor(cohort, today);
        (self.young..today).map(weight).fold(total, Total::plus)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn levels_give_the_plain_sum_and_its_derivatives() {
        let mut stream = tieflow_stats::stream(1, 0, 0);
        let days: Vec<u32> =
            (0..3000).filter(|day| day % 700 < 500 && stream.random_bool(0.5)).collect();
        let levels = Level::all(2999);
        for tau in [-5.0, -0.7, 0.4, 5.0] {
            let factor = |age| Jet::parameters([tau])[0].power_of(age);
            let mut both = [&levels[..], &[]].map(|levels| Ageing::new(&days, levels, factor));
            for today in 0..days.len() {
                // Days may be passed over, as those before the held-out edges are.
                if !(200..400).contains(&today) {
                    let [fast, plain] = both.each_mut().map(|ageing| ageing.total(today).sum());
                    assert!((fast - plain).value.abs() <= 1e-8 * plain.value, "{tau} {today}");
                    assert!((fast - plain).hessian[0][0].abs() <= 1e-6 * plain.value);
                }
                for cohort in [today, stream.random_range(0..=today), 0] {
                    let mass = Jet::constant(stream.random());
                    both.iter_mut().for_each(|ageing| ageing.add(cohort, mass));
                }
            }
        }
    }
}
