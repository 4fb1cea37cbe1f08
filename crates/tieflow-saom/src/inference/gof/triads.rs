//! The triad census (Holland and Leinhardt 1970), and that of two networks. Only triangles are
//! visited: all other counts follow from the degrees.

use std::sync::LazyLock;

use tieflow_graph::Digraph;

/// Each type by its numbers of mutual, asymmetric and null dyads, with an example among `a`, `b` and `c`.
pub(super) const TYPES: [(&str, &str); 16] = [
    ("003", ""),
    ("012", "ab"),
    ("102", "ab ba"),
    ("021D", "ba bc"),
    ("021U", "ab cb"),
    ("021C", "ab bc"),
    ("111D", "ab ba cb"),
    ("111U", "ab ba bc"),
    ("030T", "ab bc ac"),
    ("030C", "ab bc ca"),
    ("201", "ab ba bc cb"),
    ("120D", "ba bc ac ca"),
    ("120U", "ab cb ac ca"),
    ("120C", "ab bc ac ca"),
    ("210", "ab bc cb ac ca"),
    ("300", "ab ba bc cb ac ca"),
];

/// The ties that three actors can have, in the order of a triad's bits.
const PAIRS: [(usize, usize); 6] = [(0, 1), (1, 0), (1, 2), (2, 1), (0, 2), (2, 0)];

fn code(has_tie: impl Fn(usize, usize) -> bool) -> usize {
    PAIRS.iter().enumerate().map(|(bit, &(i, j))| usize::from(has_tie(i, j)) << bit).sum()
}

/// The type of each code: every example, under every naming of its actors.
static TYPE_OF: LazyLock<[usize; 64]> = LazyLock::new(|| {
    let mut types = [0; 64];
    for (k, (_, example)) in TYPES.iter().enumerate() {
        for names in [b"abc", b"acb", b"bac", b"bca", b"cab", b"cba"] {
            types[code(|i, j| {
                example.split(' ').any(|tie| tie.as_bytes() == [names[i], names[j]])
            })] = k;
        }
    }
    types
});

/// The type of the triad with these dyads, in the order of [`PAIRS`]. A dyad has 1 for a tie from its
/// first actor, and 2 for one to it.
fn type_of([ab, bc, ac]: [usize; 3]) -> usize {
    TYPE_OF[ab | bc << 2 | ac << 4]
}

fn dyad(ties: &Digraph, a: usize, b: usize) -> usize {
    usize::from(ties.has_tie(a, b)) | usize::from(ties.has_tie(b, a)) << 1
}

fn pairs(count: f64) -> f64 {
    count * (count - 1.0) / 2.0
}

pub(super) fn census(ties: &Digraph) -> [f64; 16] {
    let (actors, mut counts, mut dyads) = (ties.actor_count(), [0.0; 16], [0.0; 4]);
    // Each link is listed at its end of lower degree, so that no list is long.
    let rank = |a: usize| (ties.outgoing(a).len() + ties.incoming(a).len(), a);
    let (mut links, mut starts) = (Vec::with_capacity(ties.tie_count()), vec![0]);
    for a in 0..actors {
        let sent = ties.outgoing(a).iter().map(|b| (b, dyad(ties, a, b)));
        let received = ties.incoming(a).iter().filter(|&b| !ties.has_tie(a, b)).map(|b| (b, 2));
        let mut own = [0.0; 4];
        sent.chain(received).for_each(|(b, dyad)| {
            own[dyad] += 1.0;
            if rank(b) > rank(a) {
                links.push((b as u32, dyad as u8));
            }
        });
        starts.push(links.len());
        // Any two links of an actor are taken for an open triad, until a triangle is found.
        for first in 1..4 {
            dyads[first] += own[first];
            counts[type_of([first, 0, first])] += pairs(own[first]);
            for second in first + 1..4 {
                counts[type_of([first, 0, second])] += own[first] * own[second];
            }
        }
    }
    let listed = |a: usize| {
        links[starts[a]..starts[a + 1]].iter().map(|&(b, dyad)| (b as usize, usize::from(dyad)))
    };
    let (mut with_a, mut triples) = (vec![0_u8; actors], [0_u64; 64]);
    for a in 0..actors {
        listed(a).for_each(|(c, ac)| with_a[c] = ac as u8);
        for (b, ab) in listed(a) {
            listed(b).for_each(|(c, bc)| triples[ab | bc << 2 | usize::from(with_a[c]) << 4] += 1);
        }
        listed(a).for_each(|(c, _)| with_a[c] = 0);
    }
    for (code, &triangles) in triples.iter().enumerate().skip(16) {
        counts[TYPE_OF[code]] += triangles as f64;
        for dyad in [0, 2, 4] {
            counts[TYPE_OF[code & !(3 << dyad)]] -= triangles as f64;
        }
    }
    // A dyad is in a triad with each other actor. A type's name starts with its numbers of dyads.
    let n = actors as f64;
    for (alone, digit, all) in [(1, 1, dyads[1]), (2, 0, dyads[3] / 2.0)] {
        let of_type = |k: usize| counts[k] * f64::from(TYPES[k].0.as_bytes()[digit] - b'0');
        counts[alone] = all * (n - 2.0) - (3..16).map(of_type).sum::<f64>();
    }
    counts[0] = pairs(n) * (n - 2.0) / 3.0 - counts.iter().sum::<f64>();
    counts
}

/// Each type of two actors and a target, by its ties to the target and then between the actors
/// (Hollway, Lomi, Pallotti and Stadtfeld 2017). In `11D` the sender has the tie to the target.
pub(super) const MIXED_TYPES: [&str; 10] =
    ["22", "21", "20", "12", "11D", "11U", "10", "02", "01", "00"];

pub(super) fn mixed_census(ties: &Digraph, other: &Digraph) -> [f64; 10] {
    let (actors, targets) = (other.actor_count() as f64, other.alter_count() as f64);
    // By the ties to the target, from both actors to none, with the sender's before the receiver's.
    let (mut mutual, mut asymmetric, mut all) = ([0.0; 4], [0.0; 4], [0.0; 3]);
    for (i, j) in ties.ties().filter(|&(i, j)| i < j || !ties.has_tie(j, i)) {
        let both = other.sent(i).count_common(other.sent(j)) as f64;
        let [sender, receiver] = [i, j].map(|actor| other.outgoing(actor).len() as f64 - both);
        let own = [both, sender, receiver, targets - both - sender - receiver];
        let sums = if ties.has_tie(j, i) { &mut mutual } else { &mut asymmetric };
        sums.iter_mut().zip(own).for_each(|(sum, count)| *sum += count);
    }
    for degree in (0..other.alter_count()).map(|target| other.incoming(target).len() as f64) {
        let own = [pairs(degree), degree * (actors - degree), pairs(actors - degree)];
        all.iter_mut().zip(own).for_each(|(sum, count)| *sum += count);
    }
    let ([m2, m1, m0], [a2, down, up, a0]) =
        ([mutual[0], mutual[1] + mutual[2], mutual[3]], asymmetric);
    [m2, a2, all[0] - m2 - a2, m1, down, up, all[1] - m1 - down - up, m0, a0, all[2] - m0 - a0]
}
