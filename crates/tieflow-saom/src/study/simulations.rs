//! A study at given parameter values.

use tieflow_graph::Panel;
use tieflow_stats::Run;

use super::{Error, RunSettings, Study};
use crate::engine::{Choices, Process};
use crate::estimate::given;
use crate::limits;
use crate::model::Theta;
use crate::paths::{self, Observed, PathSampler};
use crate::sample::{self, Runs, Simulation, SimulationSettings, check_count};
use crate::state::{State, VariableId};

impl Study {
    /// Simulates every period from its observed start, unconditionally, and gives the state at the
    /// end of each: by run, and within a run by period. Nothing follows an error.
    pub fn simulate<'a>(
        &'a self,
        theta: &Theta,
        runs: usize,
        run: &'a Run,
    ) -> impl Iterator<Item = Result<State, Error>> + 'a {
        let (ends, error) = match self.process(theta) {
            Ok(process) => (Some(sample::ends(process, runs, run)), None),
            Err(error) => (None, Some(Err(error))),
        };
        error.into_iter().chain(ends.into_iter().flatten().map(|end| Ok(end?)))
    }

    /// The distribution of the statistics in the runs of [`simulate`](Self::simulate), beside
    /// their observed values.
    pub fn statistics(
        &self,
        theta: &Theta,
        settings: &SimulationSettings,
        run: &Run,
    ) -> Result<Simulation, Error> {
        let values = self.arrange(theta)?.values;
        Ok(run.install(|| sample::simulate(&self.model, self.model(), &values, settings, run))?)
    }

    /// Each run's statistics and scores in each period. Each run has its own `values`, and the last
    /// of those hold for any further runs. The model need not be one that could be fitted.
    pub fn runs(&self, values: &[Theta], settings: &RunSettings, run: &Run) -> Result<Runs, Error> {
        let &RunSettings { runs, method, ends } = settings;
        check_count("runs", runs, [1, limits::KEPT_RUNS])?;
        check_count("sets of values", values.len(), [1, limits::KEPT_RUNS])?;
        let values = values.iter().take(runs).map(|theta| Ok(self.arrange(theta)?.values));
        let values = values.collect::<Result<Vec<_>, Error>>()?;
        let (model, method) = (&self.model, self.method(method));
        Ok(run.install(|| given::simulate(model, method, &values, [runs, ends], run.seed, run))?)
    }

    /// For each group, a panel whose later waves are simulated, each from the one before.
    ///
    /// The data give the first wave, the covariates, the centring constants, the direction of a
    /// one-way period, who is absent when, and the places of missing and structural values. The
    /// panels have timed changes if the data do, or if those are to be `observed`.
    pub fn simulate_panels(
        &self,
        theta: &Theta,
        observed: Observed,
        run: &Run,
    ) -> Result<Vec<Panel>, Error> {
        let values = self.arrange(theta)?.values;
        Ok(sample::simulate_groups(&self.model, self.groups(), &values, observed, run.seed)?)
    }

    /// An actor's options, if it gets an opportunity to change a variable in one of this study's
    /// states.
    pub fn choices(
        &self,
        theta: &Theta,
        state: &State,
        variable: VariableId,
        actor: usize,
    ) -> Result<Choices, Error> {
        Ok(Choices::new(&self.model, theta, state, variable, actor)?)
    }

    /// The process, to simulate one ministep at a time.
    pub fn process(&self, theta: &Theta) -> Result<Process<'_>, Error> {
        Ok(Process::by_group(&self.model, &self.arrange(theta)?.values)?)
    }

    /// A Markov chain over the paths that agree with a period's waves or, if the data have them,
    /// its timed changes. It covers the models that maximum likelihood does.
    pub fn path_sampler(&self, period: usize, run: &Run) -> Result<PathSampler<'_>, Error> {
        self.model.checked_period(period)?;
        let observed = if self.model.has_changes() { Observed::Changes } else { Observed::Waves };
        paths::check(&self.model, observed)?;
        paths::check_data(&self.model, observed)?;
        Ok(PathSampler::new(&self.model, period, observed, run.seed)?)
    }
}
