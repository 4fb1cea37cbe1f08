//! Counting paths to all nodes at once, by adding the rows of small networks' matrices.

use std::hint::select_unpredictable;

use aligned_vec::{AVec, avec};
use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x64};
use tieflow_graph::{CHUNK, MOST_CHUNKS};

use super::program::{Middles, Operation, Program};
use crate::effects::paths::{Side, TieStep};
use crate::engine::lanes::LANES;
use crate::state::{Ego, State};

/// A count for each node.
type Register = [[i8; CHUNK]; MOST_CHUNKS];

/// A bound that is no greater than this is not worth tightening.
const SMALL: u32 = 15;

/// The results of a [`Program`] for one ego.
pub(super) struct Counter<'p> {
    program: &'p Program,
    registers: AVec<Register>,
    /// No count in a register is greater in absolute value.
    bounds: Vec<u32>,
}

impl<'p> Counter<'p> {
    pub fn new(program: &'p Program) -> Self {
        let size = program.operations.len();
        Self { program, registers: avec![[[0; CHUNK]; MOST_CHUNKS]; size], bounds: vec![0; size] }
    }

    /// A register's counts, and a bound on their size.
    #[inline(always)]
    pub fn counts(&self, register: usize) -> (&[[i8; LANES]], u32) {
        (self.registers[register].as_flattened().as_chunks().0, self.bounds[register])
    }

    /// Counts from ego, and returns whether every count fitted its byte.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, ego: &Ego) -> bool {
        match self.program.chunks {
            0 | 1 => self.run_in::<S, 1>(simd, ego),
            2 => self.run_in::<S, 2>(simd, ego),
            3 => self.run_in::<S, 3>(simd, ego),
            _ => self.run_in::<S, MOST_CHUNKS>(simd, ego),
        }
        .is_some()
    }

    #[inline(always)]
    fn run_in<S: Simd, const N: usize>(&mut self, simd: S, ego: &Ego) -> Option<()> {
        for (k, operation) in self.program.operations.iter().enumerate() {
            let mut result = Counts::<S, N>([i8x64::splat(simd, 0); N]);
            let mut bound = self.compute(simd, ego, operation, &mut result)?;
            if bound > SMALL {
                bound = result.magnitude();
                // Sums saturate, so one that is at the limit may have passed it.
                if bound >= i8::MAX as u32 {
                    return None;
                }
            }
            for (chunk, counts) in self.registers[k].iter_mut().zip(result.0) {
                counts.store_array(chunk);
            }
            self.bounds[k] = bound;
        }
        Some(())
    }

    /// Does one operation on a result of zeros, and returns a bound on it.
    #[inline(always)]
    fn compute<S: Simd, const N: usize>(
        &self,
        simd: S,
        ego: &Ego,
        operation: &Operation,
        result: &mut Counts<S, N>,
    ) -> Option<u32> {
        let (Ego { state, actor, .. }, registers, bounds) = (*ego, &*self.registers, &*self.bounds);
        let (zero, one) = (i8x64::splat(simd, 0), i8x64::splat(simd, 1));
        macro_rules! each_chunk {
            (|$($register:ident),+| $value:expr) => {
                for (chunk, counts) in result.0.iter_mut().enumerate() {
                    $(let $register = i8x64::load_array_ref(simd, &registers[$register][chunk]);)+
                    *counts = $value;
                }
            };
        }
        Some(match *operation {
            Operation::Ego => {
                let places = i8x64::from_fn(simd, |place| place as i8);
                for (chunk, counts) in result.0.iter_mut().enumerate() {
                    *counts =
                        places.simd_eq(actor.wrapping_sub(chunk * CHUNK) as i8).select(one, zero);
                }
                1
            }
            Operation::Ties(step) => {
                result.add(&rows(state, step)?[actor]);
                if step.side == Side::Mutual {
                    let incoming = &rows::<N>(state, Side::In.of(step.network))?[actor];
                    for (counts, chunk) in result.0.iter_mut().zip(incoming) {
                        *counts &= i8x64::load_array_ref(simd, chunk);
                    }
                }
                1
            }
            Operation::Then(onto, middles, step) => {
                if let Some(onto) = onto {
                    each_chunk!(|onto| onto);
                }
                let added = result.add_from(ego, middles, registers, rows(state, step)?);
                added + onto.map_or(0, |onto| bounds[onto])
            }
            Operation::Sum(a, sign, b) => {
                match sign > 0 {
                    true => each_chunk!(|a, b| a.saturating_add(b)),
                    false => each_chunk!(|a, b| a.saturating_sub(b)),
                }
                bounds[a] + bounds[b]
            }
            Operation::Where(a, among, b) => {
                match among {
                    true => each_chunk!(|a, b| b.simd_eq(zero).select(zero, a)),
                    false => each_chunk!(|a, b| b.simd_eq(zero).select(a, zero)),
                }
                bounds[a]
            }
            Operation::Within(a, [least, most]) => {
                each_chunk!(|a| a.max(least).min(most).simd_eq(a).select(one, zero));
                1
            }
        })
    }
}

/// The rows that a step follows; for a mutual step, the outgoing ones.
#[inline(always)]
fn rows<const N: usize>(state: &State, step: TieStep) -> Option<&[[[i8; CHUNK]; N]]> {
    let matrices = state.networks[step.network].matrices()?;
    Some(matrices[usize::from(step.side == Side::In)].cells().as_chunks().0)
}

/// A [`Register`] as the processor holds it.
struct Counts<S: Simd, const N: usize>([i8x64<S>; N]);

impl<S: Simd, const N: usize> Counts<S, N> {
    #[inline(always)]
    fn add(&mut self, row: &[[i8; CHUNK]; N]) {
        for (counts, chunk) in self.0.iter_mut().zip(row) {
            *counts = counts.saturating_add(i8x64::load_array_ref(counts.simd, chunk));
        }
    }

    /// Adds the row of each middle, and returns a bound on their number.
    #[inline(always)]
    fn add_from(
        &mut self,
        ego: &Ego,
        middles: Middles,
        registers: &[Register],
        rows: &[[[i8; CHUNK]; N]],
    ) -> u32 {
        // The last row is of zeros. It stands in for the vacancies of a list, whose length the
        // processor could not predict.
        let Some(zero_row) = rows.len().checked_sub(1) else { return 0 };
        match middles {
            Middles::Ends(step) => {
                let ends = step.list(ego.state, ego.actor);
                for block in ends.blocks() {
                    for &end in block {
                        self.add(&rows[zero_row.min(end as usize)]);
                    }
                }
                ends.len() as u32
            }
            Middles::Among(step, register) => {
                let (ends, counts) =
                    (step.list(ego.state, ego.actor), registers[register].as_flattened());
                for block in ends.blocks() {
                    for &end in block {
                        let counts = counts[end as usize % counts.len()] != 0;
                        self.add(
                            &rows[zero_row.min(select_unpredictable(
                                counts,
                                end as usize,
                                zero_row,
                            ))],
                        );
                    }
                }
                ends.len() as u32
            }
            Middles::Counted(register) => {
                let simd = self.0[0].simd;
                let (mut nodes, mut found) = ([0; (MOST_CHUNKS + 1) * CHUNK], 0);
                for (chunk, counts) in registers[register][..N].iter().enumerate() {
                    let is_middle = i8x64::load_array_ref(simd, counts).simd_ne(0);
                    let all = u8x64::from_fn(simd, |place| place as u8) + (chunk * CHUNK) as u8;
                    all.compress(is_middle).store_slice(&mut nodes[found..found + CHUNK]);
                    found += is_middle.to_bitmask().count_ones() as usize;
                }
                for &node in &nodes[..found] {
                    self.add(&rows[usize::from(node)]);
                }
                (N * CHUNK) as u32
            }
        }
    }

    #[inline(always)]
    fn magnitude(&self) -> u32 {
        let mut largest = self.0[0].unsigned_abs();
        for counts in &self.0[1..] {
            largest = largest.max(counts.unsigned_abs());
        }
        largest.reduce_max().into()
    }
}
