//! Actors who join and leave (Huisman and Snijders 2003).

use std::collections::BTreeSet;

use tieflow_graph::{Actors, Network, Panel, Spell};

use super::{DataError, VariableError};
use crate::state::{CompositionChange, Event, State};
use crate::terms::AbsentActors;

/// Each actor's or node's spells, in order and on a scale where wave `m`, counted from 0, is at time `m`.
pub(super) struct Presence(Vec<Vec<[f64; 2]>>);

/// When a wave without an actor comes, among the waves with it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Absence {
    Before,
    Between,
    After,
}

impl Presence {
    /// That of the actors.
    pub fn new(panel: &Panel, periods: usize) -> Result<Self, DataError> {
        Self::of(&panel.actors, &panel.spells, periods)
    }

    /// That of the nodes of a two-mode network, if any joins or leaves.
    pub fn of_nodes(panel: &Panel, x: &Network, periods: usize) -> Result<Self, DataError> {
        match (panel.spells_of_nodes(&x.name), &x.nodes) {
            ([], _) => Ok(Self(Vec::new())),
            (spells, Some(nodes)) => Self::of(nodes, spells, periods),
            _ => Err(DataError::variable(&x.name, VariableError::SpellsOfOneMode)),
        }
    }

    fn of(nodes: &Actors, given: &[Spell], periods: usize) -> Result<Self, DataError> {
        let mut spells = vec![Vec::new(); nodes.len()];
        for spell in given {
            let own = spells.get_mut(spell.actor).ok_or(DataError::SpellActor(spell.actor))?;
            own.push([spell.from - 1.0, spell.to - 1.0]);
        }
        for (own, id) in spells.iter_mut().zip(nodes.ids()) {
            if own.is_empty() {
                own.push([0.0, periods as f64]);
            }
            own.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let times = own.as_flattened();
            let in_study = times.iter().all(|time| (0.0..=periods as f64).contains(time));
            if !in_study || !times.is_sorted() || own.windows(2).any(|w| w[0][1] == w[1][0]) {
                return Err(DataError::Spell { actor: id.clone(), waves: periods + 1 });
            }
        }
        Ok(Self(spells))
    }

    fn without(&self, is_present: impl Fn(f64, f64) -> bool) -> Vec<usize> {
        let absent = |&actor: &usize| !self.0[actor].iter().any(|&[from, to]| is_present(from, to));
        (0..self.0.len()).filter(absent).collect()
    }

    pub fn absent_at(&self, wave: usize) -> Vec<usize> {
        self.without(|from, to| (from..=to).contains(&(wave as f64)))
    }

    /// Those of them whose absence is of one kind.
    pub fn absent_as(&self, wave: usize, absence: Absence) -> Vec<usize> {
        let kind = |actor: usize| {
            // The first and the last wave of each spell that has one.
            let seen = self.0[actor].iter().map(|&[from, to]| [from.ceil(), to.floor()]);
            let mut seen = seen.filter(|[first, last]| first <= last);
            match seen.clone().any(|[first, _]| first < wave as f64) {
                false => Absence::Before,
                true if seen.any(|[_, last]| last > wave as f64) => Absence::Between,
                true => Absence::After,
            }
        };
        self.absent_at(wave).into_iter().filter(|&actor| kind(actor) == absence).collect()
    }

    /// Those who are absent once a period has begun.
    pub fn absent_after(&self, wave: usize, part: AbsentActors) -> Vec<usize> {
        match part {
            AbsentActors::Removed => self.without(|from, to| (from..to).contains(&(wave as f64))),
            AbsentActors::Passive => self.absent_at(wave),
        }
    }

    /// Those of whom no simulation has the ties, as they are absent when the period before a wave ends.
    pub fn unseen_at(&self, wave: usize, part: AbsentActors) -> Vec<usize> {
        match part {
            AbsentActors::Removed => {
                self.without(|from, to| from < wave as f64 && wave as f64 <= to)
            }
            AbsentActors::Passive => Vec::new(),
        }
    }

    /// The joins and leaves within a period, timed from its start.
    pub fn changes(&self, period: usize, network: Option<usize>) -> Vec<CompositionChange> {
        let mut changes = Vec::new();
        for (node, spells) in self.0.iter().enumerate() {
            for (k, time) in spells.as_flattened().iter().enumerate() {
                let (time, event) = (time - period as f64, [Event::Join, Event::Leave][k % 2]);
                changes.push(CompositionChange { time, network, node, event });
            }
        }
        changes.retain(|change| 0.0 < change.time && change.time < 1.0);
        changes
    }
}

/// Ends a period in which someone joins or leaves by setting back the passive actors.
pub(super) fn set_back(start: &State, changes: &mut Vec<CompositionChange>) {
    if !start.absent_are_passive || changes.is_empty() {
        return;
    }
    let mut absent: BTreeSet<_> = start.absent.iter().copied().collect();
    for change in changes.iter().filter(|change| change.network.is_none()) {
        match change.event {
            Event::Leave => absent.insert(change.node),
            _ => absent.remove(&change.node),
        };
    }
    let event = Event::SetBack;
    changes.extend(absent.into_iter().map(|node| CompositionChange {
        time: 1.0,
        network: None,
        node,
        event,
    }));
}
