//! Missing and structural tie variables, in simulation and in statistics.

use std::sync::Arc;

use tieflow_graph::{Digraph, Network, TieValue, Wave};

use super::composition::Presence;
use super::{Restrictions, Turnover};
use crate::state::NetworkCentring;

/// A wave with a value for every tie variable.
pub(super) struct Filled {
    pub wave: Wave,
    /// The values that statistics leave out.
    missing: Digraph,
}

/// The tie variables of some actors.
fn involving<'a>(
    ties: &'a Digraph,
    actors: &'a [usize],
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let rows = actors.iter().flat_map(|&i| (0..ties.alter_count()).map(move |j| (i, j)));
    let columns = rows.clone().filter(|_| !ties.is_two_mode()).map(|(i, j)| (j, i));
    rows.chain(columns)
}

/// The waves with each missing value taken from the wave before, and absent in the first. So are
/// all values of an absent actor, which then do not count as missing.
pub(super) fn fill_missing(network: &Network, presence: &Presence) -> Vec<Filled> {
    let mut filled: Vec<Filled> = Vec::new();
    for (m, observed) in network.waves.iter().enumerate() {
        let (mut wave, mut missing) = (observed.clone(), observed.missing().clone());
        let before = filled.last().map(|last| &last.wave);
        for (i, j) in observed.missing().ties() {
            wave.set(i, j, before.map_or(TieValue::Observed(false), |last| last.get(i, j)));
        }
        for (i, j) in involving(observed.ties(), &presence.absent_at(m)) {
            missing.set(i, j, false);
            if let Some(last) = before.filter(|_| !observed.structural().has_tie(i, j)) {
                wave.set(i, j, TieValue::Observed(last.ties().has_tie(i, j)));
            }
        }
        filled.push(Filled { wave, missing });
    }
    filled
}

impl NetworkCentring {
    pub(super) fn new(network: &Network, filled: &[Filled]) -> Self {
        let shape = network.waves[0].ties();
        let ties: usize = filled.iter().map(|filled| filled.wave.ties().tie_count()).sum();
        let (mut differing, mut pairs) = (0, 0);
        for wave in &network.waves[..network.waves.len() - 1] {
            for alter in 0..shape.alter_count() {
                let senders = shape.actor_count() - usize::from(!shape.is_two_mode());
                let known = senders - wave.missing().incoming(alter).len();
                let named = wave.ties().incoming(alter).len();
                differing += 2 * named * (known - named);
                pairs += known * known.saturating_sub(1);
            }
        }
        Self {
            outdegree: ties as f64 / (filled.len() * shape.actor_count()) as f64,
            indegree: ties as f64 / (filled.len() * shape.alter_count()) as f64,
            disagreement: differing as f64 / pairs.max(1) as f64,
        }
    }
}

/// One network in one period.
pub(crate) struct NetworkPeriod {
    pub restrictions: Restrictions,
    /// The actors who get opportunities: those with a tie variable that can change.
    pub active: Vec<usize>,
    /// The tie variables that are missing at either end.
    pub missing: Arc<Digraph>,
    /// Of the tie variables that can change, those missing at the start, and those missing or
    /// structural at the end.
    pub unknown_at_start: Digraph,
    pub unknown_at_end: Digraph,
    /// The starting ties less the missing ones, as other variables' statistics see them.
    pub predictor: Digraph,
    /// The starting ties less those missing at the start.
    pub known_start: Digraph,
    /// The starting ties, censored.
    pub baseline: Digraph,
    /// The tie variables that are missing or structural at either end, or an absent actor's.
    censored: Digraph,
    /// The ties that statistics take as present whatever the simulation did.
    imposed: Vec<(usize, usize)>,
    /// The starting ties whose loss counts for endowment, and whether a structural zero ends each.
    pub losable: Vec<((usize, usize), bool)>,
    pub turnover: Turnover,
}

impl NetworkPeriod {
    /// The period that starts with the first of these waves, and ends without the `unseen` actors.
    /// `rules` lacks the structural values and the trend, which are found here.
    pub(super) fn new(waves: &[Filled], unseen: &[usize], rules: &Restrictions) -> Self {
        let (start, end) = (&waves[0].wave, &waves[1].wave);
        let shape = start.ties();
        let fixed = start.structural().clone();
        let held = shape.with_ties(fixed.ties().chain(involving(shape, unseen)));
        let missing = shape.with_ties(waves[0].missing.ties().chain(waves[1].missing.ties()));
        let censored = shape
            .with_ties([&missing, &held, end.structural()].into_iter().flat_map(Digraph::ties));
        let is_imposed = |&(i, j): &(usize, usize)| match held.has_tie(i, j) {
            true => shape.has_tie(i, j) && (fixed.has_tie(i, j) || !missing.has_tie(i, j)),
            false => end.get(i, j) == TieValue::Structural(true),
        };
        let ties_outside = |hidden: &Digraph| {
            shape.with_ties(shape.ties().filter(|&(i, j)| !hidden.has_tie(i, j)))
        };
        let can_be_lost = |&(i, j): &(usize, usize)| {
            !held.has_tie(i, j) && !waves[1].missing.has_tie(i, j) && !is_imposed(&(i, j))
        };
        let losable = shape.ties().filter(can_be_lost);
        let can_change = |&(i, j): &(usize, usize)| !fixed.has_tie(i, j);
        let alters = shape.pair_count() / shape.actor_count();
        let mut period = Self {
            active: (0..shape.actor_count())
                .filter(|&i| fixed.outgoing(i).len() < alters)
                .collect(),
            unknown_at_start: shape.with_ties(waves[0].missing.ties().filter(can_change)),
            unknown_at_end: shape.with_ties(
                waves[1].missing.ties().chain(end.structural().ties()).filter(can_change),
            ),
            predictor: ties_outside(&missing),
            known_start: ties_outside(&waves[0].missing),
            imposed: censored.ties().filter(is_imposed).collect(),
            losable: losable.map(|(i, j)| ((i, j), end.structural().has_tie(i, j))).collect(),
            missing: Arc::new(missing),
            baseline: shape.clone(),
            turnover: Turnover::new(0, 0),
            restrictions: Restrictions { fixed, ..rules.clone() },
            censored,
        };
        let (mut first, mut last) = (shape.clone(), end.ties().clone());
        period.censor(&mut first);
        period.censor(&mut last);
        period.baseline = first;
        period.turnover = period.turnover_to(&last);
        period.restrictions.trend = period.turnover.trend();
        period
    }

    /// Overwrites the tie variables that cannot be compared with the data: a structural one gets
    /// its value, from the start of the period if it has one there, an absent actor's gets its
    /// starting value, and a missing one is absent.
    pub fn censor(&self, ties: &mut Digraph) {
        if self.censored.tie_count() > 0 {
            let hidden: Vec<_> = ties.ties().filter(|&(i, j)| !self.counts(i, j)).collect();
            hidden.into_iter().for_each(|(i, j)| ties.set(i, j, false));
            self.imposed.iter().for_each(|&(i, j)| ties.set(i, j, true));
        }
    }

    /// The ties made and broken between the start and a censored network.
    pub fn turnover_to(&self, ties: &Digraph) -> Turnover {
        let actors = 0..ties.actor_count();
        let kept: usize =
            actors.map(|i| ties.outgoing(i).count_common(self.baseline.outgoing(i))).sum();
        Turnover::new(ties.tie_count() - kept, self.baseline.tie_count() - kept)
    }

    /// Whether a change of this tie variable counts towards the period's amount of change.
    #[inline]
    pub fn counts(&self, source: usize, target: usize) -> bool {
        self.censored.tie_count() == 0 || !self.censored.has_tie(source, target)
    }

    /// Among the tie variables that count, how many start as ties and how many do not.
    pub fn at_risk(&self) -> (usize, usize) {
        let ties = self.baseline.tie_count() - self.imposed.len();
        (ties, self.baseline.pair_count() - self.censored.tie_count() - ties)
    }
}
