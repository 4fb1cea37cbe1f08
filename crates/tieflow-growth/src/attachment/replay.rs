//! The likelihood of attachment, at a constant cost for each edge.

use std::ops::Range;

use tieflow_stats::Run;

use super::rules::{AttachmentRule, Choice, Weight};
use crate::comparison::Edges;
use crate::history::History;
use crate::numeric::jet::Jet;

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
}

/// A compensated sum (Neumaier 1974). Taking a hub's weight out leaves the others' intact.
#[derive(Clone, Copy)]
struct Total<const N: usize>(Jet<N>, Jet<N>);

impl<const N: usize> Total<N> {
    const ZERO: Self = Self(Jet::ZERO, Jet::ZERO);

    #[inline]
    fn plus(self, term: Jet<N>) -> Self {
        let sum = self.0 + term;
        let added = sum - self.0;
        Self(sum, self.1 + ((self.0 - (sum - added)) + (term - added)))
    }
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
        Self { ends, days, largest_degree, held_out_from: history.held_out_from() }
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
    /// and with age it is summed again over the cohorts on each new day.
    fn scan<const N: usize>(
        &self,
        weight: &Weight,
        parameter: Jet<1>,
        edges: Edges,
        run: &Run,
        mut visit: impl FnMut(Jet<N>),
    ) {
        let table = |factor: fn(f64, Jet<1>) -> Jet<1>, largest: usize| -> Vec<_> {
            let values = (1..=largest).map(|value| factor(value as f64, parameter).truncated());
            std::iter::once(Jet::ZERO).chain(values).collect()
        };
        let by_degree = table(weight.by_degree, self.largest_degree);
        let oldest = self.days.last().map_or(0, |day| day.number as usize + 1);
        let by_age = weight.by_age.map(|factor| table(factor, oldest));
        let span = self.span(edges);

        let (mut total, mut cohorts) = (Total::ZERO, vec![Jet::ZERO; self.days.len()]);
        for (today, day) in self
            .days
            .iter()
            .enumerate()
            .take_while(|(_, day)| day.edges.start < span.end && !run.is_cancelled())
        {
            let aged = |mass: Jet<N>, cohort: usize| match &by_age {
                Some(by_age) => mass * by_age[(day.number + 1 - self.days[cohort].number) as usize],
                None => mass,
            };
            if by_age.is_some() && day.edges.end > span.start {
                total = (0..today)
                    .map(|cohort| aged(cohorts[cohort], cohort))
                    .fold(Total::ZERO, Total::plus);
            }
            for k in day.edges.start..day.edges.end.min(span.end) {
                // Each end's weight before and after the edge.
                let mut weights = [[Jet::ZERO; 2]; 2];
                for (end, weights) in self.ends[k].iter().zip(&mut weights) {
                    let (degree, cohort) = (end.degree as usize, end.cohort as usize);
                    let (old, new) = (by_degree[degree], by_degree[degree + 1]);
                    cohorts[cohort] += new - old;
                    *weights = [aged(old, cohort), aged(new, cohort)];
                }
                let [[source, new_source], [target, new_target]] = weights;
                total = total.plus(-source);
                if self.ends[k][1].degree > 0 && k >= span.start {
                    visit(target / (total.0 + total.1));
                }
                total = total.plus(-target).plus(new_source).plus(new_target);
            }
        }
    }
}
