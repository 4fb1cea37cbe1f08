//! Synthetic workloads of any size, shared by the criterion benchmarks and `cargo xtask bench`.

pub mod classes;
pub mod contacts;
pub mod edges;
pub mod effects;
pub mod panel;
pub mod weights;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tieflow::graph::Panel;
use tieflow::io::write_csv;

/// The files of an actor-oriented model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// The model file.
    pub model: PathBuf,
    /// The parameter values to simulate at.
    pub values: PathBuf,
}

impl Case {
    /// A model that was simulated at known values.
    fn in_folder(folder: &Path) -> Self {
        Self { model: folder.join("model.toml"), values: folder.join("truth.json") }
    }

    /// The synthetic `class` or `school`.
    pub fn fixture(name: &str) -> Self {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/coevolution");
        Self::in_folder(&fixtures.join(name))
    }

    /// A model in the reference folder, at RSiena's estimates.
    pub fn reference(folder: &Path, name: &str) -> Self {
        let stem = folder.join("saom/cases").join(name);
        Self { model: stem.with_extension("toml"), values: stem.with_extension("expected.json") }
    }
}

fn write_table<const N: usize>(
    path: &Path,
    header: [&str; N],
    rows: impl Iterator<Item = [usize; N]>,
) -> Result<()> {
    let rows = rows.map(|row| row.map(|number| number.to_string()));
    Ok(write_csv(path, std::iter::once(header.map(String::from)).chain(rows))?)
}

/// Writes each wave of a panel's first network as a list of ties, with actors counted from 1.
fn write_waves(data: &Panel, folder: &Path) -> Result<()> {
    let network = &data.networks[0];
    (1..).zip(&network.waves).try_for_each(|(m, wave)| {
        let ties = wave.ties().ties().map(|(i, j)| [i + 1, j + 1]);
        write_table(&folder.join(format!("{}{m}.csv", network.name)), ["source", "target"], ties)
    })
}
