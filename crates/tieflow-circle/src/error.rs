//! Why contacts were refused.

use tieflow_graph::Setting;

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
    /// The data do not show the longest pause within a record.
    #[error(
        "a pair's contacts come {0} or more apart, and the data do not show which of them are one talk; give the longest pause within one with {step:#}, in the unit of the times",
        step = Setting::named("step")
    )]
    UnclearStep(f64),
    /// A permutation test has too many shuffles.
    #[error("{name:#} is {0}, and must be at most {max}", name = Setting::named("shuffles"), max = limits::SHUFFLES)]
    TooManyShuffles(usize),
    /// A prediction has no earlier day.
    #[error("a prediction needs two days, and the contacts are all on one")]
    OneDay,
    /// The times leave the window or the days open.
    #[error(transparent)]
    Time(#[from] tieflow_graph::TimeError),
    /// So many records start together that linking them all is out of reach.
    #[error(
        "the tie rule `all` makes about {links}{which} circle links, and the limit is {limit}; use finer times, or `{}`",
        Setting::text("ties", "chain")
    )]
    TooManyLinks {
        /// How many.
        links: u64,
        /// Which of them count.
        which: &'static str,
        /// The most that are allowed.
        limit: u64,
    },
    /// The aggregated graph has hubs that put common neighbours out of reach.
    #[error("the contact graph has {0} two-paths, and the limit is {max}; use a shorter window", max = limits::TWO_PATHS)]
    TooManyTwoPaths(u64),
    /// The [`Monitor`](tieflow_stats::Monitor) stopped the analysis.
    #[error("interrupted")]
    Cancelled,
}

impl From<tieflow_stats::Cancelled> for Error {
    fn from(_: tieflow_stats::Cancelled) -> Self {
        Self::Cancelled
    }
}
