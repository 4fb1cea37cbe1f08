//! Times that were rounded, as to whole days. Taking their gaps for exact would bias every estimate.

use tieflow_graph::Event;

use crate::limits::FEWEST;
use crate::numeric::jet::Jet;
use crate::numeric::special::Tail;

/// Gaps of fewer steps than this are scored as rounded. For longer ones it makes no difference.
pub(super) const SHORT_STEPS: usize = 8;

/// The step, in seconds, that nearly all times lie on, if it is more than a second. A few stray
/// times, or a change to summer time, do not hide it.
pub(crate) fn step(edges: &[Event]) -> Option<f64> {
    let mut pauses: Vec<_> = edges.windows(2).map(|two| two[1].time - two[0].time).collect();
    pauses.retain(|&pause| pause > 0.0);
    if pauses.len() < FEWEST || pauses.len() + 1 == edges.len() {
        return None;
    }
    // One step is the commonest pause where edges are dense, and the shortest where they are sparse.
    [pauses.len() / 10, pauses.len() / 1000].into_iter().find_map(|rank| {
        let step = *pauses.select_nth_unstable_by(rank, f64::total_cmp).1;
        let on_grid =
            pauses.iter().filter(|&pause| (pause / step - (pause / step).round()).abs() < 0.1);
        (step > 1.0 && 10 * on_grid.count() >= 8 * pauses.len()).then_some(step)
    })
}

/// The log-likelihood of so many gaps of 0, 1, ... steps, under a gamma law whose rate is per step.
///
/// A gap of `x` steps that starts anywhere in a step is recorded as `j` with the probability
/// `max(0, 1 - |x - j|)`. Its mean is a second difference of `E max(0, X - j)`.
pub(super) fn loglik<const N: usize>(
    counts: &[u32; SHORT_STEPS],
    shape: Jet<N>,
    rate: Jet<N>,
) -> Jet<N> {
    let Some(longest) = counts.iter().rposition(|&count| count > 0) else { return Jet::ZERO };
    // The two tails' formulas differ by a straight line, and the smaller one keeps more digits.
    let (tail, sign) = if rate.value < 0.1 { (Tail::Lower, -1.0) } else { (Tail::Upper, 1.0) };
    let (own, next) = (tail.of_shape(shape), tail.of_shape(shape + 1.0));
    let excess = |j: f64| (shape / rate * next(rate * j) - own(rate * j) * j) * sign;
    let excesses: Vec<_> = (-1..=longest as i32 + 1).map(|j| excess(j.into())).collect();
    let seen = excesses.windows(3).zip(counts).filter(|&(_, &count)| count > 0);
    seen.map(|(near, &count)| (near[0] - near[1] * 2.0 + near[2]).ln() * f64::from(count)).sum()
}
