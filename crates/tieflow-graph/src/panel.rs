//! Panel data exactly as observed: nothing is centred or filled in here.

use serde::{Deserialize, Serialize};

use crate::{Actors, Changed, Digraph, PairSet, PairValues, TimedChange};

/// What is known of one tie variable in one wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieValue {
    /// Observed, and free to change.
    Observed(bool),
    /// Fixed by the design of the study: a structural one or zero.
    Structural(bool),
    /// Not observed.
    Missing,
}

/// One observation of a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    ties: Digraph,
    missing: PairSet,
    structural: Digraph,
}

impl Wave {
    /// A wave in which every tie is observed to be absent.
    pub fn new(actors: usize) -> Self {
        Digraph::new(actors).into()
    }

    /// The ties known to be present, structural ones included.
    pub fn ties(&self) -> &Digraph {
        &self.ties
    }

    /// The tie variables that were not observed.
    pub fn missing(&self) -> &PairSet {
        &self.missing
    }

    /// The structural zeros and ones.
    pub fn structural(&self) -> &Digraph {
        &self.structural
    }

    /// The value of one tie variable. That of a node that does not exist is a structural zero.
    pub fn get(&self, source: usize, target: usize) -> TieValue {
        let present = self.ties.has_tie(source, target);
        if self.missing.has_tie(source, target) {
            TieValue::Missing
        } else if self.structural.has_tie(source, target) || !self.ties.has_pair(source, target) {
            TieValue::Structural(present)
        } else {
            TieValue::Observed(present)
        }
    }

    /// Sets one tie variable. The diagonal is ignored.
    ///
    /// # Panics
    /// If a node is out of range.
    pub fn set(&mut self, source: usize, target: usize, value: TieValue) {
        let present = matches!(value, TieValue::Observed(true) | TieValue::Structural(true));
        self.ties.set(source, target, present);
        self.missing.set(source, target, value == TieValue::Missing);
        self.structural.set(source, target, matches!(value, TieValue::Structural(_)));
    }

    /// Makes just these tie variables missing. Another that was missing becomes an observed absence.
    pub fn set_missing(&mut self, missing: PairSet) {
        for graph in [&mut self.ties, &mut self.structural] {
            *graph = graph.with_ties(graph.ties().filter(|&(i, j)| !missing.has_tie(i, j)));
        }
        self.missing = missing;
    }
}

impl From<Digraph> for Wave {
    fn from(ties: Digraph) -> Self {
        let none = ties.with_ties([]);
        Self { ties, missing: none.clone().into(), structural: none }
    }
}

/// A network observed in every wave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// The variable's name.
    pub name: String,
    /// The observations, in order of time.
    pub waves: Vec<Wave>,
    /// The columns of a two-mode network.
    pub nodes: Option<Actors>,
}

impl Network {
    /// A network among the actors.
    pub fn new(name: impl Into<String>, waves: Vec<Wave>) -> Self {
        Self { name: name.into(), waves, nodes: None }
    }
}

/// An ordinal actor variable observed in every wave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Behavior {
    /// The variable's name.
    pub name: String,
    /// Each wave's score of each actor; `None` is missing.
    pub waves: Vec<Vec<Option<i32>>>,
}

/// A real-valued actor variable observed in every wave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContinuousBehavior {
    /// The variable's name.
    pub name: String,
    /// Each wave's value of each actor; `None` is missing.
    pub waves: Vec<Vec<Option<f64>>>,
}

impl From<&Behavior> for ContinuousBehavior {
    fn from(Behavior { name, waves }: &Behavior) -> Self {
        let real = |wave: &Vec<Option<i32>>| wave.iter().map(|z| z.map(f64::from)).collect();
        Self { name: name.clone(), waves: waves.iter().map(real).collect() }
    }
}

/// An explanatory actor variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covariate {
    /// The variable's name.
    pub name: String,
    /// One value per actor: once if constant, or else for each period. `None` is missing.
    pub periods: Vec<Vec<Option<f64>>>,
    /// The words that the values 0, 1, ... stand for; none if the values are quantities.
    pub categories: Vec<String>,
    /// The two-mode network whose columns it describes, in place of the actors.
    pub second_mode: Option<String>,
}

impl Covariate {
    /// A numeric covariate of the actors.
    pub fn new(name: impl Into<String>, periods: Vec<Vec<Option<f64>>>) -> Self {
        Self { name: name.into(), periods, categories: Vec::new(), second_mode: None }
    }
}

/// An explanatory variable of ordered pairs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DyadicCovariate {
    /// The variable's name.
    pub name: String,
    /// A matrix of sources by targets: one if constant, or else one for each period.
    /// NaN is missing, and the diagonal is ignored unless it [is two-mode](Self::is_two_mode).
    pub periods: Vec<PairValues>,
    /// The two-mode network whose columns are its targets.
    pub second_mode: Option<String>,
    /// Whether those columns are its sources too, in place of the actors.
    pub among_nodes: bool,
}

impl DyadicCovariate {
    /// A covariate of pairs of actors.
    pub fn new(name: impl Into<String>, periods: Vec<impl Into<PairValues>>) -> Self {
        let periods = periods.into_iter().map(Into::into).collect();
        Self { name: name.into(), periods, second_mode: None, among_nodes: false }
    }

    /// Whether its sources and its targets are different sets.
    pub fn is_two_mode(&self) -> bool {
        self.second_mode.is_some() && !self.among_nodes
    }

    /// The values of one of its matrices, without those that are ignored. The common one comes last.
    ///
    /// # Panics
    /// If it has no such matrix.
    pub fn values(&self, period: usize) -> impl Iterator<Item = f64> + Clone + '_ {
        let (listed, others) = self.split(period);
        listed.chain(std::iter::repeat_n(self.periods[period].common(), others))
    }

    /// The values of all its matrices, with the common one of each only once.
    pub fn listed_values(&self) -> impl Iterator<Item = f64> + Clone + '_ {
        (0..self.periods.len()).flat_map(|period| {
            let (listed, others) = self.split(period);
            listed.chain((others > 0).then(|| self.periods[period].common()))
        })
    }

    /// The listed values that are not ignored, and the number of the others.
    fn split(&self, period: usize) -> (impl Iterator<Item = f64> + Clone + '_, usize) {
        let (matrix, two_mode) = (&self.periods[period], self.is_two_mode());
        let [sources, targets] = matrix.shape();
        let pairs = sources * targets - if two_mode { 0 } else { sources.min(targets) };
        let listed = matrix.listed().filter(move |((i, j), _)| i != j || two_mode);
        (listed.clone().map(|(_, value)| value), pairs - listed.count())
    }
}

/// A time during which an actor belongs to the network. Wave 1 is at time 1, wave 2 at time 2.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spell {
    /// The actor.
    pub actor: usize,
    /// When the actor joins.
    pub from: f64,
    /// When the actor leaves.
    pub to: f64,
}

/// The joiners and leavers among the nodes of a two-mode network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeSpells {
    /// The network's name.
    pub network: String,
    /// Here `actor` is a node. One without a spell is always present.
    pub spells: Vec<Spell>,
}

/// What stands in for the missing values of a behaviour or an actor covariate in simulations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imputed {
    /// The variable's name.
    pub variable: String,
    /// Laid out as the variable's own values. `None` leaves a value to the usual rule.
    pub values: Vec<Vec<Option<f64>>>,
}

/// Networks and behaviours of one set of actors, observed in waves, with their covariates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panel {
    /// Its name, where it is one of several groups.
    pub group: String,
    /// The actors; every variable follows their order.
    pub actors: Actors,
    /// The dependent networks.
    pub networks: Vec<Network>,
    /// The dependent behaviours that are ordinal.
    pub behaviors: Vec<Behavior>,
    /// Those that are continuous.
    pub continuous: Vec<ContinuousBehavior>,
    /// The actor covariates.
    pub covariates: Vec<Covariate>,
    /// The dyadic covariates.
    pub dyadic: Vec<DyadicCovariate>,
    /// When joiners and leavers are present. An actor without a spell always is.
    pub spells: Vec<Spell>,
    /// The same for the nodes of two-mode networks.
    pub node_spells: Vec<NodeSpells>,
    /// Stand-ins for missing values, for the variables that have them.
    pub imputed: Vec<Imputed>,
    /// Every change between the waves, in order of time, if they were observed.
    pub changes: Option<Vec<TimedChange>>,
    /// What the readers assumed or found doubtful, as sentences. Every result repeats them.
    pub notes: Vec<String>,
}

impl Panel {
    /// A panel with no variables yet.
    pub fn new(actors: Actors) -> Self {
        Self {
            group: String::new(),
            actors,
            networks: vec![],
            behaviors: vec![],
            continuous: vec![],
            covariates: vec![],
            dyadic: vec![],
            spells: vec![],
            node_spells: vec![],
            imputed: vec![],
            changes: None,
            notes: vec![],
        }
    }

    /// The waves of its first dependent variable.
    pub fn wave_count(&self) -> usize {
        let networks = self.networks.iter().map(|x| x.waves.len());
        let ordinal = self.behaviors.iter().map(|z| z.waves.len());
        let continuous = self.continuous.iter().map(|z| z.waves.len());
        networks.chain(ordinal).chain(continuous).next().unwrap_or(0)
    }

    /// The spells of a two-mode network's nodes.
    pub fn spells_of_nodes(&self, network: &str) -> &[Spell] {
        self.node_spells.iter().find(|own| own.network == network).map_or(&[], |own| &own.spells)
    }

    /// The stand-ins for a variable's missing values, if it has any.
    pub fn imputed_for(&self, variable: &str) -> Option<&[Vec<Option<f64>>]> {
        Some(&self.imputed.iter().find(|own| own.variable == variable)?.values)
    }

    /// The names of the ordinal behaviours, and then of the continuous ones.
    pub fn behavior_names(&self) -> impl Iterator<Item = &String> + Clone {
        self.behaviors.iter().map(|z| &z.name).chain(self.continuous.iter().map(|z| &z.name))
    }

    /// Those behaviours, all with real values.
    pub fn real_behaviors(&self) -> impl Iterator<Item = ContinuousBehavior> + '_ {
        self.behaviors.iter().map(Into::into).chain(self.continuous.iter().cloned())
    }

    /// Keeps only the actors at these positions, and the ties among them.
    ///
    /// # Panics
    /// If a position is out of range or repeated.
    pub fn retain(&mut self, kept: &[usize]) {
        fn pick<T: Copy>(values: &mut Vec<T>, kept: &[usize]) {
            *values = kept.iter().map(|&actor| values[actor]).collect();
        }
        let mut place = vec![None; self.actors.len()];
        kept.iter().enumerate().for_each(|(new, &old)| place[old] = Some(new));
        self.actors = self.actors.select(kept);

        let waves = self.networks.iter_mut().flat_map(|network| &mut network.waves);
        for Wave { ties, missing, structural } in waves {
            let (two_mode, nodes) = (ties.is_two_mode(), ties.alter_count());
            let (empty, targets) = match two_mode {
                true => (Digraph::two_mode(kept.len(), nodes), (0..nodes).collect()),
                false => (Digraph::new(kept.len()), kept.to_vec()),
            };
            let pair = |(i, j)| Option::zip(place[i], if two_mode { Some(j) } else { place[j] });
            let renumber = |graph: &Digraph| empty.with_ties(graph.ties().filter_map(pair));
            *missing = missing.select([kept, &targets], renumber);
            (*ties, *structural) = (renumber(ties), renumber(structural));
        }
        self.behaviors.iter_mut().flat_map(|z| &mut z.waves).for_each(|wave| pick(wave, kept));
        self.continuous.iter_mut().flat_map(|z| &mut z.waves).for_each(|wave| pick(wave, kept));
        let of_actors = self.covariates.iter_mut().filter(|v| v.second_mode.is_none());
        of_actors.flat_map(|v| &mut v.periods).for_each(|values| pick(values, kept));
        for Imputed { variable, values } in &mut self.imputed {
            if !self.covariates.iter().any(|v| v.name == *variable && v.second_mode.is_some()) {
                values.iter_mut().for_each(|values| pick(values, kept));
            }
        }
        for covariate in self.dyadic.iter_mut().filter(|w| !w.among_nodes) {
            let two_mode = covariate.is_two_mode();
            for matrix in &mut covariate.periods {
                let renumber = |((i, j), value): ((usize, usize), f64)| {
                    Some(([place[i]? as u32, if two_mode { j } else { place[j]? } as u32], value))
                };
                let shape = [kept.len(), if two_mode { matrix.shape()[1] } else { kept.len() }];
                *matrix =
                    PairValues::from_pairs(shape, matrix.listed().filter_map(renumber).collect());
            }
        }
        let renumber = |spell: &Spell| Some(Spell { actor: place[spell.actor]?, ..*spell });
        self.spells = self.spells.iter().filter_map(renumber).collect();
        let renumber = |&(mut change): &TimedChange| {
            change.actor = place[change.actor]?;
            if let Changed::Tie { network, alter, .. } = &mut change.value
                && self.networks[*network].nodes.is_none()
            {
                *alter = place[*alter]?;
            }
            Some(change)
        };
        self.changes = self.changes.as_ref().map(|all| all.iter().filter_map(renumber).collect());
    }
}

/// A panel is a study of one group.
impl AsRef<[Panel]> for Panel {
    fn as_ref(&self) -> &[Panel] {
        std::slice::from_ref(self)
    }
}
