//! The options of every command that reads events.

use crate::io::{Columns, EventFormat, Habit, IdCase};

#[derive(clap::Args)]
pub struct EventOptions {
    /// The order of the columns, with `_` for one to skip, as in `source,target,_,time`
    #[arg(long, value_name = "NAMES")]
    columns: Option<Columns>,
    /// How dates are written: as in `%d/%m/%Y`, `excel` for a spreadsheet's numbers of days, or `number` for no dates
    #[arg(long, value_name = "FORMAT")]
    date_format: Option<String>,
    /// Whether ids that differ only in letter case are two nodes (`keep`) or one (`ignore`)
    #[arg(long, value_name = "keep|ignore")]
    id_case: Option<IdCase>,
}

impl EventOptions {
    pub fn format(&self, habit: Option<Habit>) -> EventFormat {
        let (columns, date_format, id_case) =
            (self.columns, self.date_format.clone(), self.id_case);
        EventFormat { habit, columns, date_format, id_case, has_unit: false }
    }
}

pub fn time(text: &str) -> Result<f64, &'static str> {
    crate::io::parse_time(text)
        .ok_or("expected a number, or a date such as 2009-06-29 or 2009-06-29T08:00")
}
