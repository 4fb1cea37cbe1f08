//! Users' text stays text, and numbers stay numbers, in every format.

use tieflow_report::{
    Axis, Cell, Chart, Document, Heatmap, Interval, Node, Sociogram, Table, Violin, color,
    spring_layout,
};

const HOSTILE: &str = "=<script>a|b\u{1b}[2J";

fn report() -> Document {
    let mut table = Table::new(format!("../{HOSTILE}"), [HOSTILE, "value", "p"]).with_note(HOSTILE);
    table.row([HOSTILE.into(), Cell::number(-1.23456, 2), Cell::Probability(1e-9)]);
    table.row(["-1".into(), Cell::number(f64::NAN, 2)]);
    let node = Node {
        label: HOSTILE.into(),
        position: [0.5; 2],
        radius: 9.0,
        color: color::BLUE,
        faint: false,
    };
    let points = [(1.0, 1.0), (2.0, f64::NAN), (3.0, 2.0)];

    let mut report = Document::new(HOSTILE);
    report.warning(HOSTILE);
    report.table(table.clone());
    report.table(table);
    report.figure(Sociogram { nodes: vec![node], ties: vec![(0, 5)] }.figure(HOSTILE));
    report.figure(
        Chart::new(Axis::Linear, HOSTILE, "y")
            .line(HOSTILE, points)
            .points("one", [(1.0, 0.0)])
            .figure(HOSTILE),
    );
    for value in [1.0, f64::NAN] {
        let side = || (HOSTILE.into(), vec![HOSTILE.into()]);
        let heatmap =
            Heatmap { rows: side(), columns: side(), legend: HOSTILE.into(), values: vec![value] };
        report.figure(heatmap.figure(HOSTILE));
        let violin = Violin { label: HOSTILE.into(), simulated: vec![0.0; 3], observed: value };
        report.figure(Violin::figure(vec![violin], [HOSTILE; 2], HOSTILE));
        let row = |estimate| Interval { label: HOSTILE.into(), estimate, bounds: [0.0, 2.0] };
        report.figure(Interval::forest(vec![row(value)], row(1.0), HOSTILE, HOSTILE));
    }
    report
}

#[test]
fn significant_digits_follow_the_magnitude() {
    let cells = [0.000_123_4, -12.34, 12_345.6].map(|value| Cell::significant(value, 3));
    assert_eq!(
        cells,
        [Cell::Number(0.000_123_4, 6), Cell::Number(-12.34, 1), Cell::Number(12_345.6, 0)]
    );
}

#[test]
fn no_markup_or_nan_gets_through() {
    let report = report();
    let markdown =
        report.markdown_files("r").into_iter().map(|(_, content)| content.replace("\\<", ""));
    for text in markdown.chain([report.html()]) {
        assert!(!text.contains("<script") && !text.contains("NaN"), "{text}");
    }
    assert!(!report.terminal(None).contains('\u{1b}'));
    assert!(
        report
            .markdown_files("r")
            .last()
            .unwrap()
            .1
            .contains("| =\\<script\\>a\\|b \\[2J | -1.23 | \\<0.001 |")
    );
}

#[test]
fn csv_has_no_formulas_all_digits_and_safe_distinct_names() {
    let files = report().csv_files("r");
    assert_eq!([&files[0].0, &files[1].0], ["r-script-a-b-2j.csv", "r-script-a-b-2j-1.csv"]);
    assert_eq!(files[0].1, format!("'{HOSTILE},value,p\n'{HOSTILE},-1.23456,1e-9\n-1,,\n"));
}

#[test]
fn a_layout_keeps_cliques_together() {
    let pairs = (0..8).flat_map(|i| (0..i).map(move |j| (i, j)));
    let ties: Vec<_> = pairs.clone().filter(|(i, j)| i % 2 == j % 2).collect();
    let places = spring_layout(8, &ties);
    let total = |same: bool| -> f64 {
        let pairs = pairs.clone().filter(|(i, j)| (i % 2 == j % 2) == same);
        pairs.map(|(i, j)| (places[i][0] - places[j][0]).hypot(places[i][1] - places[j][1])).sum()
    };
    assert!(total(true) / 12.0 < total(false) / 16.0);
}
