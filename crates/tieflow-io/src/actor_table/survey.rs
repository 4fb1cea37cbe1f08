//! The answers to a survey: whom each actor named, and who responded at all.

use std::collections::BTreeSet;

use tieflow_graph::{TieValue, Wave};

use super::{ActorTable, ColumnName};
use crate::cell::{Code, is_missing, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::pairs::Ends;
use crate::roster::Roster;
use crate::spelling::names_in;

/// What may stand between a name and its number.
const BREAKS: [char; 4] = [' ', '_', '.', '-'];

/// Whether a name has this number after the `stem`, or after a slip for it.
fn is_slot(name: &str, stem: &str, number: u32) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    name.rmatch_indices(&number.to_string()).any(|(at, found)| {
        let (own, stem) = (name[..at].trim_end_matches(BREAKS), stem.trim_end_matches(BREAKS));
        let slips = usize::from(stem.len() > 3);
        !name[at + found.len()..].starts_with(|c: char| c.is_ascii_digit())
            && digits(own) == digits(stem)
            && strsim::damerau_levenshtein(own, stem) <= slips
    })
}

/// What a column of nominations may hold beside ids.
#[derive(Clone, Copy, Debug, Default)]
pub struct NominationCodes<'a> {
    /// Codes for no answer. An actor who has them, and names nobody, did not respond.
    pub missing: &'a [Code],
    /// Codes for an empty slot, or for somebody outside the study.
    pub nobody: &'a [Code],
}

/// One wave of nominations.
#[derive(Clone, Debug)]
pub struct Nominations {
    /// The ties, with none yet missing.
    pub wave: Wave,
    /// The actors who have no row, or only codes for no answer.
    pub non_respondents: Vec<usize>,
}

/// The ids in a cell, which may list several.
pub(super) fn nominees<'a>(cell: &'a str, roster: &Roster) -> Vec<&'a str> {
    let is_id = |id: &str| roster.actors.position(id).is_some();
    match cell.split(' ') {
        _ if is_id(cell) => vec![cell],
        words if words.clone().all(is_id) => words.collect(),
        _ => names_in(cell).collect(),
    }
}

impl ActorTable {
    /// Ties from each actor to the ids in some columns: a wave, or in a long table each wave. In
    /// the name of a column, `*` stands for any number.
    pub fn nominations<'a>(
        &self,
        columns: &[ColumnName],
        ends: impl Into<Ends<'a>>,
        codes: NominationCodes,
    ) -> Result<Vec<Nominations>, Error> {
        let (ends, ids) = (ends.into(), self.required_ids.unwrap_or(0));
        let columns = columns.iter().map(|name| self.find_numbered(name));
        let columns = columns.collect::<Result<Vec<_>, _>>()?.concat();
        let wave = |rows: Vec<Option<&Row>>| {
            let (mut wave, mut non_respondents) = (ends.empty_wave(), Vec::new());
            for (actor, row) in rows.into_iter().enumerate() {
                let named = row.map(|row| self.named(row, &columns, ends.targets(), codes));
                match named.transpose()?.flatten() {
                    Some(named) => {
                        named.into_iter().for_each(|j| wave.set(actor, j, TieValue::Observed(true)))
                    }
                    None => non_respondents.push(actor),
                }
            }
            Ok(Nominations { wave, non_respondents })
        };
        self.rows_by_wave(ids, ends.actors)?.into_iter().map(wave).collect()
    }

    /// Those whom a row names, unless it is no answer.
    fn named(
        &self,
        row: &Row,
        columns: &[usize],
        targets: &Roster,
        codes: NominationCodes,
    ) -> Result<Option<Vec<usize>>, Error> {
        let has =
            |column, codes: &[Code]| codes.iter().any(|code| self.table.has(row, column, code));
        let mut named = Vec::new();
        for &column in columns {
            let cell = &row.cells[column];
            let is_code = has(column, codes.missing) || has(column, codes.nobody);
            if is_code && targets.actors.position(cell).is_some() {
                return Err(self.table.error(row, Cause::CodeIsId(cell.into())));
            }
            for id in nominees(cell, targets).into_iter().filter(|_| !is_code) {
                match targets.actors.position(id) {
                    Some(target) => named.push(target),
                    None if is_missing(id) || codes.nobody.iter().any(|code| code.matches(id)) => {}
                    None => return Err(self.table.error(row, targets.unknown_nominee(id))),
                }
            }
        }
        let is_refusal = named.is_empty() && columns.iter().any(|&k| has(k, codes.missing));
        Ok((!is_refusal).then_some(named))
    }

    fn find_numbered(&self, column: &ColumnName) -> Result<Vec<usize>, Error> {
        let pattern = match column {
            ColumnName::Name(name) => name.to_lowercase(),
            ColumnName::Number(_) => String::new(),
        };
        let Some((start, end)) = pattern.split_once('*') else {
            return Ok(vec![self.find(column)?]);
        };
        let slot = |name: &str| {
            let number = name.strip_prefix(start)?.strip_suffix(end)?;
            number.trim_matches(BREAKS).parse::<u32>().ok()
        };
        let names = self.names();
        let (found, slots): (Vec<_>, BTreeSet<_>) =
            (0..names.len()).filter_map(|k| Some((k, slot(&names[k])?))).unzip();
        let (Some(&first), Some(&last)) = (slots.first(), slots.last()) else {
            return Ok(vec![self.find(column)?]);
        };
        let skipped = (first.min(1)..last).find(|k| first <= 2 && !slots.contains(k));
        let is_copy = |name: &str| name.strip_suffix(".1").and_then(slot).is_some();
        let is_next = |name: &str| end.is_empty() && is_slot(name, start, last.saturating_add(1));
        let is_stray = |name: &&String| slot(name).is_none() && (is_copy(name) || is_next(name));
        let missed = match (names.iter().find(is_stray), skipped) {
            (Some(name), _) => format!("does not fit the column `{name}`"),
            (None, Some(number)) => format!("finds no column for the number {number}"),
            (None, None) => return Ok(found),
        };
        Err(self.table.error(&self.table.rows[0], Cause::MissedSlot { pattern, missed }))
    }

    /// For each wave, the actors who have 0 or `no` in its column, or no row in a long table.
    pub fn non_respondents(
        &self,
        columns: &[ColumnName],
        roster: &Roster,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let waves = self.read_waves(Some(columns), roster, |row, column| {
            let cell = &row.cells[column];
            let word = ["no", "yes"].iter().position(|word| word.eq_ignore_ascii_case(cell));
            match word.map(|k| k as f64).or(self.table.code(row, column)).or(number(cell)) {
                Some(answer @ (0.0 | 1.0)) => Ok(Some(answer == 1.0)),
                _ => Err(self.table.error(row, Cause::NotYesOrNo(cell.into()))),
            }
        })?;
        let absent = |wave: Vec<_>| (0..wave.len()).filter(|&i| wave[i] != Some(true)).collect();
        Ok(waves.into_iter().map(absent).collect())
    }
}
