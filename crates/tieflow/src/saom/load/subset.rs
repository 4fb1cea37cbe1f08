//! The actors whom `[subset]` keeps.

use std::collections::HashSet;

use tieflow_io::{ActorTable, Choice, Code, ColumnName};
use toml::Spanned;

use crate::error::{Error, ModelFileError};
use crate::saom::attributes::Tables;

/// The key that lists the columns in which a missing value leaves an actor out.
const DROP_MISSING: &str = "drop_missing";

impl Tables<'_> {
    /// The actors who have one of the listed values in each column of `subset`.
    pub(super) fn subset(&self) -> Result<Vec<usize>, Error> {
        let subset = &self.loader.file.schema.subset;
        let mut kept: Vec<_> = (0..self.roster.actors.len()).collect();
        let mut undecided = Vec::new();
        for (column, values) in subset.iter().filter(|(key, _)| key.as_ref() != DROP_MISSING) {
            if self.actors.is_none() {
                return self.refuse(column, ModelFileError::NeedsActors("subset"));
            }
            let name = ColumnName::Name(column.as_ref().clone());
            let columns = Spanned::new(column.span(), vec![name.clone()]);
            let choices = self.read(column, None, Some(&columns), |table, _| {
                table.choices(&name, self.roster, values)
            })?;
            if self.loader.group == 0
                && let Some(value) = self.unused(&name, values, &choices)
            {
                let (name, value) = (column.as_ref().clone(), value.to_string());
                return self.refuse(column, ModelFileError::EmptySubset { column: name, value });
            }
            let mut dropping = subset.get(DROP_MISSING).into_iter().flatten();
            let drops = dropping.any(|own| own.matches(column.as_ref()));
            kept.retain(|&i| {
                choices[i] != Choice::Other && !(drops && choices[i] == Choice::Missing)
            });
            undecided.push((column, choices));
        }
        // A missing value matters only to an actor whom no other column leaves out.
        for (column, choices) in undecided {
            if let Some(&actor) = kept.iter().find(|&&actor| choices[actor] == Choice::Missing) {
                let (id, name) = (self.roster.actors.ids()[actor].clone(), column.as_ref().clone());
                return self.refuse(column, ModelFileError::BlankSubset { id, column: name });
            }
        }
        Ok(kept)
    }

    /// A value that no actor has: neither among the first group's `choices`, nor in a later group.
    /// A group that cannot be read may have any value, and is refused in its turn.
    fn unused<'v>(
        &self,
        column: &ColumnName,
        values: &'v [Code],
        choices: &[Choice],
    ) -> Option<&'v Code> {
        let mut used: HashSet<_> = choices.iter().copied().collect();
        if let Some(file) = &self.loader.file.schema.actors {
            for group in 1..self.loader.group_count() {
                let table = self.loader.open_in(group, file, ActorTable::read_with_ids).ok()?;
                used.extend(table.choices(column, &table.roster().ok()?, values).ok()?);
            }
        }
        // Of two ways to write one value, the first is the one that is chosen.
        let first_alike = |value: &Code| values.iter().position(|v| v.matches(&value.to_string()));
        values
            .iter()
            .find(|value| first_alike(value).is_none_or(|k| !used.contains(&Choice::Listed(k))))
    }
}
