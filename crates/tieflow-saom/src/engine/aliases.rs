//! Drawing from fixed weights in constant time, by PathCursor's aliases as Vose (1991) builds them.

#[derive(Default)]
pub(super) struct Aliases {
    /// Each item's column of equal chance: the share that it keeps, and who has the rest.
    columns: Vec<(f64, usize)>,
    /// The unfinished items that have too little for a column, and those that have enough.
    pending: [Vec<usize>; 2],
}

impl Aliases {
    pub fn fill(&mut self, weights: impl ExactSizeIterator<Item = f64>, total: f64) {
        let Self { columns, pending } = self;
        let unit = weights.len() as f64 / total;
        columns.clear();
        columns.extend(weights.enumerate().map(|(item, weight)| (unit * weight, item)));
        pending.iter_mut().for_each(Vec::clear);
        columns.iter().for_each(|&(share, item)| pending[usize::from(share >= 1.0)].push(item));
        while let [Some(small), Some(large)] = [pending[0].pop(), pending[1].pop()] {
            columns[small].1 = large;
            columns[large].0 -= 1.0 - columns[small].0;
            pending[usize::from(columns[large].0 >= 1.0)].push(large);
        }
    }

    /// The item at a point in `[0, 1]`.
    #[inline(always)]
    pub fn locate(&self, point: f64) -> usize {
        let point = point * self.columns.len() as f64;
        let item = (point as u32 as usize).min(self.columns.len() - 1);
        let (share, alias) = self.columns[item];
        std::hint::select_unpredictable(point - (item as f64) < share, item, alias)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_covers_its_share_of_the_unit_interval() {
        let (weights, mut aliases) = ([0.0, 3.0, 0.25, 0.0, 1.75, 5.0, 0.0], Aliases::default());
        aliases.fill(weights.into_iter(), 10.0);
        let mut hits = [0.0; 7];
        (0..=70_000).for_each(|k| hits[aliases.locate(f64::from(k) / 7e4)] += 1.0);
        for (hits, weight) in hits.into_iter().zip(weights) {
            assert!((hits - 7e3 * weight).abs() <= weight.ceil(), "{hits} for {weight}");
        }
    }
}
