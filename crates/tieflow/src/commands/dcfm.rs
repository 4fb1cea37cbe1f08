//! The Dynamic Contextual Friendship Model of weighted links.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Setting;
use tieflow_io::{Purpose, Replace, Source, check_output, read_events};

use super::events::{EventSettings, ExtentSettings};
use super::outcome::{Outcome, Pending};
use super::session::Session;
use crate::dcfm::{
    self, Design, Fit, History, Known, Model, Population, Simulation, StepLength, Summary, Variant,
    report,
};
use crate::error::{Error, SettingError};
use crate::save::UNFINISHED;

/// The report of a fit that is not saved lists this many actors, contexts and moves.
const ROWS_SHOWN: usize = 15;
/// What the file of a simulation's weights may replace.
const WEIGHTS: Replace = Replace::Earlier("dcfm-weights");

/// The population and the parameters, which a simulation and a fit of it share.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ModelSettings {
    /// The final number of actors (simulate: 200; fit: those in the file)
    pub actors: Option<usize>,
    /// The last step (simulate: 200; fit: the file's last)
    pub steps: Option<usize>,
    /// The actors present before step 1 (simulate: 0; fit: each arrives with its first row)
    pub initial_actors: Option<usize>,
    /// The newcomers of each step (simulate: 1; fit: each arrives with its first row)
    pub arrivals: Option<usize>,
    /// The number of contexts (simulate: 10; fit: chosen by held-out fit, or 10 if `variant` is
    /// paper). Without a `variant`, a fit uses fewer than are given if they predict better
    pub contexts: Option<usize>,
    /// The Dirichlet weight of an ordinary context
    pub alpha: f64,
    /// The Dirichlet weight of an actor's favourite context
    pub alpha_peak: f64,
    /// The steps between redraws of the contexts; 0 is never
    pub switch_every: usize,
    /// Friendliness is Beta(a, b): its a
    pub friend_a: f64,
    /// Its b. The larger, the less friendly
    pub friend_b: f64,
    /// The factor on a weight after a meeting (simulate: 2; fit: estimated, but see `fix_rates`)
    pub gamma_high: Option<f64>,
    /// The factor without a meeting, below 1 (simulate: 0.5; fit: estimated, but see `fix_rates`)
    pub gamma_low: Option<f64>,
    /// The factor on the chance of meeting someone in another context (simulate: 0, as in the paper;
    /// fit: estimated, but see `fix_rates`)
    pub crossing: Option<f64>,
    /// The chance of keeping one's context at a redraw (simulate: 0, as in the paper; fit: estimated,
    /// but see `fix_rates`)
    pub stay: Option<f64>,
    /// What a meeting adds to the old weight
    pub epsilon: f64,
    /// A larger old weight counts as this
    pub weight_cap: u64,
    /// 1 introduces newcomers to the friends of those whom they meet, and 0 does not
    pub triadic: bool,
}

impl Default for ModelSettings {
    fn default() -> Self {
        let usual = Model::default();
        Self {
            actors: None,
            steps: None,
            initial_actors: None,
            arrivals: None,
            contexts: None,
            alpha: usual.alpha,
            alpha_peak: usual.alpha_peak,
            switch_every: usual.switch_every,
            friend_a: usual.friend_a,
            friend_b: usual.friend_b,
            gamma_high: None,
            gamma_low: None,
            crossing: None,
            stay: None,
            epsilon: usual.epsilon,
            weight_cap: usual.weight_cap,
            triadic: usual.triadic,
        }
    }
}

impl ModelSettings {
    fn population(&self) -> Population {
        let usual = Population::default();
        Population {
            actors: self.actors.unwrap_or(usual.actors),
            steps: self.steps.unwrap_or(usual.steps),
            initial_actors: self.initial_actors.unwrap_or(usual.initial_actors),
            arrivals: self.arrivals.unwrap_or(usual.arrivals),
        }
    }

    fn design(&self) -> Design {
        let Self { actors, steps, initial_actors, arrivals, .. } = *self;
        Design { actors, steps, initial_actors, arrivals, ..Design::default() }
    }

    fn model(&self) -> Model {
        let usual = Model::default();
        Model {
            contexts: self.contexts.unwrap_or(usual.contexts),
            alpha: self.alpha,
            alpha_peak: self.alpha_peak,
            switch_every: self.switch_every,
            friend_a: self.friend_a,
            friend_b: self.friend_b,
            gamma_high: self.gamma_high.unwrap_or(usual.gamma_high),
            gamma_low: self.gamma_low.unwrap_or(usual.gamma_low),
            crossing: self.crossing.unwrap_or(usual.crossing),
            stay: self.stay.unwrap_or(usual.stay),
            epsilon: self.epsilon,
            weight_cap: self.weight_cap,
            triadic: self.triadic,
        }
    }
}

/// The settings of [`simulate`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SimulateSettings {
    /// The runs to average over
    pub replicates: usize,
    /// The model.
    #[serde(flatten)]
    pub model: ModelSettings,
}

impl Default for SimulateSettings {
    fn default() -> Self {
        Self { replicates: dcfm::DEFAULT_REPLICATES, model: ModelSettings::default() }
    }
}

/// Simulates the model, and averages the statistics of its networks. The first run's weights and
/// arrivals are written to `output`.
pub fn simulate(
    output: Option<&Path>,
    settings: &SimulateSettings,
    session: &Session,
) -> Result<Outcome<Summary>, Error> {
    let (pending, run) = (Pending::new("dcfm-simulation", session), &session.run);
    let (population, model) = (settings.model.population(), settings.model.model());
    dcfm::check_size(&population, &model, settings.replicates)?;
    pending.check_folder()?;
    if let Some(path) = output {
        check_output(path, WEIGHTS)?;
        let first = Simulation::new(&population, &model, run.seed, 0)?;
        pending
            .files
            .staging
            .write(path, WEIGHTS, |draft| dcfm::write_weights(draft, first, run))?;
    }
    let summary = dcfm::simulate(&population, &model, settings.replicates, run)?;
    Ok(pending.end(report::simulation(&summary, &population, &model), summary))
}

/// The settings of [`fit`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FitSettings {
    /// How to read the weights or events.
    #[serde(flatten)]
    pub events: EventSettings,
    /// Count events in steps of this length: `week`, `day`, `2 weeks`, `12h`, or a number in the
    /// unit of the times. Step 1 begins at `from`
    #[schemars(title = "LENGTH")]
    pub step: Option<StepLength>,
    /// Which of them to take.
    #[serde(flatten)]
    pub extent: ExtentSettings,
    /// The `paper`'s model; or one in which actors also meet across contexts, with steady activity or
    /// with activity that varies by step (default: chosen by held-out fit)
    pub variant: Option<Variant>,
    /// Hold `gamma_high`, `gamma_low`, `crossing` and `stay` at their values, where given, and do not
    /// estimate them
    pub fix_rates: bool,
    /// The chains, which run in parallel
    pub chains: usize,
    /// Go on until the rates have this effective sample size, as well as an R-hat below 1.05. A fit that
    /// stops earlier has converged with 100, or with this if it is less
    pub ess: usize,
    /// Stop each chain after this many sweeps
    pub max_sweeps: usize,
    /// The model.
    #[serde(flatten)]
    pub model: ModelSettings,
}

impl Default for FitSettings {
    fn default() -> Self {
        let dcfm::FitSettings { chains, ess, max_sweeps, .. } = dcfm::FitSettings::default();
        let (events, extent, model) = Default::default();
        Self {
            events,
            step: None,
            extent,
            variant: None,
            fix_rates: false,
            chains,
            ess,
            max_sweeps,
            model,
        }
    }
}

impl FitSettings {
    /// The settings of a simulation can be passed on as they are, and its rates are still estimated.
    fn sampler(&self, session: &Session) -> Result<dcfm::FitSettings, SettingError> {
        let Self { variant, fix_rates, chains, ess, max_sweeps, ref model, .. } = *self;
        let given = Known {
            gamma_high: model.gamma_high.is_some(),
            gamma_low: model.gamma_low.is_some(),
            crossing: model.crossing.is_some(),
            stay: model.stay.is_some(),
        };
        let setting = Setting::on("fix_rates");
        if fix_rates && given == Known::default() {
            let [high, low] = ["gamma_high", "gamma_low"].map(Setting::named);
            return Err(SettingError::NeedsEither([setting, high, low].into()));
        } else if !fix_rates && given != Known::default() {
            session
                .note(format!("the rates are estimated; {setting:#} holds those that are given"));
        }
        let known = if fix_rates { given } else { Known::default() };
        let choose_contexts = model.contexts.is_none();
        Ok(dcfm::FitSettings { variant, choose_contexts, known, chains, ess, max_sweeps })
    }
}

/// Finds the contexts and who moved between them, with the rates and friendliness. The draws are saved
/// as `draws`, or else in the session's folder.
pub fn fit(
    weights: Source,
    draws: Option<&Path>,
    settings: &FitSettings,
    session: &Session,
) -> Result<Outcome<Fit>, Error> {
    let (mut pending, model) = (Pending::new("dcfm-fit", session), settings.model.model());
    model.check()?;
    let sampler = settings.sampler(session)?;
    let locate = |error| Error::from(error).of_events(&weights);
    let log = read_events(&weights, &settings.events.format(Purpose::Counts))?;
    let (extent, design) = (settings.extent.extent(), settings.model.design());
    let history = History::of_log(&log, settings.step, &extent, &design).map_err(locate)?;
    drop(log);
    let path = |pending: &Pending| draws.map(Into::into).or_else(|| pending.path("dcfm-draws.h5"));
    path(&pending).iter().try_for_each(|path| check_output(path, dcfm::draws_replace(path)))?;
    pending.check_folder()?;

    session.listener.estimation_starts();
    let fit = dcfm::fit(&history, &model, &sampler, &session.run).map_err(locate)?;
    if !fit.converged {
        pending.fail(None);
    }
    if let Some(mut path) = path(&pending) {
        if !fit.converged && draws.is_some_and(Path::exists) {
            // Draws do not say whether their chains converged, so none are replaced.
            path = path.with_file_name(UNFINISHED).join(path.file_name().unwrap_or_default());
            pending
                .files
                .diversions
                .push(format!("the unfinished draws are in {}", path.display()));
        }
        let (staging, write) =
            (&pending.files.staging, |draft: &Path| dcfm::write_draws(draft, &fit));
        let staged = staging.write(&path, dcfm::draws_replace(&path), write);
        staged.unwrap_or_else(|refusal| staging.fail(refusal));
    }
    let rows = if session.out.is_some() { usize::MAX } else { ROWS_SHOWN };
    Ok(pending.end(report::fit(&fit, rows), fit).with_untold(|fit| &fit.notes))
}
