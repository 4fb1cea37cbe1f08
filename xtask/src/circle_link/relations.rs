//! What the paper defines or claims without a number for public data.

use tieflow::circle::Measures;
use tieflow::circle::report::Named;
use tieflow::report::{Cell, Document, Table};

pub fn describe(report: &mut Document, named: &[Named]) {
    let table =
        |title: &str, header: &[&str], note: &str, cells: &dyn Fn(&Measures) -> Vec<Cell>| {
            let mut table =
                Table::new(title, ["data"].iter().chain(header).copied()).with_note(note);
            for (name, outcome) in named {
                table.row(std::iter::once(name.as_str().into()).chain(cells(&outcome.measures)));
            }
            table
        };
    let holds = |claim: Option<bool>| {
        claim.map_or(Cell::Blank, |holds| if holds { "yes" } else { "no" }.into())
    };

    report.heading("The classes of Table 4, and the tests of Table 6");
    report.table(table(
        "Table 4, counted",
        &["true positive", "false positive", "false negative", "true negative"],
        "Pairs with and without a circle link, against those with and without an edge. Table 5 averages over egos instead.",
        &|m| {
            let hits = (m.links.global_recall.unwrap_or_default() * m.edges as f64).round() as usize;
            let (false_positive, non_edges) = (m.links.circle_pairs - hits, m.nodes * (m.nodes - 1) / 2 - m.edges);
            [hits, false_positive, m.edges - hits, non_edges - false_positive].map(Cell::from).into()
        },
    ));
    report.table(table(
        "Table 6's tests",
        &["circle rate", "clustering", "t", "p", "weighted clustering", "t", "p"],
        "One-sided paired t-tests, over egos, that the circle rate is above each kind of clustering.",
        &|m| {
            let test = |mean, t, p: Option<f64>| [Cell::number(mean, 3), Cell::number(t, 2), p.map_or(Cell::Blank, |p| format!("{p:.1e}").into())];
            [&[Cell::number(m.cr_mean, 3)][..], &test(m.cc_mean, m.t_cr_cc, m.p_cr_cc), &test(m.wcc_mean, m.t_cr_wcc, m.p_cr_wcc)].concat()
        },
    ));

    report.heading("The relations in the figures and the text");
    report.table(table(
        "Relations",
        &["H1", "H2", "H2 < H1", "betweenness with W_CL", "negative", "CC_L with W_CL", "under 0.5"],
        "The paper finds that the last partner helps to predict the next, that edges with many circle links have low \
         betweenness, and that in face-to-face data the last correlation stays under 0.5.",
        &|m| {
            let (h1, h2) = (m.links.h1_mean, m.links.h2_mean);
            let [between, clustering] = [m.rho_betweenness_wcl, m.rho_ccl_wcl];
            vec![
                Cell::number(h1, 2),
                Cell::number(h2, 2),
                holds(h1.zip(h2).map(|(h1, h2)| h2 < h1)),
                Cell::number(between, 3),
                holds(between.map(|rho| rho < 0.0)),
                Cell::number(clustering, 3),
                holds(clustering.map(|rho| rho < 0.5)),
            ]
        },
    ));
}
