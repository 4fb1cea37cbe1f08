//! Contacts, for circle links.

use std::path::Path;

use anyhow::Result;
use rand::RngExt;
use tieflow::io::write_csv;
use tieflow_stats::{DEFAULT_SEED, stream};

/// Writes contacts among a hundredth as many people, who nearly always meet within their class of
/// 30. Each record is two contacts.
pub fn write(contacts: usize, path: &Path) -> Result<()> {
    let (mut stream, people) = (stream(DEFAULT_SEED, 0, 0), contacts / 100);
    let rows = (0..contacts / 2).flat_map(|record| {
        let a = stream.random_range(0..people);
        let b = if stream.random_bool(0.95) {
            a / 30 * 30 + stream.random_range(0..30)
        } else {
            stream.random_range(0..people)
        };
        [0, 1].map(|tick| {
            [1_240_000_000 + 20 * (record / 5 + tick), a + 1, b + 1]
                .map(|number| number.to_string())
        })
    });
    Ok(write_csv(path, rows)?)
}
