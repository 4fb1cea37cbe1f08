//! Graphs and sparse matrices, as a list of ties between the places of their nodes.

use std::sync::Arc;

use crate::cell::{clean, number_text};
use crate::error::Cause;
use crate::limits;
use crate::sheet::Sheet;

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

/// A variable of a graph's nodes, with its name.
pub(crate) type Attribute = (String, Vec<String>);

#[derive(Debug)]
pub(crate) struct Sides {
    pub rows: Side,
    /// `None` in a graph with one set of nodes.
    pub columns: Option<Side>,
    /// Those of the rows.
    pub attributes: Vec<Attribute>,
}

impl Sides {
    pub fn targets(&self) -> &Side {
        self.columns.as_ref().unwrap_or(&self.rows)
    }

    /// The rows as a table of actors.
    pub fn actor_table(&self) -> Result<Sheet, Cause> {
        let ids = self.rows.ids.as_ref().filter(|_| !self.rows.is_partial());
        let ids = ids.ok_or(Cause::ListWithoutActors)?;
        let attributes =
            || self.attributes.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("id"));
        let names = attributes().map(|(name, _)| name.as_str());
        let mut sheet = Sheet::with_header(["id"].into_iter().chain(names))?;
        for (k, id) in ids.iter().enumerate() {
            sheet.push(0, [id].into_iter().chain(attributes().map(|(_, values)| &values[k])))?;
        }
        Ok(sheet)
    }
}

pub(crate) fn check_node_count(count: usize) -> Result<usize, Cause> {
    limits::check(count, limits::GRAPH_NODES, "nodes").map(|()| count)
}

/// The ids 1, 2, ... of nodes that have only their numbers.
pub(crate) fn counted(count: usize) -> Result<Vec<String>, Cause> {
    Ok((1..=check_node_count(count)?).map(|k| k.to_string()).collect())
}

impl Sheet {
    /// A graph whose ties have the places of their ends, from 0, and a value; NaN is missing. With a
    /// `second_mode`, the targets are among its nodes.
    pub fn graph(
        ids: Vec<String>,
        second_mode: Option<Vec<String>>,
        ties: impl IntoIterator<Item = (usize, usize, f64)>,
        directed: bool,
    ) -> Result<Self, Cause> {
        let is_mutual = !directed && second_mode.is_none();
        let (rows, columns) = (Side::named(ids), second_mode.map(Side::named));
        let mut sheet = Self::sparse(Sides { rows, columns, attributes: Vec::new() })?;
        for (source, target, value) in ties {
            sheet.push_tie(0, [source, target], &number_text(value), is_mutual)?;
        }
        Ok(sheet)
    }

    /// A matrix of zeros.
    pub(crate) fn sparse(sides: Sides) -> Result<Self, Cause> {
        check_node_count(sides.rows.count.max(sides.targets().count))?;
        let mut sheet = Self::with_header(["source", "target", "value"])?;
        sheet.known.sides = Some(Arc::new(sides));
        Ok(sheet)
    }

    pub(crate) fn push_tie(
        &mut self,
        line: usize,
        [i, j]: [usize; 2],
        value: &str,
        is_mutual: bool,
    ) -> Result<(), Cause> {
        for (i, j) in [(i, j)].into_iter().chain(is_mutual.then_some((j, i))) {
            let has = |sides: &Arc<Sides>| i < sides.rows.count && j < sides.targets().count;
            if !self.known.sides.as_ref().is_some_and(has) {
                return Err(Cause::NoSuchNode);
            }
            self.push(line, [&i.to_string(), &j.to_string(), value])?;
        }
        Ok(())
    }
}

/// A graph whose nodes are numbered together, though some may be of a second mode.
pub(crate) struct Graph {
    pub sheet: Sheet,
    /// For each node, whether it is of the second mode, and its place in its mode.
    places: Vec<(bool, usize)>,
    is_two_mode: bool,
}

impl Graph {
    pub fn new(
        ids: Vec<String>,
        is_second: impl Fn(usize) -> bool,
        mut attributes: Vec<Attribute>,
    ) -> Result<Self, Cause> {
        let (mut modes, mut places) = ([Vec::new(), Vec::new()], Vec::new());
        for (node, id) in ids.into_iter().enumerate() {
            let mode = &mut modes[usize::from(is_second(node))];
            places.push((is_second(node), mode.len()));
            mode.push(id);
        }
        for (_, values) in &mut attributes {
            let mut places = places.iter();
            values.retain(|_| places.next().is_some_and(|(is_second, _)| !is_second));
        }
        let [rows, second] = modes.map(Side::named);
        let is_two_mode = second.count > 0;
        let sides = Sides { rows, columns: is_two_mode.then_some(second), attributes };
        Ok(Self { sheet: Sheet::sparse(sides)?, places, is_two_mode })
    }

    /// Adds a tie between nodes that are numbered from 0.
    pub fn add(
        &mut self,
        line: usize,
        ends: [usize; 2],
        value: &str,
        directed: bool,
    ) -> Result<(), Cause> {
        let [Some(&a), Some(&b)] = ends.map(|node| self.places.get(node)) else {
            return Err(Cause::NoSuchNode);
        };
        match (a, b) {
            ((false, i), (true, j)) | ((true, j), (false, i)) => {
                self.sheet.push_tie(line, [i, j], value, false)
            }
            _ if self.is_two_mode => Err(Cause::WithinMode),
            ((_, i), (_, j)) => self.sheet.push_tie(line, [i, j], value, !directed),
        }
    }
}
