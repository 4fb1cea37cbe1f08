//! `tieflow saom`.

use std::path::{Path, PathBuf};

use tieflow::saom::{
    self, Error, Fit, FitSettings, Model, ModelFile, Reason, SimulationSettings, ValueFile,
    VariableError, report,
};
use tieflow_stats::DEFAULT_SEED;

use crate::output::{Output, to_json};
use crate::progress::Terminal;
use crate::{Outcome, Status, tell};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show ties, turnover, Jaccard indices, scores and missing values
    Describe {
        /// The model file
        model: PathBuf,
    },
    /// Estimate a model by the method of moments. Ctrl-C saves the current estimates
    Fit {
        /// The model file
        model: PathBuf,
        /// Start from the estimates in this JSON file; other parameters start from their defaults
        #[arg(long, value_name = "FIT.json")]
        from: Option<PathBuf>,
        /// The seed of the random numbers
        #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
        seed: u64,
    },
    /// Simulate a model's statistics at given parameter values
    Simulate {
        /// The model file
        model: PathBuf,
        /// A JSON file with an estimate for every parameter
        #[arg(long, value_name = "FIT.json")]
        at: PathBuf,
        /// The number of simulations
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(2..))]
        runs: u32,
        /// Also find the derivative of the expected statistics, from the scores
        #[arg(long)]
        scores: bool,
        /// The seed of the random numbers
        #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
        seed: u64,
    },
    /// List the effects with their formulas
    Effects {
        /// Show only this effect
        name: Option<String>,
    },
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        match self {
            Self::Describe { model } => describe(&model, output)?,
            Self::Fit { model, from, seed } => return fit(&model, from.as_deref(), seed, output),
            Self::Simulate { model, at, runs, scores, seed } => {
                simulate(
                    &model,
                    &at,
                    &SimulationSettings { runs: runs as usize, scores, seed },
                    output,
                )?;
            }
            Self::Effects { name } => {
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
    let file = ModelFile::read(path)?;
    let groups = file.groups()?;
    match Model::new(&groups, &file.specification()) {
        // The description is how one finds a period without change.
        Ok(_) | Err(Error::Variable { cause: VariableError::NoChange { .. }, .. }) => {}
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

fn simulate(path: &Path, at: &Path, settings: &SimulationSettings, output: &Output) -> Outcome<()> {
    let file = ModelFile::read(path)?;
    let model = file.model(&file.groups()?)?;
    let theta = read_values(at, &model)?.arrange(&model)?;
    output.prepare()?;
    let simulation = saom::simulate(&model, &theta, settings, &Terminal::new()?)?;
    output.emit("simulation", &simulation, &report::simulation(&simulation))
}

fn fit(path: &Path, from: Option<&Path>, seed: u64, output: &Output) -> Outcome<Status> {
    let terminal = Terminal::new()?.catching_interrupts()?;
    let file = ModelFile::read(path)?;
    let model = file.model(&file.groups()?)?;
    let from = from.map(|path| read_values(path, &model)).transpose()?;
    let start = from.as_ref().map(|values| values.parameters.clone()).unwrap_or_default();
    output.prepare()?;
    let fit = saom::fit(&model, &FitSettings { method: file.method(), seed, start }, &terminal);
    drop(terminal);
    let fit = fit.map_err(|error| match (&error, from) {
        (Error::Value { .. }, Some(values)) => values.trace(error),
        _ => file.trace(error),
    })?;

    output.emit("fit", &fit, &report::fit(&fit))?;
    let Some(failure) = &fit.failure else { return Ok(Status::Done) };
    tell("not converged", failure);
    if failure.reason == Reason::Interrupted {
        let saved = output.path("fit.json").map_or_else(|| save_interrupted(path, &fit), Ok)?;
        tell(
            "to resume",
            format!("tieflow saom fit {} --from {}", path.display(), saved.display()),
        );
    }
    Ok(Status::NotConverged)
}

fn read_values(path: &Path, model: &Model) -> Outcome<ValueFile> {
    let values = ValueFile::read(path)?;
    for value in values.unused(model) {
        tell("note", format!("`{}` of {} is not in the model", value.parameter, path.display()));
    }
    Ok(values)
}

/// Saves the estimates in the working directory, under a name that is still free.
fn save_interrupted(model: &Path, fit: &Fit) -> Outcome<PathBuf> {
    let stem = model.file_stem().unwrap_or_default().to_string_lossy();
    let numbers = std::iter::once(String::new()).chain((2..).map(|k: u32| format!("-{k}")));
    let mut names = numbers.map(|number| PathBuf::from(format!("{stem}.interrupted{number}.json")));
    let path = names.find(|path| !path.exists()).ok_or("no file name is free")?;
    tieflow::io::write_file(&path, to_json(fit)?)?;
    Ok(path)
}
