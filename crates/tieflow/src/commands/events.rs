//! The settings of every command that reads events.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{Extent, TimeUnit, When};
use tieflow_io::{Columns, EventFormat, IdCase, Purpose, UnknownIds, parse_when};

/// How to read a file of events.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EventSettings {
    /// What each column is, with `_` for one to leave out, as in `source,target,_,time`. There are
    /// also `day`, `weight`, `end`, `duration`, `change`, `cc` and `kind=VALUE`
    #[schemars(title = "NAMES")]
    pub columns: Option<Columns>,
    /// How dates are written: as in `%d/%m/%Y`, `excel` for a spreadsheet's numbers of days, or
    /// `number` for no dates
    #[schemars(title = "FORMAT")]
    pub date_format: Option<String>,
    /// The unit of times that are numbers, from `microseconds` to `years` (default: what the times
    /// show)
    #[schemars(title = "UNIT")]
    pub time_unit: Option<TimeUnit>,
    /// Whether ids that differ only in letter case are two nodes (`keep`) or one (`ignore`)
    pub id_case: Option<IdCase>,
    /// What divides several ids in one cell, as in `;`, or `none`
    pub id_separator: Option<String>,
    /// Whether ids such as `-` and `unknown` are nodes (`keep`), or their rows are left out (`drop`)
    pub unknown_ids: Option<UnknownIds>,
    /// Leave out contacts that last less than this, in the unit of the times; for dates, seconds
    #[schemars(title = "LENGTH")]
    pub min_duration: Option<f64>,
}

impl EventSettings {
    pub(super) fn format(&self, purpose: Purpose) -> EventFormat {
        EventFormat {
            purpose,
            columns: self.columns.clone(),
            date_format: self.date_format.clone(),
            time_unit: self.time_unit,
            id_case: self.id_case,
            id_separator: self.id_separator.clone(),
            unknown_ids: self.unknown_ids,
            min_duration: self.min_duration,
            step: None,
        }
    }
}

/// Which part of the events to take.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ExtentSettings {
    /// Keep the rows from this time or date on
    pub from: Option<Time>,
    /// Keep the rows before this time or date
    pub to: Option<Time>,
    /// Take a long time without events as observed, and not as a hole in the record
    pub keep_silence: bool,
}

impl ExtentSettings {
    pub(super) fn extent(&self) -> Extent {
        Extent { from: when(&self.from), to: when(&self.to), keep_silence: self.keep_silence }
    }
}

/// A number in the unit of the times, or a date. It is parsed from its text.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(extend("format" = "date-time"))]
pub struct Time {
    text: String,
    when: When,
}

pub(super) fn when(time: &Option<Time>) -> Option<When> {
    time.as_ref().map(|time| time.when)
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let expected = "expected a number, or a date such as 2009-06-29 or 2009-06-29T08:00";
        Ok(Self { text: text.into(), when: parse_when(text).ok_or(expected)? })
    }
}

impl TryFrom<String> for Time {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.text
    }
}
