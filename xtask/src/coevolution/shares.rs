//! The question of slide 10: how far selection and influence account for friends being alike.

use tieflow::report::Document;
use tieflow::saom::report::add_decompositions;
use tieflow::saom::{AutocorrelationIndex, Decomposition};

use super::study::Study;

/// The answer for one example, by Moran's coefficient.
pub fn answer(study: &Study) -> String {
    let mut all = study.shares.iter().flat_map(|found| &found.decompositions);
    let Some(own) = all.find(|own| own.index == AutocorrelationIndex::Moran) else {
        return format!("The {} has no shares, as its fit did not converge.", study.name);
    };
    let Decomposition { behavior, observed, chance, shares, intervals, .. } = own;
    let start = format!(
        "In the {}, friends' {behavior} has a Moran's I of {observed:.2}, against {chance:.2} by chance.",
        study.name
    );
    let part = |share: Option<f64>, bounds: Option<[f64; 2]>| {
        let ([low, high], share) = (bounds?.map(|end| 100.0 * end), 100.0 * share?);
        Some(format!("{share:.0}% ({low:.0} to {high:.0})"))
    };
    let selection = part(shares.selection, intervals.selection);
    match selection.zip(part(shares.influence, intervals.influence)) {
        Some((selection, influence)) => format!(
            "{start} Of what the model expects beyond chance, selection accounts for {selection} and \
             influence for {influence}."
        ),
        None if own.near_chance => {
            format!("{start} The model expects too little beyond chance to share out.")
        }
        None => format!("{start} There are no shares, as a smaller model did not converge."),
    }
}

pub fn describe(report: &mut Document, studies: [&Study; 2]) {
    report.heading("Slide 10: how far do selection and influence account for friends being alike?");
    report.paragraph(
        "The talk asks this, and gives no number. Here each model is fitted again without selection, \
         without influence and without both, and the likeness of friends at the end of a period is \
         simulated under each. The trend is mostly the likeness that a period starts with, whatever \
         caused it. The school's model is that of slide 37 without music. The brackets have 95% \
         intervals.",
    );
    for study in studies {
        report.paragraph(answer(study));
        study.shares.iter().for_each(|found| add_decompositions(report, found));
    }
}
