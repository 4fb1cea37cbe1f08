//! The talk by Steglich, Snijders, West and Knecht: one class, and the Glasgow school.

mod claims;
mod class;
pub mod classes;
mod equilibrium;
mod glasgow;
mod published;
mod school;
mod shares;
mod study;
mod synthetic;

use anyhow::Result;
use tieflow::report::Document;
use tieflow::saom::catalogue;
use tieflow::saom::report::add_effects;

use crate::reproduction::{Inputs, Reproduction};
use equilibrium::Equilibrium;
use published::Comparison;
use study::Study;
pub use synthetic::write_fixtures;

pub fn reproduce(inputs: &Inputs) -> Result<Reproduction> {
    let class = Study::new(&class::EXAMPLE, inputs)?;
    let school = Study::new(&school::EXAMPLE, inputs)?;
    let comparison = (school.is_real() && school.fit.has_converged())
        .then(|| Comparison::new(&school))
        .transpose()?;
    let equilibrium = Equilibrium::new(&class, inputs.seed)?;
    let findings = claims::findings([&class, &school], equilibrium.as_ref(), comparison.as_ref())?;

    let fitted = |study: &Study| {
        let verdict = if study.fit.has_converged() { "converged" } else { "did NOT converge" };
        format!("{verdict} with {} parameters", study.fit.parameters.len())
    };
    let against_talk = comparison
        .as_ref()
        .map_or("Nothing is compared with the talk.".into(), Comparison::summary);
    let summary = format!(
        "The class {}, and the school {}. {against_talk} {}",
        fitted(&class),
        fitted(&school),
        shares::answer(&school)
    );
    let warnings = [&class.warnings[..], &school.warnings].concat();

    let mut report = Document::new("The co-evolution of friendship and behaviour");
    warnings.iter().for_each(|warning| report.warning(warning));
    report.paragraph(
        "After Steglich, Snijders, West and Knecht, “Analysing the co-evolution of social networks and \
         behavioural dimensions with SIENA” (Sunbelt XXV, 2005).",
    );
    report.paragraph(&summary);
    findings.describe(&mut report);
    class::describe(&mut report, &class);
    equilibrium.iter().for_each(|equilibrium| equilibrium.describe(&mut report));
    school::describe(&mut report, &school, comparison.as_ref())?;
    shares::describe(&mut report, [&class, &school]);
    report.heading("The effects");
    let effects = [&class, &school].into_iter().flat_map(|study| &study.fit.parameters);
    let names: Vec<_> = effects
        .filter_map(|e| e.parameter.effect()?.definitions().next().map(|d| d.name))
        .collect();
    add_effects(
        &mut report,
        &catalogue()
            .filter(|effect| names.contains(&effect.name))
            .map(tieflow::saom::Entry::new)
            .collect::<Vec<_>>(),
    );

    let results = serde_json::json!({ "class": class, "equilibrium": equilibrium, "school": school, "comparison": comparison });
    let converged = [&class, &school].iter().all(|own| {
        own.fit.has_converged() && own.shares.as_ref().is_some_and(|found| found.converged)
    });
    let data = [class.data, school.data].concat();
    Ok(Reproduction { report, warnings, summary, findings, data, converged, results })
}
