//! Results as documents.

mod choices;
mod comparison;
mod decomposition;
mod description;
mod effects;
mod fit;
mod fit_plots;
mod fit_tests;
mod gof;
mod meta;
mod multilevel;
mod power;
mod simulation;
mod what_if;

pub use choices::choices;
pub use comparison::{Comparison, TableStyle};
pub(crate) use decomposition::refit_failure;
pub use decomposition::{add_decompositions, decompositions};
pub use description::{description, descriptions};
pub use effects::{EFFECTS_LEGEND, add_effects, effects};
pub use fit::{add_fit, add_influence, add_selection, fit};
pub use fit_tests::tests;
pub use gof::gof;
pub use meta::meta;
pub use multilevel::multilevel;
pub use power::power;
pub use simulation::simulation;
use tieflow_report::{Cell, Document};
use tieflow_saom::{Constraint, Parameter, Simulated, Trend};
pub use what_if::what_if;

fn parameter_cells(parameter: &Parameter) -> [Cell; 2] {
    [parameter.variable().into(), parameter.label().into()]
}

fn probability(p: Option<f64>) -> Cell {
    p.map_or(Cell::Blank, Cell::Probability)
}

/// The first few of a list that may be as long as the data.
fn some_of(items: &[String], most: usize, separator: &str) -> String {
    match items.split_at_checked(most) {
        Some((first, rest @ [_, ..])) => {
            format!("{}{separator}and {} more", first.join(separator), rest.len())
        }
        _ => items.join(separator),
    }
}

fn direction(trend: Trend) -> &'static str {
    match trend {
        Trend::Both => "",
        Trend::UpOnly => "only rises",
        Trend::DownOnly => "only falls",
    }
}

fn add_remarks(document: &mut Document, notes: &[String], constraints: &[Constraint]) {
    for note in notes {
        document.paragraph(note);
    }
    for Constraint { variable, period, trend } in constraints {
        let direction = direction(*trend);
        document.paragraph(format!(
            "In period {period}, {variable} {direction}, and is simulated under that constraint."
        ));
    }
}

fn add_simulated(document: &mut Document, simulated: &Simulated) {
    let Simulated { runs, seed, conditional, constraints, notes } = simulated;
    let kind = if *conditional { "conditional" } else { "unconditional" };
    document.paragraph(format!("{runs} {kind} simulations; seed {seed}."));
    add_remarks(document, notes, constraints);
}

/// Enough decimals to show two digits of a standard error, and at least three.
fn decimals(error: Option<f64>) -> usize {
    error
        .filter(|&error| error > 0.0)
        .map_or(3, |error| (1.0 - error.log10().floor()).clamp(3.0, 16.0) as usize)
}
