//! Python's annotations of results and keywords, from the library's schemas.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};
use tieflow::commands::{DEFINITIONS, Definition, Kind};

const HEAD: &str = r#""""Written by `cargo xtask python-types` from the types of the Rust library."""

# fmt: off
# ruff: noqa: F401

from __future__ import annotations

from typing import Any, Literal, TypedDict

from tieflow._inputs import File, Time
from tieflow._result import Entries, Fields, Record, Rows
"#;

/// Python's name for a type, where that is not Rust's.
const NAMES: [(&str, &str, &str); 7] = [
    ("saom", "Fit", "Estimates"),
    ("saom", "Description", "Panel"),
    ("saom", "DescribedNetworkWave", "Variable"),
    ("saom", "DescribedBehaviorWave", "BehaviorVariable"),
    ("saom", "SimulatedStatistic", "Statistic"),
    ("saom", "Definition", "Effect"),
    ("circle", "DayForecast", "Forecast"),
];

pub fn write() -> Result<()> {
    for (path, text) in modules() {
        tieflow::io::write_file(&path, text)?;
    }
    Ok(())
}

/// A module for each family of commands.
fn modules() -> Vec<(PathBuf, String)> {
    let folder = crate::paths::workspace("crates/tieflow-py/python/tieflow/_types");
    let family = |definition: &Definition| definition.name.split(' ').next().unwrap_or_default();
    let module = |definitions: &[Definition]| {
        let mut generator = SchemaSettings::default().for_serialize().into_generator();
        definitions.iter().for_each(|definition| _ = definition.result(&mut generator));
        let family = family(&definitions[0]);
        let schemas = Schemas { family, all: generator.take_definitions(true) };
        let records = schemas.all.iter().filter_map(|(name, schema)| schemas.class(name, schema));
        let classes: String = definitions.iter().map(keywords).chain(records).collect();
        let parts = schemas.parts().join(", ");
        (
            folder.join(format!("{family}.py")),
            format!("{HEAD}\n__all__: list[str] = [{parts}]\n{classes}"),
        )
    };
    DEFINITIONS.chunk_by(|a, b| family(a) == family(b)).map(module).collect()
}

fn attribute(name: &str) -> String {
    format!("{name}{}", if matches!(name, "from" | "lambda") { "_" } else { "" })
}

fn literal<'a>(words: impl Iterator<Item = &'a str>) -> String {
    format!("Literal[{}]", words.map(|word| format!("{word:?}")).collect::<Vec<_>>().join(", "))
}

fn keywords(definition: &Definition) -> String {
    let own = definition.name.split_once(' ').map_or(definition.name, |(_, rest)| rest);
    let name: String = own.split(' ').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let mut class = format!("\n\nclass {name}Keywords(TypedDict, total=False):\n");
    for keyword in definition.keywords() {
        let hint = match keyword.kind {
            Kind::Switch | Kind::Boolean => "bool".into(),
            Kind::Count => "int".into(),
            Kind::Number => "float".into(),
            Kind::Word(words) => literal(words.iter().map(String::as_str)),
            Kind::Time => "Time".into(),
            Kind::Quantity => "str | float".into(),
            Kind::Text => "str".into(),
            Kind::Texts => "str | list[str] | tuple[str, ...]".into(),
        };
        class += &format!("    {}: {hint} | None\n", attribute(&keyword.name));
    }
    class + "    out: File | None\n"
}

fn list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    list(&schema["anyOf"]).iter().chain(list(&schema["oneOf"]))
}

/// The named schemas of a module.
struct Schemas {
    family: &'static str,
    all: Map<String, Value>,
}

impl Schemas {
    fn name<'a>(&self, rust: &'a str) -> &'a str {
        NAMES.iter().find(|own| (own.0, own.1) == (self.family, rust)).map_or(rust, |own| own.2)
    }

    /// The classes of the parts of results, quoted. The public modules offer them.
    fn parts(&self) -> Vec<String> {
        let text = Value::from(self.all.clone()).to_string();
        let is_part = |name: &str| text.contains(&format!("/{name}\""));
        let parts = self.all.iter().filter(|(name, of)| self.is_class(of) && is_part(name));
        let names: BTreeSet<_> = parts.map(|(name, _)| self.name(name)).collect();
        names.into_iter().map(|name| format!("{name:?}")).collect()
    }

    fn referred<'a>(&'a self, schema: &'a Value) -> Option<(&'a str, &'a Value)> {
        let name = schema["$ref"].as_str()?.rsplit('/').next()?;
        Some((name, self.all.get(name)?))
    }

    /// Each field that an object may have, and whether it always has it. The alternatives of one
    /// object make one class, unless each has a name of its own.
    fn fields<'a>(&'a self, schema: &'a Value) -> BTreeMap<&'a str, (&'a Value, bool)> {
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

    fn is_class(&self, schema: &Value) -> bool {
        let is_named = |choice| self.referred(choice).is_some() || choice["type"] == "null";
        let is_union = schema["properties"].is_null()
            && alternatives(schema).next().is_some()
            && alternatives(schema).all(is_named);
        !is_union && schema["patternProperties"].is_null() && !self.fields(schema).is_empty()
    }

    fn class(&self, name: &str, schema: &Value) -> Option<String> {
        let field = |(name, (of, is_required)): (&str, (&Value, bool))| {
            let mut hints = self.hints(of);
            // A list that the JSON leaves out is empty.
            let is_list = |hint: &String| hint.starts_with("list[") || hint.starts_with("Rows[");
            if !is_required && !hints.iter().all(is_list) {
                hints.push("None".into());
            }
            format!("    {}: {}\n", attribute(name), union(hints))
        };
        let mut fields = self.fields(schema);
        // A part that could be estimated has no such attribute, as in its JSON.
        let may_fail = fields.contains_key("not_estimable");
        fields.retain(|&own, _| own != "not_estimable" || name == "NotEstimable");
        let has_others = ["additionalProperties", "unevaluatedProperties"].map(|key| &schema[key]);
        let base = if may_fail || has_others.iter().any(|of| of.is_object()) {
            "Fields"
        } else {
            "Record"
        };
        let fields: String = fields.into_iter().map(field).collect();
        self.is_class(schema).then(|| format!("\n\nclass {}({base}):\n{fields}", self.name(name)))
    }

    /// The types that a value may have.
    fn hints(&self, schema: &Value) -> Vec<String> {
        if let Some((name, referred)) = self.referred(schema) {
            return if self.is_class(referred) {
                vec![self.name(name).into()]
            } else {
                self.hints(referred)
            };
        }
        let words = |of: &'_ Value| -> Vec<String> {
            let listed = list(&of["enum"]).iter().chain(list(&of["const"]));
            listed.filter_map(Value::as_str).map(Into::into).collect()
        };
        let (fixed, free): (Vec<_>, Vec<_>) = std::iter::once(schema)
            .chain(alternatives(schema))
            .partition(|choice| !words(choice).is_empty());
        let all: Vec<_> = fixed.iter().flat_map(|choice| words(choice)).collect();
        let mut hints =
            Vec::from_iter((!all.is_empty()).then(|| literal(all.iter().map(|w| &w[..]))));
        for choice in free {
            match std::ptr::eq(choice, schema) {
                true => hints.extend(list(&schema["type"]).iter().map(|of| self.hint(of, schema))),
                false => hints.extend(self.hints(choice)),
            }
        }
        if hints.is_empty() { vec!["Any".into()] } else { hints }
    }

    fn hint(&self, kind: &Value, schema: &Value) -> String {
        match kind.as_str().unwrap_or_default() {
            "null" => "None".into(),
            "boolean" => "bool".into(),
            "integer" => "int".into(),
            "number" => "float".into(),
            "string" => "str".into(),
            "array" => {
                let items = list(&schema["items"]).iter().chain(list(&schema["prefixItems"]));
                let item = union(items.flat_map(|item| self.hints(item)).collect());
                format!(
                    "{}[{item}]",
                    if self.all.keys().any(|name| self.name(name) == item) {
                        "Rows"
                    } else {
                        "list"
                    }
                )
            }
            _ => {
                let patterns = schema["patternProperties"].as_object().into_iter().flatten();
                let values = patterns.map(|(_, of)| of).next();
                format!(
                    "Entries[{}]",
                    union(self.hints(values.unwrap_or(&schema["additionalProperties"])))
                )
            }
        }
    }
}

/// Each type once, with `None` last.
fn union(hints: Vec<String>) -> String {
    let mut distinct: Vec<_> = indexmap::IndexSet::<String>::from_iter(hints).into_iter().collect();
    distinct.sort_by_key(|hint| hint == "None");
    distinct.join(" | ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_modules_are_those_of_the_library() {
        for (path, text) in super::modules() {
            let found = std::fs::read_to_string(&path).unwrap_or_default();
            assert!(found == text, "{} is stale; run `cargo xtask python-types`", path.display());
        }
    }
}
