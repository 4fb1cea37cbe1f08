//! Which columns hold the time and the two nodes.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use csv::StringRecord;

use super::fields::is_time_of_day;
use super::time::{is_date, parse_time};
use crate::dialect::Row;
use crate::error::{Cause, Doubt};

const TIME_NAMES: &[&str] = &["time", "t", "timestamp", "ts", "datetime", "date", "start"];
/// These name the time only if none of the above does.
const STEP_NAMES: &[&str] = &["step"];
const WEIGHT_NAMES: &[&str] = &["weight", "weights", "w", "count"];
const NODE_NAMES: [[&str; 2]; 11] = [
    ["source", "target"],
    ["from", "to"],
    ["ego", "alter"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["src", "dst"],
    ["i", "j"],
    ["u", "v"],
    ["a", "b"],
    ["id1", "id2"],
    ["node1", "node2"],
];

/// Fewer rows than this say too little about which columns share their values.
const ROWS_TO_COMPARE: usize = 20;

/// A field's usual order of columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    /// `time source target ...`, as SocioPatterns has it.
    TimeFirst,
    /// `source target ... time`, as SNAP and KONECT have it.
    TimeLast,
}

/// The places of the columns, from 0. It is written as in `source,target,_,time`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    pub(super) time: usize,
    pub(super) nodes: [usize; 2],
    pub(super) weight: Option<usize>,
}

impl FromStr for Columns {
    type Err = Cause;

    fn from_str(text: &str) -> Result<Self, Cause> {
        Self::of_header(&text.split(',').map(str::trim).collect())
            .ok_or_else(|| Cause::Columns(text.into()))
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = vec!["_"; self.width()];
        (names[self.time], names[self.nodes[0]], names[self.nodes[1]]) =
            ("time", "source", "target");
        self.weight.into_iter().for_each(|place| names[place] = "weight");
        f.write_str(&names.join(","))
    }
}

impl Columns {
    /// The fields that a row needs.
    pub(super) fn width(&self) -> usize {
        1 + self.time.max(self.nodes[0]).max(self.nodes[1]).max(self.weight.unwrap_or(0))
    }

    /// The columns that a header names. One with both a date and a time names none.
    pub(super) fn of_header(header: &StringRecord) -> Option<Self> {
        let only = |names: &[&str]| {
            let is_named =
                |&k: &usize| names.iter().any(|name| name.eq_ignore_ascii_case(&header[k]));
            let mut places = (0..header.len()).filter(is_named);
            places.next().filter(|_| places.next().is_none())
        };
        let nodes = NODE_NAMES
            .iter()
            .find_map(|&[source, target]| Some([only(&[source])?, only(&[target])?]))?;
        let time = only(TIME_NAMES).or_else(|| only(&[TIME_NAMES, STEP_NAMES].concat()))?;
        let weight = WEIGHT_NAMES.iter().find_map(|&name| only(&[name]));
        Some(Self { time, nodes, weight })
    }

    fn of_habit(habit: Habit, width: usize) -> Self {
        match habit {
            Habit::TimeFirst => Self { time: 0, nodes: [1, 2], weight: None },
            Habit::TimeLast => Self { time: width.max(3) - 1, nodes: [0, 1], weight: None },
        }
    }

    /// The columns of rows without a header: those of the habit, unless the rows plainly differ.
    pub(super) fn of_rows(rows: &[Row], width: usize, habit: Option<Habit>) -> Result<Self, Cause> {
        let skipped = usize::from(has_row_numbers(rows, width));
        let rows: Vec<_> =
            rows.iter().map(|row| &row.cells).filter(|row| row.len() >= width).collect();
        let width = (0..width)
            .rfind(|&k| rows.iter().any(|row| !row[k].is_empty()))
            .map_or(0, |last| last + 1);
        let profiles: Vec<_> =
            (0..width).map(|k| Profile::of(rows.iter().map(|row| &row[k]).collect())).collect();
        let [first, last] =
            [Habit::TimeFirst, Habit::TimeLast].map(|habit| Self::of_habit(habit, width));
        if width < 3 {
            return Ok(first);
        }
        let assumed = match habit {
            Some(habit) => Self::of_habit(habit, width),
            None if !first.fit(&profiles) => last,
            None if !last.fit(&profiles) || profiles[0].rises => first,
            None => last,
        };
        // Without another column that could be the time, the fault is in the times themselves.
        let rivals = (skipped..width).filter(|&k| k != assumed.time && profiles[k].could_be_time);
        let uses_row_numbers = skipped == 1 && assumed.nodes.contains(&0);
        if !uses_row_numbers && (assumed.fit(&profiles) || rivals.clone().next().is_none()) {
            return Ok(assumed);
        }
        let with_time_in = |time: usize| {
            let mut nodes = (skipped..width).filter(|&k| k != time);
            Some(Self { time, nodes: [nodes.next()?, nodes.next()?], weight: None })
        };
        let own = uses_row_numbers.then_some(assumed.time);
        let likely =
            rivals.chain(own).filter_map(with_time_in).filter(|other| other.fit(&profiles));
        let likely = likely
            .max_by_key(|other| (profiles[other.time].is_stamp, profiles[other.time].values.len()));
        Err(match likely {
            Some(likely) => {
                Doubt::ColumnOrder { assumed: assumed.to_string(), likely: likely.to_string() }
            }
            None => Doubt::UnclearColumns(assumed.to_string()),
        }
        .into())
    }

    /// Whether nothing plainly speaks against this order.
    fn fit(&self, profiles: &[Profile]) -> bool {
        let (time, [a, b]) = (&profiles[self.time], self.nodes.map(|k| &profiles[k]));
        // The two nodes come from one population, and the time does not.
        let (between_nodes, with_time) = (a.overlap(b), time.overlap(a).max(time.overlap(b)));
        let time_is_an_id = time.rows >= ROWS_TO_COMPARE
            && match time.rises {
                true => between_nodes < 0.05 && with_time > 0.3,
                false => {
                    with_time > 2.0 * between_nodes + 0.05
                        || (a.rises || b.rises) && with_time > between_nodes
                }
            };
        let is_a_time = |id: &Profile| {
            let is_telling = id.values.len() >= ROWS_TO_COMPARE
                || id.rows >= 3 && !time.rises && with_time > 0.0;
            id.is_time_of_day || id.rises && between_nodes < 0.05 && is_telling
        };
        // Long ids look like Unix times, but then both columns do, or they share values.
        let mut others = (0..profiles.len()).filter(|k| !self.nodes.contains(k));
        let is_stamp_elsewhere = a.is_stamp != b.is_stamp && between_nodes < 0.05
            || !time.is_stamp && others.any(|k| profiles[k].is_stamp);
        time.could_be_time && !(time_is_an_id || is_a_time(a) || is_a_time(b) || is_stamp_elsewhere)
    }
}

/// Whether the first of more columns than events need only counts the rows.
pub(super) fn has_row_numbers(rows: &[Row], width: usize) -> bool {
    let counts_from =
        |first: u32| (first..).zip(rows).all(|(k, row)| row.cells[0] == k.to_string());
    width > 3 && rows.len() > 2 && (counts_from(0) || counts_from(1))
}

/// What one column of a sample looks like.
struct Profile<'a> {
    rows: usize,
    values: HashSet<&'a str>,
    /// Most of its first values are numbers or dates.
    could_be_time: bool,
    /// Most of them are dates, or as large as Unix times.
    is_stamp: bool,
    is_time_of_day: bool,
    /// It never falls, and does not stay the same.
    rises: bool,
}

impl<'a> Profile<'a> {
    fn of(cells: Vec<&'a str>) -> Self {
        let first = &cells[..cells.len().min(25)];
        let mostly = |test: fn(&str) -> bool| {
            2 * first.iter().filter(|cell| test(cell)).count() > first.len()
        };
        let times: Vec<_> = cells.iter().filter_map(|cell| parse_time(cell)).collect();
        Self {
            rows: cells.len(),
            values: cells.iter().copied().collect(),
            could_be_time: mostly(|cell| crate::cell::number(cell).is_some() || is_date(cell)),
            is_stamp: mostly(|cell| {
                cell.parse::<f64>().map_or_else(|_| is_date(cell), |time| time >= 1e8)
            }),
            is_time_of_day: mostly(is_time_of_day),
            rises: times.is_sorted() && times.first() < times.last(),
        }
    }

    /// The values in both columns, as a share of those in either.
    fn overlap(&self, other: &Self) -> f64 {
        self.values.intersection(&other.values).count() as f64
            / self.values.union(&other.values).count().max(1) as f64
    }
}
