//! The event store: 16 bytes an event, and each id once.

use foldhash::HashMap;

use super::{Event, Window};

/// Above this, not every whole number is an `f64`.
const LATEST: f64 = (1_u64 << 53) as f64;

/// An event that cannot be stored.
#[derive(Debug, thiserror::Error)]
pub enum EventError {
    /// The time is not finite, or would lose digits.
    #[error("the time {0:e} is beyond ±2^53; use a larger unit")]
    Time(f64),
    /// The log is full.
    #[error("there are more than the limit of {} events", EventLog::MAX_EVENTS)]
    TooMany,
}

/// Events in order of time; those at one time stay in the order in which they came.
///
/// Nodes are numbered in the order of their ids: numerically if all are integers, and otherwise
/// as text.
#[derive(Clone, Debug, PartialEq)]
pub struct EventLog {
    ids: Vec<String>,
    integer_ids: bool,
    events: Vec<Event>,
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

    /// All the events.
    pub fn window(&self) -> Window<'_> {
        Window { log: self, events: &self.events }
    }
}

/// Collects events in any order.
#[derive(Default)]
pub struct EventLogBuilder {
    /// Most ids are plain numbers, which are found without following a pointer.
    numbers: HashMap<u64, u32>,
    words: HashMap<String, u32>,
    events: Vec<Event>,
}

impl EventLogBuilder {
    /// Adds an event.
    pub fn push(&mut self, time: f64, source: &str, target: &str) -> Result<(), EventError> {
        if time.is_nan() || time.abs() >= LATEST {
            return Err(EventError::Time(time));
        }
        if self.events.len() == EventLog::MAX_EVENTS {
            return Err(EventError::TooMany);
        }
        // Adding zero turns -0 into 0, so that equal times sort as equal.
        let event =
            Event { time: time + 0.0, source: self.node(source), target: self.node(target) };
        self.events.push(event);
        Ok(())
    }

    fn node(&mut self, id: &str) -> u32 {
        let next = (self.numbers.len() + self.words.len()) as u32;
        if let (Some(b'1'..=b'9'), Ok(number)) = (id.bytes().next(), id.parse()) {
            return *self.numbers.entry(number).or_insert(next);
        }
        self.words.get(id).copied().unwrap_or_else(|| *self.words.entry(id.into()).or_insert(next))
    }

    /// Sorts the nodes and the events.
    pub fn finish(self) -> EventLog {
        let Self { numbers, words, mut events } = self;
        let mut ranks = vec![0; numbers.len() + words.len()];

        let integer_ids = words.keys().all(|id| integer(id).is_some());
        let ids = if integer_ids {
            let words = words.iter().filter_map(|(id, &node)| Some((integer(id)?, node)));
            rank(
                numbers.into_iter().map(|(id, node)| (id.into(), node)).chain(words).collect(),
                &mut ranks,
            )
        } else {
            rank(
                numbers.into_iter().map(|(id, node)| (id.to_string(), node)).chain(words).collect(),
                &mut ranks,
            )
        };
        for event in &mut events {
            (event.source, event.target) =
                (ranks[event.source as usize], ranks[event.target as usize]);
        }
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        events.shrink_to_fit();
        EventLog { ids, integer_ids, events }
    }
}

/// An id as an integer, however a program wrote it: `7`, `007`, `7.0` or `7.000e+00`.
fn integer(id: &str) -> Option<i128> {
    let is_whole = |value: &f64| {
        value.fract() == 0.0 && value.abs() < LATEST && id.to_lowercase().contains("e+")
    };
    let scientific = || id.parse().ok().filter(is_whole).map(|value| value as i128);
    id.strip_suffix(".0").unwrap_or(id).parse().ok().or_else(scientific)
}

/// The distinct ids in order, with each node's place among them written to `ranks`.
fn rank<T: Ord + ToString>(mut nodes: Vec<(T, u32)>, ranks: &mut [u32]) -> Vec<String> {
    nodes.sort_unstable();
    let id = |(rank, spellings): (u32, &[(T, u32)])| {
        spellings.iter().for_each(|&(_, node)| ranks[node as usize] = rank);
        spellings[0].0.to_string()
    };
    (0..).zip(nodes.chunk_by(|a, b| a.0 == b.0)).map(id).collect()
}
