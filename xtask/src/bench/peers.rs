//! The other programs, as far as this machine has them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use indexmap::IndexMap;

use super::harness::json_output;
use super::job::Measurement;
use super::row::{Attempt, Gap};

pub struct Peers {
    /// The languages and packages that were found.
    pub versions: IndexMap<String, String>,
    drivers: PathBuf,
}

#[derive(Clone, Copy)]
pub enum Language {
    R,
    Python,
}

impl Peers {
    pub fn find() -> Self {
        let drivers = crate::paths::workspace("xtask/src/bench/drivers");
        let mut peers = Self { versions: IndexMap::new(), drivers };
        for language in [Language::R, Language::Python] {
            let found: Result<IndexMap<_, _>> = json_output(peers.driver(language).arg("versions"));
            peers.versions.extend(found.unwrap_or_default());
        }
        peers
    }

    fn driver(&self, language: Language) -> Command {
        let (program, script) = match language {
            Language::R => ("Rscript", "rsiena.R"),
            Language::Python => ("python3", "peers.py"),
        };
        let mut command = Command::new(program);
        command.arg(self.drivers.join(script));
        // Idle threads of a linear algebra library would add to the peer's CPU time.
        command.envs(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"].map(|name| (name, "1")));
        command
    }

    pub fn require(&self, names: &[&str]) -> Attempt<()> {
        match names.iter().find(|&&name| !self.versions.contains_key(name)) {
            Some(name) => Err(Gap::NotMeasured(format!("no {name}"))),
            None => Ok(()),
        }
    }

    pub fn measure(
        &self,
        language: Language,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Attempt<Measurement> {
        Ok(json_output(self.driver(language).args(arguments))?)
    }

    /// Runs the plain implementation in one of the reference's folders.
    pub fn plain(
        &self,
        folder: &Path,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Attempt<Measurement> {
        let mut command = self.driver(Language::Python);
        Ok(json_output(command.arg("script").arg(folder.join("oracle.py")).args(arguments))?)
    }
}
