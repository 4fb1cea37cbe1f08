//! Every back end obeys every restriction, all at once and beside every effect.

use proptest::prelude::*;
use tieflow_graph::{Digraph, Panel, Spell, TieValue};
use tieflow_stats::stream;

use super::registry::{check_paths, sample, specification};
use super::{BACKENDS, Texts, add_networks, random_panel, seeded, set_backend};
use crate::engine::{Simulator, Stop};
use crate::{Function, Model, Process, Specification, TieRule};

const MAX_UNDIRECTED_DEGREE: usize = 3;
/// The places of the networks in the panel.
const X: usize = 0;
const F: usize = 1;
const E: usize = 2;
const M: usize = 3;
const N: usize = 4;

fn pairs(ties: &Digraph) -> impl Iterator<Item = (usize, usize)> + use<> {
    let alters = ties.alter_count();
    (0..ties.actor_count()).flat_map(move |i| (0..alters).map(move |j| (i, j)))
}

/// Changes a wave wherever it would make the pair of values `[other's, own]` with another.
fn exclude(panel: &mut Panel, [other, own]: [(usize, usize); 2], values: [bool; 2]) {
    let other = panel.networks[other.0].waves[other.1].ties().clone();
    let wave = &mut panel.networks[own.0].waves[own.1];
    for (i, j) in pairs(&other).filter(|&(i, j)| other.has_tie(i, j) == values[0]) {
        wave.set(i, j, TieValue::Observed(!values[1]));
    }
}

/// The first ties of an undirected network that leave nobody with too many.
fn thinned(ties: &Digraph) -> Digraph {
    let mut kept = ties.with_ties([]);
    for (i, j) in ties.ties() {
        if [i, j].iter().all(|&actor| kept.outgoing(actor).len() < MAX_UNDIRECTED_DEGREE) {
            kept.set(i, j, true);
            kept.set(j, i, true);
        }
    }
    kept
}

/// A panel with structural values, a joiner and a leaver, in which neither `x` and `f` nor `m` and
/// `n` ever have the `excluded` values. If `one_way`, `x` first only rises and then only falls.
fn panel(actors: usize, nodes: usize, excluded: [bool; 2], one_way: bool, seed: u64) -> Panel {
    let mut panel = random_panel(actors, 0.35, seed);
    add_networks(&mut panel, nodes, 0.35, seed);
    if one_way {
        exclude(&mut panel, [(X, 1), (X, 0)], [false, true]);
        exclude(&mut panel, [(X, 1), (X, 2)], [false, true]);
    }
    for m in 0..3 {
        exclude(&mut panel, [(X, m), (F, m)], excluded);
        exclude(&mut panel, [(M, m), (N, m)], excluded);
        panel.networks[E].waves[m] = thinned(panel.networks[E].waves[m].ties()).into();
    }
    for wave in panel.networks.iter_mut().flat_map(|network| &mut network.waves) {
        for (i, j) in pairs(wave.ties()).filter(|(i, j)| (i + j) % 7 == 6) {
            wave.set(i, j, TieValue::Structural(wave.ties().has_tie(i, j)));
        }
    }
    panel.spells =
        vec![Spell { actor: 2, from: 2.0, to: 3.0 }, Spell { actor: 3, from: 1.0, to: 2.0 }];
    panel
}

/// With each network's highest degree as its `max_degree`.
fn limited(specification: Specification, panel: &Panel) -> Specification {
    panel.networks.iter().fold(specification, |specification, network| {
        let degrees = (network.waves.iter())
            .flat_map(|wave| (0..panel.actors.len()).map(|i| wave.ties().outgoing(i).len()));
        specification.max_degree(&network.name, degrees.max().unwrap())
    })
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn probabilities_and_scores_are_the_plain_ones(
        actors in 10..14_usize,
        nodes in prop_oneof![3 => Just(5_usize), 1 => Just(70)],
        excluded: [bool; 2],
        one_way: bool,
        rule in prop_oneof![Just(TieRule::Forcing), Just(TieRule::Confirmation)],
        seed: u64,
    ) {
        let panel = panel(actors, nodes, excluded, one_way, seed);
        let mut model = Model::new(&panel, &limited(specification(sample(seed), rule), &panel))?;
        let networks = &model.groups[0].period(0).networks;
        prop_assert!([X, M].iter().all(|&x| !networks[x].restrictions.exclusions.is_empty()));
        check_paths(&mut model, 0.05, seed)?;
    }
}

#[test]
fn a_directed_network_keeps_its_relation_to_an_undirected_one() {
    for (excluded, rule) in
        [[true, true], [true, false], [false, true], [false, false]].into_iter().zip(super::RULES)
    {
        let mut panel = random_panel(12, 0.4, 1);
        add_networks(&mut panel, 3, 0.4, 1);
        (0..3).for_each(|m| exclude(&mut panel, [(E, m), (X, m)], excluded));
        let mut model = Model::new(&panel, &Specification::default().tie_rule("e", rule)).unwrap();
        assert!(model.notes().iter().any(|note| note.contains("`x`") && note.contains("`e`")));
        let theta = vec![2.0; model.parameters().len()];
        for backend in BACKENDS {
            set_backend(&mut model, backend);
            let process = Process::new(&model, &theta).unwrap();
            let (mut simulator, mut stream) = (process.simulator(false), stream(1, 0, 0));
            let start = simulator.state.networks.clone();
            while simulator.step(&mut stream).is_some() {
                let ties = &simulator.state.networks;
                let values = |(i, j)| [E, X].map(|x| ties[x].has_tie(i, j));
                assert!(
                    pairs(&ties[X]).filter(|(i, j)| i != j).all(|pair| values(pair) != excluded)
                );
            }
            assert!([E, X].iter().all(|&x| simulator.state.networks[x] != start[x]));
        }
    }
}

#[test]
fn a_run_does_not_depend_on_those_before_it() {
    let mut panel = panel(20, 5, [true; 2], false, 1);
    panel.spells.push(Spell { actor: 4, from: 1.4, to: 2.7 });
    let effects = specification(sample(1), TieRule::Confirmation);
    let effects = effects.listed("x", Function::Rate, ["outRateLog(x)"]);
    let mut model = Model::new(&panel, &limited(effects, &panel)).unwrap();
    let value = |k| if model.is_basic_rate(k) { 2.0 } else { 0.03 * (k as f64).sin() };
    let theta: Vec<_> = (0..model.parameters().len()).map(value).collect();
    for backend in BACKENDS {
        set_backend(&mut model, backend);
        let process = Process::new(&model, &theta).unwrap();
        let outcome = |simulator: &mut Simulator, run: u64| {
            simulator.restart(run as usize % 2).unwrap();
            simulator.run(Stop::Unconditional, &mut stream(1, 0, run));
            (simulator.finish_scores().to_vec(), simulator.state.networks.clone())
        };
        let mut used = process.simulator(true);
        for run in 0..4 {
            let fresh = outcome(&mut process.simulator(true), run);
            assert!(outcome(&mut used, run) == fresh, "{backend:?}, run {run}");
        }
    }
}

#[test]
fn a_run_does_not_depend_on_those_beside_it() {
    let mut panel = panel(20, 5, [true; 2], false, 1);
    panel.spells.push(Spell { actor: 4, from: 1.4, to: 2.7 });
    let effects = specification(sample(1), TieRule::Confirmation);
    let model = Model::new(&panel, &limited(effects, &panel)).unwrap();
    let value = |k| if model.is_basic_rate(k) { 2.0 } else { 0.03 * (k as f64).sin() };
    let theta: Vec<_> = (0..model.parameters().len()).map(value).collect();
    let process = Process::new(&model, &theta).unwrap();
    let outcomes = |runs: std::ops::Range<u64>| -> Vec<_> {
        let mut simulators: Vec<_> = runs.clone().map(|_| process.simulator(true)).collect();
        let mut streams: Vec<_> = runs.map(|run| stream(1, 0, run)).collect();
        Simulator::run_together(&mut simulators, &mut streams, Stop::Unconditional);
        let outcome = |mut own: Simulator| (own.finish_scores().to_vec(), own.state.networks);
        simulators.into_iter().map(outcome).collect()
    };
    let alone: Vec<_> = (0..3).flat_map(|run| outcomes(run..run + 1)).collect();
    assert!(outcomes(0..3) == alone && alone[0] != alone[1]);
}
