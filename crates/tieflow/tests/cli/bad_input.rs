//! Bad input ends with status 2, and a message that has the file, the line and the cause.

use super::results::kinds;
use super::{Study, assert_refused};

#[test]
fn faults_in_the_model_file() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            "\"recip\"",
            "\"recipp\"",
            &["model.toml:7:", "unknown effect `recipp`", "nearest is `recip`"],
        ),
        (
            "sameX(sex)",
            "sameX(sx)",
            &["model.toml:8:", "unknown variable `sx`", "nearest is `sex`"],
        ),
        ("X(primary)", "X(sex)", &["model.toml:8:", "`sex` is not a dyadic covariate"]),
        ("\"quad\"", "\"recip\"", &["model.toml:14:", "applies to a directed network"]),
        ("\"quad\"", "\"effFrom(delinquency)\"", &["model.toml:14:", "cannot explain itself"]),
        (
            "effects =",
            "efects =",
            &["model.toml:6:", "unknown key `efects`", "nearest is `effects`"],
        ),
        ("[behavior.", "[behaviour.", &["model.toml:12:", "nearest is `behavior`"]),
        (
            "effects =",
            "max_degree = 2\neffects =",
            &["model.toml:4:", "`max_degree` 2, but at wave 1 there are more ties from `"],
        ),
        (
            "[dyadic",
            "[estimation]\nmethod = \"conditonal\"\n[dyadic",
            &["model.toml:22:", "nearest is `conditional`"],
        ),
        ("[\"sex\"]", "[\"sexe\"]", &["model.toml:18:", "actors.csv:1:", "nearest is `sex`"]),
        (", \"delinquency4\"", "", &["model.toml:12:", "has 3 waves, but `friendship` has 4"]),
        ("friendship2.csv", "absent.csv", &["model.toml:5:", "absent.csv"]),
        ("friendship3.csv", "friendship2.csv", &["model.toml:4:", "no change in period 2"]),
        ("[covariate.sex]", "[covariate.primary]", &["model.toml:21:", "name of two variables"]),
        ("actors = \"actors.csv\"", "actors = 3", &["model.toml:2:", "expected a string"]),
        ("actors = \"actors.csv\"", "", &["friendship1.csv", "`actors` table"]),
    ];
    for (old, new, expected) in cases {
        assert_refused(Study::new().edit("model.toml", old, new), "saom fit model.toml", expected);
    }
}

#[test]
fn effects_and_rules_that_do_not_suit_their_variable() {
    let cases = [
        (
            "networks",
            "\"outIso\"",
            "\"recip\"",
            "`recip` of `visits`: `recip` applies to a directed network, and this is a two-mode",
        ),
        (
            "networks",
            "altX(fee)\",",
            "altX(age)\",",
            "`age` is not a covariate or behaviour of the nodes",
        ),
        (
            "networks",
            "egoX(age)\",",
            "egoX(fee)\",",
            "`fee` is not a covariate or behaviour of the actors",
        ),
        (
            "networks",
            "crprod(advice)",
            "crprod(clubs)",
            "`clubs` is not a network whose ties lead to the same",
        ),
        ("networks", "crprod(advice)", "crprod(friends)", "needs another network"),
        ("networks", "unequalX(track)", "egoX(track)", "`track` has 3 categories"),
        ("networks", "denseTriads(p=6)", "denseTriads(p=4)", "`p` must be 5 or 6"),
        ("networks", "\"inRateLog\"", "\"inPop\"", "`inPop` does not belong under `rate`"),
        ("networks", "[\"inPop\"]", "[\"degAbsDiffX(age)\"]", "not a sum over ties"),
        (
            "networks",
            "two_mode = true\n",
            "",
            "clubs1.csv:1: the matrix has 20 rows and 24 columns",
        ),
        (
            "networks",
            "two_mode = true",
            "two_mode = true\ntie_rule = 'forcing'",
            "cannot have a `tie_rule`",
        ),
        (
            "functions",
            "egoX(age) * transTrip",
            "recip * transTrip",
            "`recip * transTrip` of `friends`: this interaction is not defined",
        ),
        (
            "functions",
            "effFrom(sex)\",",
            "quad\",",
            "`avSim(friends) * quad` of `drink`: this interaction is not defined",
        ),
        ("functions", "\"recip\"", "\"recip * period(3)\"", "numbered 1 to 2"),
        ("functions", "\"inRate(friends)\"", "\"inRate\"", "`inRate(NETWORK)`"),
        ("functions", "[\"sex\"]", "[\"sex\"]\ncodes = { girl = 1 }", "`boy` is not under `codes`"),
        ("forcing", "contact2", "advice2", "wave 2 is not symmetric: from `n"),
        ("forcing", "\"forcing\"", "\"force\"", "`pairwise_joint`"),
        ("forcing", "\"transTriads\"", "\"transTrip\"", "this is an undirected network"),
        ("groups", "[1, 0]", "[1]", "each of the 2 groups"),
        ("groups", "[1, 0]", "[1, 1]", "`urban` is constant"),
        ("groups", "\"south\"", "\"./north\"", "each once"),
        (
            "groups",
            "effects =",
            "max_degree = 1\neffects =",
            "in group north: `friends` has `max_degree` 1",
        ),
        ("composition", "[\"joins\"]", "[\"age\"]", "`n1` must join and leave in turn"),
        (
            "composition",
            "[comp",
            "[estimation]\nmethod = 'conditional'\n[comp",
            "cannot be estimated conditionally",
        ),
        (
            "composition",
            "[comp",
            "[subset]\ntrack = ['art']\n[comp",
            "no actor has `art` in the column `track`",
        ),
    ];
    for (model, old, new, expected) in cases {
        let file = format!("{model}.toml");
        assert_refused(kinds().edit(&file, old, new), &format!("saom fit {file}"), &[expected]);
    }
}

#[test]
fn faults_in_the_data() {
    let cases: &[(&str, &str, &str, &[&str])] = &[
        ("actors.csv", "\n3,", "\n2,", &["actors.csv:4:", "duplicate id `2`"]),
        ("actors.csv", "\n2,2,", "\n2,2,0.", &["actors.csv:3:", "fractional"]),
        ("actors.csv", "\n2,2,", "\n2,two,", &["actors.csv:3:", "`two` is not a number"]),
        ("actors.csv", "\n2,2,", "\n2,-999,", &["model.toml:17:", "has the value -999"]),
        ("actors.csv", "\n2,2,", "\n2,", &["actors.csv:3:", "5 fields"]),
        (
            "friendship2.csv",
            "target\n",
            "target\n1,31\n",
            &["friendship2.csv:2:", "unknown id `31`"],
        ),
    ];
    for (file, old, new, expected) in cases {
        assert_refused(Study::new().edit(file, old, new), "saom fit model.toml", expected);
    }

    let study = Study::new();
    study.write("friendship2.csv", "source,target,code\n1,2,1\n2,3,7\n");
    assert_refused(
        &study,
        "saom describe model.toml",
        &["friendship2.csv:3:", "unexpected tie code 7"],
    );
    study.write("friendship2.csv", "0 1 0\n0 0 1\n1 0 0\n");
    assert_refused(
        &study,
        "saom describe model.toml",
        &["friendship2.csv:1:", "different actors", "3 here, and 30"],
    );

    let study = Study::new();
    study.write("same.dat", &"4\n".repeat(30)).edit(
        "model.toml",
        "columns = [\"sex\"]",
        "file = \"same.dat\"",
    );
    assert_refused(&study, "saom fit model.toml", &["model.toml:17:", "`sex` is constant"]);
}

#[test]
fn collinear_effects_are_named_in_a_fit_and_can_be_simulated() {
    let study = Study::new();
    study.edit("model.toml", "\"sameX(sex)\"", "\"sameX(sex)\", \"simX(sex)\"");
    assert_refused(
        &study,
        "saom fit model.toml",
        &["model.toml:8:", "`simX(sex)`", "collinear with `density`, `sameX(sex)`"],
    );

    assert_refused(
        &study,
        "saom simulate model.toml --at truth.json",
        &["truth.json", "`friendship: simX(sex)` has no value"],
    );
    let value = r#"[{"variable": "friendship", "function": "evaluation", "effect": "simX( sex )", "estimate": 0.1},"#;
    study
        .edit("truth.json", "[", value)
        .run("saom simulate model.toml --at truth.json --runs 10", 0);
}

#[test]
fn faults_in_parameter_values() {
    let study = Study::new();
    study.edit("truth.json", "\"estimate\": 5", "\"estimate\": -5");
    assert_refused(
        &study,
        "saom fit model.toml --from truth.json",
        &["truth.json", "rate must be above 0"],
    );
    study.write("truth.json", "{\"parameters\": [\n{\"variable\": 1}]}");
    assert_refused(&study, "saom simulate model.toml --at truth.json", &["truth.json", "line 2"]);
}

#[test]
fn a_period_without_change_can_still_be_described() {
    let study = Study::new();
    let description = study
        .edit("model.toml", "friendship3.csv", "friendship2.csv")
        .json("saom describe model.toml", 0);
    assert_eq!(description["networks"][0]["periods"][1]["jaccard"], 1.0);
}

#[test]
fn too_many_actors() {
    let rows: String = (0..=tieflow::saom::limits::ACTORS).map(|id| format!("{id},1\n")).collect();
    assert_refused(
        Study::new().write("actors.csv", &format!("id,sex\n{rows}")),
        "saom fit model.toml",
        &[&format!("{} actors", tieflow::saom::limits::ACTORS + 1)],
    );
}
