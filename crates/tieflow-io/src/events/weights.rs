//! Events that each have a whole weight, such as a count of messages.

use tieflow_graph::{Event, EventError, EventLog, EventLogBuilder};

use crate::error::Cause;

/// The largest weight. Above it, not every whole number is an `f64`.
const MAX_WEIGHT: f64 = (1_u64 << 53) as f64;

/// Events, with their weights if the file has any.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightedEvents {
    /// The events.
    pub log: EventLog,
    /// The weight of each, in the log's order.
    pub weights: Option<Vec<u64>>,
}

impl WeightedEvents {
    /// Each event with its weight, which is 1 if there are none.
    pub fn rows(&self) -> impl Iterator<Item = (Event, u64)> {
        let weights = self.weights.iter().flatten().copied().chain(std::iter::repeat(1));
        self.log.window().events().iter().copied().zip(weights)
    }
}

/// Collects events in any order, either all with a weight or all without.
#[derive(Default)]
pub struct WeightedEventsBuilder {
    log: EventLogBuilder,
    /// Each with its time.
    weights: Vec<(f64, u64)>,
}

impl WeightedEventsBuilder {
    /// Adds an event.
    pub fn push(
        &mut self,
        time: f64,
        ids: [&str; 2],
        weight: Option<u64>,
    ) -> Result<(), EventError> {
        self.log.push(time, ids[0], ids[1])?;
        self.weights.extend(weight.map(|weight| (time + 0.0, weight)));
        Ok(())
    }

    /// Sorts the nodes and the events.
    pub fn finish(mut self) -> WeightedEvents {
        // The log is sorted in the same stable way.
        self.weights.sort_by(|a, b| a.0.total_cmp(&b.0));
        let weights: Vec<_> = self.weights.into_iter().map(|(_, weight)| weight).collect();
        WeightedEvents { log: self.log.finish(), weights: (!weights.is_empty()).then_some(weights) }
    }
}

/// A number as a weight. `written` is how to show it if it is none.
pub(crate) fn whole(value: Option<f64>, written: impl ToString) -> Result<u64, Cause> {
    let fault = match value {
        None => "not a number",
        Some(value) if value < 0.0 => "negative",
        Some(value) if value >= MAX_WEIGHT => "2^53 or more",
        Some(value) if value.fract() != 0.0 => "fractional",
        Some(value) => return Ok(value as u64),
    };
    Err(Cause::Weight { cell: written.to_string(), fault })
}
