//! RSiena's effects and algorithm as the keys of a model file.

use tieflow_io::{SienaData, SienaEstimate, SienaStudy, SienaVariable};
use tieflow_saom::{Parameter, Study, Trend};
use toml::Table;

use super::declared::declared;
use super::departures::departures;
use super::lists::{Lists, Requested, Values};
use super::rows::{Row, expand};
use super::rules::{add_rules, conditioned};
use crate::error::SienaError;

/// The model that RSiena's objects mean.
pub(crate) struct SienaModel {
    /// The tables of its model file, without the data.
    pub tables: Table,
    /// What its user must know, as sentences.
    pub notes: Vec<String>,
    /// The covariates that no effect uses.
    pub unused: Vec<String>,
    pub(super) rows: Vec<Row>,
    /// In RSiena's order, with the rates that may be conditioned on.
    pub(super) requested: Vec<Requested>,
    pub(super) values: Values,
    /// The variable that its periods are conditioned on.
    pub(super) conditioned: Option<String>,
    pub(super) model_types: [Vec<(String, f64)>; 2],
}

impl SienaModel {
    /// The model that is to be estimated.
    pub fn new(study: &SienaStudy) -> Result<Self, SienaError> {
        Self::for_call(study, &[], Values::Estimated)
    }

    pub(super) fn for_call(
        study: &SienaStudy,
        previous: &[SienaEstimate],
        values: Values,
    ) -> Result<Self, SienaError> {
        let (mut record, mut notes) = (declared(&study.data), Vec::new());
        let model_types = add_rules(&mut record, study)?;
        let conditioned = conditioned(study)?;
        let rows = expand(&study.effects, &study.data, &mut notes)?;
        let mut lists = Lists { study, previous, values, conditioned, record, notes };
        let included = (0..rows.len()).filter(|&k| rows[k].effect.is_included);
        let requested = included.map(|row| lists.add(&rows, row)).collect::<Result<Vec<_>, _>>()?;
        check_rates(study, &requested)?;

        let Lists { mut record, mut notes, .. } = lists;
        let is_used = |name: &String| {
            let of_dummy =
                |row: &Row| row.dummy.as_ref().is_some_and(|own| own.1.as_ref() == Some(name));
            rows.iter().any(|row| row.effect.arguments.contains(name) || of_dummy(row))
        };
        let mut unused = Vec::new();
        for kind in [&mut record.covariate, &mut record.dyadic] {
            unused.extend(kind.keys().filter(|name| !is_used(name)).cloned());
            kind.retain(|name, _| is_used(name));
        }
        notes.extend(departures(study, &record, &rows, conditioned.is_some()));
        let mut tables = Table::try_from(record).unwrap_or_default();
        let (key, value) = match conditioned {
            Some(name) if study.data.dependent.len() > 1 => ("condition_on", name),
            Some(_) => ("method", "conditional"),
            None if study.estimator.maxlike => ("method", "likelihood"),
            None => ("method", "unconditional"),
        };
        tables.insert("estimation".into(), Table::from_iter([(key.into(), value.into())]).into());
        let conditioned = conditioned.map(Into::into);
        Ok(Self { tables, notes, unused, rows, requested, values, conditioned, model_types })
    }

    /// Whether any value is to be estimated.
    pub fn estimates(&self) -> bool {
        self.values == Values::Estimated
    }

    /// Refuses a study in which a variable may change in other directions than the data object says.
    pub fn check_directions(data: &SienaData, study: &Study) -> Result<(), SienaError> {
        let constraints = study.model().constraints();
        // RSiena finds the directions before it fills in the values of absent actors.
        for SienaVariable { name, one_way, distances, .. } in
            data.dependent.iter().filter(|own| !own.is_continuous() && !data.has_composition)
        {
            for ((period, &declared), _) in
                (1..).zip(one_way).zip(distances).filter(|own| *own.1 > 0.0)
            {
                let own =
                    constraints.iter().find(|own| (&own.variable, own.period) == (name, period));
                let trend = own.map_or(Trend::Both, |own| own.trend);
                if declared != [trend == Trend::UpOnly, trend == Trend::DownOnly] {
                    return Err(SienaError::OneWay { variable: name.clone(), period });
                }
            }
        }
        Ok(())
    }
}

fn check_rates(study: &SienaStudy, requested: &[Requested]) -> Result<(), SienaError> {
    let periods = 1..=study.data.periods.iter().sum();
    for SienaVariable { name, .. } in &study.data.dependent {
        let own = requested.iter().filter_map(|own| match &own.parameter {
            Parameter::BasicRate { variable, period } if variable == name => Some(*period),
            _ => None,
        });
        if !own.eq(periods.clone()) {
            return Err(SienaError::BasicRates(name.clone()));
        }
    }
    Ok(())
}
