//! A study whose changes were observed with their times.

use tieflow_graph::Panel;
use tieflow_io::{ChangeFile, Roster};
use tieflow_saom::limits;

use super::event_waves::rising_times;
use super::load::{Loader, SecondModes};
use crate::error::{Error, ModelFileError};

impl Loader<'_> {
    /// Adds the file's `[changes]`, and the later waves that follow from them.
    pub fn add_changes(
        &self,
        panel: &mut Panel,
        roster: &Roster,
        modes: &SecondModes,
    ) -> Result<(), Error> {
        let schema = &self.file.schema;
        let Some(table) = schema.changes.as_ref().map(|table| table.as_ref()) else {
            return Ok(());
        };
        let refuse = |cause| self.file.error(Some(table.times.span().start), cause);
        let times = rising_times(table.times.as_ref(), 2..=limits::WAVES)
            .ok_or_else(|| refuse(ModelFileError::WaveTimes))?;
        let counts = panel.networks.iter().map(|x| (&x.name, x.waves.len()));
        let mut counts = counts.chain(panel.behaviors.iter().map(|z| (&z.name, z.waves.len())));
        if let Some((name, waves)) = counts.find(|(_, waves)| ![1, times.len()].contains(waves)) {
            let (name, times) = (name.clone(), times.len());
            return Err(refuse(ModelFileError::WavesAndTimes { name, waves, times }));
        }
        if schema.network.values().any(|x| x.tie_rule.is_some()) {
            return Err(refuse(ModelFileError::UndirectedChanges));
        }
        let alters = schema.network.iter().map(|(name, x)| {
            Ok(self.nodes(modes, Some(name).filter(|_| x.two_mode))?.unwrap_or(roster))
        });
        let alters: Vec<_> = alters.collect::<Result<_, Error>>()?;
        let date_format = table.date_format.as_deref();
        let file = self.open(&table.file, |source| ChangeFile::read(source, date_format))?;
        Ok(file.add_to(panel, &times, roster, &alters)?)
    }
}
