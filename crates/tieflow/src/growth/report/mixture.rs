//! How the ends of edges are chosen in the adaptive model.

use tieflow_growth::Mixture;
use tieflow_report::{Cell, Document, Table};

/// The components that are named for each choice.
const MAIN_COMPONENTS: usize = 2;

pub(super) fn add(document: &mut Document, mixture: &Mixture) {
    let choices = [
        ("source", &mixture.source),
        ("target", &mixture.target),
        ("target of a newcomer", &mixture.target_of_newcomer),
        ("source to a newcomer", &mixture.source_to_newcomer),
    ];
    let header = ["end", "edges", "chosen by", "gain", "main components"];
    let mut table = Table::new("The mixtures that choose existing nodes", header);
    for (name, choice) in choices.into_iter().filter(|(_, choice)| choice.edges > 0) {
        let mut shares: Vec<_> = choice.shares.iter().collect();
        shares.sort_by(|a, b| b.1.total_cmp(a.1));
        let main = shares.iter().take(MAIN_COMPONENTS);
        let main: Vec<_> =
            main.map(|(component, share)| format!("{component} ({share:.2})")).collect();
        let [own, by_degree] = [choice.chosen, "degree"].map(|name| choice.held_out.get(name));
        table.row([
            name.into(),
            choice.edges.into(),
            choice.chosen.into(),
            Cell::number(own.zip(by_degree).map(|(own, by_degree)| own - by_degree), 2),
            main.join(", ").into(),
        ]);
    }
    document.table(table.without_blank_columns().with_note(
        "Each mixture is the best of four on held-out edges. The gain is its log-likelihood per held-out edge \
         above a choice by degree.",
    ));
}
