//! Starting models.

use serde_json::{Value, json};

use super::{Study, assert_refused};

/// The model that `init` writes for these files, after `describe` has accepted it.
fn start(study: &Study, files: &str) -> Value {
    study.run(&format!("saom init {files} --output new/start.toml"), 0);
    study.run("saom describe new/start.toml", 0);
    let model = toml::from_str(&study.read("new/start.toml")).unwrap();
    std::fs::remove_file(study.0.path().join("new/start.toml")).unwrap();
    model
}

/// A wave of the class as a bare matrix.
fn matrix(study: &Study, wave: usize, code: impl Fn(usize, usize, bool) -> u8) -> String {
    let list = study.read(&format!("friendship{wave}.csv"));
    let row = |i: usize| {
        let cell = |j: usize| code(i, j, list.contains(&format!("\n{i},{j}\n"))).to_string();
        (1..=30).map(cell).collect::<Vec<_>>().join(" ") + "\n"
    };
    (1..=30).map(row).collect()
}

#[test]
fn a_folder_gives_the_variables_of_the_class() {
    let study = Study::new();
    std::fs::rename(
        study.0.path().join("friendship4.csv"),
        study.0.path().join("friendship10.csv"),
    )
    .unwrap();
    let model = start(&study, ".");
    let waves = [1, 2, 3, 10].map(|wave| format!("../friendship{wave}.csv"));
    let effects = ["density", "recip", "gwespFF", "sameX(sex)", "X(primary)", "simX(delinquency)"];
    assert_eq!(model["actors"], "../actors.csv");
    assert_eq!(model["network"], json!({"friendship": {"waves": waves, "effects": effects}}));
    assert_eq!(model["behavior"]["delinquency"]["columns"][3], "delinquency4");
}

#[test]
fn codes_and_bare_tables_are_guessed_and_flagged() {
    let study = Study::new();
    for wave in 1..=3 {
        let code = |i, j: usize, tie| if i == 5 { 9 } else { u8::from(tie) * (1 + j as u8 % 2) };
        study.write(&format!("T{wave}.DAT"), &matrix(&study, wave, code));
    }
    let scores =
        |i: usize| format!("{} {} {}\n", 1 + i % 4, 1 + i % 3, if i == 2 { 99 } else { 1 + i / 8 });
    study.write("smoke.dat", &(0..30).map(scores).collect::<String>()).write("short.dat", "1\n2\n");
    let model = start(&study, "T1.DAT T3.DAT T2.DAT smoke.dat short.dat");
    let network = &model["network"]["network"];
    assert_eq!([&network["missing"], &network["ties"]], [&json!([9]), &json!([1, 2])]);
    assert_eq!(model["behavior"]["smoke"]["missing"], json!([99]));
    assert!(model["covariate"].is_null(), "a table of two rows does not load");
    let doubts = study.json("saom init T1.DAT T2.DAT --output m.toml", 0)["doubts"].to_string();
    assert!(doubts.contains("[9] is taken as missing") && doubts.contains("count as a tie"));
}

#[test]
fn a_wave_under_another_name_is_pointed_out() {
    let study = Study::new();
    study.write("baseline.csv", &study.read("friendship1.csv"));
    let command =
        "saom init actors.csv baseline.csv friendship2.csv friendship3.csv --output m.toml";
    let doubts = study.json(command, 0)["doubts"].to_string();
    assert!(doubts.contains("baseline: It is taken as a covariate of pairs"), "{doubts}");
}

#[test]
fn a_letter_names_a_behavior_beside_other_columns() {
    let study = Study::new();
    study.write("actors.csv", &study.read("actors.csv").replace("delinquency", "d"));
    assert_eq!(start(&study, ".")["behavior"]["d"]["columns"][0], "d1");
}

#[test]
fn undirected_and_two_mode_networks_get_their_own_effects() {
    let study = super::results::kinds();
    let model =
        start(&study, "north/contact1.csv north/contact2.csv north/clubs1.csv north/clubs2.csv");
    assert_eq!(model["network"]["contact"]["tie_rule"], "confirmation");
    assert_eq!(model["network"]["contact"]["effects"], json!(["density", "gwesp"]));
    assert_eq!(model["network"]["clubs"]["two_mode"], true);
    study.run("saom init north/contact1.csv north/contact2.csv --output m.toml", 0);
    study.run("saom describe m.toml --out seen", 0);
    assert!(study.read("seen/description.html").contains("counts as two ties"));
}

#[test]
fn lists_alone_get_a_table_of_actors() {
    let study = Study::new();
    study.edit("friendship2.csv", "\n1,", "\n01,");
    assert_eq!(start(&study, "friendship1.csv friendship2.csv")["actors"], "start-actors.csv");
    assert_eq!(study.read("new/start-actors.csv").lines().count(), 1 + 30);
}

#[test]
fn a_network_that_only_grows_has_no_density_and_fits() {
    let study = Study::new();
    let later = study.read("friendship2.csv");
    let first = study.read("friendship1.csv");
    let new = later.lines().filter(|tie| !first.lines().any(|old| old == *tie));
    study.write("friendship2.csv", &new.fold(first.clone(), |all, tie| all + tie + "\n"));
    study.run("saom init friendship1.csv friendship2.csv --output m.toml", 0);
    assert_eq!(study.json("saom fit m.toml", 0)["parameters"][1]["effect"], "recip");
}

#[test]
fn nominations_are_a_network_and_names_stay_text() {
    let study = Study::new();
    let header = "id,friend1_w1,friend2_w1,friend1_w2,friend2_w2,\"Größe \"\"#[x] = 1\"\n";
    let row = |i: usize| {
        let friends = [1, 11, 1 + i % 3, 7 + i % 5].map(|step| format!("p{}", (i + step) % 12));
        format!("p{i},{},{}.5\n", friends.join(","), i % 5)
    };
    study.write("survey.csv", &(header.to_owned() + &(0..12).map(row).collect::<String>()));
    let model = start(&study, "survey.csv");
    assert_eq!(model["network"]["friend"]["nominations"][1], json!(["friend1_w2", "friend2_w2"]));
    assert_eq!(model["covariate"]["Größe_x1"]["columns"][0], "Größe \"#[x] = 1");
}

#[test]
fn nothing_is_replaced_and_no_wave_is_skipped() {
    let study = Study::new();
    assert_refused(&study, "saom init .", &["model.toml", "exists", "--output"]);
    let command = "saom init --output m.toml actors.csv friendship1.csv";
    assert_refused(&study, command, &["no two waves", "friendship1.csv is one wave"]);
    study.write("friendship2.csv", "source,target\n1,2\n3,4,5,6\n7,8\n");
    assert_refused(
        &study,
        &format!("{command} friendship2.csv friendship3.csv"),
        &["friendship2.csv:3"],
    );
    assert_refused(&study, &format!("{command} friendship3.csv absent.csv"), &["absent.csv"]);
    assert!(!study.0.path().join("m.toml").exists());
}
