//! Checks that imports follow the layout, and that the check fails on sources that break it.

mod imports;
mod rules;

use std::{env, fs};

use anyhow::{Context, Result};

#[test]
fn the_workspace_follows_the_layout() -> Result<()> {
    let here = env::current_dir()?;
    let workspace = here.ancestors().find(|folder| folder.join("Cargo.lock").exists());
    let violations = rules::violations(workspace.context("run this inside the workspace")?)?;
    assert!(violations.is_empty(), "\n{}\n", violations.join("\n"));
    Ok(())
}

/// The violations in a workspace of one crate, given the end of its manifest and its sources.
fn check(name: &str, manifest: &str, sources: &[(&str, &str)]) -> Result<Vec<String>> {
    let workspace = tempfile::tempdir()?;
    let folder = workspace.path().join("crates/c");
    for (file, text) in sources {
        let file = folder.join("src").join(file);
        fs::create_dir_all(file.with_file_name(""))?;
        fs::write(file, text)?;
    }
    fs::write(folder.join("Cargo.toml"), format!("[package]\nname = '{name}'\n{manifest}"))?;
    rules::violations(workspace.path())
}

/// The violations when `a` imports `b`, and `b::inner` has this source.
fn check_inner(source: &str) -> Result<Vec<String>> {
    let root = "mod a; mod b; pub use a::{A, deep::{D as Renamed}}; pub use self::a::more::*;
                pub use std::fmt::Debug; pub fn start() -> A { A }";
    let a = "use crate::b::B; pub struct A; pub mod deep { pub struct D; } pub mod more { pub struct M; }";
    let sources = [
        ("lib.rs", root),
        ("a.rs", a),
        ("b/mod.rs", "mod inner; pub struct B;"),
        ("b/inner.rs", source),
    ];
    check("tieflow-io", "", &sources)
}

#[test]
fn every_form_of_import_closes_a_cycle() -> Result<()> {
    let cycle = "tieflow-io: a cycle of imports
    a -> b in crates/c/src/a.rs
    b -> a in crates/c/src/b/inner.rs";
    for source in [
        "use crate::a::A;",
        "use crate::a::*;",
        "use crate::{b::B, a::{self, deep::D}};",
        "use super::super::a::A;",
        "mod nested { use super::super::super::a; }",
        "use crate::A;",
        "use crate::Renamed;",
        "use crate::M;",
        "use crate::*; fn f(_: A) {}",
        "fn f() { use crate::a::A; }",
        "fn f(_: Vec<crate::A>) {}",
        "fn f() { let _ = vec![(1, crate::a::A)]; }",
        "macro_rules! m { () => { $crate::A } }",
        "struct S { #[serde(with = \"crate::a\")] field: u8 }",
        "#[cfg(not(test))] use crate::A;",
    ] {
        assert_eq!(check_inner(source)?, [cycle], "{source}");
    }
    Ok(())
}

#[test]
fn an_item_of_the_root_can_be_in_a_cycle() -> Result<()> {
    let found = check_inner("use crate::start;")?;
    assert!(found[0].ends_with("crate -> a in crates/c/src/lib.rs"), "{found:?}");
    Ok(())
}

#[test]
fn each_file_that_a_feature_can_select_is_read() -> Result<()> {
    let root = r#"mod a { use crate::b; }
                  #[cfg_attr(feature = "x", path = "x.rs")] #[cfg_attr(not(feature = "x"), path = "y.rs")] mod b;"#;
    let found =
        check("tieflow-io", "", &[("lib.rs", root), ("x.rs", ""), ("y.rs", "use crate::a;")])?;
    assert!(found[0].ends_with("b -> a in crates/c/src/y.rs"), "{found:?}");
    Ok(())
}

#[test]
fn tests_comments_and_other_crates_close_no_cycle() -> Result<()> {
    for source in [
        "#[cfg(test)] use crate::A;",
        "#[cfg(test)] mod tests { use crate::A; }",
        "#[cfg(all(test, unix))] mod tests;",
        "#![cfg(test)] use crate::A;",
        "impl S { #[cfg(test)] fn f(_: crate::A) {} }",
        "/// See [`crate::A`].\nconst TEXT: &str = \"crate::A\";",
        "use crate::Debug; use other::a::A; use super::B;",
        "fn f(a: u8) -> u8 { a }",
    ] {
        assert_eq!(check_inner(source)?, [""; 0], "{source}");
    }
    Ok(())
}

#[test]
fn crates_depend_only_on_what_the_layout_allows() -> Result<()> {
    let sources = [("lib.rs", "")];
    let allowed =
        "[dependencies]\ntieflow-graph = '1'\nrand = '1'\n[dev-dependencies]\ntieflow-io = '1'";
    assert_eq!(check("tieflow-dcfm", allowed, &sources)?, [""; 0]);
    for (manifest, other) in [
        ("[dependencies]\ntieflow-io.workspace = true", "tieflow-io"),
        ("[dependencies]\nsaom = { package = 'tieflow-saom' }", "tieflow-saom"),
        ("[target.'cfg(unix)'.dependencies]\ntieflow = '1'", "tieflow"),
    ] {
        let message = format!("tieflow-dcfm: must not depend on {other}");
        assert_eq!(check("tieflow-dcfm", manifest, &sources)?, [message]);
    }
    let unlisted = "tieflow-new: the layout does not list this crate";
    assert_eq!(check("tieflow-new", "", &sources)?, [unlisted]);
    Ok(())
}

#[test]
fn saom_modules_import_only_earlier_ones() -> Result<()> {
    let saom = |source| check("tieflow-saom", "", &[("lib.rs", source)]);
    assert_eq!(saom("mod state {} mod model { use crate::state; }")?, [""; 0]);
    for source in [
        "mod state { use crate::model; } mod model {}",
        "mod state { use crate::other; } mod other { use crate::model; } mod model {}",
    ] {
        let found = saom(source)?;
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(found[0].starts_with("tieflow-saom: state must not import model\n"));
    }
    Ok(())
}
