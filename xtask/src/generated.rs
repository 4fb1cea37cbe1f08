//! What the files that are written for Python and R share: the schemas of the library's results.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};
use tieflow::commands::Definition;

/// Files with their texts.
pub type Files = Vec<(PathBuf, String)>;

pub fn write(files: Files) -> Result<()> {
    Ok(files.into_iter().try_for_each(|(path, text)| tieflow::io::write_file(&path, text))?)
}

/// Fails unless the files are as a chore would write them.
#[cfg(test)]
pub fn assert_current(files: Files, chore: &str) {
    for (path, text) in files {
        let found = std::fs::read_to_string(&path).unwrap_or_default();
        assert!(found == text, "{} is stale; run `cargo xtask {chore}`", path.display());
    }
}

pub fn list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

pub fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    list(&schema["anyOf"]).iter().chain(list(&schema["oneOf"]))
}

/// The schemas of some commands' results.
pub struct Schemas {
    /// That of each command.
    pub results: Vec<Value>,
    /// Those that they refer to.
    pub named: Map<String, Value>,
}

impl Schemas {
    pub fn new(definitions: &[Definition]) -> Self {
        let mut generator = SchemaSettings::default().for_serialize().into_generator();
        let results = definitions.iter().map(|own| own.result(&mut generator).to_value()).collect();
        Self { results, named: generator.take_definitions(true) }
    }

    pub fn referred<'a>(&'a self, schema: &'a Value) -> Option<(&'a str, &'a Value)> {
        let name = schema["$ref"].as_str()?.rsplit('/').next()?;
        Some((name, self.named.get(name)?))
    }

    /// Each field that an object may have, and whether it always has it. The alternatives of one
    /// object are taken together.
    pub fn fields<'a>(&'a self, schema: &'a Value) -> BTreeMap<&'a str, (&'a Value, bool)> {
        let required = list(&schema["required"]);
        let own = schema["properties"].as_object().into_iter().flatten();
        let mut fields: BTreeMap<_, _> =
            own.map(|(name, of)| (&name[..], (of, required.iter().any(|r| r == name)))).collect();
        let parts = list(&schema["allOf"]).iter().chain(self.referred(schema).map(|(_, of)| of));
        fields.extend(parts.flat_map(|part| self.fields(part)));
        let choices: Vec<_> = alternatives(schema).map(|choice| self.fields(choice)).collect();
        for (name, &(of, _)) in choices.iter().flatten() {
            let is_in_all = choices.iter().all(|own| own.get(name).is_some_and(|field| field.1));
            let is_same = choices.iter().flat_map(|own| own.get(name)).all(|field| field.0 == of);
            fields.entry(name).or_insert((if is_same { of } else { &Value::Null }, is_in_all));
        }
        fields
    }
}
