//! Generalised moments: their statistics, and the recovery of known parameters.

use tieflow_graph::{Digraph, Panel};

use super::{Texts, random_panel};
use crate::{Function, Method, Model, Observed, Run, Specification, Study, TestSettings};

#[test]
fn the_statistics_count_what_happened_in_the_period() {
    let mut panel = Panel { behaviors: Vec::new(), ..random_panel(5, 0.0, 1) };
    let start = [(0, 1), (1, 0), (1, 2), (3, 1), (3, 4)];
    let new = [(2, 1), (0, 2), (2, 0), (0, 3), (4, 3)];
    let waves = [start.to_vec(), [start, new].concat()];
    panel.networks[0].waves = waves.map(|ties| Digraph::from_ties(5, ties).into()).into();
    let names = ["newrecip", "realrecip", "persistrecip", "realtrans", "agreetrans", "recip"];
    let model = Model::new(&panel, &Specification::new().listed("x", Function::Gmm, names));
    assert_eq!(model.unwrap().targets()[1..], [2.0, 4.0, 2.0, 1.0, 1.0, 8.0]);
}

#[test]
fn a_statistic_at_the_end_takes_both_variables_from_there() {
    let mut panel = random_panel(9, 0.3, 1);
    let effects = Specification::new()
        .listed("x", Function::Gmm, ["egoX_gmm(z)", "egoX(z)"])
        .listed("z", Function::Gmm, ["totAlt_gmm(x)", "totAlt(x)"]);
    panel.behaviors.truncate(1);
    let model = Model::new(&panel, &effects).unwrap();
    let (mean, mut exact) = (model.groups[0].data.scale(0).mean, [0.0; 4]);
    let z = |m: usize, actor: usize| f64::from(panel.behaviors[0].waves[m][actor].unwrap()) - mean;
    for m in 1..3 {
        let ties = |m: usize| panel.networks[0].waves[m].ties().ties();
        exact[0] += ties(m).map(|(i, _)| z(m, i)).sum::<f64>();
        exact[1] += ties(m).map(|(i, _)| z(m - 1, i)).sum::<f64>();
        exact[2] += ties(m).map(|(i, j)| z(m, i) * z(m, j)).sum::<f64>();
        exact[3] += ties(m - 1).map(|(i, j)| z(m, i) * z(m, j)).sum::<f64>();
    }
    assert!(model.targets()[4..].iter().zip(exact).all(|(own, exact)| (own - exact).abs() < 1e-9));
}

#[test]
fn a_changing_covariate_is_taken_from_the_next_period() {
    let panel = random_panel(9, 0.3, 1);
    let effects = Specification::new().uncentered("u").listed("x", Function::Gmm, ["egoX_gmm(u)"]);
    let (ties, next) = (panel.networks[0].waves[1].ties(), &panel.covariates[1].periods[1]);
    let exact: f64 = ties.ties().filter_map(|(i, _)| next[i]).sum();
    assert!((Model::new(&panel, &effects).unwrap().targets()[6] - exact).abs() < 1e-9);
}

#[test]
fn known_parameters_are_recovered_more_precisely() {
    let mut template = random_panel(50, 0.06, 1);
    template.behaviors.truncate(1);
    let usual = Specification::new()
        .effects("x", ["density", "recip", "simX(z)"])
        .effects("z", ["linear", "avSim(x)"]);
    let truth = [5.0, 5.0, -2.0, 1.5, 1.5, 1.5, 1.5, 0.0, 2.5];
    let study = Study::new([template], usual.clone()).unwrap();
    let panels =
        study.simulate_panels(&study.theta(&truth).unwrap(), Observed::Waves, &Run::new()).unwrap();
    let further = (usual.clone())
        .listed("x", Function::Gmm, ["simX_gmm(z)", "newrecip", "realrecip", "persistrecip"])
        .listed("z", Function::Gmm, ["avSim_gmm(x)"]);
    let [usual, further] = [usual, further].map(|own| Study::new(panels.clone(), own).unwrap());
    let [ordinary, fit] = [&usual, &further].map(|own| own.fit(Method::Auto, &Run::new()).unwrap());
    assert!(fit.has_converged(), "{:?}", fit.failure);
    for (own, truth) in fit.parameters.iter().zip(truth) {
        assert!((own.estimate - truth).abs() < 4.0 * own.se.unwrap(), "{own:?}");
    }
    assert!(fit.parameters[4].se < ordinary.parameters[4].se.map(|se| 0.9 * se));

    let settings = TestSettings { runs: 1000, ..TestSettings::default() };
    let tests = further.test(&fit, &settings, &Run::new()).unwrap().score;
    assert!(
        tests.score_tests.len() == 5
            && tests.score_tests.iter().all(|own| own.test.p > Some(0.001))
    );
    assert!(further.check(Method::Likelihood).unwrap_err().to_string().contains("`gmm`"));
}

#[test]
fn a_statistic_in_the_wrong_place_is_refused() {
    for (function, effects, expected) in [
        (Function::Evaluation, &["newrecip"][..], "belongs under `gmm`"),
        (Function::Gmm, &["newrecip = 1"], "no parameter to fix"),
        (Function::Gmm, &["newrecip", "newrecip"], "listed twice"),
        (Function::Gmm, &["avSim_gmm(x)"], "applies to a behaviour"),
    ] {
        let effects = Specification::new().listed("x", function, effects.iter().copied());
        let message = Model::new(&random_panel(5, 0.3, 1), &effects).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
