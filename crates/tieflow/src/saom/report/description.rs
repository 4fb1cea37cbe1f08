//! The report of a panel's descriptives.

use std::collections::BTreeSet;

use tieflow_report::{Cell, Document, Table};
use tieflow_saom::{
    BehaviorChange, BehaviorWave, ContinuousChange, ContinuousWave, Described, Description,
    Descriptions, NetworkChange, NetworkWave, Trend,
};

use super::direction;

const MOST_SCORES: usize = 11;
const MOST_CATEGORIES: usize = 30;

/// Ties, turnover, scores and missing values.
pub fn description(description: &Description) -> Document {
    let mut document = Document::new(format!("A panel of {} actors", description.actors));
    add_panel(&mut document, description);
    document
}

/// The same for a lone panel, or for each of several groups.
pub fn descriptions(descriptions: &Descriptions) -> Document {
    let groups = match descriptions {
        Descriptions::Panel(only) => return description(only),
        Descriptions::Groups { groups } => groups,
    };
    let mut document = Document::new(format!("{} groups", groups.len()));
    for group in groups {
        document.heading(format!("{}: {} actors", group.group, group.actors));
        add_panel(&mut document, group);
    }
    document
}

fn add_panel(document: &mut Document, description: &Description) {
    description.networks.iter().for_each(|network| add_network(document, network));
    description.behaviors.iter().for_each(|behavior| add_behavior(document, behavior));
    description.continuous.iter().for_each(|behavior| add_continuous(document, behavior));
    if !description.covariates.is_empty() {
        let mut table = Table::new("Covariates", ["name", "lowest", "mean", "highest", "missing"]);
        for v in &description.covariates {
            let [lowest, mean, highest] =
                [v.lowest, v.mean, v.highest].map(|value| Cell::number(value, 3));
            table.row([v.name.as_str().into(), lowest, mean, highest, v.missing.into()]);
        }
        document.table(table);
    }
    for v in description.covariates.iter().filter(|v| !v.categories.is_empty()) {
        document.paragraph(format!(
            "The categories of {}, from 0: {}.",
            v.name,
            super::some_of(&v.categories, MOST_CATEGORIES, ", ")
        ));
    }
    super::add_remarks(document, &description.notes, &[]);
}

fn remark(changes: usize, trend: Trend) -> Cell {
    match (changes, trend) {
        (0, _) => "no change, so its rate is 0".into(),
        (_, Trend::Both) => Cell::Blank,
        _ => direction(trend).into(),
    }
}

fn add_network(document: &mut Document, network: &Described<NetworkWave, NetworkChange>) {
    let header = [
        "wave",
        "ties",
        "mean degree",
        "mutual pairs",
        "asymmetric pairs",
        "missing",
        "structural",
    ];
    let mut waves = Table::new(format!("{} by wave", network.name), header);
    for (number, w) in (1..).zip(&network.waves) {
        let counts = [w.mutual, w.asymmetric, Some(w.missing), Some(w.structural)]
            .map(|count| count.map_or(Cell::Blank, Cell::from));
        waves.row(
            [Cell::from(number), w.ties.into(), Cell::number(w.mean_degree, 2)]
                .into_iter()
                .chain(counts),
        );
    }
    if network.waves.iter().all(|wave| wave.asymmetric == Some(0)) {
        waves = waves.with_note("A mutual or undirected pair counts as two ties, here and below.");
    }
    document.table(waves.without_blank_columns());

    let header = ["period", "created", "dissolved", "kept", "Jaccard", "note"];
    let mut periods = Table::new(format!("{} by period", network.name), header);
    for (number, p) in (1..).zip(&network.periods) {
        let counts = [number, p.created, p.dissolved, p.kept].map(Cell::from);
        periods.row(
            counts
                .into_iter()
                .chain([Cell::number(p.jaccard, 3), remark(p.created + p.dissolved, p.trend)]),
        );
    }
    document.table(periods.without_blank_columns().with_note(
        "The Jaccard index is the kept ties' share of all three. Below 0.2, a fit may be hard.",
    ));
}

/// A short scale has a column for each score, and a long one only its ends.
fn scores(behavior: &Described<BehaviorWave, BehaviorChange>) -> Table {
    let all: BTreeSet<_> = behavior.waves.iter().flat_map(|w| w.counts.keys()).collect();
    let is_short = all.len() <= MOST_SCORES;
    let rest = match is_short {
        true => all.iter().map(|score| format!("at {score}")).collect(),
        false => vec!["lowest".into(), "highest".into()],
    };
    let header = ["wave", "mean", "missing"].map(String::from).into_iter().chain(rest);
    let mut table = Table::new(format!("{} by wave", behavior.name), header);
    for (number, w) in (1..).zip(&behavior.waves) {
        let end = |score: Option<&i32>| Cell::number(score.copied().map(f64::from), 0);
        let rest = match is_short {
            true => all.iter().map(|score| w.counts.get(score).map_or(0, |&n| n).into()).collect(),
            false => vec![end(w.counts.keys().next()), end(w.counts.keys().last())],
        };
        table.row(
            [Cell::from(number), Cell::number(w.mean, 2), w.missing.into()].into_iter().chain(rest),
        );
    }
    if is_short {
        table.with_note("The last columns count the actors at each score.")
    } else {
        table
    }
}

fn add_behavior(document: &mut Document, behavior: &Described<BehaviorWave, BehaviorChange>) {
    document.table(scores(behavior));

    let mut periods = Table::new(
        format!("{} by period", behavior.name),
        ["period", "up", "down", "same", "note"],
    );
    for (number, p) in (1..).zip(&behavior.periods) {
        periods.row(
            [number, p.up, p.down, p.same]
                .map(Cell::from)
                .into_iter()
                .chain([remark(p.up + p.down, p.trend)]),
        );
    }
    document.table(periods.without_blank_columns());
}

fn add_continuous(document: &mut Document, behavior: &Described<ContinuousWave, ContinuousChange>) {
    let header = ["wave", "mean", "s.d.", "lowest", "highest", "missing"];
    let mut waves = Table::new(format!("{} by wave", behavior.name), header);
    for (number, w) in (1..).zip(&behavior.waves) {
        let values = [w.mean, w.sd, w.lowest, w.highest].map(|value| Cell::number(value, 3));
        waves.row([Cell::from(number)].into_iter().chain(values).chain([w.missing.into()]));
    }
    document.table(waves);

    let header = ["period", "actors", "mean change", "s.d. of change"];
    let mut periods = Table::new(format!("{} by period", behavior.name), header);
    for (number, p) in (1..).zip(&behavior.periods) {
        let values = [p.mean, p.sd].map(|value| Cell::number(value, 3));
        periods.row([number, p.actors].map(Cell::from).into_iter().chain(values));
    }
    document.table(periods);
}
