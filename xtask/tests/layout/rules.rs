//! The layout of `docs/architecture.md`, and the search for imports that break it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use anyhow::Result;
use toml::{Table, Value};

use crate::imports::{self, Imports};

const BASE: &[&str] = &["tieflow-graph", "tieflow-stats"];
const FILES: &[&str] = &["tieflow-io", "tieflow-report"];
const MODELS: &[&str] = &["tieflow-saom", "tieflow-circle", "tieflow-growth", "tieflow-dcfm"];
const LIBRARY: &[&str] = &["tieflow"];
const BINDINGS: &[&str] = &["tieflow-py", "tieflow-r"];
const BENCHES: &[&str] = &["tieflow-benches"];

/// Groups of crates, each with the groups that it may depend on.
const CRATES: &[(&[&str], &[&[&str]])] = &[
    (BASE, &[]),
    (FILES, &[BASE]),
    (MODELS, &[BASE]),
    (LIBRARY, &[BASE, FILES, MODELS]),
    (BINDINGS, &[BASE, FILES, MODELS, LIBRARY]),
    (BENCHES, &[BASE, FILES, MODELS, LIBRARY]),
    (&["xtask"], &[BASE, FILES, MODELS, LIBRARY, BENCHES]),
];

/// Modules of tieflow-saom. None may import a later one, even through a module that is not listed.
const SAOM: &[&str] = &[
    "state",
    "effects",
    "terms",
    "data",
    "model",
    "engine",
    "paths",
    "sample",
    "estimate",
    "inference",
    "multilevel",
    "jobs",
    "study",
];

/// One message for each breach of the layout in a workspace.
pub fn violations(workspace: &Path) -> Result<Vec<String>> {
    let mut folders = vec![workspace.join("benches"), workspace.join("xtask")];
    for entry in fs::read_dir(workspace.join("crates"))? {
        folders.push(entry?.path());
    }
    folders.retain(|folder| folder.join("Cargo.toml").exists());
    folders.sort();
    let mut found = Vec::new();
    for folder in folders {
        let manifest: Table = fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
        let name = manifest["package"]["name"].as_str().unwrap_or_default();
        found.extend(forbidden_dependencies(name, &manifest));
        let library = manifest.get("lib").and_then(|lib| lib.get("path")?.as_str());
        let roots = [library.unwrap_or("src/lib.rs"), "src/main.rs"].map(|root| folder.join(root));
        for root in roots.iter().filter(|root| root.exists()) {
            let imports = imports::read(root)?;
            let mut breaches = cycles(&imports);
            if name == "tieflow-saom" {
                breaches.extend(imports_of_later_modules(&imports, SAOM));
            }
            for (summary, chain) in breaches {
                let mut message = format!("{name}: {summary}");
                for pair in chain.windows(2) {
                    let file = imports[pair[0]][pair[1]].strip_prefix(workspace)?;
                    let file = file.to_string_lossy().replace('\\', "/");
                    message += &format!("\n    {} -> {} in {file}", pair[0], pair[1]);
                }
                found.push(message);
            }
        }
    }
    Ok(found)
}

fn forbidden_dependencies(name: &str, manifest: &Table) -> Vec<String> {
    let Some((_, allowed)) = CRATES.iter().find(|(group, _)| group.contains(&name)) else {
        return vec![format!("{name}: the layout does not list this crate")];
    };
    let platforms = manifest.get("target").and_then(Value::as_table).into_iter();
    let platforms = platforms.flat_map(|table| table.values().filter_map(Value::as_table));
    std::iter::once(manifest)
        .chain(platforms)
        .flat_map(|table| [table.get("dependencies"), table.get("build-dependencies")])
        .filter_map(|dependencies| dependencies?.as_table())
        .flatten()
        .map(|(key, entry)| entry.get("package").and_then(Value::as_str).unwrap_or(key))
        .filter(|other| CRATES.iter().any(|(group, _)| group.contains(other)))
        .filter(|other| !allowed.iter().any(|group| group.contains(other)))
        .map(|other| format!("{name}: must not depend on {other}"))
        .collect()
}

/// What is wrong, and a chain of imports that shows it.
type Breach<'a> = (String, Vec<&'a str>);

/// A shortest cycle through each module that is in one, unless an earlier cycle has the module.
fn cycles(imports: &Imports) -> Vec<Breach<'_>> {
    let mut shown = BTreeSet::new();
    let mut found = Vec::new();
    for module in imports.keys().map(String::as_str) {
        if !shown.contains(module)
            && let Some(cycle) = chains(imports, module, |_| true).remove(module)
        {
            shown.extend(cycle.iter().copied());
            found.push(("a cycle of imports".to_owned(), cycle));
        }
    }
    found
}

fn imports_of_later_modules<'a>(imports: &'a Imports, order: &[&'a str]) -> Vec<Breach<'a>> {
    let mut found = Vec::new();
    for (position, module) in order.iter().enumerate() {
        let mut reached = chains(imports, module, |other| !order.contains(&other));
        for later in &order[position + 1..] {
            let summary = format!("{module} must not import {later}");
            found.extend(reached.remove(later).map(|chain| (summary, chain)));
        }
    }
    found
}

/// A shortest chain of imports to each module that `start` reaches by way of `passable` ones.
fn chains<'a>(
    imports: &'a Imports,
    start: &'a str,
    passable: impl Fn(&str) -> bool,
) -> BTreeMap<&'a str, Vec<&'a str>> {
    let mut reached = BTreeMap::new();
    let mut queue = VecDeque::from([(start, vec![start])]);
    while let Some((module, chain)) = queue.pop_front() {
        for next in imports.get(module).into_iter().flat_map(BTreeMap::keys) {
            reached.entry(next.as_str()).or_insert_with(|| {
                let longer = [chain.as_slice(), &[next.as_str()]].concat();
                if passable(next) {
                    queue.push_back((next, longer.clone()));
                }
                longer
            });
        }
    }
    reached
}
