//! A model as plain arrays and lists for `drivers/rsiena.R`, from the panel that tieflow loaded.

use std::path::Path;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use tieflow::graph::{Network, Panel, TieValue};
use tieflow::io::{read_text, write_csv, write_file};
use tieflow::saom::{Function, ModelFile, Parameter, TieRule};
use tieflow_benches::Case;

use super::job::values;

/// One variable of one group. In `values` the first index runs fastest, and NaN is missing.
struct Array<'a> {
    name: &'a str,
    kind: &'static str,
    shape: [usize; 3],
    values: Vec<f64>,
}

/// Writes a case into a folder, with 0 for the parameters of the effects called `zeroed`. Gives its
/// parameters, whose order the driver keeps.
pub fn write(case: &Case, zeroed: Option<&str>, folder: &Path) -> Result<Vec<Parameter>> {
    let file = ModelFile::read(&case.model)?;
    let study = file.study()?;
    let groups = study.groups();

    let mut variables = Vec::new();
    for (group, panel) in groups.iter().enumerate() {
        for Array { name, kind, shape, values } in arrays(panel) {
            let file = format!("variable{}.txt", variables.len());
            write_numbers(&folder.join(&file), &values)?;
            let [rows, columns, layers] = shape.map(|size| size.to_string());
            variables.push([
                group.to_string(),
                name.into(),
                kind.into(),
                rows,
                columns,
                layers,
                file,
            ]);
        }
    }
    let header = ["group", "name", "kind", "rows", "columns", "layers", "file"];
    write_list(&folder.join("variables.csv"), header, variables)?;

    let factors = study.parameters().iter().enumerate().map(factors).collect::<Result<Vec<_>>>()?;
    let header = ["parameter", "variable", "type", "period", "effect", "argument"];
    write_list(&folder.join("effects.csv"), header, factors.concat())?;
    write_list(&folder.join("rules.csv"), ["network", "option", "value"], rules(&case.model)?)?;
    write_numbers(&folder.join("values.txt"), values(case, &study, zeroed)?.values())?;
    Ok(study.parameters().to_vec())
}

fn write_list<const N: usize>(
    path: &Path,
    header: [&str; N],
    rows: Vec<[String; N]>,
) -> Result<()> {
    Ok(write_csv(path, std::iter::once(header.map(String::from)).chain(rows))?)
}

fn write_numbers(path: &Path, values: &[f64]) -> Result<()> {
    let line = |value: &f64| if value.is_nan() { "NA\n".into() } else { format!("{value}\n") };
    Ok(write_file(path, values.iter().map(line).collect::<String>())?)
}

fn arrays(panel: &Panel) -> impl Iterator<Item = Array<'_>> {
    let actors = panel.actors.len();
    let behaviors = panel.behaviors.iter().map(move |z| Array {
        name: &z.name,
        kind: "behavior",
        shape: [actors, 1, z.waves.len()],
        values: z.waves.iter().flatten().map(|score| score.map_or(f64::NAN, f64::from)).collect(),
    });
    let covariates = panel.covariates.iter().map(move |v| Array {
        name: &v.name,
        kind: "covariate",
        shape: [actors, 1, v.periods.len()],
        values: v.periods.iter().flatten().map(|value| value.unwrap_or(f64::NAN)).collect(),
    });
    let dyadic = panel.dyadic.iter().map(move |w| Array {
        name: &w.name,
        kind: "dyadic",
        shape: [actors, actors, w.periods.len()],
        values: w.periods.iter().flat_map(|matrix| matrix.to_array().reversed_axes()).collect(),
    });
    let networks = panel.networks.iter().map(move |x| network(x, actors));
    networks.chain(behaviors).chain(covariates).chain(dyadic)
}

fn network(x: &Network, actors: usize) -> Array<'_> {
    let alters = x.nodes.as_ref().map_or(actors, |nodes| nodes.len());
    let codes = x.waves.iter().flat_map(|wave| {
        (0..actors * alters).map(move |cell| match wave.get(cell % actors, cell / actors) {
            TieValue::Observed(present) => f64::from(present),
            TieValue::Structural(present) => 10.0 + f64::from(present),
            TieValue::Missing => f64::NAN,
        })
    });
    Array {
        name: &x.name,
        kind: if x.nodes.is_some() { "two_mode" } else { "network" },
        shape: [actors, alters, x.waves.len()],
        values: codes.collect(),
    }
}

/// A row for each factor of a parameter's effect.
fn factors((index, parameter): (usize, &Parameter)) -> Result<Vec<[String; 6]>> {
    let (variable, function, effect) =
        (parameter.variable(), parameter.function(), parameter.name());
    ensure!(!effect.contains(['=', ',']), "the driver for RSiena cannot pass on {effect}");
    let function = match function {
        Function::Rate => "rate",
        Function::Evaluation => "eval",
        Function::Endowment => "endow",
        Function::Creation => "creation",
        Function::Gmm => "gmm",
    };
    let (index, period) = match parameter {
        Parameter::BasicRate { period, .. } => (index.to_string(), period.to_string()),
        _ => (index.to_string(), String::new()),
    };
    let row = |factor: &str| {
        let (name, argument) = factor.split_once('(').unwrap_or((factor, ""));
        let argument = argument.trim_end_matches([')', ' ']);
        [&index, variable, function, &period, name, argument].map(|text| text.trim().into())
    };
    Ok(effect.split('*').map(row).collect())
}

/// The networks' options of `sienaAlgorithmCreate`.
fn rules(model: &Path) -> Result<Vec<[String; 3]>> {
    #[derive(Deserialize)]
    struct File {
        network: IndexMap<String, Rules>,
    }
    #[derive(Deserialize)]
    struct Rules {
        tie_rule: Option<TieRule>,
        max_degree: Option<usize>,
    }
    let model_type = |rule| match rule {
        TieRule::Forcing => 2,
        TieRule::Confirmation => 3,
        TieRule::PairwiseForcing => 4,
        TieRule::PairwiseAgreement => 5,
        TieRule::PairwiseJoint => 6,
    };
    let rows = |(name, rules): (String, Rules)| {
        let options =
            [("modelType", rules.tie_rule.map(model_type)), ("MaxDegree", rules.max_degree)];
        options.map(|(option, value)| Some([name.clone(), option.into(), value?.to_string()]))
    };
    let file: File = toml::from_str(&read_text(model)?)?;
    Ok(file.network.into_iter().flat_map(rows).flatten().collect())
}
