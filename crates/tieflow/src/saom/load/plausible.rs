//! What only a whole panel shows: ties that are listed once, rows of zeros, and rows of no actor.

use tieflow_graph::{Network, Panel};

use super::Loader;
use super::direction::{is_one_way, is_symmetric, lone_symmetric_wave};
use super::silence::Silence;
use crate::error::{Error, ModelFileError};
use crate::saom::schema::NetworkTable;

/// A note or a message names no more actors than this for a wave.
const NAMED: usize = 10;
const NAME_NOBODY: &str = "these actors name nobody, and are taken to have no ties";

impl Loader<'_> {
    /// Refuses a network whose files are probably not meant as they are read, and notes lesser doubts.
    pub(super) fn check_networks(&self, panel: &mut Panel) -> Result<(), Error> {
        let mut notes = Vec::new();
        let tables = self.file.schema.network.iter().zip(&panel.networks);
        for ((name, table), x) in tables.filter(|((_, table), _)| table.events.is_none()) {
            let checked = self.check(panel, x, table);
            notes
                .extend(checked.map_err(|cause| self.file.error(Some(name.span().start), *cause))?);
        }
        panel.notes.extend(notes);
        Ok(())
    }

    fn check(
        &self,
        panel: &Panel,
        x: &Network,
        table: &NetworkTable,
    ) -> Result<Option<String>, Box<ModelFileError>> {
        let (name, group) = (x.name.clone(), self.group_name(self.group).cloned());
        let is_timed = self.file.schema.changes.is_some();
        if table.tie_rule.is_none() && !table.directed {
            if is_one_way(x) {
                return Err(ModelFileError::OneWay(name).into());
            } else if let Some(wave) = lone_symmetric_wave(x) {
                return Err(ModelFileError::SymmetricWave { name, wave: wave + 1 }.into());
            }
        }
        if let Some(wave) = emptied_wave(x).filter(|_| !table.empty_waves && !is_timed) {
            let file = table.waves.get(wave).map(|own| own.as_ref().clone());
            return Err(ModelFileError::NoTies { file, wave: wave + 1 }.into());
        } else if table.declares_response() || is_timed {
            return Ok(None);
        }
        let is_undirected = table.tie_rule.is_some() || is_symmetric(x);
        let silence = Silence::new(panel, x);
        // Actors come and go in an undirected network, so there their number shows nothing.
        let evidence = silence.evidence(self.group_count(), !is_undirected);
        let ids = |actors: Vec<usize>| {
            actors.into_iter().map(|i| panel.actors.ids()[i].clone()).collect()
        };
        let suspects: Vec<Vec<_>> =
            silence.suspects(table.nominations.is_some()).into_iter().map(ids).collect();
        let listing = listing(&suspects);
        let network =
            format!("`{name}`{}", group.map_or(String::new(), |group| format!(" of {group}")));
        if let Some((_, evidence)) = evidence {
            return Err(ModelFileError::NonResponse {
                name,
                network,
                suspects,
                listing,
                evidence: evidence.to_string(),
            }
            .into());
        }
        Ok((!listing.is_empty() && !is_undirected).then(|| {
            format!(
                "In {network}, {NAME_NOBODY}: {listing}. If they did not \
                 respond, say so under `responded` or `non_respondents`; `non_respondents = []` says that all did."
            )
        }))
    }
}

/// A later wave that has no ties, and none missing.
fn emptied_wave(x: &Network) -> Option<usize> {
    let is_empty = |m: usize| x.waves[m].ties().tie_count() + x.waves[m].missing().tie_count() == 0;
    (1..x.waves.len()).find(|&m| is_empty(m))
}

/// Whether a network has the note on those who name nobody, and would get it again as lists of ties.
pub(in crate::saom) fn leaves_response_open(panel: &Panel, x: &Network) -> bool {
    panel.notes.iter().any(|note| note.starts_with(&format!("In `{}`, {NAME_NOBODY}", x.name)))
        && Silence::new(panel, x).evidence(1, true).is_none()
}

fn listing(suspects: &[Vec<String>]) -> String {
    let wave = |(m, ids): (usize, &Vec<String>)| {
        let more = (ids.len() > NAMED).then(|| format!("and {} more", ids.len() - NAMED));
        let ids = ids.iter().take(NAMED).map(|id| format!("`{id}`")).chain(more);
        format!("at wave {m}, {}", ids.collect::<Vec<_>>().join(", "))
    };
    (1..).zip(suspects).filter(|(_, ids)| !ids.is_empty()).map(wave).collect::<Vec<_>>().join("; ")
}

/// Whether an actor has no tie in any wave of any network.
pub(in crate::saom) fn is_isolate(panel: &Panel, actor: usize) -> bool {
    let has_tie = |x: &Network| {
        let mut waves = x.waves.iter().map(|wave| wave.ties());
        waves.any(|ties| {
            !ties.outgoing(actor).is_empty()
                || x.nodes.is_none() && !ties.incoming(actor).is_empty()
        })
    };
    !panel.networks.iter().any(has_tie)
}
