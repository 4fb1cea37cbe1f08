//! The `tieflow` command, which the Python package also installs. It turns flags into the arguments
//! of [`commands`](crate::commands), and it alone prints.

mod dcfm;
mod flags;
mod growth;
mod output;
mod saom;
mod signals;
mod spelling;
mod terminal;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use serde_json::json;

use crate::commands::circle::{DailySettings, circle, circle_by_day};
use crate::commands::{ConvertSettings, Seed, Status, Threads, convert, write_example};
use crate::graph::with_spelling;
use crate::report::printable;
use flags::{Flags, with_flags_in_help};
use output::{Exit, LAST, Output, OutputFlags};

/// Models of how social networks change over time.
#[derive(Parser)]
#[command(
    name = "tieflow",
    version,
    after_help = "Exit status: 0 done, 2 bad input or usage, 3 not converged.",
    mut_arg("threads", |threads| threads.global(true).display_order(LAST))
)]
struct Arguments {
    #[command(subcommand)]
    family: Family,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    threads: Flags<Threads>,
}

#[derive(Subcommand)]
enum Family {
    /// Stochastic actor-oriented models of networks and behaviour
    #[command(subcommand)]
    Saom(saom::Command),
    /// Circle Link measures of contact data
    Circle {
        /// An event file of contacts, or a store
        contacts: PathBuf,
        #[command(flatten)]
        settings: Flags<DailySettings>,
        /// Analyse each day apart
        #[arg(long)]
        by_day: bool,
        #[command(flatten)]
        seed: Flags<Seed>,
    },
    /// Microscopic evolution of a growing network
    Growth(growth::Command),
    /// The Dynamic Contextual Friendship Model of weighted links
    #[command(subcommand)]
    Dcfm(dcfm::Command),
    /// Convert events or a panel to or from an HDF5 store
    Convert {
        /// An event file, a model file (.toml) or a store
        input: PathBuf,
        /// A store (.h5), a CSV file of events, or a model file (.toml) that gets CSV files beside it
        #[arg(value_name = "OUTPUT")]
        converted: PathBuf,
        #[command(flatten)]
        settings: Flags<ConvertSettings>,
    },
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

/// The commands, with their flags and help.
fn definition() -> clap::Command {
    with_flags_in_help(Arguments::command())
}

/// Runs the command once in this process, and gives its exit status. The first argument is its name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = definition().get_matches_from(arguments);
    with_spelling(spelling::as_flag, || match dispatch(&matches) {
        Ok(Status::Done) => 0,
        Ok(Status::NotConverged(_)) => 3,
        Err(error) => {
            terminal::print_line("error", error.to_string().trim_start_matches("error: "));
            2
        }
    })
}

fn dispatch(matches: &clap::ArgMatches) -> Exit {
    let Arguments { family, output, threads: Flags(threads) } =
        Arguments::from_arg_matches(matches)?;
    signals::watch()?;
    threads.pool()?.build_global()?;
    let output = &Output::new(output)?;
    match family {
        Family::Saom(command) => command.run(output),
        Family::Circle { contacts, settings: Flags(settings), by_day, seed } => {
            let (contacts, session) = ((&contacts).into(), output.seeded(seed));
            match by_day || settings.predict {
                true => output.emit(circle_by_day(contacts, &settings, &session)?),
                false => output.emit(circle(contacts, settings.whole()?, &session)?),
            }
        }
        Family::Growth(command) => command.run(output),
        Family::Dcfm(command) => command.run(output),
        Family::Convert { input, converted, settings: Flags(settings) } => {
            output.emit(convert((&input).into(), &converted, &settings, &output.session())?)
        }
        Family::Example { folder } => example(&folder, output).map(|()| Status::Done),
        Family::Completions { shell } => completions(shell, output).map(|()| Status::Done),
    }
}

fn example(folder: &Path, output: &Output) -> Exit<()> {
    output.refuse_folder("name the folder by itself, as in `tieflow example DIR`")?;
    let files = write_example(folder)?;
    let text = format!(
        "Wrote {} files of synthetic data to {}. In that folder, try:\n\n  \
         tieflow saom fit model.toml --out results\n  \
         tieflow circle contacts.csv --by-day\n  \
         tieflow dcfm fit weights.csv --contexts 4 --switch-every 10 --friend-b 3\n",
        files.len(),
        printable(&folder.to_string_lossy())
    );
    let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    output.print(&format!("{:#}\n", json!({ "files": files })), &text)
}

fn completions(shell: clap_complete::Shell, output: &Output) -> Exit<()> {
    output.refuse_folder("the script is printed")?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(), "tieflow", &mut script);
    let script = String::from_utf8(script)?;
    output.print(&format!("{:#}\n", json!({ "script": script })), &script)
}
