//! Faults of an event file that a setting mends.

/// How a message names a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// As an option of the command: `--date-format excel`.
    Options,
    /// As a key of a model file: `date_format = "excel"`.
    Keys,
}

impl Naming {
    fn setting(self, name: &str, value: &str) -> String {
        match self {
            Self::Options if value.contains('%') => format!("`--{name} '{value}'`"),
            Self::Options => format!("`--{name} {value}`"),
            Self::Keys => format!("`{} = \"{value}\"`", name.replace('-', "_")),
        }
    }
}

/// What an event file leaves open.
#[derive(Debug)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Doubt {
    NotATime(String),
    NotADate(String),
    AmbiguousDate { cell: String, formats: [String; 2] },
    SerialDates([f64; 2]),
    PackedDates([f64; 2]),
    UnknownHeader { example: String },
    ColumnOrder { assumed: String, likely: String },
    UnclearColumns(String),
    SplitTime(String),
    IdCase([String; 2]),
}

impl Doubt {
    pub(super) fn message(&self, naming: Naming) -> String {
        let columns = |value: &str| naming.setting("columns", value);
        let dates = |value: &str| naming.setting("date-format", value);
        match self {
            Self::NotATime(cell) => format!(
                "`{cell}` is not a time; if the times are in another column, say so as in {}",
                columns("source,target,_,time")
            ),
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
            Self::PackedDates([first, last]) => format!(
                "the times, {first} to {last}, may be dates; give {} if they are, and {} if not",
                dates("%Y%m%d"),
                dates("number")
            ),
            Self::UnknownHeader { example } => format!(
                "the header does not name one column each for time, source and target; say which they are, as in {}",
                columns(example)
            ),
            Self::ColumnOrder { assumed, likely } => format!(
                "the columns do not look like `{assumed}`; if they are `{likely}`, say so with {}",
                columns(likely)
            ),
            Self::UnclearColumns(assumed) => format!(
                "the columns do not look like `{assumed}`; say what they are, with `_` for one to skip, as in {}",
                columns("source,target,_,time")
            ),
            Self::SplitTime(date_alone) => format!(
                "the date and the time of day are in two columns; join them, or give {} to use the date alone",
                columns(date_alone)
            ),
            Self::IdCase([one, other]) => format!(
                "the ids `{one}` and `{other}` differ only in letter case or the like; give {} if they are one node, and {} if they are two",
                naming.setting("id-case", "ignore"),
                naming.setting("id-case", "keep")
            ),
        }
    }
}
