//! Actors who did not respond: their ties are missing, and not absent.

use tieflow_graph::{Network, Panel, TieValue, Wave};
use tieflow_io::limits::MISSING_PAIRS;

use crate::error::{Error, ModelFileError};
use crate::saom::attributes::Tables;
use crate::saom::model_file::ModelFile;
use crate::saom::schema::NetworkTable;

/// An actor with this many ties, received now or sent in the next or last wave, is no isolate.
const TIES_OF_A_MEMBER: usize = 3;
/// A note names no more actors than this for a wave.
const NAMED: usize = 10;

impl Tables<'_> {
    /// Makes missing the rows of those who are `absent` from each wave's file, and of those who
    /// did not respond by the model file.
    pub(super) fn mark_non_respondents(
        &self,
        network: &NetworkTable,
        waves: &mut [Wave],
        mut absent: Vec<Vec<usize>>,
    ) -> Result<(), Error> {
        let file = self.loader.file;
        absent.resize(waves.len(), Vec::new());
        let listed = network.non_respondents.as_ref().map(|ids| ids.span());
        let offset = listed.or(network.responded.as_ref().map(|c| c.span())).map(|span| span.start);
        for declared in [self.listed(network)?, self.flagged(network)?] {
            if ![0, waves.len()].contains(&declared.len()) {
                return Err(file.error(offset, ModelFileError::ResponseWaves(waves.len())));
            }
            absent.iter_mut().zip(declared).for_each(|(all, more)| all.extend(more));
        }
        for (m, (wave, mut actors)) in (1..).zip(waves.iter_mut().zip(absent)) {
            actors.sort_unstable();
            actors.dedup();
            if actors.len() * wave.ties().alter_count() > MISSING_PAIRS {
                let cause = ModelFileError::ManyNonRespondents { wave: m, count: actors.len() };
                return Err(file.error(offset, cause));
            }
            if let Err(actor) = mark(wave, &actors, network.tie_rule.is_some()) {
                let id = self.roster.actors.ids()[actor].clone();
                return Err(file.error(offset, ModelFileError::Responded { id, wave: m }));
            }
        }
        Ok(())
    }

    fn listed(&self, network: &NetworkTable) -> Result<Vec<Vec<usize>>, Error> {
        let Some(waves) = &network.non_respondents else { return Ok(Vec::new()) };
        if self.loader.group_count() > 1 && waves.as_ref().iter().any(|ids| !ids.is_empty()) {
            return self.refuse(waves, ModelFileError::NonRespondentsOfGroups);
        }
        let file = self.loader.file;
        let actor = |id: &tieflow_io::Code| {
            let unknown =
                |error: tieflow_io::Error| ModelFileError::Syntax(error.cause.to_string());
            let found = self.roster.actor(&file.path, &id.to_string());
            found.or_else(|error| self.refuse(waves, unknown(error)))
        };
        waves.as_ref().iter().map(|ids| ids.iter().map(actor).collect()).collect()
    }

    fn flagged(&self, network: &NetworkTable) -> Result<Vec<Vec<usize>>, Error> {
        let Some(columns) = &network.responded else { return Ok(Vec::new()) };
        let Some(table) = self.actors else {
            return self.refuse(columns, ModelFileError::NeedsActors("responded"));
        };
        self.loader.check_waves(table.wave_labels(), columns.span().start)?;
        let absent = table.non_respondents(columns.as_ref(), self.roster);
        absent.map_err(|error| self.locate(error, Some(columns)))
    }
}

/// Fails with an actor who has named somebody. An undirected tie is known from its other end.
fn mark(wave: &mut Wave, actors: &[usize], undirected: bool) -> Result<(), usize> {
    for &i in actors {
        for j in 0..wave.ties().alter_count() {
            match wave.get(i, j) {
                TieValue::Observed(true) if !undirected => return Err(i),
                TieValue::Observed(false) => wave.set(i, j, TieValue::Missing),
                _ => {}
            }
        }
    }
    for j in (0..wave.ties().actor_count()).filter(|_| undirected) {
        for &i in actors {
            if wave.missing().has_tie(i, j) && wave.get(j, i) == TieValue::Observed(false) {
                wave.set(j, i, TieValue::Missing);
            }
        }
    }
    Ok(())
}

impl ModelFile {
    /// Points out the actors who name nobody, and may rather not have responded.
    pub fn notes(&self, groups: &[Panel]) -> Vec<String> {
        let is_survey = |x: &&NetworkTable| {
            let is_declared = x.responded.is_some() || x.non_respondents.is_some();
            let has_rows = !x.waves.is_empty() || x.nominations.is_some();
            has_rows && !is_declared && x.tie_rule.is_none() && self.schema.changes.is_none()
        };
        let note = |panel: &Panel, x: &Network| {
            let table = self.schema.network.get(x.name.as_str()).filter(is_survey)?;
            let waves = (0..x.waves.len()).filter_map(|m| {
                let silent = silent(panel, x, m, table.nominations.is_some());
                let ids =
                    silent.iter().take(NAMED).map(|&i| format!("`{}`", panel.actors.ids()[i]));
                let more =
                    (silent.len() > NAMED).then(|| format!("and {} more", silent.len() - NAMED));
                let ids = ids.chain(more).collect::<Vec<_>>().join(", ");
                (!ids.is_empty()).then(|| format!("at wave {}, {ids}", m + 1))
            });
            let waves = Some(waves.collect::<Vec<_>>().join("; ")).filter(|all| !all.is_empty())?;
            let group =
                if panel.group.is_empty() { String::new() } else { format!(" of {}", panel.group) };
            Some(format!(
                "in `{}`{group}, these actors name nobody, and are taken to have no ties: {waves}. If they did not \
                 respond, say so under `responded` or `non_respondents`; `non_respondents = []` says that all did",
                x.name
            ))
        };
        groups
            .iter()
            .flat_map(|panel| panel.networks.iter().filter_map(|x| note(panel, x)))
            .collect()
    }
}

/// The actors whose row of a wave is all zeros, if that is a blank row of a questionnaire, or they
/// have no scores either, or they have ties enough otherwise.
fn silent(panel: &Panel, x: &Network, m: usize, is_blank_row: bool) -> Vec<usize> {
    let (wave, time) = (&x.waves[m], (m + 1) as f64);
    let mut is_present = vec![true; panel.actors.len()];
    panel.spells.iter().for_each(|spell| is_present[spell.actor] = false);
    panel.spells.iter().for_each(|s| is_present[s.actor] |= (s.from..=s.to).contains(&time));
    let is_silent = |&i: &usize| {
        let (sent, coded) = (wave.ties().outgoing(i), [wave.missing(), wave.structural()]);
        let coded: usize = coded.iter().map(|graph| graph.outgoing(i).len()).sum();
        is_present[i] && sent.is_empty() && 2 * coded < wave.ties().alter_count()
    };
    let is_suspect = |&i: &usize| {
        let scores = || panel.behaviors.iter().filter_map(|z| z.waves.get(m)?.get(i));
        let near = x.waves.iter().take(m + 2).skip(m.saturating_sub(1));
        let received = x.nodes.is_none().then(|| wave.ties().incoming(i).len());
        let mut degrees = near.map(|wave| wave.ties().outgoing(i).len()).chain(received);
        is_blank_row
            || scores().next().is_some() && scores().all(Option::is_none)
            || degrees.any(|degree| degree >= TIES_OF_A_MEMBER)
    };
    (0..panel.actors.len()).filter(is_silent).filter(is_suspect).collect()
}
