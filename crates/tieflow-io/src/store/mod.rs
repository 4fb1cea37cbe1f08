//! The HDF5 store of events, a panel or draws. `docs/store.md` describes its layout.

#[cfg_attr(feature = "libhdf5", path = "libhdf5.rs")]
#[cfg_attr(all(not(feature = "libhdf5"), feature = "store"), path = "pure.rs")]
#[cfg_attr(not(any(feature = "libhdf5", feature = "store")), path = "absent.rs")]
mod backend;
#[cfg_attr(not(feature = "store"), allow(dead_code, reason = "only a back end reads them"))]
mod dataset;
mod draws;
mod events;
mod panel;

use std::io::Read;
use std::path::Path;

use tieflow_graph::{EventLog, Panel};

use crate::error::{Cause, Error};
use crate::inputs;
use crate::output::write_file_with;
use dataset::{Dataset, Fault, Source};
pub use draws::{Array, write_draws};

/// The layout that this tieflow writes, and the latest that it reads.
pub const FORMAT_VERSION: i64 = 1;

const VERSION_ATTRIBUTE: &str = "format_version";

/// What a store holds.
#[allow(clippy::large_enum_variant, reason = "there is one for each file")]
pub enum Content {
    /// Events.
    Events(EventLog),
    /// A panel.
    Panel {
        /// The data.
        panel: Panel,
        /// Text that is kept with them: the effects of a model file.
        model: String,
    },
}

/// The kinds of store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Events.
    Events,
    /// Events with weights.
    Weights,
    /// A panel.
    Panel,
    /// A sampler's draws.
    Draws,
}

/// What a store holds, from its header alone. This does not make it an input.
pub fn kind(path: &Path) -> Result<Kind, Error> {
    open(path, |_, kind| Ok(kind))
}

/// Whether a file starts as HDF5 files do.
pub fn is_store(path: &Path) -> bool {
    let mut start = [0; 4];
    // Reading from a pipe would take its first bytes away.
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"\x89HDF"
}

/// Reads a store.
pub fn read(path: &Path) -> Result<Content, Error> {
    inputs::record(path);
    let content = open(path, |source, kind| {
        Ok(match kind {
            Kind::Events | Kind::Weights => Some(Content::Events(events::read(source)?)),
            Kind::Panel => {
                Some(Content::Panel { panel: panel::read(source)?, model: source.text("model")? })
            }
            Kind::Draws => None,
        })
    })?;
    let cause = Cause::StoreKind { found: "draws", needed: "data" };
    content.ok_or_else(|| Error::new(path, None, cause))
}

/// Reads a store that must hold events.
pub(crate) fn read_events(path: &Path) -> Result<EventLog, Error> {
    inputs::record(path);
    let events = open(path, |source, kind| {
        Ok(match kind {
            Kind::Panel => Err("a panel"),
            Kind::Draws => Err("draws"),
            _ => Ok(events::read(source)?),
        })
    })?;
    events.map_err(|found| Error::new(path, None, Cause::StoreKind { found, needed: "events" }))
}

/// Hands a store of a known version and kind to `read`.
fn open<T>(path: &Path, read: impl FnOnce(&Source, Kind) -> Result<T, Fault>) -> Result<T, Error> {
    let read = || -> Result<Result<T, Cause>, Fault> {
        let damaged = |why| match cfg!(any(feature = "store", feature = "libhdf5")) {
            true => format!("it is cut short or damaged ({why})").into(),
            false => why,
        };
        let source = Source(backend::Reader::open(path).map_err(damaged)?);
        match source
            .0
            .integer_attribute(VERSION_ATTRIBUTE)
            .ok_or("it has no integer `format_version`")?
        {
            FORMAT_VERSION => {}
            later @ FORMAT_VERSION.. => {
                return Ok(Err(Cause::StoreVersion { found: later, newest: FORMAT_VERSION }));
            }
            other => return Err(format!("there is no format version {other}").into()),
        }
        let kind = match source.text("kind")?.as_str() {
            "events" | "spells" => Kind::Events,
            "weights" => Kind::Weights,
            "panel" => Kind::Panel,
            "draws" => Kind::Draws,
            other => return Err(format!("`{other}` is not a kind of store").into()),
        };
        Ok(Ok(read(&source, kind)?))
    };
    read()
        .unwrap_or_else(|fault| Err(Cause::Store(fault.to_string())))
        .map_err(|cause| Error::new(path, None, cause))
}

/// Writes a store whole or not at all.
pub fn write(path: &Path, content: &Content) -> Result<(), Error> {
    match content {
        Content::Events(log) => save(path, &events::datasets(log)),
        Content::Panel { panel, model } => save(path, &panel::datasets(panel, model)),
    }
}

fn save(path: &Path, datasets: &[Dataset]) -> Result<(), Error> {
    write_file_with(path, |draft| {
        backend::write(draft, (VERSION_ATTRIBUTE, FORMAT_VERSION), datasets)
            .map_err(std::io::Error::other)
    })
}
