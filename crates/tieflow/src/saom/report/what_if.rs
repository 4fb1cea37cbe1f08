//! The report of a scenario.

use tieflow_report::{Cell, Document, Interval, Table};
use tieflow_saom::{
    ChangedActors, ChangedParameter, OutcomeActors, OutcomeMeasure, ScenarioOutcome, WhatIf,
};

use super::{add_simulated, decimals, some_of};

/// The changed actors are listed for at most this many periods, and this many in each.
const MOST_LISTED: usize = 12;

/// The changes, and each outcome with them and without.
pub fn what_if(found: &WhatIf) -> Document {
    let mut document = Document::new("What if");
    add_changes(&mut document, found);
    let header =
        ["variable", "outcome", "actors", "baseline", "scenario", "difference", "from", "to"];
    let mut table = Table::new("Outcomes at the end of a period", header);
    let errors = found.outcomes.iter().map(|own| decimals(Some(own.difference.se)));
    // A difference that is the same in every run has only a rounding error.
    let digits = errors.filter(|&digits| digits <= 8).max().unwrap_or(3);
    for own in &found.outcomes {
        let [from, to] = own.difference.interval;
        let numbers =
            [own.baseline.estimate, own.scenario.estimate, own.difference.estimate, from, to];
        let names = [own.variable.as_str().into(), measure(own).into(), actors(own.actors).into()];
        table.row(names.into_iter().chain(numbers.map(|value| Cell::number(value, digits))));
    }
    let intervals = match found.draws {
        0 => "only the error of the simulations".into(),
        draws => format!("the uncertainty of the estimates, from {draws} draws"),
    };
    document.table(table.with_note(format!(
        "Means over the periods, each simulated from its observed start.\nThe 95% interval of a difference has {intervals}."
    )));
    for outcomes in found.outcomes.chunk_by(|a, b| a.variable == b.variable) {
        // The figure has one scale, and the scores that were set would hide the others' on it.
        let is_shown = |own: &&ScenarioOutcome| match own.measure {
            OutcomeMeasure::Moran => false,
            OutcomeMeasure::Mean => own.actors != OutcomeActors::Changed,
            _ => true,
        };
        let rows = outcomes.iter().filter(is_shown).map(|own| Interval {
            label: format!("{}, {}", measure(own), actors(own.actors)),
            estimate: own.difference.estimate,
            bounds: own.difference.interval,
        });
        let variable = &outcomes[0].variable;
        document.figure(Interval::forest(
            rows.collect(),
            None,
            &format!("difference in {variable}, with its 95% interval"),
            format!(
                "Differences in {variable}. The scenario less the baseline, at the end of a period"
            ),
        ));
    }
    add_simulated(&mut document, &found.simulated);
    document
}

fn add_changes(document: &mut Document, found: &WhatIf) {
    let whom = if found.periods.iter().any(|own| own.actors.is_some()) {
        "the actors below"
    } else {
        "all"
    };
    let when = if found.held { "throughout" } else { "at the start of" };
    let which = match &found.periods[..] {
        [only] => format!("period {}", only.period),
        _ => "each period".into(),
    };
    if !found.changes.is_empty() {
        document.paragraph(format!("For {whom}, {when} {which}: {}.", found.changes.join("; ")));
    }
    let mut table = Table::new("Changed parameters", ["variable", "effect", "fit", "scenario"]);
    for ChangedParameter { parameter, estimate, value } in &found.parameters {
        let numbers = [estimate, value].map(|&own| Cell::number(own, 3));
        table.row(super::parameter_cells(parameter).into_iter().chain(numbers));
    }
    document.table(table);
    let mut table = Table::new("Changed actors", ["group", "period", "number", "actors"]);
    let periods =
        found.periods.iter().filter(|own| own.actors.as_ref().is_some_and(|ids| !ids.is_empty()));
    for ChangedActors { period, group, actors } in periods.clone().take(MOST_LISTED) {
        let (group, ids) = (
            group.as_deref().map_or(Cell::Blank, Cell::from),
            actors.as_deref().unwrap_or_default(),
        );
        table.row([
            group,
            (*period).into(),
            ids.len().into(),
            some_of(ids, MOST_LISTED, "; ").into(),
        ]);
    }
    let table = table.without_blank_columns();
    document.table(match periods.count().saturating_sub(MOST_LISTED) {
        0 => table,
        more => table.with_note(format!("The JSON has {more} more periods.")),
    });
}

fn measure(outcome: &ScenarioOutcome) -> String {
    match outcome.measure {
        OutcomeMeasure::Mean => "mean".into(),
        OutcomeMeasure::Outdegree => "outdegree".into(),
        OutcomeMeasure::Indegree => "indegree".into(),
        OutcomeMeasure::MutualDegree => "mutual ties".into(),
        OutcomeMeasure::Moran => {
            format!("Moran's I on {}", outcome.network.as_deref().unwrap_or_default())
        }
    }
}

fn actors(actors: OutcomeActors) -> &'static str {
    match actors {
        OutcomeActors::Others => "the rest",
        OutcomeActors::Changed => "changed",
        OutcomeActors::All => "all",
    }
}
