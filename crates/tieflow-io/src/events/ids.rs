//! Ids that are not one node each: two spellings of one, a list of several, or a mark for nobody.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::EventLog;
use unicode_normalization::UnicodeNormalization;

use super::EventFormat;
use crate::cell::is_missing;
use crate::error::{Ambiguity, Cause};

/// What people write where they have no one person to name.
const PLACEHOLDERS: [&str; 22] = [
    "unknown",
    "unk",
    "unidentified",
    "undefined",
    "undisclosed",
    "none",
    "nobody",
    "nil",
    "n.a",
    "missing",
    "blank",
    "anonymous",
    "anon",
    "withheld",
    "private",
    "hidden",
    "restricted",
    "deleted",
    "other",
    "others",
    "all",
    "everyone",
];
/// Words that leave a placeholder one, as in `unknown number`.
const NOUNS: [&str; 8] =
    ["number", "caller", "user", "sender", "recipient", "recipients", "id", "person"];
const SEPARATORS: [&str; 8] = [";", "|", ",", " and ", "&", "/", "+", " "];

/// What ids are that differ only in letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum IdCase {
    /// Different nodes.
    Keep,
    /// One node, whose id is in lower case.
    Ignore,
}

impl FromStr for IdCase {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match &*text.to_lowercase() {
            "keep" => Ok(Self::Keep),
            "ignore" => Ok(Self::Ignore),
            _ => Err("expected `keep` or `ignore`"),
        }
    }
}

/// An id without its letter case, the width of its letters, or a last full stop.
pub(super) fn caseless(id: &str) -> String {
    id.strip_suffix('.').unwrap_or(id).nfkc().collect::<String>().to_lowercase()
}

fn ids_alike(log: &EventLog) -> Option<Ambiguity> {
    let mut seen = HashMap::new();
    let mut words = log.ids().iter().filter(|_| !log.has_integer_ids());
    words.find_map(|id| {
        Some(Ambiguity::IdCase([seen.insert(caseless(id), id)?.clone(), id.clone()]))
    })
}

/// What ids are such as `-`, `unknown` or -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum UnknownIds {
    /// Nodes like any other.
    Keep,
    /// No nodes: their rows are left out, as are those with a blank id.
    Drop,
}

impl FromStr for UnknownIds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match &*text.to_lowercase() {
            "keep" => Ok(Self::Keep),
            "drop" => Ok(Self::Drop),
            _ => Err("expected `keep` or `drop`"),
        }
    }
}

/// Splits lists and drops placeholders, where the format says so.
pub(super) fn settle(mut log: EventLog, format: &EventFormat) -> Result<EventLog, Cause> {
    if let Some(separator) =
        format.id_separator.as_deref().filter(|s| !s.is_empty() && !s.eq_ignore_ascii_case("none"))
    {
        let ids: Vec<_> = log.ids().iter().map(|id| parts(id, separator)).collect();
        log = log.with_ids(&ids)?;
    }
    if format.unknown_ids == Some(UnknownIds::Drop) {
        let rows = log.rows().count();
        // Numbers show as codes only once the words among them have gone.
        for _ in 0..2 {
            let unknown: HashSet<_> = placeholders(&log).into_iter().collect();
            if !unknown.is_empty() {
                let known = |id| if unknown.contains(id) { vec![] } else { vec![id] };
                log = log
                    .with_ids(&log.ids().iter().map(|id| known(id.as_str())).collect::<Vec<_>>())?;
            }
        }
        let dropped = rows - log.rows().count();
        log.notes
            .extend((dropped > 0).then(|| format!("rows with an unknown id: {dropped} left out")));
    }
    Ok(log)
}

/// What the ids leave open, and the format does not settle.
pub(super) fn ambiguity(log: &EventLog, format: &EventFormat) -> Option<Ambiguity> {
    let unknown = || Some(Ambiguity::Placeholder(placeholders(log).first()?.to_string()));
    (format.id_separator.is_none().then(|| list(log)).flatten())
        .or_else(|| format.unknown_ids.is_none().then(unknown)?)
        .or_else(|| format.id_case.is_none().then(|| ids_alike(log))?)
}

/// What is between the brackets of a list as Python, R or SQL writes one.
fn bracketed(cell: &str) -> Option<&str> {
    let brackets = [("[", "]"), ("{", "}"), ("c(", ")"), ("list(", ")"), ("('", ")"), ("(\"", ")")];
    brackets.iter().find_map(|(open, close)| cell.strip_prefix(open)?.strip_suffix(close))
}

/// The ids in a cell, which a program may have written as `['ann', 'bo']` or `c("ann", "bo")`.
fn parts<'a>(cell: &'a str, separator: &str) -> Vec<&'a str> {
    let list = bracketed(cell);
    let marks: &[char] = if list.is_some() { &[' ', '\'', '"'] } else { &[' '] };
    let parts = list.unwrap_or(cell).split(separator).map(|part| part.trim_matches(marks));
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { vec![""] } else { parts }
}

fn list(log: &EventLog) -> Option<Ambiguity> {
    let words = log.ids().iter().filter(|_| !log.has_integer_ids());
    let divided: Vec<_> = words.filter(|id| SEPARATORS.iter().any(|s| id.contains(s))).collect();
    let known: HashSet<_> =
        log.ids().iter().take_while(|_| !divided.is_empty()).map(String::as_str).collect();
    let is_list = |id: &str, separator: &str| {
        let parts = parts(id, separator);
        let is_id = |part: &&str| known.contains(part) || part.contains('@');
        // A name may have a comma or a blank in it, as `Lee, Ann` has.
        parts.len() > 1
            && match separator {
                ";" | "|" => true,
                "," if bracketed(id).is_some() => true,
                "," | " and " if !id.contains('@') => parts.iter().any(is_id),
                "," => parts.iter().filter(|part| is_id(part)).count() > 1,
                _ => parts.iter().all(is_id),
            }
    };
    SEPARATORS.into_iter().find_map(|separator| {
        let id = divided.iter().find(|id| is_list(id, separator))?;
        Some(Ambiguity::SeveralIds { id: id.to_string(), separator })
    })
}

fn placeholders(log: &EventLog) -> Vec<&str> {
    let ids = log.ids().iter().map(String::as_str);
    if !log.has_integer_ids() {
        return ids.filter(|id| is_placeholder(id)).collect();
    }
    // Integers are in order. A code is one of few below zero, or all nines and far above the rest.
    let ids: Vec<_> = ids.collect();
    let negative = ids.partition_point(|id| id.starts_with('-'));
    let mut codes = ids[..negative].to_vec();
    codes.retain(|_| negative <= 3 && ids.len() > 2 * negative);
    if let [_, _, .., next, last] = ids[negative..]
        && last.len() >= 3
        && last.bytes().all(|digit| digit == b'9')
        && next.len() < last.len()
    {
        codes.push(last);
    }
    codes
}

fn is_placeholder(id: &str) -> bool {
    let core = id.trim_matches([
        '-', '\u{2013}', '\u{2014}', '?', '_', '*', '.', ' ', '(', ')', '[', ']', '<', '>',
    ]);
    let is_among =
        |word: &str, list: &[&str]| list.iter().any(|own| own.eq_ignore_ascii_case(word));
    let mut words = core.split([' ', '-', '_']);
    is_missing(core)
        // R writes an empty list so.
        || id == "character(0)"
        || words.next().is_some_and(|word| is_among(word, &PLACEHOLDERS))
            && words.all(|word| is_among(word, &NOUNS))
}
