//! Numbers that look like undeclared codes for missing.

use std::collections::HashMap;

/// How often each number occurs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frequencies(HashMap<u64, usize>);

impl Extend<f64> for Frequencies {
    fn extend<I: IntoIterator<Item = f64>>(&mut self, values: I) {
        for value in values.into_iter().filter(|value| !value.is_nan()) {
            *self.0.entry((value + 0.0).to_bits()).or_default() += 1;
        }
    }
}

impl FromIterator<f64> for Frequencies {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut frequencies = Self::default();
        frequencies.extend(values);
        frequencies
    }
}

/// Whether a number is written as surveys write their long codes: 77, 888, 98, 9997 or 999.9.
fn is_long_code(value: f64) -> bool {
    let digits = value.to_string().into_bytes();
    if value > 99.0 && digits.iter().all(|digit| b"9.".contains(digit)) {
        return true;
    }
    let [first, middle @ .., last] = &digits[..] else { return false };
    let is_run = (b'6'..=b'9').contains(first) && middle.iter().all(|digit| digit == first);
    is_run && (last == first || *first == b'9' && *last >= b'5')
}

impl Frequencies {
    /// Keeps only some of the numbers.
    pub fn retain(&mut self, is_kept: impl Fn(f64) -> bool) {
        self.0.retain(|&value, _| is_kept(f64::from_bits(value)));
    }

    /// Counts in those of another column or wave.
    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&value, count)| *self.0.entry(value).or_default() += count);
    }

    /// The distinct numbers, in ascending order.
    pub fn values(&self) -> Vec<f64> {
        let mut values: Vec<_> = self.0.keys().copied().map(f64::from_bits).collect();
        values.sort_unstable_by(f64::total_cmp);
        values
    }

    /// The numbers that stand apart from the others as codes for missing do, in ascending order.
    /// Among `measurements` of actors, so does a 0 or any number that is very far out. Of pairs,
    /// those say that there is nothing, or a great deal.
    pub fn suspect_codes(&self, are_measurements: bool) -> Vec<f64> {
        let all = self.values();
        let is_negative_code =
            |&v: &f64| v.fract() == 0.0 && (-9.0..0.0).contains(&v) || is_long_code(-v);
        let mirrored = |values: &[f64]| values.iter().rev().map(|value| -value).collect::<Vec<_>>();
        let is_far_below = are_measurements
            && all.len() > 2
            && all[0] < 0.0
            && is_outlier(&mirrored(&all[1..]), &[-all[0]]);
        let low = all.iter().take_while(|value| is_negative_code(value)).count();
        let low = low.max(usize::from(is_far_below));
        let is_high_code = |v: &&f64| is_long_code(**v) || [7.0, 8.0, 9.0].contains(*v);
        let high = all.len() - all[low..].iter().rev().take_while(is_high_code).count();

        // The codes are the largest run at either end that stands apart.
        let high = (high.max(low + 1)..all.len())
            .find(|&k| is_above(&all[low..k], &all[k..], are_measurements));
        let high = high.or_else(|| {
            (low + 2..all.len()).find(|&k| are_measurements && is_outlier(&all[low..k], &all[k..]))
        });
        let high = high.unwrap_or(all.len());
        let low =
            (1..=low.min(high.max(1) - 1)).rfind(|&k| self.are_below(&all[..k], &all[k..high]));
        let low = low.unwrap_or(0);
        let zero =
            are_measurements && all.get(low) == Some(&0.0) && is_zero_apart(&all[low + 1..high]);
        [&all[..low + usize::from(zero)], &all[high..]].concat()
    }

    /// Whether some negative numbers are codes beside the `rest`.
    fn are_below(&self, codes: &[f64], rest: &[f64]) -> bool {
        let (code, lowest, highest) = (codes[codes.len() - 1], rest[0], rest[rest.len() - 1]);
        let range = highest - lowest;
        // A scale such as -2 to 2, or a contrast such as -3, -1, 1 and 3.
        let is_scale =
            code == -1.0 && codes[0] == -(codes.len() as f64) && highest <= -2.0 * codes[0];
        let is_mirrored = highest > 0.0 && rest.iter().all(|v| *v == 0.0 || codes.contains(&-v));
        match codes {
            _ if lowest < 0.0 => lowest - code >= range.max(4.0),
            [_] if is_scale && lowest == 0.0 && range > 0.0 => {
                // On a scale of three or four points, each has its share.
                let (own, all) = (self.0[&code.to_bits()], self.0.values().sum::<usize>());
                (own as f64) < 0.6 * all as f64 / (range + 2.0)
            }
            [_] if is_scale && range > 0.0 => true,
            _ => !is_scale && !is_mirrored,
        }
    }
}

/// Whether numbers that are written as codes lie far enough above the `rest`.
fn is_above(rest: &[f64], codes: &[f64], are_measurements: bool) -> bool {
    let (code, lowest, highest) = (codes[0], rest[0], rest[rest.len() - 1]);
    let (gap, range) = (code - highest, highest - lowest);
    // A count may well skip a number, but a scale from 1 that has all its points does not.
    let is_whole = rest.len() > 1 && rest.windows(2).all(|two| two[1] - two[0] == 1.0);
    let is_scale = is_whole && lowest == 1.0;
    let is_far_from_count = is_whole && lowest == 0.0 && are_measurements && gap >= 4.0;
    match code {
        9.0 => gap >= range.max(4.0) || is_scale && gap >= 2.0 || is_far_from_count,
        8.0 => (is_scale && gap >= 2.0 || is_far_from_count) && highest >= 3.0,
        7.0 => (is_scale && gap >= 2.0 || is_far_from_count) && highest >= 3.0 && codes.len() > 1,
        _ => gap >= (range / 2.0).max(20.0),
    }
}

/// Whether a few whole numbers of any kind lie far above a short scale.
fn is_outlier(scale: &[f64], codes: &[f64]) -> bool {
    let range = scale[scale.len() - 1] - scale[0];
    codes.len() <= 2
        && range <= 10.0
        && codes[0] - scale[scale.len() - 1] >= (5.0 * range).max(30.0)
        && scale.iter().chain(codes).all(|value| value.fract() == 0.0)
}

/// Whether 0 is far from some positive values, as it is from heights or ages.
fn is_zero_apart(rest: &[f64]) -> bool {
    let [lowest, .., highest] = *rest else { return false };
    let widest = rest.windows(2).map(|two| two[1] - two[0]).fold(0.0, f64::max);
    lowest >= 4.0 && lowest >= 4.0 * widest && 2.0 * lowest >= highest - lowest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(values: impl IntoIterator<Item = i32>) -> Vec<f64> {
        values.into_iter().map(f64::from).collect::<Frequencies>().suspect_codes(true)
    }

    #[test]
    fn a_code_stands_apart_from_the_values() {
        assert_eq!(codes([1, 2, 9]), [9.0]);
        assert_eq!(codes((1..=7).chain([9])), [9.0]);
        assert_eq!(codes([1, 2, 3, 8, 9]), [8.0, 9.0]);
        assert_eq!(codes([1, 2, 3, 4, 7, 8, 9]), [7.0, 8.0, 9.0]);
        assert_eq!(codes((0..=5).chain([9])), [9.0]);
        assert_eq!(codes((0..=3).chain([8])), [8.0]);
        assert_eq!(codes((1..=5).chain([-100])), [-100.0]);
        for code in [999.99, -999.9] {
            assert_eq!(Frequencies::from_iter([1.0, 2.0, 5.0, code]).suspect_codes(true), [code]);
        }
        assert_eq!(codes([12, 18, 98, 99]), [98.0, 99.0]);
        assert_eq!(codes((1..=9).chain([88, 9_999_999])), [88.0, 9_999_999.0]);
        assert_eq!(codes((1..=5).chain([55])), [55.0]);
        assert_eq!(codes([0, 5000, -9]), [-9.0]);
        assert_eq!(codes([-2, 2, -9]), [-9.0]);
        assert_eq!(codes([-2, -1, 0, 1, 2, -99]), [-99.0]);
        assert_eq!(codes([0, 50, -1]), [-1.0]);
        assert_eq!(codes([-2, -1, 1, 2, 3, 4, 5]), [-2.0, -1.0]);
        assert_eq!(codes((150..180).chain([0, -9])), [-9.0, 0.0]);
        assert_eq!(codes([0, 1].repeat(14).into_iter().chain([-1, -1])), [-1.0]);
    }

    #[test]
    fn scales_and_counts_have_no_codes() {
        for values in [
            &[0, 6, 9][..],
            &[0, 1, 2, 3, 4, 5, 6, 9],
            &[20, 85, 99],
            &[18, 60, 80, 97, 99],
            &[-6, 6, -9, 9],
            &[6, 7, 8, 9],
            &[1, 2, 3, 4, 5, 7],
            &[1, 2, 3, 4, 5, 6, 7, 8, 9],
            &[9, 10, 11],
            &[-1, 0, 1],
            &[-1, 0, 1, 2],
            &[-2, -1, 0, 3],
            &[-3, -1, 1, 3],
            &[-1, 1],
            &[0, 5, 10, 20],
            &[0, 100],
            &[-5, -4, -3],
            &[9],
            &[],
        ] {
            assert_eq!(codes(values.iter().copied()), [0.0; 0], "{values:?}");
        }
    }
}
