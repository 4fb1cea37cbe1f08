//! A network as the sequence of its edges.

use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::{DAY, Encounter, Event, EventLog, Extent, Timelines, When, Window};

use crate::error::Error;
use crate::limits;

/// What was read, and what was kept.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Counts {
    /// The events.
    pub rows: usize,
    /// Those of a node with itself.
    pub self_loops: usize,
    /// Those of a pair that has an edge already.
    pub repeats: usize,
    /// The nodes that have an edge.
    pub nodes: usize,
    /// The edges.
    pub edges: usize,
    /// The edges that have the time of the one before, so that only the file orders them.
    pub simultaneous_edges: usize,
    /// From the first event to the last, or to the end of observation if that was given.
    pub span_days: f64,
    /// The least positive difference between two events' times, but at least a second.
    pub resolution_seconds: f64,
}

/// The first event of each pair of nodes, in order of time. The graph is undirected, but each edge
/// remembers its source. A node is born with its first edge, and nodes are numbered by birth.
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) edges: Vec<Event>,
    pub(crate) births: Vec<f64>,
    pub(crate) start: f64,
    pub(crate) end: f64,
    counts: Counts,
    notes: Vec<String>,
    /// Each node's number among the events, and the ids of those numbers if they have any.
    labels: Vec<u32>,
    ids: Arc<[String]>,
    /// The seconds in a unit of the data's times.
    unit: f64,
    edge_of_pair: HashMap<(u32, u32), u32>,
    timelines: OnceLock<Timelines>,
}

/// The key of an undirected edge.
pub(crate) fn pair(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

/// The nodes of edges whose ends are numbered from 0.
pub(crate) fn node_count(edges: &[Event]) -> usize {
    edges.iter().map(|edge| edge.source.max(edge.target) as usize + 1).max().unwrap_or(0)
}

fn check_times(first: f64, last: f64) -> Result<(), Error> {
    let are_within = last - first <= limits::DAYS * DAY && last.max(-first) <= limits::SECONDS;
    are_within.then_some(()).ok_or(Error::Times { first, last })
}

impl History {
    /// The history of part of a log. It is refused if the unit of the times is not plain, or if the
    /// record has a stray time or a hole.
    pub fn of_log(log: &EventLog, extent: &Extent) -> Result<Self, Error> {
        let (window, unit) = (log.select(extent)?, log.time_unit()?);
        let mut notes = log.unweighted_notes();
        notes.extend(log.time_unit_note());
        notes.extend(window.check_silence(extent)?);
        notes.extend(
            log.has_ends()
                .then(|| "the ends of ties are not used: an edge stays once it has come".into()),
        );
        Ok(Self { notes, ..Self::new(window, unit.seconds())? })
    }

    /// The history of a window, as it is, whose times are in units of `unit` seconds.
    pub fn new(window: Window, unit: f64) -> Result<Self, Error> {
        Error::unless(unit > 0.0, "the unit of time", unit, "positive")?;
        let ids = window.log().ids();
        Ok(Self { ids: ids.into(), ..Self::of_events(window.events(), ids.len(), unit)? })
    }

    /// The history of edges whose times are in seconds and whose nodes are numbered from 0, such as
    /// the generator's. They are put in order of time.
    pub fn of_edges(edges: &[Event]) -> Result<Self, Error> {
        let mut edges = edges.to_vec();
        edges.sort_by(|a, b| a.time.total_cmp(&b.time));
        // Numbers with wide gaps between them must not size a table.
        if node_count(&edges) <= 2 * edges.len() {
            return Self::of_events(&edges, node_count(&edges), 1.0);
        }
        let mut numbers = IndexSet::new();
        for node in edges.iter_mut().flat_map(|edge| [&mut edge.source, &mut edge.target]) {
            *node = numbers.insert_full(*node).0 as u32;
        }
        let mut history = Self::of_events(&edges, numbers.len(), 1.0)?;
        history.labels.iter_mut().for_each(|label| *label = numbers[*label as usize]);
        Ok(history)
    }

    fn of_events(events: &[Event], ids: usize, unit: f64) -> Result<Self, Error> {
        let [start, end] =
            [events.first(), events.last()].map(|e| e.map_or(0.0, |e| e.time * unit));
        check_times(start, end)?;
        let (mut edges, mut births, mut edge_of_pair) = (vec![], vec![], HashMap::default());
        let (mut numbers, mut labels) = (vec![u32::MAX; ids], Vec::new());
        let between_two = events.iter().filter(|event| event.source != event.target);
        for event in between_two.clone() {
            let time = event.time * unit;
            let [source, target] = [event.source, event.target].map(|id| {
                let number = &mut numbers[id as usize];
                if *number == u32::MAX {
                    *number = births.len() as u32;
                    births.push(time);
                    labels.push(id);
                }
                *number
            });
            if let Entry::Vacant(place) = edge_of_pair.entry(pair(source, target)) {
                place.insert(edges.len() as u32);
                edges.push(Event { time, source, target });
            }
        }

        let steps = events.windows(2).map(|two| two[1].time * unit - two[0].time * unit);
        let least_step = steps.filter(|&step| step > 0.0).reduce(f64::min);
        let contacts = between_two.count();
        let counts = Counts {
            rows: events.len(),
            self_loops: events.len() - contacts,
            repeats: contacts - edges.len(),
            nodes: births.len(),
            edges: edges.len(),
            simultaneous_edges: edges.windows(2).filter(|two| two[0].time == two[1].time).count(),
            span_days: (end - start) / DAY,
            resolution_seconds: least_step.map_or(1.0, |step| step.max(1.0)),
        };
        Ok(Self {
            edges,
            births,
            start,
            end,
            counts,
            notes: Vec::new(),
            labels,
            ids: Arc::default(),
            unit,
            edge_of_pair,
            timelines: OnceLock::new(),
        })
    }

    /// The same history, with no further edge until observation ended at this time, in seconds.
    pub fn observed_until(mut self, end: f64) -> Result<Self, Error> {
        if end < self.end {
            return Err(Error::RowsAfterEnd);
        }
        check_times(self.start, end)?;
        (self.end, self.counts.span_days) = (end, (end - self.start) / DAY);
        Ok(self)
    }

    /// The history as it was known just before a time, or at its own end.
    pub(crate) fn before(&self, cut: f64) -> Result<Self, Error> {
        let known = self.edges.partition_point(|edge| edge.time < cut || cut >= self.end);
        let past = Self::of_events(&self.edges[..known], self.births.len(), 1.0)?;
        Ok(Self { end: cut, labels: self.labels.clone(), ids: self.ids.clone(), ..past })
    }

    /// A node's id in the log, or its number among the edges that the history was made of.
    pub(crate) fn id(&self, node: u32) -> String {
        let label = self.labels[node as usize];
        self.ids.get(label as usize).cloned().unwrap_or_else(|| label.to_string())
    }

    /// The numbers of events, nodes and edges.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// What was left out or assumed in making it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A time in the seconds of its edges.
    pub fn seconds(&self, when: When) -> f64 {
        when.in_unit(self.unit) * self.unit
    }

    /// The edges, with times in seconds.
    pub fn edges(&self) -> &[Event] {
        &self.edges
    }

    /// The calendar days from the first edge's to this one's.
    pub(crate) fn day(&self, edge: usize) -> u32 {
        ((self.edges[edge].time / DAY).floor() - (self.edges[0].time / DAY).floor()) as u32
    }

    /// The first of the edges that are held out: the last fifth.
    pub(crate) fn held_out_from(&self) -> usize {
        self.edges.len() - self.edges.len() / 5
    }

    /// For each edge, whether it brought its source, and whether its target.
    pub(crate) fn newcomers(&self) -> impl Iterator<Item = [bool; 2]> {
        self.edges.iter().scan(0, |nodes, edge| {
            let new = [edge.source, edge.target].map(|end| end >= *nodes);
            *nodes += u32::from(new[0]) + u32::from(new[1]);
            Some(new)
        })
    }

    /// The edges whose ends both existed before.
    pub(crate) fn edges_between_existing_nodes(&self) -> Vec<u32> {
        let numbered = (0..).zip(self.newcomers());
        numbered.filter(|&(_, new)| new == [false; 2]).map(|(number, _)| number).collect()
    }

    /// The number of the edge between two nodes, if it came before edge `now`.
    pub(crate) fn edge_before(&self, a: u32, b: u32, now: u32) -> Option<u32> {
        self.edge_of_pair.get(&pair(a, b)).copied().filter(|&edge| edge < now)
    }

    /// Each node's neighbours in order, with the edge's number as the moment. The graph before any
    /// edge is a prefix of each list, so edges can be scored in any order.
    pub(crate) fn timelines(&self) -> &Timelines {
        self.timelines.get_or_init(|| {
            let numbered = (0_u32..).zip(&self.edges).map(|(k, e)| Event { time: k.into(), ..*e });
            Timelines::new(self.births.len(), &numbered.collect::<Vec<_>>())
        })
    }

    /// A node's neighbours just before edge `now`.
    pub(crate) fn neighbors_before(&self, node: u32, now: u32) -> &[Encounter] {
        let all = self.timelines().of(node as usize);
        &all[..all.partition_point(|encounter| encounter.moment < now)]
    }

    /// The common friends of two nodes just before edge `now`, each with its edges to the two.
    pub(crate) fn common_friends(
        &self,
        ends: [u32; 2],
        now: u32,
    ) -> impl Iterator<Item = (u32, [u32; 2])> {
        let friends = ends.map(|end| self.neighbors_before(end, now));
        let fewer = usize::from(friends[1].len() < friends[0].len());
        friends[fewer].iter().filter_map(move |arc| {
            let mut edges = [self.edge_before(arc.partner, ends[1 - fewer], now)?; 2];
            edges[fewer] = arc.moment;
            Some((arc.partner, edges))
        })
    }
}
