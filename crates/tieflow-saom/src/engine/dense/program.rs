//! Counts of paths, compiled into operations on whole rows of bytes.

use tieflow_graph::MOST_CHUNKS;

use crate::effects::count::Count;
use crate::effects::paths::{Side, TieStep};
use crate::state::State;

/// The first chunk of a row of counts. Any value is in range, so that none needs a check.
pub(super) type Register = u8;
/// The one that is never written, and those that start with ego's outgoing and incoming ties.
const ZEROS: Register = 0;
pub(super) const NAMED: Register = MOST_CHUNKS as u8;
pub(super) const NAMING: Register = 2 * NAMED;

/// One step further from some middles: the sum of their rows, added to an earlier result that is
/// not negative.
#[derive(Clone, Copy)]
pub(super) struct Onward {
    pub result: Register,
    pub onto: Register,
    pub step: TieStep,
}

/// A part of a [`Count`] whose operands are the results of earlier operations. Each starts with the
/// register of its result, or has that in an [`Onward`].
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Operation {
    Ego(Register),
    Ties(Register, TieStep),
    /// From all to whom a step leads from ego.
    Around(TieStep, Onward),
    /// The same for two steps onward, which looks the middles up once.
    AroundTwice(TieStep, [Onward; 2]),
    /// From those of them who have a count in a register.
    Among(TieStep, Register, Onward),
    /// From all who have one.
    From(Register, Onward),
    Plus(Register, [Register; 2]),
    Minus(Register, [Register; 2]),
    /// The first for the nodes at which the second has a count, and for those at which it has none.
    Where(Register, [Register; 2]),
    Except(Register, [Register; 2]),
    /// One where a count is within these bounds.
    Within(Register, Register, [i8; 2]),
}

/// The operations behind some counts. A count that several share is found once.
#[derive(Default)]
pub(super) struct Program {
    pub operations: Vec<Operation>,
    /// The chunks in a row of each matrix that it reads.
    chunks: usize,
    /// The networks in which all steps are alike.
    undirected: Vec<usize>,
    known: Vec<(Count, Register)>,
    last: Register,
}

impl Program {
    /// For an ego in this network, if that has matrices.
    pub fn new(state: &State, network: usize, undirected: Vec<usize>) -> Option<Self> {
        let ties = &state.networks[network];
        let mut known = vec![(Side::Out.of(network).into(), NAMED)];
        known.extend((!ties.is_two_mode()).then(|| (Side::In.of(network).into(), NAMING)));
        let chunks = ties.matrices()?[0].chunks();
        Some(Self { operations: Vec::new(), chunks, undirected, known, last: NAMING })
    }

    /// The register that will hold a count, unless it cannot be found in this way.
    pub fn add(&mut self, count: &Count, state: &State) -> Option<Register> {
        self.find(&count.map_steps(&|step| self.plain(step)), state)
    }

    fn plain(&self, step: TieStep) -> TieStep {
        if self.undirected.contains(&step.network) { Side::Out.of(step.network) } else { step }
    }

    fn register_of(&self, count: &Count) -> Option<Register> {
        self.known.iter().find(|known| known.0 == *count).map(|known| known.1)
    }

    fn find(&mut self, count: &Count, state: &State) -> Option<Register> {
        self.register_of(count).or_else(|| {
            let register = self.compile(count, state)?;
            self.known.push((count.clone(), register));
            Some(register)
        })
    }

    fn compile(&mut self, count: &Count, state: &State) -> Option<Register> {
        match count {
            Count::Ego => self.push(Operation::Ego),
            &Count::Ties(TieStep { network, side: Side::Mutual }) => {
                self.find(&Count::from(Side::Out.of(network)).among(Side::In.of(network)), state)
            }
            &Count::Ties(step) if self.suits(step, state) => {
                self.push(|result| Operation::Ties(result, step))
            }
            Count::Ties(_) => None,
            Count::Then(middles, step) => self.go_onward(ZEROS, middles, *step, state),
            // The two-paths of an undirected network are kept apart, as all its effects share them.
            Count::Sum(a, 1, b)
                if let Count::Then(middles, step) = &**b
                    && !a.is_signed()
                    && self.register_of(b).is_none()
                    && !self.undirected.contains(&step.network) =>
            {
                let onto = self.find(a, state)?;
                self.go_onward(onto, middles, *step, state)
            }
            Count::Sum(a, sign, b) => {
                let operands = [self.find(a, state)?, self.find(b, state)?];
                let kind = if *sign > 0 { Operation::Plus } else { Operation::Minus };
                self.push(|result| kind(result, operands))
            }
            Count::Where(a, among, b) => {
                let operands = [self.find(a, state)?, self.find(b, state)?];
                let kind = if *among { Operation::Where } else { Operation::Except };
                self.push(|result| kind(result, operands))
            }
            Count::Within(a, range) => {
                let byte = |count: &i32| i8::try_from(*count).unwrap_or(i8::MAX);
                let (counts, bounds) =
                    (self.find(a, state)?, [range.start(), range.end()].map(byte));
                self.push(|result| Operation::Within(result, counts, bounds))
            }
        }
    }

    /// Adds an operation, which gets a new register for its result.
    fn push(&mut self, operation: impl FnOnce(Register) -> Operation) -> Option<Register> {
        self.last = self.last.checked_add(self.chunks as u8)?;
        let operation = operation(self.last);
        match (self.operations.last_mut(), operation) {
            (Some(last), Operation::Around(first, b))
                if let Operation::Around(own, a) = *last
                    && own == first =>
            {
                *last = Operation::AroundTwice(first, [a, b])
            }
            _ => self.operations.push(operation),
        }
        Some(self.last)
    }

    fn go_onward(
        &mut self,
        onto: Register,
        middles: &Count,
        step: TieStep,
        state: &State,
    ) -> Option<Register> {
        if step.side == Side::Mutual || !self.suits(step, state) {
            return None;
        }
        let onward = |result| Onward { result, onto, step };
        let among = match *middles {
            Count::Ties(TieStep { network, side: Side::Mutual }) => &Side::In.of(network).into(),
            Count::Ties(first) => return self.push(|own| Operation::Around(first, onward(own))),
            _ => middles,
        };
        let among = self.find(among, state)?;
        self.push(|result| match middles.cover() {
            Some(first) => Operation::Among(first, among, onward(result)),
            None => Operation::From(among, onward(result)),
        })
    }

    /// Whether a step's network has matrices of the right width.
    fn suits(&self, step: TieStep, state: &State) -> bool {
        state.networks[step.network].matrices().is_some_and(|[own, _]| own.chunks() == self.chunks)
    }
}
