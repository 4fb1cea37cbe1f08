//! A network whose waves are cut from an event file.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use tieflow_graph::{Actors, Digraph, EventLog, EventRow, Wave};
use tieflow_io::{EventFormat, Location, Purpose, Roster, parse_time, parse_when, read_events};

use super::load::Loader;
use super::schema::{Name, NetworkTable};
use crate::error::{Error, ModelFileError};

/// A list of numbers or dates, if it has a fitting length and each is later than the last.
pub(super) fn rising_times(
    values: &[toml::Value],
    count: RangeInclusive<usize>,
) -> Option<Vec<f64>> {
    rising(values.iter().map(|value| parse_time(&text(value))), count)
}

fn text(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn rising(
    times: impl Iterator<Item = Option<f64>>,
    count: RangeInclusive<usize>,
) -> Option<Vec<f64>> {
    let times: Vec<f64> = times.collect::<Option<_>>()?;
    (count.contains(&times.len()) && times.is_sorted_by(|a, b| a < b)).then_some(times)
}

pub(super) struct EventWaves {
    path: PathBuf,
    log: EventLog,
    waves: Vec<Digraph>,
    /// What was left out or assumed, as sentences.
    pub notes: Vec<String>,
}

impl EventWaves {
    /// Reads a network's events, unless it has a file for each wave.
    pub fn read(loader: &Loader, name: &Name, table: &NetworkTable) -> Result<Option<Self>, Error> {
        let refuse =
            |span: std::ops::Range<usize>, cause| loader.file.error(Some(span.start), cause);
        let has_waves = !table.waves.is_empty() || table.nominations.is_some();
        let (file, cuts) = match (&table.events, &table.cuts, has_waves) {
            (None, None, true) if table.columns.is_none() && table.min_duration.is_none() => {
                return Ok(None);
            }
            (Some(file), Some(cuts), false) if !table.has_codes() && !table.two_mode => {
                (file, cuts)
            }
            _ => return Err(refuse(name.span(), ModelFileError::NoWaves(name.as_ref().clone()))),
        };
        let columns = table.columns.as_ref().map(|text| {
            let syntax = |cause: tieflow_io::Cause| {
                refuse(text.span(), ModelFileError::Syntax(cause.to_string()))
            };
            text.as_ref().parse().map_err(syntax)
        });
        let format = EventFormat {
            columns: columns.transpose()?,
            date_format: table.date_format.clone(),
            id_case: table.id_case,
            id_separator: table.id_separator.clone(),
            unknown_ids: table.unknown_ids,
            min_duration: table.min_duration,
            ..Purpose::Waves.into()
        };
        let log = loader.open(file, |source| read_events(source, &format))?;
        let times = cuts.as_ref().iter().map(|cut| Some(log.time_of(parse_when(&text(cut))?)));
        let times = rising(times, 3..=tieflow_saom::limits::WAVES + 1)
            .ok_or_else(|| refuse(cuts.span(), ModelFileError::Cuts))?;
        let mut waves = log.window().waves(&times);
        for wave in waves.iter_mut().filter(|_| table.tie_rule.is_some()) {
            *wave = wave.with_ties(wave.ties().flat_map(|(i, j)| [(i, j), (j, i)]));
        }
        if let Some(empty) = waves.iter().position(|wave| wave.tie_count() == 0) {
            return Err(refuse(cuts.span(), ModelFileError::EmptyWave(empty + 1)));
        }
        let is_outside =
            |row: &EventRow| !row.reaches(times[0]) || row.event.time >= times[times.len() - 1];
        let (mut notes, outside) =
            (log.unweighted_notes(), log.window().rows().filter(is_outside).count());
        notes.extend((outside > 0).then(|| format!("events outside the cuts: {outside} left out")));
        let notes = notes
            .iter()
            .map(|note| format!("In the events of {}, {note}.", name.as_ref()))
            .collect();
        Ok(Some(Self { path: loader.folder.join(file.as_ref()), log, waves, notes }))
    }

    /// The nodes that have a tie in some wave.
    fn active(&self) -> impl Iterator<Item = usize> + '_ {
        let has_tie = |wave: &Digraph, node| {
            !wave.outgoing(node).is_empty() || !wave.incoming(node).is_empty()
        };
        (0..self.log.ids().len())
            .filter(move |&node| self.waves.iter().any(|wave| has_tie(wave, node)))
    }

    /// Everyone with a tie in some wave.
    pub fn roster(&self) -> Result<Roster, Error> {
        let actors = Actors::new(self.active().map(|node| &self.log.ids()[node]));
        let location = Location { path: self.path.clone(), line: None };
        Ok(Roster::new(
            &self.path,
            actors.map_err(|duplicate| tieflow_io::Error { location, cause: duplicate.into() })?,
        ))
    }

    pub fn waves(&self, roster: &Roster) -> Result<Vec<Wave>, Error> {
        let mut actors = vec![0; self.log.ids().len()];
        for node in self.active() {
            actors[node] = roster.actor(&self.path, &self.log.ids()[node])?;
        }
        let wave = |ties: &Digraph| {
            Digraph::from_ties(
                roster.actors.len(),
                ties.ties().map(|(i, j)| (actors[i], actors[j])),
            )
            .into()
        };
        Ok(self.waves.iter().map(wave).collect())
    }
}
