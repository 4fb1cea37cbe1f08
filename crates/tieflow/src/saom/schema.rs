//! The tables and keys of a model file.

use indexmap::IndexMap;
use serde::Deserialize;
use tieflow_graph::Suggestion;
use tieflow_io::{Code, ColumnName};
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use crate::error::ModelFileError;

pub(super) type Name = Spanned<String>;

#[derive(Deserialize)]
pub(super) struct Schema {
    pub actors: Option<Name>,
    pub store: Option<Name>,
    #[serde(default)]
    pub network: IndexMap<Name, NetworkTable>,
    #[serde(default)]
    pub behavior: IndexMap<Name, ActorVariable>,
    #[serde(default)]
    pub covariate: IndexMap<Name, ActorVariable>,
    #[serde(default)]
    pub dyadic: IndexMap<Name, DyadicTable>,
    #[serde(default)]
    pub estimation: Estimation,
}

#[derive(Deserialize)]
pub(super) struct NetworkTable {
    #[serde(default)]
    pub waves: Vec<Name>,
    pub events: Option<Name>,
    pub cuts: Option<Spanned<Vec<toml::Value>>>,
    pub columns: Option<Name>,
    pub date_format: Option<String>,
    #[serde(default)]
    pub effects: Vec<Name>,
    #[serde(default)]
    pub missing: Vec<Code>,
    pub ties: Option<Vec<f64>>,
}

/// A behaviour or, without effects, a covariate.
#[derive(Deserialize)]
pub(super) struct ActorVariable {
    pub file: Option<Name>,
    pub columns: Option<Spanned<Vec<ColumnName>>>,
    #[serde(default)]
    pub missing: Vec<Code>,
    #[serde(default)]
    pub effects: Vec<Name>,
}

#[derive(Deserialize)]
pub(super) struct DyadicTable {
    pub waves: Vec<Name>,
    #[serde(default)]
    pub missing: Vec<Code>,
}

#[derive(Default, Deserialize)]
pub(super) struct Estimation {
    pub method: Option<Name>,
}

/// The keys of one kind of table.
struct Keys {
    known: &'static [&'static str],
    /// Keys for models that cannot be run yet, which must never be passed over.
    reserved: &'static [&'static str],
}

const TOP: Keys = Keys {
    known: &["actors", "store", "network", "behavior", "covariate", "dyadic", "estimation"],
    reserved: &["groups"],
};
const ESTIMATION: Keys = Keys { known: &["method"], reserved: &[] };
const VARIABLES: [(&str, Keys); 4] = [
    (
        "network",
        Keys {
            known: &[
                "waves",
                "events",
                "cuts",
                "columns",
                "date_format",
                "effects",
                "missing",
                "ties",
            ],
            reserved: &["endowment", "creation", "rate", "max_degree", "two_mode", "tie_rule"],
        },
    ),
    (
        "behavior",
        Keys {
            known: &["file", "columns", "missing", "effects"],
            reserved: &["endowment", "creation", "rate"],
        },
    ),
    ("covariate", Keys { known: &["file", "columns", "missing"], reserved: &[] }),
    ("dyadic", Keys { known: &["waves", "missing"], reserved: &[] }),
];

/// A fault, and its byte offset in the file.
pub(super) type Fault = (Option<usize>, ModelFileError);

impl Keys {
    fn check(&self, table: &DeTable) -> Result<(), Fault> {
        let Some(key) = table.keys().find(|key| !self.known.contains(&key.as_ref().as_ref()))
        else {
            return Ok(());
        };
        let name = key.as_ref().to_string();
        let cause = if self.reserved.contains(&name.as_str()) {
            ModelFileError::NotImplemented(name)
        } else {
            let nearest = Suggestion::nearest(&name, self.known.iter().chain(self.reserved));
            ModelFileError::UnknownKey { key: name, nearest }
        };
        Err((Some(key.span().start), cause))
    }
}

impl Schema {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let syntax = |error: toml::de::Error| {
            (error.span().map(|span| span.start), ModelFileError::Syntax(error.message().into()))
        };
        let document = DeTable::parse(text).map_err(syntax)?;
        let table =
            |key: &str| document.as_ref().get(key).and_then(|value| value.as_ref().as_table());
        TOP.check(document.as_ref())?;
        table("estimation").map_or(Ok(()), |table| ESTIMATION.check(table))?;
        for (kind, keys) in &VARIABLES {
            for (name, variable) in table(kind).into_iter().flatten() {
                let unnamed = || {
                    let hint = format!("a variable needs a name, as in `[{kind}.NAME]`");
                    (Some(name.span().start), ModelFileError::Syntax(hint))
                };
                keys.check(variable.as_ref().as_table().ok_or_else(unnamed)?)?;
            }
        }
        Self::deserialize(Deserializer::from(document)).map_err(syntax)
    }
}
