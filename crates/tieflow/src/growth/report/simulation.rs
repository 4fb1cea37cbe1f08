//! A grown network beside others.

use tieflow_growth::{Adjustment, Parameters, Resemblance, Structure};
use tieflow_report::{Axis, Cell, Chart, Document, Table, Vertical};

use super::activity::add_misfit;
use super::mixture;
use super::nodes::{distribution_chart, shares};
use crate::growth::Simulation;
use crate::notes::add_notes;

/// The report of a simulation.
pub fn simulation(simulation: &Simulation) -> Document {
    let Simulation { parameters, nodes, edges, .. } = simulation;
    let mut document = Document::new("A network grown by microscopic evolution");
    let model = parameters.map_or("the adaptive model".into(), |own| {
        format!("the paper's model with {}, so that gamma is {:.2}", in_words(&own), own.gamma())
    });
    document.paragraph(format!("{nodes} nodes and {edges} edges, from {model}."));
    add_notes(&mut document, &simulation.notes);
    simulation.joint.iter().for_each(|joint| add_misfit(&mut document, joint));
    simulation
        .comparison
        .iter()
        .for_each(|resemblance| add_resemblance(&mut document, resemblance));
    if let Some(Adjustment { closing_factor, unadjusted_clustering }) = simulation.adjustment {
        document.paragraph(format!(
            "The fitted mixture gave a clustering of {unadjusted_clustering:.3}. To come nearer to that observed, \
             its odds of closing a triangle were multiplied by {closing_factor:.2}."
        ));
    }
    simulation.mixture.iter().for_each(|own| mixture::add(&mut document, own));
    document
}

pub(super) fn in_words(Parameters { lambda, alpha, beta }: &Parameters) -> String {
    format!("lambda {lambda:.2e}, alpha {alpha:.3} and beta {beta:.2e}")
}

/// Adds the networks' degrees, clustering and distances.
pub fn add_resemblance(document: &mut Document, resemblance: &Resemblance) {
    let real = resemblance.observed.as_ref();
    let named = [
        ("observed", real),
        ("model", Some(&resemblance.model)),
        ("preferential", Some(&resemblance.preferential)),
    ];
    let networks: Vec<_> =
        named.into_iter().filter_map(|(name, network)| Some((name, network?))).collect();

    let header = [
        "network",
        "nodes",
        "edges",
        "only receive",
        "largest degree",
        "exponent",
        "KS from observed",
        "clustering",
        "mean distance",
    ];
    let mut table = Table::new("The final networks", header);
    for &(name, network) in &networks {
        table.row([
            name.into(),
            network.nodes.into(),
            network.edges.into(),
            network.only_receive.into(),
            network.largest_degree.into(),
            Cell::number(network.power_law.ok().map(|law| law.gamma), 2),
            Cell::number(real.map(|real| real.degree_distance(network)), 3),
            Cell::number(network.clustering, 3),
            Cell::number(network.mean_distance, 2),
        ]);
    }
    document.table(table.without_blank_columns().with_note(format!(
        "Clustering is the mean over nodes of degree 2 or more. Distances are from {} nodes.",
        resemblance.model.distance_sources
    )));

    let mut add = |chart: Chart, caption: &str, curve: fn(&Structure) -> Vec<(f64, f64)>| {
        document.figure(
            networks
                .iter()
                .fold(chart, |chart, (name, network)| chart.line(name, curve(network)))
                .figure(caption),
        );
    };
    add(distribution_chart("degree (edges)"), "Degrees of the final networks", |network| {
        shares(&network.degree_distribution).collect()
    });
    let clustering = Chart::new(Axis::Logarithmic, "degree (edges)", "mean clustering")
        .vertical(Vertical::Logarithmic);
    add(clustering, "Clustering by degree", |network| network.clustering_by_degree.clone());
    add(
        Chart::new(Axis::Linear, "distance (hops)", "share of joined pairs"),
        "Distances",
        |network| (1..).map(f64::from).zip(network.distances.iter().copied()).collect(),
    );
}
