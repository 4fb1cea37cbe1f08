//! The components of a mixture that chooses a node: how each one draws, and its chance of an observed choice.

use std::fmt;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tieflow_graph::Event;
use tieflow_stats::Stream;

use crate::history::History;

/// A window that holds everything so far.
pub(super) const ALL: usize = usize::MAX;

/// Each component looks at only the latest so many edges or nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Component {
    /// The source of a random edge.
    Source(usize),
    /// The target of a random edge.
    Target(usize),
    /// A random node.
    Node(usize),
    /// A random friend of a random friend of the source.
    Closing(usize),
}

pub(super) fn latest<T>(items: &[T], window: usize) -> &[T] {
    &items[items.len().saturating_sub(window)..]
}

impl Component {
    /// Every component for a network of so many nodes and edges.
    pub fn all(nodes: usize, edges: usize, has_source: bool) -> Vec<Self> {
        let windows = |most: usize| {
            (0..).map(|k| 1 << (2 * k)).take_while(move |window| 2 * window < most).chain([ALL])
        };
        let closing = [2, 8, ALL].map(Self::Closing).into_iter().filter(|_| has_source);
        let ends = windows(edges).map(Self::Source).chain(windows(edges).map(Self::Target));
        ends.chain(windows(nodes).map(Self::Node)).chain(closing).collect()
    }

    pub fn window(self) -> usize {
        let (Self::Source(window)
        | Self::Target(window)
        | Self::Node(window)
        | Self::Closing(window)) = self;
        window
    }

    /// Draws a node, which may be the source or its neighbour. `friend` draws one of so many of a
    /// node's latest neighbours.
    pub fn draw(
        self,
        (nodes, edges): (u32, &[Event]),
        source: Option<u32>,
        friend: impl Fn(u32, usize, &mut Stream) -> Option<u32>,
        stream: &mut Stream,
    ) -> Option<u32> {
        match self {
            Self::Source(window) => Some(latest(edges, window).choose(stream)?.source),
            Self::Target(window) => Some(latest(edges, window).choose(stream)?.target),
            Self::Node(window) => {
                Some(nodes - 1 - stream.random_range(0..window.min(nodes as usize) as u32))
            }
            Self::Closing(window) => friend(friend(source?, window, stream)?, window, stream),
        }
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Source(ALL) => write!(f, "by edges made"),
            Self::Target(ALL) => write!(f, "by edges received"),
            Self::Node(ALL) => write!(f, "uniform"),
            Self::Closing(ALL) => write!(f, "closing"),
            Self::Source(window) => write!(f, "source in the last {window}"),
            Self::Target(window) => write!(f, "target in the last {window}"),
            Self::Node(window) => write!(f, "among the newest {window}"),
            Self::Closing(window) => write!(f, "closing by the last {window}"),
        }
    }
}

/// One end of an observed edge.
#[derive(Clone, Copy)]
pub(super) struct Observed {
    /// The edges and nodes before it.
    pub now: u32,
    pub nodes: u32,
    pub chosen: u32,
    /// The source that chose it, if that was an existing node.
    pub source: Option<u32>,
}

impl Observed {
    /// The chance that each component draws the chosen node, which is the source of the edges `made`.
    pub fn chances(&self, components: &[Component], history: &History, made: &[u32]) -> Vec<f64> {
        let Self { now, nodes, chosen, source } = *self;
        let (made, own) = (
            &made[..made.partition_point(|&edge| edge < now)],
            history.neighbors_before(chosen, now),
        );
        let paths: Vec<_> = (source.into_iter())
            .flat_map(|source| {
                let friends = history.neighbors_before(source, now);
                history.common_friends([source, chosen], now).map(
                    move |(friend, [first, second])| {
                        [(friends, first), (history.neighbors_before(friend, now), second)]
                    },
                )
            })
            .collect();
        let chance = |component: &Component| {
            let window = component.window().min(now as usize);
            let first = now - window as u32;
            let as_source = made.len() - made.partition_point(|&edge| edge < first);
            let as_either = own.len() - own.partition_point(|arc| arc.moment < first);
            match *component {
                Component::Source(_) => as_source as f64 / window as f64,
                Component::Target(_) => (as_either - as_source) as f64 / window as f64,
                Component::Node(window) => {
                    let window = window.min(nodes as usize);
                    f64::from((nodes - chosen) as usize <= window) / window as f64
                }
                Component::Closing(window) => (paths.iter())
                    .map(|steps| {
                        let [first, second] = steps.map(|(arcs, edge)| {
                            let arcs = latest(arcs, window);
                            f64::from(arcs[0].moment <= edge) / arcs.len() as f64
                        });
                        first * second
                    })
                    .sum(),
            }
        };
        components.iter().map(chance).collect()
    }

    /// Draws by a component in the network as it was.
    pub fn redraw(
        &self,
        component: Component,
        history: &History,
        stream: &mut Stream,
    ) -> Option<u32> {
        let friend = |node, window, stream: &mut Stream| {
            Some(latest(history.neighbors_before(node, self.now), window).choose(stream)?.partner)
        };
        component.draw(
            (self.nodes, &history.edges[..self.now as usize]),
            self.source,
            friend,
            stream,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::grown;

    #[test]
    fn every_component_draws_each_node_with_its_chance() {
        let (history, now, draws) = (grown(30, 1), 60, 4000);
        let nodes = crate::history::node_count(&history.edges[..now as usize]) as u32;
        let (components, mut stream) =
            (Component::all(30, 60, true), tieflow_stats::stream(1, 0, 0));
        let source = history.edges[now as usize - 1].source;
        let observed = |chosen| Observed { now, nodes, chosen, source: Some(source) };
        for (k, &component) in components.iter().enumerate() {
            let mut counts = vec![0.0; nodes as usize];
            for _ in 0..draws {
                counts[observed(0).redraw(component, &history, &mut stream).unwrap() as usize] +=
                    1.0;
            }
            for node in (0..nodes).filter(|&node| node != source) {
                let edges = (0..).zip(&history.edges).filter(|(_, edge)| edge.source == node);
                let made: Vec<_> = edges.map(|(number, _)| number).collect();
                let mean =
                    f64::from(draws) * observed(node).chances(&components, &history, &made)[k];
                assert!(
                    (counts[node as usize] - mean).abs() <= 4.5 * mean.sqrt(),
                    "{component} {node}"
                );
            }
        }
    }
}
