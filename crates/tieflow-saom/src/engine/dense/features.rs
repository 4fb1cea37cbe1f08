//! A row of alters for each [`Feature`], kept up to date as the state changes.

use crate::effects::feature::{ByFeatures, Feature, count_alike};
use crate::model::backend::Changed;
use crate::state::{Ego, State};

/// The parts that read features.
#[derive(Default)]
pub(super) struct FeaturePlan {
    /// Each that any of them reads, once.
    features: Vec<Feature>,
    /// Each part, with its effect and the places of its features.
    parts: Vec<(usize, ByFeatures, Vec<usize>)>,
}

impl FeaturePlan {
    pub fn add(&mut self, effect: usize, part: &ByFeatures) {
        let place = |feature: &Feature| {
            self.features.iter().position(|known| known == feature).unwrap_or_else(|| {
                self.features.push(*feature);
                self.features.len() - 1
            })
        };
        let places = part.features.iter().map(place).collect();
        self.parts.push((effect, part.clone(), places));
    }

    /// The effect of each part.
    pub fn effects(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().map(|part| part.0)
    }
}

pub(super) struct FeatureRows<'p> {
    plan: &'p FeaturePlan,
    /// By feature. That of a value is unused, as the state has it.
    rows: Vec<Vec<f64>>,
    values: Vec<f64>,
}

impl<'p> FeatureRows<'p> {
    pub fn new(plan: &'p FeaturePlan, alters: usize) -> Self {
        let values = vec![0.0; alters];
        Self { plan, rows: vec![values.clone(); plan.features.len()], values }
    }

    pub fn reset(&mut self, state: &State) {
        for (feature, row) in self.plan.features.iter().zip(&mut self.rows) {
            (0..row.len()).for_each(|alter| refresh(feature, row, state, alter, Changed::Ties));
        }
    }

    /// Follows a change in some nodes' ties or behaviour.
    #[inline(always)]
    pub fn refresh(&mut self, state: &State, nodes: &[usize], changed: Changed) {
        if !self.rows.is_empty() {
            for (feature, row) in self.plan.features.iter().zip(&mut self.rows) {
                nodes.iter().for_each(|&node| refresh(feature, row, state, node, changed));
            }
        }
    }

    /// Hands each part's values for all alters to `take`, with the number of the part.
    #[inline(never)]
    pub fn fill(&mut self, ego: &Ego, mut take: impl FnMut(usize, &[f64])) {
        let FeaturePlan { features, parts } = self.plan;
        for (feature, row) in features.iter().zip(&mut self.rows) {
            if let Feature::Alike(step, v) = *feature {
                count_alike(ego, step, v, row);
            }
        }
        for (number, (_, part, places)) in parts.iter().enumerate() {
            let row_of = |k: usize| match &features[places[k]] {
                Feature::Value(v) => &ego.state.attributes[v.index].values[..],
                _ => &self.rows[places[k]][..],
            };
            part.fill(ego, row_of, &mut self.values);
            take(number, &self.values);
        }
    }
}

#[inline(never)]
fn refresh(feature: &Feature, row: &mut [f64], state: &State, node: usize, changed: Changed) {
    match (feature, changed) {
        (Feature::Degree(_) | Feature::Sum(..), Changed::Ties) if node < row.len() => {
            row[node] = feature.of(state, 0, node);
        }
        (Feature::Sum(step, v), Changed::Behavior(index)) if v.index == index => {
            step.reversed().ends(state, node).for_each(|j| row[j] = feature.of(state, 0, j));
        }
        (_, Changed::Ties) if let Some(step) = feature.follows_ties() => {
            let own = (node < row.len()).then_some(node);
            step.ends(state, node).chain(own).for_each(|j| row[j] = feature.of(state, 0, j));
        }
        _ => {}
    }
}
