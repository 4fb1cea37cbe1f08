//! The networks and actor variables at one moment: all that an effect may look at.

mod absence;
mod centring;
mod ministep;
mod start;
mod view;

use std::sync::Arc;

use tieflow_graph::{Digraph, Neighbors, PairSet, PairValues};

pub(crate) use absence::{CompositionChange, Event, set_member, ties_of};
pub(crate) use centring::{Dummy, GroupCentring, NetworkCentring, PeriodCentring, Scale};
pub use ministep::{Change, Ministep, VariableId};
pub(crate) use start::PeriodStart;
pub use view::UnknownVariable;
pub(crate) use view::Variables;

/// The networks and behaviours of one group at one moment. Outside this crate it is read-only.
#[derive(Clone, Debug)]
pub struct State {
    pub(crate) variables: Arc<Variables>,
    /// The period, counted from 0 through all groups.
    pub(crate) period: usize,
    /// The actors who have left, or have not yet joined, in ascending order.
    pub(crate) absent: Vec<usize>,
    /// Likewise the nodes of two-mode networks, each after its network.
    pub(crate) absent_nodes: Vec<(usize, usize)>,
    /// Whether those keep their starting ties, and can be chosen.
    pub(crate) absent_are_passive: bool,
    pub(crate) networks: Vec<Digraph>,
    /// For statistics, each network at the start of the period. Empty while simulating.
    pub(crate) origins: Vec<Arc<Digraph>>,
    /// For each network, the tie variables that statistics leave out. Empty while simulating.
    pub(crate) unknown_ties: Vec<Arc<PairSet>>,
    /// For the statistics of behaviours, the start of the period. None while simulating.
    pub(crate) start: Option<Arc<PeriodStart>>,
    /// The behaviours, then the actor covariates.
    pub(crate) attributes: Vec<Attribute>,
    /// The dyadic covariates, centred.
    pub(crate) dyadic: Vec<Arc<PairValues>>,
}

/// A behaviour or actor covariate.
#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    /// Centred values; zero where not known.
    pub values: Vec<f64>,
    /// False for the actors that statistics leave out. All true while simulating.
    pub known: Vec<bool>,
}

impl Attribute {
    pub fn complete(values: Vec<f64>) -> Self {
        Self { known: vec![true; values.len()], values }
    }

    /// Leaves out the actors for whom `known` is false.
    pub fn restrict(&mut self, known: impl IntoIterator<Item = bool>) {
        for ((value, flag), known) in self.values.iter_mut().zip(&mut self.known).zip(known) {
            if !known {
                (*value, *flag) = (0.0, false);
            }
        }
    }
}

/// One actor's view of one network.
#[derive(Clone, Copy)]
pub(crate) struct Ego<'a> {
    pub actor: usize,
    pub ties: &'a Digraph,
    pub state: &'a State,
    pub network: usize,
}

impl State {
    /// Becomes another state of the same model, keeping its own buffers.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.networks.clone_from(&other.networks);
        self.dyadic.clone_from(&other.dyadic);
        for (own, other) in self.attributes.iter_mut().zip(&other.attributes) {
            own.values.clone_from(&other.values);
            own.known.clone_from(&other.known);
        }
    }

    /// Makes a ministep, in one direction only if the network is undirected.
    pub(crate) fn apply(&mut self, Ministep { variable, actor, change }: Ministep) {
        match change {
            Change::None => {}
            Change::Toggle(alter) => self.networks[variable.position()].toggle(actor, alter),
            Change::Down | Change::Up => {
                let scale = self.variables.behaviors[variable.position()].1;
                let value = &mut self.attributes[scale.index].values[actor];
                let level = scale.level(*value);
                *value = scale.value(if change == Change::Up { level + 1 } else { level - 1 });
            }
        }
    }

    /// The size of the largest set of nodes, which bounds every index, count and degree.
    pub(crate) fn most_nodes(&self) -> usize {
        let sizes = self.networks.iter().map(|ties| ties.actor_count().max(ties.alter_count()));
        sizes.max().unwrap_or(0)
    }

    /// The step between the actors whom a pass over all their alters can afford to visit.
    pub(crate) fn stride(&self, actors: usize) -> usize {
        (actors * self.most_nodes()).div_ceil(crate::limits::STORED_PAIRS).max(1)
    }

    #[inline]
    pub(crate) fn ego(&self, network: usize, actor: usize) -> Ego<'_> {
        Ego { actor, ties: &self.networks[network], state: self, network }
    }
}

impl<'a> Ego<'a> {
    #[inline]
    pub fn outgoing(&self) -> &'a Neighbors {
        self.ties.outgoing(self.actor)
    }

    #[inline]
    pub fn incoming(&self) -> &'a Neighbors {
        self.ties.incoming(self.actor)
    }

    /// Whether `ego -> alter`.
    #[inline]
    pub fn names(&self, alter: usize) -> bool {
        self.ties.has_tie(self.actor, alter)
    }

    /// Whether `alter -> ego`.
    #[inline(always)]
    pub fn is_named_by(&self, alter: usize) -> bool {
        self.ties.has_tie(alter, self.actor)
    }

    /// The number of `h` with `ego -> h -> alter`.
    #[inline(always)]
    pub fn two_paths_to(&self, alter: usize) -> usize {
        self.ties.sent(self.actor).count_common(self.ties.received(alter))
    }

    /// The tie variables that statistics leave out.
    #[inline]
    pub fn unknown(&self) -> &'a PairSet {
        &self.state.unknown_ties[self.network]
    }

    /// A place in a row of alters that stands for no tie: ego's own or, in a two-mode network, one
    /// past the last.
    #[inline]
    pub fn blank(&self) -> usize {
        if self.ties.is_two_mode() { self.ties.alter_count() } else { self.actor }
    }
}

/// The length of a row of alters that has room for [`Ego::blank`].
pub(crate) fn row_length(ties: &Digraph) -> usize {
    ties.alter_count() + usize::from(ties.is_two_mode())
}
