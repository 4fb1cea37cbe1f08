//! Selection and influence tables: the objective function at chosen scores.

use serde::Serialize;
use tieflow_graph::Digraph;

use crate::data::Column;
use crate::effects::shape::Part;
use crate::estimate::{Contrast, Fit};
use crate::model::Model;

/// A variable with more distinct values than this is shown at five evenly spaced ones.
const MOST_VALUES: usize = 11;

/// What a tie adds to ego's objective function, by ego's and alter's value of one variable.
#[derive(Clone, Debug, Serialize)]
pub struct SelectionTable {
    /// The network.
    pub network: String,
    /// The covariate or behaviour.
    pub attribute: String,
    /// Its values, as in the data.
    pub values: Vec<f64>,
    /// A row for each value of ego, and a column for each value of alter.
    pub cells: Vec<Vec<Contrast>>,
}

/// An actor's objective function for a behaviour when all its friends have the same score.
///
/// It holds the shape and influence effects; other actor variables are at their means.
#[derive(Clone, Debug, Serialize)]
pub struct InfluenceTable {
    /// The behaviour.
    pub behavior: String,
    /// The network.
    pub network: String,
    /// The number of friends: the mean outdegree, rounded.
    pub friends: usize,
    /// The scores.
    pub values: Vec<f64>,
    /// A row for each score of the friends, and a column for each score of the actor.
    pub cells: Vec<Vec<Contrast>>,
}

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
        let mut weights = Vec::new();
        for (variable, effects) in
            self.variables.iter().zip(&self.network_effects).filter(|(x, _)| x.name == network)
        {
            for (parameter, effect) in variable.effect_parameters().zip(effects) {
                if let [Part::Scores(scale, f)] = &effect.parts[..]
                    && self.data.columns[scale.index].name == attribute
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
        let table = |(network, column): (&String, &Column)| {
            let values = shown_values(column);
            let weights = |ego, alter| self.selection_weights(network, &column.name, ego, alter);
            let cells = grid(fit, &values, weights)?;
            Some(SelectionTable {
                network: network.clone(),
                attribute: column.name.clone(),
                values,
                cells,
            })
        };
        let networks = self.variables[..self.network_effects.len()].iter();
        networks
            .flat_map(|x| self.data.columns.iter().map(|column| (&x.name, column)))
            .filter_map(table)
            .collect()
    }

    pub(crate) fn influence_tables(&self, fit: &Fit) -> Vec<InfluenceTable> {
        (0..self.behavior_effects.len()).filter_map(|z| self.influence_table(fit, z)).collect()
    }

    fn influence_table(&self, fit: &Fit, z: usize) -> Option<InfluenceTable> {
        let (variable, column) =
            (&self.variables[self.network_effects.len() + z], &self.data.columns[z]);
        let &network =
            variable.arguments.iter().find_map(|arguments| arguments.networks.first())?;
        let (actors, periods) = (self.data.actors, &self.data.periods);
        let ties: usize =
            periods.iter().map(|period| period.start.networks[network].tie_count()).sum();
        let friends = ((ties as f64 / (actors * periods.len()) as f64).round() as usize).max(1);

        let mut star = periods[0].start.clone();
        star.networks[network] =
            Digraph::from_ties(actors, (1..=friends).map(|friend| (0, friend)));
        star.attributes.iter_mut().for_each(|attribute| attribute.values.fill(0.0));
        let weights = |theirs: f64, own: f64| {
            star.attributes[z].values.fill(theirs - column.scale.mean);
            star.attributes[z].values[0] = own - column.scale.mean;
            let statistics =
                self.behavior_effects[z].iter().map(|effect| (effect.statistic)(&star, 0));
            variable.effect_parameters().zip(statistics).collect()
        };
        let values = shown_values(column);
        let cells = grid(fit, &values, weights)?;
        let network = self.variables[network].name.clone();
        Some(InfluenceTable { behavior: variable.name.clone(), network, friends, values, cells })
    }
}

fn shown_values(column: &Column) -> Vec<f64> {
    if column.support.len() <= MOST_VALUES {
        return column.support.clone();
    }
    (0..5).map(|k| column.scale.lowest + column.scale.range * f64::from(k) / 4.0).collect()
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
