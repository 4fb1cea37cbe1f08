//! What a DL file says before `data:`.

use super::damaged;
use crate::error::Cause;
use crate::formats::words;
use crate::sheet::graph::check_node_count;
use crate::{limits, size};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Layout {
    #[default]
    FullMatrix,
    UpperHalf,
    LowerHalf,
    EdgeList,
    NodeList,
    /// `nodelist1b`, whose rows start with their length.
    CountedList,
}

#[derive(Default)]
pub(super) struct Header {
    /// Of the rows and of the columns, as are all pairs here.
    pub counts: [usize; 2],
    /// Whether rows and columns were counted apart.
    pub is_two_mode: bool,
    pub matrices: usize,
    pub layout: Layout,
    pub lacks_diagonal: bool,
    pub labels: [Vec<String>; 2],
    /// Whether the labels stand among the data.
    pub embedded: [bool; 2],
    pub matrix_labels: Vec<String>,
}

/// The words that may stand before `labels`.
const OWNERS: [&str; 5] = ["row", "col", "column", "matrix", "level"];

pub(super) fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == '='
}

impl Header {
    /// Reads the text between `DL` and `data:`.
    pub fn parse(text: &str) -> Result<Self, Cause> {
        let words: Vec<_> = words(text, is_gap).take(3 * limits::GRAPH_NODES).collect();
        let (mut header, mut rest) = (Self { matrices: 1, ..Self::default() }, &words[..]);
        while !rest.is_empty() {
            rest = header.read(rest)?;
        }
        if header.layout == Layout::CountedList && header.embedded.contains(&true) {
            return Err(damaged("`nodelist1b` has no embedded labels"));
        } else if header.counts.contains(&0) {
            return Err(damaged("it needs `n`, or `nr` and `nc`"));
        }
        let lists = header.labels.iter().zip(header.counts);
        for (labels, expected) in lists.chain([(&header.matrix_labels, header.matrices)]) {
            if ![0, expected].contains(&labels.len()) {
                return Err(Cause::IdCount { found: labels.len(), expected });
            }
        }
        Ok(header)
    }

    /// Reads one statement, and returns the words after it.
    fn read<'a>(&mut self, words: &'a [&'a str]) -> Result<&'a [&'a str], Cause> {
        let word = |k: usize| words.get(k).map(|word| word.trim_end_matches(':').to_lowercase());
        let (key, value) = (word(0).unwrap_or_default(), word(1).unwrap_or_default());
        let unknown = || damaged(format!("`{key} {value}` is not understood"));
        let count = || value.parse().map_err(|_| unknown()).and_then(check_node_count);
        match key.as_str() {
            "" => return Ok(&words[1..]),
            "labels" => return self.read_labels("", &words[1..]),
            owner if OWNERS.contains(&owner) && value == "labels" => {
                return self.read_labels(owner, &words[2..]);
            }
            "n" => self.counts = [count()?; 2],
            "nr" => (self.counts[0], self.is_two_mode) = (count()?, true),
            "nc" => (self.counts[1], self.is_two_mode) = (count()?, true),
            "nm" => {
                self.matrices = count()?;
                size::check(self.matrices, limits::PARTS, "matrices")?;
            }
            "diagonal" if value == "absent" || value == "present" => {
                self.lacks_diagonal = value == "absent";
            }
            "format" => {
                self.is_two_mode |= value.ends_with('2');
                self.layout = match value.as_str() {
                    "fullmatrix" | "fm" => Layout::FullMatrix,
                    "upperhalf" | "uh" => Layout::UpperHalf,
                    "lowerhalf" | "lh" => Layout::LowerHalf,
                    "edgelist" | "edgelist1" | "edgelist2" | "el" | "el1" | "el2" => {
                        Layout::EdgeList
                    }
                    "nodelist" | "nodelist1" | "nodelist2" | "nl" | "nl1" | "nl2" => {
                        Layout::NodeList
                    }
                    "nodelist1b" | "nl1b" => Layout::CountedList,
                    _ => return Err(unknown()),
                };
            }
            _ => return Err(unknown()),
        }
        Ok(&words[2..])
    }

    fn read_labels<'a>(
        &mut self,
        owner: &str,
        words: &'a [&'a str],
    ) -> Result<&'a [&'a str], Cause> {
        let (sides, count) = match owner {
            "" => (0..2, self.counts[0]),
            "row" => (0..1, self.counts[0]),
            "col" | "column" => (1..2, self.counts[1]),
            _ => (0..0, self.matrices),
        };
        let words = words.strip_prefix(&[":"]).unwrap_or(words);
        if words.first().is_some_and(|w| w.trim_end_matches(':').eq_ignore_ascii_case("embedded")) {
            self.embedded[sides].fill(true);
            return Ok(&words[1..]);
        }
        let too_few = || Cause::IdCount { found: words.len(), expected: count };
        let (labels, rest) = words.split_at_checked(count).ok_or_else(too_few)?;
        let labels: Vec<_> = labels.iter().map(|&label| label.to_owned()).collect();
        if sides.is_empty() {
            self.matrix_labels = labels;
        } else {
            self.labels[sides].fill(labels);
        }
        Ok(rest)
    }
}
