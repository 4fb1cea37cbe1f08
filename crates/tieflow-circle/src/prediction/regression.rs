//! The weights of the combined score: a logistic regression that learns one day at a time.

use nalgebra::{SMatrix, SVector};

use crate::neighborhood::Overlap;

/// The terms. The first is left out to see what it adds.
pub(super) const TERMS: [&str; 7] = [
    "wcl",
    "common_neighbours",
    "adamic_adar",
    "resource_allocation",
    "own_contacts",
    "earlier_contacts",
    "met",
];
const EARLIER_CONTACTS: usize = 5;
/// The intercept comes after the terms.
const INTERCEPT: usize = TERMS.len();

/// A value for each term, and for the intercept.
pub(super) type Terms = SVector<f64, { TERMS.len() + 1 }>;
type Precision = SMatrix<f64, { TERMS.len() + 1 }, { TERMS.len() + 1 }>;

pub(super) fn terms(overlap: &Overlap) -> Terms {
    let [a, b, c, d, e, f] = overlap.scores().map(|x| if x > 0.0 { x.ln_1p() } else { 0.0 });
    [a, b, c, d, e, f, f64::from(overlap.w_l > 0), 1.0].into()
}

/// Pairs that are alike.
pub(super) struct Case {
    pub terms: Terms,
    pub is_tie: bool,
    pub count: f64,
}

/// A normal law of the weights. After each day it is the Laplace approximation of their posterior,
/// so no day is visited twice. Each day has its own intercept, as days differ in activity.
#[derive(Clone)]
pub(super) struct Regression {
    pub weights: Terms,
    precision: Precision,
    has_links: bool,
}

impl Regression {
    /// Until it has learnt something, it ranks by earlier contacts. Each weight has variance 1.
    pub fn new(has_links: bool) -> Self {
        let (mut weights, mut precision) = (Terms::zeros(), Precision::identity());
        (weights[EARLIER_CONTACTS], precision[(INTERCEPT, INTERCEPT)]) = (1.0, 0.01);
        Self { weights, precision, has_links }
    }

    /// The log odds above those of a pair of which nothing is known. Rounding bounds the number of
    /// distinct scores, and so the memory.
    pub fn score(&self, terms: &Terms) -> f64 {
        (self.weights.dot(terms) * 1e4).round() / 1e4
    }

    /// Learns from one day, unless its pairs all have one outcome.
    pub fn learn(&mut self, cases: &[Case]) {
        let count = |is_tie| cases.iter().filter(move |c| c.is_tie == is_tie).map(|c| c.count);
        let [others, ties] = [false, true].map(|is_tie| count(is_tie).sum::<f64>());
        if others == 0.0 || ties == 0.0 {
            return;
        }
        let mut weights = self.weights;
        weights[INTERCEPT] = (ties / others).ln();
        let (mut at, mut length) = (self.posterior(&weights, cases), 1.0);
        for _ in 0..50 {
            let Some(step) = at.2.cholesky().map(|root| root.solve(&at.1)) else { break };
            if step.dot(&at.1) < 1e-6 {
                break;
            }
            let tried = weights + length * step;
            match self.posterior(&tried, cases) {
                there if there.0 > at.0 => (weights, at, length) = (tried, there, 1.0),
                _ => length /= 2.0,
            }
        }
        // The day's intercept is integrated out, and the next day's has the first prior again.
        let (shared, own) = (at.2.column(INTERCEPT), self.precision[(INTERCEPT, INTERCEPT)]);
        self.precision = at.2 - shared * shared.transpose() / shared[INTERCEPT];
        (self.precision[(INTERCEPT, INTERCEPT)], weights[INTERCEPT]) = (own, 0.0);
        self.weights = weights;
    }

    /// The log posterior, its gradient, and its negated Hessian.
    fn posterior(&self, weights: &Terms, cases: &[Case]) -> (f64, Terms, Precision) {
        let mut gradient = self.precision * (self.weights - weights);
        let (mut value, mut curvature) =
            (-0.5 * gradient.dot(&(self.weights - weights)), self.precision);
        for &Case { mut terms, is_tie, count } in cases {
            terms[0] *= f64::from(self.has_links);
            let (log_odds, outcome) = (weights.dot(&terms), f64::from(is_tie));
            let smaller = (-log_odds.abs()).exp();
            let chance = if log_odds > 0.0 { 1.0 } else { smaller } / (1.0 + smaller);
            value += count * (outcome * log_odds - log_odds.max(0.0) - smaller.ln_1p());
            gradient += count * (outcome - chance) * terms;
            curvature.ger(count * chance * (1.0 - chance), &terms, &terms, 1.0);
        }
        (value, gradient, curvature)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected outcomes of many pairs, if circle links weigh 0.7 and own contacts 1.2.
    fn day(intercept: f64) -> Vec<Case> {
        let pairs = (0..729).map(|k: u32| {
            let [w_l, w_cl, earlier, common, x, y] = [1, 3, 9, 27, 81, 243].map(|d| k / d % 3);
            let (adamic_adar, resource_allocation) = (x.into(), y.into());
            terms(&Overlap { w_l, w_cl, earlier, common, adamic_adar, resource_allocation })
        });
        let cases = pairs.flat_map(|terms| {
            let odds = (intercept + 0.7 * terms[0] + 1.2 * terms[4]).exp();
            let case =
                |is_tie, share: f64| Case { terms, is_tie, count: 1e5 * share / (1.0 + odds) };
            [case(true, odds), case(false, 1.0)]
        });
        cases.collect()
    }

    #[test]
    fn the_weights_are_recovered_from_days_of_unlike_activity() {
        let [mut with, mut without] = [true, false].map(Regression::new);
        for cases in [day(-5.0), day(-1.0), Vec::new()] {
            with.learn(&cases);
            without.learn(&cases);
            let truth = Terms::from([0.7, 0.0, 0.0, 0.0, 1.2, 0.0, 0.0, 0.0]);
            assert!((with.weights - truth).amax() < 1e-3, "{}", with.weights);
            assert_eq!(without.weights[0], 0.0);
        }
    }
}
