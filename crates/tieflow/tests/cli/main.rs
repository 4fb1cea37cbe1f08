//! The `tieflow` command, run as a user would on a copy of the synthetic fixtures.

#![cfg(test)]

mod answers;
mod bad_input;
mod browser;
mod cancelling;
mod catalogue;
mod circle;
mod dcfm;
mod gof;
mod growth;
mod inference;
mod init;
mod kinds;
mod library;
mod likelihood;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod mishaps;
mod multilevel;
mod output;
mod pooling;
mod results;
mod rsiena;
mod saved;
mod store;
mod table;
mod untidy;
mod work;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

struct Study(TempDir);

impl Study {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
        let folders = ["coevolution/class", "circle-link", "store"].map(|name| fixtures.join(name));
        for file in folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(Result::unwrap)
        {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        Self(folder)
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) -> &Self {
        std::fs::write(self.0.path().join(file), text).unwrap();
        self
    }

    /// Replaces the first occurrence of some text in a file.
    fn edit(&self, file: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(file).contains(old), "{file} has no {old}");
        self.write(file, &self.read(file).replacen(old, new, 1))
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tieflow"));
        command.current_dir(self.0.path()).args(arguments.split(' '));
        command
    }

    fn run(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_slice(&self.run(&format!("{arguments} --json"), status).stdout).unwrap()
    }
}

#[track_caller]
fn assert_refused(study: &Study, command: &str, expected: &[&str]) {
    let output = study.run(command, 2);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        expected.iter().all(|part| message.contains(part)),
        "{message} lacks one of {expected:?}"
    );
    assert!(output.stdout.is_empty());
}
