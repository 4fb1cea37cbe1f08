//! A grid whose interval the times cannot spell, as minutes cannot spell 20 seconds.

use super::EventLog;

/// Pauses that differ by this share are equal, however many digits the times have.
const CLOSE: f64 = 0.02;
/// Fewer pauses than this may be alike by chance.
const FEWEST: usize = 10;

/// The interval at which contacts were logged, where rounding has made its pauses unequal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RoundedGrid {
    pub interval: f64,
    /// The longest of those pauses less the shortest.
    spread: f64,
}

impl EventLog {
    /// How much longer than a step a pause may seem, as the times are rounded fractions.
    pub fn rounding(&self) -> f64 {
        self.rounded_grid.filter(|_| !self.has_ends()).map_or(0.0, |grid| grid.spread)
    }

    /// The error of a difference between two times that comes from their being `f64`.
    pub(super) fn float_error(&self) -> f64 {
        let ends = self.events.first().into_iter().chain(self.events.last());
        4.0 * f64::EPSILON * ends.map(|event| event.time.abs()).fold(0.0, f64::max)
    }

    /// The last decimal place of the times: 1 if they are whole, and 0 if they have over nine.
    pub(super) fn last_place(&self) -> f64 {
        let is_whole = |time: f64| (time - time.round()).abs() <= 2.0 * f64::EPSILON * time.abs();
        let mut scales = (0..=9).map(|decimals| 10_f64.powi(decimals));
        let scale = scales.find(|scale| self.events.iter().all(|e| is_whole(e.time * scale)));
        scale.map_or(0.0, f64::recip)
    }

    /// The shortest pauses are one interval if they are many, close together, and apart from the rest.
    pub(super) fn find_rounded_grid(&self) -> Option<RoundedGrid> {
        if self.has_ends() || self.events.iter().all(|event| event.time as i64 as f64 == event.time)
        {
            return None;
        }
        let (pauses, place, error) = (self.pauses(), self.last_place(), self.float_error());
        // A fifth of the pauses or more are on a grid, so the first decile is.
        let usual = *pauses.get(pauses.len() / 10)?;
        let width = error + (CLOSE * usual).max(if usual > 1.5 * place { place } else { 0.0 });
        let up_to = |limit: f64| pauses.partition_point(|&pause| pause <= limit);
        let (first, end) = (up_to(usual - width - error), up_to(usual + width));
        let alike = pauses.get(first..end)?;
        let (least, most) = (*alike.first()?, *alike.last()?);
        let strays = first + up_to(1.25 * least).saturating_sub(end);
        let is_grid = alike.len() >= FEWEST.max(pauses.len() / 5).max(50 * strays);
        if !is_grid || most == least || most - least > width {
            return None;
        }
        // The interval gets no more digits than the mean of the pauses supports.
        let (count, spread) = (alike.len() as f64, most - least + error);
        let mean = least + alike.iter().map(|pause| pause - least).sum::<f64>() / count;
        let is_close = |tidy: &f64| (tidy - mean).abs() <= error + 0.5 * spread / count.sqrt();
        let mut tidy = (0..17).filter_map(|digits| format!("{mean:.digits$e}").parse().ok());
        Some(RoundedGrid { interval: tidy.find(is_close)?.max(least - error), spread })
    }
}
