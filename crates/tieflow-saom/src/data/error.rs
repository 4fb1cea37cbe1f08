//! Why a panel was refused.

use tieflow_graph::{ImpossibleChange, Panel, Suggestion};

use crate::limits;

/// Data that no model can take.
#[derive(Debug, thiserror::Error)]
pub enum DataError {
    /// The panel has nothing to model.
    #[error("the model has no network or behaviour")]
    NoDependentVariable,
    /// The panel is too small or too large.
    #[error("the data have {0} actors, and a model takes 2 to {max}", max = limits::ACTORS)]
    ActorCount(usize),
    /// One group is at fault.
    #[error("in group {group}: {cause}")]
    Group {
        /// Its name.
        group: String,
        /// What is wrong with it.
        cause: Box<DataError>,
    },
    /// A group's variables are not those of the first.
    #[error("the variables, or their kinds or categories, are not those of the first group")]
    UnlikeGroups,
    /// An actor's spells overlap, or lie outside the study.
    #[error(
        "`{actor}` must join and leave in turn, at times from 1 (the first wave) to {waves} (the last)"
    )]
    Spell {
        /// The actor's id.
        actor: String,
        /// The number of waves.
        waves: usize,
    },
    /// Timed changes are out of order, or outside the study.
    #[error(
        "timed changes must be in order, at times from 1 (the first wave) to the number of waves"
    )]
    ChangeTimes,
    /// A timed change cannot have happened.
    #[error("the change at time {time}: {cause}")]
    Change {
        /// When, with the first wave at 1.
        time: f64,
        /// Why not.
        cause: ImpossibleChange,
    },
    /// One variable is at fault.
    #[error("`{variable}` {cause}")]
    Variable {
        /// Its name.
        variable: String,
        /// What is wrong with it.
        cause: VariableError,
    },
    /// A spell is of an actor whom the panel does not have.
    #[error("a spell is of actor number {0}, and the panel has no such actor")]
    SpellActor(usize),
}

impl DataError {
    pub(crate) fn variable(name: &str, cause: VariableError) -> Self {
        Self::Variable { variable: name.into(), cause }
    }

    /// Names the panel, if it is one of several groups.
    pub(crate) fn in_group(self, panel: &Panel) -> Self {
        match panel.group.is_empty() {
            true => self,
            false => Self::Group { group: panel.group.clone(), cause: Box::new(self) },
        }
    }
}

/// The first few of some names.
fn some_of(names: &[String]) -> String {
    let shown = format!("`{}`", names[..names.len().min(10)].join("`, `"));
    if names.len() > 10 { format!("{shown} and {} more", names.len() - 10) } else { shown }
}

/// What can be wrong with a variable. Each message follows the variable's name.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum VariableError {
    #[error("is the name of two variables")]
    Duplicate,
    #[error("is not {needed}{nearest}")]
    Unknown { needed: &'static str, nearest: Suggestion },
    #[error("has {0} columns; a two-mode network takes 1 to {max}, and needs its nodes named", max = limits::NODES)]
    NodeCount(usize),
    #[error(
        "would have each of {actors} actors weigh {options} different alters, above all for `{effect}`, \
         and the limit is {} pairs; round a covariate to fewer values, or leave that effect out",
        limits::PAIRS
    )]
    TooManyOptions { actors: usize, options: usize, effect: String },
    #[error(
        "has a pairwise `tie_rule`, under which all pairs of {0} actors meet, and the limit is {max} pairs; \
         use `forcing` or `confirmation`",
        max = limits::PAIRS
    )]
    TooManyMeetings(usize),
    #[error("describes the second mode of `{0}`, which is not a two-mode network")]
    SecondMode(String),
    #[error(
        "can be held to a relation only with another network among the same nodes, and `{0}` is not one"
    )]
    Unrelated(String),
    #[error(
        "has a relation with `{0}` that one of the two sets to `true`, and the other to `false`"
    )]
    OpposedRelations(String),
    #[error("has nodes that join or leave, but is not two-mode")]
    SpellsOfOneMode,
    #[error("needs as many `imputed` columns as it has of its own, each of the same length")]
    ImputedShape,
    #[error("has the imputed value {0}, and it must be one that the variable can have")]
    ImputedValue(f64),
    #[error(
        "has a `double_step`, which must be a probability, of a one-mode network that is directed or has the `tie_rule` `forcing`"
    )]
    DoubleStep,
    #[error("has an `offset`, which only the `tie_rule` `confirmation` and `settings` use")]
    Offset,
    #[error("has `settings`, which only a directed one-mode network can have")]
    Settings,
    #[error("is two-mode, and so cannot have a `tie_rule`")]
    UndirectedTwoMode,
    #[error(
        "has a `tie_rule`, but wave {wave} is not symmetric: from `{}` to `{}` it is {}, and back it is {}",
        actors[0], actors[1], values[0], values[1]
    )]
    Asymmetric { wave: usize, actors: Box<[String; 2]>, values: [&'static str; 2] },
    #[error(
        "has `max_degree` {most}, but at wave {wave} there are more ties from {}",
        some_of(actors)
    )]
    AboveMaxDegree { wave: usize, most: usize, actors: Vec<String> },
    #[error("has {0} waves, and needs 2 to {max}", max = limits::WAVES)]
    WaveCount(usize),
    #[error("has {found} waves, but `{other}` has {expected}")]
    UnequalWaves { found: usize, other: String, expected: usize },
    #[error(
        "has {found} sets of values; give 1 if it is constant, or one for each of the {periods} periods"
    )]
    PeriodCount { found: usize, periods: usize },
    #[error("has values for {found} actors, but the data have {expected}")]
    Length { found: usize, expected: usize },
    #[error("is missing for everyone at wave {0}")]
    AllMissing(usize),
    #[error("is constant: every value that is not missing is {0}")]
    Constant(f64),
    #[error("has the value {0:e}, beyond the limit of {max:e}; rescale it", max = limits::MAGNITUDE)]
    Magnitude(f64),
    #[error(
        "runs from {lowest} to {highest}, and a behaviour has at most {max} steps; group its scores, set `continuous = true`, or list a code for missing under `missing`",
        max = limits::BEHAVIOR_RANGE
    )]
    Range { lowest: f64, highest: f64 },
    #[error(
        "has no value between {below} and {above}; if one of them is a code for missing, list it under `missing`"
    )]
    Gap { below: f64, above: f64 },
    #[error("has no change in period {period} (wave {period} to {}), so its rate is zero; drop one of the two waves, list `period {period} = 0` under `rate`, or fix its rate above 0 for a stationary model", period + 1)]
    NoChange { period: usize },
    #[error(
        "is symmetric in every wave; give it a `tie_rule`, such as `confirmation` or `forcing`"
    )]
    Symmetric,
    #[error(
        "has a missing value at wave {0}, and changes can be simulated only from complete waves"
    )]
    MissingBesideChanges(usize),
    #[error("is continuous, and timed `changes` cover only ties and ordinal behaviours")]
    ContinuousBesideChanges,
    #[error("of `{actor}` is not at wave {wave} what the changes up to then make it")]
    ChangesMissWave { wave: usize, actor: String },
    #[error("has a change that gives `{0}` more ties than `max_degree`")]
    ChangeAboveMaxDegree(String),
}
