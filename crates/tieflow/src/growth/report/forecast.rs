//! A forecast beside what happened.

use tieflow_graph::date_of;
use tieflow_growth::{Adaptive, CountForecast, Forecast, Outcome};
use tieflow_report::{Axis, Cell, Chart, Document, Table};

use super::activity::add_misfit;
use super::simulation::in_words;
use super::{mixture, who};
use crate::notes::add_notes;

/// The report of a forecast.
pub fn forecast(forecast: &Forecast) -> Document {
    let mut document = Document::new("A forecast of a growing network");
    add_forecast(&mut document, forecast);
    document
}

/// Adds a forecast's measures, and its edges over time.
pub fn add_forecast(document: &mut Document, forecast: &Forecast) {
    let Forecast { horizon_days, old_nodes, old_edges, arrivals_per_day, runs, .. } = forecast;
    let fitted = forecast.joint.as_ref().map_or("fit the adaptive model".into(), |joint| {
        let parameters = in_words(&joint.parameters());
        format!("give the paper's model {parameters}, and {arrivals_per_day:.1} arrivals a day")
    });
    document.paragraph(format!(
        "The {old_nodes} old nodes and {old_edges} edges before the cut {fitted}. \
         The next {horizon_days:.1} days, from {}, are simulated {runs} times.{}",
        date_of(forecast.cut).unwrap_or_else(|| format!("second {}", forecast.cut)),
        match forecast.measures["new_edges"].observed {
            Some(_) => "",
            None =>
                " They reach past the end of the record, so no total is compared with the data.",
        }
    ));
    add_notes(document, &forecast.notes);
    forecast.joint.iter().for_each(|joint| add_misfit(document, joint));
    let mut table = Table::new(
        "After the cut",
        ["measure", "observed", "model", "5%", "95%", "targets by degree"],
    );
    for (name, Outcome { observed, model, preferential }) in &forecast.measures {
        if observed.is_none() && model.is_none() {
            continue;
        }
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
    let scores = match forecast.measures["new_edges"].observed {
        Some(_) => {
            "\nPrecision is the share of them that really came. The correlation is between the edges that each old \
             node gains and those that it really gained."
        }
        None => "",
    };
    document.table(table.without_blank_columns().with_note(format!(
        "The last column is of the same edges with every existing target drawn by degree.\n\
         Two hops apart (at the cut) is of the edges between old nodes.{scores}"
    )));
    forecast.adaptive.iter().for_each(|adaptive| add_counts(document, adaptive));

    let curve = |of: fn(&Outcome) -> Option<f64>| {
        forecast.edges_by_day.iter().filter_map(move |(days, edges)| Some((*days, of(edges)?)))
    };
    let range = |(days, edges): &(f64, Outcome)| edges.model.map(|m| (*days, [m.low, m.high]));
    let chart = Chart::new(Axis::Linear, "days after the cut", "new edges")
        .points("observed", curve(|edges| edges.observed))
        .line("model", curve(|edges| Some(edges.model?.mean)))
        .band("model, 90%", forecast.edges_by_day.iter().filter_map(range));
    document.figure(chart.figure("Edges after the cut"));
    forecast.who.iter().for_each(|own| who::add(document, own));
    forecast.adaptive.iter().for_each(|adaptive| mixture::add(document, &adaptive.mixture));
}

fn add_counts(document: &mut Document, adaptive: &Adaptive) {
    let counts = [&adaptive.new_edges, &adaptive.new_nodes];
    let mut table = Table::new("The counts beside plain baselines", ["method"])
        .with_group("new edges", &["forecast", "held-out error"])
        .with_group("new nodes", &["forecast", "held-out error"]);
    for name in ["model"].iter().chain(adaptive.new_edges.baselines.keys()) {
        let cells = counts.into_iter().flat_map(|count| {
            let method = count.baselines.get(name).unwrap_or(&count.model);
            [Cell::significant(method.forecast, 3), Cell::number(method.held_out_error, 2)]
        });
        table.row([name.replace('_', " ").into()].into_iter().chain(cells));
    }
    let [edges, nodes] = counts
        .map(|CountForecast { rules, .. }| format!("“{}” ({:.2})", rules[0].name, rules[0].weight));
    document.table(table.with_note(format!(
        "The held-out error is the mean distance in logarithms of forecasts from earlier cuts; 0.1 is about 10%. \
         It sets the ranges above.\nThe model weighs {} rules by that error. The heaviest is {edges} for edges, and \
         {nodes} for nodes.",
        adaptive.new_edges.rules.len()
    )));
}
