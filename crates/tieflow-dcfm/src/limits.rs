//! Sizes past which a run is refused, or a measure is estimated.

/// Actors of a simulation, and its contexts.
pub const ACTORS: usize = 20_000_000;
/// Steps of a simulation, and its replicates.
pub const STEPS: usize = 1_000_000;
/// The largest Poisson mean. Every weight then fits an `f64` exactly.
pub const MEAN_WEIGHT: f64 = 1e15;
/// Expected meetings, over all steps and replicates.
pub const MEETINGS: f64 = 1e10;
/// Actors, contexts and live links, summed over all steps and replicates.
pub const VISITS: f64 = 1e11;
/// Live links at one time, by a rough estimate.
pub const LINKS: f64 = 5e7;
/// Path lengths are exact while linked actors times links is at most this. Beyond it, they start
/// from a random sample of this many over the number of links.
pub const PATH_WORK: usize = 100_000_000;
/// The smallest such sample.
pub const PATH_SOURCES: usize = 32;

/// Actors of a fit.
pub const FIT_ACTORS: usize = 100_000;
/// Those of a fit of the paper's model, and of any fit that keeps a number for every pair.
pub const PAIRED_ACTORS: usize = 3_000;
/// Steps of a fit.
pub const FIT_STEPS: usize = 20_000;
/// The steps that spells overlap after their first, summed over the spells.
pub const SPELL_STEPS: usize = 5_000_000;
/// Actors times blocks of a fit of the paper's model.
pub const FIT_CONTEXT_DRAWS: usize = 1_000_000;
/// The work of its sweep: in each block, actors × (actors + 10 × contexts).
pub const SWEEP_WORK: usize = 200_000_000;
/// Past this work, the paper's model is fitted only if it is asked for.
pub const TRIAL_WORK: usize = 20_000_000;
/// Actors times blocks of the other variants. Each step with arrivals begins a block in this count.
pub const ACTOR_SEGMENTS: usize = 10_000_000;
/// Their contexts times blocks, counted likewise.
pub const CONTEXT_SUMS: usize = 250_000;
/// The draws of friendliness that are kept of more than [`PAIRED_ACTORS`], over all actors and chains.
pub const FRIENDLINESS_DRAWS: usize = 8_000_000;
/// Ordered pairs of actors, times the chains, each of which counts their steps together.
pub const CHAIN_PAIRS: usize = 75_000_000;
/// The states that a round keeps for the predictive checks take about this much memory at most.
pub const STATE_BYTES: usize = 128 << 20;
/// Chains of a fit.
pub const CHAINS: usize = 64;
