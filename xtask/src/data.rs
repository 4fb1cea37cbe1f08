//! Finding the publishers' data: in a folder that the user names, or in a cache of downloads.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::Serialize;

use crate::download::{Download, Downloader};
use crate::paths::workspace;
use crate::progress::announce;

#[derive(clap::Args)]
pub struct DataSource {
    /// A folder that has the data, in subfolders such as `glasgow`. Nothing is then downloaded
    #[arg(long, value_name = "DIR", env = "TIEFLOW_DATA")]
    data: Option<PathBuf>,
    /// Download nothing
    #[arg(long)]
    offline: bool,
    /// The folder that keeps downloads [default: target/data]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

const MANIFEST: &str = include_str!("../../fixtures/downloads.toml");

/// Files by their path in the data folder.
type Manifest = IndexMap<String, Download>;

/// A data folder that has every file of a data set.
pub struct Found {
    pub folder: PathBuf,
    pub files: Vec<DataFile>,
}

#[derive(Clone, Serialize)]
pub struct DataFile {
    pub name: String,
    pub sha256: Option<String>,
    /// Whether that is the digest of the published file.
    pub is_as_published: bool,
}

impl Found {
    pub fn warnings(&self) -> Vec<String> {
        let altered = self.files.iter().filter(|file| !file.is_as_published);
        altered.map(|file| format!("{} differs from the published file.", file.name)).collect()
    }
}

/// The warning for a report on synthetic data; `subject` is as in "the class is".
pub fn synthetic_warning(subject: &str, reason: &anyhow::Error) -> String {
    format!(
        "SYNTHETIC DATA: {subject} simulated, and the results say nothing about the study. The real data cannot be had: {reason:#}."
    )
}

impl DataSource {
    /// Finds the files of the data set in subfolder `name`, or says why they cannot be had.
    pub fn find(&self, name: &str) -> Result<Found> {
        let mut manifest: Manifest = toml::from_str(MANIFEST)?;
        manifest.retain(|path, _| Path::new(path).starts_with(name));
        self.find_all(&manifest)
    }

    fn find_all(&self, manifest: &Manifest) -> Result<Found> {
        let cache = || self.cache.clone().unwrap_or_else(|| workspace("target/data"));
        let mut found =
            Found { folder: self.data.clone().unwrap_or_else(cache), files: Vec::new() };
        let mut downloader = Downloader::new();
        for (name, download) in manifest {
            let path = found.folder.join(name);
            if !path.exists() {
                ensure!(self.data.is_none(), "the data folder has no {name}");
                ensure!(
                    !self.offline,
                    "no data folder was given, and --offline forbids downloading"
                );
                announce(&format!("Downloading {name}"));
                downloader
                    .save(download, &path)
                    .with_context(|| format!("downloading {name} failed"))?;
            }
            let sha256 = download.digest_of(&path);
            let is_as_published = sha256.as_ref().is_some_and(|own| download.expects(own));
            found.files.push(DataFile { name: name.clone(), sha256, is_as_published });
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::download::Digest;
    use crate::download::tests::{HELLO_DIGEST, serve};

    fn manifest(url: &str) -> Manifest {
        let download =
            Download { url: url.into(), member: None, digest: Digest::Bytes(HELLO_DIGEST.into()) };
        Manifest::from([("set/a.txt".into(), download)])
    }

    #[test]
    fn every_download_has_a_digest() {
        for download in toml::from_str::<Manifest>(MANIFEST).unwrap().values() {
            let (Digest::Bytes(digest) | Digest::Values(digest)) = &download.digest;
            assert_eq!(digest.len(), 64);
        }
        assert!(toml::from_str::<Manifest>("[a]\nurl = 'a'").is_err());
    }

    #[test]
    fn a_download_is_cached_and_then_serves_offline() {
        let cache = tempfile::tempdir().unwrap();
        let source = |offline| DataSource { data: None, offline, cache: Some(cache.path().into()) };
        let manifest = manifest(&serve("200 OK", b"hello".into()));

        let refusal = source(true).find_all(&manifest).err().unwrap();
        assert!(refusal.to_string().contains("--offline"));
        // The server answers once, so a second request would fail.
        for offline in [false, false, true] {
            let found = source(offline).find_all(&manifest).unwrap();
            assert_eq!(std::fs::read(found.folder.join("set/a.txt")).unwrap(), b"hello");
            assert!(found.warnings().is_empty());
            assert_eq!(found.files[0].sha256.as_deref(), Some(HELLO_DIGEST));
        }
    }

    #[test]
    fn a_data_folder_is_checked_and_never_written_to() {
        let folder = tempfile::tempdir().unwrap();
        let source = DataSource { data: Some(folder.path().into()), offline: false, cache: None };
        let manifest = manifest(&serve("200 OK", b"hello".into()));

        assert_eq!(
            source.find_all(&manifest).err().unwrap().to_string(),
            "the data folder has no set/a.txt"
        );
        tieflow::io::write_file(&folder.path().join("set/a.txt"), "edited").unwrap();
        let warnings = source.find_all(&manifest).unwrap().warnings();
        assert_eq!(warnings, ["set/a.txt differs from the published file."]);
    }
}
