//! Models, fits and events, each as a path or in memory. Data in memory are the bytes of R's
//! `serialize`, so they are read as the same object in an `.rds` file is.

use serde_json::Value as Plain;
use tieflow::Culprit;
use tieflow::commands::Input;
use tieflow::io::{InMemory, Source};
use tieflow::saom::{Fit, ModelFile, parse_fit};

use crate::errors::Condition;
use crate::json;
use crate::value::{Data, Value};

/// A path, or the `tables` of a model and the `data` that they name.
pub fn model(model: &Value) -> Result<Input<ModelFile>, Condition> {
    if let Some(path) = model.text() {
        return Ok(path.into());
    }
    let Some(toml::Value::Table(tables)) = model.get("tables").map(entry) else {
        return Err(Condition::new(Culprit::Model, "a model needs tables with names"));
    };
    let mut file = ModelFile::from_vectors(&tables)?;
    if let Some(data) = model.get("data") {
        for (name, bytes) in data.names().into_iter().flatten().zip(data.items()) {
            file = file.with_sheet(name, in_memory(bytes));
        }
    }
    Ok(file.into())
}

/// A vector with names is a table, and any other an array.
fn entry(value: &Value) -> toml::Value {
    let element = |element| match element {
        Plain::Bool(truth) => truth.into(),
        Plain::Number(own) => own.as_i64().map_or(own.as_f64().unwrap_or(0.0).into(), Into::into),
        Plain::String(text) => text.into(),
        _ => toml::Value::from("NA"),
    };
    let items: Vec<_> = match &value.data {
        Data::List(items) => items.iter().map(entry).collect(),
        data => json::elements(data).into_iter().map(element).collect(),
    };
    match value.names() {
        Some(names) => toml::Table::from_iter(names.into_iter().map(Into::into).zip(items)).into(),
        None => items.into(),
    }
}

fn in_memory(bytes: &Value) -> InMemory {
    InMemory::Bytes(bytes.raw().cloned().unwrap_or_default())
}

/// What messages call a list's data.
fn name(given: &Value) -> &str {
    given.get("name").and_then(Value::text).unwrap_or_default()
}

/// A path, or a `name` with the `json` of a fit or its `fields`.
pub fn values(values: &Value) -> Result<Input<Fit>, Condition> {
    if let Some(path) = values.text() {
        return Ok(path.into());
    }
    let json = match values.get("json").and_then(Value::text) {
        Some(json) => json.to_owned(),
        None => values.get("fields").map(json::of_value).unwrap_or_default().to_string(),
    };
    Ok(Input::Memory(name(values).into(), parse_fit(name(values).as_ref(), &json)?.into()))
}

/// A path, or a `name` with `data`.
pub fn events(events: &Value) -> Source {
    match events.get("data") {
        Some(bytes) => Source::in_memory(name(events), in_memory(bytes)),
        None => events.text().unwrap_or_default().into(),
    }
}
