//! Geweke's joint test, and simulation-based calibration. Both pass the sweep, and fail broken ones.

#![expect(clippy::print_stdout, reason = "the output shows the margins")]

use rand::RngExt;
use tieflow_stats::{Run, Stream};

use super::contexts::IdleLogProbabilities;
use super::meetings::MeetingCounts;
use super::{Chain, Data, Known};
use crate::history::History;
use crate::model::{Model, Population};
use crate::simulate::{Simulation, Source, draw_friendliness, urn};
use crate::state::State;
use crate::validation::{self, Experiment, Tracked, effort, with_prior_rates};

/// The warm-up of a calibration, and the spacing of its draws.
const SWEEPS: [usize; 2] = [200, 15];

/// The data, and whom each entrant met.
type Observed = (Data, Vec<Vec<usize>>);
type Sweep = fn(&mut Chain, &Observed);

const SOUND: Sweep = |chain, (data, _)| drop(chain.sweep(data, &Run::new()).unwrap());

/// The sweep, with a fault in what its conditionals are told.
fn faulty(
    chain: &mut Chain,
    (data, _): &Observed,
    contexts: fn(&mut IdleLogProbabilities),
    rest: fn(&mut MeetingCounts),
) {
    let mut idle_logs = IdleLogProbabilities::new(chain);
    contexts(&mut idle_logs);
    chain.draw_contexts(data, &idle_logs, &Run::new()).unwrap();
    let mut tally = chain.draw_meetings(data);
    rest(&mut tally);
    chain.draw_rates(tally.high, tally.low);
    chain.draw_friendliness(&tally);
}

const BROKEN: [(&str, Sweep); 3] = [
    ("contexts", |chain, data| faulty(chain, data, |idle_logs| idle_logs.idle *= 0.3, |_| ())),
    ("rates", |chain, data| faulty(chain, data, |_| (), |tally| tally.high.exposure *= 1.1)),
    ("friendliness", |chain, data| faulty(chain, data, |_| (), |tally| tally.misses /= 2)),
];

struct Paper {
    present: Vec<usize>,
    model: Model,
}

impl Paper {
    fn new(actors: usize, steps: usize, newcomers: bool) -> Self {
        let initial_actors = if newcomers { actors / 2 - 1 } else { actors };
        let population = Population { actors, steps, initial_actors, arrivals: 1 };
        let (friend_a, friend_b) = (2.0, 2.0);
        let model = Model { contexts: 3, switch_every: 2, weight_cap: 5, ..Model::default() };
        Self {
            present: population.present().unwrap(),
            model: Model { friend_a, friend_b, ..model },
        }
    }
}

impl Experiment for Paper {
    type Data = Observed;
    type Chain = Chain;

    fn observe(&self, state: &State, stream: &mut Stream) -> Observed {
        let mut simulation = Simulation::of(
            state.model,
            self.present.clone(),
            &state.friendliness,
            Source::Given(&state.contexts),
            Vec::new(),
            tieflow_stats::stream(stream.random(), 0, 0),
        );
        let (mut links, mut met) = (vec![Vec::new()], vec![Vec::new()]);
        while simulation.next().is_some() {
            links.push(simulation.links().to_vec());
            met.push(simulation.met.clone());
        }
        let (ids, present) = (vec![String::new(); state.friendliness.len()], self.present.clone());
        let history = History::of_links(ids, present, links);
        let data = Data::new(&history, &self.model);
        let entry_meetings = data.entrants.iter().map(|entrant| {
            let pairs = met[history.arrival(entrant.actor)].iter().map(|pair| pair.actors());
            pairs
                .filter(|&[a, b]| a < entrant.earlier && b == entrant.actor)
                .map(|[a, _]| a)
                .collect()
        });
        let entry_meetings = entry_meetings.collect();
        (data, entry_meetings)
    }

    fn prior(&self, stream: &mut Stream) -> State {
        let model = with_prior_rates(&self.model, stream);
        let seed = stream.random();
        let block = |(block, present): (usize, &[usize])| {
            (0..present[present.len() - 1]).map(|i| urn(&self.model, seed, i, block)).collect()
        };
        State {
            model,

            friendliness: draw_friendliness(&self.model, *self.present.last().unwrap(), stream),
            contexts: self.present[1..].chunks(2).enumerate().map(block).collect(),
            ..State::default()
        }
    }

    fn chain(&self, (data, _): &Observed, sweeps: usize, stream: &mut Stream) -> Chain {
        let own = tieflow_stats::stream(stream.random(), 0, 0);
        let mut chain = Chain::new(data, &self.model, Known::default(), own);
        chain.anneal(data, sweeps, &Run::new(), || ()).unwrap();
        chain
    }

    fn renew(&self, chain: &mut Chain, (_, entry_meetings): &Observed) {
        chain.entry_meetings.clone_from(entry_meetings);
    }

    fn state(&self, chain: &Chain) -> State {
        chain.state()
    }

    fn tracked(&self, state: &State) -> Tracked {
        validation::tracked(state)
    }
}

#[test]
fn sweeps_keep_the_joint_distribution() {
    for newcomers in [false, true] {
        let (z, worst) = Paper::new(6, 6, newcomers).geweke(SOUND, 200_000 * effort());
        println!("newcomers {newcomers}: |z| {z:.2} for {worst}");
        assert!(z < 4.0);
    }
}

#[test]
fn the_joint_test_notices_each_broken_conditional() {
    for (name, sweep) in BROKEN {
        let (z, worst) = Paper::new(6, 6, true).geweke(sweep, 20_000);
        println!("broken {name}: |z| {z:.2} for {worst}");
        assert!(z > 4.0);
    }
}

#[test]
fn the_truth_ranks_uniformly_among_draws() {
    for newcomers in [false, true] {
        let (p, worst) =
            Paper::new(10, 8, newcomers).calibration(SOUND, 400 * effort() as u64, SWEEPS);
        println!("newcomers {newcomers}: p {p:.4} for {worst}");
        assert!(p > 0.001);
    }
}

#[test]
fn calibration_notices_each_broken_conditional() {
    for (name, sweep) in BROKEN {
        let (p, worst) = Paper::new(10, 8, true).calibration(sweep, 100, SWEEPS);
        println!("broken {name}: p {p:.1e} for {worst}");
        assert!(p < 0.001);
    }
}
