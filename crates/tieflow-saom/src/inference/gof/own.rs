//! Statistics of your own, and what they are computed from.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;
use tieflow_graph::{Digraph, Panel};

use crate::state::{State, UnknownVariable};

/// Why a statistic of your own has no values.
pub type OwnError = Box<dyn std::error::Error + Send + Sync>;

/// The values of a statistic, each with its label.
pub type OwnValues = Vec<(String, f64)>;

/// The end of one period, in the data or in a simulation.
///
/// Both have been made comparable, as for estimation: a tie that is missing at either end of the
/// period is absent, such a score is not known, and a structural value is that of the data.
#[derive(Clone, Debug)]
pub struct ComparedEnd {
    pub(super) run: usize,
    pub(super) group: Arc<GroupNames>,
    pub(super) state: Arc<State>,
}

#[derive(Debug)]
pub(super) struct GroupNames {
    name: String,
    actors: Vec<String>,
}

impl GroupNames {
    pub fn new(panel: &Panel) -> Arc<Self> {
        Arc::new(Self { name: panel.group.clone(), actors: panel.actors.ids().into() })
    }
}

impl ComparedEnd {
    /// The simulation, from 1, or 0 for the data. Those of any predictions follow the test's.
    pub fn run(&self) -> usize {
        self.run
    }

    /// The period, counted from 0 through all groups.
    pub fn period(&self) -> usize {
        self.state.period
    }

    /// The name of the group, which is empty for a single panel.
    pub fn group(&self) -> &str {
        &self.group.name
    }

    /// The ids of its actors, in order.
    pub fn actors(&self) -> &[String] {
        &self.group.actors
    }

    /// The ties of a network.
    pub fn network(&self, name: &str) -> Result<&Digraph, UnknownVariable> {
        self.state.network(name)
    }

    /// Each actor's score on a behaviour, on the scale of the data, if it is known.
    pub fn scores(&self, name: &str) -> Result<Vec<Option<f64>>, UnknownVariable> {
        let id = self.state.variables.find(name, "a behaviour", |id| id.behavior().is_some())?;
        Ok(known_scores(&self.state, id.position()))
    }

    /// Each network, with its name.
    pub fn networks(&self) -> impl Iterator<Item = (&str, &Digraph)> {
        self.state.variables.networks.iter().map(String::as_str).zip(&self.state.networks)
    }

    /// The [`scores`](Self::scores) of each behaviour, with its name.
    pub fn behaviors(&self) -> impl Iterator<Item = (&str, Vec<Option<f64>>)> {
        let names = self.state.variables.behaviors.iter().enumerate();
        names.map(|(z, (name, _))| (name.as_str(), known_scores(&self.state, z)))
    }
}

pub(super) fn known_scores(state: &State, behavior: usize) -> Vec<Option<f64>> {
    let known = state.attributes[behavior].known.iter().enumerate();
    known.map(|(actor, known)| known.then(|| state.value(behavior, actor))).collect()
}

type OfBatch<'a> = dyn Fn(&[ComparedEnd]) -> Result<Vec<OwnValues>, OwnError> + Send + Sync + 'a;

/// A statistic of your own. Its values are summed over the periods and tested together.
///
/// ```
/// use tieflow_saom::OwnStatistic;
///
/// let isolates = OwnStatistic::new("isolates", |end| {
///     let ties = end.network("friendship")?;
///     let count = (0..ties.actor_count()).filter(|&i| ties.incoming(i).is_empty()).count();
///     Ok([("named by nobody", count as f64)])
/// });
/// ```
#[derive(Clone)]
pub struct OwnStatistic<'a> {
    pub(super) name: String,
    pub(super) source: OwnSource<'a>,
}

#[derive(Clone)]
pub(super) enum OwnSource<'a> {
    Function(Arc<OfBatch<'a>>),
    /// The labels, and the values by run and period.
    Table(Vec<String>, Vec<Vec<Vec<f64>>>),
}

impl<'a> OwnStatistic<'a> {
    /// One that gives labelled values for the end of a period. A label that it leaves out has the
    /// value 0, as in a table of counts. It is called on many threads.
    pub fn new<V: IntoIterator<Item = (L, f64)>, L: ToString>(
        name: impl Into<String>,
        values: impl Fn(&ComparedEnd) -> Result<V, OwnError> + Send + Sync + 'a,
    ) -> Self {
        Self::of_batches(name, move |ends| {
            let labelled = |own: V| own.into_iter().map(|(k, v)| (k.to_string(), v)).collect();
            let all: Vec<_> = ends.par_iter().map(|end| values(end).map(labelled)).collect();
            all.into_iter().collect()
        })
    }

    /// The same for many ends at a time, which come in the order of their runs and periods.
    pub fn of_batches(
        name: impl Into<String>,
        values: impl Fn(&[ComparedEnd]) -> Result<Vec<OwnValues>, OwnError> + Send + Sync + 'a,
    ) -> Self {
        Self { name: name.into(), source: OwnSource::Function(Arc::new(values)) }
    }

    /// One that has been computed elsewhere, by run, period and label. Run 0 is the data. A single
    /// period may stand for the sum of all.
    pub fn from_values(
        name: impl Into<String>,
        labels: Vec<String>,
        values: Vec<Vec<Vec<f64>>>,
    ) -> Self {
        Self { name: name.into(), source: OwnSource::Table(labels, values) }
    }
}

impl fmt::Debug for OwnStatistic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OwnStatistic").field(&self.name).finish()
    }
}
