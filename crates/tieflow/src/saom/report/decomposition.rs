//! The report of a decomposition.

use tieflow_report::{Bar, Bars, Cell, Document, Table};
use tieflow_saom::{
    AutocorrelationIndex, Decomposition, Decompositions, NestedModel, Parameter, ReducedModel,
};

/// Shares get a warning unless the full model is this many standard errors from chance.
const FIRM: f64 = 3.0;
const PARTS: [&str; 5] = ["trend", "control", "selection", "influence", "indeterminate"];

/// The shares with their intervals, and what each model expects.
pub fn decompositions(found: &Decompositions) -> Document {
    let mut document = Document::new("Selection and influence");
    add_decompositions(&mut document, found);
    super::add_simulated(&mut document, &found.simulated);
    document
}

/// Adds the same to a document, without the notes on the data.
pub fn add_decompositions(document: &mut Document, found: &Decompositions) {
    for failure in found.refits.iter().filter_map(refit_failure) {
        document.warning(format!("Some shares are left out, as {failure}."));
    }
    for pair in
        found.decompositions.chunk_by(|a, b| a.network == b.network && a.behavior == b.behavior)
    {
        add_shares(document, pair);
        add_models(document, pair);
    }
}

/// Which refit failed and why, if it did.
pub(crate) fn refit_failure(refit: &ReducedModel) -> Option<String> {
    let ReducedModel { model, network, behavior, failure, .. } = refit;
    let [name, _] = names(*model);
    Some(format!(
        "the {name} model for `{behavior}` on `{network}` has no fit: {}",
        failure.as_ref()?
    ))
}

/// A model's name, and its effects.
fn names(model: NestedModel) -> [&'static str; 2] {
    match model {
        NestedModel::Trend => ["trend", "rates, intercepts and shape"],
        NestedModel::Control => ["control", "all but selection and influence"],
        NestedModel::Selection => ["selection", "all but influence"],
        NestedModel::Influence => ["influence", "all but selection"],
        NestedModel::Full => ["full", "all"],
    }
}

fn coefficient(own: &Decomposition) -> &'static str {
    match own.index {
        AutocorrelationIndex::Moran => "Moran's I",
        AutocorrelationIndex::Geary => "Geary's c",
    }
}

fn add_shares(document: &mut Document, pair: &[Decomposition]) {
    let Decomposition { network, behavior, selection_effects, influence_effects, .. } = &pair[0];
    for own in pair.iter().filter(|own| own.near_chance) {
        document.warning(format!(
            "By {}, the full model does not make those tied in {network} clearly more or less alike in {behavior} than chance does. Its shares would mean nothing, and are not shown.",
            coefficient(own)
        ));
    }
    let pair: Vec<_> = pair.iter().filter(|own| !own.near_chance).collect();
    for own in &pair {
        let full =
            own.models.last().and_then(|full| Some((full.expected? - own.chance) / full.se?));
        if let Some(distance) = full.map(f64::abs).filter(|&distance| distance < FIRM) {
            document.warning(format!(
                "By {}, the full model is only {distance:.1} standard errors from chance. Shares of so uncertain a whole say little.",
                coefficient(own)
            ));
        }
    }
    if pair.is_empty() {
        return;
    }
    let table =
        Table::new(format!("Shares in the autocorrelation of {behavior} on {network}"), ["part"]);
    let mut table = pair
        .iter()
        .fold(table, |table, own| table.with_group(coefficient(own), &["%", "from", "to"]));
    for (k, part) in PARTS.into_iter().enumerate() {
        let cells = pair.iter().flat_map(|own| {
            let [from, to] = own.intervals.all()[k].map_or([None; 2], |ends| ends.map(Some));
            [own.shares.all()[k], from, to]
                .map(|share| Cell::number(share.map(|own| 100.0 * own), 0))
        });
        table.row(std::iter::once(part.into()).chain(cells));
    }
    let list = |effects: &[Parameter]| match effects {
        [] => "no effect".into(),
        _ => effects.iter().map(Parameter::label).collect::<Vec<_>>().join("; "),
    };
    document.table(table.with_note(format!(
        "Of what the full model expects beyond chance, with 95% intervals.\nSelection: {}.\nInfluence: {}.",
        list(selection_effects),
        list(influence_effects)
    )));
    let bars = |k: usize| {
        let bar = |own: &&Decomposition| Bar {
            value: 100.0 * own.shares.all()[k].unwrap_or(f64::NAN),
            bounds: own.intervals.all()[k].map(|ends| ends.map(|end| 100.0 * end)),
        };
        (PARTS[k].into(), pair.iter().map(bar).collect())
    };
    let bars = Bars {
        series: pair.iter().map(|own| coefficient(own).into()).collect(),
        rows: (0..PARTS.len()).map(bars).collect(),
        x_label: "share of the autocorrelation (%)".into(),
    };
    document.figure(bars.figure(format!(
        "Shares of {behavior} on {network}. What makes tied actors more alike than by chance, with 95% intervals"
    )));
}

fn add_models(document: &mut Document, pair: &[Decomposition]) {
    let Decomposition { network, behavior, models, .. } = &pair[0];
    let table =
        Table::new(format!("Autocorrelation of {behavior} on {network}"), ["model", "effects"]);
    let mut table =
        pair.iter().fold(table, |table, own| table.with_group(coefficient(own), &["mean", "s.e."]));
    let mut add = |names: [&str; 2], of: &dyn Fn(&Decomposition) -> [Option<f64>; 2]| {
        let numbers = pair.iter().flat_map(of).map(|value| Cell::number(value, 3));
        table.row(names.map(Cell::from).into_iter().chain(numbers));
    };
    add(["chance", ""], &|own| [Some(own.chance), None]);
    for (k, expected) in models.iter().enumerate() {
        add(names(expected.model), &|own| [own.models[k].expected, own.models[k].se]);
    }
    add(["observed", ""], &|own| [Some(own.observed), None]);
    document.table(table.with_note(
        "Each period is simulated from its observed start. The coefficients are means over the periods' ends.",
    ));
}
