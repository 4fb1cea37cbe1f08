//! What an event file leaves open, and the setting that decides it.

use std::fmt;

use tieflow_graph::Setting;

/// What an event file leaves open.
#[derive(Debug)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Ambiguity {
    NotATime(String),
    NotADate(String),
    AmbiguousDate {
        cell: String,
        formats: [String; 2],
    },
    SerialDates([f64; 2]),
    /// The first and the last time, and the format that reads them as dates.
    PackedDates([f64; 2], &'static str),
    UnknownHeader,
    ColumnOrder(String),
    UnclearColumns,
    /// A column that is not read may bear on the result. Each of the `choices` has the columns that
    /// settle it, and what they mean.
    Unread {
        why: String,
        choices: Vec<[String; 2]>,
    },
    Cell {
        role: &'static str,
        cell: String,
        fault: &'static str,
    },
    StoredWeight {
        weight: f64,
        fault: &'static str,
    },
    DurationUnit,
    NoSuchKind(String),
    RemovalsFirst(usize),
    NoDurations,
    MinDuration(f64),
    IdCase([String; 2]),
    BlankId,
    Placeholder(String),
    SeveralIds {
        id: String,
        separator: &'static str,
    },
}

impl fmt::Display for Ambiguity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |name| format!("`{}`", Setting::named(name));
        let setting = |name, value: &str| format!("`{}`", Setting::text(name, value));
        let columns = |value: &str| setting("columns", value);
        let dates = |value: &str| setting("date_format", value);
        let list = name("columns");
        let how = format!(
            "give {list}, a list that calls each column `time`, `source`, `target`, or `_` to leave it out"
        );
        let unknown = |value: &str| setting("unknown_ids", value);
        f.write_str(&match self {
            Self::NotATime(cell) => {
                format!("`{cell}` is not a time; if the times are in another column, {how}")
            }
            Self::NotADate(cell) => format!(
                "`{cell}` is not a time; if it is a date, say how it is written, as in {}",
                dates("%d/%m/%y")
            ),
            Self::AmbiguousDate { cell, formats: [one, other] } => format!(
                "`{cell}` may have the day or the month first; give {} or {}",
                dates(one),
                dates(other)
            ),
            Self::SerialDates([first, last]) => format!(
                "the times, {first} to {last}, may be a spreadsheet's numbers for days; give {} if they are, and {} if not",
                dates("excel"),
                dates("number")
            ),
            Self::PackedDates([first, last], format) => format!(
                "the times, {first} to {last}, may be dates; give {} if they are, and {} if not",
                dates(format),
                dates("number")
            ),
            Self::UnknownHeader => {
                format!(
                    "the header does not name one column each for time, source and target; {how}"
                )
            }
            Self::ColumnOrder(likely) => {
                format!(
                    "the columns are in no usual order; if they are `{likely}`, say so with {}",
                    columns(likely)
                )
            }
            Self::UnclearColumns => format!("the values do not show which column is which; {how}"),
            Self::Unread { why, choices } => {
                let choices =
                    choices.iter().map(|[columns, meaning]| format!("as `{columns}` {meaning}"));
                format!("{why}. Give {list} {}", choices.collect::<Vec<_>>().join(", or "))
            }
            Self::Cell { role, cell, fault } => format!(
                "the {role} `{cell}` is {fault}; correct it, or leave its column out with a `_` under {list}"
            ),
            Self::StoredWeight { weight, fault } => format!(
                "the weight `{weight}` is {fault}; convert the events again, with a `_` for the weights under {list}"
            ),
            Self::DurationUnit => format!(
                "the durations may be in another unit than the times; in the header or under {list}, call them `duration_seconds`, `duration_minutes` or the like, and times that are numbers `time_seconds` or the like"
            ),
            Self::NoSuchKind(kind) => format!("no row has `{kind}`, which {list} asks for"),
            Self::RemovalsFirst(count) => format!(
                "{count} rows remove a tie that no earlier row adds, so the waves before them are unknown; add those ties, or count every row as an event with a `_` for the changes under {list}"
            ),
            Self::NoDurations => format!(
                "the events have no ends and do not repeat at a fixed interval, so {} cannot tell how long they last; name a column `end` or `duration`",
                name("min_duration")
            ),
            Self::MinDuration(least) => format!(
                "{} is {least}, and must be zero or more, and no longer than the longest contact",
                name("min_duration")
            ),
            Self::BlankId => {
                format!(
                    "an id is blank or missing; give {} to leave such rows out",
                    unknown("drop")
                )
            }
            Self::Placeholder(id) => format!(
                "the id `{id}` may stand for anyone who is not known; give {} to leave such rows out, and {} if it is one node",
                unknown("drop"),
                unknown("keep")
            ),
            Self::SeveralIds { id, separator } => format!(
                "`{id}` may list several ids; give {} if it does, and {} if it is one",
                setting("id_separator", separator),
                setting("id_separator", "none")
            ),
            Self::IdCase([one, other]) => format!(
                "the ids `{one}` and `{other}` differ only in letter case or the like; give {} if they are one node, and {} if they are two",
                setting("id_case", "ignore"),
                setting("id_case", "keep")
            ),
        })
    }
}
