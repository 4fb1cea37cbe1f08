//! Hops, triangle closing and mixtures.

use tieflow_growth::{CLOSING_RULES, Closing, HopCounts, Locality, Mixtures, Sample};
use tieflow_report::{Axis, Cell, Chart, Document, Heatmap, Table, Vertical};

use super::models::{estimate, ranked};

/// Longer distances share a row of the table.
const MOST_HOPS: u32 = 7;

fn add_sample(document: &mut Document, part: &str, sample: Option<Sample>) {
    if let Some(Sample { edges, of }) = sample {
        document.warning(format!(
            "{part} scored on a random sample of {edges} of the {of} edges between existing nodes. \
             The standard errors are those of the sample."
        ));
    }
}

pub(super) fn add_hops(document: &mut Document, locality: &Locality) {
    let (observed, null) = (&locality.hops, &locality.hops_null);
    if observed.between_existing() == 0 {
        return document.paragraph("Hops are not estimable: every edge brought a new node.");
    }
    add_sample(document, "Hops are", locality.hops_sample);
    let header = ["hops", "edges", "share", "s.e.", "share by degree", "its s.e."];
    let mut table = Table::new("Hops between an edge's ends, just before it", header);
    let mut row = |name: String, count: &dyn Fn(&HopCounts) -> usize| {
        let shares = [observed, null].into_iter().filter_map(|hops| hops.share(count(hops)));
        if count(observed) + count(null) > 0 {
            let shares =
                shares.flat_map(|(share, se)| [share, se].map(|value| Cell::number(value, 3)));
            table.row([name.into(), count(observed).into()].into_iter().chain(shares));
        }
    };
    (2..MOST_HOPS).for_each(|distance| row(distance.to_string(), &|hops| hops.at(distance)));
    row(format!("{MOST_HOPS} or more"), &|hops| {
        hops.by_distance.range(MOST_HOPS..).map(|(_, edges)| edges).sum()
    });
    row("no path".into(), &|hops| hops.unreachable);
    document.table(table.with_note(format!(
        "Another {} edges brought a new node. “By degree” redraws each target among the source's non-neighbours.",
        observed.new_node
    )));

    let shares = |hops: &HopCounts| -> Vec<_> {
        hops.by_distance
            .iter()
            .filter_map(|(&distance, &edges)| Some((distance.into(), hops.share(edges)?.0)))
            .collect()
    };
    let chart = Chart::new(Axis::Linear, "hops", "share of edges").vertical(Vertical::Logarithmic);
    document.figure(
        chart
            .points("observed", shares(observed))
            .line("by degree", shares(null))
            .figure("Hops that new edges span. Only those between existing nodes count"),
    );
}

pub(super) fn add_closing(document: &mut Document, closing: &Closing) {
    let Closing { scored_edges, held_out_edges, baseline_loglik, models, .. } = closing;
    add_sample(document, "Closing is", closing.sample);
    let title = "Closing models";
    let table = ranked(
        title,
        &closing.ranking,
        &["tau1", "s.e. 1", "tau2", "s.e. 2", "gain", "s.e."],
        |name| {
            let model = &models[name];
            let gain =
                [model.gain_per_edge, model.gain_per_edge_se].map(|value| Cell::number(value, 3));
            (
                [estimate(&model.fit, "tau1"), estimate(&model.fit, "tau2"), gain].concat(),
                &model.fit,
            )
        },
    );
    document.table(table.with_note(format!(
        "The gain is the loglik per edge above that of a uniform choice among the nodes two hops away \
         ({baseline_loglik:.1} in all).\nOf {scored_edges} edges that span two hops, the last {held_out_edges} are also held out of a fit and scored."
    )));

    let names = || CLOSING_RULES.iter().map(|rule| rule.name.to_owned()).collect();
    let heatmap = Heatmap {
        rows: ("first step".into(), names()),
        columns: ("second step".into(), names()),
        legend: "gain (log-likelihood per edge)".into(),
        values: models.values().map(|model| model.gain_per_edge).collect(),
    };
    document.figure(heatmap.figure("Closing models. Log-likelihood per edge above the baseline"));
    add_mixtures(document, &closing.mixtures);
}

fn add_mixtures(document: &mut Document, mixtures: &Mixtures) {
    let title = "Mixtures";
    let table =
        ranked(title, &mixtures.ranking, &["uniform", "degree", "closing", "s.e."], |name| {
            let fit = &mixtures.models[name];
            let share =
                |k: usize| Cell::number(fit.parameters.get(k).and_then(|part| part.estimate), 3);
            let se = Cell::number(fit.parameters.last().and_then(|part| part.se), 3);
            (vec![share(0), share(1), share(2), se], fit)
        });
    document.table(table.with_note(
        format!("Each part's share, with the standard error of the last, of {} edges between existing nodes whose source \
         had someone two hops away.\nLog-likelihoods compare only within a table.", mixtures.scored_edges)
    ));
}
