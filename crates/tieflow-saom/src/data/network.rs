//! Missing and structural tie variables, in simulation and in statistics.

use std::sync::Arc;

use tieflow_graph::{Digraph, Network, TieValue, Wave};

use super::Turnover;

/// The waves with each missing value taken from the wave before, and absent in the first.
pub(super) fn fill_missing(network: &Network) -> Vec<Wave> {
    let mut filled: Vec<Wave> = Vec::new();
    for observed in &network.waves {
        let mut wave = observed.clone();
        for (i, j) in observed.missing().ties() {
            wave.set(i, j, filled.last().map_or(TieValue::Observed(false), |last| last.get(i, j)));
        }
        filled.push(wave);
    }
    filled
}

/// One network in one period.
pub(crate) struct NetworkPeriod {
    /// The tie variables that cannot change: those structural at the start.
    pub fixed: Digraph,
    /// The actors who get opportunities: those with a tie variable that can change.
    pub active: Vec<usize>,
    /// The tie variables that are missing at either end.
    pub missing: Arc<Digraph>,
    /// The starting ties less the missing ones, as other variables' statistics see them.
    pub predictor: Digraph,
    /// The starting ties, censored.
    baseline: Digraph,
    /// The tie variables that are missing or structural at either end.
    censored: Digraph,
    /// The ties that statistics take as present whatever the simulation did.
    imposed: Vec<(usize, usize)>,
    pub turnover: Turnover,
}

impl NetworkPeriod {
    /// The period that starts with the first of these waves.
    pub(super) fn new(observed: &[Wave], filled: &[Wave]) -> Self {
        let (start, end) = (&filled[0], &filled[1]);
        let actors = start.ties().actor_count();
        let union = |graphs: &[&Digraph]| {
            Digraph::from_ties(actors, graphs.iter().flat_map(|graph| graph.ties()))
        };
        let fixed = start.structural().clone();
        let missing = union(&[observed[0].missing(), observed[1].missing()]);
        let censored = union(&[&missing, &fixed, end.structural()]);
        let is_imposed = |&(i, j): &(usize, usize)| {
            let deciding = if fixed.has_tie(i, j) { start } else { end };
            deciding.get(i, j) == TieValue::Structural(true)
        };
        let known_ties = start.ties().ties().filter(|&(i, j)| !missing.has_tie(i, j));
        let mut period = Self {
            active: (0..actors).filter(|&i| fixed.outgoing(i).len() < actors - 1).collect(),
            predictor: Digraph::from_ties(actors, known_ties),
            imposed: censored.ties().filter(is_imposed).collect(),
            missing: Arc::new(missing),
            baseline: Digraph::new(actors),
            turnover: Turnover { up: 0, down: 0 },
            fixed,
            censored,
        };
        let (mut first, mut last) = (start.ties().clone(), end.ties().clone());
        period.censor(&mut first);
        period.censor(&mut last);
        period.baseline = first;
        period.turnover = period.turnover_to(&last);
        period
    }

    /// Overwrites the tie variables that cannot be compared with the data: a structural one gets
    /// its value, from the start of the period if it has one there, and a missing one is absent.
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
        Turnover { up: ties.tie_count() - kept, down: self.baseline.tie_count() - kept }
    }

    /// Whether a change of this tie variable counts towards the period's amount of change.
    #[inline]
    pub fn counts(&self, source: usize, target: usize) -> bool {
        !self.censored.has_tie(source, target)
    }

    /// Among the tie variables that count, how many start as ties and how many do not.
    pub fn at_risk(&self) -> (usize, usize) {
        let actors = self.baseline.actor_count();
        let ties = self.baseline.tie_count() - self.imposed.len();
        (ties, actors * (actors - 1) - self.censored.tie_count() - ties)
    }
}
