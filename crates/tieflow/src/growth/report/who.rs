//! The nodes that will make and gain edges.

use tieflow_growth::{RankingScores, Who};
use tieflow_report::{Cell, Document, Table};

pub(super) fn add(document: &mut Document, who: &Who) {
    let rankings = [("make", &who.acts), ("gain", &who.gains)];
    let mut table = Table::new("Rankings of the old nodes", ["who will", "scored on"])
        .with_group("AUC", &["model", "degree", "recent"])
        .with_group("top tenth", &["model", "degree", "recent"]);
    let mut is_scored = false;
    for (verb, ranking) in rankings {
        for (when, scores) in [("held out", ranking.held_out), ("horizon", ranking.observed)] {
            let Some(RankingScores { model, degree, recent }) = scores else { continue };
            let scores = [model, degree, recent];
            let values = scores.map(|own| own.auc).into_iter();
            let values = values.chain(scores.map(|own| Some(own.top_tenth)));
            let names = [format!("{verb} edges").into(), when.into()];
            table.row(names.into_iter().chain(values.map(|value| Cell::number(value, 3))));
            is_scored = true;
        }
    }
    if is_scored {
        document.table(table.with_note(
            "The model's ranking is beside those by degree and by recent edges. The held-out stretch is the last \
             before the cut.\nAUC is the chance that a node with a new edge ranks above one without. Top tenth is \
             the share of the edges that went to the first tenth of the nodes.",
        ));
    }

    for (verb, ranking) in rankings.into_iter().filter(|(_, own)| !own.nodes.is_empty()) {
        let header = ["node", "expected", "chance of any", "degree", "recent", "observed"];
        let mut table = Table::new(format!("Who will {verb} edges"), header);
        for node in &ranking.nodes {
            table.row([
                node.id.as_str().into(),
                Cell::number(node.expected, 1),
                Cell::number(node.chance, 2),
                node.degree.into(),
                node.recent.into(),
                node.observed.map_or(Cell::Blank, Into::into),
            ]);
        }
        document.table(table.without_blank_columns());
    }
}
