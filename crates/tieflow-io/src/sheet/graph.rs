//! Graphs and sparse matrices, as a list of ties between the places of their nodes. Each attribute
//! of the edges is a column of that list, and is then accounted for as in any list.

use std::sync::Arc;

use crate::cell::clean;
use crate::column::{Column, Value};
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::{limits, size};

/// The rows or the columns of a matrix.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub count: usize,
    pub ids: Option<Vec<String>>,
}

impl Side {
    /// Whether it has ids only for the nodes that have ties.
    pub fn is_partial(&self) -> bool {
        self.ids.as_ref().is_some_and(|ids| ids.len() < self.count)
    }

    pub fn named(ids: Vec<String>) -> Self {
        Self { count: ids.len(), ids: Some(ids.iter().map(|id| clean(id).into()).collect()) }
    }
}

#[derive(Debug)]
pub(crate) struct Sides {
    pub rows: Side,
    /// `None` in a graph with one set of nodes.
    pub columns: Option<Side>,
    /// A frame of the rows' attributes, if they can have any.
    pub attributes: Option<Sheet>,
}

impl Sides {
    pub fn targets(&self) -> &Side {
        self.columns.as_ref().unwrap_or(&self.rows)
    }

    /// The first attribute of the rows that has one of these names.
    pub fn attribute(&self, names: &[&str]) -> Option<Vec<String>> {
        let (header, body) = self.attributes.as_ref()?.rows.split_first()?;
        let column = header.cells.iter().position(|own| names.contains(&&*own.to_lowercase()))?;
        Some(body.iter().map(|row| row.cells[column].into()).collect())
    }

    /// The rows as a table of actors.
    pub fn actor_table(&self) -> Result<Sheet, Cause> {
        let ids = self.rows.ids.as_ref().filter(|_| !self.rows.is_partial());
        let ids = ids.ok_or(Cause::ListWithoutActors)?;
        let none = Sheet::frame(&[])?;
        let Sheet { rows, known, .. } = self.attributes.as_ref().unwrap_or(&none);
        let kept =
            (0..known.codings.len()).filter(|&k| !rows[0].cells[k].eq_ignore_ascii_case("id"));
        let mut sheet = Sheet::default();
        for (k, id) in ["id"].into_iter().chain(ids.iter().map(String::as_str)).enumerate() {
            sheet.push(0, [id].into_iter().chain(kept.clone().map(|own| &rows[k].cells[own])))?;
        }
        let codings = kept.map(|k| Arc::clone(&known.codings[k]));
        sheet.known.codings = [Arc::default()].into_iter().chain(codings).collect();
        sheet.known.header = Some(true);
        Ok(sheet)
    }
}

pub(crate) fn check_node_count(count: usize) -> Result<usize, Cause> {
    size::check(count, limits::GRAPH_NODES, "nodes").map(|()| count)
}

/// The ids 1, 2, ... of nodes that have only their numbers.
pub(crate) fn counted(count: usize) -> Result<Vec<String>, Cause> {
    Ok((1..=check_node_count(count)?).map(|k| k.to_string()).collect())
}

impl Sheet {
    /// A matrix of zeros, whose ties are to have these attributes.
    pub(crate) fn sparse(sides: Sides, attributes: &[Column]) -> Result<Self, Cause> {
        check_node_count(sides.rows.count.max(sides.targets().count))?;
        let mut sheet =
            Self::frame(&[&["source", "target"].map(Column::new), attributes].concat())?;
        sheet.known.sides = Some(Arc::new(sides));
        Ok(sheet)
    }

    /// In a graph's list, a blank is an attribute that the edge lacks, and `NA` a missing value.
    pub(crate) fn push_tie(
        &mut self,
        line: usize,
        [i, j]: [usize; 2],
        values: &[Value],
        is_mutual: bool,
    ) -> Result<(), Cause> {
        for (i, j) in [(i, j)].into_iter().chain((is_mutual && i != j).then_some((j, i))) {
            let has = |sides: &Arc<Sides>| i < sides.rows.count && j < sides.targets().count;
            if !self.known.sides.as_ref().is_some_and(has) {
                return Err(Cause::NoSuchNode);
            }
            let values = values.iter().map(|value| match value {
                Value::Number(number) if number.is_nan() => "NA".into(),
                known => known.clone(),
            });
            let ends = [i, j].map(|place| Value::Number(place as f64));
            self.push_values(line, ends.into_iter().chain(values))?;
        }
        Ok(())
    }
}

/// A graph in the making. Its nodes are numbered together from 0, though some may be of a second mode.
pub struct Graph {
    sheet: Sheet,
    /// For each node, whether it is of the second mode, and its place in its mode.
    places: Vec<(bool, usize)>,
    is_two_mode: bool,
}

impl Graph {
    /// Nodes without edges yet. `nodes` is a frame with a row of attributes for each, and `edges` are
    /// the attributes that edges may have.
    pub fn new(
        ids: Vec<String>,
        is_second: impl Fn(usize) -> bool,
        mut nodes: Option<Sheet>,
        edges: &[Column],
    ) -> Result<Self, Cause> {
        let (mut modes, mut places) = ([Vec::new(), Vec::new()], Vec::new());
        for (node, id) in ids.into_iter().enumerate() {
            let mode = &mut modes[usize::from(is_second(node))];
            places.push((is_second(node), mode.len()));
            mode.push(id);
        }
        if let Some(Sheet { rows, .. }) = &mut nodes {
            if rows.len() != places.len() + 1 {
                return Err(Cause::IdCount {
                    found: places.len(),
                    expected: rows.len().max(1) - 1,
                });
            }
            let mut are_kept = [true].into_iter().chain(places.iter().map(|place| !place.0));
            rows.retain(|_| are_kept.next() == Some(true));
        }
        let [rows, second] = modes.map(Side::named);
        let is_two_mode = second.count > 0;
        let sides = Sides { rows, columns: is_two_mode.then_some(second), attributes: nodes };
        Ok(Self { sheet: Sheet::sparse(sides, edges)?, places, is_two_mode })
    }

    /// Adds an edge, with a value for each attribute.
    pub fn add_edge(
        &mut self,
        ends: [usize; 2],
        values: &[Value],
        directed: bool,
    ) -> Result<(), Cause> {
        self.add(0, ends, values, directed)
    }

    pub(crate) fn add(
        &mut self,
        line: usize,
        ends: [usize; 2],
        values: &[Value],
        directed: bool,
    ) -> Result<(), Cause> {
        let [Some(&a), Some(&b)] = ends.map(|node| self.places.get(node)) else {
            return Err(Cause::NoSuchNode);
        };
        match (a, b) {
            ((false, i), (true, j)) | ((true, j), (false, i)) => {
                self.sheet.push_tie(line, [i, j], values, false)
            }
            _ if self.is_two_mode => Err(Cause::WithinMode),
            ((_, i), (_, j)) => self.sheet.push_tie(line, [i, j], values, !directed),
        }
    }
}

impl From<Graph> for Sheet {
    fn from(graph: Graph) -> Self {
        graph.sheet
    }
}
