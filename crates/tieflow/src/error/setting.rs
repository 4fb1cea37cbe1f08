//! Faults of a command's settings.

use std::ops::RangeInclusive;

use tieflow_graph::Setting;

/// A setting is out of range, or does not go with another.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum SettingError {
    #[error("invalid value '{value}' for '{setting}': {reason}")]
    Invalid { setting: Setting, value: String, reason: String },
    #[error("{:#} needs {:#}", .0[0], .0[1])]
    Needs(Box<[Setting; 2]>),
    #[error("{:#} needs {:#} or {:#}", .0[0], .0[1], .0[2])]
    NeedsEither(Box<[Setting; 3]>),
    #[error("give {:#} or {:#}", .0[0], .0[1])]
    Either(Box<[Setting; 2]>),
    #[error("{:#} cannot be used with {:#}", .0[0], .0[1])]
    Conflict(Box<[Setting; 2]>),
    #[error("give all of {:#}, {:#} and {:#}, or none", .0[0], .0[1], .0[2])]
    AllOrNone(Box<[Setting; 3]>),
    #[error("give {setting:#} once for each fit: {needed} times, not {given}")]
    ForEachFit { setting: Setting, given: usize, needed: usize },
    #[error("{0:#} is only for {1}")]
    OnlyFor(Setting, &'static str),
    #[error("a table needs at least one fit")]
    NoFits,
    #[error("{0}: {1}")]
    Unsuited(Setting, Box<tieflow_saom::Error>),
}

impl SettingError {
    pub(crate) fn invalid(name: &str, value: impl ToString, reason: String) -> Self {
        let setting = Setting { name: name.to_owned().into(), value: None };
        Self::Invalid { setting, value: value.to_string(), reason }
    }

    pub(crate) fn needs(name: &'static str, other: Setting) -> Self {
        Self::Needs([Setting::named(name), other].into())
    }

    /// Refuses a count outside its range.
    pub(crate) fn check(
        name: &str,
        count: usize,
        range: RangeInclusive<usize>,
    ) -> Result<(), Self> {
        let reason = || format!("expected {} to {}", range.start(), range.end());
        range.contains(&count).then_some(()).ok_or_else(|| Self::invalid(name, count, reason()))
    }
}
