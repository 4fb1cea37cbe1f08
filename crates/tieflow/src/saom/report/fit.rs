//! The report of a fit.

use tieflow_report::{Cell, Document, Table};
use tieflow_saom::{Contrast, Estimator, Fit, MAX_CONVERGENCE_RATIO, MAX_T_RATIO};

use super::{add_remarks, decimals, fit_plots, parameter_cells};

/// A fit with its selection and influence tables, and plots of all three.
pub fn fit(fit: &Fit) -> Document {
    let mut document = Document::new("Stochastic actor-oriented model");
    add_fit(&mut document, fit, "Parameters");
    fit_plots::add_estimates(&mut document, fit);
    add_selection(&mut document, fit);
    fit_plots::add_selection(&mut document, fit);
    add_influence(&mut document, fit);
    fit_plots::add_influence(&mut document, fit);
    document
}

/// Adds the parameter table, and how the fit ended.
pub fn add_fit(document: &mut Document, fit: &Fit, title: &str) {
    if let Some(failure) = &fit.failure {
        document.warning(format!("NOT CONVERGED: {failure}. The values below are where the search stopped; do not report them."));
    }
    let title = if fit.has_failed() { format!("{title} (not converged)") } else { title.into() };
    let header = ["variable", "effect", "estimate", "s.e.", "p", "convergence t"].into_iter();
    let mut table = Table::new(title, header.chain(fit.imputations.map(|_| "missing information")));
    let (statistics, estimates): (Vec<_>, Vec<_>) =
        fit.parameters.iter().partition(|own| own.parameter.is_statistic());
    for estimate in estimates {
        let decimals = decimals(estimate.se);
        table.row(parameter_cells(&estimate.parameter).into_iter().chain([
            Cell::number(estimate.estimate, decimals),
            if estimate.fixed { "fixed".into() } else { Cell::number(estimate.se, decimals) },
            estimate.p.map_or(Cell::Blank, Cell::Probability),
            Cell::number(estimate.t_ratio, 3),
            Cell::number(estimate.missing_information, 2),
        ]));
    }
    let ratio =
        fit.max_convergence_ratio.map_or("not yet known".into(), |ratio| format!("{ratio:.3}"));
    document.table(table.with_note(match fit.converged {
 None => "The fit does not say whether it converged.".into(),
 Some(true) => format!("Converged: overall ratio {ratio} (limits: {MAX_CONVERGENCE_RATIO} overall, {MAX_T_RATIO} for each t)."),
        Some(false) => format!("Not converged, for the reason above. The overall ratio is {ratio}."),
    }));
    if let Some(count) = fit.imputations {
        document.paragraph(format!(
            "The fits of {count} imputations are pooled by Rubin's rules, with their largest convergence ratios. Missing information is the share of an estimate's variance that is due to the missing values."
        ));
    }
    for estimate in &fit.parameters {
        // The likelihood asks less of the standard error of a basic rate, which has no test.
        let limit = if fit.estimator != Some(Estimator::Moments) && estimate.p.is_none() {
            25.0
        } else {
            10.0
        };
        if let Some(percent) =
            estimate.se_error.map(|error| 100.0 * error).filter(|&percent| percent > limit)
        {
            document.warning(format!(
                "The data barely identify `{}`: its standard error is itself uncertain by {percent:.0}%.",
                estimate.parameter
            ));
        }
    }
    let (method, draws) = match (&fit.estimator, &fit.conditioned_on) {
        (Some(Estimator::Likelihood), _) => ("Maximum likelihood".into(), "paths"),
        (Some(Estimator::Continuous), _) => {
            ("Maximum likelihood in continuous time".into(), "paths")
        }
        (None | Some(Estimator::Other(_)), _) => {
            return add_remarks(document, &fit.notes, &fit.constraints);
        }
        (_, None) => ("Unconditional method of moments".into(), "simulations"),
        (_, Some(name)) => (format!("Conditional (on {name}) method of moments"), "simulations"),
    };
    let names = statistics
        .iter()
        .map(|own| format!("{} of {}", own.parameter.name(), own.parameter.variable()));
    let method = match names.collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => method,
        names => format!("{method}, generalised by the statistics {names}"),
    };
    document.paragraph(format!("{method}; {} {draws}; seed {}.", fit.simulations, fit.seed));
    add_remarks(document, &fit.notes, &fit.constraints);
}

/// Adds an ego-by-alter table for each actor variable that affects the choice of ties.
pub fn add_selection(document: &mut Document, fit: &Fit) {
    if !fit.selection.is_empty() {
        document.paragraph("A selection table gives what a tie adds to ego's objective function through one variable.");
    }
    for table in &fit.selection {
        let has_others = fit.selection.iter().any(|other| other.network != table.network);
        let within = if has_others { format!(" in {}", table.network) } else { String::new() };
        let title = format!("Selection on {}{within}", table.attribute);
        document.table(grid(title, ["ego", "alter"], &table.values, &table.cells));
    }
}

/// Adds a friends-by-ego table for each behaviour that the network influences.
pub fn add_influence(document: &mut Document, fit: &Fit) {
    if let Some(table) = fit.influence.first() {
        document.paragraph(format!(
            "An influence table gives the objective function of an actor with {} friends who share one score. Compare along a row.",
            table.friends
        ));
    }
    for table in &fit.influence {
        let title = format!("Influence on {}", table.behavior);
        document.table(grid(title, ["friends", "own"], &table.values, &table.cells));
    }
}

fn grid(
    title: String,
    [rows, columns]: [&str; 2],
    values: &[f64],
    cells: &[Vec<Contrast>],
) -> Table {
    // Single precision drops the rounding noise of evenly spaced values.
    let label = |&value: &f64| (value as f32).to_string();
    let header = values.iter().map(|value| format!("{columns} {}", label(value)));
    let mut table = Table::new(title, std::iter::once(rows.to_owned()).chain(header));
    for (value, row) in values.iter().zip(cells) {
        let numbers = row.iter().map(|cell| Cell::number(cell.estimate, 2));
        table.row(std::iter::once(label(value).into()).chain(numbers));
    }
    table
}
