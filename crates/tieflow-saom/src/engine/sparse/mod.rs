//! Weighing the alters near ego one by one, and all others by class.
//!
//! Nothing is approximated: those of a class who are not near ego have exactly the same weight, or
//! else are drawn by rejection from a bound on it. The first singles are those whom ego names.

mod bounds;
mod cells;
mod classes;
mod options;
mod plan;
mod rejection;
mod tallies;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};
use rand::RngExt;
use tieflow_graph::Digraph;
use tieflow_stats::Stream;

use super::ego::EgoTerms;
use super::lanes::{LANES, Lanes, Load, binary, dot, exp2, vectors_for};
use super::multinomial::{MOST_WEIGHT, Multinomial};
use super::plan::Plan;
use super::simd::{dispatch, level};
use super::walks::Walks;
use crate::data::Restrictions;
use crate::model::backend::Changed;
use crate::state::{Ego, State};
use classes::Classes;
use options::Options;
pub(super) use plan::SparsePlan;
use tallies::{Tallies, at_least};

/// How far the alters are weighed.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Far enough for a draw, in a state whose every change was followed. Of the bounded terms, only
    /// the first singles, who include those whom ego names, have more than the bound.
    Draw,
    /// The same, but all singles have their values, as the scores need them.
    Score,
    /// So that each has its probability.
    Exact,
}

pub(super) struct SparseChooser<'p> {
    level: Level,
    theta: &'p [f64],
    own: &'p SparsePlan<'p>,
    classes: Classes,
    options: Options,
    walks: Walks<'p>,
    /// The option of each of the walks' entries, and its term of the log weight.
    places: Vec<u32>,
    terms: Vec<f64>,
    tallies: Tallies<'p>,
    ego: EgoTerms<'p>,
    /// The contribution of each part to each class, and the scores that it is found from.
    values: Vec<f64>,
    scratch: Vec<f64>,
    multinomial: Multinomial,
    /// By option.
    residuals: Vec<f32>,
    /// The singles before this option have their exact weights.
    exact: usize,
    /// For rejection: each class's bound on the bounded terms, a draw of a class, and the members
    /// who stand for their classes in a score, with their residuals.
    ceilings: Vec<f64>,
    far: Multinomial,
    sampled: Vec<(u32, f32)>,
    /// The singles' values of each bounded part, in whole vectors.
    bounded: Vec<f64>,
    /// What one trial's probabilities and the exact ones count for in an estimate of the latter.
    shares: [f64; 2],
    /// Each effect's score so far in the period.
    scores: Vec<f64>,
    /// Who is likely to act next.
    upcoming: usize,
}

impl<'p> SparseChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, own: &'p SparsePlan<'p>, state: &State) -> Self {
        Self {
            level: level(),
            theta: &plan.theta,
            own,
            classes: Classes::default(),
            options: Options::new(state.networks[plan.network].alter_count()),
            walks: Walks::new(&own.walks, state),
            places: Vec::new(),
            terms: Vec::new(),
            tallies: Tallies::new(&own.tallies, state),
            ego: EgoTerms::new(&plan.ego),
            values: Vec::new(),
            scratch: Vec::new(),
            multinomial: Multinomial::new(0),
            residuals: Vec::new(),
            exact: 0,
            ceilings: Vec::new(),
            far: Multinomial::new(0),
            sampled: Vec::new(),
            bounded: Vec::new(),
            shares: [1.0, 0.0],
            scores: vec![0.0; plan.theta.len()],
            upcoming: 0,
        }
    }

    pub fn reset(&mut self, period: usize, state: &State) {
        self.classes.reset(self.own, period, state);
        self.ego.reset();
        self.scores.fill(0.0);
    }

    #[inline(always)]
    pub fn refresh(&mut self, state: &State, nodes: &[usize], changed: Changed) {
        self.classes.refresh(self.own, state, nodes, changed);
    }

    #[inline(always)]
    pub fn expect(&mut self, actor: usize, ties: &Digraph, start: &Digraph) {
        start.outgoing(actor).prefetch();
        self.upcoming = actor;
        prefetch(ties, actor);
    }

    /// See [`TieChooser::choose`](super::chooser::TieChooser::choose).
    pub fn choose(
        &mut self,
        ego: &Ego,
        restrictions: &Restrictions,
        stream: Option<&mut Stream>,
        scored: bool,
    ) -> Option<usize> {
        self.weigh_in(Detail::Exact, ego, restrictions);
        self.conclude(ego, stream?, scored)
    }

    /// See [`TieChooser::decide`](super::chooser::TieChooser::decide).
    pub fn decide(
        &mut self,
        ego: &Ego,
        restrictions: &Restrictions,
        stream: &mut Stream,
        scored: bool,
    ) -> Option<usize> {
        self.weigh_in(if scored { Detail::Score } else { Detail::Draw }, ego, restrictions);
        match self.own.bounds {
            Some(_) => self.choose_by_rejection(ego, restrictions, stream, scored),
            None => self.conclude(ego, stream, scored),
        }
    }

    fn conclude(&mut self, ego: &Ego, stream: &mut Stream, scored: bool) -> Option<usize> {
        let choice = self.draw(stream);
        if scored {
            self.score(ego, choice);
        }
        choice
    }

    #[inline(never)]
    fn weigh_in(&mut self, detail: Detail, ego: &Ego, restrictions: &Restrictions) {
        let own = self.own;
        self.start_classes(detail, ego);
        own.bounds.iter().for_each(|bounds| self.add_bounds(bounds, ego));
        self.single_out(detail, ego, restrictions);
        dispatch!(self.level, simd => self.weigh_options(simd, detail, ego, restrictions))
    }

    #[inline(always)]
    fn weigh_options<S: Simd>(
        &mut self,
        simd: S,
        detail: Detail,
        ego: &Ego,
        restrictions: &Restrictions,
    ) {
        self.tallies.add_terms(simd, ego, self.theta, &self.classes, &mut self.options);
        if let Some(bounds) = &self.own.bounds {
            self.add_bounded_terms(detail, bounds, ego);
        }
        self.restrict(detail, ego, restrictions);
        ego.ties.outgoing(self.upcoming).iter().for_each(|alter| prefetch(ego.ties, alter));

        let [create, keep] = self.ego.weigh(ego);
        let create = if restrictions.may_create(ego) { create } else { f64::NEG_INFINITY };
        let (named, mut shift) = (ego.outgoing().len(), 0.0);
        for _ in 0..2 {
            self.exponentiate(simd, named, [create, keep], shift);
            if self.multinomial.total < MOST_WEIGHT {
                break;
            }
            let Options { classes, len, ref logs, .. } = self.options;
            let log = |k: usize| signed(k.wrapping_sub(classes) < named, logs[k], [create, keep]);
            shift = (0..len).map(log).fold(0.0, f64::max);
        }
    }

    /// Starts the options with the classes, and their terms.
    #[inline(always)]
    fn start_classes(&mut self, detail: Detail, ego: &Ego) {
        let representatives = self.classes.representatives();
        self.options.start(&self.classes);
        let logs = &mut self.options.logs[..representatives.len()];
        let rows = at_least(&mut self.values, self.own.by_class.len() * logs.len());
        for (k, &(effect, part)) in self.own.by_class.iter().enumerate() {
            let values = &mut rows[k * logs.len()..][..logs.len()];
            part.fill_for_unnamed(ego, representatives, &mut self.scratch, values);
            logs.iter_mut()
                .zip(values)
                .for_each(|(log, value)| *log += self.theta[effect] * *value);
        }
        if detail != Detail::Exact && ego.state.has_absent() {
            let absent = logs.iter_mut().zip(&self.classes.traits).filter(|own| own.1.is_absent);
            absent.for_each(|(log, _)| *log = f64::NEG_INFINITY);
        }
    }

    /// Adds the singles: all whom a walk lists, with its terms, or whose ties are not as free as
    /// those of a distant alter.
    #[inline(always)]
    fn single_out(&mut self, detail: Detail, ego: &Ego, restrictions: &Restrictions) {
        let (options, classes) = (&mut self.options, &self.classes);
        self.walks.run_after(ego, 0, |near| {
            near.add_all(ego.outgoing(), 0.0);
            near.add_if(!ego.ties.is_two_mode(), ego.actor, 0.0);
        });
        let terms = at_least(&mut self.terms, self.walks.alters().len() + LANES);
        self.walks.write_terms(self.theta, terms);
        let alters = self.walks.alters();
        let (places, terms) = (at_least(&mut self.places, alters.len()), &terms[..alters.len()]);
        options.number(alters, classes, |k, option, log| {
            places[k] = option as u32;
            *log += terms[k];
        });
        let mut add = |alter: usize| options.single_out(&[alter as u32], classes);
        restrictions.exceptions(ego, &mut add);
        if detail == Detail::Exact {
            restrictions.absent(ego, &mut add);
            (0..if self.own.bounds.is_some() { ego.ties.alter_count() } else { 0 }).for_each(add);
        }
        self.tallies.list(ego, classes, options);
        options.close();
    }

    /// Gives no weight to the options that are empty or ruled out.
    #[inline(always)]
    fn restrict(&mut self, detail: Detail, ego: &Ego, restrictions: &Restrictions) {
        let options = &mut self.options;
        let (mut logs, named) = (std::mem::take(&mut options.logs), ego.outgoing().len());
        let mut forbid = |alter| {
            if let Some(option) = options.of_single(alter) {
                let is_named = option < options.classes + named;
                logs[option] = if is_named { f64::INFINITY } else { f64::NEG_INFINITY };
            }
        };
        forbid(ego.blank());
        restrictions.structural(ego.actor, &mut forbid);
        if detail == Detail::Exact {
            restrictions.absent(ego, &mut forbid);
        }
        let singles = options.alters[options.classes..options.len].iter();
        restrictions.rule_out_by_ties(ego, singles.map(|&alter| alter as usize), forbid);
        for (log, &left) in logs[..options.classes].iter_mut().zip(&options.left) {
            *log = if left > 0 { *log } else { f64::NEG_INFINITY };
        }
        if restrictions.depend_on_ties() {
            let classes = logs.iter_mut().zip(self.classes.representatives());
            let closed = classes.filter(|own| !restrictions.allows_distant(ego, *own.1 as usize));
            closed.for_each(|(log, _)| *log = f64::NEG_INFINITY);
        }
        options.logs = logs;
    }

    /// Writes the weights, each divided by the exponential of `shift`.
    #[inline(always)]
    fn exponentiate<S: Simd>(&mut self, simd: S, named: usize, terms: [f64; 2], shift: f64) {
        let Options { classes, len, ref logs, ref left, .. } = self.options;
        let (mut totals, mut sizes) =
            (f32x16::splat(simd, 0.0), left.as_chunks::<LANES>().0.iter());
        self.multinomial.resize(vectors_for(len));
        let Multinomial { weights, down, .. } = &mut self.multinomial;
        let rows = weights.iter_mut().zip(&mut **down).zip(logs.as_chunks::<LANES>().0);
        for (vector, ((weights, down), logs)) in rows.enumerate() {
            let (first, mut powers) = ((vector * LANES).wrapping_sub(classes), [0.0; LANES]);
            for lane in 0..LANES {
                let is_named = first.wrapping_add(lane) < named;
                powers[lane] = binary(signed(is_named, logs[lane], terms) - shift);
            }
            let mut weight = exp2(simd, powers.load(simd));
            if let Some(sizes) = sizes.next() {
                weight *= f32x16::from_fn(simd, |lane| sizes[lane] as i32 as f32);
            }
            weight.store_array(weights);
            totals += weight;
            totals.store_array(down);
        }
        self.multinomial.close(
            simd,
            totals,
            if shift == 0.0 { 1.0 } else { (-shift).exp() as f32 },
        );
    }

    /// The option that has an alter.
    #[inline(always)]
    fn option(&self, alter: usize) -> usize {
        self.options.of_single(alter).unwrap_or_else(|| self.classes.of_all()[alter] as usize)
    }

    pub fn probability(&self, choice: Option<usize>) -> f64 {
        match choice {
            None => self.multinomial.probability(None),
            Some(alter) if alter >= self.classes.of_all().len() => 0.0,
            Some(alter) => {
                let option = self.option(alter);
                self.multinomial.probability(Some(option)) / f64::from(self.options.size(option))
            }
        }
    }

    #[inline(never)]
    fn draw(&self, stream: &mut Stream) -> Option<usize> {
        let option = dispatch!(self.level, simd => self.multinomial.draw(simd, stream))?;
        Some(match option < self.options.classes {
            true => self.draw_member(option, stream),
            false => self.options.alters[option] as usize,
        })
    }

    /// One of those who are left of a class.
    #[inline(always)]
    fn draw_member(&self, class: usize, stream: &mut Stream) -> usize {
        let members = &self.classes.members()[class];
        loop {
            let alter = members[stream.random_range(0..members.len() as u32) as usize] as usize;
            if self.options.of_single(alter).is_none() {
                return alter;
            }
        }
    }

    /// Records the scores of a choice.
    pub fn score(&mut self, ego: &Ego, choice: Option<usize>) {
        self.add_scores(ego, choice, [1.0; 2]);
    }

    /// Records `outcome` times the change statistics of a choice, less `expected` times their mean.
    /// Of a class that has only a bound, that mean has the sampled members.
    #[inline(never)]
    fn add_scores(&mut self, ego: &Ego, choice: Option<usize>, [outcome, expected]: [f64; 2]) {
        let (own, chosen) = (self.own, choice.map(|alter| self.option(alter)));
        choice.into_iter().for_each(|alter| ego.ties.incoming(alter).prefetch());
        let (classes, scale) = (self.options.classes, expected as f32 * self.multinomial.scale());
        let weights = &self.multinomial.weights;
        let residuals = at_least(&mut self.residuals, weights.len() * LANES);
        for (residuals, weights) in residuals.as_chunks_mut().0.iter_mut().zip(&**weights) {
            *residuals = weights.map(|weight| scale * weight);
        }
        if own.bounds.is_some() {
            residuals[..classes].fill(0.0);
            for &(alter, residual) in &self.sampled {
                residuals[self.classes.of_all()[alter as usize] as usize] += residual;
            }
            let far = choice.filter(|_| chosen < Some(classes));
            self.sampled.extend(far.map(|alter| (alter as u32, outcome as f32)));
        }
        chosen.into_iter().for_each(|option| residuals[option] += outcome as f32);
        let mut existing = 0.0;
        for residual in &mut residuals[classes..][..ego.outgoing().len()] {
            *residual = -*residual;
            existing += f64::from(*residual);
        }
        self.walks.score(&self.places, (1.0, residuals), &mut self.scores);
        let residuals: &[Lanes] = residuals.as_chunks().0;
        self.tallies.score(residuals, &mut self.scores);
        let all: f64 = residuals.iter().map(|own| dot(&[1.0; LANES], own)).sum();
        self.ego.score(all - existing, existing);
        for (k, &(effect, _)) in own.by_class.iter().enumerate() {
            let values = &self.values[k * classes..][..classes];
            for (class, residuals) in
                self.options.class.as_chunks::<LANES>().0.iter().zip(residuals)
            {
                self.scores[effect] += dot(&class.map(|class| values[class as usize]), residuals);
            }
        }
        if let Some(bounds) = &own.bounds {
            self.score_bounded_terms(bounds, ego);
        }
    }

    pub fn flush(&mut self, _: &State, scores: &mut [f64]) {
        scores.iter_mut().zip(&self.scores).for_each(|(score, own)| *score += own);
        self.ego.flush(scores);
    }
}

/// An option's whole log weight, given ego's terms for a new tie and for an existing one.
#[inline(always)]
fn signed(is_named: bool, log: f64, [create, keep]: [f64; 2]) -> f64 {
    std::hint::select_unpredictable(is_named, -(log + keep), log + create)
}

#[inline(always)]
fn prefetch(ties: &Digraph, node: usize) {
    if !ties.is_two_mode() {
        ties.outgoing(node).prefetch();
        ties.incoming(node).prefetch();
    }
}
