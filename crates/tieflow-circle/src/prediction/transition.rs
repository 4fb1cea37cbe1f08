//! The pairs of one window, each with whether it is an edge of a later one.

use rand::RngExt;
use rayon::prelude::*;
use tieflow_stats::stream;

use super::gain::Cells;
use super::regression::{Case, Regression, terms};
use super::results::Candidates;
use crate::error::Error;
use crate::neighborhood::Overlap;
use crate::ranking::{Influence, Ranking};
use crate::study::{Study, pairs_among};

/// A day's regression has at most about this many ties, and as many other pairs.
const CASES: f64 = 50_000.0;

/// The pairs of one kind.
pub(super) struct Pairs {
    /// Those that do not become ties, and those that do.
    pub totals: [u64; 2],
    /// The latter by their people.
    pub ties: Cells,
}

pub(super) struct Transition<'a> {
    study: &'a Study<'a>,
    later: &'a Study<'a>,
    /// Each node's number among all the people so far.
    people: &'a [u32],
    earlier: Vec<Vec<(u32, u32)>>,
    /// Each node's place in the later window.
    places: Vec<Option<usize>>,
    /// For each of [`Candidates::BOTH`].
    pub pairs: [Pairs; 2],
}

impl<'a> Transition<'a> {
    pub fn new(
        [study, later]: [&'a Study<'a>; 2],
        people: &'a [u32],
        earlier: Vec<Vec<(u32, u32)>>,
    ) -> Self {
        let own: foldhash::HashMap<_, _> =
            (0..study.graph.node_count()).map(|node| (study.id(node), node)).collect();
        let nodes: Vec<_> = (0..later.graph.node_count()).map(|k| own.get(later.id(k))).collect();
        let mut places = vec![None; own.len()];
        for (place, node) in nodes.iter().enumerate() {
            node.iter().for_each(|&&node| places[node] = Some(place));
        }
        let all = pairs_among(nodes.iter().flatten().count());
        let old = study.graph.edges().filter(|&(a, b, _)| places[a].and(places[b]).is_some());
        let mut pairs = [all - old.count() as u64, all]
            .map(|count| Pairs { totals: [count, 0], ties: Cells::default() });
        let ties = later.graph.edges().filter_map(|(a, b, _)| nodes[a].zip(nodes[b]));
        for (&a, &b) in study.run.until_cancelled(ties) {
            for Pairs { totals, ties } in &mut pairs[usize::from(study.graph.arc(a, b).is_some())..]
            {
                *totals = [totals[0] - 1, totals[1] + 1];
                ties.add([people[a], people[b]], 1.0);
            }
        }
        Self { study, later, people, earlier, places, pairs }
    }

    /// Folds the pairs that may score other than zero, each with whether it becomes a tie.
    fn fold<T: Default + Send>(
        &self,
        visit: impl Fn(&mut T, [usize; 2], &Overlap, bool) + Sync,
    ) -> Result<Vec<T>, Error> {
        self.study.fold_overlaps(&self.earlier, T::default, |sums, a, b, overlap| {
            if let Some((from, to)) = self.places[a].zip(self.places[b]) {
                visit(sums, [a, b], overlap, self.later.graph.arc(from, to).is_some());
            }
        })
    }

    /// For each kind of pair, each predictor's ranking.
    pub fn rankings(&self, models: &[Regression; 2]) -> Result<[Vec<Ranking>; 2], Error> {
        let blocks = self.fold(|rankings: &mut [[Ranking; 8]; 2], _, overlap, is_tie| {
            let terms = terms(overlap);
            let scores = overlap.scores().into_iter().chain(models.iter().map(|m| m.score(&terms)));
            for (ranking, score) in rankings[usize::from(overlap.w_l > 0)].iter_mut().zip(scores) {
                ranking.add(score, is_tie);
            }
        })?;
        // All pairs are the new ones and the old ones.
        let merged = |kinds: usize, predictor: usize| {
            let parts = blocks.iter().flat_map(|block| &block[..kinds]);
            Ranking::merged(parts.map(|rankings| &rankings[predictor]), &self.study.run)
        };
        let all =
            |kinds| (0..8).into_par_iter().map(|predictor| merged(kinds, predictor)).collect();
        Ok(self.study.run.complete(|| [1, 2].map(all))?)
    }

    /// For each kind of pair, the sums of its influence on the first model's AUC, less that on the second's.
    pub fn errors(
        &self,
        models: &[Regression; 2],
        influences: &[[Influence; 2]; 2],
    ) -> Result<[Cells; 2], Error> {
        let error = |kind: usize, scores: [f64; 2], is_tie: bool| {
            let [with, without] = &influences[kind];
            with.of(scores[0], is_tie) - without.of(scores[1], is_tie)
        };
        // Every pair is first taken to score zero, and those that are visited are then put right.
        let usual = [0, 1].map(|kind| [false, true].map(|is_tie| error(kind, [0.0; 2], is_tie)));
        let blocks = self.fold(|cells: &mut [Cells; 2], pair, overlap, is_tie| {
            let terms = terms(overlap);
            let scores = models.each_ref().map(|model| model.score(&terms));
            for (kind, cells) in cells.iter_mut().enumerate() {
                let change = match Candidates::BOTH[kind] {
                    Candidates::New if overlap.w_l > 0 => -usual[kind][0],
                    _ => error(kind, scores, is_tie) - usual[kind][usize::from(is_tie)],
                };
                cells.add(pair.map(|node| self.people[node]), change);
            }
        })?;
        let present = self.people.iter().zip(&self.places).filter(|(_, place)| place.is_some());
        let all = Cells::of_pairs(present.map(|(&person, _)| person));
        Ok([0, 1].map(|kind| {
            let (mut cells, [of_other, of_tie]) = (Cells::default(), usual[kind]);
            cells.add_all(of_other, &all);
            cells.add_all(of_tie - of_other, &self.pairs[kind].ties);
            blocks.iter().for_each(|block| cells.add_all(1.0, &block[kind]));
            cells
        }))
    }

    /// The cases of a regression: all pairs, or a random share of each outcome. Unequal shares
    /// change only the intercept of a logistic regression.
    pub fn cases(&self) -> Result<Vec<Case>, Error> {
        let [others, ties] = self.pairs[1].totals;
        let most_visited = self.study.two_paths() / 2
            + self.earlier.iter().map(|list| list.len() as u64).sum::<u64>();
        let shares = [others.min(most_visited), ties].map(|count| (CASES / count as f64).min(1.0));
        let blocks =
            self.fold(|(cases, visited): &mut (Vec<_>, [u64; 2]), [a, b], overlap, is_tie| {
                visited[usize::from(is_tie)] += 1;
                let share = shares[usize::from(is_tie)];
                let mut stream = stream(self.study.run.seed, 3, (a as u64) << 32 | b as u64);
                if stream.random_bool(share) {
                    cases.push(Case { terms: terms(overlap), is_tie, count: 1.0 });
                }
            })?;
        let unvisited = [0, 1].map(|k| {
            let visited: u64 = blocks.iter().map(|(_, visited)| visited[k]).sum();
            let count = shares[k] * (self.pairs[1].totals[k] - visited) as f64;
            Case { terms: terms(&Overlap::default()), is_tie: k == 1, count }
        });
        Ok(blocks.into_iter().flat_map(|(cases, _)| cases).chain(unvisited).collect())
    }
}
