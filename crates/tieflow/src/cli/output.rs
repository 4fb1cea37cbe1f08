//! Where results go.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::io::{same_file, write_file};
use crate::report::Document;
use serde::Serialize;

use crate::cli::Outcome;

#[derive(clap::Args)]
pub struct Output {
    /// Print one JSON value, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Also write the result as JSON, an HTML report and CSV tables into this folder
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Output {
    /// Makes the folder now, so that a bad path is refused before a long computation.
    pub fn prepare(&self) -> Outcome<()> {
        let Some(folder) = &self.out else { return Ok(()) };
        Ok(std::fs::create_dir_all(folder)
            .map_err(|error| format!("{}: the folder cannot be made: {error}", folder.display()))?)
    }

    /// A file in the folder of `--out`.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.out.as_ref().map(|folder| folder.join(name))
    }

    /// Prints a result, and with `--out` saves it. If one of the two fails, the other is still done.
    pub fn emit(&self, stem: &str, result: &impl Serialize, report: &Document) -> Outcome<()> {
        self.emit_beside(stem, result, report, Vec::new())
    }

    /// [`emit`](Self::emit), for a result of which some tables are saved already.
    pub fn emit_beside(
        &self,
        stem: &str,
        result: &impl Serialize,
        report: &Document,
        saved: Vec<String>,
    ) -> Outcome<()> {
        let json = to_json(result)?;
        let saved =
            self.out.as_ref().map_or(Ok(()), |folder| save(folder, stem, &json, report, saved));
        let text = if self.json {
            json
        } else {
            report.terminal(console::Term::stdout().size_checked().map(|(_, columns)| columns))
        };
        match std::io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => saved,
        }
    }
}

/// Refuses an output that would replace the input.
pub fn keep_input(input: &Path, output: &Path) -> Outcome<()> {
    if same_file(input, output) {
        return Err(format!("{}: this is the input", output.display()).into());
    }
    Ok(())
}

pub fn to_json(result: &impl Serialize) -> Outcome<String> {
    Ok(serde_json::to_string_pretty(result)? + "\n")
}

fn save(
    folder: &Path,
    stem: &str,
    json: &str,
    report: &Document,
    mut names: Vec<String>,
) -> Outcome<()> {
    // An earlier result may have had other tables, which would now pass for this one's.
    let list = folder.join(format!(".{stem}-tables"));
    let earlier = std::fs::read_to_string(&list).unwrap_or_default();
    let tables = report.csv_files(stem);
    names.extend(tables.iter().map(|(name, _)| name.clone()));
    let whole =
        [(format!("{stem}.json"), json.to_owned()), (format!("{stem}.html"), report.html())];
    whole
        .into_iter()
        .chain(tables)
        .try_for_each(|(name, content)| write_file(&folder.join(name), content))?;
    for entry in folder.read_dir()?.flatten() {
        if earlier
            .lines()
            .any(|name| entry.file_name() == name && !names.iter().any(|new| new == name))
        {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(write_file(&list, names.join("\n"))?)
}
