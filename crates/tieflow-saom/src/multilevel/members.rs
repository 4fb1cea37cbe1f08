//! A model for each group, and the parameters that they have in common.

use tieflow_graph::Panel;

use crate::model::{Dependent, Model, ModelError, Options};
use crate::terms::{Parameter, Specification};

/// The spread of a statistic is taken from at most about this many actors.
const SAMPLED_ACTORS: usize = 1_000;

/// The groups of a study, centred alike. Periods count within a group.
pub(crate) struct Members {
    pub models: Vec<Model>,
    /// Those that are not fixed, with as many rates as the longest group has. The sampler has the
    /// logarithm of a basic rate.
    pub parameters: Vec<Parameter>,
    /// For each group and each parameter of its model, its place among those.
    pub(super) places: Vec<Vec<Option<usize>>>,
}

impl Members {
    /// `joint` is the ordinary model of these panels.
    pub fn new(
        joint: &Model,
        panels: &[Panel],
        specification: &Specification,
    ) -> Result<Self, ModelError> {
        let models = joint.of_each_group(panels, specification)?;
        let mut members = Self { models, parameters: Vec::new(), places: Vec::new() };
        let all = members.longest().parameters().iter().zip(&members.longest().fixed);
        members.parameters = all.filter(|own| own.1.is_none()).map(|own| own.0.clone()).collect();
        let place = |own: &Parameter| members.parameters.iter().position(|free| free.is(own));
        let places =
            members.models.iter().map(|model| model.parameters().iter().map(place).collect());
        members.places = places.collect();
        Ok(members)
    }

    /// The model of a group with the most periods, which has every parameter.
    pub fn longest(&self) -> &Model {
        self.models.iter().max_by_key(|model| model.period_count()).unwrap_or(&self.models[0])
    }

    /// The ministeps in all groups' paths, roughly.
    pub fn ministeps(&self) -> usize {
        let of_model = |model: &Model| -> usize {
            let turnovers = model.periods().flat_map(|period| &period.turnover);
            turnovers.map(|own| 2 * own.changes() + model.groups[0].data.actors).sum()
        };
        self.models.iter().map(of_model).sum()
    }

    /// A group's parameters in the order of its model, unless one is past its limit.
    pub(super) fn theta(&self, group: usize, values: &[f64]) -> Option<Vec<f64>> {
        let model = &self.models[group];
        let value = |(k, place): (usize, &Option<usize>)| match *place {
            Some(place) if model.is_basic_rate(k) => values[place].exp(),
            Some(place) => values[place],
            None => model.fixed[k].unwrap_or_default(),
        };
        let theta: Vec<_> = self.places[group].iter().enumerate().map(value).collect();
        model.check_values(&theta).ok().map(|()| theta)
    }

    /// Each group that has a parameter, with the parameter's variable and place in that group's model.
    pub(super) fn having(
        &self,
        parameter: usize,
    ) -> impl Iterator<Item = (&Model, &Dependent, usize)> {
        self.models.iter().zip(&self.places).filter_map(move |(model, places)| {
            let k = places.iter().position(|&place| place == Some(parameter))?;
            Some((model, model.variables.iter().find(|own| own.parameters.contains(&k))?, k))
        })
    }

    /// For each parameter but the basic rates, the standard deviation of what it multiplies: of a
    /// change statistic over an actor's options, or of a rate effect over actors.
    pub(super) fn spreads(&self) -> Vec<f64> {
        let actors: usize = self.models.iter().map(|model| model.groups[0].data.actors).sum();
        let stride = actors.div_ceil(SAMPLED_ACTORS);
        let mut sums = vec![[0.0; 3]; self.parameters.len()];
        for (model, places) in self.models.iter().zip(&self.places) {
            let group = &model.groups[0];
            let mut add = |k: usize, value: f64, square: f64| {
                if let Some(place) = places[k] {
                    sums[place].iter_mut().zip([1.0, value, square]).for_each(|(sum, x)| *sum += x);
                }
            };
            let stride = stride.max(group.data.periods[0].start.stride(group.data.actors));
            let waves =
                model.periods().flat_map(|own| [&own.start, &own.end].map(|wave| (own, wave)));
            for (period, state) in waves {
                for actor in (0..group.data.actors).step_by(stride) {
                    for (variable, rates) in model.variables.iter().zip(&group.rate_effects) {
                        for (k, effect) in variable.rate_effect_parameters().zip(rates) {
                            let value = (effect.value)(state, actor);
                            add(k, value, value * value);
                        }
                        let options = Options::new(group, variable.id, period, state, actor);
                        let count =
                            1.0 + options.is_open.iter().filter(|&&open| open).count() as f64;
                        for (k, own) in
                            variable.effect_parameters().zip(options.changes.column_iter())
                        {
                            add(k, 0.0, own.norm_squared() / count - (own.sum() / count).powi(2));
                        }
                    }
                }
            }
        }
        let spread =
            |[count, sum, squares]: [f64; 3]| (squares / count - (sum / count).powi(2)).sqrt();
        sums.into_iter().map(spread).map(|own| if own > 0.0 { own } else { 1.0 }).collect()
    }
}
