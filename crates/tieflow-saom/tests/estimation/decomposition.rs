//! Decompositions of panels whose mechanisms are known.

use tieflow_saom::{DecomposeSettings, Decompositions, Estimate, NestedModel, Parameter};

use super::*;

/// A fit that has only these values.
pub fn at(study: &Study, values: &[f64]) -> Fit {
    let estimate = |(parameter, &estimate): (&Parameter, &f64)| {
        let value = tieflow_saom::Value { parameter: parameter.clone(), estimate };
        serde_json::from_value::<Estimate>(serde_json::to_value(value).unwrap()).unwrap()
    };
    assert_eq!(values.len(), study.parameters().len());
    Fit {
        parameters: study.parameters().iter().zip(values).map(estimate).collect(),
        ..Fit::default()
    }
}

fn both_mechanisms() -> Specification {
    network_effects(["density", "recip", "simX(z)"])
        .evaluation("z", parsed(["linear", "quad", "avSim(x)"]))
}

fn values(selection: f64, influence: f64) -> [f64; 8] {
    [4.0, -2.3, 2.0, selection, 1.5, 0.0, 0.0, influence]
}

fn template(actors: usize) -> Panel {
    let mut panel = random_panel(actors);
    add_behavior(&mut panel, |m, actor| (actor / 2 + m) % 4);
    panel
}

/// A first wave that the process has made, so that friends are alike from the start.
fn settled(actors: usize, truth: &[f64]) -> Panel {
    (0..3).fold(template(actors), |panel, round| {
        let mut later = simulate_waves(&panel, &both_mechanisms(), truth, 1_000 + round).unwrap();
        later.networks[0].waves.reverse();
        later.behaviors[0].waves.reverse();
        later
    })
}

fn decomposed(template: &Panel, truth: &[f64], seed: u64) -> Option<Decompositions> {
    let panel = simulate_waves(template, &both_mechanisms(), truth, seed).unwrap();
    let (study, run) = (Study::new([panel], both_mechanisms()).unwrap(), Run::new().seed(seed));
    let fit = Some(study.fit(Method::Auto, &run).unwrap()).filter(Fit::has_converged)?;
    let settings = DecomposeSettings { runs: 1_000, ..DecomposeSettings::default() };
    Some(study.decompose(&fit, &settings, &run).unwrap())
}

/// The shares at the true values, which have only a Monte Carlo error.
fn true_shares(template: &Panel, truth: &[f64], runs: usize) -> Vec<[f64; 5]> {
    let study = Study::new([template.clone()], both_mechanisms()).unwrap();
    let settings = DecomposeSettings { runs, ..DecomposeSettings::default() };
    let found = study.decompose(&at(&study, truth), &settings, &Run::new()).unwrap();
    found.decompositions.iter().map(|own| own.shares.all().map(Option::unwrap)).collect()
}

#[test]
fn an_absent_mechanism_has_no_share() {
    for ([present, absent], truth) in [([2, 3], values(2.5, 0.0)), ([3, 2], values(0.0, 5.0))] {
        for shares in true_shares(&settled(100, &truth), &truth, 2_000) {
            assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            // The Monte Carlo error of a share is about 0.015.
            assert!(shares[absent].abs() < 0.06 && shares[present] > 0.4, "{shares:?}");
        }
    }
}

/// The figures are in docs/answers.md.
#[test]
#[ignore = "takes minutes"]
fn the_intervals_of_the_shares_cover_the_true_ones() {
    for truth in [values(2.0, 3.0), values(2.5, 0.0), values(0.0, 5.0)] {
        let template = settled(100, &truth);
        let exact = true_shares(&template, &truth, 5_000)[0];
        let found = (1..=20).filter_map(|seed| decomposed(&template, &truth, seed));
        let found = found.filter(|own| own.converged).map(|mut own| own.decompositions.remove(0));
        let found: Vec<_> = found.collect();
        let (mut covered, mut given) = (0, 0);
        for (k, share) in exact.into_iter().enumerate() {
            let mut shares: Vec<_> = found.iter().map(|own| own.shares.all()[k].unwrap()).collect();
            let intervals = || found.iter().filter_map(|own| own.intervals.all()[k]);
            let count = intervals().filter(|[low, high]| (*low..=*high).contains(&share)).count();
            shares.sort_by(f64::total_cmp);
            let median = tieflow_stats::quantile(&shares, 0.5).unwrap();
            let width = tieflow_stats::mean(intervals().map(|[low, high]| high - low)).unwrap();
            let sd = tieflow_stats::central_moment(&shares, 2).sqrt();
            #[expect(clippy::print_stdout, reason = "for the docs")]
            {
                println!(
                    "{share:.3} {median:.3} {sd:.3} {width:.3} {count}/{}/{}",
                    intervals().count(),
                    found.len()
                );
            }
            (covered, given) = (covered + count, given + intervals().count());
        }
        assert!(covered as f64 > 0.85 * given as f64);
    }
}

#[test]
fn the_mechanisms_are_the_effects_that_read_the_other_variable() {
    let mut panel = template(30);
    panel.behaviors.push(Behavior { name: "y".into(), ..panel.behaviors[0].clone() });
    panel.behaviors[1].waves.iter_mut().for_each(|wave| wave.rotate_left(3));
    let specification = network_effects(["density", "sameX(v)", "recip * egoX(z)", "simX(z) = 0"])
        .function("x", Function::Rate, parsed(["RateX(z)"]))
        .evaluation("z", parsed(["linear", "effFrom(y)", "avXAlt(v, x)"]))
        .evaluation("y", parsed(["linear"]));
    let study = Study::new([panel], specification).unwrap();
    let fit = at(&study, &[2.0, 0.1, -1.5, 0.3, 0.2, 0.0, 1.0, 0.0, 0.1, 0.3, 1.0, 0.0]);
    let labels = |settings: DecomposeSettings| {
        let found =
            study.decompose(&fit, &DecomposeSettings { runs: 100, ..settings }, &Run::new())?;
        let [own, _] = &found.decompositions[..] else { panic!("`y` is joined to no network") };
        let list = |all: &[Parameter]| Vec::from_iter(all.iter().map(Parameter::label)).join("; ");
        Ok::<_, Error>(format!(
            "{} | {}",
            list(&own.selection_effects),
            list(&own.influence_effects)
        ))
    };
    let named = |selection: &str| DecomposeSettings {
        selection: vec![selection.into()],
        ..Default::default()
    };
    assert_eq!(
        labels(Default::default()).unwrap(),
        "rate, RateX(z); recip * egoX(z) | avXAlt(v, x)"
    );
    assert_eq!(labels(named("sameX")).unwrap(), "sameX(v) | avXAlt(v, x)");
    for (name, why) in [("density", "trend"), ("linear", "`y: linear`"), ("samex(v)", "sameX(v)")] {
        assert!(labels(named(name)).unwrap_err().to_string().contains(why), "{name}");
    }
}

#[test]
fn a_refit_that_fails_gives_no_number() {
    // Everyone jumps to the other end of the scale, which only the covariate can account for.
    let mut panel = random_panel(40);
    add_behavior(&mut panel, |m, actor| if m == 0 { 4 - 4 * (actor % 2) } else { 4 * (actor % 2) });
    let specification = network_effects(["density", "simX(z)"])
        .evaluation("z", parsed(["linear", "effFrom(v) = 4"]));
    let study = Study::new([panel], specification).unwrap();
    let fit = at(&study, &[2.0, -1.5, 2.0, 5.0, 0.0, 4.0]);
    let settings = DecomposeSettings { runs: 200, ..DecomposeSettings::default() };
    let found = study.decompose(&fit, &settings, &Run::new()).unwrap();
    let failed =
        found.refits.iter().filter(|own| own.failure.is_some() && own.parameters.is_empty());
    assert!(!found.converged && failed.map(|own| own.model).eq([NestedModel::Trend]));
    let own = &found.decompositions[0];
    assert_eq!((own.shares.trend, own.shares.control, own.models[0].expected), (None, None, None));
    // The model has no influence, so two of the five are others.
    assert_eq!([own.shares.influence, own.shares.indeterminate], [Some(0.0); 2]);
}

#[test]
fn the_observed_coefficients_are_the_plain_ones_over_those_who_answered() {
    let group = |actors: usize| {
        let mut panel = Panel { group: actors.to_string(), ..template(actors) };
        let clubs = |m| {
            Digraph::two_mode(actors, 5)
                .with_ties((0..actors).flat_map(|i| [(i, i % 5), (i, (i / 3 + m) % 5)]))
        };
        let (waves, nodes) = (vec![clubs(0).into(), clubs(1).into()], Some(Actors::numbered(5)));
        panel.networks[0] = Network { name: "x".into(), waves, nodes };
        (panel.behaviors[0].waves[0][3], panel.behaviors[0].waves[1][7]) = (None, None);
        panel
    };
    let plain = |panel: &Panel| {
        let (ties, waves) = (panel.networks[0].waves[1].ties(), &panel.behaviors[0].waves);
        let known =
            (0..waves[0].len()).filter_map(|i| Some((i, f64::from(waves[0][i].and(waves[1][i])?))));
        let known: Vec<_> = known.collect();
        let (n, mean) =
            (known.len() as f64, tieflow_stats::mean(known.iter().map(|own| own.1)).unwrap());
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            let pairs = known
                .iter()
                .flat_map(|a| known.iter().filter(move |b| a != *b).map(move |b| (a, b)));
            let shared = |i, j| ties.outgoing(i).count_common(ties.outgoing(j)) as f64;
            pairs.map(|(a, b)| shared(a.0, b.0) * term(a.1 - mean, b.1 - mean)).sum::<f64>()
        };
        let scale = sum(&|_, _| 1.0) * known.iter().map(|own| (own.1 - mean).powi(2)).sum::<f64>();
        [n * sum(&|a, b| a * b) / scale, (n - 1.0) * sum(&|a, b| (a - b).powi(2)) / (2.0 * scale)]
    };
    let specification = network_effects(["density", "egoX(z)"]).evaluation("z", parsed(["linear"]));
    let study = Study::new([group(20), group(14)], specification).unwrap();
    let fit = at(&study, &[1.0, 1.0, -0.5, 0.2, 1.0, 1.0, 0.0]);
    let settings = DecomposeSettings { runs: 100, ..DecomposeSettings::default() };
    let found = study.decompose(&fit, &settings, &Run::new()).unwrap().decompositions;
    let [a, b] = [0, 1].map(|g| plain(&study.groups()[g]));
    assert!((0..2).all(|k| (found[k].observed - (a[k] + b[k]) / 2.0).abs() < 1e-12));
    assert!((found[0].chance + (1.0 / 17.0 + 1.0 / 11.0) / 2.0).abs() < 1e-12);
}
