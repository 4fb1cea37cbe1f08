//! Lists of events: SocioPatterns, SNAP and KONECT files, and tables with a header.

mod changes;
mod columns;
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
use crate::store;
pub use changes::{ChangeFile, change_rows};
pub use columns::{Columns, Habit};
use layout::Layout;
use lines::Lines;
pub use time::parse_time;
pub use weights::{WeightedEvents, WeightedEventsBuilder};

/// The layout is judged from this many lines.
const SAMPLE_LINES: usize = 5000;

/// What is known of an event file beforehand.
#[derive(Clone, Debug)]
pub struct EventFormat {
    /// The columns to assume if there is no header; `None` takes the habit that fits.
    pub habit: Option<Habit>,
    /// The columns, whatever the header says.
    pub columns: Option<Columns>,
    /// How dates are written, such as `%d/%m/%Y`.
    pub date_format: Option<String>,
}

impl From<Habit> for EventFormat {
    fn from(habit: Habit) -> Self {
        Self { habit: Some(habit), columns: None, date_format: None }
    }
}

/// Reads a list of events, one line at a time, or a store of them. Any weights are ignored.
pub fn read_events(path: &Path, format: &EventFormat) -> Result<EventLog, Error> {
    Ok(read(path, format, false)?.log)
}

/// [`read_events`], with the weights if a column is named for them.
pub fn read_weighted_events(path: &Path, format: &EventFormat) -> Result<WeightedEvents, Error> {
    read(path, format, true)
}

fn read(path: &Path, format: &EventFormat, with_weights: bool) -> Result<WeightedEvents, Error> {
    if store::is_store(path) {
        return store::read_events(path);
    }
    let mut lines = Lines::open(path)?;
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
    Ok(builder.finish())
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
