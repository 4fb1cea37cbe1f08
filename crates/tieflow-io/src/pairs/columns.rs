//! Accounting for every column of a list of pairs, and so for every attribute of a graph's edges. A
//! column is the value, selects the rows, or cannot bear on the ties; any other is refused.

use std::collections::HashSet;

use serde::Deserialize;

use super::{PairFile, Use};
use crate::cell::{Code, is_missing, is_word, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::spelling::Vocabulary;
use crate::table::Table;

/// The usual names of the value, in order of preference.
const VALUES: [&str; 3] = ["weight", "value", "weights"];
/// Parts of the other names that the code of a tie goes by.
const CODES: [&str; 14] = [
    "code", "tie", "ties", "edge", "link", "val", "wt", "w", "x", "v3", "n", "count", "freq",
    "value",
];
/// What tells one edge from another, unless it is a word that many share.
const KEYS: [&str; 3] = ["id", "edge id", "key"];
/// Headers of remarks on a tie.
const REMARKS: [&str; 6] = ["note", "notes", "comment", "comments", "remark", "remarks"];
/// What numbers an edge, or says how to draw it.
const OF_GRAPHS: [&str; 9] =
    ["color", "colour", "r", "g", "b", "curved", "arrow.size", "from", "to"];
/// These say when a tie was there, and not what it was.
const TIMES: [&str; 14] = [
    "time",
    "t",
    "timestamp",
    "date",
    "year",
    "month",
    "week",
    "day",
    "period",
    "round",
    "start",
    "end",
    "onset",
    "terminus",
];

/// What the researcher says of the columns of a list, or of the attributes of a graph's edges.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ListColumns {
    /// The one that has the code or value of each pair.
    pub value: Option<String>,
    /// For some columns, the values of the rows to keep.
    pub select: Vec<(String, Vec<Code>)>,
    /// Those that do not matter.
    pub ignore: Vec<String>,
    /// What to make of a pair that has several rows.
    pub repeats: Option<Repeats>,
    /// The name of a network that is not said to have codes. A lone column is then its value only
    /// if it is named as one, or after the network, or if most pairs are listed.
    pub uncoded_network: Option<String>,
}

/// The value of a pair that has several rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Repeats {
    /// The sum of theirs, which is their number if they have none.
    Sum,
    /// The greatest of theirs.
    Max,
}

/// What the columns of a list are used for.
pub(super) struct Roles<'a> {
    /// The rows that are selected.
    pub rows: Vec<&'a Row>,
    /// Without one, each pair has 1.
    pub value: Option<usize>,
    /// Gephi's column that says of each tie whether it is directed.
    direction: Option<usize>,
}

impl<'a> Roles<'a> {
    /// `ends` are the columns of the sources and the targets.
    pub fn of(file: &'a PairFile, ends: [usize; 2], values: Use) -> Result<Self, Error> {
        let (table, list, header) = (&file.table, &file.list, &file.table.rows[0]);
        let name = |column: usize| header.cells[column].to_lowercase();
        let others = || (0..table.width).filter(|k| !ends.contains(k));
        let named = |wanted: &str| others().find(|&k| name(k) == wanted.to_lowercase());
        // A graph without edges may have no attributes either.
        let required = |wanted: &String| match named(wanted) {
            None if table.rows.len() > 1 => Err(table.unknown_column(wanted)),
            found => Ok(found),
        };
        let mut rows: Vec<_> = file.body().iter().filter(|row| !row.is_empty()).collect();
        let mut settled: Vec<_> = list.ignore.iter().filter_map(|own| named(own)).collect();
        for (wanted, listed) in &list.select {
            let Some(column) = required(wanted)? else { continue };
            rows = selected(table, rows, column, listed)?;
            settled.push(column);
        }

        let cells = |column: usize| rows.iter().map(move |row| &row.cells[column]);
        let is_direction = |cell: &str| ["directed", "undirected"].contains(&&*cell.to_lowercase());
        let direction = named("type").filter(|&k| cells(k).all(is_direction));
        let is_graph = table.known.sides.is_some();
        let is_aside = |column: usize| match &*name(column) {
            "" | "index" | "unnamed: 0" => column == 0,
            own if own == "id" || is_graph && KEYS.contains(&own) => {
                let words: Vec<_> = cells(column).filter(|cell| is_word(cell)).collect();
                // An undirected edge has two rows.
                2 * words.iter().collect::<HashSet<_>>().len() >= words.len()
            }
            "label" | "timeset" if cells(column).all(str::is_empty) => true,
            // In French and German, a `note` is a mark.
            own if REMARKS.contains(&own) => {
                2 * cells(column).filter_map(number).count() < rows.len()
            }
            own => is_graph && (OF_GRAPHS.contains(&own) || cells(column).all(str::is_empty)),
        };
        settled.extend(direction);
        let mut open: Vec<_> =
            others().filter(|&k| !settled.contains(&k) && !is_aside(k)).collect();

        let is_time = |column: usize| TIMES.contains(&&*name(column));
        let is_blank = |column: usize| !rows.is_empty() && cells(column).all(str::is_empty);
        let varies = |column: usize| {
            let mut known = cells(column).filter(|cell| cell.is_empty() || !is_missing(cell));
            known.next().is_some_and(|first| known.any(|cell| !cell.eq_ignore_ascii_case(first)))
        };
        let is_value_by_default = |column: usize| {
            let name = name(column);
            let mut words = name.split(|c: char| !c.is_alphanumeric());
            match list.uncoded_network.as_ref().map(|network| network.to_lowercase()) {
                _ if is_graph || words.clone().next_back() == Some("id") => false,
                None => true,
                Some(network) => {
                    let is_own = |word: &str| word.len() > 2 && network.starts_with(word);
                    name.starts_with(&network)
                        || words
                            .any(|word| word.is_empty() || CODES.contains(&word) || is_own(word))
                        || lists_most_pairs(&rows, ends)
                }
            }
        };
        // A number that is the same for all may still be their code or their amount.
        let may_be_value = |column: usize| {
            let is_named = is_value_by_default(column);
            let is_code =
                |own: f64| is_named || own != 1.0 && (values != Use::Binary || own <= 0.0);
            let mut numbers =
                cells(column).filter_map(|cell| number(cell).or(is_missing(cell).then_some(0.0)));
            !is_time(column) && !is_blank(column) && (varies(column) || numbers.any(is_code))
        };
        let usual = VALUES.iter().find_map(|own| open.iter().copied().find(|&k| name(k) == *own));
        let candidates: Vec<_> = open.iter().copied().filter(|&k| may_be_value(k)).collect();
        let value = match (&list.value, usual, &candidates[..]) {
            (Some(wanted), ..) => required(wanted)?,
            (None, Some(usual), _) => Some(usual),
            (None, None, &[only]) if is_value_by_default(only) => Some(only),
            (None, None, []) => open.iter().copied().find(|&k| is_blank(k) && !is_time(k)),
            (None, None, &[first, ..]) => return Err(unaccounted(table, &rows, first)),
        };
        if let Some(blank) = value.filter(|&k| is_blank(k)) {
            return Err(table.error(header, Cause::BlankValues(header.cells[blank].into())));
        }
        open.retain(|&column| Some(column) != value && varies(column));
        match open.first() {
            Some(&column) => Err(unaccounted(table, &rows, column)),
            None => Ok(Self { rows, value, direction }),
        }
    }

    /// Whether a row stands for both directions.
    pub fn is_mutual(&self, row: &Row) -> bool {
        self.direction.is_some_and(|column| row.cells[column].eq_ignore_ascii_case("undirected"))
    }
}

/// Such a list would be a nearly complete network, unless a column says which pairs are tied.
fn lists_most_pairs(rows: &[&Row], ends: [usize; 2]) -> bool {
    let [sources, targets] =
        ends.map(|end| rows.iter().map(|row| &row.cells[end]).collect::<HashSet<_>>().len());
    rows.len() > 20 && 5 * rows.len() >= 4 * sources * targets.saturating_sub(1)
}

fn unaccounted(table: &Table, rows: &[&Row], column: usize) -> Error {
    let mut values = indexmap::IndexSet::new();
    values.extend(rows.iter().map(|row| &row.cells[column]).filter(|cell| !cell.is_empty()));
    let values = values.into_iter().take(3).map(String::from).collect();
    let header = &table.rows[0];
    table.error(header, Cause::Unaccounted { column: header.cells[column].into(), values })
}

/// The rows that have one of the `values`. A slip for one of them, or a blank, is refused.
fn selected<'a>(
    table: &Table,
    mut rows: Vec<&'a Row>,
    column: usize,
    values: &[Code],
) -> Result<Vec<&'a Row>, Error> {
    let vocabulary = Vocabulary::new(rows.iter().map(|row| &row.cells[column]));
    let is_listed = |row: &Row| values.iter().any(|value| table.has(row, column, value));
    let mut seen = HashSet::new();
    for row in rows.iter().filter(|row| seen.insert(&row.cells[column]) && !is_listed(row)) {
        let cell = &row.cells[column];
        let may_mean =
            |value: &&Code| is_missing(cell) || vocabulary.may_mean(cell, &value.to_string());
        if let Some(value) = values.iter().find(may_mean) {
            return Err(table
                .error(row, Cause::NearSelected { cell: cell.into(), listed: value.to_string() }));
        }
    }
    rows.retain(|row| is_listed(row));
    Ok(rows)
}
