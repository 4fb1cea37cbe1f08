//! What each column of an event file is read as.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use csv::StringRecord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::TimeUnit;

use super::names::{self, Name};
use crate::dialect::Row;
use crate::error::Cause;
use crate::time::{is_date, time_of_day};

/// What one column is read as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Skipped,
    /// Beside a day, the time of day.
    Time,
    /// A date, or the number of a day.
    Day,
    Source,
    Target,
    /// Another target, which may be blank.
    Copied,
    Weight,
    End,
    Duration(Option<TimeUnit>),
    /// Whether the row adds its tie or removes it.
    Change,
    /// Only rows with one of these values, divided by `|`, are read.
    Kind(String),
}

/// The role of each column. It is written as in `source,target,_,time`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline)]
pub struct Columns {
    pub(super) roles: Vec<Role>,
    pub(super) time: usize,
    pub(super) nodes: [usize; 2],
    /// The unit that the name of the time gives.
    pub(super) unit: Option<TimeUnit>,
}

impl FromStr for Columns {
    type Err = Cause;

    fn from_str(text: &str) -> Result<Self, Cause> {
        let role = |word: &str| match word.split_once('=') {
            Some((_, values)) => Role::Kind(values.trim().into()),
            None if word.eq_ignore_ascii_case("cc") => Role::Copied,
            None if word.eq_ignore_ascii_case("change") => Role::Change,
            None => Role::Skipped,
        };
        let words: Vec<_> = text.split(',').map(str::trim).collect();
        let mut roles: Vec<_> = words.iter().copied().map(role).collect();
        let name = |(word, role): (&&str, &Role)| {
            Name::new(if *role == Role::Skipped { word } else { "" })
        };
        let names: Vec<_> = words.iter().zip(&roles).map(name).collect();
        let times = time_candidates(&names);
        let day = only(&names, |name| name.is(&["day", "date"]));
        let time = match times.iter().filter(|&&k| Some(k) != day).collect::<Vec<_>>()[..] {
            [] => day,
            [&time] => {
                day.into_iter().for_each(|day| roles[day] = Role::Day);
                Some(time)
            }
            _ => only(&names, |name| name.is(names::TIME)),
        };
        time.and_then(|time| Self::named(&names, roles, time))
            .ok_or_else(|| Cause::Columns(text.into()))
    }
}

impl TryFrom<String> for Columns {
    type Error = Cause;

    fn try_from(text: String) -> Result<Self, Cause> {
        text.parse()
    }
}

impl From<Columns> for String {
    fn from(columns: Columns) -> Self {
        columns.to_string()
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let with_unit = |word: &str, unit: Option<TimeUnit>| {
            unit.map_or(word.into(), |unit| format!("{word}_{}", unit.name()))
        };
        let word = |role: &Role| match role {
            Role::Skipped => "_".into(),
            Role::Time => with_unit("time", self.unit),
            Role::Day => "day".into(),
            Role::Source => "source".into(),
            Role::Target => "target".into(),
            Role::Copied => "cc".into(),
            Role::Weight => "weight".into(),
            Role::End => "end".into(),
            Role::Duration(unit) => with_unit("duration", *unit),
            Role::Change => "change".into(),
            Role::Kind(values) => format!("kind={values}"),
        };
        f.write_str(&self.roles.iter().map(word).collect::<Vec<String>>().join(","))
    }
}

impl Columns {
    /// The columns with these roles, if those include the time and both nodes.
    pub(super) fn new(roles: Vec<Role>) -> Option<Self> {
        let place = |role: Role| roles.iter().position(|own| *own == role);
        let (time, nodes) = (place(Role::Time)?, [place(Role::Source)?, place(Role::Target)?]);
        Some(Self { roles, time, nodes, unit: None })
    }

    pub(super) fn place(&self, role: &Role) -> Option<usize> {
        self.roles.iter().position(|own| own == role)
    }

    /// The fields that a row needs.
    pub(super) fn width(&self) -> usize {
        let is_needed = |role: &Role| !matches!(role, Role::Skipped | Role::Copied | Role::End);
        self.roles.iter().rposition(is_needed).map_or(0, |last| last + 1)
    }

    /// These columns, with another role for one.
    pub(super) fn with(&self, place: usize, role: Role) -> Self {
        let mut columns = self.clone();
        columns.roles.resize(self.roles.len().max(place + 1), Role::Skipped);
        columns.roles[place] = role;
        columns
    }

    /// These columns, in rows that have the day and the time of day in one field at this place.
    pub(super) fn joined_at(&self, place: Option<usize>) -> Self {
        let mut roles = self.roles.clone();
        let day = self.place(&Role::Day).filter(|&day| Some(day) == place && self.time == day + 1);
        day.and_then(|day| Self::new((roles.remove(day), roles).1)).unwrap_or_else(|| self.clone())
    }

    /// The columns that a header names. The rows under it tell a date from its time of day, and
    /// which of several times is the finest.
    pub(super) fn of_header(header: &StringRecord, body: &[Row]) -> Option<Self> {
        let names: Vec<_> = header.iter().map(Name::new).collect();
        let cells = |k: usize| body.iter().filter_map(move |row| row.cells.get(k));
        let first = |k: usize| cells(k).find(|cell| !cell.is_empty()).unwrap_or_default();
        let (times, mut roles) = (time_candidates(&names), vec![Role::Skipped; names.len()]);
        if times.is_empty() {
            return None;
        }

        let may_be_clock = |name: &Name| !name.is_end() && !name.is_length();
        let mut clocks = (0..names.len())
            .filter(|&k| may_be_clock(&names[k]) && time_of_day(first(k)).is_some());
        let clock = clocks.clone().find(|k| times.contains(k)).or_else(|| clocks.next());
        let is_day = |&k: &usize| match is_date(first(k)) {
            true => times.contains(&k) || names[k].has(&["day"]),
            false => names[k].is(&["day", "date"]),
        };
        let is_timed =
            |k: usize| cells(k).any(|cell| cell.contains(':') && !cell.contains("00:00:00"));
        let day = (0..names.len()).filter(is_day).find(|&k| !is_timed(k));
        let time = match day.zip(clock) {
            Some((day, clock)) => {
                roles[day] = Role::Day;
                clock
            }
            None => {
                let fineness = |&&k: &&usize| {
                    let is_clock = time_of_day(first(k)).is_some();
                    (!is_clock, names[k].is(names::TIME), cells(k).collect::<HashSet<_>>().len())
                };
                *times.iter().rev().max_by_key(fineness)?
            }
        };
        Self::named(&names, roles, time)
    }

    /// Gives the other roles that names have to the columns that have none yet.
    fn named(names: &[Name], mut roles: Vec<Role>, time: usize) -> Option<Self> {
        roles[time] = Role::Time;
        let [source, target] = names::NODES.iter().find_map(|pair| {
            let [source, target] = pair.map(|own| only(names, |name| name.is(&[own])));
            Some([source?, target?])
        })?;
        (roles[source], roles[target]) = (Role::Source, Role::Target);
        let weight = names::WEIGHT.iter().find_map(|&own| only(names, |name| name.is(&[own])));
        let lasting = only(names, Name::is_end).map(|k| (k, Role::End)).or_else(|| {
            only(names, Name::is_duration).map(|k| (k, Role::Duration(names[k].unit())))
        });
        for (place, role) in weight.map(|k| (k, Role::Weight)).into_iter().chain(lasting) {
            roles[place] = role;
        }
        Some(Self { unit: names[time].unit(), ..Self::new(roles)? })
    }
}

/// The one column with such a name.
fn only(names: &[Name], is_wanted: impl Fn(&Name) -> bool) -> Option<usize> {
    let mut places = (0..names.len()).filter(|&k| is_wanted(&names[k]));
    places.next().filter(|_| places.next().is_none())
}

/// The columns that are called a time or, if none is, a step or a unit of time.
fn time_candidates(names: &[Name]) -> Vec<usize> {
    let places = |test: fn(&Name) -> bool| (0..names.len()).filter(move |&k| test(&names[k]));
    let times: Vec<_> = places(Name::is_time).collect();
    match times.is_empty() {
        true => {
            places(|name| name.is(&["step", "year", "week", "day", "hour", "minute"])).collect()
        }
        false => times,
    }
}
