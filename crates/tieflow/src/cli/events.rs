//! The options of every command that reads events.

use crate::io::{Columns, EventFormat, Habit};

#[derive(clap::Args)]
pub struct EventOptions {
    /// The order of the columns, with `_` for one to skip, as in `source,target,_,time`
    #[arg(long, value_name = "NAMES")]
    columns: Option<Columns>,
    /// How dates are written where day and month could be swapped, as in `%d/%m/%Y`
    #[arg(long, value_name = "FORMAT")]
    date_format: Option<String>,
}

impl EventOptions {
    pub fn format(&self, habit: Option<Habit>) -> EventFormat {
        EventFormat { habit, columns: self.columns, date_format: self.date_format.clone() }
    }
}

pub fn time(text: &str) -> Result<f64, &'static str> {
    crate::io::parse_time(text)
        .ok_or("expected a number, or a date such as 2009-06-29 or 2009-06-29T08:00")
}
