//! The `tieflow` command.

fn main() -> std::process::ExitCode {
    tieflow::cli::run(std::env::args_os()).into()
}
