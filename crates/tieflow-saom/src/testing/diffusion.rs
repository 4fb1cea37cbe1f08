//! Rates that depend on other actors stay up to date, and their parameters can be recovered.

use rand::RngExt;
use tieflow_graph::{Behavior, Panel};
use tieflow_stats::stream;

use super::exact::tiny_panel;
use super::generator::check_unconditional;
use super::plain::Situation;
use super::{Texts, add_networks, random_panel};
use crate::{
    Function, Kind, Method, Model, Observed, Process, Run, Specification, Study, TieRule,
    VariableId, catalogue,
};

#[test]
fn every_actors_rate_follows_every_change() {
    let mut panel = random_panel(12, 0.2, 1);
    add_networks(&mut panel, 15, 0.2, 1);
    let of_behaviors = catalogue().filter(|d| d.is_rate() && d.applies_to == [Kind::Behavior]);
    for definition in of_behaviors {
        let attribute = if definition.arguments.len() == 2 { ", y" } else { "" };
        let mut tested = 0;
        for network in ["x", "e", "m"] {
            let effect = format!("{}({network}{attribute})", definition.name);
            let rules = Specification::new().tie_rule("e", TieRule::Forcing);
            let specification = rules.listed("z", Function::Rate, [&effect]);
            let Ok(model) = Model::new(&panel, &specification) else { continue };
            let value = |k| if model.is_basic_rate(k) { 1.0 } else { 0.01 };
            let theta: Vec<_> = (0..model.parameters().len()).map(value).collect();
            let process = Process::new(&model, &theta).unwrap();
            let (mut simulator, mut stream) = (process.simulator(false), stream(1, 0, 0));
            let (id, variable) = (VariableId::Behavior(0), model.network_count());
            while simulator.step(&mut stream).is_some() {
                let state = &simulator.state;
                let plain = Situation { model: &model, theta: &theta, state, variable };
                let is_right = |i| (simulator.rate(id, i) - plain.intensity(i)).abs() < 1e-12;
                assert!((0..12).all(is_right), "{effect}");
            }
            tested += 1;
        }
        assert!(tested >= 2, "{} is hardly tested", definition.name);
    }
}

#[test]
fn adoption_in_a_changing_network_is_the_exact_process() {
    let mut panel = tiny_panel(3, 1);
    panel.behaviors[0].waves = [[1, 0, 0], [1, 1, 0]].map(|wave| wave.map(Some).to_vec()).into();
    let rates =
        ["infectIn(x)", "susceptAvCovar(x, v)", "totInExposureDist2(x)", "totExposure(x, p=-1)"];
    let specification =
        Specification::new().effects("x", ["density"]).listed("z", Function::Rate, rates);
    let theta = [1.5, 0.1, 0.7, 0.4, -0.8, 0.6, 0.5];
    check_unconditional(Model::new(&panel, &specification).unwrap(), &theta);
}

/// Fits a panel that was simulated from a template, and finds each estimate near its true value.
fn recover(template: Panel, specification: Specification, truth: &[f64]) {
    let (study, run) = (Study::new([template], specification.clone()).unwrap(), Run::new());
    let panels = study.simulate_panels(&study.theta(truth).unwrap(), Observed::Waves, &run);
    let study = Study::new(panels.unwrap(), specification).unwrap();
    let fit = study.fit(Method::Unconditional, &run).unwrap();
    assert!(fit.has_converged());
    for (found, truth) in fit.parameters.iter().zip(truth) {
        let Some(se) = found.se else { continue };
        assert!((found.estimate - truth).abs() < 3.0 * se, "{} for {truth}", found.estimate);
    }
    // The last effect is told from none.
    let last = fit.parameters.last().unwrap();
    assert!(last.se.unwrap() < truth[truth.len() - 1].abs() / 2.0, "{:?}", last.se);
}

/// Two waves of 250 actors, with a network that the models below hold nearly still.
fn sparse_panel() -> (Panel, Specification) {
    let mut panel = random_panel(250, 0.016, 1);
    panel.networks[0].waves.truncate(2);
    panel.behaviors.truncate(1);
    panel.behaviors[0].waves.truncate(2);
    panel.dyadic.clear();
    (panel, Specification::new().fixed_rate("x", 0, 0.2).effects("x", ["density = -2"]))
}

#[test]
fn a_rate_of_infection_is_recovered() {
    let ((mut panel, specification), mut stream) = (sparse_panel(), stream(1, 0, 0));
    let draws: Vec<f64> = (0..250).map(|_| stream.random()).collect();
    let wave = |share: f64| draws.iter().map(|&draw| Some(i32::from(draw < share))).collect();
    panel.behaviors = vec![Behavior { name: "z".into(), waves: vec![wave(0.2), wave(0.5)] }];
    let specification = specification.listed("z", Function::Rate, ["infectIn(x)"]);
    recover(panel, specification, &[0.2, -2.0, 0.3, 0.12]);
}

#[test]
fn influence_at_distance_two_is_recovered() {
    let (panel, specification) = sparse_panel();
    let effects = ["linear", "quad", "totSameXAlt(v, x)", "totXAltDist2(v, x)"];
    recover(panel, specification.effects("z", effects), &[0.2, -2.0, 0.8, -0.3, -0.2, 0.3, 0.2]);
}
