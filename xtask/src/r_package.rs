//! The source package for R, with the crates that it needs in `src/rust`. Writing it needs no R.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use toml::{Table, Value};

use crate::paths::workspace;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PACKAGE: &str = "crates/tieflow-r/package";
/// The folder of the workspace in the package.
const RUST: &str = "src/rust";
/// What the crates need of the workspace. The example is built from the fixtures.
const SHARED: [&str; 6] = [
    "Cargo.lock",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "fixtures/circle-link",
    "fixtures/coevolution/class",
    "fixtures/dcfm",
];

/// Files by their paths in the package. Each keeps its time, so that Cargo can reuse a build.
#[derive(Default)]
struct Package(BTreeMap<String, (Vec<u8>, SystemTime)>);

pub fn write(folder: &Path) -> Result<PathBuf> {
    let path = folder.join(format!("tieflow_{VERSION}.tar.gz"));
    tieflow::io::write_file(&path, Package::collect()?.archive()?)?;
    Ok(path)
}

impl Package {
    fn collect() -> Result<Self> {
        let mut package = Self::default();
        for name in ["DESCRIPTION", "LICENSE", "NAMESPACE", "R", "man", "tools", "vignettes"] {
            package.add(name, &format!("{PACKAGE}/{name}"))?;
        }
        // An installation from the checkout leaves its objects beside these.
        for name in ["src/Makevars", "src/init.c"] {
            package.add(name, &format!("{PACKAGE}/{name}"))?;
        }
        // The vignette is its own output.
        for name in ["inst/doc/tieflow.Rhtml", "inst/doc/tieflow.html"] {
            package.add(name, &format!("{PACKAGE}/vignettes/tieflow.Rhtml"))?;
        }
        package.edit("DESCRIPTION", |text| {
            let has_version = text.contains(&format!("\nVersion: {VERSION}\n"));
            ensure!(has_version, "{PACKAGE}/DESCRIPTION needs the version {VERSION}");
            Ok(format!("{text}Packaged: {}; xtask\n", jiff::Timestamp::now().strftime("%F %T UTC")))
        })?;
        SHARED.iter().try_for_each(|path| package.add_to_workspace(path))?;
        package.add_manifest("Cargo.toml", |manifest| {
            let own = manifest.get_mut("workspace")?.as_table_mut()?;
            own.remove("default-members");
            own.insert("members".into(), vec!["crates/*"].into()).map(drop)
        })?;
        package.add_crate("tieflow-r")?;
        Ok(package)
    }

    /// Adds a file or folder of the workspace, but no hidden file.
    fn add(&mut self, name: &str, source: &str) -> Result<()> {
        let path = workspace(source);
        if !path.is_dir() {
            let content = fs::read(&path).with_context(|| path.display().to_string())?;
            self.0.insert(name.into(), (content, path.metadata()?.modified()?));
            return Ok(());
        }
        for entry in path.read_dir()? {
            let own = entry?.file_name().to_string_lossy().into_owned();
            if !own.starts_with('.') {
                self.add(&format!("{name}/{own}"), &format!("{source}/{own}"))?;
            }
        }
        Ok(())
    }

    fn add_to_workspace(&mut self, path: &str) -> Result<()> {
        self.add(&format!("{RUST}/{path}"), path)
    }

    fn edit(&mut self, name: &str, edit: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let (content, _) = self.0.get_mut(name).with_context(|| format!("there is no {name}"))?;
        *content = edit(str::from_utf8(content)?)?.into();
        Ok(())
    }

    fn add_manifest(
        &mut self,
        path: &str,
        edit: impl FnOnce(&mut Table) -> Option<()>,
    ) -> Result<()> {
        self.add_to_workspace(path)?;
        self.edit(&format!("{RUST}/{path}"), |text| {
            let mut manifest = text.parse()?;
            edit(&mut manifest).with_context(|| format!("{path} is not laid out as usual"))?;
            Ok(manifest.to_string())
        })
    }

    /// Adds the library of a crate, and the crates of the workspace that it depends on.
    fn add_crate(&mut self, name: &str) -> Result<()> {
        let mut others = Vec::new();
        self.add_manifest(&format!("crates/{name}/Cargo.toml"), |manifest| {
            manifest.retain(|key, _| !["dev-dependencies", "bin", "test", "bench"].contains(&key));
            let dependencies = manifest.get("dependencies").and_then(Value::as_table)?;
            others.extend(dependencies.keys().filter(|own| own.starts_with("tieflow")).cloned());
            Some(())
        })?;
        for path in ["src", "build.rs"].map(|part| format!("crates/{name}/{part}")) {
            if workspace(&path).exists() {
                self.add_to_workspace(&path)?;
            }
        }
        others.iter().try_for_each(|other| self.add_crate(other))
    }

    fn archive(&self) -> Result<Vec<u8>> {
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        for (name, (content, time)) in &self.0 {
            let mut header = tar::Header::new_ustar();
            header.set_entry_type(tar::EntryType::Regular);
            header.set_size(content.len() as u64);
            header.set_mode(0o644);
            header.set_uid(0);
            header.set_gid(0);
            header.set_mtime(time.duration_since(UNIX_EPOCH)?.as_secs());
            archive.append_data(&mut header, format!("tieflow/{name}"), &content[..])?;
        }
        Ok(archive.into_inner()?.finish()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_has_its_crates_alone_under_portable_paths() {
        let names: Vec<_> = Package::collect().unwrap().0.into_keys().collect();
        let has = |end: &str| names.iter().any(|name| name.ends_with(end));
        assert!(has("tieflow-r/src/lib.rs") && has("tieflow-stats/src/lib.rs") && has("build.rs"));
        assert!(!has("tieflow-py/Cargo.toml") && !has(".so"));
        assert!(names.iter().all(|name| "tieflow/".len() + name.len() <= 100));
    }
}
