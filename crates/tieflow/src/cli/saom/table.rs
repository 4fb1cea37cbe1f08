//! `tieflow saom table`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::ModelFileError;
use crate::report::Format;
use crate::saom::fit_file::in_file;
use crate::saom::report::{Comparison, TableStyle};

use crate::cli::Outcome;
use crate::cli::output::Output;

#[derive(clap::Args)]
pub struct Command {
    /// The fits, from left to right
    #[arg(required = true, value_name = "FIT.json")]
    fits: Vec<PathBuf>,
    /// What to print. --out writes them all
    #[arg(long, default_value = "text", ignore_case = true, conflicts_with = "json")]
    format: Printed,
    /// The heading of a fit; give it once for each [default: the name of its file or folder]
    #[arg(long = "name", value_name = "TEXT")]
    names: Vec<String>,
    /// The caption
    #[arg(long, value_name = "TEXT", default_value_t = TableStyle::default().title)]
    title: String,
    /// The decimals to show
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=10))]
    decimals: u8,
    /// Do not star small p-values
    #[arg(long)]
    no_stars: bool,
    /// Leave out the basic rates
    #[arg(long)]
    no_rates: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Printed {
    Text,
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "md")]
    Markdown,
    Html,
    Csv,
}

#[derive(serde::Serialize)]
struct Noted {
    #[serde(flatten)]
    comparison: Comparison,
    notes: Vec<String>,
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let mut fits = Vec::new();
        for (path, name) in self.fits.iter().zip(self.names()?) {
            let fit = super::read_fit(path, output)?;
            if fit.parameters.is_empty() {
                let why = "not the JSON of a fit: it has no parameters".into();
                return Err(in_file(path, ModelFileError::Syntax(why)).into());
            } else if fit.has_failed() {
                output.note(format!("{} did not converge, and is marked", path.display()));
            }
            fits.push((name, fit));
        }
        output.prepare("table")?;
        let (comparison, decimals) = (Comparison::new(fits), self.decimals.into());
        let style = TableStyle {
            title: self.title,
            decimals,
            stars: !self.no_stars,
            rates: !self.no_rates,
        };
        let format = match self.format {
            Printed::Text => Format::Text,
            Printed::Latex => Format::Latex,
            Printed::Markdown => Format::Markdown,
            Printed::Html => Format::Html,
            Printed::Csv => Format::Csv,
        };
        let text = comparison.table(&style).render(format);
        let (mut report, mut notes) = (comparison.document(&style), Vec::new());
        output.add_notes(&mut notes);
        notes.iter().for_each(|note| report.paragraph(note));
        output.emit_table("table", &Noted { comparison, notes }, &report, text)
    }

    fn names(&self) -> Outcome<Vec<String>> {
        let (given, fits) = (self.names.len(), self.fits.len());
        if given == fits {
            return Ok(self.names.clone());
        } else if given > 0 {
            return Err(format!("give --name once for each fit: {fits} times, not {given}").into());
        }
        let names: Vec<_> = self.fits.iter().filter_map(|path| name(path)).collect();
        let are_distinct = names.iter().collect::<HashSet<_>>().len() == fits;
        Ok(if are_distinct { names } else { (1..=fits).map(|k| format!("Model {k}")).collect() })
    }
}

/// `--out` calls every fit `fit.json`, so there it is the folder that tells them apart.
fn name(path: &Path) -> Option<String> {
    let stem = path.file_stem()?;
    let name = if stem == "fit" { path.parent()?.file_name()? } else { stem };
    Some(name.to_string_lossy().into())
}
