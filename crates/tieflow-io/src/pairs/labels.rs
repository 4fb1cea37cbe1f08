//! Whose the rows and columns of a matrix are.

use std::collections::{HashMap, HashSet};

use super::layout::{CODES, Layout};
use super::{Ends, PairFile, nodes};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::roster::{Label, Roster};
use crate::sheet::graph::Sides;

impl PairFile {
    /// The actor of each row and of each column. A side without ids follows the other, if
    /// both are actors.
    pub(super) fn matrix_actors(&self, ends: Ends) -> Result<[Vec<usize>; 2], Error> {
        let (path, body) = (&self.table.path, self.body());
        let matched = |axis, roster: &Roster, labels: Option<Vec<Label>>| match self.sides() {
            Some(sides) => nodes::actors(path, sides, axis, roster),
            None => labels.map(|labels| roster.match_ids(path, &labels)).transpose(),
        };
        let sources = matched(0, ends.actors, self.row_labels())?;
        let targets = matched(1, ends.targets(), self.column_labels())?;
        let (sources, targets) = match ends.nodes {
            None => (sources.clone().or(targets.clone()), targets.or(sources)),
            Some(_) => (sources, targets),
        };
        if sources.is_none()
            && self.two_mode
            && self.sides().is_none()
            && let Some(column) = self.column_of_ids(ends.actors)
        {
            return Err(self.table.error(&self.table.rows[0], Cause::LateIds(column + 1)));
        }
        let ([rows, columns], line) = (self.size(), body.first().map_or(0, |row| row.line));
        Ok([
            sources.map_or_else(|| ends.actors.match_order(path, line, rows), Ok)?,
            targets.map_or_else(|| ends.targets().match_order(path, line, columns), Ok)?,
        ])
    }

    /// The column of a matrix that has each actor once, and so is no node's. Any labels count as one.
    fn column_of_ids(&self, roster: &Roster) -> Option<usize> {
        let [rows, columns] = self.size();
        let has_ids = |&column: &usize| {
            let mut seen = HashSet::new();
            let mut actors = (0..rows).map(|row| roster.actors.position(&self.cell(row, column)));
            actors.all(|actor| actor.is_some_and(|actor| seen.insert(actor)))
        };
        let found = (0..columns).filter(|_| roster.has_ids && rows > CODES).find(has_ids);
        found.map(|column| column + self.table.width - columns)
    }

    pub(super) fn sides(&self) -> Option<&Sides> {
        self.table.known.sides.as_deref()
    }

    /// The rows and columns of a matrix or graph; zeros for a list.
    pub(crate) fn size(&self) -> [usize; 2] {
        match (self.sides(), &self.layout) {
            (Some(sides), _) => [sides.rows.count, sides.targets().count],
            (None, &Layout::Matrix { has_row_labels, .. }) => {
                [self.body().len(), self.table.width - usize::from(has_row_labels)]
            }
            (None, Layout::List(_)) => [0, 0],
        }
    }

    pub(super) fn body(&self) -> &[Row] {
        let is_bare = matches!(self.layout, Layout::Matrix { has_header: false, .. });
        &self.table.rows[usize::from(!is_bare)..]
    }

    pub(super) fn row_labels(&self) -> Option<Vec<Label<'_>>> {
        let Layout::Matrix { has_row_labels: true, .. } = self.layout else {
            return self.sides()?.rows.ids.as_deref().map(nodes::labels);
        };
        let labels: Vec<_> = self.body().iter().map(|row| (&row.cells[0], row.line)).collect();
        // R numbers the rows of a matrix that has no names.
        (!(self.has_default_header() && are_numbered(&labels, ""))).then_some(labels)
    }

    fn header(&self) -> Option<Vec<Label<'_>>> {
        let Layout::Matrix { has_header: true, has_row_labels } = self.layout else { return None };
        let header = &self.table.rows[0];
        Some(
            header
                .cells
                .iter()
                .skip(usize::from(has_row_labels))
                .map(|id| (id, header.line))
                .collect(),
        )
    }

    /// Whether the header is the `V1`, `V2`, ... that R gives a matrix with no column names.
    fn has_default_header(&self) -> bool {
        let own_ids = |header: &[Label]| self.body().iter().any(|row| row.cells[0] == *header[0].0);
        self.header().is_some_and(|header| are_numbered(&header, "V") && !own_ids(&header))
    }

    pub(super) fn column_labels<'a>(&'a self) -> Option<Vec<Label<'a>>> {
        if let Some(sides) = self.sides() {
            return sides.targets().ids.as_deref().map(nodes::labels);
        }
        let header = self.header().filter(|_| !self.has_default_header())?;
        let rows = self.row_labels().filter(|_| !self.two_mode).unwrap_or_default();
        // R and Stata change the names of columns, but not those of rows.
        let mut ids = HashMap::new();
        for &(id, _) in &rows {
            ids.extend([(name_in_r(id), id), (format!("_{id}"), id)]);
        }
        ids.extend(rows.iter().map(|&(id, _)| (id.to_owned(), id)));
        let restored = |(name, line): Label<'a>| (ids.get(name).copied().unwrap_or(name), line);
        Some(header.into_iter().map(restored).collect())
    }
}

/// What R's `make.names` makes of an id that heads a column of a data frame: `Anne.Marie`, `X12`.
fn name_in_r(id: &str) -> String {
    let prefix = if id.starts_with(|c: char| c.is_alphabetic() || c == '.') { "" } else { "X" };
    prefix.to_owned() + &id.replace(|c: char| !c.is_alphanumeric() && c != '_', ".")
}

fn are_numbered(labels: &[Label], prefix: &str) -> bool {
    (1..).zip(labels).all(|(k, (id, _)): (usize, _)| *id == format!("{prefix}{k}"))
}
