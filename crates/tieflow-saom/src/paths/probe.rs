//! A simulator whose state is brought to any time of a path, as far as one decision reads it.

use super::chain::{END, Time};
use super::presence::{Presence, Span, covers};
use super::reach::{EVERYONE, Reach};
use super::timeline::{Flip, IN, OUT, Timeline};
use crate::engine::{GroupProcess, Simulator};

const NEVER: Span = [0, 0];

/// A tie variable: its network, and its two nodes as the timeline numbers them.
type Tie = (usize, [usize; 2]);

pub(super) struct Probe<'p> {
    pub simulator: Simulator<'p>,
    presence: &'p Presence,
    epoch: usize,
    /// The time that all ties are at, if some decision reads them all. Otherwise each node has its own.
    now: Option<Time>,
    /// For each node, the times for which its ties are right.
    valid: Vec<Span>,
    /// The tie variable that a proposal has toggled, beside the timeline's.
    overlay: Option<Tie>,
    /// Each behaviour's levels in the simulator.
    levels: Vec<Vec<u16>>,
    /// Whether the simulator is to weigh any tie, and so needs its tables kept.
    weighs_ties: bool,
    /// The bits of a node's relations that are read: its ties, or only those that it sends.
    sides: usize,
    near: Vec<usize>,
    row: Vec<u16>,
    /// By node; zero between uses.
    relations: Vec<u8>,
    stale: Vec<[usize; 2]>,
}

impl<'p> Probe<'p> {
    pub fn new(
        process: &'p GroupProcess,
        presence: &'p Presence,
        timeline: &Timeline,
        [reads_all_ties, weighs_ties, is_outward]: [bool; 3],
    ) -> Self {
        let mut simulator = Simulator::new(process, false);
        simulator.start_at(&timeline.start);
        let nodes = timeline.actors + timeline.start.most_nodes();
        Self {
            simulator,
            presence,
            epoch: 0,
            now: reads_all_ties.then_some(1),
            valid: vec![NEVER; nodes],
            overlay: None,
            levels: vec![vec![u16::MAX; timeline.actors]; timeline.scores.len()],
            weighs_ties,
            sides: if is_outward { OUT } else { OUT | IN },
            near: Vec::new(),
            row: vec![0; timeline.actors],
            relations: vec![0; nodes],
            stale: Vec::new(),
        }
    }

    /// Brings all that an actor reads to a time, with a flip if one is given.
    pub fn prepare(
        &mut self,
        timeline: &Timeline,
        (actor, time): (usize, Time),
        reach: &Reach,
        flip: Option<&Flip>,
    ) {
        self.set_epoch(timeline, time);
        let moment = [time - 1, time];
        let tie = flip.and_then(|flip| Some((flip.variable, [flip.actor, flip.other?])));
        let ends = tie.iter().flat_map(|tie| tie.1);
        if let Some(radius) = reach.ties {
            if self.now.is_some() {
                self.seek(timeline, time);
            } else {
                let mut update = |node, _| self.update(timeline, node, time);
                timeline.around(actor, radius, moment, &mut update);
                // A tie that the flip adds makes a neighbour too.
                if radius > 0 && flip.is_some_and(|flip| flip.involves(actor)) {
                    ends.clone().for_each(|end| update(end, moment));
                }
            }
            self.set_overlay(timeline, tie);
        }
        let Some(radius) = reach.scores else { return };
        self.list_near(timeline, (actor, time), reach, ends);
        for (z, levels) in timeline.scores.iter().enumerate() {
            let flip = flip.filter(|flip| flip.variable == timeline.ties.len() + z);
            let (flipped, rise) = flip.map_or((0, 0), |flip| (flip.actor, flip.rise));
            if radius == EVERYONE {
                levels.fill(time, &mut self.row);
                self.row[flipped] = self.row[flipped].wrapping_add_signed(rise as i16);
                (0..self.row.len()).for_each(|actor| self.set_level(z, actor, self.row[actor]));
                continue;
            }
            for k in 0..self.near.len() {
                let node = self.near[k];
                let level = levels.at(node, time) as isize + rise * isize::from(node == flipped);
                self.set_level(z, node, level as u16);
            }
        }
    }

    /// Lists the actors whose scores one reads, once its ties are right.
    #[inline(always)]
    fn list_near(
        &mut self,
        timeline: &Timeline,
        (actor, time): (usize, Time),
        reach: &Reach,
        ends: impl Iterator<Item = usize>,
    ) {
        let Self { near, simulator, .. } = self;
        near.clear();
        match reach.scores {
            None | Some(EVERYONE) => {}
            Some(1) if reach.ties.is_some() => {
                near.push(actor);
                for ties in simulator.state.networks.iter().filter(|ties| !ties.is_two_mode()) {
                    near.extend(ties.outgoing(actor).iter());
                    near.extend(ties.incoming(actor).iter().take_while(|_| !reach.is_outward));
                }
            }
            Some(radius) => {
                let mut add = |node, _| near.extend((node < timeline.actors).then_some(node));
                timeline.around(actor, radius, [time - 1, time], &mut add);
                for end in ends.filter(|_| radius > 0) {
                    timeline.around(end, radius - 1, [time - 1, time], &mut add);
                }
            }
        }
    }

    /// The actors who cannot be chosen at a time.
    #[inline]
    pub fn absent_alters(&self, time: Time) -> &'p [usize] {
        let Presence { epochs, is_passive, .. } = self.presence;
        if *is_passive { &[] } else { &epochs[self.presence.epoch(time)].absent }
    }

    /// Whether an actor is one of those.
    #[inline(always)]
    pub fn is_absent_alter(&self, actor: usize, time: Time) -> bool {
        !self.absent_alters(time).is_empty() && !self.presence.has_actor(actor, time)
    }

    /// Follows a flip that the timeline has taken.
    pub fn accept(&mut self, timeline: &Timeline, flip: &Flip) {
        let Some(other) = flip.other else { return };
        flip.nodes().for_each(|node| self.valid[node] = NEVER);
        if let Some(now) = self.now {
            let tie = (flip.variable, [flip.actor, other]);
            self.set_overlay(timeline, covers(flip.span, now).then_some(tie));
            self.overlay = None;
        }
    }

    #[inline(always)]
    fn set_level(&mut self, z: usize, actor: usize, level: u16) {
        if std::mem::replace(&mut self.levels[z][actor], level) != level {
            self.simulator.set_level(z, actor, level.into(), self.weighs_ties);
        }
    }

    #[inline]
    fn toggle(&mut self, timeline: &Timeline, (x, [actor, other]): Tie) {
        // Only a chooser that reads all ties keeps tables of them.
        let refreshes = self.weighs_ties && self.now.is_some();
        self.simulator.toggle(x, [actor, other - timeline.ties[x].first_alter], refreshes);
    }

    #[inline]
    fn set_overlay(&mut self, timeline: &Timeline, tie: Option<Tie>) {
        if self.overlay != tie {
            let old = std::mem::replace(&mut self.overlay, tie);
            old.into_iter().chain(tie).for_each(|tie| self.toggle(timeline, tie));
        }
    }

    #[inline]
    fn set_epoch(&mut self, timeline: &Timeline, time: Time) {
        let epoch = self.presence.epoch(time);
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            let (state, epoch) = (&mut self.simulator.state, &self.presence.epochs[epoch]);
            state.absent.clone_from(&epoch.absent);
            state.absent_nodes.clone_from(&epoch.absent_nodes);
            // Ties have come and gone without a step.
            if self.now.is_some() {
                (0..timeline.actors).for_each(|actor| self.rewrite(timeline, actor, time));
                self.now = Some(time);
            }
        }
    }

    /// Makes or undoes all changes of ties between the present time and another in its epoch.
    fn seek(&mut self, timeline: &Timeline, time: Time) {
        let Some(now) = self.now.replace(time) else { return };
        for (x, ties) in timeline.ties.iter().enumerate() {
            let steps = &timeline.steps[x];
            steps.within([now.min(time) - 1, now.max(time) - 1], |entry| {
                let action = steps[entry.id()].action;
                if let Some(alter) = action.alter().filter(|_| action.is_change()) {
                    self.toggle(timeline, (x, [action.actor, ties.first_alter + alter]));
                }
            });
        }
    }

    #[inline(always)]
    fn update(&mut self, timeline: &Timeline, node: usize, time: Time) {
        if !covers(self.valid[node], time) {
            self.rewrite(timeline, node, time);
        }
    }

    /// Gives a node the ties that it has at a time.
    fn rewrite(&mut self, timeline: &Timeline, node: usize, time: Time) {
        if self.overlay.is_some_and(|(_, ends)| ends.contains(&node)) {
            self.set_overlay(timeline, None);
        }
        let [mut from, mut to] = [0, END];
        for (x, ties) in timeline.ties.iter().enumerate() {
            let Self { simulator, relations, stale, .. } = self;
            let sides = self.sides | ties.bits;
            for spell in ties.of(node) {
                relations[spell.other()] |= (spell.at(time) & sides) as u8;
                for edge in if spell.relation() & sides == 0 { NEVER } else { spell.span } {
                    from = from.max(if edge < time { edge } else { 0 });
                    to = to.min(if edge < time { END } else { edge });
                }
            }
            // What is left of the relations are the ties that only one of the two has.
            let (held, first) = (&simulator.state.networks[x], ties.first_alter);
            let receivers = held.outgoing(node).iter().map(|alter| first + alter);
            let senders = held.incoming(node.wrapping_sub(first)).iter();
            let senders = senders.take_while(|_| sides & IN != 0);
            receivers.clone().for_each(|other| relations[other] ^= OUT as u8);
            senders.clone().for_each(|other| relations[other] ^= IN as u8);
            let spells = ties.of(node).iter().map(|spell| spell.other());
            spells.chain(receivers).chain(senders).for_each(|other| {
                let differing = usize::from(std::mem::take(&mut relations[other]));
                if differing != 0 {
                    stale.extend((differing & OUT != 0).then_some([node, other]));
                    stale.extend((differing & !ties.bits != 0).then_some([other, node]));
                    if sides & IN != 0 {
                        self.valid[other] = NEVER;
                    }
                }
            });
            while let Some(pair) = self.stale.pop() {
                self.toggle(timeline, (x, pair));
            }
        }
        self.valid[node] = [from, to];
    }
}
