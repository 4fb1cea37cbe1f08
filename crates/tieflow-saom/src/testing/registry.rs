//! For every registered effect, the simulator's probabilities and scores are the plain ones.

use proptest::prelude::*;
use rand::RngExt;
use tieflow_stats::stream;

use super::{plain, random_panel, seeded};
use crate::{
    Argument, Definition, Function, Kind, Ministep, Model, Process, Specification, catalogue,
};

/// An effect with each kind of variable that it can take in a [`random_panel`].
fn uses(definition: &Definition) -> Vec<String> {
    let mut lists = vec![Vec::new()];
    for argument in definition.arguments {
        let names: &[&str] = match argument {
            Argument::Attribute => &["v", "u", "y"],
            Argument::Dyadic => &["w"],
            Argument::Network => &["x"],
        };
        lists = lists
            .iter()
            .flat_map(|list| names.iter().map(|&name| [list, &[name][..]].concat()))
            .collect();
    }
    lists.iter().map(|list| format!("{}({})", definition.name, list.join(","))).collect()
}

fn specification<'a>(definitions: impl Iterator<Item = &'a Definition>) -> Specification {
    definitions.fold(Specification::default(), |specification, definition| {
        let variable = if definition.applies_to() == Kind::Network { "x" } else { "z" };
        specification.effects(variable, uses(definition))
    })
}

/// Follows one period, comparing each ministep and the final scores with the plain definitions.
fn check_path(model: &Model, size: f64, seed: u64) -> Result<(), TestCaseError> {
    let mut stream = stream(seed, 1, 0);
    let value = |function| {
        if function == Function::Rate { 1.5 } else { size * stream.random_range(-1.0..1.0) }
    };
    let theta: Vec<f64> =
        model.parameters().iter().map(|parameter| parameter.function).map(value).collect();
    let process = Process::new(model, &theta)?;
    let (mut simulator, period) = (process.simulator(true), seed as usize % 2);
    simulator.restart(period)?;

    let (mut scores, mut magnitudes) =
        (vec![0.0; model.slot_count()], vec![1.0; model.slot_count()]);
    let mut before = simulator.state.clone();
    while let Some(Ministep { variable, actor, change }) = simulator.step(&mut stream) {
        let options = plain::alternatives(model, &theta, period, &before, (variable, actor));
        prop_assert!(
            options.iter().any(|option| option.change == change && option.probability > 0.0)
        );
        for option in &options {
            let residual = f64::from(option.change == change) - option.probability;
            for (slot, difference) in
                model.variables[variable].effect_slots().zip(&option.differences)
            {
                scores[slot] += residual * difference;
                magnitudes[slot] += (residual * difference).abs();
            }
        }
        before = simulator.state.clone();
        for option in plain::alternatives(model, &theta, period, &before, (variable, actor)) {
            let fast =
                simulator.probability(Ministep { variable, actor, change: option.change })?;
            prop_assert!(
                (fast - option.probability).abs() <= 1e-4 * option.probability + 1e-12,
                "{fast} {}",
                option.probability
            );
        }
    }
    let fast = simulator.finish_scores();
    for (slot, parameter) in model.slot_parameters(period).into_iter().enumerate() {
        let parameter = &model.parameters()[parameter];
        let agrees = (fast[slot] - scores[slot]).abs() < 1e-4 * magnitudes[slot];
        prop_assert!(
            agrees || parameter.function == Function::Rate,
            "{parameter}: {} {}",
            fast[slot],
            scores[slot]
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn each_effect_alone(actors in 3..20_usize, density in 0.0..0.9, seed: u64) {
        let panel = random_panel(actors, density, seed);
        for definition in catalogue() {
            let model = Model::new(&panel, &specification([definition].into_iter()))?;
            check_path(&model, 0.7, seed).map_err(|error| TestCaseError::fail(format!("{}: {error}", definition.name)))?;
        }
    }

    #[test]
    fn all_effects_together(actors in 3..20_usize, density in 0.0..0.9, seed: u64) {
        let model = Model::new(&random_panel(actors, density, seed), &specification(catalogue()))?;
        check_path(&model, 0.2, seed)?;
    }

    #[test]
    fn extreme_parameters_do_not_overflow(size in prop::sample::select(vec![3.0, 20.0, 300.0, 1e5]), density in 0.0..0.9, seed: u64) {
        let model = Model::new(&random_panel(12, density, seed), &specification(catalogue()))?;
        check_path(&model, size, seed)?;
    }
}
