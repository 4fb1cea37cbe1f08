//! Why contacts were refused.

use crate::limits;

/// Contacts that cannot be analysed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The window is empty, or has only self-contacts.
    #[error("there is no contact between two different people")]
    NoContacts,
    /// The longest pause within a record is negative or not a number.
    #[error("the step is {0}, and must be zero or more")]
    Step(f64),
    /// So many records start together that linking them all is out of reach.
    #[error("the tie rule `all` makes {0} circle links, and the limit is {max}; use finer times, or the rule `chain`", max = limits::LINKS)]
    TooManyLinks(u64),
    /// The aggregated graph has hubs that put common neighbours out of reach.
    #[error("the contact graph has {0} two-paths, and the limit is {max}; use a shorter window", max = limits::TWO_PATHS)]
    TooManyTwoPaths(u64),
    /// The [`Monitor`](tieflow_stats::Monitor) stopped the analysis.
    #[error("interrupted")]
    Cancelled,
}
