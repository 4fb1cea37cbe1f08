//! The features of the end of a period that a model was not fitted to, as vectors of numbers.

use tieflow_graph::Digraph;

use super::levels::{Classes, Frequencies};
use super::own::known_scores;
use super::partners::{self, TwoPath, tally};
use super::{Statistic, geodesics, triads};
use crate::effects::Kind;
use crate::inference::autocorrelation::Autocorrelation;
use crate::model::Model;
use crate::state::State;

/// Makes the end of a period comparable with the data, as estimation does.
pub(crate) fn censor(model: &Model, m: usize, end: &mut State) {
    let period = model.group_of(m).period(m);
    period.give_scores(end);
    period.networks.iter().zip(&mut end.networks).for_each(|(network, ties)| network.censor(ties));
    let behaviors = end.attributes.iter_mut().take(model.group_of(m).behavior_effects.len());
    for (scores, start) in behaviors.zip(&period.predictors.of_behaviors.attributes) {
        scores.restrict(start.known.iter().copied());
    }
}

/// One statistic of one variable.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Measure {
    /// The dependent variables that it reads. The first is the one that it is of.
    pub variables: Vec<usize>,
    pub statistic: Statistic,
    pub name: String,
    pub labels: Vec<String>,
    pub form: Form,
}

/// Networks and attributes are given by their places in a state.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    Distribution(Counted, Classes),
    Triads,
    /// With this other network.
    MixedTriads(usize),
    /// By an attribute of the sender and one of the receiver.
    EgoAlter([(usize, Classes); 2]),
    Transitions(Classes),
    Autocorrelation(usize),
    /// For each period, the slot of each effect in the larger model, if it has one there.
    Effects(Vec<Vec<Option<usize>>>),
}

/// What a distribution is of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Counted {
    Indegrees,
    Outdegrees,
    /// Told apart up to so many hops.
    Distances(usize),
    Scores,
    EdgewisePartners(TwoPath),
    DyadwisePartners(TwoPath),
}

/// The censored end of a period.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub model: &'a Model,
    pub end: &'a State,
    /// Whether the work has been cancelled.
    pub stop: &'a dyn Fn() -> bool,
}

impl Scene<'_> {
    /// The values of a behaviour or covariate at the start of the period.
    fn starting(&self, attribute: usize) -> &[Option<f64>] {
        let group = self.model.group_of(self.end.period);
        group.data.columns[attribute].observed(self.end.period - group.periods.start)
    }

    /// Those of a behaviour at its end, or of a covariate.
    pub fn values(&self, attribute: usize) -> Vec<Option<f64>> {
        match attribute < self.end.variables.behaviors.len() {
            true => known_scores(self.end, attribute),
            false => self.starting(attribute).into(),
        }
    }

    pub fn frequencies(&self, variable: usize, counted: Counted) -> Frequencies {
        let (own, ties) = (&self.model.variables[variable], || &self.end.networks[variable]);
        let degrees = |nodes: usize, degree: fn(&Digraph, usize) -> usize| {
            let mut counts = Vec::new();
            (0..nodes).for_each(|node| tally(&mut counts, degree(ties(), node)));
            counts
        };
        // Only in a directed network is a pair counted in both orders.
        let once = |counts: Vec<f64>| match own.kind {
            Kind::Directed => counts,
            _ => counts.into_iter().map(|count| count / 2.0).collect(),
        };
        Frequencies::of_counts(&match counted {
            Counted::Indegrees => degrees(ties().alter_count(), |x, j| x.incoming(j).len()),
            Counted::Outdegrees => degrees(ties().actor_count(), |x, i| x.outgoing(i).len()),
            Counted::EdgewisePartners(path) => once(partners::edgewise(ties(), path)),
            Counted::DyadwisePartners(path) => once(partners::dyadwise(ties(), path, self.stop)),
            Counted::Distances(hops) => return geodesics::distances(ties(), hops),
            Counted::Scores => {
                let scores = self.values(own.id.position()).into_iter().flatten();
                return Frequencies(scores.map(|score| (score, 1.0)).collect());
            }
        })
    }

    fn autocorrelation(&self, network: usize, attribute: usize) -> [f64; 2] {
        let predictors = &self.model.group_of(self.end.period).period(self.end.period).predictors;
        let is_behavior = attribute < self.end.variables.behaviors.len();
        let values =
            &(if is_behavior { self.end } else { &predictors.of_networks }).attributes[attribute];
        let chance = || Autocorrelation::by_chance(values.known.iter().filter(|&&k| k).count());
        let own = Autocorrelation::new(&self.end.networks[network], values).unwrap_or_else(chance);
        [own.moran, own.geary]
    }
}

impl Measure {
    /// Whether the periods are joined by their mean, and not by their sum.
    pub fn is_averaged(&self) -> bool {
        matches!(self.form, Form::Autocorrelation(_))
    }

    /// Writes the value under each label, over zeros. `effects` has the larger model's statistics.
    pub fn write(&self, scene: Scene, effects: &[f64], values: &mut [f64]) {
        let variable = self.variables[0];
        let (own, ties) = (&scene.model.variables[variable], || &scene.end.networks[variable]);
        let classify = |classes: &Classes, values: &[Option<f64>]| -> Vec<_> {
            values.iter().map(|&value| classes.of(value?)).collect()
        };
        match &self.form {
            Form::Distribution(counted, classes) => {
                classes.count(&scene.frequencies(variable, *counted), values);
            }
            Form::Triads => values.copy_from_slice(&triads::census(ties())),
            Form::MixedTriads(other) => {
                values.copy_from_slice(&triads::mixed_census(ties(), &scene.end.networks[*other]));
            }
            Form::EgoAlter(sides) => {
                let [egos, alters] =
                    sides.each_ref().map(|(v, own)| classify(own, &scene.values(*v)));
                let is_folded = own.kind == Kind::Undirected && sides[0] == sides[1];
                for (i, j) in ties().ties() {
                    // An undirected tie counts once, from its lower class.
                    if let (Some(ego), Some(alter)) = (egos[i], alters[j])
                        && (!is_folded || (ego, i) < (alter, j))
                    {
                        values[ego * sides[1].1.len() + alter] += 1.0;
                    }
                }
            }
            Form::Transitions(classes) => {
                let before = classify(classes, scene.starting(own.id.position()));
                let after = classify(classes, &scene.values(own.id.position()));
                for (from, to) in before.into_iter().zip(after).filter_map(|(a, b)| a.zip(b)) {
                    values[from * classes.len() + to] += 1.0;
                }
            }
            Form::Autocorrelation(attribute) => {
                values.copy_from_slice(&scene.autocorrelation(variable, *attribute));
            }
            Form::Effects(slots) => {
                for (value, slot) in values.iter_mut().zip(&slots[scene.end.period]) {
                    *value = slot.map_or(0.0, |slot| effects[slot]);
                }
            }
        }
    }
}
