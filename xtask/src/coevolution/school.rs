//! The second example: friendship, music and drinking in one school (slides 24 to 40).

use anyhow::{Context, Result};
use tieflow::report::{Axis, Cell, Chart, Document, Table};
use tieflow::saom::report::{add_influence, add_selection};

use super::glasgow;
use super::published::Comparison;
use super::study::{Example, Study};

pub const EXAMPLE: Example = Example {
    name: "school",
    data_set: "glasgow",
    credit: "The data are from the Teenage Friends and Lifestyle Study in Glasgow (West and Sweeting \
             1996; Michell and Amos 1997).",
    model_file: "school/model.toml",
    read: |_, folder| glasgow::panel(folder),
    ties: &[448, 445, 464],
    decomposed: Some(("school/drinking.toml", "alcohol")),
};

pub fn describe(
    report: &mut Document,
    study: &Study,
    comparison: Option<&Comparison>,
) -> Result<()> {
    report.heading("One school: friendship, music and drinking");
    report.paragraph(study.provenance());
    if study.is_real() {
        let scales =
            glasgow::SCALES.map(|(name, styles)| format!("{name} ({})", styles.join(", ")));
        report.paragraph(format!(
            "Each music scale counts the styles that a pupil ticked: {}. Alcohol runs from 1 (none) to 5 \
             (more than once a week). The text of slide 28 has no numbers to set these beside.",
            scales.join("; ")
        ));
    }
    add_descriptives(report, study)?;

    report.heading("The model of slide 37");
    study.add_fit(report, "Parameters of the school");
    comparison.iter().for_each(|comparison| comparison.describe(report));

    report.heading("Selection and influence in the school");
    report.paragraph("The variable girl is 0 for a boy and 1 for a girl.");
    add_selection(report, &study.fit);
    add_influence(report, &study.fit);
    Ok(())
}

fn add_descriptives(report: &mut Document, study: &Study) -> Result<()> {
    let description = &study.description;
    let waves = &description.networks.first().context("the school has no network")?.waves;
    let means: Vec<_> = (description.behaviors.iter())
        .map(|behavior| {
            (behavior.name.clone(), behavior.waves.iter().map(|wave| wave.mean).collect::<Vec<_>>())
        })
        .collect();
    let dyads = vec![
        ("mutual".to_owned(), waves.iter().map(|wave| Some(wave.mutual? as f64)).collect()),
        ("asymmetric".to_owned(), waves.iter().map(|wave| Some(wave.asymmetric? as f64)).collect()),
    ];

    let names = means.iter().map(|(name, _)| format!("mean {name}"));
    let pairs = ["mutual", "asymmetric", "null"].map(|kind| format!("{kind} dyads"));
    let mut table = Table::new(
        "Slide 28: descriptives",
        std::iter::once("wave".into()).chain(names).chain(pairs),
    );
    for (m, wave) in waves.iter().enumerate() {
        let [mutual, asymmetric] = [wave.mutual, wave.asymmetric].map(Option::unwrap_or_default);
        let null = description.actors * (description.actors - 1) / 2 - mutual - asymmetric;
        let means = means.iter().map(|(_, means)| Cell::number(means[m], 2));
        table.row(
            std::iter::once(Cell::from(m + 1))
                .chain(means)
                .chain([mutual, asymmetric, null].map(Cell::from)),
        );
    }
    for (series, y_label, caption) in
        [(means, "mean score", "behaviours"), (dyads, "pairs of pupils", "dyad counts")]
    {
        let chart = series.into_iter().fold(
            Chart::new(Axis::Steps(1, waves.len() as i64), "wave", y_label),
            |chart, (name, values)| {
                chart.line(
                    &name,
                    (1..).zip(values).filter_map(|(wave, value)| Some((f64::from(wave), value?))),
                )
            },
        );
        report.figure(chart.figure(format!("Slide 28: {caption}")));
    }
    report.table(table);
    Ok(())
}
