//! Sums and averages over an actor's friends, which most effects on a behaviour are made of.

use std::hint::select_unpredictable;

use crate::effects::neighborhood::AT_ONCE;
use crate::effects::paths::{Side, TieStep};
use crate::effects::{Arguments, Kind};
use crate::state::State;

/// Values that differ by less than this are equal, and a sum of weights below it is zero.
const TOLERANCE: f64 = 1e-6;

/// How the friends' terms are combined. Without friends, each gives zero.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pooling {
    Total,
    /// Divided by the number of friends who count.
    Average,
    /// Divided by the number of all friends, even those who are left out.
    PerTie,
    /// Divided by the sum of the weights.
    Weighted,
}

impl Pooling {
    /// The average that `p` chooses for an effect that is weighted by a dyadic covariate.
    pub fn by_p(a: &Arguments) -> Self {
        if a.p >= 2.0 { Self::Weighted } else { Self::Average }
    }
}

/// What each friend's term is multiplied by. The variable is the last of its kind in the brackets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weight {
    One,
    /// The friend's indegree.
    Popularity,
    /// The friend's value of an attribute.
    Value,
    /// 1 if that is the same as the actor's, and otherwise 0.
    Same,
    /// 1, but only friends with the same value count.
    OnlySame,
    /// The value of a dyadic covariate, from the actor to the friend.
    Dyadic,
}

/// Whom a statistic leaves out for a missing value. The other missing values are filled in.
#[derive(Clone, Copy)]
pub(super) struct LeftOut {
    pub score: bool,
    pub weight: bool,
}

impl LeftOut {
    pub const NOBODY: Self = Self { score: false, weight: false };
}

/// Whose terms are pooled, and how.
#[derive(Clone, Copy)]
pub(super) struct Friends {
    pub step: TieStep,
    pub pooling: Pooling,
    pub weight: Weight,
    behavior: usize,
    /// The network, attribute or dyadic covariate of the weights.
    variable: usize,
    left_out: LeftOut,
}

impl Friends {
    /// Those in the first network. Statistics leave out anyone with a missing value.
    pub fn new(a: &Arguments, side: Side, pooling: Pooling, weight: Weight) -> Self {
        let variable = match weight {
            Weight::One | Weight::Popularity => a.networks[a.networks.len() - 1],
            Weight::Value | Weight::Same | Weight::OnlySame => a.attributes[0].index,
            Weight::Dyadic => a.dyadic[0],
        };
        let left_out = LeftOut { score: a.kinds[a.networks[0]] != Kind::TwoMode, weight: true };
        Self { step: side.of(a.networks[0]), pooling, weight, behavior: a.own, variable, left_out }
    }

    pub fn leaving_out(self, left_out: LeftOut) -> Self {
        Self { left_out, ..self }
    }

    /// A friend's weight, unless the friend does not count.
    #[inline(always)]
    fn weigh(&self, state: &State, i: usize, j: usize) -> Option<f64> {
        if self.left_out.score && !state.attributes[self.behavior].known[j] {
            return None;
        }
        match self.weight {
            Weight::One => Some(1.0),
            Weight::Popularity => Some(state.networks[self.variable].incoming(j).len() as f64),
            Weight::Dyadic => {
                let (value, is_known) = state.dyadic_predictor(self.variable, [i, j]);
                (is_known || !self.left_out.weight).then_some(value)
            }
            Weight::Value | Weight::Same | Weight::OnlySame => {
                let v = state.predictor(self.variable);
                let is_same = || (v.values[j] - v.values[i]).abs() < TOLERANCE;
                match self.weight {
                    _ if self.left_out.weight && !v.known[j] => None,
                    Weight::Value => Some(v.values[j]),
                    Weight::Same => Some(f64::from(is_same())),
                    _ => is_same().then_some(1.0),
                }
            }
        }
    }

    /// Pools several terms of each friend at once.
    #[inline(always)]
    pub fn pool_all<const N: usize>(
        &self,
        state: &State,
        i: usize,
        terms: impl Fn(usize) -> [f64; N],
    ) -> [f64; N] {
        let (mut sums, mut counted, mut weights, mut all) = ([0.0; N], 0.0, 0.0, 0.0);
        let mut add = |j: usize, weight: f64| {
            let terms = terms(j);
            (0..N).for_each(|k| sums[k] += weight * terms[k]);
            weights += weight;
        };
        if self.weight == Weight::One && self.step.side != Side::Mutual {
            // Vacancies get no weight, as the processor could not predict their number.
            let (list, known) = (self.step.list(state, i), &state.attributes[self.behavior].known);
            let (entries, mut place) = (list.blocks().as_flattened(), 0);
            for entries in entries.as_chunks::<AT_ONCE>().0 {
                for &entry in entries {
                    let j = select_unpredictable(place < list.len(), entry as usize, 0);
                    let counts = (place < list.len()) & (!self.left_out.score || known[j]);
                    add(j, f64::from(u8::from(counts)));
                    place += 1;
                }
                if place >= list.len() {
                    break;
                }
            }
            (counted, all) = (weights, f64::from(list.len() as u32));
        } else {
            for j in self.step.ends(state, i) {
                all += 1.0;
                if let Some(weight) = self.weigh(state, i, j) {
                    add(j, weight);
                    counted += 1.0;
                }
            }
        }
        let divisor = match self.pooling {
            Pooling::Total => return sums,
            Pooling::Average => counted,
            Pooling::PerTie => all,
            Pooling::Weighted => weights,
        };
        let unit = if divisor.abs() > TOLERANCE { divisor.recip() } else { 0.0 };
        sums.map(|sum| sum * unit)
    }

    /// The friends' pooled weights.
    #[inline]
    pub fn weights(&self, state: &State, i: usize) -> f64 {
        self.pool_all(state, i, |_| [1.0])[0]
    }

    /// The friends' pooled scores.
    #[inline]
    pub fn scores(&self, state: &State, i: usize) -> f64 {
        let scores = &state.attributes[self.behavior].values;
        self.pool_all(state, i, |j| [scores[j]])[0]
    }
}
