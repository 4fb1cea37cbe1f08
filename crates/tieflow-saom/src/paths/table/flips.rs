//! What a flip does to the weights in a [`Table`].

use super::Table;
use super::codes::Code;
use super::keyed::Key;
use crate::paths::chain::Time;

use super::rows::Rows;
use crate::paths::presence::Span;
use crate::paths::probe::Probe;
use crate::paths::timeline::{Flip, IN, OUT, Spell, Steps, Timeline, mirror};

impl Table<'_> {
    /// Applies a flip to the steps of its `own` actors, or else to the others, until it is
    /// [concluded](Self::conclude). Returns the factor by which their probabilities change.
    pub fn compare(
        &mut self,
        (timeline, probe): (&Timeline, &mut Probe),
        flip: &Flip,
        own: bool,
    ) -> f64 {
        self.has_rekeyed[usize::from(!own)] = true;
        match (flip.other, own) {
            (None, true) => self.shift_own_score(timeline, flip, flip.rise),
            (None, false) => self.shift_keys(timeline, flip, [0, flip.rise]),
            (Some(other), false) => {
                self.flip_two_paths(timeline, flip, other)
                    * self.shift_keys(timeline, flip, [0, flip.rise])
            }
            (Some(other), true) => {
                let mut ratio = 1.0;
                for ego in [flip.actor, other] {
                    let steps = timeline.steps[self.network].of_actor(ego, flip.inside());
                    for entry in steps.iter().filter(|entry| entry.actor() == ego) {
                        let old = self.rows.probability(entry.id());
                        self.flip_own_tie((timeline, probe), flip, (ego, entry.time), entry.id());
                        ratio *= self.rows.probability(entry.id()) / old;
                    }
                }
                ratio
            }
        }
    }

    /// Keeps a flip, or takes back as much of it as was applied. The timeline does not have it yet.
    #[inline]
    pub fn conclude(&mut self, timeline: &Timeline, flip: &Flip, is_accepted: bool) {
        let [own, others] = std::mem::take(&mut self.has_rekeyed);
        if is_accepted {
            for keyed in self.keyed.iter_mut().filter(|keyed| matches!(keyed.key, Key::Degree(_))) {
                for node in moved(keyed.key, timeline, self.network, flip) {
                    keyed.degrees.raise(node, flip.span, flip.rise);
                }
            }
        } else {
            if others {
                self.shift_keys(timeline, flip, [flip.rise, 0]);
            }
            if own && flip.other.is_none() {
                self.shift_own_score(timeline, flip, -flip.rise);
            }
        }
        self.rows.conclude(!is_accepted);
    }

    /// Adds to an option's code, and returns the factor by which its step's probability changes.
    #[inline(always)]
    fn add_to_code(&mut self, id: usize, alter: usize, addend: Code) -> f64 {
        let old = self.codes.known[self.rows.code(id, alter) as usize];
        let number = self.codes.number(old.code.wrapping_add(addend));
        let new = self.codes.known[number as usize].factors;
        self.rows.recode(id, alter, number);
        self.rows.scale(id, alter, [new[0] * old.factors[1], new[1] * old.factors[0]])
    }

    /// Applies the flip of a tie to a step of one of its two actors.
    pub(super) fn flip_own_tie(
        &mut self,
        (timeline, probe): (&Timeline, &mut Probe),
        flip: &Flip,
        (ego, time): (usize, Time),
        id: usize,
    ) {
        let ties = &timeline.ties[self.network];
        let (other, bits) = match flip.other {
            Some(other) if ego == flip.actor => (other, ties.bits),
            _ => (flip.actor, mirror(ties.bits)),
        };
        let old = self.codes.known[self.rows.code(id, other) as usize].code as usize & (OUT | IN);
        let [before, after] = [old, old ^ bits].map(|relation| self.codes.increments[relation]);
        if before != after {
            let addends: [_; 4] = std::array::from_fn(|own| after[own].wrapping_sub(before[own]));
            let changes = |spell: Spell| (addends[spell.at(time)] != 0) & (spell.other() != ego);
            ties.select(other, changes, |spell| {
                self.add_to_code(id, spell.other(), addends[spell.relation()]);
            });
        }
        self.add_to_code(id, other, ((old ^ bits) as Code).wrapping_sub(old as Code));
        // The other's indegree leaves out ego's tie, and so stays as it is.
        for keyed in self.keyed.iter().filter(|own| bits & IN != 0 && own.key == Key::Degree(OUT)) {
            let degree = keyed.degrees.at(other, time);
            self.rows.scale(
                id,
                other,
                keyed.change(0, [degree, degree.wrapping_add_signed(flip.rise)]),
            );
        }
        let mut outdegree = self.rows.heads[id].outdegree;
        if bits & OUT != 0 {
            outdegree = outdegree.wrapping_add_signed(flip.rise as i16);
            self.rows.invert(id, other);
        }
        let factors = self.ego_factors((timeline, probe), (ego, time), outdegree, Some(flip));
        let head = self.rows.edit_head(id);
        (head.outdegree, head.factors) = (outdegree, factors);
    }

    /// Applies it to the steps of their neighbours, whose two-paths through one lead to the other.
    fn flip_two_paths(&mut self, timeline: &Timeline, flip: &Flip, other: usize) -> f64 {
        let (ties, steps) = (&timeline.ties[self.network], &timeline.steps[self.network]);
        let mut ratio = 1.0;
        let sides = [([flip.actor, other], ties.bits), ([other, flip.actor], mirror(ties.bits))];
        for (pair @ [middle, end], bits) in sides {
            // The old relation of the middle to the end, without the reverse tie and with it.
            let without = if flip.rise < 0 { bits } else { 0 };
            let relations = [without, without | (OUT | IN) & !bits];
            // By the relation of the middle to ego.
            let addends: [_; 4] = std::array::from_fn(|relation| {
                let increments = self.codes.increments[mirror(relation)];
                relations.map(|old| increments[old ^ bits].wrapping_sub(increments[old]))
            });
            let ([from, to], matters) = (flip.inside(), addends.map(|[a, b]| a | b != 0));
            let is_near = |spell: Spell| {
                let overlaps = (spell.span[0] < to) & (from < spell.span[1]);
                overlaps & matters[spell.relation()] & (spell.other() != end)
            };
            ties.select(middle, is_near, |spell| {
                let (ego, [without, with]) = (spell.other(), addends[spell.relation()]);
                let span = [from.max(spell.span[0]), to.min(spell.span[1])];
                for entry in steps.of_actor(ego, span).iter().filter(|entry| entry.actor() == ego) {
                    let is_returned =
                        without != with && ties.relation(pair, entry.time) & !bits != 0;
                    let addend = if is_returned { with } else { without };
                    if addend != 0 {
                        ratio *= self.add_to_code(entry.id(), end, addend);
                    }
                }
            });
        }
        ratio
    }

    /// In the steps of all but the flip's actors, moves their keys from the timeline's plus the
    /// first offset to the timeline's plus the second.
    fn shift_keys(&mut self, timeline: &Timeline, flip: &Flip, offsets: [isize; 2]) -> f64 {
        let Self { rows, changes, network, .. } = self;
        let mut ratio = 1.0;
        for keyed in self.keyed.iter().filter(|keyed| keyed.sees_alter) {
            for node in moved(keyed.key, timeline, *network, flip) {
                for (span, key) in keyed.keys(timeline).stretches(node, flip.inside()) {
                    let keys = offsets.map(|offset| key.wrapping_add_signed(offset));
                    changes.clear();
                    changes.extend((0..keyed.level_count()).map(|level| keyed.change(level, keys)));
                    ratio *=
                        scale_column(rows, &timeline.steps[*network], (node, span), flip, |id| {
                            changes[usize::from(keyed.levels[id])]
                        });
                }
            }
        }
        ratio
    }

    /// Adds to the score of the flip's actor in its own steps.
    fn shift_own_score(&mut self, timeline: &Timeline, flip: &Flip, rise: isize) -> f64 {
        let Self { rows, keys, changes, network, .. } = self;
        let is_moved = |key| moved(key, timeline, *network, flip).next().is_some();
        let Some(keyed) = self.keyed.iter_mut().find(|keyed| is_moved(keyed.key)) else {
            return 1.0;
        };
        let (steps, mut ratio) =
            (timeline.steps[*network].of_actor(flip.actor, flip.inside()), 1.0);
        for entry in steps.iter().filter(|entry| entry.actor() == flip.actor) {
            let (id, old) = (entry.id(), usize::from(keyed.levels[entry.id()]));
            let new = old.wrapping_add_signed(rise);
            keyed.levels[id] = new as u16;
            changes.clear();
            let pairs = keyed.row(old).iter().zip(keyed.row(new));
            changes.extend(pairs.map(|(old, new)| [new[0] * old[1], new[1] * old[0]]));
            keyed.keys(timeline).fill(entry.time, keys);
            ratio /= rows.probability(id);
            for (weight, &key) in rows.row(id).0.iter_mut().zip(&*keys) {
                *weight *= changes[usize::from(key)][usize::from(*weight < 0.0)];
            }
            rows.sum(id);
            ratio *= rows.probability(id);
        }
        ratio
    }
}

/// Scales one alter's option in the steps of a span, but for those of the flip's actors.
#[inline(never)]
fn scale_column(
    rows: &mut Rows,
    steps: &Steps,
    (alter, span): (usize, Span),
    flip: &Flip,
    factors: impl Fn(usize) -> [f64; 2],
) -> f64 {
    let (mut ratio, own) = (1.0, [flip.actor, flip.other.unwrap_or(flip.actor)]);
    steps.within(span, |entry| {
        if (entry.actor() != own[0]) & (entry.actor() != own[1]) {
            ratio *= rows.scale(entry.id(), alter, factors(entry.id()));
        }
    });
    ratio
}

/// The actors whose key a flip changes.
#[inline(always)]
fn moved(
    key: Key,
    timeline: &Timeline,
    network: usize,
    flip: &Flip,
) -> impl Iterator<Item = usize> + use<> {
    let bits = timeline.ties[network].bits;
    let [actor, other] = match key {
        Key::Degree(bit) if flip.variable == network => [bits & bit != 0, mirror(bits) & bit != 0],
        Key::Score(scale) => [flip.variable == timeline.ties.len() + scale.index, false],
        Key::Degree(_) => [false; 2],
    };
    actor.then_some(flip.actor).into_iter().chain(flip.other.filter(|_| other))
}
