//! The first example: friendship and delinquency in one class (slides 4 to 10).

use tieflow::graph::Panel;
use tieflow::report::{Cell, Document, Node, Sociogram, Table, color, spring_layout};
use tieflow::saom::report::{add_influence, add_selection};
use tieflow_stats::mean;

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

pub fn describe(report: &mut Document, study: &Study) {
    report.heading("One class: friendship and delinquency");
    report.paragraph(study.provenance());
    add_pictures(report, &study.panel, &girls(&study.panel));
    report.table(table_by_sex(&study.panel));

    report.heading("Selection and influence in the class");
    report.paragraph(
        "Slide 4 asks whether delinquency guides the choice of friends, which is simX(delinquency), and \
         whether it is learnt from them, which is avSim(friendship). The talk gives no estimates for these. \
         Sex is 1 for a girl and 2 for a boy.",
    );
    study.add_fit(report, "Parameters of the class");
    add_selection(report, &study.fit);
    add_influence(report, &study.fit);
}

fn girls(panel: &Panel) -> Vec<bool> {
    panel.covariates[0].periods[0].iter().map(|&sex| sex == Some(GIRL)).collect()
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

/// One wave, as slide 10 looks at it.
pub struct BySex {
    ties: usize,
    pub percent_within: f64,
    /// The girls' mean, and the boys'.
    pub delinquency: [f64; 2],
}

/// Each wave, and the percentage of ties that chance would put within a sex.
pub fn by_sex(panel: &Panel) -> (Vec<BySex>, f64) {
    let is_girl = girls(panel);
    let waves = panel.networks[0].waves.iter().zip(&panel.behaviors[0].waves);
    let waves = waves.map(|(wave, scores)| {
        let ties = wave.ties().tie_count();
        let within = wave.ties().ties().filter(|&(i, j)| is_girl[i] == is_girl[j]).count();
        let delinquency = [true, false].map(|girls| {
            let own = scores.iter().zip(&is_girl).filter(|&(_, &girl)| girl == girls);
            mean(own.filter_map(|(&score, _)| score.map(f64::from))).unwrap_or(f64::NAN)
        });
        BySex { ties, percent_within: 100.0 * within as f64 / ties as f64, delinquency }
    });
    let (pupils, girls) = (is_girl.len(), is_girl.iter().filter(|&&girl| girl).count());
    let across = (2 * girls * (pupils - girls)) as f64 / (pupils * (pupils - 1)) as f64;
    (waves.collect(), 100.0 * (1.0 - across))
}

fn table_by_sex(panel: &Panel) -> Table {
    let header = ["wave", "ties", "% within a sex", "girls' delinquency", "boys' delinquency"];
    let mut table = Table::new("Slide 10: segregation and delinquency by sex", header);
    let (waves, chance) = by_sex(panel);
    for (number, BySex { ties, percent_within, delinquency }) in (1..).zip(waves) {
        let [girls, boys] = delinquency.map(|mean| Cell::number(mean, 2));
        table.row([Cell::from(number), ties.into(), Cell::number(percent_within, 0), girls, boys]);
    }
    table.with_note(format!(
        "By chance, {chance:.0}% of ties would be within a sex. Delinquency is the mean score."
    ))
}
