//! Marginal effects and the entropy measure, against the probabilities of changed data.

use tieflow_graph::DyadicCovariate;
use tieflow_graph::ndarray::Array2;
use tieflow_saom::{Change, ChoiceSettings, ChoicesAtWaves, VariableId};

use super::decomposition::at;
use super::*;

const ACTORS: usize = 7;

/// The covariates are not centred, so that raising one value leaves the others' statistics alone.
fn study(
    rule: Option<TieRule>,
    raised_pair: Option<[usize; 2]>,
    raised_ego: Option<usize>,
) -> Study {
    let mut panel = random_panel(ACTORS);
    for wave in panel.networks[0].waves.iter_mut().filter(|_| rule.is_some()) {
        let upper = wave.ties().ties().filter(|(i, j)| i < j);
        *wave = Digraph::from_ties(ACTORS, upper.flat_map(|(i, j)| [(i, j), (j, i)])).into();
    }
    let is_raised =
        |i, j| raised_pair == Some([i, j]) || rule.is_some() && raised_pair == Some([j, i]);
    let w = Array2::from_shape_fn((ACTORS, ACTORS), |(i, j)| {
        ((i * j) % 3) as f64 + f64::from(is_raised(i, j))
    });
    panel.dyadic.push(DyadicCovariate::new("w", vec![w]));
    raised_ego
        .into_iter()
        .for_each(|ego| panel.covariates[0].periods[0][ego] = Some((ego % 2 + 1) as f64));
    let specification = network_effects(["density", "X(w)", "egoX(v)"])
        .function("x", Function::Creation, parsed(["altX(v)"]))
        .uncentered("v")
        .uncentered("w");
    let specification = rule.into_iter().fold(specification, |own, rule| own.tie_rule("x", rule));
    Study::new([panel], specification).unwrap()
}

fn summaries(study: &Study, fit: &Fit) -> ChoicesAtWaves {
    study.choices_at_waves(fit, &ChoiceSettings::default(), &Run::new()).unwrap()
}

#[test]
fn a_marginal_effect_is_the_mean_gain_from_raising_its_covariate() {
    use TieRule::*;
    let rules = [Forcing, Confirmation, PairwiseForcing, PairwiseAgreement, PairwiseJoint];
    let values = [1.0, -0.8, 0.7, -0.4, 0.0];
    for rule in rules.map(Some).into_iter().chain([None]) {
        let of_tie = |study: &Study, [i, j]: [usize; 2]| {
            let (theta, start) = (study.theta(&values).unwrap(), study.start(0).unwrap());
            let found = study.choices(&theta, start, VariableId::Network(0), i).unwrap();
            let place = found.changes.iter().position(|&own| own == Change::Toggle(j)).unwrap();
            (f64::from(start.network("x").unwrap().has_tie(i, j)) - found.probabilities[place])
                .abs()
        };
        let base = study(rule, None, None);
        let pairs =
            (0..ACTORS).flat_map(|i| (0..ACTORS).filter(move |&j| j != i).map(move |j| [i, j]));
        let gain = |raised: &dyn Fn([usize; 2]) -> Study| {
            let gains = pairs.clone().map(|pair| of_tie(&raised(pair), pair) - of_tie(&base, pair));
            tieflow_stats::mean(gains).unwrap()
        };
        let plain = [
            gain(&|pair| study(rule, Some(pair), None)),
            gain(&|[i, _]| study(rule, None, Some(i))),
        ];
        let found = summaries(&base, &at(&base, &values));
        for (effect, plain) in found.marginal_effects.iter().zip(plain) {
            assert!(
                (effect.estimate - plain).abs() < 1e-12 && plain.abs() > 1e-3,
                "{rule:?} {effect:?} {plain}"
            );
        }
        let entropies = found.choices.iter().map(|own| {
            assert!(
                (own.options.iter().map(|own| own.probability).sum::<f64>() - 1.0).abs() < 1e-12
            );
            own.options.iter().map(|own| own.probability * own.probability.ln()).sum::<f64>()
        });
        let r_squared = 1.0 + tieflow_stats::mean(entropies).unwrap() / (ACTORS as f64).ln();
        assert!((found.entropy[0].r_squared - r_squared).abs() < 1e-12);
    }
}

#[test]
fn the_error_of_a_marginal_effect_is_that_of_draws_of_the_parameters() {
    let (study, values) = (study(None, None, None), [1.0, -0.8, 0.7, -0.4, 0.5]);
    // Each parameter's error is its own normal variable and a common one, times these.
    let (own, common) = ([0.0, 0.1, 0.1, 0.05, 0.2], [0.0, -0.1, 0.08, 0.1, 0.0]);
    let entry = |i: usize, j: usize| common[i] * common[j] + f64::from(i == j) * own[i] * own[j];
    let covariance = Some((0..5).map(|i| (0..5).map(|j| entry(i, j)).collect()).collect());
    let found = summaries(&study, &Fit { covariance, ..at(&study, &values) }).marginal_effects;
    let mut stream = stream(1, 0, 0);
    let draws = (0..2_000).map(|_| {
        let normal: [f64; 6] = std::array::from_fn(|_| stream.sample(rand_distr::StandardNormal));
        let drawn: [_; 5] =
            std::array::from_fn(|k| values[k] + own[k] * normal[k] + common[k] * normal[5]);
        summaries(&study, &at(&study, &drawn)).marginal_effects
    });
    let draws: Vec<_> = draws.collect();
    assert_eq!(found.len(), 3);
    for (k, effect) in found.iter().enumerate() {
        let mut drawn: Vec<_> = draws.iter().map(|own| own[k].estimate).collect();
        drawn.sort_by(f64::total_cmp);
        let sd = tieflow_stats::central_moment(&drawn, 2).sqrt();
        // A percentile of 2,000 draws has an error of 0.06 standard deviations.
        let gaps = [drawn[50], drawn[1_949]].into_iter().zip(effect.interval.unwrap());
        assert!(gaps.into_iter().all(|(a, b)| (a - b).abs() < 0.25 * sd), "{effect:?}");
        assert!((effect.se.unwrap() / sd - 1.0).abs() < 0.08, "{effect:?} {sd}");
    }
}

#[test]
fn a_large_network_lists_only_named_actors_and_samples_its_means() {
    let study =
        Study::new([random_panel(2_000)], network_effects(["density", "sameX(v)"])).unwrap();
    let fit = at(&study, &[1.0, -3.0, 0.5]);
    let found = summaries(&study, &fit);
    assert!(found.choices.is_empty() && found.entropy[0].actors == 1_000 && found.notes.len() == 3);
    let settings = ChoiceSettings { actor: vec!["17".into()], ..ChoiceSettings::default() };
    let named = study.choices_at_waves(&fit, &settings, &Run::new()).unwrap();
    assert!(named.choices.iter().map(|own| own.options.len()).eq([2_000]));
}
