//! What a typed format says of a column, and its values. Every such format hands over these.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde::Deserialize;

use crate::cell::{clean, date_text, is_missing, is_word, number, number_text};
use crate::spelling::is_non_answer_label;

/// With more labels than this, labels that are numbers are values, and not the points of a scale.
const SCALE_POINTS: usize = 12;

/// A column, by its name in the header or its number from 1.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a column: a name, or a number from 1")]
pub enum ColumnName {
    /// Its number, counting any column of ids.
    Number(usize),
    /// Its name, in any letter case.
    Name(String),
}

/// A column of a data frame, or an attribute of a graph's nodes or edges.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// The labels of some of its numbers.
    pub labels: Vec<(f64, String)>,
    /// What those numbers say beyond their labels.
    pub level: Level,
    /// The numbers that are declared to stand for missing.
    pub missing: Vec<RangeInclusive<f64>>,
}

/// The level of measurement of labelled numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// The format does not say, as with Stata's value labels.
    #[default]
    Unstated,
    /// They only tell the labels apart, as in a factor.
    Nominal,
    /// They give the order of the labels, as in an ordered factor.
    Ordinal,
}

/// One value of a [`Column`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// This row, node or edge has none.
    Absent,
    /// NaN is missing.
    Number(f64),
    /// Unix seconds; NaN is missing.
    Time(f64),
    /// Text.
    Text(Cow<'a, str>),
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl Column {
    /// A column without labels.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// A factor, whose numbers count its levels from 1.
    pub fn factor(name: impl Into<String>, levels: Vec<String>, is_ordered: bool) -> Self {
        let level = if is_ordered { Level::Ordinal } else { Level::Nominal };
        Self { labels: (1..).map(f64::from).zip(levels).collect(), level, ..Self::new(name) }
    }
}

/// How a column's values are written as cells, and how a cell leads back to its number. A cell has
/// the label of its number wherever that tells the number, so that ids and words can be matched.
#[derive(Debug, Default)]
pub(crate) struct Coding {
    /// By the bits of the number.
    labels: HashMap<u64, String>,
    /// The number of each label that stands in cells.
    numbers: HashMap<String, f64>,
    missing: Vec<RangeInclusive<f64>>,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    /// The labels are the values.
    #[default]
    Labels,
    /// The numbers only count the labels in alphabetical order, as Stata's `encode` does.
    Counted,
    /// The numbers are the values.
    Numbers,
    /// The labels are other numbers, and either may be the values.
    Either,
}

fn key(number: f64) -> u64 {
    (number + 0.0).to_bits()
}

impl Coding {
    pub fn new(Column { labels, level, missing, .. }: &Column) -> Self {
        let is_used = |number: &f64| !missing.iter().any(|codes| codes.contains(number));
        let mut labels: Vec<(f64, String)> = (labels.iter().filter(|(number, _)| is_used(number)))
            .map(|(number, label)| (*number, clean(label).into()))
            .collect();
        // A dash or a dot marks a point of a scale that has no name.
        labels.retain(|(_, label)| {
            *level != Level::Unstated || label.contains(char::is_alphanumeric)
        });
        labels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut uses = HashMap::<_, usize>::new();
        labels.iter().for_each(|(_, label)| *uses.entry(label).or_default() += 1);
        let distinct = labels.iter().filter(|(_, label)| uses[label] == 1);
        Self {
            numbers: distinct.map(|(number, label)| (label.clone(), *number)).collect(),
            kind: Kind::of(&labels, *level, uses.len() < labels.len()),
            labels: labels.iter().map(|(number, label)| (key(*number), label.clone())).collect(),
            missing: missing.clone(),
        }
    }

    /// The cell for a value. It is blank if the value is missing, or declared to be.
    pub fn cell<'a>(&'a self, value: Value<'a>) -> Cow<'a, str> {
        let number = match value {
            Value::Absent => return "".into(),
            Value::Text(text) => return text,
            Value::Time(seconds) => return date_text(seconds).into(),
            Value::Number(number) => number,
        };
        match self.labels.get(&key(number)) {
            _ if self.missing.iter().any(|codes| codes.contains(&number)) => "".into(),
            Some(label) if self.kind == Kind::Labels || self.numbers.contains_key(label) => {
                label.into()
            }
            _ => match number_text(number) {
                // It must not pass for the label of another number.
                text if self.kind != Kind::Labels && self.numbers.contains_key(&text) => {
                    format!("{number:?}").into()
                }
                text => text.into(),
            },
        }
    }

    /// The number behind a cell that has a label.
    pub fn number(&self, cell: &str) -> Option<f64> {
        self.numbers.get(cell).copied().filter(|_| self.kind != Kind::Labels && !is_missing(cell))
    }

    /// The label of a cell, which may have its number in place of a label that others share.
    pub fn label<'a>(&'a self, cell: &'a str) -> Option<&'a str> {
        match self.numbers.contains_key(cell) {
            _ if self.kind == Kind::Labels => None,
            true => Some(cell),
            false => self.labels.get(&key(number(cell)?)).map(String::as_str),
        }
    }

    /// Whether the numbers say more than the labels.
    pub fn has_meaningful_numbers(&self) -> bool {
        matches!(self.kind, Kind::Numbers | Kind::Either)
    }

    /// Whether the labels are numbers that may as well be meant as those behind them.
    pub fn has_rival_labels(&self) -> bool {
        self.kind == Kind::Either
    }
}

impl Kind {
    /// `labels` are in the order of their numbers.
    fn of(labels: &[(f64, String)], level: Level, has_repeats: bool) -> Self {
        if level == Level::Nominal || labels.is_empty() {
            return Self::Labels;
        }
        let words = || labels.iter().map(|(_, label)| label);
        let is_counted = level == Level::Unstated
            && labels.is_sorted_by(|a, b| a.0 + 1.0 == b.0)
            && (words().is_sorted() || words().map(|word| word.to_lowercase()).is_sorted());
        let answers = || labels.iter().filter(|(_, label)| !is_non_answer_label(label));
        if has_repeats || answers().next().is_none() || answers().any(|(_, label)| is_word(label)) {
            return if is_counted && !has_repeats { Self::Counted } else { Self::Numbers };
        }
        let pairs: Vec<_> =
            answers().filter_map(|(own, label)| Some((*own, number(label)?))).collect();
        let is_shifted = pairs.is_sorted_by(|a, b| a.1 - a.0 == b.1 - b.0);
        // Only an alphabetical count puts 10 before 2.
        let is_encoded = is_counted && !pairs.is_sorted_by(|a, b| a.1 < b.1);
        match is_shifted || is_encoded || pairs.len() > SCALE_POINTS {
            true => Self::Labels,
            false => Self::Either,
        }
    }
}
