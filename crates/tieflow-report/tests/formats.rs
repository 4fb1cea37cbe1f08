//! Users' text stays text, and numbers stay numbers, in every format.

use tieflow_report::{
    Axis, Bar, Bars, Cell, Chart, Document, Format, Heatmap, Interval, Node, Sociogram, Table,
    Violin, color, spring_layout,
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
    report.heading(HOSTILE);
    report.paragraph(HOSTILE);
    report.warning(HOSTILE);
    report.link(HOSTILE, HOSTILE);
    report.table(table.clone());
    report.table(table);
    let mut links = Table::new("Links", ["link"]);
    links.row([Cell::Link { text: HOSTILE.into(), file: HOSTILE.into() }]);
    report.table(links);
    report.figure(
        Sociogram {
            nodes: vec![node],
            ties: vec![(0, 5)],
            legend: vec![(HOSTILE.into(), color::BLUE)],
        }
        .figure(HOSTILE),
    );
    report.figure(
        Chart::new(Axis::Linear, HOSTILE, "y")
            .line(HOSTILE, points)
            .band(HOSTILE, [(1.0, [0.0, 2.0]), (2.0, [f64::NAN; 2]), (3.0, [1.0, 3.0])])
            .points("one", [(1.0, 0.0)])
            .figure(HOSTILE),
    );
    for value in [1.0, f64::NAN] {
        let side = || (HOSTILE.into(), vec![HOSTILE.into()]);
        let heatmap =
            Heatmap { rows: side(), columns: side(), legend: HOSTILE.into(), values: vec![value] };
        report.figure(heatmap.figure(HOSTILE));
        let violin = Violin { label: HOSTILE.into(), simulated: vec![0.0; 3], observed: value };
        report.figure(Violin::figure(vec![violin.clone()], [HOSTILE; 2], HOSTILE));
        report.figure(Violin::figure(vec![violin; 3], [HOSTILE; 2], HOSTILE));
        let bars = vec![value.into(), Bar { value: -1.0, bounds: Some([-2.0, value]) }];
        let (series, rows) = (vec![HOSTILE.into(); 2], vec![(HOSTILE.into(), bars)]);
        report.figure(Bars { series, rows, x_label: HOSTILE.into() }.figure(HOSTILE));
        let row = |estimate| Interval { label: HOSTILE.into(), estimate, bounds: [0.0, 2.0] };
        report.figure(Interval::forest(vec![row(value)], Some(row(1.0)), HOSTILE, HOSTILE));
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
fn a_file_name_cannot_end_its_attribute() {
    let mut report = Document::new("T");
    report.link("text", "a\" title=\"b");
    assert!(report.html().contains("<a href=\"./a&quot; title=&quot;b\">text</a>"));
    report.heading("Table 3: \"W_L\"");
    assert_eq!([report.anchor("Table 3"), report.anchor("3")], [Some("table-3-w-l".into()), None]);
    assert!(report.html().contains("<h2 id=\"table-3-w-l\">"));
    assert!(Document::is_page(&report.html()) && !Document::is_page(&report.html_fragment()));
}

#[test]
#[cfg(not(feature = "plots"))]
fn without_plots_the_chart_and_the_heatmap_are_left_out() {
    // A sociogram, and two each of violin plots, bars and forest plots.
    assert_eq!(report().figure_files("r").len(), 7);
}

#[test]
fn csv_has_no_formulas_all_digits_and_safe_distinct_names() {
    let files = report().table_files("r", &[Format::Csv]);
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

#[test]
#[cfg(feature = "plots")]
fn a_figure_shows_dollars_and_has_its_legend() {
    let side = || ("side".into(), vec!["$\\alpha$".into()]);
    let heatmap =
        Heatmap { rows: side(), columns: side(), legend: "a<b".into(), values: vec![1.0] };
    let mut report = report();
    report.figure(heatmap.figure("Last"));
    let files = report.figure_files("r");
    assert!(files.iter().all(|(_, svg)| svg.starts_with("<svg xmlns") && !svg.contains('\u{1b}')));
    assert!(files.iter().all(|(_, svg)| !svg.contains("clip") && svg.matches("svg>").count() == 1));
    assert_eq!(files[1].1.matches(">=&lt;script&gt;a|b [2J</text>").count(), 3, "axis, line, band");
    let (name, svg) = files.last().unwrap();
    assert_eq!(name, "r-last.svg");
    assert!(svg.contains(">$\\alpha$</text>") && svg.contains(">a&lt;b</text>"), "{svg}");
}

fn grouped() -> Table {
    let mut table = Table::new("T", ["effect"]).with_group("A", &["value", "mark", "s.e."]);
    table.section("=x");
    table.row(["one".into(), Cell::number(-1.5, 1), Cell::Mark("**"), Cell::Bracketed(0.25, 2)]);
    table.row(["two".into(), Cell::number(10.125, 3), Cell::Blank, "fixed".into()]);
    table
}

#[test]
fn decimal_points_are_aligned_under_common_headings() {
    let text = grouped().render(Format::Text);
    let points: Vec<_> = text.lines().skip(4).map(|line| line.find('.').unwrap()).collect();
    assert_eq!(points, [points[0]; 2], "{text}");
    let latex = grouped().render(Format::Latex);
    let parts = ["{lr@{}lr}", "\\cmidrule(lr){2-4}", "$-$1.5\\hphantom{00} & $^{**}$ & (0.25)"];
    assert!(parts.iter().all(|part| latex.contains(part)), "{latex}");
    assert!(grouped().render(Format::Html).contains(">-1.5\u{2007}\u{2007}</td>"));
    assert!(grouped().render(Format::Markdown).contains("| effect | A: value |  | s.e. |\n"));
    assert_eq!(
        grouped().render(Format::Csv),
        "section,effect,A: value,A: mark,A: s.e.\n'=x,one,-1.5,**,0.25\n'=x,two,10.125,,fixed\n"
    );
}

#[test]
fn latex_prints_names_and_runs_none() {
    let mut table = Table::new("50% of a_b", ["name"]);
    ["[\\input{x}] ~^&#$", "*a--b\n\n<é>"].into_iter().for_each(|name| table.row([name.into()]));
    let latex = table.render(Format::Latex);
    let parts = [
        "\\usepackage[T1]{fontenc}\n",
        "\\caption{50\\% of a\\_b}",
        r"{[}\textbackslash{}input\{x\}] \textasciitilde{}\textasciicircum{}\&\#\$ \\",
        r"{*}a-\kern0pt-b  \textless{}é\textgreater{} \\",
    ];
    assert!(parts.iter().all(|part| latex.contains(part)), "{latex}");
    (0..50).for_each(|_| table.row(["Ж".into()]));
    assert!(
        table.render(Format::Latex).starts_with("% Needs \\usepackage{booktabs,longtable}, and Xe")
    );
}

#[test]
fn a_name_starts_no_list_in_markdown() {
    let mut report = Document::new("T");
    ["- a", "1. a", "    a"].into_iter().for_each(|text| report.paragraph(text));
    assert_eq!(report.markdown_files("r")[0].1, "# T\n\n\\- a\n\n1\\. a\n\na\n");
}
