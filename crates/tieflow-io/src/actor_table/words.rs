//! Columns of an actor table that are read as words.

use super::{ActorTable, ColumnName};
use crate::cell::{Code, is_missing, is_word};
use crate::error::{Cause, Error};
use crate::roster::Roster;
use crate::spelling::{Vocabulary, is_non_answer};

/// Columns of text; `None` is missing.
type Words = Vec<Vec<Option<String>>>;

fn is_known(cell: &str, missing: &[Code]) -> bool {
    !is_missing(cell) && !missing.iter().any(|code| code.matches(cell))
}

/// Whether more than half of the known cells are words.
fn are_mostly_words(texts: &Words) -> bool {
    let known = || texts.iter().flatten().flatten();
    2 * known().filter(|text| is_word(text)).count() > known().count()
}

impl ActorTable {
    /// The chosen columns, with each known cell as `read` gives it.
    fn known_cells<T: Clone>(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        missing: &[Code],
        read: impl Fn(&str) -> Result<T, Cause>,
    ) -> Result<Vec<Vec<Option<T>>>, Error> {
        self.read_columns(columns, roster, |row, column| {
            let cell = Some(&row.cells[column]).filter(|cell| is_known(cell, missing));
            cell.map(&read).transpose().map_err(|cause| self.table.error(row, cause))
        })
    }

    /// The chosen columns as categories, unless they are mostly numbers. A word that may be a slip
    /// for another, or may stand for a missing value, is refused.
    pub fn words(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        missing: &[Code],
    ) -> Result<Option<Words>, Error> {
        let texts = self.known_cells(columns, roster, missing, |cell| Ok(cell.to_owned()))?;
        if !are_mostly_words(&texts) {
            return Ok(None);
        }
        let vocabulary = Vocabulary::new(texts.iter().flatten().flatten());
        let words = self.known_cells(columns, roster, missing, |cell| {
            let word = cell.to_owned();
            match vocabulary.meant_by(cell) {
                _ if !is_word(cell) => Err(Cause::NumberAmongWords(word)),
                _ if is_non_answer(cell) => Err(Cause::NonAnswer(word)),
                Some(usual) => Err(Cause::Spelling { word, usual: usual.clone() }),
                None => Ok(word),
            }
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
    ) -> Result<Vec<Option<usize>>, Error> {
        let columns = Some(std::slice::from_ref(column));
        let texts = self.known_cells(columns, roster, &[], |cell| Ok(cell.to_owned()))?;
        let vocabulary = Vocabulary::new(texts.iter().flatten().flatten());
        // Labels such as `3` and `3a` may share a column, but a lone word among numbers is a slip.
        let has_lone_word = texts[0].iter().flatten().filter(|text| is_word(text)).count() == 1;
        let choices = self.known_cells(columns, roster, &[], |cell| {
            let choice = listed.iter().position(|value| value.matches(cell));
            let may_mean = |value: &&Code| match value {
                Code::Word(word) if is_word(word) => vocabulary.may_mean(cell, word),
                _ => {
                    is_word(cell)
                        && (has_lone_word || vocabulary.may_mean(cell, &value.to_string()))
                }
            };
            match listed.iter().filter(|_| choice.is_none()).find(may_mean) {
                Some(value) => {
                    Err(Cause::NearSubset { cell: cell.into(), listed: value.to_string() })
                }
                None => Ok(choice),
            }
        })?;
        Ok(choices.concat().into_iter().map(Option::flatten).collect())
    }

    /// The chosen columns, with each word or number replaced by the value given for it.
    pub fn coded(
        &self,
        columns: Option<&[ColumnName]>,
        roster: &Roster,
        missing: &[Code],
        codes: &[(Code, f64)],
    ) -> Result<Vec<Vec<Option<f64>>>, Error> {
        self.read_columns(columns, roster, |row, column| {
            let cell = &row.cells[column];
            match codes.iter().find(|(code, _)| code.matches(cell)) {
                Some(&(_, value)) => Ok(Some(value)),
                None if !is_known(cell, missing) => Ok(None),
                None => Err(self.table.error(row, Cause::Uncoded(cell.into()))),
            }
        })
    }
}
