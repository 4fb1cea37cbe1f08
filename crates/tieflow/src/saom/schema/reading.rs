//! What a variable's keys tell the readers.

use indexmap::IndexMap;
use tieflow_graph::{TieCodes, Ties};
use tieflow_io::{Code, Codebook, ListColumns, Repeats};

use super::{ActorVariable, Codes, DyadicTable, Fault, Name, NetworkTable, Schema};
use crate::error::ModelFileError;

/// `codes` has every value, and `recode` only some.
fn codebook(
    missing: &[Code],
    valid: &[Code],
    codes: &Option<Codes>,
    recode: &Option<Codes>,
) -> Codebook {
    let pairs = codes.iter().chain(recode).flatten();
    Codebook {
        missing: missing.into(),
        valid: valid.into(),
        codes: pairs.map(|(word, &value)| (Code::Word(word.clone()), value)).collect(),
        is_complete: codes.is_some(),
    }
}

fn list_columns(
    value: &Option<String>,
    select: &IndexMap<String, Vec<Code>>,
    ignore: &[String],
    repeats: Option<Repeats>,
) -> ListColumns {
    ListColumns {
        value: value.clone(),
        select: select.clone().into_iter().collect(),
        ignore: ignore.into(),
        repeats,
        uncoded_network: None,
    }
}

impl ActorVariable {
    pub fn codebook(&self) -> Codebook {
        codebook(&self.missing, &self.valid, &self.codes, &self.recode)
    }

    /// Whether it says where its data are, or what they mean.
    pub fn has_data(&self) -> bool {
        let has_source = self.file.is_some() || self.columns.is_some() || self.by_group.is_some();
        has_source
            || self.imputed.is_some()
            || self.second_mode.is_some()
            || self.codebook().changes_values()
    }
}

impl DyadicTable {
    pub fn codebook(&self) -> Codebook {
        codebook(&self.missing, &self.valid, &self.codes, &self.recode)
    }

    pub fn list_columns(&self) -> ListColumns {
        list_columns(&self.value_column, &self.select, &self.ignore, self.repeats)
    }

    /// Whether it says where its data are, or what they mean.
    pub fn has_data(&self) -> bool {
        let has_source = !self.waves.is_empty() || self.network().is_some();
        has_source
            || self.codebook().changes_values()
            || self.list_columns() != ListColumns::default()
    }

    /// The two-mode network whose nodes are its targets.
    pub fn network(&self) -> Option<&Name> {
        self.among_nodes.as_ref().or(self.second_mode.as_ref())
    }
}

impl NetworkTable {
    pub fn codebook(&self) -> Codebook {
        codebook(&self.missing, &self.valid, &self.codes, &self.recode)
    }

    pub fn list_columns(&self) -> ListColumns {
        list_columns(&self.value_column, &self.select, &self.ignore, self.repeats)
    }

    pub fn tie_codes(&self) -> TieCodes {
        let ties = self.ties.clone().map(Ties::Listed).or(self.threshold.map(Ties::From));
        TieCodes { ties: ties.unwrap_or_default(), structural: self.structural }
    }

    pub fn declares_response(&self) -> bool {
        self.responded.is_some() || self.non_respondents.is_some()
    }

    /// Whether it says anything of the values of pairs, beyond which are missing.
    pub fn has_values(&self) -> bool {
        self.tie_codes() != TieCodes::default()
            || self.list_columns() != ListColumns::default()
            || !self.codebook().codes.is_empty()
    }

    /// Whether it says anything of what its cells mean, or of who gave them.
    pub fn has_codes(&self) -> bool {
        let has_lists = !self.missing.is_empty() || !self.nobody.is_empty();
        has_lists || self.has_values() || self.declares_response()
    }
}

impl Schema {
    /// Refuses two keys of which one would overrule the other.
    pub(super) fn check_pairs_of_keys(&self) -> Result<(), Fault> {
        let networks = self.network.iter().flat_map(|(name, x)| {
            [
                (name, ["ties", "threshold"], x.ties.is_some() && x.threshold.is_some()),
                (name, ["tie_rule", "directed"], x.tie_rule.is_some() && x.directed),
            ]
        });
        let of_actors = self
            .behavior
            .iter()
            .chain(&self.covariate)
            .map(|(name, v)| (name, &v.codes, &v.recode));
        let of_pairs = self.network.iter().map(|(name, x)| (name, &x.codes, &x.recode));
        let of_pairs =
            of_pairs.chain(self.dyadic.iter().map(|(name, w)| (name, &w.codes, &w.recode)));
        let coded = of_actors.chain(of_pairs).map(|(name, codes, recode)| {
            (name, ["codes", "recode"], codes.is_some() && recode.is_some())
        });
        match networks.chain(coded).find(|&(.., has_both)| has_both) {
            Some((name, keys, _)) => {
                Err((Some(name.span().start), ModelFileError::EitherKey(keys).into()))
            }
            None => Ok(()),
        }
    }
}
