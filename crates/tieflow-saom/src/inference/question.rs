//! What decompositions, choices and scenarios share: the names that they are given, and their faults.

use std::ops::Range;

use tieflow_graph::{Panel, Setting, Suggestion};

use crate::model::Model;
use crate::terms::Parameter;

/// A question that cannot be put to a fit.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum QuestionError {
    #[error("{:#}: `{name}` is not {needed} of the model{nearest}", Setting::named(setting))]
    Unknown { setting: &'static str, name: String, needed: &'static str, nearest: Suggestion },
    #[error("{:#}: `{text}` {why}", Setting::named(setting))]
    Unsuited { setting: &'static str, text: String, why: String },
    #[error("{:#} needs {:#}", Setting::named(.0[0]), Setting::named(.0[1]))]
    Needs([&'static str; 2]),
    #[error("a decomposition needs a network and a behaviour")]
    NoPair,
    #[error(
        "no effect joins {network} to {behavior}, so there is no selection or influence; add some, or name them with {:#} and {:#}",
        Setting::named("selection"),
        Setting::named("influence")
    )]
    NoMechanism { network: String, behavior: String },
    #[error(
        "the model has several networks or behaviours; say which two the named effects join, with {:#} and {:#}",
        Setting::named("network"),
        Setting::named("behavior")
    )]
    SeveralPairs,
    #[error(
        "`{behavior}` has no autocorrelation on `{network}`: no period ends with both a tie and a difference among those who have a score"
    )]
    NoAutocorrelation { network: String, behavior: String },
    #[error(
        "these actors have {count} options, and at most {most} can be listed; name fewer, or one {:#} or {:#}",
        Setting::named("period"),
        Setting::named("variable"),
        most = crate::limits::LISTED_OPTIONS[1]
    )]
    TooManyOptions { count: usize },
    #[error(
        "nothing is changed; give {:#} or {:#}",
        Setting::named("set"),
        Setting::named("parameter")
    )]
    NoChange,
    #[error("no actor who is present at the start of a period is among those to change")]
    Nobody,
}

impl QuestionError {
    pub(super) fn unknown(
        setting: &'static str,
        name: &str,
        needed: &'static str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let nearest = Suggestion::nearest(name, known);
        Self::Unknown { setting, name: name.into(), needed, nearest }
    }

    pub(super) fn unsuited(setting: &'static str, text: &str, why: impl Into<String>) -> Self {
        Self::Unsuited { setting, text: text.into(), why: why.into() }
    }
}

/// All periods, or the one with this number from 1.
pub(super) fn periods(model: &Model, number: Option<usize>) -> Result<Range<usize>, QuestionError> {
    let count = model.period_count();
    match number {
        None => Ok(0..count),
        Some(number) if (1..=count).contains(&number) => Ok(number - 1..number),
        Some(number) => {
            let why = format!("is no period: they are numbered 1 to {count}");
            Err(QuestionError::unsuited("period", &number.to_string(), why))
        }
    }
}

/// The dependent variables in a range, or the one of them with this name.
pub(super) fn variables(
    model: &Model,
    among: Range<usize>,
    name: Option<&str>,
    [setting, needed]: [&'static str; 2],
) -> Result<Range<usize>, QuestionError> {
    let Some(name) = name else { return Ok(among) };
    let names = model.variables[among.clone()].iter().map(|variable| &variable.name);
    let place = names.clone().position(|own| own == name).map(|place| among.start + place);
    place.map(|v| v..v + 1).ok_or_else(|| QuestionError::unknown(setting, name, needed, names))
}

/// For each group, the places of those of its actors who have one of these ids, ascending.
pub(super) fn actors(panels: &[Panel], ids: &[String]) -> Result<Vec<Vec<usize>>, QuestionError> {
    let is_unknown = |id: &&String| panels.iter().all(|panel| panel.actors.position(id).is_none());
    if let Some(id) = ids.iter().find(is_unknown) {
        let known = panels.iter().flat_map(|panel| panel.actors.ids());
        return Err(QuestionError::unknown("actor", id, "an actor", known));
    }
    let of_group = |panel: &Panel| {
        let mut places: Vec<_> = ids.iter().filter_map(|id| panel.actors.position(id)).collect();
        places.sort_unstable();
        places.dedup();
        places
    };
    Ok(panels.iter().map(of_group).collect())
}

/// The place of a parameter. Its variable, and its effect's brackets, are needed only to tell it
/// from another.
pub(super) fn parameter(
    model: &Model,
    text: &str,
    setting: &'static str,
) -> Result<usize, QuestionError> {
    let (named, all, text) = (Parameter::parse(text, ""), model.parameters(), text.trim());
    let matching = |is_meant: &dyn Fn(&Parameter) -> bool| -> Vec<_> {
        let is_of_variable = |own: &Parameter| ["", own.variable()].contains(&named.variable());
        let suits = |own: &Parameter| is_of_variable(own) && !own.is_statistic() && is_meant(own);
        (0..all.len()).filter(|&k| suits(&all[k])).collect()
    };
    let has_bare_name = |own: &Parameter| {
        let names = own.effect().into_iter().flat_map(|effect| effect.definitions());
        own.function() == named.function() && names.map(|d| d.name).eq([named.name().as_str()])
    };
    let exact = Some(matching(&|own| own.is_like(&named))).filter(|found| !found.is_empty());
    match exact.unwrap_or_else(|| matching(&has_bare_name))[..] {
        [only] => Ok(only),
        [] => {
            let known = all.iter().flat_map(|own| [own.label(), own.to_string()]);
            Err(QuestionError::unknown(setting, text, "a parameter", known))
        }
        [first, second, ..] => {
            let why = format!("may be `{}` or `{}`; write it in full", all[first], all[second]);
            Err(QuestionError::unsuited(setting, text, why))
        }
    }
}
