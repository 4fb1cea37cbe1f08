//! An effect as users meet it: with its family, and with the cost that its parts imply.

use std::ops::Deref;
use std::sync::LazyLock;

use ndarray::Array2;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::{
    Actors, Behavior, ContinuousBehavior, Covariate, Digraph, DyadicCovariate, Network, Panel,
};

use super::Model;
use super::uses::{Context, Use};
use crate::effects::part::Part;
use crate::effects::shape::NetworkEffect;
use crate::effects::{Arguments, Build, Definition, FAMILIES, Kind};
use crate::terms::{Specification, Term, TieRule};

/// How the time of a simulation grows with the number of actors, if their degrees stay the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cost {
    /// In proportion.
    Linear,
    /// In proportion, and with the number of classes of alters that the effect tells apart.
    Classes,
    /// With the square: each ministep passes over all actors.
    Quadratic,
}

/// An effect, as the catalogue lists it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Definition")]
pub struct Entry {
    /// Its name, formula and meaning.
    #[serde(flatten)]
    pub definition: &'static Definition,
    /// The heading that it is listed under.
    pub family: &'static str,
    /// Its cost at the default `p`.
    pub cost: Cost,
    /// The other values of `p`, if any, that make its cost quadratic.
    pub quadratic_at: Vec<f64>,
    /// The ways in which a model can have it. There are none unless a model was given.
    pub uses: Vec<Use>,
}

impl Deref for Entry {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        self.definition
    }
}

impl Entry {
    /// The entry of an effect, without uses.
    pub fn new(definition: &'static Definition) -> Self {
        let has_it = |effects: &[Definition]| effects.iter().any(|own| own.name == definition.name);
        let family = FAMILIES.iter().find(|family| has_it(family.effects));
        let mut costs = definition.some_p().map(|p| (p, cost(definition, p)));
        let cost = costs.next().and_then(|(_, cost)| cost).unwrap_or(Cost::Quadratic);
        let is_worse = |own| own == Some(Cost::Quadratic) && cost != Cost::Quadratic;
        Self {
            definition,
            family: family.map_or("Other effects", |family| family.title),
            cost,
            quadratic_at: costs.filter_map(|(p, own)| p.filter(|_| is_worse(own))).collect(),
            uses: Vec::new(),
        }
    }

    /// Whether each word is part of its name or of what is said of it, in either case.
    pub fn matches(&self, words: &str) -> bool {
        let texts = [self.name, self.title, self.meaning, self.formula, self.source, self.family];
        let text =
            texts.into_iter().chain(self.topics()).collect::<Vec<_>>().join("\n").to_lowercase();
        words.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    /// The field's words for its kind of effect.
    fn topics(&self) -> impl Iterator<Item = &'static str> {
        let is_in = |families: &[&str]| families.iter().any(|own| self.family.starts_with(own));
        let selects = is_in(&["Covariates"]) && !self.applies_to.contains(&Kind::Behavior);
        let compares = ["same", "similar", "difference"].iter().any(|own| self.title.contains(own));
        let topics = [
            (selects, "selection"),
            (selects && compares, "homophily"),
            (is_in(&["Influence", "Diffusion"]), "peers influence contagion"),
            (is_in(&["Triads", "Shared partners"]), "transitivity closure clustering"),
        ];
        topics.into_iter().filter_map(|(applies, words)| applies.then_some(words))
    }
}

/// The highest cost on any kind of variable, from the effect as it is built for a large network.
fn cost(definition: &'static Definition, p: Option<f64>) -> Option<Cost> {
    static SAMPLE: LazyLock<Option<(Model, Panel, Specification)>> = LazyLock::new(|| {
        let (panel, specification) = sample();
        Some((Model::new(&panel, &specification).ok()?, panel, specification))
    });
    let (model, panel, specification) = SAMPLE.as_ref()?;
    let context = Context { model, panel, specification };
    let costs = model.variables.iter().filter_map(|variable| {
        let term = Term { p, ..context.terms(definition, variable).next()? };
        if variable.is_continuous() {
            // The effects that only continuous behaviours have read no other actor's value.
            return matches!(definition.build, Build::Drift(_)).then_some(Cost::Linear);
        }
        let binder = context.binder(variable);
        let small = binder.arguments(&term).ok()?;
        let sparse_dyadic = vec![true; small.sparse_dyadic.len()];
        let large = Arguments { keeps_overlaps: false, sparse_dyadic, ..small };
        Some(match (definition.build, large.behavior) {
            (Build::Network(build) | Build::Either(build, _), None) => of_network(&build(&large)),
            (Build::Behavior(build) | Build::Either(_, build), Some(z))
                if !build(z, &large).reads_everyone =>
            {
                Cost::Linear
            }
            (Build::Rate(_) | Build::Statistic(_) | Build::AtEnd(_), _) => Cost::Linear,
            _ => Cost::Quadratic,
        })
    });
    costs.max()
}

fn of_network(effect: &NetworkEffect) -> Cost {
    let of_part = |part: &Part| match part {
        Part::Dyadic(_) => Cost::Quadratic,
        _ if part.lists_everyone() => Cost::Quadratic,
        Part::Features(part) if part.features.is_empty() => Cost::Linear,
        _ if part.is_of_ego() || part.walk().is_some() => Cost::Linear,
        _ => Cost::Classes,
    };
    let least = if effect.scans_actors { Cost::Quadratic } else { Cost::Linear };
    effect.parts.iter().map(of_part).fold(least, Cost::max)
}

/// A few actors with two variables of each kind, whose values do not matter.
fn sample() -> (Panel, Specification) {
    const SIZE: usize = 4;
    let mut panel = Panel::new(Actors::numbered(SIZE));
    for name in ["x", "y", "undirected", "undirected too", "two-mode", "two-mode too"] {
        let nodes = name.starts_with("two-mode").then(|| Actors::numbered(SIZE));
        let empty =
            if nodes.is_some() { Digraph::two_mode(SIZE, SIZE) } else { Digraph::new(SIZE) };
        let waves = (1..SIZE).map(|j| empty.with_ties([(0, j), (j, 0)]).into()).collect();
        panel.networks.push(Network { name: name.into(), waves, nodes });
    }
    let wave = |m: usize| (0..SIZE).map(|i| Some(((i + m) % 3) as i32)).collect();
    let behavior =
        |name: &str| Behavior { name: name.into(), waves: (1..SIZE).map(wave).collect() };
    panel.behaviors.push(behavior("z"));
    panel.continuous.push(ContinuousBehavior::from(&behavior("real")));
    let mut specification = Specification::new()
        .tie_rule("undirected", TieRule::Forcing)
        .tie_rule("undirected too", TieRule::Forcing);
    for (v, w, second_mode) in [("v", "w", None), ("of nodes", "to nodes", Some("two-mode"))] {
        let values = vec![(0..SIZE).map(|i| Some((1 + i % 2) as f64)).collect()];
        let matrix = vec![Array2::from_shape_fn((SIZE, SIZE), |(i, j)| (i + j) as f64)];
        let second_mode = || second_mode.map(String::from);
        panel
            .covariates
            .push(Covariate { second_mode: second_mode(), ..Covariate::new(v, values) });
        panel.dyadic.push(DyadicCovariate {
            second_mode: second_mode(),
            ..DyadicCovariate::new(w, matrix)
        });
        specification = specification.uncentered(v).uncentered(w);
    }
    (panel, specification)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::effects::catalogue;
    use crate::terms::definition;

    #[test]
    fn every_effect_has_the_cost_of_its_parts() {
        for definition in catalogue() {
            let known = cost(definition, definition.p.map(|p| p.default));
            assert!(known.is_some(), "the sample cannot have {}", definition.name);
        }
        let entry = |name| Entry::new(definition(name).unwrap());
        let costs = ["transTrip", "avSim", "simX", "inPop", "avGroup"].map(|name| entry(name).cost);
        assert_eq!(
            costs,
            [Cost::Linear, Cost::Linear, Cost::Classes, Cost::Classes, Cost::Quadratic]
        );
    }

    #[test]
    fn a_behaviour_effect_is_quadratic_if_it_reads_a_strangers_score() {
        let (panel, specification) = sample();
        let model = Model::new(&panel, &specification).unwrap();
        let context = Context { model: &model, panel: &panel, specification: &specification };
        let (variable, z) = (&model.variables[6], model.groups[0].data.scale(0));
        // Actor 0 is tied to 1 alone. Actor 3 is tied to 2, and takes each score in turn.
        let mut state = model.groups[0].period(0).start.clone();
        state.networks.iter_mut().for_each(|ties| ties.toggle(2, 3));
        for definition in catalogue() {
            let Build::Behavior(build) = definition.build else { continue };
            let term = context.terms(definition, variable).next().unwrap();
            let p = term.p.map(|p| if definition.name.starts_with("simAll") { 1.0 } else { p });
            let binder = context.binder(variable);
            let arguments = binder.arguments(&Term { p, ..term }).unwrap();
            let effect = build(z, &arguments);
            let [low, high] = [0, 2].map(|level| {
                state.attributes[0].values[3] = z.value(level);
                let steps = effect.steps(&state, 0);
                [steps.down, steps.up]
            });
            assert_eq!(low != high, effect.reads_everyone, "{}", definition.name);
        }
    }
}
