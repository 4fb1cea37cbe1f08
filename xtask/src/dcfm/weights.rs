//! Figures 6 and 7: the weights of single pairs, simulated and in e-mail.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use serde::Serialize;
use tieflow::dcfm::{History, Link, Pair};
use tieflow::report::{Axis, Cell, Chart, Document, Table};
use tieflow_stats::{mean, stream};

/// The four pairs of a figure are drawn from those with a link in at least this many steps.
const LEAST_STEPS: usize = 20;

/// How the weights of one history come and go.
#[derive(Serialize)]
pub struct Dynamics {
    pub name: String,
    /// The share of the pairs with any link whose link is born twice or more.
    pub reborn: Option<f64>,
    /// The share of links of weight 1 that last to the next step, and the same from weight 5.
    pub survival: [Option<f64>; 2],
    pub largest_weight: u64,
    /// Four pairs' weights by step.
    #[serde(skip)]
    examples: Vec<Vec<u64>>,
}

fn weight(links: &[Link], pair: Pair) -> u64 {
    links.binary_search_by_key(&pair, |link| link.pair).map_or(0, |place| links[place].weight)
}

impl Dynamics {
    pub fn of(name: impl Into<String>, history: &History, seed: u64) -> Self {
        let steps = history.links();
        // For each pair, its births and its steps with a link.
        let mut counts = BTreeMap::<Pair, [usize; 2]>::new();
        for (before, link) in
            steps.windows(2).flat_map(|two| two[1].iter().map(|link| (&two[0], link)))
        {
            let [births, linked] = counts.entry(link.pair).or_default();
            *births += usize::from(weight(before, link.pair) == 0);
            *linked += 1;
        }
        let survival = |weights: std::ops::RangeInclusive<u64>| {
            let links = steps.windows(2).flat_map(|two| two[0].iter().map(|link| (link, &two[1])));
            let links = links.filter(|(link, _)| weights.contains(&link.weight));
            mean(links.map(|(link, after)| f64::from(weight(after, link.pair) > 0)))
        };
        let regular: Vec<_> = counts.iter().filter(|(_, count)| count[1] >= LEAST_STEPS).collect();
        let series = |pair: Pair| steps[1..].iter().map(|links| weight(links, pair)).collect();
        Self {
            name: name.into(),
            reborn: mean(counts.values().map(|&[births, _]| f64::from(births >= 2))),
            survival: [1..=1, 5..=u64::MAX].map(survival),
            largest_weight: steps.iter().flatten().map(|link| link.weight).max().unwrap_or(0),
            examples: regular
                .sample(&mut stream(seed, 6, 0), 4)
                .map(|entry| series(*entry.0))
                .collect(),
        }
    }

    /// Most pairs' links come and go, and a heavy link is likelier to last than a light one.
    pub fn is_bursty(&self) -> bool {
        self.reborn > Some(0.5) && self.survival[1] > self.survival[0]
    }

    /// The largest weights are within a factor of 10.
    pub fn has_the_size_of(&self, other: &Self) -> bool {
        (self.largest_weight as f64 / other.largest_weight as f64).log10().abs() <= 1.0
    }

    pub fn add_figure(&self, report: &mut Document, number: usize, [x, y]: [&str; 2]) {
        let mut chart = Chart::new(Axis::Linear, x, y);
        for (pair, weights) in (1..).zip(&self.examples) {
            let points =
                weights.iter().enumerate().map(|(t, &weight)| (t as f64 + 1.0, weight as f64));
            chart = chart.line(&format!("pair {pair}"), points);
        }
        report.figure(chart.figure(format!(
            "Figure {number}: {}. Four random pairs of those linked in {LEAST_STEPS} {x}s or more",
            self.name
        )));
    }
}

pub fn table<'a>(all: impl IntoIterator<Item = &'a Dynamics>) -> Table {
    let header = [
        "weights",
        "born twice or more (%)",
        "survival at weight 1 (%)",
        "at 5 or more (%)",
        "largest",
    ];
    let mut table = Table::new("How weights come and go", header).with_note(
        "Births are counted for each pair that ever has a link. Survival is to the next step. Weights \
         near 2 million are held there by the cap.",
    );
    for dynamics in all {
        let shares = [dynamics.reborn, dynamics.survival[0], dynamics.survival[1]];
        let shares = shares.map(|share| Cell::number(share.map(|share| 100.0 * share), 0));
        let largest = (dynamics.largest_weight as usize).into();
        table.row([dynamics.name.as_str().into()].into_iter().chain(shares).chain([largest]));
    }
    table
}
