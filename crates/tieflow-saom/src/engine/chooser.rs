//! An actor's choice of one tie to change.
//!
//! Creating the tie to `j` has the weight `exp(sum_k theta_k c_k(j))`, where `c_k` is effect `k`'s
//! contribution; dissolving it has the reciprocal; and changing nothing has weight one.
//!
//! The score of effect `k` is `sum_j r_j c_k(j)`, where the *residual* `r_j` is the outcome for
//! `j` less its probability, negated for a dissolution.

use fearless_simd::{Level, Simd};
use tieflow_graph::Digraph;
use tieflow_stats::Stream;

use super::dense::DenseChooser;
use super::lanes::dispatch;
use super::plan::{AlterPlan, Plan};
use super::sparse::SparseChooser;
use crate::data::Restrictions;
use crate::model::backend::Changed;
use crate::state::{Ego, State};

pub(super) struct TieChooser<'p> {
    /// The vector instructions of the processor at hand.
    level: Level,
    backend: Either<'p>,
}

enum Either<'p> {
    Dense(Box<DenseChooser<'p>>),
    Sparse(Box<SparseChooser<'p>>),
}

/// Does the same with either chooser.
macro_rules! either {
    ($backend:expr, $chooser:ident => $action:expr) => {
        match $backend {
            Either::Dense($chooser) => $action,
            Either::Sparse($chooser) => $action,
        }
    };
}

/// What a back end must do. The generic steps are inlined into one function for each
/// set of vector instructions.
pub(super) trait Chooser {
    fn reset(&mut self, period: usize, state: &State);
    fn refresh(&mut self, state: &State, node: usize, changed: Changed);
    fn weigh<S: Simd>(&mut self, simd: S, ego: &Ego, restrictions: &Restrictions);
    fn probability(&self, choice: Option<usize>) -> f64;
    fn draw<S: Simd>(&self, simd: S, stream: &mut Stream) -> Option<usize>;
    fn score<S: Simd>(&mut self, simd: S, ego: &Ego, choice: Option<usize>);
    fn flush(&mut self, state: &State, scores: &mut [f64]);
}

fn choose(
    level: Level,
    chooser: &mut impl Chooser,
    ego: &Ego,
    restrictions: &Restrictions,
    stream: Option<&mut Stream>,
    scored: bool,
) -> Option<usize> {
    dispatch!(level, simd => {
        chooser.weigh(simd, ego, restrictions);
        let choice = chooser.draw(simd, stream?);
        if scored {
            chooser.score(simd, ego, choice);
        }
        choice
    })
}

impl<'p> TieChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, state: &State) -> Self {
        let backend = match &plan.alters {
            AlterPlan::Dense(own) => Either::Dense(DenseChooser::new(plan, own, state).into()),
            AlterPlan::Sparse(own) => Either::Sparse(SparseChooser::new(plan, own, state).into()),
        };
        Self { level: Level::new(), backend }
    }

    /// Its back end, if that is the dense one.
    #[inline(always)]
    pub fn dense(&mut self) -> Option<&mut DenseChooser<'p>> {
        if let Either::Dense(chooser) = &mut self.backend { Some(chooser) } else { None }
    }

    /// Starts one of the group's periods.
    pub fn reset(&mut self, period: usize, state: &State) {
        either!(&mut self.backend, chooser => chooser.reset(period, state))
    }

    /// Follows a change in a node's degrees or behaviour. The node may be of the other mode.
    #[inline(always)]
    pub fn refresh(&mut self, state: &State, node: usize, changed: Changed) {
        either!(&mut self.backend, chooser => chooser.refresh(state, node, changed))
    }

    /// Takes who is likely to act next, whose ties a large network can meanwhile fetch from memory.
    /// A conditional period also looks at those at its start.
    #[inline(always)]
    pub fn expect(&mut self, actor: usize, ties: &Digraph, start: &Digraph) {
        if let Either::Sparse(chooser) = &mut self.backend {
            chooser.expect(actor, ties, start);
        }
    }

    /// Weighs all of ego's options.
    pub fn weigh(&mut self, ego: &Ego, restrictions: &Restrictions) {
        self.choose(ego, restrictions, None, false);
    }

    /// Weighs them and, given a stream, draws the alter whose tie is toggled, if any. If `scored`,
    /// it then does what [`score`](Self::score) does.
    #[inline(always)]
    pub fn choose(
        &mut self,
        ego: &Ego,
        restrictions: &Restrictions,
        stream: Option<&mut Stream>,
        scored: bool,
    ) -> Option<usize> {
        either!(&mut self.backend, chooser => choose(self.level, &mut **chooser, ego, restrictions, stream, scored))
    }

    /// The probability of toggling the tie to an alter, or of changing nothing.
    pub fn probability(&self, choice: Option<usize>) -> f64 {
        either!(&self.backend, chooser => chooser.probability(choice))
    }

    /// Records the scores of a choice. It uses up the weights.
    pub fn score(&mut self, ego: &Ego, choice: Option<usize>) {
        either!(&mut self.backend, chooser => dispatch!(self.level, simd => chooser.score(simd, ego, choice)))
    }

    /// Adds the period's scores.
    pub fn flush(&mut self, state: &State, scores: &mut [f64]) {
        either!(&mut self.backend, chooser => chooser.flush(state, scores))
    }
}
