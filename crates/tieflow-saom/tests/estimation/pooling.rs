//! Meta-analysis of small groups, and multiple imputation.

use rand::RngExt;
use tieflow_graph::{Panel, Spell, TieValue};
use tieflow_saom::{FitSettings, Function, MetaSettings, Method, Run, Specification, Study};
use tieflow_stats::stream;

use super::{add_behavior, assert_recovers, network_effects, parsed, random_panel, simulate_waves};

/// A panel of three waves, whose first has followed from the model too. `truth` has a rate for the
/// time before it.
fn three_waves(
    mut template: Panel,
    specification: &Specification,
    truth: &[f64],
    seed: u64,
) -> Panel {
    template.networks.iter_mut().for_each(|x| x.waves.extend_from_within(..));
    template.behaviors.iter_mut().for_each(|z| z.waves.extend_from_within(..));
    let mut panel = simulate_waves(&template, specification, truth, seed).unwrap();
    panel.networks.iter_mut().for_each(|x| drop(x.waves.remove(0)));
    panel.behaviors.iter_mut().for_each(|z| drop(z.waves.remove(0)));
    panel
}

#[test]
fn the_mean_of_many_small_groups_is_recovered() {
    let specification = network_effects(["density", "recip", "transTrip", "outAct"]);
    let group = |seed| {
        let density = -0.4 + 0.6 * (seed % 2) as f64;
        let truth = [10.0, 3.0, 3.0, density, 1.0, 0.2, -0.2];
        Ok(three_waves(random_panel(14), &specification, &truth, seed))
    };
    let (groups, settings) = ((0..50).map(group).collect(), MetaSettings::default());
    let meta = Study::meta(groups, &specification, &settings, &Run::new()).unwrap();
    assert!(meta.corrected && meta.converged);
    for (pooled, truth) in meta.parameters.iter().zip([3.0, 3.0, -0.1, 1.0, 0.2, -0.2]) {
        assert!(
            pooled.groups == 50 && (pooled.estimate - truth).abs() < 3.0 * pooled.se,
            "{pooled:?}"
        );
    }
}

#[test]
fn groups_in_which_nobody_adopts_count_towards_the_rate_of_adoption() {
    let specification =
        network_effects(["density"]).parse("x", Function::Rate, ["period 1 = 1"]).unwrap();
    let mut template = random_panel(10);
    add_behavior(&mut template, |m, actor| usize::from(actor < 2 + m));
    let group = |seed| simulate_waves(&template, &specification, &[1.0, -1.0, 0.25], seed).unwrap();
    let groups: Vec<_> = (0..60).map(group).collect();
    let adopters = |panel: &Panel| panel.behaviors[0].waves[1].iter().flatten().sum::<i32>() - 2;
    let share = f64::from(groups.iter().map(adopters).sum::<i32>()) / (60.0 * 8.0);

    let (groups, settings) = (groups.into_iter().map(Ok).collect(), MetaSettings::default());
    let meta = Study::meta(groups, &specification, &settings, &Run::new()).unwrap();
    assert!(meta.groups.iter().filter(|group| group.pooled && group.fit.is_none()).count() > 10);
    // An actor adopts at half of its opportunities.
    let (rate, expected) = (&meta.parameters[1], -2.0 * (1.0 - share).ln());
    assert!(
        rate.groups == 60 && (rate.estimate - expected).abs() < rate.se,
        "{rate:?} for {expected}"
    );
    assert!(rate.uncorrected.unwrap() > expected + 4.0 * rate.se);
}

/// Takes away the ties and the scores of a fifth of the actors in each wave.
fn with_non_response(mut panel: Panel) -> Panel {
    let (actors, mut stream) = (panel.actors.len(), stream(1, 0, 0));
    for (wave, actor) in (0..panel.wave_count()).flat_map(|m| (0..actors).map(move |i| (m, i))) {
        if stream.random_bool(0.2) {
            (0..actors)
                .for_each(|j| panel.networks[0].waves[wave].set(actor, j, TieValue::Missing));
            panel.behaviors.iter_mut().for_each(|z| z.waves[wave][actor] = None);
        }
    }
    panel
}

#[test]
fn imputation_recovers_the_parameters_and_widens_their_errors() {
    let specification = network_effects(["density", "recip", "sameX(v)"])
        .evaluation("z", parsed(["linear", "quad"]));
    let mut template = random_panel(60);
    add_behavior(&mut template, |m, actor| (actor / 2 + m) % 4);
    let truth = [20.0, 3.0, 3.0, -2.3, 2.0, 0.7, 2.0, 1.5, 1.5, 0.0, -0.2];
    let whole = three_waves(template, &specification, &truth, 1);
    let study = |panel| Study::new([panel], specification.clone()).unwrap();
    let complete = study(whole.clone()).fit(Method::Auto, &Run::new()).unwrap();
    let fit = study(with_non_response(whole))
        .fit_imputed(6, &FitSettings::default(), &Run::new())
        .unwrap();
    assert_recovers(&fit, &[&truth[1..6], &truth[7..]].concat());
    assert!(fit.notes.is_empty() && fit.imputations == Some(6), "{:?}", fit.notes);
    let shares = fit.parameters.iter().map(|own| own.missing_information.unwrap());
    assert!((0.1..0.7).contains(&tieflow_stats::mean(shares).unwrap()));
    let ratios =
        fit.parameters.iter().zip(&complete.parameters).map(|(a, b)| a.se.unwrap() / b.se.unwrap());
    assert!(tieflow_stats::mean(ratios).unwrap() > 1.05);
}

#[test]
fn imputed_scores_keep_a_behaviour_rising() {
    let specification = network_effects(["density", "recip"]);
    let mut template = random_panel(50);
    template.networks[0].waves.extend_from_within(..1);
    add_behavior(&mut template, |m, actor| usize::from(actor < 10 + m));
    template.behaviors[0].waves.push(vec![Some(1); 50]);
    let truth = [3.0, 3.0, -1.8, 1.0, 0.8, 0.8];
    let panel = with_non_response(simulate_waves(&template, &specification, &truth, 1).unwrap());
    let study = Study::new([panel], specification).unwrap();
    let fit = study.fit_imputed(3, &FitSettings::default(), &Run::new()).unwrap();
    assert_recovers(&fit, &truth);
    assert_eq!(fit.constraints, study.model().constraints());
    assert_eq!(fit.constraints.len(), 2);
}

#[test]
fn the_ties_of_an_actor_who_has_left_are_not_missing() {
    let specification = network_effects(["density", "recip"]);
    let mut panel =
        simulate_waves(&random_panel(40), &specification, &[3.0, -1.6, 1.0], 1).unwrap();
    panel.spells.push(Spell { actor: 0, from: 1.0, to: 1.5 });
    (0..40).for_each(|j| panel.networks[0].waves[1].set(0, j, TieValue::Missing));
    let study = Study::new([panel], specification).unwrap();
    let fit = study.fit_imputed(3, &FitSettings::default(), &Run::new()).unwrap();
    assert!(fit.imputations.is_none() && fit.parameters[2].missing_information == Some(0.0));
}
