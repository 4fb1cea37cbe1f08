//! Running the two sides of a comparison in turn.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::job::{Job, Measurement};
use super::peers::Peers;
use super::row::{Attempt, Figure, Gap};
use super::work::effects::Selection;
use super::{Options, check};
use crate::paths::workspace;

pub const MEBIBYTE: f64 = 1024.0 * 1024.0;

pub struct Harness {
    pub peers: Peers,
    pub rounds: u64,
    pub selection: Selection,
    /// The folder for the report.
    pub out: PathBuf,
    quick: bool,
    reference: Option<PathBuf>,
    scratch: TempDir,
}

/// The measurements of two sides, round by round.
#[derive(Clone)]
pub struct Rounds(pub Vec<[Measurement; 2]>);

impl Harness {
    pub fn new(options: &Options) -> Result<Self> {
        let resolve = |path: &Path| path.canonicalize().with_context(|| path.display().to_string());
        let (scratch, quick) = (tempfile::tempdir()?, options.quick);
        Ok(Self {
            reference: options.reference.as_deref().map(resolve).transpose()?,
            peers: Peers::find(),
            rounds: if quick { 1 } else { options.rounds },
            selection: options.selection.clone(),
            out: options.out.clone().unwrap_or_else(|| workspace("target/bench")),
            quick,
            scratch,
        })
    }

    /// The full size of some work, or its size in a quick run.
    pub fn size<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }

    pub fn reference(&self) -> Attempt<&Path> {
        self.reference.as_deref().ok_or_else(|| Gap::NotMeasured("no TIEFLOW_REFERENCE".into()))
    }

    /// A path that is removed when the run ends.
    pub fn scratch(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(name)
    }
}

/// Measures a job of tieflow's, on this many threads; 0 is all.
pub fn ours(job: &Job, threads: usize) -> Attempt<Measurement> {
    ours_held_to(None, job, threads)
}

/// The same with narrower vector instructions, as `TIEFLOW_SIMD` names them.
pub fn ours_held_to(simd: Option<&str>, job: &Job, threads: usize) -> Attempt<Measurement> {
    let run = || {
        let arguments = ["measure".into(), threads.to_string(), serde_json::to_string(job)?];
        json_output(
            Command::new(std::env::current_exe()?)
                .args(arguments)
                .envs(simd.map(|name| ("TIEFLOW_SIMD", name))),
        )
    };
    Ok(run()?)
}

/// Runs a program that ends its output with a line of JSON.
pub fn json_output<T: DeserializeOwned>(command: &mut Command) -> Result<T> {
    let output = command.output()?;
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let cause = errors.lines().last().unwrap_or_default();
    ensure!(output.status.success(), "{cause} ({})", output.status);
    Ok(serde_json::from_str(out.lines().last().unwrap_or_default())?)
}

impl Rounds {
    /// Runs the sides in turn, so that a drift in the machine's speed falls on both. Each gets the
    /// number of the round, from 1, as a seed.
    pub fn alternate(
        rounds: u64,
        first: impl Fn(u64) -> Attempt<Measurement>,
        second: impl Fn(u64) -> Attempt<Measurement>,
    ) -> Attempt<Self> {
        let round = |seed| Ok([first(seed)?, second(seed)?]);
        (1..=rounds).map(round).collect::<Attempt<_>>().map(Self)
    }

    /// The results of one side.
    pub fn results<T: DeserializeOwned>(&self, side: usize) -> Result<Vec<T>> {
        self.0.iter().map(|round| Ok(T::deserialize(&round[side].result)?)).collect()
    }

    /// Checks that in every round the second side has each value of the first.
    pub fn same_values(&self, tolerance: fn(&str, f64) -> f64) -> Result<String> {
        let compare = |[theirs, ours]: &[Measurement; 2]| {
            check::same_values("the result", [&theirs.result, &ours.result], tolerance)
        };
        Ok(format!("{} values agree", self.0.iter().try_fold(0, |_, round| compare(round))?))
    }

    /// The ratio of the CPU times, each for one of the `units` of work that its side did.
    pub fn cpu_ratio(&self, units: [usize; 2], check: impl Into<String>) -> Figure {
        let each = |round: &[Measurement; 2]| [0, 1].map(|k| round[k].cpu / units[k] as f64);
        Figure::ratio(self.0.iter().map(each), check)
    }

    /// The first side's highest peak of memory, in this many bytes.
    pub fn peak(&self, unit: f64) -> Attempt<Figure> {
        memory(self.0.iter().filter_map(|[first, _]| first.peak_bytes).max(), unit)
    }
}

pub fn memory(bytes: Option<u64>, unit: f64) -> Attempt<Figure> {
    let bytes =
        bytes.ok_or_else(|| Gap::NotMeasured("peak memory is read on Linux only".into()))?;
    Ok(Figure::single(bytes as f64 / unit, ""))
}
