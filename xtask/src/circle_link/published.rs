//! The paper's tables, cell by cell beside ours.

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tieflow::report::{Cell, Document, Table};

use super::DataSet;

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
    as_headed: Option<String>,
    decimals: usize,
    if_different: Option<String>,
    days: IndexMap<String, Vec<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Reproduced,
    Differs,
    DataUnavailable,
}

#[derive(Serialize)]
struct Entry {
    table: usize,
    column: String,
    day: String,
    published: f64,
    reproduced: Option<f64>,
    verdict: Verdict,
    reason: String,
    #[serde(skip)]
    decimals: usize,
}

impl Column {
    /// Judges one cell against a day's measures, if there are data for it.
    fn judge(&self, day: String, published: f64, measures: Option<&serde_json::Value>) -> Entry {
        let value = |key: &Option<String>| measures?.get(key.as_ref()?)?.as_f64();
        let reproduced = value(&self.key);
        let agrees = reproduced.is_some_and(|ours| {
            (ours - published).abs() <= 0.5 * 0.1_f64.powi(self.decimals as i32)
        });
        let (verdict, reason) = match (measures, agrees, value(&self.as_headed)) {
            (None, ..) => (Verdict::DataUnavailable, "the Wi-Fi log is private".into()),
            (_, false, _) => (
                Verdict::Differs,
                self.if_different.clone().unwrap_or("the cause is not known".into()),
            ),
            (_, true, None) => (Verdict::Reproduced, String::new()),
            (_, true, Some(headed)) => (
                Verdict::Reproduced,
                format!(
                    "the column appears mislabelled: this is CC_L with W_L; as headed it is {headed:.4}"
                ),
            ),
        };
        Entry {
            table: self.table,
            column: self.heading.clone(),
            day,
            published,
            reproduced,
            verdict,
            reason,
            decimals: if reproduced.is_some() {
                self.decimals
            } else {
                published.to_string().split_once('.').map_or(0, |(_, digits)| digits.len())
            },
        }
    }
}

#[derive(Serialize)]
pub struct Comparison {
    cells: Vec<Entry>,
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
        Ok(Self { cells })
    }

    pub fn summary(&self) -> String {
        let count = |verdict| self.cells.iter().filter(|cell| cell.verdict == verdict).count();
        let [same, different, private] =
            [Verdict::Reproduced, Verdict::Differs, Verdict::DataUnavailable].map(count);
        format!(
            "Of the {} cells with public data, {same} are reproduced to every printed digit and {different} differ. \
             The other {private} need a private Wi-Fi log.",
            same + different
        )
    }

    pub fn describe(&self, report: &mut Document) {
        report.heading("The paper's tables, cell by cell");
        for cells in self.cells.chunk_by(|a, b| a.table == b.table) {
            let header = ["column", "data", "published", "reproduced", "verdict", "reason"];
            let mut table = Table::new(format!("Table {}", cells[0].table), header);
            for cell in cells {
                let verdict = match cell.verdict {
                    Verdict::Reproduced => "reproduced",
                    Verdict::Differs => "differs",
                    Verdict::DataUnavailable => "data unavailable",
                };
                let [published, ours] =
                    [Some(cell.published), cell.reproduced].map(|x| Cell::number(x, cell.decimals));
                let [column, day, verdict, reason] =
                    [&cell.column, &cell.day, verdict, &cell.reason].map(Cell::from);
                table.row([column, day, published, ours, verdict, reason]);
            }
            report.table(table);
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
        let expected = [Verdict::Reproduced, Verdict::Differs, Verdict::DataUnavailable];
        assert_eq!([Some(1.254), Some(1.256), None].map(verdict), expected);
    }
}
