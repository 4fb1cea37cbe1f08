//! Files with a value for ordered pairs of actors: waves of a network, and dyadic covariates.

mod halves;
mod labels;
mod layout;

use std::collections::HashMap;
use std::path::Path;

use ndarray::Array2;
use tieflow_graph::{Digraph, TieValue, Wave};

use self::halves::{ACTORS_TO_TELL, Square};
use self::layout::{Layout, list_layout, matrix_layout, put_ids_first, rectangle_layout};
use crate::cell::{Code, number};
use crate::error::{Cause, Error};
use crate::roster::Roster;
use crate::table::Table;
use crate::tie_codes::TieCodes;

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

/// Takes the source, target and value of a pair.
trait Visit: FnMut(usize, usize, Option<f64>) -> Result<(), Cause> {}
impl<F: FnMut(usize, usize, Option<f64>) -> Result<(), Cause>> Visit for F {}

/// A labelled matrix, a bare matrix, or a `source,target` list.
pub struct PairFile {
    table: Table,
    layout: Layout,
    two_mode: bool,
    undirected: bool,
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
        let mut table = Table::read(path)?;
        if list_layout(&table).is_none() {
            put_ids_first(&mut table);
        }
        let matrix = if two_mode { rectangle_layout } else { matrix_layout };
        let layout = list_layout(&table).unwrap_or_else(|| matrix(&table));
        let layout = layout.map_err(|cause| table.error(&table.rows[0], cause))?;
        Ok(Self { table, layout, two_mode, undirected: false })
    }

    /// Says whether the file belongs to an undirected network. A wave may then list each pair once,
    /// and a dyadic covariate that does so is ambiguous.
    #[must_use]
    pub fn undirected(self, undirected: bool) -> Self {
        Self { undirected: undirected && !self.two_mode, ..self }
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
        let mut set = |source: usize, target: usize, value| {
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
        let is_one_way = self.visit(ends, &codes.missing, &mut set)?;
        if is_one_way && self.undirected && matches!(self.layout, Layout::List { .. }) {
            self.visit(ends, &codes.missing, |source, target, value| set(target, source, value))?;
        }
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
        let is_one_way = self.visit(ends, missing, |source, target, value| {
            matrix[[source, target]] = value.unwrap_or(f64::NAN);
            Ok(())
        })?;
        // A value for every pair, such as a distance, is hardly meant for one direction.
        let actors = matrix.nrows();
        let is_full = || {
            let given = matrix.iter().filter(|&&value| value != 0.0).count();
            actors >= ACTORS_TO_TELL && 2 * given == actors * (actors - 1)
        };
        if is_one_way && (self.undirected || is_full()) {
            return Err(Error::new(&self.table.path, None, Cause::OneDirection));
        }
        Ok(matrix)
    }

    /// Calls `visit` with the source, target and value of each pair that is not a loop. Returns
    /// whether the file has one direction only: it lists no pair both ways, or has a triangle of zeros.
    fn visit(&self, ends: Ends, missing: &[Code], visit: impl Visit) -> Result<bool, Error> {
        match self.layout {
            Layout::List { source, target, value } => {
                self.visit_list([source, target], value, ends, missing, visit)
            }
            Layout::Matrix { has_row_labels, .. } => {
                self.visit_matrix(usize::from(has_row_labels), ends, missing, visit)
            }
        }
    }

    fn visit_list(
        &self,
        [source, target]: [usize; 2],
        value: Option<usize>,
        ends: Ends,
        missing: &[Code],
        mut visit: impl Visit,
    ) -> Result<bool, Error> {
        let (table, path) = (&self.table, &self.table.path);
        let mut seen = HashMap::new();
        for row in self.body() {
            let find = |roster: &Roster, column: usize| {
                roster.position(path, (&row.cells[column], row.line))
            };
            let (i, j) = (find(ends.actors, source)?, find(ends.targets(), target)?);
            let value = value.map_or(Ok(Some(1.0)), |column| table.value(row, column, missing))?;
            if *seen.entry((i, j)).or_insert(value) != value {
                let [from, to] = [source, target].map(|column| row.cells[column].into());
                return Err(table.error(row, Cause::ConflictingPair { from, to }));
            }
            if !ends.is_loop(i, j) {
                visit(i, j, value).map_err(|cause| table.error(row, cause))?;
            }
        }
        let is_one_way = |&(i, j): &(usize, usize)| i == j || !seen.contains_key(&(j, i));
        Ok(ends.nodes.is_none() && !seen.is_empty() && seen.keys().all(is_one_way))
    }

    /// A triangle that was left out has the values of the other.
    fn visit_matrix(
        &self,
        first: usize,
        ends: Ends,
        missing: &[Code],
        mut visit: impl Visit,
    ) -> Result<bool, Error> {
        let (table, rows) = (&self.table, self.body());
        let (sources, targets) = self.matrix_actors(ends)?;
        let square = (ends.nodes.is_none() && sources == targets).then_some(Square { rows, first });
        let blank = square.as_ref().and_then(Square::blank_side);
        for (r, &i) in sources.iter().enumerate() {
            for (c, &j) in targets.iter().enumerate().filter(|&(_, &j)| !ends.is_loop(i, j)) {
                let (r, c) = if blank == Some(r.cmp(&c)) { (c, r) } else { (r, c) };
                let value = table.value(&rows[r], first + c, missing)?;
                visit(i, j, value).map_err(|cause| table.error(&rows[r], cause))?;
            }
        }
        Ok(blank.is_none() && square.is_some_and(|square| square.has_zero_side()))
    }
}
