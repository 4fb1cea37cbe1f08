//! The changes of a network that the design of a study, or its data, rule out.

use tieflow_graph::{Digraph, Panel, TieValue, Wave};

use super::{DataError, Trend, VariableError};
use crate::state::Ego;
use crate::terms::{Relation, Specification};

/// Two networks never have this pair of values for one tie variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exclusion {
    pub networks: [usize; 2],
    pub values: [bool; 2],
}

impl Exclusion {
    /// Those that the specification asks for and, where it says nothing, those that hold in every
    /// wave of every group, for each network against each other.
    pub fn find(panels: &[Panel], specification: &Specification) -> Result<Vec<Self>, DataError> {
        let set = Self::set_by(panels, specification)?;
        let count = panels[0].networks.len();
        let pairs = (0..count).flat_map(|x| (0..count).map(move |y| [x, y]));
        let values = [[true, true], [true, false], [false, true], [false, false]];
        let all = pairs.flat_map(|networks| values.map(|values| Self { networks, values }));
        let is_kept = |rule: &Self| match set.iter().find(|own| own.0 == *rule) {
            Some(&(_, kept)) => kept,
            None => rule.holds_in(panels),
        };
        Ok(all.filter(is_kept).collect())
    }

    /// Each that a specification names, from both sides, and whether it is to be kept.
    fn set_by(
        panels: &[Panel],
        specification: &Specification,
    ) -> Result<Vec<(Self, bool)>, DataError> {
        let (networks, mut set) = (&panels[0].networks, Vec::new());
        for (x, network) in networks.iter().enumerate() {
            for (relation, other, kept) in specification.rules_of(&network.name).relations {
                let refuse = |cause| DataError::variable(&network.name, cause);
                let is_alike = |y: &usize| {
                    let same_nodes = |own: &Panel| own.networks[x].nodes == own.networks[*y].nodes;
                    x != *y && (!kept || panels.iter().all(same_nodes))
                };
                let y = networks.iter().position(|own| own.name == other).filter(is_alike);
                let y = y.ok_or_else(|| refuse(VariableError::Unrelated(other.clone())))?;
                let [a, b] = relation.excluded();
                let rule = Self { networks: [x, y], values: [a, b] };
                if set.contains(&(rule, !kept)) {
                    return Err(refuse(VariableError::OpposedRelations(other)));
                }
                set.extend([(rule, kept), (Self { networks: [y, x], values: [b, a] }, kept)]);
            }
        }
        Ok(set)
    }

    pub fn holds_in(&self, panels: &[Panel]) -> bool {
        panels.iter().all(|panel| self.holds(panel))
    }

    fn holds(&self, panel: &Panel) -> bool {
        let [x, y] = self.networks.map(|index| &panel.networks[index]);
        let comparable = x.name != y.name && x.nodes == y.nodes;
        let has = |wave: &Wave, (i, j), value| {
            wave.get(i, j) != TieValue::Missing && wave.ties().has_tie(i, j) == value
        };
        let occurs = |(a, b): (&Wave, &Wave)| {
            let is_instance = |pair| has(a, pair, self.values[0]) && has(b, pair, self.values[1]);
            let ties = || a.ties().ties().chain(b.ties().ties());
            match self.values {
                [false, false] => {
                    let covered = a.missing().union(b.missing());
                    let covered = covered.union(&a.ties().with_ties(ties()).into());
                    covered.tie_count() < covered.pair_count()
                }
                _ => ties().any(is_instance),
            }
        };
        comparable && !x.waves.iter().zip(&y.waves).any(occurs)
    }
}

impl Relation {
    /// Whether it holds in every wave of two networks, by their places. Simulations then keep it,
    /// unless the specification says otherwise.
    pub fn holds_in(self, groups: &[Panel], networks: [usize; 2]) -> bool {
        let has_both = |panel: &Panel| networks.iter().all(|&x| x < panel.networks.len());
        groups.iter().all(has_both)
            && Exclusion { networks, values: self.excluded() }.holds_in(groups)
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
        is_open
            && alter != ego.blank()
            && !self.fixed.has_tie(ego.actor, alter)
            && !ego.state.lacks_alter(ego.network, alter)
            && self.suits_pair(ego, alter, creates)
    }

    /// Whether [`rule_out_by_ties`](Self::rule_out_by_ties) may visit anyone.
    pub fn depend_on_ties(&self) -> bool {
        self.trend == Trend::UpOnly || !self.exclusions.is_empty() || self.limits_alters()
    }

    /// The outdegree from which no tie can be created.
    #[inline(always)]
    pub fn full_degree(&self) -> usize {
        if self.trend == Trend::DownOnly { 0 } else { self.max_degree }
    }

    /// Whether ego may create any tie.
    #[inline(always)]
    pub fn may_create(&self, ego: &Ego) -> bool {
        ego.outgoing().len() < self.full_degree()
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

    /// The number of structural tie variables of the mean actor.
    pub fn mean_structural(&self) -> f64 {
        self.fixed.tie_count() as f64 / self.fixed.actor_count() as f64
    }

    /// Visits the alters to whom an actor's ties are structural.
    #[inline(always)]
    pub fn structural(&self, actor: usize, visit: impl FnMut(usize)) {
        if self.fixed.tie_count() > 0 {
            self.fixed.outgoing(actor).iter().for_each(visit);
        }
    }

    /// Visits those and, unless the network is two-mode, the actor itself.
    pub fn fixed_for(&self, actor: usize, mut visit: impl FnMut(usize)) {
        self.structural(actor, &mut visit);
        if !self.fixed.is_two_mode() {
            visit(actor);
        }
    }

    /// Visits those who cannot be chosen, being absent.
    #[inline(always)]
    pub fn absent(&self, ego: &Ego, mut visit: impl FnMut(usize)) {
        if ego.state.absent_are_passive {
            return;
        }
        if !ego.ties.is_two_mode() {
            ego.state.absent.iter().copied().for_each(visit);
        } else {
            let own = ego.state.absent_nodes.iter().filter(|own| own.0 == ego.network);
            own.for_each(|&(_, node)| visit(node));
        }
    }

    /// Visits the alters for whom a restriction may differ from that for any other who is present,
    /// and whom ego does not name.
    #[inline(always)]
    pub fn exceptions(&self, ego: &Ego, mut visit: impl FnMut(usize)) {
        self.structural(ego.actor, &mut visit);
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
    pub fn rule_out(&self, ego: &Ego, mut visit: impl FnMut(usize)) {
        self.structural(ego.actor, &mut visit);
        self.absent(ego, &mut visit);
        self.rule_out_by_ties(ego, 0..ego.ties.alter_count(), visit);
    }

    /// Visits those whom the present ties rule out, among some alters who include those whom ego
    /// names and the exceptions.
    #[inline(always)]
    pub fn rule_out_by_ties(
        &self,
        ego: &Ego,
        alters: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize),
    ) {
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
