//! The parts of a network's effects, sorted by how a back end applies them.

use super::{Backend, Key};
use crate::effects::feature::Feature;
use crate::effects::part::{Part, Walk};
use crate::effects::paths::Side;
use crate::model::Group;
use crate::state::Dummy;

/// Each list pairs a part with the index of its effect.
#[derive(Default)]
pub(crate) struct Shapes<'m> {
    pub ego: Vec<(usize, &'m Part)>,
    /// Those that have a value for any alter, as if ego did not name it.
    pub direct: Vec<(usize, &'m Part)>,
    /// Those of them that the bounded back end takes out.
    pub bounded: Vec<(usize, &'m Part)>,
    pub walks: Vec<(usize, Walk)>,
    /// What each existing tie adds.
    pub if_existing: Vec<(usize, f64)>,
    /// The direct parts of the alter's indegree, from which an existing tie is still to be taken.
    /// The sparse back end has walks for that.
    pub if_named: Vec<&'m Part>,
    /// The effects whose parts have a [`Key`], and are still to be multiplied by these dummies.
    pub dummies: Vec<(usize, &'m [Dummy])>,
}

impl<'m> Shapes<'m> {
    pub fn new(group: &'m Group, network: usize, backend: Backend) -> Self {
        let (ties, mut shapes) = (&group.data.periods[0].start.networks[network], Self::default());
        for (k, effect) in group.network_effects[network].iter().enumerate() {
            // Where a row has room for what depends on ego, it comes at no cost.
            let fits_row = |part: &Part| {
                part.is_fixed()
                    || matches!(part, Part::Scores(v, ..) if !v.continuous) && !ties.is_two_mode()
            };
            let is_keyed = |part: &Part| {
                Key::of_part(part).is_some()
                    && (fits_row(part) || matches!(part, Part::AlterDegree(..)))
            };
            let by_period = effect
                .by_period
                .as_ref()
                .filter(|(parts, _)| !backend.is_sparse() && parts.iter().all(is_keyed));
            shapes.dummies.extend(by_period.map(|(_, dummies)| (k, &dummies[..])));
            for part in by_period.map_or(&effect.parts, |(parts, _)| parts) {
                match part {
                    Part::Local(walk) => shapes.walks.push((k, walk.clone())),
                    _ if part.reads_continuous() => shapes.walks.push((k, part.as_row())),
                    _ if part.is_of_ego() && (backend.is_sparse() || !fits_row(part)) => {
                        shapes.ego.push((k, part))
                    }
                    _ if backend == Backend::Bounded && effect.has_bounds(part) => {
                        shapes.bounded.push((k, part))
                    }
                    _ => shapes.direct.push((k, part)),
                }
                if let Part::AlterDegree(step, f) = part
                    && *step == Side::In.of(network)
                {
                    let degrees = 0..=group.data.periods[0].start.most_nodes();
                    let values = degrees.map(|d| f(d as f64)).collect();
                    shapes.leave_out_own_tie((k, part), values, backend);
                }
            }
        }
        shapes
    }

    /// The dummies that an effect's parts are still to be multiplied by.
    pub fn dummies_of(&self, effect: usize) -> impl Iterator<Item = Dummy> {
        self.dummies.iter().filter(move |own| own.0 == effect).flat_map(|own| own.1).copied()
    }

    /// Takes ego's own tie off the indegree of those whom it names, for a part with these values.
    fn leave_out_own_tie(
        &mut self,
        (effect, part): (usize, &'m Part),
        by_indegree: Vec<f64>,
        backend: Backend,
    ) {
        let steps: Vec<_> = by_indegree.windows(2).map(|pair| pair[0] - pair[1]).collect();
        let has_dummies = self.dummies.iter().any(|own| own.0 == effect);
        if !has_dummies && steps.iter().all(|&step| step == steps[0]) {
            return self.if_existing.push((effect, steps[0]));
        } else if !backend.is_sparse() {
            return self.if_named.push(part);
        }
        let walk = Walk::new([], move |ego, _, near| {
            ego.outgoing().iter().for_each(|j| near.add(j, steps[ego.ties.incoming(j).len() - 1]));
        });
        self.walks.push((effect, walk));
    }
}

/// What can change an alter's class during a period.
pub(crate) fn class_keys(group: &Group, network: usize, direct: &[(usize, &Part)]) -> Vec<Feature> {
    let limits_alters = group.data.periods[0].networks[network].restrictions.limits_alters();
    let limited = limits_alters.then_some(Feature::Degree(Side::Out.of(network)));
    let read = direct.iter().filter_map(|(_, part)| part.by_features()).flat_map(|f| f.features);
    let mut keys = Vec::new();
    for key in read.chain(limited).filter(|key| !matches!(key, Feature::Value(v) if !v.changes)) {
        keys.extend((!keys.contains(&key)).then_some(key));
    }
    keys
}
