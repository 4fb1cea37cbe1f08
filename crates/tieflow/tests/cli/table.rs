//! Fits side by side.

use serde_json::json;

use super::{Study, assert_refused};

/// A converged fit, and one that failed; they spell a shared effect differently.
fn two_fits() -> Study {
    let parameter = |effect: &str, estimate: f64, se: Option<f64>| {
        let function = if effect.starts_with("period") { "rate" } else { "evaluation" };
        json!({"variable": "x", "function": function, "effect": effect, "estimate": estimate,
               "se": se, "fixed": effect == "outTrunc"})
    };
    let first = json!({"converged": true, "max_convergence_ratio": 0.125, "estimator": "likelihood", "parameters": [
        parameter("period 1", 6.0, Some(1.0)),
        parameter("gwespFF", -0.5, Some(0.25)),
        parameter("outTrunc", 2.0, None),
        parameter("altX(income)", 0.000_042, Some(0.000_011)),
    ]});
    let second = json!({"converged": false, "parameters": [
        parameter("period 1", 7.0, None),
        parameter("recip", 9.0, Some(0.1)),
        parameter("gwespFF( p=69 )", 1.0, None),
    ]});
    let study = Study::new();
    study.write("a.json", &first.to_string()).write("b.json", &second.to_string());
    study
}

fn printed(study: &Study, options: &str) -> String {
    String::from_utf8(study.run(&format!("saom table a.json b.json {options}"), 0).stdout).unwrap()
}

#[test]
fn fits_are_matched_and_marked() {
    let study = two_fits();
    let expected = "\
section,effect,a: estimate,a: mark,a: s.e.,b (not converged): estimate,b (not converged): mark
x,\"rate, period 1\",6.0,,1.0,7.0,†
x,reciprocity,,,,9.0,†
x,geometrically weighted edgewise shared partners,-0.5,*,0.25,1.0,†
x,truncated outdegree,2.0,,fixed,,
x,income alter,4.2e-5,***,1.1e-5,,
convergence,overall maximum ratio,0.125,,,,
convergence,converged,yes,,,no,
";
    assert_eq!(printed(&study, "--format csv"), expected);
    let latex = printed(&study, "--format latex --decimals 2 --no-stars --no-rates");
    assert!(latex.contains("income alter & 0.000042 & (0.000011)"), "{latex}");
    assert!(latex.contains("a: estimated by maximum likelihood"));
    assert!(!latex.contains('*') && !latex.contains("period 1"));
}

#[test]
fn the_table_is_saved_in_every_format() {
    let study = two_fits();
    printed(&study, "--out paper --name =cmd --name 5%_<script>");
    let parts = [
        ("table-estimates.csv", ",'=cmd: estimate,"),
        ("table-estimates.tex", "{5\\%\\_\\textless{}script\\textgreater{} (not converged)}"),
        ("table-estimates.md", "5%\\_\\<script\\>"),
        ("table.html", ">5%_&lt;script&gt; (not converged)<"),
        ("table.json", "\"5%_<script>\""),
    ];
    for (file, part) in parts {
        assert!(study.read(&format!("paper/{file}")).contains(part), "{file}");
    }
}

#[test]
fn what_is_no_fit_is_refused() {
    let study = two_fits();
    assert_refused(
        &study,
        "saom table a.json model.toml",
        &["model.toml", "not the JSON of a fit"],
    );
    study.write("none.json", r#"{"parameters": []}"#);
    assert_refused(&study, "saom table none.json", &["none.json", "no parameters"]);
    assert_refused(&study, "saom table a.json b.json --name one", &["once for each"]);
}

#[test]
fn many_fits_are_stacked_and_shared_out_but_csv_stays_whole() {
    let study = two_fits();
    let of = |format| printed(&study, &format!("{}--format {format}", "a.json ".repeat(10)));
    let text = of("text");
    assert!(
        text.lines().filter(|line| line.starts_with(' ')).all(|line| line.chars().count() < 120)
    );
    assert_eq!(text.matches("(0.250)").count(), 11);
    assert!((1..=12).all(|k| text.contains(&format!("Model {k}"))) && text.contains("(continued)"));
    assert_eq!(text.matches("Standard errors are in brackets").count(), 1);
    let parts = text.matches("Estimates of").count();
    assert!(of("latex").matches("\\begin{tabular}").count() == parts && parts > 1);
    assert_eq!(of("html").matches("<table").count(), parts);
    assert_eq!(of("csv").lines().count(), 8);
}
