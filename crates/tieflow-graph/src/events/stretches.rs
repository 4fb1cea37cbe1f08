//! Sharing events out among threads.

use std::ops::Range;

use super::Event;

/// Fewer events than this are not worth a thread.
const FEWEST: usize = 1 << 13;

/// How many of the current pool's threads this many events are worth.
pub(super) fn threads_for(events: usize) -> usize {
    rayon::current_num_threads().min(events / FEWEST).max(1)
}

/// `count` ranges of about equal length that cover time-ordered events, and divide no moment.
pub(super) fn stretches(events: &[Event], count: usize) -> Vec<Range<usize>> {
    let start = |k: usize| match events.get(k * events.len() / count) {
        _ if k == 0 => 0,
        Some(cut) => events.partition_point(|event| event.time < cut.time),
        None => events.len(),
    };
    (0..count).map(|k| start(k)..start(k + 1)).collect()
}
