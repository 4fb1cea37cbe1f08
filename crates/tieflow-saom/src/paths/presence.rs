//! When each actor and node is present in a period.

use std::collections::BTreeMap;

use super::chain::{END, Time, composition_time};
use crate::data::Period;
use crate::state::{Event, State};

/// The times after the first, up to and including the second.
pub(super) type Span = [Time; 2];
pub(super) const WHOLE: Span = [0, END];

#[inline(always)]
pub(super) fn covers([from, to]: Span, time: Time) -> bool {
    (from < time) & (time <= to)
}

#[inline(always)]
pub(super) fn overlap(one: Span, other: Span) -> Option<Span> {
    Some([one[0].max(other[0]), one[1].min(other[1])]).filter(|[from, to]| from < to)
}

/// A span in which a value changes only by steps.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub span: Span,
    /// Whether it begins with the value that the period starts with, and not without a tie.
    pub has_start: bool,
}

/// A stretch in which nobody joins or leaves.
pub(super) struct Epoch {
    pub from: Time,
    pub absent: Vec<usize>,
    pub absent_nodes: Vec<(usize, usize)>,
}

pub(super) struct Presence {
    /// Those of the actors who are ever absent and, after their networks, of such nodes.
    spells: BTreeMap<(Option<usize>, usize), Vec<Span>>,
    pub epochs: Vec<Epoch>,
    /// Whether the absent keep their ties, and can be chosen.
    pub is_passive: bool,
}

impl Presence {
    pub fn new(period: &Period) -> Self {
        let epoch = |from, state: &State| Epoch {
            from,
            absent: state.absent.clone(),
            absent_nodes: state.absent_nodes.clone(),
        };
        let start = &period.start;
        let nodes = start.absent_nodes.iter().map(|&(x, node)| (Some(x), node));
        let absent = start.absent.iter().map(|&actor| (None, actor)).chain(nodes);
        let mut spells: BTreeMap<_, _> = absent.map(|key| (key, Vec::new())).collect();
        let (mut epochs, mut state) = (vec![epoch(0, start)], None);
        for change in period.composition_changes.iter().filter(|own| own.event != Event::SetBack) {
            let (time, state) =
                (composition_time(change), state.get_or_insert_with(|| start.clone()));
            let own = spells.entry((change.network, change.node)).or_insert_with(|| vec![WHOLE]);
            match (change.event, own.last_mut()) {
                (Event::Leave, Some(last)) => last[1] = time,
                _ => own.push([time, END]),
            }
            state.change_composition(*change, start);
            epochs.push(epoch(time, state));
        }
        Self { spells, epochs, is_passive: start.absent_are_passive }
    }

    /// The spells of an actor or, given its network, of a node.
    #[inline]
    pub fn spells(&self, network: Option<usize>, node: usize) -> &[Span] {
        self.spells.get(&(network, node)).map_or(&[WHOLE], |own| own)
    }

    #[inline]
    pub fn has_actor(&self, actor: usize, time: Time) -> bool {
        self.spells(None, actor).iter().any(|&spell| covers(spell, time))
    }

    /// The number of the epoch that a time is in.
    #[inline]
    pub fn epoch(&self, time: Time) -> usize {
        self.epochs[1..].partition_point(|epoch| epoch.from < time)
    }

    /// The windows of a tie variable of network `x`.
    pub fn of_tie(&self, period: &Period, x: usize, [actor, alter]: [usize; 2]) -> Vec<Window> {
        let two_mode = period.start.networks[x].is_two_mode().then_some(x);
        let (own, others) = (self.spells(None, actor), self.spells(two_mode, alter));
        if !self.is_passive {
            let both =
                own.iter().flat_map(|&own| others.iter().filter_map(move |&o| overlap(own, o)));
            return both.map(|span| Window { span, has_start: true }).collect();
        }
        // Even a passive leaver loses its ties, and a joiner gets back those that it started with.
        let mut windows = vec![Window { span: WHOLE, has_start: true }];
        for (change, Epoch { from, .. }) in period.composition_changes.iter().zip(&self.epochs[1..])
        {
            let is_own =
                [(None, actor), (two_mode, alter)].contains(&(change.network, change.node));
            let is_there = |spells: &[Span]| spells.iter().any(|&spell| covers(spell, from + 1));
            let has_start = change.event == Event::Join
                && period.start.networks[x].has_tie(actor, alter)
                && is_there(own)
                && is_there(others);
            if is_own && (has_start || change.event == Event::Leave) {
                windows.last_mut().into_iter().for_each(|last| last.span[1] = *from);
                windows.push(Window { span: [*from, END], has_start });
            }
        }
        windows.retain(|window| window.span[0] < window.span[1]);
        windows
    }

    /// Whether somebody who joins or leaves may get a tie variable's starting value a second time.
    pub fn restores(&self, period: &Period, x: usize, [actor, alter]: [usize; 2]) -> bool {
        let two_mode = period.start.networks[x].is_two_mode().then_some(x);
        let joins = |spells: &[Span]| spells.iter().any(|spell| spell[0] > 0);
        match self.is_passive {
            true => joins(self.spells(None, actor)) || joins(self.spells(two_mode, alter)),
            false => self.of_tie(period, x, [actor, alter]).len() > 1,
        }
    }
}
