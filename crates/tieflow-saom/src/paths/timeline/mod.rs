//! A path, kept so that its steps and its state near any actor can be read at any time.

mod levels;
mod steps;
mod ties;

use super::chain::{Step, Time};
use super::evidence::Evidence;
use super::presence::{Span, WHOLE, overlap};
use crate::engine::{Action, Outcome};
use crate::state::State;
pub(super) use levels::Levels;
pub(super) use steps::{Entry, Steps};
pub(super) use ties::{IN, OUT, Spell, Ties, mirror};

/// What one proposal does to the state: it adds to one tie variable or score throughout a span.
#[derive(Clone, Copy)]
pub(super) struct Flip {
    pub variable: usize,
    pub actor: usize,
    /// The other node of a tie, as [`Ties`] numbers it.
    pub other: Option<usize>,
    pub rise: isize,
    pub span: Span,
}

impl Flip {
    /// The nodes whose own ties or score it changes.
    #[inline(always)]
    pub fn nodes(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        [self.actor].into_iter().chain(self.other)
    }

    #[inline(always)]
    pub fn involves(&self, node: usize) -> bool {
        (node == self.actor) | (Some(node) == self.other)
    }

    /// The span without its end, where the proposal may add or remove a step.
    #[inline(always)]
    pub fn inside(&self) -> Span {
        [self.span[0], self.span[1] - 1]
    }
}

pub(super) struct Timeline {
    /// It still has the ties of those who are absent.
    pub start: State,
    pub actors: usize,
    /// By variable.
    pub steps: Vec<Steps>,
    pub ties: Vec<Ties>,
    /// By behaviour.
    pub scores: Vec<Levels>,
}

impl Timeline {
    /// A path's states, without its steps. `expected` is each variable's number of those.
    pub fn new(evidence: &Evidence, start: State, path: &[Step], expected: &[f64]) -> Self {
        let (model, networks) = (evidence.model, start.networks.len());
        let actors = model.group_of(start.period).data.actors;
        let second_modes = start.networks.iter().filter(|ties| ties.is_two_mode());
        let nodes = actors + second_modes.map(|ties| ties.alter_count()).max().unwrap_or(0);
        let ties = start.networks.iter().enumerate().map(|(variable, network)| {
            let is_undirected = model.variables[variable].tie_rule.is_some();
            let mut ties =
                Ties::new(nodes, actors * usize::from(network.is_two_mode()), is_undirected);
            for (actor, alter) in network.ties() {
                let is_mutual = !network.is_two_mode() && network.has_tie(alter, actor);
                let tie = Action { variable, actor, outcome: Outcome::Toggle(alter) };
                let pair = [actor, ties.first_alter + alter];
                if !evidence.period.has_absences() {
                    if !is_mutual || actor < alter {
                        ties.add(pair, WHOLE, if is_mutual { OUT | IN } else { OUT });
                    }
                } else if !is_undirected || actor < alter {
                    let windows = evidence.windows(tie).filter(|window| window.has_start);
                    windows.for_each(|window| ties.flip(pair, window.span));
                }
            }
            ties
        });
        let scores = start.variables.behaviors.iter().zip(&expected[networks..]);
        let scores = scores.map(|((_, scale), &expected)| {
            let values = start.attributes[scale.index].values.iter();
            Levels::new(values.map(|&value| scale.level(value) as u16).collect(), expected / 2.0)
        });
        let steps = model.variables.iter().zip(expected);
        let steps = steps.map(|(own, &count)| Steps::new(actors, count, own.tie_rule.is_some()));
        let (steps, ties, scores) = (steps.collect(), ties.collect(), scores.collect());
        let mut timeline = Self { start, actors, steps, ties, scores };
        for &Step { time, action } in path.iter().filter(|step| step.action.is_change()) {
            let span = [time, evidence.window(action, time)[1]];
            timeline.apply(&timeline.flip(action, span));
        }
        timeline
    }

    /// What making a change at the start of a span, and undoing it at the end, does.
    #[inline]
    pub fn flip(&self, change: Action, span: Span) -> Flip {
        let Action { variable, actor, .. } = change;
        let other = change.alter().map(|alter| self.ties[variable].first_alter + alter);
        let rise = other.map_or(change.rise(), |other| {
            1 - 2 * (self.ties[variable].relation([actor, other], span[1]) & OUT) as isize
        });
        Flip { variable, actor, other, rise, span }
    }

    pub fn apply(&mut self, &Flip { variable, actor, other, rise, span }: &Flip) {
        match other {
            Some(other) => self.ties[variable].flip([actor, other], span),
            None => self.scores[variable - self.ties.len()].raise(actor, span, rise),
        }
    }

    /// The first step after a time, with its variable.
    #[inline]
    pub fn next_after(&self, time: Time) -> Option<(usize, Entry)> {
        let firsts =
            self.steps.iter().enumerate().filter_map(|(v, own)| Some((v, own.after(time)?)));
        firsts.min_by_key(|(_, entry)| entry.time)
    }

    #[inline]
    pub fn has_step_at(&self, time: Time) -> bool {
        self.steps.iter().any(|steps| steps.has_one_at(time))
    }

    /// Visits the senders of a flipped tie or the owner of a flipped score, or else `admirers` of
    /// theirs, each with the part of the flip's span in which it is one.
    #[inline]
    pub fn followers(&self, flip: &Flip, admirers: bool, visit: &mut impl FnMut(usize, Span)) {
        let span = flip.inside();
        if !admirers {
            let other = flip.other.filter(|_| self.steps[flip.variable].is_undirected);
            return other.into_iter().chain([flip.actor]).for_each(|actor| visit(actor, span));
        }
        for ties in &self.ties {
            ties.select(
                flip.actor,
                |spell| spell.relation() & IN != 0,
                |spell| {
                    overlap(span, spell.span).into_iter().for_each(|own| visit(spell.other(), own))
                },
            );
        }
    }

    /// Visits a node and those within `radius` ties of it in any network, each with the part of a
    /// span in which that holds. One may be visited more than once.
    pub fn around(
        &self,
        node: usize,
        radius: usize,
        span: Span,
        visit: &mut impl FnMut(usize, Span),
    ) {
        visit(node, span);
        for ties in self.ties.iter().filter(|_| radius > 0) {
            let overlaps = |spell: Spell| (spell.span[0] < span[1]) & (span[0] < spell.span[1]);
            ties.select(node, overlaps, |spell| match overlap(span, spell.span) {
                Some(part) if radius == 1 => visit(spell.other(), part),
                Some(part) => self.around(spell.other(), radius - 1, part, visit),
                None => {}
            });
        }
    }
}
