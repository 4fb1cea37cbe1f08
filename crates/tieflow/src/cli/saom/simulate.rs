//! `tieflow saom simulate`.

use std::path::PathBuf;

use crate::io::{Replace, check_output};
use crate::saom::export::stage_study;
use crate::saom::{Observed, Run, SimulationSettings, report};
use tieflow_stats::DEFAULT_SEED;

use super::{locate, read_study, read_values};
use crate::cli::Outcome;
use crate::cli::output::Output;
use crate::cli::progress::Terminal;

#[derive(clap::Args)]
pub struct Command {
    /// The model file
    model: PathBuf,
    /// A JSON file with an estimate for every parameter
    #[arg(long, value_name = "FIT.json")]
    at: PathBuf,
    /// The number of simulations
    #[arg(long, value_name = "N", default_value_t = SimulationSettings::default().runs as u32, value_parser = clap::value_parser!(u32).range(2..))]
    runs: u32,
    /// Also find the derivative of the expected statistics, from the scores
    #[arg(long)]
    scores: bool,
    /// Also write one simulated panel, as a new model file with CSV files beside it
    #[arg(long, value_name = "NEW.toml")]
    waves: Option<PathBuf>,
    /// With --waves, also write every change and its time, for a fit in continuous time
    #[arg(long, requires = "waves")]
    changes: bool,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let (file, study) = read_study(&self.model, output)?;
        let theta = read_values(&self.at, &study, output)?;
        let theta = study.arrange(&theta).map_err(|error| locate(error, &self.at))?;
        output.prepare("simulation")?;
        let run = Run::new().seed(self.seed);
        if let Some(path) = &self.waves {
            check_output(path, Replace::Nothing)?;
            let observed = if self.changes { Observed::Changes } else { Observed::Waves };
            let panels = study.simulate_panels(&theta, observed, &run);
            let panel = file.only(panels.map_err(|error| file.trace(error))?)?;
            stage_study(&output.staging, &file, &panel, path, |_| Ok(Replace::Nothing))?;
        }
        let settings = SimulationSettings { runs: self.runs as usize, scores: self.scores };
        let mut simulation =
            study.statistics(&theta, &settings, &run.monitor(&Terminal::new(output)?))?;
        output.add_notes(&mut simulation.notes);
        output.emit("simulation", &simulation, &report::simulation(&simulation))
    }
}
