//! Each actor's friendliness, and who shares a context with whom.

use tieflow_dcfm::{Fit, MAX_RHAT};
use tieflow_graph::Setting;
use tieflow_report::{Cell, Document, Heatmap, Table};

use super::fit::{POSTERIOR_COLUMNS, cells};

/// The picture shows at most this many actors.
const MOST_PICTURED: usize = 60;

/// Adds the `most` friendliest actors, and a picture of shared contexts.
pub fn add_actors(report: &mut Document, fit: &Fit, most: usize) {
    let unconverged = fit.actors.iter().filter(|actor| !actor.friendliness.has_converged()).count();
    if unconverged > 0 {
        report.paragraph(format!(
            "For {unconverged} of the {} actors, friendliness has an R-hat of {MAX_RHAT} or more, so \
             their estimates are rough. A larger {:#} runs the chains for longer.",
            fit.actors.len(),
            Setting::named("ess")
        ));
    }
    let mut order: Vec<_> = (0..fit.actors.len()).collect();
    let friendliness = |&actor: &usize| fit.actors[actor].friendliness.mean;
    order.sort_by(|a, b| friendliness(b).total_cmp(&friendliness(a)));

    let header = ["actor", "arrival"].into_iter().chain(POSTERIOR_COLUMNS);
    let rest = super::omission("friendliest", most, order.len());
    let mut table = Table::new("Friendliness", header.chain(["most with", "share"])).with_note(format!(
        "The last columns say who most often shares the actor's context, and in what share of their \
         common steps. By chance that is {:.2}.{rest}",
        1.0 / fit.model.contexts as f64
    ));
    for actor in order.iter().take(most).map(|&actor| &fit.actors[actor]) {
        let closest = actor.companions.iter().take(1);
        let closest =
            closest.flat_map(|other| [other.id.as_str().into(), Cell::number(other.share, 2)]);
        let who = [actor.id.as_str().into(), actor.arrival.into()];
        table.row(who.into_iter().chain(cells(&actor.friendliness)).chain(closest));
    }
    report.table(table);
    if !fit.shared_context.is_empty() {
        order.truncate(MOST_PICTURED);
        add_shared_contexts(report, fit, order);
    }
}

fn add_shared_contexts(report: &mut Document, fit: &Fit, mut rest: Vec<usize>) {
    // Each actor is followed by the closest of those left, which brings groups together.
    let (mut order, share) = (vec![rest.remove(0)], &fit.shared_context);
    while let Some(place) = (0..rest.len()).max_by(|&a, &b| {
        let closeness =
            |k: usize| order.iter().rev().take(3).map(|&i| share[[i, rest[k]]]).sum::<f64>();
        closeness(a).total_cmp(&closeness(b))
    }) {
        order.push(rest.remove(place));
    }
    let ids: Vec<_> = order.iter().map(|&actor| fit.actors[actor].id.clone()).collect();
    let side = ("actors, with companions side by side".to_owned(), ids);
    let values = order.iter().flat_map(|&a| order.iter().map(move |&b| share[[a, b]])).collect();
    let picture =
        Heatmap { rows: side.clone(), columns: side, legend: "share of steps".into(), values };
    report.figure(picture.figure(format!(
        "Shared contexts. The share of steps that two actors spend in one context, among the {} friendliest",
        order.len()
    )));
}
