//! A small synthetic study that the program carries with it.

use std::path::{Path, PathBuf};

use tieflow_io::{Replace, Staging};

use crate::error::Error;

macro_rules! fixtures {
    ($($folder:literal: $($name:literal),+;)+) => {
        &[$($(($name, include_str!(concat!("../../../../fixtures/", $folder, "/", $name))),)+)+]
    };
}

const FILES: &[(&str, &str)] = fixtures! {
    "coevolution/class": "model.toml", "small.toml", "truth.json", "actors.csv", "primary.csv",
        "friendship1.csv", "friendship2.csv", "friendship3.csv", "friendship4.csv";
    "circle-link": "contacts.csv";
    "dcfm": "weights.csv";
};

/// Writes the example into a folder, and returns the paths of its files.
///
/// It has a class of 30 pupils in four waves, with two models (`model.toml` and `small.toml`) and
/// the values that made the data (`truth.json`); `contacts.csv` for circle links; and `weights.csv`
/// for the DCFM. If the folder has another file under one of these names, nothing is written.
pub fn write_example(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut absent = Vec::new();
    for &(name, content) in FILES {
        let path = folder.join(name);
        match path.symlink_metadata() {
            Err(_) => absent.push((path, content)),
            Ok(_) if holds(&path, content) => {}
            Ok(_) => {
                let reason = "the file exists, and is not the example's; choose another folder";
                return Err(Error::Output { path, reason });
            }
        }
    }
    let staging = Staging::default();
    absent.iter().try_for_each(|(path, text)| staging.write_bytes(path, Replace::Nothing, text))?;
    staging.commit()?;
    Ok(FILES.iter().map(|(name, _)| folder.join(name)).collect())
}

fn holds(path: &Path, content: &str) -> bool {
    path.metadata().is_ok_and(|file| file.len() == content.len() as u64)
        && std::fs::read(path).is_ok_and(|found| found == content.as_bytes())
}
