//! What a file seems to hold, judged without a model.

use crate::column::ColumnName;
use crate::suspect_codes::Frequencies;

/// What a file seems to hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Waves of a network, or a dyadic covariate.
    Pairs {
        /// Whether it shows all the actors, which a list does not.
        has_actors: bool,
        /// Whether its columns are other nodes than its rows.
        two_mode: bool,
        /// More than one in a long table, or in a list or array of R.
        waves: usize,
        /// The numbers in it.
        frequencies: Frequencies,
    },
    /// A table of actor variables.
    Actors {
        /// Their number.
        actors: usize,
        /// Whether it has their ids.
        has_ids: bool,
        /// More than one in a long table.
        waves: usize,
        /// All but the ids and the wave.
        columns: Vec<ColumnSummary>,
    },
    /// A list of events.
    Events,
}

/// A column of an actor table.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnSummary {
    /// Its name, or its number if it has none.
    pub name: ColumnName,
    /// What it holds.
    pub kind: ColumnKind,
    /// Whether some actor's value differs between the waves of a long table.
    pub changes: bool,
    /// Its numbers.
    pub frequencies: Frequencies,
    /// Its words in lower case, if they are few.
    pub words: Vec<String>,
    /// Its value labels that say that there is no answer.
    pub refusals: Vec<String>,
}

/// What most of a column's cells are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnKind {
    /// Whole numbers.
    Whole {
        /// The least.
        lowest: f64,
        /// The greatest.
        highest: f64,
    },
    /// Other numbers.
    Fractional,
    /// Words.
    Words {
        /// How many different ones, letter case aside.
        distinct: usize,
    },
    /// The ids of other actors.
    Nominations,
    /// Missing values alone.
    Empty,
}
