//! The `tieflow` command, which the Python package also installs. It alone prints.

mod circle;
mod convert;
mod dcfm;
mod events;
mod growth;
mod host;
mod inputs;
mod output;
mod progress;
mod saom;
mod signals;
mod spelling;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::graph::with_spelling;
use crate::report::printable;
use clap::{Parser, Subcommand};

pub use host::{Culprit, Host, Refusal, call, definition};
pub use inputs::Memory;
use output::Output;
use spelling::as_flag;

/// Models of how social networks change over time.
#[derive(Parser)]
#[command(
    name = "tieflow",
    version,
    after_help = "Exit status: 0 done, 2 bad input or usage, 3 not converged."
)]
struct Arguments {
    #[command(subcommand)]
    family: Family,
    #[command(flatten)]
    output: Output,
    /// Threads to use [default: all cores]. The result does not depend on it
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Arguments {
    fn pool(&self) -> rayon::ThreadPoolBuilder {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from))
    }
}

#[derive(Subcommand)]
enum Family {
    /// Stochastic actor-oriented models of networks and behaviour
    #[command(subcommand)]
    Saom(saom::Command),
    /// Circle Link measures of contact data
    Circle(circle::Command),
    /// Microscopic evolution of a growing network
    Growth(growth::Command),
    /// The Dynamic Contextual Friendship Model of weighted links
    #[command(subcommand)]
    Dcfm(dcfm::Command),
    /// Convert events or a panel to or from an HDF5 store
    Convert(convert::Command),
    /// Write out a small synthetic example to try the commands on
    Example {
        /// The folder. No file in it is replaced
        #[arg(value_name = "DIR", default_value = "tieflow-example")]
        folder: PathBuf,
    },
    /// Print a script that makes a shell complete these commands
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// How a command ended, unless its input was bad.
enum Status {
    Done,
    NotConverged,
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Runs the command once in this process, and gives its exit status. The first argument is its name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Arguments::parse_from(arguments);
    let run = || {
        signals::watch()?;
        arguments.pool().build_global()?;
        dispatch(arguments)
    };
    with_spelling(as_flag, || match run() {
        Ok(Status::Done) => 0,
        Ok(Status::NotConverged) => 3,
        Err(error) => {
            print_line("error", error);
            2
        }
    })
}

fn dispatch(Arguments { family, output, .. }: Arguments) -> Outcome<Status> {
    let _protection = crate::io::protect_inputs();
    match family {
        Family::Saom(command) => command.run(&output),
        Family::Circle(command) => command.run(&output).map(|()| Status::Done),
        Family::Growth(command) => command.run(&output).map(|()| Status::Done),
        Family::Dcfm(command) => command.run(&output),
        Family::Convert(command) => command.run(&output).map(|()| Status::Done),
        Family::Example { folder } => example(&folder, &output).map(|()| Status::Done),
        Family::Completions { shell } => completions(shell, &output).map(|()| Status::Done),
    }
}

fn example(folder: &Path, output: &Output) -> Outcome<()> {
    output.refuse_folder("name the folder by itself, as in `tieflow example DIR`")?;
    let files = crate::write_example(folder)?;
    let text = format!(
        "Wrote {} files of synthetic data to {}. In that folder, try:\n\n  \
         tieflow saom fit model.toml --out results\n  \
         tieflow circle contacts.csv --by-day\n  \
         tieflow dcfm fit weights.csv --contexts 4 --switch-every 10 --friend-b 3\n",
        files.len(),
        printable(&folder.to_string_lossy())
    );
    output.print(&serde_json::json!({ "files": files }), text)
}

fn completions(shell: clap_complete::Shell, output: &Output) -> Outcome<()> {
    output.refuse_folder("the script is printed")?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(), "tieflow", &mut script);
    let script = String::from_utf8(script)?;
    output.print(&serde_json::json!({ "script": script }), script)
}

/// Writes a line to standard error. If nobody is there to read it, the work goes on.
fn print_line(label: &str, message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{label}: {}", printable(&message.to_string()));
}
