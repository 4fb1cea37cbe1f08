//! A verdict on each table, figure and claim of a source.

use serde::Serialize;
use tieflow::report::{Cell, Document, Table};

pub const HEADER: [&str; 4] = ["where", "what", "verdict", "why"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Reproduced,
    Differs,
    CannotBeTested,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Reproduced, Self::Differs, Self::CannotBeTested];

    pub fn of(holds: bool) -> Self {
        if holds { Self::Reproduced } else { Self::Differs }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Reproduced => "reproduced",
            Self::Differs => "differs",
            Self::CannotBeTested => "cannot be tested",
        }
    }
}

#[derive(Serialize)]
pub struct Finding {
    /// Its place in the source.
    place: String,
    subject: String,
    verdict: Verdict,
    why: String,
    /// The start of the heading under which the report has the evidence.
    #[serde(skip)]
    pub section: String,
}

impl Finding {
    /// Its row, whose place links to `file` if there is one.
    pub fn row(&self, file: Option<String>) -> [Cell; 4] {
        let text = self.place.clone();
        let place = match file {
            Some(file) => Cell::Link { text, file },
            None => text.into(),
        };
        [place, self.subject.as_str().into(), self.verdict.name().into(), self.why.as_str().into()]
    }
}

/// The findings of one source, in its order.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Findings {
    pub all: Vec<Finding>,
    #[serde(skip)]
    at: [String; 2],
}

impl Findings {
    /// Sets the place in the source, and the section of the report, of the findings that follow.
    pub fn at(&mut self, place: impl Into<String>, section: impl Into<String>) {
        self.at = [place.into(), section.into()];
    }

    pub fn add(&mut self, subject: &str, verdict: Verdict, why: impl Into<String>) {
        let [place, section] = self.at.clone();
        self.all.push(Finding {
            place,
            subject: subject.into(),
            verdict,
            why: why.into(),
            section,
        });
    }

    /// Adds whether something holds and why, if there was a result on real data to judge it by.
    pub fn judge(&mut self, subject: &str, outcome: Option<(bool, String)>) {
        match outcome {
            Some((holds, why)) => self.add(subject, Verdict::of(holds), why),
            None => self.untestable(subject, "This run has no result on real data."),
        }
    }

    pub fn untestable(&mut self, subject: &str, why: impl Into<String>) {
        self.add(subject, Verdict::CannotBeTested, why);
    }

    /// How many have each of [`Verdict::ALL`].
    pub fn counts(&self) -> [usize; 3] {
        Verdict::ALL.map(|verdict| self.all.iter().filter(|own| own.verdict == verdict).count())
    }

    pub fn describe(&self, report: &mut Document) {
        let [same, different, untested] = self.counts();
        let title =
            format!("Verdicts: {same} reproduced, {different} differ, {untested} cannot be tested");
        let mut table = Table::new(title, HEADER);
        self.all.iter().for_each(|finding| table.row(finding.row(None)));
        report.table(table);
    }
}

/// The least and the largest of some numbers.
pub fn extremes(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    values.into_iter().fold([f64::NAN; 2], widen)
}

/// Those, as in `0.75 to 0.90`.
pub fn range(values: impl IntoIterator<Item = f64>, decimals: usize) -> String {
    let [low, high] = extremes(values);
    format!("{low:.decimals$} to {high:.decimals$}")
}
