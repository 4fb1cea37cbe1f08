//! Contributions that are a function of a degree of the alter. Each has a row, of which a change of
//! a tie rewrites one value.

use fearless_simd::prelude::*;

use super::rows::Row;
use crate::effects::part::Part;
use crate::effects::paths::{Side, TieStep};
use crate::engine::lanes::{LANES, Lanes, Load, widen};
use crate::model::backend::{Shapes, Toggled};
use crate::state::{Dummy, State};

/// One such function.
pub(super) struct ByDegree {
    effect: usize,
    step: TieStep,
    /// Whether ego's own tie is to be taken off the degree of those whom it names.
    leaves_out_own_tie: bool,
    /// They multiply it.
    dummies: Vec<Dummy>,
    values: Vec<f32>,
    /// For each degree, the largest absolute value of that degree or a lower one.
    max_abs: Vec<f32>,
}

impl ByDegree {
    /// Those among a network's parts, for degrees below a limit.
    pub fn find_all(shapes: &Shapes, degrees: usize) -> Vec<Self> {
        let of_part = |&(effect, part): &(usize, &Part)| {
            let Part::AlterDegree(step, f) = part else { return None };
            let values: Vec<_> = (0..degrees).map(|degree| f(degree as f64) as f32).collect();
            Some(Self {
                effect,
                step: *step,
                leaves_out_own_tie: shapes.if_named.iter().any(|&own| std::ptr::eq(own, part)),
                dummies: shapes.dummies_of(effect).collect(),
                max_abs: running_max_abs(&values),
                values,
            })
        };
        shapes.direct.iter().filter_map(of_part).collect()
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

/// A function's values for all alters.
struct Term<'p> {
    function: &'p ByDegree,
    row: Row,
    /// If it leaves out ego's own tie: those for alters whom ego does not name, and for those whom
    /// it does. Each ministep then fills the row from them.
    either: Vec<[Lanes; 2]>,
}

impl Term<'_> {
    #[inline(always)]
    fn write(&mut self, alter: usize, degree: usize) {
        let (values, vector, lane) = (&self.function.values, alter / LANES, alter % LANES);
        match self.either.get_mut(vector) {
            None => self.row.values[vector][lane] = values[degree],
            Some([other, named]) => {
                (other[lane], named[lane]) = (values[degree], values[degree.saturating_sub(1)])
            }
        }
    }
}

/// Their rows, kept up to date.
pub(super) struct Degrees<'p> {
    terms: Vec<Term<'p>>,
    alters: usize,
    /// No degree in a row has been higher in this period.
    highest: usize,
    /// The sum of the largest sizes of their terms up to that degree.
    pub max_abs: f32,
}

impl<'p> Degrees<'p> {
    pub fn new(functions: &'p [ByDegree], alters: usize, vectors: usize) -> Self {
        let term = |function: &'p ByDegree| Term {
            function,
            row: Row::new(function.effect, vectors),
            either: vec![[[0.0; LANES]; 2]; vectors * usize::from(function.leaves_out_own_tie)],
        };
        Self { terms: functions.iter().map(term).collect(), alters, highest: 0, max_abs: 0.0 }
    }

    #[inline(always)]
    pub fn rows(&mut self) -> impl Iterator<Item = &mut Row> {
        self.terms.iter_mut().map(|term| &mut term.row)
    }

    /// Starts the period that `state` is in.
    pub fn reset(&mut self, state: &State, theta: &[f32]) {
        let mut highest = 0;
        for term in &mut self.terms {
            let ByDegree { step, dummies, .. } = term.function;
            term.row.reset(dummies.iter().map(|own| own.at(state.period)).product(), theta);
            for alter in 0..self.alters {
                let degree = step.degree(state, alter);
                term.write(alter, degree);
                highest = highest.max(degree);
            }
        }
        self.raise_highest(highest);
    }

    #[cold]
    fn raise_highest(&mut self, degree: usize) {
        let size = |own: &Term| own.row.theta.abs() * own.function.max_abs[degree];
        (self.max_abs, self.highest) = (self.terms.iter().map(size).sum(), degree);
    }

    /// Turns to an ego, whose alters have these signs.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, signs: &[[i8; LANES]]) {
        for Term { row, either, .. } in &mut self.terms {
            for (([other, named], values), signs) in either.iter().zip(&mut *row.values).zip(signs)
            {
                let is_named = widen(simd, signs).simd_lt(0);
                is_named.select(named.load(simd), other.load(simd)).store_array(values);
            }
        }
    }

    #[inline(always)]
    pub fn follow(&mut self, state: &State, tie: Toggled) {
        let (ties, mut highest) = (&state.networks[tie.network], 0);
        for term in &mut self.terms {
            let step = term.function.step;
            let mut rewrite = |node: usize, degree: usize| {
                if node < self.alters {
                    term.write(node, degree);
                    highest = highest.max(degree);
                }
            };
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
            self.raise_highest(highest);
        }
    }
}
