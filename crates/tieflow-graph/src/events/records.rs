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

impl Window<'_> {
    /// Takes the events as undirected contacts, and merges those of a pair that are at most `step`
    /// apart.
    pub fn records(&self, step: f64) -> Records {
        let mut records = Records::default();
        let mut last_seen: HashMap<(u32, u32), f64> = HashMap::default();
        let mut forget_at = 1024;
        for moment in self.events.chunk_by(|a, b| a.time == b.time) {
            let (time, first) = (moment[0].time, records.starts.len());
            // Decimal fractions are rounded, so 0.8 - 0.7 is just above 0.1.
            let is_open = |last: f64| time - last <= step + f64::EPSILON * (time.abs() + step);
            for event in moment {
                let (source, target) =
                    (event.source.min(event.target), event.source.max(event.target));
                if source == target {
                    records.self_contacts += 1;
                    continue;
                }
                match last_seen.insert((source, target), time) {
                    Some(last) if last == time => records.repeats += 1,
                    Some(last) if is_open(last) => {}
                    _ => records.starts.push(Event { time, source, target }),
                }
            }
            records.starts[first..].sort_unstable_by_key(|record| (record.source, record.target));
            // Only open records need remembering, which keeps the map small.
            if last_seen.len() > forget_at {
                last_seen.retain(|_, last| is_open(*last));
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
