//! Who is in which context, and who moved when.

use std::collections::BTreeMap;

use tieflow_dcfm::{Actor, Fit, SURE};
use tieflow_report::{Axis, Cell, Chart, Document, Table};
use tieflow_stats::mean;

/// A context's row names this many of its members.
const MEMBERS_NAMED: usize = 5;

/// Adds the `most` largest contexts beside Louvain's groups, and as many moves.
pub fn add_groups(report: &mut Document, fit: &Fit, most: usize) {
    let mut contexts = BTreeMap::<usize, Vec<&Actor>>::new();
    for actor in &fit.actors {
        actor.context.into_iter().for_each(|own| contexts.entry(own).or_default().push(actor));
    }
    let agreement = fit.louvain.agreement.map_or(String::new(), |index| {
        format!(
            " Their adjusted Rand index with the contexts is {index:.2}, where 1 is the same division \
             and 0 is chance."
        )
    });
    report.paragraph(format!(
        "Louvain's method, on the links of all steps together, finds {} groups.{agreement}",
        fit.louvain.groups
    ));
    if fit.likeliest_context.is_empty() {
        report.paragraph("The fit was interrupted before the actors were placed in contexts.");
        return;
    }
    if !fit.converged {
        report.warning("The fit has not converged, so these contexts and moves may be wrong.");
    }
    let unplaced = fit.actors.iter().filter(|actor| actor.context.is_none()).count();
    if unplaced > 0 {
        report.paragraph(format!(
            "{unplaced} of the {} actors are never in any one context more likely than not.",
            fit.actors.len()
        ));
    }
    if !contexts.is_empty() {
        add_contexts(report, contexts, most);
    }
    add_moves(report, fit, most);
}

fn add_contexts(report: &mut Document, contexts: BTreeMap<usize, Vec<&Actor>>, most: usize) {
    let header = ["context", "members", "time there", "Louvain group", "in both", "such as"];
    let mut table = Table::new("Contexts", header).with_note(format!(
        "An actor is a member of the context that it is most often in. Time there is the members' mean \
         share of steps in it, more likely than not. The Louvain group is the one with most of them.{}",
        super::omission("largest", most, contexts.len())
    ));
    for (context, mut members) in contexts.into_iter().take(most) {
        let mut groups: Vec<_> = members.iter().filter_map(|actor| actor.louvain).collect();
        groups.sort_unstable();
        let group = groups.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
        let [group, both] =
            group.map_or([Cell::Blank, Cell::Blank], |run| [run[0].into(), run.len().into()]);
        members.sort_by(|a, b| b.friendliness.mean.total_cmp(&a.friendliness.mean));
        let names: Vec<_> = members.iter().take(MEMBERS_NAMED).map(|actor| &actor.id[..]).collect();
        let share = Cell::number(mean(members.iter().filter_map(|actor| actor.context_share)), 2);
        table.row([
            context.into(),
            members.len().into(),
            share,
            group,
            both,
            names.join(", ").into(),
        ]);
    }
    report.table(table);
}

fn add_moves(report: &mut Document, fit: &Fit, most: usize) {
    let rule = format!(
        "A move is from a context with a probability of {SURE} or more to another that has it."
    );
    if fit.moves.is_empty() {
        report.paragraph(match fit.interrupted {
            true => "The fit was interrupted, so moves may have been missed.".into(),
            false => format!("Nobody is seen to move. {rule}"),
        });
        return;
    }
    let header = ["actor", "from", "to", "step", "which begins", "earliest", "latest"];
    let mut table = Table::new("Moves", header).with_note(format!(
        "{rule} The step is the likeliest. From the earliest step the old context is in doubt, and by the \
         latest the new one is not.{}",
        super::omission("first", most, fit.moves.len())
    ));
    for own in fit.moves.iter().take(most) {
        let who = [own.id.as_str().into(), own.origin.into(), own.destination.into()];
        let time = own.date.clone().or(own.time.map(|time| time.to_string()));
        let time = time.map_or(Cell::Blank, Cell::from);
        table.row(who.into_iter().chain([
            own.step.into(),
            time,
            own.earliest.into(),
            own.latest.into(),
        ]));
    }
    report.table(table.without_blank_columns());
    let by_step = fit.moves.chunk_by(|a, b| a.step == b.step);
    let points = by_step.map(|moves| (moves[0].step as f64, moves.len() as f64));
    let chart = Chart::new(Axis::Linear, "step", "moves").points("moves", points);
    report.figure(chart.figure("Moves by step. The actors who changed context, in steps with any"));
}
