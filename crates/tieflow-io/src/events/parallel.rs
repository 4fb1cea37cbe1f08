//! The blocks of an event file, read by all threads and put together in their order.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use rayon::prelude::*;
use tieflow_graph::{EventError, EventLog, EventLogBuilder};

use super::EventFormat;
use super::layout::Layout;
use super::lines::Block;
use super::reader::Reader;
use super::sample::Sample;
use crate::error::Error;

/// What one block gave.
struct Part {
    /// Its place among the blocks.
    place: usize,
    /// Its events among those of the reader that took it.
    events: Range<usize>,
    sample: Result<Sample, Error>,
}

/// A reader that has had every line from the layout's first on, or else the first fault of the file.
pub(super) fn read<'a>(
    path: &Path,
    blocks: impl Iterator<Item = Result<Block<'a>, Error>> + Send,
    layout: &'a Layout,
    format: &'a EventFormat,
) -> Result<Reader<'a>, Error> {
    // Blocks are taken in order, so those before a faulty one are all read to their end.
    let (has_failed, count) = (AtomicBool::new(false), AtomicUsize::new(0));
    let goes_on = |_: &_| !has_failed.load(Relaxed) && count.load(Relaxed) <= EventLog::MAX_EVENTS;
    let add = |(mut reader, mut parts): (Reader<'a>, Vec<Part>), (place, block)| {
        let first = reader.log.event_count();
        let sample = Result::and_then(block, |block| read_block(&mut reader, &block, layout));
        let events = first..reader.log.event_count();
        has_failed.fetch_or(sample.is_err(), Relaxed);
        count.fetch_add(events.len(), Relaxed);
        parts.push(Part { place, events, sample });
        (reader, parts)
    };
    let blocks = blocks.enumerate().take_while(goes_on).par_bridge();
    let shares: Vec<_> = blocks.fold(|| (Reader::new(layout, format), Vec::new()), add).collect();

    let (mut whole, mut logs, mut parts) = (Reader::new(layout, format), Vec::new(), Vec::new());
    for (reader, own) in shares {
        parts.extend(own.into_iter().map(|part| (logs.len(), part)));
        logs.push(reader.log);
        whole.other_kinds += reader.other_kinds;
    }
    parts.sort_unstable_by_key(|(_, part)| part.place);
    let (mut order, mut count) = (Vec::new(), 0);
    for (log, Part { events, sample, .. }) in parts {
        // A reader that had all the blocks has refused the event that is one too many.
        count += events.len();
        if count + usize::from(sample.is_err()) > EventLog::MAX_EVENTS {
            return Err(Error::new(path, None, EventError::TooMany));
        }
        whole.sample.append(sample?);
        order.push((log, events));
    }
    whole.log = EventLogBuilder::join(logs, &order);
    Ok(whole)
}

fn read_block(reader: &mut Reader, block: &Block, layout: &Layout) -> Result<Sample, Error> {
    let rows_before = (block.earlier + 1).saturating_sub(layout.first_line);
    reader.sample = Sample::new(&layout.columns, rows_before);
    for line in block.lines() {
        let (number, line) = line?;
        if number >= layout.first_line {
            reader.add(line).map_err(|cause| Error::new(block.path, number, cause))?;
        }
    }
    Ok(std::mem::take(&mut reader.sample))
}
