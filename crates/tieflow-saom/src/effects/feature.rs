//! Contributions that depend on the alter only through a few numbers.
//!
//! The dense back end keeps those numbers as rows, and the sparse one weighs together the alters
//! who agree in them.

use std::sync::Arc;

use super::paths::{Side, TieStep};
use crate::state::{Ego, Scale, State};

/// The most features that one part can read.
pub(crate) const MOST_FEATURES: usize = 6;

/// A number of an alter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Feature {
    /// Its value of an attribute.
    Value(Scale),
    Degree(TieStep),
    /// The sum of an attribute over those to whom a step leads from it.
    Sum(TieStep, Scale),
    /// The number of those who have ego's value. Ego may be one of them.
    Alike(TieStep, Scale),
    /// The sum of a degree, or of its root, over those to whom a step leads from it.
    DegreeSum {
        step: TieStep,
        degree: TieStep,
        is_root: bool,
    },
    /// The two-paths through it in a one-mode network that no tie closes, or their root.
    Betweenness {
        network: usize,
        is_root: bool,
    },
}

impl Feature {
    /// Its value for an alter. Only [`Alike`](Self::Alike) looks at ego.
    #[inline]
    pub fn of(&self, state: &State, ego: usize, alter: usize) -> f64 {
        let values = |v: &Scale| &state.attributes[v.index].values;
        match self {
            Self::Value(v) => values(v)[alter],
            Self::Degree(step) => step.degree(state, alter) as f64,
            Self::Sum(step, v) => step.ends(state, alter).map(|h| values(v)[h]).sum(),
            Self::Alike(step, v) => {
                let (values, ends) = (values(v), step.ends(state, alter));
                ends.filter(|&h| v.same(values[h], values[ego])).count() as f64
            }
            Self::DegreeSum { step, degree, is_root } => {
                let degrees = step.ends(state, alter).map(|h| degree.degree(state, h) as f64);
                if *is_root { degrees.map(f64::sqrt).sum() } else { degrees.sum() }
            }
            Self::Betweenness { network, is_root } => {
                let ties = &state.networks[*network];
                let (from, to) = (ties.incoming(alter), ties.outgoing(alter));
                let closed: usize = from.iter().map(|h| ties.outgoing(h).count_common(to)).sum();
                let open = (from.len() * to.len() - from.count_common(to) - closed) as f64;
                if *is_root { open.sqrt() } else { open }
            }
        }
    }

    /// The step that leads from a node to the other alters whose feature depends on its ties.
    #[inline]
    pub fn follows_ties(&self) -> Option<TieStep> {
        match self {
            Self::DegreeSum { step, .. } => Some(step.reversed()),
            Self::Betweenness { network, .. } => Some(Side::Out.of(*network)),
            _ => None,
        }
    }

    /// The step whose reverse leads to the alters whose feature depends on a node's attribute.
    #[inline]
    pub fn spreads(&self, attribute: usize) -> Option<TieStep> {
        match self {
            Self::Sum(step, v) | Self::Alike(step, v) if v.index == attribute => Some(*step),
            _ => None,
        }
    }
}

type Multiply = Arc<dyn Fn(&Ego, &[&[f64]], &mut [f64]) + Send + Sync>;

/// A function of anything about ego, and of some features of the alter.
#[derive(Clone)]
pub(crate) struct ByFeatures {
    pub features: Vec<Feature>,
    /// Multiplies a row of alters by the function, given a row for each feature.
    multiply: Multiply,
}

impl ByFeatures {
    /// From a function that multiplies a row of alters, given a row for each feature.
    pub fn of_rows(
        features: impl Into<Vec<Feature>>,
        multiply: impl Fn(&Ego, &[&[f64]], &mut [f64]) + Send + Sync + 'static,
    ) -> Self {
        Self { features: features.into(), multiply: Arc::new(multiply) }
    }

    /// From a function that gives, for an ego, the function of one alter's features.
    pub fn new<const N: usize, F: Fn([f64; N]) -> f64>(
        features: [Feature; N],
        of_ego: impl Fn(&Ego) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::of_rows(features, move |ego, rows, row| {
            let (f, alters) = (of_ego(ego), row.len());
            let rows: [_; N] = std::array::from_fn(|k| &rows[k][..alters]);
            (0..alters).for_each(|j| row[j] *= f(std::array::from_fn(|k| rows[k][j])));
        })
    }

    /// The product of several, unless they read too many features.
    pub fn product(mut factors: Vec<Self>) -> Option<Self> {
        // A factor of ego alone comes first, as it is often zero.
        factors.sort_by_key(|factor| !factor.features.is_empty());
        let features: Vec<_> = factors.iter().flat_map(|f| f.features.clone()).collect();
        let multiply = move |ego: &Ego, mut rows: &[&[f64]], row: &mut [f64]| {
            for Self { features, multiply } in &factors {
                let own;
                (own, rows) = rows.split_at(features.len());
                multiply(ego, own, row);
                if own.is_empty() && row.iter().all(|&value| value == 0.0) {
                    return;
                }
            }
        };
        (features.len() <= MOST_FEATURES).then(|| Self::of_rows(features, multiply))
    }

    /// Writes the values of some alters, given the row of each feature, by its place.
    #[inline]
    pub fn fill<'a>(&self, ego: &Ego, row_of: impl Fn(usize) -> &'a [f64], row: &mut [f64]) {
        let mut rows: [&[f64]; MOST_FEATURES] = [&[]; MOST_FEATURES];
        let rows = &mut rows[..self.features.len()];
        rows.iter_mut().enumerate().for_each(|(k, own)| *own = row_of(k));
        row.fill(1.0);
        (self.multiply)(ego, rows, row);
    }

    /// The same, finding the features first.
    pub fn fill_for(
        &self,
        ego: &Ego,
        alters: impl Iterator<Item = usize> + Clone,
        scratch: &mut Vec<f64>,
        row: &mut [f64],
    ) {
        scratch.clear();
        for feature in &self.features {
            scratch.extend(alters.clone().map(|alter| feature.of(ego.state, ego.actor, alter)));
        }
        let length = row.len();
        self.fill(ego, |k| &scratch[k * length..][..length], row);
    }

    /// The value of one alter.
    pub fn at(&self, ego: &Ego, alter: usize) -> f64 {
        let (mut features, mut value) = ([0.0; MOST_FEATURES], [0.0]);
        for (own, feature) in features.iter_mut().zip(&self.features) {
            *own = feature.of(ego.state, ego.actor, alter);
        }
        self.fill(ego, |k| &features[k..=k], &mut value);
        value[0]
    }
}

/// Writes [`Feature::Alike`] for every alter, by a pass over the ties of those like ego.
pub(crate) fn count_alike(ego: &Ego, step: TieStep, v: Scale, counts: &mut [f64]) {
    let (values, back) = (&ego.state.attributes[v.index].values, step.reversed());
    let own = values[ego.actor];
    // Bytes are added many at a time. The actors are listed first, so that no branch hangs on them.
    if let Some(matrix) = back.matrix(ego.state).filter(|_| values.len() <= u8::MAX.into()) {
        let (mut alike, mut found) = ([0_u8; 256], 0_u8);
        for (actor, &value) in values.iter().enumerate() {
            alike[usize::from(found)] = actor as u8;
            found += u8::from(v.same(value, own));
        }
        for (chunk, counts) in counts.chunks_mut(tieflow_graph::CHUNK).enumerate() {
            let mut sums = [0_u8; tieflow_graph::CHUNK];
            for &actor in &alike[..found.into()] {
                let cells = &matrix.cells()[usize::from(actor) * matrix.chunks() + chunk];
                sums.iter_mut()
                    .zip(cells)
                    .for_each(|(sum, &tie)| *sum = sum.wrapping_add(tie as u8));
            }
            counts.iter_mut().zip(sums).for_each(|(count, sum)| *count = sum.into());
        }
        return;
    }
    counts.fill(0.0);
    for actor in (0..values.len()).filter(|&actor| v.same(values[actor], own)) {
        back.ends(ego.state, actor).for_each(|alter| counts[alter] += 1.0);
    }
}
