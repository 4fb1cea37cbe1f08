//! Sorting the local terms by how they are found.

use crate::effects::count::{Tally, Weighting};
use crate::effects::part::{Form, Part, Walk};
use crate::engine::dense::degrees::ByDegree;
use crate::engine::dense::features::FeaturePlan;
use crate::engine::dense::program::{Program, Register};
use crate::engine::dense::table::Table;
use crate::engine::lanes::binary;
use crate::model::Group;
use crate::model::backend::{Backend, Shapes};

/// An effect's count, in a register of the program.
pub(super) struct Counted<T> {
    pub effect: usize,
    pub register: Register,
    pub weighting: T,
}

/// The contribution of a count of one, and whether no count is higher.
pub(super) struct Multiple {
    pub each: f64,
    pub is_binary: bool,
}

/// The walks, sorted by how they are applied. Each is paired with its effect.
#[derive(Default)]
pub(in crate::engine::dense) struct LocalPlan {
    /// The parameters, for logarithms to base two.
    pub(super) theta: Vec<f32>,
    pub(super) degrees: Vec<ByDegree>,
    pub(super) program: Program,
    pub(super) linear: Vec<Counted<Multiple>>,
    /// The sums of the sizes of their terms for a count of one: of those that are binary, and the rest.
    pub(super) linear_sizes: [f32; 2],
    /// With the parts of ego that multiply the table.
    pub(super) tabulated: Vec<Counted<(Table, Vec<Part>)>>,
    /// With the contribution of a count of one, and the parts of ego that multiply it.
    pub(super) moderated: Vec<Counted<(f32, Vec<Part>)>>,
    /// The effects that are sums of overlaps.
    pub(super) overlaps: Vec<usize>,
    pub(super) rows: Vec<(usize, Walk)>,
    pub(super) features: FeaturePlan,
    /// The others, and then those that are counted, in case a count does not fit.
    pub(super) listed: Vec<(usize, Walk)>,
}

impl LocalPlan {
    /// Of the direct parts, it takes those that read a degree or features.
    pub fn new(group: &Group, network: usize, shapes: Shapes) -> Self {
        let (state, networks) = (&group.data.periods[0].start, &group.data.periods[0].networks);
        let undirected = (0..networks.len()).filter(|&x| networks[x].restrictions.undirected);
        let program = Program::new(state, network, undirected.collect());
        let is_counted = program.is_some() && group.backends[network] == Backend::Dense;
        let mut plan = Self {
            theta: vec![0.0; group.network_effects[network].len()],
            degrees: ByDegree::find_all(&shapes, state.most_nodes() + 1),
            program: program.unwrap_or_default(),
            ..Self::default()
        };
        for (effect, part) in shapes.direct {
            if let Part::Features(part) = part {
                plan.features.add(effect, part);
            }
        }
        let mut counted = Vec::new();
        for (effect, walk) in shapes.walks {
            let list = match &walk.form {
                Form::Overlaps => {
                    plan.overlaps.push(effect);
                    continue;
                }
                Form::Row => &mut plan.rows,
                _ if is_counted
                    && let Some((tally, moderators)) = walk.moderated_tally()
                    && let Some(register) = plan.program.add(&tally.count, state) =>
                {
                    plan.add_counted(effect, register, tally, moderators.into());
                    &mut counted
                }
                _ => &mut plan.listed,
            };
            list.push((effect, walk));
        }
        plan.listed.append(&mut counted);
        plan
    }

    pub fn set(&mut self, theta: &[f64]) {
        self.theta.iter_mut().zip(theta).for_each(|(own, &value)| *own = binary(value));
        self.linear_sizes = [0.0; 2];
        for Counted { effect, weighting, .. } in &self.linear {
            self.linear_sizes[usize::from(!weighting.is_binary)] +=
                (weighting.each as f32 * self.theta[*effect]).abs();
        }
    }

    fn add_counted(
        &mut self,
        effect: usize,
        register: Register,
        tally: &Tally,
        moderators: Vec<Part>,
    ) {
        match &tally.weighting {
            &Weighting::Each(each) if !moderators.is_empty() => {
                let weighting = (each as f32, moderators);
                self.moderated.push(Counted { effect, register, weighting })
            }
            &Weighting::Each(each) => {
                let weighting = Multiple { each, is_binary: tally.count.is_binary() };
                self.linear.push(Counted { effect, register, weighting })
            }
            Weighting::Table(all) => {
                let weighting = (Table::new(all), moderators);
                self.tabulated.push(Counted { effect, register, weighting });
            }
        }
    }

    /// The walks that are counted, which are the last of those that can be listed.
    pub fn counted(&self) -> usize {
        self.linear.len() + self.tabulated.len() + self.moderated.len()
    }
}
