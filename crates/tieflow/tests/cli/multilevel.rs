//! `tieflow saom multilevel`.

use serde_json::Value;

use super::{Study, assert_refused};

const QUICK: &str = "saom multilevel groups.toml --chains 2 --max-sweeps 200";

/// Three groups, each with one period of the class.
fn groups(multilevel: &str) -> Study {
    let study = Study::new();
    for g in 1..=3 {
        std::fs::create_dir(study.0.path().join(format!("g{g}"))).unwrap();
        for (wave, m) in [("early", g), ("late", g + 1)] {
            study.write(&format!("g{g}/{wave}.csv"), &study.read(&format!("friendship{m}.csv")));
        }
    }
    let model = r#"groups = ["g1", "g2", "g3"]
actors = "../actors.csv"
[network.friendship]
waves = ["early.csv", "late.csv"]
non_respondents = []
effects = ["density", "recip", "cycle3 = 0"]
[covariate.size]
by_group = [10, 20, 40]
[covariate.sex]
columns = ["sex"]
[multilevel]
"#;
    study.write("groups.toml", &(model.to_owned() + multilevel));
    study
}

#[test]
fn a_run_that_is_cut_short_says_why_and_continues_to_the_same_result() {
    let study = groups("varying = ['density']\ncovariates.density = ['size']");
    let short = study.json(&format!("{QUICK} --keep chains --threads 1"), 3);
    assert_eq!(short["converged"], false);
    assert!(short["failure"].as_str().unwrap().contains("`friendship: density` has R-hat"));

    let whole = "saom multilevel groups.toml --chains 2 --ess 50 --json";
    let resumed = study.run(&format!("{whole} --keep chains --threads 1"), 0);
    assert_eq!(String::from_utf8_lossy(&resumed.stderr).matches("resume from chains").count(), 1);
    assert_eq!(resumed.stdout, study.run(&format!("{whole} --threads 3 --out result"), 0).stdout);
    assert!(!study.0.path().join("result/tieflow-unfinished").exists());
    assert!(study.read("result/multilevel.html").contains("Trace of friendship: density ~ size"));

    let fit: Value = serde_json::from_slice(&resumed.stdout).unwrap();
    let [rate, density, recip] = &fit["parameters"].as_array().unwrap()[..] else { panic!() };
    assert!(recip["between_sd"].is_null() && recip["interval"][0].as_f64() > Some(0.0));
    for own in
        [rate, &rate["between_sd"], density, &density["between_sd"], recip, &fit["slopes"][0]]
    {
        assert!(own["rhat"].as_f64().unwrap() < 1.01 && own["ess"].as_f64() >= Some(50.0), "{own}");
    }
    assert_eq!(fit["groups"][2]["parameters"][1]["effect"], "density");
}

#[test]
fn the_predictive_checks_show_an_effect_that_was_left_out() {
    let study = groups("varying = ['density']");
    let fit = study.edit("groups.toml", "\"recip\"", "\"recip = 0\"").json(QUICK, 3);
    let checks = fit["checks"].as_array().unwrap();
    let [recip, density] = ["recip", "density"]
        .map(|effect| checks.iter().find(|own| own["effect"] == effect).unwrap());
    assert!(recip["observed"].as_f64() > recip["interval"][1].as_f64(), "{recip}");
    assert!(density["p"].as_f64() > Some(0.05) && recip["p"].as_f64() < density["p"].as_f64());
}

#[test]
fn a_fault_of_the_population_is_named_with_its_line() {
    for (entry, expected) in [
        ("varying = ['recpi']", "`recip`"),
        ("varying = ['cycle3']", "is fixed"),
        ("varying = ['recip', 'friendship: recip']", "twice"),
        ("variing = []", "`varying`"),
        ("covariates.density = ['sex']", "just one value in `g1`"),
        ("covariates.density = ['sise']", "`size`"),
        ("covariates.density = ['size', 'size']", "other covariates"),
        ("priors.density = { sd = 0 }", "`sd`"),
        ("priors.density = { mean = nan }", "`mean`"),
        ("priors.density = { between_sd = 1 }", "`varying`"),
        ("priors.density = { men = 1 }", "`mean`"),
        ("priors.'rate, period 1' = { mean = -1 }", "`mean`"),
    ] {
        assert_refused(&groups(entry), QUICK, &["groups.toml", "12", expected]);
    }
    assert_refused(&groups(""), "saom multilevel groups.toml --chains 1", &["--chains"]);
}
