//! What files of pairs hold.

use std::collections::HashSet;

use super::layout::Layout;
use super::{Ends, PairFile};
use crate::error::Error;
use crate::inspect::{Shape, extremes};
use crate::roster::Roster;

impl PairFile {
    /// The shape of some waves, of which there is at least one.
    pub(crate) fn shape(waves: &[Self]) -> Result<Shape, Error> {
        let (mut values, mut has_actors) = (HashSet::new(), true);
        for wave in waves {
            let actors = match wave.listed() {
                Some(ids) => {
                    has_actors = false;
                    let labels = ids.iter().flatten().map(|id| (id.as_str(), 0));
                    Roster::of_repeated_ids(&wave.table.path, labels)?
                }
                None => wave.roster()?,
            };
            let nodes = wave.two_mode.then(|| wave.nodes()).transpose()?;
            wave.visit(Ends { actors: &actors, nodes: nodes.as_ref() }, &[], |_, _, value| {
                values.extend(value.map(f64::to_bits));
                Ok(())
            })?;
        }
        let values = extremes(values.into_iter().map(f64::from_bits).collect());
        Ok(Shape::Pairs { has_actors, two_mode: waves[0].two_mode, waves: waves.len(), values })
    }

    /// The distinct sources and targets of a list, as they are written and in its order.
    pub fn listed(&self) -> Option<[Vec<String>; 2]> {
        let Layout::List { source, target, .. } = self.layout else { return None };
        if let Some(sides) = self.sides() {
            let ids =
                [&sides.rows, sides.targets()].map(|side| side.ids.clone().unwrap_or_default());
            return sides.rows.is_partial().then_some(ids);
        }
        Some([source, target].map(|column| {
            let mut seen = HashSet::new();
            let ids =
                self.body().iter().filter(|row| !row.is_empty()).map(|row| &row.cells[column]);
            ids.filter(|id| seen.insert(*id)).map(String::from).collect()
        }))
    }
}
