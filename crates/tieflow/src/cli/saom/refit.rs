//! `tieflow saom meta` and `power`.

use std::path::PathBuf;

use crate::saom::{self, Error, FitSettings, Model, ModelFile, report};
use tieflow_stats::DEFAULT_SEED;

use super::read_values;
use crate::cli::output::Output;
use crate::cli::progress::Terminal;
use crate::cli::{Outcome, Status};

#[derive(clap::Args)]
pub struct Meta {
    /// The model file, with `groups`
    model: PathBuf,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

#[derive(clap::Args)]
pub struct Power {
    /// The model file. Its data give the first wave, the covariates and the design
    model: PathBuf,
    /// A JSON file with the assumed value of every parameter
    #[arg(long, value_name = "FIT.json")]
    at: PathBuf,
    /// The number of panels to simulate and fit
    #[arg(long, value_name = "N", default_value_t = 100)]
    panels: usize,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

fn settings(file: &ModelFile, seed: u64) -> FitSettings {
    FitSettings { method: file.method(), seed, ..FitSettings::default() }
}

fn status(has_result: bool) -> Status {
    if has_result { Status::Done } else { Status::NotConverged }
}

impl Meta {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        let file = ModelFile::read(&self.model)?;
        let (groups, specification) = (file.groups()?, file.specification());
        // A fault of one group's data is that group's failure, but a misspelt effect is the file's.
        if let Err(error @ Error::Effect { .. }) = Model::new(&groups, &specification) {
            return Err(file.trace(error).into());
        }
        output.prepare()?;
        let meta = saom::meta_analysis(
            &groups,
            &specification,
            &settings(&file, self.seed),
            &Terminal::new()?,
        );
        let meta = meta.map_err(|error| file.trace(error))?;
        output.emit("meta", &meta, &report::meta(&meta))?;
        Ok(status(!meta.parameters.is_empty()))
    }
}

impl Power {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        let file = ModelFile::read(&self.model)?;
        let groups = file.groups()?;
        let model = file.model(&groups)?;
        let theta = read_values(&self.at, &model)?.arrange(&model)?;
        output.prepare()?;
        let settings = settings(&file, self.seed);
        let study = saom::power_study(
            &groups,
            &file.specification(),
            &theta,
            self.panels,
            &settings,
            &Terminal::new()?,
        )?;
        output.emit("power", &study, &report::power(&study))?;
        Ok(status(!study.parameters.is_empty()))
    }
}
