//! The one pass over the history that serves every closing model.

use tieflow_graph::Encounter;
use tieflow_stats::Run;

use super::grid::{Grid, Scratch, Sums};
use super::rules::{CLOSING_RULES, Features};
use crate::history::History;

/// An edge whose source had someone two hops away.
#[derive(Clone, Copy)]
pub(super) struct Scored {
    /// The common friends of its ends; zero unless it closed a triangle.
    pub paths: u32,
    /// The nodes two hops from the source, if it did.
    pub two_hops_away: u32,
    /// The target's probability among the source's non-neighbours, if they are equally likely,
    pub uniform: f64,
    /// and if they are chosen by degree.
    pub by_degree: f64,
}

/// A run of edges, with all that any closing model needs of them.
pub(super) struct Block {
    pub is_held_out: bool,
    pub edges: Vec<Scored>,
    /// For each path from a source through a common friend, the friend and then the target.
    pub paths: Vec<[Features; 2]>,
    /// For each step and rule, the sums over the candidate nodes: a set for each closing edge in the
    /// first step, and for each path in the second.
    pub sums: [Vec<Sums>; 2],
}

#[derive(Clone, Copy, Default)]
struct Node {
    degree: u32,
    last_day: u32,
    /// The latest edge for which it was the source or one of its neighbours.
    near: u32,
}

/// The graph as it grows.
pub(super) struct Scanner<'a> {
    history: &'a History,
    grid: &'a Grid,
    /// The next edge, and the nodes before it.
    now: u32,
    born: u32,
    nodes: Vec<Node>,
    /// For each edge, the common friends of its ends.
    common: Vec<u32>,
    /// For each node, the latest edge whose source was within two hops of it.
    seen: Vec<u32>,
    candidates: Vec<Features>,
    scratch: Scratch,
}

impl<'a> Scanner<'a> {
    pub fn new(history: &'a History, grid: &'a Grid) -> Self {
        let nodes = history.births.len();
        Self {
            history,
            grid,
            now: 0,
            born: 0,
            nodes: vec![Node::default(); nodes],
            common: vec![0; history.edges.len()],
            seen: vec![0; nodes],
            candidates: Vec::new(),
            scratch: grid.scratch(),
        }
    }

    /// Scores edges between existing nodes, which come after any that were scored before. The
    /// block is incomplete if the run is cancelled.
    pub fn block(&mut self, edges: &[u32], run: &Run) -> Block {
        let mut block = Block {
            is_held_out: edges
                .first()
                .is_some_and(|&edge| edge as usize >= self.history.held_out_from()),
            edges: Vec::new(),
            paths: Vec::new(),
            sums: [(); 2].map(|()| vec![Sums::default(); CLOSING_RULES.len()]),
        };
        for &edge in edges {
            run.until_cancelled(self.now..edge).for_each(|_| self.grow());
            if self.now < edge {
                break;
            }
            self.score(&mut block);
        }
        block.sums.iter_mut().flatten().for_each(Sums::shrink_to_fit);
        block
    }

    fn grow(&mut self) {
        let now = self.now as usize;
        let edge = self.history.edges[now];
        for (_, [a, b]) in self.history.common_friends([edge.source, edge.target], self.now) {
            [a as usize, b as usize, now].into_iter().for_each(|edge| self.common[edge] += 1);
        }
        for end in [edge.source, edge.target] {
            let node = &mut self.nodes[end as usize];
            (node.degree, node.last_day) = (node.degree + 1, self.history.day(now));
            self.born = self.born.max(end + 1);
        }
        self.now += 1;
    }

    fn neighbors(&self, node: u32) -> &'a [Encounter] {
        &self.history.timelines().of(node as usize)[..self.nodes[node as usize].degree as usize]
    }

    fn features(&self, node: u32, edge: u32, today: u32) -> Features {
        let Node { degree, last_day, .. } = self.nodes[node as usize];
        [degree, 1 + self.common[edge as usize], today + 1 - last_day]
    }

    fn is_beyond(&self, arc: &Encounter) -> bool {
        self.nodes[arc.partner as usize].near != self.now
    }

    fn leads_on(&self, arc: &Encounter) -> bool {
        self.neighbors(arc.partner).iter().any(|onward| self.is_beyond(onward))
    }

    fn score(&mut self, block: &mut Block) {
        let (now, edge) = (self.now, self.history.edges[self.now as usize]);
        let friends = self.neighbors(edge.source);
        let mut non_neighbor_degrees = 2.0 * f64::from(now);
        for near in friends.iter().map(|arc| arc.partner).chain([edge.source]) {
            (self.nodes[near as usize].near, self.seen[near as usize]) = (now, now);
            non_neighbor_degrees -= f64::from(self.nodes[near as usize].degree);
        }
        if !friends.iter().any(|arc| self.leads_on(arc)) {
            return;
        }

        let (today, paths_before) = (self.history.day(now as usize), block.paths.len());
        for (friend, [first, second]) in
            self.history.common_friends([edge.source, edge.target], now)
        {
            block.paths.push([
                self.features(friend, first, today),
                self.features(edge.target, second, today),
            ]);
            self.sum_candidates(friend, today, Self::is_beyond, &mut block.sums[1]);
        }
        let (paths, mut two_hops_away) = ((block.paths.len() - paths_before) as u32, 0);
        if paths > 0 {
            self.sum_candidates(edge.source, today, Self::leads_on, &mut block.sums[0]);
            for friend in friends {
                for arc in self.neighbors(friend.partner) {
                    two_hops_away += u32::from(
                        std::mem::replace(&mut self.seen[arc.partner as usize], now) != now,
                    );
                }
            }
        }
        block.edges.push(Scored {
            paths,
            two_hops_away,
            uniform: (f64::from(self.born - 1) - friends.len() as f64).recip(),
            by_degree: f64::from(self.nodes[edge.target as usize].degree) / non_neighbor_degrees,
        });
    }

    /// Adds, for every rule, the sum over those of a node's neighbours that a step may go to.
    fn sum_candidates(
        &mut self,
        from: u32,
        today: u32,
        is_candidate: impl Fn(&Self, &Encounter) -> bool,
        sums: &mut [Sums],
    ) {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        let arcs = self.neighbors(from).iter().filter(|arc| is_candidate(self, arc));
        candidates.extend(arcs.map(|arc| self.features(arc.partner, arc.moment, today)));
        for (rule, sums) in CLOSING_RULES.iter().zip(sums) {
            self.grid.add(sums, rule, &candidates, &mut self.scratch);
        }
        self.candidates = candidates;
    }
}
