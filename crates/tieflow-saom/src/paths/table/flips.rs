//! What a flip does to the weights in a [`Table`].

use super::base::Base;
use super::codes::Code;
use super::keyed::{Key, Keyed};
use super::rows::{Rows, has_digits};
use super::{Decision, Table};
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
            (None, true) => self.shift_own_score((timeline, probe), flip, flip.rise),
            (None, false) => self.shift_keys((timeline, probe), flip, [0, flip.rise]),
            (Some(other), false) => {
                self.flip_two_paths((timeline, probe), flip, other)
                    * self.shift_keys((timeline, probe), flip, [0, flip.rise])
            }
            (Some(other), true) => {
                let mut ratio = 1.0;
                for ego in [flip.actor, other] {
                    let steps = timeline.steps[self.network].of_actor(ego, flip.inside());
                    for entry in steps.iter().filter(|entry| entry.actor() == ego) {
                        let old = self.rows.probability(entry.id());
                        self.flip_own_tie((timeline, probe), flip, (*entry).into());
                        ratio *= self.rows.probability(entry.id()) / old;
                    }
                }
                ratio
            }
        }
    }

    /// Keeps a flip, or takes back as much of it as was applied. The timeline does not have it yet.
    #[inline]
    pub fn conclude(
        &mut self,
        path @ (timeline, _): (&Timeline, &Probe),
        flip: &Flip,
        is_accepted: bool,
    ) {
        let [own, others] = std::mem::take(&mut self.has_rekeyed);
        if is_accepted {
            for keyed in
                self.base.keyed.iter_mut().filter(|keyed| matches!(keyed.key, Key::Degree(_)))
            {
                for node in moved(keyed.key, timeline, self.network, flip) {
                    keyed.degrees.raise(node, flip.span, flip.rise);
                }
            }
        } else {
            if others {
                self.shift_keys(path, flip, [flip.rise, 0]);
            }
            if own && flip.other.is_none() {
                self.shift_own_score(path, flip, -flip.rise);
            }
        }
        self.base.keyed.iter_mut().for_each(|keyed| keyed.pending.clear());
        self.rows.conclude(!is_accepted);
    }

    /// Adds to an option's code, and returns the factor by which its step's probability changes.
    #[inline(always)]
    fn add_to_code(&mut self, id: usize, cell: usize, addend: Code) -> f64 {
        let old = self.codes.known[self.rows.code(cell) as usize];
        let number = self.codes.number(old.code.wrapping_add(addend));
        let new = self.codes.known[number as usize].factors;
        self.rows.recode(id, cell, number);
        self.rows.scale(id, cell, [new[0] * old.factors[1], new[1] * old.factors[0]])
    }

    /// Applies the flip of a tie to a step of one of its two actors.
    pub(super) fn flip_own_tie(
        &mut self,
        (timeline, probe): (&Timeline, &mut Probe),
        flip: &Flip,
        step @ Decision { id, ego, time }: Decision,
    ) {
        let ties = &timeline.ties[self.network];
        let (other, bits) = match flip.other {
            Some(other) if ego == flip.actor => (other, ties.bits),
            _ => (flip.actor, mirror(ties.bits)),
        };
        let cell = self.cell((timeline, probe), step, other);
        let old = self.codes.known[self.rows.code(cell) as usize].code as usize & (OUT | IN);
        let [before, after] = [old, old ^ bits].map(|relation| self.codes.increments[relation]);
        if before != after {
            let addends: [_; 4] = std::array::from_fn(|own| after[own].wrapping_sub(before[own]));
            let changes = |spell: Spell| (addends[spell.at(time)] != 0) & (spell.other() != ego);
            ties.select(other, changes, |spell| {
                let cell = self.cell((timeline, probe), step, spell.other());
                self.add_to_code(id, cell, addends[spell.relation()]);
            });
        }
        let cell = self.cell((timeline, probe), step, other);
        self.add_to_code(id, cell, ((old ^ bits) as Code).wrapping_sub(old as Code));
        // The other's indegree leaves out ego's tie, and so stays as it is.
        for keyed in
            self.base.keyed.iter().filter(|own| bits & IN != 0 && own.key == Key::Degree(OUT))
        {
            let degree = keyed.degrees.at(other, time);
            self.rows.scale(
                id,
                cell,
                keyed.change(0, [degree, degree.wrapping_add_signed(flip.rise)]),
            );
        }
        let mut outdegree = self.rows.heads[id].outdegree;
        if bits & OUT != 0 {
            outdegree = outdegree.wrapping_add_signed(flip.rise as i16);
            self.rows.invert(id, cell);
        }
        let factors = self.ego_factors((timeline, probe), (ego, time), outdegree, Some(flip));
        let head = self.rows.edit_head(id);
        (head.outdegree, head.factors) = (outdegree, factors);
    }

    /// Applies it to the steps of their neighbours, whose two-paths through one lead to the other.
    fn flip_two_paths(
        &mut self,
        path @ (timeline, _): (&Timeline, &Probe),
        flip: &Flip,
        other: usize,
    ) -> f64 {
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
                        let cell = self.cell(path, (*entry).into(), end);
                        ratio *= self.add_to_code(entry.id(), cell, addend);
                    }
                }
            });
        }
        ratio
    }

    /// In the steps of all but the flip's actors, moves their keys from the timeline's plus the
    /// first offset to the timeline's plus the second.
    fn shift_keys(
        &mut self,
        path @ (timeline, _): (&Timeline, &Probe),
        flip: &Flip,
        offsets: [isize; 2],
    ) -> f64 {
        let Self { rows, base, changes, network, .. } = self;
        let (steps, mut ratio) = (&timeline.steps[*network], 1.0);
        for k in 0..base.keyed.len() {
            let Keyed { key, sees_alter, .. } = base.keyed[k];
            for node in moved(key, timeline, *network, flip).filter(|_| sees_alter) {
                let keyed = &base.keyed[k];
                for (span, key) in keyed.keys(timeline).stretches(node, flip.inside()) {
                    let keys = offsets.map(|offset| key.wrapping_add_signed(offset));
                    changes.clear();
                    changes.extend((0..keyed.level_count()).map(|level| keyed.change(level, keys)));
                    let factors = |id: usize| changes[usize::from(keyed.levels[id])];
                    ratio *= match rows.is_sparse {
                        true => scale_column(rows, steps, span, flip, |rows, step| {
                            scale_sparse((rows, base), path, (step, node), factors(step.id))
                        }),
                        false => {
                            scale_column(rows, steps, span, flip, |rows, Decision { id, .. }| {
                                rows.scale(id, rows.dense_cell(id, node), factors(id))
                            })
                        }
                    };
                }
                base.keyed[k].pending.push((node, offsets[1] - offsets[0]));
            }
        }
        ratio
    }

    /// Adds to the score of the flip's actor in its own steps.
    fn shift_own_score(
        &mut self,
        path @ (timeline, _): (&Timeline, &Probe),
        flip: &Flip,
        rise: isize,
    ) -> f64 {
        let Self { rows, base, keys, changes, network, .. } = self;
        let is_moved = |key| moved(key, timeline, *network, flip).next().is_some();
        let Some(k) = base.keyed.iter().position(|keyed| is_moved(keyed.key)) else {
            return 1.0;
        };
        let (steps, mut ratio) =
            (timeline.steps[*network].of_actor(flip.actor, flip.inside()), 1.0);
        for &entry in steps.iter().filter(|entry| entry.actor() == flip.actor) {
            let keyed = &mut base.keyed[k];
            let (id, old) = (entry.id(), usize::from(keyed.levels[entry.id()]));
            let new = old.wrapping_add_signed(rise);
            keyed.levels[id] = new as u16;
            changes.clear();
            let pairs = keyed.row(old).iter().zip(keyed.row(new));
            changes.extend(pairs.map(|(old, new)| [new[0] * old[1], new[1] * old[0]]));
            keyed.keys(timeline).fill(entry.time, keys);
            ratio /= rows.probability(id);
            rows.scale_all(id, keys, changes);
            if rows.is_sparse {
                *rows.lists.far(id) = base.sum_without(path, entry.into(), rows.lists.alters(id));
            }
            rows.sum(id);
            ratio *= rows.probability(id);
        }
        ratio
    }
}

/// Scales one option in the steps of a span, but for those of the flip's actors.
#[inline(never)]
fn scale_column(
    rows: &mut Rows,
    steps: &Steps,
    span: Span,
    flip: &Flip,
    scale: impl Fn(&mut Rows, Decision) -> f64,
) -> f64 {
    let (mut ratio, own) = (1.0, [flip.actor, flip.other.unwrap_or(flip.actor)]);
    steps.within(span, |entry| {
        if (entry.actor() != own[0]) & (entry.actor() != own[1]) {
            ratio *= scale(rows, entry.into());
        }
    });
    ratio
}

/// Scales an option of a sparse row. A far alter stays far, or every row would soon have everyone.
#[inline(always)]
fn scale_sparse(
    (rows, base): (&mut Rows, &Base),
    path: (&Timeline, &Probe),
    (step @ Decision { id, .. }, alter): (Decision, usize),
    factors: [f64; 2],
) -> f64 {
    if let Some(cell) = rows.lists.find(id, alter) {
        return rows.scale(id, cell, factors);
    }
    let weight = base.of(path, step, alter);
    let mut others = *rows.lists.far(id) - weight;
    if !has_digits(others + weight * factors[0], weight) {
        others = base.sum_without(path, step, rows.lists.alters(id).chain([alter]));
    }
    rows.set_far(id, others + weight * factors[0])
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
