//! Circle links.

use anyhow::ensure;
use serde_json::Value;
use tieflow_benches::contacts;

use crate::bench::harness::{Harness, Rounds, ours};
use crate::bench::job::Job;
use crate::bench::row::{Attempt, Figure, Goal, Quantity, Row};
use crate::bench::scaling::Scaling;

fn beside_plain(harness: &Harness, file: &str) -> Attempt<Figure> {
    harness.peers.require(&["Python"])?;
    let reference = harness.reference()?;
    let contacts = reference.join("data/sociopatterns").join(file);
    let theirs = |_| harness.peers.plain(&reference.join("circle"), [&contacts]);
    let job = Job::Circle { contacts: contacts.clone() };
    let rounds = Rounds::alternate(harness.rounds, theirs, |_| ours(&job, 1))?;
    let tolerance = |key: &str, value| if key.starts_with("p_") { 1e-6 * value } else { 1e-9 };
    Ok(rounds.cpu_ratio([1, 1], rounds.same_values(tolerance)?))
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let (place, file) = harness.size(
        ("Primary school", "primaryschool.csv.gz"),
        ("Conference", "ht2009_contact_list.dat.gz"),
    );
    let work = format!("{place}: plain Python / tieflow");
    let peer = Row::new(work, Quantity::Speedup, Goal::AtLeast(30.0), beside_plain(harness, file));

    let sizes = harness.size([10_000_000, 1_000_000], [100_000, 10_000]);
    let scaling = Scaling {
        work: "Reading and linking",
        items: "contacts",
        sizes,
        most_cost: 13.0,
        memory: (Quantity::BytesPerContact, sizes[0] as f64, 100.0),
    };
    let job = |size| {
        let path = harness.scratch(format!("contacts-{size}.csv"));
        contacts::write(size, &path).map(|()| Job::Link { contacts: path })
    };
    let check = |_, links: &Value| {
        ensure!(links["circle_links"].as_u64() > Some(0), "no circle link was found");
        Ok(())
    };
    std::iter::once(peer).chain(scaling.rows(harness.rounds, 1, job, check)).collect()
}
