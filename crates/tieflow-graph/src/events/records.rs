//! Merging undirected contacts into records.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::stretches::{stretches, threads_for};
use super::{Event, Window};

/// The records of a window. A record is a longest run of one pair's contacts without a pause.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// The log's nodes that have a record, ascending. Records refer to places in this list.
    pub nodes: Vec<u32>,
    /// Each record's first contact, with `source < target`, in order of time and then of nodes.
    pub starts: Vec<Event>,
    /// The distinct contacts between two different nodes.
    pub contacts: usize,
    /// The contacts dropped for having the same time and pair as another.
    pub repeats: usize,
    /// The contacts dropped for being of a node with itself.
    pub self_contacts: usize,
}

/// Whether a contact at `time` belongs to a record that has lasted until `end`.
pub(super) fn continues(end: f64, time: f64, step: f64) -> bool {
    // Decimal fractions are rounded, so 0.8 - 0.7 is just above 0.1.
    time - end <= step + 2.0 * f64::EPSILON * (time.abs() + step)
}

impl Window<'_> {
    /// Takes the events as undirected contacts, and merges those of a pair that are at most `step`
    /// apart, within the [rounding](super::EventLog::rounding) of the times.
    /// After a spell, the pause counts from its end.
    pub fn records(&self, step: f64) -> Records {
        let step = step + self.log.rounding();
        let stretches = stretches(self.events, threads_for(self.events.len()));
        let parts: Vec<_> =
            stretches.into_par_iter().map(|stretch| self.records_in(stretch, step)).collect();
        let mut parts = parts.into_iter();
        let mut records = parts.next().unwrap_or_default();
        for part in parts {
            records.starts.extend(part.starts);
            records.repeats += part.repeats;
            records.self_contacts += part.self_contacts;
        }
        records.contacts = self.events.len() - records.repeats - records.self_contacts;

        let mut places = vec![0; self.log.ids().len()];
        records
            .starts
            .iter()
            .flat_map(|r| [r.source, r.target])
            .for_each(|node| places[node as usize] = 1);
        for (node, place) in (0..).zip(&mut places).filter(|(_, place)| **place == 1) {
            *place = records.nodes.len() as u32;
            records.nodes.push(node);
        }
        if records.nodes.len() < places.len() {
            for record in &mut records.starts {
                (record.source, record.target) =
                    (places[record.source as usize], places[record.target as usize]);
            }
        }
        records
    }

    /// The records that start in a stretch of the events, with the log's own nodes.
    fn records_in(&self, stretch: Range<usize>, step: f64) -> Records {
        let (mut records, events) = (Records::default(), &self.events[stretch.clone()]);
        let Some(start) = events.first().map(|event| event.time) else { return records };
        let pair = |event: &Event| (event.source.min(event.target), event.source.max(event.target));
        // The time of each pair's last contact, and the end of its record so far.
        let mut last_seen: HashMap<(u32, u32), [f64; 2]> = HashMap::default();
        let mut rows = self.rows();
        for row in rows.by_ref().take(stretch.start).filter(|row| continues(row.end, start, step)) {
            let seen = last_seen.entry(pair(&row.event)).or_insert([f64::NAN; 2]);
            seen[1] = seen[1].max(row.end);
        }
        let (mut forget_at, mut ends) = (1024, rows.map(|row| row.end));
        for moment in events.chunk_by(|a, b| a.time == b.time) {
            let (time, first) = (moment[0].time, records.starts.len());
            let is_open = |end: f64| continues(end, time, step);
            for ((source, target), end) in moment.iter().map(pair).zip(&mut ends) {
                if source == target {
                    records.self_contacts += 1;
                    continue;
                }
                let seen = last_seen.entry((source, target)).or_insert([f64::NAN; 2]);
                if seen[0] == time {
                    records.repeats += 1;
                } else if !is_open(seen[1]) {
                    records.starts.push(Event { time, source, target });
                }
                *seen = [time, seen[1].max(end)];
            }
            records.starts[first..].sort_unstable_by_key(|record| (record.source, record.target));
            // Only open records need remembering, which keeps the map small.
            if last_seen.len() > forget_at {
                last_seen.retain(|_, seen| is_open(seen[1]));
                forget_at = forget_at.max(2 * last_seen.len());
            }
        }
        records
    }
}
