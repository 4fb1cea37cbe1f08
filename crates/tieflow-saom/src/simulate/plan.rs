//! A network's effects sorted by shape, with everything precomputed that a parameter value allows.

use super::dense::DensePlan;
use super::ego::EgoPlan;
use super::sparse::SparsePlan;
use super::way::Way;
use crate::effects::part::{Part, Walk};
use crate::effects::paths::Side;
use crate::effects::shape::NetworkEffect;
use crate::model::Group;

pub(super) struct Plan<'m> {
    pub network: usize,
    pub effects: &'m [NetworkEffect],
    pub theta: Vec<f64>,
    pub ego: EgoPlan<'m>,
    pub alters: AlterPlan<'m>,
}

/// The terms that differ between alters.
pub(super) enum AlterPlan<'m> {
    Dense(DensePlan<'m>),
    Sparse(SparsePlan<'m>),
}

impl<'m> Plan<'m> {
    pub fn new(group: &'m Group, network: usize, theta: &[f64]) -> Self {
        let (effects, way) = (&group.network_effects[network], group.ways[network]);
        let Shapes { ego, direct, walks, if_existing } = Shapes::new(group, network, way);
        let degrees = group.data.periods[0].start.most_nodes() + 1;
        let alters = match way {
            Way::Sparse => AlterPlan::Sparse(SparsePlan::new(group, network, direct, walks)),
            _ => AlterPlan::Dense(DensePlan::new(group, network, direct, walks, theta)),
        };
        let ego = EgoPlan::new(degrees, ego, if_existing, theta);
        Self { network, effects, theta: theta.to_vec(), ego, alters }
    }
}

/// Each list pairs a part with the index of its effect.
#[derive(Default)]
pub(super) struct Shapes<'m> {
    ego: Vec<(usize, &'m Part)>,
    /// Those that have a value for any alter, as if ego did not name it.
    pub direct: Vec<(usize, &'m Part)>,
    pub walks: Vec<(usize, Walk)>,
    /// What each existing tie adds.
    if_existing: Vec<(usize, f64)>,
}

impl<'m> Shapes<'m> {
    pub fn new(group: &'m Group, network: usize, way: Way) -> Self {
        let (ties, mut shapes) = (&group.data.periods[0].start.networks[network], Self::default());
        for (k, effect) in group.network_effects[network].iter().enumerate() {
            for part in &effect.parts {
                // Where a row has room for what depends on ego, it comes at no cost.
                let fits_row =
                    part.is_fixed() || matches!(part, Part::Scores(..)) && !ties.is_two_mode();
                match part {
                    Part::Local(walk) => shapes.walks.push((k, walk.clone())),
                    _ if part.is_of_ego() && (way == Way::Sparse || !fits_row) => {
                        shapes.ego.push((k, part))
                    }
                    _ => shapes.direct.push((k, part)),
                }
                if let Part::AlterDegree(step, f) = part
                    && *step == Side::In.of(network)
                {
                    shapes.leave_out_own_tie(
                        k,
                        (0..=ties.actor_count()).map(|d| f(d as f64)).collect(),
                    );
                }
            }
        }
        shapes
    }

    /// Takes ego's own tie off the indegree of those whom it names, for an effect with these values.
    fn leave_out_own_tie(&mut self, effect: usize, by_indegree: Vec<f64>) {
        let steps: Vec<_> = by_indegree.windows(2).map(|pair| pair[0] - pair[1]).collect();
        if steps.iter().all(|&step| step == steps[0]) {
            return self.if_existing.push((effect, steps[0]));
        }
        let walk = Walk::new([], move |ego, _, near| {
            ego.outgoing().iter().for_each(|j| near.add(j, steps[ego.ties.incoming(j).len() - 1]));
        });
        self.walks.push((effect, walk));
    }
}
