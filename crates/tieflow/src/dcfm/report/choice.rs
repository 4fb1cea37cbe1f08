//! Which model was fitted and why, beside Louvain's method.

use tieflow_dcfm::{CHOICE_ERRORS, Choice, Fit, Variant};
use tieflow_report::{Cell, Document, Table};

fn meaning(variant: Variant) -> &'static str {
    match variant {
        Variant::Paper => "the paper's model, in which actors meet only in their context",
        Variant::Crossing => "the paper's model with meetings across contexts, which may last",
        Variant::Varying => {
            "the paper's model with meetings across contexts, which may last, an activity for each \
             step, and actors who are away at times"
        }
    }
}

/// Adds the variant and the number of contexts, with the held-out fit of all that were tried.
pub fn add_choice(report: &mut Document, fit: &Fit) {
    let chosen = match fit.choice.as_ref().map(|own| (own.of_variant, own.of_contexts)) {
        Some((true, true)) => "Both were chosen by held-out fit.",
        Some((true, false)) => "The variant was chosen by held-out fit, and the number was given.",
        Some((false, true)) => "The number was chosen by held-out fit, and the variant was given.",
        Some((false, false)) => "Both were given.",
        None => "No models were compared on held-out pairs.",
    };
    let chosen = match fit.choice.as_ref().and_then(|own| own.given_contexts) {
        Some(given) => &format!(
            "Both were chosen by held-out fit, as the {given} contexts that were given predict worse. \
             To keep them all, name the variant."
        ),
        None => chosen,
    };
    let (variant, contexts) = (fit.variant, fit.model.contexts);
    report.paragraph(format!(
        "The variant is “{variant}”: {}. The number of contexts is {contexts}. {chosen}",
        meaning(variant)
    ));
    if let Some(choice) = &fit.choice {
        add_scores(report, choice, fit.louvain.groups);
    }
}

fn add_scores(report: &mut Document, choice: &Choice, louvain_groups: usize) {
    let gain = choice.score - choice.louvain_score;
    let verdict = match gain.abs() > CHOICE_ERRORS * choice.louvain_se {
        true if gain > 0.0 => "better than",
        true => "WORSE than",
        false => "about as well as",
    };
    report.paragraph(format!(
        "Its contexts predict held-out links {verdict} Louvain's groups do: the scores are {:.3} and \
         {:.3}, and their difference has a standard error of {:.3}.",
        choice.score, choice.louvain_score, choice.louvain_se
    ));
    let header = ["model", "contexts", "score", "less the chosen", "standard error"];
    let mut table = Table::new("Held-out fit", header).with_note(format!(
        "Some pairs were hidden from short fits, which then predicted where and when their {} links were \
         born. A score is the mean log of how much likelier a birth was than by chance. The simplest \
         model within {CHOICE_ERRORS} standard errors of the best is chosen. Louvain's groups never \
         change, and have friendliness and rates fitted to them.",
        choice.births
    ));
    let mut add = |name: String, contexts: usize, score: f64, se: Option<f64>| {
        let numbers = [Some(score), se.map(|_| score - choice.score), se];
        let numbers = numbers.map(|value| Cell::number(value, 3));
        table.row([name.into(), contexts.into()].into_iter().chain(numbers));
    };
    for own in &choice.candidates {
        let name = format!("{}{}", own.variant, if own.chosen { " (chosen)" } else { "" });
        add(name, own.contexts, own.score, (!own.chosen).then_some(own.se));
    }
    add("Louvain".into(), louvain_groups, choice.louvain_score, Some(choice.louvain_se));
    report.table(table);
}
