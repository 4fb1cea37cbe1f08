//! A grown network beside plain preferential attachment, and beside the real one.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::Run;

use crate::error::Error;
use crate::generate::{Schedule, grow_preferentially};
use crate::history::History;
use crate::structure::Structure;

/// The final networks.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Resemblance {
    /// The real one, if there is one.
    pub observed: Option<Structure>,
    /// The model's.
    pub model: Structure,
    /// That of preferential attachment with the same arrivals, and as many edges as the real one
    /// or else the model's.
    pub preferential: Structure,
}

impl Resemblance {
    /// Grows the preferential network on the schedule that `grown` had, and measures them all.
    pub fn new(
        grown: &[Event],
        schedule: &Schedule,
        real: Option<&History>,
        run: &Run,
    ) -> Result<Self, Error> {
        let real = real.map(History::edges);
        let preferential = grow_preferentially(real.unwrap_or(grown).len(), schedule, run)?;
        let measure = |edges| Structure::of(edges, run);
        let (observed, (model, preferential)) = run.install(|| {
            rayon::join(
                || real.map(measure),
                || rayon::join(|| measure(grown), || measure(&preferential)),
            )
        });
        Ok(Self { observed: observed.transpose()?, model: model?, preferential: preferential? })
    }
}
