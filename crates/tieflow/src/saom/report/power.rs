//! The report of a power study.

use tieflow_report::{Cell, Document, Interval, Table};
use tieflow_saom::{Power, PowerStudy};
use tieflow_stats::Z_95;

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
    let row = |found: &Power| {
        let (label, estimate) =
            (format!("{}: {}", found.parameter.variable(), found.parameter.title()), found.power?);
        Some(Interval { label, estimate, bounds: wilson_interval(estimate, study.panels) })
    };
    document.figure(Interval::forest_around(
        Some(0.8),
        study.parameters.iter().filter_map(row).collect(),
        None,
        "power, with its 95% Monte Carlo interval",
        "Power of each effect. The test is two-sided, at 5%, and the line is at 0.8",
    ));
    document
}

/// Wilson's 95% interval of a share.
fn wilson_interval(share: f64, count: usize) -> [f64; 2] {
    let added = Z_95 * Z_95 / count as f64;
    let margin = (added * (share * (1.0 - share) + added / 4.0)).sqrt();
    [-margin, margin].map(|side| (share + added / 2.0 + side) / (1.0 + added))
}
