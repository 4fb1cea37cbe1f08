//! Why input was refused, and why a part of a fit has no estimate.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use tieflow_graph::Setting;

use crate::limits;

/// Input that cannot be fitted or simulated.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The times are not in the unit that was given.
    #[error(
        "read in this unit, the times run from {first:e} to {last:e} seconds, and the limits are {:e} seconds and a span of {} days; {:#} gives the unit",
        limits::SECONDS,
        limits::DAYS,
        Setting::named("time_unit")
    )]
    Times {
        /// The first time, in seconds.
        first: f64,
        /// The last.
        last: f64,
    },
    /// The times leave their unit, or the extent of the record, open.
    #[error(transparent)]
    Record(#[from] tieflow_graph::TimeError),
    /// A parameter is impossible.
    #[error("{name} is {value}, and must be {range}")]
    Parameter {
        /// Which.
        name: &'static str,
        /// What it is.
        value: f64,
        /// What it may be.
        range: String,
    },
    /// The network would be too large.
    #[error(
        "the simulation would pass the limit of {} edges; use fewer nodes or days, a larger lambda or a smaller beta",
        limits::SIMULATED_EDGES
    )]
    TooManyEdges,
    /// A forecast has no past.
    #[error("there are no edges before the cut")]
    NoPast,
    /// A forecast has no horizon.
    #[error(
        "there are no edges after the cut; {:#} forecasts so many days past the end of the record",
        Setting::named("horizon")
    )]
    NoFuture,
    /// Nothing is known of the time just before the cut.
    #[error(
        "the record ends before the cut; leave out {:#} to forecast from its end, or give {:#} if it was observed for longer",
        Setting::named("cut"),
        Setting::named("observed_until")
    )]
    CutAfterEnd,
    /// A forecast reaches too far.
    #[error(
        "a forecast may cover {} times the record before the cut, and {} edges; give a shorter {:#} or a later {:#}",
        limits::HORIZON,
        limits::SIMULATED_EDGES,
        Setting::named("horizon"),
        Setting::named("cut")
    )]
    TooLongAHorizon,
    /// Observation is said to have ended before the last row.
    #[error(
        "there are rows after {:#}; {:#} leaves them out",
        Setting::named("observed_until"),
        Setting::named("to")
    )]
    RowsAfterEnd,
    /// A simulation needs parameters that the data do not give.
    #[error("lifetimes and gaps are not estimable: {0}")]
    NoParameters(Reason),
    /// The [`Monitor`](tieflow_stats::Monitor) stopped the work.
    #[error("the computation was cancelled")]
    Cancelled,
}

impl From<tieflow_stats::Cancelled> for Error {
    fn from(_: tieflow_stats::Cancelled) -> Self {
        Self::Cancelled
    }
}

impl Error {
    pub(crate) fn unless(
        is_valid: bool,
        name: &'static str,
        value: f64,
        range: impl Into<String>,
    ) -> Result<(), Self> {
        if is_valid && value.is_finite() {
            return Ok(());
        }
        Err(Self::Parameter { name, value, range: range.into() })
    }

    pub(crate) fn unless_within(
        name: &'static str,
        count: usize,
        range: RangeInclusive<usize>,
    ) -> Result<(), Self> {
        let words = format!("from {} to {}", range.start(), range.end());
        Self::unless(range.contains(&count), name, count as f64, words)
    }
}

/// Why something is not estimable. It is serialised as its message.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error, JsonSchema)]
#[schemars(with = "String", inline)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Reason {
    #[error("too few {what}: there are {found}, and {needed} are needed")]
    TooFew { what: &'static str, found: usize, needed: usize },
    #[error("all edges have the same time")]
    OneTime,
    #[error("no node made edges at two different times")]
    NoSpan,
    #[error("every node acted in the last tenth of the record")]
    NoDeaths,
    #[error("all nodes have the same count")]
    OneValue,
    #[error("no edge closes a triangle")]
    NoTriangle,
    #[error("the likelihood is highest on the boundary of {0}")]
    Boundary(&'static str),
    #[error("the likelihood is flat in {0}")]
    Flat(&'static str),
    #[error("the search found no maximum")]
    NoMaximum,
    #[error("counting common friends would take over {:e} look-ups", limits::CLOSING_LOOK_UPS)]
    TooDense,
}

impl Reason {
    pub(crate) fn if_too_few(what: &'static str, found: usize) -> Result<(), Self> {
        let needed = limits::FEWEST;
        if found < needed { Err(Self::TooFew { what, found, needed }) } else { Ok(()) }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// An estimate, or why there is none.
pub type Estimate<T> = Result<T, Reason>;

/// An [`Estimate`] as it is serialised.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(crate) enum OrReason<T> {
    Estimate(T),
    Reason(NotEstimable),
}

/// A part of a fit that the data do not allow.
#[derive(Serialize, JsonSchema)]
pub(crate) struct NotEstimable {
    /// Why.
    not_estimable: Reason,
}

/// Serialises an estimate as itself, or as `{"not_estimable": reason}`.
pub(crate) fn or_reason<T: Serialize, S: Serializer>(
    estimate: &Estimate<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match *estimate {
        Ok(ref value) => OrReason::Estimate(value),
        Err(not_estimable) => OrReason::Reason(NotEstimable { not_estimable }),
    }
    .serialize(serializer)
}
