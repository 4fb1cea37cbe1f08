//! The plots of a fit.

use tieflow_report::{Axis, Chart, Document, Interval, Vertical};
use tieflow_saom::{Contrast, Estimate, Fit};

/// More lines than this are hard to tell apart, so some rows of a table are skipped.
const MOST_LINES: usize = 6;

/// Adds the effects on each variable, with their intervals.
pub(super) fn add_estimates(document: &mut Document, fit: &Fit) {
    let row = |own: &Estimate| {
        let bounds = own.interval().filter(|_| !own.parameter.is_basic_rate())?;
        Some(Interval { label: own.parameter.title(), estimate: own.estimate, bounds })
    };
    for estimates in
        fit.parameters.chunk_by(|a, b| a.parameter.variable() == b.parameter.variable())
    {
        let variable = estimates[0].parameter.variable();
        document.figure(Interval::forest(
            estimates.iter().filter_map(row).collect(),
            None,
            "estimate, with its 95% interval",
            format!("Effects on {variable}. Each is per unit of its own statistic"),
        ));
    }
}

pub(super) fn add_selection(document: &mut Document, fit: &Fit) {
    for table in &fit.selection {
        let (attribute, network) = (&table.attribute, &table.network);
        let labels = [&format!("alter's {attribute}"), "what a tie adds (log odds)", "ego"];
        let chart = lines(labels, &table.values, &table.cells);
        document.figure(chart.figure(format!("Selection on {attribute} in {network}")));
    }
}

pub(super) fn add_influence(document: &mut Document, fit: &Fit) {
    for table in &fit.influence {
        let behavior = &table.behavior;
        let labels = [&format!("own {behavior}"), "objective function (log odds)", "friends"];
        let chart = lines(labels, &table.values, &table.cells);
        document.figure(chart.figure(format!("Influence on {behavior}")));
    }
}

/// A line for each row of a table.
fn lines([x_label, y_label, rows]: [&str; 3], values: &[f64], cells: &[Vec<Contrast>]) -> Chart {
    let is_whole = values.iter().all(|value| value.fract() == 0.0);
    let axis = match *values {
        [first, .., last] if is_whole && last - first <= 12.0 => {
            Axis::Steps(first as i64, last as i64)
        }
        _ => Axis::Linear,
    };
    let chart = Chart::new(axis, x_label, y_label).vertical(Vertical::Free);
    let stride = values.len().div_ceil(MOST_LINES).max(1);
    values.iter().zip(cells).step_by(stride).fold(chart, |chart, (&value, row)| {
        let points = values.iter().zip(row).map(|(&x, cell)| (x, cell.estimate));
        chart.line(&format!("{rows} = {}", value as f32), points)
    })
}
