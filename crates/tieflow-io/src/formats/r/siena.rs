//! RSiena's data objects as panels. RSiena matches actors by their position, so they are numbered.

use std::rc::Rc;

use tieflow_graph::{
    Actors, Behavior, Covariate, Digraph, DyadicCovariate, Network, PairValues, Panel, Spell,
    TieCodes, TieValue, Wave,
};

use super::matrices::{self, Entries};
use super::object::Object;
use crate::error::Cause;
use crate::limits;
use crate::sheet::graph::check_node_count;

const DATA: [&str; 3] = ["sienaGroup", "sienadata", "siena"];
const LISTS: [&str; 6] =
    ["depvars", "cCovars", "vCovars", "dycCovars", "dyvCovars", "compositionChange"];
/// `sienaNet` is the older class of a dependent variable.
const DEPENDENT: [&str; 2] = ["sienaDependent", "sienaNet"];
const COVARIATE: [&str; 2] = ["coCovar", "varCovar"];
const DYADIC: [&str; 2] = ["coDyadCovar", "varDyadCovar"];
const COMPOSITION: [&str; 1] = ["compositionChange"];

/// What RSiena's saved objects hold.
#[derive(Clone, Debug)]
pub struct SienaData {
    /// The name of the data object in its file. Variables that are in no data object yet have none.
    pub object: Option<String>,
    /// One panel, or one for each group of a `sienaGroup`. Covariates are as they were observed.
    pub groups: Vec<Panel>,
    /// The covariates that are declared not to be centred.
    pub uncentered: Vec<String>,
}

type Named<'a> = (String, &'a Object);

fn is_any(object: &Object, classes: &[&str]) -> bool {
    classes.iter().any(|class| object.is(class))
}

/// The data objects among these, or in plain lists among them, each with its name.
pub(super) fn data_objects(objects: &[(String, Rc<Object>)]) -> Vec<Named<'_>> {
    let mut found = Vec::new();
    for (name, object) in objects {
        let items = object.named_items().filter(|_| object.classes().is_empty());
        let items = items.map(|(own, item)| (super::item_name(name, &own), item));
        found.extend([(name.clone(), &**object)].into_iter().chain(items));
    }
    found.retain(|(_, object)| is_any(object, &DATA));
    found
}

impl SienaData {
    pub(super) fn of_data_object((name, data): Named) -> Result<Self, Cause> {
        let mut siena = Self { object: Some(name), groups: Vec::new(), uncentered: Vec::new() };
        let groups: Vec<Named> = match data.is("sienaGroup") {
            true => data.named_items().collect(),
            false => vec![(String::new(), data)],
        };
        for (group, own) in groups {
            let lists = LISTS.iter().filter_map(|list| own.item(list));
            let variables: Vec<_> = lists.flat_map(Object::named_items).collect();
            siena.add(
                group,
                &variables,
                data.attribute("vCovarMean").filter(|_| data.is("sienaGroup")),
            )?;
        }
        if siena.groups.is_empty() { Err(Cause::Empty) } else { Ok(siena) }
    }

    /// The variables among these objects, if one of them is a dependent variable.
    pub(super) fn of_variables(objects: &[(String, Rc<Object>)]) -> Result<Option<Self>, Cause> {
        let variables = objects.iter().filter(|(name, _)| !name.is_empty());
        let variables: Vec<_> = variables.map(|(name, own)| (name.clone(), &**own)).collect();
        if !variables.iter().any(|(_, own)| is_any(own, &DEPENDENT)) {
            return Ok(None);
        }
        let mut siena = Self { object: None, groups: Vec::new(), uncentered: Vec::new() };
        siena.add(String::new(), &variables, None).map(|()| Some(siena))
    }

    /// `means` are those at which a `sienaGroup` has centred its covariates.
    fn add(&mut self, group: String, all: &[Named], means: Option<&Object>) -> Result<(), Cause> {
        let of = |classes: &'static [&str]| all.iter().filter(move |(_, own)| is_any(own, classes));
        let (_, first) = of(&DEPENDENT).next().ok_or(Cause::Empty)?;
        let count = first.attribute("netdims").and_then(Object::number).unwrap_or(0.0) as usize;
        let panel = Panel { group, ..Panel::new(Actors::numbered(check_node_count(count)?)) };
        let mut study = Group { panel, actors: node_sets(first)[0].clone(), modes: Vec::new() };
        let named = |name: &str| {
            let name = name.to_owned();
            move |why| Cause::SienaVariable { name, why }
        };
        for (name, variable) in of(&DEPENDENT) {
            study.add_dependent(name, variable).map_err(named(name))?;
        }
        for (name, covariate) in of(&COVARIATE) {
            let shared = means.and_then(|means| {
                let place = means.names(0)?.iter().position(|own| own == name)?;
                means.numbers()?.get(place).copied()
            });
            let mean = shared.or_else(|| covariate.attribute("mean")?.number());
            let mean = mean.filter(|_| is_centered(covariate)).unwrap_or(0.0);
            study.add_covariate(name, covariate, mean).map_err(named(name))?;
        }
        for (name, covariate) in of(&DYADIC) {
            study.add_dyadic(name, covariate).map_err(named(name))?;
        }
        for (name, composition) in of(&COMPOSITION) {
            study.add_composition(composition).map_err(named(name))?;
        }
        let uncentered = of(&COVARIATE).chain(of(&DYADIC)).filter(|(_, own)| !is_centered(own));
        if self.groups.is_empty() {
            self.uncentered = uncentered.map(|(name, _)| name.clone()).collect();
        }
        self.groups.push(study.panel);
        Ok(())
    }
}

fn flag(object: &Object, name: &str) -> Option<bool> {
    Some(object.attribute(name)?.number()? != 0.0)
}

fn is_centered(covariate: &Object) -> bool {
    flag(covariate, "centered").unwrap_or(true)
}

/// Those of the rows and of the columns.
fn node_sets(variable: &Object) -> [String; 2] {
    let sets = variable.attribute("nodeSet").and_then(Object::texts).unwrap_or_default();
    [sets.first(), sets.last()].map(|set| set.cloned().unwrap_or_default())
}

/// Why a variable cannot be used.
type Outcome<T = ()> = Result<T, &'static str>;
const UNUSUAL: &str = "it is not laid out as usual, or not for these actors";
const OTHER_ACTORS: &str = "it is of another set of nodes than the actors and their second modes";

struct Group {
    panel: Panel,
    /// The name of their node set.
    actors: String,
    /// Each other node set, with the first two-mode network that has it and its size.
    modes: Vec<(String, String, usize)>,
}

impl Group {
    /// The two-mode network that has a node set, unless that is the actors'; and the set's size.
    fn mode(&self, set: &str) -> Outcome<(Option<String>, usize)> {
        match self.modes.iter().find(|(own, ..)| own == set) {
            _ if set == self.actors => Ok((None, self.panel.actors.len())),
            Some((_, network, count)) => Ok((Some(network.clone()), *count)),
            None => Err(OTHER_ACTORS),
        }
    }

    fn add_dependent(&mut self, name: &str, variable: &Object) -> Outcome {
        let ([rows, columns], actors) = (node_sets(variable), self.panel.actors.len());
        if rows != self.actors {
            return Err(OTHER_ACTORS);
        }
        let is_one_way = match &*variable.text("type") {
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
                let z = self.panel.behaviors.push_mut(Behavior { name: name.into(), waves });
                let rises = |from: &[_], to: &[_]| {
                    from.iter()
                        .zip(to)
                        .any(|(a, b)| Option::zip(*a, *b).is_some_and(|(a, b)| a < b))
                };
                z.waves.array_windows().any(|[a, b]| !(rises(a, b) && rises(b, a)))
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
                let x = self.panel.networks.push_mut(Network { name: name.into(), waves, nodes });
                let rises = |from: &Wave, to: &Wave| {
                    to.ties().ties().any(|(i, j)| from.get(i, j) == TieValue::Observed(false))
                };
                x.waves.array_windows().any(|[a, b]| !(rises(a, b) && rises(b, a)))
            }
            _ => return Err("continuous behaviours are not implemented"),
        };
        match is_one_way && flag(variable, "allowOnly") == Some(false) {
            true => Err(
                "it only rises or only falls in a period, and `allowOnly = FALSE` is not implemented",
            ),
            false => Ok(()),
        }
    }

    fn add_covariate(&mut self, name: &str, covariate: &Object, mean: f64) -> Outcome {
        if covariate.attribute("imputationValues").is_some() {
            return Err("`imputationValues` are not implemented");
        }
        let (second_mode, count) = self.mode(&node_sets(covariate)[0])?;
        let periods = columns_of(covariate, count, mean)?;
        self.panel.covariates.push(Covariate { second_mode, ..Covariate::new(name, periods) });
        Ok(())
    }

    fn add_dyadic(&mut self, name: &str, covariate: &Object) -> Outcome {
        let [rows, columns] = node_sets(covariate);
        let ((None, actors), (second_mode, count)) = (self.mode(&rows)?, self.mode(&columns)?)
        else {
            return Err(OTHER_ACTORS);
        };
        let values = |Entries { shape, cells }| {
            let cells = cells.into_iter().filter(|([i, j], _)| i != j || second_mode.is_some());
            let pairs = cells.map(|(pair, value)| (pair.map(|end| end as u32), value)).collect();
            (shape == [actors, count]).then(|| PairValues::from_pairs(shape, pairs)).ok_or(UNUSUAL)
        };
        let periods = layers(covariate)?.into_iter().map(values).collect::<Outcome<_>>()?;
        self.panel.dyadic.push(DyadicCovariate { name: name.into(), periods, second_mode });
        Ok(())
    }

    fn add_composition(&mut self, composition: &Object) -> Outcome {
        if composition.attribute("ccOption").and_then(Object::number).is_some_and(|own| own != 1.0)
        {
            return Err("only `option = 1` of a composition change is implemented");
        } else if node_sets(composition)[0] != self.actors {
            return Err("only actors can join and leave, and not the nodes of a second mode");
        } else if composition.items().len() != self.panel.actors.len()
            || !self.panel.spells.is_empty()
        {
            return Err(UNUSUAL);
        }
        for (actor, times) in composition.items().iter().enumerate() {
            let Some((spells @ [_, ..], [])) = times.numbers().map(<[_]>::as_chunks) else {
                return Err(UNUSUAL);
            };
            self.panel.spells.extend(spells.iter().map(|&[from, to]| Spell { actor, from, to }));
        }
        Ok(())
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
