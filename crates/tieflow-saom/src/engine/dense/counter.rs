//! Counting paths to all nodes at once, by adding the rows of small networks' matrices.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x64};
use tieflow_graph::{CHUNK, Digraph, MOST_CHUNKS};

use super::program::{NAMED, NAMING, Onward, Operation, Program, Register};
use crate::effects::neighborhood::AT_ONCE;
use crate::effects::paths::{Side, TieStep};
use crate::engine::lanes::LANES;
use crate::state::Ego;

/// Counts up to this size are all taken to have it.
const SMALL: u8 = 7;
/// Any row of nodes with a count of one for a single node is a part of this.
static ONE_AMID_ZEROS: [i8; 2 * MOST_NODES] = {
    let mut counts = [0; 2 * MOST_NODES];
    counts[MOST_NODES] = 1;
    counts
};
const MOST_NODES: usize = MOST_CHUNKS * CHUNK;

/// A count for each node, in `N` chunks: in memory, and as the processor holds it.
type Row<const N: usize> = [[i8; CHUNK]; N];
type Counts<S, const N: usize> = [i8x64<S>; N];

#[repr(align(64))]
struct Registers([[i8; CHUNK]; Register::MAX as usize + MOST_CHUNKS]);

/// The results of a [`Program`] for one ego.
pub(super) struct Counter<'p> {
    operations: &'p [Operation],
    registers: Box<Registers>,
}

impl<'p> Counter<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { operations: &program.operations, registers: Box::new(Registers([[0; CHUNK]; _])) }
    }

    /// A register's counts, and then some that are of no node.
    #[inline(always)]
    pub fn counts(&self, register: Register) -> &[[i8; LANES]] {
        self.registers.bytes(register).as_chunks().0
    }

    /// Starts from an ego whose network has rows of `N` chunks, and returns its own.
    #[inline(always)]
    pub fn start<S: Simd, const N: usize>(&mut self, simd: S, ego: &Ego) -> Counts<S, N> {
        if !ego.ties.is_two_mode() {
            self.registers.copy(NAMING, &rows::<N>(ego.ties, Side::In)[ego.actor]);
        }
        let named = load(simd, &rows::<N>(ego.ties, Side::Out)[ego.actor]);
        self.registers.write(NAMED, named);
        named
    }

    /// Counts from that ego, and returns a bound on the size of all counts. If one did not fit its
    /// byte, all are zero instead.
    #[inline(always)]
    pub fn run<S: Simd, const N: usize>(&mut self, simd: S, ego: &Ego) -> Option<u8> {
        let (registers, largest) = (&mut *self.registers, u8x64::splat(simd, 0));
        let mut pass = Pass::<S, N> { simd, ego, registers, largest };
        for operation in self.operations {
            pass.run(operation);
        }
        if !pass.largest.simd_gt(SMALL).any_true() {
            return Some(SMALL);
        }
        // Sums saturate, so one that is at the limit may have passed it.
        let bound = pass.largest.reduce_max();
        if bound >= i8::MAX as u8 {
            self.registers.0.fill([0; CHUNK]);
            return None;
        }
        Some(bound)
    }
}

impl Registers {
    #[inline(always)]
    fn bytes(&self, register: Register) -> &[i8] {
        self.0[register.into()..][..MOST_CHUNKS].as_flattened()
    }

    #[inline(always)]
    fn copy(&mut self, register: Register, counts: &[[i8; CHUNK]]) {
        self.0[register.into()..][..counts.len()].copy_from_slice(counts);
    }

    #[inline(always)]
    fn write<S: Simd, const N: usize>(&mut self, register: Register, counts: Counts<S, N>) {
        for (chunk, counts) in self.0[register.into()..][..N].iter_mut().zip(&counts) {
            counts.store_array(chunk);
        }
    }
}

/// One pass through a program.
struct Pass<'a, S: Simd, const N: usize> {
    simd: S,
    ego: &'a Ego<'a>,
    registers: &'a mut Registers,
    /// The largest size of any count so far, in each place of a chunk.
    largest: u8x64<S>,
}

/// Evaluates an expression for each chunk of some [`Counts`].
macro_rules! each_chunk {
    ($first:ident $(, $other:ident)* => $value:expr) => {{
        let mut result = $first;
        for chunk in 0..N {
            let $first = $first[chunk];
            $(let $other = $other[chunk];)*
            result[chunk] = $value;
        }
        result
    }};
}

impl<'a, S: Simd, const N: usize> Pass<'a, S, N> {
    #[inline(always)]
    fn run(&mut self, operation: &Operation) {
        let (zero, one) = (i8x64::splat(self.simd, 0), i8x64::splat(self.simd, 1));
        match *operation {
            Operation::Ego(result) => {
                let counts = &ONE_AMID_ZEROS[MOST_NODES - self.ego.actor..][..N * CHUNK];
                self.registers.copy(result, counts.as_chunks().0);
            }
            Operation::Ties(result, step) => {
                self.registers.copy(result, &self.rows(step)[self.ego.actor])
            }
            Operation::Around(first, ref onward) => {
                let [sums] = self.sum_around(first, [self.rows(onward.step)], None);
                self.finish(onward, sums);
            }
            Operation::AroundTwice(first, [ref a, ref b]) => {
                let sums = self.sum_around(first, [self.rows(a.step), self.rows(b.step)], None);
                self.finish(a, sums[0]);
                self.finish(b, sums[1]);
            }
            Operation::Among(first, middles, ref onward) => {
                let [sums] = self.sum_around(first, [self.rows(onward.step)], Some(middles));
                self.finish(onward, sums);
            }
            Operation::From(middles, ref onward) => {
                self.finish(onward, self.sum_from(middles, self.rows(onward.step)))
            }
            Operation::Plus(result, [a, b]) => {
                let (a, b) = (self.read(a), self.read(b));
                self.write_sums(result, each_chunk!(a, b => a.saturating_add(b)));
            }
            Operation::Minus(result, [a, b]) => {
                let (a, b) = (self.read(a), self.read(b));
                self.write_sums(result, each_chunk!(a, b => a.saturating_sub(b)));
            }
            Operation::Where(result, [a, b]) => {
                let (a, b) = (self.read(a), self.read(b));
                self.registers.write(result, each_chunk!(a, b => b.simd_eq(zero).select(zero, a)));
            }
            Operation::Except(result, [a, b]) => {
                let (a, b) = (self.read(a), self.read(b));
                self.registers.write(result, each_chunk!(a, b => b.simd_eq(zero).select(a, zero)));
            }
            Operation::Within(result, a, [least, most]) => {
                let a = self.read(a);
                let counts = each_chunk!(a => a.max(least).min(most).simd_eq(a).select(one, zero));
                self.registers.write(result, counts);
            }
        }
    }

    /// The rows that a step follows.
    #[inline(always)]
    fn rows(&self, step: TieStep) -> &'a [Row<N>] {
        rows(&self.ego.state.networks[step.network], step.side)
    }

    #[inline(always)]
    fn read(&self, register: Register) -> Counts<S, N> {
        load(self.simd, &self.registers.0[register.into()..][..N])
    }

    #[inline(always)]
    fn write_sums(&mut self, register: Register, sums: Counts<S, N>) {
        for sum in &sums {
            self.largest = self.largest.max(sum.unsigned_abs());
        }
        self.registers.write(register, sums);
    }

    #[inline(always)]
    fn finish(&mut self, onward: &Onward, sums: Counts<S, N>) {
        let onto = self.read(onward.onto);
        let sums = each_chunk!(sums, onto => sums.saturating_add(onto));
        for sum in &sums {
            self.largest = self.largest.max(sum.bitcast::<u8x64<S>>());
        }
        self.registers.write(onward.result, sums);
    }

    /// In each of some matrices, the sum of the rows of those to whom a step leads from ego; if a
    /// register is given, of those who have a count in it.
    #[inline(always)]
    fn sum_around<const K: usize>(
        &self,
        first: TieStep,
        mut matrices: [&[Row<N>]; K],
        among: Option<Register>,
    ) -> [Counts<S, N>; K] {
        let mut sums = [[i8x64::splat(self.simd, 0); N]; K];
        // The last row is of zeros, and stands in for the vacancies of a list.
        let Some(vacant) = matrices[0].len().checked_sub(1) else { return sums };
        for rows in &mut matrices {
            *rows = &rows[..=vacant];
        }
        let list = first.list(self.ego.state, self.ego.actor);
        let mut left = list.len();
        for middles in list.blocks().as_flattened().as_chunks::<AT_ONCE>().0 {
            for &middle in middles {
                let mut middle = middle as usize;
                if let Some(register) = among {
                    let has_count = self.registers.bytes(register)[usize::from(middle as u8)] != 0;
                    middle = select_unpredictable(has_count, middle, vacant);
                }
                for (sums, rows) in sums.iter_mut().zip(&matrices) {
                    add_row(sums, &rows[middle.min(vacant)]);
                }
            }
            if left <= AT_ONCE {
                break;
            }
            left -= AT_ONCE;
        }
        sums
    }

    /// The sum of the rows of those who have a count in a register.
    #[inline(always)]
    fn sum_from(&self, middles: Register, rows: &[Row<N>]) -> Counts<S, N> {
        let (mut nodes, mut found) = ([0; (MOST_CHUNKS + 1) * CHUNK], 0);
        for (chunk, counts) in self.read(middles).iter().enumerate() {
            let all = u8x64::from_fn(self.simd, |place| place as u8) + (chunk * CHUNK) as u8;
            all.compress(counts.simd_ne(0)).store_slice(&mut nodes[found..found + CHUNK]);
            found += counts.simd_ne(0).to_bitmask().count_ones() as usize;
        }
        let mut sums = [i8x64::splat(self.simd, 0); N];
        for &node in &nodes[..found] {
            add_row(&mut sums, &rows[usize::from(node)]);
        }
        sums
    }
}

/// A network's outgoing or incoming rows, followed by one of zeros.
#[inline(always)]
fn rows<const N: usize>(ties: &Digraph, side: Side) -> &[Row<N>] {
    ties.matrices().map_or(&[], |both| both[usize::from(side == Side::In)].cells().as_chunks().0)
}

#[inline(always)]
fn load<S: Simd, const N: usize>(
    simd: S,
    row: &(impl AsRef<[[i8; CHUNK]]> + ?Sized),
) -> Counts<S, N> {
    let mut counts = [i8x64::splat(simd, 0); N];
    for (counts, chunk) in counts.iter_mut().zip(row.as_ref()) {
        *counts = i8x64::load_array_ref(simd, chunk);
    }
    counts
}

#[inline(always)]
fn add_row<S: Simd, const N: usize>(sums: &mut Counts<S, N>, row: &Row<N>) {
    for (sum, chunk) in sums.iter_mut().zip(row) {
        *sum = sum.saturating_add(i8x64::load_array_ref(sum.simd, chunk));
    }
}
