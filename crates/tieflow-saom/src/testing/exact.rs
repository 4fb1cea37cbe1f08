//! On three or four actors, simulation agrees with the exact process.
//!
//! The generator is built from the plain definitions. Every tolerance is in Monte Carlo errors.

use std::collections::HashMap;

use tieflow_graph::{Panel, TieValue};
use tieflow_stats::stream;

use super::{plain, random_panel};
use crate::simulate::Stop;
use crate::state::State;
use crate::{Change, Model, Process, SimulationSettings, Specification, Trend, simulate};

const RUNS: usize = 200_000;

type Key = (Vec<(usize, usize)>, Vec<u64>);

fn key(state: &State) -> Key {
    let values = state.attributes.iter().flat_map(|attribute| &attribute.values);
    (state.networks[0].ties().collect(), values.map(|value| value.to_bits()).collect())
}

/// The states that the one period can reach, from its start at index 0, and the intensities.
struct Generator {
    states: Vec<State>,
    index: HashMap<Key, usize>,
    transitions: Vec<(usize, usize, f64)>,
}

impl Generator {
    fn new(model: &Model, theta: &[f64]) -> Self {
        let start = model.data.periods[0].start.clone();
        let (mut index, mut states) = (HashMap::from([(key(&start), 0)]), vec![start]);
        let (mut transitions, mut from) = (Vec::new(), 0);
        while from < states.len() {
            for (v, variable) in model.variables.iter().enumerate() {
                let options = (0..model.data.actors).flat_map(|actor| {
                    plain::alternatives(model, theta, 0, &states[from], (v, actor))
                });
                for option in
                    options.filter(|option| option.change != Change::None).collect::<Vec<_>>()
                {
                    let to = *index.entry(key(&option.result)).or_insert_with(|| {
                        states.push(option.result);
                        states.len() - 1
                    });
                    transitions.push((
                        from,
                        to,
                        theta[variable.rate_parameter(0)] * option.probability,
                    ));
                }
            }
            from += 1;
        }
        Self { states, index, transitions }
    }

    /// The first row of the matrix exponential, by uniformisation, and the expected time spent
    /// before absorption. Nothing leaves an absorbing state.
    fn evolve(&self, time: f64, absorbing: &[bool]) -> (Vec<f64>, f64) {
        const INTENSITY: f64 = 30.0;
        let mut chain = vec![0.0; self.states.len()];
        let (mut result, mut waited) = (chain.clone(), 0.0);
        chain[0] = 1.0;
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
        self.evolve(1.0, &vec![false; self.states.len()]).0
    }

    fn statistics(&self, model: &Model) -> Vec<Vec<f64>> {
        let period = &model.data.periods[0];
        let measure = |state: &State| {
            let mut statistics = vec![0.0; model.slot_count()];
            model.measure(
                period,
                &mut period.predictors.clone(),
                &mut state.clone(),
                &mut statistics,
            );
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
struct Endings {
    counts: Vec<f64>,
    /// For each parameter, the sums of its score and of the square.
    scores: Vec<Vec<[f64; 2]>>,
    times: Vec<f64>,
}

impl Endings {
    fn new(model: &Model, theta: &[f64], generator: &Generator, stop: Stop) -> Self {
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

    fn misfit(&self, exact: &[f64]) -> f64 {
        let expected = exact.iter().map(|p| p * RUNS as f64).zip(&self.counts);
        excess(expected.filter(|&(e, _)| e > 20.0).map(|(e, count)| (count - e) / e.sqrt()))
    }
}

fn check_unconditional(model: &Model, theta: &[f64]) {
    let generator = Generator::new(model, theta);
    let (exact, statistics) = (generator.at_time_one(), generator.statistics(model));
    let endings = Endings::new(model, theta, &generator, Stop::Unconditional);
    assert!(endings.misfit(&exact) < 4.0, "end states");

    let settings = SimulationSettings { runs: RUNS, scores: true, seed: 1 };
    let simulation = simulate(model, theta, &settings, &()).unwrap();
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
    other[2] += 0.15;
    assert!(
        endings.misfit(&Generator::new(model, &other).at_time_one()) > 4.0,
        "the test has no power"
    );
}

/// The first period of a random panel, with its first `behaviors` behaviours on three levels.
fn tiny_panel(actors: usize, behaviors: usize) -> Panel {
    let mut panel = random_panel(actors, 0.4, 1);
    panel.networks[0].waves.truncate(2);
    panel.behaviors.truncate(behaviors);
    for behavior in &mut panel.behaviors {
        behavior.waves.truncate(2);
        behavior.waves.iter_mut().flatten().flatten().for_each(|score| *score = 3.min(*score));
    }
    panel
}

fn network_model(panel: &Panel, effects: &[&str]) -> Model {
    Model::new(panel, &Specification::default().effects("x", effects.iter().copied())).unwrap()
}

#[test]
fn a_network_of_four() {
    let effects = [
        "density",
        "recip",
        "transTrip",
        "nbrDist2",
        "gwespFF",
        "inPopSqrt",
        "outAct",
        "simX(v)",
        "X(w)",
    ];
    let theta = [1.5, -0.6, 0.9, 0.3, -0.4, 0.5, 0.3, -0.2, 0.7, -0.8];
    check_unconditional(&network_model(&tiny_panel(4, 0), &effects), &theta);
}

#[test]
fn a_network_and_a_behaviour_of_three() {
    let specification = Specification::default()
        .effects("x", ["density", "recip", "cycle3", "simX(z)", "altX(z)"])
        .effects("z", ["linear", "quad", "totSim(x)", "avAlt(x)", "effFrom(v)"]);
    let theta = [1.6, -0.4, 0.8, 0.3, 1.1, -0.3, 1.3, 0.2, -0.3, 1.2, 0.4, 0.5];
    check_unconditional(&Model::new(&tiny_panel(3, 1), &specification).unwrap(), &theta);
}

/// Four actors, of whom the last has no tie variable that can change.
fn panel_with_holes() -> Panel {
    let mut panel = tiny_panel(4, 0);
    let waves = &mut panel.networks[0].waves;
    (0..3).for_each(|alter| waves[0].set(3, alter, TieValue::Structural(alter == 0)));
    waves[0].set(2, 0, TieValue::Missing);
    waves[1].set(1, 3, TieValue::Missing);
    waves[1].set(0, 3, TieValue::Structural(false));
    panel
}

#[test]
fn structural_and_missing_values() {
    let model =
        network_model(&panel_with_holes(), &["density", "recip", "transTies", "transRecTrip"]);
    check_unconditional(&model, &[2.0, -0.3, 0.8, 0.5, -0.3]);
}

#[test]
fn periods_that_only_rise_or_only_fall() {
    for (rises, trend) in [(true, Trend::UpOnly), (false, Trend::DownOnly)] {
        let mut panel = tiny_panel(3, 1);
        let waves = &mut panel.networks[0].waves;
        for (i, j) in [(0, 1), (1, 0), (0, 2), (2, 1)] {
            waves[0].set(i, j, TieValue::Observed(!rises));
        }
        waves[1] = waves[0].clone();
        waves[1].set(0, 1, TieValue::Observed(rises));
        let last = if rises { [3, 2, 1] } else { [1, 2, 3] };
        panel.behaviors[0].waves =
            vec![vec![Some(2), Some(2), Some(last[2])], last.map(Some).to_vec()];
        let specification =
            Specification::default().effects("x", ["density", "recip"]).effects("z", ["avSim(x)"]);
        let model = Model::new(&panel, &specification).unwrap();
        assert_eq!(model.constraints().iter().map(|c| c.trend).collect::<Vec<_>>(), [trend; 2]);
        check_unconditional(&model, &[1.5, -0.3, 0.8, 1.2, 0.9]);
    }
}

#[test]
fn a_conditional_period_ends_at_the_observed_distance() {
    let (model, theta) =
        (network_model(&panel_with_holes(), &["density", "recip"]), [3.0, -0.1, 0.4]);
    let generator = Generator::new(&model, &theta);
    let absorbing: Vec<_> =
        generator.statistics(&model).iter().map(|of| of[0] == model.targets()[0]).collect();
    let (exact, mean_time) = generator.evolve(100.0, &absorbing);
    let endings = Endings::new(&model, &theta, &generator, Stop::Conditional { deadline: 100.0 });
    assert!(endings.misfit(&exact) < 4.0);

    let moment =
        |power| endings.times.iter().map(|time| time.powi(power)).sum::<f64>() / RUNS as f64;
    let error = ((moment(2) - moment(1).powi(2)) / RUNS as f64).sqrt();
    assert!((moment(1) - mean_time).abs() < 4.0 * error);
}
