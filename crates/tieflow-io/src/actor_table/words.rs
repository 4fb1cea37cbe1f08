//! Columns of an actor table that are read as words.

use super::{ActorTable, ColumnName};
use crate::cell::{Code, is_missing, is_word};
use crate::codebook::Codebook;
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::roster::Roster;
use crate::spelling::{Vocabulary, is_non_answer};

/// Columns of text; `None` is missing.
type Words = Vec<Vec<Option<String>>>;

/// How an actor's cell stands to some listed values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// It has the value at this place.
    Listed(usize),
    /// It has another.
    Other,
    /// It is missing, and no listed value is `NA`.
    Missing,
}

impl ActorTable {
    fn is_known(&self, row: &Row, column: usize, missing: &[Code]) -> bool {
        !is_missing(&row.cells[column])
            && !missing.iter().any(|code| self.table.has(row, column, code))
    }

    /// The chosen columns, with each known cell as `read` gives it.
    fn known_cells<T: PartialEq>(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        missing: &[Code],
        read: impl Fn(&Row, usize) -> Result<T, Cause>,
    ) -> Result<Vec<Vec<Option<T>>>, Error> {
        self.read_columns(columns, roster, |row, column| {
            let value = self.is_known(row, column, missing).then(|| read(row, column));
            value.transpose().map_err(|cause| self.table.error(row, cause))
        })
    }

    fn texts(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        missing: &[Code],
    ) -> Result<Words, Error> {
        self.known_cells(columns, roster, missing, |row, k| Ok(row.cells[k].to_lowercase()))
    }

    /// Whether most known cells are words. Value labels count only if all cells have them, and
    /// their numbers say nothing more.
    fn are_categories(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        missing: &[Code],
    ) -> Result<bool, Error> {
        let cells = self.known_cells(columns, roster, missing, |row, k| {
            let is_labelled = self.table.code(row, k).is_some();
            Ok((is_word(&row.cells[k]), is_labelled.then_some(k)))
        })?;
        let known = || cells.iter().flatten().flatten();
        let mut labelled: Vec<_> = known().filter_map(|&(_, column)| column).collect();
        let are_all_labelled = labelled.len() == known().count();
        labelled.dedup();
        Ok(match labelled.is_empty() {
            true => 2 * known().filter(|(is_word, _)| *is_word).count() > known().count(),
            false => {
                are_all_labelled && !labelled.iter().any(|&k| self.table.has_meaningful_codes(k))
            }
        })
    }

    /// The chosen columns as categories in lower case, unless they are mostly numbers. A word that
    /// may be a slip, or may stand for a missing value, is refused unless it is `valid`.
    pub fn words(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        Codebook { missing, valid, .. }: &Codebook,
    ) -> Result<Option<Words>, Error> {
        if !self.are_categories(columns, roster, missing)? {
            return Ok(None);
        }
        let texts = self.texts(columns, roster, missing)?;
        let vocabulary = Vocabulary::new(texts.iter().flatten().flatten());
        let words = self.known_cells(columns, roster, missing, |row, column| {
            let (cell, word) = (&row.cells[column], row.cells[column].to_owned());
            let refusal = match vocabulary.meant_by(cell) {
                _ if !is_word(cell) => Cause::NumberAmongWords(word),
                _ if is_non_answer(cell) || vocabulary.is_absence(cell) => Cause::NonAnswer(word),
                Some(usual) => Cause::Spelling { word, usual: usual.clone() },
                None => return Ok(cell.to_lowercase()),
            };
            let is_valid = valid.iter().any(|code| self.table.has(row, column, code));
            if is_valid { Ok(cell.to_lowercase()) } else { Err(refusal) }
        });
        words.map(Some)
    }

    /// For each actor, which of the `listed` values a column has. A cell that may be a slip for one
    /// of them is refused.
    pub fn choices(
        &self,
        column: &ColumnName,
        roster: &Roster,
        listed: &[Code],
    ) -> Result<Vec<Choice>, Error> {
        let columns = Some(std::slice::from_ref(column));
        let texts = self.texts(columns, roster, &[])?;
        let vocabulary = Vocabulary::new(texts.iter().flatten().flatten());
        // Labels such as `3` and `3a` may share a column, but a lone word among numbers is a slip.
        let has_lone_word = texts[0].iter().flatten().filter(|text| is_word(text)).count() == 1;
        let choices = self.known_cells(columns, roster, &[], |row, column| {
            let cell = &row.cells[column];
            let choice = listed.iter().position(|value| self.table.has(row, column, value));
            let is_typed = choice.is_none() && self.table.code(row, column).is_none();
            let may_mean = |value: &&Code| match value {
                Code::Word(word) if is_word(word) => vocabulary.may_mean(cell, word),
                _ => {
                    is_word(cell)
                        && (has_lone_word || vocabulary.may_mean(cell, &value.to_string()))
                }
            };
            match listed.iter().filter(|_| is_typed).find(may_mean) {
                Some(value) => {
                    Err(Cause::NearSubset { cell: cell.into(), listed: value.to_string() })
                }
                None => Ok(choice.map_or(Choice::Other, Choice::Listed)),
            }
        })?;
        let [choices] = &choices[..] else {
            let header = &self.table.rows[0];
            return Err(self
                .table
                .error(header, Cause::ChangingSubset(header.cells[self.find(column)?].into())));
        };
        let blank = listed.iter().position(|value| is_missing(&value.to_string()));
        Ok(choices
            .iter()
            .map(|own| own.or(blank.map(Choice::Listed)).unwrap_or(Choice::Missing))
            .collect())
    }
}
