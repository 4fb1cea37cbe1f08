//! One ego's circle links.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Encounter;
use tieflow_stats::Run;

/// Linking a group of more than this takes long enough to ask the monitor first.
const LARGE_GROUP: usize = 16;

/// How to link partners whose records start at the same time, and so form a *group*.
///
/// A group is ordered by id: those above ego's ascending, then those below it ascending.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TieRule {
    /// The last of a group links to all of the next, and all of a group to the first of the next.
    /// This gives the paper's numbers, but depends on how people were numbered.
    #[default]
    Paper,
    /// All of a group link to all of the next. This does not depend on the ids.
    All,
    /// The groups form one sequence, in which each links to the next.
    Chain,
}

impl TieRule {
    /// Every rule.
    pub const RULES: [Self; 3] = [Self::Paper, Self::All, Self::Chain];

    /// The rule's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::All => "all",
            Self::Chain => "chain",
        }
    }

    /// Calls `link` with the current and the next partner of each link of an ordered timeline.
    pub(crate) fn for_each_link(
        self,
        timeline: &[Encounter],
        run: &Run,
        mut link: impl FnMut(u32, u32),
    ) {
        if self == Self::Chain {
            return timeline.windows(2).for_each(|pair| link(pair[0].partner, pair[1].partner));
        }
        for (group, next) in consecutive_groups(timeline) {
            if group.len() > LARGE_GROUP && run.is_cancelled() {
                return;
            }
            for (place, current) in group.iter().enumerate() {
                let reach =
                    if self == Self::All || place + 1 == group.len() { next.len() } else { 1 };
                next[..reach].iter().for_each(|next| link(current.partner, next.partner));
            }
        }
    }
}

pub(crate) fn consecutive_groups(
    timeline: &[Encounter],
) -> impl Iterator<Item = (&[Encounter], &[Encounter])> {
    let groups = || timeline.chunk_by(|a, b| a.moment == b.moment);
    groups().zip(groups().skip(1))
}

/// Puts each group of ego's timeline in the order that the rules expect.
pub(crate) fn order_groups(ego: usize, timeline: &mut [Encounter]) {
    for group in timeline.chunk_by_mut(|a, b| a.moment == b.moment) {
        group.sort_unstable_by_key(|encounter| encounter.partner.wrapping_sub(ego as u32));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_on_two_groups() {
        let mut timeline = [(0, 2), (0, 7), (0, 9), (1, 2), (1, 8)]
            .map(|(moment, partner)| Encounter { moment, partner });
        order_groups(5, &mut timeline);
        let links = TieRule::RULES.map(|rule| {
            let mut links = Vec::new();
            rule.for_each_link(&timeline, &Run::new(), |a, b| links.push(10 * a + b));
            links
        });
        assert_eq!(
            links,
            [vec![78, 98, 28, 22], vec![78, 72, 98, 92, 28, 22], vec![79, 92, 28, 82]]
        );
    }
}
