//! The triad census (Holland and Leinhardt 1970), at a cost of the ties times the degrees.

use std::sync::LazyLock;

use tieflow_graph::{Digraph, WeightedGraph};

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

/// `linked` joins the actors who have a tie in either direction.
pub(super) fn census(ties: &Digraph, linked: &WeightedGraph) -> [f64; 16] {
    let (actors, mut counts) = (ties.actor_count(), [0.0; 16]);
    for (a, b, directions) in linked.edges() {
        let of_a = linked.neighbors(a).iter().map(|&c| (c as usize, true));
        let of_b = linked.neighbors(b).iter().map(|&c| (c as usize, false));
        let mut outsiders = actors - 2;
        for (c, is_of_a) in of_a.chain(of_b.filter(|&(c, _)| linked.weight(a, c) == 0)) {
            if c != a && c != b {
                outsiders -= 1;
                // A connected triad is counted from the first of its links.
                if c > b || c > a && !is_of_a {
                    counts[TYPE_OF[code(|i, j| ties.has_tie([a, b, c][i], [a, b, c][j]))]] += 1.0;
                }
            }
        }
        counts[directions as usize] += outsiders as f64;
    }
    let n = actors as f64;
    counts[0] = n * (n - 1.0) * (n - 2.0) / 6.0 - counts.iter().sum::<f64>();
    counts
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_census_equals_a_count_of_every_triple() {
        let sizes = (0..16).map(|k| TYPE_OF.iter().filter(|&&of| of == k).count());
        assert!(sizes.eq([1, 6, 3, 3, 3, 6, 6, 6, 6, 2, 3, 3, 3, 6, 6, 1]));

        let mut stream = tieflow_stats::stream(1, 0, 0);
        let ties = Digraph::from_ties(
            20,
            (0..400).map(|k| (k / 20, k % 20)).filter(|_| stream.random_bool(0.4)),
        );
        let mut plain = [0.0; 16];
        for triad in
            (0..8000).map(|k| [k / 400, k / 20 % 20, k % 20]).filter(|&[a, b, c]| a < b && b < c)
        {
            plain[TYPE_OF[code(|i, j| ties.has_tie(triad[i], triad[j]))]] += 1.0;
        }
        assert_eq!(census(&ties, &super::super::statistic::linked(&ties)), plain);
    }
}
