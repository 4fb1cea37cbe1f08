//! What the first line of a KONECT list declares, as in `% asym positive`.

use super::columns::{Columns, Role};
use crate::error::Cause;

#[derive(Default)]
pub(super) struct Konect {
    pub is_undirected: bool,
    /// That of the third column.
    role: Option<Role>,
    /// The third column has signs or ratings, among which 0 is a value like any other.
    pub has_ratings: bool,
}

impl Konect {
    /// Nothing is declared for any other file.
    pub fn of(first_line: &str, width: usize) -> Result<Self, Cause> {
        let mut words = first_line.strip_prefix('%').unwrap_or_default().split_whitespace();
        let is_undirected = match words.next() {
            Some("bip") => return Err(Cause::KonectTwoMode),
            // Times come only after a weight.
            Some("sym" | "asym") if width < 4 => return Err(Cause::KonectUntimed),
            Some(format @ ("sym" | "asym")) => format == "sym",
            _ => return Ok(Self::default()),
        };
        let role = match words.next() {
            Some("dynamic") => Role::Change,
            Some("unweighted" | "positive" | "posweighted" | "multiposweighted") => Role::Weight,
            _ => Role::Skipped,
        };
        Ok(Self { is_undirected, has_ratings: role == Role::Skipped, role: Some(role) })
    }

    pub fn columns(&self) -> Option<Columns> {
        Columns::new(vec![Role::Source, Role::Target, self.role.clone()?, Role::Time])
    }
}
