//! Settings models against the exact process, and the recovery of known parameters.

use tieflow_graph::{Digraph, Panel, TieValue};

use super::exact::tiny_panel;
use super::generator::check_unconditional;
use super::plain::{Alternative, Situation};
use super::{Texts, random_panel};
use crate::{Change, Function, Method, Model, Observed, Run, Specification, Study, TieRule};

impl Situation<'_> {
    /// Gives an actor's options, which start with nothing, their probabilities in a settings model.
    pub fn divide_between_settings(&self, actor: usize, options: &mut [Alternative]) {
        let (variable, ties) =
            (&self.model.variables[self.variable], &self.state.networks[self.variable]);
        let gain = |option: &Alternative, at_meeting: bool| {
            let is_idle =
                |k: usize| at_meeting && self.model.parameters()[k].name().contains("Creation");
            let terms = variable.effect_parameters().zip(&option.differences);
            terms
                .map(|(k, difference)| f64::from(!is_idle(k)) * self.theta[k] * difference)
                .sum::<f64>()
        };
        let linked = |i, j| ties.has_tie(i, j) || ties.has_tie(j, i);
        let is_near = |option: &Alternative| {
            let Change::Toggle(j) = option.change else { return false };
            linked(actor, j) || (0..ties.actor_count()).any(|h| linked(actor, h) && linked(h, j))
        };
        let near: Vec<_> =
            options.iter().filter(|own| is_near(own)).map(|own| gain(own, false).exp()).collect();
        let primary = self.theta[variable.rate_parameter(self.state.period)]
            / variable.total_rate(self.theta, self.state.period);
        let met = (1.0 - primary) / (options.len() - 1) as f64;
        for option in &mut options[1..] {
            let chosen = gain(option, false).exp() / near.iter().sum::<f64>();
            let is_new = option.result.networks[self.variable].tie_count() > ties.tie_count();
            let accepted = 1.0 / (1.0 + (-gain(option, true) - variable.rules.offset).exp());
            option.probability =
                if is_near(option) && near.len() > 1 { primary * chosen } else { 0.0 }
                    + f64::from(is_new) * met * accepted;
        }
        options[0].probability = 1.0 - options[1..].iter().map(|own| own.probability).sum::<f64>();
    }
}

fn settings() -> Specification {
    Specification::new().settings("x", true)
}

#[test]
fn four_actors_follow_the_exact_process() {
    let mut panel = tiny_panel(4, 0);
    panel.networks[0].waves[0] = Digraph::from_ties(4, [(1, 0), (1, 2)]).into();
    for (i, j) in [(2, 3), (3, 0), (0, 3)] {
        panel.networks[0].waves[0].set(i, j, TieValue::Structural(false));
    }
    let effects =
        ["density", "recip", "transTrip", "inPop", "settingOppActLog", "settingLogCreationAct"];
    let effects =
        settings().offset("x", -0.7).listed("x", Function::Rate, ["outRate"]).effects("x", effects);
    let theta = [1.2, 0.9, 0.1, -0.2, 0.8, 0.4, -0.2, 0.5, -0.6];
    check_unconditional(Model::new(&panel, &effects).unwrap(), &theta);
}

#[test]
fn the_primary_rate_counts_the_changes_within_two_steps() {
    let mut panel = tiny_panel(5, 0);
    let waves = [vec![(0, 1), (2, 1), (2, 3)], vec![(0, 1), (0, 2), (0, 3), (2, 3), (4, 0)]];
    panel.networks[0].waves = waves.map(|ties| Digraph::from_ties(5, ties).into()).into();
    let model = Model::new(&panel, &settings()).unwrap();
    assert_eq!(model.parameters()[1].name(), "universal period 1");
    assert_eq!(model.targets(), [2.0, 4.0]);
}

#[test]
fn known_parameters_are_recovered() {
    let template = Panel { behaviors: Vec::new(), ..random_panel(80, 0.03, 1) };
    let effects = settings().effects("x", ["density", "recip", "transTrip"]);
    let (study, run) = (Study::new([template], effects.clone()).unwrap(), Run::new());
    let truth = [2.0, 1.5, 2.0, 2.5, -1.3, 1.5, 0.3];
    let theta = study.theta(&truth).unwrap();
    let study =
        Study::new(study.simulate_panels(&theta, Observed::Waves, &run).unwrap(), effects).unwrap();
    let fit = study.fit(Method::Auto, &run).unwrap();
    assert!(fit.has_converged(), "{:?}", fit.failure);
    for (own, truth) in fit.parameters.iter().zip(truth) {
        assert!((own.estimate - truth).abs() < 4.0 * own.se.unwrap(), "{own:?}");
    }

    let (start, x) = (study.start(0).unwrap(), study.variable("x").unwrap());
    let choices = study.choices(&theta, start, x, 3).unwrap();
    let plain = Situation { model: study.model(), theta: &truth, state: start, variable: 0 };
    for option in plain.alternatives(3) {
        let place = choices.changes.iter().position(|&change| change == option.change).unwrap();
        assert!((choices.probabilities[place] - option.probability).abs() < 1e-9);
    }
    for method in [Method::Conditional, Method::Likelihood] {
        assert!(study.check(method).unwrap_err().to_string().contains("settings"));
    }
}

#[test]
fn settings_need_a_directed_network() {
    let refusal = |effects| {
        Model::new(&super::exact::networks(&["e"], 4, 2), &effects).err().unwrap().to_string()
    };
    let undirected = Specification::new().tie_rule("e", TieRule::Forcing);
    assert!(refusal(undirected.clone().settings("e", true)).contains("directed one-mode"));
    assert!(
        refusal(undirected.listed("e", Function::Rate, ["universal period 1 = 2"]))
            .contains("`settings = true`")
    );
}
