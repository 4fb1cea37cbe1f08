//! `tieflow saom fit`.

use std::path::{Path, PathBuf};

use crate::saom::work::Study;
use crate::saom::{self, Error, Estimator, Fit, FitSettings, Provenance, Reason, report};
use tieflow_stats::DEFAULT_SEED;

use super::read_values;
use crate::cli::output::{Output, to_json};
use crate::cli::progress::Terminal;
use crate::cli::{Outcome, Status};

#[derive(clap::Args)]
pub struct Command {
    /// The model file
    model: PathBuf,
    /// Start from the estimates in this JSON file; other parameters start from their defaults
    #[arg(long, value_name = "FIT.json")]
    from: Option<PathBuf>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

#[derive(serde::Serialize)]
struct Saved<'a> {
    #[serde(flatten)]
    fit: &'a Fit,
    #[serde(flatten)]
    provenance: Provenance,
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        let (path, from, seed) = (&self.model, self.from.as_deref(), self.seed);
        let terminal = Terminal::new(output)?.catching_interrupts()?;
        let file = output.model_file(path)?;
        let study = Study::new(output.groups(&file)?, file.specification());
        let model = study.model().map_err(|error| file.trace(error))?;
        let from = from.map(|path| read_values(path, model, output)).transpose()?;
        let start = from.as_ref().map(|values| values.parameters.clone()).unwrap_or_default();
        output.prepare("fit")?;
        let settings = FitSettings { method: file.method(), seed, start };
        if output.workers().is_some() && settings.method.estimator() != Estimator::Moments {
            output.tell("note", "maximum likelihood runs here, and not on the workers");
        }
        let fit = match output.workers() {
            Some(workers) => saom::fit_on(workers, &study, &settings, &terminal),
            None => saom::fit(model, &settings, &terminal),
        };
        drop(terminal);
        let fit = fit.map_err(|error| match (&error, from) {
            (Error::Value { .. }, Some(values)) => values.trace(error),
            _ => file.trace(error),
        })?;

        let saved = Saved { fit: &fit, provenance: Provenance::new(&file, study.groups()) };
        output.emit("fit", &saved, &report::fit(&fit))?;
        let Some(failure) = &fit.failure else { return Ok(Status::Done) };
        output.tell("not converged", failure);
        // A host has been shown the estimates, and can start from them.
        if failure.reason == Reason::Interrupted && output.host.is_none() {
            let saved =
                output.path("fit.json").map_or_else(|| save_interrupted(path, &saved), Ok)?;
            output.tell(
                "to resume",
                format!("tieflow saom fit {} --from {}", path.display(), saved.display()),
            );
        }
        Ok(Status::NotConverged)
    }
}

/// Saves the estimates in the working directory, under a name that is still free.
fn save_interrupted(model: &Path, fit: &Saved) -> Outcome<PathBuf> {
    let stem = model.file_stem().unwrap_or_default().to_string_lossy();
    let numbers = std::iter::once(String::new()).chain((2..).map(|k: u32| format!("-{k}")));
    let mut names = numbers.map(|number| PathBuf::from(format!("{stem}.interrupted{number}.json")));
    let path = names.find(|path| !path.exists()).ok_or("no file name is free")?;
    crate::io::write_file(&path, to_json(fit)?)?;
    Ok(path)
}
