//! Collecting events into a log.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Event, EventLog};

/// Above this, not every whole number is an `f64`.
const LATEST: f64 = (1_u64 << 53) as f64;

/// The most events from rows that have several sources and several targets.
const LISTED_PAIRS: usize = 10_000_000;

/// A thread renumbers this many events at a time.
const CHUNK: usize = 1 << 14;

/// An event that cannot be stored.
#[derive(Debug, thiserror::Error)]
pub enum EventError {
    /// The time is not finite, or would lose digits.
    #[error("the time {0:e} is beyond ±2^53; use a larger unit")]
    Time(f64),
    /// A spell ends before it starts.
    #[error("this spell ends before it starts")]
    EndsEarly,
    /// The weight is not finite.
    #[error("the weight {0} is not a number")]
    Weight(f64),
    /// Short rows would fill the memory.
    #[error("rows with several sources and several targets make over {LISTED_PAIRS} events")]
    TooManyPairs,
    /// The log is full.
    #[error("there are more than the limit of {} events", EventLog::MAX_EVENTS)]
    TooMany,
}

/// Collects events in any order.
#[derive(Default)]
pub struct EventLogBuilder {
    /// Most ids are plain numbers, which are found without following a pointer.
    numbers: HashMap<u64, u32>,
    words: HashMap<String, u32>,
    events: Vec<Event>,
    /// Empty, or one for each event.
    weights: Vec<f64>,
    /// The same.
    ends: Vec<f64>,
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

    /// Adds an event that may have a weight, and an end, which is infinite for a spell that goes on.
    /// If only some events have them, the others weigh 1 and end at once.
    pub fn push_row(
        &mut self,
        time: f64,
        [source, target]: [&str; 2],
        weight: Option<f64>,
        end: Option<f64>,
    ) -> Result<(), EventError> {
        if let Some(weight) = weight.filter(|weight| !weight.is_finite()) {
            return Err(EventError::Weight(weight));
        }
        if end.is_some_and(|end| end.is_nan() || end < time) {
            return Err(EventError::EndsEarly);
        }
        let earlier = self.events.len();
        self.push(time, source, target)?;
        if let Some(weight) = weight {
            self.weights.resize(earlier, 1.0);
            self.weights.push(weight);
        }
        if let Some(end) = end {
            self.ends.extend(self.events[self.ends.len()..earlier].iter().map(|e| e.time));
            self.ends.push(end);
        }
        Ok(())
    }

    fn node(&mut self, id: &str) -> u32 {
        let next = (self.numbers.len() + self.words.len()) as u32;
        if let (Some(b'1'..=b'9'), Ok(number)) = (id.bytes().next(), id.parse()) {
            return *self.numbers.entry(number).or_insert(next);
        }
        self.words.get(id).copied().unwrap_or_else(|| *self.words.entry(id.into()).or_insert(next))
    }

    /// The events so far.
    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// One builder with the events of several. `order` lists all their events, in stretches, each
    /// as the place of its builder and a range of that one's events.
    pub fn join(mut builders: Vec<Self>, order: &[(usize, Range<usize>)]) -> Self {
        if let [(first, _), rest @ ..] = order
            && rest.iter().all(|(place, _)| place == first)
        {
            return builders.swap_remove(*first);
        }
        let mut all = Self::default();
        let nodes: Vec<_> = builders.iter_mut().map(|own| all.adopt_nodes(own)).collect();
        let blank = Event { time: 0.0, source: 0, target: 0 };
        let count = order.iter().map(|(_, range)| range.len()).sum();
        all.events = rayon::iter::repeat_n(blank, count).collect();
        let mut rest = &mut all.events[..];
        let copies: Vec<_> =
            order.iter().filter_map(|(_, range)| rest.split_off_mut(..range.len())).collect();
        copies.into_par_iter().zip(order).for_each(|(copy, (place, range))| {
            copy.copy_from_slice(&builders[*place].events[range.clone()]);
            renumber(copy, &nodes[*place]);
        });
        let joined = |values: fn(&Self) -> &[f64], usual: fn(&Event) -> f64| {
            let value =
                |own: &Self, k| values(own).get(k).copied().unwrap_or(usual(&own.events[k]));
            let mut joined = Vec::new();
            if builders.iter().any(|own| !values(own).is_empty()) {
                for (place, range) in order {
                    joined.extend(range.clone().map(|k| value(&builders[*place], k)));
                }
            }
            joined
        };
        (all.weights, all.ends) = rayon::join(
            || joined(|own| &own.weights, |_| 1.0),
            || joined(|own| &own.ends, |event| event.time),
        );
        all
    }

    /// Takes the ids of another builder, and gives the number here of each of its nodes.
    fn adopt_nodes(&mut self, other: &mut Self) -> Vec<u32> {
        let mut nodes = vec![0; other.numbers.len() + other.words.len()];
        self.numbers.reserve(other.numbers.len().saturating_sub(self.numbers.len()));
        for (id, node) in std::mem::take(&mut other.numbers) {
            let next = (self.numbers.len() + self.words.len()) as u32;
            nodes[node as usize] = *self.numbers.entry(id).or_insert(next);
        }
        for (id, node) in std::mem::take(&mut other.words) {
            let next = (self.numbers.len() + self.words.len()) as u32;
            nodes[node as usize] = *self.words.entry(id).or_insert(next);
        }
        nodes
    }

    /// Sorts the nodes and the events, on the current pool.
    pub fn finish(self) -> EventLog {
        let Self { numbers, words, mut events, weights, ends } = self;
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
        events.par_chunks_mut(CHUNK).for_each(|chunk| renumber(chunk, &ranks));
        let weights = in_order(weights, &events, |_| 1.0);
        let ends = in_order(ends, &events, |event| event.time);
        if !events.is_sorted_by_key(|event| event.time) {
            events.par_sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        events.shrink_to_fit();
        let (zeros, notes) = (Vec::new(), Vec::new());
        let mut log = EventLog {
            ids,
            integer_ids,
            events,
            weights,
            ends,
            zeros,
            rounded_grid: None,
            utc_offset: None,
            unit: None,
            notes,
        };
        if log.weights.as_ref().is_some_and(|weights| weights.contains(&0.0)) {
            let is_event: Vec<_> = log.window().rows().map(|row| row.weight != 0.0).collect();
            let zeros = log.events.iter().zip(&is_event).filter(|(_, is_event)| !**is_event);
            log.zeros = zeros.map(|(event, _)| *event).collect();
            log.retain(&is_event);
        }
        log.rounded_grid = log.find_rounded_grid();
        log
    }
}

impl EventLog {
    /// The log in which each node is replaced by those that `new_ids` lists for it: a row is repeated
    /// for each of several, and dropped for none.
    pub fn with_ids(&self, new_ids: &[Vec<&str>]) -> Result<Self, EventError> {
        let ids = |event: Event| [event.source, event.target].map(|node| &new_ids[node as usize]);
        let sizes = self.rows().map(|row| ids(row.event).map(Vec::len));
        if sizes.filter(|&[a, b]| a > 1 && b > 1).map(|[a, b]| a * b).sum::<usize>() > LISTED_PAIRS
        {
            return Err(EventError::TooManyPairs);
        }
        let mut builder = EventLogBuilder::default();
        for row in self.rows() {
            let (weight, end) =
                (self.has_weights().then_some(row.weight), self.has_ends().then_some(row.end));
            let [sources, targets] = ids(row.event);
            for source in sources {
                for target in targets {
                    builder.push_row(row.event.time, [source, target], weight, end)?;
                }
            }
        }
        let Self { unit, utc_offset, .. } = *self;
        Ok(Self { unit, utc_offset, notes: self.notes.clone(), ..builder.finish() })
    }
}

fn renumber(events: &mut [Event], nodes: &[u32]) {
    for event in events {
        (event.source, event.target) = (nodes[event.source as usize], nodes[event.target as usize]);
    }
}

/// A value for each event, if any has one, in the order that a stable sort by time gives them.
fn in_order(mut values: Vec<f64>, events: &[Event], usual: fn(&Event) -> f64) -> Option<Vec<f64>> {
    let first = *values.first()?;
    values.extend(events[values.len()..].iter().map(usual));
    if values.iter().all(|&value| value == first) || events.is_sorted_by_key(|event| event.time) {
        return Some(values);
    }
    let mut timed: Vec<_> = events.iter().map(|event| event.time).zip(values).collect();
    timed.par_sort_by(|a, b| a.0.total_cmp(&b.0));
    Some(timed.into_iter().map(|(_, value)| value).collect())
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
