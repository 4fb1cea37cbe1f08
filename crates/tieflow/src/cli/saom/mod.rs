//! `tieflow saom`.

mod check;
mod fit;
mod init;
mod refit;
mod simulate;
mod table;

use std::path::{Path, PathBuf};

use crate::saom::fit_file::in_file;
use crate::saom::{self, Error, Fit, ModelFile, Study, Theta, report};

use crate::cli::output::Output;
use crate::cli::{Outcome, Status};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a commented starting model for these data files
    Init(init::Command),
    /// Show ties, turnover, Jaccard indices, scores and missing values
    Describe {
        /// The model file
        model: PathBuf,
    },
    /// Estimate a model. Ctrl-C saves the current estimates
    Fit(fit::Command),
    /// Simulate a model's statistics at given parameter values
    Simulate(simulate::Command),
    /// Compare degrees, triads, distances and scores with those of simulations from a fit
    Gof(check::Gof),
    /// Wald and score tests, heterogeneity over time, and the relative importance of effects
    Test(check::Test),
    /// Fit each group apart, and pool the estimates
    Meta(refit::Meta),
    /// Simulate and refit many panels, for power, bias and coverage
    Power(refit::Power),
    /// Set fits side by side as one table: text, LaTeX, Markdown, HTML or CSV
    Table(table::Command),
    /// List the effects with their formulas
    Effects {
        /// Show only this effect
        name: Option<String>,
    },
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        match self {
            Self::Init(command) => command.run(output)?,
            Self::Describe { model } => describe(&model, output)?,
            Self::Fit(command) => return command.run(output),
            Self::Simulate(command) => command.run(output)?,
            Self::Gof(command) => command.run(output)?,
            Self::Test(command) => command.run(output)?,
            Self::Meta(command) => return command.run(output),
            Self::Power(command) => return command.run(output),
            Self::Table(command) => command.run(output)?,
            Self::Effects { name } => {
                output.prepare("effects")?;
                let effects = match name {
                    Some(name) => vec![saom::definition(&name)?],
                    None => saom::catalogue().collect(),
                };
                output.emit(
                    "effects",
                    &serde_json::json!({ "effects": effects }),
                    &report::effects(&effects),
                )?;
            }
        }
        Ok(Status::Done)
    }
}

fn describe(path: &Path, output: &Output) -> Outcome<()> {
    let file = output.model_file(path)?;
    let groups = output.groups(&file)?;
    output.prepare("description")?;
    let found =
        Study::describe(&groups, &file.specification()?).map_err(|error| file.trace(error))?;
    output.emit("description", &found, &report::descriptions(&found))
}

/// A model file, and the study that it names.
fn read_study(path: &Path, output: &Output) -> Outcome<(ModelFile, Study)> {
    let file = output.model_file(path)?;
    let study = file.study_of(output.groups(&file)?)?;
    Ok((file, study))
}

fn read_fit(path: &Path, output: &Output) -> Outcome<Fit> {
    Ok(saom::parse_fit(path, &output.text(path)?)?)
}

/// The values in a file. Those that the study does not use get a note.
fn read_values(path: &Path, study: &Study, output: &Output) -> Outcome<Theta> {
    let theta = read_fit(path, output)?.theta();
    for parameter in study.unused(&theta) {
        output.note(format!("`{parameter}` of {} is not in the model", path.display()));
    }
    Ok(theta)
}

/// Names the file of values, or the flag, that is at fault.
fn locate(error: Error, values: &Path) -> Box<dyn std::error::Error> {
    match error {
        Error::Added(_) => format!("--add: {error}").into(),
        Error::AlreadyInModel(_) => error.to_string().into(),
        _ if error.is_about_values() => in_file(values, error).into(),
        _ => error.into(),
    }
}
