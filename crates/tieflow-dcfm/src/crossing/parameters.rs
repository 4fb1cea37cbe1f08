//! The parameters that all actors share, with all meetings summed out.

use rand::RngExt;
use rand::distr::Open01;
use tieflow_stats::Stream;

use super::Chain;
use super::data::{Change, Data, Evidence};
use super::series::{Tier, add, evaluate, log_product, powers, reciprocals, tiers, times};
use super::sums::PairSums;
use crate::gibbs::{GAMMA_HIGH_PRIOR, GAMMA_LOW_PRIOR, gamma, slice};
use crate::model::Model;

/// The width of a window that finds a posterior from afar, in natural logarithms.
const WIDE: f64 = 6.0;
/// So many first sweeps use it, and then one in so many.
const WIDE_SWEEPS: usize = 8;
/// No parameter is drawn below this, so that a product of them all is a normal number.
const SMALLEST: f64 = 1e-40;

/// Where a slice step looks for a positive parameter.
pub(super) struct Window {
    width: f64,
    bound: f64,
}

impl Window {
    /// A slice step on the logarithm, in a window that is placed at random around it.
    pub fn draw(
        &self,
        current: f64,
        stream: &mut Stream,
        mut log_density: impl FnMut(f64) -> f64,
    ) -> f64 {
        let own: f64 = stream.sample(Open01);
        let at = |place: f64| current * ((place - own) * self.width).exp();
        at(slice(own, stream, |place| match at(place) {
            value if (SMALLEST..self.bound).contains(&value) => {
                log_density(value) + place * self.width
            }
            _ => f64::NEG_INFINITY,
        }))
    }
}

/// A draw of a chance with a uniform prior, after so many `hits` and `misses`.
pub(super) fn share(hits: usize, misses: usize, stream: &mut Stream) -> f64 {
    let [hits, misses] = [hits, misses].map(|count| gamma([1.0 + count as f64, 1.0], stream));
    hits / (hits + misses)
}

/// Σ x^m / m over some chances x, by tier.
pub(super) fn exposures(chances: impl Iterator<Item = f64>, depth: usize) -> Vec<Tier> {
    let mut sums = vec![[0.0; 8]; depth];
    for chance in chances {
        let terms = sums.iter_mut().zip(powers(chance).take(tiers(chance)));
        terms.for_each(|(sum, powers)| add(sum, &powers));
    }
    sums.iter_mut().enumerate().for_each(|(tier, sum)| *sum = times(sum, &reciprocals(tier)));
    sums
}

/// Adds a segment's exposures times its sums over pairs to the coefficients of a series.
fn add_segment(series: &mut Vec<Tier>, chances: impl Iterator<Item = f64>, pairs: &[Tier]) {
    series.resize(pairs.len(), [0.0; 8]);
    for ((sum, exposure), pairs) in
        series.iter_mut().zip(exposures(chances, pairs.len())).zip(pairs)
    {
        add(sum, &times(&exposure, pairs));
    }
}

impl PairSums {
    /// Of all pairs, with those of two contexts weighed down.
    fn weighed(&self, crossing: f64) -> Vec<Tier> {
        let mut sums = self.within.clone();
        let terms = sums.iter_mut().zip(&self.across).zip(powers(crossing));
        terms.for_each(|((sum, across), powers)| add(sum, &times(across, &powers)));
        sums
    }
}

impl Chain {
    /// The window for a parameter below `bound` that is known from about so many `events`.
    pub(super) fn window(&self, events: f64, bound: f64) -> Window {
        let is_wide = self.sweeps < WIDE_SWEEPS || self.sweeps.is_multiple_of(WIDE_SWEEPS);
        Window { width: if is_wide { WIDE } else { WIDE / (1.0 + events).sqrt() }, bound }
    }

    pub(super) fn draw_parameters(&mut self, data: &Data, pairs: &[PairSums]) {
        let evidence = Evidence::new(data, &self.model);
        if !self.known.crossing {
            self.draw_crossing(data, &evidence, pairs);
        }
        let pairs: Vec<_> = pairs.iter().map(|sums| sums.weighed(self.model.crossing)).collect();
        if data.varies {
            self.draw_activity(data, &evidence, &pairs);
        }
        self.draw_rates(data, &pairs);
        if data.varies {
            self.draw_scale(data);
        }
        // Contexts that are held say nothing of it.
        if !self.known.stay && self.sweeps >= self.held_sweeps {
            let redraws = self.draws.iter().map(|draws| draws.len() - 1).sum::<usize>();
            let chances = self.contexts.iter().rev().skip(1).map(Vec::len).sum::<usize>();
            self.model.stay = share(chances - redraws, redraws, &mut self.stream);
        }
        if self.draws_absence() {
            self.draw_departure();
        }
    }

    fn pair_chance(&self, change: &Change) -> f64 {
        change.actors.iter().map(|&actor| self.friendliness[actor as usize]).product()
    }

    fn draw_crossing(&mut self, data: &Data, evidence: &Evidence, pairs: &[PairSums]) {
        let mut series = Vec::new();
        for (segment, pairs) in data.segments.iter().zip(pairs) {
            let chance = |step| evidence.birth_chance_in(step) * self.activity[step];
            add_segment(&mut series, segment.steps.clone().map(chance), &pairs.across);
        }
        let across =
            data.by_step.iter().flatten().filter(|change| {
                !self.is_shared(data, change) && !self.is_either_away(data, change)
            });
        let term = |change: &Change| {
            evidence.term(change, self.activity[change.step as usize] * self.pair_chance(change))
        };
        let terms: Vec<_> = across.map(term).collect();
        let log_density =
            |x| log_product(terms.iter().map(|term| term.at(x))) - evaluate(&series, x);
        let window = self.window(terms.len() as f64 / 3.0, 1.0);
        self.model.crossing = window.draw(self.model.crossing, &mut self.stream, log_density);
    }

    fn draw_activity(&mut self, data: &Data, evidence: &Evidence, pairs: &[Vec<Tier>]) {
        let mut terms = Vec::new();
        for (segment, pairs) in data.segments.iter().zip(pairs) {
            let series: Vec<_> =
                (0..).zip(pairs).map(|(k, sum)| times(sum, &reciprocals(k))).collect();
            for step in segment.steps.clone() {
                let (changes, birth_chance) = (&data.by_step[step], evidence.birth_chance_in(step));
                terms.clear();
                terms.extend(changes.iter().map(|change| {
                    evidence.term(change, self.affinity(data, change) * self.pair_chance(change))
                }));
                let log_density = |x: f64| {
                    log_product(terms.iter().map(|term| term.at(x)))
                        - evaluate(&series, birth_chance * x)
                };
                let window = self.window(data.births(changes).count() as f64, 1.0);
                self.activity[step] =
                    window.draw(self.activity[step], &mut self.stream, log_density);
            }
        }
    }

    fn draw_rates(&mut self, data: &Data, pairs: &[Vec<Tier>]) {
        let mut series = Vec::new();
        for (segment, pairs) in data.segments.iter().zip(pairs) {
            let steps = segment.steps.start.max(1)..segment.steps.end;
            add_segment(&mut series, self.activity[steps].iter().copied(), pairs);
        }
        let changes = || data.by_step[1..].iter().flatten();
        let chance = |change: &Change| {
            self.activity[change.step as usize]
                * self.affinity(data, change)
                * self.pair_chance(change)
        };
        let chances: Vec<_> = changes().map(chance).collect();
        let log_density = |model: Model, [shape, rate]: [f64; 2], x: f64| {
            let evidence = Evidence::new(data, &model);
            let terms =
                changes().zip(&chances).map(|(change, &p)| evidence.term(change, p).at(1.0));
            let likelihood = log_product(terms) - evaluate(&series, evidence.birth_chance);
            (shape - 1.0) * x.ln() - rate * x + evidence.log_scale + likelihood
        };
        let [falls, rises] = [false, true].map(|is_rise| {
            let kinds = data.kinds.iter().filter(|k| k.new > 0 && (k.new > k.old) == is_rise);
            kinds.map(|kind| kind.count).sum::<f64>() / 2.0
        });
        if !self.known.gamma_high {
            let (model, window) = (self.model, self.window(rises, f64::INFINITY));
            self.model.gamma_high = window.draw(model.gamma_high, &mut self.stream, |x| {
                log_density(Model { gamma_high: x, ..model }, GAMMA_HIGH_PRIOR, x)
            });
        }
        if !self.known.gamma_low {
            let (model, window) = (self.model, self.window(falls, 1.0));
            self.model.gamma_low = window.draw(model.gamma_low, &mut self.stream, |x| {
                log_density(Model { gamma_low: x, ..model }, GAMMA_LOW_PRIOR, x)
            });
        }
    }

    /// Multiplies all friendliness by c and all activity by 1 / c², which only the priors notice.
    fn draw_scale(&mut self, data: &Data) {
        let window = self.window(self.friendliness.len() as f64, f64::INFINITY);
        let (betas, activity) =
            (&mut self.friendliness, &mut self.activity[data.segments[0].steps.start..]);
        let power = self.model.friend_a * betas.len() as f64 - 2.0 * activity.len() as f64 - 1.0;
        let scale = window.draw(1.0, &mut self.stream, |c| {
            let mut values =
                betas.iter().map(|beta| beta * c).chain(activity.iter().map(|a| a / (c * c)));
            if !values.all(|value| (SMALLEST..1.0).contains(&value)) {
                return f64::NEG_INFINITY;
            }
            power * c.ln()
                + (self.model.friend_b - 1.0) * log_product(betas.iter().map(|b| 1.0 - b * c))
        });
        betas.iter_mut().for_each(|beta| *beta *= scale);
        activity.iter_mut().for_each(|activity| *activity /= scale * scale);
    }
}
