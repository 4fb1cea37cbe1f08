//! Sizes past which input is refused, or a measure is estimated.

/// Circle links. Only [`TieRule::All`](crate::TieRule::All) makes more than four for each record.
pub const LINKS: u64 = 1_000_000_000;
/// An ego's distinct links beyond those four, summed over the egos. Each takes about 30 bytes.
pub const DISTINCT_LINKS: u64 = 10_000_000;
/// Two-paths of the aggregated graph: the sum of its squared degrees.
pub const TWO_PATHS: u64 = 100_000_000_000;
/// Betweenness is exact while nodes times edges is at most this. Beyond it, it starts from a random
/// sample of this many over the number of edges.
pub const BETWEENNESS_WORK: usize = 200_000_000;
/// The smallest such sample.
pub const BETWEENNESS_SOURCES: usize = 32;
/// Shuffles of each kind in a permutation test.
pub const SHUFFLES: usize = 1_000_000;
