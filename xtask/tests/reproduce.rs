//! `cargo xtask reproduce`, offline. The runs on real data are ignored without `TIEFLOW_DATA`.

use std::path::Path;
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;

const WRONG_DIGEST: &str = "differs from the published file";

struct Run {
    terminal: String,
    markdown: String,
    figures: usize,
    results: Value,
    findings: Value,
}

fn reproduce(paper: &str, data: Option<&Path>) -> Result<Run, Failed> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command
        .args(["reproduce", paper, "--offline", "--cache", "cache", "--out", "."])
        .current_dir(&folder);
    let data = data.into_iter().flat_map(|data| [Path::new("--data"), data]);
    let output = command.env_remove("TIEFLOW_DATA").args(data).output()?;
    assert!(output.status.success(), "{output:?}");

    let read = |file: &str| std::fs::read_to_string(folder.path().join(file));
    let html = read(&format!("{paper}.html"))?;
    let mut json: Value = serde_json::from_str(&read(&format!("{paper}.json"))?)?;
    assert_indexed(&read("index.html")?, paper, &html, &json);
    assert!(!["src=", "<link", "NaN"].iter().any(|text| html.contains(text)));
    Ok(Run {
        terminal: String::from_utf8(output.stdout)?,
        markdown: read(&format!("{paper}.md"))?,
        figures: html.matches("<svg").count(),
        results: json["results"].take(),
        findings: json["findings"].take(),
    })
}

/// The index has the version, the seed, each digest, and a link from each verdict into the report.
fn assert_indexed(index: &str, paper: &str, html: &str, json: &Value) {
    assert!(index.contains(concat!("tieflow ", env!("CARGO_PKG_VERSION"), ", with seed 1")));
    let digests = items(&json["data"]).iter().map(|file| file["sha256"].as_str());
    assert!(digests.clone().all(|digest| digest.is_some_and(|digest| index.contains(digest))));
    let start = format!("href=\"./{paper}.html");
    let anchors: Vec<_> =
        index.split(&start).skip(1).flat_map(|rest| rest.split('"').next()).collect();
    assert_eq!(anchors.len(), 1 + items(&json["findings"]).len());
    for anchor in anchors.iter().filter_map(|anchor| anchor.strip_prefix('#')) {
        assert!(html.contains(&format!("<h2 id=\"{anchor}\">")), "{anchor}");
    }
    // With real data, only what the report has nothing on links to its top.
    assert!(digests.count() == 0 || anchors.iter().filter(|anchor| anchor.is_empty()).count() <= 2);
}

impl Run {
    /// The verdicts on one place of the source.
    fn verdicts(&self, place: &str) -> Vec<&str> {
        let own = items(&self.findings).iter().filter(|finding| finding["place"] == place);
        own.filter_map(|finding| finding["verdict"].as_str()).collect()
    }
}

fn assert_marked_synthetic(Run { terminal, markdown, results, .. }: &Run) {
    assert!(terminal.contains("SYNTHETIC DATA"));
    assert!(markdown.lines().nth(2).is_some_and(|top| top.contains("SYNTHETIC DATA")));
    assert!(results["comparison"].is_null() && !markdown.contains("published"));
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Whether a coefficient is far enough from chance for its shares, which then sum to 1.
fn has_shares(study: &Value) -> bool {
    let all = items(&study["shares"]["decompositions"]);
    assert_eq!(all.len(), 2);
    all.iter().filter(|own| own["near_chance"] == false).any(|own| {
        let shares = own["shares"].as_object().into_iter().flat_map(|parts| parts.values());
        (shares.filter_map(Value::as_f64).sum::<f64>() - 1.0).abs() < 1e-9
    })
}

fn synthetic_data_are_marked_and_recovered() -> Result<(), Failed> {
    let run = reproduce("coevolution", None)?;
    assert_marked_synthetic(&run);
    assert!(items(&run.findings).iter().all(|own| own["verdict"] == "cannot_be_tested"));
    let results = run.results;
    assert!(has_shares(&results["school"]));
    for study in [&results["class"], &results["school"]] {
        assert_eq!(items(&study["truth"]).len(), items(&study["fit"]["parameters"]).len());
        for (parameter, truth) in
            items(&study["fit"]["parameters"]).iter().zip(items(&study["truth"]))
        {
            let [estimate, se, truth] =
                [&parameter["estimate"], &parameter["se"], truth].map(Value::as_f64);
            let error = (estimate.ok_or("no estimate")? - truth.ok_or("no truth")?).abs();
            assert!(error < 4.0 * se.ok_or("no standard error")?, "{parameter}");
        }
    }
    Ok(())
}

fn real_data_are_set_beside_the_talk(data: &Path) -> Result<(), Failed> {
    let run = reproduce("coevolution", Some(data))?;
    assert_eq!((run.verdicts("Slide 10").len(), run.verdicts("Slide 22").len()), (4, 1));
    let Run { terminal, markdown, results, figures, .. } = run;
    let with_shares = ["class", "school"].into_iter().filter(|&name| has_shares(&results[name]));
    assert_eq!(figures, 8 + with_shares.count(), "five pictures, three charts, and the shares");
    assert!(has_shares(&results["school"]) && markdown.contains("selection accounts for"));
    assert_eq!(items(&results["school"]["fit"]["parameters"]).len(), 52);
    let mut warnings = markdown.lines().filter(|line| line.starts_with("> "));
    // The class's second rate of delinquency is hardly above its standard error, and the seed
    // decides whether that error is rough enough for a warning.
    let expected = ["chance", "barely identify \\`delinquency: rate, period 2"];
    assert!(warnings.all(|line| expected.iter().any(|text| line.contains(text))), "{markdown}");
    assert!(!terminal.contains("SYNTHETIC"));
    assert_eq!(results["school"]["description"]["actors"], 129);
    let comparison = &results["comparison"];
    let tables = comparison["tables"].as_object().ok_or("no tables")?;
    assert_eq!(tables.values().map(|cells| items(cells).len()).sum::<usize>(), 17);
    // These do not depend on how the music scales were made up.
    let expected_to_agree =
        items(&tables["Slide 38, gender"]).iter().chain(items(&comparison["implied"]));
    assert_eq!(expected_to_agree.filter(|pair| pair["agrees"] == true).count(), 8);
    assert_eq!(markdown.matches("| held |").count() + markdown.matches("| not held: ").count(), 18);
    Ok(())
}

fn synthetic_contacts_are_marked() -> Result<(), Failed> {
    let run = reproduce("circle-link", None)?;
    assert_marked_synthetic(&run);
    assert_eq!(items(&run.results["data_sets"][0]["days"]).len(), 3);
    Ok(())
}

fn real_contacts_give_the_papers_cells(data: &Path) -> Result<(), Failed> {
    let run @ Run { markdown, results, .. } = &reproduce("circle-link", Some(data))?;
    assert!(!markdown.contains("\n> "), "a warning");
    assert_eq!(run.verdicts("Figure 1"), ["reproduced"]);
    assert_eq!(run.verdicts("Table 3"), ["reproduced", "differs", "cannot_be_tested"]);
    // What `published.toml` says of the two readings of m0.
    let cells = items(&results["comparison"]["cells"]).iter();
    for cell in cells.filter(|cell| cell["table"] == 2 && cell["verdict"] == "differs") {
        let [published, ours, other] =
            ["published", "reproduced", "other"].map(|key| cell[key].as_f64().unwrap_or(f64::NAN));
        assert!((1.95..3.75).contains(&(ours / published)), "{cell}");
        assert!(
            (0.745..0.905).contains(&(other / published)) && (other > 1.0) == (published > 1.0)
        );
    }
    let count = |verdict: &str| {
        items(&results["comparison"]["cells"])
            .iter()
            .filter(|cell| cell["verdict"] == verdict)
            .count()
    };
    assert_eq!(["reproduced", "differs", "cannot_be_tested"].map(count), [36, 12, 39]);
    Ok(())
}

fn a_synthetic_network_is_marked() -> Result<(), Failed> {
    let run = reproduce("microscopic-evolution", None)?;
    assert_marked_synthetic(&run);
    assert_eq!(run.figures, 15, "eleven of the fit, three of the grown network, and the forecast");
    Ok(())
}

fn five_networks_are_set_beside_the_slides(data: &Path) -> Result<(), Failed> {
    let Run { terminal, results, figures, .. } = reproduce("microscopic-evolution", Some(data))?;
    assert!(terminal.contains("are private") && !terminal.contains(WRONG_DIGEST));
    assert_eq!(figures, 5 * 15);
    let verdicts = items(&results["comparison"]["verdicts"]);
    assert!(
        verdicts.len() == 12 * 6 && verdicts.iter().all(|verdict| verdict["holds"].is_boolean())
    );
    let linear = verdicts[..5].iter().map(|verdict| &verdict["figures"]);
    assert!(linear.eq(["0.53", "0.80", "0.62", "0.67", "0.97"].iter()));
    Ok(())
}

/// The claims that hold under the defaults and under the chosen setting.
fn claims_held(Run { markdown, results, .. }: &Run) -> Vec<usize> {
    assert!((2..=7).all(|figure| markdown.contains(&format!("![Figure {figure}: "))));
    let held =
        |setting: &Value| items(&setting["claims"]).iter().filter(|c| c["holds"] == true).count();
    items(&results["settings"]).iter().map(held).collect()
}

fn synthetic_emails_are_marked_and_recovered() -> Result<(), Failed> {
    let run = reproduce("dcfm", None)?;
    assert_marked_synthetic(&run);
    assert!(!run.markdown.contains("Enron") && !run.markdown.contains("does not fit"));
    for (rate, truth) in [("gamma_high", 2.0), ("gamma_low", 0.5)] {
        let [mean, sd] = ["mean", "sd"].map(|key| run.results["fit"][rate][key].as_f64());
        assert!((mean.ok_or("no mean")? - truth).abs() < 4.0 * sd.ok_or("no sd")?);
    }
    Ok(())
}

fn enron_converges_and_does_not_fit(data: &Path) -> Result<(), Failed> {
    let run = reproduce("dcfm", Some(data))?;
    assert!(!run.terminal.contains(WRONG_DIGEST));
    let held = claims_held(&run);
    assert!(held[1] > held[0] && 2 * held[1] > items(&run.results["settings"][1]["claims"]).len());
    let fit = &run.results["fit"];
    assert_eq!((run.results["rows"].as_u64(), items(&fit["actors"]).len()), (Some(34_427), 182));
    assert_eq!(fit["converged"], true);
    let clustering = items(&fit["checks"]).iter().find(|check| check["statistic"] == "clustering");
    assert_eq!(clustering.ok_or("no check")?["level"]["verdict"], "model_too_low");
    Ok(())
}

fn main() -> std::process::ExitCode {
    let data = std::env::var_os("TIEFLOW_DATA");
    let on_real_data = |name: &str, test: fn(&Path) -> Result<(), Failed>| {
        let folder =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(data.clone().unwrap_or_default());
        Trial::test(name, move || test(&folder)).with_ignored_flag(data.is_none())
    };
    let trials = vec![
        Trial::test(
            "synthetic_data_are_marked_and_recovered",
            synthetic_data_are_marked_and_recovered,
        ),
        on_real_data("real_data_are_set_beside_the_talk", real_data_are_set_beside_the_talk),
        Trial::test("synthetic_contacts_are_marked", synthetic_contacts_are_marked),
        on_real_data("real_contacts_give_the_papers_cells", real_contacts_give_the_papers_cells),
        Trial::test(
            "synthetic_emails_are_marked_and_recovered",
            synthetic_emails_are_marked_and_recovered,
        ),
        Trial::test("a_synthetic_network_is_marked", a_synthetic_network_is_marked),
        on_real_data(
            "five_networks_are_set_beside_the_slides",
            five_networks_are_set_beside_the_slides,
        ),
        on_real_data("enron_converges_and_does_not_fit", enron_converges_and_does_not_fit),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
