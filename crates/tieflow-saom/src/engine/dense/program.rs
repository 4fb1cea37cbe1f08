//! Counts of paths, compiled into operations on whole rows of bytes.

use tieflow_graph::TieMatrix;

use crate::effects::count::Count;
use crate::effects::paths::{Side, TieStep};
use crate::state::State;

/// A [`Count`] whose operands are the results of earlier operations.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Ego,
    Ties(TieStep),
    /// A step from some middles, added to an earlier result if there is one.
    Then(Option<usize>, Middles, TieStep),
    Sum(usize, i8, usize),
    Where(usize, bool, usize),
    Within(usize, [i8; 2]),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Middles {
    /// All to whom a step leads from ego.
    Ends(TieStep),
    /// Those of them who have a count in a register.
    Among(TieStep, usize),
    /// All who have one.
    Counted(usize),
}

/// The operations behind some counts. One that several share is done once.
#[derive(Default)]
pub(super) struct Program {
    pub operations: Vec<Operation>,
    /// The chunks in a row of each matrix that it reads.
    pub chunks: usize,
    /// The networks in which all steps are alike.
    undirected: Vec<usize>,
}

impl Program {
    /// For a network that has these matrices.
    pub fn new([outgoing, _]: &[TieMatrix; 2], undirected: Vec<usize>) -> Self {
        Self { operations: Vec::new(), chunks: outgoing.chunks(), undirected }
    }

    /// The register that will hold a count, unless it cannot be found in this way.
    pub fn add(&mut self, count: &Count, state: &State) -> Option<usize> {
        let byte = |count: &i32| i8::try_from(*count).unwrap_or(i8::MAX);
        let operation = match count {
            Count::Ego => Operation::Ego,
            Count::Ties(step) => Operation::Ties(self.suited(*step, state)?),
            Count::Then(middles, step) => self.then(None, middles, *step, state)?,
            // The two-paths of an undirected network are kept apart, as all its effects share them.
            Count::Sum(a, 1, b)
                if let Count::Then(middles, step) = &**b
                    && !self.undirected.contains(&step.network) =>
            {
                let onto = self.add(a, state)?;
                self.then(Some(onto), middles, *step, state)?
            }
            Count::Sum(a, sign, b) => {
                Operation::Sum(self.add(a, state)?, *sign, self.add(b, state)?)
            }
            Count::Where(a, among, b) => {
                Operation::Where(self.add(a, state)?, *among, self.add(b, state)?)
            }
            Count::Within(a, range) => {
                Operation::Within(self.add(a, state)?, [range.start(), range.end()].map(byte))
            }
        };
        let known = self.operations.iter().position(|known| *known == operation);
        self.operations.extend(known.is_none().then_some(operation));
        known.or(Some(self.operations.len() - 1))
    }

    fn then(
        &mut self,
        onto: Option<usize>,
        middles: &Count,
        step: TieStep,
        state: &State,
    ) -> Option<Operation> {
        let step = self.suited(step, state).filter(|step| step.side != Side::Mutual)?;
        let middles = match (middles, middles.cover()) {
            (&Count::Ties(first), _) if self.plain(first).side == Side::Mutual => {
                Middles::Among(first, self.add(&Side::In.of(first.network).into(), state)?)
            }
            (&Count::Ties(first), _) => Middles::Ends(self.plain(first)),
            (_, Some(cover)) => Middles::Among(cover, self.add(middles, state)?),
            (_, None) => Middles::Counted(self.add(middles, state)?),
        };
        Some(Operation::Then(onto, middles, step))
    }

    fn plain(&self, step: TieStep) -> TieStep {
        if self.undirected.contains(&step.network) { Side::Out.of(step.network) } else { step }
    }

    /// The step, if its network has matrices of the right width.
    fn suited(&self, step: TieStep, state: &State) -> Option<TieStep> {
        let [outgoing, _] = state.networks[step.network].matrices()?;
        (outgoing.chunks() == self.chunks).then_some(self.plain(step))
    }
}
