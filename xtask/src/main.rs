//! Chores of the workspace: `cargo xtask`.

#![expect(clippy::print_stdout, clippy::print_stderr, reason = "the command talks to its user")]

mod bench;
mod circle_link;
mod coevolution;
mod coverage;
mod data;
mod dcfm;
mod download;
mod findings;
mod generated;
mod microscopic_evolution;
mod paths;
mod progress;
mod python_types;
mod r_functions;
mod r_package;
mod reproduce;
mod reproduction;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use tieflow_benches::panel;

/// Chores of the tieflow workspace.
#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    after_help = "Exit status: 0 done, 2 bad input or usage, 3 not converged, or a benchmark failed its check."
)]
enum Command {
    /// Regenerate the papers' results, and set them beside the published ones
    Reproduce(reproduce::Options),
    /// Measure speed and memory beside the peers, and rewrite the table in docs/performance.md
    Bench(bench::Options),
    /// One measurement of `bench`, which runs each in a process of its own
    #[command(hide = true)]
    Measure { threads: usize, job: String },
    /// Simulate the synthetic data in `fixtures/` again
    Fixtures,
    /// Write the types of Python's results and keywords again, from those of the library
    PythonTypes,
    /// Write R's functions and their help pages again, from the settings of the library
    RFunctions,
    /// Write the source package for R, `tieflow_VERSION.tar.gz`
    RPackage {
        /// The folder for it
        #[arg(long, value_name = "DIR", default_value = ".")]
        out: PathBuf,
    },
    /// Simulate many classes from a known population; write them, or set a fit beside the truth
    Classes(coevolution::classes::Options),
    /// Measure the bias and the coverage of a method over many simulated studies
    Coverage(coverage::Options),
    /// Search for the DCFM setting under which the most of the paper's claims hold
    SearchDcfm,
    /// Simulate a sparse panel of any size, and write it with its model file and true values
    Panel {
        /// The number of actors
        #[arg(value_parser = clap::value_parser!(u32).range(panel::FEWEST_ACTORS as i64..))]
        actors: u32,
        /// The folder for `model.toml`, `truth.json` and the data
        folder: PathBuf,
        /// The seed of the random numbers
        #[arg(long, value_name = "N", default_value_t = tieflow_stats::DEFAULT_SEED)]
        seed: u64,
    },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Reproduce(options) => reproduce::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Measure { threads, job } => {
            bench::job::serve(&job, threads).map(|()| ExitCode::SUCCESS)
        }
        Command::Fixtures => coevolution::write_fixtures()
            .and_then(|()| circle_link::write_fixtures())
            .and_then(|()| dcfm::write_fixtures())
            .map(|()| ExitCode::SUCCESS),
        Command::Classes(options) => {
            coevolution::classes::run(&options).map(|()| ExitCode::SUCCESS)
        }
        Command::Coverage(options) => coverage::run(&options).map(|()| ExitCode::SUCCESS),
        Command::PythonTypes => {
            generated::write(python_types::modules()).map(|()| ExitCode::SUCCESS)
        }
        Command::RFunctions => {
            r_functions::files().and_then(generated::write).map(|()| ExitCode::SUCCESS)
        }
        Command::RPackage { out } => r_package::write(&out).map(|path| {
            println!("{}", path.display());
            ExitCode::SUCCESS
        }),
        Command::SearchDcfm => dcfm::search().map(|()| ExitCode::SUCCESS),
        Command::Panel { actors, folder, seed } => {
            panel::write(actors as usize, seed, &folder).map(|_| ExitCode::SUCCESS)
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
