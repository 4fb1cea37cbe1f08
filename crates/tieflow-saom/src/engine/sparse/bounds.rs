//! Upper bounds on the terms that would tell too many alters apart.
//!
//! Those of the alter alone are kept for each alter, and its class rounds them up. Those of both
//! ends' covariates are bounded for each ego within *cells* of the alters' covariates, and those of
//! both ends' behaviours over all scores.

use super::cells::{Cells, Product};
use crate::effects::part::{Part, Whose, of_pair};
use crate::effects::paths::TieStep;
use crate::model::Group;
use crate::model::backend::{Changed, Key};
use crate::state::{Ego, Scale, State};

/// Each part is paired with its effect.
pub(super) struct Bounds<'m> {
    network: usize,
    theta: Vec<f64>,
    /// The parts of a degree of the alter, each as its values by that degree.
    pub of_degree: Vec<(usize, TieStep, Vec<f64>)>,
    /// The other parts of the alter alone.
    pub of_alter: Vec<(usize, &'m Part)>,
    pub of_pair: Vec<(usize, &'m Part)>,
    /// What the terms of the alter alone follow.
    keys: Vec<Key>,
    /// Those of the pair that are constant during a period.
    products: Vec<Product<'m>>,
    /// By period.
    cells: Vec<Cells>,
    /// For each behaviour, by ego's level.
    by_level: Vec<(Scale, Vec<f64>)>,
}

impl<'m> Bounds<'m> {
    pub fn new(group: &'m Group, network: usize, parts: Vec<(usize, &'m Part)>) -> Self {
        let (mut of_degree, mut of_alter, mut of_pair, mut keys) = (vec![], vec![], vec![], vec![]);
        let degrees = 0..=group.data.periods[0].start.most_nodes();
        for (effect, part) in parts {
            match part {
                Part::AlterDegree(step, f) => {
                    of_degree.push((effect, *step, degrees.clone().map(|d| f(d as f64)).collect()))
                }
                Part::Scores(_, Whose::Alter, _) => of_alter.push((effect, part)),
                _ => {
                    of_pair.push((effect, part));
                    continue;
                }
            }
            keys.extend(Key::of_part(part));
        }
        let fixed: Vec<_> = of_pair.iter().copied().filter(|(_, part)| part.is_fixed()).collect();
        let product = |&(effect, part): &(usize, &'m Part)| Product {
            effect,
            factors: group.network_effects[network][effect].factors_of(part),
        };
        let starts = group.data.periods.iter().map(|period| &period.start);
        Self {
            network,
            theta: Vec::new(),
            keys,
            of_degree,
            of_alter,
            of_pair,
            products: fixed.iter().map(product).collect(),
            cells: starts.map(|start| Cells::new(start, network, &fixed)).collect(),
            by_level: Vec::new(),
        }
    }

    pub fn set(&mut self, group: &Group, theta: &[f64]) {
        theta.clone_into(&mut self.theta);
        for (cells, period) in self.cells.iter_mut().zip(&group.data.periods) {
            cells.set(&period.start, self.network, &self.products, theta);
        }
        self.by_level.clear();
        for (_, part) in &self.of_pair {
            if let Part::Scores(z, ..) = part
                && z.changes
                && self.by_level.iter().all(|known| known.0.index != z.index)
            {
                self.by_level.push((*z, self.of_behavior(z)));
            }
        }
    }

    /// For each level of ego, the greatest sum of a behaviour's terms.
    fn of_behavior(&self, z: &Scale) -> Vec<f64> {
        let terms = self.of_pair.iter().filter_map(|&(effect, part)| match part {
            Part::Scores(scale, _, f) if scale.index == z.index => Some((self.theta[effect], f)),
            _ => None,
        });
        let values = (0..z.levels()).map(|level| z.value(level));
        let sum =
            |own, other| terms.clone().map(|(theta, f)| theta * of_pair(f, [own, other])).sum();
        let greatest = |own| values.clone().map(|other| sum(own, other)).fold(f64::MIN, f64::max);
        values.clone().map(greatest).collect()
    }

    /// Whether the terms of the alter alone may differ after a change in it.
    #[inline]
    pub fn follows(&self, changed: Changed) -> bool {
        self.keys.iter().any(|key| key.follows(changed))
    }

    /// The sum of those terms.
    #[inline(always)]
    pub fn alter_log(&self, state: &State, alter: usize) -> f64 {
        let mut log = 0.0;
        for (effect, step, values) in &self.of_degree {
            log += self.theta[*effect] * values[step.degree(state, alter)];
        }
        for &(effect, part) in &self.of_alter {
            log += self.theta[effect] * part.value(&state.ego(self.network, 0), alter);
        }
        log
    }

    #[inline]
    pub fn cell(&self, period: usize, alter: usize) -> usize {
        self.cells[period].of_alter[alter].into()
    }

    /// For each cell, a bound on the terms of both ends.
    #[inline]
    pub fn of_cells(&self, period: usize, ego: &Ego) -> impl Fn(usize) -> f64 {
        let level = |z: &Scale| z.level(ego.state.attributes[z.index].values[ego.actor]);
        let shared: f64 = self.by_level.iter().map(|(z, bounds)| bounds[level(z)]).sum();
        let row = self.cells[period].row(ego.actor);
        move |cell| shared + f64::from(row[cell])
    }
}
