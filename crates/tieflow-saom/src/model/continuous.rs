//! Continuous behaviours in a model: their effects, their statistics, and where their parameters start.

use super::bind::Binder;
use super::{Dependent, EffectError, Group, Model};
use crate::effects::drift::DriftEffect;
use crate::effects::{Arguments, Build, Definition, Dependence, Function, Kind};
use crate::state::{Attribute, Scale, State};
use crate::terms::{ParseError, Term};

impl Binder<'_> {
    /// The product of the factors, as an effect on a continuous behaviour.
    pub fn build_drift(
        &self,
        factors: &[Term],
        function: Function,
    ) -> Result<DriftEffect, EffectError> {
        if function != Function::Evaluation {
            return Err(EffectError::NotOfDrift);
        }
        let factors = factors.iter().map(|term| self.drift_factor(term));
        DriftEffect::interaction(factors.collect::<Result<_, _>>()?)
            .ok_or(EffectError::DriftInteraction)
    }

    fn drift_factor(&self, term: &Term) -> Result<DriftEffect, EffectError> {
        let Some(definition @ &Definition { build: Build::Drift(build), .. }) =
            term.definition.on_continuous()
        else {
            return Err(EffectError::WrongKind { definition: term.definition, found: self.kind });
        };
        if term.p != term.definition.p.map(|p| p.default) {
            return Err(ParseError::Usage(definition.usage()).into());
        }
        let own = &self.data.columns[self.variable.position()];
        let arguments = self.arguments(&Term { definition, ..term.clone() });
        // An effect that is no term of the drift names the behaviour itself, and needs nothing of it.
        let is_term = definition.depends_on == Dependence::Ego;
        match arguments {
            Err(EffectError::OwnVariable) if is_term => Err(EffectError::OwnDrift),
            Err(EffectError::OwnVariable) => Ok(build(own.scale, &Arguments::default())),
            _ if !is_term => Err(EffectError::NotOwn(own.name.clone())),
            arguments => Ok(build(own.scale, &arguments?)),
        }
    }
}

impl Dependent {
    pub fn is_continuous(&self) -> bool {
        self.kind == Kind::Continuous
    }
}

impl Model {
    /// Each continuous behaviour, with its scale and its effects in a group.
    pub(crate) fn continuous<'a>(
        &'a self,
        group: &'a Group,
    ) -> impl Iterator<Item = (&'a Dependent, Scale, &'a [DriftEffect])> {
        self.variables.iter().filter(|variable| variable.is_continuous()).map(|variable| {
            let z = variable.id.position();
            (variable, group.data.scale(z), &group.drift_effects[z][..])
        })
    }

    pub(crate) fn has_continuous(&self) -> bool {
        self.variables.iter().any(Dependent::is_continuous)
    }

    /// The parameter of a variable's first drift effect of some kind.
    fn drift_parameter(&self, of: &Dependent, is_it: fn(&DriftEffect) -> bool) -> Option<usize> {
        let effects = self.groups[0].drift_effects.get(of.id.behavior()?)?;
        Some(of.effect_parameters().start + effects.iter().position(is_it)?)
    }

    /// The parameter of a variable's `wiener`, if it has that effect.
    pub(crate) fn wiener(&self, variable: &Dependent) -> Option<usize> {
        self.drift_parameter(variable, |effect| matches!(effect, DriftEffect::Wiener))
    }

    /// The values at both ends of a period, of the actors who count in it.
    fn observed_moves(&self, z: usize, m: usize) -> impl Iterator<Item = [f64; 2]> {
        let (period, mean) = (self.group_of(m).period(m), self.group_of(m).data.scale(z).mean);
        moves(&period.predictors.of_behaviors.attributes[z], &period.end.attributes[z], mean)
            .map(|(_, values)| values)
    }

    /// Writes a continuous behaviour's starting values, from the regression of each wave on the one
    /// before. In a period with the scale `t` its slope is `exp(a t)`.
    pub(crate) fn start_continuous(&self, variable: &Dependent, theta: &mut [f64]) {
        let (z, periods) = (variable.id.position(), 0..self.period_count());
        let feedback = self.drift_parameter(variable, |own| matches!(own, DriftEffect::Feedback));
        let all: Vec<_> = periods.clone().flat_map(|m| self.observed_moves(z, m)).collect();
        let mean =
            |f: &dyn Fn(&[f64; 2]) -> f64| tieflow_stats::mean(all.iter().map(f)).unwrap_or(0.0);
        let [from, to] = [0, 1].map(|end| variable.intercept.map_or(0.0, |_| mean(&|z| z[end])));
        let spread = mean(&|z| (z[0] - from).powi(2));
        let slope = match feedback {
            Some(_) if spread > 0.0 => mean(&|z| (z[0] - from) * (z[1] - to)) / spread,
            _ => 1.0,
        };
        let slope = slope.clamp(0.1, 3.0);
        let rise = |log: f64| if log == 0.0 { 1.0 } else { log.exp_m1() / log };

        // The errors have the variance `t g^2 rise(2 a t)`, and at least a little of the change.
        let squared_change = |z: &[f64; 2]| (z[1] - z[0]).powi(2);
        let change = mean(&squared_change).max(f64::MIN_POSITIVE);
        let errors = mean(&|z| (z[1] - to - slope * (z[0] - from)).powi(2)).max(1e-6 * change);
        let variance = errors / rise(2.0 * slope.ln());
        let share = |m| {
            let own = self.observed_moves(z, m).map(|z| squared_change(&z));
            tieflow_stats::mean(own).unwrap_or(0.0) / change
        };
        let given = periods.clone().filter(|&m| share(m) > 0.0).find_map(|m| {
            Some(self.fixed[variable.rate_parameter(m)].filter(|&t| t > 0.0)? / share(m))
        });
        let wiener = self.wiener(variable);
        let g = wiener.and_then(|k| self.fixed[k]).filter(|&g| g != 0.0).unwrap_or(1.0);
        let t = given.unwrap_or(variance / (g * g));

        periods.for_each(|m| theta[variable.rate_parameter(m)] = t * share(m));
        let a = feedback.and_then(|k| self.fixed[k]).unwrap_or(slope.ln() / t);
        let log = (a * t).min(30.0);
        let intercept = (to - log.exp() * from) / (t * rise(log));
        for (k, value) in
            [(feedback, a), (wiener, (variance / t).sqrt()), (variable.intercept, intercept)]
        {
            k.into_iter().for_each(|k| theta[k] = value);
        }
    }
}

/// The actors who are known at the start, with their raw values there and at the end.
fn moves<'a>(
    before: &'a Attribute,
    after: &'a Attribute,
    mean: f64,
) -> impl Iterator<Item = (usize, [f64; 2])> + Clone + 'a {
    let known = (0..before.known.len()).filter(|&actor| before.known[actor]);
    known.map(move |actor| (actor, [before, after].map(|own| own.values[actor] + mean)))
}

/// Writes the statistics of the scale and of each effect, and censors the end.
pub(super) fn measure(
    scale: Scale,
    effects: &[DriftEffect],
    start: &State,
    end: &mut Attribute,
    statistics: &mut [f64],
) {
    let before = &start.attributes[scale.index];
    end.restrict(before.known.iter().copied());
    let moves = moves(before, end, scale.mean);
    let squares = moves.clone().map(|(_, [from, to])| (to - from).powi(2)).sum();
    statistics[0] = squares;
    for (statistic, effect) in statistics[1..].iter_mut().zip(effects) {
        *statistic = match effect {
            DriftEffect::Wiener => squares,
            DriftEffect::Feedback => moves.clone().map(|(_, [from, to])| from * to).sum(),
            DriftEffect::Term(term) => {
                moves.clone().map(|(i, [_, to])| to * (term.weight)(start, end, i)).sum()
            }
        };
    }
}

impl DriftEffect {
    /// What its parameter is multiplied by in an actor's drift.
    pub(super) fn in_drift(&self, scale: Scale, state: &State, actor: usize) -> f64 {
        match self {
            Self::Feedback => state.attributes[scale.index].values[actor] + scale.mean,
            Self::Wiener => 0.0,
            Self::Term(term) => (term.value)(state, actor),
        }
    }
}
