//! The public API agrees with the plain definitions, and with itself.

use nalgebra::DMatrix;
use tieflow_graph::{Panel, TieValue};

use super::plain::Situation;
use super::{RULES, Texts, add_networks, random_panel};
use crate::{
    Change, Error, Fit, Function, GofSettings, Method, Observed, Process, Run, SimulationSettings,
    Specification, Study, Theta,
};

fn coevolution() -> Specification {
    Specification::new()
        .listed("x", Function::Rate, ["outRateLog", "RateX(v)"])
        .effects("x", ["density", "recip", "gwespFF", "inPopSqrt", "simX(z)", "X(w)"])
        .listed("x", Function::Endowment, ["transTrip"])
        .effects("z", ["linear", "avAlt(x)"])
}

/// Basic rates of 2, and small effects that depend on `phase`.
fn some_theta(study: &Study, phase: f64) -> Theta {
    let value =
        |k| if study.model().is_basic_rate(k) { 2.0 } else { 0.4 * (k as f64 + phase).sin() };
    study.theta(&(0..study.parameters().len()).map(value).collect::<Vec<_>>()).unwrap()
}

#[test]
fn the_gradient_of_the_log_density_is_the_score() {
    let mut panel = random_panel(9, 0.3, 1);
    panel.networks[0].waves[1].set(2, 3, TieValue::Missing);
    panel.behaviors[0].waves[2][4] = None;
    let study = Study::new([panel.clone()], coevolution()).unwrap();
    let mut chain = study.path_sampler(1, &Run::new()).unwrap();
    let theta = some_theta(&study, 1.0);
    for _ in 0..5 {
        chain.sweep(&some_theta(&study, 0.0)).unwrap();
        let path = chain.path();
        assert_eq!(path.end().network("x").unwrap(), panel.networks[0].waves[2].ties());
        let scores =
            path.end().behavior("z").unwrap().into_iter().zip(&panel.behaviors[0].waves[2]);
        assert!(scores.into_iter().all(|(drawn, seen)| seen.is_none_or(|seen| seen == drawn)));
        assert!(path.ministeps().iter().any(|step| step.ministep.change == Change::None));

        let scores = chain.score(&theta).unwrap();
        assert!(scores.iter().filter(|score| score.abs() > 0.01).count() > 10);
        for (k, score) in scores.into_iter().enumerate() {
            let [above, below] = [1e-6, -1e-6].map(|shift| {
                let mut shifted = theta.clone();
                shifted.values_mut()[k] += shift;
                chain.log_density(&shifted).unwrap()
            });
            // The simulator sums the score in `f32`.
            let slope = (above - below) / 2e-6;
            assert!((slope - score).abs() < 1e-4 * score.abs().max(1.0), "{k}: {slope} {score}");
        }
    }
}

#[test]
fn choices_are_the_plain_ones() {
    let mut panel = random_panel(8, 0.4, 1);
    add_networks(&mut panel, 3, 0.4, 1);
    for rule in RULES {
        let specification =
            coevolution().tie_rule("e", rule).effects("e", ["transTriads", "egoX(v)"]);
        let study = Study::new([panel.clone()], specification.effects("m", ["cycle4"])).unwrap();
        let (theta, run) = (some_theta(&study, 0.0), Run::new());
        let state = study.simulate(&theta, 1, &run).nth(1).unwrap().unwrap();
        for id in ["x", "e", "m", "z"].map(|name| study.variable(name).unwrap()) {
            let (model, found) = (study.model(), study.choices(&theta, &state, id, 5).unwrap());
            let situation = Situation {
                model,
                theta: theta.values(),
                state: &state,
                variable: model.index(id),
            };
            let plain = situation.alternatives(5);
            assert_eq!(found.changes.len(), plain.len());
            for option in plain {
                let row = found.changes.iter().position(|&change| change == option.change).unwrap();
                assert!((found.probabilities[row] - option.probability).abs() < 1e-5);
                let mut statistics = found.statistics.row(row).into_iter().zip(option.differences);
                assert!(statistics.all(|(fast, plain)| (fast - plain).abs() < 1e-9));
            }
        }
    }
}

fn two_groups() -> Study {
    let group = |seed| Panel { group: format!("g{seed}"), ..random_panel(12, 0.2, seed) };
    Study::new([group(1), group(2)], coevolution()).unwrap()
}

#[test]
fn simulated_states_have_the_simulated_statistics() {
    let (study, run) = (two_groups(), Run::new().seed(3).threads(2));
    let theta = some_theta(&study, 0.0);
    let ends: Vec<_> = study.simulate(&theta, 70, &run).map(Result::unwrap).collect();
    assert!(ends.iter().map(|end| end.period()).eq((0..280).map(|k| k % 4)));
    let ties: usize = ends.iter().map(|end| end.network("x").unwrap().tie_count()).sum();
    let settings = SimulationSettings { runs: 70, scores: false };
    let statistics = study.statistics(&theta, &settings, &run).unwrap().parameters;
    let density = statistics.iter().find(|s| s.parameter.label() == "density").unwrap();
    assert!((density.mean - ties as f64 / 70.0).abs() < 1e-9);
    assert!(ends[0].network("z").is_err());
}

#[test]
fn a_group_follows_its_own_theta() {
    let study = two_groups();
    let [first, second] = [0.0, 2.0].map(|phase| some_theta(&study, phase));
    // Values are matched by name, so their order does not matter.
    let mut mixed: Theta = first.named().into_iter().rev().collect();
    mixed.group_mut(1).iter_mut().zip(second.values().iter().rev()).for_each(|(own, &v)| *own = v);
    let paths = |process: &Process| -> Vec<Vec<_>> {
        let path = |mut simulator: crate::Simulator| {
            let mut stream = tieflow_stats::stream(1, 0, 0);
            std::iter::from_fn(|| simulator.step(&mut stream)).collect()
        };
        process.simulators(false).map(path).collect()
    };
    let [of_first, of_second, of_mixed] =
        [&first, &second, &mixed].map(|t| paths(&study.process(t).unwrap()));
    assert!(of_mixed == [of_first[0].clone(), of_second[1].clone()] && of_first[1] != of_second[1]);

    let mut process = study.process(&first).unwrap();
    process.set_group(1, &mixed).unwrap();
    assert!(paths(&process) == of_mixed);
}

#[test]
fn a_fixed_rate_counts_periods_from_zero() {
    let study =
        Study::new([random_panel(9, 0.3, 1)], coevolution().fixed_rate("x", 1, 0.5)).unwrap();
    assert_eq!(study.arrange(&some_theta(&study, 0.0)).unwrap().values()[..2], [2.0, 0.5]);
}

#[test]
fn what_is_out_of_range_is_named() {
    use crate::VariableId::{Behavior, Network};
    fn says<T>(result: Result<T, impl ToString>, message: &str) {
        assert_eq!(result.err().unwrap().to_string(), message);
    }
    let (study, other) =
        (two_groups(), Study::new([random_panel(9, 0.3, 1)], coevolution()).unwrap());
    let (theta, start) = (some_theta(&study, 0.0), study.start(0).unwrap());
    says(study.start(4), "period 4 is out of range: it must be from 0 to 3");
    let choices = |state, variable, actor| study.choices(&theta, state, variable, actor);
    says(choices(start, Network(0), 12), "actor 12 is out of range: it must be from 0 to 11");
    says(choices(start, Network(1), 0), "network 1 is out of range: it must be 0");
    says(choices(start, Behavior(3), 0), "behaviour 3 is out of range: it must be from 0 to 1");
    says(choices(other.start(0).unwrap(), Network(0), 0), "this state belongs to another study");
    let later = study.start(3).unwrap();
    says(other.choices(&theta, later, Network(0), 0), "this state belongs to another study");
    let left = crate::State { absent: vec![2], ..start.clone() };
    says(choices(&left, Network(0), 2), "actor 2 is absent in this state, and so has no choices");

    let mut process = study.process(&theta).unwrap();
    says(process.set_group(2, &theta), "group 2 is out of range: it must be from 0 to 1");
    let mut simulator = process.simulators(false).nth(1).unwrap();
    says(simulator.restart(0), "period 0 is out of range: it must be from 2 to 3");
    let mut toggle = |variable, alter| {
        simulator.probability(crate::Ministep { variable, actor: 1, change: Change::Toggle(alter) })
    };
    says(toggle(Network(0), 12), "alter 12 is out of range: it must be from 0 to 11");
    says(toggle(Network(0), 1), "actor 1 cannot make the change Toggle(1) in Network(0)");
    says(toggle(Behavior(0), 2), "actor 1 cannot make the change Toggle(2) in Behavior(0)");
}

#[test]
fn a_fit_keeps_its_moments_and_knows_its_data() {
    let specification = || Specification::new().effects("x", ["density", "recip"]);
    let study_of = |seed| {
        let template = Panel { behaviors: Vec::new(), ..random_panel(25, 0.1, 1) };
        let template = Study::new([template], specification()).unwrap();
        let theta = template.theta(&[3.0, 3.0, -1.3, 1.0]).unwrap();
        let panels = template.simulate_panels(&theta, Observed::Waves, &Run::new().seed(seed));
        Study::new(panels.unwrap(), specification()).unwrap()
    };
    let (study, run) = (study_of(1), Run::new());
    let json = serde_json::to_string(&study.fit(Method::Unconditional, &run).unwrap()).unwrap();
    let fit: Fit = serde_json::from_str(&json).unwrap();
    assert_eq!(serde_json::to_string(&fit).unwrap(), json);

    let [derivative, statistics, covariance] =
        [&fit.derivative, &fit.statistics_covariance, &fit.covariance]
            .map(|rows| DMatrix::from_row_slice(4, 4, &rows.as_ref().unwrap().concat()));
    assert!((&derivative * covariance * derivative.transpose() - statistics).amax() < 1e-6);

    let settings = GofSettings { runs: 100, ..GofSettings::default() };
    assert!(
        matches!(study_of(2).gof(&fit, &settings, &run), Err(Error::OtherData(name)) if name == "x")
    );
    let values = serde_json::json!({ "parameters": fit.theta().named(), "model": "mine", "estimator": "bayes" });
    let bare: Fit = serde_json::from_value(values).unwrap();
    assert!(bare.converged.is_none() && study_of(2).gof(&bare, &settings, &run).is_ok());
}
