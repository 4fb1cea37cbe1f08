//! `tieflow dcfm`.

use std::path::{Path, PathBuf};

use crate::UNFINISHED;
use crate::dcfm::{
    self, Design, FitSettings, History, Known, Model, Population, Simulation, StepLength, report,
};
use crate::io::{Purpose, Replace, check_output, read_events};
use tieflow_stats::{DEFAULT_SEED, Run};

use crate::cli::events::{EventOptions, ExtentOptions, tell_notes};
use crate::cli::host::unfit;
use crate::cli::output::Output;
use crate::cli::progress::Terminal;
use crate::cli::{Outcome, Status};

/// Without `--out`, a fit lists this many actors.
const ACTORS_SHOWN: usize = 15;
/// What `--output` may replace.
const WEIGHTS: Replace = Replace::Earlier("dcfm-weights");

#[derive(clap::Subcommand)]
pub enum Command {
    /// Simulate the model, and average the statistics of its networks
    Simulate(Simulate),
    /// Estimate the rates, friendliness and contexts by Gibbs sampling
    Fit(Box<Fit>),
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Simulate {
    /// The runs to average over
    #[arg(long, value_name = "N", default_value_t = dcfm::DEFAULT_REPLICATES)]
    replicates: usize,
    /// Write the first run's weights and arrivals, for `fit`: CSV, or a store if named .h5
    #[arg(long = "output", value_name = "FILE")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    parameters: Parameters,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Fit {
    /// Weights under the header `step,source,target,weight`; or events, with --step; or a store
    file: PathBuf,
    #[command(flatten)]
    events: EventOptions,
    /// Count events in steps of this length: `week`, `day`, `2 weeks`, `12h`, or a number in the
    /// unit of the times. Step 1 begins at --from
    #[arg(long, value_name = "LENGTH", alias = "step-length")]
    step: Option<StepLength>,
    #[command(flatten)]
    extent: ExtentOptions,
    /// Hold --gamma-high and --gamma-low at their values, where given, and do not estimate them
    #[arg(long)]
    fix_rates: bool,
    /// The chains, which run in parallel
    #[arg(long, value_name = "N", default_value_t = FitSettings::default().chains)]
    chains: usize,
    /// Go on until the rates have this effective sample size, as well as an R-hat below 1.05
    #[arg(long, value_name = "N", default_value_t = FitSettings::default().ess)]
    ess: usize,
    /// Stop each chain after this many sweeps
    #[arg(long, value_name = "N", default_value_t = FitSettings::default().max_sweeps)]
    max_sweeps: usize,
    /// Save the draws in this HDF5 file [default: dcfm-draws.h5 in the folder of --out]
    #[arg(long, value_name = "FILE")]
    draws: Option<PathBuf>,
    #[command(flatten)]
    parameters: Parameters,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
struct Parameters {
    /// The final number of actors [simulate: 200; fit: those in the file]
    #[arg(long, value_name = "N")]
    actors: Option<usize>,
    /// The last step [simulate: 200; fit: the file's last]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// The actors present before step 1 [simulate: 0; fit: each arrives with its first row]
    #[arg(long, value_name = "N")]
    initial_actors: Option<usize>,
    /// The newcomers of each step [simulate: 1; fit: each arrives with its first row]
    #[arg(long, value_name = "N")]
    arrivals: Option<usize>,
    /// The number of contexts
    #[arg(long, value_name = "N", default_value_t = Model::default().contexts)]
    contexts: usize,
    /// The Dirichlet weight of an ordinary context
    #[arg(long, value_name = "X", default_value_t = Model::default().alpha)]
    alpha: f64,
    /// The Dirichlet weight of an actor's favourite context
    #[arg(long, value_name = "X", default_value_t = Model::default().alpha_peak)]
    alpha_peak: f64,
    /// The steps between redraws of the contexts; 0 is never
    #[arg(long, value_name = "N", default_value_t = Model::default().switch_every)]
    switch_every: usize,
    /// Friendliness is Beta(a, b): its a
    #[arg(long, value_name = "X", default_value_t = Model::default().friend_a)]
    friend_a: f64,
    /// Its b. The larger, the less friendly
    #[arg(long, value_name = "X", default_value_t = Model::default().friend_b)]
    friend_b: f64,
    /// The factor on a weight after a meeting [simulate: 2; fit: estimated, but see --fix-rates]
    #[arg(long, value_name = "X")]
    gamma_high: Option<f64>,
    /// The factor without a meeting, below 1 [simulate: 0.5; fit: estimated, but see --fix-rates]
    #[arg(long, value_name = "X")]
    gamma_low: Option<f64>,
    /// What a meeting adds to the old weight
    #[arg(long, value_name = "X", default_value_t = Model::default().epsilon)]
    epsilon: f64,
    /// A larger old weight counts as this
    #[arg(long, value_name = "N", default_value_t = Model::default().weight_cap)]
    weight_cap: u64,
    /// 1 introduces newcomers to the friends of those whom they meet, and 0 does not
    #[arg(long, value_name = "0|1", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=1))]
    triadic: u8,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

impl Parameters {
    fn population(&self) -> Population {
        let usual = Population::default();
        Population {
            actors: self.actors.unwrap_or(usual.actors),
            steps: self.steps.unwrap_or(usual.steps),
            initial_actors: self.initial_actors.unwrap_or(usual.initial_actors),
            arrivals: self.arrivals.unwrap_or(usual.arrivals),
        }
    }

    fn model(&self) -> Model {
        Model {
            contexts: self.contexts,
            alpha: self.alpha,
            alpha_peak: self.alpha_peak,
            switch_every: self.switch_every,
            friend_a: self.friend_a,
            friend_b: self.friend_b,
            gamma_high: self.gamma_high.unwrap_or(Model::default().gamma_high),
            gamma_low: self.gamma_low.unwrap_or(Model::default().gamma_low),
            epsilon: self.epsilon,
            weight_cap: self.weight_cap,
            triadic: self.triadic == 1,
        }
    }
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        match self {
            Self::Simulate(command) => command.run(output).map(|()| Status::Done),
            Self::Fit(command) => command.run(output),
        }
    }
}

impl Simulate {
    fn run(self, output: &Output) -> Outcome<()> {
        let (population, model) = (self.parameters.population(), self.parameters.model());
        let seed = self.parameters.seed;
        dcfm::check_size(&population, &model, self.replicates)?;
        output.prepare("dcfm-simulation")?;
        let terminal = Terminal::new(output)?;
        let run = Run::new().seed(seed).monitor(&terminal);
        if let Some(path) = &self.weights {
            check_output(path, WEIGHTS)?;
            let first = Simulation::new(&population, &model, seed, 0)?;
            output.staging.write(path, WEIGHTS, |draft| dcfm::write_weights(draft, first, &run))?;
        }
        let summary = dcfm::simulate(&population, &model, self.replicates, &run)?;
        drop(terminal);
        output.emit("dcfm-simulation", &summary, &report::simulation(&summary, &population, &model))
    }
}

impl Fit {
    fn run(self, output: &Output) -> Outcome<Status> {
        let (model, seed) = (self.parameters.model(), self.parameters.seed);
        model.check()?;
        let known = self.known(output)?;
        let draws = || self.draws.clone().or_else(|| output.path("dcfm-draws.h5"));
        let history = self.history(output)?;
        draws().iter().try_for_each(|path| check_output(path, dcfm::draws_replace(path)))?;
        output.prepare("dcfm-fit")?;

        let Self { chains, ess, max_sweeps, .. } = self;
        let settings = FitSettings { known, chains, ess, max_sweeps };
        let fit = dcfm::fit(
            &history,
            &model,
            &settings,
            &Run::new().seed(seed).monitor(&Terminal::new(output)?.catching_interrupts()),
        )
        .map_err(|error| self.locate(error))?;

        tell_notes(output, &fit.notes);
        output.set_finished(fit.converged);
        let mut draws = draws();
        let is_diverted = !fit.converged && self.draws.as_deref().is_some_and(Path::exists);
        if let Some(path) = &mut draws {
            if is_diverted {
                // Draws do not say whether their chains converged, so none are replaced.
                *path = path.with_file_name(UNFINISHED).join(path.file_name().unwrap_or_default());
            }
            let write = |draft: &Path| dcfm::write_draws(draft, &fit);
            let staged = output.staging.write(path, dcfm::draws_replace(path), write);
            staged.unwrap_or_else(|refusal| output.staging.fail(refusal));
        }
        let actors = if output.path("").is_some() { usize::MAX } else { ACTORS_SHOWN };
        output.emit("dcfm-fit", &fit, &report::fit(&fit, actors))?;
        if let Some(path) = draws.filter(|_| is_diverted) {
            output.tell("saved", format!("the unfinished draws are in {}", path.display()));
        }
        Ok(if fit.converged { Status::Done } else { Status::NotConverged })
    }

    /// The flags of a simulation can be passed on as they are, and its rates are still estimated.
    fn known(&self, output: &Output) -> Outcome<Known> {
        let Parameters { gamma_high, gamma_low, .. } = self.parameters;
        let given = Known { gamma_high: gamma_high.is_some(), gamma_low: gamma_low.is_some() };
        match (self.fix_rates, given == Known::default()) {
            (true, true) => Err("--fix-rates needs --gamma-high or --gamma-low".into()),
            (false, false) => {
                output.tell(
                    "note",
                    "both rates are estimated; --fix-rates holds those that are given",
                );
                Ok(Known::default())
            }
            _ => Ok(given),
        }
    }

    fn history(&self, output: &Output) -> Outcome<History> {
        let log = read_events(output.source(&self.file), &self.events.format(Purpose::Counts))?;
        let Parameters { actors, steps, initial_actors, arrivals, .. } = self.parameters;
        let design = Design { actors, steps, initial_actors, arrivals, ..Design::default() };
        History::of_log(&log, self.step, &self.extent.extent(), &design)
            .map_err(|error| self.locate(error))
    }

    fn locate(&self, error: dcfm::Error) -> Box<dyn std::error::Error> {
        match error {
            dcfm::Error::OutOfRange { .. } | dcfm::Error::Cancelled => error.into(),
            of_the_data => unfit(&self.file, of_the_data),
        }
    }
}
