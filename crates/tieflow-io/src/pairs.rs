//! Files with a value for ordered pairs of actors: waves of a network, and dyadic covariates.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use ndarray::Array2;
use tieflow_graph::{TieValue, Wave};

use crate::cell::{Code, is_word, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::roster::{Label, Roster};
use crate::table::Table;

/// Names for the first two columns of a list.
const LIST_HEADERS: [[&str; 2]; 4] =
    [["source", "target"], ["from", "to"], ["ego", "alter"], ["sender", "receiver"]];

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

enum Layout {
    /// The columns of a list. Without one for the value, each pair has 1.
    List {
        source: usize,
        target: usize,
        value: Option<usize>,
    },
    Matrix {
        has_header: bool,
        has_row_labels: bool,
    },
}

/// A labelled matrix, a bare matrix, or a `source,target` list.
pub struct PairFile {
    table: Table,
    layout: Layout,
}

impl PairFile {
    /// Reads a file and recognises its layout.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let table = Table::read(path)?;
        let layout = list_layout(&table).unwrap_or_else(|| matrix_layout(&table));
        let layout = layout.map_err(|cause| table.error(&table.rows[0], cause))?;
        Ok(Self { table, layout })
    }

    /// The file's own actors. A list has none, as it leaves out those without ties.
    pub fn roster(&self) -> Result<Roster, Error> {
        let path = &self.table.path;
        match (&self.layout, self.row_labels().or_else(|| self.column_labels())) {
            (Layout::List { .. }, _) => Err(Error::new(path, None, Cause::ListWithoutActors)),
            (_, Some(labels)) => Roster::of_ids(path, &labels),
            (_, None) => Ok(Roster::numbered(path, self.body().len())),
        }
    }

    /// The file as a wave of a network.
    pub fn wave(&self, roster: &Roster, codes: &TieCodes) -> Result<Wave, Error> {
        let cells =
            || self.body().iter().flat_map(|row| row.cells.iter().map(move |cell| (row, cell)));
        // The diagonal may be blank in any matrix.
        if let (Layout::Matrix { .. }, None) = (&self.layout, &codes.ties)
            && !cells().any(|(_, cell)| number(cell) == Some(0.0))
            && let Some((row, _)) =
                cells().filter(|(_, cell)| cell.is_empty()).nth(self.body().len())
        {
            return Err(self.table.error(row, Cause::BlankOrZero));
        }
        let mut wave = Wave::new(roster.actors.len());
        self.visit(roster, &codes.missing, |source, target, value| {
            match codes.meaning(value) {
                Some(TieValue::Observed(false)) => {}
                Some(meaning) => wave.set(source, target, meaning),
                None => {
                    let [from, to] =
                        [source, target].map(|actor| roster.actors.ids()[actor].clone());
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
    pub fn matrix(&self, roster: &Roster, missing: &[Code]) -> Result<Array2<f64>, Error> {
        let mut matrix = Array2::zeros((roster.actors.len(), roster.actors.len()));
        self.visit(roster, missing, |source, target, value| {
            matrix[[source, target]] = value.unwrap_or(f64::NAN);
            Ok(())
        })?;
        Ok(matrix)
    }

    /// Calls `visit` with the source, target and value of each pair off the diagonal.
    fn visit(
        &self,
        roster: &Roster,
        missing: &[Code],
        mut visit: impl FnMut(usize, usize, Option<f64>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        let (table, path) = (&self.table, &self.table.path);
        match self.layout {
            Layout::List { source, target, value } => {
                let mut seen = HashMap::new();
                for row in self.body() {
                    let actor =
                        |column: usize| roster.position(path, (&row.cells[column], row.line));
                    let (i, j) = (actor(source)?, actor(target)?);
                    let value =
                        value.map_or(Ok(Some(1.0)), |column| table.value(row, column, missing))?;
                    if *seen.entry((i, j)).or_insert(value) != value {
                        let [from, to] = [source, target].map(|column| row.cells[column].into());
                        return Err(table.error(row, Cause::ConflictingPair { from, to }));
                    }
                    if i != j {
                        visit(i, j, value).map_err(|cause| table.error(row, cause))?;
                    }
                }
            }
            Layout::Matrix { has_row_labels, .. } => {
                let (sources, targets) = self.matrix_actors(roster)?;
                for (row, &i) in self.body().iter().zip(&sources) {
                    for (column, &j) in
                        (usize::from(has_row_labels)..).zip(&targets).filter(|&(_, &j)| j != i)
                    {
                        let value = table.value(row, column, missing)?;
                        visit(i, j, value).map_err(|cause| table.error(row, cause))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The actor of each row and of each column. A side without ids follows the other.
    fn matrix_actors(&self, roster: &Roster) -> Result<(Vec<usize>, Vec<usize>), Error> {
        let (path, body) = (&self.table.path, self.body());
        let matched = |labels: Option<Vec<Label>>| {
            labels.map(|labels| roster.match_ids(path, &labels)).transpose()
        };
        let (sources, targets) = (matched(self.row_labels())?, matched(self.column_labels())?);
        let sources = match sources.or_else(|| targets.clone()) {
            Some(sources) => sources,
            None => roster.match_order(path, body[0].line, body.len())?,
        };
        Ok((sources.clone(), targets.unwrap_or(sources)))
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
        let prefix = if numeric_rows { "X" } else { "" };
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

fn list_layout(table: &Table) -> Option<Result<Layout, Cause>> {
    let header = &table.rows[0].cells;
    let column = |name: &str| header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
    let (source, target) =
        LIST_HEADERS.iter().find_map(|[from, to]| Some((column(from)?, column(to)?)))?;
    // A first column with no name holds row numbers.
    let mut others = (0..table.width)
        .filter(|&k| k != source && k != target && (k > 0 || !header[k].is_empty()));
    let layout = Layout::List { source, target, value: others.next() };
    Some(if others.next().is_none() { Ok(layout) } else { Err(Cause::ListColumns(table.width)) })
}

fn matrix_layout(table: &Table) -> Result<Layout, Cause> {
    let (first, rows, width) = (&table.rows[0], table.rows.len(), table.width);
    let rest = || first.cells.iter().skip(1);
    // Ids that are numbers show by being whole and distinct, and by their corner or the rows.
    let numeric_ids = width > 3
        && rest().collect::<HashSet<_>>().len() + 1 == width
        && rest().all(|cell| number(cell).is_some_and(|id| id.fract() == 0.0))
        && (number(&first.cells[0]).is_none()
            || rows == width + 1
            || width > 5 && rest().eq(table.rows[1..].iter().map(|row| &row.cells[0])));
    let has_header = table.short_header || rest().any(is_word) || numeric_ids;
    let body = &table.rows[usize::from(has_header)..];
    let has_row_labels = table.short_header
        || has_header && first.cells[0].is_empty()
        || width == body.len() + 1 && (has_header || body.iter().all(|row| is_word(&row.cells[0])));
    let columns = width - usize::from(has_row_labels);
    if body.len() != columns || columns == 0 {
        return Err(Cause::NotSquare { rows: body.len(), columns });
    }
    Ok(Layout::Matrix { has_header, has_row_labels })
}
