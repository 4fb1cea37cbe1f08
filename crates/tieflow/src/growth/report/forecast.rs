//! A forecast beside what happened.

use tieflow_growth::{Forecast, Outcome};
use tieflow_report::{Axis, Cell, Chart, Document, Table};

use super::activity::add_misfit;
use super::simulation::in_words;
use crate::notes::add_notes;

/// The report of a forecast.
pub fn forecast(forecast: &Forecast) -> Document {
    let mut document = Document::new("A forecast by microscopic evolution");
    add_forecast(&mut document, forecast);
    document
}

/// Adds a forecast's measures, and its edges over time.
pub fn add_forecast(document: &mut Document, forecast: &Forecast) {
    let Forecast { horizon_days, old_nodes, old_edges, arrivals_per_day, runs, .. } = forecast;
    document.paragraph(format!(
        "The {old_nodes} old nodes and {old_edges} edges before the cut give {}, and {arrivals_per_day:.1} arrivals a day. \
         The next {horizon_days:.1} days are simulated {runs} times.",
        in_words(&forecast.joint.parameters())
    ));
    add_notes(document, &forecast.notes);
    add_misfit(document, &forecast.joint);
    let mut table = Table::new(
        "After the cut",
        ["measure", "observed", "model", "5%", "95%", "targets by degree"],
    );
    for (name, Outcome { observed, model, preferential }) in &forecast.measures {
        let values = [
            *observed,
            model.map(|m| m.mean),
            model.map(|m| m.low),
            model.map(|m| m.high),
            preferential.map(|p| p.mean),
        ];
        table.row(
            [name.replace('_', " ").into()]
                .into_iter()
                .chain(values.map(|value| Cell::significant(value, 3))),
        );
    }
    document.table(table.with_note(
        "Two hops apart (at the cut) and precision (the share that really came) are of the edges between old nodes.\n\
         The correlation is between the edges that each old node gains and those that it really gained.\n\
         The last column is of the same edges with every target drawn by degree.",
    ));

    let curve = |of: fn(&Outcome) -> Option<f64>| {
        forecast.edges_by_day.iter().filter_map(move |(days, edges)| Some((*days, of(edges)?)))
    };
    let range = |(days, edges): &(f64, Outcome)| edges.model.map(|m| (*days, [m.low, m.high]));
    let chart = Chart::new(Axis::Linear, "days after the cut", "new edges")
        .points("observed", curve(|edges| edges.observed))
        .line("model", curve(|edges| Some(edges.model?.mean)))
        .band("model, 90%", forecast.edges_by_day.iter().filter_map(range));
    document.figure(chart.figure("Edges after the cut"));
}
