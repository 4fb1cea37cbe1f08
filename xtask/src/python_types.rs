//! Python's annotations of results and keywords, from the library's schemas.

use std::collections::BTreeSet;

use serde_json::Value;
use tieflow::commands::{DEFINITIONS, Definition, Kind};

use crate::generated::{Files, Schemas, alternatives, list};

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

/// A module for each family of commands.
pub fn modules() -> Files {
    let folder = crate::paths::workspace("crates/tieflow-py/python/tieflow/_types");
    let family = |definition: &Definition| definition.name.split(' ').next().unwrap_or_default();
    let module = |definitions: &[Definition]| {
        let family = family(&definitions[0]);
        let module = Module { family, schemas: Schemas::new(definitions) };
        let records =
            module.schemas.named.iter().filter_map(|(name, schema)| module.class(name, schema));
        let classes: String = definitions.iter().map(keywords).chain(records).collect();
        let parts = module.parts().join(", ");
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
            Kind::Texts if keyword.name == "levels" => {
                "str | list[int] | list[float] | range".into()
            }
            Kind::Texts => "str | list[str] | tuple[str, ...]".into(),
        };
        class += &format!("    {}: {hint} | None\n", attribute(&keyword.name));
    }
    class + "    out: File | None\n"
}

/// The types of a family of commands.
struct Module {
    family: &'static str,
    schemas: Schemas,
}

impl Module {
    fn name<'a>(&self, rust: &'a str) -> &'a str {
        NAMES.iter().find(|own| (own.0, own.1) == (self.family, rust)).map_or(rust, |own| own.2)
    }

    /// The classes of the parts of results, quoted. The public modules offer them.
    fn parts(&self) -> Vec<String> {
        let text = Value::from(self.schemas.named.clone()).to_string();
        let is_part = |name: &str| text.contains(&format!("/{name}\""));
        let parts =
            self.schemas.named.iter().filter(|(name, of)| self.is_class(of) && is_part(name));
        let names: BTreeSet<_> = parts.map(|(name, _)| self.name(name)).collect();
        names.into_iter().map(|name| format!("{name:?}")).collect()
    }

    fn is_class(&self, schema: &Value) -> bool {
        let is_named = |choice| self.schemas.referred(choice).is_some() || choice["type"] == "null";
        let is_union = schema["properties"].is_null()
            && alternatives(schema).next().is_some()
            && alternatives(schema).all(is_named);
        !is_union
            && schema["patternProperties"].is_null()
            && !self.schemas.fields(schema).is_empty()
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
        let mut fields = self.schemas.fields(schema);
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
        if let Some((name, referred)) = self.schemas.referred(schema) {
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
                    if self.schemas.named.keys().any(|name| self.name(name) == item) {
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
        crate::generated::assert_current(super::modules(), "python-types");
    }
}
