//! Weighing the alters near ego one by one, and all others by class.
//!
//! Nothing is approximated: those of a class who are not near ego have exactly the same weight. The
//! options of the draw are first the *singles*, starting with those whom ego names, and then
//! what is left of each class.

mod classes;
mod plan;
mod singles;

use fearless_simd::prelude::*;
use rand::RngExt;
use tieflow_graph::Digraph;
use tieflow_stats::Stream;

use super::chooser::Chooser;
use super::ego::EgoTerms;
use super::lanes::{LANES, Lanes, Load, binary, exp2, vectors_for};
use super::multinomial::Multinomial;
use super::plan::Plan;
use super::walks::Walks;
use crate::data::Restrictions;
use crate::model::backend::Changed;
use crate::state::{Ego, State};
use classes::Classes;
pub(super) use plan::SparsePlan;
use singles::Singles;

pub(super) struct SparseChooser<'p> {
    theta: &'p [f64],
    own: &'p SparsePlan<'p>,
    classes: Classes<'p>,
    singles: Singles,
    walks: Walks<'p>,
    /// The number of the single of each of the walks' entries.
    places: Vec<u32>,
    ego: EgoTerms<'p>,
    /// The contribution of each direct part to each class, and the scores that it is found from.
    values: Vec<f64>,
    scratch: Vec<f64>,
    /// By option: the log weight of each alter in it, and how many those are.
    logs: Vec<f64>,
    sizes: Vec<Lanes>,
    /// By class, the members who are not singles.
    left: Vec<u32>,
    multinomial: Multinomial,
    /// Each effect's score so far in the period.
    scores: Vec<f64>,
    /// Who is likely to act next.
    upcoming: usize,
}

impl<'p> SparseChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, own: &'p SparsePlan<'p>, state: &State) -> Self {
        Self {
            theta: &plan.theta,
            own,
            classes: Classes::new(&own.keys),
            singles: Singles::new(state.networks[plan.network].alter_count()),
            walks: Walks::new(&own.walks, state),
            places: Vec::new(),
            ego: EgoTerms::new(&plan.ego),
            values: Vec::new(),
            scratch: Vec::new(),
            logs: Vec::new(),
            sizes: Vec::new(),
            left: Vec::new(),
            multinomial: Multinomial::new(0),
            scores: vec![0.0; plan.theta.len()],
            upcoming: 0,
        }
    }

    #[inline(always)]
    pub fn expect(&mut self, actor: usize, ties: &Digraph, start: &Digraph) {
        start.outgoing(actor).prefetch();
        self.upcoming = actor;
        prefetch(ties, actor);
    }

    /// Writes the sizes of the options, and as weights their log weights less the largest.
    /// Returns the weight of changing nothing.
    #[inline(never)]
    fn write_logs(&mut self, ego: &Ego, restrictions: &Restrictions) -> f32 {
        self.single_out(ego, restrictions);
        self.add_direct_terms(ego);
        let logs = &mut self.logs[..];
        for (effect, values, places) in self.walks.lists(&self.places) {
            let theta = self.theta[effect];
            places.iter().zip(values).for_each(|(&at, value)| logs[at as usize] += theta * value);
        }
        let [create, keep] = self.ego.weigh(ego);
        let create = if restrictions.may_create(ego) { create } else { f64::NEG_INFINITY };
        let (existing, new) = self.logs.split_at_mut(ego.outgoing().len());
        existing.iter_mut().for_each(|log| *log = -(*log + keep));
        new.iter_mut().for_each(|log| *log += create);
        self.restrict(ego, restrictions);
        ego.ties.outgoing(self.upcoming).iter().for_each(|alter| prefetch(ego.ties, alter));

        // Positive floats are ordered as their bits are, and whole numbers are compared sooner.
        let largest = self.logs.iter().fold(0, |largest, log| (log.to_bits() as i64).max(largest));
        let largest = f64::from_bits(largest as u64);
        self.multinomial.resize(self.sizes.len());
        let (weights, padding) =
            self.multinomial.weights.as_flattened_mut().split_at_mut(self.logs.len());
        weights
            .iter_mut()
            .zip(&self.logs)
            .for_each(|(weight, log)| *weight = binary(log - largest));
        padding.fill(f32::NEG_INFINITY);
        binary(-largest).exp2()
    }

    /// Finds the singles: all whom a walk lists, or whose ties are not as free as those of a distant alter.
    #[inline(always)]
    fn single_out(&mut self, ego: &Ego, restrictions: &Restrictions) {
        self.walks.run(ego, 0);
        let singles = &mut self.singles;
        singles.clear();
        ego.outgoing().iter().for_each(|alter| singles.add(alter));
        if !ego.ties.is_two_mode() {
            singles.add(ego.actor);
        }
        restrictions.exceptions(ego, |alter| singles.add(alter));
        self.places.clear();
        self.places.extend_from_slice(self.walks.alters());
        singles.renumber(&mut self.places);
    }

    /// Starts each option's log weight with the terms of its class, and finds its size.
    #[inline(always)]
    fn add_direct_terms(&mut self, ego: &Ego) {
        let (singles, representatives) = (self.singles.alters(), self.classes.representatives());
        let options = singles.len() + representatives.len();
        self.logs.clear();
        self.logs.resize(options, 0.0);
        self.sizes.clear();
        self.sizes.resize(vectors_for(options), [1.0; LANES]);
        self.values.resize(self.own.direct.len() * representatives.len(), 0.0);

        let (of_singles, of_classes) = self.logs.split_at_mut(singles.len());
        let rows = self.values.chunks_exact_mut(representatives.len());
        for (&(effect, part), values) in self.own.direct.iter().zip(rows) {
            part.fill_for_unnamed(ego, representatives, &mut self.scratch, values);
            of_classes
                .iter_mut()
                .zip(values)
                .for_each(|(log, value)| *log += self.theta[effect] * *value);
        }
        self.left.clear();
        self.left.extend(self.classes.members().iter().map(|all| all.len() as u32));
        let (class_of, left) = (self.classes.of_all(), &mut self.left[..]);
        for (log, &alter) in of_singles.iter_mut().zip(singles) {
            let class = class_of[alter as usize] as usize;
            *log = of_classes[class];
            left[class] -= 1;
        }
        let sizes = &mut self.sizes.as_flattened_mut()[singles.len()..];
        sizes.iter_mut().zip(left).for_each(|(size, left)| *size = *left as f32);
    }

    /// Gives no weight to the options that are empty or ruled out.
    #[inline(always)]
    fn restrict(&mut self, ego: &Ego, restrictions: &Restrictions) {
        let singles = self.singles.alters();
        let (of_singles, of_classes) = self.logs.split_at_mut(singles.len());
        let mut forbid = |alter| {
            self.singles.number(alter).into_iter().for_each(|k| of_singles[k] = f64::NEG_INFINITY);
        };
        forbid(ego.blank());
        restrictions.rule_out_among(ego, singles.iter().map(|&alter| alter as usize), forbid);
        let classes = self.classes.representatives().iter().zip(&self.left);
        for (log, (&alter, &left)) in of_classes.iter_mut().zip(classes) {
            if left == 0 || !restrictions.allows_distant(ego, alter as usize) {
                *log = f64::NEG_INFINITY;
            }
        }
    }

    /// The option that has an alter.
    #[inline(always)]
    fn option(&self, alter: usize) -> usize {
        self.singles
            .number(alter)
            .unwrap_or_else(|| self.singles.alters().len() + self.classes.of_all()[alter] as usize)
    }

    #[inline(never)]
    fn add_scores(&mut self, ego: &Ego, choice: Option<usize>) {
        self.multinomial.settle_on(choice.map(|alter| self.option(alter)));
        let scale = self.multinomial.scale();
        let residuals = &mut self.multinomial.weights.as_flattened_mut()[..self.logs.len()];
        let mut existing = 0.0;
        for residual in &mut residuals[..ego.outgoing().len()] {
            *residual = -*residual;
            existing += scale * *residual;
        }
        self.walks.score(&self.places, (scale, residuals), &mut self.scores);

        let (singles, class_of) = (self.singles.alters(), self.classes.of_all());
        let (of_singles, of_classes) = residuals.split_at(singles.len());
        let new = scale * residuals[ego.outgoing().len()..].iter().sum::<f32>();
        self.ego.score(ego, new.into(), existing.into());
        let rows = self.values.chunks_exact(of_classes.len());
        for (&(effect, _), values) in self.own.direct.iter().zip(rows) {
            let near = singles.iter().map(|&alter| values[class_of[alter as usize] as usize]);
            let near: f64 = near.zip(of_singles).map(|(value, &r)| value * f64::from(r)).sum();
            let far: f64 =
                values.iter().zip(of_classes).map(|(value, &r)| value * f64::from(r)).sum();
            self.scores[effect] += f64::from(scale) * (near + far);
        }
    }
}

#[inline(always)]
fn prefetch(ties: &Digraph, node: usize) {
    if !ties.is_two_mode() {
        ties.outgoing(node).prefetch();
        ties.incoming(node).prefetch();
    }
}

impl Chooser for SparseChooser<'_> {
    fn reset(&mut self, period: usize, state: &State) {
        self.classes.reset(&self.own.profiles[period].of_node, state);
        self.ego.reset();
        self.scores.fill(0.0);
    }

    #[inline(always)]
    fn refresh(&mut self, state: &State, node: usize, changed: Changed) {
        self.classes.refresh(state, node, changed);
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, ego: &Ego, restrictions: &Restrictions) {
        let stay = self.write_logs(ego, restrictions);
        for (weights, sizes) in self.multinomial.weights.iter_mut().zip(&self.sizes) {
            (exp2(simd, weights.load(simd)) * sizes.load(simd)).store_array(weights);
        }
        self.multinomial.sum(simd, stay);
    }

    fn probability(&self, choice: Option<usize>) -> f64 {
        match choice {
            None => self.multinomial.probability(None),
            Some(alter) if alter >= self.own.profiles[0].of_node.len() => 0.0,
            Some(alter) => {
                let option = self.option(alter);
                self.multinomial.probability(Some(option))
                    / f64::from(self.sizes.as_flattened()[option])
            }
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(&self, simd: S, stream: &mut Stream) -> Option<usize> {
        let (option, singles) = (self.multinomial.draw(simd, stream)?, self.singles.alters());
        let Some(class) = option.checked_sub(singles.len()) else {
            return Some(singles[option] as usize);
        };
        let members = &self.classes.members()[class];
        let draws =
            std::iter::repeat_with(|| members[stream.random_range(0..members.len())] as usize);
        draws.into_iter().find(|&alter| self.singles.number(alter).is_none())
    }

    #[inline(always)]
    fn score<S: Simd>(&mut self, _: S, ego: &Ego, choice: Option<usize>) {
        if let Some(alter) = choice {
            ego.ties.incoming(alter).prefetch();
        }
        self.add_scores(ego, choice);
    }

    fn flush(&mut self, _: &State, scores: &mut [f64]) {
        scores.iter_mut().zip(&self.scores).for_each(|(score, own)| *score += own);
        self.ego.flush(scores);
    }
}
