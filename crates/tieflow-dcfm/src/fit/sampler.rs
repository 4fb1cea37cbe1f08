//! The chains of any variant.

use std::sync::Arc;

use ndarray::Array2;
use rayon::prelude::*;
use tieflow_stats::{Cancelled, Run, Stream};

use crate::error::{Error, require};
use crate::gibbs::{self, Known};
use crate::history::History;
use crate::louvain::{self, Graph};
use crate::model::{Model, Variant};
use crate::state::State;
use crate::{crossing, limits};

/// A chain with its data.
pub(super) enum Sampler {
    Paper(gibbs::Chain, Arc<gibbs::Data>),
    Crossing(crossing::Chain, Arc<crossing::Data>),
}

impl Sampler {
    /// Runs the first sweeps, under flatter preferences that sharpen to the model's.
    pub fn warm_up(
        &mut self,
        sweeps: usize,
        run: &Run,
        report: impl Fn(),
    ) -> Result<(), Cancelled> {
        match self {
            Self::Paper(chain, data) => chain.anneal(data, sweeps, run, report),
            Self::Crossing(chain, data) => (0..sweeps).rev().try_for_each(|left| {
                report();
                chain.sweep(data, (left as f64 / sweeps as f64).powi(3), run)
            }),
        }
    }

    /// Updates everything once. The paper's sampler counts each pair's steps together as it goes.
    pub fn sweep(&mut self, run: &Run) -> Result<Option<Array2<u32>>, Cancelled> {
        match self {
            Self::Paper(chain, data) => chain.sweep(data, run).map(Some),
            Self::Crossing(chain, data) => chain.sweep(data, 0.0, run).map(|()| None),
        }
    }

    pub fn state(&self) -> State {
        match self {
            Self::Paper(chain, _) => chain.state(),
            Self::Crossing(chain, _) => chain.state(),
        }
    }
}

impl Variant {
    /// Refuses held values that this variant cannot have.
    pub(super) fn check_held(self, model: &Model, known: Known) -> Result<(), Error> {
        let Model { crossing, stay, .. } = *model;
        if self != Self::Paper {
            let range = "at least 1e-12 to be held in another variant than the paper's";
            return require(!known.crossing || crossing >= 1e-12, "crossing", crossing, range);
        }
        let range = "0 to be held in the paper's variant";
        require(!known.crossing || crossing == 0.0, "crossing", crossing, range)?;
        require(!known.stay || stay == 0.0, "stay", stay, range)
    }
}

/// The contexts from which a chain starts, unless it is of the paper's model.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// As many of Louvain's groups as the model has contexts, in each of so many windows of time.
    Windows(usize),
    /// The same, and the chain holds them, with nobody away.
    HeldWindows(usize),
    /// Louvain's own groups, however many, and the chain holds them.
    Baseline,
}

/// What is sampled.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plan {
    pub variant: Variant,
    pub model: Model,
    pub known: Known,
    pub start: Start,
}

impl Plan {
    /// A chain for each stream.
    pub fn chains(
        &self,
        history: &History,
        streams: Vec<Stream>,
        run: &Run,
    ) -> Result<Vec<Sampler>, Cancelled> {
        let Self { variant, model, known, start } = *self;
        if variant == Variant::Paper {
            let model = Model { crossing: 0.0, stay: 0.0, ..model };
            let data = Arc::new(gibbs::Data::new(history, &model));
            let chain =
                |own| Sampler::Paper(gibbs::Chain::new(&data, &model, known, own), data.clone());
            return Ok(streams.into_iter().map(chain).collect());
        }
        let data =
            Arc::new(crossing::Data::new(history, &model, variant == Variant::Varying, run)?);
        let chain = |mut stream: Stream| {
            let (windows, contexts) = match start {
                Start::Windows(windows) | Start::HeldWindows(windows) => (
                    crossing::groups_by_window(history, &model, windows, &mut stream, run)?,
                    model.contexts,
                ),
                Start::Baseline => {
                    let graph = Graph::new(history.ids.len(), &history.links);
                    let groups = graph.louvain(1.0, &mut stream, run)?;
                    // Those without links join some group, and so do the smallest of very many.
                    let linked = (0..groups.len()).filter(|&actor| graph.is_linked(actor));
                    let count =
                        louvain::count(&linked.map(|actor| groups[actor]).collect::<Vec<_>>());
                    let count =
                        count.clamp(1, limits::CONTEXT_SUMS / history.segments(&model).count());
                    (vec![graph.merge(groups, count, 1.0, run)?], count)
                }
            };
            let chain =
                crossing::Chain::new(&data, &Model { contexts, ..model }, known, &windows, stream);
            let chain = match start {
                Start::Windows(_) => chain,
                Start::HeldWindows(_) => chain.holding_contexts().without_absence(),
                Start::Baseline => chain.holding_contexts(),
            };
            Ok(Sampler::Crossing(chain, data.clone()))
        };
        streams.into_par_iter().map(chain).collect()
    }
}
