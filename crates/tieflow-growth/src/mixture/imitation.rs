//! A network that is grown like an observed one.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::Run;

use super::Mixture;
use crate::error::Error;
use crate::generate::Network;
use crate::history::History;
use crate::limits;
use crate::stage::Stage;
use crate::structure::clustering;

/// The odds of closing are adjusted while the clustering is off by more than this factor.
const TOLERANCE: f64 = 1.5;
const MOST_ADJUSTMENTS: usize = 4;
/// No adjustment multiplies or divides those odds by more than this.
const LONGEST_STEP: f64 = 8.0;

/// A network that was grown like an observed one.
#[derive(Clone, Debug)]
pub struct Imitation {
    /// How the ends of the observed edges were chosen.
    pub mixture: Mixture,
    /// The departure from that mixture, if it missed the observed clustering.
    pub adjustment: Option<Adjustment>,
    /// The edges, with nodes numbered by birth.
    pub edges: Vec<Event>,
}

/// A change in the odds of closing a triangle, which brings the clustering nearer to that observed.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Adjustment {
    /// The factor of those odds.
    pub closing_factor: f64,
    /// The clustering without it.
    pub unadjusted_clustering: f64,
}

/// Fits the mixtures to a history, and grows a network whose edges come at the same times and bring
/// as many new sources and targets.
pub fn grow_like(history: &History, run: &Run) -> Result<Imitation, Error> {
    if history.edges.len() > limits::SIMULATED_EDGES {
        return Err(Error::TooManyEdges);
    }
    let (mixture, observed) = (Mixture::fit(history, 0, run)?, clustering(&history.edges, run)?);
    let grow = |ln_factor: f64| -> Result<_, Error> {
        let (mut adjusted, mut network) = (mixture.clone(), Network::default());
        adjusted.target.scale_closing(ln_factor.exp());
        let plan = history.edges.iter().map(|edge| edge.time).zip(history.newcomers());
        adjusted.grow(&mut network, plan, &mut Stage::Growth.stream(run.seed, 0), run)?;
        Ok((clustering(&network.edges, run)?, network.edges))
    };
    // Each network counts as having one more node in a triangle, which keeps the ratio finite.
    let least = (history.births.len().max(1) as f64).recip();
    let miss = |own: f64| ((observed + least) / (own + least)).ln();

    let (unadjusted_clustering, mut edges) = grow(0.0)?;
    let (mut last, mut ln_factor) = (miss(unadjusted_clustering), 0.0);
    let (mut best, mut adjustment) = (last.abs(), None);
    for _ in 0..MOST_ADJUSTMENTS {
        if best <= TOLERANCE.ln() {
            break;
        }
        // Triangles also come by chance, so clustering changes more slowly than the odds do.
        ln_factor += (1.5 * last).clamp(-LONGEST_STEP.ln(), LONGEST_STEP.ln());
        let (own, grown) = grow(ln_factor)?;
        last = miss(own);
        if last.abs() < best {
            (best, edges) = (last.abs(), grown);
            adjustment =
                Some(Adjustment { closing_factor: ln_factor.exp(), unadjusted_clustering });
        }
    }
    Ok(Imitation { mixture, adjustment, edges })
}
