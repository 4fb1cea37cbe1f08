//! The lists that some effects write as they walk ego's neighbourhood.

use std::ops::Range;

use tieflow_graph::BLOCK;

use crate::effects::neighborhood::Near;
use crate::effects::part::Walk;
use crate::effects::paths::Paths;
use crate::state::{Ego, State};

pub(super) struct Walks<'p> {
    /// Each with its effect.
    walks: &'p [(usize, Walk)],
    paths: Paths,
    near: Near,
    /// Where the entries of the first walk start, and where those of each that was run end.
    start: usize,
    ends: Vec<usize>,
}

impl<'p> Walks<'p> {
    pub fn new(walks: &'p [(usize, Walk)], state: &State) -> Self {
        let paths =
            Paths::new(walks.iter().flat_map(|(_, walk)| walk.routes.iter().copied()), state);
        Self { walks, paths, near: Near::default(), start: 0, ends: Vec::new() }
    }

    /// Runs all but the last `skipped`.
    #[inline(always)]
    pub fn run(&mut self, ego: &Ego, skipped: usize) {
        self.run_after(ego, skipped, |_| {});
    }

    /// The same, after some entries that belong to no walk.
    #[inline(always)]
    pub fn run_after(&mut self, ego: &Ego, skipped: usize, lead: impl FnOnce(&mut Near)) {
        self.ends.clear();
        self.near.clear();
        lead(&mut self.near);
        self.start = self.near.mark();
        self.paths.count_from(ego);
        for (_, walk) in &self.walks[..self.walks.len() - skipped] {
            (walk.run)(ego, &self.paths, &mut self.near);
            self.ends.push(self.near.mark());
        }
    }

    /// The alters of all entries.
    #[inline(always)]
    pub fn alters(&self) -> &[u32] {
        self.near.entries().0
    }

    /// For each walk that was run: its effect, and where its entries are.
    #[inline(always)]
    pub fn spans(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let mut start = self.start;
        let ends = self.walks.iter().zip(&self.ends);
        ends.map(move |(&(effect, _), &end)| (effect, std::mem::replace(&mut start, end)..end))
    }

    /// The alters and values of some entries.
    #[inline(always)]
    pub fn entries(&self, span: Range<usize>) -> (&[u32], &[f64]) {
        let (alters, values) = self.near.entries();
        (&alters[span.clone()], &values[span])
    }

    /// Writes each entry's value times its effect's parameter, and up to a block more.
    #[inline(always)]
    pub fn write_terms(&mut self, theta: &[f64], terms: &mut [f64]) {
        self.near.leave_room();
        let (values, lead) = (self.near.values_and_room(), self.start.next_multiple_of(BLOCK));
        terms[..lead].as_chunks_mut().0.iter_mut().for_each(|block| *block = [0.0; BLOCK]);
        for (effect, span) in self.spans() {
            let span = span.start..span.start + span.len().max(1).next_multiple_of(BLOCK);
            let blocks = terms[span.clone()].as_chunks_mut::<BLOCK>().0.iter_mut();
            for (terms, values) in blocks.zip(values[span].as_chunks::<BLOCK>().0) {
                *terms = values.map(|value| theta[effect] * value);
            }
        }
    }

    /// For each walk: its effect, its entries' values, and their part of `places`, which has one for
    /// each entry.
    #[inline(always)]
    pub fn lists<'a>(
        &'a self,
        places: &'a [u32],
    ) -> impl Iterator<Item = (usize, &'a [f64], &'a [u32])> {
        self.spans().map(|(effect, span)| (effect, self.entries(span.clone()).1, &places[span]))
    }

    /// Adds to each effect's score its entries times the residuals at their places, times `scale`.
    #[inline(always)]
    pub fn score(&self, places: &[u32], (scale, residuals): (f32, &[f32]), scores: &mut [f64]) {
        for (effect, values, places) in self.lists(places) {
            let terms = values
                .iter()
                .zip(places)
                .map(|(value, &at)| value * f64::from(residuals[at as usize]));
            scores[effect] += f64::from(scale) * terms.sum::<f64>();
        }
    }
}
