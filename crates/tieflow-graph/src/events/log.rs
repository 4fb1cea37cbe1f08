//! The event store: 16 bytes an event, and each id once.

use super::rounding::RoundedGrid;
use super::{Event, TimeUnit, Window};

/// Events in order of time; those at one time stay in the order in which they came.
///
/// Nodes are numbered in the order of their ids: numerically if all are integers, and otherwise
/// as text. A row of weight 0 is no event, and only [`rows`](Self::rows) has it.
#[derive(Clone, Debug, PartialEq)]
pub struct EventLog {
    pub(super) ids: Vec<String>,
    pub(super) integer_ids: bool,
    pub(super) events: Vec<Event>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) ends: Option<Vec<f64>>,
    /// The rows of weight 0.
    pub(super) zeros: Vec<Event>,
    pub(super) rounded_grid: Option<RoundedGrid>,
    /// The seconds by which its dates were ahead of UTC, if they were written with one offset.
    pub utc_offset: Option<i32>,
    /// The unit of the times, if dates, a header or the user gave it.
    pub unit: Option<TimeUnit>,
    /// What was left out or assumed in reading it. Every result made from it repeats them.
    pub notes: Vec<String>,
}

/// An event with all that is known of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EventRow {
    /// The event.
    pub event: Event,
    /// Its weight; 1 in a log without any.
    pub weight: f64,
    /// The end of its spell, which is not part of it; its own time in a log without any.
    pub end: f64,
}

impl EventRow {
    /// Whether any of it is at or after a time.
    pub fn reaches(&self, time: f64) -> bool {
        self.event.time >= time || self.end > time
    }
}

impl EventLog {
    /// The most events that a log holds.
    pub const MAX_EVENTS: usize = 200_000_000;

    /// Each node's id.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// Whether every id is an integer.
    pub fn has_integer_ids(&self) -> bool {
        self.integer_ids
    }

    /// Whether the events have weights.
    pub fn has_weights(&self) -> bool {
        self.weights.is_some()
    }

    /// Whether they are spells, with an end.
    pub fn has_ends(&self) -> bool {
        self.ends.is_some()
    }

    /// All the events.
    pub fn window(&self) -> Window<'_> {
        Window { log: self, events: &self.events, first: 0 }
    }

    /// All the events, and the rows of weight 0, in order of time.
    pub fn rows(&self) -> impl Iterator<Item = EventRow> + Clone {
        let (mut events, mut zeros) =
            (self.window().rows().peekable(), self.zeros.iter().peekable());
        std::iter::from_fn(move || {
            let next = events.peek().map_or(f64::INFINITY, |row| row.event.time);
            let zero = zeros.next_if(|zero| zero.time <= next);
            zero.map(|&event| EventRow { event, weight: 0.0, end: event.time })
                .or_else(|| events.next())
        })
    }

    #[inline]
    pub(super) fn row(&self, place: usize) -> EventRow {
        let event = self.events[place];
        EventRow {
            event,
            weight: self.weights.as_ref().map_or(1.0, |weights| weights[place]),
            end: self.ends.as_ref().map_or(event.time, |ends| ends[place]),
        }
    }

    /// The notes of a result in which each event counts once, whatever its weight.
    pub fn unweighted_notes(&self) -> Vec<String> {
        let (mut notes, zeros) = (self.notes.clone(), self.zeros.len());
        notes.extend(
            (zeros > 0).then(|| format!("rows of weight 0 are no events: {zeros} left out")),
        );
        if self.weights.iter().flatten().any(|&weight| weight != 1.0) {
            notes.push("the weights are not used: each event counts once".into());
        }
        notes
    }

    /// Forgets weights that are all 1.
    pub fn drop_unit_weights(&mut self) {
        self.weights
            .take_if(|all| self.zeros.is_empty() && all.iter().all(|&weight| weight == 1.0));
    }

    /// Keeps the events that are marked.
    pub(super) fn retain(&mut self, is_kept: &[bool]) {
        fn keep<T>(values: &mut Vec<T>, is_kept: &[bool]) {
            let mut marks = is_kept.iter();
            values.retain(|_| marks.next() == Some(&true));
        }
        keep(&mut self.events, is_kept);
        self.weights.iter_mut().chain(&mut self.ends).for_each(|values| keep(values, is_kept));
    }
}
