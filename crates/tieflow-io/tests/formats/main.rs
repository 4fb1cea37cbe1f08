//! Every format gives the data of a clean CSV file, or a message that names the cause.
//! `data/make.R` and `data/make.py` wrote the files, with the programs that people use.

#![cfg(test)]

mod damage;
mod lists;
mod networks;
mod siena;
mod tables;

use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use tieflow_graph::{Actors, Wave, coded_ties};
use tieflow_io::{Ends, Error, PairFile, Roster, Source};

const IDS: [&str; 4] = ["ann", "bo", "Zoë", "di"];

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    file
}

fn roster(ids: &[&str]) -> Roster {
    Roster::new("actors".as_ref(), Actors::new(ids.iter().copied()).unwrap())
}

/// Ties as the places of their ends, such as `01 20`, with `?` after a missing one.
fn show(wave: &Wave) -> String {
    let tie = |(i, j, code): (_, _, Option<_>)| format!("{i}{j}{}", code.map_or("?", |_| ""));
    coded_ties(wave).map(tie).collect::<Vec<_>>().join(" ")
}

/// The waves among [`IDS`], or from them to `nodes`, with ` | ` between them.
fn waves(source: impl Into<Source>, nodes: Option<&[&str]>) -> Result<String, Error> {
    let (actors, nodes) = (roster(&IDS), nodes.map(roster));
    let ends = Ends { actors: &actors, nodes: nodes.as_ref() };
    let files = PairFile::read_waves(source, nodes.is_some())?;
    let waves = files.iter().map(|file| Ok(show(&file.wave(ends)?)));
    Ok(waves.collect::<Result<Vec<_>, Error>>()?.join(" | "))
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, expected: &str) {
    let message = result.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains(expected), "`{message}` lacks `{expected}`");
}
