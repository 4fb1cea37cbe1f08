//! The options of every command that reads events.

use crate::cli::output::Output;
use crate::graph::{Extent, TimeUnit, When};
use crate::io::{Columns, EventFormat, IdCase, Purpose, UnknownIds};

#[derive(clap::Args)]
pub struct EventOptions {
    /// What each column is, with `_` for one to leave out, as in `source,target,_,time`. There are also `day`, `weight`, `end`, `duration`, `change`, `cc` and `kind=VALUE`
    #[arg(long, value_name = "NAMES")]
    columns: Option<Columns>,
    /// How dates are written: as in `%d/%m/%Y`, `excel` for a spreadsheet's numbers of days, or `number` for no dates
    #[arg(long, value_name = "FORMAT")]
    date_format: Option<String>,
    /// The unit of times that are numbers, from `microseconds` to `years` [default: what the times show]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// Whether ids that differ only in letter case are two nodes (`keep`) or one (`ignore`)
    #[arg(long, value_name = "keep|ignore")]
    id_case: Option<IdCase>,
    /// What divides several ids in one cell, as in `;`, or `none`
    #[arg(long, value_name = "TEXT")]
    id_separator: Option<String>,
    /// Whether ids such as `-` and `unknown` are nodes (`keep`), or their rows are left out (`drop`)
    #[arg(long, value_name = "keep|drop")]
    unknown_ids: Option<UnknownIds>,
    /// Leave out contacts that last less than this, in the unit of the times; for dates, seconds
    #[arg(long, value_name = "LENGTH")]
    min_duration: Option<f64>,
}

impl EventOptions {
    pub fn format(&self, purpose: Purpose) -> EventFormat {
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

#[derive(clap::Args)]
pub struct ExtentOptions {
    /// Keep the rows from this time or date on
    #[arg(long, value_name = "T", value_parser = time)]
    from: Option<When>,
    /// Keep the rows before this time or date
    #[arg(long, value_name = "T", value_parser = time)]
    to: Option<When>,
    /// Take a long time without events as observed, and not as a hole in the record
    #[arg(long)]
    keep_silence: bool,
}

impl ExtentOptions {
    pub fn extent(&self) -> Extent {
        Extent { from: self.from, to: self.to, keep_silence: self.keep_silence }
    }
}

pub fn time(text: &str) -> Result<When, &'static str> {
    crate::io::parse_when(text)
        .ok_or("expected a number, or a date such as 2009-06-29 or 2009-06-29T08:00")
}

/// A terminal shows the notes in the report or the JSON, but a host's user may look at neither.
pub fn tell_notes(output: &Output, notes: &[String]) {
    notes.iter().filter(|_| output.host.is_some()).for_each(|note| output.tell("note", note));
}
