//! Attachment by each node's fitness.

use tieflow_growth::{Attachment, Fitness, ModelFit};
use tieflow_report::{Cell, Document, Table};

use super::models::estimate;

pub(super) fn add(document: &mut Document, fitness: &Fitness, attachment: Option<&Attachment>) {
    let header =
        ["weight", "tau", "s.e.", "variance", "its s.e.", "loglik", "held out", "not estimable"];
    let mut table = Table::new("Attachment with and without fitness", header);
    let mut row = |name: &str, fit: &ModelFit| {
        let merits = [
            Cell::number(fit.loglik, 1),
            Cell::number(fit.held_out_loglik, 1),
            fit.not_estimable.map_or(Cell::Blank, |reason| reason.to_string().into()),
        ];
        let estimates = ["tau", "variance"].into_iter().flat_map(|name| estimate(fit, name));
        table.row([name.into()].into_iter().chain(estimates).chain(merits));
    };
    row("fitness * degree^tau", &fitness.fit);
    if let Some(plain) = attachment.and_then(|attachment| attachment.models.get("D")) {
        row("degree^tau", &plain.fit);
    }
    document.table(table.without_blank_columns().with_note(
        "Each node's fitness is constant, and has a gamma law with mean 1 and this variance.",
    ));

    // On the boundary, the nodes do not differ.
    if fitness.fit.not_estimable.is_none() && !fitness.nodes.is_empty() {
        let mut table =
            Table::new("The fittest nodes", ["node", "fitness", "s.d.", "times chosen"]);
        for node in &fitness.nodes {
            let [mean, sd] = [node.fitness, node.sd].map(|value| Cell::number(value, 2));
            table.row([node.id.as_str().into(), mean, sd, (node.chosen as usize).into()]);
        }
        document.table(table);
    }
}
