//! Simulated networks and scores, as a tidy table and in memory.

use std::io::{self, Write};

use tieflow_graph::{Actors, Panel};
use tieflow_io::csv_field;
use tieflow_saom::{Kind, PeriodEnd, Study};

/// The most ties and scores that are kept in memory.
pub(crate) const MOST_KEPT: usize = 100_000_000;

/// One variable at the end of one period, in every run.
#[derive(Clone, Debug)]
pub struct SimulatedVariable {
    /// The network or behaviour.
    pub variable: String,
    /// Its kind.
    pub kind: Kind,
    /// The name of the group, or `1` if it has none.
    pub group: String,
    /// The period, from 1 through all groups.
    pub period: usize,
    /// The runs, which count from 1. The data are run 0.
    pub runs: std::ops::Range<usize>,
    /// The actors.
    pub actors: Actors,
    /// The places of those who have left, or have not yet joined.
    pub absent: Vec<usize>,
    /// The nodes of a second mode.
    pub nodes: Option<Actors>,
    /// The run of each tie, and the places from 0 of its actor and alter. An undirected tie is here
    /// once.
    pub ties: Vec<[u32; 3]>,
    /// A behaviour's scores, by run and then by actor. An absent actor's is not a number.
    pub scores: Vec<f64>,
}

fn group_name(panel: &Panel) -> &str {
    if panel.group.is_empty() { "1" } else { &panel.group }
}

/// Each dependent variable's name and kind: the networks, and then the behaviours.
fn variables(study: &Study) -> Vec<(&String, Kind)> {
    let panel = &study.groups()[0];
    let names = panel.networks.iter().map(|x| &x.name).chain(panel.behavior_names());
    names.zip(study.model().kinds()).collect()
}

/// The ties of a network, with an undirected one once.
fn distinct(kind: Kind, ties: &[[u32; 2]]) -> impl Iterator<Item = [u32; 2]> {
    ties.iter().copied().filter(move |[actor, alter]| kind != Kind::Undirected || actor < alter)
}

/// About the ties and scores of one run, from those of the data.
pub(crate) fn size_of_run(study: &Study) -> usize {
    let of_group = |panel: &Panel| {
        let ties = panel.networks.iter().flat_map(|x| x.waves.iter().skip(1));
        let scores = panel.real_behaviors().map(|z| (z.waves.len() - 1) * panel.actors.len());
        ties.map(|wave| wave.ties().tie_count()).chain(scores).sum::<usize>()
    };
    study.groups().iter().map(of_group).sum()
}

/// Adds the end of a period to those of the earlier runs, which are by period and then by variable.
pub(crate) fn keep(kept: &mut Vec<SimulatedVariable>, study: &Study, found: &PeriodEnd) {
    let (&PeriodEnd { run, group, period, ref end, .. }, variables) = (found, variables(study));
    let (panel, first) = (&study.groups()[group], period * variables.len());
    for (v, (name, kind)) in variables.into_iter().enumerate() {
        if kept.len() == first + v {
            kept.push(SimulatedVariable {
                variable: name.clone(),
                kind,
                group: group_name(panel).into(),
                period: period + 1,
                runs: run..run,
                actors: panel.actors.clone(),
                absent: found.absent.clone(),
                nodes: panel.networks.get(v).and_then(|x| x.nodes.clone()),
                ties: Vec::new(),
                scores: Vec::new(),
            });
        }
        let own = &mut kept[first + v];
        own.runs.end = run + 1;
        match end.ties.get(v) {
            Some(ties) => own.ties.extend(distinct(kind, ties).map(|[i, j]| [run as u32, i, j])),
            None => own.scores.extend(&end.scores[v - end.ties.len()]),
        }
    }
}

/// Writes rows of CSV. Every name is made a field once, as there are far more rows than names.
pub(crate) struct TidyTable {
    variables: Vec<(String, Kind)>,
    groups: Vec<Fields>,
    rows: Vec<u8>,
}

struct Fields {
    group: String,
    actors: Vec<String>,
    /// For each network, if it has a second mode.
    nodes: Vec<Option<Vec<String>>>,
}

impl TidyTable {
    pub fn new(study: &Study) -> Self {
        let ids = |nodes: &Actors| nodes.ids().iter().map(|id| csv_field(id) + ",").collect();
        let fields = |panel: &Panel| Fields {
            group: csv_field(group_name(panel)),
            actors: ids(&panel.actors),
            nodes: panel.networks.iter().map(|x| x.nodes.as_ref().map(ids)).collect(),
        };
        let variables = variables(study).into_iter().map(|(name, kind)| (csv_field(name), kind));
        Self {
            variables: variables.collect(),
            groups: study.groups().iter().map(fields).collect(),
            rows: b"run,group,period,variable,actor,alter,value\n".into(),
        }
    }

    pub fn write(&mut self, found: &PeriodEnd, output: &mut dyn Write) -> io::Result<()> {
        let (PeriodEnd { run, period, end, .. }, rows) = (found, &mut self.rows);
        let Fields { group, actors, nodes } = &self.groups[found.group];
        for (v, (name, kind)) in self.variables.iter().enumerate() {
            let start = format!("{run},{group},{},{name},", period + 1);
            let mut add = |fields: &[&str]| {
                fields.iter().for_each(|field| rows.extend_from_slice(field.as_bytes()))
            };
            if let Some(ties) = end.ties.get(v) {
                let alters = nodes[v].as_ref().unwrap_or(actors);
                for [i, j] in distinct(*kind, ties) {
                    add(&[&start, &actors[i as usize], &alters[j as usize], "1\n"]);
                }
                continue;
            }
            let scores = actors.iter().zip(&end.scores[v - end.ties.len()]);
            for (actor, score) in scores.filter(|own| !own.1.is_nan()) {
                rows.extend_from_slice(start.as_bytes());
                rows.extend_from_slice(actor.as_bytes());
                match kind {
                    Kind::Continuous => writeln!(rows, ",{score}")?,
                    _ => writeln!(rows, ",{}", *score as i64)?,
                }
            }
        }
        output.write_all(&std::mem::take(rows))
    }
}
