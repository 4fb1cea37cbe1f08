//! Network effects of ego's primary setting: all others within two steps, whatever their direction.
//!
//! Choices depend on the present setting, and statistics on that at the start of the period.

use std::convert::identity;

use tieflow_graph::{CHUNK, Digraph};

use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Arguments, Definition, Dependence};
use crate::state::Ego;

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("primary", "ties within the primary setting", |a| {
        by_place(a, Place::Inside, 1.0, |_, _| 1.0)
    })
    .formula("sum_j x_ij [j in P_i], P_i the others within two steps in any direction; elementary")
    .meaning("Actors name those who are at most two steps away.")
    .local(),
    Definition::network("primCompress", "compression of the primary setting", |a| {
        let p = a.p;
        by_place(a, Place::Inside, -1.0, move |ego, size| {
            compression(size - ego.outgoing().len(), p)
        })
    })
    .formula(
        "-sum_j x_ij [j in P_i] log max((|P_i| - x_i+) / p, 1), with P_i as in primary; \
         elementary; the target leaves out the logarithm",
    )
    .meaning("With a parameter of 1, the options in the primary setting weigh as p would.")
    .local()
    .p_from(1.0, 10.0),
    Definition::network("nonPCompress", "compression outside the primary setting", |a| {
        let (p, others) = (a.p, a.actors - 1);
        by_place(a, Place::Outside, -1.0, move |_, size| compression(others - size, p))
    })
    .formula(
        "-sum_j x_ij [j not in P_i] log max((n - 1 - |P_i|) / p, 1), with P_i as in primary; \
         elementary; the target leaves out the logarithm",
    )
    .meaning("With a parameter of 1, the options outside the primary setting weigh as p would.")
    .local()
    .p_from(1.0, 1.0),
    of_size("primDegAct", "activity by the size of the primary setting", |a| {
        activity(a, false, identity)
    })
    .formula(
        "sum_j x_ij |P_i|, with P_i as in primary; elementary; the target takes P_i at the start, \
         and adds that at the end if p = 2",
    )
    .meaning("Actors with many others within two steps want more ties.")
    .p_among(&[0.0, 1.0, 2.0]),
    of_size("primDegActSqrt", "activity by the size of the primary setting (square root)", |a| {
        activity(a, false, f64::sqrt)
    })
    .formula("sum_j x_ij sqrt(|P_i|); elementary; p as in primDegAct")
    .meaning("As primDegAct, with diminishing returns.")
    .p_among(&[0.0, 1.0, 2.0]),
    of_size("primDegActLog", "activity by the size of the primary setting (logarithm)", |a| {
        activity(a, false, f64::ln_1p)
    })
    .formula("sum_j x_ij log(|P_i| + 1); elementary; p as in primDegAct")
    .meaning("As primDegAct, with sharply diminishing returns.")
    .p_among(&[0.0, 1.0, 2.0]),
    of_size("primDegActInv", "activity by the inverse size of the primary setting", |a| {
        activity(a, false, |size| (size + 1.0).recip())
    })
    .formula("sum_j x_ij / (|P_i| + 1); elementary; p as in primDegAct")
    .meaning("Actors with few others within two steps want more ties.")
    .p_among(&[0.0, 1.0, 2.0]),
    of_size("primDegActDiff", "activity by the options in the primary setting", |a| {
        activity(a, true, identity)
    })
    .formula("sum_j x_ij (|P_i| - x_i+); elementary; p as in primDegAct")
    .meaning("Actors want more ties if many within two steps are not yet named.")
    .p_among(&[0.0, 1.0, 2.0]),
    of_size(
        "primDegActDiffSqrt",
        "activity by the options in the primary setting (square root)",
        |a| activity(a, true, f64::sqrt),
    )
    .formula("sum_j x_ij sqrt(|P_i| - x_i+); elementary; p as in primDegAct")
    .meaning("As primDegActDiff, with diminishing returns.")
    .p_among(&[0.0, 1.0, 2.0]),
];

pub(super) const fn of_size(
    name: &'static str,
    title: &'static str,
    build: fn(&Arguments) -> NetworkEffect,
) -> Definition {
    Definition::network(name, title, build).local().depends_on(Dependence::Ego)
}

/// An actor's primary setting, as one bit for each actor.
pub(crate) struct Setting(Vec<u64>);

impl Setting {
    pub fn new(ties: &Digraph, actor: usize) -> Self {
        let mut bits = vec![0; ties.actor_count().div_ceil(64)];
        let adjacent = |node| ties.outgoing(node).iter().chain(ties.incoming(node).iter());
        if let Some(matrices) = ties.matrices() {
            for (chunk, bits) in bits.iter_mut().enumerate() {
                let mut cells = [0; CHUNK];
                adjacent(actor).chain([actor]).for_each(|h| {
                    let [to, from] =
                        matrices.each_ref().map(|own| &own.cells()[h * own.chunks() + chunk]);
                    (0..CHUNK).for_each(|j| cells[j] |= (to[j] | from[j]) as u8);
                });
                // The product gathers the low bits of eight bytes in its top byte.
                let pack = |eight: &[u8; 8]| {
                    u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56
                };
                *bits = cells.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | pack(eight));
            }
        } else {
            adjacent(actor).for_each(|h| {
                bits[h / 64] |= 1 << (h % 64);
                adjacent(h).for_each(|j| bits[j / 64] |= 1 << (j % 64));
            });
        }
        bits[actor / 64] &= !(1 << (actor % 64));
        Self(bits)
    }

    fn of(ego: &Ego) -> Self {
        Self::new(ego.ties, ego.actor)
    }

    pub fn contains(&self, actor: usize) -> bool {
        self.0[actor / 64] >> (actor % 64) & 1 == 1
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.iter().copied().enumerate() {
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Inside,
    Outside,
}

fn compression(options: usize, p: f64) -> f64 {
    -(options as f64 / p).max(1.0).ln()
}

/// A tie to one place counts for a function of ego and the size of its setting, and in statistics
/// for `measured`.
fn by_place(
    &Arguments { own, .. }: &Arguments,
    place: Place,
    measured: f64,
    value: impl Fn(&Ego, usize) -> f64 + Copy + Shared,
) -> NetworkEffect {
    let is_inside = place == Place::Inside;
    let effect = NetworkEffect::elementary(move |ego, j| {
        let setting = Setting::of(ego);
        f64::from(setting.contains(j) == is_inside) * value(ego, setting.len())
    });
    let effect = effect.measured(move |ego, ties| {
        let setting = Setting::new(&ego.state.origins[own], ego.actor);
        let alters = ties.outgoing(ego.actor).iter();
        measured * alters.filter(|&j| setting.contains(j) == is_inside).count() as f64
    });
    let effect = effect.walk(move |ego, near| {
        let setting = Setting::of(ego);
        let value = value(ego, setting.len());
        setting.for_each(|j| near.add(j, if is_inside { value } else { -value }));
    });
    if is_inside {
        effect
    } else {
        effect.costly_ego(move |ego| value(ego, Setting::of(ego).len()))
    }
}

/// Each tie counts for a function of the size of the setting, less the outdegree if `unnamed`.
pub(super) fn activity(
    &Arguments { own, p, .. }: &Arguments,
    unnamed: bool,
    f: fn(f64) -> f64,
) -> NetworkEffect {
    let value = move |ties: &Digraph, actor| {
        let named = usize::from(unnamed) * ties.outgoing(actor).len();
        f((Setting::new(ties, actor).len() - named) as f64)
    };
    NetworkEffect::elementary(move |ego, _| value(ego.ties, ego.actor))
        .measured(move |ego, ties| {
            let at_end = if p == 2.0 { value(ego.ties, ego.actor) } else { 0.0 };
            let each = value(&ego.state.origins[own], ego.actor) + at_end;
            each * ties.outgoing(ego.actor).len() as f64
        })
        .costly_ego(move |ego| value(ego.ties, ego.actor))
}
