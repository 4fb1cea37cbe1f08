//! The changes of a network that the design of a study, or its data, rule out.

use tieflow_graph::{Digraph, Panel, TieValue, Wave};

use super::Trend;
use crate::state::Ego;

/// Two networks never have this pair of values for one tie variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exclusion {
    pub networks: [usize; 2],
    pub values: [bool; 2],
}

impl Exclusion {
    /// Those that hold in every wave of every group, for each network against each other.
    pub fn find(panels: &[Panel]) -> Vec<Self> {
        let count = panels[0].networks.len();
        let pairs = (0..count).flat_map(|x| (0..count).map(move |y| [x, y]));
        let values = [[true, true], [true, false], [false, true], [false, false]];
        let all = pairs.flat_map(|networks| values.map(|values| Self { networks, values }));
        all.filter(|rule| panels.iter().all(|panel| rule.holds(panel))).collect()
    }

    fn holds(&self, panel: &Panel) -> bool {
        let [x, y] = self.networks.map(|index| &panel.networks[index]);
        let comparable = x.name != y.name && x.nodes == y.nodes;
        let has = |wave: &Wave, (i, j), value| {
            wave.get(i, j) != TieValue::Missing && wave.ties().has_tie(i, j) == value
        };
        let occurs = |(a, b): (&Wave, &Wave)| {
            let is_instance = |pair| has(a, pair, self.values[0]) && has(b, pair, self.values[1]);
            let covered = || {
                [a.ties(), b.ties(), a.missing(), b.missing()].into_iter().flat_map(Digraph::ties)
            };
            match self.values {
                [false, false] => a.ties().with_ties(covered()).tie_count() < a.ties().pair_count(),
                _ => covered().any(is_instance),
            }
        };
        comparable && !x.waves.iter().zip(&y.waves).any(occurs)
    }
}

/// The restrictions on one network in one period.
#[derive(Clone)]
pub(crate) struct Restrictions {
    /// The tie variables that cannot change: those structural at the start.
    pub fixed: Digraph,
    pub trend: Trend,
    pub max_degree: usize,
    pub undirected: bool,
    /// Those whose first network is this one.
    pub exclusions: Vec<Exclusion>,
}

impl Restrictions {
    /// Whether ego may toggle the tie to an alter.
    pub fn allow(&self, ego: &Ego, alter: usize) -> bool {
        let creates = !ego.names(alter);
        let is_open = if creates { self.may_create(ego) } else { self.trend != Trend::UpOnly };
        let involves_absent = |&absent: &usize| absent == alter && !ego.ties.is_two_mode();
        is_open
            && alter != ego.blank()
            && !self.fixed.has_tie(ego.actor, alter)
            && !ego.state.absent.iter().any(involves_absent)
            && self.suits_pair(ego, alter, creates)
    }

    /// Whether ego may create any tie.
    #[inline(always)]
    pub fn may_create(&self, ego: &Ego) -> bool {
        self.trend != Trend::DownOnly && ego.outgoing().len() < self.max_degree
    }

    /// Whether an alter can have too many ties for another.
    #[inline(always)]
    pub fn limits_alters(&self) -> bool {
        self.undirected && self.max_degree < usize::MAX
    }

    #[inline(always)]
    fn is_full(&self, ego: &Ego, alter: usize) -> bool {
        self.limits_alters() && ego.ties.outgoing(alter).len() >= self.max_degree
    }

    /// The restrictions that can only be checked alter by alter.
    fn suits_pair(&self, ego: &Ego, alter: usize, creates: bool) -> bool {
        let is_excluded = |&Exclusion { networks: [_, other], values }: &Exclusion| {
            let occurs = |i, j| values == [creates, ego.state.networks[other].has_tie(i, j)];
            // An undirected tie changes in both directions, in which the other network may differ.
            occurs(ego.actor, alter) || self.undirected && occurs(alter, ego.actor)
        };
        !(creates && self.is_full(ego, alter) || self.exclusions.iter().any(is_excluded))
    }

    /// The same for an alter of that degree who is neither named nor among the
    /// [`exceptions`](Self::exceptions).
    #[inline(always)]
    pub fn allows_distant(&self, ego: &Ego, alter: usize) -> bool {
        !self.is_full(ego, alter) && self.exclusions.iter().all(|rule| rule.values != [true, false])
    }

    /// Visits the alters whose ties cannot change, whoever ego names.
    #[inline(always)]
    fn frozen(&self, ego: &Ego, mut visit: impl FnMut(usize)) {
        if self.fixed.tie_count() > 0 {
            self.fixed.outgoing(ego.actor).iter().for_each(&mut visit);
        }
        if !ego.ties.is_two_mode() {
            ego.state.absent.iter().copied().for_each(visit);
        }
    }

    /// Visits the alters for whom a restriction may differ from that for any other whom ego does not name.
    #[inline(always)]
    pub fn exceptions(&self, ego: &Ego, mut visit: impl FnMut(usize)) {
        self.frozen(ego, &mut visit);
        for rule in &self.exclusions {
            let other = &ego.state.networks[rule.networks[1]];
            other.outgoing(ego.actor).iter().for_each(&mut visit);
            if self.undirected {
                other.incoming(ego.actor).iter().for_each(&mut visit);
            }
        }
    }

    /// Visits the alters whom [`allow`](Self::allow) refuses, but for ego itself and what
    /// [`may_create`](Self::may_create) decides.
    #[inline(always)]
    pub fn rule_out(&self, ego: &Ego, visit: impl FnMut(usize)) {
        self.rule_out_among(ego, 0..ego.ties.alter_count(), visit);
    }

    /// The same among some alters, who include those whom ego names and the exceptions.
    #[inline(always)]
    pub fn rule_out_among(
        &self,
        ego: &Ego,
        alters: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize),
    ) {
        self.frozen(ego, &mut visit);
        if self.trend == Trend::UpOnly {
            ego.outgoing().iter().for_each(&mut visit);
        }
        if !self.exclusions.is_empty() || self.limits_alters() {
            alters.filter(|&j| !self.suits_pair(ego, j, !ego.names(j))).for_each(visit);
        }
    }

    /// Writes `never` in a row of alters wherever [`allow`](Self::allow) is false.
    pub fn forbid<T: Copy>(&self, ego: &Ego, row: &mut [T], never: T) {
        row[ego.blank()] = never;
        self.rule_out(ego, |alter| row[alter] = never);
        if !self.may_create(ego) {
            (0..row.len()).filter(|&j| !ego.names(j)).for_each(|j| row[j] = never);
        }
    }
}
