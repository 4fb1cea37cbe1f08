//! What files of pairs hold.

use std::collections::HashSet;

use super::layout::Layout;
use super::{Ends, PairFile, Use};
use crate::codebook::Codebook;
use crate::error::Error;
use crate::roster::Roster;
use crate::shape::Shape;
use crate::suspect_codes::Frequencies;

impl PairFile {
    /// The shape of some waves, of which there is at least one.
    pub(crate) fn shape(waves: &[Self]) -> Result<Shape, Error> {
        let (mut frequencies, mut has_actors) = (Frequencies::default(), true);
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
            let ends = Ends { actors: &actors, nodes: nodes.as_ref() };
            wave.visit(ends, &Codebook::default(), Use::Binary, |_, _, value| {
                frequencies.extend(value);
                Ok(())
            })?;
        }
        Ok(Shape::Pairs {
            has_actors,
            two_mode: waves[0].two_mode,
            waves: waves.len(),
            frequencies,
        })
    }

    /// The distinct sources and targets of a list, as they are written and in its order.
    pub fn listed(&self) -> Option<[Vec<String>; 2]> {
        let Layout::List(columns) = self.layout else { return None };
        if let Some(sides) = self.sides() {
            let ids =
                [&sides.rows, sides.targets()].map(|side| side.ids.clone().unwrap_or_default());
            return sides.rows.is_partial().then_some(ids);
        }
        Some(columns.map(|column| {
            let mut seen = HashSet::new();
            let ids =
                self.body().iter().filter(|row| !row.is_empty()).map(|row| &row.cells[column]);
            ids.filter(|id| seen.insert(*id)).map(String::from).collect()
        }))
    }
}
