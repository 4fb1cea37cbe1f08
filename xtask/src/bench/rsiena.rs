//! A model as plain arrays and lists for `drivers/rsiena.R`, from the panel that tieflow loaded.

use std::path::Path;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use tieflow::graph::{Network, Panel, TieValue};
use tieflow::io::{read_text, write_csv, write_file};
use tieflow::saom::{Function, ModelFile, Parameter, Study, Theta, TieRule};
use tieflow_benches::Case;
use tieflow_benches::effects::words;

use super::job::values;

/// One variable of one group. In `values` the first index runs fastest, and NaN is missing.
struct Array<'a> {
    name: &'a str,
    kind: &'static str,
    /// The two-mode network whose nodes it has, if any.
    nodes: Option<&'a str>,
    shape: [usize; 3],
    values: Vec<f64>,
}

/// Writes a case into a folder, with 0 for the parameters of the effects called `zeroed`. Gives its
/// parameters, whose order the driver keeps.
pub fn write(case: &Case, zeroed: Option<&str>, folder: &Path) -> Result<Vec<Parameter>> {
    let file = ModelFile::read(&case.model)?;
    let study = file.study()?;
    write_variables(study.groups(), true, folder)?;
    let factors = study.parameters().iter().enumerate().map(factors).collect::<Result<Vec<_>>>()?;
    let header = ["parameter", "variable", "type", "period", "effect", "argument"];
    write_list(&folder.join("effects.csv"), header, factors.concat())?;
    write_list(&folder.join("rules.csv"), ["network", "option", "value"], rules(&case.model)?)?;
    write_numbers(&folder.join("values.txt"), values(case, &study, zeroed)?.values())?;
    Ok(study.parameters().to_vec())
}

/// Writes several models of one panel, whose covariates are not centred.
pub fn write_models<'a>(
    panel: &Panel,
    models: impl Iterator<Item = &'a (Study, Theta)>,
    folder: &Path,
) -> Result<()> {
    write_variables(std::slice::from_ref(panel), false, folder)?;
    let mut rows = Vec::new();
    for (model, (study, theta)) in models.enumerate() {
        for (parameter, value) in study.parameters().iter().zip(theta.values()) {
            let name = parameter.name();
            let (p, words): (Vec<_>, Vec<_>) = words(&name).partition(|word| word.contains('='));
            let word = |k: usize| words.get(k).copied().unwrap_or_default();
            let (model, value) = (model.to_string(), value.to_string());
            let (variable, function) = (parameter.variable(), type_of(parameter.function()));
            let p = p.first().map_or("", |p| p.trim_start_matches("p="));
            let effect = if parameter.is_basic_rate() { "" } else { word(0) };
            rows.push(
                [&*model, variable, function, effect, word(1), word(2), p, &value]
                    .map(String::from),
            );
        }
    }
    let header = ["model", "variable", "type", "effect", "first", "second", "p", "value"];
    write_list(&folder.join("models.csv"), header, rows)
}

fn write_variables(groups: &[Panel], centered: bool, folder: &Path) -> Result<()> {
    let mut variables = Vec::new();
    for (group, panel) in groups.iter().enumerate() {
        for Array { name, kind, nodes, shape, values } in arrays(panel) {
            let file = format!("variable{}.txt", variables.len());
            write_numbers(&folder.join(&file), &values)?;
            let [rows, columns, layers] = shape.map(|size| size.to_string());
            let (group, centered) = (group.to_string(), centered.to_string());
            let nodes = nodes.unwrap_or_default();
            let row = [&*group, name, kind, nodes, &centered, &rows, &columns, &layers, &file];
            variables.push(row.map(String::from));
        }
    }
    let header =
        ["group", "name", "kind", "nodes", "centered", "rows", "columns", "layers", "file"];
    write_list(&folder.join("variables.csv"), header, variables)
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
        nodes: None,
        shape: [actors, 1, z.waves.len()],
        values: z.waves.iter().flatten().map(|score| score.map_or(f64::NAN, f64::from)).collect(),
    });
    let continuous = panel.continuous.iter().map(move |z| Array {
        name: &z.name,
        kind: "continuous",
        nodes: None,
        shape: [actors, 1, z.waves.len()],
        values: z.waves.iter().flatten().map(|value| value.unwrap_or(f64::NAN)).collect(),
    });
    let covariates = panel.covariates.iter().map(move |v| Array {
        name: &v.name,
        kind: "covariate",
        nodes: v.second_mode.as_deref(),
        shape: [v.periods[0].len(), 1, v.periods.len()],
        values: v.periods.iter().flatten().map(|value| value.unwrap_or(f64::NAN)).collect(),
    });
    let dyadic = panel.dyadic.iter().map(move |w| Array {
        name: &w.name,
        kind: "dyadic",
        nodes: w.second_mode.as_deref(),
        shape: [actors, w.periods[0].shape()[1], w.periods.len()],
        values: w.periods.iter().flat_map(|matrix| matrix.to_array().reversed_axes()).collect(),
    });
    let networks = panel.networks.iter().map(move |x| network(x, panel));
    networks.chain(behaviors).chain(continuous).chain(covariates).chain(dyadic)
}

fn network<'a>(x: &'a Network, panel: &'a Panel) -> Array<'a> {
    let actors = panel.actors.len();
    let first_alike = panel.networks.iter().find(|y| y.nodes.is_some() && y.nodes == x.nodes);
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
        nodes: first_alike.map(|y| &*y.name),
        shape: [actors, alters, x.waves.len()],
        values: codes.collect(),
    }
}

fn type_of(function: Function) -> &'static str {
    match function {
        Function::Rate => "rate",
        Function::Evaluation => "eval",
        Function::Endowment => "endow",
        Function::Creation => "creation",
        Function::Gmm => "gmm",
    }
}

/// A row for each factor of a parameter's effect.
fn factors((index, parameter): (usize, &Parameter)) -> Result<Vec<[String; 6]>> {
    let (variable, function, effect) =
        (parameter.variable(), parameter.function(), parameter.name());
    ensure!(!effect.contains(['=', ',']), "the driver for RSiena cannot pass on {effect}");
    let function = type_of(function);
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
