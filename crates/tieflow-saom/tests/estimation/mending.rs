//! On simulated panels, an effect that is left out is ranked first, with about the distance that
//! fitting it gives.

use rand::RngExt;
use tieflow_graph::{Actors, Behavior, Covariate, Digraph, Network, Panel};
use tieflow_saom::{
    Function, GofSettings, GoodnessOfFit, Mend, Method, Observed, Parameter, Specification, Study,
};
use tieflow_stats::{Run, quantile, stream};

const ACTORS: usize = 60;
const USUAL: [(&str, f64); 4] =
    [("x: density", -1.9), ("x: recip", 1.5), ("z: linear", 0.0), ("z: quad", -0.1)];
/// Each with a statistic that should show its absence.
const OMITTED: [(&str, f64, &str); 6] = [
    ("x: transTrip", 0.5, "x: triad_census"),
    ("x: sameX(v)", 0.9, "x: ego_alter(v)"),
    ("x: gwespFF", 1.2, "x: edgewise_partners"),
    ("x: inPop", 0.1, "x: indegree"),
    ("x: simX(z)", 3.0, "x: autocorrelation(z)"),
    ("z: effFrom(v)", 0.8, "z: transitions"),
];

/// Three waves of the network `x` and the behaviour `z`, with three categories `v`.
fn random_panel(seed: u64) -> Panel {
    let (mut panel, mut stream) = (Panel::new(Actors::numbered(ACTORS)), stream(seed, 0, 0));
    let pairs = || (0..ACTORS * ACTORS).map(|k| (k / ACTORS, k % ACTORS));
    let wave = |_| Digraph::from_ties(ACTORS, pairs().filter(|_| stream.random_bool(0.04))).into();
    panel.networks.push(Network::new("x", (0..3).map(wave).collect()));
    let scores = |_| (0..ACTORS).map(|_| Some(stream.random_range(1..=4))).collect();
    panel.behaviors.push(Behavior { name: "z".into(), waves: (0..3).map(scores).collect() });
    let categories = (0..ACTORS).map(|actor| Some((actor % 3) as f64)).collect();
    panel.covariates.push(Covariate::new("v", vec![categories]));
    panel
}

fn study(panel: &Panel, effects: &[(&str, f64)]) -> Study {
    let add = |all: Specification, (text, _): &(&str, f64)| {
        let own = Parameter::parse(text, "");
        all.parse(own.variable(), Function::Evaluation, [own.name()]).unwrap()
    };
    Study::new([panel.clone()], effects.iter().fold(Specification::new(), add)).unwrap()
}

/// The tests without an effect, and with it, on a panel that was simulated with it.
fn without_and_with(case: usize, seed: u64) -> Option<[GoodnessOfFit; 2]> {
    let ((effect, value, statistic), run) = (OMITTED[case], Run::new().seed(seed));
    let effects = [&USUAL[..], &[(effect, value)]].concat();
    let truth = study(&random_panel(seed), &effects);
    let value = |own: &Parameter| {
        let rate = if own.variable() == "x" { 4.0 } else { 1.5 };
        effects.iter().find(|(text, _)| *text == own.to_string()).map_or(rate, |own| own.1)
    };
    let theta = truth.theta(&truth.parameters().iter().map(value).collect::<Vec<_>>()).unwrap();
    let mut panel = truth.groups()[0].clone();
    // The first wave of the second panel is the last of the first, and so has the model's structure.
    for round in [1_000 + seed, seed] {
        panel.networks[0].waves.reverse();
        panel.behaviors[0].waves.reverse();
        let study = study(&panel, &effects);
        panel = study
            .simulate_panels(&theta, Observed::Waves, &Run::new().seed(round))
            .unwrap()
            .remove(0);
    }
    let panel = &panel;
    let test = |effects, mend| {
        let (study, statistics) = (study(panel, effects), vec![statistic.parse().unwrap()]);
        let settings = GofSettings { runs: 1_000, statistics, mend, ..GofSettings::default() };
        study.gof(&study.fit(Method::Auto, &run).unwrap(), &settings, &run).ok()
    };
    Some([test(&USUAL[..], Mend::Always)?, test(&effects, Mend::Never)?])
}

/// The effect's place from 0, and the distance before, as predicted, and after fitting it.
fn outcome(case: usize, seed: u64) -> Option<(usize, [f64; 3])> {
    let [without, with] = without_and_with(case, seed)?;
    let mut names = without.candidates.iter().map(|own| own.parameter.to_string());
    let place = names.position(|name| name == OMITTED[case].0).unwrap();
    let predicted =
        without.candidates[place].predicted.first().map_or(f64::NAN, |own| own.distance);
    Some((place, [without.tests[0].distance, predicted, with.tests[0].distance]))
}

#[test]
fn the_omitted_effect_is_ranked_first() {
    for case in [1, 4] {
        let (place, [before, predicted, after]) = outcome(case, 1).unwrap();
        assert_eq!(place, 0, "{}", OMITTED[case].0);
        assert!(
            (predicted - after).abs() < 0.25 * (before - after),
            "{before} {predicted} {after}"
        );
    }
}

#[test]
#[ignore = "a study of 240 fits"]
#[expect(clippy::print_stdout, reason = "they are its result")]
fn how_often_the_omitted_effect_is_ranked_first() {
    for (case, (effect, ..)) in OMITTED.iter().enumerate() {
        let all: Vec<_> = (1..=20).filter_map(|seed| outcome(case, seed)).collect();
        let [first, top] = [1, 3].map(|most| all.iter().filter(|own| own.0 < most).count());
        let medians = [0, 1, 2].map(|k| {
            let mut distances: Vec<_> =
                all.iter().filter(|own| !own.1[1].is_nan()).map(|own| own.1[k]).collect();
            distances.sort_by(f64::total_cmp);
            quantile(&distances, 0.5).unwrap()
        });
        println!(
            "{effect}: of {}, first {first}, in the top three {top}; {medians:.1?}",
            all.len()
        );
        assert!(2 * top > all.len());
    }
}
