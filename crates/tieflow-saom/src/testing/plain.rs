//! A ministep computed literally: change the state, and evaluate the plain definitions again.

use crate::data::Trend;
use crate::effects::paths::PathCounts;
use crate::effects::shape::{NetworkEffect, Plain};
use crate::state::{Ego, State};
use crate::{Boundary, Change, Function, Model, TieRule};

/// One thing that an actor may do.
pub struct Alternative {
    pub change: Change,
    pub result: State,
    /// What it does to each effect's statistic.
    pub differences: Vec<f64>,
    pub probability: f64,
}

/// One variable of a model with one group, at some parameter value and in some state.
pub struct Situation<'a> {
    pub model: &'a Model,
    pub theta: &'a [f64],
    pub state: &'a State,
    pub variable: usize,
}

/// What the tie to an alter adds to ego's statistic, as it is toggled from `before` to `after`.
fn contribution(effect: &NetworkEffect, before: &Ego, after: &Ego, alter: usize) -> f64 {
    let sign = if after.names(alter) { 1.0 } else { -1.0 };
    match &effect.plain {
        Plain::Actor(statistic) => sign * (statistic(after) - statistic(before)),
        Plain::Ties(term) => {
            let statistic = |ego: &Ego| ego.outgoing().iter().map(|j| term(ego, j)).sum::<f64>();
            sign * (statistic(after) - statistic(before))
        }
        Plain::Paths(route, statistic) => {
            let [before, after] = [before, after].map(|ego| {
                let mut paths = PathCounts::new(*route, ego.state);
                paths.count_from(ego);
                statistic(ego, &paths)
            });
            sign * (after - before)
        }
        Plain::Elementary(contribution) => contribution(before, alter),
        Plain::Interaction(factors) => {
            factors.iter().map(|factor| contribution(factor, before, after, alter)).product()
        }
    }
}

fn logistic(gain: f64) -> f64 {
    1.0 / (1.0 + (-gain).exp())
}

impl Situation<'_> {
    /// An actor's own rate.
    fn rate(&self, actor: usize) -> f64 {
        let (variable, period) = (&self.model.variables[self.variable], self.state.period);
        let effects = self.model.groups[0].rate_effects[self.variable].iter();
        let terms = effects.zip(&self.theta[variable.rate_effect_parameters()]);
        let log: f64 = terms.map(|(effect, theta)| theta * (effect.value)(self.state, actor)).sum();
        let is_active = self.model.active(self.variable, period).contains(&actor)
            && !self.state.absent.contains(&actor);
        f64::from(is_active) * variable.total_rate(self.theta, period) * log.exp()
    }

    fn total_rate(&self) -> f64 {
        (0..self.model.groups[0].data.actors).map(|actor| self.rate(actor)).sum()
    }

    /// The rate at which an actor gets opportunities.
    pub fn intensity(&self, actor: usize) -> f64 {
        let is_pairwise = self.model.variables[self.variable].is_pairwise();
        self.rate(actor) * if is_pairwise { self.total_rate() } else { 1.0 }
    }

    fn gain(&self, differences: &[f64]) -> f64 {
        let theta = &self.theta[self.model.variables[self.variable].effect_parameters()];
        differences.iter().zip(theta).map(|(difference, theta)| difference * theta).sum()
    }

    /// Keeps the differences of the functions that weigh a step in this direction.
    fn weighed(&self, up: bool, differences: impl Iterator<Item = f64>) -> Vec<f64> {
        let idle = if up { Function::Endowment } else { Function::Creation };
        let functions = self.model.variables[self.variable].functions.iter();
        functions.zip(differences).map(|(&function, d)| f64::from(function != idle) * d).collect()
    }

    fn trend_allows(&self, up: bool) -> bool {
        let trend = self.model.groups[0].period(self.state.period).turnover[self.variable].trend();
        trend != if up { Trend::DownOnly } else { Trend::UpOnly }
    }

    fn step(&self, z: usize, actor: usize, change: Change) -> Option<Alternative> {
        let (group, up) = (&self.model.groups[0], change == Change::Up);
        let scale = group.data.scale(z);
        let score = (self.state.attributes[z].values[actor] + scale.mean).round()
            + if up { 1.0 } else { -1.0 };
        let mut result = self.state.clone();
        result.attributes[z].values[actor] = score - scale.mean;
        let effects = group.behavior_effects[z].iter();
        let differences =
            self.weighed(up, effects.map(|e| e.worth([self.state, &result], actor, up)));
        let is_open =
            self.trend_allows(up) && (scale.lowest..=scale.lowest + scale.range).contains(&score);
        is_open.then_some(Alternative { change, result, differences, probability: 0.0 })
    }

    fn toggle(&self, actor: usize, alter: usize) -> Option<Alternative> {
        let (x, group) = (self.variable, &self.model.groups[0]);
        let rules = &group.period(self.state.period).networks[x].restrictions;
        let mut result = self.state.clone();
        result.networks[x].toggle(actor, alter);
        if rules.undirected {
            result.networks[x].toggle(alter, actor);
        }
        let (before, after) = (self.state.ego(x, actor), result.ego(x, actor));
        let creates = after.names(alter);
        let is_too_many = |node| result.networks[x].outgoing(node).len() > rules.max_degree;
        let is_excluded = |(i, j)| {
            let values = |networks: [usize; 2]| networks.map(|y| result.networks[y].has_tie(i, j));
            rules.exclusions.iter().any(|rule| values(rule.networks) == rule.values)
        };
        if !self.trend_allows(creates)
            || rules.fixed.has_tie(actor, alter)
            || !before.ties.is_two_mode() && alter == actor
            || self.state.lacks_alter(x, alter)
            || creates && (is_too_many(actor) || rules.undirected && is_too_many(alter))
            || is_excluded((actor, alter))
            || rules.undirected && is_excluded((alter, actor))
        {
            return None;
        }
        let sign = if creates { 1.0 } else { -1.0 };
        let effects = group.network_effects[x].iter();
        let differences = self.weighed(
            creates,
            effects.map(|effect| sign * contribution(effect, &before, &after, alter)),
        );
        Some(Alternative { change: Change::Toggle(alter), result, differences, probability: 0.0 })
    }

    /// The probability of a toggle under a tie rule, from that with which ego would choose it.
    fn ruled(&self, rule: TieRule, actor: usize, option: &Alternative) -> f64 {
        let Change::Toggle(alter) = option.change else { return 0.0 };
        let creates = option.result.networks[self.variable].has_tie(actor, alter);
        let own = self.gain(&option.differences);
        let other = self.gain(&self.toggle(alter, actor).unwrap().differences);
        let meets = self.rate(alter) / self.total_rate();
        match rule {
            TieRule::Confirmation if creates => {
                option.probability
                    * logistic(other + self.model.variables[self.variable].rules.offset)
            }
            TieRule::Forcing | TieRule::Confirmation => option.probability,
            TieRule::PairwiseForcing => meets * logistic(own),
            TieRule::PairwiseJoint => meets * logistic(own + other),
            TieRule::PairwiseAgreement if creates => meets * logistic(own) * logistic(other),
            TieRule::PairwiseAgreement => meets * (1.0 - logistic(-own) * logistic(-other)),
        }
    }

    /// All that an actor may do with an opportunity, starting with nothing.
    pub fn alternatives(&self, actor: usize) -> Vec<Alternative> {
        let variable = &self.model.variables[self.variable];
        let differences = vec![0.0; variable.functions.len()];
        let mut options = vec![Alternative {
            change: Change::None,
            result: self.state.clone(),
            differences,
            probability: 0.0,
        }];
        if let Some(z) = variable.id.behavior() {
            options.extend(
                [Change::Down, Change::Up].into_iter().filter_map(|c| self.step(z, actor, c)),
            );
        } else {
            let alters = 0..self.state.networks[self.variable].alter_count();
            options.extend(alters.filter_map(|alter| self.toggle(actor, alter)));
        }

        let mut gains: Vec<_> =
            options.iter().map(|option| self.gain(&option.differences)).collect();
        if let Some(z) =
            variable.id.behavior().filter(|_| variable.rules.boundary == Boundary::Absorbing)
        {
            // A step out of the range is a further option, with no gain and no change.
            let (scale, score) = (self.model.groups[0].data.scale(z), self.state.score(z, actor));
            let is_at_end = [scale.lowest, scale.lowest + scale.range].contains(&score.into());
            gains[0] = f64::from(is_at_end).ln_1p();
        }
        let best = gains.iter().copied().fold(0.0, f64::max);
        let total: f64 = gains.iter().map(|gain| (gain - best).exp()).sum();
        for (option, gain) in options.iter_mut().zip(gains) {
            option.probability = (gain - best).exp() / total;
        }
        if variable.rules.settings {
            self.divide_between_settings(actor, &mut options);
        }
        if let Some(rule) = variable.tie_rule {
            for option in &mut options {
                option.probability = self.ruled(rule, actor, option);
            }
            options[0].probability = 1.0 - options.iter().map(|o| o.probability).sum::<f64>();
        }
        options
    }
}
