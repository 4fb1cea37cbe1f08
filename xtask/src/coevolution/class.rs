//! The first example: friendship and delinquency in one class (slides 4 to 10).

use anyhow::{Context, Result};
use tieflow::graph::Panel;
use tieflow::report::{Cell, Document, Node, Sociogram, Table, color, spring_layout};
use tieflow::saom::report::{add_influence, add_selection};

use super::study::{Example, Study};

pub const EXAMPLE: Example = Example {
    name: "class",
    data_set: "klas12b",
    credit: "The data are Andrea Knecht's (2008). The talk has 125 classes, of which only this one \
             is public; it does not say which one it draws.",
    model_file: "knecht.toml",
    read: |file, folder| Ok(file.panel_in(folder)?),
    ties: &[91, 117, 133, 119],
    decomposed: None,
};

const GIRL: f64 = 1.0;

pub fn describe(report: &mut Document, study: &Study) -> Result<()> {
    report.heading("One class: friendship and delinquency");
    report.paragraph(study.provenance());
    let sex = study.panel.covariates.first().context("the class has no covariate for sex")?;
    let is_girl: Vec<_> = sex.periods[0].iter().map(|&sex| sex == Some(GIRL)).collect();
    add_pictures(report, &study.panel, &is_girl);
    report.table(by_sex(&study.panel, &is_girl));

    report.heading("Selection and influence in the class");
    report.paragraph(
        "Slide 4 asks whether delinquency guides the choice of friends, which is simX(delinquency), and \
         whether it is learnt from them, which is avSim(friendship). The talk gives no estimates for these. \
         Sex is 1 for a girl and 2 for a boy.",
    );
    study.add_fit(report, "Parameters of the class");
    add_selection(report, &study.fit);
    add_influence(report, &study.fit);
    Ok(())
}

fn add_pictures(report: &mut Document, panel: &Panel, is_girl: &[bool]) {
    report.paragraph(
        "Each pupil keeps one place. A larger circle is more delinquent; a faint one has no score in that wave.",
    );
    let waves = &panel.networks[0].waves;
    let all_ties: Vec<_> = waves.iter().flat_map(|wave| wave.ties().ties()).collect();
    let places = spring_layout(panel.actors.len(), &all_ties);
    let nodes = |scores: &[Option<i32>]| {
        let node = |(pupil, score): (usize, &Option<i32>)| Node {
            label: (pupil + 1).to_string(),
            position: places[pupil],
            radius: 5.0 + 3.0 * f64::from(score.unwrap_or(1)),
            color: if is_girl[pupil] { color::YELLOW } else { color::GREEN },
            faint: score.is_none(),
        };
        scores.iter().enumerate().map(node).collect()
    };

    let legend = || vec![("girl".into(), color::YELLOW), ("boy".into(), color::GREEN)];
    let primary = panel.dyadic[0].periods[0].listed();
    let ties =
        primary.filter(|&((i, j), value)| i != j && value > 0.0).map(|(pair, _)| pair).collect();
    let picture = Sociogram { nodes: nodes(&vec![Some(1); is_girl.len()]), ties, legend: legend() };
    report.figure(picture.figure("Slide 5: friends at primary school"));
    for (m, (wave, scores)) in waves.iter().zip(&panel.behaviors[0].waves).enumerate() {
        let picture = Sociogram {
            nodes: nodes(scores),
            ties: wave.ties().ties().collect(),
            legend: legend(),
        };
        report.figure(picture.figure(format!("Slide {}: wave {}", m + 6, m + 1)));
    }
}

fn by_sex(panel: &Panel, is_girl: &[bool]) -> Table {
    let header = ["wave", "ties", "% within a sex", "girls' delinquency", "boys' delinquency"];
    let mut table = Table::new("Slide 10: segregation and delinquency by sex", header);
    for (number, (wave, scores)) in
        (1..).zip(panel.networks[0].waves.iter().zip(&panel.behaviors[0].waves))
    {
        let ties = wave.ties().tie_count();
        let within = wave.ties().ties().filter(|&(i, j)| is_girl[i] == is_girl[j]).count();
        let [girls, boys] = [true, false].map(|girls| {
            let scores = scores
                .iter()
                .zip(is_girl)
                .filter(|&(_, &girl)| girl == girls)
                .filter_map(|(&score, _)| score);
            Cell::number(scores.clone().map(f64::from).sum::<f64>() / scores.count() as f64, 2)
        });
        table.row([
            Cell::from(number),
            ties.into(),
            Cell::number(100.0 * within as f64 / ties as f64, 0),
            girls,
            boys,
        ]);
    }
    let (pupils, girls) = (is_girl.len(), is_girl.iter().filter(|&&girl| girl).count());
    let across = (2 * girls * (pupils - girls)) as f64 / (pupils * (pupils - 1)) as f64;
    table.with_note(format!(
        "By chance, {:.0}% of ties would be within a sex. Delinquency is the mean score.",
        100.0 * (1.0 - across)
    ))
}
