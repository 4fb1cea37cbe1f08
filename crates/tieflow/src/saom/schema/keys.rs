//! The keys that each table of a model file may have.

use tieflow_graph::Suggestion;
use toml::de::DeTable;

use super::{FUNCTIONS, Fault};
use crate::error::ModelFileError;

/// The keys of one kind of table.
struct Keys(&'static [&'static str]);

const TOP: Keys = Keys(&[
    "actors",
    "store",
    "groups",
    "wave_column",
    "wave_order",
    "subset",
    "composition",
    "changes",
    "network",
    "behavior",
    "covariate",
    "dyadic",
    "estimation",
]);
const TABLES: [(&str, Keys); 3] = [
    ("estimation", Keys(&["method"])),
    ("composition", Keys(&["file", "joins", "leaves"])),
    ("changes", Keys(&["file", "times", "date_format"])),
];
const VARIABLES: [(&str, Keys); 4] = [
    (
        "network",
        Keys(&[
            "waves",
            "events",
            "cuts",
            "columns",
            "date_format",
            "id_case",
            "id_separator",
            "unknown_ids",
            "min_duration",
            "nominations",
            "nobody",
            "responded",
            "non_respondents",
            "missing",
            "ties",
            "two_mode",
            "nodes",
            "tie_rule",
            "max_degree",
        ]),
    ),
    ("behavior", Keys(&["file", "columns", "missing", "valid"])),
    (
        "covariate",
        Keys(&[
            "file",
            "columns",
            "missing",
            "valid",
            "codes",
            "by_group",
            "second_mode",
            "centered",
        ]),
    ),
    ("dyadic", Keys(&["waves", "missing", "valid", "second_mode", "centered"])),
];

impl Keys {
    fn check(&self, table: &DeTable, has_effects: bool) -> Result<(), Fault> {
        let functions = FUNCTIONS.iter().map(|(key, _)| key).filter(|_| has_effects);
        let known: Vec<_> = self.0.iter().chain(functions).copied().collect();
        let Some(key) = table.keys().find(|key| !known.contains(&key.as_ref().as_ref())) else {
            return Ok(());
        };
        let nearest = Suggestion::nearest(key.as_ref(), known);
        Err((
            Some(key.span().start),
            ModelFileError::UnknownKey { key: key.as_ref().to_string(), nearest }.into(),
        ))
    }
}

/// Refuses the first unknown key.
pub(super) fn check(document: &DeTable) -> Result<(), Fault> {
    let table = |key: &str| document.get(key).and_then(|value| value.as_ref().as_table());
    TOP.check(document, false)?;
    for (name, keys) in &TABLES {
        table(name).map_or(Ok(()), |table| keys.check(table, false))?;
    }
    for (kind, keys) in &VARIABLES {
        for (name, variable) in table(kind).into_iter().flatten() {
            let unnamed = || {
                let hint = format!("a variable needs a name, as in `[{kind}.NAME]`");
                (Some(name.span().start), ModelFileError::Syntax(hint).into())
            };
            let has_effects = matches!(*kind, "network" | "behavior");
            keys.check(variable.as_ref().as_table().ok_or_else(unnamed)?, has_effects)?;
        }
    }
    Ok(())
}
