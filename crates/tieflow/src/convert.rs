//! Events and panels, to and from the HDF5 store.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tieflow_io::store::{self, Content};
use tieflow_io::{EventFormat, read_events, write_csv, write_events, write_file};

use crate::error::Error;
use crate::saom::{ModelFile, export};

/// What a conversion wrote.
#[derive(Debug, Serialize)]
pub struct Conversion {
    /// The nodes or actors.
    pub nodes: usize,
    /// The events; none for a panel.
    pub events: Option<usize>,
    /// The earliest and latest time of the events.
    pub times: Option<[f64; 2]>,
    /// The files.
    pub files: Vec<PathBuf>,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Converts an event file, a model file (`.toml`) or a store. An output named `.h5` or `.hdf5` is a
/// store; otherwise events become CSV, and a panel a model file with CSV files beside it.
///
/// An older store of the same kind is replaced. Any other file is kept unless `replace` is set, and
/// the input always is.
pub fn convert(
    input: &Path,
    output: &Path,
    format: &EventFormat,
    replace: bool,
) -> Result<Conversion, Error> {
    let stored = store::is_store(input).then(|| store::read(input)).transpose()?;
    let is_panel = |content: &Content| matches!(content, Content::Panel { .. });
    let of_panel = stored.as_ref().map_or_else(|| has_extension(input, &["toml"]), is_panel);
    let to_store = has_extension(output, &["h5", "hdf5", "hdf"]);
    let refuse = |path: &Path, reason| Err(Error::Output { path: path.into(), reason });
    let is_older_store =
        |path: &Path| to_store && store::read(path).is_ok_and(|old| is_panel(&old) == of_panel);
    let check = |path: &Path| match path.canonicalize() {
        Ok(existing) if input.canonicalize().is_ok_and(|input| input == existing) => {
            refuse(path, "this is the input")
        }
        Ok(_) if !replace && !is_older_store(path) => {
            refuse(path, "the file exists; --force replaces it")
        }
        _ => Ok(()),
    };
    check(output)?;
    if !of_panel && has_extension(output, &["toml", "xz", "bz2", "zip", "xlsx"]) {
        refuse(output, "events are written as a store (.h5) or as CSV (.csv or .csv.gz)")?;
    }

    let mut files = vec![output.to_owned()];
    let log = match stored {
        Some(Content::Events(log)) => log,
        None if !of_panel => read_events(input, format)?,
        _ => {
            let file = ModelFile::read(input)?;
            let panel = file.panel()?;
            let nodes = tieflow_saom::describe(&panel).map_err(|error| file.trace(error))?.actors;
            if to_store {
                store::write(
                    output,
                    &Content::Panel { panel, model: export::effects(&file).to_string() },
                )?;
            } else if has_extension(output, &["toml"]) {
                let (model, tables) = export::as_text(&file, &panel, output);
                tables.iter().try_for_each(|(path, _)| check(path))?;
                tables.iter().try_for_each(|(path, rows)| write_csv(path, rows))?;
                write_file(output, model)?;
                files.extend(tables.into_iter().map(|(path, _)| path));
            } else {
                refuse(output, "a panel is written as a store (.h5) or as a model file (.toml)")?;
            }
            return Ok(Conversion { nodes, events: None, times: None, files });
        }
    };
    let events = log.window().events();
    let times = events.first().zip(events.last()).map(|(first, last)| [first.time, last.time]);
    let conversion =
        Conversion { nodes: log.ids().len(), events: Some(events.len()), times, files };
    if to_store {
        store::write(output, &Content::Events(log))?
    } else {
        write_events(output, &log)?
    }
    Ok(conversion)
}
