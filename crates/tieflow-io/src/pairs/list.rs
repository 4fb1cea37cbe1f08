//! Lists of pairs, and the graphs that are read as lists.

use super::{Ends, PairFile, Visit};
use crate::cell::Code;
use crate::dialect::Row;
use crate::error::{Cause, Error};

impl PairFile {
    /// Visits the pairs in ascending order, in which a graph takes each at the end of its lists.
    pub(super) fn visit_list(
        &self,
        columns: [usize; 2],
        value: Option<usize>,
        ends: Ends,
        missing: &[Code],
        mut visit: impl Visit,
    ) -> Result<bool, Error> {
        let (table, rosters) = (&self.table, [ends.actors, ends.targets()]);
        let places = self.sides().map(|_| self.matrix_actors(ends)).transpose()?;
        let find = |row: &Row, side: usize| match (&places, &row.cells[columns[side]]) {
            (Some(places), cell) => {
                let place = cell.parse().ok().and_then(|k: usize| places[side].get(k));
                place.copied().ok_or_else(|| table.error(row, Cause::NoSuchNode))
            }
            (None, id) => rosters[side].position(&table.path, (id, row.line)),
        };
        let mut pairs = Vec::with_capacity(self.body().len());
        for row in self.body().iter().filter(|row| !row.is_empty()) {
            let value = value.map_or(Ok(Some(1.0)), |column| table.value(row, column, missing))?;
            pairs.push(([find(row, 0)?, find(row, 1)?], value, row));
        }
        pairs.sort_by_key(|&(pair, ..)| pair);
        let conflicts = |two: &&[(_, _, _)]| two[0].0 == two[1].0 && two[0].1 != two[1].1;
        if let Some(&[_, (pair, _, row)]) = pairs.windows(2).find(conflicts) {
            let [from, to] = [0, 1].map(|side| rosters[side].actors.ids()[pair[side]].clone());
            return Err(table.error(row, Cause::ConflictingPair { from, to }));
        }
        pairs.retain(|&([i, j], ..)| !ends.is_loop(i, j));
        for &([i, j], value, row) in &pairs {
            visit(i, j, value).map_err(|cause| table.error(row, cause))?;
        }
        let is_listed = |pair| pairs.binary_search_by_key(&pair, |&(pair, ..)| pair).is_ok();
        let is_returned = pairs.iter().any(|&([i, j], ..)| is_listed([j, i]));
        Ok(ends.nodes.is_none() && !pairs.is_empty() && !is_returned)
    }
}
