//! `tieflow saom init`.

use std::path::PathBuf;

use crate::saom::write_starting_model;

use crate::cli::Outcome;
use crate::cli::output::Output;

const NAME: &str = "model.toml";

#[derive(clap::Args)]
pub struct Command {
    /// The waves and the tables of actors, or their folder
    #[arg(required = true, value_name = "FILES")]
    files: Vec<PathBuf>,
    /// The model file, which must not exist yet [default: model.toml, here or in the folder of --out]
    #[arg(long = "output", value_name = "MODEL.toml")]
    model: Option<PathBuf>,
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let path = self.model.or_else(|| output.path(NAME)).unwrap_or(NAME.into());
        let start = write_starting_model(&self.files, &path).map_err(|error| match error {
            crate::saom::InitError::Exists(_) => format!("{error} with --output").into(),
            other => Box::<dyn std::error::Error>::from(other),
        })?;
        output.print(&start, start.text.clone())?;
        start.doubts.iter().for_each(|doubt| output.tell("check", doubt));
        start.files.iter().for_each(|file| output.tell("wrote", file.display()));
        Ok(())
    }
}
