//! `tieflow dcfm`.

use crate::output::Output;
use crate::{Outcome, Status};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _output: &Output) -> Outcome<Status> {
        match self {}
    }
}
