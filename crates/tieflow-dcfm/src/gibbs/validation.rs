//! Geweke's joint test, and simulation-based calibration. Both pass the sweep, and fail broken ones.

#![expect(clippy::print_stdout, reason = "the output shows the margins")]

use rand::RngExt;
use rayon::prelude::*;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use tieflow_stats::Run;
use tieflow_stats::{Stream, stream};

use super::contexts::IdleLogProbabilities;
use super::meetings::MeetingCounts;
use super::{Chain, Data, Known, State};
use crate::history::History;
use crate::model::{Model, Population};
use crate::simulate::{Estimate, Simulation, Source, draw_friendliness, urn};

const TRACKED: [&str; 7] = [
    "gamma_high",
    "gamma_low",
    "first actor's friendliness",
    "last actor's friendliness",
    "mean friendliness",
    "share of pairs together",
    "share of actors who stay put",
];

type Sweep = fn(&mut Chain, &Data);

const SOUND: Sweep = |chain, data| drop(chain.sweep(data, &Run::new()).unwrap());

/// The sweep, with a fault in what its conditionals are told.
fn faulty(
    chain: &mut Chain,
    data: &Data,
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

struct Experiment {
    present: Vec<usize>,
    model: Model,
}

impl Experiment {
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

    /// Fresh meetings and weights under a state.
    fn observe(&self, state: &State, stream: &mut Stream) -> (Data, Vec<Vec<usize>>) {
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
        let history =
            History { ids, start: 0, present, links, arrivals_assumed: false, notes: Vec::new() };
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

    /// A draw from the prior, made without the sampler.
    fn prior(&self, stream: &mut Stream) -> State {
        let mut gamma = |shape: usize, rate: f64| {
            (0..shape).map(|_| -stream.random::<f64>().ln() / rate).sum::<f64>()
        };
        let gamma_high = gamma(4, 2.0);
        let gamma_low = std::iter::repeat_with(|| gamma(2, 4.0)).find(|&draw| draw < 1.0).unwrap();
        let seed = stream.random();
        let block = |(block, present): (usize, &[usize])| {
            (0..present[present.len() - 1]).map(|i| urn(&self.model, seed, i, block)).collect()
        };
        State {
            model: Model { gamma_high, gamma_low, ..self.model },
            friendliness: draw_friendliness(&self.model, *self.present.last().unwrap(), stream),
            contexts: self.present[1..].chunks(2).enumerate().map(block).collect(),
        }
    }

    /// The largest distance, in standard errors, of a first or second moment from the prior's, when
    /// fresh data alternate with sweeps.
    fn geweke(&self, sweep: Sweep, rounds: usize) -> (f64, &'static str) {
        const BATCHES: u64 = 50;
        let moments = |states: &mut dyn FnMut() -> State| {
            let (length, mut sums) = (rounds / BATCHES as usize, [0.0; 2 * TRACKED.len()]);
            for values in (0..length).map(|_| states().tracked()) {
                let powers = values.into_iter().flat_map(|value| [value, value * value]);
                sums.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power / length as f64);
            }
            sums
        };
        // Each batch is a chain of its own, so the batch means are independent.
        let batch = |number| {
            let stream = &mut stream(effort() as u64, 0, number);
            let (data, _) = self.observe(&self.prior(stream), stream);
            let mut chain = self.chain(&data, stream);
            SOUND(&mut chain, &data);
            let mut alternate = || {
                let (data, entry_meetings) = self.observe(&State::of(&chain), stream);
                chain.entry_meetings = entry_meetings;
                sweep(&mut chain, &data);
                State::of(&chain)
            };
            (0..100).for_each(|_| drop(alternate()));
            [moments(&mut alternate), moments(&mut || self.prior(stream))]
        };
        let batches: Vec<_> = (0..BATCHES).into_par_iter().map(batch).collect();
        let z = |k: usize| {
            let gap = Estimate::of(batches.iter().map(|[chain, prior]| chain[k] - prior[k]));
            (gap.mean.abs() / gap.se.unwrap(), TRACKED[k / 2])
        };
        (0..2 * TRACKED.len()).map(z).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }

    /// The smallest p-value of a χ² test that the truth's rank among 19 draws is uniform.
    fn calibration(&self, sweep: Sweep, fits: u64) -> (f64, &'static str) {
        const WARMUP: usize = 200;
        const SPACING: usize = 15;
        let ranks = |number| {
            let stream = &mut stream(effort() as u64, 1, number);
            let truth = self.prior(stream);
            let (data, _) = self.observe(&truth, stream);
            let mut chain = self.chain(&data, stream);
            // Random fractions break the ties of the shares.
            let mut jittered = |state: &State| state.tracked().map(|x| (x, stream.random::<u32>()));
            let (truth, mut ranks) = (jittered(&truth), [0; TRACKED.len()]);
            chain.anneal(&data, WARMUP, &Run::new(), || ()).unwrap();
            for _ in 0..19 {
                (0..SPACING).for_each(|_| sweep(&mut chain, &data));
                let draw = jittered(&State::of(&chain));
                (0..TRACKED.len()).for_each(|k| ranks[k] += usize::from(draw[k] < truth[k]));
            }
            ranks
        };
        let ranks: Vec<_> = (0..fits).into_par_iter().map(ranks).collect();
        let p = |k: usize| {
            let (mut bins, expected) = ([0.0; 10], fits as f64 / 10.0);
            ranks.iter().for_each(|ranks| bins[ranks[k] / 2] += 1.0);
            let statistic = bins.iter().map(|count| (count - expected).powi(2) / expected).sum();
            (ChiSquared::new(9.0).unwrap().sf(statistic), TRACKED[k])
        };
        (0..TRACKED.len()).map(p).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }

    fn chain(&self, data: &Data, stream: &mut Stream) -> Chain {
        Chain::new(
            data,
            &self.model,
            Known::default(),
            tieflow_stats::stream(stream.random(), 0, 0),
        )
    }
}

impl State {
    /// [`TRACKED`]. None of them depends on the labels.
    fn tracked(&self) -> [f64; TRACKED.len()] {
        let share = |events: &mut dyn Iterator<Item = bool>| {
            tieflow_stats::mean(events.map(f64::from)).unwrap()
        };
        let (beta, blocks) = (&self.friendliness, &self.contexts);
        let mut together = blocks.iter().flat_map(|block| {
            (0..block.len()).flat_map(move |a| (0..a).map(move |b| block[a] == block[b]))
        });
        let mut stays = blocks.windows(2).flat_map(|w| w[0].iter().zip(&w[1]).map(|(a, b)| a == b));
        [
            self.model.gamma_high,
            self.model.gamma_low,
            beta[0],
            beta[beta.len() - 1],
            beta.iter().sum::<f64>() / beta.len() as f64,
            share(&mut together),
            share(&mut stays),
        ]
    }
}

/// `TIEFLOW_EFFORT` multiplies the size of the tests that must pass, and is their seed.
fn effort() -> usize {
    std::env::var("TIEFLOW_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

#[test]
fn sweeps_keep_the_joint_distribution() {
    for newcomers in [false, true] {
        let (z, worst) = Experiment::new(6, 6, newcomers).geweke(SOUND, 200_000 * effort());
        println!("newcomers {newcomers}: |z| {z:.2} for {worst}");
        assert!(z < 4.0);
    }
}

#[test]
fn the_joint_test_notices_each_broken_conditional() {
    for (name, sweep) in BROKEN {
        let (z, worst) = Experiment::new(6, 6, true).geweke(sweep, 20_000);
        println!("broken {name}: |z| {z:.2} for {worst}");
        assert!(z > 4.0);
    }
}

#[test]
fn the_truth_ranks_uniformly_among_draws() {
    for newcomers in [false, true] {
        let (p, worst) =
            Experiment::new(10, 8, newcomers).calibration(SOUND, 400 * effort() as u64);
        println!("newcomers {newcomers}: p {p:.4} for {worst}");
        assert!(p > 0.001);
    }
}

#[test]
fn calibration_notices_each_broken_conditional() {
    for (name, sweep) in BROKEN {
        let (p, worst) = Experiment::new(10, 8, true).calibration(sweep, 100);
        println!("broken {name}: p {p:.1e} for {worst}");
        assert!(p < 0.001);
    }
}
