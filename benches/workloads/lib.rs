//! Synthetic workloads of any size, shared by the criterion benchmarks and `cargo xtask bench`.

pub mod contacts;
pub mod edges;
pub mod effects;
pub mod panel;
pub mod weights;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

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
