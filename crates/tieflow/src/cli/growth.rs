//! `tieflow growth`.

use std::path::PathBuf;

use super::flags::Flags;
use super::output::{Exit, Output};
use crate::commands::Seed;
use crate::commands::growth::{self, FitSettings, ForecastSettings, SimulateSettings};

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.global(true)))]
pub struct Command {
    #[command(subcommand)]
    task: Task,
    #[command(flatten)]
    seed: Flags<Seed>,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Estimate arrivals, lifetimes, gaps, attachment, fitness and triangle closing
    Fit {
        /// An event file of edges, or a store
        edges: PathBuf,
        #[command(flatten)]
        settings: Flags<FitSettings>,
    },
    /// Grow a network, from parameters or like an observed one
    Simulate {
        /// Fit this list of edges, use its arrivals, and compare with its network
        #[arg(long, value_name = "EDGES")]
        like: Option<PathBuf>,
        #[command(flatten)]
        settings: Flags<SimulateSettings>,
        /// Write the edges as `source,target,time`, in seconds
        #[arg(long, value_name = "EDGES.csv")]
        output: Option<PathBuf>,
    },
    /// Continue an observed network from a cut or from its end, and say who will gain edges
    Forecast {
        /// An event file of edges, or a store
        edges: PathBuf,
        #[command(flatten)]
        settings: Flags<ForecastSettings>,
    },
}

impl Command {
    pub fn run(self, output: &Output) -> Exit {
        let session = output.seeded(self.seed);
        match self.task {
            Task::Fit { edges, settings: Flags(settings) } => {
                output.emit(growth::fit((&edges).into(), &settings, &session)?)
            }
            Task::Simulate { like, settings: Flags(settings), output: edges } => {
                let like = like.as_ref().map(Into::into);
                output.emit(growth::simulate(like, edges.as_deref(), &settings, &session)?)
            }
            Task::Forecast { edges, settings: Flags(settings) } => {
                output.emit(growth::forecast((&edges).into(), &settings, &session)?)
            }
        }
    }
}
