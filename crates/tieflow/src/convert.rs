//! Events and panels, to and from the HDF5 store.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tieflow_io::store::{self, Content, Kind};
use tieflow_io::{
    EventFormat, Replace, Staging, check_output, protect_inputs, read_events, same_file,
    write_events,
};

use crate::error::Error;
use crate::extension::{has_extension, names_a_store, names_another_format};
use crate::saom::{ModelFile, export};

/// What a conversion wrote.
#[derive(Debug, Serialize)]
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

/// Converts an event file, a model file (`.toml`) or a store. An output named `.h5` or `.hdf5` is a
/// store; otherwise events become CSV, and a panel a model file with CSV files beside it.
///
/// An older store of the same kind is replaced. Any other file is kept unless `replace` is set, and
/// an input always is.
pub fn convert(
    input: &Path,
    output: &Path,
    format: &EventFormat,
    replace: bool,
) -> Result<Conversion, Error> {
    let _protection = protect_inputs();
    let staging = Staging::default();
    let conversion = stage_conversion(&staging, input, output, format, replace)?;
    staging.commit()?;
    Ok(conversion)
}

/// Stages the files of [`convert`].
pub(crate) fn stage_conversion(
    staging: &Staging,
    input: &Path,
    output: &Path,
    format: &EventFormat,
    replace: bool,
) -> Result<Conversion, Error> {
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
        true if replace || is_older_store(path) => Ok(Replace::Anything),
        true => refuse(path, "the file exists; --force replaces it"),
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
            let content = Content::Panel { panel, model: export::effects(&file).to_string() };
            staging.write(output, replace, |draft| store::write(draft, &content))?;
        } else if has_extension(output, &["toml"]) {
            files = export::stage_study(staging, &file, &panel, output, rule)?;
        } else {
            refuse(output, "a panel is written as a store (.h5) or as a model file (.toml)")?;
        }
        return Ok(Conversion { nodes, events: None, times: None, files, notes });
    }
    let log = read_events(input, format)?;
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
