//! Reading what a model file takes from tables with a row for each actor.

use tieflow_graph::{Behavior, ContinuousBehavior, Covariate, Imputed, NodeSpells, Panel, Spell};
use tieflow_io::{ActorTable, Cause, Codebook, ColumnName, Roster, read_spells};
use toml::Spanned;

use super::categories;
use super::load::{Loader, Read, SecondModes};
use super::schema::{ActorVariable, Composition, Name};
use crate::error::{Error, ModelFileError};

type Columns = Spanned<Vec<ColumnName>>;

pub(super) struct Tables<'a> {
    pub loader: &'a Loader<'a>,
    pub actors: Option<&'a ActorTable>,
    pub roster: &'a Roster,
    pub modes: &'a SecondModes<'a>,
}

impl Tables<'_> {
    pub fn refuse<T>(&self, at: &Spanned<impl Sized>, cause: ModelFileError) -> Result<T, Error> {
        Err(self.loader.file.error(Some(at.span().start), cause))
    }

    /// Adds the behaviours, the covariates and the spells.
    pub fn add_to(&self, panel: &mut Panel) -> Result<(), Error> {
        let schema = &self.loader.file.schema;
        for (name, z) in &schema.behavior {
            if z.continuous {
                panel.continuous.push(self.continuous(name, z)?);
            } else {
                panel.behaviors.push(self.behavior(name, z)?);
            }
        }
        for (name, table) in &schema.covariate {
            panel.covariates.push(self.covariate(name, table)?);
        }
        for (name, v) in schema.behavior.iter().chain(&schema.covariate) {
            let is_words = |v: &Covariate| v.name == *name.as_ref() && !v.categories.is_empty();
            if v.imputed.is_some() && panel.covariates.iter().any(is_words) {
                let hint = "a covariate in words needs `codes` to have `imputed` values";
                return self.refuse(name, ModelFileError::Syntax(hint.into()));
            }
            panel.imputed.extend(self.imputed(name, v)?);
        }
        let waves = panel.networks.iter().map(|x| x.waves.len());
        let waves = waves.chain(panel.real_behaviors().map(|z| z.waves.len())).max();
        // With timed changes, the later waves may be still to come.
        let times = schema.changes.as_ref().map(|table| table.as_ref().times.as_ref().len());
        let last = waves.max(times).unwrap_or(0) as f64;
        if let Some(composition) = &schema.composition {
            panel.spells = self.spells(composition, self.roster, last)?;
        }
        for (name, x) in
            schema.network.iter().filter(|(_, x)| x.joins.is_some() || x.leaves.is_some())
        {
            let (Some(nodes), Some(_)) = (self.modes.iter().find(|own| own.0 == name), &x.nodes)
            else {
                let hint = "a network's `joins` and `leaves` are columns of its `nodes`; \
                            those of the actors are under `[composition]`";
                return self.refuse(name, ModelFileError::Syntax(hint.into()));
            };
            let own = Composition {
                file: x.nodes.clone(),
                joins: x.joins.clone(),
                leaves: x.leaves.clone(),
            };
            let spells = self.spells(&Spanned::new(name.span(), own), &nodes.1, last)?;
            panel.node_spells.push(NodeSpells { network: name.as_ref().clone(), spells });
        }
        Ok(())
    }

    fn behavior(&self, name: &Name, z: &ActorVariable) -> Result<Behavior, Error> {
        let (codebook, own) = (z.codebook(), name.as_ref().clone());
        let read = self.read(name, z.file.as_ref(), z.columns.as_ref(), |table, columns| {
            let scores = table.scores(columns, self.roster, &codebook);
            let is_word =
                matches!(&scores, Err(error) if matches!(error.cause, Cause::NotANumber(_)));
            let words = (is_word && codebook.codes.is_empty())
                .then(|| table.words(columns, self.roster, &codebook));
            words.transpose()?.flatten().map_or_else(|| scores.map(Ok), |words| Ok(Err(words)))
        })?;
        let waves =
            read.or_else(|words| self.refuse(name, categories::unscored(own.clone(), &words)))?;
        if z.codes.is_none() {
            let scores = waves.iter().flatten().flatten().map(|&score| score.into()).collect();
            self.loader.file.check_codes(name, &scores, true, &z.valid)?;
        }
        Ok(Behavior { name: own, waves })
    }

    fn continuous(&self, name: &Name, z: &ActorVariable) -> Result<ContinuousBehavior, Error> {
        let waves = self.read(name, z.file.as_ref(), z.columns.as_ref(), |table, columns| {
            table.measurements(columns, self.roster, &z.codebook())
        })?;
        if z.codes.is_none() {
            let values = waves.iter().flatten().flatten().copied().collect();
            self.loader.file.check_codes(name, &values, true, &z.valid)?;
        }
        Ok(ContinuousBehavior { name: name.as_ref().clone(), waves })
    }

    fn covariate(&self, name: &Name, v: &ActorVariable) -> Result<Covariate, Error> {
        let second_mode = v.second_mode.clone().map(Name::into_inner);
        let roster = self.loader.nodes(self.modes, v.second_mode.as_ref())?.unwrap_or(self.roster);
        let numeric = |periods| Covariate::new(name.as_ref(), periods);
        if let Some(values) = &v.by_group {
            let groups = self.loader.group_count();
            if values.as_ref().len() != groups
                || v.file.is_some()
                || v.columns.is_some()
                || !v.codebook().codes.is_empty()
            {
                return self.refuse(values, ModelFileError::ByGroup(groups));
            }
            let value = Some(values.as_ref()[self.loader.group]);
            return Ok(Covariate {
                second_mode,
                ..numeric(vec![vec![value; roster.actors.len()]])
            });
        }

        let file = self.file_of(v);
        if second_mode.is_some() && file.is_none() {
            return self.refuse(name, ModelFileError::NoSource(name.as_ref().clone()));
        }
        let covariate = self.read(name, file, v.columns.as_ref(), |table, columns| {
            let codebook = v.codebook();
            let words = codebook.codes.is_empty().then(|| table.words(columns, roster, &codebook));
            match words.transpose()?.flatten() {
                Some(words) => Ok(categories::covariate(name.as_ref(), &words)),
                None => table.values(columns, roster, &codebook).map(numeric),
            }
        })?;
        if v.codes.is_none() && covariate.categories.is_empty() {
            let values = covariate.periods.iter().flatten().flatten().copied().collect();
            self.loader.file.check_codes(name, &values, true, &v.valid)?;
        }
        Ok(Covariate { second_mode, ..covariate })
    }

    /// The table that has a variable's columns, unless that of the actors has them.
    fn file_of<'v>(&'v self, v: &'v ActorVariable) -> Option<&'v Name> {
        let network = v.second_mode.as_ref().and_then(|x| self.loader.file.schema.network.get(x));
        v.file.as_ref().or(network.and_then(|network| network.nodes.as_ref()))
    }

    fn imputed(&self, name: &Name, v: &ActorVariable) -> Result<Option<Imputed>, Error> {
        let Some(columns) = &v.imputed else { return Ok(None) };
        if v.columns.is_none() {
            let hint = "a variable with `imputed` columns must name its own under `columns`";
            return self.refuse(columns, ModelFileError::Syntax(hint.into()));
        }
        let roster = self.loader.nodes(self.modes, v.second_mode.as_ref())?.unwrap_or(self.roster);
        let values = self.read(name, self.file_of(v), Some(columns), |table, columns| {
            table.values(columns, roster, &v.codebook())
        })?;
        Ok(Some(Imputed { variable: name.as_ref().clone(), values }))
    }

    /// In the first pair of columns, a blank is the first or the `last` wave. In a later pair, two
    /// blanks are no spell.
    fn spells(
        &self,
        composition: &Spanned<Composition>,
        roster: &Roster,
        last: f64,
    ) -> Result<Vec<Spell>, Error> {
        let Composition { file, joins, leaves } = composition.as_ref();
        if let (Some(file), None, None) = (file, joins, leaves) {
            return self.loader.open(file, |source| read_spells(source, roster));
        }
        let name = Name::new(composition.span(), "composition".into());
        let times = |columns: &Option<Columns>| match columns {
            None => Ok(Vec::new()),
            Some(_) => self.read(&name, file.as_ref(), columns.as_ref(), |table, columns| {
                table.values(columns, roster, &Codebook::default())
            }),
        };
        let (joins, leaves) = (times(joins)?, times(leaves)?);
        let pairs = joins.len().max(leaves.len());
        if pairs == 0 {
            return self.refuse(
                composition,
                ModelFileError::Syntax(
                    "`composition` needs a `file`, or columns under `joins` or `leaves`".into(),
                ),
            );
        } else if pairs > 1 && joins.len() != leaves.len() {
            return self.refuse(composition, ModelFileError::UnevenSpells);
        }
        let mut spells = Vec::new();
        for actor in 0..roster.actors.len() {
            for k in 0..pairs {
                let [from, to] = [&joins, &leaves].map(|times| times.get(k).and_then(|t| t[actor]));
                if k == 0 || from.or(to).is_some() {
                    spells.push(Spell { actor, from: from.unwrap_or(1.0), to: to.unwrap_or(last) });
                }
            }
        }
        Ok(spells)
    }

    /// Columns that are taken by their place must be in one order in all groups.
    fn check_order(
        &self,
        table: &ActorTable,
        file: Option<&Name>,
        columns: Option<&[ColumnName]>,
    ) -> Result<(), Error> {
        let is_number = |column: &ColumnName| matches!(column, ColumnName::Number(_));
        let by_place = columns.is_none_or(|columns| columns.iter().any(is_number));
        let file = file.or(self.loader.file.schema.actors.as_ref());
        let earlier = |group| self.loader.open_in(group, file?, ActorTable::read).ok();
        if by_place && let Some(first) = (0..self.loader.group).find_map(earlier) {
            table.check_order(&first, columns)?;
        }
        Ok(())
    }

    /// Reads columns of a file, or else of the actor table.
    pub fn read<T>(
        &self,
        name: &Name,
        file: Option<&Name>,
        columns: Option<&Columns>,
        read: impl FnOnce(&ActorTable, Option<&[ColumnName]>) -> Read<T>,
    ) -> Result<T, Error> {
        let own = file.map(|file| self.loader.open(file, ActorTable::read)).transpose()?;
        let Some(table) = own.as_ref().or(self.actors.filter(|_| columns.is_some())) else {
            return self.refuse(name, ModelFileError::NoSource(name.as_ref().clone()));
        };
        let chosen = columns.map(|columns| &columns.as_ref()[..]);
        self.check_order(table, file, chosen)?;
        self.loader.check_waves(table.wave_labels(), name.span().start)?;
        read(table, chosen).map_err(|error| self.locate(error, columns))
    }

    /// A column that is not in its table is a fault on the line that names it.
    pub fn locate<T>(&self, error: tieflow_io::Error, columns: Option<&Spanned<T>>) -> Error {
        match error.cause {
            Cause::UnknownColumn { .. }
            | Cause::ColumnNumber { .. }
            | Cause::NoHeader(_)
            | Cause::LongColumns => {
                self.loader.file.error(columns.map(|columns| columns.span().start), Box::new(error))
            }
            _ => error.into(),
        }
    }
}
