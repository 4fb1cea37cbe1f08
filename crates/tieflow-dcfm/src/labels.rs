//! Matching the labels of two divisions into contexts.

/// A new label for each of `0..labels`, all different. A vote is a label, a new label and a weight, and
/// the matches with the most weight are made first.
pub(crate) fn matching(labels: usize, votes: impl Iterator<Item = (u32, u32, f64)>) -> Vec<u32> {
    let mut votes: Vec<_> = votes.collect();
    votes.sort_unstable_by_key(|&(old, new, _)| u64::from(old) << 32 | u64::from(new));
    let sum = |run: &[(u32, u32, f64)]| (run[0].0, run[0].1, run.iter().map(|v| v.2).sum::<f64>());
    let mut sums: Vec<_> = votes.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(sum).collect();
    sums.sort_by(|a, b| b.2.total_cmp(&a.2));

    let (mut matches, mut is_taken) = (vec![None; labels], vec![false; labels]);
    for (old, new, _) in sums {
        if matches[old as usize].is_none() && !is_taken[new as usize] {
            (matches[old as usize], is_taken[new as usize]) = (Some(new), true);
        }
    }
    let mut free = (0..labels as u32).filter(|&label| !is_taken[label as usize]);
    matches.into_iter().filter_map(|label| label.or_else(|| free.next())).collect()
}
