//! A panel at one time, and the changes that it can make.

use crate::{Changed, Panel, Spell, TieValue, TimedChange, Wave};

/// Why a change cannot have happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ImpossibleChange {
    #[error("there is no such variable, actor or alter")]
    OutOfRange,
    #[error("a tie cannot lead from an actor to itself")]
    Loop,
    #[error("it changes nothing, as the value is {0} already")]
    Same(i32),
    #[error("the score goes from {from} to {to}, and changes by one at a time; list each step")]
    Jump { from: i32, to: i32 },
    #[error("the value is structural, and so cannot change")]
    Structural,
}

/// A panel's networks and behaviours at one time.
#[derive(Clone, Debug)]
pub struct Moment {
    /// Each network.
    pub networks: Vec<Wave>,
    /// Each behaviour's scores.
    pub behaviors: Vec<Vec<Option<i32>>>,
}

impl Panel {
    /// One wave, counted from 0.
    ///
    /// # Panics
    /// If a network or behaviour does not have it.
    pub fn moment(&self, wave: usize) -> Moment {
        Moment {
            networks: self.networks.iter().map(|x| x.waves[wave].clone()).collect(),
            behaviors: self.behaviors.iter().map(|z| z.waves[wave].clone()).collect(),
        }
    }

    /// Makes a change in one of its moments. Someone who has joined during the period need not have
    /// come with the ties of the wave before, so a change of one of those is not held against it.
    pub fn replay(
        &self,
        moment: &mut Moment,
        change: &TimedChange,
    ) -> Result<(), ImpossibleChange> {
        let this_period = (change.time.ceil() - 1.0)..=change.time;
        let has_joined = |spells: &[Spell], node: usize| {
            spells
                .iter()
                .any(|own| own.actor == node && own.from > 1.0 && this_period.contains(&own.from))
        };
        match (moment.apply(change), change.value) {
            (Err(cause @ ImpossibleChange::Same(_)), Changed::Tie { network, alter, .. }) => {
                let x = &self.networks[network];
                let alters =
                    if x.nodes.is_some() { self.spells_of_nodes(&x.name) } else { &self.spells };
                let is_excused =
                    has_joined(&self.spells, change.actor) || has_joined(alters, alter);
                is_excused.then_some(()).ok_or(cause)
            }
            (outcome, _) => outcome.map(drop),
        }
    }
}

impl Moment {
    /// Makes a change, and returns whether the value rose. A missing score is taken to.
    pub fn apply(&mut self, change: &TimedChange) -> Result<bool, ImpossibleChange> {
        use ImpossibleChange::{Jump, Loop, OutOfRange, Same, Structural};
        let actor = change.actor;
        match change.value {
            Changed::Tie { network, alter, present } => {
                let wave = self.networks.get_mut(network).ok_or(OutOfRange)?;
                if !wave.ties().has_pair(actor, alter) {
                    return Err(OutOfRange);
                }
                match wave.get(actor, alter) {
                    _ if actor == alter && !wave.ties().is_two_mode() => return Err(Loop),
                    TieValue::Structural(_) => return Err(Structural),
                    TieValue::Observed(old) if old == present => return Err(Same(old.into())),
                    _ => wave.set(actor, alter, TieValue::Observed(present)),
                }
                Ok(present)
            }
            Changed::Score { behavior, score: to } => {
                let scores = self.behaviors.get_mut(behavior).ok_or(OutOfRange)?;
                let score =
                    scores.get_mut(actor).ok_or(OutOfRange)?.get_or_insert(to.saturating_sub(1));
                match score.abs_diff(to) {
                    0 => Err(Same(to)),
                    1 => Ok(std::mem::replace(score, to) < to),
                    _ => Err(Jump { from: *score, to }),
                }
            }
        }
    }
}
