//! Applies a tie change only when a choice probability needs it. The sampler applies and undoes
//! ministeps often, so most changes are undone before then, and cost two bits each.

use crate::engine::Simulator;
use crate::state::{Change, Ministep};

/// The tie variables in which the simulator's state differs from the path's. It stays empty unless the model
/// is [local](super::locality::is_local).
pub(crate) struct DeferredToggles {
    /// The words in a row of bits; zero if nothing is deferred.
    words: usize,
    /// For each actor, a row for its outgoing and a row for its incoming ties.
    bits: Vec<u64>,
    near: Vec<usize>,
}

impl DeferredToggles {
    pub fn new(actors: usize, is_local: bool) -> Self {
        let words = if is_local { actors.div_ceil(64) } else { 0 };
        Self { words, bits: vec![0; 2 * words * actors], near: Vec::new() }
    }

    pub fn is_local(&self) -> bool {
        self.words > 0
    }

    pub fn clear(&mut self) {
        self.bits.fill(0);
    }

    #[inline(always)]
    fn flip(&mut self, source: usize, target: usize) {
        self.bits[2 * source * self.words + target / 64] ^= 1 << (target % 64);
        self.bits[(2 * target + 1) * self.words + source / 64] ^= 1 << (source % 64);
    }

    /// Makes a ministep, now or later.
    #[inline(always)]
    pub fn apply(&mut self, simulator: &mut Simulator, ministep: Ministep) {
        match ministep.change {
            Change::Toggle(alter) if self.is_local() => self.flip(ministep.actor, alter),
            Change::None => {}
            _ => apply_now(simulator, ministep),
        }
    }

    /// Brings the ties from and to an actor up to date.
    #[inline(always)]
    pub fn update(&mut self, simulator: &mut Simulator, node: usize) {
        if self.bits[2 * node * self.words..][..2 * self.words].iter().any(|&bits| bits != 0) {
            self.apply_deferred(simulator, node);
        }
    }

    #[inline(never)]
    fn apply_deferred(&mut self, simulator: &mut Simulator, node: usize) {
        for word in 0..2 * self.words {
            while let bits @ 1.. = self.bits[2 * node * self.words + word] {
                let place = if word < self.words { word } else { word - self.words };
                let other = 64 * place + bits.trailing_zeros() as usize;
                let (actor, alter) = if word < self.words { (node, other) } else { (other, node) };
                self.flip(actor, alter);
                // No local effect keeps a table by degree, so the choosers need no update.
                simulator.state.networks[0].toggle(actor, alter);
            }
        }
    }

    /// Brings up to date all that an actor's choices depend on.
    pub fn update_around(&mut self, simulator: &mut Simulator, actor: usize) {
        if self.is_local() {
            self.update(simulator, actor);
            let (ego, mut near) = (simulator.state.ego(0, actor), std::mem::take(&mut self.near));
            near.clear();
            near.extend(ego.outgoing().iter());
            near.extend(ego.incoming().iter());
            near.iter().for_each(|&node| self.update(simulator, node));
            self.near = near;
        }
    }
}

#[inline(never)]
fn apply_now(simulator: &mut Simulator, ministep: Ministep) {
    simulator.apply(ministep);
}
