//! The catalogue of effects as a report.

use tieflow_report::{Cell, Document, Table};
use tieflow_saom::{Cost, Dependence, Entry, Kind};

/// How to read the tables of effects.
pub const EFFECTS_LEGEND: &[&str] = &[
    "x is the network, with outdegree x_i+, indegree x_+j and reciprocal degree r_i. y is the \
     other NETWORK of a network's effect; for a behaviour, x is the NETWORK named. z is the \
     behaviour, v an ATTRIBUTE (a covariate or behaviour) and w a DYADIC covariate, all centred.",
    "[A] is 1 if A holds, and otherwise 0. sim(a, b) is 1 - |a - b| / range, less its mean over \
     all pairs. g(c) is e^a (1 - (1 - e^-a)^c), with a = p / 100. An average over no ties is 0.",
    "An elementary effect counts only what a tie itself adds, and not what it does to the actor's \
     other ties.",
    "An effect applies to directed (D), undirected (U) or two-mode (T) networks, or to behaviours \
     (B). On a continuous behaviour (C) an effect is a term of the drift.",
    "Two or three effects can interact if all but one are of type ego or, in a network, if all \
     are of type ego or dyadic.",
    "Effects of type rate are listed under `rate`, and multiply the actor's rate by exp(parameter \
     times statistic). A network's own degree needs no NETWORK. Those of type gmm are \
     statistics without a parameter, listed under `gmm`.",
    "The cost says how a simulation's time grows with the actors, at the same degrees: in \
     proportion (linear); also with the number of classes of alters who are alike in what the \
     effect sees of them (classes); or with the square (quadratic). A DYADIC covariate is taken \
     to list few pairs.",
    "An effect's source is the manual of RSiena 1.6.5, unless a paper follows its name.",
];

/// These effects, with their formulas and meanings.
pub fn effects(entries: &[Entry]) -> Document {
    let mut document = Document::new("Effects");
    add_effects(&mut document, entries);
    document
}

/// Adds these effects, with a table for each run of one family.
pub fn add_effects(document: &mut Document, entries: &[Entry]) {
    if entries.is_empty() {
        return document.paragraph("No effect fits.");
    }
    EFFECTS_LEGEND.iter().for_each(|&paragraph| document.paragraph(paragraph));
    let places = if entries[0].uses.is_empty() { "applies to" } else { "in this model" };
    let header = ["effect", "name", "statistic of actor i", "if positive", places, "type", "cost"];
    for family in entries.chunk_by(|a, b| a.family == b.family) {
        let mut table = Table::new(family[0].family, header);
        family.iter().for_each(|entry| table.row(row(entry)));
        document.table(table);
    }
}

fn row(effect: &Entry) -> [Cell; 7] {
    let kind = match effect.depends_on {
        _ if effect.is_rate() => "rate",
        _ if effect.is_statistic() => "gmm",
        Dependence::Ego => "ego",
        Dependence::Dyadic => "dyadic",
        Dependence::Other => "other",
    };
    let formula =
        effect.p.map_or(effect.formula.into(), |p| format!("{}; p is {p}", effect.formula));
    let places = if effect.uses.is_empty() { kinds(effect) } else { uses(effect) };
    let title = match effect.source {
        "RSiena manual" => effect.title.into(),
        source => format!("{}; {source}", effect.title),
    };
    let (usage, cost) = (effect.usage(), cost(effect));
    [&*usage, &title, &formula, effect.meaning, &places, kind, &cost].map(Cell::from)
}

fn kinds(effect: &Entry) -> String {
    let letter = |kind: &Kind| match kind {
        Kind::Directed => "D",
        Kind::Undirected => "U",
        Kind::TwoMode => "T",
        Kind::Behavior => "B",
        Kind::Continuous => "C",
    };
    let mut letters: Vec<_> = effect.applies_to.iter().map(letter).collect();
    letters.extend(effect.on_continuous().map(|_| "C"));
    letters.dedup();
    letters.join(" ")
}

/// Each variable, with the ways in which it can have the effect.
fn uses(effect: &Entry) -> String {
    let by_variable = effect.uses.chunk_by(|a, b| a.variable == b.variable).map(|uses| {
        let spellings: Vec<_> = uses.iter().map(|own| &*own.effect).collect();
        format!("{}: {}", uses[0].variable, spellings.join(", "))
    });
    by_variable.collect::<Vec<_>>().join("; ")
}

fn cost(effect: &Entry) -> String {
    let usual = match effect.cost {
        Cost::Linear => "linear",
        Cost::Classes => "classes",
        Cost::Quadratic => "quadratic",
    };
    let others: Vec<_> = effect.quadratic_at.iter().map(f64::to_string).collect();
    match &others[..] {
        [] => usual.into(),
        _ => format!("{usual}; quadratic if p is {}", others.join(" or ")),
    }
}
