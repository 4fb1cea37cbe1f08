//! Geweke's joint test, and simulation-based calibration. Both pass the sweep, and fail broken ones.

#![expect(clippy::print_stdout, reason = "the output shows the margins")]

use rand::RngExt;
use tieflow_stats::{Run, Stream};

use super::series::Tier;
use super::sums::PairSums;
use super::{Chain, Data};
use crate::gibbs::Known;
use crate::history::History;
use crate::links::{Link, Pair};
use crate::model::{Model, Population};
use crate::simulate::{Simulation, draw_friendliness, urn};
use crate::state::State;
use crate::validation::{self, Experiment, Tracked, effort, with_prior_rates};

/// The warm-up of a calibration, and the spacing of its draws.
const SWEEPS: [usize; 2] = [40, 8];
/// The model's step at which the histories start. A redraw follows it.
const START: usize = 2;

fn sound(chain: &mut Chain, data: &Data) {
    chain.sweep(data, 0.0, &Run::new()).unwrap();
}

/// The sweep, with half of some pairs hidden from the shared parameters.
fn faulty(chain: &mut Chain, data: &Data, part: fn(&mut PairSums) -> &mut Vec<Tier>) {
    let mut pairs = chain.draw_actors(data, 0.0, &Run::new()).unwrap();
    pairs.iter_mut().flat_map(part).flatten().for_each(|sum| *sum /= 2.0);
    chain.draw_parameters(data, &pairs);
}

struct Crossing {
    present: Vec<usize>,
    model: Model,
    varies: bool,
}

impl Crossing {
    /// A closed group with steady activity.
    fn steady() -> Self {
        let population = Population { actors: 6, steps: 6, initial_actors: 6, arrivals: 0 };
        let model = Model {
            contexts: 3,
            switch_every: 2,
            weight_cap: 5,
            triadic: false,
            ..Model::default()
        };
        let model = Model { friend_a: 2.0, friend_b: 2.0, ..model };
        Self { present: population.present().unwrap(), model, varies: false }
    }

    /// With newcomers, a start that has links, activity by step and absence.
    fn varying() -> Self {
        Self { present: vec![3, 4, 5, 6, 6, 6, 6], varies: true, ..Self::steady() }
    }

    /// With so many contexts that only some are offered, and preferences that repeat them.
    fn many_contexts() -> Self {
        let steady = Self::steady();
        Self {
            model: Model { contexts: 16, alpha: 0.1, alpha_peak: 1.0, ..steady.model },
            ..steady
        }
    }
}

impl Experiment for Crossing {
    type Data = Data;
    type Chain = Chain;

    /// If the activity varies, the first block is that of the start.
    fn prior(&self, stream: &mut Stream) -> State {
        let model = with_prior_rates(&self.model, stream);
        let model = Model { crossing: stream.random(), stay: stream.random(), ..model };
        let (seed, mut contexts) = (stream.random(), Vec::<Vec<u32>>::new());
        for (block, &actors) in
            self.present.iter().step_by(2).skip(usize::from(!self.varies)).enumerate()
        {
            let context = |actor| {
                let before = contexts.last().and_then(|before| before.get(actor)).copied();
                let kept = before.filter(|_| stream.random_bool(model.stay));
                kept.unwrap_or_else(|| urn(&model, seed, actor, block))
            };
            contexts.push((0..actors).map(context).collect());
        }
        let activity = self.present.iter().map(|_| if self.varies { stream.random() } else { 1.0 });
        let activity = activity.collect();
        let (departure, mut away) = (stream.random::<[f64; 2]>(), Vec::<Vec<bool>>::new());
        for block in contexts.iter().filter(|_| self.varies) {
            let was_away = |actor| away.last().and_then(|before| before.get(actor)) == Some(&true);
            let is_away = |actor| stream.random_bool(departure[usize::from(was_away(actor))]);
            away.push((0..block.len()).map(is_away).collect());
        }
        let (friendliness, has_start) = (draw_friendliness(&model, 6, stream), self.varies);
        State {
            model,
            friendliness,
            activity,
            contexts,
            away,
            has_start,
            extra_blocks: has_start.into(),
        }
    }

    fn observe(&self, state: &State, stream: &mut Stream) -> Data {
        let (first, beta) = (&state.contexts[0], &state.friendliness);
        let pairs = (0..first.len()).flat_map(|a| (a + 1..first.len()).map(move |b| (a, b)));
        let is_linked = |&(a, b): &(usize, usize)| {
            let affinity = if first[a] == first[b] { 1.0 } else { state.model.crossing };
            self.varies
                && !state.is_away(0, a)
                && !state.is_away(0, b)
                && stream.random_bool(state.activity[0] * affinity * beta[a] * beta[b])
        };
        let start = pairs.filter(is_linked).map(|(a, b)| Link { pair: Pair::new(a, b), weight: 2 });
        let mut links: Vec<Vec<_>> = vec![start.collect()];
        let own = tieflow_stats::stream(stream.random(), 0, 0);
        let mut simulation =
            Simulation::of_state(state, self.present.clone(), START, links[0].clone(), own);
        while simulation.next().is_some() {
            links.push(simulation.links().to_vec());
        }
        let history = History::of_links(vec![String::new(); 6], self.present.clone(), links);
        Data::new(&History { start: START, ..history }, &self.model, self.varies, &Run::new())
            .unwrap()
    }

    fn chain(&self, data: &Data, sweeps: usize, stream: &mut Stream) -> Chain {
        let own = tieflow_stats::stream(stream.random(), 0, 0);
        let mut chain = Chain::new(data, &self.model, Known::default(), &[vec![0; 6]], own);
        (0..sweeps).for_each(|_| sound(&mut chain, data));
        chain
    }

    fn state(&self, chain: &Chain) -> State {
        chain.state()
    }

    fn tracked(&self, state: &State) -> Tracked {
        let mut tracked = validation::tracked(state);
        tracked.extend([("crossing", state.model.crossing), ("stay", state.model.stay)]);
        if self.varies {
            tracked.extend([
                ("absence", state.absence()),
                ("first activity", state.activity[0]),
                ("last activity", state.activity[6]),
            ]);
        }
        tracked
    }
}

#[test]
fn sweeps_keep_the_joint_distribution() {
    for experiment in [Crossing::steady(), Crossing::varying(), Crossing::many_contexts()] {
        let (z, worst) = experiment.geweke(sound, 15_000 * effort());
        println!("|z| {z:.2} for {worst}");
        assert!(z < 4.0);
    }
}

#[test]
fn the_truth_ranks_uniformly_among_draws() {
    for experiment in [Crossing::steady(), Crossing::varying()] {
        let (p, worst) = experiment.calibration(sound, 150 * effort() as u64, SWEEPS);
        println!("p {p:.4} for {worst}");
        assert!(p > 0.001);
    }
}

#[test]
fn both_tests_notice_a_broken_conditional() {
    let within = |chain: &mut Chain, data: &Data| faulty(chain, data, |pairs| &mut pairs.within);
    let across = |chain: &mut Chain, data: &Data| faulty(chain, data, |pairs| &mut pairs.across);
    let (z, worst) = Crossing::varying().geweke(within, 2000);
    let (p, least) = Crossing::steady().calibration(across, 60, SWEEPS);
    println!("broken: |z| {z:.2} for {worst}, and p {p:.1e} for {least}");
    assert!(z > 4.0 && p < 0.001);
}
