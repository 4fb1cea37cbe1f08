//! The tables and keys of a model file.

mod keys;
mod reading;
mod rules;

use indexmap::IndexMap;
use serde::Deserialize;
use tieflow_io::{Code, ColumnName, IdCase, Repeats};
use tieflow_saom::{AbsentActors, Boundary, Function, Prior, TieRule, WhileAbsent};
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use crate::error::ModelFileError;

pub(super) type Name = Spanned<String>;
/// The number for each of some words or numbers.
type Codes = IndexMap<String, f64>;

#[derive(Deserialize)]
pub(super) struct Schema {
    pub actors: Option<Name>,
    pub store: Option<Name>,
    pub groups: Option<Spanned<Vec<Name>>>,
    pub id_column: Option<String>,
    /// Every row of the actor table is an actor, however unlike the others.
    #[serde(default)]
    pub isolates: bool,
    pub wave_column: Option<String>,
    pub wave_order: Option<Vec<Code>>,
    /// For some columns of the actor table, the values of the actors to keep.
    #[serde(default)]
    pub subset: IndexMap<Name, Vec<Code>>,
    pub composition: Option<Spanned<Composition>>,
    #[serde(default)]
    pub absent_actors: AbsentActors,
    pub changes: Option<Spanned<Changes>>,
    #[serde(default)]
    pub network: IndexMap<Name, NetworkTable>,
    #[serde(default)]
    pub behavior: IndexMap<Name, ActorVariable>,
    #[serde(default)]
    pub covariate: IndexMap<Name, ActorVariable>,
    #[serde(default)]
    pub dyadic: IndexMap<Name, DyadicTable>,
    #[serde(default)]
    pub estimation: Estimation,
    #[serde(default)]
    pub multilevel: Multilevel,
    /// Read in a pass of their own, as `flatten` would lose their places in the file.
    #[serde(skip)]
    dependent: Dependent,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Dependent {
    network: IndexMap<Name, Functions>,
    behavior: IndexMap<Name, Functions>,
}

/// The effects of one dependent variable, and the rules that a behaviour can have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Functions {
    rate: Vec<Name>,
    effects: Vec<Name>,
    endowment: Vec<Name>,
    creation: Vec<Name>,
    gmm: Vec<Name>,
    allow_only: Option<bool>,
    while_absent: WhileAbsent,
    boundary: Boundary,
}

#[derive(Deserialize)]
pub(super) struct NetworkTable {
    #[serde(default)]
    pub waves: Vec<Name>,
    pub events: Option<Name>,
    pub cuts: Option<Spanned<Vec<toml::Value>>>,
    pub columns: Option<Name>,
    pub date_format: Option<String>,
    pub id_case: Option<IdCase>,
    pub id_separator: Option<String>,
    pub unknown_ids: Option<tieflow_io::UnknownIds>,
    pub min_duration: Option<f64>,
    pub nominations: Option<Spanned<NominationColumns>>,
    #[serde(default)]
    pub nobody: Vec<Code>,
    pub responded: Option<Spanned<Vec<ColumnName>>>,
    pub non_respondents: Option<Spanned<Vec<Vec<Code>>>>,
    #[serde(default)]
    pub missing: Vec<Code>,
    #[serde(default)]
    pub valid: Vec<Code>,
    pub codes: Option<Codes>,
    pub recode: Option<Codes>,
    pub ties: Option<Vec<f64>>,
    pub threshold: Option<f64>,
    pub structural: Option<bool>,
    pub value_column: Option<String>,
    #[serde(default)]
    pub select: IndexMap<String, Vec<Code>>,
    #[serde(default)]
    pub ignore: Vec<String>,
    pub repeats: Option<Repeats>,
    #[serde(default)]
    pub directed: bool,
    /// A wave without ties is as it was observed.
    #[serde(default)]
    pub empty_waves: bool,
    #[serde(default)]
    pub two_mode: bool,
    pub nodes: Option<Name>,
    pub tie_rule: Option<TieRule>,
    pub max_degree: Option<usize>,
    #[serde(default)]
    pub offset: f64,
    #[serde(default)]
    pub settings: bool,
    #[serde(default)]
    pub double_step: f64,
    #[serde(default)]
    pub contemporaneous: bool,
    pub joins: Option<Spanned<Vec<ColumnName>>>,
    pub leaves: Option<Spanned<Vec<ColumnName>>>,
    #[serde(default)]
    pub higher: IndexMap<String, bool>,
    #[serde(default)]
    pub disjoint: IndexMap<String, bool>,
    #[serde(default)]
    pub at_least_one: IndexMap<String, bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of columns, or such a list for each wave")]
pub(super) enum NominationColumns {
    Same(Vec<ColumnName>),
    ByWave(Vec<Vec<ColumnName>>),
}

/// A behaviour or a covariate.
#[derive(Deserialize)]
pub(super) struct ActorVariable {
    pub file: Option<Name>,
    pub columns: Option<Spanned<Vec<ColumnName>>>,
    #[serde(default)]
    pub missing: Vec<Code>,
    #[serde(default)]
    pub valid: Vec<Code>,
    pub codes: Option<Codes>,
    pub recode: Option<Codes>,
    pub imputed: Option<Spanned<Vec<ColumnName>>>,
    #[serde(default)]
    pub continuous: bool,
    pub by_group: Option<Spanned<Vec<f64>>>,
    pub second_mode: Option<Name>,
    pub centered: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct DyadicTable {
    #[serde(default)]
    pub waves: Vec<Name>,
    #[serde(default)]
    pub missing: Vec<Code>,
    #[serde(default)]
    pub valid: Vec<Code>,
    pub codes: Option<Codes>,
    pub recode: Option<Codes>,
    pub value_column: Option<String>,
    #[serde(default)]
    pub select: IndexMap<String, Vec<Code>>,
    #[serde(default)]
    pub ignore: Vec<String>,
    pub repeats: Option<Repeats>,
    pub second_mode: Option<Name>,
    pub among_nodes: Option<Name>,
    pub centered: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct Composition {
    pub file: Option<Name>,
    pub joins: Option<Spanned<Vec<ColumnName>>>,
    pub leaves: Option<Spanned<Vec<ColumnName>>>,
}

#[derive(Deserialize)]
pub(super) struct Changes {
    pub file: Name,
    /// Those of the waves.
    pub times: Spanned<Vec<toml::Value>>,
    pub date_format: Option<String>,
}

/// One list of effects.
pub(super) struct Listing<'a> {
    pub variable: &'a Name,
    pub function: Function,
    pub effects: &'a [Name],
}

#[derive(Default, Deserialize)]
pub(super) struct Estimation {
    pub method: Option<Name>,
    pub condition_on: Option<Name>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Multilevel {
    pub varying: Vec<Name>,
    pub covariates: IndexMap<Name, Vec<Name>>,
    pub priors: IndexMap<Name, Prior>,
}

/// A fault, and its byte offset in the file.
pub(super) type Fault = (Option<usize>, Box<ModelFileError>);

impl Schema {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let syntax = |error: toml::de::Error| {
            (
                error.span().map(|span| span.start),
                ModelFileError::Syntax(error.message().into()).into(),
            )
        };
        let document = DeTable::parse(text).map_err(syntax)?;
        keys::check(document.as_ref())?;
        let schema = Self::deserialize(Deserializer::from(document.clone())).map_err(syntax)?;
        schema.check_pairs_of_keys()?;
        let dependent = Dependent::deserialize(Deserializer::from(document)).map_err(syntax)?;
        Ok(Self { dependent, ..schema })
    }

    /// Each function of each dependent variable.
    pub fn listings<'a>(&'a self) -> impl Iterator<Item = Listing<'a>> {
        self.dependent.network.iter().chain(&self.dependent.behavior).flat_map(|(variable, own)| {
            [
                (Function::Rate, &own.rate),
                (Function::Evaluation, &own.effects),
                (Function::Endowment, &own.endowment),
                (Function::Creation, &own.creation),
                (Function::Gmm, &own.gmm),
            ]
            .map(|(function, effects)| Listing { variable, function, effects })
        })
    }
}
