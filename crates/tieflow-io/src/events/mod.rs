//! Lists of events: SocioPatterns, SNAP and KONECT files, and tables with a header.

mod changes;
mod columns;
mod doubts;
mod fields;
mod header;
mod layout;
mod lines;
mod time;
pub(crate) mod weights;

use std::path::Path;

use csv::StringRecord;
use tieflow_graph::EventLog;

use crate::error::Error;
use crate::source::Source;
use crate::store;
use crate::table::Table;
pub use changes::{ChangeFile, change_rows};
pub use columns::{Columns, Habit};
pub use doubts::IdCase;
use layout::Layout;
use lines::Lines;
pub(crate) use time::Clock;
pub use time::parse_time;
pub use weights::{WeightedEvents, WeightedEventsBuilder};

/// The layout is judged from this many lines.
const SAMPLE_LINES: usize = 5000;

/// What is known of an event file beforehand.
#[derive(Clone, Debug, Default)]
pub struct EventFormat {
    /// The columns to assume if there is no header; `None` takes the habit that fits.
    pub habit: Option<Habit>,
    /// The columns, whatever the header says.
    pub columns: Option<Columns>,
    /// How dates are written: such as `%d/%m/%Y`, `excel` for a spreadsheet's numbers of days, or
    /// `number` for times that are no dates.
    pub date_format: Option<String>,
    /// What ids are that differ only in letter case. `None` refuses them.
    pub id_case: Option<IdCase>,
    /// The caller will scale the times by a unit, so dates are refused.
    pub has_unit: bool,
}

impl From<Habit> for EventFormat {
    fn from(habit: Habit) -> Self {
        Self { habit: Some(habit), ..Self::default() }
    }
}

/// Reads a list of events, or a store of them. Any weights are ignored.
pub fn read_events(source: impl Into<Source>, format: &EventFormat) -> Result<EventLog, Error> {
    Ok(read(&source.into(), format, false)?.log)
}

/// [`read_events`], with the weights if a column is named for them.
pub fn read_weighted_events(
    source: impl Into<Source>,
    format: &EventFormat,
) -> Result<WeightedEvents, Error> {
    read(&source.into(), format, true)
}

fn read(
    source: &Source,
    format: &EventFormat,
    with_weights: bool,
) -> Result<WeightedEvents, Error> {
    let path = source.path();
    if source.sheet.is_none() && store::is_store(path) {
        return store::read_events(path);
    }
    let mut lines = Lines::open(source)?;
    let mut sample = Vec::new();
    while sample.len() < SAMPLE_LINES
        && let Some((number, line)) = lines.next()?
    {
        sample.push((number, line.to_owned()));
    }
    let layout = Layout::of(&sample, format, with_weights)
        .map_err(|(line, cause)| Error::new(path, line, cause))?;

    let (mut builder, mut cells) = (WeightedEventsBuilder::default(), StringRecord::new());
    let mut add = |number: usize, line: &str| {
        layout.add(line, &mut cells, &mut builder).map_err(|cause| Error::new(path, number, cause))
    };
    sample
        .iter()
        .filter(|(number, _)| *number >= layout.first_line)
        .try_for_each(|(number, line)| add(*number, line))?;
    while let Some((number, line)) = lines.next()? {
        add(number, line)?;
    }
    let events = builder.finish();
    match layout.doubt(&events.log) {
        Some(doubt) => Err(Error::new(path, None, doubt)),
        None => Ok(events),
    }
}

/// Whether a table has the header of events, or no header and a column of dates or Unix times.
pub(crate) fn is_event_list(table: &Table) -> bool {
    let first = &table.rows[0].cells;
    let is_stamp =
        |cell: &str| cell.parse::<f64>().map_or_else(|_| time::is_date(cell), |t| t >= 1e8);
    Columns::of_header(first).is_some() || table.width >= 3 && first.iter().any(is_stamp)
}

/// Writes events as CSV with the header `time,source,target`.
pub fn write_events(path: &Path, log: &EventLog) -> Result<(), Error> {
    write_weighted_events(path, log, None)
}

/// [`write_events`], with a column `weight` if there are weights.
pub fn write_weighted_events(
    path: &Path,
    log: &EventLog,
    weights: Option<&[u64]>,
) -> Result<(), Error> {
    let id = |node: u32| log.ids()[node as usize].clone();
    let rows = log.window().events().iter().enumerate().map(|(k, event)| {
        let weight = weights.and_then(|weights| weights.get(k)).map(u64::to_string);
        [event.time.to_string(), id(event.source), id(event.target)].into_iter().chain(weight)
    });
    let header = ["time", "source", "target"].map(String::from).into_iter();
    crate::write_csv(
        path,
        std::iter::once(header.chain(weights.map(|_| "weight".into()))).chain(rows),
    )
}
