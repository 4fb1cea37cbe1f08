//! Columns of numbers that have words for them: Stata's value labels and R's ordered factors.

use std::collections::{BTreeMap, HashMap};

use crate::cell::{clean, is_missing, is_word, number_text};

/// A cell has the label of its number, where there is one. The number is still there to be had.
#[derive(Debug, Default)]
pub(crate) struct ValueLabels {
    labels: BTreeMap<i32, String>,
    /// Empty if the labels are themselves numbers, and so the true values.
    codes: HashMap<String, i32>,
}

impl ValueLabels {
    /// Labels that do not tell their numbers apart are ignored.
    pub fn new<'a>(labels: impl IntoIterator<Item = (i32, &'a str)>) -> Self {
        let labels: BTreeMap<_, String> =
            labels.into_iter().map(|(code, label)| (code, clean(label).into())).collect();
        let codes: HashMap<_, _> =
            labels.iter().map(|(&code, word)| (word.clone(), code)).collect();
        if codes.len() < labels.len() || codes.contains_key("") {
            return Self::default();
        }
        let has_words = labels.values().any(|label| is_word(label));
        Self { labels, codes: if has_words { codes } else { HashMap::new() } }
    }

    /// The cell for a value.
    pub fn cell(&self, value: f64) -> String {
        let label = self.labels.get(&(value as i32)).filter(|_| f64::from(value as i32) == value);
        label.cloned().unwrap_or_else(|| number_text(value))
    }

    /// The number behind a cell.
    pub fn code(&self, cell: &str) -> Option<f64> {
        self.codes.get(cell).filter(|_| !is_missing(cell)).map(|&code| code.into())
    }

    /// Whether the numbers say more than the labels. They do not if they count the labels in
    /// alphabetical order, as Stata's `encode` and pandas do.
    pub fn are_meaningful(&self) -> bool {
        let is_counted = self.labels.keys().is_sorted_by(|&&a, &&b| a + 1 == b);
        let words = || self.labels.values();
        let is_alphabetical = words().is_sorted() || words().map(|w| w.to_lowercase()).is_sorted();
        !(self.codes.is_empty() || is_counted && is_alphabetical)
    }
}
