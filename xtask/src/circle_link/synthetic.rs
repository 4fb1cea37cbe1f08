//! `cargo xtask fixtures`: three days of contacts among people who mostly keep to their own team.

use anyhow::Result;
use rand::RngExt;
use tieflow::graph::{DAY, EventLogBuilder};
use tieflow_stats::{DEFAULT_SEED, stream};

/// Its path in `fixtures/`.
pub const FILE: &str = "circle-link/contacts.csv";

const PEOPLE: usize = 48;
const TEAM: usize = 8;
const CONVERSATIONS_A_DAY: usize = 150;

pub fn write_fixtures() -> Result<()> {
    let (mut stream, mut contacts) = (stream(DEFAULT_SEED, 1, 0), EventLogBuilder::default());
    for day in (0..3).flat_map(|day| std::iter::repeat_n(day, CONVERSATIONS_A_DAY)) {
        // Between nine and five, two or three people talk for up to a minute.
        let start = f64::from(day) * DAY + 20.0 * f64::from(stream.random_range(1620..3060));
        let team = stream.random_range(0..PEOPLE / TEAM) * TEAM;
        let mut people = Vec::new();
        while people.len() < 2 || people.len() < 3 && stream.random_bool(0.4) {
            let circle = if stream.random_bool(0.85) { team..team + TEAM } else { 0..PEOPLE };
            let person = (1 + stream.random_range(circle)).to_string();
            people.extend((!people.contains(&person)).then_some(person));
        }
        for tick in 0..stream.random_range(1..=3) {
            for (k, a) in people.iter().enumerate() {
                people[..k]
                    .iter()
                    .try_for_each(|b| contacts.push(start + 20.0 * f64::from(tick), a, b))?;
            }
        }
    }
    Ok(tieflow::io::write_events(
        &crate::paths::workspace("fixtures").join(FILE),
        &contacts.finish(),
    )?)
}
