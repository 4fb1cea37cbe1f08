//! Network effects of four-cycles `i -> j <- k -> h <- i`.

use crate::effects::neighborhood::Near;
use crate::effects::part::{Form, Part, Walk};
use crate::effects::paths::Route;
use crate::effects::paths::Side::{In, Out};
use crate::effects::shape::{NetworkEffect, Shared};
use crate::effects::{Argument, Arguments, Definition, Kind};
use crate::state::{Ego, Scale};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("cycle4", "four-cycles", four_cycles)
        .formula("(sum_(k!=i) sum_(j<h) x_ij x_ih x_kj x_kh)^(1/p)")
        .meaning("Actors who share one choice come to share more.")
        .reading_overlaps()
        .on(Kind::NETWORKS)
        .p_among(&[1.0, 2.0]),
    Definition::network("sharedPop", "shared popularity", four_cycles)
        .formula("as cycle4")
        .meaning("Actors who name one same other come to name more of the same.")
        .reading_overlaps()
        .p_among(&[1.0, 2.0]),
    Definition::network("sameXCycle4", "four-cycles from the same covariate", from_alike)
        .formula("(sum_(k!=i) sum_(j<h) x_ij x_ih x_kj x_kh [v_i = v_k])^(1/p)")
        .meaning("Actors with the same value who share one choice come to share more.")
        .takes(&[Argument::Category])
        .on(Kind::NETWORKS)
        .p_among(&[1.0, 2.0]),
    Definition::network("sameInXCycle4", "four-cycles to the same covariate", to_alike)
        .formula("(sum_(k!=i) sum_(j<h) x_ij x_ih x_kj x_kh [v_j = v_h])^(1/p)")
        .meaning("Actors who share one choice come to share others of its category.")
        .takes(&[Argument::AlterCategory])
        .on(Kind::NETWORKS)
        .p_among(&[1.0, 2.0]),
];

/// The cycles that the tie to an alter closes, or would.
trait Through: Fn(&Ego, usize) -> f64 + Copy + Shared {}
impl<F: Fn(&Ego, usize) -> f64 + Copy + Shared> Through for F {}

/// Those of them in which ego's other tie is to a node that counts.
#[inline]
fn through(ego: &Ego, j: usize, counts: impl Fn(usize) -> bool) -> f64 {
    let others = ego.outgoing().iter().filter(|&h| h != j && counts(h));
    others.map(|h| ego.ties.overlap(h, j) - usize::from(ego.names(j))).sum::<usize>() as f64
}

#[inline]
fn cycles(ego: &Ego, through: impl Through) -> f64 {
    0.5 * ego.outgoing().iter().map(|j| through(ego, j)).sum::<f64>()
}

/// The effect of ego's cycles, or of their root, without its parts.
fn of_cycles(a: &Arguments, through: impl Through) -> NetworkEffect {
    let effect = if a.p == 2.0 {
        NetworkEffect::of_ego(move |ego| cycles(ego, through).sqrt())
            .targeting(move |ego, j| through(ego, j).sqrt())
    } else {
        NetworkEffect::over_ties(move |ego, j| 0.5 * through(ego, j))
    };
    effect.counted_once_in(2.0)
}

/// The same with its part, given a walk that lists what `through` gives.
fn listed(
    a: &Arguments,
    through: impl Through,
    list: impl Fn(&Ego, &mut Near) + Shared,
) -> NetworkEffect {
    if a.p != 2.0 {
        return of_cycles(a, through).walk(list);
    }
    of_cycles(a, through).walk(move |ego, near| {
        let (mark, now) = (near.mark(), cycles(ego, through));
        let gain = |more: f64| (now + more).sqrt() - now.sqrt();
        list(ego, near);
        near.merge_since(ego, mark, |more| gain(more.into()));
        for j in ego.outgoing().iter().filter(|_| now > 0.0) {
            let own = through(ego, j);
            near.add(j, -gain(-own) - gain(own));
        }
    })
}

/// Lists the cycles in which the other actor counts.
#[inline]
fn list_from(ego: &Ego, near: &mut Near, counts: impl Fn(usize) -> bool) {
    for h in ego.outgoing().iter() {
        let mut found = 0.0;
        for k in ego.ties.incoming(h).iter() {
            let counts = (k != ego.actor) & counts(k);
            near.add_all_if(counts, ego.ties.outgoing(k), 1.0);
            found += f64::from(counts);
        }
        near.add(h, -found);
    }
}

/// Writes, for each node, the sum of its overlaps with the others whom ego names.
#[inline]
fn sum_overlaps(ego: &Ego, row: &mut [f64]) {
    const WIDTH: usize = 64;
    for (first, cells) in (0..).step_by(WIDTH).zip(row.chunks_mut(WIDTH)) {
        let mut sums = [0; WIDTH];
        for h in ego.outgoing().iter() {
            match ego.ties.overlaps(h) {
                Some(all) => {
                    sums.iter_mut().zip(&all[first..]).for_each(|(sum, both)| *sum += both)
                }
                None => (first..)
                    .zip(&mut sums)
                    .for_each(|(j, sum)| *sum += i32::from(j != h) * ego.ties.overlap(h, j) as i32),
            }
        }
        cells.iter_mut().zip(sums).for_each(|(cell, sum)| *cell = f64::from(sum));
    }
}

fn four_cycles(a: &Arguments) -> NetworkEffect {
    let all = |ego: &Ego, j| through(ego, j, |_| true);
    let is_root = a.p == 2.0;
    // For an existing tie, ego is in each of those overlaps, and does not count.
    let other_ties = |ego: &Ego| ego.outgoing().len().saturating_sub(1) as f64;
    if a.keeps_overlaps && !is_root {
        let row = Walk::new([], |ego, _, near| sum_overlaps(ego, near.add_row(ego)));
        return of_cycles(a, all)
            .with(Part::Local(Walk { form: Form::Overlaps, ..row }))
            .ego(|ego, others| -others * f64::from(others < ego.outgoing().len() as f64));
    } else if a.keeps_overlaps {
        return of_cycles(a, all).row(move |ego, row| {
            sum_overlaps(ego, row);
            ego.outgoing().iter().for_each(|j| row[j] = other_ties(ego) - row[j]);
            let now = -0.5 * ego.outgoing().iter().map(|j| row[j]).sum::<f64>();
            row.iter_mut().for_each(|cell| *cell = ((now + *cell).sqrt() - now.sqrt()).abs());
        });
    } else if is_root {
        return listed(a, all, |ego, near| list_from(ego, near, |_| true));
    }
    of_cycles(a, all).walk_paths(Route::within(a.own, Out, In), |ego, paths, near| {
        let others = paths.reached().filter(|&k| k != ego.actor);
        others.for_each(|k| near.add_all(ego.ties.outgoing(k), paths.to(k) as f64));
        ego.outgoing().iter().for_each(|j| near.add(j, 1.0 - ego.ties.incoming(j).len() as f64));
    })
}

/// Whether two nodes are known to have the same value.
#[inline]
fn are_alike(ego: &Ego, v: &Scale, a: usize, b: usize) -> bool {
    let attribute = &ego.state.attributes[v.index];
    v.same(attribute.values[a], attribute.values[b]) & attribute.known[a] & attribute.known[b]
}

/// As in RSiena, endowment and creation count the cycles that consist of lost, or gained, ties.
fn of_changed_ties(a: &Arguments, effect: NetworkEffect, through: impl Through) -> NetworkEffect {
    let is_root = a.p == 2.0;
    effect.sided(move |ego, ties| {
        let counts = ties.outgoing(ego.actor).iter().map(|j| through(&Ego { ties, ..*ego }, j));
        counts.map(|count| if is_root { count.sqrt() } else { 0.5 * count }).sum()
    })
}

fn from_alike(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    let through = move |ego: &Ego, j| {
        let others = ego.ties.incoming(j).iter().filter(|&k| k != ego.actor);
        let shared = |k| ego.outgoing().count_common(ego.ties.outgoing(k));
        let alike = others.filter(|&k| are_alike(ego, &v, ego.actor, k));
        alike.map(|k| shared(k) - usize::from(ego.names(j))).sum::<usize>() as f64
    };
    let list = move |ego: &Ego, near: &mut Near| {
        list_from(ego, near, |k| are_alike(ego, &v, ego.actor, k))
    };
    of_changed_ties(a, listed(a, through, list), through)
}

fn to_alike(a: &Arguments) -> NetworkEffect {
    let v = a.attributes[0];
    let through = move |ego: &Ego, j| through(ego, j, |h| are_alike(ego, &v, j, h));
    let list = move |ego: &Ego, near: &mut Near| {
        let values = &ego.state.attributes[v.index].values;
        for h in ego.outgoing().iter() {
            let counts = |j| (j != h) & v.same(values[j], values[h]);
            if let Some(overlaps) = ego.ties.overlaps(h) {
                for (j, &both) in overlaps.iter().enumerate() {
                    near.add_if(counts(j), j, f64::from(both) - f64::from(ego.names(j)));
                }
                continue;
            }
            for k in ego.ties.incoming(h).iter().filter(|&k| k != ego.actor) {
                ego.ties.outgoing(k).iter().for_each(|j| near.add_if(counts(j), j, 1.0));
            }
        }
    };
    of_changed_ties(a, listed(a, through, list), through)
}
