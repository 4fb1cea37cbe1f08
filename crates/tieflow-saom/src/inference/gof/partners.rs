//! Ties and pairs by the number of partners that they share (Hunter 2007).

use std::borrow::Cow;
use std::str::FromStr;

use tieflow_graph::{Digraph, Neighbors};

/// How a shared partner `h` joins `i` and `j`, named as the GWESP effects are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TwoPath {
    /// `i -> h -> j`.
    FF,
    /// `i <- h <- j`.
    BB,
    /// `i -> h <- j`.
    FB,
    /// `i <- h -> j`.
    BF,
    /// `i <-> h <-> j`.
    RR,
}

impl FromStr for TwoPath {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::FF, Self::BB, Self::FB, Self::BF, Self::RR].into_iter();
        let found = all.find(|own| format!("{own:?}").eq_ignore_ascii_case(text));
        found.ok_or("`type` is `FF`, `BB`, `FB`, `BF` or `RR`, as for the GWESP effects")
    }
}

impl TwoPath {
    /// The ties that it follows, and whether each of its steps goes forward.
    fn steps(self, ties: &Digraph) -> (Cow<'_, Digraph>, [bool; 2]) {
        let mutual = || ties.with_ties(ties.ties().filter(|&(i, j)| ties.has_tie(j, i)));
        match self {
            Self::FF => (Cow::Borrowed(ties), [true, true]),
            Self::BB => (Cow::Borrowed(ties), [false, false]),
            Self::FB => (Cow::Borrowed(ties), [true, false]),
            Self::BF => (Cow::Borrowed(ties), [false, true]),
            Self::RR => (Cow::Owned(mutual()), [true, true]),
        }
    }
}

pub(super) fn tally(counts: &mut Vec<f64>, value: usize) {
    counts.resize(counts.len().max(value + 1), 0.0);
    counts[value] += 1.0;
}

/// The ties with 0, 1, ... shared partners.
pub(super) fn edgewise(ties: &Digraph, path: TwoPath) -> Vec<f64> {
    let ((followed, [first, second]), mut counts) = (path.steps(ties), Vec::new());
    let side = |node, forward| if forward { followed.sent(node) } else { followed.received(node) };
    ties.ties()
        .for_each(|(i, j)| tally(&mut counts, side(i, first).count_common(side(j, !second))));
    counts
}

/// The ordered pairs with 0, 1, ... shared partners, at the cost of the two-paths. The counts are
/// incomplete if it is told to stop.
pub(super) fn dyadwise(ties: &Digraph, path: TwoPath, stop: &dyn Fn() -> bool) -> Vec<f64> {
    let (followed, [first, second]) = path.steps(ties);
    let side = |node, forward| -> &Neighbors {
        if forward { followed.outgoing(node) } else { followed.incoming(node) }
    };
    let nodes = if first { ties.actor_count() } else { ties.alter_count() };
    let (mut counts, mut shared, mut reached) = (vec![0.0], vec![0_u32; nodes], Vec::new());
    for i in (0..nodes).take_while(|i| i % 64 < 63 || !stop()) {
        for partner in side(i, first).iter() {
            for j in side(partner, second).iter().filter(|&j| j != i) {
                if shared[j] == 0 {
                    reached.push(j);
                }
                shared[j] += 1;
            }
        }
        counts[0] += (nodes - 1 - reached.len()) as f64;
        reached.drain(..).for_each(|j| tally(&mut counts, std::mem::take(&mut shared[j]) as usize));
    }
    counts
}
