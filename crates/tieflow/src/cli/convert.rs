//! `tieflow convert`.

use std::path::PathBuf;

use crate::convert::stage_conversion;
use crate::io::Purpose;
use crate::notes::add_notes;
use crate::report::Document;

use crate::cli::Outcome;
use crate::cli::events::{EventOptions, tell_notes};
use crate::cli::output::Output;

#[derive(clap::Args)]
pub struct Command {
    /// An event file, a model file (.toml) or a store
    input: PathBuf,
    /// A store (.h5), a CSV file of events, or a model file (.toml) that gets CSV files beside it
    #[arg(value_name = "OUTPUT")]
    converted: PathBuf,
    #[command(flatten)]
    events: EventOptions,
    /// Replace existing files. Without it, only a store of the same kind is replaced
    #[arg(long)]
    force: bool,
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<()> {
        output.prepare("conversion")?;
        let Self { input, converted, events, force } = self;
        let format = events.format(Purpose::Copy);
        let conversion = stage_conversion(&output.staging, &input, &converted, &format, force)?;
        let mut report = Document::new(match conversion.events.zip(conversion.times) {
            Some((events, [first, last])) => format!(
                "{events} events among {} nodes, from time {first} to {last}",
                conversion.nodes
            ),
            None => format!("A panel of {} actors", conversion.nodes),
        });
        let files: Vec<_> =
            conversion.files.iter().map(|path| path.display().to_string()).collect();
        report.paragraph(format!("Wrote {}", files.join(", ")));
        add_notes(&mut report, &conversion.notes);
        tell_notes(output, &conversion.notes);
        output.emit("conversion", &conversion, &report)
    }
}
