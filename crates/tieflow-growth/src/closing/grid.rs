//! Sums of `factor * base^tau` over many nodes, kept so that any `tau` costs little.
//!
//! A hub's neighbours have hundreds of different bases, which is too many to keep for each triangle.
//! So a small base has a column to itself, and a larger one is spread over the Chebyshev points of
//! its panel, which interpolates `base^tau` in `ln base`. The relative error of a sum is under 1e-6
//! for `|tau| <= 2`, and under 1e-2 at the bounds of 5.

use std::array::from_fn;
use std::f64::consts::PI;
use std::mem::take;

use super::rules::{ClosingRule, Features};
use crate::numeric::jet::Jet;

/// The first base that has no column to itself.
const FIRST_PANEL: usize = 16;
/// A panel ends at this many times its start.
const PANEL_RATIO: usize = 4;
const POINTS: usize = 10;
/// Columns are kept in groups of this many, for vector instructions.
const LANES: usize = 4;

pub(super) struct Grid {
    /// The base that each column stands for.
    bases: Vec<f64>,
    /// For each base from the first panel on, its panel's first column and its share in each point.
    spreads: Vec<(usize, [f64; POINTS])>,
}

/// `base^tau` for each whole base, and for each group of columns as a value, a slope and a curvature.
pub(super) struct Powers {
    of_base: Vec<Jet<1>>,
    of_group: Vec<[[f64; LANES]; 3]>,
}

/// The sums of one rule over a sequence of sets of nodes.
#[derive(Clone, Default)]
pub(super) struct Sums {
    /// Each set's groups of columns, from the first to the last in use.
    groups: Vec<[f32; LANES]>,
    /// For each set, the first of those groups and their number.
    spans: Vec<(u8, u8)>,
}

/// Room to sum one set in. It is all zeros between sets.
pub(super) struct Scratch {
    by_base: Vec<u64>,
    /// The bases in use that have no column to themselves.
    large: Vec<u32>,
    columns: Vec<f64>,
}

impl Grid {
    pub fn new(largest_base: usize) -> Self {
        let mut grid =
            Self { bases: (1..FIRST_PANEL).map(|base| base as f64).collect(), spreads: vec![] };
        let starts = std::iter::successors(Some(FIRST_PANEL), |start| Some(start * PANEL_RATIO));
        for start in starts.take_while(|&start| start <= largest_base) {
            let half = (PANEL_RATIO as f64).ln() / 2.0;
            let angle = |k: usize| PI * (k as f64 + 0.5) / POINTS as f64;
            let points: [f64; POINTS] =
                from_fn(|k| (start as f64).ln() + half * (1.0 - angle(k).cos()));
            let lagrange = |x: f64, k: usize| -> f64 {
                (0..POINTS)
                    .filter(|&j| j != k)
                    .map(|j| (x - points[j]) / (points[k] - points[j]))
                    .product()
            };
            let bases = start..(start * PANEL_RATIO).min(largest_base + 1);
            let column = grid.bases.len();
            grid.spreads
                .extend(bases.map(|base| (column, from_fn(|k| lagrange((base as f64).ln(), k)))));
            grid.bases.extend(points.map(f64::exp));
        }
        grid.bases.resize(grid.bases.len().next_multiple_of(LANES), 1.0);
        grid
    }

    fn whole_bases(&self) -> usize {
        FIRST_PANEL + self.spreads.len()
    }

    pub fn powers(&self, tau: f64) -> Powers {
        let [tau] = Jet::parameters([tau]);
        let group = |bases: &[f64; LANES]| {
            let jets = bases.map(|base| tau.power_of(base));
            [
                jets.map(|jet| jet.value),
                jets.map(|jet| jet.gradient[0]),
                jets.map(|jet| jet.hessian[0][0]),
            ]
        };
        Powers {
            of_base: (0..self.whole_bases()).map(|base| tau.power_of(base as f64)).collect(),
            of_group: self.bases.as_chunks().0.iter().map(group).collect(),
        }
    }

    pub fn scratch(&self) -> Scratch {
        let bases = self.whole_bases();
        Scratch {
            by_base: vec![0; bases],
            large: vec![0; bases],
            columns: vec![0.0; self.bases.len()],
        }
    }

    /// Appends the sum of a rule over a set of nodes.
    pub fn add(
        &self,
        sums: &mut Sums,
        rule: &ClosingRule,
        nodes: &[Features],
        scratch: &mut Scratch,
    ) {
        let (Scratch { by_base, large, columns }, mut found) = (scratch, 0);
        let terms = nodes.iter().map(|node| rule.terms(node));
        if rule.base.is_none() {
            by_base[1] = terms.map(|(factor, _)| u64::from(factor)).sum();
        } else {
            // No branch here, as none could be predicted.
            for (factor, base) in terms {
                large[found] = base as u32;
                found += usize::from((by_base[base] == 0) & (base >= FIRST_PANEL));
                by_base[base] += u64::from(factor);
            }
        }
        (1..FIRST_PANEL).for_each(|base| columns[base - 1] = take(&mut by_base[base]) as f64);
        for base in large[..found].iter().map(|&base| base as usize) {
            let ((column, shares), factor) =
                (&self.spreads[base - FIRST_PANEL], take(&mut by_base[base]) as f64);
            columns[*column..][..POINTS]
                .iter_mut()
                .zip(shares)
                .for_each(|(sum, share)| *sum += factor * share);
        }

        let (groups, is_used) =
            (columns.as_chunks::<LANES>().0, |group: &[f64; LANES]| *group != [0.0; LANES]);
        let first = groups.iter().position(is_used).unwrap_or(0);
        let end = groups.iter().rposition(is_used).map_or(0, |last| last + 1);
        sums.groups.extend(groups[first..end].iter().map(|group| from_fn(|k| group[k] as f32)));
        sums.spans.push((first as u8, (end - first) as u8));
        columns.fill(0.0);
    }
}

impl Powers {
    /// One node's weight.
    #[inline]
    pub fn weight(&self, rule: &ClosingRule, node: &Features) -> Jet<1> {
        let (factor, base) = rule.terms(node);
        self.of_base[base] * f64::from(factor)
    }

    /// The total weight of each set in turn.
    pub fn totals<'a>(&'a self, sums: &'a Sums) -> impl Iterator<Item = Jet<1>> + 'a {
        let mut rest = &sums.groups[..];
        sums.spans.iter().map(move |&(first, length)| {
            let (groups, mut lanes);
            ((groups, rest), lanes) = (rest.split_at(length.into()), [[0.0; LANES]; 3]);
            for (group, powers) in groups.iter().zip(&self.of_group[first.into()..]) {
                for (lanes, powers) in lanes.iter_mut().zip(powers) {
                    (0..LANES).for_each(|k| lanes[k] += f64::from(group[k]) * powers[k]);
                }
            }
            let part = |k: usize| lanes[k].iter().sum();
            Jet { value: part(0), gradient: [part(1)], hessian: [[part(2)]] }
        })
    }
}

impl Sums {
    pub fn shrink_to_fit(&mut self) {
        self.groups.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CLOSING_RULES;

    #[test]
    fn every_base_is_interpolated_within_the_stated_error() {
        let (grid, rule, mut sums) = (Grid::new(5000), &CLOSING_RULES[1], Sums::default());
        (1..=5000).for_each(|base| grid.add(&mut sums, rule, &[[base; 3]], &mut grid.scratch()));
        for (tau, bound) in [(-5.0, 1e-2), (-2.0, 1e-6), (0.8, 1e-6), (2.0, 1e-6), (5.0, 1e-2)] {
            for (base, total) in (1..).map(f64::from).zip(grid.powers(tau).totals(&sums)) {
                assert!((total.value / base.powf(tau) - 1.0).abs() < bound, "{base}^{tau}");
            }
        }
    }
}
