//! Bins of positive whole numbers that widen geometrically.

use std::ops::RangeInclusive;

/// Bins from 1 that cover `largest`, each ending at about `ratio` times the end of the last.
pub(crate) fn geometric(largest: usize, ratio: f64) -> Vec<RangeInclusive<usize>> {
    let next = |bin: &RangeInclusive<usize>| {
        let first = bin.end() + 1;
        Some(first..=((*bin.end() as f64 * ratio) as usize).min(largest).max(first))
    };
    std::iter::successors(Some(1..=1), next).take_while(|bin| *bin.start() <= largest).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn bins_cover_each_number_once() {
        assert_eq!(super::geometric(11, 2.0), [1..=1, 2..=2, 3..=4, 5..=8, 9..=11]);
        assert_eq!(super::geometric(0, 2.0), []);
    }
}
