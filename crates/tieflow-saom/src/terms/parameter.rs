//! The names of parameters.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, Term};
use crate::effects::{Argument, Function};

const PREFIXES: [(Function, &str); 4] = [
    (Function::Rate, "rate,"),
    (Function::Endowment, "endowment,"),
    (Function::Creation, "creation,"),
    (Function::Gmm, "gmm,"),
];

/// The name of a parameter. In JSON it is a `variable`, a `function` and an `effect`, which for a
/// basic rate is `period K`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Fields", into = "Fields")]
pub enum Parameter {
    /// The basic rate of a period.
    BasicRate {
        /// The dependent variable.
        variable: String,
        /// The period, from 1.
        period: usize,
    },
    /// The rate of the universal setting in a period. The primary setting has the basic rate.
    UniversalRate {
        /// The network.
        variable: String,
        /// The period, from 1.
        period: usize,
    },
    /// The weight of an effect.
    Effect {
        /// The dependent variable.
        variable: String,
        /// The function that has the effect.
        function: Function,
        /// The effect.
        effect: Effect,
    },
    /// One that the catalogue does not have, as in the results of another program, or of
    /// an effect of your own once they are saved.
    Other {
        /// The dependent variable.
        variable: String,
        /// Its function.
        function: Function,
        /// Its name.
        name: String,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Fields {
    variable: String,
    function: Function,
    effect: String,
}

impl From<Fields> for Parameter {
    fn from(Fields { variable, function, effect }: Fields) -> Self {
        Self::new(variable, function, &effect)
    }
}

impl From<Parameter> for Fields {
    fn from(of: Parameter) -> Self {
        Self { variable: of.variable().into(), function: of.function(), effect: of.name() }
    }
}

/// The basic or universal rate with this name, if it is one.
pub(super) fn basic_rate(variable: &str, function: Function, name: &str) -> Option<Parameter> {
    let variable = variable.into();
    match name.split_whitespace().collect::<Vec<_>>()[..] {
        _ if function != Function::Rate => None,
        ["period", number] => Some(Parameter::BasicRate { variable, period: number.parse().ok()? }),
        ["universal", "period", number] => {
            Some(Parameter::UniversalRate { variable, period: number.parse().ok()? })
        }
        _ => None,
    }
}

impl Parameter {
    /// The parameter with this [`name`](Self::name).
    pub fn new(variable: impl Into<String>, function: Function, name: &str) -> Self {
        let variable = variable.into();
        if let Some(rate) = basic_rate(&variable, function, name) {
            return rate;
        }
        match Effect::new(name) {
            Ok(effect) if effect.value.is_none() => Self::Effect { variable, function, effect },
            _ => Self::Other { variable, function, name: name.into() },
        }
    }

    /// The dependent variable.
    pub fn variable(&self) -> &str {
        let (Self::BasicRate { variable, .. }
        | Self::UniversalRate { variable, .. }
        | Self::Effect { variable, .. }
        | Self::Other { variable, .. }) = self;
        variable
    }

    /// The function that it belongs to.
    pub fn function(&self) -> Function {
        match *self {
            Self::BasicRate { .. } | Self::UniversalRate { .. } => Function::Rate,
            Self::Effect { function, .. } | Self::Other { function, .. } => function,
        }
    }

    /// Its effect, if it is one of the catalogue.
    pub fn effect(&self) -> Option<&Effect> {
        if let Self::Effect { effect, .. } = self { Some(effect) } else { None }
    }

    /// The effect as it was typed, or `period K` for a basic rate.
    pub fn name(&self) -> String {
        match self {
            Self::BasicRate { period, .. } => format!("period {period}"),
            Self::UniversalRate { period, .. } => format!("universal period {period}"),
            Self::Effect { effect, .. } => effect.text().into(),
            Self::Other { name, .. } => name.clone(),
        }
    }

    /// Whether both name one parameter, however its effect is spelt.
    pub fn is(&self, other: &Self) -> bool {
        self.variable() == other.variable() && self.is_like(other)
    }

    /// The same, whatever their variables.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.function() == other.function()
            && match (self, other) {
                (Self::BasicRate { period: a, .. }, Self::BasicRate { period: b, .. })
                | (Self::UniversalRate { period: a, .. }, Self::UniversalRate { period: b, .. }) => {
                    a == b
                }
                (Self::Effect { effect: a, .. }, Self::Effect { effect: b, .. }) => a.is(b),
                (Self::Other { name: a, .. }, Self::Other { name: b, .. }) => a == b,
                // Outside its own crate, an effect is known only by its text.
                (Self::Effect { effect, .. }, Self::Other { name, .. })
                | (Self::Other { name, .. }, Self::Effect { effect, .. }) => {
                    let letters = |text: &str| text.split_whitespace().collect::<String>();
                    letters(effect.text()) == letters(name)
                }
                _ => false,
            }
    }

    /// The name, after its function unless that is evaluation.
    pub fn label(&self) -> String {
        let prefix = PREFIXES.iter().find(|(function, _)| *function == self.function());
        prefix.map_or(self.name(), |(_, prefix)| format!("{prefix} {}", self.name()))
    }

    /// Whether it is the basic rate of a period, or its universal rate.
    pub fn is_basic_rate(&self) -> bool {
        matches!(self, Self::BasicRate { .. } | Self::UniversalRate { .. })
    }

    /// Whether it only stands for a further statistic of generalised moments.
    pub fn is_statistic(&self) -> bool {
        self.function() == Function::Gmm
    }

    /// The effect in the words of publications, such as `alcohol similarity` for `simX(alcohol)`.
    /// One that is not in the catalogue keeps its [`label`](Self::label).
    pub fn title(&self) -> String {
        let Some(effect) = self.effect() else { return self.label() };
        let title = effect.factors.iter().map(title).collect::<Vec<_>>().join(" × ");
        match self.function() {
            Function::Rate | Function::Evaluation => title,
            Function::Endowment => format!("{title} (endowment)"),
            Function::Creation => format!("{title} (creation)"),
            Function::Gmm => format!("{title} (statistic)"),
        }
    }

    /// Reads a name as it is displayed, such as `friendship: endowment, recip`. Without the part
    /// before the colon it is of `variable`.
    pub fn parse(text: &str, variable: &str) -> Self {
        let named = text.split_once(':').filter(|(before, _)| !before.contains('('));
        let (variable, label) =
            named.map_or((variable, text.trim()), |(a, b)| (a.trim(), b.trim()));
        let prefixed = PREFIXES
            .iter()
            .find_map(|&(function, prefix)| Some((function, label.strip_prefix(prefix)?)));
        let (function, effect) = prefixed.unwrap_or((Function::Evaluation, label));
        Self::new(variable, function, effect.trim())
    }
}

/// An effect's title, with its first variable in place of the words that stand for it. Other
/// variables, and an internal parameter that is not the usual one, follow in brackets.
fn title(Term { definition, variables, p }: &Term) -> String {
    let stand_ins: &[&str] = match definition.arguments.first() {
        Some(Argument::Period) => &["dummy"],
        Some(argument) if argument.is_network() => &["the other network"],
        _ => &["a covariate or behaviour", "dyadic covariate", "covariate"],
    };
    let (mut title, mut rest) = (definition.title.replace(" times ", " × "), variables.clone());
    if let Some(words) = stand_ins.iter().find(|&words| title.contains(words) && !rest.is_empty()) {
        title = title.replacen(words, &rest.remove(0), 1);
    }
    rest.extend(p.filter(|_| *p != definition.p.map(|p| p.default)).map(|p| format!("p = {p}")));
    if rest.is_empty() { title } else { format!("{title} ({})", rest.join(", ")) }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.variable(), self.label())
    }
}

/// A parameter with a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Value {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its value.
    pub estimate: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_names_the_variables_and_tells_effects_apart() {
        let title = |label: &str| Parameter::parse(label, "x").title();
        assert_eq!(title("rate, period 2"), "rate, period 2");
        assert_eq!(title("egoX(age) * period(2)"), "age ego × period 2");
        assert_eq!(title("endowment, outTrunc(p=3)"), "truncated outdegree (p = 3) (endowment)");
        assert_eq!(title("avXAlt(age, advice)"), "alters' average age (advice)");
        assert_eq!(title("crprod(advice)"), "tie in advice");
        assert_eq!(title("unheard(of)"), "unheard(of)");

        // An effect may have a second name, so that a model can have it with two values of `p`.
        let mut formulas = std::collections::HashMap::new();
        for effect in crate::catalogue() {
            let key = (title(&effect.usage()), effect.applies_to == [crate::Kind::Behavior]);
            assert_eq!(*formulas.entry(key).or_insert(effect.formula), effect.formula);
        }
    }
}
