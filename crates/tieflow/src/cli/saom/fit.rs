//! `tieflow saom fit`.

use std::path::PathBuf;

use crate::ResultFolder;
use crate::io::release_input;
use crate::saom::jobs::Study;
use crate::saom::{self, Error, Estimator, Fit, FitSettings, Provenance, Reason, report};
use tieflow_stats::DEFAULT_SEED;

use super::read_values;
use crate::cli::output::{Output, save_anywhere, to_json};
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
        let file = output.model_file(path)?;
        let study = Study::new(output.groups(&file)?, file.specification()?);
        let model = study.model().map_err(|error| file.trace(error))?;
        let terminal = Terminal::new(output)?.catching_interrupts();
        let from = from.map(|path| read_values(path, model, output)).transpose()?;
        let start = from.as_ref().map(|values| values.parameters.clone()).unwrap_or_default();
        self.from.iter().for_each(|path| release_input(path));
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
        let mut fit = fit.map_err(|error| match (&error, from) {
            (Error::Model(saom::ModelError::Value { .. }), Some(values)) => values.trace(error),
            _ => file.trace(error),
        })?;

        output.add_notes(&mut fit.notes);
        let saved = Saved { fit: &fit, provenance: Provenance::new(&file, study.groups()) };
        output.set_finished(fit.converged);
        // A host is shown the estimates, and can start from them.
        let is_resumable = output.host.is_none()
            && fit.failure.as_ref().is_some_and(|failure| failure.reason == Reason::Interrupted);
        // They are saved before they are printed, which fails if the terminal is gone.
        let resume_from = match output.folder().map(ResultFolder::json) {
            _ if !is_resumable => None,
            Some(json) => Some(Ok(json)),
            None => {
                let stem = path.file_stem().unwrap_or_default().display();
                Some(save_anywhere(&format!("{stem}.interrupted"), &to_json(&saved)?))
            }
        };
        output.emit("fit", &saved, &report::fit(&fit))?;
        let Some(failure) = &fit.failure else { return Ok(Status::Done) };
        output.tell("not converged", failure);
        if let Some(saved) = resume_from.transpose()? {
            let command = format!("tieflow saom fit {} --from {}", path.display(), saved.display());
            output.tell("to resume", command);
        }
        Ok(Status::NotConverged)
    }
}
