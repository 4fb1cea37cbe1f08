//! The catalogue of effects as a report.

use tieflow_report::{Cell, Document, Table};
use tieflow_saom::{Definition, Dependence, FAMILIES, Kind};

const LEGEND: [&str; 6] = [
    "x is the network, with outdegree x_i+, indegree x_+j and reciprocal degree r_i. y is the \
     other NETWORK of a network's effect; for a behaviour, x is the NETWORK named. z is the \
     behaviour, v an ATTRIBUTE (a covariate or behaviour) and w a DYADIC covariate, all centred.",
    "[A] is 1 if A holds, and otherwise 0. sim(a, b) is 1 - |a - b| / range, less its mean over \
     all pairs. g(c) is e^a (1 - (1 - e^-a)^c), with a = p / 100. An average over no ties is 0.",
    "An elementary effect counts only what a tie itself adds, and not what it does to the actor's \
     other ties.",
    "An effect applies to directed (D), undirected (U) or two-mode (T) networks, or to behaviours \
     (B). One on continuous behaviours (C) is a term of their drift.",
    "Two or three effects can interact if all but one are of type ego or, in a network, if all \
     are of type ego or dyadic.",
    "Effects of type rate are listed under `rate`, and multiply the actor's rate by exp(parameter \
     times statistic). A network's own degree needs no NETWORK.",
];

/// These effects, with their formulas and meanings.
pub fn effects(definitions: &[&Definition]) -> Document {
    let mut document = Document::new("Effects");
    add_effects(&mut document, definitions);
    document
}

/// Adds these effects, with their formulas and meanings.
pub fn add_effects(document: &mut Document, definitions: &[&Definition]) {
    for paragraph in LEGEND {
        document.paragraph(paragraph);
    }
    let header = ["effect", "name", "statistic of actor i", "if positive", "applies to", "type"];
    for family in FAMILIES {
        let is_listed = |effect: &&Definition| definitions.iter().any(|d| d.name == effect.name);
        let mut listed = family.effects.iter().filter(is_listed).peekable();
        if listed.peek().is_some() {
            let mut table = Table::new(family.title, header);
            for effect in listed {
                table.row(row(effect));
            }
            document.table(table);
        }
    }
}

fn row(effect: &Definition) -> [Cell; 6] {
    let letter = |kind: &Kind| match kind {
        Kind::Directed => "D",
        Kind::Undirected => "U",
        Kind::TwoMode => "T",
        Kind::Behavior => "B",
        Kind::Continuous => "C",
    };
    let kinds = effect.applies_to.iter().map(letter).collect::<Vec<_>>().join(" ");
    let kind = match effect.depends_on {
        _ if effect.is_rate() => "rate",
        _ if effect.is_statistic() => "gmm",
        Dependence::Ego => "ego",
        Dependence::Dyadic => "dyadic",
        Dependence::Other => "other",
    };
    let formula =
        effect.p.map_or(effect.formula.into(), |p| format!("{}; p is {p}", effect.formula));
    [&*effect.usage(), effect.title, &formula, effect.meaning, &kinds, kind].map(Cell::from)
}
