//! Contributions that are a function of a degree of the alter. Each has a row, of which a change of
//! a tie rewrites one value.

use super::rows::{Row, Source};
use crate::effects::part::Part;
use crate::effects::paths::{Side, TieStep};
use crate::engine::lanes::LANES;
use crate::model::backend::{Shapes, Toggled};
use crate::state::{Dummy, State};

/// One such function.
pub(super) struct ByDegree {
    effect: usize,
    step: TieStep,
    source: Source,
    /// They multiply it.
    dummies: Vec<Dummy>,
    values: Vec<f32>,
    /// For each degree, the largest absolute value of that degree or a lower one.
    max_abs: Vec<f32>,
}

impl ByDegree {
    /// Those among a network's parts, for degrees below a limit.
    pub fn find_all(shapes: &Shapes, network: usize, degrees: usize) -> Vec<Self> {
        let of_all = shapes.direct.iter().filter_map(|&(effect, part)| {
            let Part::AlterDegree(step, f) = part else { return None };
            Some((effect, *step, Source::Row, (0..degrees).map(|d| f(d as f64)).collect()))
        });
        let of_named = shapes.if_named.iter().map(|(effect, values): &(_, Vec<_>)| {
            (*effect, Side::In.of(network), Source::IfNamed, values.clone())
        });
        let new = |(effect, step, source, values): (usize, _, _, Vec<f64>)| {
            let values: Vec<_> = values.into_iter().map(|value| value as f32).collect();
            let dummies = shapes.dummies_of(effect).collect();
            Self { effect, step, source, dummies, max_abs: running_max_abs(&values), values }
        };
        of_all.chain(of_named).map(new).collect()
    }

    pub fn row(&self, vectors: usize) -> Row {
        Row::new(self.effect, self.source, vectors)
    }
}

/// For each place, the largest absolute value up to it.
pub(super) fn running_max_abs(values: &[f32]) -> Vec<f32> {
    let largest = |most: &mut f32, value: &f32| {
        *most = most.max(value.abs());
        Some(*most)
    };
    values.iter().scan(0.0, largest).collect()
}

/// What keeps their rows up to date.
pub(super) struct Degrees<'p> {
    functions: &'p [ByDegree],
    alters: usize,
    /// No degree in a row has been higher in this period.
    highest: usize,
    /// The sum of the largest sizes of their terms up to that degree.
    pub max_abs: f32,
}

impl<'p> Degrees<'p> {
    pub fn new(functions: &'p [ByDegree], alters: usize) -> Self {
        Self { functions, alters, highest: 0, max_abs: 0.0 }
    }

    /// Starts the period that `state` is in. The first of the `rows` are theirs.
    pub fn reset(&mut self, state: &State, theta: &[f32], rows: &mut [Row]) {
        let mut highest = 0;
        for (function, row) in self.functions.iter().zip(&mut *rows) {
            row.reset(function.dummies.iter().map(|own| own.at(state.period)).product(), theta);
            for (alter, value) in
                row.values.as_flattened_mut()[..self.alters].iter_mut().enumerate()
            {
                let degree = function.step.degree(state, alter);
                (*value, highest) = (function.values[degree], highest.max(degree));
            }
        }
        self.raise_highest(highest, rows);
    }

    #[cold]
    fn raise_highest(&mut self, degree: usize, rows: &[Row]) {
        let sizes = self.functions.iter().zip(rows);
        self.max_abs = sizes.map(|(own, row)| row.theta.abs() * own.max_abs[degree]).sum();
        self.highest = degree;
    }

    #[inline(always)]
    pub fn follow(&mut self, state: &State, tie: Toggled, rows: &mut [Row]) {
        let mut highest = 0;
        for (function, row) in self.functions.iter().zip(&mut *rows) {
            let mut rewrite = |node: usize, degree: usize| {
                if node < self.alters {
                    row.values[node / LANES][node % LANES] = function.values[degree];
                    highest = highest.max(degree);
                }
            };
            let (step, ties) = (function.step, &state.networks[tie.network]);
            match step.side {
                _ if step.network != tie.network => {}
                Side::In if !tie.is_undirected => {
                    rewrite(tie.alter, ties.incoming(tie.alter).len())
                }
                Side::Out if !tie.is_undirected => {
                    rewrite(tie.actor, ties.outgoing(tie.actor).len())
                }
                _ => {
                    rewrite(tie.actor, step.degree(state, tie.actor));
                    rewrite(tie.alter, step.degree(state, tie.alter));
                }
            }
        }
        if highest > self.highest {
            self.raise_highest(highest, rows);
        }
    }
}
