//! Random streams that depend on what is being drawn, never on the thread that draws it.

/// The generator behind every random draw.
pub type Stream = rand_pcg::Pcg64;

/// The seed of a run for which none is given.
pub const DEFAULT_SEED: u64 = 1;

/// The stream of draw number `index` in stage `stage` of a seeded run.
pub fn stream(seed: u64, stage: u64, index: u64) -> Stream {
    // PCG streams from similar states are correlated, so every word is hashed.
    let key = mix(mix(mix(seed) ^ stage) ^ index);
    let wide = |high: u64| u128::from(mix(high)) << 64 | u128::from(mix(!high));
    Stream::new(wide(key), wide(key ^ mix(index)))
}

/// One step of SplitMix64 (Steele, Lea and Flood 2014).
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::RngExt;

    use super::*;

    #[test]
    fn each_coordinate_gives_its_own_stream() {
        let first = |k: u64| stream(k % 10, k / 10 % 10, k / 100).random::<u64>();
        assert_eq!((0..1000).map(first).collect::<HashSet<_>>().len(), 1000);
    }

    #[test]
    fn neighbouring_streams_are_uncorrelated() {
        let first = |index| stream(1, 0, index).random::<f64>() - 0.5;
        let runs = 40_000;
        let sum: f64 = (0..runs).map(|index| 12.0 * first(index) * first(index + 1)).sum();
        assert!(sum.abs() < 4.0 * (runs as f64).sqrt());
    }
}
