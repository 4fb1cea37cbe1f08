//! The report of a power study.

use tieflow_report::{Cell, Document, Table};
use tieflow_saom::PowerStudy;

use super::{decimals, parameter_cells};

/// Power, bias and coverage, and why fits failed.
pub fn power(study: &PowerStudy) -> Document {
    let mut document = Document::new("Power study");
    document.paragraph(format!(
        "The fits of {} of {} simulated panels converged; seed {}.",
        study.converged, study.panels, study.seed
    ));
    let header = [
        "variable",
        "effect",
        "truth",
        "power",
        "coverage",
        "bias",
        "its s.e.",
        "s.d.",
        "mean s.e.",
    ];
    let mut table = Table::new("Power, coverage and bias", header);
    for found in &study.parameters {
        let number = |value| Cell::number(value, decimals(Some(found.sd)));
        let shares = [found.power, Some(found.coverage)].map(|share| Cell::number(share, 3));
        let errors = [found.bias, found.bias_se, found.sd, found.mean_se].map(number);
        table.row(
            parameter_cells(&found.parameter)
                .into_iter()
                .chain([number(found.truth)])
                .chain(shares)
                .chain(errors),
        );
    }
    document.table(table.with_note(format!(
        "Power is of a two-sided test at 5%, among all panels, with a Monte Carlo error of at most {:.3}.\n\
         Coverage is of the 95% intervals. It and the rest are of the fits that converged.",
        0.5 / (study.panels as f64).sqrt()
    )));
    super::add_remarks(&mut document, &study.notes, &study.constraints);
    let mut table = Table::new("Fits that failed", ["panels", "reason"]);
    study
        .failures
        .iter()
        .for_each(|(reason, &count)| table.row([count.into(), reason.as_str().into()]));
    document.table(table);
    document
}
