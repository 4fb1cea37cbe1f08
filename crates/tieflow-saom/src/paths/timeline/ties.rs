//! One network at all times of a period.

use crate::paths::chain::Time;
use crate::paths::presence::{Span, covers};

/// The bits of a *relation*: the ties between a node and another, as the first sees them.
pub(in crate::paths) const OUT: usize = 1;
pub(in crate::paths) const IN: usize = 2;

/// A relation as the other node sees it.
#[inline(always)]
pub(in crate::paths) fn mirror(relation: usize) -> usize {
    (relation & OUT) << 1 | (relation & IN) >> 1
}

/// A span in which a node has one relation to another, with at least one tie.
#[derive(Clone, Copy)]
pub(in crate::paths) struct Spell {
    pub span: Span,
    other: u32,
    relation: u32,
}

impl Spell {
    #[inline(always)]
    pub fn other(self) -> usize {
        self.other as usize
    }

    #[inline(always)]
    pub fn relation(self) -> usize {
        self.relation as usize & (OUT | IN)
    }

    /// The relation, or none if the spell does not have this time.
    #[inline(always)]
    pub fn at(self, time: Time) -> usize {
        self.relation() * usize::from(covers(self.span, time))
    }
}

/// The nodes of a second mode are numbered after the actors.
pub(in crate::paths) struct Ties {
    /// By node, in no order.
    spells: Vec<Vec<Spell>>,
    /// The number of the first alter.
    pub first_alter: usize,
    /// What one tie adds to its sender's relation.
    pub bits: usize,
    toggles: Vec<(Time, usize)>,
}

impl Ties {
    pub fn new(nodes: usize, first_alter: usize, is_undirected: bool) -> Self {
        let spells = (0..nodes).map(|_| Vec::with_capacity(16)).collect();
        let bits = if is_undirected { OUT | IN } else { OUT };
        Self { spells, first_alter, bits, toggles: Vec::new() }
    }

    #[inline(always)]
    pub fn of(&self, node: usize) -> &[Spell] {
        &self.spells[node]
    }

    /// Visits those of a node's spells that pass a test. The outcomes are gathered first, as the
    /// processor could not predict them.
    #[inline(always)]
    pub fn select(&self, node: usize, test: impl Fn(Spell) -> bool, mut visit: impl FnMut(Spell)) {
        for spells in self.spells[node].chunks(64) {
            let mut passed = 0_u64;
            for &spell in spells.iter().rev() {
                passed = passed << 1 | u64::from(test(spell));
            }
            while passed != 0 {
                visit(spells[passed.trailing_zeros() as usize]);
                passed &= passed - 1;
            }
        }
    }

    #[inline]
    pub fn relation(&self, [node, other]: [usize; 2], time: Time) -> usize {
        let of_pair = |spell: &Spell| spell.at(time) * usize::from(spell.other() == other);
        self.spells[node].iter().map(of_pair).sum()
    }

    /// Gives a pair that has no spell in this span a relation there.
    #[inline]
    pub fn add(&mut self, [node, other]: [usize; 2], span: Span, relation: usize) {
        self.spells[node].push(Spell { span, other: other as u32, relation: relation as u32 });
        let relation = mirror(relation) as u32;
        self.spells[other].push(Spell { span, other: node as u32, relation });
    }

    /// Toggles the tie from one node to another throughout a span.
    pub fn flip(&mut self, pair @ [node, other]: [usize; 2], [from, to]: Span) {
        let mut toggles = std::mem::take(&mut self.toggles);
        toggles.clear();
        toggles.extend([(from, self.bits), (to, self.bits)]);
        take(&mut self.spells[node], other, |spell| {
            toggles.extend(spell.span.map(|time| (time, spell.relation())))
        });
        if toggles.len() > 2 {
            take(&mut self.spells[other], node, |_| {});
            toggles.sort_unstable_by_key(|&(time, _)| time);
        }
        let (mut relation, mut since) = (0, 0);
        for at_once in toggles.chunk_by(|a, b| a.0 == b.0) {
            let (time, bits) = (at_once[0].0, at_once.iter().fold(0, |bits, own| bits ^ own.1));
            if bits != 0 {
                if relation != 0 {
                    self.add(pair, [since, time], relation);
                }
                (relation, since) = (relation ^ bits, time);
            }
        }
        self.toggles = toggles;
    }
}

/// Removes the spells with one other node.
#[inline(always)]
fn take(spells: &mut Vec<Spell>, other: usize, mut taken: impl FnMut(Spell)) {
    for place in (0..spells.len()).rev() {
        if spells[place].other() == other {
            taken(spells.swap_remove(place));
        }
    }
}
