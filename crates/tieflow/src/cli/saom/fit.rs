//! `tieflow saom fit`.

use std::path::PathBuf;

use crate::ResultFolder;
use crate::io::release_input;
use crate::saom::fit_file::in_file;
use crate::saom::{Estimator, FitSettings, Method, Reason, Run, report};
use tieflow_stats::DEFAULT_SEED;

use super::{read_study, read_values};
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

impl Command {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        let path = &self.model;
        let (file, study) = read_study(path, output)?;
        let terminal = Terminal::new(output)?.catching_interrupts();
        let start = self.from.as_ref().map(|path| read_values(path, &study, output)).transpose()?;
        self.from.iter().for_each(|path| release_input(path));
        output.prepare("fit")?;
        let settings = FitSettings { method: Method::Auto, start, workers: output.workers() };
        if settings.workers.is_some()
            && study.method(Method::Auto).estimator() != Estimator::Moments
        {
            output.tell("note", "maximum likelihood runs here, and not on the workers");
        }
        let fit = study.fit(settings, &Run::new().seed(self.seed).monitor(&terminal));
        drop(terminal);
        let mut fit = fit.map_err(|error| match &self.from {
            Some(values) if error.is_about_values() => in_file(values, error),
            _ => file.trace(error),
        })?;

        output.add_notes(&mut fit.notes);
        output.set_finished(fit.has_converged());
        // A host is shown the estimates, and can start from them.
        let is_resumable = output.host.is_none()
            && fit.failure.as_ref().is_some_and(|failure| failure.reason == Reason::Interrupted);
        // They are saved before they are printed, which fails if the terminal is gone.
        let resume_from = match output.folder().map(ResultFolder::json) {
            _ if !is_resumable => None,
            Some(json) => Some(Ok(json)),
            None => {
                let stem = path.file_stem().unwrap_or_default().display();
                Some(save_anywhere(&format!("{stem}.interrupted"), &to_json(&fit)?))
            }
        };
        output.emit("fit", &fit, &report::fit(&fit))?;
        let Some(failure) = &fit.failure else { return Ok(Status::Done) };
        output.tell("not converged", failure);
        if let Some(saved) = resume_from.transpose()? {
            let command = format!("tieflow saom fit {} --from {}", path.display(), saved.display());
            output.tell("to resume", command);
        }
        Ok(Status::NotConverged)
    }
}
