//! Selection and influence tables: the objective function at chosen scores.

use tieflow_graph::Digraph;

use crate::effects::part::Part;
use crate::effects::{Function, Kind};
use crate::estimate::{Contrast, Fit, InfluenceTable, SelectionTable};
use crate::model::Model;
use crate::terms::Parameter;

/// A variable with more distinct values than this is shown at five evenly spaced ones.
const MOST_VALUES: usize = 11;

impl Model {
    /// The weights, for [`Fit::contrast`], of what a tie adds to ego's objective function through
    /// one covariate or behaviour. It is empty if no effect of the network uses that variable.
    pub fn selection_weights(
        &self,
        network: &str,
        attribute: &str,
        ego: f64,
        alter: f64,
    ) -> Vec<(usize, f64)> {
        let (group, mut weights) = (&self.groups[0], Vec::new());
        for (variable, effects) in
            self.variables.iter().zip(&group.network_effects).filter(|(x, _)| x.name == network)
        {
            for (parameter, effect) in variable.effect_parameters().zip(effects) {
                if let [Part::Scores(scale, _, f)] = &effect.parts[..]
                    && group.data.columns[scale.index].name == attribute
                {
                    let mut weight = [0.0];
                    f(ego - scale.mean, &[alter - scale.mean], &mut weight);
                    weights.push((parameter, weight[0]));
                }
            }
        }
        weights
    }

    pub(crate) fn selection_tables(&self, fit: &Fit) -> Vec<SelectionTable> {
        let table = |(network, attribute): (&String, usize)| {
            let (column, values) =
                (&self.groups[0].data.columns[attribute], self.shown_values(attribute));
            let weights = |ego, alter| self.selection_weights(network, &column.name, ego, alter);
            let cells = grid(fit, &values, weights)?;
            Some(SelectionTable {
                network: network.clone(),
                attribute: column.name.clone(),
                values,
                cells,
            })
        };
        let networks =
            self.variables.iter().filter(|x| matches!(x.kind, Kind::Directed | Kind::Undirected));
        let attributes = 0..self.groups[0].data.columns.len();
        networks
            .flat_map(|x| attributes.clone().map(|attribute| (&x.name, attribute)))
            .filter_map(table)
            .collect()
    }

    pub(crate) fn influence_tables(&self, fit: &Fit) -> Vec<InfluenceTable> {
        (0..self.groups[0].behavior_effects.len())
            .filter_map(|z| self.influence_table(fit, z))
            .collect()
    }

    fn influence_table(&self, fit: &Fit, z: usize) -> Option<InfluenceTable> {
        let (group, variable) = (&self.groups[0], &self.variables[self.network_count() + z]);
        let (network, mean) = (
            variable.influenced_by.filter(|_| !variable.is_continuous())?,
            group.data.scale(z).mean,
        );
        let graphs = self.periods().map(|period| &period.start.networks[network]);
        let (ties, egos) =
            graphs.fold((0, 0), |(t, n), x| (t + x.tie_count(), n + x.actor_count()));
        let actors = group.data.actors;
        let friends = ((ties as f64 / egos as f64).round() as usize).clamp(1, actors - 1);

        let mut star = group.data.periods[0].start.clone();
        star.networks[network] =
            Digraph::from_ties(actors, (1..=friends).flat_map(|j| [(0, j), (j, 0)]));
        star.attributes.iter_mut().for_each(|attribute| attribute.values.fill(0.0));
        // The rest of the group stays at the mean, for the effects that read everyone's score.
        let one_mode = star.networks.iter().filter(|ties| !ties.is_two_mode());
        let tied: Vec<_> = one_mode
            .flat_map(|ties| ties.outgoing(0).iter().chain(ties.incoming(0).iter()))
            .collect();
        let weights = |theirs: f64, own: f64| {
            tied.iter().for_each(|&j| star.attributes[z].values[j] = theirs - mean);
            star.attributes[z].values[0] = own - mean;
            let effects = variable.effect_parameters().zip(&group.behavior_effects[z]);
            let evaluation = effects.filter(|&(k, _)| is_in_influence_table(&self.parameters()[k]));
            evaluation.map(|(k, effect)| (k, (effect.statistic)(&star, 0))).collect()
        };
        let values = self.shown_values(z);
        let cells = grid(fit, &values, weights)?;
        let network = self.variables[network].name.clone();
        Some(InfluenceTable { behavior: variable.name.clone(), network, friends, values, cells })
    }

    fn shown_values(&self, attribute: usize) -> Vec<f64> {
        let groups = self.groups.iter().map(|group| &group.data.columns[attribute].support);
        match crate::data::support(groups.flatten().copied())[..] {
            ref all @ [lowest, .., highest] if all.len() > MOST_VALUES => {
                (0..5).map(|k| lowest + (highest - lowest) * f64::from(k) / 4.0).collect()
            }
            ref all => all.to_vec(),
        }
    }
}

/// A centred period dummy is at its mean, which is 0.
fn is_in_influence_table(parameter: &Parameter) -> bool {
    let mut factors = parameter.effect().into_iter().flat_map(|effect| effect.definitions());
    parameter.function() == Function::Evaluation && factors.all(|own| own.name != "timeDummy")
}

/// The contrast for each pair of values, unless there are no weights or no standard errors.
fn grid(
    fit: &Fit,
    values: &[f64],
    mut weights: impl FnMut(f64, f64) -> Vec<(usize, f64)>,
) -> Option<Vec<Vec<Contrast>>> {
    let mut cell =
        |row, column| fit.contrast(&Some(weights(row, column)).filter(|w| !w.is_empty())?);
    values.iter().map(|&row| values.iter().map(|&column| cell(row, column)).collect()).collect()
}
