//! Results as documents.

mod activity;
mod attachment;
mod fitness;
mod forecast;
mod locality;
mod mixture;
mod models;
mod nodes;
mod simulation;
mod who;

use tieflow_growth::{Counts, Estimate, Fit};
use tieflow_report::Document;

use crate::notes::add_notes;
pub use forecast::{add_forecast, forecast};
pub use simulation::{add_resemblance, simulation};

/// The report of a fit.
pub fn fit(fit: &Fit) -> Document {
    let mut document = Document::new("Microscopic evolution of a network");
    add_fit(&mut document, fit, "");
    document
}

/// Adds every part of a fit, under headings that start with `prefix`.
pub fn add_fit(document: &mut Document, fit: &Fit, prefix: &str) {
    add_counts(document, &fit.counts);
    add_notes(document, &fit.notes);
    document.heading(format!("{prefix}Lifetimes, gaps and the exponent"));
    activity::add_estimates(document, &fit.activity);
    nodes::add_exponents(document, fit);
    activity::add_lifetimes(document, &fit.activity);
    activity::add_gaps(document, &fit.activity);
    document.heading(format!("{prefix}Node arrivals"));
    add_part(document, "The arrival rate", &fit.arrivals, nodes::add_arrivals);
    document.heading(format!("{prefix}Attachment by degree and age"));
    add_part(document, "Attachment", &fit.attachment, attachment::add);
    add_part(document, "Fitness", &fit.fitness, |document, own| {
        fitness::add(document, own, fit.attachment.as_ref().ok());
    });
    if let Some(local) = &fit.local {
        document.heading(format!("{prefix}Hops and triangle closing"));
        locality::add_hops(document, &local.locality);
        add_part(document, "Triangle closing", &local.closing, locality::add_closing);
    }
}

/// Adds an estimate, or why there is none.
fn add_part<T>(
    document: &mut Document,
    name: &str,
    part: &Estimate<T>,
    add: impl FnOnce(&mut Document, &T),
) {
    match part {
        Ok(part) => add(document, part),
        Err(reason) => document.paragraph(format!("{name} is not estimable: {reason}.")),
    }
}

fn add_counts(document: &mut Document, counts: &Counts) {
    let Counts {
        rows,
        self_loops,
        repeats,
        nodes,
        edges,
        simultaneous_edges,
        span_days,
        resolution_seconds,
    } = *counts;
    document.paragraph(format!(
        "{nodes} nodes and {edges} edges in {span_days:.1} days, from {rows} rows less {self_loops} self-loops and \
         {repeats} repeats of a pair. Times are resolved to {resolution_seconds:.0} s."
    ));
    if 2 * simultaneous_edges > edges {
        document.warning(format!(
            "{simultaneous_edges} edges have the same time as the one before. Attachment, hops and closing take \
             them in the order of the file, and mean little unless that is the order in which they came."
        ));
    }
}
