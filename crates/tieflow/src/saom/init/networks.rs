//! Networks and dyadic covariates, from files of pairs and columns of nominations.

use indexmap::{IndexMap, IndexSet};
use tieflow_graph::TieCodes;
use tieflow_graph::TieValue;
use tieflow_io::{ColumnKind, ColumnSummary, Frequencies, PairFile, Shape};
use tieflow_saom::Kind;
use toml::Value;

use super::columns::{heading, reference};
use super::draft::{Role, Variable, numbers};
use super::series::{common_name, families, is_order_open};
use super::source::Source;
use crate::error::{Error, InitError};

/// Pairs with more distinct values than this are measurements, and not codes.
const MOST_CODES: usize = 20;
const DYADIC: Role = Role::Dyadic { is_of_actors: true };

/// A relation between actors, observed once or more.
pub(super) struct Relation<'a> {
    pub variable: Variable,
    pub waves: usize,
    pub sources: Vec<&'a Source>,
}

impl Relation<'_> {
    pub fn is_network(&self) -> bool {
        self.waves > 1 && matches!(self.variable.role, Role::Network(_))
    }

    /// As one of the variables of a panel with so many waves.
    pub fn among(self, waves: usize) -> Variable {
        let mut dyadic = Variable { role: DYADIC, ..self.variable.clone() };
        if self.variable.role != DYADIC {
            dyadic = dyadic.doubting(
                "It is taken as a covariate of pairs. If it is a wave of a network, move it to \
                 its place among that network's `waves`.",
            );
        }
        let is_pairs = matches!(self.sources[0].shape, Ok(Shape::Pairs { .. }))
            && self.variable.role != Role::Network(Kind::TwoMode);
        match self.waves {
            count if count == waves => self.variable,
            count if is_pairs && (count == 1 || count + 1 == waves) => Variable {
                keys: dyadic.keys.into_iter().filter(|(key, _)| *key != "ties").collect(),
                doubts: dyadic.doubts.into_iter().filter(|doubt| !doubt.ends_with(TIES)).collect(),
                ..dyadic
            },
            count => self.variable.leave_out(format!("it has {count} waves, and not {waves}.")),
        }
    }
}

const TIES: &str =
    "Keep only those that mean one, and list any that mean no answer under `missing`.";

/// All relations, with the network of the most waves first.
pub(super) fn relations(sources: &[Source]) -> Result<Vec<Relation<'_>>, Error> {
    let is_relation = |source: &&Source| match source.shape {
        Ok(Shape::Actors { .. }) => !nominations(source).is_empty(),
        Ok(Shape::Events) => false,
        _ => true,
    };
    let candidates: Vec<_> = sources.iter().filter(is_relation).collect();
    let mut relations = Vec::new();
    for family in families(candidates.iter().map(|source| source.written.as_str())) {
        let has_groups = family.len() > 1 && family[0].len() > 1;
        for (k, series) in family.into_iter().enumerate() {
            let series: Vec<_> = series.into_iter().map(|k| candidates[k]).collect();
            let is_open = is_order_open(series.iter().map(|source| source.written.as_str()));
            relations.extend(of_series(series)?.into_iter().map(|mut relation| {
                if is_open {
                    relation.variable = relation.variable.doubting(
                        "The dates in the names are read with the day first. With the month \
                         first, the waves have another order.",
                    );
                }
                if has_groups && k > 0 {
                    relation.variable = relation.variable.leave_out(
                        "these may be the waves of another group. To fit several, give each a \
                         folder, and list those under `groups`.",
                    );
                }
                relation
            }));
        }
    }
    if !relations.iter().any(Relation::is_network) {
        let is_wave = |r: &Relation| matches!(r.variable.role, Role::Network(_));
        let waves: Vec<_> =
            relations.extract_if(.., |r| is_wave(r)).flat_map(|r| r.sources).collect();
        relations.extend(of_series(waves)?.into_iter().map(|relation| Relation {
            variable:
                relation.variable.doubting("The names show no order, so the waves are as given."),
            ..relation
        }));
    }
    relations.sort_by_key(|r| {
        let is_two_mode = r.variable.role == Role::Network(Kind::TwoMode);
        (!r.is_network(), r.variable.left_out.is_some(), std::cmp::Reverse(r.waves), is_two_mode)
    });
    Ok(relations)
}

fn of_series(sources: Vec<&Source>) -> Result<Vec<Relation<'_>>, Error> {
    let unread = sources.iter().find_map(|source| source.shape.as_ref().err());
    match (sources.iter().find_map(|source| source.shape.as_ref().ok()), unread) {
        (None, _) => Ok(Vec::new()),
        // Without it, the waves on either side would pass for neighbours.
        (_, Some(error)) => Err(InitError::Unusable(error.to_string()).into()),
        (Some(Shape::Actors { .. }), _) => Ok(of_nominations(&sources)),
        _ => Ok(vec![of_pairs(sources)]),
    }
}

fn paths(sources: &[&Source]) -> Value {
    sources.iter().map(|source| source.written.as_str()).collect::<Vec<_>>().into()
}

/// For each wave that is a list, the ids at either end of its ties.
pub(super) fn listed(sources: &[&Source]) -> Vec<[Vec<String>; 2]> {
    let lists = sources.iter().filter(|source| source.is_list());
    let waves = lists.flat_map(|list| PairFile::read_waves(&list.path, false)).flatten();
    waves.filter_map(|wave| wave.listed()).collect()
}

fn of_pairs(sources: Vec<&Source>) -> Relation<'_> {
    let (mut all, mut count, mut is_two_mode) = (Frequencies::default(), 0, false);
    for source in &sources {
        if let Ok(Shape::Pairs { two_mode, waves, frequencies, .. }) = &source.shape {
            all.merge(frequencies);
            (count, is_two_mode) = (count + waves, is_two_mode || *two_mode);
        }
    }
    let values = all.values();
    let name = common_name(&sources.iter().map(|source| source.label.as_str()).collect::<Vec<_>>());
    let lists = listed(&sources);
    let [from, to] =
        [0, 1].map(|end| lists.iter().flat_map(|wave| &wave[end]).collect::<IndexSet<_>>());
    is_two_mode |= !from.is_empty() && from.is_disjoint(&to);
    let kind = if is_two_mode { Kind::TwoMode } else { Kind::Directed };
    let mut variable = Variable::new(&name, Role::Network(kind)).with("waves", paths(&sources));
    if values.len() > MOST_CODES || values.iter().any(|value| value.fract() != 0.0) {
        variable.role = DYADIC;
        return Relation { variable, waves: count, sources };
    }
    if is_two_mode {
        variable = variable.with("two_mode", true);
    }
    let codes = TieCodes::default();
    let is_structural = |code| matches!(codes.meaning(Some(code)), Some(TieValue::Structural(_)));
    let mut others = all.clone();
    others.retain(|code| code != 0.0 && !is_structural(code));
    let missing = others.suspect_codes(false);
    all.retain(|code| code != 0.0 && !missing.contains(&code));
    if !codes.is_structure_open(all.values().into_iter()) {
        all.retain(|code| !is_structural(code));
    }
    variable = variable.with_missing(&missing, Vec::new());
    if all.values().iter().any(|&code| code != 1.0) {
        all.retain(|code| code > 0.0);
        let ties = numbers(&all.values());
        variable = variable.doubting(format!("{ties} count as a tie. {TIES}")).with("ties", ties);
    }
    Relation { variable, waves: count, sources }
}

fn nominations(source: &Source) -> Vec<&ColumnSummary> {
    let Ok(Shape::Actors { columns, .. }) = &source.shape else { return Vec::new() };
    columns.iter().filter(|column| column.kind == ColumnKind::Nominations).collect()
}

/// A network for each family of columns, such as `friend1` and `friend2`. Its waves are the files,
/// the parts of a long table, or else a second number in the columns' names.
fn of_nominations<'a>(sources: &[&'a Source]) -> Vec<Relation<'a>> {
    let columns = nominations(sources[0]);
    let headings: Vec<_> = columns.iter().map(|column| heading(column)).collect();
    let rows_each = if let Ok(Shape::Actors { waves, .. }) = sources[0].shape { waves } else { 1 };
    let relation = |family: Vec<Vec<usize>>| {
        let all = family.concat();
        let name = common_name(&all.iter().map(|&k| headings[k].as_str()).collect::<Vec<_>>());
        let variable = Variable::new(&name, Role::Network(Kind::Directed)).doubting(
            "Someone who names nobody is taken to have no ties. List those who did not answer \
             under `non_respondents`, or name columns that say who did under `responded`.",
        );
        let list = |indices: &[usize]| -> Vec<_> {
            indices.iter().map(|&k| reference(columns[k])).collect()
        };
        let (variable, waves) = if sources.len() * rows_each > 1 || family.len() == 1 {
            let variable = variable.with("waves", paths(sources)).with("nominations", list(&all));
            (variable, sources.len() * rows_each)
        } else {
            let mut by_wave = IndexMap::<usize, Vec<usize>>::new();
            for (wave, &k) in family.iter().flat_map(|slot| slot.iter().enumerate()) {
                by_wave.entry(wave).or_default().push(k);
            }
            let lists: Vec<_> = by_wave.values().map(|wave| list(wave)).collect();
            (
                variable.with("nominations", lists).doubting("Each list is taken as one wave."),
                by_wave.len(),
            )
        };
        let is_zero_empty = all.iter().any(|&k| columns[k].frequencies.values().contains(&0.0));
        let variable = if is_zero_empty {
            variable.with("nobody", vec![0]).doubting("0 is taken as nobody.")
        } else {
            variable
        };
        Relation { variable, waves, sources: sources.to_vec() }
    };
    families(headings.iter().map(String::as_str)).into_iter().map(relation).collect()
}
