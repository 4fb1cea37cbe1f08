//! Downloading one file, and checking it before it enters the cache.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use sha2::{Digest as _, Sha256};
use tieflow::io::{MAX_BYTES, Replace, Staging, read_bytes, write_file};
use ureq::tls::TlsConfig;

/// Where a file is published.
#[derive(Deserialize)]
pub struct Download {
    pub url: String,
    /// Its name in the archive at `url`.
    pub member: Option<String>,
    #[serde(flatten)]
    pub digest: Digest,
}

/// A SHA-256 digest of a file after decompression, in hexadecimal.
#[derive(Deserialize)]
pub enum Digest {
    /// Of its bytes.
    #[serde(rename = "sha256")]
    Bytes(String),
    /// Of its rows of numbers, for a file that is known only from a copy with other spacing.
    #[serde(rename = "values_sha256")]
    Values(String),
}

impl Download {
    /// Whether a file has the digest.
    pub fn matches(&self, path: &Path) -> bool {
        self.digest_of(path).is_some_and(|digest| self.expects(&digest))
    }

    pub fn expects(&self, digest: &str) -> bool {
        let (Digest::Bytes(expected) | Digest::Values(expected)) = &self.digest;
        expected == digest
    }

    /// A file's own digest of the same kind, if it can be read.
    pub fn digest_of(&self, path: &Path) -> Option<String> {
        let bytes = read_bytes(path).ok()?;
        let content = if let Digest::Values(_) = self.digest { values(&bytes)? } else { bytes };
        Some(Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

/// Each row of numbers in their shortest form, with a space between them and a line feed after.
fn values(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut rows = String::new();
    // DOS programs end a file with U+001A.
    let lines = str::from_utf8(bytes).ok()?.split(['\n', '\r', '\u{1a}']);
    for line in lines.filter(|line| !line.trim().is_empty()) {
        let numbers =
            line.split_whitespace().map(|cell| Some(cell.parse::<f64>().ok()?.to_string()));
        rows += &(numbers.collect::<Option<Vec<_>>>()?.join(" ") + "\n");
    }
    Some(rows.into())
}

pub struct Downloader {
    agent: ureq::Agent,
    /// By address, so that an archive is fetched once for all its members.
    fetched: HashMap<String, Vec<u8>>,
}

impl Downloader {
    pub fn new() -> Self {
        let config = ureq::Agent::config_builder()
            .tls_config(
                TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography()).build(),
            )
            .timeout_resolve(Some(Duration::from_secs(10)))
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_recv_response(Some(Duration::from_secs(30)))
            .timeout_global(Some(Duration::from_secs(300)));
        Self { agent: config.build().into(), fetched: HashMap::new() }
    }

    /// Saves a file at `path`, unless it fails its check.
    pub fn save(&mut self, download: &Download, path: &Path) -> Result<()> {
        let url = &download.url;
        if !self.fetched.contains_key(url) {
            let mut body = self.agent.get(url).call()?.into_body();
            self.fetched
                .insert(url.clone(), body.with_config().limit(MAX_BYTES as u64).read_to_vec()?);
        }
        let fetched = &self.fetched[url];
        let member = download.member.as_ref().map(|member| extract(fetched, member)).transpose()?;
        let (staging, mut differs) = (Staging::default(), false);
        staging.write(path, Replace::Anything, |draft| {
            write_file(draft, member.as_ref().unwrap_or(fetched))?;
            differs = !download.matches(draft);
            Ok(())
        })?;
        ensure!(!differs, "its SHA-256 digest is not the published one");
        Ok(staging.commit()?)
    }
}

#[expect(deprecated, reason = "ring needs only a C compiler, unlike its successor")]
fn cryptography() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// The file of this name in any folder of a zip archive, or of a gzipped tar archive.
fn extract(archive: &[u8], member: &str) -> Result<Vec<u8>> {
    let read = |file: &mut dyn Read| {
        let mut content = Vec::new();
        ensure!(
            file.take(MAX_BYTES as u64 + 1).read_to_end(&mut content)? <= MAX_BYTES,
            "{member} is too large"
        );
        Ok(content)
    };
    let absent = || format!("the archive has no {member}");
    if archive.starts_with(b"PK") {
        let mut zip = zip::ZipArchive::new(Cursor::new(archive))?;
        let index = zip
            .file_names()
            .position(|name| name.is_ok_and(|name| Path::new(&*name).ends_with(member)));
        return read(&mut zip.by_index(index.with_context(absent)?)?);
    }
    let mut tar = tar::Archive::new(flate2::read::MultiGzDecoder::new(archive));
    let entry = tar
        .entries()?
        .map_while(Result::ok)
        .find(|entry| entry.path().is_ok_and(|path| path.ends_with(member)));
    read(&mut entry.with_context(absent)?)
}

#[cfg(test)]
pub mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::{TcpListener, TcpStream};

    use flate2::write::GzEncoder;

    use super::*;

    pub const HELLO_DIGEST: &str =
        "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824";

    /// Answers one connection on loopback, and returns the address.
    fn listen(answer: impl FnOnce(TcpStream) + Send + 'static) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        std::thread::spawn(move || answer(listener.accept().unwrap().0));
        address
    }

    fn respond(mut stream: impl Read + Write, status: &str, body: &[u8]) {
        BufReader::new(&mut stream).lines().map_while(Result::ok).find(String::is_empty);
        let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len());
        _ = stream.write_all(&[head.as_bytes(), body].concat());
    }

    pub fn serve(status: &'static str, body: Vec<u8>) -> String {
        format!("http://{}/file", listen(move |stream| respond(stream, status, &body)))
    }

    /// What ends up in the cache; a failure must leave nothing there.
    fn save(url: String, member: Option<&str>) -> Result<Vec<u8>, String> {
        save_checked(url, member, Digest::Bytes(HELLO_DIGEST.into()))
    }

    fn save_checked(url: String, member: Option<&str>, digest: Digest) -> Result<Vec<u8>, String> {
        let cache = tempfile::tempdir().unwrap();
        let download = Download { url, member: member.map(Into::into), digest };
        let saved = Downloader::new().save(&download, &cache.path().join("file"));
        assert_eq!(cache.path().read_dir().unwrap().count(), usize::from(saved.is_ok()));
        saved
            .map(|()| read_bytes(&cache.path().join("file")).unwrap())
            .map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn the_digest_is_of_the_content_without_gzip() {
        let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::default());
        gzip.write_all(b"hello").unwrap();
        assert_eq!(save(serve("200 OK", gzip.finish().unwrap()), None).unwrap(), b"hello");
    }

    #[test]
    fn a_digest_of_values_ignores_their_spacing_and_nothing_else() {
        // The digest of "0 1\n10 9\n".
        let digest = "47b36728e2994367079c2daf93d085421f0cd8e50e0a8c916a0182a76f5d6c92";
        let save = |text: &str| {
            save_checked(serve("200 OK", text.into()), None, Digest::Values(digest.into()))
        };
        assert!(save("  0\t1.0 \r\n 10  9\r\n\r\n\u{1a}").is_ok());
        for other in ["0 1\n10 8\n", "0 1 10 9\n", "0 1\n", "<html>Moved</html>", ""] {
            assert!(save(other).unwrap_err().contains("SHA-256"), "{other}");
        }
    }

    #[test]
    fn a_member_is_taken_from_an_archive() {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file("folder/a.dat", zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(b"hello").unwrap();
        let archive = archive.finish().unwrap().into_inner();
        assert_eq!(save(serve("200 OK", archive.clone()), Some("a.dat")).unwrap(), b"hello");
        assert!(save(serve("200 OK", archive), Some("b.dat")).unwrap_err().contains("no b.dat"));
    }

    #[test]
    fn a_member_is_taken_from_a_tar_archive() {
        let mut archive =
            tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::default()));
        let mut header = tar::Header::new_gnu();
        header.set_size(5);
        archive.append_data(&mut header, "folder/a.txt", &b"hello"[..]).unwrap();
        let archive = archive.into_inner().unwrap().finish().unwrap();
        assert_eq!(save(serve("200 OK", archive), Some("a.txt")).unwrap(), b"hello");
    }

    #[test]
    fn a_wrong_or_absent_file_is_not_kept() {
        assert!(save(serve("200 OK", b"hullo".into()), None).unwrap_err().contains("SHA-256"));
        assert!(save(serve("404 Not Found", b"hello".into()), None).unwrap_err().contains("404"));
    }

    #[test]
    fn a_server_with_an_unknown_certificate_is_refused() {
        let own = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        let key = rustls::pki_types::PrivateKeyDer::Pkcs8(own.signing_key.serialize_der().into());
        let config = rustls::ServerConfig::builder_with_provider(cryptography());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = config.with_single_cert(vec![own.cert.der().clone()], key).unwrap();
        let address = listen(move |stream| {
            let connection = rustls::ServerConnection::new(Arc::new(config)).unwrap();
            respond(rustls::StreamOwned::new(connection, stream), "200 OK", b"hello");
        });
        let refusal = save(format!("https://{address}/file"), None).unwrap_err();
        assert!(refusal.contains("certificate"), "{refusal}");
    }
}
