//! The simulations behind Figures 2 to 5.

use std::collections::btree_map::{BTreeMap, Entry};

use anyhow::Result;
use serde::Serialize;
use tieflow::dcfm::{Model, Population, Simulation, Snapshot, replicate};
use tieflow_stats::Run;

pub const REPLICATES: usize = 40;
/// The steps between redraws in Figures 4 to 6.
pub const BLOCK: usize = 50;

/// What the paper's summary leaves unstated, and we vary.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Setting {
    pub gamma_low: f64,
    pub epsilon: f64,
    /// Of Figures 2 to 4. The later ones have 600.
    pub steps: usize,
    pub arrivals: usize,
}

impl Setting {
    pub fn of_defaults() -> Self {
        let (Model { gamma_low, epsilon, .. }, Population { steps, arrivals, .. }) =
            Default::default();
        Self { gamma_low, epsilon, steps, arrivals }
    }

    pub fn model(&self, friend_b: usize, switch_every: usize) -> Model {
        let Self { gamma_low, epsilon, .. } = *self;
        Model { gamma_low, epsilon, friend_b: friend_b as f64, switch_every, ..Model::default() }
    }

    /// That of Figures 5 and 6.
    pub fn large_population(&self) -> Population {
        Population { actors: 600, steps: 600, initial_actors: 0, arrivals: self.arrivals }
    }
}

/// One step's births among the unlinked pairs, and deaths among the links: events, and chances.
#[derive(Clone, Copy)]
pub struct Rates {
    pub births: [usize; 2],
    pub deaths: [usize; 2],
}

pub struct Experiments {
    /// The last graphs of 200 people, by `friend_b` and `switch_every`.
    graphs: BTreeMap<(usize, usize), Vec<Snapshot>>,
    /// Figure 5, by replicate and step.
    turnover: Vec<Vec<Rates>>,
}

impl Experiments {
    /// Runs Figure 2 at these values of `friend_b`, Figure 3 at these of `switch_every`, and 4 and 5.
    pub fn run(
        setting: &Setting,
        friend_b: &[usize],
        switch_every: &[usize],
        seed: u64,
    ) -> Result<Self> {
        let Setting { steps, arrivals, .. } = *setting;
        let population = Population { steps, arrivals, ..Population::default() };
        let cases = friend_b.iter().map(|&b| (b, 0)).chain(switch_every.iter().map(|&s| (8, s)));
        let mut graphs = BTreeMap::new();
        for (b, every) in cases.chain([(3, BLOCK), (8, BLOCK)]) {
            let last = |mut simulation: Simulation| {
                simulation.by_ref().for_each(drop);
                simulation.snapshot()
            };
            if let Entry::Vacant(case) = graphs.entry((b, every)) {
                case.insert(replicate(
                    &population,
                    &setting.model(b, every),
                    REPLICATES,
                    &Run::new().seed(seed),
                    last,
                )?);
            }
        }
        let model = Model { contexts: 20, ..setting.model(10, BLOCK) };
        let turnover = replicate(
            &setting.large_population(),
            &model,
            REPLICATES,
            &Run::new().seed(seed),
            rates,
        )?;
        Ok(Self { graphs, turnover })
    }

    pub fn whole(&self) -> Sample<'_> {
        Sample { experiments: self, left_out: None }
    }

    /// Each sample without one replicate, for the jackknife.
    pub fn parts(&self) -> impl Iterator<Item = Sample<'_>> {
        (0..REPLICATES).map(|number| Sample { experiments: self, left_out: Some(number) })
    }
}

fn rates(mut simulation: Simulation) -> Vec<Rates> {
    let step = || {
        let links = simulation.links().len();
        let turnover = simulation.next()?;
        let pairs = simulation.present() * (simulation.present() - 1) / 2;
        Some(Rates { births: [turnover.births, pairs - links], deaths: [turnover.deaths, links] })
    };
    std::iter::from_fn(step).collect()
}

pub type Statistic = fn(&Snapshot) -> f64;

/// The replicates, or all but one.
pub struct Sample<'a> {
    experiments: &'a Experiments,
    left_out: Option<usize>,
}

impl Sample<'_> {
    fn kept<'b, T>(&self, all: &'b [T]) -> impl Iterator<Item = &'b T> {
        all.iter().enumerate().filter(|(k, _)| Some(*k) != self.left_out).map(|(_, item)| item)
    }

    fn values(&self, case: (usize, usize), statistic: Statistic) -> Vec<f64> {
        self.kept(&self.experiments.graphs[&case]).map(statistic).collect()
    }

    pub fn mean(&self, case: (usize, usize), statistic: Statistic) -> f64 {
        tieflow_stats::mean(self.values(case, statistic)).unwrap_or(f64::NAN)
    }

    pub fn sd(&self, case: (usize, usize), statistic: Statistic) -> f64 {
        tieflow_stats::central_moment(&self.values(case, statistic), 2).sqrt()
    }

    /// Each positive degree that occurs in Figure 4, with its share of the people.
    pub fn degree_shares(&self, friend_b: usize) -> Vec<(f64, f64)> {
        let graphs = self.kept(&self.experiments.graphs[&(friend_b, BLOCK)]);
        let mut degrees: Vec<_> = graphs.flat_map(|graph| &graph.degrees).copied().collect();
        degrees.sort_unstable();
        let share = |run: &[u32]| (run[0].into(), run.len() as f64 / degrees.len() as f64);
        degrees.chunk_by(u32::eq).filter(|run| run[0] > 0).map(share).collect()
    }

    /// Events over chances in Figure 5, in these steps from 1.
    pub fn rate(&self, steps: impl Iterator<Item = usize>, kind: fn(&Rates) -> [usize; 2]) -> f64 {
        let runs = |step: usize| {
            self.kept(&self.experiments.turnover).map(move |run| kind(&run[step - 1]))
        };
        let [events, chances] = steps.flat_map(runs).fold([0, 0], |[a, b], [c, d]| [a + c, b + d]);
        events as f64 / chances as f64
    }
}
