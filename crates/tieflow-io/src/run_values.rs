//! A table of a statistic's values in the data and in simulations.

use std::collections::BTreeMap;

use crate::error::{Cause, Error};
use crate::source::Source;
use crate::table::Table;

/// Values under some labels.
#[derive(Clone, Debug)]
pub struct RunValues {
    /// The names of the columns of values.
    pub labels: Vec<String>,
    /// By run from 0, by period from 1, and by label.
    pub values: Vec<Vec<Vec<f64>>>,
}

/// Reads a row for each `run` and, if there is such a column, each `period`. All other columns
/// have values, but for `group` and for row names. No row may be missing.
pub fn read_run_values(source: impl Into<Source>) -> Result<RunValues, Error> {
    let source = source.into();
    let table = Table::new(source.path(), source.sheet()?)?;
    let header = &table.rows[0].cells;
    let column = |name: &str| header.iter().position(|own| own.eq_ignore_ascii_case(name));
    let (run, period) =
        (column("run").ok_or_else(|| table.unknown_column("run"))?, column("period"));
    let is_key = |k: usize| [Some(run), period, column("group")].contains(&Some(k));
    let columns: Vec<_> =
        (0..table.width).filter(|&k| !is_key(k) && !header[k].is_empty()).collect();

    let mut rows = BTreeMap::new();
    for row in &table.rows[1..] {
        let number = |k: usize| {
            let value = table.notation.value(&row.cells[k], &[]);
            value.and_then(|own| own.ok_or_else(|| Cause::NotANumber(row.cells[k].into())))
        };
        let count = |k: usize, least: f64| match number(k)? {
            value if value.fract() == 0.0 && value >= least => Ok(value as usize),
            _ => Err(Cause::RunNumber(row.cells[k].into())),
        };
        let mut enter = || {
            let key = (count(run, 0.0)?, period.map_or(Ok(1), |k| count(k, 1.0))?);
            let values = columns.iter().map(|&k| number(k)).collect::<Result<Vec<_>, _>>()?;
            rows.insert(key, values).map_or(Ok(()), |_| Err(Cause::RepeatedRun(key.0, key.1)))
        };
        enter().map_err(|cause| table.error(row, cause))?;
    }
    let (runs, periods) = rows.keys().fold((0, 1), |all, own| (all.0.max(own.0), all.1.max(own.1)));
    let mut take = |run, period| {
        let absent = || Error::new(source.path(), None, Cause::AbsentRun(run, period));
        rows.remove(&(run, period)).ok_or_else(absent)
    };
    let values = (0..=runs).map(|run| (1..=periods).map(|period| take(run, period)).collect());
    let labels = columns.iter().map(|&k| header[k].into()).collect();
    Ok(RunValues { labels, values: values.collect::<Result<_, _>>()? })
}
