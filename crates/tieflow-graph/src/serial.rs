//! Graphs and ids for serde. Equal values are written alike, however they were built.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Actors, Digraph, Outline, PairSet};

#[derive(Serialize, Deserialize)]
struct Lists {
    /// The size of the second mode, if there is one.
    nodes: Option<usize>,
    outgoing: Vec<Vec<usize>>,
}

impl Serialize for Digraph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nodes = self.is_two_mode().then(|| self.alter_count());
        let outgoing = (0..self.actor_count()).map(|i| self.outgoing(i).iter().collect()).collect();
        Lists { nodes, outgoing }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Digraph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Lists { nodes, outgoing } = Lists::deserialize(deserializer)?;
        let actors = outgoing.len();
        let mut graph = nodes.map_or_else(|| Self::new(actors), |n| Self::two_mode(actors, n));
        for (source, targets) in outgoing.into_iter().enumerate() {
            for target in targets {
                graph.try_set(source, target, true).map_err(Error::custom)?;
            }
        }
        Ok(graph)
    }
}

impl Serialize for PairSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.outline().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PairSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Outline::deserialize(deserializer).map(Into::into)
    }
}

impl Serialize for Actors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.ids().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Actors {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Vec::<String>::deserialize(deserializer)?).map_err(Error::custom)
    }
}
