//! The lists that some effects write as they walk ego's neighbourhood.

use crate::effects::neighborhood::Near;
use crate::effects::part::Walk;
use crate::effects::paths::Paths;
use crate::state::{Ego, State};

pub(super) struct Walks<'p> {
    /// Each with its effect.
    walks: &'p [(usize, Walk)],
    paths: Paths,
    near: Near,
    /// Where the entries of each walk that was run end.
    ends: Vec<usize>,
}

impl<'p> Walks<'p> {
    pub fn new(walks: &'p [(usize, Walk)], state: &State) -> Self {
        let paths =
            Paths::new(walks.iter().flat_map(|(_, walk)| walk.routes.iter().copied()), state);
        Self { walks, paths, near: Near::default(), ends: Vec::new() }
    }

    /// Runs all but the last `skipped`.
    #[inline(always)]
    pub fn run(&mut self, ego: &Ego, skipped: usize) {
        self.ends.clear();
        self.near.clear();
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

    /// For each walk: its effect, its entries' values, and their part of `places`, which has one for
    /// each entry.
    #[inline(always)]
    pub fn lists<'a>(
        &'a self,
        places: &'a [u32],
    ) -> impl Iterator<Item = (usize, &'a [f64], &'a [u32])> {
        let mut start = 0;
        self.walks.iter().zip(&self.ends).map(move |(&(effect, _), &end)| {
            let span = std::mem::replace(&mut start, end)..end;
            (effect, &self.near.entries().1[span.clone()], &places[span])
        })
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
