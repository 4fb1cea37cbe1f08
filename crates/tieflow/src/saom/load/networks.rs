//! The waves of a network, from files of pairs or from a survey's nominations.

use tieflow_graph::Wave;
use tieflow_io::{ActorTable, ColumnName, Ends, NominationCodes, Nominations, TieCodes};
use toml::Spanned;

use crate::error::{Error, ModelFileError};
use crate::saom::attributes::Tables;
use crate::saom::schema::{Name, NetworkTable, NominationColumns};

impl Tables<'_> {
    /// The waves of a network that is not cut from events.
    pub(super) fn waves(
        &self,
        name: &Name,
        network: &NetworkTable,
        ends: Ends,
    ) -> Result<Vec<Wave>, Error> {
        let has_other_codes = match network.nominations {
            Some(_) => network.ties.is_some(),
            None => !network.nobody.is_empty(),
        };
        if has_other_codes {
            return self.refuse(name, ModelFileError::NominationCodes);
        }
        let Some(columns) = &network.nominations else {
            let codes = TieCodes { missing: network.missing.clone(), ties: network.ties.clone() };
            let mut waves = self.loader.pair_files(&network.waves, ends, |file| {
                file.undirected(network.tie_rule.is_some()).wave(ends, &codes)
            })?;
            self.mark_non_respondents(network, &mut waves, Vec::new())?;
            return Ok(waves);
        };
        let read = self.nominations(network, columns, ends)?.into_iter();
        let (mut waves, absent): (Vec<_>, _) =
            read.map(|own| (own.wave, own.non_respondents)).unzip();
        self.mark_non_respondents(network, &mut waves, absent)?;
        Ok(waves)
    }

    fn nominations(
        &self,
        network: &NetworkTable,
        columns: &Spanned<NominationColumns>,
        ends: Ends,
    ) -> Result<Vec<Nominations>, Error> {
        let lists = match columns.as_ref() {
            NominationColumns::ByWave(lists) => &lists[..],
            NominationColumns::Same(list) => std::slice::from_ref(list),
        };
        let count = lists.len().max(network.waves.len());
        let fits = |found| [0, 1, count].contains(&found);
        if lists.is_empty()
            || lists.iter().any(Vec::is_empty)
            || !fits(lists.len())
            || !fits(network.waves.len())
        {
            return self.refuse(columns, ModelFileError::NominationWaves);
        }
        let codes = NominationCodes { missing: &network.missing, nobody: &network.nobody };
        let read = |table: &ActorTable, list: &[ColumnName]| {
            self.loader.check_waves(table.wave_labels(), columns.span().start)?;
            table.nominations(list, ends, codes).map_err(|error| self.locate(error, Some(columns)))
        };
        let mut waves = Vec::new();
        for k in 0..count {
            let list = &lists[k % lists.len()];
            waves.extend(match (network.waves.get(k).or(network.waves.first()), self.actors) {
                (Some(file), _) => {
                    read(&self.loader.open(file, ActorTable::read_nominations)?, list)
                }
                (None, Some(actors)) => read(actors, list),
                (None, None) => self.refuse(columns, ModelFileError::NeedsActors("nominations")),
            }?);
        }
        if waves.len() == 1 && self.loader.file.schema.changes.is_none() {
            return self.refuse(columns, ModelFileError::NominationWaves);
        }
        Ok(waves)
    }
}
