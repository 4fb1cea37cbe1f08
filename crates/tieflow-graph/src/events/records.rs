//! Merging undirected contacts into records.

use foldhash::HashMap;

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
        let (mut records, step) = (Records::default(), step + self.log.rounding());
        // The time of each pair's last contact, and the end of its record so far.
        let mut last_seen: HashMap<(u32, u32), [f64; 2]> = HashMap::default();
        let (mut forget_at, mut ends) = (1024, self.rows().map(|row| row.end));
        for moment in self.events.chunk_by(|a, b| a.time == b.time) {
            let (time, first) = (moment[0].time, records.starts.len());
            let is_open = |end: f64| continues(end, time, step);
            for (event, end) in moment.iter().zip(&mut ends) {
                let (source, target) =
                    (event.source.min(event.target), event.source.max(event.target));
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
        for record in &mut records.starts {
            (record.source, record.target) =
                (places[record.source as usize], places[record.target as usize]);
        }
        records
    }
}
