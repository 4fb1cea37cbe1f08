//! A study as the text of a model file, and as CSV files beside it.

use std::path::{Path, PathBuf};

use tieflow_graph::Panel;
use tieflow_io::coded_ties;
use toml::{Table, Value};

use super::model_file::ModelFile;
use super::schema::Name;

/// The rows of a CSV file.
pub(crate) type Rows = Vec<Vec<String>>;

fn set(model: &mut Table, path: &[&str], value: impl Into<Value>) {
    if let [key] = path {
        model.insert((*key).into(), value.into());
    } else if let Value::Table(inner) = model.entry(path[0]).or_insert_with(|| Table::new().into())
    {
        set(inner, &path[1..], value);
    }
}

/// The effects and the method, without the paths of the data.
pub(crate) fn effects(file: &ModelFile) -> Table {
    let (schema, mut model) = (&file.schema, Table::new());
    let networks = schema.network.iter().map(|(name, table)| ("network", name, &table.effects));
    for (kind, name, effects) in networks
        .chain(schema.behavior.iter().map(|(name, table)| ("behavior", name, &table.effects)))
    {
        set(
            &mut model,
            &[kind, name.as_ref(), "effects"],
            effects.iter().map(|e: &Name| e.as_ref().as_str()).collect::<Vec<_>>(),
        );
    }
    if let Some(method) = &schema.estimation.method {
        set(&mut model, &["estimation", "method"], method.as_ref().as_str());
    }
    model
}

/// A model file for `path`, and the data files that it names.
pub(crate) fn as_text(
    file: &ModelFile,
    panel: &Panel,
    path: &Path,
) -> (String, Vec<(PathBuf, Rows)>) {
    let (mut model, mut files) = (effects(file), Vec::new());
    let mut add = |part: String, rows: Rows| {
        let name = format!("{}-{part}.csv", path.file_stem().unwrap_or_default().to_string_lossy());
        files.push((path.with_file_name(&name), rows));
        name
    };
    let ids = panel.actors.ids();
    let cell = |value: Option<f64>| value.map_or("NA".into(), |value| value.to_string());
    let list = |pairs: &mut dyn Iterator<Item = (usize, usize, Option<f64>)>| {
        let rows = pairs.map(|(i, j, value)| vec![ids[i].clone(), ids[j].clone(), cell(value)]);
        std::iter::once(["source", "target", "value"].map(Into::into).into()).chain(rows).collect()
    };

    for (k, network) in (1..).zip(&panel.networks) {
        let waves = (1..).zip(&network.waves).map(|(m, wave)| {
            add(
                format!("network{k}-wave{m}"),
                list(&mut coded_ties(wave).map(|(i, j, code)| (i, j, code.map(f64::from)))),
            )
        });
        set(&mut model, &["network", &network.name, "waves"], waves.collect::<Vec<_>>());
    }
    for (k, covariate) in (1..).zip(&panel.dyadic) {
        let periods = (1..).zip(&covariate.periods).map(|(m, matrix)| {
            let cells = matrix.indexed_iter().filter(|&(_, &value)| value != 0.0);
            add(
                format!("dyadic{k}-wave{m}"),
                list(&mut cells.map(|((i, j), &v)| (i, j, (!v.is_nan()).then_some(v)))),
            )
        });
        set(&mut model, &["dyadic", &covariate.name, "waves"], periods.collect::<Vec<_>>());
    }

    let mut table: Rows = std::iter::once("id")
        .chain(ids.iter().map(String::as_str))
        .map(|id| vec![id.into()])
        .collect();
    let behaviors = panel.behaviors.iter().map(|z| {
        (
            "behavior",
            &z.name,
            z.waves.iter().map(|wave| wave.iter().map(|s| s.map(f64::from)).collect()).collect(),
        )
    });
    for (kind, name, columns) in
        behaviors.chain(panel.covariates.iter().map(|v| ("covariate", &v.name, v.periods.clone())))
    {
        let columns: Vec<Vec<Option<f64>>> = columns;
        let headers: Vec<_> = (1..=columns.len()).map(|m| format!("{name}_{m}")).collect();
        for (header, values) in headers.iter().zip(columns) {
            let cells = std::iter::once(header.clone()).chain(values.into_iter().map(cell));
            table.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
        set(&mut model, &[kind, name, "columns"], headers);
    }
    set(&mut model, &["actors"], add("actors".into(), table));
    (model.to_string(), files)
}
