//! Files with a value for ordered pairs of actors: waves of a network, and dyadic covariates.

mod columns;
mod halves;
mod labels;
mod layout;
mod list;
mod nodes;
mod open;
mod summary;
mod totals;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use ndarray::Array2;
use tieflow_graph::{Digraph, PairValues, TieCodes, TieValue, Ties, Wave};

pub use self::columns::{ListColumns, Repeats};
use self::halves::{ACTORS_TO_TELL, Square};
use self::layout::Layout;
pub(crate) use self::layout::is_list;
use crate::cell::{is_summary, number, number_text};
use crate::codebook::{Codebook, Numbers};
use crate::error::{Cause, Error};
use crate::long::WaveLabel;
use crate::roster::Roster;
use crate::suspect_codes::Frequencies;
use crate::table::Table;
use crate::{cancel, limits};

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
    pub(crate) fn empty_wave(&self) -> Wave {
        match self.nodes {
            Some(nodes) => Digraph::two_mode(self.actors.actors.len(), nodes.actors.len()).into(),
            None => Wave::new(self.actors.actors.len()),
        }
    }

    pub(crate) fn targets(&self) -> &Roster {
        self.nodes.unwrap_or(self.actors)
    }

    fn is_loop(&self, source: usize, target: usize) -> bool {
        source == target && self.nodes.is_none()
    }
}

/// Takes the source, target and value of a pair.
trait Visit: FnMut(usize, usize, Option<f64>) -> Result<(), Cause> {}
impl<F: FnMut(usize, usize, Option<f64>) -> Result<(), Cause>> Visit for F {}

/// What is made of the values of pairs.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// They say whether there is a tie.
    Binary,
    /// Some of them stand for a tie.
    Codes,
    /// Their size matters.
    Amounts,
}

/// A labelled matrix, a bare matrix, a `source,target` list, or a graph.
pub struct PairFile {
    table: Table,
    /// Those of a typed matrix. The table then has only its labels.
    numbers: Option<Arc<Array2<f64>>>,
    layout: Layout,
    label: Option<WaveLabel>,
    two_mode: bool,
    undirected: bool,
    list: ListColumns,
    /// It is SIENA's list, which has no header.
    is_numbered: bool,
}

impl PairFile {
    /// The wave of a long table that this is.
    pub fn wave_label(&self) -> Option<&WaveLabel> {
        self.label.as_ref()
    }

    /// Says whether the file belongs to an undirected network. A wave may then list each pair once,
    /// and a dyadic covariate that does so is ambiguous.
    #[must_use]
    pub fn undirected(self, undirected: bool) -> Self {
        Self { undirected: undirected && !self.two_mode, ..self }
    }

    /// Says what the columns of a list are, or the attributes of a graph's edges.
    #[must_use]
    pub fn with_columns(self, list: ListColumns) -> Self {
        Self { list, ..self }
    }

    /// The file, or the sheet or object in it.
    pub fn path(&self) -> &Path {
        &self.table.path
    }

    /// Whether it is a list, which does not show the actors without ties.
    pub fn is_list(&self) -> bool {
        matches!(self.layout, Layout::List(_))
            && self.sides().is_none_or(|own| own.rows.is_partial())
    }

    /// Whether it is a list without a row, as an export that failed leaves one.
    pub fn is_empty(&self) -> bool {
        self.is_list() && self.body().iter().all(|row| row.is_empty())
    }

    /// The file's own actors. A list has none, as it leaves out those without ties.
    pub fn roster(&self) -> Result<Roster, Error> {
        let path = &self.table.path;
        match (
            &self.layout,
            self.row_labels().or_else(|| self.column_labels().filter(|_| !self.two_mode)),
        ) {
            (Layout::List(_), _) if self.sides().is_none_or(|sides| sides.rows.is_partial()) => {
                Err(Error::new(path, None, Cause::ListWithoutActors))
            }
            (_, Some(labels)) => Roster::of_ids(path, &labels),
            (_, None) => Ok(Roster::numbered(path, self.size()[0])),
        }
    }

    /// The nodes of a two-mode matrix's columns.
    pub fn nodes(&self) -> Result<Roster, Error> {
        let path = &self.table.path;
        match (&self.layout, self.column_labels()) {
            (Layout::List(_), _)
                if self.sides().is_none_or(|sides| sides.targets().is_partial()) =>
            {
                Err(Error::new(path, None, Cause::ListWithoutNodes))
            }
            (_, Some(labels)) => match labels.iter().find(|(id, _)| is_summary(id)) {
                Some(&(id, line)) => Err(Error::new(path, line, Cause::Summary(id.into()))),
                None => Roster::of_ids(path, &labels),
            },
            (_, None) => Ok(Roster::numbered(path, self.size()[1])),
        }
    }

    /// The file as a wave of a network in the usual codes: 0, 1, 10, 11 and `NA`.
    pub fn wave<'a>(&self, ends: impl Into<Ends<'a>>) -> Result<Wave, Error> {
        Ok(self.coded_wave(ends.into(), &Codebook::default(), &TieCodes::default())?.0)
    }

    /// The file as a wave of a network, with the numbers other than 0 that were no structural codes.
    pub fn coded_wave(
        &self,
        ends: Ends,
        codebook: &Codebook,
        codes: &TieCodes,
    ) -> Result<(Wave, Frequencies), Error> {
        let [rows, columns] = self.size();
        let cells = || (0..rows).flat_map(|r| (0..columns).map(move |c| (r, self.cell(r, c))));
        // The diagonal may be blank in any matrix.
        if let (Layout::Matrix { .. }, Ties::One) = (&self.layout, &codes.ties)
            && codebook.codes.is_empty()
            && !cells().any(|(_, cell)| number(&cell) == Some(0.0))
            && let Some((r, _)) = cells()
                .filter(|(_, cell)| cell.is_empty())
                .nth(if self.two_mode { 1 } else { rows })
        {
            return Err(self.table.error(&self.body()[r], Cause::BlankOrZero));
        }
        let (mut wave, mut numbers) = (ends.empty_wave(), Frequencies::default());
        let values = match codes.ties {
            Ties::One => Use::Binary,
            Ties::Listed(_) => Use::Codes,
            Ties::From(_) => Use::Amounts,
        };
        let mut set = |source: usize, target: usize, value: Option<f64>| {
            numbers.extend(value.filter(|&number| number != 0.0 && values != Use::Binary));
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
        };
        let is_one_way = self.visit(ends, codebook, values, &mut set)?;
        if is_one_way && self.undirected && matches!(self.layout, Layout::List(_)) {
            self.visit(ends, codebook, values, |source, target, value| set(target, source, value))?;
        }
        if codes.is_structure_open(numbers.values().into_iter()) {
            return Err(Error::new(&self.table.path, None, Cause::TenOrStructural));
        }
        numbers.retain(|code| !matches!(codes.meaning(Some(code)), Some(TieValue::Structural(_))));
        Ok((wave, numbers))
    }

    /// The file as a dyadic covariate, with NaN for missing. A pair that a list leaves out is 0.
    pub fn matrix<'a>(
        &self,
        ends: impl Into<Ends<'a>>,
        codebook: &Codebook,
    ) -> Result<PairValues, Error> {
        let ends = ends.into();
        let shape = (ends.actors.actors.len(), ends.targets().actors.len());
        if shape.0.min(shape.1) > limits::MATRIX_ACTORS || shape.0 * shape.1 > limits::CELLS {
            return Err(Error::new(&self.table.path, None, Cause::LargeDyadic));
        }
        let mut pairs = Vec::new();
        let is_one_way = self.visit(ends, codebook, Use::Amounts, |source, target, value| {
            if value != Some(0.0) {
                pairs.push(([source as u32, target as u32], value.unwrap_or(f64::NAN)));
            }
            Ok(())
        })?;
        // A value for every pair, such as a distance, is hardly meant for one direction.
        let (actors, matrix) = (shape.0, PairValues::from_pairs(shape.into(), pairs));
        let is_full = || {
            let given = matrix.listed().count();
            actors >= ACTORS_TO_TELL && 2 * given == actors * (actors - 1)
        };
        if is_one_way && (self.undirected || is_full()) {
            return Err(Error::new(&self.table.path, None, Cause::OneDirection));
        }
        Ok(matrix)
    }

    /// Calls `visit` with the source, target and value of each pair that is not a loop. Returns
    /// whether the file has one direction only: it lists no pair both ways, or has a triangle of zeros.
    fn visit(
        &self,
        ends: Ends,
        codebook: &Codebook,
        values: Use,
        visit: impl Visit,
    ) -> Result<bool, Error> {
        match self.layout {
            Layout::List(columns) => self.visit_list(columns, ends, codebook, values, visit),
            Layout::Matrix { .. } if self.list.value.is_some() || !self.list.select.is_empty() => {
                Err(Error::new(&self.table.path, None, Cause::NotAList))
            }
            Layout::Matrix { has_row_labels, .. } => {
                self.visit_matrix(usize::from(has_row_labels), ends, codebook, visit)
            }
        }
    }

    /// The cell of a matrix, its labels aside.
    fn cell(&self, row: usize, column: usize) -> Cow<'_, str> {
        let first = usize::from(matches!(self.layout, Layout::Matrix { has_row_labels: true, .. }));
        match &self.numbers {
            Some(numbers) => number_text(numbers[[row, column]]).into(),
            None => self.body()[row].cells[first + column].into(),
        }
    }

    /// A triangle that was left out has the values of the other.
    fn visit_matrix(
        &self,
        first: usize,
        ends: Ends,
        codebook: &Codebook,
        mut visit: impl Visit,
    ) -> Result<bool, Error> {
        let (table, rows, numbers) =
            (&self.table, self.body(), Numbers::new(&self.table, codebook));
        let [sources, targets] = self.matrix_actors(ends)?;
        let square = (ends.nodes.is_none() && sources == targets)
            .then_some(Square { size: rows.len(), cell: |r, c| self.cell(r, c) });
        let blank = square.as_ref().and_then(Square::blank_side);
        for (r, &i) in sources.iter().enumerate() {
            cancel::check().map_err(|cause| table.error(&rows[r], cause))?;
            for (c, &j) in targets.iter().enumerate().filter(|&(_, &j)| !ends.is_loop(i, j)) {
                let (r, c) = if blank == Some(r.cmp(&c)) { (c, r) } else { (r, c) };
                let value = match &self.numbers {
                    Some(typed) => numbers.of_number(&rows[r], typed[[r, c]])?,
                    None => numbers.get(&rows[r], first + c)?,
                };
                visit(i, j, value).map_err(|cause| table.error(&rows[r], cause))?;
            }
        }
        Ok(blank.is_none() && square.is_some_and(|square| square.has_zero_side()))
    }
}
