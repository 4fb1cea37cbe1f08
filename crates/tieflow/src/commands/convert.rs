//! Events and panels, to and from the HDF5 store.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Setting;
use tieflow_io::store::{self, Content, Kind};
use tieflow_io::{
    Purpose, Replace, Source, Staging, check_output, read_events, same_file, write_events,
};
use tieflow_report::Document;

use super::events::EventSettings;
use super::outcome::{Outcome, Pending};
use super::session::Session;
use crate::error::Error;
use crate::extension::{has_extension, names_a_store, names_another_format};
use crate::notes::add_notes;
use crate::saom::{ModelFile, export};

/// The settings of [`convert`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ConvertSettings {
    /// How to read events.
    #[serde(flatten)]
    pub events: EventSettings,
    /// Replace existing files. Without it, only a store of the same kind is replaced
    pub force: bool,
}

/// What a conversion wrote.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Conversion {
    /// The nodes or actors.
    pub nodes: usize,
    /// The events, without rows of weight 0; none for a panel.
    pub events: Option<usize>,
    /// The earliest and latest time of the events.
    pub times: Option<[f64; 2]>,
    /// The files.
    pub files: Vec<PathBuf>,
    /// What was left out or assumed in reading the data.
    pub notes: Vec<String>,
}

impl Conversion {
    fn report(&self) -> Document {
        let mut report = Document::new(match self.events.zip(self.times) {
            Some((events, [first, last])) => {
                format!("{events} events among {} nodes, from time {first} to {last}", self.nodes)
            }
            None => format!("A panel of {} actors", self.nodes),
        });
        let files: Vec<_> = self.files.iter().map(|path| path.display().to_string()).collect();
        report.paragraph(format!("Wrote {}", files.join(", ")));
        add_notes(&mut report, &self.notes);
        report
    }
}

/// Converts events, a model file (`.toml`) or a store. An output named `.h5` or `.hdf5` is a store;
/// otherwise events become CSV, and a panel a model file with CSV files beside it.
pub fn convert(
    input: Source,
    output: &Path,
    settings: &ConvertSettings,
    session: &Session,
) -> Result<Outcome<Conversion>, Error> {
    let pending = Pending::new("conversion", session);
    pending.check_folder()?;
    let conversion = stage(&pending.files.staging, &input, output, settings)?;
    Ok(pending.end(conversion.report(), conversion).with_untold(|own| &own.notes))
}

fn stage(
    staging: &Staging,
    source: &Source,
    output: &Path,
    settings: &ConvertSettings,
) -> Result<Conversion, Error> {
    let input = source.path();
    let of_panel = match store::is_store(input) {
        true => store::kind(input)? == Kind::Panel,
        false => has_extension(input, &["toml"]),
    };
    let to_store = names_a_store(output);
    let refuse = |path: &Path, reason| Err(Error::Output { path: path.into(), reason });
    let is_alike = |old| old != Kind::Draws && (old == Kind::Panel) == of_panel;
    let is_older_store = |path: &Path| to_store && store::kind(path).is_ok_and(is_alike);
    let rule = |path: &Path| match path.is_file() {
        true if same_file(input, path) => refuse(path, "this is the input"),
        true if settings.force || is_older_store(path) => Ok(Replace::Anything),
        true => Err(Error::Exists { path: path.into(), replaced_by: Setting::on("force") }),
        false => Ok(Replace::Nothing),
    };
    check_output(output, Replace::Anything)?;
    let replace = rule(output)?;
    if !of_panel && (has_extension(output, &["toml"]) || names_another_format(output)) {
        refuse(output, "events are written as a store (.h5) or as CSV (.csv or .csv.gz)")?;
    }

    let mut files = vec![output.to_owned()];
    if of_panel {
        let file = ModelFile::read(input)?;
        let panel = file.panel()?;
        let notes = panel.notes.clone();
        let nodes = tieflow_saom::describe(&panel).map_err(|error| file.trace(error))?.actors;
        if to_store && panel.changes.is_some() {
            refuse(output, "a store does not hold timed changes; write a model file (.toml)")?;
        } else if to_store {
            let model = export::effects(&file, &panel)?.to_string();
            let content = Content::Panel { panel, model };
            staging.write(output, replace, |draft| store::write(draft, &content))?;
        } else if has_extension(output, &["toml"]) {
            files = export::stage_study(staging, &file, &panel, output, rule)?;
        } else {
            refuse(output, "a panel is written as a store (.h5) or as a model file (.toml)")?;
        }
        return Ok(Conversion { nodes, events: None, times: None, files, notes });
    }
    let log = read_events(source, &settings.events.format(Purpose::Copy))?;
    let times = log.rows().map(|row| row.event.time);
    let conversion = Conversion {
        nodes: log.ids().len(),
        events: Some(log.window().events().len()),
        times: times.clone().next().zip(times.last()).map(Into::into),
        files,
        notes: log.notes.clone(),
    };
    staging.write(output, replace, |draft| match to_store {
        true => store::write(draft, &Content::Events(log)),
        false => write_events(draft, &log),
    })?;
    Ok(conversion)
}
