//! Ties and contacts that last.

use foldhash::HashMap;

use super::records::continues;
use super::{EventLog, Sampling};

impl EventLog {
    /// Takes each event of positive weight as the start of a spell, and each other as the end of its
    /// pair's spells. Returns the ends that had no start.
    pub fn changes_to_spells(&mut self, undirected: bool) -> usize {
        let mut open: HashMap<(u32, u32), Vec<usize>> = HashMap::default();
        let (mut ends, mut unmatched) = (vec![f64::INFINITY; self.events.len()], 0);
        let starts: Vec<_> = self.window().rows().map(|row| row.weight > 0.0).collect();
        for (place, event) in self.events.iter().enumerate() {
            let (a, b) = (event.source, event.target);
            let pair = if undirected { (a.min(b), a.max(b)) } else { (a, b) };
            if starts[place] {
                open.entry(pair).or_default().push(place);
            } else if let Some(spells) = open.remove(&pair) {
                spells.into_iter().for_each(|spell| ends[spell] = event.time);
            } else {
                unmatched += 1;
            }
        }
        (self.weights, self.ends) = (None, Some(ends));
        self.retain(&starts);
        unmatched
    }

    /// Keeps the contacts of records that last at least `least`, and returns how many others there
    /// were. A contact on a grid lasts one interval. `step` is the longest pause within a record, by
    /// default that interval; without either, or ends, contacts have no duration.
    pub fn keep_lasting(&mut self, least: f64, step: Option<f64>) -> Option<usize> {
        let interval = match self.sampling() {
            Sampling::Spells => 0.0,
            Sampling::Grid(interval) => interval,
            Sampling::Unclear(_) => step?,
            Sampling::Separate(_) => step.map(|_| 0.0)?,
        };
        let [step, interval] = [step.unwrap_or(interval), interval].map(|x| x + self.rounding());
        let (mut latest, mut spans) = (HashMap::default(), Vec::<[f64; 2]>::new());
        let mut record_of = Vec::with_capacity(self.events.len());
        for row in self.window().rows() {
            let (time, a, b) = (row.event.time, row.event.source, row.event.target);
            let record = latest.entry((a.min(b), a.max(b))).or_insert(spans.len());
            match spans.get_mut(*record).filter(|span| continues(span[1], time, step)) {
                Some(span) => span[1] = span[1].max(row.end),
                None => {
                    *record = spans.len();
                    spans.push([time, row.end]);
                }
            }
            record_of.push(*record);
        }
        let lasts = |[start, end]: [f64; 2]| continues(end, start + least, interval);
        let is_kept: Vec<_> = record_of.into_iter().map(|record| lasts(spans[record])).collect();
        self.retain(&is_kept);
        Some(is_kept.len() - self.events.len())
    }
}
