//! A sparse friendship network in two waves, with a mean degree near 4 at any size.

use std::path::Path;

use anyhow::Result;
use rand::RngExt;
use serde_json::json;
use tieflow::graph::{Actors, Covariate, Digraph, Network, Panel};
use tieflow::io::write_file;
use tieflow::saom::{Function, Observed, Parameter, Run, Specification, Study, Value};
use tieflow_stats::stream;

use crate::{Case, write_table, write_waves};

/// Among fewer actors, triangles feed on each other and the mean degree passes 5.
pub const FEWEST_ACTORS: usize = 500;

const NETWORK: &str = "friendship";
const RATE: f64 = 5.0;
/// The opportunities for each actor that turn a random graph into the first wave.
const BURN_IN: f64 = 40.0;
const DEGREE: usize = 4;

/// Ego weighs `actors` new ties, each `exp(density)`, against ending a few, each `exp(-density)`.
/// Half the logarithm of the size therefore holds the degree. `outAct` keeps cliques from growing.
fn effects(actors: usize) -> [(&'static str, f64); 5] {
    [
        ("density", 1.9 - 0.5 * (actors as f64).ln()),
        ("recip", 2.5),
        ("transTrip", 0.5),
        ("outAct", -0.2),
        ("sameX(sex)", 0.5),
    ]
}

/// The burn-in and then the period, from a random graph.
fn simulate(actors: usize, seed: u64) -> Result<Panel> {
    let mut stream = stream(seed, 0, 0);
    // The later random waves only let ties both come and go.
    let random_wave = |_| {
        let ties = (0..DEGREE * actors).map(|k| (k / DEGREE, stream.random_range(0..actors)));
        Digraph::from_ties(actors, ties).into()
    };
    let mut template = Panel::new(Actors::numbered(actors));
    template.networks.push(Network::new(NETWORK, (0..3).map(random_wave).collect()));
    let sexes = (0..actors).map(|actor| Some(sex(actor) as f64)).collect();
    template.covariates.push(Covariate::new("sex", vec![sexes]));

    let (names, values): (Vec<_>, Vec<_>) = effects(actors).into_iter().unzip();
    let specification = Specification::new().parse(NETWORK, Function::Evaluation, names)?;
    let theta = [vec![BURN_IN, RATE], values].concat();
    let (study, run) = (Study::new([template], specification)?, Run::new().seed(seed));
    let mut panel = study.simulate_panels(&study.theta(&theta)?, Observed::Waves, &run)?.remove(0);
    panel.networks[0].waves.remove(0);
    Ok(panel)
}

fn sex(actor: usize) -> usize {
    actor % 2
}

/// Writes the waves as tie lists, with the actors, the model file and the true values.
pub fn write(actors: usize, seed: u64, folder: &Path) -> Result<Case> {
    let panel = simulate(actors, seed)?;
    write_waves(&panel, folder)?;
    let rows = (0..actors).map(|actor| [actor + 1, sex(actor)]);
    write_table(&folder.join("actors.csv"), ["id", "sex"], rows)?;

    let case = Case::in_folder(folder);
    write_file(&case.model, model_file(actors))?;
    write_file(&case.values, format!("{:#}\n", json!({ "parameters": truth(actors) })))?;
    Ok(case)
}

fn model_file(actors: usize) -> String {
    let effects = effects(actors).map(|(effect, _)| effect);
    format!(
        r#"actors = "actors.csv"

[network.{NETWORK}]
waves = ["{NETWORK}1.csv", "{NETWORK}2.csv"]
effects = {effects:?}

[covariate.sex]
columns = ["sex"]
"#
    )
}

fn truth(actors: usize) -> Vec<Value> {
    let value = |function, (effect, estimate): (&str, f64)| Value {
        parameter: Parameter::new(NETWORK, function, effect),
        estimate,
    };
    let effects = effects(actors).map(|effect| value(Function::Evaluation, effect));
    std::iter::once(value(Function::Rate, ("period 1", RATE))).chain(effects).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_degree_holds_and_the_first_wave_has_structure() {
        for actors in [FEWEST_ACTORS, 4_000] {
            let panel = simulate(actors, 1).unwrap();
            assert_eq!(panel.networks[0].waves.len(), 2);
            for graph in panel.networks[0].waves.iter().map(|wave| wave.ties()) {
                assert!((3 * actors..=5 * actors).contains(&graph.tie_count()));
                // A random graph has about 16 such ties, whatever its size.
                assert!(graph.ties().filter(|&(i, j)| graph.has_tie(j, i)).count() > 500);
            }
        }
    }
}
