//! The microscopic evolution of a growing network.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{Event, Setting};
use tieflow_io::{Purpose, Replace, Source, check_output, read_events};

use super::events::{EventSettings, ExtentSettings, Time, when};
use super::outcome::{Outcome, Pending};
use super::session::Session;
use crate::error::{Error, SettingError};
use crate::growth::limits::LISTED_NODES;
use crate::growth::{
    self, Fit, Forecast, History, Model, Parameters, Resemblance, Schedule, Simulation, report,
};

/// What the file of a simulation's edges may replace.
const EDGES: Replace = Replace::Earlier("growth-edges");

/// How to read a list of edges.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EdgeSettings {
    /// The format.
    #[serde(flatten)]
    pub events: EventSettings,
    /// The part.
    #[serde(flatten)]
    pub extent: ExtentSettings,
    /// The time or date at which observation ended (default: that of the last row)
    pub observed_until: Option<Time>,
}

impl EdgeSettings {
    fn history(&self, edges: &Source) -> Result<History, Error> {
        let log = read_events(edges, &self.events.format(Purpose::Edges))?;
        let history =
            History::of_log(&log, &self.extent.extent()).and_then(|history| {
                match when(&self.observed_until).map(|end| history.seconds(end)) {
                    Some(end) => history.observed_until(end),
                    None => Ok(history),
                }
            });
        history.map_err(|error| Error::from(error).of_events(edges))
    }
}

/// The settings of [`fit`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FitSettings {
    /// How to read the edges.
    #[serde(flatten)]
    pub edges: EdgeSettings,
    /// Leave out hops and triangle closing, which cost the most
    pub no_locality: bool,
    /// The number of the fittest nodes to list
    pub top: usize,
}

impl Default for FitSettings {
    fn default() -> Self {
        Self { edges: EdgeSettings::default(), no_locality: false, top: LISTED_NODES }
    }
}

/// Estimates arrivals, lifetimes, gaps, attachment, fitness and triangle closing.
pub fn fit(
    edges: Source,
    settings: &FitSettings,
    session: &Session,
) -> Result<Outcome<Fit>, Error> {
    let pending = Pending::new("growth", session);
    let history = settings.edges.history(&edges)?;
    pending.check_folder()?;
    let parts = growth::FitSettings { locality: !settings.no_locality };
    let mut fit = growth::fit(&history, &parts, &session.run)?;
    fit.fitness.iter_mut().for_each(|fitness| fitness.list(&history, settings.top));
    Ok(pending.end(report::fit(&fit), fit).with_untold(|fit| &fit.notes))
}

/// The settings of [`forecast`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ForecastSettings {
    /// How to read the edges.
    #[serde(flatten)]
    pub edges: EdgeSettings,
    /// The time or date of the cut (default: the end of the record if there is a `horizon`, or else
    /// four fifths of the way there)
    pub cut: Option<Time>,
    /// The days to forecast (default: those from the cut to the end of the record)
    #[schemars(title = "DAYS")]
    pub horizon: Option<f64>,
    /// `adaptive`, which is chosen by held-out fit, or the `paper`'s complete model
    pub model: Model,
    /// The number of simulations
    pub runs: usize,
    /// The number of nodes to list as likely to make edges, and to gain them
    pub top: usize,
}

impl Default for ForecastSettings {
    fn default() -> Self {
        let growth::ForecastSettings { model, runs, top, .. } = Default::default();
        Self { edges: EdgeSettings::default(), cut: None, horizon: None, model, runs, top }
    }
}

/// Continues an observed network from a cut or from its end, and compares with any edges that followed.
pub fn forecast(
    edges: Source,
    settings: &ForecastSettings,
    session: &Session,
) -> Result<Outcome<Forecast>, Error> {
    let pending = Pending::new("growth-forecast", session);
    let history = settings.edges.history(&edges)?;
    pending.check_folder()?;
    let cut = when(&settings.cut).map(|cut| history.seconds(cut));
    let ForecastSettings { model, horizon: horizon_days, runs, top, .. } = *settings;
    let settings = growth::ForecastSettings { model, cut, horizon_days, runs, top };
    let forecast = growth::forecast(&history, &settings, &session.run);
    let forecast = forecast.map_err(|error| Error::from(error).of_events(&edges))?;
    Ok(pending.end(report::forecast(&forecast), forecast).with_untold(|own| &own.notes))
}

/// The settings of [`simulate`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SimulateSettings {
    /// How to read the edges of an observed network.
    #[serde(flatten)]
    pub edges: EdgeSettings,
    /// How to imitate `like`: `adaptive`, by mixtures that are fitted to it, or by the `paper`'s
    /// complete model (default: `adaptive`, unless parameters are given)
    pub model: Option<Model>,
    /// The number of nodes
    pub nodes: Option<usize>,
    /// The length of the run
    #[schemars(title = "D")]
    pub days: Option<f64>,
    /// The factor by which the arrival rate grows during the run (default: 1)
    #[schemars(title = "G")]
    pub growth: Option<f64>,
    /// Deaths per day
    #[schemars(title = "L")]
    pub lambda: Option<f64>,
    /// The gap after d edges has a density proportional to x^-alpha exp(-beta d x), for x in days
    #[schemars(title = "A")]
    pub alpha: Option<f64>,
    /// See `alpha`
    #[schemars(title = "B")]
    pub beta: Option<f64>,
    /// Compare with plain preferential attachment. `like` and `out` always do
    pub compare: bool,
}

impl SimulateSettings {
    /// Refuses a run that has no arrivals or parameters, or has its arrivals twice.
    fn check(&self, has_like: bool) -> Result<(), SettingError> {
        let arrivals = [("nodes", self.nodes.is_some()), ("days", self.days.is_some())];
        let parameters = [("lambda", self.lambda), ("alpha", self.alpha), ("beta", self.beta)]
            .map(|(name, value)| (name, value.is_some()));
        let like = Setting::named("like");
        let given = parameters.iter().find(|(_, is_given)| *is_given);
        if self.model == Some(Model::Adaptive) {
            let adaptive = Setting::text("model", "adaptive");
            match given {
                _ if !has_like => return Err(SettingError::Needs([adaptive, like].into())),
                Some(&(name, _)) => {
                    return Err(SettingError::Conflict([adaptive, Setting::named(name)].into()));
                }
                None => {}
            }
        }
        if !has_like {
            let absent = arrivals.iter().chain(&parameters).find(|(_, is_given)| !is_given);
            let either =
                |&(name, _): &_| Err(SettingError::Either([Setting::named(name), like].into()));
            return absent.map_or(Ok(()), either);
        }
        let growth = [("growth", self.growth.is_some())];
        if let Some(&(name, _)) = arrivals.iter().chain(&growth).find(|(_, is_given)| *is_given) {
            return Err(SettingError::Conflict([like, Setting::named(name)].into()));
        }
        match parameters.iter().filter(|(_, is_given)| *is_given).count() {
            0 | 3 => Ok(()),
            _ => Err(SettingError::AllOrNone(
                parameters.map(|(name, _)| Setting::named(name)).into(),
            )),
        }
    }
}

/// A simulation and its network.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Grown {
    /// Its parameters and counts.
    #[serde(flatten)]
    pub simulation: Simulation,
    /// Its edges, with nodes from 0 and times in seconds.
    #[serde(skip)]
    pub edge_list: Vec<Event>,
}

/// Grows a network, from parameters or `like` an observed one. Its edges are written to `output`.
pub fn simulate(
    like: Option<Source>,
    output: Option<&Path>,
    settings: &SimulateSettings,
    session: &Session,
) -> Result<Outcome<Grown>, Error> {
    let (pending, run) = (Pending::new("growth-simulation", session), &session.run);
    settings.check(like.is_some())?;
    let real = like.map(|edges| settings.edges.history(&edges)).transpose()?;
    output.iter().try_for_each(|path| check_output(path, EDGES))?;
    pending.check_folder()?;

    let SimulateSettings { nodes, days, growth, lambda, alpha, beta, compare, .. } = *settings;
    let schedule = match &real {
        Some(real) => Schedule::of(real),
        None => {
            let (nodes, days) = (nodes.unwrap_or_default(), days.unwrap_or_default());
            Schedule::random(nodes, days, growth.unwrap_or(1.0), run.seed)?
        }
    };
    let (mut joint, mut mixture, mut adjustment) = (None, None, None);
    let mut parameters = (lambda.zip(alpha).zip(beta)).map(|((lambda, alpha), beta)| Parameters {
        lambda,
        alpha,
        beta,
    });
    let usual = if parameters.is_some() { Model::Paper } else { Model::Adaptive };
    let model = settings.model.unwrap_or(usual);
    let mut edges = Vec::new();
    match real.as_ref().filter(|_| parameters.is_none()) {
        Some(real) if model == Model::Adaptive => {
            let grown = growth::grow_like(real, run)?;
            (mixture, adjustment, edges) = (Some(grown.mixture), grown.adjustment, grown.edges);
        }
        Some(real) => parameters = Some(joint.insert(growth::joint(real, run)?).parameters()),
        None => {}
    }
    if let Some(parameters) = parameters {
        edges = growth::grow(parameters, &schedule, run)?;
    }
    if let Some(path) = output {
        pending
            .files
            .staging
            .write(path, EDGES, |draft| growth::write_edges(draft, &edges, run))?;
    }

    let compares = compare || real.is_some() || session.out.is_some();
    let comparison = compares.then(|| Resemblance::new(&edges, &schedule, real.as_ref(), run));
    let simulation = Simulation {
        model,
        parameters,
        joint,
        gamma: parameters.map(|parameters| parameters.gamma()),
        mixture,
        adjustment,
        seed: run.seed,
        nodes: schedule.nodes(),
        edges: edges.len(),
        notes: real.as_ref().map_or(Vec::new(), |real| real.notes().into()),
        comparison: comparison.transpose()?,
    };
    let outcome =
        pending.end(report::simulation(&simulation), Grown { simulation, edge_list: edges });
    Ok(outcome.with_untold(|grown| &grown.simulation.notes))
}
