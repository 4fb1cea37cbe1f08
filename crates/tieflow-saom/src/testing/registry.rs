//! For every registered effect, the simulator's probabilities and scores are the plain ones.
//!
//! `TIEFLOW_EFFECTS` can list the names of the effects to test, with commas between them.

use std::sync::LazyLock;

use proptest::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;
use tieflow_graph::{Panel, TieValue};
use tieflow_stats::{Stream, stream};

use super::plain::Situation;
use super::{BACKENDS, RULES, Texts, add_networks, has_bounds, random_panel, seeded, set_backend};
use crate::effects::part::{Form, Part, Walk};
use crate::model::Options;
use crate::model::backend::Backend;
use crate::paths::audit;
use crate::{
    Argument, Change, Definition, Dependence, Effect, Function, Kind, Ministep, Model, Process,
    Specification, TieRule, catalogue,
};

/// The variable of each kind that gets effects.
const VARIABLES: [(Kind, &str); 4] =
    [(Kind::Directed, "x"), (Kind::Undirected, "e"), (Kind::TwoMode, "m"), (Kind::Behavior, "z")];
const CHOICES: [Function; 3] = [Function::Evaluation, Function::Endowment, Function::Creation];

fn panel(actors: usize, density: f64, seed: u64) -> Panel {
    let mut panel = random_panel(actors, density, seed);
    add_networks(&mut panel, 2 + seed as usize % 20, density, seed);
    panel
}

/// An effect with every variable that it might take, and with each value of `p` or two of them.
fn spellings(definition: &Definition) -> Vec<String> {
    let words = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
    let variables = definition.arguments.iter().map(|argument| match argument {
        _ if argument.is_dyadic() => words(&["w", "d", "s", "g"]),
        Argument::Period => words(&["1"]),
        _ if argument.is_network() => words(&["x", "f", "e", "m", "n"]),
        _ => words(&["v", "u", "y", "c", "k", "l"]),
    });
    let values = definition.p.map(|p| match p.choices {
        [] => vec![p.default, 2.0],
        choices => choices.to_vec(),
    });
    let values = values.map(|values| values.iter().map(|p| format!("p={p}")).collect());
    let lists = variables.chain(values).fold(vec![String::new()], |lists, words: Vec<String>| {
        lists
            .iter()
            .flat_map(|list| words.iter().map(move |word| format!("{list}{word},")))
            .collect()
    });
    lists.iter().map(|list| format!("{}({list})", definition.name)).collect()
}

pub(super) type Use = (&'static str, Function, String);

pub(super) fn specification<'a>(
    uses: impl IntoIterator<Item = &'a Use>,
    rule: TieRule,
) -> Specification {
    let base = Specification::default().tie_rule("e", rule).uncentered("k").uncentered("l");
    let base = base.uncentered("s").uncentered("d");
    uses.into_iter().fold(base, |all, (name, function, text)| all.listed(name, *function, [text]))
}

fn is_defined(candidate: &Use) -> bool {
    static PANEL: LazyLock<Panel> = LazyLock::new(|| panel(3, 0.5, 0));
    Effect::new(&candidate.2).is_ok()
        && Model::new(&*PANEL, &specification([candidate], TieRule::Forcing)).is_ok()
}

/// The most uses of one effect, and the most effects on one variable, that one model has.
const MOST_USES: usize = 12;
const MOST_EFFECTS: usize = 30;

/// The effects to test. A few of each type are always among them, to interact with the others.
fn chosen() -> impl Iterator<Item = &'static Definition> {
    let partners = "density,recip,transTrip,inPop,egoX,altX,linear,quad,effFrom";
    let names = std::env::var("TIEFLOW_EFFECTS").ok().map(|names| format!("{names},{partners}"));
    let is_listed = move |name| names.as_ref().is_none_or(|all| all.split(',').any(|n| n == name));
    catalogue().filter(move |definition| is_listed(definition.name) && !definition.is_statistic())
}

/// For each effect, every use that a model accepts: in any function, on any kind of variable.
pub(super) static USES: LazyLock<Vec<Vec<Use>>> = LazyLock::new(|| {
    let uses = |definition: &Definition| {
        let functions = if definition.is_rate() { &[Function::Rate][..] } else { &CHOICES };
        let mut all = Vec::new();
        for (kind, name) in VARIABLES.into_iter().filter(|v| definition.applies_to.contains(&v.0)) {
            let mut texts = spellings(definition);
            texts.retain(|text| is_defined(&(name, functions[0], text.clone())));
            assert!(!texts.is_empty(), "{} is never tested on {kind}", definition.name);
            for &function in functions.iter().filter(|&&f| is_defined(&(name, f, texts[0].clone())))
            {
                all.extend(texts.iter().map(|text| (name, function, text.clone())));
            }
        }
        all
    };
    chosen().map(uses).collect()
});

/// One use of each of some effects on each variable. Rate effects would only lengthen the path.
pub(super) fn sample(seed: u64) -> Vec<&'static Use> {
    let mut stream = stream(seed, 2, 0);
    let mut of_variable = |name| {
        let effects = USES.iter().flat_map(|uses| uses.chunk_by(|a, b| a.0 == b.0));
        let effects: Vec<_> =
            effects.filter(|uses| uses[0].0 == name && uses[0].1 != Function::Rate).collect();
        let some: Vec<_> = effects.sample(&mut stream, MOST_EFFECTS).collect();
        some.into_iter().map(|uses| &uses[stream.random_range(0..uses.len())]).collect::<Vec<_>>()
    };
    VARIABLES.into_iter().flat_map(|(_, name)| of_variable(name)).collect()
}

/// Interactions of two and of three effects, among those that are defined.
fn interactions(seed: u64) -> Vec<Use> {
    let (mut stream, all) = (stream(seed, 3, 0), sample(seed));
    let candidate = |k: usize| {
        let own: Vec<_> = all.iter().filter(|pick| pick.0 == VARIABLES[k % 4].1).collect();
        let factors: Vec<_> =
            (0..2 + k % 3 / 2).map(|_| &*own[stream.random_range(0..own.len())].2).collect();
        (own[0].0, CHOICES[stream.random_range(0..3)], factors.join(" * "))
    };
    (0..1_000).map(candidate).filter(is_defined).take(60).collect()
}

/// One of an effect's uses on each variable, in an interaction with each type that it may meet.
fn interactions_of(uses: &[Use], stream: &mut Stream) -> Vec<Use> {
    let partners =
        ["egoX(v)", "altX(c)", "simX(y)", "inPop", "recip", "outAct", "effFrom(u)", "quad"];
    let picks = uses.chunk_by(|a, b| a.0 == b.0).filter_map(|uses| uses.choose(stream));
    let products = picks.flat_map(|(name, function, text)| {
        partners.map(|partner| (*name, *function, format!("{text} * {partner}")))
    });
    products.filter(is_defined).collect()
}

pub(super) fn check_paths(model: &mut Model, size: f64, seed: u64) -> Result<(), TestCaseError> {
    // The back ends differ only for network effects, and the dense ones only for counts of paths.
    let parts =
        || model.groups[0].network_effects.iter().flatten().flat_map(|effect| &effect.parts);
    let is_counted = |walk: &Walk| matches!(walk.form, Form::Tally(_) | Form::Moderated(..));
    let (has_parts, has_counts) =
        (parts().next().is_some(), parts().filter_map(Part::walk).any(is_counted));
    let has_bounds = has_bounds(model);
    let differs = |backend: &Backend| match backend {
        Backend::Dense => true,
        Backend::Listed => has_counts,
        Backend::Sparse => has_parts,
        Backend::Bounded => has_bounds,
    };
    BACKENDS.into_iter().filter(differs).try_for_each(|backend| {
        set_backend(model, backend);
        check_path(model, size, seed)
            .map_err(|error| TestCaseError::fail(format!("{backend:?}: {error}")))
    })
}

/// Follows one period, comparing each ministep and the final scores with the plain definitions.
fn check_path(model: &Model, size: f64, seed: u64) -> Result<(), TestCaseError> {
    let mut stream = stream(seed, 1, 0);
    let value = |k: usize| match model.parameters()[k].function() {
        _ if model.is_basic_rate(k) => 0.6,
        Function::Rate => 0.05 * stream.random_range(-1.0..1.0),
        _ => size * stream.random_range(-1.0..1.0),
    };
    let mut theta: Vec<f64> = (0..model.parameters().len()).map(value).collect();
    // An effect with huge changes would leave one option all the probability, and test nothing.
    let (group, period) = (&model.groups[0], seed as usize % 2);
    for (x, effects) in group.network_effects.iter().enumerate() {
        for (k, effect) in model.variables[x].effect_parameters().zip(effects) {
            let changes =
                (0..3).flat_map(|i| effect.changes(&group.period(period).start.ego(x, i)));
            theta[k] /= changes.fold(1.0, |most: f64, change| most.max(change.abs() / 20.0));
        }
    }
    let process = Process::new(model, &theta)?;
    let mut simulator = process.simulator(true);
    simulator.restart(period)?;

    let mut scores = vec![[0.0, 1.0]; model.slot_count()];
    let mut before = simulator.state.clone();
    while let Some(Ministep { variable: id, actor, change }) = simulator.step(&mut stream) {
        let variable = model.index(id);
        let mut state = std::mem::replace(&mut before, simulator.state.clone());
        for (_, z, _) in model.continuous(simulator.group) {
            state.attributes[z.index].clone_from(&before.attributes[z.index]);
        }
        if model.variables[variable].functions.is_empty() {
            continue;
        }
        let options =
            Situation { model, theta: &theta, state: &state, variable }.alternatives(actor);
        prop_assert!(options.iter().any(|o| o.change == change && o.probability > -1e-9));
        for option in &options {
            let residual = f64::from(option.change == change) - option.probability;
            for (slot, difference) in
                model.variables[variable].effect_slots().zip(&option.differences)
            {
                scores[slot][0] += residual * difference;
                scores[slot][1] += (residual * difference).abs();
            }
        }
        // Under loose bounds, the weights of the trials are too small for `f32`.
        let is_plain_draw = model.variables[variable].tie_rule.is_none() && size <= 1.0;
        let drawn = simulator.drawn_probabilities(variable, actor).filter(|_| is_plain_draw);
        for option in
            (Situation { model, theta: &theta, state: &before, variable }).alternatives(actor)
        {
            for drawn in drawn.iter().flatten() {
                let place = if let Change::Toggle(j) = option.change { j } else { drawn.len() - 1 };
                let (drawn, plain) = (drawn[place], option.probability);
                prop_assert!(
                    (drawn - plain).abs() <= 1e-4 * plain + 1e-12,
                    "drawn: {drawn} {plain}"
                );
            }
            let fast =
                simulator.probability(Ministep { variable: id, actor, change: option.change })?;
            // Under a tie rule, doing nothing has what the toggles leave of one.
            let is_remainder =
                option.change == Change::None && model.variables[variable].tie_rule.is_some();
            let tolerance = 1e-4 * if is_remainder { 1.0 } else { option.probability } + 1e-12;
            prop_assert!(
                (fast - option.probability).abs() <= tolerance,
                "{fast} {}",
                option.probability
            );
        }
    }

    // The exact process tests the scores that are estimates, and those of the other rules, as a
    // refused tie is not seen in the path.
    if group.backends.contains(&Backend::Bounded) {
        return Ok(());
    }
    let fast = simulator.finish_scores();
    for variable in
        model.variables.iter().filter(|v| v.tie_rule.is_none_or(|rule| rule == TieRule::Forcing))
    {
        for (slot, k) in variable.effect_slots().zip(variable.effect_parameters()) {
            let ([plain, magnitude], parameter) = (scores[slot], &model.parameters()[k]);
            prop_assert!(
                (fast[slot] - plain).abs() < 1e-4 * magnitude,
                "{parameter}: {} {plain}",
                fast[slot]
            );
        }
    }
    Ok(())
}

#[test]
fn an_intercept_counts_each_step_up_as_one() {
    let panel = panel(8, 0.4, 1);
    for (kind, name) in VARIABLES {
        let mut intercepts = catalogue().filter(|d| d.is_intercept && d.applies_to.contains(&kind));
        let uses = [(name, Function::Evaluation, intercepts.next().unwrap().name.to_owned())];
        assert!(intercepts.next().is_none(), "{kind} has two intercepts");
        let model = Model::new(&panel, &specification(&uses, TieRule::Forcing)).unwrap();
        let variable = model.variables.iter().find(|variable| variable.name == name).unwrap();
        let (group, period) = (&model.groups[0], model.groups[0].period(0));
        let changes = Options::new(group, variable.id, period, &period.start, 5).changes;
        assert!(changes.amax() == 1.0 && changes.iter().all(|c| [-1.0, 0.0, 1.0].contains(c)));
    }
}

#[test]
fn a_proposal_reaches_every_step_that_it_affects() {
    let mut panel = random_panel(14, 0.1, 1);
    add_networks(&mut panel, 6, 0.1, 1);
    panel.networks[0].waves[0].set(2, 3, TieValue::Missing);
    panel.behaviors[0].waves[0][4] = None;
    for (k, (definition, uses)) in chosen().zip(&*USES).enumerate() {
        // Together, the uses of an effect would reach as far as the furthest.
        let uses = uses.iter().filter(|own| own.1 == Function::Evaluation);
        let of_variable = |(_, name)| uses.clone().filter(move |own| own.0 == name).cycle().nth(k);
        for one in VARIABLES.into_iter().filter_map(of_variable) {
            let mut model =
                Model::new(&panel, &specification([one], RULES[k % RULES.len()])).unwrap();
            let value = |k: usize| match model.variables.iter().find(|v| v.parameters.contains(&k))
            {
                Some(own) if own.is_pairwise() && model.is_basic_rate(k) => 0.2,
                _ if model.is_basic_rate(k) => 0.5,
                _ => 0.1,
            };
            let theta: Vec<_> = (0..model.parameters().len()).map(value).collect();
            set_backend(&mut model, BACKENDS[0]);
            let compared = audit(&model, &theta, true);
            assert!(matches!(compared, Ok(100..)), "{} {one:?}: {compared:?}", definition.name);
        }
    }
}

#[test]
fn terms_that_are_looked_up_follow_their_dummies() {
    let products = [
        ("x", "inPopSqrt * timeDummy(1)"),
        ("x", "inPop * period(2)"),
        ("x", "outPop * timeDummy(2)"),
        ("x", "simX(y) * timeDummy(1)"),
        ("x", "egoX(y) * period(1)"),
        ("x", "inPopSqrt"),
        ("m", "inPopSqrt * timeDummy(1)"),
        ("m", "egoX(y) * timeDummy(1)"),
    ];
    for function in [Function::Evaluation, Function::Creation] {
        let uses = products.map(|(name, text)| (name, function, text.to_owned()));
        let specification = specification(&uses, TieRule::Forcing);
        let mut model = Model::new(&panel(12, 0.3, 5), &specification).unwrap();
        (0..2).try_for_each(|seed| check_paths(&mut model, 0.5, seed)).unwrap();
    }
}

#[test]
fn each_effect_interacts() {
    let (panel, mut stream) = (panel(9, 0.35, 5), stream(1, 5, 0));
    for (definition, uses) in chosen().zip(&*USES) {
        if definition.is_rate() || uses.is_empty() {
            continue;
        }
        let products = interactions_of(uses, &mut stream);
        let mut model = Model::new(&panel, &specification(&products, TieRule::Forcing)).unwrap();
        if let Err(error) = check_paths(&mut model, 0.02, 1) {
            panic!("{}: {error}", definition.name);
        }
        assert!(model.targets().iter().all(|target| target.is_finite()), "{}", definition.name);

        // The target of a product is found from the shares of all factors but one.
        let alone = Model::new(&panel, &specification(&uses[..1], TieRule::Forcing)).unwrap();
        let effect = alone.groups[0].network_effects.iter().flatten().next();
        let has_shares = effect.is_none_or(|effect| effect.share.is_some());
        assert!(has_shares || definition.depends_on == Dependence::Other, "{}", definition.name);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn each_effect_alone(actors in 3..16_usize, density in 0.0..0.9, seed: u64) {
        let panel = panel(actors, density, seed);
        let mut stream = stream(seed, 4, 0);
        for (definition, uses) in chosen().zip(&*USES) {
            let some: Vec<_> = uses.sample(&mut stream, MOST_USES).collect();
            let mut model = Model::new(&panel, &specification(some.iter().copied(), TieRule::Forcing))?;
            check_paths(&mut model, 0.5 / some.len() as f64, seed).map_err(|error| TestCaseError::fail(format!("{}: {error}", definition.name)))?;
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn all_effects_together_under_each_tie_rule(actors in 3..14_usize, density in 0.0..0.9, seed: u64) {
        for rule in RULES {
            check_paths(&mut Model::new(&panel(actors, density, seed), &specification(sample(seed), rule))?, 0.05, seed)?;
        }
    }

    #[test]
    fn interactions_multiply(actors in 3..14_usize, density in 0.0..0.9, seed: u64) {
        let uses = interactions(seed);
        prop_assert!(uses.len() > 30);
        for rule in [TieRule::Forcing, TieRule::PairwiseJoint] {
            check_paths(&mut Model::new(&panel(actors, density, seed), &specification(&uses, rule))?, 0.02, seed)?;
        }
    }

    #[test]
    fn extreme_parameters_do_not_overflow(density in 0.0..0.9, seed: u64) {
        let mut model = Model::new(&panel(10, density, seed), &specification(sample(seed), TieRule::Confirmation))?;
        for size in [3.0, 20.0, 300.0, 1e5] {
            check_paths(&mut model, size, seed)?;
        }
    }
}
