//! `tieflow growth`.

use std::path::{Path, PathBuf};

use crate::graph::When;
use crate::growth::{
    self, FitSettings, History, Parameters, Resemblance, Schedule, Simulation, report,
};
use crate::io::{Purpose, Replace, check_output, read_events};
use tieflow_stats::{DEFAULT_SEED, Run};

use crate::cli::Outcome;
use crate::cli::events::{EventOptions, ExtentOptions, tell_notes, time};
use crate::cli::host::unfit;
use crate::cli::output::Output;
use crate::cli::progress::Terminal;

/// What `--output` may replace.
const EDGES: Replace = Replace::Earlier("growth-edges");

#[derive(clap::Args)]
pub struct Command {
    #[command(subcommand)]
    task: Task,
    /// The seed of the random numbers
    #[arg(long, global = true, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Estimate arrivals, lifetimes, gaps, attachment and triangle closing
    #[command(allow_negative_numbers = true)]
    Fit {
        /// An event file of edges, or a store
        edges: PathBuf,
        #[command(flatten)]
        reading: Reading,
        /// Leave out hops and triangle closing, which cost the most
        #[arg(long)]
        no_locality: bool,
    },
    /// Grow a network, from parameters or like an observed one
    Simulate(Simulate),
    /// Continue an observed network from a cut, and compare with what followed
    #[command(allow_negative_numbers = true)]
    Forecast {
        /// An event file of edges, or a store
        edges: PathBuf,
        #[command(flatten)]
        reading: Reading,
        /// The time or date of the cut [default: four fifths of the way from the first time to the last]
        #[arg(long, value_name = "T", value_parser = time)]
        cut: Option<When>,
        /// The number of simulations
        #[arg(long, value_name = "N", default_value_t = growth::DEFAULT_RUNS)]
        runs: usize,
    },
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
struct Simulate {
    /// Fit this list of edges, use its arrivals, and compare with its network
    #[arg(long, value_name = "EDGES", conflicts_with_all = ["nodes", "days", "growth"])]
    like: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// The number of nodes
    #[arg(long, value_name = "N", required_unless_present = "like")]
    nodes: Option<usize>,
    /// The length of the run
    #[arg(long, value_name = "D", required_unless_present = "like")]
    days: Option<f64>,
    /// The factor by which the arrival rate grows during the run
    #[arg(long, value_name = "G", default_value_t = 1.0)]
    growth: f64,
    /// Deaths per day
    #[arg(long, value_name = "L", required_unless_present = "like")]
    lambda: Option<f64>,
    /// The gap after d edges has a density proportional to x^-alpha exp(-beta d x), for x in days
    #[arg(long, value_name = "A", required_unless_present = "like")]
    alpha: Option<f64>,
    /// See --alpha
    #[arg(long, value_name = "B", required_unless_present = "like")]
    beta: Option<f64>,
    /// Compare with plain preferential attachment. --like and --out always do
    #[arg(long)]
    compare: bool,
    /// Write the edges as `source,target,time`, in seconds
    #[arg(long, value_name = "EDGES.csv")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Reading {
    #[command(flatten)]
    events: EventOptions,
    #[command(flatten)]
    extent: ExtentOptions,
}

impl Reading {
    fn history(&self, path: &Path, output: &Output) -> Outcome<History> {
        let log = read_events(output.source(path), &self.events.format(Purpose::Edges))?;
        let history =
            History::of_log(&log, &self.extent.extent()).map_err(|error| unfit(path, error))?;
        tell_notes(output, history.notes());
        Ok(history)
    }
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let Self { task, seed } = self;
        match task {
            Task::Fit { edges, reading, no_locality } => {
                let settings = FitSettings { locality: !no_locality };
                let history = reading.history(&edges, output)?;
                output.prepare("growth")?;
                let fit = growth::fit(
                    &history,
                    &settings,
                    &Run::new().seed(seed).monitor(&Terminal::new(output)?),
                )?;
                output.emit("growth", &fit, &report::fit(&fit))
            }
            Task::Simulate(simulate) => simulate.run(seed, output),
            Task::Forecast { edges, reading, cut, runs } => {
                let history = reading.history(&edges, output)?;
                let cut = cut.map(|cut| history.seconds(cut));
                output.prepare("growth-forecast")?;
                let forecast = growth::forecast(
                    &history,
                    cut,
                    runs,
                    &Run::new().seed(seed).monitor(&Terminal::new(output)?),
                )
                .map_err(|error| unfit(&edges, error))?;
                output.emit("growth-forecast", &forecast, &report::forecast(&forecast))
            }
        }
    }
}

impl Simulate {
    fn run(self, seed: u64, output: &Output) -> Outcome<()> {
        let real = self.like.as_ref().map(|path| self.reading.history(path, output)).transpose()?;
        self.output.iter().try_for_each(|path| check_output(path, EDGES))?;
        output.prepare("growth-simulation")?;
        let terminal = Terminal::new(output)?;
        let run = Run::new().seed(seed).monitor(&terminal);
        let (parameters, joint) = match (self.lambda, self.alpha, self.beta, &real) {
            (Some(lambda), Some(alpha), Some(beta), _) => {
                (Parameters { lambda, alpha, beta }, None)
            }
            (None, None, None, Some(real)) => {
                let joint = growth::joint(real, &run)?;
                (joint.parameters(), Some(joint))
            }
            _ => return Err("give all of --lambda, --alpha and --beta, or none".into()),
        };
        let schedule = match &real {
            Some(real) => Schedule::of(real),
            None => Schedule::random(
                self.nodes.unwrap_or(0),
                self.days.unwrap_or(0.0),
                self.growth,
                seed,
            )?,
        };
        let edges = growth::grow(parameters, &schedule, &run)?;
        if let Some(path) = &self.output {
            output.staging.write(path, EDGES, |draft| growth::write_edges(draft, &edges, &run))?;
        }

        let compares = self.compare || real.is_some() || output.path("").is_some();
        let simulation = Simulation {
            parameters,
            joint,
            gamma: parameters.gamma(),
            seed,
            nodes: schedule.nodes(),
            edges: edges.len(),
            notes: real.as_ref().map_or(Vec::new(), |real| real.notes().into()),
            comparison: compares
                .then(|| Resemblance::new(&edges, &schedule, real.as_ref(), &run))
                .transpose()?,
        };
        output.emit("growth-simulation", &simulation, &report::simulation(&simulation))
    }
}
