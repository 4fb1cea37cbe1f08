//! The sparse simulator against one that tosses a coin for every pair.

#![cfg(test)]

use rand::RngExt;
use rand_distr::{Beta, Distribution, Gamma, Poisson};
use tieflow_dcfm::{Estimate, Model, Population, Simulation, Turnover, replicate};
use tieflow_stats::{Stream, stream};

const RUNS: usize = 20_000;

/// Each step's counts, and then each pair's last weight and whether that is a link.
fn features(steps: &[Turnover], weights: &[Vec<u64>]) -> Vec<f64> {
    let counts = |t: &Turnover| [t.meetings, t.introductions, t.births, t.deaths, t.capped];
    let counts = steps.iter().flat_map(counts).map(|count| count as f64);
    let pairs = weights.iter().enumerate().flat_map(|(a, row)| &row[..a]);
    counts
        .chain(pairs.flat_map(|&weight| [(weight as f64).ln_1p(), f64::from(weight > 0)]))
        .collect()
}

fn sparse(mut simulation: Simulation) -> Vec<f64> {
    let steps: Vec<_> = simulation.by_ref().collect();
    let mut weights = vec![vec![0; simulation.present()]; simulation.present()];
    for link in simulation.links() {
        let [a, b] = link.pair.actors();
        weights[b][a] = link.weight;
    }
    features(&steps, &weights)
}

/// Unnormalised Dirichlet preferences.
fn preferences(model: &Model, stream: &mut Stream) -> Vec<f64> {
    let favourite = stream.random_range(0..model.contexts);
    let shape = |k| if k == favourite { model.alpha_peak } else { model.alpha };
    (0..model.contexts).map(|k| Gamma::new(shape(k), 1.0).unwrap().sample(stream)).collect()
}

fn context(preferences: &[f64], stream: &mut Stream) -> usize {
    let mut left = stream.random::<f64>() * preferences.iter().sum::<f64>();
    let is_reached = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    preferences.iter().position(is_reached).unwrap()
}

fn dense(population: &Population, model: &Model, stream: &mut Stream) -> Vec<f64> {
    let size = population.actors;
    let theta: Vec<_> = (0..size).map(|_| preferences(model, stream)).collect();
    let friendliness = Beta::new(model.friend_a, model.friend_b).unwrap();
    let beta: Vec<f64> = (0..size).map(|_| friendliness.sample(stream)).collect();
    let (mut weights, mut place, mut steps) =
        (vec![vec![0_u64; size]; size], vec![0; size], vec![]);
    let mut present = population.initial_actors;
    for step in 0..population.steps {
        let earlier = present;
        present = size.min(present + population.arrivals);
        let is_redraw = step == 0 || model.switch_every > 0 && step % model.switch_every == 0;
        for actor in if is_redraw { 0 } else { earlier }..present {
            place[actor] = context(&theta[actor], stream);
        }
        let pairs = || (0..present).flat_map(|a| (0..a).map(move |b| (a, b)));
        let meets = |&(a, b): &(usize, usize)| {
            place[a] == place[b] && stream.random_bool(beta[a] * beta[b])
        };
        let met: Vec<_> = pairs().filter(meets).collect();
        let is_introduced = |&(new, old): &(usize, usize)| {
            let via: u64 = met.iter().filter(|m| m.0 == new).map(|m| weights[old][m.1]).sum();
            let share = via as f64 / weights[old].iter().sum::<u64>().max(1) as f64;
            let is_entry = new >= earlier && old < earlier && place[new] != place[old];
            model.triadic && is_entry && stream.random_bool(share)
        };
        let introduced: Vec<_> = pairs().filter(is_introduced).collect();

        let mut counts = Turnover {
            meetings: met.len(),
            introductions: introduced.len(),
            ..Turnover::default()
        };
        for (a, b) in pairs() {
            let old = weights[a][b];
            let base = old.min(model.weight_cap) as f64;
            let mean = match met.contains(&(a, b)) || introduced.contains(&(a, b)) {
                true => model.gamma_high * (base + model.epsilon),
                false => model.gamma_low * base,
            };
            let new = Poisson::new(mean).map_or(0, |poisson| poisson.sample(stream) as u64);
            (weights[a][b], weights[b][a]) = (new, new);
            counts.births += usize::from(old == 0 && new > 0);
            counts.deaths += usize::from(old > 0 && new == 0);
            counts.capped += usize::from(old > model.weight_cap);
        }
        steps.push(counts);
    }
    features(&steps, &weights)
}

/// The largest distance, in standard errors, between the two simulators' means of a feature or of its
/// square.
fn distance(population: &Population, ours: &Model, theirs: &Model) -> f64 {
    let sparse =
        replicate(population, ours, RUNS, &tieflow_stats::Run::new().seed(1), sparse).unwrap();
    let dense: Vec<_> =
        (0..RUNS).map(|k| dense(population, theirs, &mut stream(2, 0, k as u64))).collect();
    let z = |(k, power): (usize, i32)| {
        let gap = Estimate::of(
            sparse.iter().zip(&dense).map(|(a, b)| a[k].powi(power) - b[k].powi(power)),
        );
        gap.mean.abs() / gap.se.unwrap().max(1e-12)
    };
    (0..dense[0].len()).flat_map(|k| [(k, 1), (k, 2)]).map(z).fold(0.0, f64::max)
}

#[test]
fn the_sparse_simulator_is_the_dense_one() {
    let growing = Population { actors: 9, steps: 6, initial_actors: 2, arrivals: 2 };
    let closed = Population { actors: 7, steps: 12, initial_actors: 7, arrivals: 0 };
    let model =
        Model { contexts: 3, friend_a: 2.0, friend_b: 1.0, weight_cap: 40, ..Model::default() };
    for (population, model) in [
        (growing, model),
        (growing, Model { switch_every: 4, alpha: 0.2, gamma_low: 0.9, epsilon: 0.4, ..model }),
        (growing, Model { switch_every: 0, triadic: false, gamma_low: 0.0, ..model }),
        (closed, Model { alpha: 0.3, alpha_peak: 0.1, friend_a: 0.5, friend_b: 0.5, ..model }),
        (closed, Model { contexts: 1, friend_b: 6.0, ..model }),
    ] {
        // There are about 1,000 comparisons in all, so chance passes 4.5 once in 150 times.
        let z = distance(&population, &model, &model);
        assert!(z < 4.5, "{z} under {model:?}");
    }
    assert!(distance(&growing, &model, &Model { friend_a: 2.2, ..model }) > 4.5);
}
