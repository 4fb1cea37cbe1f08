//! The waves of a network, from files of pairs or from a survey's nominations.

use tieflow_graph::{TieCodes, Wave};
use tieflow_io::{
    ActorTable, Code, Codebook, ColumnName, Ends, Frequencies, ListColumns, NominationCodes,
    Nominations,
};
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
            Some(_) => network.has_values(),
            None => !network.nobody.is_empty(),
        };
        if has_other_codes {
            return self.refuse(name, ModelFileError::NominationCodes);
        }
        let Some(columns) = &network.nominations else {
            let mut waves = self.coded_waves(name, network, ends)?;
            self.mark_non_respondents(network, &mut waves, Vec::new())?;
            return Ok(waves);
        };
        let read = self.nominations(network, columns, ends)?.into_iter();
        let (mut waves, absent): (Vec<_>, _) =
            read.map(|own| (own.wave, own.non_respondents)).unzip();
        self.mark_non_respondents(network, &mut waves, absent)?;
        Ok(waves)
    }

    fn coded_waves(
        &self,
        name: &Name,
        network: &NetworkTable,
        ends: Ends,
    ) -> Result<Vec<Wave>, Error> {
        let (codebook, codes, file) = (network.codebook(), network.tie_codes(), self.loader.file);
        let (mut numbers, mut count) = (Frequencies::default(), 0);
        let has_codes = codes != TieCodes::default() || codebook != Codebook::default();
        let uncoded_network = (!has_codes).then(|| name.as_ref().clone());
        let columns = ListColumns { uncoded_network, ..network.list_columns() };
        let may_be_empty = network.empty_waves || file.schema.changes.is_some();
        let waves = self.loader.pair_files(&network.waves, ends, |own| {
            count += 1;
            if own.is_empty() && !may_be_empty {
                let file = Some(own.path().display().to_string());
                return self.refuse(name, ModelFileError::NoTies { file, wave: count });
            }
            let own = own.undirected(network.tie_rule.is_some()).with_columns(columns.clone());
            let (wave, more) = own.coded_wave(ends, &codebook, &codes)?;
            numbers.merge(&more);
            Ok(wave)
        })?;
        // Where every other code is no tie, one for missing would be too.
        let ties = network.ties.iter().flatten().map(|&code| Code::Number(code));
        let valid: Vec<_> = network.valid.iter().cloned().chain(ties).collect();
        if network.codes.is_none() {
            file.check_codes(name, &numbers, false, &valid)?;
        }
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
