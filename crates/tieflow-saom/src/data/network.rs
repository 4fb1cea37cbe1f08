//! Missing and structural tie variables, in simulation and in statistics.

use std::sync::Arc;

use tieflow_graph::{Digraph, Neighbors, Network, PairSet, TieValue, Wave};

use super::composition::{Absence, Presence};
use super::{Restrictions, Turnover};
use crate::state::NetworkCentring;
use crate::terms::{AbsentActors, Rules, WhileAbsent};

/// A wave with a value for every tie variable.
pub(super) struct Filled {
    pub wave: Wave,
    /// The values that statistics leave out.
    missing: PairSet,
}

/// A network's waves, and who is there to have ties in it.
pub(super) struct Prepared<'a> {
    pub waves: Vec<Filled>,
    /// Without the structural values and the trend, which each period has of its own.
    pub restrictions: Restrictions,
    pub rules: Rules,
    pub actors: &'a Presence,
    pub nodes: Presence,
}

impl Prepared<'_> {
    /// The tie variables of the actors and nodes that `pick` gives.
    fn involving(&self, shape: &Digraph, pick: impl Fn(&Presence) -> Vec<usize>) -> PairSet {
        let alters = if shape.is_two_mode() { &self.nodes } else { self.actors };
        PairSet::of_nodes(shape, &pick(self.actors), &pick(alters))
    }

    /// Adds the next wave, with each missing value taken from the wave before, and absent in the first.
    pub fn add(&mut self, observed: &Wave) {
        let (mut wave, mut missing) = (observed.clone(), observed.missing().clone());
        let (m, before) = (self.waves.len(), self.waves.last().map(|last| &last.wave));
        wave.set_missing(observed.ties().with_ties([]).into());
        if let Some(last) = before {
            coded_among(last, &missing)
                .into_iter()
                .for_each(|(i, j)| wave.set(i, j, last.get(i, j)));
        }
        for absence in [Absence::Before, Absence::Between, Absence::After] {
            if [self.actors, &self.nodes].iter().all(|own| own.absent_as(m, absence).is_empty()) {
                continue;
            }
            let absent = self.involving(observed.ties(), |own| own.absent_as(m, absence));
            match (self.rules.while_absent, absence) {
                (WhileAbsent::AsGiven, _) => {}
                (WhileAbsent::Missing, _) | (WhileAbsent::MissingAfter, Absence::After) => {
                    missing = missing.union(&absent)
                }
                (WhileAbsent::Ignored, _) => {
                    missing = missing.without(&absent);
                    let Some(last) = before else { continue };
                    for (i, j) in [coded_among(&wave, &absent), coded_among(last, &absent)].concat()
                    {
                        if !observed.structural().has_tie(i, j) {
                            wave.set(i, j, TieValue::Observed(last.ties().has_tie(i, j)));
                        }
                    }
                }
                (WhileAbsent::Filled | WhileAbsent::MissingAfter, _) => {
                    if absence == Absence::Before {
                        for (i, j) in coded_among(&wave, &missing.intersection(&absent)) {
                            wave.set(i, j, TieValue::Observed(false));
                        }
                    }
                    missing = missing.without(&absent);
                }
            }
        }
        self.waves.push(Filled { wave, missing });
    }
}

/// Those of some pairs that are ties or structural in a wave.
fn coded_among(wave: &Wave, pairs: &PairSet) -> Vec<(usize, usize)> {
    let coded = wave.ties().ties().chain(wave.structural().ties());
    coded.filter(|&(i, j)| pairs.has_tie(i, j)).collect()
}

impl NetworkCentring {
    pub(super) fn new(network: &Network, filled: &[Filled]) -> Self {
        let shape = network.waves[0].ties();
        let ties: usize = filled.iter().map(|filled| filled.wave.ties().tie_count()).sum();
        let returned = |ties: &Digraph| ties.ties().filter(|&(i, j)| ties.has_tie(j, i)).count();
        let mutual: usize = filled.iter().map(|filled| returned(filled.wave.ties())).sum();
        let disagreement = |thirds: usize,
                            side: fn(&Digraph, usize) -> &Neighbors,
                            count: fn(&PairSet, [usize; 2]) -> usize| {
            let (mut differing, mut pairs) = (0, 0);
            for wave in &network.waves[..network.waves.len() - 1] {
                for third in 0..thirds {
                    let known = shape.pair_count() / thirds - count(wave.missing(), [third; 2]);
                    let tied = side(wave.ties(), third).len();
                    differing += 2 * tied * (known - tied);
                    pairs += known * known.saturating_sub(1);
                }
            }
            differing as f64 / pairs.max(1) as f64
        };
        let waves = filled.iter().map(|filled| filled.wave.ties());
        let shared: usize =
            waves.flat_map(|x| x.ties().map(|(_, alter)| x.incoming(alter).len() - 1)).sum();
        let actor_pairs = shape.actor_count() * (shape.actor_count() - 1);
        Self {
            shared_choices: shared as f64 / (filled.len() * actor_pairs) as f64,
            outdegree: ties as f64 / (filled.len() * shape.actor_count()) as f64,
            indegree: ties as f64 / (filled.len() * shape.alter_count()) as f64,
            mutual_degree: mutual as f64 / (filled.len() * shape.actor_count()) as f64,
            disagreement: disagreement(shape.alter_count(), Digraph::incoming, PairSet::count_to),
            incoming_disagreement: disagreement(
                shape.actor_count(),
                Digraph::outgoing,
                PairSet::count_from,
            ),
        }
    }
}

/// One network in one period.
pub(crate) struct NetworkPeriod {
    pub restrictions: Restrictions,
    /// The actors who get opportunities: those with a tie variable that can change.
    pub active: Vec<usize>,
    /// The tie variables that are missing at either end.
    pub missing: Arc<PairSet>,
    /// Of the tie variables that can change, those missing at the start, and those missing or
    /// structural at the end.
    pub unknown_at_start: PairSet,
    pub unknown_at_end: PairSet,
    /// The starting ties less the missing ones, as other variables' statistics see them.
    pub predictor: Digraph,
    /// The starting ties less those missing at the start.
    pub known_start: Digraph,
    /// The starting ties, censored. Those of an absent actor stay as they started.
    pub baseline: Digraph,
    /// The tie variables that are missing or structural at either end, or an absent actor's.
    censored: PairSet,
    /// The ties that statistics take as present whatever the simulation did.
    imposed: Vec<(usize, usize)>,
    /// The starting ties whose loss counts for endowment, and whether each is lost whatever the simulation did.
    pub losable: Vec<((usize, usize), bool)>,
    /// Among the tie variables that count.
    pub turnover: Turnover,
}

impl NetworkPeriod {
    /// The period that starts with wave `m`.
    pub(super) fn new(network: &Prepared, m: usize, part: AbsentActors) -> Self {
        let waves = &network.waves[m..];
        let (start, end) = (&waves[0].wave, &waves[1].wave);
        let shape = start.ties();
        let fixed = start.structural().clone();
        // No simulation has the ties of those who are absent as the period ends. So that the
        // statistics of data and simulations stay comparable, both take them from one wave.
        let unseen = network.involving(shape, |own| own.unseen_at(m + 1, part));
        let is_ignored = network.rules.while_absent == WhileAbsent::Ignored;
        let [structural, ends_structural] =
            [start, end].map(|wave| PairSet::from(wave.structural().clone()));
        let held = structural.combine(&unseen, |fixed, unseen| fixed || unseen && is_ignored);
        let missing = waves[0].missing.union(&waves[1].missing);
        let censored = missing.union(&structural).union(&unseen).union(&ends_structural);
        // The value in statistics of a censored tie variable, at the end or at the start.
        let value_at = |wave: &Wave, (i, j): (usize, usize)| match end.get(i, j) {
            _ if fixed.has_tie(i, j) => shape.has_tie(i, j),
            _ if held.has_tie(i, j) => shape.has_tie(i, j) && !missing.has_tie(i, j),
            TieValue::Structural(present) => present,
            _ => wave.ties().has_tie(i, j) && !missing.has_tie(i, j),
        };
        let ties_outside = |hidden: &PairSet| {
            shape.with_ties(shape.ties().filter(|&(i, j)| !hidden.has_tie(i, j)))
        };
        let is_given = |i, j| end.structural().has_tie(i, j) || unseen.has_tie(i, j);
        let can_be_lost = |&(i, j): &(usize, usize)| {
            let is_kept = is_given(i, j) && end.ties().has_tie(i, j);
            !held.has_tie(i, j) && !waves[1].missing.has_tie(i, j) && !is_kept
        };
        let losable = shape.ties().filter(can_be_lost);
        let counted = ties_outside(&censored);
        let all_ties = shape.ties().chain(end.ties().ties());
        let hidden = shape.with_ties(all_ties.filter(|&(i, j)| censored.has_tie(i, j)));
        let kept = hidden.ties().filter(|&pair| value_at(start, pair));
        let alters = shape.pair_count() / shape.actor_count();
        let mut period = Self {
            active: (0..shape.actor_count())
                .filter(|&i| fixed.outgoing(i).len() < alters)
                .collect(),
            unknown_at_start: waves[0].missing.without(&structural),
            unknown_at_end: waves[1].missing.union(&ends_structural).without(&structural),
            predictor: ties_outside(&missing),
            known_start: ties_outside(&waves[0].missing),
            imposed: hidden.ties().filter(|&pair| value_at(end, pair)).collect(),
            losable: losable.map(|(i, j)| ((i, j), is_given(i, j))).collect(),
            baseline: shape.with_ties(counted.ties().chain(kept)),
            // Whole rows are quicker to count as blocks, however the data gave them.
            missing: Arc::new(if missing.tie_count() > 0 {
                missing.outline().into()
            } else {
                missing
            }),
            turnover: Turnover::new(0, 0),
            restrictions: Restrictions { fixed, ..network.restrictions.clone() },
            censored,
        };
        let last = end.ties().ties().filter(|&(i, j)| period.counts(i, j));
        let made = last.filter(|&(i, j)| !counted.has_tie(i, j)).count();
        let broken = counted.ties().filter(|&(i, j)| !end.ties().has_tie(i, j)).count();
        period.turnover =
            Turnover { two_way: network.rules.two_way, ..Turnover::new(made, broken) };
        period.restrictions.trend = period.turnover.trend();
        period
    }

    /// Overwrites the tie variables that cannot be compared with the data: a structural one gets
    /// its value, from the start of the period if it has one there, an absent actor's gets its
    /// value in the data, and a missing one is absent.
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
        let kept: usize = actors.map(|i| ties.sent(i).count_common(self.baseline.sent(i))).sum();
        Turnover::new(ties.tie_count() - kept, self.baseline.tie_count() - kept)
    }

    /// Whether a change of this tie variable counts towards the period's amount of change.
    #[inline]
    pub fn counts(&self, source: usize, target: usize) -> bool {
        !self.censored.has_tie(source, target)
    }

    /// Among the tie variables that count, how many start as ties and how many do not.
    pub fn at_risk(&self) -> (usize, usize) {
        let ties = self.baseline.ties().filter(|&(i, j)| self.counts(i, j)).count();
        (ties, self.baseline.pair_count() - self.censored.tie_count() - ties)
    }
}
