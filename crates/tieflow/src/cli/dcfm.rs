//! `tieflow dcfm`.

use std::path::PathBuf;

use clap::Arg;

use super::flags::Flags;
use super::output::{Exit, Output};
use crate::commands::dcfm::{self, FitSettings, ModelSettings, SimulateSettings};
use crate::commands::{Seed, Settings};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Simulate the model, and average the statistics of its networks
    #[command(mut_args(under_heading()))]
    Simulate {
        /// Write the first run's weights and arrivals, for `fit`: CSV, or a store if named .h5
        #[arg(long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        settings: Flags<SimulateSettings>,
        #[command(flatten)]
        seed: Flags<Seed>,
    },
    /// Find the contexts and who moved between them, with the rates and friendliness
    #[command(mut_args(under_heading()), mut_arg("step", |step| step.alias("step-length")))]
    Fit {
        /// Weights under the header `step,source,target,weight`; or events, with --step; or a store
        file: PathBuf,
        #[command(flatten)]
        settings: Box<Flags<FitSettings>>,
        /// Save the draws in this HDF5 file (default: dcfm-draws.h5 in the folder of --out)
        #[arg(long, value_name = "FILE")]
        draws: Option<PathBuf>,
        #[command(flatten)]
        seed: Flags<Seed>,
    },
}

/// Lists the model's flags apart from the others.
fn under_heading() -> impl Fn(Arg) -> Arg {
    let keywords = ModelSettings::keywords();
    move |flag| match keywords.iter().any(|keyword| *flag.get_id() == keyword.name) {
        true => flag.help_heading("Model"),
        false => flag,
    }
}

impl Command {
    pub fn run(self, output: &Output) -> Exit {
        match self {
            Self::Simulate { output: weights, settings: Flags(settings), seed } => {
                output.emit(dcfm::simulate(weights.as_deref(), &settings, &output.seeded(seed))?)
            }
            Self::Fit { file, settings, draws, seed } => {
                let session = output.seeded(seed);
                output.emit(dcfm::fit((&file).into(), draws.as_deref(), &settings.0, &session)?)
            }
        }
    }
}
