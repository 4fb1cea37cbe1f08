//! Sizes past which input is refused, or a sample is scored.

/// The fewest edges, gaps or nodes that anything is estimated from.
pub const FEWEST: usize = 10;
/// The days that a record or a simulation may span.
pub const DAYS: f64 = 100_000.0;
/// Seconds since 1970 beyond this, the year 5138, are taken for another unit and refused.
pub const SECONDS: f64 = 1e11;
/// The edges of a simulation, counting those that a node cannot make because it knows everyone.
pub const SIMULATED_EDGES: usize = 50_000_000;
/// The simulations of a forecast.
pub const FORECAST_RUNS: usize = 10_000;
/// The horizon of an adaptive forecast, as a multiple of the record before the cut.
pub const HORIZON: f64 = 100.0;
/// The nodes that a ranking lists, unless more are asked for.
pub const LISTED_NODES: usize = 20;

/// Hops are exact while their searches would follow at most this many arcs.
pub const HOP_ARCS: f64 = 4e9;
/// Closing is exact while there are at most this many edges between existing nodes,
pub const CLOSING_EDGES: f64 = 1e6;
/// and they close at most this many triangles,
pub const CLOSING_TRIANGLES: f64 = 2e6;
/// and their sources have at most this many two-paths in all.
pub const CLOSING_TWO_PATHS: f64 = 2e10;
/// Closing is not fitted if the lesser degrees of the edges' ends sum to more than this. Common
/// friends must be counted for every edge, in the sample or not.
pub const CLOSING_LOOK_UPS: f64 = 5e9;
/// Past a limit, the sample is this share of what the limit allows,
pub const SAMPLE_SHARE: f64 = 0.25;
/// but at least this many edges.
pub const SMALLEST_SAMPLE: usize = 1000;

/// The distances of a whole network are measured from at most this many nodes.
pub const DISTANCE_SOURCES: usize = 200;
