//! `tieflow saom`.

mod check;
mod fit;
mod init;
mod refit;
mod simulate;
mod table;

use std::path::{Path, PathBuf};

use crate::saom::{self, DataError, Model, ModelError, ValueFile, VariableError, report};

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
    match Model::new(&groups, &file.specification()?) {
        // The description is how one finds a period without change.
        Ok(_)
        | Err(ModelError::Data(DataError::Variable {
            cause: VariableError::NoChange { .. },
            ..
        })) => {}
        Err(error) => return Err(file.trace(error).into()),
    }
    match &groups.iter().map(saom::describe).collect::<Result<Vec<_>, _>>()?[..] {
        [only] if only.group.is_empty() => {
            output.emit("description", only, &report::description(only))
        }
        all => output.emit(
            "description",
            &serde_json::json!({ "groups": all }),
            &report::descriptions(all),
        ),
    }
}

fn read_values(path: &Path, model: &Model, output: &Output) -> Outcome<ValueFile> {
    let values = ValueFile::parse(path, &output.text(path)?)?;
    for value in values.unused(model) {
        output.note(format!("`{}` of {} is not in the model", value.parameter, path.display()));
    }
    Ok(values)
}
