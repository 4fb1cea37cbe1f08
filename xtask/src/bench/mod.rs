//! `cargo xtask bench`: the speed and memory goals, measured beside the peers.

mod call;
mod check;
mod harness;
pub mod job;
mod peers;
mod record;
mod report;
mod row;
mod rsiena;
mod scaling;
mod work;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use tieflow::io::write_file;

use harness::Harness;
use record::{Record, Setup};
use work::Name;

#[derive(clap::Args)]
pub struct Options {
    /// The parts to measure [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<Name>,
    /// Only show that the benchmarks run: tiny sizes, one round, and no change to the docs
    #[arg(long)]
    quick: bool,
    /// The rounds of each comparison
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "quick")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=100))]
    rounds: u64,
    /// A folder with the reference models and the plain implementations
    #[arg(long, value_name = "DIR", env = "TIEFLOW_REFERENCE")]
    reference: Option<PathBuf>,
    /// The folder for the report [default: target/bench]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    selection: work::effects::Selection,
    /// Print one JSON value, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let harness = Harness::new(options)?;
    let out = &harness.out;
    let setup = Setup::here(&harness.peers);
    // Only the full sizes of an optimised build say anything about the goals.
    let is_real = !options.quick && !cfg!(debug_assertions);

    let mut record = Record::default();
    let is_wanted = |name: &&Name| options.names.is_empty() || options.names.contains(name);
    for &name in Name::value_variants().iter().filter(is_wanted) {
        eprint!("Measuring {name} ...");
        let started = Instant::now();
        let rows = name.measure(&harness);
        eprintln!(" {:.0} s", started.elapsed().as_secs_f64());
        // Each part is saved at once, so that an interrupted run keeps what it has.
        if is_real && options.selection.is_whole() {
            for kept in record::update_docs(name, rows.clone(), &setup)? {
                eprintln!("note: the docs keep an earlier figure for: {kept}");
            }
        }
        record.replace(name, rows, &setup);
        let document = report::document(&record, is_real);
        let whole = [("bench.html".into(), document.html()), ("bench.json".into(), record.json()?)];
        for (file, content) in document.markdown_files("bench").into_iter().chain(whole) {
            write_file(&out.join(file), content)?;
        }
    }

    if options.json {
        print!("{}", record.json()?);
    } else {
        let text = report::document(&record, is_real).terminal(None);
        println!("{text}\nOpen {}", out.join("bench.html").display());
    }
    Ok(ExitCode::from(if record.has_failed() { 3 } else { 0 }))
}
