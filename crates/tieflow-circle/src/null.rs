//! Permutation tests: the link measures when the order of contacts is shuffled.

use std::hash::Hash;

use rand::RngExt;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Timelines;
use tieflow_stats::{Cancelled, Monitor, Progress, Run, Stream, mean, stream};

use crate::error::Error;
use crate::limits;
use crate::links::order_groups;
use crate::study::{LinkMeasures, Linked, Study, ordered_timelines};

/// A shuffle offers each record this many swaps, and it is offered as many by others.
const SWEEPS: usize = 4;

/// What a null model shuffles. Both keep every pair's number of records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shuffle {
    /// Each ego's partners, over its own start times.
    Partners,
    /// The start times, over all records.
    Times,
}

type Statistic = (&'static str, fn(&LinkMeasures) -> Option<f64>);

const STATISTICS: [Statistic; 5] = [
    ("m0", |m| m.m0),
    ("scr_mean", |m| m.scr_mean),
    ("h2_mean", |m| m.h2_mean),
    ("rho_wl_wcl", |m| m.rho_wl_wcl),
    ("global_precision", |m| m.global_precision),
];

/// One measure against one null model. Shuffles in which it is undefined are left out.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct NullTest {
    /// The null model.
    pub shuffle: Shuffle,
    /// The measure's key.
    pub measure: &'static str,
    /// Its observed value.
    pub observed: Option<f64>,
    /// Its mean over the shuffles.
    pub mean: Option<f64>,
    /// The range of the middle 95% of them.
    pub interval: Option<[f64; 2]>,
    /// The two-sided permutation p-value, which is at least `2 / (shuffles + 1)`.
    pub p: Option<f64>,
}

impl Study<'_> {
    /// Tests the link measures against `runs` shuffles of each kind.
    pub fn null_tests(&self, runs: usize) -> Result<Vec<NullTest>, Error> {
        if runs > limits::SHUFFLES {
            return Err(Error::TooManyShuffles(runs));
        }
        Ok(self.run.install(|| self.test_shuffles(runs))?)
    }

    fn test_shuffles(&self, runs: usize) -> Result<Vec<NullTest>, Cancelled> {
        let (observed, mut tests) = (self.link_measures(), Vec::new());
        for (stage, shuffle) in [(1, Shuffle::Partners), (2, Shuffle::Times)] {
            let measure = |number: usize| {
                let timelines =
                    self.shuffled(shuffle, &mut stream(self.run.seed, stage, number as u64))?;
                let linked = Linked::new(&self.graph, &timelines, self.settings.ties, &self.run)?;
                Ok(linked.measures(&self.graph))
            };
            // A thread that waits for its own run would otherwise start others, and hold them all.
            let mut shuffled = Vec::new();
            while shuffled.len() < runs {
                let done = shuffled.len();
                self.run.report(&Progress { activity: "shuffles", done, runs });
                self.run.check()?;
                let batch = done..runs.min(done + rayon::current_num_threads());
                shuffled.extend(batch.into_par_iter().map(measure).collect::<Result<Vec<_>, _>>()?);
            }
            tests.extend(STATISTICS.map(|(name, of)| {
                test(shuffle, name, of(&observed), shuffled.iter().filter_map(of).collect())
            }));
        }
        Ok(tests)
    }

    fn shuffled(&self, shuffle: Shuffle, stream: &mut Stream) -> Result<Timelines, Cancelled> {
        if shuffle == Shuffle::Times {
            let mut starts = self.window.records(self.step).starts;
            let mut pairs: Vec<_> =
                starts.iter().map(|r| (r.time.to_bits(), (r.source, r.target))).collect();
            permute(&mut pairs, stream, &self.run)?;
            starts
                .iter_mut()
                .zip(pairs)
                .for_each(|(record, (_, pair))| (record.source, record.target) = pair);
            return Ok(ordered_timelines(self.graph.node_count(), &starts));
        }
        let mut timelines = self.timelines.clone();
        for ego in 0..timelines.node_count() {
            let timeline = timelines.of_mut(ego);
            let mut partners: Vec<_> = timeline.iter().map(|e| (e.moment, e.partner)).collect();
            permute(&mut partners, stream, &self.run)?;
            timeline
                .iter_mut()
                .zip(partners)
                .for_each(|(encounter, (_, partner))| encounter.partner = partner);
            order_groups(ego, timeline);
        }
        Ok(timelines)
    }
}

/// Shuffles items over their moments by swaps, but never puts one item twice at one moment. Real
/// data cannot do that, so a shuffle that did would differ from them even without any memory.
fn permute<M: Copy + Eq + Hash, T: Copy + Eq + Hash>(
    slots: &mut [(M, T)],
    stream: &mut Stream,
    run: &Run,
) -> Result<(), Cancelled> {
    let mut taken = foldhash::HashSet::default();
    taken.reserve(slots.len());
    taken.extend(run.until_cancelled(slots.iter().copied()));
    for i in run.until_cancelled((0..slots.len()).cycle().take(SWEEPS * slots.len())) {
        let j = stream.random_range(0..slots.len());
        let swapped = [(slots[i].0, slots[j].1), (slots[j].0, slots[i].1)];
        if !swapped.iter().any(|slot| taken.contains(slot)) {
            for (place, slot) in [i, j].into_iter().zip(swapped) {
                taken.remove(&std::mem::replace(&mut slots[place], slot));
                taken.insert(slot);
            }
        }
    }
    run.check()
}

fn test(
    shuffle: Shuffle,
    measure: &'static str,
    observed: Option<f64>,
    mut values: Vec<f64>,
) -> NullTest {
    values.sort_by(f64::total_cmp);
    let runs = values.len();
    let p = |observed: f64| {
        let as_far =
            |sign: f64| values.iter().filter(|&&value| sign * (value - observed) >= -1e-12).count();
        (2.0 * (1 + as_far(1.0).min(as_far(-1.0))) as f64 / (1 + runs) as f64).min(1.0)
    };
    NullTest {
        shuffle,
        measure,
        observed,
        mean: mean(values.iter().copied()),
        interval: (runs > 0).then(|| [values[runs / 40], values[runs - 1 - runs / 40]]),
        p: observed.filter(|_| runs > 0).map(p),
    }
}
