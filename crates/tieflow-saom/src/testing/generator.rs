//! The exact process of a tiny model, built from the plain definitions, and its comparison with
//! simulations. Every tolerance is in Monte Carlo errors.

use std::collections::HashMap;

use tieflow_stats::stream;

use super::controls::check_controls;
use super::plain::Situation;
use super::{has_bounds, set_backend};
use crate::engine::Stop;
use crate::model::GroupValues;
use crate::model::backend::Backend;
use crate::sample::simulate;
use crate::state::State;
use crate::{Change, Model, Process, Run, SimulationSettings};

pub const RUNS: usize = 200_000;

type Key = (Vec<Vec<(usize, usize)>>, Vec<u64>, Vec<usize>, Vec<(usize, usize)>);

fn key(state: &State) -> Key {
    let values = state.attributes.iter().flat_map(|attribute| &attribute.values);
    let ties = state.networks.iter().map(|ties| ties.ties().collect());
    (
        ties.collect(),
        values.map(|value| value.to_bits()).collect(),
        state.absent.clone(),
        state.absent_nodes.clone(),
    )
}

/// The states that the one period can reach, from its start at index 0, and the intensities.
#[derive(Default)]
pub struct Generator {
    pub states: Vec<State>,
    index: HashMap<Key, usize>,
    transitions: Vec<(usize, usize, f64)>,
    /// When each actor joins or leaves, and the state that this makes of each other.
    composition_changes: Vec<(f64, Vec<(usize, usize)>)>,
}

impl Generator {
    /// The absent actors must differ after each composition change from those before any.
    pub fn new(model: &Model, theta: &[f64]) -> Self {
        let (mut generator, period) = (Self::default(), model.groups[0].period(0));
        let mut start = period.start.clone();
        start.take_absences(&period.start);
        generator.place(start);
        let mut explored = generator.explore(model, theta, 0);
        for &change in &period.composition_changes {
            let first = explored.end;
            let moves = explored.map(|from| {
                let mut state = generator.states[from].clone();
                state.change_composition(change, &period.start);
                (from, generator.place(state))
            });
            let moves = moves.collect();
            generator.composition_changes.push((change.time, moves));
            explored = generator.explore(model, theta, first);
        }
        generator
    }

    fn place(&mut self, state: State) -> usize {
        *self.index.entry(key(&state)).or_insert_with(|| {
            self.states.push(state);
            self.states.len() - 1
        })
    }

    /// Adds all that ministeps reach from the states from `first` on, and returns them.
    fn explore(&mut self, model: &Model, theta: &[f64], first: usize) -> std::ops::Range<usize> {
        let mut from = first;
        while let Some(state) = self.states.get(from).cloned() {
            for variable in 0..model.variables.len() {
                let situation = Situation { model, theta, state: &state, variable };
                for actor in 0..model.groups[0].data.actors {
                    let intensity = situation.intensity(actor);
                    let options = situation.alternatives(actor).into_iter().skip(1);
                    for option in options.filter(|_| intensity > 0.0) {
                        let (intensity, mut again) = (intensity * option.probability, 0.0);
                        let double_step = model.variables[variable].rules.double_step;
                        if let (Change::Toggle(alter), true) = (option.change, double_step > 0.0) {
                            again = intensity * double_step;
                            let next = Situation { state: &option.result, ..situation };
                            for second in next.alternatives(alter) {
                                let to = self.place(second.result);
                                self.transitions.push((from, to, again * second.probability));
                            }
                        }
                        let to = self.place(option.result);
                        self.transitions.push((from, to, intensity - again));
                    }
                }
            }
            from += 1;
        }
        first..from
    }

    /// The intensity of leaving a state for another or, without one, for any.
    pub fn intensity(&self, from: &State, to: Option<&State>) -> f64 {
        let (from, to) = (self.index[&key(from)], to.map(|to| self.index.get(&key(to))));
        let is_exit = |exit: &&(_, _, _)| exit.0 == from && to.is_none_or(|to| to == Some(&exit.1));
        self.transitions.iter().filter(is_exit).map(|exit| exit.2).sum()
    }

    pub fn start(&self) -> Vec<f64> {
        (0..self.states.len()).map(|state| f64::from(state == 0)).collect()
    }

    /// A distribution times the matrix exponential, by uniformisation, and the expected time spent
    /// before absorption. Nothing leaves an absorbing state.
    pub fn evolve(&self, mut chain: Vec<f64>, time: f64, absorbing: &[bool]) -> (Vec<f64>, f64) {
        const INTENSITY: f64 = 30.0;
        let (mut result, mut waited) = (vec![0.0; chain.len()], 0.0);
        let mut log_poisson = -INTENSITY * time;
        for jumps in 1..=(2.0 * INTENSITY * time) as usize + 50 {
            result.iter_mut().zip(&chain).for_each(|(p, q)| *p += log_poisson.exp() * q);
            waited +=
                chain.iter().zip(absorbing).map(|(q, &done)| q * f64::from(!done)).sum::<f64>()
                    / INTENSITY;
            log_poisson += (INTENSITY * time / jumps as f64).ln();
            let before = chain.clone();
            for &(from, to, intensity) in self.transitions.iter().filter(|t| !absorbing[t.0]) {
                chain[from] -= before[from] * intensity / INTENSITY;
                chain[to] += before[from] * intensity / INTENSITY;
            }
        }
        (result, waited)
    }

    fn at_time_one(&self) -> Vec<f64> {
        self.through_period(self.start())
    }

    /// What a distribution at the start has become at time 1.
    pub fn through_period(&self, mut chain: Vec<f64>) -> Vec<f64> {
        let (mut now, free) = (0.0, vec![false; self.states.len()]);
        for (time, moves) in &self.composition_changes {
            chain = self.evolve(chain, time - now, &free).0;
            moves.iter().for_each(|&(from, to)| chain[to] += std::mem::take(&mut chain[from]));
            now = *time;
        }
        self.evolve(chain, 1.0 - now, &free).0
    }

    pub fn statistics(&self, model: &Model) -> Vec<Vec<f64>> {
        let period = model.groups[0].period(0);
        let measure = |state: &State| {
            let mut statistics = vec![0.0; model.slot_count()];
            model.measure(0, &mut period.predictors.clone(), &mut state.clone(), &mut statistics);
            statistics
        };
        self.states.iter().map(measure).collect()
    }
}

/// How many standard deviations a sum of squared standard normal values is above its mean.
fn excess(z_values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = z_values.fold((0.0, 0.0), |(sum, count), z| (sum + z * z, count + 1.0));
    assert!(count >= 8.0, "too few states are likely enough to test");
    (sum - count) / (2.0 * count).sqrt()
}

/// Simulated runs, by the state that they ended in.
pub struct Endings {
    counts: Vec<f64>,
    /// For each parameter, the sums of its score and of the square.
    scores: Vec<Vec<[f64; 2]>>,
    pub times: Vec<f64>,
}

impl Endings {
    pub fn new(model: &Model, theta: &[f64], generator: &Generator, stop: Stop) -> Self {
        let size = generator.states.len();
        let scores = vec![vec![[0.0; 2]; size]; theta.len()];
        let mut endings = Self { counts: vec![0.0; size], scores, times: Vec::new() };
        let process = Process::new(model, theta).unwrap();
        let mut simulator = process.simulator(true);
        for run in 0..RUNS {
            simulator.restart(0).unwrap();
            endings.times.push(simulator.run(stop, &mut stream(1, 0, run as u64)));
            let state = generator.index[&key(&simulator.state)];
            endings.counts[state] += 1.0;
            for (sums, score) in endings.scores.iter_mut().zip(simulator.finish_scores()) {
                sums[state] = [sums[state][0] + score, sums[state][1] + score * score];
            }
        }
        endings
    }

    pub fn misfit(&self, exact: &[f64]) -> f64 {
        let expected = exact.iter().map(|p| p * RUNS as f64).zip(&self.counts);
        excess(expected.filter(|&(e, _)| e > 20.0).map(|(e, count)| (count - e) / e.sqrt()))
    }
}

/// Holds each back end to the exact process.
pub fn check_unconditional(mut model: Model, theta: &[f64]) {
    let bounded = has_bounds(&model).then_some(Backend::Bounded);
    for backend in [Backend::Dense, Backend::Sparse].into_iter().chain(bounded) {
        set_backend(&mut model, backend);
        check_one_backend(&model, theta);
        check_controls(&model, theta, Stop::Unconditional, RUNS / 10);
    }
}

fn check_one_backend(model: &Model, theta: &[f64]) {
    let generator = Generator::new(model, theta);
    let (exact, statistics) = (generator.at_time_one(), generator.statistics(model));
    let endings = Endings::new(model, theta, &generator, Stop::Unconditional);
    assert!(endings.misfit(&exact) < 4.0, "end states");

    let settings = SimulationSettings { runs: RUNS, scores: true };
    let simulation =
        simulate(model, model, &GroupValues::common(theta), &settings, &Run::new()).unwrap();
    let expect = |weights: &[f64], s: usize| {
        weights.iter().zip(&statistics).map(|(p, of)| p * of[s]).sum::<f64>()
    };
    let error = |s: usize| simulation.parameters[s].sd / (RUNS as f64).sqrt();
    for (k, parameter) in model.parameters().iter().enumerate() {
        assert!(
            (simulation.parameters[k].mean - expect(&exact, k)).abs() <= 4.0 * error(k) + 1e-9,
            "mean of {parameter}"
        );

        // The mean of score times [the run ends in a state] is the derivative of its probability.
        let shifted = |shift: f64| {
            let mut theta = theta.to_vec();
            theta[k] += shift;
            Generator::new(model, &theta).at_time_one()
        };
        let slopes: Vec<_> =
            shifted(1e-6).iter().zip(&exact).map(|(above, at)| (above - at) / 1e-6).collect();
        let likely = (0..exact.len()).filter(|&state| exact[state] * RUNS as f64 > 200.0);
        let z = |state: usize| {
            let [sum, squares] = endings.scores[k][state];
            (sum - RUNS as f64 * slopes[state]) / (squares - sum * sum / RUNS as f64).sqrt()
        };
        assert!(excess(likely.map(z)) < 4.0, "scores of {parameter}");

        let score_sd =
            (endings.scores[k].iter().map(|sums| sums[1]).sum::<f64>() / RUNS as f64).sqrt();
        for (s, row) in simulation.derivative.iter().flatten().enumerate() {
            // A covariance of normal variables has at most sqrt(2) times this error.
            assert!(
                (row[k] - expect(&slopes, s)).abs() <= 6.0 * error(s) * score_sd + 1e-6,
                "derivative {s}, {k}"
            );
        }
    }

    let mut other = theta.to_vec();
    let first = model.variables.iter().map(|v| v.effect_parameters()).find(|k| !k.is_empty());
    other[first.unwrap().start] += 0.15;
    assert!(
        endings.misfit(&Generator::new(model, &other).at_time_one()) > 4.0,
        "the test has no power"
    );
}
