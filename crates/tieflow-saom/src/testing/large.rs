//! What large networks need: hubs, draws by rejection, and absences that are stored by actor.

use tieflow_graph::{PairSet, Panel, Spell, TieValue};
use tieflow_stats::stream;

use super::backends::{follow, ring};
use super::registry::{sample, specification};
use super::{Texts, add_networks, random_panel, set_backend};
use crate::engine::Stop;
use crate::model::backend::{Backend, Hub, Shapes};
use crate::{Model, Process, Specification, TieRule, data_digest};

/// Sparse networks in which node 5 is tied both ways to all but a few others.
fn with_hub(actors: usize) -> Panel {
    let mut panel = random_panel(actors, 0.05, 1);
    add_networks(&mut panel, 9, 0.1, 1);
    for wave in panel.networks.iter_mut().flat_map(|network| &mut network.waves) {
        for other in 8..actors {
            wave.set(other, 5, TieValue::Observed(true));
            if !wave.ties().is_two_mode() {
                wave.set(5, other, TieValue::Observed(true));
            }
        }
    }
    panel
}

fn has_hubs(model: &Model, x: usize) -> bool {
    let group = &model.groups[0];
    !Hub::find(group, &Shapes::new(group, x, Backend::Sparse).walks).is_empty()
}

#[test]
fn paths_through_a_hub_count_as_if_listed() {
    let (panel, mut with_hubs) = (with_hub(60), 0);
    for seed in 0..8 {
        let uses = sample(seed).into_iter().filter(|own| ["x", "m"].contains(&own.0));
        let specification = specification(uses, TieRule::Forcing);
        let sparse = [Backend::Sparse, Backend::Bounded][seed as usize % 2];
        let models = [Backend::Dense, sparse].map(|backend| {
            let mut model = Model::new(&panel, &specification).unwrap();
            set_backend(&mut model, backend);
            model
        });
        let (model, group) = (&models[0], &models[0].groups[0]);
        with_hubs += [0, 3].into_iter().filter(|&x| has_hubs(model, x)).count();

        // Each effect is measured in its largest change.
        let mut theta = vec![0.3; model.parameters().len()];
        let mut units = vec![1.0; model.slot_count()];
        for (x, (effects, own)) in group.network_effects.iter().zip(&model.variables).enumerate() {
            for ((k, slot), effect) in own.effect_parameters().zip(own.effect_slots()).zip(effects)
            {
                let changes = [5, 9].map(|i| effect.changes(&group.period(0).start.ego(x, i)));
                units[slot] = changes.iter().flatten().fold(1.0, |most, own| own.abs().max(most));
                theta[k] = 0.3 * (k as f64).sin() / units[slot];
            }
        }
        let [dense, sparse] = follow(&models, &theta);
        let floors = (units.len()..dense.len()).map(|_| 1e-8).chain(units);
        for (k, ((a, b), floor)) in dense.iter().zip(sparse).zip(floors).enumerate() {
            assert!((a - b).abs() <= 1e-4 * (a.abs() + floor), "seed {seed}, {k}: {a} {b}");
        }
    }
    assert!(with_hubs >= 8, "{with_hubs}");
}

/// The means over many runs, each with its variance: of the statistics, of their
/// products with their scores, and then of the scores and the control variates.
fn means(model: &Model, theta: &[f64]) -> Vec<[f64; 2]> {
    const RUNS: u64 = 2_500;
    let (process, slots) = (Process::new(model, theta).unwrap(), model.slot_count());
    let mut simulator = process.simulator(true);
    simulator.keep_controls(Stop::Unconditional);
    let mut predictors = model.groups[0].period(0).predictors.clone();
    let mut record = |run| {
        simulator.restart(0).unwrap();
        simulator.run(Stop::Unconditional, &mut stream(1, 0, run));
        let (mut statistics, mut controls) = (vec![0.0; slots], vec![0.0; model.control_count()]);
        simulator.write_controls(&mut controls);
        let scores = simulator.finish_scores().to_vec();
        model.measure(0, &mut predictors, &mut simulator.state, &mut statistics);
        (statistics, scores, controls)
    };
    let (typical, mut sums) = (record(RUNS).0, vec![[0.0; 2]; 3 * slots + model.control_count()]);
    for (statistics, scores, controls) in (0..RUNS).map(record) {
        // As a score has mean zero, the shift only takes noise off the product.
        let products = (0..slots).map(|k| (statistics[k] - typical[k]) * scores[k]).collect();
        for (sum, x) in sums.iter_mut().zip([statistics, products, scores, controls].concat()) {
            *sum = [sum[0] + x / RUNS as f64, sum[1] + x * x / RUNS as f64];
        }
    }
    sums.iter().map(|&[mean, square]| [mean, (square - mean * mean) / RUNS as f64]).collect()
}

#[test]
fn rejection_keeps_the_means_derivatives_and_controls() {
    let effects =
        ["density", "recip", "gwespFF", "inPopSqrt", "simX(u)", "altX(u)", "simX(z)", "sameX(v)"];
    let specification = Specification::default().effects("x", effects).effects("z", ["linear"]);
    let mut panel = with_hub(48);
    panel.networks.truncate(1);
    panel.behaviors.truncate(1);
    panel.covariates.truncate(2);
    panel.dyadic.clear();
    let mut model = Model::new(&panel, &specification).unwrap();
    assert!(has_hubs(&model, 0));
    let theta = [3.0, 3.0, -1.8, 1.5, 0.4, 0.2, 2.5, -1.0, 2.5, 0.5, 1.0, 1.0, 0.1];
    let [dense, others @ ..] = [Backend::Dense, Backend::Sparse, Backend::Bounded].map(|backend| {
        set_backend(&mut model, backend);
        means(&model, &theta)
    });
    for (backend, means) in others.iter().enumerate() {
        for (k, &[mean, variance]) in means.iter().enumerate() {
            let [other, noise] = if k < 2 * model.slot_count() { dense[k] } else { [0.0; 2] };
            let error = (variance + noise).sqrt();
            assert!((mean - other).abs() <= 4.0 * error, "{backend}, {k}: {mean} {other} {error}");
        }
    }
}

#[test]
fn a_large_panel_has_many_joiners_and_non_respondents() {
    let (actors, mut panel) = (24_000, ring(24_000));
    let silent: Vec<_> = (0..actors).step_by(6).collect();
    let wave = &mut panel.networks[0].waves[1];
    wave.set_missing(PairSet::of_nodes(wave.ties(), &silent, &[]));
    let joiner = |actor| Spell { actor, from: 1.0 + actor as f64 / actors as f64, to: 2.0 };
    panel.spells = (3..actors).step_by(6).map(joiner).collect();
    let specification = Specification::default().effects("x", ["density", "simX(age)"]);
    let model = Model::new(&panel, &specification).unwrap();
    let process = Process::new(&model, &[1.0, -8.0, 1.0]).unwrap();
    let (mut simulator, mut stream) = (process.simulator(true), stream(1, 0, 0));
    assert_eq!(simulator.state.absent.len(), actors / 6);
    while let Some(ministep) = simulator.step(&mut stream) {
        let state = &simulator.state;
        let mut ends = state.networks[0].outgoing(ministep.actor).iter().chain([ministep.actor]);
        assert!(ends.all(|actor| state.absent.binary_search(&actor).is_err()));
    }
    assert!(simulator.state.absent.is_empty());

    let digest = data_digest(std::slice::from_ref(&panel));
    panel.networks[0].waves[1].set(0, 9, TieValue::Observed(false));
    assert_ne!(data_digest(std::slice::from_ref(&panel))["x"], digest["x"]);
}
