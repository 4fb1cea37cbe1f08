//! Which effects are trend, selection and influence, and the models without some of them.

use super::DecomposeSettings;
use crate::effects::{Argument, Function};
use crate::inference::question::{self, QuestionError};
use crate::model::Model;
use crate::terms::{Parameter, Specification};

/// Beside the intercepts, the effects that set only the level and the spread of a variable.
const TREND: [&str; 8] =
    ["quad", "quad_nc", "quad_cc", "intercept", "feedback", "wiener", "period", "timeDummy"];

/// A network and a behaviour, with the parameters that join them.
pub(super) struct Pair {
    /// Their places among the dependent variables.
    pub network: usize,
    pub behavior: usize,
    pub selection: Vec<usize>,
    pub influence: Vec<usize>,
}

impl Pair {
    /// Those that were asked for and that some effect joins.
    pub fn all(model: &Model, settings: &DecomposeSettings) -> Result<Vec<Self>, QuestionError> {
        let (count, DecomposeSettings { network, behavior, selection, influence, .. }) =
            (model.network_count(), settings);
        let networks =
            question::variables(model, 0..count, network.as_deref(), ["network", "a network"])?;
        let (rest, words) = (count..model.variables.len(), ["behavior", "a behaviour"]);
        let behaviors = question::variables(model, rest, behavior.as_deref(), words)?;
        let pairs = networks.flat_map(|x| behaviors.clone().map(move |z| Self::new(model, x, z)));
        let mut pairs: Vec<_> = pairs.collect();
        if pairs.is_empty() {
            return Err(QuestionError::NoPair);
        } else if selection.len() + influence.len() > 0 {
            if pairs.len() > 1 {
                pairs.retain(Self::is_joined);
            }
            let [only] = &mut pairs[..] else { return Err(QuestionError::SeveralPairs) };
            only.rename(model, settings)?;
        }
        pairs.retain(Self::is_joined);
        let name = |own: &Option<String>, any: &str| {
            own.as_ref().map_or(any.into(), |own| format!("`{own}`"))
        };
        let (network, behavior) = (name(network, "a network"), name(behavior, "a behaviour"));
        if pairs.is_empty() {
            Err(QuestionError::NoMechanism { network, behavior })
        } else {
            Ok(pairs)
        }
    }

    fn new(model: &Model, network: usize, behavior: usize) -> Self {
        let reading = |own: usize, other: usize| {
            let parameters = model.variables[own].parameters.clone();
            let reads_other = |&k: &usize| {
                reads(&model.parameters()[k], &model.variables[other].name)
                    && model.fixed[k] != Some(0.0)
            };
            parameters.filter(reads_other).collect()
        };
        let (selection, influence) = (reading(network, behavior), reading(behavior, network));
        Self { network, behavior, selection, influence }
    }

    fn is_joined(&self) -> bool {
        self.selection.len() + self.influence.len() > 0
    }

    /// Puts the named effects of a mechanism in place of those that were found.
    fn rename(&mut self, model: &Model, settings: &DecomposeSettings) -> Result<(), QuestionError> {
        let find = |texts: &[String], setting, taken: &[usize]| {
            let mut places = Vec::new();
            for text in texts {
                let k = question::parameter(model, text, setting)?;
                if is_trend(&model.parameters()[k]) {
                    return Err(QuestionError::unsuited(setting, text, "is part of the trend"));
                } else if taken.contains(&k) {
                    return Err(QuestionError::unsuited(
                        setting,
                        text,
                        "is named as selection too",
                    ));
                }
                places.push(k);
            }
            places.sort_unstable();
            places.dedup();
            Ok(places)
        };
        let selection = find(&settings.selection, "selection", &[])?;
        let influence = find(&settings.influence, "influence", &selection)?;
        self.selection.retain(|k| selection.is_empty() && !influence.contains(k));
        self.influence.retain(|k| influence.is_empty() && !selection.contains(k));
        self.selection.extend(selection);
        self.influence.extend(influence);
        Ok(())
    }

    /// The parameters of the trend, control, selection, influence and full model.
    pub fn models(&self, model: &Model) -> [Vec<usize>; 5] {
        let parameters = model.parameters();
        let all = || {
            (0..parameters.len())
                .filter(|&k| model.fixed[k] != Some(0.0) || parameters[k].is_basic_rate())
        };
        let without = |left_out: &[&[usize]]| {
            all().filter(|k| !left_out.iter().any(|some| some.contains(k))).collect()
        };
        [
            all().filter(|&k| is_trend(&parameters[k])).collect(),
            without(&[&self.selection, &self.influence]),
            without(&[&self.influence]),
            without(&[&self.selection]),
            all().collect(),
        ]
    }
}

/// Whether any factor of an effect has this variable in its brackets.
fn reads(parameter: &Parameter, variable: &str) -> bool {
    let factors = parameter.effect().into_iter().flat_map(|effect| &effect.factors);
    let mut named = factors.flat_map(|term| term.variables.iter().zip(term.definition.arguments));
    named.any(|(name, &argument)| name == variable && argument != Argument::Period)
}

fn is_trend(parameter: &Parameter) -> bool {
    let Some(effect) = parameter.effect() else { return parameter.is_basic_rate() };
    parameter.function() == Function::Evaluation
        && effect.definitions().all(|own| own.is_intercept || TREND.contains(&own.name))
}

/// The same rules, with only some of a model's parameters.
pub(super) fn reduced(
    specification: &Specification,
    model: &Model,
    kept: &[usize],
) -> Specification {
    let mut reduced = specification.clone();
    reduced.effects.retain(|own| kept.iter().any(|&k| model.parameters()[k].is(&own.parameter)));
    reduced
}
