//! Figures 2 to 5, each with a series for every setting.

use tieflow::report::{Axis, Chart, Document, Vertical};

use super::claims::{CLUSTERING, DEGREE, DIAMETER, PATH, near_switches};
use super::experiments::{Experiments, Rates, Sample, Statistic};

pub const FRIEND_B: [usize; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
pub const SWITCH_EVERY: [usize; 11] = [1, 2, 5, 10, 20, 30, 40, 50, 75, 100, 0];
/// Where the axis of Figure 3 puts a `switch_every` of never.
const NEVER: f64 = 400.0;
/// Figure 5 starts at this step.
const FIRST_DRAWN: usize = 40;

const STATISTICS: [(&str, Statistic); 4] = [
    ("mean degree", DEGREE),
    ("clustering", CLUSTERING),
    ("mean path length (hops)", PATH),
    ("diameter (hops)", DIAMETER),
];

pub type Named<'a> = [(&'a str, &'a Experiments)];

fn lines(chart: Chart, settings: &Named, points: impl Fn(&Sample) -> Vec<(f64, f64)>) -> Chart {
    settings.iter().fold(chart, |chart, (name, runs)| chart.line(name, points(&runs.whole())))
}

pub fn add_friendliness(report: &mut Document, settings: &Named) {
    report.paragraph("200 people who keep their contexts. Friendliness is Beta(1, b).");
    let chart = |name: &str| Chart::new(Axis::Steps(1, 10), "b (larger is less friendly)", name);
    for (name, statistic) in STATISTICS {
        let means = |s: &Sample| FRIEND_B.map(|b| (b as f64, s.mean((b, 0), statistic))).into();
        report.figure(lines(chart(name), settings, means).figure(format!("Figure 2: {name}")));
    }
    for (name, statistic) in &STATISTICS[2..] {
        let sds = |s: &Sample| FRIEND_B.map(|b| (b as f64, s.sd((b, 0), *statistic))).into();
        let caption = format!("Figure 2: standard deviation of the {name} over runs");
        report.figure(lines(chart(&format!("SD of {name}")), settings, sds).figure(caption));
    }
}

pub fn add_switching(report: &mut Document, settings: &Named) {
    report.paragraph(format!(
        "200 people at b = 8. Never switching is drawn at {NEVER}. The last graph also depends on how \
         long ago the last switch was, which makes the curves uneven."
    ));
    let place = |every: usize| if every == 0 { NEVER } else { every as f64 };
    for (name, statistic) in STATISTICS {
        let means = |s: &Sample| SWITCH_EVERY.map(|k| (place(k), s.mean((8, k), statistic))).into();
        let chart = Chart::new(Axis::Logarithmic, "steps between switches", name);
        report.figure(lines(chart, settings, means).figure(format!("Figure 3: {name}")));
    }
}

pub fn add_degrees(report: &mut Document, settings: &Named) {
    report.paragraph("200 people who switch every 50 steps. A power law would be a straight line.");
    for (name, runs) in settings {
        let chart = Chart::new(Axis::Logarithmic, "degree", "share of people");
        let add =
            |chart: Chart, b| chart.points(&format!("b = {b}"), runs.whole().degree_shares(b));
        let chart = [3, 8].into_iter().fold(chart.vertical(Vertical::Logarithmic), add);
        report.figure(chart.figure(format!("Figure 4: degrees, {name}")));
    }
}

pub fn add_turnover(report: &mut Document, settings: &Named) {
    report.paragraph(
        "600 people in 20 contexts, at b = 10, who switch every 50 steps. Births are a share of the \
         unlinked pairs, and deaths of the links. The first steps have too few people to be drawn.",
    );
    type Kind = fn(&Rates) -> [usize; 2];
    let kinds: [(&str, f64, Kind); 2] = [
        ("births per 1,000 unlinked pairs", 1000.0, |r| r.births),
        ("deaths per link", 1.0, |r| r.deaths),
    ];
    for (name, scale, kind) in kinds {
        let by_step = |s: &Sample| {
            (FIRST_DRAWN..=600).map(|t| (t as f64, scale * s.rate(t..t + 1, kind))).collect()
        };
        let chart = lines(Chart::new(Axis::Linear, "step", name), settings, by_step);
        report.figure(chart.figure(format!("Figure 5: {name}")));
    }
    for (name, _, kind) in kinds {
        let relative = |s: &Sample| {
            let change = |lag| near_switches(s, lag..lag + 1, kind) / near_switches(s, -5..0, kind);
            (-10..25).map(|lag| (lag as f64, 100.0 * (change(lag) - 1.0))).collect()
        };
        let chart = Chart::new(Axis::Linear, "steps since a switch", "change from before (%)");
        let chart = lines(chart.vertical(Vertical::Free), settings, relative);
        report.figure(chart.figure(format!("Figure 5: {name}, averaged around the switches")));
    }
}
