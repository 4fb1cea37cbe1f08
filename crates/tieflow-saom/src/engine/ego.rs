//! The terms of a tie's log weight that depend on ego alone, and so are the same for all alters.

use super::terms::Terms;
use crate::effects::part::Part;
use crate::state::Ego;

/// Those terms at one parameter value. Each part is paired with its effect.
pub(super) struct EgoPlan<'m> {
    /// By ego's outdegree without the tie.
    by_outdegree: Terms,
    /// What only an existing tie has.
    if_existing: Vec<(usize, f64)>,
    /// By ego's outdegree, the sum of those two for a new tie and for an existing one.
    logs: Vec<[f64; 2]>,
    others: Vec<(usize, &'m Part)>,
    theta: Vec<f64>,
}

impl<'m> EgoPlan<'m> {
    pub fn new(
        degrees: usize,
        parts: Vec<(usize, &'m Part)>,
        if_existing: Vec<(usize, f64)>,
    ) -> Self {
        let (mut by_outdegree, mut others) = (Terms::default(), Vec::new());
        for (effect, part) in parts {
            match part {
                Part::EgoOutdegree(f) => by_outdegree.add_by_degree(effect, degrees, &**f),
                _ => others.push((effect, part)),
            }
        }
        Self { by_outdegree, if_existing, logs: vec![[0.0; 2]; degrees], others, theta: Vec::new() }
    }

    pub fn set(&mut self, theta: &[f64]) {
        let extra: f64 =
            self.if_existing.iter().map(|&(effect, value)| theta[effect] * value).sum();
        let log = |degree| self.by_outdegree.log(degree, theta);
        for (degree, logs) in self.logs.iter_mut().enumerate() {
            *logs = [log(degree), log(degree.saturating_sub(1)) + extra];
        }
        theta.clone_into(&mut self.theta);
    }
}

pub(super) struct EgoTerms<'p> {
    plan: &'p EgoPlan<'p>,
    /// That of the present ego.
    degree: usize,
    /// Each of the other parts' values for a new tie and for an existing one.
    values: Vec<[f64; 2]>,
    /// By ego's outdegree, those of the new ties and of the existing ones.
    residuals: Vec<[f64; 2]>,
    /// The highest outdegree that has any.
    highest: usize,
    /// For each of the other parts.
    scores: Vec<f64>,
}

impl<'p> EgoTerms<'p> {
    pub fn new(plan: &'p EgoPlan<'p>) -> Self {
        let (values, scores) = (vec![[0.0; 2]; plan.others.len()], vec![0.0; plan.others.len()]);
        let residuals = vec![[0.0; 2]; plan.logs.len()];
        Self { plan, degree: 0, values, residuals, highest: 0, scores }
    }

    pub fn reset(&mut self) {
        self.residuals[..=std::mem::take(&mut self.highest)].fill([0.0; 2]);
        self.scores.fill(0.0);
    }

    /// The sum of the terms for a new tie, and for an existing one.
    #[inline(always)]
    pub fn weigh(&mut self, ego: &Ego) -> [f64; 2] {
        self.degree = ego.outgoing().len();
        let [create, keep] = self.plan.logs[self.degree];
        let (new, existing) = if self.values.is_empty() { (0.0, 0.0) } else { self.others(ego) };
        [create + new, keep + existing]
    }

    #[inline(never)]
    fn others(&mut self, ego: &Ego) -> (f64, f64) {
        let (mut create, mut keep) = (0.0, 0.0);
        for (&(effect, part), values) in self.plan.others.iter().zip(&mut self.values) {
            let (new, existing) = part.of_new_and_existing(ego, self.degree);
            *values = [new, existing];
            create += self.plan.theta[effect] * new;
            keep += self.plan.theta[effect] * existing;
        }
        (create, keep)
    }

    /// Records the summed residuals of the new ties and of the existing ones.
    #[inline(always)]
    pub fn score(&mut self, new: f64, existing: f64) {
        let sums = &mut self.residuals[self.degree];
        *sums = [sums[0] + new, sums[1] + existing];
        self.highest = self.highest.max(self.degree);
        if !self.values.is_empty() {
            for (score, values) in self.scores.iter_mut().zip(&self.values) {
                *score += new * values[0] + existing * values[1];
            }
        }
    }

    /// Adds the period's scores.
    pub fn flush(&self, scores: &mut [f64]) {
        for (degree, [new, existing]) in self.residuals[..=self.highest].iter().enumerate() {
            for (effect, values) in &self.plan.by_outdegree.0 {
                scores[*effect] += new * values[degree] + existing * values[degree.max(1) - 1];
            }
            for &(effect, value) in &self.plan.if_existing {
                scores[effect] += value * existing;
            }
        }
        for (&(effect, _), score) in self.plan.others.iter().zip(&self.scores) {
            scores[effect] += score;
        }
    }
}
