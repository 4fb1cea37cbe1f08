//! A row for each ego and each pair. These can be long, so they go straight to files.

use std::path::Path;

use tieflow_circle::{Analysis, EgoRow, PairRow};
use tieflow_io::{Error, write_csv_unless};
use tieflow_report::Cell;
use tieflow_stats::Run;

fn write<const N: usize>(
    path: &Path,
    header: [&str; N],
    rows: impl Iterator<Item = [Cell; N]>,
    run: &Run,
) -> Result<(), Error> {
    write_csv_unless(
        path,
        std::iter::once(header.map(Cell::from)).chain(rows).map(|row| row.map(|cell| cell.saved())),
        || run.is_cancelled(),
    )
}

fn real(value: impl Into<Option<f64>>) -> Cell {
    Cell::number(value, 4)
}

pub(super) fn write_egos(path: &Path, analysis: &Analysis, run: &Run) -> Result<(), Error> {
    let header = [
        "id",
        "degree",
        "strength",
        "links",
        "self_links",
        "h1",
        "h2",
        "scr",
        "precision",
        "recall",
        "cr",
        "cc",
        "wcc",
    ];
    let row = |e: EgoRow| {
        let [degree, strength, links, own] =
            [e.degree, e.strength, e.links as usize, e.self_links as usize].map(Cell::from);
        let [scr, precision, recall, cr, cc, wcc] =
            [e.scr, e.precision, e.recall, e.cr, e.cc, e.wcc].map(real);
        [
            e.id.into(),
            degree,
            strength,
            links,
            own,
            real(e.h1),
            real(e.h2),
            scr,
            precision,
            recall,
            cr,
            cc,
            wcc,
        ]
    };
    write(path, header, analysis.egos().map(row), run)
}

pub(super) fn write_pairs(path: &Path, analysis: &Analysis, run: &Run) -> Result<(), Error> {
    let row = |PairRow { ids: [a, b], w_l, w_cl, cc_l, betweenness }| {
        [
            a.into(),
            b.into(),
            (w_l as usize).into(),
            (w_cl as usize).into(),
            real(cc_l),
            real(betweenness),
        ]
    };
    write(path, ["a", "b", "w_l", "w_cl", "cc_l", "betweenness"], analysis.pairs().map(row), run)
}
