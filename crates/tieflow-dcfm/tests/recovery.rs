//! Whole fits of simulated weights.

#![cfg(test)]

use tieflow_dcfm::{
    Actor, Design, Error, Fit, FitSettings, History, Known, Model, Move, Population, Shortfall,
    Simulation, Variant, Verdict, fit, limits,
};
use tieflow_graph::Event;
use tieflow_stats::{Correlation, Run, mean};

const CLOSED: Population = Population { actors: 50, steps: 100, initial_actors: 50, arrivals: 0 };

fn model() -> Model {
    Model { contexts: 5, switch_every: 10, friend_b: 3.0, ..Model::default() }
}

fn run(population: &Population, model: &Model, seed: u64) -> (Simulation<'static>, History) {
    let mut simulation = Simulation::new(population, model, seed, 0).unwrap();
    let history = History::record(&mut simulation);
    (simulation, history)
}

fn fits(fit: &Fit) -> bool {
    fit.checks
        .iter()
        .all(|c| c.level.verdict == Verdict::Fits && c.variation.verdict == Verdict::Fits)
}

#[test]
fn rates_and_friendliness_are_recovered_with_honest_intervals() {
    let growing = Population { initial_actors: 10, arrivals: 2, ..CLOSED };
    let other = Model { gamma_high: 1.2, gamma_low: 0.8, epsilon: 0.5, ..model() };
    let (mut pairs, mut covered) = (Correlation::default(), Vec::new());
    for (seed, (population, truth)) in (1..).zip([(CLOSED, model()), (growing, other)].repeat(2)) {
        let (simulation, history) = run(&population, &truth, seed);
        let unknown = Model { gamma_high: 9.0, gamma_low: 0.1, ..truth };
        let fit =
            fit(&history, &unknown, &FitSettings { ess: 100, ..FitSettings::paper() }, &Run::new())
                .unwrap();
        assert!(fit.converged && fits(&fit));
        for (posterior, truth) in
            [(fit.gamma_high, truth.gamma_high), (fit.gamma_low, truth.gamma_low)]
        {
            assert!(
                (posterior.mean - truth).abs() < 4.0 * posterior.sd,
                "{posterior:?} for {truth}"
            );
            assert!(posterior.sd < 0.1 * truth, "{posterior:?}");
        }
        for (actor, truth) in fit.actors.iter().zip(simulation.friendliness()) {
            let [low, high] = actor.friendliness.interval;
            pairs.add(actor.friendliness.mean, truth);
            covered.push(f64::from((low..=high).contains(&truth)));
        }
    }
    assert!(pairs.among(200).unwrap() > 0.95);
    // Three binomial standard errors below 95% of 200.
    assert!(mean(covered).unwrap() > 0.904);
}

#[test]
fn lasting_contexts_are_recovered() {
    let model = Model { switch_every: 0, friend_a: 3.0, friend_b: 6.0, ..model() };
    let (simulation, history) = run(&CLOSED, &model, 1);
    let fit = fit(&history, &model, &FitSettings::paper(), &Run::new()).unwrap();
    let contexts = simulation.contexts();
    for ((a, b), share) in fit.shared_context.indexed_iter() {
        assert_eq!(*share > 0.5, contexts[a] == contexts[b]);
    }
}

#[test]
fn the_checks_notice_a_wrong_model_and_a_known_rate_stays() {
    let (_, history) = run(&CLOSED, &Model { weight_cap: 50, ..model() }, 1);
    let known = Known { gamma_low: true, ..Known::default() };
    let settings = FitSettings { known, max_sweeps: 200, ..FitSettings::paper() };
    let wrong = Model { gamma_low: 0.1, weight_cap: 50, ..model() };
    let fit = fit(&history, &wrong, &settings, &Run::new()).unwrap();
    assert_eq!((fit.gamma_low.mean, fit.gamma_low.sd, fit.gamma_low.rhat), (0.1, 0.0, None));
    assert!(!fits(&fit));
}

#[test]
fn one_step_does_not_show_the_decay() {
    let (_, history) = run(&Population { steps: 1, ..CLOSED }, &model(), 1);
    let fit = fit(&history, &model(), &FitSettings::paper(), &Run::new()).unwrap();
    assert!(fit.unidentified.iter().any(|limit| limit.what == "gamma_low"));
}

/// Four groups of 20, in which an actor moves about once in 40 steps.
fn changing_groups() -> (Population, Model) {
    let model =
        Model { contexts: 4, alpha_peak: 1.0, friend_a: 6.0, friend_b: 12.0, ..Model::default() };
    let population = Population { actors: 80, steps: 30, initial_actors: 80, arrivals: 0 };
    (population, Model { crossing: 0.05, stay: 0.97, ..model })
}

#[test]
fn changing_groups_are_counted_and_followed_better_than_by_louvain() {
    let (population, truth) = changing_groups();
    let mut simulation = Simulation::new(&population, &truth, 1, 0).unwrap();
    let mut contexts = Vec::new();
    while simulation.next().is_some() {
        contexts.push(simulation.contexts().to_vec());
    }
    let unknown = Model { contexts: 10, crossing: 0.0, stay: 0.0, ..truth };
    let settings = FitSettings { chains: 2, max_sweeps: 300, ..FitSettings::default() };
    let fit = fit(&run(&population, &truth, 1).1, &unknown, &settings, &Run::new()).unwrap();
    assert_eq!((fit.variant, fit.model.contexts), (Variant::Crossing, 4), "{:?}", fit.choice);
    for (posterior, truth) in [(fit.crossing, truth.crossing), (fit.stay, truth.stay)] {
        assert!(
            (posterior.mean - truth).abs() < 4.0 * posterior.sd && posterior.sd < 0.01,
            "{posterior:?}"
        );
    }
    let choice = fit.choice.as_ref().unwrap();
    assert!(choice.score > choice.louvain_score + 2.0 * choice.louvain_se, "{choice:?}");

    // The pairs and steps that are wrongly put together or apart.
    let errors = |group: &dyn Fn(usize, usize) -> usize| {
        let cells = (0..30).flat_map(|t| (0..80).flat_map(move |a| (0..a).map(move |b| (t, a, b))));
        cells
            .filter(|&(t, a, b)| (group(t, a) == group(t, b)) != (contexts[t][a] == contexts[t][b]))
            .count()
    };
    let own = errors(&|t, actor| fit.likeliest_context[[t, actor]] as usize);
    let louvain = errors(&|_, actor| fit.actors[actor].louvain.unwrap());
    assert!(2 * own < louvain, "{own} errors, and {louvain} by Louvain");

    let moves = |actor: usize, steps: std::ops::RangeInclusive<usize>| {
        steps.filter(|&step| contexts[step - 1][actor] != contexts[step - 2][actor]).count()
    };
    let is_true =
        |own: &&Move| moves(own.id.parse::<usize>().unwrap() - 1, own.earliest..=own.latest) > 0;
    let (found, all) =
        (fit.moves.iter().filter(is_true).count(), (0..80).map(|a| moves(a, 2..=30)).sum());
    assert!(
        2 * found > all && 5 * found > 4 * fit.moves.len(),
        "{found} of {} are among {all}",
        fit.moves.len()
    );
}

#[test]
fn spare_contexts_are_left_out_unless_the_variant_is_named() {
    let (population, truth) = changing_groups();
    let (_, history) = run(&Population { steps: 12, ..population }, &truth, 1);
    let contexts = |given, variant| {
        let settings = FitSettings { variant, chains: 2, max_sweeps: 60, ..FitSettings::paper() };
        let model = Model { contexts: given, ..truth };
        let fit = fit(&history, &model, &settings, &Run::new()).unwrap();
        (fit.model.contexts, fit.choice.unwrap().given_contexts)
    };
    assert_eq!(contexts(4, None), (4, None));
    assert_eq!(contexts(12, Some(Variant::Crossing)), (12, None));
    assert!(matches!(contexts(12, None), (4..12, Some(12))));
}

#[test]
fn the_papers_model_is_chosen_for_its_own_data_and_is_the_case_of_zero() {
    let (_, history) = run(&Population { steps: 40, ..CLOSED }, &model(), 1);
    let fit = |variant| {
        let settings = FitSettings { variant, chains: 2, max_sweeps: 200, ..FitSettings::paper() };
        fit(&history, &model(), &settings, &Run::new()).unwrap()
    };
    let [chosen, paper, crossing] = [None, Some(Variant::Paper), Some(Variant::Crossing)].map(fit);
    assert_eq!((chosen.variant, &chosen.draws), (Variant::Paper, &paper.draws));
    assert!(chosen.choice.is_some() && paper.choice.is_none());
    assert!(crossing.crossing.mean < 0.02, "{:?}", crossing.crossing);
    assert!((crossing.gamma_high.mean - paper.gamma_high.mean).abs() < paper.gamma_high.sd);
}

#[test]
fn activity_that_varies_is_noticed() {
    // Nobody meets in every third step, and no link outlives its step.
    let (population, truth) = changing_groups();
    let truth = Model { gamma_low: 0.0, weight_cap: 1, ..truth };
    let (_, history) = run(&Population { steps: 15, ..population }, &truth, 1);
    let steps = history.links().iter().enumerate().filter(|(step, _)| step % 3 != 2);
    let rows = steps.flat_map(|(step, links)| {
        links.iter().map(move |link| {
            let [source, target] = link.pair.actors().map(|actor| actor as u32);
            (Event { time: step as f64, source, target }, link.weight)
        })
    });
    let design = Design { arrivals: Some(0), ..Design::default() };
    let history = History::of_rows(history.ids(), &rows.collect::<Vec<_>>(), &design).unwrap();
    let settings = FitSettings { variant: None, chains: 2, max_sweeps: 60, ..FitSettings::paper() };
    let fit = fit(&history, &truth, &settings, &Run::new()).unwrap();
    assert_eq!(fit.variant, Variant::Varying);
    for (step, activity) in (fit.start + 1..).zip(fit.activity) {
        assert_eq!(activity < 0.1, step % 3 == 2, "{activity} in step {step}");
    }
}

#[test]
fn many_actors_are_fitted_without_a_table_of_pairs() {
    let actors = limits::PAIRED_ACTORS + 1;
    let population = Population { actors, steps: 5, initial_actors: actors, arrivals: 0 };
    let model = Model {
        contexts: 100,
        alpha: 0.01,
        crossing: 0.001,
        switch_every: 0,
        ..changing_groups().1
    };
    let (simulation, history) = run(&population, &model, 1);
    let settings = FitSettings { chains: 2, max_sweeps: 20, ..FitSettings::paper() };
    assert!(matches!(
        fit(&history, &model, &settings, &Run::new()),
        Err(Error::TooMuchData { .. })
    ));
    let settings = FitSettings { variant: Some(Variant::Crossing), ..settings };
    let fit = fit(&history, &model, &settings, &Run::new()).unwrap();
    let contexts = simulation.contexts();
    let is_right = |(actor, &context): (&Actor, &u32)| {
        let closest = actor.companions.first()?.id.parse::<usize>().ok()?;
        Some(f64::from(contexts[closest - 1] == context))
    };
    assert!(mean(fit.actors.iter().zip(contexts).filter_map(is_right)).unwrap() > 0.95);
    assert!(fit.shared_context.is_empty() && fit.louvain.agreement > Some(0.5));
}

#[test]
fn a_low_rhat_from_few_draws_is_no_convergence() {
    let (_, history) = run(&Population { actors: 20, initial_actors: 20, ..CLOSED }, &model(), 1);
    let settings = FitSettings { max_sweeps: 20, ..FitSettings::paper() };
    let fits = (0..60).map(|seed| fit(&history, &model(), &settings, &Run::new().seed(seed)));
    let fits: Vec<_> = fits.map(Result::unwrap).collect();
    assert!(fits.iter().any(|fit| fit.gamma_high.has_converged() && fit.gamma_low.has_converged()));
    for fit in fits {
        let agree = fit.gamma_high.has_converged() && fit.gamma_low.has_converged();
        let is_of_draws =
            matches!(fit.shortfall, Some(Shortfall::Ess { found: ..100, needed: 100 }));
        assert!(!fit.converged && is_of_draws == agree, "{:?}", fit.shortfall);
    }
}
