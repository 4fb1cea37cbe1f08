//! Rows with the setup that each was measured on, and the copy of them in the docs.

use std::process::Command;

use anyhow::{Context, Result};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use tieflow::io::{read_text, write_file};

use super::job::{proc_bytes, proc_field};
use super::peers::Peers;
use super::report;
use super::row::{Gap, Outcome, Row};
use super::work::Name;
use crate::paths::workspace;

/// The table in `PAGE` is drawn from the record in `STORE`, between the `MARKERS`.
const STORE: &str = "docs/performance.json";
const PAGE: &str = "docs/performance.md";
const MARKERS: [&str; 2] = ["<!-- cargo xtask bench: start -->", "<!-- cargo xtask bench: end -->"];

/// The machine and the programs that a row was measured with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub hardware: String,
    /// Each with its version.
    pub software: Vec<String>,
    pub commit: Option<String>,
}

impl Setup {
    pub fn here(peers: &Peers) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let family = proc_field("cpuinfo", "cpu family").map(|family| format!("family {family}"));
        let gibibytes =
            proc_bytes("meminfo", "MemTotal").map(|bytes| format!("{} GiB", bytes >> 30));
        let system = format!("{} {}", std::env::consts::ARCH, std::env::consts::OS);
        let hardware = [
            proc_field("cpuinfo", "model name"),
            family,
            Some(format!("{cores} cores")),
            gibibytes,
            Some(system),
        ];
        let rust = printed("rustc", &["--version"]);
        let ours = [
            Some(format!("tieflow {}", env!("CARGO_PKG_VERSION"))),
            rust.and_then(|text| Some(format!("Rust {}", text.split(' ').nth(1)?))),
        ];
        let theirs = peers.versions.iter().map(|(name, version)| format!("{name} {version}"));
        Self {
            hardware: hardware.into_iter().flatten().collect::<Vec<_>>().join(", "),
            software: ours.into_iter().flatten().chain(theirs).collect(),
            commit: printed("git", &["rev-parse", "--short", "HEAD"]),
        }
    }
}

fn printed(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).current_dir(workspace("")).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: Name,
    #[serde(flatten)]
    pub row: Row,
    pub setup: Setup,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub rows: Vec<Entry>,
}

impl Record {
    /// Replaces the rows of one name. An earlier row stays, with its own setup, where the new one was
    /// not measured; gives the work of those.
    pub fn replace(&mut self, name: Name, rows: Vec<Row>, setup: &Setup) -> Vec<String> {
        let earlier: Vec<_> = self.rows.extract_if(.., |entry| entry.name == name).collect();
        let mut kept = Vec::new();
        for row in rows {
            let stays =
                |old: &&Entry| old.row.work == row.work && old.row.was_tried() && !row.was_tried();
            let old = earlier.iter().find(stays).cloned();
            kept.extend(old.iter().map(|old| old.row.work.clone()));
            self.rows.push(old.unwrap_or(Entry { name, row, setup: setup.clone() }));
        }
        self.rows.sort_by_key(|entry| entry.name);
        kept
    }

    /// Each machine, with all the software that was used on it.
    pub fn machines(&self) -> IndexMap<&str, IndexSet<&str>> {
        let mut machines = IndexMap::<_, IndexSet<_>>::new();
        for Entry { setup, .. } in &self.rows {
            let software = setup.software.iter().map(String::as_str);
            machines.entry(setup.hardware.as_str()).or_default().extend(software);
        }
        machines
    }

    pub fn has_failed(&self) -> bool {
        self.rows.iter().any(|entry| matches!(entry.row.outcome, Outcome::Gap(Gap::Failed(_))))
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    fn stored() -> Result<Self> {
        serde_json::from_str(&read_text(&workspace(STORE))?).context(STORE)
    }

    /// The page of the docs, with this record between its markers.
    fn page(&self) -> Result<String> {
        let (page, [start, end]) = (read_text(&workspace(PAGE))?, MARKERS);
        let parts = page
            .split_once(start)
            .and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
        let (before, after) = parts.with_context(|| format!("{PAGE} lacks {start} or {end}"))?;
        Ok(format!("{before}{start}\n\n{}\n\n{end}{after}", report::markdown(self)))
    }
}

/// [`Record::replace`] on the docs.
pub fn update_docs(name: Name, rows: Vec<Row>, setup: &Setup) -> Result<Vec<String>> {
    let mut record = Record::stored()?;
    let kept = record.replace(name, rows, setup);
    write_file(&workspace(PAGE), record.page()?)?;
    write_file(&workspace(STORE), record.json()?)?;
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::row::{Attempt, Figure, Goal, Quantity};

    fn on(hardware: &str) -> Setup {
        Setup { hardware: hardware.into(), software: vec!["tieflow".into()], commit: None }
    }

    fn row(work: &str, ratio: Attempt<f64>) -> Row {
        let figure = ratio.map(|ratio| Figure::ratio([[ratio, 1.0]], ""));
        Row::new(work, Quantity::Speedup, Goal::AtLeast(30.0), figure)
    }

    #[test]
    fn a_run_replaces_only_what_it_tried() {
        let mut record = Record::default();
        record.replace(Name::Dcfm, vec![row("other", Ok(50.0))], &on("laptop"));
        let rows = ["again", "absent", "broken", "dropped"].map(|work| row(work, Ok(40.0)));
        record.replace(Name::Circle, rows.into(), &on("laptop"));
        assert!(!record.has_failed() && !report::markdown(&record).contains("different hardware"));

        let rows = vec![
            row("again", Ok(20.0)),
            row("absent", Err(Gap::NotMeasured("no peer".into()))),
            row("broken", Err(Gap::Failed("targets differ".into()))),
        ];
        assert_eq!(record.replace(Name::Circle, rows, &on("server")), ["absent"]);
        let record: Record = serde_json::from_str(&record.json().unwrap()).unwrap();
        let table = report::markdown(&record);
        let rows: Vec<_> = table.lines().filter(|line| line.contains("≥")).collect();
        let expected = [
            "| circle | again | 20.0 s / 1.00 s | 20.0× |  | ≥ 30× | MISSED |  | 1 |",
            "| circle | absent | 40.0 s / 1.00 s | 40.0× |  | ≥ 30× | met |  | 2 |",
            "| circle | broken |  |  |  | ≥ 30× | FAILED | targets differ | 1 |",
            "| dcfm | other | 50.0 s / 1.00 s | 50.0× |  | ≥ 30× | met |  | 2 |",
        ];
        assert_eq!(rows, expected);
        assert!(record.has_failed() && table.contains("different hardware"));
    }

    #[test]
    fn one_machine_is_named_once_with_all_its_software() {
        let mut record = Record::default();
        record.replace(Name::Dcfm, vec![row("a", Ok(50.0))], &on("laptop"));
        let later = Setup { software: vec!["tieflow".into(), "R".into()], ..on("laptop") };
        record.replace(Name::Circle, vec![row("b", Ok(50.0))], &later);
        let table = report::markdown(&record);
        assert!(table.ends_with("| met |  |\n\nMachine: laptop. Software: tieflow, R."), "{table}");
    }

    #[test]
    fn the_table_in_the_docs_is_that_of_the_stored_record() {
        assert_eq!(Record::stored().unwrap().page().unwrap(), read_text(&workspace(PAGE)).unwrap());
    }
}
