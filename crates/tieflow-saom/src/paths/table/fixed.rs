//! The part of a weight that is constant during a period.

use tieflow_graph::Digraph;

use crate::effects::part::{Part, Whose};
use crate::model::backend::Profiles;
use crate::state::State;

pub(super) struct Fixed<'m> {
    network: usize,
    /// Each with its effect.
    parts: Vec<(usize, &'m Part)>,
    /// By effect.
    theta: Vec<f64>,
    /// The tie variables that cannot change, if there are any.
    structural: Option<&'m Digraph>,
    /// By ego.
    profiles: Vec<u32>,
    /// By ego's profile and alter. Where those are too many it is empty, and each is found anew.
    factors: Vec<f64>,
    /// Their sum, by ego's profile.
    totals: Vec<f64>,
    /// By ego, the part of that sum which is for ties that cannot change.
    closed: Vec<f64>,
}

impl<'m> Fixed<'m> {
    pub fn new(network: usize, parts: Vec<(usize, &'m Part)>) -> Self {
        let (theta, profiles, factors, totals, closed) = Default::default();
        Self { network, parts, theta, structural: None, profiles, factors, totals, closed }
    }

    pub fn load(&mut self, theta: &[f64], start: &State, structural: &'m Digraph, room: f64) {
        let Profiles { of_node, representatives } =
            Profiles::new(start, self.network, &self.parts, Whose::Ego);
        let is_kept = representatives.len() as f64 * of_node.len() as f64 <= room;
        let mut row = vec![0.0; of_node.len()];
        theta.clone_into(&mut self.theta);
        self.structural = (structural.tie_count() > 0).then_some(structural);
        self.profiles = of_node;
        self.factors.clear();
        self.totals.clear();
        for ego in representatives {
            self.compute(start, ego, &mut row);
            self.totals.push(row.iter().sum());
            self.factors.extend_from_slice(if is_kept { &row } else { &[] });
        }
        let closed = |ego: usize| {
            let mut sum = 0.0;
            self.visit_closed(ego, |alter| sum += self.factor(start, [ego, alter]));
            sum
        };
        self.closed = (0..row.len()).map(closed).collect();
    }

    fn compute(&self, start: &State, ego: usize, row: &mut [f64]) {
        // Most covariates have few values, so the last few exponentials are kept.
        let (mut values, mut recent) = (vec![0.0; row.len()], [(0.0_f64, 1.0); 16]);
        row.fill(0.0);
        for &(k, part) in &self.parts {
            part.fill_row(&start.ego(self.network, ego), &mut values);
            row.iter_mut().zip(&values).for_each(|(log, value)| *log += self.theta[k] * value);
        }
        for cell in row {
            let known = &mut recent[(cell.to_bits() % 251) as usize % 16];
            if known.0 != *cell {
                *known = (*cell, cell.exp());
            }
            *cell = known.1;
        }
    }

    #[inline(always)]
    fn kept_row(&self, ego: usize) -> Option<&[f64]> {
        let first = self.profiles[ego] as usize * self.profiles.len();
        self.factors.get(first..first + self.profiles.len())
    }

    /// One factor, even if the tie cannot change.
    #[inline(always)]
    fn factor(&self, start: &State, [ego, alter]: [usize; 2]) -> f64 {
        self.kept_row(ego).map_or_else(|| self.compute_one(start, [ego, alter]), |row| row[alter])
    }

    #[inline(never)]
    fn compute_one(&self, start: &State, [ego, alter]: [usize; 2]) -> f64 {
        let ego = start.ego(self.network, ego);
        let logs = self.parts.iter().map(|&(k, part)| self.theta[k] * part.value(&ego, alter));
        logs.sum::<f64>().exp()
    }

    /// Visits the alters to whom ego's tie cannot change.
    #[inline(always)]
    fn visit_closed(&self, ego: usize, mut visit: impl FnMut(usize)) {
        visit(ego);
        if let Some(ties) = self.structural {
            ties.outgoing(ego).iter().filter(|&alter| alter != ego).for_each(visit);
        }
    }

    /// The factor of one alter, which is zero if the tie cannot change.
    #[inline(always)]
    pub fn of(&self, start: &State, pair @ [ego, alter]: [usize; 2]) -> f64 {
        let is_closed =
            ego == alter || self.structural.is_some_and(|ties| ties.has_tie(ego, alter));
        if is_closed { 0.0 } else { self.factor(start, pair) }
    }

    /// Writes that of every alter.
    #[inline(always)]
    pub fn fill(&self, start: &State, ego: usize, row: &mut [f64]) {
        match self.kept_row(ego) {
            Some(kept) => row.copy_from_slice(kept),
            None => self.compute(start, ego, row),
        }
        self.visit_closed(ego, |alter| row[alter] = 0.0);
    }

    /// The sum of ego's factors, and the part of it that is for ties which cannot change.
    #[inline]
    pub fn totals(&self, ego: usize) -> [f64; 2] {
        [self.totals[self.profiles[ego] as usize], self.closed[ego]]
    }
}
