//! Results as documents. The `add_` functions take named windows, and skip what was not computed.

use tieflow_circle::{Measures, Shuffle};
use tieflow_report::{Axis, Cell, Chart, Document, Table};

pub use super::forecasts::{add_forecasts, add_prediction};
use super::run::{Daily, Outcome, Whole};
use crate::notes::add_notes;

/// A window's name and results.
pub type Named<'a> = (String, &'a Outcome);

/// Days are set side by side this many to a table.
const DAYS_TO_A_TABLE: usize = 7;

type Row = (&'static str, &'static str, fn(&Measures) -> Cell);

fn real(value: Option<f64>) -> Cell {
    Cell::number(value, 4)
}

const ROWS: [Row; 29] = [
    ("contacts", "distinct contacts", |m| m.contacts.into()),
    ("self_contacts_dropped", "rows of a person with themselves", |m| {
        m.self_contacts_dropped.into()
    }),
    ("repeats_dropped", "rows that repeat a contact", |m| m.repeats_dropped.into()),
    ("nodes", "people", |m| m.nodes.into()),
    ("records", "unbroken runs of contact", |m| m.records.into()),
    ("edges", "pairs with a record", |m| m.edges.into()),
    ("circle_links", "links from one partner to the next", |m| {
        (m.links.circle_links as usize).into()
    }),
    ("self_circle_links", "those to the same partner", |m| {
        (m.links.self_circle_links as usize).into()
    }),
    ("circle_pairs", "pairs with a circle link", |m| m.links.circle_pairs.into()),
    ("h1_mean", "entropy of the partner, bits", |m| real(m.links.h1_mean)),
    ("h2_mean", "the same, given the last partner", |m| real(m.links.h2_mean)),
    ("scr_mean", "self circle rate", |m| real(m.links.scr_mean)),
    ("m0", "that rate over 1 / degree", |m| real(m.links.m0)),
    ("m0_distinct", "the same, of distinct links", |m| real(m.links.m0_distinct)),
    ("rho_wl_wcl", "correlation of W_L (records) with W_CL (circle links)", |m| {
        real(m.links.rho_wl_wcl)
    }),
    ("rho_ccl_wl", "CC_L with W_L", |m| real(m.rho_ccl_wl)),
    ("rho_ccl_wcl", "CC_L with W_CL", |m| real(m.rho_ccl_wcl)),
    ("rho_betweenness_wcl", "betweenness with W_CL", |m| real(m.rho_betweenness_wcl)),
    ("ego_precision", "of circle links as edges, by ego", |m| real(m.ego_precision)),
    ("ego_recall", "of circle links as edges, by ego", |m| real(m.ego_recall)),
    ("global_precision", "the same, over all pairs", |m| real(m.links.global_precision)),
    ("global_recall", "the same, over all pairs", |m| real(m.links.global_recall)),
    ("cr_mean", "circle rate", |m| real(m.cr_mean)),
    ("cc_mean", "clustering", |m| real(m.cc_mean)),
    ("wcc_mean", "weighted clustering", |m| real(m.wcc_mean)),
    ("t_cr_cc", "circle rate above clustering", |m| real(m.t_cr_cc)),
    ("p_cr_cc", "its one-sided p", |m| m.p_cr_cc.map_or(Cell::Blank, Cell::Probability)),
    ("t_cr_wcc", "above weighted clustering", |m| real(m.t_cr_wcc)),
    ("p_cr_wcc", "its one-sided p", |m| m.p_cr_wcc.map_or(Cell::Blank, Cell::Probability)),
];

/// One window, with its charts.
pub fn window(Whole { outcome, notes }: &Whole) -> Document {
    let mut document = windows(&[("all contacts".into(), outcome)], notes);
    outcome.plots.add_to(&mut document, "Contacts");
    document
}

/// Days side by side.
pub fn daily(daily: &Daily) -> Document {
    let named: Vec<_> =
        daily.days.iter().map(|day| (format!("day {}", day.day), &day.outcome)).collect();
    let mut document = windows(&named, &daily.notes);
    let mut table = Table::new("Days", ["day", "from", "to"]);
    daily.days.iter().for_each(|day| {
        table.row([day.day.into(), Cell::number(day.from, 0), Cell::number(day.to, 0)])
    });
    document.table(table);
    add_forecasts(&mut document, "Contacts", &daily.forecasts);
    daily.prediction.iter().for_each(|found| add_prediction(&mut document, "Contacts", found));
    document
}

fn windows(named: &[Named], notes: &[String]) -> Document {
    let mut document = Document::new("Circle links");
    if let Some((_, first)) = named.first() {
        let rule = first.measures.ties.name();
        document.paragraph(format!(
            "Tie rule: {rule}. A record is broken by a pause of more than {}, in the unit of the times.",
            first.step
        ));
    }
    add_notes(&mut document, notes);
    for some in named.chunks(DAYS_TO_A_TABLE) {
        add_measures(&mut document, some);
    }
    add_baselines(&mut document, named);
    add_null_tests(&mut document, named);
    named.iter().for_each(|named| add_sensors(&mut document, named));
    document
}

/// Adds the paper's measures, with a column for each window.
pub fn add_measures(document: &mut Document, named: &[Named]) {
    let header =
        ["measure", "meaning"].into_iter().chain(named.iter().map(|(name, _)| name.as_str()));
    let mut table = Table::new("Measures", header);
    for (key, meaning, cell) in ROWS {
        table.row(
            [key.into(), meaning.into()]
                .into_iter()
                .chain(named.iter().map(|(_, outcome)| cell(&outcome.measures))),
        );
    }
    document.table(table.with_note("A blank is undefined."));
    for (name, Outcome { measures: Measures { betweenness_sources, nodes, .. }, .. }) in named {
        if betweenness_sources < nodes {
            document.warning(format!(
                "Betweenness ({name}) is estimated from {betweenness_sources} of {nodes} sources. The noise pulls its correlation towards zero."
            ));
        }
    }
}

/// Adds each predictor's AUC.
pub fn add_baselines(document: &mut Document, named: &[Named]) {
    let header = ["window", "W_CL", "common neighbours", "Adamic-Adar", "resource allocation"];
    let mut table = Table::new("Baselines", header)
        .with_note("AUC for telling a window's edges from its other pairs.");
    for (name, b) in
        named.iter().filter_map(|(name, outcome)| Some((name, outcome.baselines.as_ref()?)))
    {
        let aucs =
            [b.auc_wcl, b.auc_common_neighbours, b.auc_adamic_adar, b.auc_resource_allocation];
        table
            .row(std::iter::once(name.as_str().into()).chain(aucs.map(|auc| Cell::number(auc, 3))));
    }
    document.table(table);
}

/// Adds the permutation tests.
pub fn add_null_tests(document: &mut Document, named: &[Named]) {
    let header = ["window", "shuffled", "measure", "observed", "null mean", "2.5%", "97.5%", "p"];
    let mut table = Table::new("Null models", header).with_note("Two-sided permutation p-values.");
    for (name, test) in named
        .iter()
        .flat_map(|(name, outcome)| outcome.null_tests.iter().map(move |test| (name, test)))
    {
        let shuffled = if test.shuffle == Shuffle::Partners { "partners" } else { "times" };
        let numbers =
            [test.observed, test.mean, test.interval.map(|i| i[0]), test.interval.map(|i| i[1])];
        let cells = [name, shuffled, test.measure]
            .map(Cell::from)
            .into_iter()
            .chain(numbers.map(|x| Cell::number(x, 3)));
        table.row(cells.chain(test.p.map(Cell::Probability)));
    }
    document.table(table);
}

fn add_sensors(document: &mut Document, named: &Named) {
    let mut table = Table::new(
        format!("Sensors, {}", named.0),
        ["sensors", "share", "linked", "observed", "either", "precision"],
    );
    for point in &named.1.sensor_curve {
        let shares = [point.share, point.linked, point.observed, point.either]
            .map(|share| Cell::number(share, 3));
        table.row(
            std::iter::once(point.sensors.into())
                .chain(shares)
                .chain([Cell::number(point.precision, 3)]),
        );
    }
    document.table(table.with_note(
        "Expected shares of the edges, for egos drawn at random: those that get a circle link from \
         an ego (linked), and those that have an ego at one end (observed).",
    ));
    add_sensor_chart(document, named);
}

/// Adds the curve of edges recovered against the share of sensors.
pub fn add_sensor_chart(document: &mut Document, (name, outcome): &Named) {
    let curve = |y: fn(&tieflow_circle::SensorPoint) -> f64| {
        outcome.sensor_curve.iter().map(move |point| (point.share, y(point)))
    };
    let chart =
        Chart::new(Axis::Linear, "share of people with a sensor", "share of edges recovered");
    let chart = chart
        .line("linked", curve(|p| p.linked))
        .line("observed", curve(|p| p.observed))
        .line("either", curve(|p| p.either));
    document.figure(chart.figure(format!("{name}: edges recovered by few sensors")));
}
