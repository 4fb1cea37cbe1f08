//! Time-ordered events, directed graphs, and panels of networks and actor variables in waves.
//!
//! These are the data that every model of tieflow takes. An [`EventLog`] holds timed events, and a
//! [`Panel`] holds waves exactly as observed. A [`Digraph`] is one network that can change a tie at
//! a time. Build them in memory with [`EventLogBuilder`] and [`PanelBuilder`], or read them from
//! files with `tieflow-io`.
//!
//! ```
//! use tieflow_graph::Digraph;
//!
//! let friends = Digraph::from_ties(3, [(0, 1), (1, 0), (1, 2)]);
//! assert!(friends.has_tie(1, 2));
//! assert_eq!(friends.incoming(0).iter().collect::<Vec<_>>(), [1]);
//! ```
//!
//! To add a kind of panel variable, give it a type in `panel.rs`, and a method of [`PanelBuilder`]
//! that checks its values. File formats belong in `tieflow-io`, and centring and imputation in a
//! model's crate.

mod builder;
mod changes;
mod digraph;
mod events;
mod formula;
mod matrix;
mod moment;
mod names;
mod neighbors;
mod pair_set;
mod pair_values;
mod panel;
mod serial;
mod setting;
mod tie_codes;

pub use builder::{PanelBuilder, PanelError};
pub use changes::{Changed, TimedChange};
pub use digraph::{Digraph, NodeTies, TieOutOfRange};
pub use events::{
    DAY, Encounter, Event, EventError, EventLog, EventLogBuilder, EventRow, Extent, Records,
    Sampling, TimeError, TimeUnit, Timelines, WeightedGraph, When, Window, date_of,
};
pub use formula::{escape_formula, unescape_formula};
pub use matrix::{CHUNK, MOST_CHUNKS, TieMatrix};
pub use moment::{ImpossibleChange, Moment};
pub use names::{Actors, DuplicateId, Suggestion};
pub use ndarray;
pub use neighbors::{BLOCK, Neighbors};
pub use pair_set::{Outline, PairSet};
pub use pair_values::PairValues;
pub use panel::{
    Behavior, ContinuousBehavior, Covariate, DyadicCovariate, Imputed, Network, NodeSpells, Panel,
    Spell, TieValue, Wave,
};
pub use setting::{Setting, SettingValue, Spelling, as_key, with_spelling};
pub use tie_codes::{TieCodes, Ties, coded_ties};
