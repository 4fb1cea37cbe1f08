//! Time-ordered events between nodes, and what is derived from them.

mod builder;
mod days;
mod extent;
mod log;
mod records;
mod rounding;
mod sampling;
mod spells;
mod stretches;
mod structure;
mod time;
mod timelines;
mod weighted;

pub use builder::{EventError, EventLogBuilder};
pub use extent::Extent;
pub use log::{EventLog, EventRow};
pub use records::Records;
pub use sampling::Sampling;
pub use time::{TimeError, TimeUnit, When, date_of};
pub use timelines::{Encounter, Timelines};
pub use weighted::WeightedGraph;

use crate::Digraph;

/// The length of a day, for times in seconds.
pub const DAY: f64 = 86_400.0;

/// Something that one node did with, or to, another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// When, in any unit; dates are Unix seconds.
    pub time: f64,
    /// The first node, as an index into the ids.
    pub source: u32,
    /// The second node.
    pub target: u32,
}

/// A stretch of an [`EventLog`]. Narrowing it copies nothing.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a> {
    log: &'a EventLog,
    events: &'a [Event],
    /// The place of its first event in the log.
    first: usize,
}

impl<'a> Window<'a> {
    /// The whole log, whose ids the events refer to.
    pub fn log(&self) -> &'a EventLog {
        self.log
    }

    /// The events, in order of time.
    pub fn events(&self) -> &'a [Event] {
        self.events
    }

    /// The events, each with its weight and end.
    pub fn rows(&self) -> impl Iterator<Item = EventRow> + Clone + use<'a> {
        let log = self.log;
        (self.first..self.first + self.events.len()).map(move |place| log.row(place))
    }

    /// The events with `from <= time < to`.
    pub fn between(&self, from: f64, to: f64) -> Self {
        let earlier = self.events.partition_point(|event| event.time < from);
        let later = &self.events[earlier..];
        let events = &later[..later.partition_point(|event| event.time < to)];
        Self { events, first: self.first + earlier, ..*self }
    }

    /// Each day that has events, with the time at which it starts. One of them starts at `origin`,
    /// and each lasts `length`.
    pub fn days(&self, origin: f64, length: f64) -> impl Iterator<Item = (f64, Self)> + use<'a> {
        let (log, mut next) = (self.log, self.first);
        let start = move |event: &Event| origin + ((event.time - origin) / length).floor() * length;
        self.events.chunk_by(move |a, b| start(a) == start(b)).map(move |events| {
            next += events.len();
            (start(&events[0]), Self { log, events, first: next - events.len() })
        })
    }

    /// A wave between each two cut points, with a tie wherever there is an event or part of a spell.
    pub fn waves(&self, cuts: &[f64]) -> Vec<Digraph> {
        let wave = |span: &[f64]| {
            let from = if self.log.has_ends() { f64::MIN } else { span[0] };
            let rows = self.between(from, span[1]).rows();
            let events = rows.filter(|row| row.reaches(span[0])).map(|row| row.event);
            Digraph::from_ties(
                self.log.ids().len(),
                events.map(|e| (e.source as usize, e.target as usize)),
            )
        };
        cuts.windows(2).map(wave).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log(rows: &[(f64, &str, &str)]) -> EventLog {
        let mut builder = EventLogBuilder::default();
        rows.iter().for_each(|&(time, source, target)| builder.push(time, source, target).unwrap());
        builder.finish()
    }

    #[test]
    fn integer_ids_keep_their_numeric_order() {
        let numbers = log(&[(2.0, "10", "9"), (1.0, "-1", "009"), (2.0, "10.0", "-1")]);
        assert!(numbers.has_integer_ids());
        assert_eq!(numbers.ids(), ["-1", "9", "10"]);
        let pairs: Vec<_> =
            numbers.window().events().iter().map(|e| (e.source, e.target)).collect();
        assert_eq!(pairs, [(0, 1), (2, 1), (2, 0)]);

        let words = log(&[(1.0, "10", "9"), (1.0, "b", "009")]);
        assert!(!words.has_integer_ids());
        assert_eq!(words.ids(), ["009", "10", "9", "b"]);
    }

    #[test]
    fn windows_days_and_waves_include_their_start_only() {
        let log = log(&[(-1.0, "a", "b"), (0.0, "b", "a"), (DAY, "a", "c"), (3.0 * DAY, "c", "c")]);
        assert_eq!(log.window().between(0.0, DAY).events().len(), 1);
        assert!(log.window().between(DAY, 0.0).events().is_empty());
        let days: Vec<_> =
            log.window().days(-1.0, DAY).map(|(start, day)| (start, day.events().len())).collect();
        assert_eq!(days, [(-1.0, 2), (DAY - 1.0, 1), (3.0 * DAY - 1.0, 1)]);
        let waves = log.window().waves(&[-1.0, DAY, 4.0 * DAY]);
        assert_eq!(
            waves,
            [Digraph::from_ties(3, [(0, 1), (1, 0)]), Digraph::from_ties(3, [(0, 2)])]
        );
    }

    #[test]
    fn a_fractional_step_survives_rounding() {
        let rows: Vec<_> = (0..100).map(|k| (f64::from(k) / 10.0, "a", "b")).collect();
        assert_eq!(log(&rows).window().records(0.1).starts.len(), 1);
    }

    #[test]
    fn contacts_merge_into_records_timelines_and_weights() {
        let log = log(&[
            (0.0, "5", "2"),
            (0.0, "2", "5"),
            (20.0, "2", "5"),
            (20.0, "3", "3"),
            (41.0, "5", "2"),
            (41.0, "7", "5"),
        ]);
        let records = log.window().records(20.0);
        assert_eq!((records.contacts, records.repeats, records.self_contacts), (4, 1, 1));
        assert_eq!(records.nodes, [0, 2, 3], "the ids 2, 5 and 7");
        assert_eq!(
            records.starts.iter().map(|record| record.time).collect::<Vec<_>>(),
            [0.0, 41.0, 41.0]
        );

        let timelines = Timelines::new(records.nodes.len(), &records.starts);
        assert_eq!(
            timelines.of(1).iter().map(|e| (e.moment, e.partner)).collect::<Vec<_>>(),
            [(0, 0), (1, 0), (1, 2)]
        );
        let graph = timelines.aggregate();
        assert_eq!(
            (graph.edge_count(), graph.weight(0, 1), graph.weight(2, 1), graph.weight(0, 2)),
            (2, 2, 1, 0)
        );
    }
}
