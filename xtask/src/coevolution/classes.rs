//! `cargo xtask classes`: synthetic classes from a known population, and what a method finds of it.

use std::path::PathBuf;

use anyhow::Result;
use tieflow::report::{Cell, Table};
use tieflow::saom::{MetaSettings, Run, Study, report};
use tieflow_benches::classes::{simulate, specification, truth, write};
use tieflow_stats::DEFAULT_SEED;

#[derive(clap::Args)]
pub struct Options {
    /// The number of classes
    #[arg(long, value_name = "N", default_value_t = 125)]
    count: u16,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Fit nothing, but write the data, `model.toml` and `truth.json` into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(&Options { count, seed, ref out }: &Options) -> Result<()> {
    let classes = simulate(count.into(), seed)?;
    if let Some(folder) = out {
        println!("{}", write(&classes, folder)?.model.display());
        return Ok(());
    }
    let truth = truth(&classes);
    let (groups, run) = (classes.into_iter().map(Ok).collect(), Run::new().seed(seed));
    let meta = Study::meta(groups, &specification()?, &MetaSettings::default(), &run)?;

    let header = ["parameter", "true mean", "found", "s.e.", "true s.d. between", "found s.d."];
    let mut table = Table::new("Beside the truth", header);
    for (pooled, truth) in meta.parameters.iter().zip(&truth) {
        let numbers = [truth.estimate, pooled.estimate, pooled.se, truth.between_sd, pooled.tau];
        let numbers = numbers.map(|x| Cell::number(x, 3));
        table.row([truth.parameter.to_string().into()].into_iter().chain(numbers));
    }
    let mut document = report::meta(&meta);
    document.table(table);
    println!("{}", document.terminal(None));
    Ok(())
}
