//! Actors who join and leave (Huisman and Snijders 2003).

use tieflow_graph::Panel;

use super::DataError;
use crate::limits;

/// Each actor's spells, in order and on a scale where wave `m`, counted from 0, is at time `m`.
pub(super) struct Presence(Vec<Vec<[f64; 2]>>);

/// An actor joins or leaves during a period.
#[derive(Clone, Copy)]
pub(crate) struct CompositionChange {
    pub time: f64,
    pub actor: usize,
    pub joins: bool,
}

impl Presence {
    pub fn new(panel: &Panel, periods: usize) -> Result<Self, DataError> {
        let mut spells = vec![Vec::new(); panel.actors.len()];
        for spell in &panel.spells {
            let own = spells.get_mut(spell.actor).ok_or(DataError::SpellActor(spell.actor))?;
            own.push([spell.from - 1.0, spell.to - 1.0]);
        }
        for (own, id) in spells.iter_mut().zip(panel.actors.ids()) {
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
        let partly_absent = spells.iter().filter(|own| own[..] != [[0.0, periods as f64]]).count();
        let alters = panel.networks.iter().map(|x| x.waves[0].ties().alter_count());
        let most = limits::STORED_PAIRS / alters.fold(spells.len(), usize::max);
        if partly_absent > most {
            return Err(DataError::JoinersAndLeavers { found: partly_absent, most });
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

    /// Those who are absent once a period has begun.
    pub fn absent_after(&self, wave: usize) -> Vec<usize> {
        self.without(|from, to| (from..to).contains(&(wave as f64)))
    }

    /// Those who are absent as a period ends, and whose changes in it are therefore not seen.
    pub fn absent_before(&self, wave: usize) -> Vec<usize> {
        self.without(|from, to| from < wave as f64 && wave as f64 <= to)
    }

    /// The joins and leaves within a period, in order and timed from its start.
    pub fn composition_changes(&self, period: usize) -> Vec<CompositionChange> {
        let mut composition_changes = Vec::new();
        for (actor, spells) in self.0.iter().enumerate() {
            for (k, time) in spells.as_flattened().iter().enumerate() {
                composition_changes.push(CompositionChange {
                    time: time - period as f64,
                    actor,
                    joins: k % 2 == 0,
                });
            }
        }
        composition_changes.retain(|change| 0.0 < change.time && change.time < 1.0);
        composition_changes.sort_by(|a, b| a.time.total_cmp(&b.time));
        composition_changes
    }
}
