//! On two to four actors, simulation agrees with the exact process.

use tieflow_graph::{Digraph, Panel, Spell, TieValue};

use super::controls::check_controls;
use super::generator::{Endings, Generator, RUNS, check_unconditional};
use super::{RULES, Texts, add_networks, random_panel};
use crate::engine::Stop;
use crate::{Function, Model, Specification, TieRule, Trend};

/// The first period of a random panel, with its first `behaviors` behaviours on three levels.
pub(super) fn tiny_panel(actors: usize, behaviors: usize) -> Panel {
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
    check_unconditional(network_model(&tiny_panel(4, 0), &effects), &theta);
}

#[test]
fn a_network_and_a_behaviour_of_three() {
    let specification = Specification::default()
        .effects("x", ["density", "recip", "cycle3", "simX(z)", "altX(z)"])
        .effects("z", ["linear", "quad", "totSim(x)", "avAlt(x)", "effFrom(v)"]);
    let theta = [1.6, -0.4, 0.8, 0.3, 1.1, -0.3, 1.3, 0.2, -0.3, 1.2, 0.4, 0.5];
    check_unconditional(Model::new(&tiny_panel(3, 1), &specification).unwrap(), &theta);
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
    check_unconditional(model, &[2.0, -0.3, 0.8, 0.5, -0.3]);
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
        check_unconditional(model, &[1.5, -0.3, 0.8, 1.2, 0.9]);
    }
}

/// The first period of some of the networks that [`add_networks`] gives.
pub(super) fn networks(names: &[&str], actors: usize, nodes: usize) -> Panel {
    let mut panel = random_panel(actors, 0.4, 1);
    add_networks(&mut panel, nodes, 0.4, 1);
    panel.networks.retain(|network| names.contains(&&*network.name));
    panel.networks.iter_mut().for_each(|network| network.waves.truncate(2));
    panel.behaviors.clear();
    panel.covariates.retain(|v| v.second_mode.is_none() || names.contains(&"m"));
    panel.dyadic.retain(|w| w.second_mode.is_none() || names.contains(&"m"));
    panel
}

#[test]
fn every_tie_rule() {
    for rule in RULES {
        let specification = Specification::default()
            .tie_rule("e", rule)
            .listed("e", Function::Rate, ["outRate"])
            .effects("e", ["density", "transTriads", "inPop", "egoX(v)"])
            .listed("e", Function::Endowment, ["X(w)"])
            .listed("e", Function::Creation, ["altX(v)"]);
        let theta =
            [if rule.is_pairwise() { 0.7 } else { 1.5 }, 0.15, -0.3, 0.6, -0.2, 0.5, 0.9, -0.4];
        check_unconditional(Model::new(&networks(&["e"], 4, 2), &specification).unwrap(), &theta);
    }
}

#[test]
fn a_two_mode_network_with_more_columns_than_actors() {
    let specification = Specification::default()
        .max_degree("m", 3)
        .effects("m", ["density", "cycle4", "inPop", "outAct", "egoX(v)", "altX(c)", "X(d)"]);
    let model = Model::new(&networks(&["m"], 2, 4), &specification).unwrap();
    check_unconditional(model, &[2.5, -0.3, 0.5, 0.3, -0.1, 0.4, 0.8, -0.7]);
}

#[test]
fn a_directed_and_a_two_mode_network() {
    let specification = Specification::default()
        .effects("x", ["density", "from(m)", "outPopIntn(m)"])
        .listed("m", Function::Rate, ["inRate(x)"])
        .effects("m", ["density", "to(x)", "outActIntn(x)"]);
    let model = Model::new(&networks(&["x", "m"], 3, 2), &specification).unwrap();
    check_unconditional(model, &[1.2, -0.4, 0.8, 0.5, 0.9, 0.3, -0.2, 0.9, -0.5]);
}

#[test]
fn networks_that_exclude_each_other() {
    let mut panel = networks(&["x", "f"], 3, 2);
    for (x, waves) in [[[(0, 1), (1, 2)], [(1, 0), (1, 2)]], [[(1, 0), (2, 0)], [(0, 1), (2, 0)]]]
        .iter()
        .enumerate()
    {
        panel.networks[x].waves = waves.map(|ties| Digraph::from_ties(3, ties).into()).into();
    }
    let specification = Specification::default()
        .effects("x", ["density", "crprodRecip(f)"])
        .effects("f", ["density"]);
    let model = Model::new(&panel, &specification).unwrap();
    assert_eq!(
        model.notes(),
        ["No tie is in both `x` and `f` at any wave, and simulations keep it so."]
    );
    check_unconditional(model, &[1.5, -0.2, 0.8, 1.2, 0.1]);
}

#[test]
fn rates_endowment_and_creation() {
    let specification = Specification::default()
        .listed("x", Function::Rate, ["recipRate", "RateX(z)"])
        .effects("x", ["density"])
        .listed("x", Function::Endowment, ["recip"])
        .listed("x", Function::Creation, ["egoX(z) * inPop"])
        .listed("z", Function::Rate, ["avExposure(x)", "RateX(v)"])
        .listed("z", Function::Endowment, ["linear"])
        .listed("z", Function::Creation, ["avSim(x) * effFrom(v)"]);
    let theta = [1.0, 0.3, 0.1, -0.3, 0.9, 0.4, 0.8, 0.25, -0.4, 0.6, 1.1];
    check_unconditional(Model::new(&tiny_panel(3, 1), &specification).unwrap(), &theta);
}

#[test]
fn a_joiner_and_a_leaver() {
    let mut panel = tiny_panel(4, 0);
    panel.spells =
        vec![Spell { actor: 3, from: 1.3, to: 2.0 }, Spell { actor: 2, from: 1.0, to: 1.6 }];
    let model = network_model(&panel, &["density", "recip", "inPop"]);
    check_unconditional(model, &[2.0, -0.5, 0.8, 0.2]);
}

#[test]
fn rates_follow_a_joiner_and_a_leaver() {
    let mut panel = tiny_panel(3, 1);
    let waves = [[(0, 1), (0, 2), (2, 1)], [(0, 1), (2, 0), (2, 1)]];
    panel.networks[0].waves = waves.map(|ties| Digraph::from_ties(3, ties).into()).into();
    panel.behaviors[0].waves = [[1, 2, 3], [2, 2, 2]].map(|wave| wave.map(Some).into()).into();
    panel.spells =
        vec![Spell { actor: 2, from: 1.3, to: 2.0 }, Spell { actor: 1, from: 1.0, to: 1.8 }];
    let specification = Specification::default()
        .listed("x", Function::Rate, ["RateX(v)"])
        .effects("x", ["density", "simX(v)"])
        .listed("z", Function::Rate, ["inRate(x)"])
        .effects("z", ["linear"]);
    let theta = [2.0, 0.4, -0.2, 1.5, 1.0, 0.5, 0.3];
    check_unconditional(Model::new(&panel, &specification).unwrap(), &theta);
}

#[test]
fn a_conditional_period_ends_at_the_observed_distance() {
    check_conditional(
        &network_model(&panel_with_holes(), &["density", "recip"]),
        &[3.0, -0.1, 0.4],
    );
    let undirected =
        Specification::default().tie_rule("e", TieRule::Confirmation).effects("e", ["density"]);
    check_conditional(&Model::new(&networks(&["e"], 4, 2), &undirected).unwrap(), &[3.0, 0.2]);
}

fn check_conditional(model: &Model, theta: &[f64]) {
    let generator = Generator::new(model, theta);
    let absorbing: Vec<_> =
        generator.statistics(model).iter().map(|of| of[0] == model.targets()[0]).collect();
    let (exact, mean_time) = generator.evolve(generator.start(), 100.0, &absorbing);
    let stop = Stop::Conditional { deadline: 100.0 };
    let endings = Endings::new(model, theta, &generator, stop);
    assert!(endings.misfit(&exact) < 4.0);
    check_controls(model, theta, stop, RUNS / 10);

    let moment =
        |power| endings.times.iter().map(|time| time.powi(power)).sum::<f64>() / RUNS as f64;
    let error = ((moment(2) - moment(1).powi(2)) / RUNS as f64).sqrt();
    assert!((moment(1) - mean_time).abs() < 4.0 * error);
}
