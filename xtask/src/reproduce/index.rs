//! The page that leads to the reports.

use tieflow::report::{Cell, Document, Table};

use crate::data::DataFile;
use crate::findings::{HEADER, Verdict};
use crate::reproduction::Reproduction;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Each paper's name and reproduction.
type Papers = [(&'static str, Reproduction)];

/// The counts of the verdicts, and each paper's summary.
pub fn overview(papers: &Papers, seed: u64) -> Document {
    let mut page = Document::new("Published results, reproduced by tieflow");
    papers.iter().flat_map(|(_, paper)| &paper.warnings).for_each(|warning| page.warning(warning));
    let header = ["report"].into_iter().chain(Verdict::ALL.map(Verdict::name)).chain(["data"]);
    let mut table = Table::new(format!("Verdicts of tieflow {VERSION}, with seed {seed}"), header);
    for (name, Reproduction { findings, data, .. }) in papers {
        let link = Cell::Link { text: (*name).into(), file: format!("{name}.html") };
        let checked = data.iter().filter(|file| file.is_as_published).count();
        let data = match data.len() {
            0 => "synthetic".into(),
            files => format!("{checked} of {files} files have the expected SHA-256 digest"),
        };
        table.row([link].into_iter().chain(findings.counts().map(Cell::from)).chain([data.into()]));
    }
    page.table(table.with_note(
        "Each table, figure and claim of a source counts once, however many numbers it has. A claim \
         that holds on other data than its authors' counts as reproduced, and its row says so.",
    ));
    papers.iter().for_each(|(name, paper)| page.paragraph(format!("{name}: {}", paper.summary)));
    page
}

/// The overview, every verdict with a link to its evidence, and the digests.
pub fn page(papers: &Papers, seed: u64) -> Document {
    let (mut page, mut table) = (overview(papers, seed), Table::new("Verdicts", HEADER));
    for (name, Reproduction { findings, report, .. }) in papers {
        table.section(*name);
        for finding in &findings.all {
            let anchor = report.anchor(&finding.section).filter(|_| !finding.section.is_empty());
            let anchor = anchor.map_or(String::new(), |anchor| format!("#{anchor}"));
            table.row(finding.row(Some(format!("{name}.html{anchor}"))));
        }
    }
    page.heading("Every table, figure and claim");
    page.table(table);
    let files: Vec<_> = papers.iter().flat_map(|(_, paper)| &paper.data).cloned().collect();
    add_provenance(&mut page, &files, seed);
    page
}

pub fn add_provenance(page: &mut Document, files: &[DataFile], seed: u64) {
    page.heading("Version, seed and data");
    page.paragraph(format!(
        "Made by tieflow {VERSION}, with “cargo xtask reproduce --seed {seed}”."
    ));
    let mut table = Table::new("Digests", ["file", "SHA-256", "as expected"]).with_note(
        "Of the content after decompression; for klas12b, of its rows of numbers. The expected \
         digests are in fixtures/downloads.toml.",
    );
    for DataFile { name, sha256, is_as_published } in files {
        let verdict = if *is_as_published { "yes" } else { "NO" };
        table.row([name, sha256.as_deref().unwrap_or("unreadable"), verdict].map(Cell::from));
    }
    page.table(table);
}
