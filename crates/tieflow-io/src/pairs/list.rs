//! Lists of pairs, and the graphs that are read as lists.

use super::columns::Roles;
use super::{Ends, PairFile, Repeats, Use, Visit};
use crate::codebook::{Codebook, Numbers};
use crate::dialect::Row;
use crate::error::{Cause, Error};

/// A source and a target, their value, and the row that has them.
type Pair<'a> = ([usize; 2], Option<f64>, &'a Row);

/// The number of the first node, and the actor of each.
type Places = (usize, Vec<usize>);

impl PairFile {
    /// Visits the pairs in ascending order, in which a graph takes each at the end of its lists.
    pub(super) fn visit_list(
        &self,
        columns: [usize; 2],
        ends: Ends,
        codebook: &Codebook,
        values: Use,
        mut visit: impl Visit,
    ) -> Result<bool, Error> {
        let (table, roles) = (&self.table, Roles::of(self, columns, values)?);
        let (places, numbers) = (self.places(columns, ends)?, Numbers::new(table, codebook));
        let rosters = [ends.actors, ends.targets()];
        let find = |row: &Row, side: usize| match (&places[side], &row.cells[columns[side]]) {
            (Some((first, places)), cell) => {
                let place =
                    cell.parse().ok().and_then(|k: usize| places.get(k.checked_sub(*first)?));
                place.copied().ok_or_else(|| table.error(row, Cause::NoSuchNode))
            }
            (None, id) => rosters[side].position(&table.path, (id, row.line)),
        };
        let value = |row: &Row, column: usize| {
            let name = || table.rows[0].cells[column].to_owned();
            if self.sides().is_some()
                && row.cells[column].is_empty()
                && !numbers.is_listed(row, column)
            {
                return Err(table.error(row, Cause::AbsentValue(name())));
            }
            numbers.get(row, column).map_err(|error| match error.cause {
                Cause::NotANumber(word) => {
                    table.error(row, Cause::WordInList { column: name(), word })
                }
                _ => error,
            })
        };
        let mut pairs = Vec::with_capacity(roles.rows.len());
        for &row in &roles.rows {
            let value = roles.value.map_or(Ok(Some(1.0)), |column| value(row, column))?;
            let [i, j] = [find(row, 0)?, find(row, 1)?];
            pairs.push(([i, j], value, row));
            pairs.extend((ends.nodes.is_none() && roles.is_mutual(row)).then_some((
                [j, i],
                value,
                row,
            )));
        }
        pairs.retain(|&([i, j], ..)| !ends.is_loop(i, j));
        pairs.sort_by_key(|&(pair, ..)| pair);
        for same in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (([i, j], _, row), ids) =
                (same[same.len() - 1], rosters.map(|own| own.actors.ids()));
            let value = self.combined(same, values == Use::Amounts).ok_or_else(|| {
                Cause::RepeatedPair { from: ids[0][i].clone(), to: ids[1][j].clone() }
            });
            let named = |cause| match (cause, roles.value) {
                (Cause::TieCode { code, from, to }, Some(k)) if !self.is_numbered => {
                    Cause::TieCode {
                        code: format!("{code} (`{}`)", &table.rows[0].cells[k]),
                        from,
                        to,
                    }
                }
                (other, _) => other,
            };
            value
                .and_then(|value| visit(i, j, value))
                .map_err(named)
                .map_err(|cause| table.error(row, cause))?;
        }
        let is_listed = |pair| pairs.binary_search_by_key(&pair, |&(pair, ..)| pair).is_ok();
        let is_returned = pairs.iter().any(|&([i, j], ..)| is_listed([j, i]));
        Ok(ends.nodes.is_none() && !pairs.is_empty() && !is_returned)
    }

    /// The value of a pair from all its rows, unless that is open. Amounts may be meant to add up.
    fn combined(&self, same: &[Pair], are_amounts: bool) -> Option<Option<f64>> {
        let (first, values) = (same[0].1, same.iter().map(|&(_, value, _)| value));
        match self.list.repeats {
            _ if same.len() == 1 => Some(first),
            Some(Repeats::Sum) => Some(values.sum()),
            Some(Repeats::Max) => Some(values.reduce(|a, b| Some(a?.max(b?))).flatten()),
            None => (!are_amounts && values.clone().all(|own| own == first)).then_some(first),
        }
    }

    /// Those of each end that a list gives by a number. SIENA's
    /// lists count the actors from 1, which matters where their ids are other than those numbers.
    fn places(&self, columns: [usize; 2], ends: Ends) -> Result<[Option<Places>; 2], Error> {
        if self.sides().is_some() {
            return Ok(self.matrix_actors(ends)?.map(|places| Some((0, places))));
        }
        let rosters = [ends.actors, ends.targets()];
        let [sources, targets] = [0, 1].map(|side| {
            let mut cells = self.body().iter().map(|row| &row.cells[columns[side]]);
            self.is_numbered && cells.all(|cell| rosters[side].actors.position(cell).is_none())
        });
        let are_counted =
            if ends.nodes.is_some() { [sources, targets] } else { [sources && targets; 2] };
        Ok([0, 1].map(|k| are_counted[k].then(|| (1, (0..rosters[k].actors.len()).collect()))))
    }
}
