//! The catalogue of effects, as the command lists it and as the docs have it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tieflow::report::Format;
use tieflow::saom::{Entry, catalogue, report};

use super::Study;
use super::results::kinds;

fn names(listing: &Value) -> Vec<&str> {
    let effects = listing["effects"].as_array().unwrap();
    effects.iter().map(|effect| effect["name"].as_str().unwrap()).collect()
}

#[test]
fn the_catalogue_has_formulas_costs_and_sources() {
    let study = Study::new();
    assert_eq!(names(&study.json("saom effects", 0)).len(), catalogue().count());
    let recip = &study.json("saom effects recip", 0)["effects"];
    assert_eq!(recip.as_array().unwrap().len(), 1);
    assert_eq!([&recip[0]["formula"], &recip[0]["cost"]], ["sum_j x_ij x_ji", "linear"]);
    for misspelt in ["transtrip", "transTripp"] {
        let refusal = study.run(&format!("saom effects {misspelt}"), 2).stderr;
        assert!(String::from_utf8(refusal).unwrap().contains("`transTrip"));
    }
}

#[test]
fn the_catalogue_is_searched_by_word() {
    let study = Study::new();
    let found = study.json("saom effects Greenan --search susceptibility", 0);
    assert_eq!(names(&found), ["susceptAvIn", "susceptAvCovar"]);
    assert!(names(&study.json("saom effects --search recip", 0)).contains(&"transRecTrip"));
    for (word, wanted, other) in [
        ("homophily", ["sameX", "simX"], "avSim"),
        ("selection", ["egoX", "altX"], "effFrom"),
        ("contagion", ["avAlt", "avExposure"], "simX"),
    ] {
        let found = study.json(&format!("saom effects {word}"), 0);
        assert!(wanted.iter().all(|name| names(&found).contains(name)), "{word}");
        assert!(!names(&found).contains(&other), "{word}");
    }
    assert!(names(&study.json("saom effects --search xylophone", 0)).is_empty());
}

#[test]
fn a_model_lists_only_what_its_variables_can_have() {
    let study = kinds();
    let listing = study.json("saom effects triads.toml", 0);
    let has = |name| names(&listing).contains(&name);
    assert!(has("transTrip") && has("outRate"));
    assert!(!["transTriads", "simX", "crprod", "linear", "avAlt"].into_iter().any(has));

    let listing = study.json("saom effects avXAlt --model influence.toml", 0);
    let own = |effect| json!({"variable": "drink", "effect": effect});
    let uses = ["avXAlt(age, friends)", "avXAlt(age, advice)"].map(own);
    assert_eq!(listing["effects"][0]["uses"], json!(uses));
}

/// The index, and a page for each family, by their paths in `docs`.
fn pages() -> BTreeMap<String, String> {
    let entries: Vec<_> = catalogue().map(Entry::new).collect();
    let mut index = String::from(
        "# Effects\n\nEach family has a page with its formulas, meanings, costs and sources. \
         `tieflow saom effects WORD` searches them,\nand `tieflow saom effects --model MODEL.toml` \
         lists those that a model's variables can have.\n\n| Family | Effects |\n|---|---|\n",
    );
    let mut pages = BTreeMap::new();
    for family in entries.chunk_by(|a, b| a.family == b.family) {
        let title = family[0].family;
        let path =
            format!("effects/{}.md", title.to_lowercase().replace('\'', "").replace(' ', "-"));
        let names: Vec<_> = family.iter().map(|effect| format!("`{}`", effect.name)).collect();
        index += &format!("| [{title}]({path}) | {} |\n", names.join(" "));

        let table = report::effects(family).tables().next().unwrap().render(Format::Markdown);
        let rows: Vec<_> = table.lines().filter(|line| line.starts_with('|')).collect();
        let head = "[All effects, and how to read this table](../effects.md#notation)";
        pages.insert(path, format!("# {title}\n\n{head}\n\n{}\n", rows.join("\n")));
    }
    let notation = report::effects(&entries[..1]).markdown_files("effects").remove(0).1;
    let paragraphs = notation.split("\n\n").skip(1).take(report::EFFECTS_LEGEND.len());
    index += &format!("\n## Notation\n\n{}\n", paragraphs.collect::<Vec<_>>().join("\n\n"));
    pages.insert("effects.md".into(), index);
    pages
}

#[test]
fn the_reference_pages_are_those_of_the_catalogue() {
    let (docs, pages) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs"), pages());
    if std::env::var_os("TIEFLOW_UPDATE").is_some() {
        fs::remove_dir_all(docs.join("effects")).ok();
        fs::create_dir(docs.join("effects")).unwrap();
        pages.iter().for_each(|(path, page)| fs::write(docs.join(path), page).unwrap());
    }
    let is_current = |(path, page): (&String, &String)| {
        fs::read_to_string(docs.join(path)).is_ok_and(|found| found == *page)
    };
    let count = docs.join("effects").read_dir().unwrap().count();
    assert!(
        pages.iter().all(is_current) && count + 1 == pages.len(),
        "the pages of effects are stale; run this test with TIEFLOW_UPDATE=1"
    );
}
