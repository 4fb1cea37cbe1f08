//! One call of a feature, as the command line, Python and R spell it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use tieflow::io::read_text;

use super::harness::{Harness, ours};
use super::job::{Job, Measurement};
use super::peers::Language;
use super::row::Attempt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interface {
    Command,
    Python,
    R,
}

pub struct Call {
    /// The function's name in Python, such as `saom.what_if`.
    pub function: &'static str,
    /// The input files, and each setting as `key=value`.
    pub arguments: String,
}

impl Call {
    /// The arguments of the `tieflow` command.
    fn flags(&self, words: &[&str]) -> Vec<String> {
        let name = self.function.replace("_by_day", ".--by-day").replace('_', "-");
        let flag = |word: &&str| match word.split_once('=') {
            Some((key, "true")) => format!("--{}", key.replace('_', "-")),
            Some((key, value)) => format!("--{}={value}", key.replace('_', "-")),
            None => word.to_string(),
        };
        name.split('.').map(String::from).chain(words.iter().map(flag)).collect()
    }

    /// Times it on one thread in a folder, with the writing of its report. The result is its JSON.
    pub fn measure(&self, harness: &Harness, by: Interface, folder: &Path) -> Attempt<Measurement> {
        let out = tempfile::tempdir_in(folder).context("a folder for the report")?;
        let (place, name) = (folder.display().to_string(), out.path().display().to_string());
        let words = self.arguments.split_whitespace().chain(["threads=1", "out=OUT"]);
        let words: Vec<_> = words.map(|word| word.replace("OUT", &name)).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let through = |language, package| {
            harness.peers.require(&[package])?;
            harness.peers.measure(language, [&["call", &place, self.function], &words[..]].concat())
        };
        let measurement = match by {
            Interface::Command => {
                ours(&Job::Command { folder: folder.into(), flags: self.flags(&words) }, 1)
            }
            Interface::Python => through(Language::Python, "tieflow for Python"),
            Interface::R => through(Language::R, "tieflow for R"),
        }?;
        Ok(Measurement { result: saved(out.path())?, ..measurement })
    }
}

/// The JSON in a report's folder, with `OUT` for that folder's name. Its notes are left out, as
/// each interface spells a setting in its own way.
fn saved(out: &Path) -> Result<Value> {
    let files = out.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
    let json = files.iter().find(|file| file.extension() == Some("json".as_ref()));
    let text = read_text(json.context("no JSON was saved")?)?;
    let mut result: Value = serde_json::from_str(&text.replace(&out.display().to_string(), "OUT"))?;
    result.as_object_mut().map(|fields| fields.remove("notes"));
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_becomes_the_commands_words() {
        let flags =
            |function, words: &[&str]| Call { function, arguments: String::new() }.flags(words);
        assert_eq!(
            flags("saom.what_if", &["a_b.toml", "set=z=1", "max_runs=5"]),
            ["saom", "what-if", "a_b.toml", "--set=z=1", "--max-runs=5"]
        );
        assert_eq!(flags("circle_by_day", &["predict=true"]), ["circle", "--by-day", "--predict"]);
    }
}
