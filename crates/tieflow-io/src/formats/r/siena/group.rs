//! The variables of one group, as a panel.

use tieflow_graph::{
    Actors, Behavior, ContinuousBehavior, Covariate, Digraph, DyadicCovariate, Imputed, Network,
    NodeSpells, PairValues, Panel, Spell, TieCodes, TieValue, Wave,
};

use super::fields::{flag, number};
use crate::formats::r::matrices::{self, Entries};
use crate::formats::r::object::Object;
use crate::limits;

pub(super) fn is_centered(covariate: &Object) -> bool {
    flag(covariate.attribute("centered")).unwrap_or(true)
}

/// Those of the rows and of the columns.
pub(super) fn node_sets(variable: &Object) -> [String; 2] {
    let sets = variable.attribute("nodeSet").and_then(Object::texts).unwrap_or_default();
    [sets.first(), sets.last()].map(|set| set.cloned().unwrap_or_default())
}

/// Why a variable cannot be used.
type Outcome<T = ()> = Result<T, &'static str>;
const UNUSUAL: &str = "it is not laid out as usual, or not for these actors";
const OTHER_ACTORS: &str = "it is of another set of nodes than the actors and their second modes";

pub(super) struct Group {
    pub panel: Panel,
    /// The name of their node set.
    actors: String,
    /// Each other node set, once for each two-mode network that has it, with its size.
    modes: Vec<(String, String, usize)>,
}

impl Group {
    /// For a panel that has only its actors, who are the node set of this name.
    pub fn new(panel: Panel, actors: String) -> Self {
        Self { panel, actors, modes: Vec::new() }
    }

    /// The two-mode network that has a node set, unless that is the actors'; and the set's size.
    fn mode(&self, set: &str) -> Outcome<(Option<String>, usize)> {
        match self.modes.iter().find(|(own, ..)| own == set) {
            _ if set == self.actors => Ok((None, self.panel.actors.len())),
            Some((_, network, count)) => Ok((Some(network.clone()), *count)),
            None => Err(OTHER_ACTORS),
        }
    }

    pub fn add_dependent(&mut self, name: &str, variable: &Object) -> Outcome {
        let ([rows, columns], actors) = (node_sets(variable), self.panel.actors.len());
        if rows != self.actors {
            return Err(OTHER_ACTORS);
        }
        match &*variable.text("type") {
            "behavior" => {
                let score = |value: Option<f64>| match value {
                    Some(score) if f64::from(score as i32) != score => {
                        Err("its scores are not whole")
                    }
                    whole => Ok(whole.map(|score| score as i32)),
                };
                let waves = columns_of(variable, actors, 0.0)?.into_iter();
                let waves = waves.map(|wave| wave.into_iter().map(score).collect());
                let waves = waves.collect::<Outcome<_>>()?;
                self.panel.behaviors.push(Behavior { name: name.into(), waves });
                if let Some(values) = variable.attribute("imputationValues") {
                    // RSiena rounds them.
                    let mut values = columns_of(values, actors, 0.0)?;
                    values
                        .iter_mut()
                        .flatten()
                        .flatten()
                        .for_each(|own| *own = own.round_ties_even());
                    self.panel.imputed.push(Imputed { variable: name.into(), values });
                }
            }
            "continuous" => {
                let waves = columns_of(variable, actors, 0.0)?;
                self.panel.continuous.push(ContinuousBehavior { name: name.into(), waves });
                if let Some(values) = variable.attribute("imputationValues") {
                    let values = columns_of(values, actors, 0.0)?;
                    self.panel.imputed.push(Imputed { variable: name.into(), values });
                }
            }
            kind @ ("oneMode" | "bipartite") => {
                let layers = layers(variable)?;
                let count = if kind == "oneMode" { actors } else { layers[0].shape[1] };
                // Networks share their nodes if these have the same ids.
                let ids = (1..=count).map(|k| format!("{columns} {k}"));
                let nodes = (kind == "bipartite").then(|| Actors::new(ids).map_err(|_| UNUSUAL));
                let nodes = nodes.transpose()?;
                let waves = layers.iter().map(|own| wave(own, [actors, count], nodes.is_some()));
                let waves = waves.collect::<Outcome<_>>()?;
                self.modes.extend(nodes.as_ref().map(|_| (columns, name.into(), count)));
                self.panel.networks.push(Network { name: name.into(), waves, nodes });
            }
            _ => return Err(UNUSUAL),
        }
        Ok(())
    }

    pub fn add_covariate(
        &mut self,
        name: &str,
        covariate: &Object,
        mean: f64,
        is_grouped: bool,
    ) -> Outcome {
        let (second_mode, count) = self.mode(&node_sets(covariate)[0])?;
        let mut periods = columns_of(covariate, count, mean)?;
        // A group object repeats a constant covariate for each period, but counts its values once.
        let known = periods.first().map(|first| first.iter().flatten().count() as f64);
        let is_repeated = periods.iter().all(|own| *own == periods[0]);
        if is_grouped && is_repeated && number(covariate.attribute("nonMissingCount")) == known {
            periods.truncate(1);
        }
        let own_mean = number(covariate.attribute("mean"));
        let values = match covariate.attribute("imputationValues") {
            Some(given) => {
                let subtracted = own_mean.filter(|_| is_centered(covariate));
                Some(columns_of(given, count, subtracted.unwrap_or(0.0))?)
            }
            // Unless it is centred, its missing values are its own group's mean.
            None if is_grouped && !is_centered(covariate) && periods.concat().contains(&None) => {
                Some(vec![vec![own_mean; count]; periods.len()])
            }
            None => None,
        };
        self.panel.imputed.extend(values.map(|values| Imputed { variable: name.into(), values }));
        self.panel.covariates.push(Covariate { second_mode, ..Covariate::new(name, periods) });
        Ok(())
    }

    /// Adds one that is no longer centred. RSiena takes its values as they are, and 0 if missing.
    pub fn add_edited_covariate(&mut self, name: &str, covariate: &Object) -> Outcome {
        let (second_mode, count) = self.mode(&node_sets(covariate)[0])?;
        let periods = columns_of(covariate, count, 0.0)?;
        let values = match covariate.attribute("imputationValues") {
            Some(given) => columns_of(given, count, 0.0)?,
            None => vec![vec![Some(0.0); count]; periods.len()],
        };
        self.panel.imputed.push(Imputed { variable: name.into(), values });
        self.panel.covariates.push(Covariate { second_mode, ..Covariate::new(name, periods) });
        self.note_edit(name);
        Ok(())
    }

    pub fn note_edit(&mut self, name: &str) {
        self.panel.notes.push(format!(
            "`{name}` was changed after its data object was made. Its range and mean similarity are those of its values now, where RSiena keeps the old ones."
        ));
    }

    pub fn add_dyadic(&mut self, name: &str, covariate: &Object) -> Outcome {
        let [rows, columns] = node_sets(covariate);
        let ((first_mode, actors), (second_mode, count)) =
            (self.mode(&rows)?, self.mode(&columns)?);
        let (among_nodes, is_two_mode) = (first_mode.is_some(), first_mode != second_mode);
        if among_nodes && is_two_mode {
            return Err(OTHER_ACTORS);
        }
        let values = |Entries { shape, cells }| {
            let cells = cells.into_iter().filter(|([i, j], _)| i != j || is_two_mode);
            let pairs = cells.map(|(pair, value)| (pair.map(|end| end as u32), value)).collect();
            (shape == [actors, count]).then(|| PairValues::from_pairs(shape, pairs)).ok_or(UNUSUAL)
        };
        let periods = layers(covariate)?.into_iter().map(values).collect::<Outcome<_>>()?;
        self.panel.dyadic.push(DyadicCovariate {
            second_mode,
            among_nodes,
            ..DyadicCovariate::new(name, periods)
        });
        Ok(())
    }

    /// Gives its `option`, if it is of the actors.
    pub fn add_composition(&mut self, composition: &Object) -> Outcome<Option<usize>> {
        let [set, _] = node_sets(composition);
        let (second_mode, count) = self.mode(&set)?;
        let mut spells = Vec::new();
        for (actor, times) in composition.items().iter().enumerate() {
            let Some((own @ [_, ..], [])) = times.numbers().map(<[_]>::as_chunks) else {
                return Err(UNUSUAL);
            };
            spells.extend(own.iter().map(|&[from, to]| Spell { actor, from, to }));
        }
        let option = number(composition.attribute("ccOption")).unwrap_or(1.0) as usize;
        if composition.items().len() != count || !(1..=4).contains(&option) {
            return Err(UNUSUAL);
        } else if second_mode.is_none() {
            let earlier = std::mem::replace(&mut self.panel.spells, spells);
            return if earlier.is_empty() { Ok(Some(option)) } else { Err(UNUSUAL) };
        }
        let networks = self.modes.iter().filter(|(own, ..)| *own == set);
        let of = |(_, network, _): &(_, String, _)| NodeSpells {
            network: network.clone(),
            spells: spells.clone(),
        };
        self.panel.node_spells.extend(networks.map(of));
        Ok(None)
    }
}

/// A value for each of `count` nodes at each wave, with the `mean` added that was subtracted.
fn columns_of(variable: &Object, count: usize, mean: f64) -> Outcome<Vec<Vec<Option<f64>>>> {
    let is_of_nodes = |shape: Vec<usize>| count > 0 && shape.first() == Some(&count);
    let values = variable.numbers().filter(|_| variable.shape().is_some_and(is_of_nodes));
    let observed = |&value: &f64| match mean {
        _ if value.is_nan() => None,
        0.0 => Some(value),
        // Subtracting and adding the mean leaves an error in its last digits.
        _ => {
            let scale = 10_f64.powi(12 - mean.abs().max(value.abs()).log10().ceil() as i32);
            Some(((value + mean) * scale).round() / scale + 0.0)
        }
    };
    Ok(values
        .ok_or(UNUSUAL)?
        .chunks(count)
        .map(|wave| wave.iter().map(observed).collect())
        .collect())
}

/// The matrices of an array, or of a list of sparse ones: at least one.
fn layers(variable: &Object) -> Outcome<Vec<Entries>> {
    let layers: Vec<_> = match (variable.numbers(), variable.shape().as_deref()) {
        (Some(values), Some(&[rows, columns, ..])) if !values.is_empty() => {
            let layer = |values: &[f64]| {
                let cells = values.iter().enumerate().filter(|&(_, &value)| value != 0.0);
                let cells = cells.map(|(k, &value)| ([k % rows, k / rows], value)).collect();
                Entries { shape: [rows, columns], cells }
            };
            values.chunks(rows * columns).take(limits::WAVES + 1).map(layer).collect()
        }
        _ => {
            let entries = variable.items().iter().map(|matrix| matrices::entries(matrix).ok());
            entries.take(limits::WAVES + 1).collect::<Option<_>>().ok_or(UNUSUAL)?
        }
    };
    let is_usual = layers.first().is_some_and(|first| first.shape[1] <= limits::GRAPH_NODES);
    if is_usual { Ok(layers) } else { Err(UNUSUAL) }
}

fn wave(layer: &Entries, [actors, alters]: [usize; 2], two_mode: bool) -> Outcome<Wave> {
    if layer.shape != [actors, alters] {
        return Err(UNUSUAL);
    }
    let mut wave =
        if two_mode { Digraph::two_mode(actors, alters).into() } else { Wave::new(actors) };
    for (&[i, j], &code) in layer.cells.iter().filter(|([i, j], _)| two_mode || i != j) {
        let value: Option<TieValue> = TieCodes::default().meaning((!code.is_nan()).then_some(code));
        wave.set(i, j, value.ok_or("it has other codes than 0, 1, 10, 11 and NA")?);
    }
    Ok(wave)
}
