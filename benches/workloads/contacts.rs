//! Contacts, for circle links.

use std::path::Path;

use anyhow::Result;
use rand::RngExt;
use tieflow::io::write_csv;
use tieflow_stats::{DEFAULT_SEED, stream};

/// The contacts of one day: ten every 20 seconds.
pub const EACH_DAY: usize = 43_200;

/// Writes contacts [among](write_among) a hundredth as many people.
pub fn write(contacts: usize, path: &Path) -> Result<()> {
    write_among(contacts / 100, contacts, path)
}

/// Writes contacts of people who nearly always meet within their class of 30. Each record is two
/// contacts.
pub fn write_among(people: usize, contacts: usize, path: &Path) -> Result<()> {
    let mut stream = stream(DEFAULT_SEED, 0, 0);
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
