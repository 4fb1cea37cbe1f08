//! Time-ordered events, directed graphs, and panels of networks and actor variables in waves.
//!
//! ```
//! use tieflow_graph::Digraph;
//!
//! let friends = Digraph::from_ties(3, [(0, 1), (1, 0), (1, 2)]);
//! assert!(friends.has_tie(1, 2));
//! assert_eq!(friends.incoming(0).iter().collect::<Vec<_>>(), [1]);
//! ```

mod builder;
mod changes;
mod digraph;
mod events;
mod formula;
mod matrix;
mod names;
mod neighbors;
mod pair_values;
mod panel;
mod serial;
mod setting;
mod tie_codes;

pub use builder::{PanelBuilder, PanelError};
pub use changes::{Changed, ImpossibleChange, Moment, TimedChange};
pub use digraph::Digraph;
pub use events::{
    DAY, Encounter, Event, EventError, EventLog, EventLogBuilder, EventRow, Extent, Records,
    Sampling, TimeError, TimeUnit, Timelines, WeightedGraph, When, Window,
};
pub use formula::{escape_formula, unescape_formula};
pub use matrix::{CHUNK, MOST_CHUNKS, TieMatrix};
pub use names::{Actors, DuplicateId, Suggestion};
pub use ndarray;
pub use neighbors::{BLOCK, Neighbors};
pub use pair_values::PairValues;
pub use panel::{Behavior, Covariate, DyadicCovariate, Network, Panel, Spell, TieValue, Wave};
pub use setting::{Setting, SettingValue, Spelling, as_key, with_spelling};
pub use tie_codes::{TieCodes, Ties};
