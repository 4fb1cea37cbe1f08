//! The catalogue of effects as a report.

use tieflow_report::{Cell, Document, Table};
use tieflow_saom::{Definition, Kind};

/// These effects, with their formulas and meanings.
pub fn effects(definitions: &[&Definition]) -> Document {
    let mut document = Document::new("Effects");
    add_effects(&mut document, definitions);
    document
}

/// Adds these effects, with their formulas and meanings.
pub fn add_effects(document: &mut Document, definitions: &[&Definition]) {
    for kind in [Kind::Network, Kind::Behavior] {
        let mut table = Table::new(
            format!("Effects of a {kind}"),
            ["effect", "name", "statistic of actor i", "if positive"],
        );
        for effect in definitions.iter().filter(|effect| effect.applies_to() == kind) {
            table.row(
                [&*effect.usage(), effect.title, effect.formula, effect.meaning].map(Cell::from),
            );
        }
        document.table(table);
    }
    document.paragraph(
        "x is the network, with outdegree x_i+ and indegree x_+j; z is the behaviour, centred.",
    );
    document.paragraph(
        "v is an ATTRIBUTE (a covariate or behaviour) and w a DYADIC covariate, both centred.",
    );
    document.paragraph("sim(a, b) is 1 - |a - b| / range, less its mean over all pairs.");
}
