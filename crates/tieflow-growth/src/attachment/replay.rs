//! The likelihood of attachment, at a constant cost for each edge.

use std::ops::Range;

use tieflow_stats::Run;

use super::ageing::{Ageing, Level};
use super::rules::{AttachmentRule, Choice, Weight};
use crate::comparison::Edges;
use crate::history::History;
use crate::numeric::jet::Jet;
use crate::numeric::total::Total;

/// One end of an edge, just before it.
#[derive(Clone, Copy, Default)]
pub(super) struct End {
    /// Zero for a node that the edge brings.
    pub degree: u32,
    /// The day of its birth, as a place among the days with edges.
    pub cohort: u32,
}

/// A day that has edges.
pub(super) struct Day {
    pub number: u32,
    pub edges: Range<usize>,
}

/// What attachment needs of each edge, in order, so that no pass over them visits a node.
pub struct Replay {
    /// The source and the target.
    pub(super) ends: Vec<[End; 2]>,
    pub(super) days: Vec<Day>,
    pub(super) largest_degree: usize,
    held_out_from: usize,
    levels: Vec<Level>,
}

/// The log-likelihood of one rule.
pub(super) struct Likelihood<'a> {
    replay: &'a Replay,
    rule: &'a AttachmentRule,
    /// Each edge's probability under either part of a blend.
    parts: [Vec<f64>; 2],
    /// The scored edges that are not held out.
    earlier: usize,
    run: &'a Run<'a>,
}

impl Likelihood<'_> {
    /// With derivatives if `N` is 1, and without if it is 0.
    pub fn at<const N: usize>(&self, parameter: Jet<1>, edges: Edges) -> Jet<N> {
        let Self { replay, rule, parts: [first, second], earlier, run } = self;
        match &rule.choice {
            Choice::Weighted(weight) => replay.weighted(weight, parameter, edges, run),
            Choice::Blend(..) => (first.iter().zip(second).enumerate())
                .filter(|(k, _)| edges.include(k >= earlier))
                .map(|(_, (first, &second))| {
                    (parameter.truncated() * (first - second) + second).ln()
                })
                .sum(),
        }
    }

    /// Its value on all edges.
    pub fn value(&self, parameter: f64) -> f64 {
        self.at::<0>(Jet::constant(parameter), Edges::All).value
    }
}

impl Replay {
    /// Replays a history once.
    pub fn new(history: &History) -> Self {
        let (mut nodes, mut days) = (vec![End::default(); history.births.len()], Vec::<Day>::new());
        let mut ends = Vec::with_capacity(history.edges.len());
        for (k, edge) in history.edges.iter().enumerate() {
            match (days.last_mut(), history.day(k)) {
                (Some(day), number) if day.number == number => day.edges.end += 1,
                (_, number) => days.push(Day { number, edges: k..k + 1 }),
            }
            ends.push([edge.source, edge.target].map(|node| {
                let end = &mut nodes[node as usize];
                if end.degree == 0 {
                    end.cohort = days.len() as u32 - 1;
                }
                std::mem::replace(end, End { degree: end.degree + 1, ..*end })
            }));
        }
        let largest_degree = nodes.iter().map(|end| end.degree as usize).max().unwrap_or(0);
        let last_day = days.last().filter(|_| Level::pays(days.len(), ends.len()));
        let levels = Level::all(last_day.map_or(0, |day| day.number as usize));
        Self { ends, days, largest_degree, held_out_from: history.held_out_from(), levels }
    }

    /// The log-likelihood of a rule at one value of its parameter.
    pub fn loglik(&self, rule: &AttachmentRule, parameter: f64) -> f64 {
        self.likelihood(rule, &Run::new()).value(parameter)
    }

    pub(super) fn scored_edges(&self, edges: Edges) -> usize {
        self.ends[self.span(edges)].iter().filter(|[_, target]| target.degree > 0).count()
    }

    fn span(&self, edges: Edges) -> Range<usize> {
        match edges {
            Edges::All => 0..self.ends.len(),
            Edges::Earlier => 0..self.held_out_from,
            Edges::HeldOut => self.held_out_from..self.ends.len(),
        }
    }

    pub(super) fn likelihood<'a>(
        &'a self,
        rule: &'a AttachmentRule,
        run: &'a Run,
    ) -> Likelihood<'a> {
        let probabilities = |weight: &Weight| {
            let mut all = Vec::new();
            self.scan::<0>(weight, Jet::ZERO, Edges::All, run, |own| all.push(own.value));
            all
        };
        let parts = match &rule.choice {
            Choice::Blend(first, second) => [first, second].map(probabilities),
            Choice::Weighted(_) => Default::default(),
        };
        Likelihood { replay: self, rule, parts, earlier: self.scored_edges(Edges::Earlier), run }
    }

    pub(super) fn weighted<const N: usize>(
        &self,
        weight: &Weight,
        parameter: Jet<1>,
        edges: Edges,
        run: &Run,
    ) -> Jet<N> {
        let mut loglik = Jet::ZERO;
        self.scan(weight, parameter, edges, run, |probability| loglik += probability.ln());
        loglik
    }

    /// Gives the probability of each edge whose target existed. The total weight follows the edges,
    /// and with age it is summed again on each new day.
    fn scan<const N: usize>(
        &self,
        weight: &Weight,
        parameter: Jet<1>,
        edges: Edges,
        run: &Run,
        mut visit: impl FnMut(Jet<N>),
    ) {
        let degrees = 1..=self.largest_degree;
        let factors =
            degrees.map(|degree| (weight.by_degree)(degree as f64, parameter).truncated());
        let by_degree: Vec<_> = std::iter::once(Jet::ZERO).chain(factors).collect();
        let numbers: Vec<_> = self.days.iter().map(|day| day.number).collect();
        let mut ageing = weight.by_age.map(|factor| {
            Ageing::new(&numbers, &self.levels, |age| factor(age, parameter).truncated())
        });
        let (span, mut total) = (self.span(edges), Total::ZERO);
        for (today, day) in self
            .days
            .iter()
            .enumerate()
            .take_while(|(_, day)| day.edges.start < span.end && !run.is_cancelled())
        {
            if let Some(ageing) = ageing.as_mut().filter(|_| day.edges.end > span.start) {
                total = ageing.total(today);
            }
            for k in day.edges.start..day.edges.end.min(span.end) {
                // Each end's weight before and after the edge.
                let mut weights = [[Jet::ZERO; 2]; 2];
                for (end, weights) in self.ends[k].iter().zip(&mut weights) {
                    let (degree, cohort) = (end.degree as usize, end.cohort as usize);
                    let (old, new) = (by_degree[degree], by_degree[degree + 1]);
                    *weights = [old, new];
                    if let Some(ageing) = &mut ageing {
                        ageing.add(cohort, new - old);
                        *weights = weights.map(|mass| mass * ageing.factor(cohort, today));
                    }
                }
                let [[source, new_source], [target, new_target]] = weights;
                total = total.plus(-source);
                if self.ends[k][1].degree > 0 && k >= span.start {
                    visit(target / total.sum());
                }
                total = total.plus(-target).plus(new_source).plus(new_target);
            }
        }
    }
}
