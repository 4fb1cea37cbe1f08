//! The paper's tables, cell by cell beside ours.

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tieflow::report::{Cell, Document, Table};

use super::DataSet;
use crate::findings::{Findings, Verdict};

pub const PRIVATE: &str = "The Wi-Fi log (WF) is private.";

#[derive(Deserialize)]
struct Published {
    column: Vec<Column>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Column {
    table: usize,
    heading: String,
    key: Option<String>,
    other: Option<Reading>,
    decimals: usize,
    #[serde(default)]
    how: String,
    days: IndexMap<String, Vec<f64>>,
}

#[derive(Deserialize)]
struct Reading {
    key: String,
    name: String,
}

#[derive(Serialize)]
struct Entry {
    table: usize,
    column: String,
    day: String,
    published: f64,
    reproduced: Option<f64>,
    /// Under the column's second reading, which earns no verdict.
    other: Option<f64>,
    verdict: Verdict,
}

impl Column {
    fn agrees(&self, ours: Option<f64>, published: f64) -> bool {
        ours.is_some_and(|ours| {
            (ours - published).abs() <= 0.5 * 0.1_f64.powi(self.decimals as i32)
        })
    }

    /// Judges one cell against a day's measures, if there are data for it.
    fn judge(&self, day: String, published: f64, measures: Option<&serde_json::Value>) -> Entry {
        let value = |key: &String| measures?.get(key)?.as_f64();
        let reproduced = self.key.as_ref().and_then(value);
        let verdict = match measures.and(self.key.as_ref()) {
            Some(_) => Verdict::of(self.agrees(reproduced, published)),
            None => Verdict::CannotBeTested,
        };
        let other = self.other.as_ref().and_then(|other| value(&other.key));
        let column = self.heading.clone();
        Entry { table: self.table, column, day, published, reproduced, other, verdict }
    }
}

#[derive(Serialize)]
pub struct Comparison {
    cells: Vec<Entry>,
    #[serde(skip)]
    columns: Vec<Column>,
}

impl Comparison {
    pub(super) fn new(sets: &[DataSet]) -> Result<Self> {
        let published: Published =
            toml::from_str(include_str!("../../../fixtures/circle-link/published.toml"))?;
        let mut cells = Vec::new();
        for column in &published.column {
            for (name, values) in &column.days {
                let set = sets.iter().find(|set| set.name == name);
                for (day, &value) in values.iter().enumerate() {
                    let measures = set.map(|set| {
                        serde_json::to_value(
                            set.daily.days.get(day).map(|day| &day.outcome.measures),
                        )
                    });
                    cells.push(column.judge(
                        format!("{name} day {}", day + 1),
                        value,
                        measures.transpose()?.as_ref(),
                    ));
                }
            }
        }
        Ok(Self { cells, columns: published.column })
    }

    fn cells_of<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = &'a Entry> {
        self.cells
            .iter()
            .filter(|cell| (cell.table, &cell.column) == (column.table, &column.heading))
    }

    pub fn summary(&self) -> String {
        let [same, different, untested] = Verdict::ALL
            .map(|verdict| self.cells.iter().filter(|cell| cell.verdict == verdict).count());
        let private = self.cells.iter().filter(|cell| cell.day.starts_with("WF")).count();
        let relabelled = self.columns.iter().flat_map(|column| {
            self.cells_of(column).filter(|cell| column.agrees(cell.other, cell.published))
        });
        format!(
            "Of the {} cells with public data, {same} are reproduced to every printed digit, under conventions \
             that the paper leaves out and that we found by matching them. {different} differ, of which {} match \
             under another heading, and {} are of a measure that it does not define. The other {private} need a \
             private Wi-Fi log.",
            self.cells.len() - private,
            relabelled.count(),
            untested - private,
        )
    }

    /// Adds a finding for each column of a table, and one for its private rows.
    pub fn add_table(&self, findings: &mut Findings, number: usize) {
        findings.at(format!("Table {number}"), "The paper's tables");
        for column in self.columns.iter().filter(|column| column.table == number) {
            let subject = format!("{}, for HT and SG", column.heading);
            let count =
                |verdict| self.cells_of(column).filter(|cell| cell.verdict == verdict).count();
            let [same, different, _] = Verdict::ALL.map(count);
            let why = format!(
                "{same} of {} cells agree to every digit. {}",
                same + different,
                column.how
            );
            match column.key {
                Some(_) => findings
                    .judge(&subject, (same + different > 0).then_some((different == 0, why))),
                None => findings.untestable(&subject, &column.how),
            }
        }
        findings.untestable("Its rows for WF", PRIVATE);
    }

    pub fn describe(&self, report: &mut Document) {
        report.heading("The paper's tables, cell by cell");
        for column in &self.columns {
            let other = column.other.as_ref().map_or("", |other| &other.name);
            let header = ["data", "published", "ours", "verdict", other];
            let mut table =
                Table::new(format!("Table {}: {}", column.table, column.heading), header);
            for cell in self.cells_of(column) {
                let [ours, other] =
                    [cell.reproduced, cell.other].map(|x| Cell::number(x, column.decimals));
                let printed =
                    cell.published.to_string().split_once('.').map_or(0, |(_, x)| x.len());
                let published = Cell::number(
                    cell.published,
                    cell.reproduced.map_or(printed, |_| column.decimals),
                );
                table.row([
                    cell.day.as_str().into(),
                    published,
                    ours,
                    cell.verdict.name().into(),
                    other,
                ]);
            }
            let note = format!("{} {PRIVATE}", column.how);
            report.table(table.without_blank_columns().with_note(note.trim()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_reproduced_only_to_its_last_digit() {
        let column: Column =
            toml::from_str("table = 1\nheading = 'h'\nkey = 'm0'\ndecimals = 2\ndays = {}")
                .unwrap();
        let verdict = |ours: Option<f64>| {
            column
                .judge(String::new(), 1.25, ours.map(|m0| serde_json::json!({ "m0": m0 })).as_ref())
                .verdict
        };
        let expected = [Verdict::Reproduced, Verdict::Differs, Verdict::CannotBeTested];
        assert_eq!([Some(1.254), Some(1.256), None].map(verdict), expected);
    }

    #[test]
    fn a_match_under_another_heading_differs() {
        let column = "table = 1\nheading = 'h'\nkey = 'a'\nother = { key = 'b', name = 'B' }\ndecimals = 2\ndays = {}";
        let measures = serde_json::json!({ "a": 0.7, "b": 0.25 });
        let entry =
            toml::from_str::<Column>(column).unwrap().judge(String::new(), 0.25, Some(&measures));
        assert_eq!((entry.verdict, entry.other), (Verdict::Differs, Some(0.25)));
    }
}
