//! An actor's choice of one tie to change.
//!
//! Creating the tie to `j` has the weight `exp(sum_k theta_k c_k(j))`, where `c_k` is effect `k`'s
//! contribution; dissolving it has the reciprocal; and changing nothing has weight one.
//!
//! The score of effect `k` is `sum_j r_j c_k(j)`, where the *residual* `r_j` is the outcome for
//! `j` less its probability, negated for a dissolution.

use tieflow_graph::Digraph;
use tieflow_stats::Stream;

use super::dense::DenseChooser;
use super::plan::{AlterPlan, Plan};
use super::sparse::SparseChooser;
use crate::data::Restrictions;
use crate::model::backend::{Changed, Toggled};
use crate::state::{Ego, State};

pub(super) enum TieChooser<'p> {
    Dense(Box<DenseChooser<'p>>),
    Sparse(Box<SparseChooser<'p>>),
}

/// Does the same with either chooser.
macro_rules! either {
    ($backend:expr, $chooser:ident => $action:expr) => {
        match $backend {
            Self::Dense($chooser) => $action,
            Self::Sparse($chooser) => $action,
        }
    };
}

impl<'p> TieChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, state: &State) -> Self {
        match &plan.alters {
            AlterPlan::Dense(own) => Self::Dense(DenseChooser::new(plan, own, state).into()),
            AlterPlan::Sparse(own) => Self::Sparse(SparseChooser::new(plan, own, state).into()),
        }
    }

    /// Its back end, if that is the dense one.
    #[inline(always)]
    pub fn dense(&mut self) -> Option<&mut DenseChooser<'p>> {
        if let Self::Dense(chooser) = self { Some(chooser) } else { None }
    }

    pub fn is_dense(&self) -> bool {
        matches!(self, Self::Dense(_))
    }

    /// Starts one of the group's periods.
    pub fn reset(&mut self, period: usize, state: &State) {
        either!(self, chooser => chooser.reset(period, state))
    }

    /// Follows a change in a node's behaviour or presence. The node may be of the other mode.
    #[inline(always)]
    pub fn follow_node(&mut self, state: &State, node: usize, changed: Changed) {
        match self {
            Self::Dense(chooser) => chooser.follow_node(state, node, changed),
            Self::Sparse(chooser) => chooser.refresh(state, &[node], changed),
        }
    }

    /// Follows the change of a tie in any network.
    #[inline(always)]
    pub fn follow_tie(&mut self, state: &State, tie: Toggled) {
        match self {
            Self::Dense(chooser) => chooser.follow_tie(state, tie),
            Self::Sparse(chooser) => chooser.refresh(state, &[tie.alter, tie.actor], Changed::Ties),
        }
    }

    /// Takes who is likely to act next, whose ties a large network can meanwhile fetch from memory.
    /// A conditional period also looks at those at its start.
    #[inline(always)]
    pub fn expect(&mut self, actor: usize, ties: &Digraph, start: &Digraph) {
        if let Self::Sparse(chooser) = self {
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
        match self {
            Self::Dense(chooser) => chooser.choose(ego, stream, scored),
            Self::Sparse(chooser) => chooser.choose(ego, restrictions, stream, scored),
        }
    }

    /// Draws and scores likewise, in the quickest way. That may leave no probabilities, and only an
    /// unbiased estimate of the scores.
    #[inline(always)]
    pub fn decide(
        &mut self,
        ego: &Ego,
        restrictions: &Restrictions,
        stream: &mut Stream,
        scored: bool,
    ) -> Option<usize> {
        match self {
            Self::Dense(chooser) => chooser.choose(ego, Some(stream), scored),
            Self::Sparse(chooser) => chooser.decide(ego, restrictions, stream, scored),
        }
    }

    /// The probability of toggling the tie to an alter, or of changing nothing.
    pub fn probability(&self, choice: Option<usize>) -> f64 {
        either!(self, chooser => chooser.probability(choice))
    }

    /// The probability that ego would change nothing, and that it would toggle one of some ties.
    /// After a scored [`decide`](Self::decide) they may be unbiased estimates.
    #[inline(always)]
    pub fn chances(&mut self, ego: &Ego, restrictions: &Restrictions, alters: &[u32]) -> [f64; 2] {
        match self {
            Self::Dense(chooser) => {
                let each = alters.iter().map(|&alter| chooser.probability(Some(alter as usize)));
                [chooser.probability(None), each.sum()]
            }
            Self::Sparse(chooser) => chooser.chances(ego, restrictions, alters),
        }
    }

    /// Records the scores of a choice. It uses up the weights.
    pub fn score(&mut self, ego: &Ego, choice: Option<usize>) {
        match self {
            Self::Dense(chooser) => chooser.score(choice),
            Self::Sparse(chooser) => chooser.score(ego, choice),
        }
    }

    /// Adds the period's scores.
    pub fn flush(&mut self, state: &State, scores: &mut [f64]) {
        either!(self, chooser => chooser.flush(state, scores))
    }
}
