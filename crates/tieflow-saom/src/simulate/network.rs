//! An actor's choice of one tie to change.
//!
//! Creating the tie to `j` has the weight `exp(sum_k theta_k c_k(j))`, where `c_k` is effect `k`'s
//! contribution; dissolving it has the reciprocal; and changing nothing has weight one. The
//! weight is a product of a fixed, some keyed, a local and an ego factor.
//!
//! The score of effect `k` is `sum_j r_j c_k(j)`, where the *residual* `r_j` is the outcome for
//! `j` less its probability, negated for a dissolution. Residuals are summed in the layout of each
//! factor's weights, and multiplied by the contributions once, at the end of the period.

use rand::RngExt;
use tieflow_stats::Stream;

use super::ego::{EgoFactor, EgoWeights};
use super::kernels::{self, Cumulative, LANES, LOG_RANGE, Lanes, vectors_for};
use super::keyed::KeyedFactor;
use super::local::LocalFactor;
use super::named::update_named;
use super::plan::Plan;
use crate::data::Restrictions;
use crate::state::{Ego, State, row_length};

/// With the other factors in range, a dissolution's weight then still fits an `f32`.
const MOST_DISCOUNT: f32 = 1e3;

pub(super) struct TieChooser<'p> {
    plan: &'p Plan<'p>,
    period: usize,
    keyed: Vec<KeyedFactor<'p>>,
    local: LocalFactor<'p>,
    fixed_residuals: Vec<Lanes>,
    ego: EgoFactor<'p>,
    /// The weight of toggling each alter's tie, negated for a dissolution.
    weights: Vec<Lanes>,
    /// The weight of changing nothing.
    stay: f32,
    sums: Cumulative,
}

impl<'p> TieChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, state: &State) -> Self {
        let vectors = vectors_for(row_length(&state.networks[plan.network]));
        Self {
            plan,
            period: 0,
            keyed: plan
                .keyed
                .iter()
                .map(|table| KeyedFactor::new(table, state, plan.network))
                .collect(),
            local: LocalFactor::new(plan, state),
            fixed_residuals: Vec::new(),
            ego: EgoFactor::new(&plan.outdegree, &plan.ego_parts, &plan.theta),
            weights: vec![[0.0; LANES]; vectors],
            stay: 1.0,
            sums: Cumulative::new(vectors),
        }
    }

    /// Starts one of the group's periods.
    pub fn reset(&mut self, period: usize, state: &State) {
        self.period = period;
        self.local.reset();
        self.ego.reset();
        self.plan.fixed[period].reset(&mut self.fixed_residuals);
        self.keyed.iter_mut().for_each(|factor| factor.reset(state));
    }

    /// Follows a change in a node's degrees or behaviour.
    #[inline(always)]
    pub fn refresh(&mut self, state: &State, node: usize) {
        for factor in &mut self.keyed {
            factor.refresh(state, node);
        }
    }

    /// Weighs all of ego's options.
    #[inline(always)]
    pub fn weigh(&mut self, ego: &Ego, restrictions: &Restrictions) {
        let fixed = &self.plan.fixed[self.period];
        let keyed = self.keyed.iter().map(|factor| factor.weights(ego.actor));
        kernels::product(&mut self.weights, fixed.weights(ego.actor), keyed);
        let reach = fixed.reach + self.keyed.iter().map(|factor| factor.reach).sum::<f32>();

        self.local.walk(ego);
        let weights = self.weights.as_flattened_mut();
        let discount = match self.keyed.iter().find(|factor| factor.counts_own_tie) {
            Some(factor) => factor.discount(ego, weights),
            None => 1.0,
        };
        if let Some(EgoWeights { stay, dissolve }) = self.ego.weigh(ego)
            && reach < LOG_RANGE
            && (MOST_DISCOUNT.recip()..MOST_DISCOUNT).contains(&discount)
            && self.local.multiply(weights)
        {
            update_named(ego, weights, |_, weight| -dissolve / (discount * weight));
            restrictions.forbid(ego, weights, 0.0);
            self.stay = stay;
        } else {
            self.weigh_in_logs(ego, restrictions);
        }
        self.sums.sum(&self.weights);
    }

    /// The same weights for parameters so extreme that a factor would overflow.
    #[cold]
    fn weigh_in_logs(&mut self, ego: &Ego, restrictions: &Restrictions) {
        let mut logs = vec![0.0; row_length(ego.ties)];
        for (effect, theta) in self.plan.effects.iter().zip(&self.plan.theta) {
            logs.iter_mut()
                .zip(effect.changes(ego))
                .for_each(|(log, change)| *log += theta * change);
        }
        restrictions.forbid(ego, &mut logs, f64::NEG_INFINITY);
        let largest = logs.iter().copied().fold(0.0, f64::max);
        let weights = self.weights.as_flattened_mut();
        weights
            .iter_mut()
            .zip(logs)
            .for_each(|(weight, log)| *weight = (log - largest).exp() as f32);
        ego.outgoing().iter().for_each(|alter| weights[alter] = -weights[alter]);
        self.stay = (-largest).exp() as f32;
    }

    #[inline]
    fn total(&self) -> f32 {
        self.sums.total() + self.stay
    }

    /// The probability of toggling the tie to an alter, or of changing nothing.
    pub fn probability(&self, choice: Option<usize>) -> f64 {
        let weight = choice.map_or(self.stay, |alter| self.weights.as_flattened()[alter].abs());
        f64::from(weight) / f64::from(self.total())
    }

    /// The alter whose tie is toggled, if any.
    #[inline(always)]
    pub fn draw(&self, stream: &mut Stream) -> Option<usize> {
        let point = stream.random::<f32>() * self.total();
        (point < self.sums.total()).then(|| self.sums.locate(point))
    }

    /// Records the scores of a choice. It uses up the weights.
    #[inline(always)]
    pub fn score(&mut self, ego: &Ego, choice: Option<usize>) {
        let (total, scale) = (self.total(), -self.total().recip());
        let sign = choice.map_or(0.0, |alter| 1.0_f32.copysign(self.weights.as_flattened()[alter]));
        let chosen = choice.unwrap_or(ego.blank());

        if !self.plan.fixed_parts.is_empty() {
            let row = self.plan.fixed[self.period].residuals(&mut self.fixed_residuals, ego.actor);
            kernels::add_residuals(row, scale, &self.weights, (chosen, sign));
        }
        for factor in &mut self.keyed {
            kernels::add_residuals(
                factor.residuals(ego.actor),
                scale,
                &self.weights,
                (chosen, sign),
            );
        }

        // From here on, each residual is `scale` times the weight.
        let weights = self.weights.as_flattened_mut();
        weights[chosen] -= sign * total;
        self.local.score(scale, weights);
        let new = scale * (self.sums.total() + self.sums.negative) + 0.5 * (sign + sign.abs());
        let existing = scale * self.sums.negative + 0.5 * (sign - sign.abs());
        if let Some(factor) = self.keyed.iter_mut().find(|factor| factor.counts_own_tie) {
            factor.discount_residuals(ego, existing, |alter| scale * weights[alter]);
        }
        self.ego.score(ego, new.into(), existing.into());
    }

    /// Adds the period's scores.
    pub fn settle(&mut self, state: &State, scores: &mut [f64]) {
        let Plan { network, fixed, fixed_parts, .. } = self.plan;
        fixed[self.period].settle(state, *network, fixed_parts, &self.fixed_residuals, scores);
        self.keyed.iter_mut().for_each(|factor| factor.settle(scores));
        self.local.settle(scores);
        self.ego.settle(scores);
    }
}
