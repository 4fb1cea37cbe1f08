//! Reads panels, actor tables and events from the files that researchers have, and writes results.
//!
//! A [`Source`] in any format gives a [`Sheet`] of cells, which [`PairFile`], [`ActorTable`] or
//! [`read_events`] then interprets. Ambiguous input is an [`Error`] that names the file, the line
//! and the setting that decides it. Files are written whole or not at all, through [`Staging`].
//!
//! ```
//! use tieflow_io::PairFile;
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("wave1.csv");
//! tieflow_io::write_file(&path, ";ann;bo\nbo;1;0\nann;0;NA\n")?;
//! let file = PairFile::read(&path)?;
//! let wave = file.wave(&file.roster()?)?;
//! assert_eq!((wave.ties().tie_count(), wave.missing().tie_count()), (1, 1));
//! # Ok::<(), tieflow_io::Error>(())
//! ```
//!
//! To add a format, write a module in `formats/` that turns its bytes into a [`Sheet`], and
//! recognise it in `formats/mod.rs`. The checks of ids, codes and columns then apply to it too.

mod actor_table;
mod cancel;
mod cell;
mod codebook;
mod column;
mod compression;
mod dialect;
mod error;
mod events;
mod file;
mod formats;
mod id_column;
mod inputs;
mod inspect;
pub mod limits;
mod long;
mod output;
mod pairs;
mod roster;
mod run_values;
mod shape;
mod sheet;
mod siena_files;
mod size;
mod source;
mod spelling;
mod spells;
pub mod store;
mod suspect_codes;
mod table;
mod time;
mod word_order;

pub use actor_table::{ActorTable, Choice, NominationCodes, Nominations};
pub use cancel::with_cancellation;
pub use cell::Code;
pub use codebook::Codebook;
pub use column::{Column, ColumnName, Level, Value};
pub use error::{Ambiguity, Cause, Error, Location};
pub use events::{
    ChangeFile, Columns, EventFormat, IdCase, Purpose, UnknownIds, change_rows, read_events,
    write_events,
};
pub use file::{read_bytes, read_text};
pub use formats::{
    RArray, RData, SienaCall, SienaData, SienaEffect, SienaEstimate, SienaEstimator, SienaRules,
    SienaStudy, SienaVariable,
};
pub use inputs::{Inputs, Protection, protect_inputs, release_input};
pub use inspect::inspect;
pub use limits::BYTES as MAX_BYTES;
pub use long::{WaveColumn, WaveLabel};
pub use output::{
    Halt, Replace, Staging, check_output, csv_field, halt_writing, write_csv, write_csv_unless,
    write_file, write_stream,
};
pub use pairs::{Ends, ListColumns, PairFile, Repeats};
pub use roster::Roster;
pub use run_values::{RunValues, read_run_values};
pub use shape::{ColumnKind, ColumnSummary, Shape};
pub use sheet::Sheet;
pub use sheet::graph::Graph;
pub use siena_files::{read_siena_data, read_siena_study};
pub use source::{InMemory, Source, file_of, parts, same_file};
pub use spells::read_spells;
pub use suspect_codes::Frequencies;
pub use time::{parse_time, parse_when};
pub use word_order::natural_order;
