//! Figure 1: the links of one ego.

use anyhow::Result;
use tieflow::circle::{Run, Settings, Study};
use tieflow::graph::EventLogBuilder;
use tieflow::report::{Cell, Document, Table};

/// A's partners at the times 1 to 11. The text gives the first two, the last two, and that D comes
/// twice in a row.
const PARTNERS: [&str; 11] = ["B", "C", "D", "D", "E", "F", "E", "F", "D", "B", "C"];

pub struct Example {
    /// Each two partners with their links.
    pairs: Vec<(String, u32)>,
    self_links: u64,
}

impl Example {
    pub fn new() -> Result<Self> {
        let mut events = EventLogBuilder::default();
        (1..).zip(PARTNERS).try_for_each(|(time, other)| events.push(time.into(), "A", other))?;
        let (log, settings) =
            (events.finish(), Settings { step: Some(0.0), ..Settings::default() });
        let study = Study::new(log.window(), &settings, &Run::new())?;
        let analysis = study.analyse()?;
        let linked = analysis.pairs().filter(|pair| pair.w_cl > 0);
        Ok(Self {
            pairs: linked.map(|pair| (pair.ids.join(" and "), pair.w_cl)).collect(),
            self_links: analysis.egos().find(|ego| ego.id == "A").map_or(0, |ego| ego.self_links),
        })
    }

    pub fn outcome(&self) -> (bool, String) {
        let weight = self.pairs.iter().find(|pair| pair.0 == "B and C").map_or(0, |pair| pair.1);
        let why = format!(
            "The weight is {weight}, with {} self link, on a list of events that has all that the text \
             says of the figure. Our source lacks the picture.",
            self.self_links
        );
        (weight == 2 && self.self_links == 1, why)
    }

    pub fn describe(&self, report: &mut Document) {
        report.heading("Figure 1: the links of one ego");
        report.paragraph(format!(
            "A talks with {} in turn. The text gives the first two and the last two, and that D is linked \
             to itself. The rest is ours.",
            PARTNERS.join(", ")
        ));
        let mut table = Table::new("A's circle links", ["partners", "weight"]);
        for (pair, weight) in &self.pairs {
            table.row([pair.as_str().into(), Cell::from(*weight as usize)]);
        }
        table.row(["self links".into(), Cell::from(self.self_links as usize)]);
        report.table(table);
    }
}
