//! Long tables, which have a column that gives each row's wave.

use std::collections::{HashMap, HashSet};

use crate::cell::{Code, is_missing, number};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::table::Table;
use crate::time::{Clock, parse_time};
use crate::{limits, size};

/// How long tables mark their waves.
#[derive(Clone, Debug, Default)]
pub struct WaveColumn {
    /// Its header, if that is not `wave`.
    pub name: Option<String>,
    /// Its values in order of time, if they are not numbers, dates or names such as `w1`.
    pub order: Option<Vec<Code>>,
}

/// A wave, as a long table calls it.
#[derive(Clone, Debug)]
pub struct WaveLabel {
    /// As it is written.
    pub text: String,
    /// What it is ordered by. It is the same for `2` and `w2`.
    pub rank: f64,
}

/// The waves of a long table.
pub(crate) struct Waves {
    /// In order of time.
    pub labels: Vec<WaveLabel>,
    /// The wave of each row below the header.
    pub of_rows: Vec<usize>,
}

impl WaveColumn {
    pub(crate) fn find(&self, table: &Table) -> Option<usize> {
        let name = self.name.as_deref().unwrap_or("wave").to_lowercase();
        let header = table.rows.first().filter(|_| table.known.header != Some(false))?;
        header.cells.iter().position(|cell| cell.to_lowercase() == name)
    }

    pub(crate) fn waves(&self, table: &Table, column: usize) -> Result<Waves, Error> {
        let (mut ranks, mut stem) = (HashMap::new(), None);
        let mut labels = Vec::<WaveLabel>::new();
        let mut seen = HashSet::new();
        let texts = table.rows[1..].iter().map(|row| &row.cells[column]);
        let texts: Vec<_> = texts.filter(|text| seen.insert(*text)).take(limits::WAVES).collect();
        let clock = Clock::of(&texts, false, None).ok();
        for row in &table.rows[1..] {
            let text = &row.cells[column];
            if ranks.contains_key(text) {
                continue;
            }
            let rank = self
                .rank(table, row, column, clock.as_ref(), &mut stem)
                .map_err(|c| table.error(row, c))?;
            ranks.insert(text, rank);
            if labels.iter().all(|label| label.rank != rank) {
                labels.push(WaveLabel { text: text.into(), rank });
                size::check(labels.len(), limits::WAVES, "waves")
                    .map_err(|c| table.error(row, c))?;
            }
        }
        labels.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        if let Some(label) = new_century(&labels).filter(|_| self.order.is_none()) {
            return Err(table.error(&table.rows[0], Cause::WaveOrder(label.text.clone())));
        }
        let wave = |row: &Row| {
            let rank = ranks[&row.cells[column]];
            labels.partition_point(|label| label.rank < rank)
        };
        Ok(Waves { of_rows: table.rows[1..].iter().map(wave).collect(), labels })
    }

    /// Waves can be compared only if all have the same `stem` before their number.
    fn rank(
        &self,
        table: &Table,
        row: &Row,
        column: usize,
        clock: Option<&Clock>,
        stem: &mut Option<String>,
    ) -> Result<f64, Cause> {
        let text = &row.cells[column];
        if is_missing(text) {
            return Err(Cause::BlankWave);
        } else if let Some(order) = &self.order {
            let place = order.iter().position(|code| table.has(row, column, code));
            return place.map(|k| k as f64).ok_or_else(|| Cause::UnlistedWave(text.into()));
        }
        // As numbers, `9.2019` would follow `1.2020`, and `1.9` would follow `1.10`.
        let decimals = text.split_once(['.', ',']).map_or("", |(_, decimals)| decimals);
        if number(text).is_some_and(|rank| rank.fract() != 0.0) && decimals.len() > 1 {
            return Err(Cause::WaveOrder(text.into()));
        }
        let code = table.code(row, column).filter(|_| table.has_meaningful_codes(column));
        let word = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_name = !word.contains(char::is_numeric);
        let date = || clock?.read(text).ok();
        let month = || parse_time(&format!("{text}-01"));
        let (own, rank) = match code.or_else(|| number(text)).or_else(date).or_else(month) {
            Some(rank) => (String::new(), Some(rank)),
            None => (word.to_lowercase(), number(&text[word.len()..]).filter(|_| is_name)),
        };
        let is_alike = *stem.get_or_insert_with(|| own.clone()) == own;
        rank.filter(|_| is_alike).ok_or_else(|| Cause::WaveOrder(text.into()))
    }
}

/// The first of some ordered labels, if they may be years of two digits: `00` before `98` and `99`.
fn new_century(labels: &[WaveLabel]) -> Option<&WaveLabel> {
    let (early, late) = labels.split_at(labels.partition_point(|label| label.rank < 30.0));
    let is_late = !late.is_empty() && late.iter().all(|own| (80.0..100.0).contains(&own.rank));
    let is_padded = |label: &WaveLabel| label.text.ends_with(&format!("{:02}", label.rank));
    early.first().filter(|first| is_late && (is_padded(first) || late.len() > 1))
}

impl Table {
    /// A table for each wave, without the wave column; or this one, if it has no such column.
    pub(crate) fn into_waves(
        mut self,
        wave_column: &WaveColumn,
    ) -> Result<Vec<(Option<WaveLabel>, Self)>, Error> {
        let Some(column) =
            wave_column.find(&self).filter(|_| self.width > 1 && self.rows.len() > 1)
        else {
            return Ok(vec![(None, self)]);
        };
        let waves = wave_column.waves(&self, column)?;
        self.select_columns(&(0..self.width).filter(|&k| k != column).collect::<Vec<_>>());
        self.known.header = Some(true);
        let body = self.rows.split_off(1);
        let mut tables: Vec<_> =
            waves.labels.into_iter().map(|label| (Some(label), self.clone())).collect();
        body.into_iter().zip(waves.of_rows).for_each(|(row, wave)| tables[wave].1.rows.push(row));
        Ok(tables)
    }
}
