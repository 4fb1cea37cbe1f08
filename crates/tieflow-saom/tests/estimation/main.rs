//! The estimator on synthetic panels, whose parameters are known.

#![cfg(test)]

mod choices;
mod decomposition;
mod mending;
mod pooling;
mod runs;
mod search;
mod what_if;

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};

use rand::RngExt;
use tieflow_graph::{Actors, Behavior, Covariate, Digraph, Network, Panel, Spell, TieValue, Wave};
use tieflow_saom::{
    Activity, DataError, Effect, EffectError, Error, Fit, FitSettings, Function, Method, Model,
    ModelError, Monitor, Observed, Progress, Reason, Run, Specification, Study, TieRule, Trend,
    VariableError,
};
use tieflow_stats::stream;

/// Two unrelated waves of a network `x` with three ties per actor, and a covariate `v`.
fn random_panel(actors: usize) -> Panel {
    let mut stream = stream(1, 0, 0);
    let mut wave = || {
        Digraph::from_ties(actors, (0..3 * actors).map(|k| (k / 3, stream.random_range(0..actors))))
    };
    let mut panel = Panel::new(Actors::numbered(actors));
    panel.networks.push(Network::new("x", vec![wave().into(), wave().into()]));
    let groups = (0..actors).map(|actor| Some((actor % 2) as f64)).collect();
    panel.covariates.push(Covariate::new("v", vec![groups]));
    panel
}

fn add_behavior(panel: &mut Panel, score: impl Fn(usize, usize) -> usize) {
    let wave = |m| (0..panel.actors.len()).map(|actor| Some(score(m, actor) as i32)).collect();
    panel.behaviors.push(Behavior { name: "z".into(), waves: vec![wave(0), wave(1)] });
}

fn parsed<const N: usize>(effects: [&str; N]) -> [Effect; N] {
    effects.map(|text| text.parse().unwrap())
}

fn network_effects<const N: usize>(effects: [&str; N]) -> Specification {
    Specification::default().evaluation("x", parsed(effects))
}

fn fit_by(method: Method, panel: &Panel, specification: &Specification) -> Result<Fit, Error> {
    Study::new([panel.clone()], specification.clone())?.fit(method, &Run::new())
}

fn simulate_waves(
    template: &Panel,
    specification: &Specification,
    theta: &[f64],
    seed: u64,
) -> Result<Panel, Error> {
    let study = Study::new([template.clone()], specification.clone())?;
    Ok(study
        .simulate_panels(&study.theta(theta)?, Observed::Waves, &Run::new().seed(seed))?
        .remove(0))
}

/// A panel at ordinary values, for the tests that then spoil it.
fn ordinary_panel() -> Panel {
    simulate_waves(&random_panel(40), &network_effects(["density", "recip"]), &[3.0, -1.6, 1.0], 1)
        .unwrap()
}

fn remove_ties(wave: &mut Wave, unwanted: impl Fn(&Digraph, usize, usize) -> bool) {
    let ties = wave.ties();
    *wave =
        Digraph::from_ties(ties.actor_count(), ties.ties().filter(|&(i, j)| !unwanted(ties, i, j)))
            .into();
}

#[track_caller]
fn assert_recovers(fit: &Fit, truth: &[f64]) {
    assert!(fit.has_converged(), "{:?}", fit.failure);
    for (e, truth) in fit.parameters.iter().zip(truth) {
        assert!((e.estimate - truth).abs() < 4.0 * e.se.unwrap(), "{e:?} for {truth}");
    }
}

#[test]
fn a_network_with_a_behaviour_is_recovered() {
    let mut template = random_panel(250);
    add_behavior(&mut template, |m, actor| (actor / 2 + m) % 4);
    let specification =
        network_effects(["density", "recip", "gwespFF", "outActSqrt", "sameX(v)", "simX(z)"])
            .evaluation("z", parsed(["linear", "quad", "avAlt(x)"]));
    let truth = [4.0, -2.4, 2.0, 1.0, -0.3, 0.7, 1.0, 2.0, 0.0, -0.2, 0.6];
    let panel = simulate_waves(&template, &specification, &truth, 1).unwrap();
    for method in [Method::Unconditional, Method::Conditional] {
        let fit = fit_by(method, &panel, &specification).unwrap();
        assert_recovers(&fit, &truth);
        assert!(fit.parameters[2].se < Some(0.25), "the panel is too small to tell");
    }
}

#[test]
fn standard_errors_are_the_spread_of_estimates_over_panels() {
    let (specification, truth) =
        (network_effects(["density", "recip", "sameX(v)"]), [3.0, -2.0, 1.5, 0.6]);
    let mut squares = Vec::new();
    for seed in 0..40 {
        let panel = simulate_waves(&random_panel(50), &specification, &truth, seed).unwrap();
        let fit = fit_by(Method::Auto, &panel, &specification).unwrap();
        let effects = fit.parameters.iter().zip(truth).skip(1);
        squares.extend(effects.map(|(e, truth)| ((e.estimate - truth) / e.se.unwrap()).powi(2)));
    }
    // The 0.05% and 99.95% points of chi-squared over its 80 degrees of freedom: two for each
    // panel, as the three estimates are correlated.
    let mean = squares.iter().sum::<f64>() / squares.len() as f64;
    assert!((0.56..1.61).contains(&mean), "{mean}");
}

#[test]
fn leavers_do_not_bias_a_conditional_rate() {
    let mut template = random_panel(400);
    for (leaver, other) in (0..120).flat_map(|leaver| (0..400).map(move |other| (leaver, other))) {
        template.networks[0].waves[1].set(leaver, other, TieValue::Structural(false));
        template.networks[0].waves[1].set(other, leaver, TieValue::Structural(false));
    }
    let (specification, truth) = (network_effects(["density", "recip"]), [3.0, -2.4, 1.5]);
    let panel = simulate_waves(&template, &specification, &truth, 1).unwrap();
    let fit = fit_by(Method::Conditional, &panel, &specification).unwrap();
    assert_recovers(&fit, &truth);
    assert!(fit.parameters[0].se < Some(0.3), "the panel is too small to tell");
}

#[test]
fn each_tie_rule_is_recovered() {
    let mut template = random_panel(60);
    for wave in &mut template.networks[0].waves {
        let upper = wave.ties().ties().filter(|(i, j)| i < j);
        *wave = Digraph::from_ties(60, upper.flat_map(|(i, j)| [(i, j), (j, i)])).into();
    }
    for (rule, rate, density) in [
        (TieRule::Forcing, 2.0, -1.9),
        (TieRule::Confirmation, 3.0, -1.3),
        (TieRule::PairwiseForcing, 0.6, -3.3),
        (TieRule::PairwiseAgreement, 0.6, -1.6),
        (TieRule::PairwiseJoint, 0.6, -1.7),
    ] {
        let specification = network_effects(["density", "sameX(v)"]).tie_rule("x", rule);
        let panel = simulate_waves(&template, &specification, &[rate, density, 0.6], 1).unwrap();
        assert_recovers(
            &fit_by(Method::Auto, &panel, &specification).unwrap(),
            &[rate, density, 0.6],
        );
    }
}

#[test]
fn joiners_leavers_and_a_period_dummy_are_recovered() {
    let mut template = random_panel(150);
    let waves = &mut template.networks[0].waves;
    waves.push(waves[0].clone());
    let spell = |actor| match actor % 3 {
        0 => Spell { actor, from: 1.5, to: 3.0 },
        1 => Spell { actor, from: 1.0, to: 2.3 },
        _ => Spell { actor, from: 2.0, to: 3.0 },
    };
    template.spells = (0..45).map(spell).collect();
    let specification = network_effects(["density", "recip", "recip * period(2)"]);
    let truth = [3.0, 2.5, -2.2, 1.0, 1.2];
    let panel = simulate_waves(&template, &specification, &truth, 1).unwrap();
    let fit = fit_by(Method::Auto, &panel, &specification).unwrap();
    assert_recovers(&fit, &truth);
    assert!(fit.conditioned_on.is_none() && fit.parameters[4].se < Some(0.6));
}

#[test]
fn exposure_is_recovered() {
    let mut template = random_panel(400);
    add_behavior(&mut template, |m, actor| usize::from(actor % 4 <= m));
    let specification =
        network_effects(["density"]).function("z", Function::Rate, parsed(["totExposure(x)"]));
    let truth = [1.0, -2.4, 0.5, 0.7];
    let panel = simulate_waves(&template, &specification, &truth, 1).unwrap();
    let fit = fit_by(Method::Auto, &panel, &specification).unwrap();
    assert_recovers(&fit, &truth);
    assert!(fit.parameters[3].p < Some(0.01));
}

#[track_caller]
fn assert_fails(fit: Result<Fit, Error>, reasons: &[Reason], effect: &str) {
    let fit = fit.unwrap();
    let failure = fit.failure.as_ref().unwrap();
    assert!(reasons.contains(&failure.reason), "{failure}");
    assert!(failure.parameters.iter().any(|parameter| parameter.name() == effect), "{failure}");
    assert!(
        !fit.has_converged()
            && fit.parameters.iter().all(|e| e.estimate.is_finite() && e.se.is_none())
    );
}

#[test]
fn a_statistic_at_its_boundary_has_no_estimate() {
    let (mut one_way, mut segregated) = (ordinary_panel(), ordinary_panel());
    for m in 0..2 {
        remove_ties(&mut one_way.networks[0].waves[m], |ties, i, j| ties.has_tie(j, i));
        remove_ties(&mut segregated.networks[0].waves[m], |_, i, j| i % 2 != j % 2);
    }
    let specification = network_effects(["density", "recip", "sameX(v)"]);
    for method in [Method::Conditional, Method::Unconditional] {
        assert_fails(fit_by(method, &one_way, &specification), &[Reason::Boundary], "recip");
        assert_fails(fit_by(method, &segregated, &specification), &[Reason::Boundary], "sameX(v)");
    }
}

#[test]
fn a_boundary_at_the_last_wave_alone_is_named() {
    let specification = network_effects(["density", "recip", "sameX(v)"]);
    let mut panel = ordinary_panel();
    remove_ties(&mut panel.networks[0].waves[1], |_, i, j| i % 2 != j % 2);
    let failure = fit_by(Method::Auto, &panel, &specification).unwrap().failure.unwrap();
    assert_eq!((failure.reason, failure.parameters.len()), (Reason::Boundary, 1), "{failure}");
    assert_eq!(failure.parameters[0].label(), "sameX(v)");

    // No tie within one category: only a combination of four statistics is at its least.
    let mut panel = ordinary_panel();
    remove_ties(&mut panel.networks[0].waves[1], |_, i, j| i % 2 + j % 2 == 0);
    let fit = fit_by(
        Method::Auto,
        &panel,
        &specification.evaluation("x", parsed(["egoX(v)", "altX(v)"])),
    );
    let failure = fit.unwrap().failure.unwrap();
    assert_eq!((failure.reason, failure.parameters.len()), (Reason::Boundary, 3), "{failure}");
}

#[test]
fn effects_with_one_statistic_are_called_collinear() {
    // In an undirected network, ego's and alter's covariate have the same sum over the ties.
    let mut panel = ordinary_panel();
    for wave in &mut panel.networks[0].waves {
        let upper = wave.ties().ties().filter(|(i, j)| i < j);
        *wave = Digraph::from_ties(40, upper.flat_map(|(i, j)| [(i, j), (j, i)])).into();
    }
    let specification =
        network_effects(["density", "egoX(v)", "altX(v)"]).tie_rule("x", TieRule::Forcing);
    for effect in ["egoX(v)", "altX(v)"] {
        assert_fails(fit_by(Method::Auto, &panel, &specification), &[Reason::Collinear], effect);
    }
}

#[test]
fn an_absent_actor_who_changes_is_named() {
    let mut panel = ordinary_panel();
    add_behavior(&mut panel, |m, actor| (actor + m * usize::from(actor > 0)) % 3);
    remove_ties(&mut panel.networks[0].waves[1], |_, i, j| i < 2 || j < 2);
    panel.spells = [0, 1, 2].map(|actor| Spell { actor, from: 1.0, to: 1.5 }).into();
    panel.behaviors[0].waves[1][2] = None;
    let stranger = (3..40).find(|&j| !panel.networks[0].waves[0].ties().has_tie(2, j)).unwrap();
    panel.networks[0].waves[1].set(2, stranger, TieValue::Observed(true));
    let model = Model::new(&panel, &Specification::default()).unwrap();
    assert!(model.notes()[0].contains(": `2` at wave 2, `3` at wave 2."), "{:?}", model.notes());
}

#[test]
fn one_step_inside_the_boundary_is_enough() {
    let mut panel = ordinary_panel();
    for wave in &mut panel.networks[0].waves {
        remove_ties(wave, |_, i, j| i % 2 != j % 2);
    }
    panel.networks[0].waves[1].set(0, 1, TieValue::Observed(true));
    assert!(
        fit_by(Method::Auto, &panel, &network_effects(["density", "recip", "sameX(v)"]))
            .unwrap()
            .has_converged()
    );
}

#[test]
fn more_change_than_any_rate_gives_has_no_estimate() {
    // Everyone swaps ends of the scale, where even unrelated waves would leave half in place.
    let mut panel = Panel::new(Actors::numbered(40));
    add_behavior(&mut panel, |m, actor| 2 * ((actor + m) % 2));
    let specification = Specification::default().evaluation("z", parsed(["linear"]));
    for method in [Method::Conditional, Method::Unconditional] {
        let reasons = [Reason::RateUnbounded, Reason::TargetNotReached];
        assert_fails(fit_by(method, &panel, &specification), &reasons, "period 1");
    }
}

#[test]
fn a_network_that_only_grows_has_no_density() {
    let mut panel = ordinary_panel();
    let waves = &mut panel.networks[0].waves;
    waves[1] = Digraph::from_ties(40, waves.iter().flat_map(|wave| wave.ties().ties())).into();
    let refusal = fit_by(Method::Auto, &panel, &network_effects(["density", "recip"]));
    assert!(matches!(
        refusal,
        Err(Error::Model(ModelError::Effect(error))) if matches!(error.cause, EffectError::CollinearWithRates)
    ));
    let fit = fit_by(Method::Auto, &panel, &network_effects(["recip"])).unwrap();
    assert!(fit.has_converged() && fit.constraints[0].trend == Trend::UpOnly);
}

#[test]
fn unidentified_models_are_refused() {
    let mut panel = ordinary_panel();
    add_behavior(&mut panel, |m, actor| usize::from((actor + m) % 3 == 0));
    let refusal = fit_by(
        Method::Auto,
        &panel,
        &Specification::default().evaluation("z", parsed(["linear", "quad"])),
    );
    let message = refusal.unwrap_err().to_string();
    assert!(message.contains("`quad` of `z`: it is collinear with `linear`"), "{message}");

    for wave in &mut panel.networks[0].waves {
        *wave =
            Digraph::from_ties(40, wave.ties().ties().flat_map(|(i, j)| [(i, j), (j, i)])).into();
    }
    let refusal = fit_by(Method::Auto, &panel, &network_effects(["density"]));
    assert!(matches!(
        refusal,
        Err(Error::Data(DataError::Variable { cause: VariableError::Symmetric, .. }))
    ));
}

#[test]
fn a_hopeless_start_does_not_decide_the_result() {
    let study = Study::new([ordinary_panel()], network_effects(["density", "recip"])).unwrap();
    for start in [[3.0, 30.0, 0.0], [3.0, -20.0, 12.0], [1e-6, -1.0, 0.0], [500.0, -1.0, 0.0]] {
        let settings = FitSettings {
            method: Method::Unconditional,
            start: study.theta(&start).ok(),
            ..FitSettings::default()
        };
        assert_recovers(&study.fit(settings, &Run::new()).unwrap(), &[3.0, -1.6, 1.0]);
    }
}

#[test]
fn a_cancelled_fit_keeps_its_progress() {
    struct Impatient(AtomicBool);
    impl<A: Display> Monitor<A> for Impatient {
        fn report(&self, progress: &Progress<A>) {
            let is_near_the_end = progress.activity.to_string() == Activity::Checking.to_string();
            self.0.fetch_or(is_near_the_end, Ordering::Relaxed);
        }

        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let study = Study::new([ordinary_panel()], network_effects(["density", "recip"])).unwrap();
    let monitor = Impatient(AtomicBool::new(false));
    let stopped = study.fit(Method::Auto, &Run::new().monitor(&monitor)).unwrap();
    assert_eq!(stopped.failure.as_ref().unwrap().reason, Reason::Interrupted);

    let resumed = study
        .fit(FitSettings { start: Some(stopped.theta()), ..FitSettings::default() }, &Run::new())
        .unwrap();
    let effects = stopped.parameters.iter().zip(&resumed.parameters);
    for (early, last) in effects.filter(|(e, _)| e.parameter.function() == Function::Evaluation) {
        assert!((early.estimate - last.estimate).abs() < last.se.unwrap());
    }
}
