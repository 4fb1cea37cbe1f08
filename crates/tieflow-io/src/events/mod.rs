//! Lists of events: SocioPatterns, SNAP and KONECT files, and tables with a header.

mod changes;
mod columns;
mod fields;
mod header;
mod ids;
mod konect;
mod layout;
mod lines;
mod names;
mod order;
mod parallel;
mod reader;
mod sample;
mod serial_dates;
mod timing;
mod unread;

use std::path::Path;

use tieflow_graph::{EventLog, EventRow, TimeUnit};

use crate::error::{Ambiguity, Cause, Error};
use crate::source::Source;
use crate::store;
use crate::table::Table;
pub use changes::{ChangeFile, change_rows};
pub use columns::Columns;
pub use ids::{IdCase, UnknownIds};
use layout::Layout;
use lines::Blocks;
use names::Name;

/// The layout is judged from this many lines.
const SAMPLE_LINES: usize = 5000;

/// What events are read for. It decides which columns bear on the result, and their order where
/// the values allow two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// To be written again.
    #[default]
    Copy,
    /// As contacts between people.
    Contacts,
    /// As the arrivals of edges.
    Edges,
    /// To be counted, with whole weights.
    Counts,
    /// As the ties of waves.
    Waves,
}

impl Purpose {
    fn fault_of_weight(self, weight: Option<f64>) -> Option<&'static str> {
        match (weight, self) {
            (None, _) => Some("not a number"),
            (_, Self::Copy) => None,
            (Some(weight), _) if weight < 0.0 => Some("negative, so its row may be no tie"),
            // Above this, not every whole number is an `f64`.
            (Some(weight), Self::Counts) if weight >= (1_u64 << 53) as f64 => Some("2^53 or more"),
            (Some(weight), Self::Counts) if weight.fract() != 0.0 => {
                Some("fractional, and no count")
            }
            _ => None,
        }
    }
}

/// What is known of an event file beforehand. What is `None` comes from the data, or is refused.
#[derive(Clone, Debug, Default)]
pub struct EventFormat {
    /// What the events are for.
    pub purpose: Purpose,
    /// The columns, whatever the header says.
    pub columns: Option<Columns>,
    /// How dates are written: such as `%d/%m/%Y`, `excel` for a spreadsheet's numbers of days, or
    /// `number` for times that are no dates.
    pub date_format: Option<String>,
    /// The unit of times that are numbers.
    pub time_unit: Option<TimeUnit>,
    /// What ids are that differ only in letter case.
    pub id_case: Option<IdCase>,
    /// What divides several ids in one cell, or `none`.
    pub id_separator: Option<String>,
    /// What ids are such as `-` and `unknown`.
    pub unknown_ids: Option<UnknownIds>,
    /// Contacts that last less than this, in the unit of the times, are left out.
    pub min_duration: Option<f64>,
    /// For `min_duration`, the longest pause within a contact.
    pub step: Option<f64>,
}

impl From<Purpose> for EventFormat {
    fn from(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }
}

/// Reads a list of events, or a store of them. The log's notes say what was left out.
///
/// It uses rayon's current pool. Neither the log nor a refusal depends on the threads.
pub fn read_events(source: impl Into<Source>, format: &EventFormat) -> Result<EventLog, Error> {
    let source = source.into();
    let path = source.path();
    let log = match source.memory.is_none() && store::is_store(path) {
        true => stored(store::read_events(path)?, format),
        false => Ok(listed(&source, format)?),
    };
    log.and_then(|log| lasting(log, format)).map_err(|cause| Error::new(path, None, cause))
}

fn listed(source: &Source, format: &EventFormat) -> Result<EventLog, Error> {
    let (path, mut blocks) = (source.path(), Blocks::open(source)?);
    let (mut first_blocks, mut sample) = (Vec::new(), Vec::new());
    while sample.len() < SAMPLE_LINES
        && let Some(block) = blocks.next().transpose()?
    {
        let earlier = sample.len();
        for line in block.lines().take(SAMPLE_LINES - earlier) {
            sample.push(line.map(|(number, line)| (number, line.to_owned()))?);
        }
        first_blocks.extend((sample.len() > earlier).then_some(Ok(block)));
    }
    let layout =
        Layout::of(&sample, format).map_err(|(line, cause)| Error::new(path, line, cause))?;
    let reader = parallel::read(path, first_blocks.into_iter().chain(blocks), &layout, format)?;
    reader.finish().map_err(|cause| Error::new(path, None, cause))
}

/// The ambiguities of a store were resolved when it was made, but it may have been made for another purpose.
fn stored(mut log: EventLog, format: &EventFormat) -> Result<EventLog, Cause> {
    log.unit = format.time_unit.or(log.unit);
    for weight in log.window().rows().map(|row| row.weight) {
        if let Some(fault) = format.purpose.fault_of_weight(Some(weight)) {
            return Err(Ambiguity::StoredWeight { weight, fault }.into());
        }
    }
    ids::settle(log, format)
}

fn lasting(mut log: EventLog, format: &EventFormat) -> Result<EventLog, Cause> {
    let Some(least) = format.min_duration else { return Ok(log) };
    let short = log.keep_lasting(least, format.step).ok_or(Ambiguity::NoDurations)?;
    if least < 0.0 || log.window().events().is_empty() {
        return Err(Ambiguity::MinDuration(least).into());
    }
    log.notes.push(format!("rows of contacts that last less than {least}: {short} left out"));
    Ok(log)
}

/// Whether a table has the header of events, or no header and a column of dates or Unix times. A list
/// of ties with a `day` or `year` may as well be one of waves.
pub(crate) fn is_event_list(table: &Table) -> bool {
    let first = &table.rows[0].cells;
    let is_stamp =
        |cell: &str| cell.parse::<f64>().map_or_else(|_| crate::time::is_date(cell), |t| t >= 1e8);
    let is_time = |cell: &str| Name::new(cell).is(&[names::TIME, &["step"]].concat());
    Columns::of_header(first, &[]).is_some() && first.iter().any(is_time)
        || table.width >= 3 && first.iter().any(is_stamp)
}

/// Writes events as CSV with the header `time,source,target`, and `weight` and `end` if they have them.
/// A unit other than seconds is kept in the name of the time, as in `time_days`.
pub fn write_events(path: &Path, log: &EventLog) -> Result<(), Error> {
    let cells = |cells: [String; 5]| {
        let is_written = [true, true, true, log.has_weights(), log.has_ends()];
        cells
            .into_iter()
            .zip(is_written)
            .filter_map(|(cell, is_written)| is_written.then_some(cell))
    };
    let id = |node: u32| log.ids()[node as usize].clone();
    let number =
        |value: f64, is_written: bool| if is_written { value.to_string() } else { String::new() };
    let rows = log.rows().map(|EventRow { event, weight, end }| {
        let [weight, end] =
            [number(weight, log.has_weights()), number(end, log.has_ends() && end.is_finite())];
        cells([event.time.to_string(), id(event.source), id(event.target), weight, end])
    });
    let unit = log.unit.filter(|&unit| unit != TimeUnit::Seconds);
    let time = unit.map_or("time".into(), |unit| format!("time_{}", unit.name()));
    let header = [time.as_str(), "source", "target", "weight", "end"].map(String::from);
    crate::write_csv(path, std::iter::once(cells(header)).chain(rows))
}
