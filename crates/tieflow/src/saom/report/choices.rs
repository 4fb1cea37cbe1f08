//! The report of actors' choices.

use tieflow_graph::Setting;
use tieflow_report::{Bars, Cell, Document, Interval, Table};
use tieflow_saom::{ActorChoices, ActorOption, ChoicesAtWaves, Drift, MarginalEffect, Move};

use super::{add_remarks, decimals, parameter_cells, some_of};

/// Options are shown only if there are at most this many decisions, and then the likeliest few.
const MOST_DECISIONS: usize = 24;
const MOST_OPTIONS: usize = 12;

/// Marginal effects, the entropy measure, the sizes of effects, and the options of a few actors.
pub fn choices(found: &ChoicesAtWaves) -> Document {
    let mut document = Document::new("Actors' choices");
    if found.choices.len() <= MOST_DECISIONS {
        found.choices.iter().for_each(|own| add_options(&mut document, own));
    }
    let whose = match &found.actors[..] {
        [] => String::new(),
        [only] => format!(", for actor {only} alone"),
        several => format!(", for the actors {} alone", some_of(several, 5, "; ")),
    };
    let when = found.period.map_or(String::new(), |period| format!(", in period {period}"));
    add_marginal_effects(&mut document, &found.marginal_effects, &(whose.clone() + &when));

    let mut table = Table::new(
        format!("Explained variation{whose}"),
        ["variable", "period", "actors", "entropy R²"],
    );
    for own in &found.entropy {
        let r_squared = Cell::number(own.r_squared, 3);
        table.row([own.variable.as_str().into(), own.period.into(), own.actors.into(), r_squared]);
    }
    document.table(table.with_note(
        "At the start of each period: 0 if an actor's options are equally likely, and 1 if one is certain.",
    ));
    let mut table = Table::new(
        format!("Sizes of effects{whose}"),
        ["variable", "effect", "period", "importance", "sigma"],
    );
    for own in &found.effect_sizes {
        let numbers = [own.importance, Some(own.sigma)].map(|value| Cell::number(value, 3));
        table.row(
            parameter_cells(&own.parameter).into_iter().chain([own.period.into()]).chain(numbers),
        );
    }
    document.table(table.with_note(
        "A variable's importances sum to 1. Sigma is the change statistic's s.d. over an actor's options.",
    ));
    add_drifts(&mut document, &found.drifts);
    if found.choices.len().max(found.drifts.len()) > MOST_DECISIONS {
        let actor = Setting::named("actor");
        document.paragraph(format!(
            "Single actors are in the JSON. Name a few with {actor:#} to see them here."
        ));
    }
    add_remarks(&mut document, &found.notes, &found.constraints);
    document
}

/// `scope` says whose they are, unless they are of all actors in all periods.
fn add_marginal_effects(document: &mut Document, effects: &[MarginalEffect], scope: &str) {
    let header = ["variable", "effect", "estimate", "s.e.", "from", "to"];
    let mut table =
        Table::new(format!("Average marginal effects on the probability of a tie{scope}"), header);
    let digits = effects.iter().map(|own| decimals(own.se.or(Some(own.estimate.abs())))).max();
    let digits = digits.unwrap_or_default().min(10);
    for own in effects {
        let [from, to] = own.interval.map_or([None; 2], |ends| ends.map(Some));
        let numbers =
            [Some(own.estimate), own.se, from, to].map(|value| Cell::number(value, digits));
        table.row(parameter_cells(&own.parameter).into_iter().chain(numbers));
    }
    document.table(table.without_blank_columns().with_note(
        "Of one more unit of the change statistic, at one opportunity of ego's, with 95% intervals.",
    ));
    for effects in effects.chunk_by(|a, b| a.parameter.variable() == b.parameter.variable()) {
        let rows = effects.iter().map(|own| Interval {
            label: own.parameter.title(),
            estimate: 100.0 * own.estimate,
            bounds: own.interval.unwrap_or([own.estimate; 2]).map(|end| 100.0 * end),
        });
        document.figure(Interval::forest(
            rows.collect(),
            None,
            "change in the probability (percentage points)",
            format!(
                "Marginal effects in {}{scope}. Each is the average change in the probability of a tie from one more unit of the effect at one opportunity, with its 95% interval",
                effects[0].parameter.variable()
            ),
        ));
    }
}

fn name(option: &ActorOption) -> String {
    match &option.option {
        Some(Move::Alter(id)) if option.tied == Some(true) => format!("drop {id}"),
        Some(Move::Alter(id)) => format!("add {id}"),
        Some(Move::Step(..0)) => "step down".into(),
        Some(Move::Step(_)) => "step up".into(),
        None => "no change".into(),
    }
}

fn add_options(document: &mut Document, choices: &ActorChoices) {
    let ActorChoices { variable, period, actor, options, .. } = choices;
    let mut likeliest: Vec<_> = options.iter().collect();
    if options.len() > 3 {
        likeliest.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    }
    let (shown, rest) = likeliest.split_at(MOST_OPTIONS.min(options.len()));
    let effects =
        options.iter().take(1).flat_map(|own| own.changes.effects.iter().map(String::as_str));
    let title = format!("Options of {actor} in {variable}, period {period}");
    let mut table = Table::new(&title, ["option", "probability"].into_iter().chain(effects));
    for option in shown {
        let changes = option.changes.values.iter().map(|&value| Cell::number(value, 2));
        table.row(
            [name(option).into(), Cell::number(option.probability, 3)].into_iter().chain(changes),
        );
    }
    let probability: f64 = rest.iter().map(|own| own.probability).sum();
    if !rest.is_empty() {
        table.row([format!("{} others", rest.len()).into(), Cell::number(probability, 3)]);
    }
    document.table(table);
    let rows = shown.iter().map(|own| (name(own), vec![own.probability.into()]));
    let bars = Bars { series: Vec::new(), rows: rows.collect(), x_label: "probability".into() };
    let others = match rest.len() {
        0 => String::new(),
        count => format!("; the {count} others have {probability:.2} together"),
    };
    document.figure(bars.figure(format!("{title}. The probabilities at one opportunity{others}")));
}

fn add_drifts(document: &mut Document, drifts: &[Drift]) {
    let header = ["variable", "period", "actor", "value", "drift", "diffusion"];
    let mut table = Table::new("Drifts of continuous behaviours", header);
    for own in drifts.iter().filter(|_| drifts.len() <= MOST_DECISIONS) {
        let numbers =
            [own.value, own.drift, own.diffusion].map(|value| Cell::significant(value, 4));
        let names = [own.variable.as_str().into(), own.period.into(), own.actor.as_str().into()];
        table.row(names.into_iter().chain(numbers));
    }
    document.table(table.with_note(
        "In a short share h of the period, a value changes by h drift, with a s.d. of sqrt(h) diffusion.",
    ));
}
