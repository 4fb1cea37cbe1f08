//! Each node's events: the edges that it is the source of. Times here are in days.

use tieflow_graph::DAY;

use super::rounding::{self, SHORT_STEPS};
use crate::history::History;

/// A node that has events.
#[derive(Clone, Copy)]
pub(crate) struct Life {
    pub node: u32,
    pub events: u32,
    /// From its first event to its last.
    pub span: f64,
    /// From its last event to the end of the record.
    pub silence: f64,
}

/// All that the likelihood needs of the completed gaps after each node's `degree`-th event.
#[derive(Clone, Copy, Default)]
pub(crate) struct GapSums {
    pub degree: f64,
    /// The gaps below the resolution, which are in none of the sums.
    pub short: f64,
    /// With rounded times, the gaps of 0, 1, ... steps, in their place.
    pub rounded: [u32; SHORT_STEPS],
    pub exact: f64,
    pub days: f64,
    pub ln_days: f64,
}

pub(crate) struct Lives {
    /// In order of their numbers of events.
    pub lives: Vec<Life>,
    /// In order of degree, from 1.
    pub gaps: Vec<GapSums>,
    /// The gaps after first events, unless they are below the resolution.
    pub first_gaps: Vec<f64>,
    /// With rounded times, their step.
    pub resolution: f64,
    /// The length of the record.
    pub days: f64,
}

impl Lives {
    /// With the times taken as exact, down to the resolution.
    pub fn new(history: &History) -> Self {
        Self::with_step(history, None)
    }

    /// With the times taken as rounded, if they look it.
    pub fn rounded(history: &History) -> Option<Self> {
        rounding::step(&history.edges).map(|step| Self::with_step(history, Some(step)))
    }

    /// Whichever of the two suits the times.
    pub fn suited(history: &History) -> Self {
        Self::with_step(history, rounding::step(&history.edges))
    }

    fn with_step(history: &History, step: Option<f64>) -> Self {
        let resolution = step.unwrap_or(history.counts().resolution_seconds);
        // Each node's events, and the times of the first and the last.
        let mut nodes = vec![(0_u32, 0.0, 0.0); history.births.len()];
        let (mut gaps, mut first_gaps) = (Vec::<GapSums>::new(), Vec::new());
        for edge in &history.edges {
            let (events, first, last) = &mut nodes[edge.source as usize];
            if *events == 0 {
                *first = edge.time;
            } else {
                if gaps.len() < *events as usize {
                    gaps.push(GapSums { degree: f64::from(*events), ..GapSums::default() });
                }
                let (sums, seconds) = (&mut gaps[*events as usize - 1], edge.time - *last);
                if let Some(count) =
                    step.and_then(|step| sums.rounded.get_mut((seconds / step).round() as usize))
                {
                    *count += 1;
                } else if seconds < resolution {
                    sums.short += 1.0;
                } else {
                    sums.exact += 1.0;
                    sums.days += seconds / DAY;
                    sums.ln_days += (seconds / DAY).ln();
                    first_gaps.extend((*events == 1).then_some(seconds / DAY));
                }
            }
            (*events, *last) = (*events + 1, edge.time);
        }
        let life = |(node, (events, first, last)): (u32, (u32, f64, f64))| {
            (events > 0).then(|| Life {
                node,
                events,
                span: (last - first) / DAY,
                silence: (history.end - last) / DAY,
            })
        };
        let mut lives: Vec<_> = (0..).zip(nodes).filter_map(life).collect();
        lives.sort_by_key(|life| life.events);
        Self {
            lives,
            gaps,
            first_gaps,
            resolution: resolution / DAY,
            days: (history.end - history.start) / DAY,
        }
    }

    pub fn total_span(&self) -> f64 {
        self.lives.iter().map(|life| life.span).sum()
    }
}
