//! Files with a value for ordered pairs of actors: waves of a network, and dyadic covariates.

use std::collections::HashMap;
use std::path::Path;

use ndarray::Array2;
use tieflow_graph::{Digraph, TieValue, Wave};

use crate::cell::{Code, is_word, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::pair_layout::{Layout, list_layout, matrix_layout, rectangle_layout};
use crate::roster::{Label, Roster};
use crate::table::Table;

/// How the numbers in a wave are to be read. 10 is always a structural zero and 11 a structural
/// one, unless they are listed here.
#[derive(Clone, Debug, Default)]
pub struct TieCodes {
    /// The codes for missing.
    pub missing: Vec<Code>,
    /// The codes for a tie, in which case every other is no tie. By default they are 1 and 0.
    pub ties: Option<Vec<f64>>,
}

impl TieCodes {
    /// What a number means, unless it is unexpected; `None` is a missing number.
    pub fn meaning(&self, code: Option<f64>) -> Option<TieValue> {
        let Some(code) = code else { return Some(TieValue::Missing) };
        match &self.ties {
            Some(ties) if ties.contains(&code) => Some(TieValue::Observed(true)),
            _ if code == 10.0 || code == 11.0 => Some(TieValue::Structural(code == 11.0)),
            Some(_) => Some(TieValue::Observed(false)),
            None => (code == 0.0 || code == 1.0).then_some(TieValue::Observed(code == 1.0)),
        }
    }
}

/// Every tie variable that is not an observed absence, as source, target and default code; `None`
/// is missing.
pub fn coded_ties(wave: &Wave) -> impl Iterator<Item = (usize, usize, Option<i32>)> + '_ {
    let free_ties = wave.ties().ties().filter(|&(i, j)| !wave.structural().has_tie(i, j));
    let code = |(i, j)| match wave.get(i, j) {
        TieValue::Observed(present) => (i, j, Some(i32::from(present))),
        TieValue::Structural(present) => (i, j, Some(10 + i32::from(present))),
        TieValue::Missing => (i, j, None),
    };
    free_ties.chain(wave.structural().ties()).chain(wave.missing().ties()).map(code)
}

/// Whom the pairs of a file are between.
#[derive(Clone, Copy)]
pub struct Ends<'a> {
    /// The sources.
    pub actors: &'a Roster,
    /// The targets, if they are not the actors.
    pub nodes: Option<&'a Roster>,
}

impl<'a> From<&'a Roster> for Ends<'a> {
    fn from(actors: &'a Roster) -> Self {
        Self { actors, nodes: None }
    }
}

impl Ends<'_> {
    fn targets(&self) -> &Roster {
        self.nodes.unwrap_or(self.actors)
    }

    fn is_loop(&self, source: usize, target: usize) -> bool {
        source == target && self.nodes.is_none()
    }
}

/// A labelled matrix, a bare matrix, or a `source,target` list.
pub struct PairFile {
    table: Table,
    layout: Layout,
    two_mode: bool,
}

impl PairFile {
    /// Reads a file and recognises its layout.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::read_as(path, false)
    }

    /// Reads a file whose targets are other nodes than the actors.
    pub fn read_two_mode(path: &Path) -> Result<Self, Error> {
        Self::read_as(path, true)
    }

    fn read_as(path: &Path, two_mode: bool) -> Result<Self, Error> {
        let table = Table::read(path)?;
        let matrix = if two_mode { rectangle_layout } else { matrix_layout };
        let layout = list_layout(&table).unwrap_or_else(|| matrix(&table));
        let layout = layout.map_err(|cause| table.error(&table.rows[0], cause))?;
        Ok(Self { table, layout, two_mode })
    }

    /// The file's own actors. A list has none, as it leaves out those without ties.
    pub fn roster(&self) -> Result<Roster, Error> {
        let path = &self.table.path;
        match (
            &self.layout,
            self.row_labels().or_else(|| self.column_labels().filter(|_| !self.two_mode)),
        ) {
            (Layout::List { .. }, _) => Err(Error::new(path, None, Cause::ListWithoutActors)),
            (_, Some(labels)) => Roster::of_ids(path, &labels),
            (_, None) => Ok(Roster::numbered(path, self.body().len())),
        }
    }

    /// The nodes of a two-mode matrix's columns.
    pub fn nodes(&self) -> Result<Roster, Error> {
        let path = &self.table.path;
        match (&self.layout, self.column_labels()) {
            (Layout::List { .. }, _) => Err(Error::new(path, None, Cause::ListWithoutNodes)),
            (_, Some(labels)) => Roster::of_ids(path, &labels),
            (_, None) => Ok(Roster::numbered(path, self.column_count())),
        }
    }

    fn column_count(&self) -> usize {
        self.table.width
            - usize::from(matches!(self.layout, Layout::Matrix { has_row_labels: true, .. }))
    }

    /// The file as a wave of a network.
    pub fn wave<'a>(&self, ends: impl Into<Ends<'a>>, codes: &TieCodes) -> Result<Wave, Error> {
        let ends = ends.into();
        let cells =
            || self.body().iter().flat_map(|row| row.cells.iter().map(move |cell| (row, cell)));
        // The diagonal may be blank in any matrix, and the corner too.
        if let (Layout::Matrix { .. }, None) = (&self.layout, &codes.ties)
            && !cells().any(|(_, cell)| number(cell) == Some(0.0))
            && let Some((row, _)) = cells()
                .filter(|(_, cell)| cell.is_empty())
                .nth(if self.two_mode { 1 } else { self.body().len() })
        {
            return Err(self.table.error(row, Cause::BlankOrZero));
        }
        let actors = ends.actors.actors.len();
        let mut wave = match ends.nodes {
            Some(nodes) => Digraph::two_mode(actors, nodes.actors.len()).into(),
            None => Wave::new(actors),
        };
        self.visit(ends, &codes.missing, |source, target, value| {
            match codes.meaning(value) {
                Some(TieValue::Observed(false)) => {}
                Some(meaning) => wave.set(source, target, meaning),
                None => {
                    let from = ends.actors.actors.ids()[source].clone();
                    let to = ends.targets().actors.ids()[target].clone();
                    return Err(Cause::TieCode {
                        code: value.unwrap_or_default().to_string(),
                        from,
                        to,
                    });
                }
            }
            Ok(())
        })?;
        Ok(wave)
    }

    /// The file as a dyadic covariate, with NaN for missing. A pair that a list leaves out is 0.
    pub fn matrix<'a>(
        &self,
        ends: impl Into<Ends<'a>>,
        missing: &[Code],
    ) -> Result<Array2<f64>, Error> {
        let ends = ends.into();
        let mut matrix = Array2::zeros((ends.actors.actors.len(), ends.targets().actors.len()));
        self.visit(ends, missing, |source, target, value| {
            matrix[[source, target]] = value.unwrap_or(f64::NAN);
            Ok(())
        })?;
        Ok(matrix)
    }

    /// Calls `visit` with the source, target and value of each pair that is not a loop.
    fn visit(
        &self,
        ends: Ends,
        missing: &[Code],
        mut visit: impl FnMut(usize, usize, Option<f64>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        let (table, path) = (&self.table, &self.table.path);
        match self.layout {
            Layout::List { source, target, value } => {
                let mut seen = HashMap::new();
                for row in self.body() {
                    let find = |roster: &Roster, column: usize| {
                        roster.position(path, (&row.cells[column], row.line))
                    };
                    let (i, j) = (find(ends.actors, source)?, find(ends.targets(), target)?);
                    let value =
                        value.map_or(Ok(Some(1.0)), |column| table.value(row, column, missing))?;
                    if *seen.entry((i, j)).or_insert(value) != value {
                        let [from, to] = [source, target].map(|column| row.cells[column].into());
                        return Err(table.error(row, Cause::ConflictingPair { from, to }));
                    }
                    if !ends.is_loop(i, j) {
                        visit(i, j, value).map_err(|cause| table.error(row, cause))?;
                    }
                }
            }
            Layout::Matrix { has_row_labels, .. } => {
                let (sources, targets) = self.matrix_actors(ends)?;
                for (row, &i) in self.body().iter().zip(&sources) {
                    for (column, &j) in (usize::from(has_row_labels)..)
                        .zip(&targets)
                        .filter(|&(_, &j)| !ends.is_loop(i, j))
                    {
                        let value = table.value(row, column, missing)?;
                        visit(i, j, value).map_err(|cause| table.error(row, cause))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The actor of each row and of each column. A side without ids follows the other, if
    /// both are actors.
    fn matrix_actors(&self, ends: Ends) -> Result<(Vec<usize>, Vec<usize>), Error> {
        let (path, body) = (&self.table.path, self.body());
        let matched = |roster: &Roster, labels: Option<Vec<Label>>| {
            labels.map(|labels| roster.match_ids(path, &labels)).transpose()
        };
        let sources = matched(ends.actors, self.row_labels())?;
        let targets = matched(ends.targets(), self.column_labels())?;
        let (sources, targets) = match ends.nodes {
            None => (sources.clone().or(targets.clone()), targets.or(sources)),
            Some(_) => (sources, targets),
        };
        let in_order = |roster: &Roster, count| roster.match_order(path, body[0].line, count);
        Ok((
            sources.map_or_else(|| in_order(ends.actors, body.len()), Ok)?,
            targets.map_or_else(|| in_order(ends.targets(), self.column_count()), Ok)?,
        ))
    }

    fn body(&self) -> &[Row] {
        let is_bare = matches!(self.layout, Layout::Matrix { has_header: false, .. });
        &self.table.rows[usize::from(!is_bare)..]
    }

    fn row_labels(&self) -> Option<Vec<Label<'_>>> {
        let Layout::Matrix { has_row_labels: true, .. } = self.layout else { return None };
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

    fn column_labels(&self) -> Option<Vec<Label<'_>>> {
        let header = self.header().filter(|_| !self.has_default_header())?;
        // R puts an X before a column name that is a number.
        let numeric_rows =
            self.row_labels().is_some_and(|rows| rows.iter().all(|(id, _)| !is_word(id)));
        let prefix = if numeric_rows && !self.two_mode { "X" } else { "" };
        Some(
            header
                .into_iter()
                .map(|(id, line)| (id.strip_prefix(prefix).unwrap_or(id), line))
                .collect(),
        )
    }
}

fn are_numbered(labels: &[Label], prefix: &str) -> bool {
    (1..).zip(labels).all(|(k, (id, _)): (usize, _)| *id == format!("{prefix}{k}"))
}
