//! What a reader of any result must know about the data.

use std::collections::HashSet;

use tieflow_graph::{Panel, TieValue, Wave};

use super::check::period_count;
use super::composition::Presence;

/// A note names at most this many actors.
const MOST_NAMED: usize = 20;

/// The readers' notes, and any on absent actors. One that only some groups have names them.
pub(crate) fn notes_of<'a>(panels: impl IntoIterator<Item = &'a Panel>) -> Vec<String> {
    let own =
        |panel: &Panel| panel.notes.iter().cloned().chain(changes_while_absent(panel)).collect();
    let groups: Vec<(&str, Vec<String>)> =
        panels.into_iter().map(|panel| (panel.group.as_str(), own(panel))).collect();
    let mut seen = HashSet::new();
    let distinct = groups.iter().flat_map(|(_, notes)| notes).filter(|note| seen.insert(*note));
    let attribute = |note: &String| {
        let having = groups.iter().filter(|(_, notes)| notes.contains(note));
        match having.map(|&(name, _)| name).collect::<Vec<_>>() {
            all if all.len() == groups.len() => note.clone(),
            some => format!("In {}: {note}", some.join(", ")),
        }
    };
    distinct.map(attribute).collect()
}

/// Names those whose ties or scores change by a wave at which they are absent.
fn changes_while_absent(panel: &Panel) -> Option<String> {
    let periods = (!panel.spells.is_empty()).then(|| period_count(panel).ok())??;
    let presence = Presence::new(panel, periods).ok()?;
    let behaviors: Vec<_> = panel.real_behaviors().collect();
    let mut found = Vec::new();
    for wave in 1..=periods {
        let absent_before = presence.absent_at(wave - 1);
        for actor in presence.absent_at(wave) {
            let was_absent = absent_before.binary_search(&actor).is_ok();
            let mut ties = panel.networks.iter().map(|x| &x.waves[wave - 1..]);
            let mut scores = behaviors.iter().map(|z| {
                Option::zip(
                    z.waves[..wave].iter().rev().find_map(|w| w[actor]),
                    z.waves[wave][actor],
                )
            });
            if ties.any(|waves| ties_change(&waves[0], &waves[1], actor, was_absent))
                || scores.any(|two| two.is_some_and(|(before, after)| before != after))
            {
                found.push((actor, wave + 1));
            }
        }
    }
    found.sort_unstable();
    found.dedup_by_key(|&mut (actor, _)| actor);
    let name =
        |&(actor, wave): &(usize, usize)| format!("`{}` at wave {wave}", panel.actors.ids()[actor]);
    let mut names: Vec<_> = found.iter().take(MOST_NAMED).map(name).collect();
    names.extend(
        (found.len() > MOST_NAMED).then(|| format!("and {} more", found.len() - MOST_NAMED)),
    );
    (!found.is_empty()).then(|| {
        format!(
            "The composition has these actors absent, yet their ties or scores have changed: {}. \
             Those changes are left out. Check the times of joining and leaving.",
            names.join(", ")
        )
    })
}

/// Whether an actor has a new tie or, if it was absent already, has lost only some. To lose them
/// all, or some on leaving, is how absence is usually recorded.
fn ties_change(before: &Wave, after: &Wave, actor: usize, was_absent: bool) -> bool {
    let own = |wave: &Wave| -> Vec<_> {
        let ties = wave.ties();
        let incoming =
            (!ties.is_two_mode()).then(|| ties.incoming(actor).iter().map(|i| (i, actor)));
        ties.outgoing(actor)
            .iter()
            .map(|j| (actor, j))
            .chain(incoming.into_iter().flatten())
            .collect()
    };
    let (old, new) = (own(before), own(after));
    let is_new = |&(i, j): &(usize, usize)| {
        after.get(i, j) == TieValue::Observed(true) && !before.ties().has_tie(i, j)
    };
    let is_lost = |&(i, j): &(usize, usize)| after.get(i, j) == TieValue::Observed(false);
    new.iter().any(is_new) || was_absent && !new.is_empty() && old.iter().any(is_lost)
}
