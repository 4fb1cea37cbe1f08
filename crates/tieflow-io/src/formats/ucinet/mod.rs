//! UCINET's DL files.

mod header;

use std::collections::HashMap;
use std::rc::Rc;

use self::header::{Header, Layout, is_gap};
use super::{Fault, Part, unreadable, words};
use crate::cell::number;
use crate::column::Column;
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::sheet::graph::{Side, Sides, counted};
use crate::{limits, size};

fn damaged(why: impl ToString) -> Cause {
    unreadable("UCINET DL file", why)
}

pub(super) fn recognises(text: &str) -> bool {
    // Ordinary text may start with `dl`, but does not go on to a count or a format.
    let start: Vec<_> = words(text, is_gap).take(12).map(str::to_lowercase).collect();
    let is_statement = |[key, value]: &[String; 2]| {
        key == "format" || ["n", "nr", "nc", "nm"].contains(&&**key) && number(value).is_some()
    };
    start.first().is_some_and(|word| word == "dl") && start.array_windows().any(is_statement)
}

struct Tie {
    line: usize,
    ends: [usize; 2],
    value: Box<str>,
}

/// The nodes of one side, which embedded labels add to.
struct Nodes {
    labels: Vec<String>,
    /// UCINET takes no notice of letter case.
    places: HashMap<String, usize>,
}

struct Data {
    header: Header,
    /// In one mode, the first stands for both.
    nodes: [Nodes; 2],
    matrices: Vec<Vec<Tie>>,
}

/// Each matrix.
pub(super) fn parts(text: &str) -> Result<Vec<Part>, Fault> {
    let is_mark = |bytes: &[u8]| bytes.eq_ignore_ascii_case(b"data:");
    let start = text.as_bytes().windows(5).position(is_mark);
    let (before, after) = text.split_at(start.ok_or_else(|| damaged("it has no `data:`"))?);
    let statements = before.split_once(['l', 'L']).map_or("", |(_, statements)| statements);
    let header = Header::parse(statements)?;
    let nodes = header.labels.clone().map(|labels| Nodes {
        places: labels.iter().map(|label| label.to_lowercase()).zip(0..).collect(),
        labels,
    });
    let mut data = Data { header, nodes, matrices: Vec::new() };
    let lines = (1 + before.matches('\n').count()..).zip(after[5..].lines());
    match data.header.layout {
        Layout::EdgeList | Layout::NodeList => data.read_lists(lines)?,
        Layout::CountedList => data.read_counted_lists(lines)?,
        _ => data.read_matrices(lines)?,
    }

    let (matrices, data) = (std::mem::take(&mut data.matrices), Rc::new(data));
    let part = |(k, ties): (usize, Vec<Tie>)| {
        let name = data.header.matrix_labels.get(k).cloned().unwrap_or((k + 1).to_string());
        let data = Rc::clone(&data);
        Part::new(name, move || data.sheet(&ties))
    };
    Ok(matrices.into_iter().enumerate().map(part).collect())
}

/// Gives each word in turn, with its line.
fn cells<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> impl FnMut() -> Result<(usize, &'a str), Cause> {
    let mut cells =
        lines.flat_map(|(line, text)| words(text, is_gap).map(move |word| (line, word)));
    move || cells.next().ok_or_else(|| damaged("it has too few values"))
}

fn check_end<T>(mut next: impl FnMut() -> Result<(usize, T), Cause>) -> Result<(), Fault> {
    next().map_or(Ok(()), |(line, _)| Err(Fault(line, damaged("it has too many values"))))
}

impl Data {
    /// The place of a node of the rows (0) or columns (1), from its label or its number.
    fn place(&mut self, side: usize, word: &str) -> Result<usize, Cause> {
        let count = self.header.counts[side];
        let nodes = &mut self.nodes[if self.header.is_two_mode { side } else { 0 }];
        let place = match self.header.embedded[side] {
            true => Some(*nodes.places.entry(word.to_lowercase()).or_insert_with(|| {
                nodes.labels.push(word.into());
                nodes.labels.len() - 1
            })),
            false => word.parse::<usize>().ok().and_then(|number| number.checked_sub(1)),
        };
        let unknown = || damaged(format!("`{word}` is not one of its {count} nodes"));
        place.filter(|&place| place < count).ok_or_else(unknown)
    }

    fn tie(&mut self, line: usize, ends: [usize; 2], value: &str) -> Result<(), Cause> {
        let value = match number(value) {
            Some(0.0) => return Ok(()),
            // UCINET's own number for a missing value is 1E38.
            Some(1e37..) => "NA",
            _ => value,
        };
        let Some(ties) = self.matrices.last_mut() else { return Ok(()) };
        ties.push(Tie { line, ends, value: value.into() });
        size::check(ties.len(), limits::ROWS, "ties")
    }

    /// A line with only `!` or `|` ends a matrix.
    fn read_lists<'a>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'a str)>,
    ) -> Result<(), Fault> {
        let (expected, mut is_open) = (self.header.matrices, false);
        for (line, text) in lines.filter(|(_, text)| !text.trim().is_empty()) {
            if !std::mem::replace(&mut is_open, true) {
                self.matrices.push(Vec::new());
            }
            match text.trim() {
                _ if self.matrices.len() > expected => break,
                "!" | "|" => is_open = false,
                _ => self.read_list_line(line, text).map_err(|cause| Fault(line, cause))?,
            }
        }
        self.matrices.extend(self.matrices.is_empty().then(Vec::new));
        match self.matrices.len() == expected {
            true => Ok(()),
            false => Err(damaged(format!("it does not have `nm = {expected}` matrices")).into()),
        }
    }

    fn read_list_line(&mut self, line: usize, text: &str) -> Result<(), Cause> {
        let mut words = words(text, is_gap);
        let Some(source) = words.next() else { return Ok(()) };
        let source = self.place(0, source)?;
        while let Some(target) = words.next() {
            let ends = [source, self.place(1, target)?];
            if self.header.layout == Layout::NodeList {
                self.tie(line, ends, "1")?;
                continue;
            }
            self.tie(line, ends, words.next().unwrap_or("1"))?;
            if words.next().is_some() {
                return Err(damaged("an edge has two nodes and at most one value"));
            }
        }
        Ok(())
    }

    /// Each node in turn has the number of its ties, and then their targets.
    fn read_counted_lists<'a>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'a str)>,
    ) -> Result<(), Fault> {
        let mut next = cells(lines);
        for _ in 0..self.header.matrices {
            self.matrices.push(Vec::new());
            for source in 0..self.header.counts[0] {
                let (line, count) = next()?;
                let not_a_count =
                    |_| Fault(line, damaged(format!("`{count}` is no number of ties")));
                for _ in 0..count.parse::<usize>().map_err(not_a_count)? {
                    let (line, target) = next()?;
                    let target = self.place(1, target).map_err(|cause| Fault(line, cause))?;
                    self.tie(line, [source, target], "1")?;
                }
            }
        }
        check_end(next)
    }

    /// A row may run over several lines.
    fn read_matrices<'a>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'a str)>,
    ) -> Result<(), Fault> {
        let [rows, columns] = self.header.counts;
        size::check_table(rows, columns)?;
        let mut next = cells(lines);
        for _ in 0..self.header.matrices {
            self.matrices.push(Vec::new());
            let mut targets: Vec<_> = (0..columns).collect();
            let [row_labels, column_labels] = self.header.embedded;
            for target in targets.iter_mut().filter(|_| column_labels) {
                *target = self.place(1, next()?.1)?;
            }
            for i in 0..rows {
                let source = if row_labels { self.place(0, next()?.1)? } else { i };
                for (j, &target) in targets.iter().enumerate() {
                    if self.is_written(i, j) {
                        let (line, value) = next()?;
                        self.tie(line, [source, target], value)?;
                    }
                }
            }
        }
        check_end(next)
    }

    fn is_written(&self, row: usize, column: usize) -> bool {
        match self.header.layout {
            _ if row == column => !self.header.lacks_diagonal,
            Layout::UpperHalf => row < column,
            Layout::LowerHalf => row > column,
            _ => true,
        }
    }

    /// Embedded labels leave out the nodes without ties, and a matrix may have no labels.
    fn side(&self, side: usize) -> Result<Side, Cause> {
        let (count, labels) = (self.header.counts[side], &self.nodes[side].labels);
        Ok(match self.header.layout {
            _ if !labels.is_empty() => Side { count, ..Side::named(labels.clone()) },
            Layout::EdgeList | Layout::NodeList | Layout::CountedList => {
                Side::named(counted(count)?)
            }
            _ => Side { count, ids: None },
        })
    }

    fn sheet(&self, ties: &[Tie]) -> Result<Sheet, Fault> {
        let has_columns = self.header.is_two_mode
            || !(self.header.embedded[1] || self.nodes[1].labels.is_empty());
        let columns = has_columns.then(|| self.side(1)).transpose()?;
        let sides = Sides { rows: self.side(0)?, columns, attributes: None };
        let mut sheet = Sheet::sparse(sides, &[Column::new("value")])?;
        let is_half = matches!(self.header.layout, Layout::UpperHalf | Layout::LowerHalf);
        for Tie { line, ends, value } in ties {
            sheet
                .push_tie(*line, *ends, &[(&**value).into()], is_half)
                .map_err(|cause| Fault(*line, cause))?;
        }
        Ok(sheet)
    }
}
