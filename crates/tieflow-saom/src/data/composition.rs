//! Actors who join and leave (Huisman and Snijders 2003).

use tieflow_graph::Panel;

use crate::error::Error;
use crate::limits;

/// Each actor's spells, in order and on a scale where wave `m`, counted from 0, is at time `m`.
pub(super) struct Presence(Vec<Vec<[f64; 2]>>);

/// An actor joins or leaves during a period.
#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub time: f64,
    pub actor: usize,
    pub joins: bool,
}

impl Presence {
    pub fn new(panel: &Panel, periods: usize) -> Result<Self, Error> {
        let mut spells = vec![Vec::new(); panel.actors.len()];
        for spell in &panel.spells {
            let own = spells.get_mut(spell.actor).ok_or(Error::OutOfRange)?;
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
                return Err(Error::Spell { actor: id.clone(), waves: periods + 1 });
            }
        }
        let passers = spells.iter().filter(|own| own[..] != [[0.0, periods as f64]]).count();
        let alters = panel.networks.iter().map(|x| x.waves[0].ties().alter_count());
        let most = limits::STORED_PAIRS / alters.fold(spells.len(), usize::max);
        if passers > most {
            return Err(Error::Passers { found: passers, most });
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

    /// The passages within a period, in order and timed from its start.
    pub fn passages(&self, period: usize) -> Vec<Passage> {
        let mut passages = Vec::new();
        for (actor, spells) in self.0.iter().enumerate() {
            for (k, time) in spells.as_flattened().iter().enumerate() {
                passages.push(Passage { time: time - period as f64, actor, joins: k % 2 == 0 });
            }
        }
        passages.retain(|passage| 0.0 < passage.time && passage.time < 1.0);
        passages.sort_by(|a, b| a.time.total_cmp(&b.time));
        passages
    }
}
