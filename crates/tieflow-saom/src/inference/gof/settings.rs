//! What a test of goodness of fit can be asked for.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Suggestion;

use super::partners::TwoPath;
use super::{GofError, Levels, OwnStatistic};
use crate::effects::catalogue;
use crate::terms::{Effect, Parameter, ParseError};

/// How to test the [goodness of fit](crate::Study::gof).
#[derive(Clone, Debug)]
pub struct GofSettings<'a> {
    /// The number of simulations.
    pub runs: usize,
    /// Whether each period is also tested apart.
    pub by_period: bool,
    /// What to compare. By default it is `standard`.
    pub statistics: Vec<Auxiliary>,
    /// The levels of each of those that has none of its own, in place of ones that suit the data.
    pub levels: Option<Levels>,
    /// Whether a distribution counts all that are at most each level, unless it says itself.
    pub cumulative: bool,
    /// Further statistics.
    pub own: Vec<OwnStatistic<'a>>,
    /// When to rank the effects that were left out.
    pub mend: Mend,
    /// The effects to rank, in place of the common ones. They are ranked even without a misfit.
    /// One with an empty variable is of the first.
    pub candidates: Vec<Parameter>,
}

impl Default for GofSettings<'_> {
    fn default() -> Self {
        Self {
            runs: 2_000,
            by_period: false,
            statistics: vec![Auxiliary::standard()],
            levels: None,
            cumulative: true,
            own: Vec::new(),
            mend: Mend::Misfit,
            candidates: Vec::new(),
        }
    }
}

/// When to rank the effects that a model leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mend {
    /// If a test has a p below 0.05, for the variables of such tests.
    #[default]
    Misfit,
    /// In any case, for all variables.
    Always,
    /// Not at all.
    Never,
}

/// What is compared between the data and the simulations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Statistic {
    /// The actors, or the nodes of a second mode, by indegree.
    Indegree,
    /// The actors by outdegree.
    Outdegree,
    /// The triads of each type.
    TriadCensus,
    /// The ordered pairs by distance, with directions ignored.
    Geodesic,
    /// The actors by score.
    Behavior,
    /// The ties by the number of partners that their ends share.
    EdgewisePartners,
    /// All pairs, likewise.
    DyadwisePartners,
    /// The triads of two actors and a target of another network.
    MixedTriadCensus,
    /// The ties by the values of their sender and receiver.
    EgoAlter,
    /// The actors by their scores at the start and the end of a period.
    Transitions,
    /// Moran's and Geary's coefficients.
    Autocorrelation,
    /// The statistics of some effects.
    Effects,
    /// One of your own.
    Own,
}

/// Those that are asked for by name. The first [`STANDARD`] are the default.
pub(super) const NAMED: [(&str, Statistic); 11] = [
    ("indegree", Statistic::Indegree),
    ("outdegree", Statistic::Outdegree),
    ("triad_census", Statistic::TriadCensus),
    ("geodesic", Statistic::Geodesic),
    ("behavior", Statistic::Behavior),
    ("edgewise_partners", Statistic::EdgewisePartners),
    ("dyadwise_partners", Statistic::DyadwisePartners),
    ("mixed_triad_census", Statistic::MixedTriadCensus),
    ("ego_alter", Statistic::EgoAlter),
    ("transitions", Statistic::Transitions),
    ("autocorrelation", Statistic::Autocorrelation),
];
const STANDARD: usize = 5;

impl Statistic {
    pub(super) fn name(self) -> &'static str {
        NAMED.iter().find(|own| own.1 == self).map_or("", |own| own.0)
    }

    fn counts_partners(self) -> bool {
        matches!(self, Self::EdgewisePartners | Self::DyadwisePartners)
    }

    pub(super) fn is_distribution(self) -> bool {
        matches!(self, Self::Indegree | Self::Outdegree | Self::Geodesic | Self::Behavior)
            || self.counts_partners()
    }

    pub(super) fn has_levels(self) -> bool {
        self.is_distribution() || matches!(self, Self::EgoAlter | Self::Transitions)
    }

    /// The most variables that it names in brackets.
    fn most_arguments(self) -> usize {
        match self {
            Self::EgoAlter => 2,
            Self::MixedTriadCensus | Self::Autocorrelation => 1,
            _ => 0,
        }
    }
}

/// A statistic to compare, as read from text.
///
/// ```
/// use tieflow_saom::Auxiliary;
///
/// for text in [
///     "all",
///     "friendship: outdegree(levels=0:6 8 10, cumulative=false)",
///     "edgewise_partners(type=BF)",
///     "ego_alter(alcohol, levels=1 3)",
///     "cycle3; transTies",
/// ] {
///     text.parse::<Auxiliary>()?;
/// }
/// # Ok::<(), tieflow_saom::GofError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Auxiliary {
    pub(super) text: String,
    /// Without one, it is of every variable that suits.
    pub(super) variable: Option<String>,
    pub(super) asked: Asked,
}

#[derive(Clone, Debug)]
pub(super) enum Asked {
    Named(Vec<Statistic>, Brackets),
    Effects(Vec<Parameter>),
}

/// What follows the name of a statistic.
#[derive(Clone, Debug, Default)]
pub(super) struct Brackets {
    pub variables: Vec<String>,
    pub levels: Option<Levels>,
    pub cumulative: Option<bool>,
    pub path: Option<TwoPath>,
}

impl Auxiliary {
    /// Degrees, triads, distances and scores.
    pub fn standard() -> Self {
        let asked = Asked::Named(first(STANDARD), Brackets::default());
        Self { text: "standard".into(), variable: None, asked }
    }

    pub(super) fn refuse(&self, why: impl ToString) -> GofError {
        GofError::Statistic { text: self.text.clone(), why: why.to_string() }
    }
}

fn is_named(name: &str) -> bool {
    NAMED.iter().any(|own| own.0 == name.trim())
}

fn first(count: usize) -> Vec<Statistic> {
    NAMED[..count].iter().map(|own| own.1).collect()
}

impl FromStr for Auxiliary {
    type Err = GofError;

    fn from_str(text: &str) -> Result<Self, GofError> {
        let refuse = |why| GofError::Statistic { text: text.into(), why };
        let named = text.split_once(':').filter(|(before, _)| !before.contains(['(', ';']));
        let (variable, rest) = named.map_or((None, text), |(a, b)| (Some(a.trim().into()), b));
        if rest.split('(').next().is_some_and(|start| start.split(',').skip(1).any(is_named)) {
            return Err(refuse("ask for each statistic apart, by repeating the setting".into()));
        }
        let (name, inside) = rest.split_once('(').unwrap_or((rest, ")"));
        let statistics = match name.trim() {
            "standard" => Some(first(STANDARD)),
            "all" => Some(first(NAMED.len())),
            name => NAMED.iter().find(|own| own.0 == name).map(|own| vec![own.1]),
        };
        let asked = match statistics {
            Some(all) => Brackets::parse(inside, &all).map(|own| Asked::Named(all, own)),
            None => effects(text).map(Asked::Effects),
        };
        Ok(Self { text: text.into(), variable, asked: asked.map_err(refuse)? })
    }
}

/// Effects between semicolons. One that names no variable has that of the one before.
fn effects(text: &str) -> Result<Vec<Parameter>, String> {
    let mut all: Vec<Parameter> = Vec::new();
    for part in text.split(';') {
        let parameter = Parameter::parse(part, all.last().map_or("", Parameter::variable));
        if let Parameter::Other { name, .. } = &parameter {
            return Err(match Effect::new(name) {
                Err(ParseError::Unknown { name, .. }) if is_named(&name) => {
                    format!("only effects can be joined, so ask for `{name}` apart")
                }
                Err(ParseError::Unknown { name, .. }) => {
                    let known = NAMED.iter().map(|own| own.0).chain(["standard", "all"]);
                    let known = known.chain(catalogue().map(|effect| effect.name));
                    format!(
                        "no statistic or effect has this name{}",
                        Suggestion::nearest(&name, known)
                    )
                }
                Err(other) => other.to_string(),
                Ok(_) => "a statistic has no value to fix".into(),
            });
        }
        all.push(parameter);
    }
    Ok(all)
}

impl Brackets {
    /// From the text after the opening bracket.
    fn parse(text: &str, of: &[Statistic]) -> Result<Self, String> {
        let inside = text.trim_end().strip_suffix(')').ok_or("it must end with its bracket")?;
        let any = |has: fn(Statistic) -> bool| of.iter().copied().any(has);
        let (mut own, mut levels) = (Self::default(), None::<String>);
        for word in inside.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            match word.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                None => match &mut levels {
                    Some(list) if word.parse::<Levels>().is_ok() => *list += &format!(" {word}"),
                    _ => own.variables.push(word.into()),
                },
                Some(("levels", value)) if any(Statistic::has_levels) => {
                    levels = Some(value.into())
                }
                Some(("cumulative", value)) if any(Statistic::is_distribution) => {
                    own.cumulative = Some(match &*value.to_lowercase() {
                        "true" | "1" => true,
                        "false" | "0" => false,
                        _ => return Err("`cumulative` is `true` or `false`".into()),
                    });
                }
                Some(("type", value)) if matches!(of, [only] if only.counts_partners()) => {
                    own.path = Some(value.parse()?);
                }
                Some((key, _)) => return Err(format!("it has no option `{key}`")),
            }
        }
        own.levels =
            levels.map(|list| list.parse()).transpose().map_err(|e: GofError| e.to_string())?;
        match own.variables.get(if let [only] = of { only.most_arguments() } else { 0 }) {
            Some(name) => Err(format!(
                "`{name}` does not belong in its brackets; the variable that is tested goes before \
                 a colon, as in `{name}: {}`",
                of[0].name()
            )),
            None => Ok(own),
        }
    }
}
