//! `tieflow convert`, and stores in place of text.

use tieflow::saom::ModelFile;

use super::results::kinds;
use super::{Study, assert_refused};

#[test]
fn events_survive_a_store() {
    let study = Study::new();
    study.run("convert contacts.csv contacts.h5", 0);
    study.run("convert contacts.h5 again.csv", 0);
    study.run("convert contacts.h5 again.csv.gz", 0);
    assert_eq!(study.read("again.csv"), study.read("contacts.csv"));
    for file in ["contacts.h5", "again.csv.gz"] {
        assert_eq!(study.json(&format!("circle {file}"), 0), study.json("circle contacts.csv", 0));
    }
}

#[test]
fn a_panel_survives_a_store() {
    let study = Study::new();
    let coded =
        study.read("friendship2.csv").replace('\n', ",1\n").replacen("target,1", "target,code", 1);
    study.write("friendship2.csv", &format!("{coded}1,29,NA\n2,28,10\n3,28,11\n")).edit(
        "actors.csv",
        "\n2,2,",
        "\n2,NA,",
    );
    study.run("convert model.toml panel.h5", 0);
    study.run("convert panel.h5 text/again.toml", 0);
    let simulate =
        |model: &str| study.json(&format!("saom simulate {model} --at truth.json --runs 20"), 0);
    assert_eq!(simulate("panel.h5"), simulate("model.toml"));
    assert_eq!(simulate("text/again.toml"), simulate("model.toml"));

    study.write(
        "other.toml",
        "store = 'panel.h5'\n[network.friendship]\neffects = ['density', 'sameX(sex)']",
    );
    assert_eq!(simulate("other.toml")["parameters"].as_array().unwrap().len(), 3 + 2);
    assert_refused(
        study.edit("other.toml", "friendship", "friends"),
        "saom fit other.toml",
        &["other.toml:2:", "`friendship`"],
    );
    assert_refused(
        study.edit("other.toml", "effects", "waves"),
        "saom fit other.toml",
        &["come from the store"],
    );
}

#[test]
fn many_non_respondents_are_stored_by_actor() {
    let (study, actors) = (Study::new(), 1..=1_600_u32);
    let person = |i| format!("{i},1,{}\n", u8::from(i > 700));
    study.write("people.csv", &format!("id,all,here\n{}", actors.map(person).collect::<String>()));
    study.write("1.csv", "source,target\n1,2\n900,901").write("2.csv", "source,target\n900,3");
    for rule in ["", "tie_rule = 'forcing'"] {
        let network = "waves = ['1.csv', '2.csv']\nresponded = ['all', 'here']";
        study
            .write("large.toml", &format!("actors = 'people.csv'\n[network.x]\n{network}\n{rule}"));
        let name = rule.len();
        study.run(&format!("convert large.toml {name}.h5"), 0);
        study.run(&format!("convert {name}.h5 text{name}/again.toml"), 0);
        let waves = |file: &str| {
            let model = ModelFile::read(&study.0.path().join(file)).unwrap();
            model.panel().unwrap().networks.remove(0).waves
        };
        let original = waves("large.toml");
        assert!(original[1].missing().tie_count() > 1_000_000);
        assert!(waves(&format!("{name}.h5")) == original);
        assert!(waves(&format!("text{name}/again.toml")) == original);
        assert!(study.0.path().join(format!("{name}.h5")).metadata().unwrap().len() < 200_000);
    }
}

#[test]
fn every_kind_of_model_survives_a_store_or_is_refused() {
    let study = kinds();
    for name in ["networks", "functions", "confirmation", "composition"] {
        study.run(&format!("convert {name}.toml {name}.h5"), 0);
        study.run(&format!("convert {name}.h5 text/{name}.toml"), 0);
        let simulate = |model: String| {
            study.json(&format!("saom simulate {model} --at {name}.expected.json --runs 5"), 0)
        };
        let original = simulate(format!("{name}.toml"));
        assert_eq!(simulate(format!("{name}.h5")), original);
        assert_eq!(simulate(format!("text/{name}.toml")), original);
    }
    assert_refused(&study, "convert groups.toml groups.h5", &["groups.toml:2:", "`groups`"]);
}

#[test]
fn rules_imputed_values_and_spells_of_nodes_survive_a_store() {
    let model = r#"
        actors = "people.csv"
        absent_actors = "passive"
        composition = { leaves = ["left"] }
        [network.talk]
        waves = ["talk1.txt", "talk2.txt"]
        effects = ["egoX(age) = 1", "altX(mood) = 1"]
        rate = ["period 1 = 3"]
        non_respondents = []
        allow_only = false
        while_absent = "missing_after"
        double_step = 0.5
        contemporaneous = true
        [network.clubs]
        waves = ["clubs1.csv", "clubs2.csv"]
        two_mode = true
        nodes = "clubs.csv"
        leaves = ["closed"]
        effects = ["density = 0"]
        rate = ["period 1 = 3"]
        non_respondents = []
        [behavior.mood]
        columns = ["mood1", "mood2"]
        imputed = ["guess", "guess"]
        effects = ["linear = 0"]
        rate = ["period 1 = 3"]
        boundary = "absorbing"
        [covariate.age]
        columns = ["age"]
        imputed = ["guess"]
    "#;
    let study = Study::new();
    let people =
        "id,left,age,mood1,mood2,guess\na,,NA,1,2,3\nb,,1,NA,1,3\nc,,2,3,2,\nd,1.5,1,2,3,\n";
    study.write("all.toml", model).write("people.csv", people);
    study.write("talk1.txt", "0 1 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n");
    study.write("talk2.txt", "0 1 1 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n");
    study
        .write("clubs.csv", "id,closed\nchess,\nchoir,1.5\n")
        .write("none.json", r#"{"parameters":[]}"#);
    study.write("clubs1.csv", "source,target\na,chess\nb,choir\n");
    study.write("clubs2.csv", "source,target\nb,chess\nc,chess\n");
    let simulate = |model: &str| {
        study.json(&format!("saom simulate {model} --at none.json --runs 20"), 0)["parameters"]
            .take()
    };
    study.run("convert all.toml all.h5", 0);
    study.run("convert all.h5 text/all.toml", 0);
    let original = simulate("all.toml");
    assert_eq!(
        [simulate("all.h5"), simulate("text/all.toml")],
        [original.clone(), original.clone()]
    );

    let keys = [
        "absent_actors",
        "allow_only",
        "while_absent",
        "double_step",
        "contemporaneous",
        "leaves",
        "imputed",
        "boundary",
    ];
    for line in model.lines().filter(|line| keys.iter().any(|key| line.trim().starts_with(key))) {
        study.write("less.toml", &model.replace(line, ""));
        assert_ne!(simulate("less.toml"), original, "{line} changes nothing");
    }
}

#[test]
fn stores_of_version_1_still_open() {
    let study = Study::new();
    study.run("convert events-v1.h5 events.csv", 0);
    assert_eq!(
        study.read("events.csv"),
        "time,source,target\n0,ann,bo\n20,bo,ann\n60.5,ann,Zoë\n120,Zoë,bo\n"
    );

    study.run("convert panel-v1.h5 p.toml", 0);
    assert_eq!(
        study.read("p-actors.csv"),
        "id,drinks_1,drinks_2,age_1\nann,1,2,12.5\nbo,NA,1,13\ncy,3,2,NA\n"
    );
    assert_eq!(
        study.read("p-network1-wave2.csv"),
        "source,target,value\nbo,ann,1\nann,cy,10\ncy,ann,11\ncy,bo,NA\n"
    );
    assert_eq!(study.read("p-dyadic1-wave1.csv"), "source,target,value\nann,bo,0.25\nbo,cy,NA\n");
    assert!(
        study.read("p.toml").contains("simX(drinks)")
            && study.read("p.toml").contains("unconditional")
    );
}

#[test]
fn a_damaged_or_wrong_store_is_refused() {
    let study = Study::new();
    let whole = std::fs::read(study.0.path().join("events-v1.h5")).unwrap();
    for length in [5, 100, whole.len() / 2, whole.len() - 1] {
        std::fs::write(study.0.path().join("cut.h5"), &whole[..length]).unwrap();
        assert_refused(&study, "circle cut.h5", &["cut.h5", "not a readable tieflow store"]);
    }
    assert_refused(&study, "circle panel-v1.h5", &["holds a panel"]);
    assert_refused(&study, "saom fit events-v1.h5", &["holds events"]);
}

#[test]
fn a_conversion_destroys_nothing() {
    let study = Study::new();
    let contacts = study.read("contacts.csv");
    assert_refused(&study, "convert events-v1.h5 contacts.csv", &["--force"]);
    assert_refused(&study, "convert contacts.csv panel-v1.h5", &["--force"]);
    assert_refused(&study, "convert contacts.csv ./contacts.csv --force", &["this is the input"]);
    assert_refused(
        study.write("bad.txt", "20 1 2\n40 1\n60 1 2\n"),
        "convert bad.txt contacts.csv --force",
        &["bad.txt:2:"],
    );
    assert_eq!(study.read("contacts.csv"), contacts);
    study.run("convert events-v1.h5 contacts.csv --force", 0);
}

#[test]
fn a_conversion_keeps_the_store_that_its_model_reads() {
    let study = Study::new();
    study.run("convert model.toml class.h5", 0);
    study.write("part.toml", "store = 'class.h5'\n[network.friendship]\neffects = ['density']");
    for output in ["class.h5", "class.h5 --force", "new/../class.h5"] {
        assert_refused(&study, &format!("convert part.toml {output}"), &["this is an input"]);
    }
}

#[test]
fn a_covariate_among_nodes_is_read_and_survives_a_store() {
    let study = Study::new();
    // The diagonal is ignored, and the rows are in another order than the network's columns.
    study.write("near.csv", "id,z,x,y\nz,9,1,0\nx,4,9,2\ny,0,3,9\n");
    study.write("clubs1.csv", "id,x,y,z\na,1,0,0\nb,0,1,1\nc,0,0,1\nd,1,1,0\n");
    study.write("clubs2.csv", "id,x,y,z\na,1,1,0\nb,0,1,0\nc,1,0,1\nd,1,0,0\n");
    let model = "[network.clubs]\nwaves = ['clubs1.csv', 'clubs2.csv']\ntwo_mode = true\n\
                 effects = ['density', 'XWX(near)']\n\
                 [dyadic.near]\nwaves = ['near.csv']\namong_nodes = 'clubs'\n";
    let values = [("rate", "period 1"), ("evaluation", "density"), ("evaluation", "XWX(near)")];
    let values = values.map(|(function, effect)| {
        serde_json::json!({"variable": "clubs", "function": function, "effect": effect, "estimate": 0.5})
    });
    study.write("at.json", &serde_json::json!({ "parameters": values }).to_string());
    study.write("clubs.toml", model).run("convert clubs.toml clubs.h5", 0);
    study.run("convert clubs.h5 text/again.toml", 0);
    for model in ["clubs.toml", "clubs.h5", "text/again.toml"] {
        let found = study.json(&format!("saom simulate {model} --at at.json --runs 2"), 0);
        assert_eq!(found["parameters"][2]["target"], (2.0 + 3.0) + (4.0 + 1.0), "{model}");
    }
    study.write("clubs.toml", &model.replace("XWX", "X"));
    assert_refused(&study, "saom describe clubs.toml", &["not a dyadic covariate of this network"]);
    study.write("clubs.toml", &format!("{model}second_mode = 'clubs'"));
    assert_refused(&study, "saom describe clubs.toml", &["`among_nodes`", "drop one"]);
}
