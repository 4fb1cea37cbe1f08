//! The values of one statistic in the data and in each run.

use indexmap::IndexSet;

use super::{ComparedEnd, OwnError, OwnValues};
use crate::limits;

/// The square of a larger value may not be finite.
const LARGEST: f64 = 1e100;

pub(super) struct Tally {
    pub labels: IndexSet<String>,
    /// The sum over the periods, and then any periods apart: by label, and by run from the data's.
    pub tables: Vec<Vec<Vec<f64>>>,
    pub runs: usize,
}

impl Tally {
    /// It keeps so many periods apart.
    pub fn new(runs: usize, periods: usize) -> Self {
        Self { labels: IndexSet::new(), tables: vec![Vec::new(); 1 + periods], runs }
    }

    /// Adds to the value in one place of the labels.
    pub fn add(&mut self, run: usize, period: usize, label: usize, value: f64) {
        for table in [0, 1 + period] {
            if let Some(rows) = self.tables.get_mut(table) {
                rows[label][run] += value;
            }
        }
    }

    /// The place of a label, which starts with zeros if it is new.
    pub fn place(&mut self, label: String) -> usize {
        let (place, is_new) = self.labels.insert_full(label);
        if is_new {
            self.tables.iter_mut().for_each(|rows| rows.push(vec![0.0; 1 + self.runs]));
        }
        place
    }

    /// Adds what a statistic of the user's gave for one period.
    fn add_own(
        &mut self,
        [run, column]: [usize; 2],
        period: usize,
        values: OwnValues,
    ) -> Result<(), OwnError> {
        let source = || if run == 0 { "the data".into() } else { format!("run {run}") };
        let mut seen = IndexSet::new();
        for (label, value) in values {
            if value.is_nan() || value.abs() > LARGEST {
                let place = format!("period {} of {}", period + 1, source());
                return Err(format!(
                    "`{label}` is {value:e} in {place}, and must be a finite number"
                )
                .into());
            }
            let place = self.place(label);
            if !seen.insert(place) {
                return Err(format!("two values have the name `{}`", self.labels[place]).into());
            } else if place >= limits::GOF_VALUES {
                return Err(format!("it has more than {} values", limits::GOF_VALUES).into());
            }
            self.add(column, period, place, value);
        }
        Ok(())
    }

    /// The same for some ends, whose runs are numbered on from `skipped`.
    pub fn add_batch(
        &mut self,
        skipped: usize,
        ends: &[ComparedEnd],
        values: Vec<OwnValues>,
    ) -> Result<(), OwnError> {
        if values.len() != ends.len() {
            return Err(format!("it gave {} results for {} ends", values.len(), ends.len()).into());
        }
        let mut all = ends.iter().zip(values);
        all.try_for_each(|(end, own)| self.add_own([end.run, end.run - skipped], end.period(), own))
    }

    /// From values by run, period and label, for a model with so many periods.
    pub fn of_table(
        labels: &[String],
        values: &[Vec<Vec<f64>>],
        periods: usize,
        by_period: bool,
    ) -> Result<Self, OwnError> {
        let (runs, [least, most]) = (values.len().saturating_sub(1), limits::CHECK_RUNS);
        if !(least..=most).contains(&runs) {
            return Err(format!("it has {runs} runs, and {least} to {most} are possible").into());
        }
        let found = values[0].len();
        if found != 1 && found != periods {
            return Err(format!("it has {found} periods, and the model has {periods}").into());
        }
        let mut tally = Self::new(runs, if by_period && found == periods { periods } else { 0 });
        for (run, own) in values.iter().enumerate() {
            if own.len() != found || own.iter().any(|row| row.len() != labels.len()) {
                return Err(
                    format!("run {run} does not have a value for each period and label").into()
                );
            }
            for (period, row) in own.iter().enumerate() {
                tally.add_own(
                    [run; 2],
                    period,
                    labels.iter().cloned().zip(row.iter().copied()).collect(),
                )?;
            }
        }
        Ok(tally)
    }

    /// The places of the labels: in the order of their numbers if all are, and else as they came.
    pub fn numerical_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.labels.len()).collect();
        let numbers: Option<Vec<f64>> = self.labels.iter().map(|own| own.parse().ok()).collect();
        if let Some(numbers) = numbers {
            order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        order
    }
}
