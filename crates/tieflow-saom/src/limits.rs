//! Sizes past which input is refused.

/// Actors in a group.
pub const ACTORS: usize = 1_000_000;
/// Columns of a two-mode network.
pub const NODES: usize = 1_000_000;
/// Actors times the alters that a ministep must tell apart, to which a simulation's time is then
/// proportional.
pub const PAIRS: usize = 400_000_000;
/// Actors times alters, where every pair is stored or visited: in a table of covariates, or by a
/// check that otherwise takes a sample of the actors.
pub const STORED_PAIRS: usize = 25_000_000;
/// Waves in a panel.
pub const WAVES: usize = 50;
/// Steps from a behaviour's lowest score to its highest.
pub const BEHAVIOR_RANGE: usize = 100;
/// Opportunities for change per actor and period.
pub const RATE: f64 = 10_000.0;
/// The absolute value of a covariate or a parameter.
pub const MAGNITUDE: f64 = 1e15;
/// The fewest and the most simulations of a test.
pub const CHECK_RUNS: [usize; 2] = [100, 100_000];
/// The values of one statistic in a test of goodness of fit.
pub const GOF_VALUES: usize = 500;
/// The runs whose statistics are kept one by one.
pub const KEPT_RUNS: usize = 1_000_000;
/// The fewest and the most panels of a power study.
pub const PANELS: [usize; 2] = [2, 100_000];
/// The options of a variable that are listed for all actors, and the most for named ones.
pub const LISTED_OPTIONS: [usize; 2] = [200_000, 5_000_000];
/// The fewest and the most imputations of a fit.
pub const IMPUTATIONS: [usize; 2] = [2, 1_000];
/// Effects times periods, past which the test over time is left out. It costs their cube.
pub const TIME_DUMMIES: usize = 2_000;
/// The fewest and the most chains of a multilevel model.
pub const CHAINS: [usize; 2] = [2, 64];
/// The same for the effective draws that it is asked for.
pub const EFFECTIVE_DRAWS: [usize; 2] = [10, 20_000];
/// The same for the sweeps that a chain may be held to.
pub const SWEEPS: [usize; 2] = [200, 100_000_000];
/// The same for its free parameters. A sweep costs their cube for each group.
pub const POPULATION_PARAMETERS: [usize; 2] = [1, 200];
