//! Growing networks.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;
use tieflow::growth::write_edges;
use tieflow::io::write_csv;
use tieflow_benches::edges;
use tieflow_stats::Run;

use crate::bench::harness::{Harness, MEBIBYTE, Rounds, ours};
use crate::bench::job::Job;
use crate::bench::peers::Language;
use crate::bench::row::{Attempt, Figure, Goal, Quantity, Row};
use crate::bench::scaling::Scaling;

/// The rounds of the two fits. One is as long as three of any other work.
const ONCE: u64 = 1;

fn tolerance(key: &str, value: f64) -> f64 {
    match key {
        _ if key.ends_with("loglik") => 0.01,
        _ if key.ends_with("se") => 0.01 * value,
        "beta" | "lambda" => 0.001 * value,
        // It is given to six digits.
        "span_days" => 5e-6 * value,
        _ => 0.001,
    }
}

/// The fit of a public network or, without one, of a small synthetic one.
fn beside_plain(harness: &Harness, public: Option<&str>) -> Attempt<Figure> {
    harness.peers.require(&["numpy", "scipy"])?;
    let reference = harness.reference()?;
    let path = public
        .map_or(harness.scratch("few-edges.csv"), |file| reference.join("data/growth").join(file));
    if public.is_none() {
        write_without_header(&path)?;
    }
    let theirs = |_| harness.peers.plain(&reference.join("growth"), [&path]);
    let job = Job::GrowthFit { edges: path.clone(), locality: true };
    let rounds = Rounds::alternate(ONCE, theirs, |_| ours(&job, 1))?;
    Ok(rounds.cpu_ratio([1, 1], rounds.same_values(tolerance)?))
}

fn write_without_header(path: &Path) -> Result<()> {
    let edges = edges::grow(2_000)?.into_iter();
    let rows = edges.map(|edge| [edge.source.into(), edge.target.into(), edge.time.floor()]);
    Ok(write_csv(path, rows.map(|row| row.map(|number| number.to_string())))?)
}

/// The time for one edge. The two generators follow different models, so only edges are counted.
fn beside_networkx(harness: &Harness, edges_a_node: usize) -> Attempt<Figure> {
    harness.peers.require(&["networkx"])?;
    let nodes = harness.size(50_000, 1_000);
    let arguments = ["networkx".into(), nodes.to_string(), edges_a_node.to_string()];
    let theirs = |_| harness.peers.measure(Language::Python, &arguments);
    let rounds = Rounds::alternate(harness.rounds, theirs, |_| ours(&Job::Grow { nodes }, 1))?;
    let edges = [rounds.results(0)?[0], rounds.results(1)?[0]];
    Ok(rounds.cpu_ratio(edges, "none: the models differ"))
}

fn by_size(harness: &Harness) -> [Row; 2] {
    let scaling = Scaling {
        work: "Fit without hops and closing",
        items: "edges",
        sizes: harness.size([10_000_000, 1_000_000], [20_000, 2_000]),
        most_cost: 15.0,
        memory: (Quantity::Mebibytes, MEBIBYTE, 2048.0),
    };
    let job = |size| {
        let path = harness.scratch(format!("edges-{size}.csv"));
        write_edges(&path, &edges::grow(size)?, &Run::new())?;
        Ok(Job::GrowthFit { edges: path, locality: false })
    };
    let check = |size, fit: &Value| {
        let is_whole = fit["attachment"]["D"]["tau"].is_f64() && fit["joint"]["lambda"].is_f64();
        ensure!(is_whole && fit["counts"]["edges"] == size, "{size} edges were not fitted");
        Ok(())
    };
    scaling.rows(ONCE, 1, job, check)
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let (network, file) = harness
        .size(("bitcoin-otc", Some("soc-sign-bitcoinotc.csv.gz")), ("synthetic edges", None));
    let work = format!("Fit of {network}: plain Python / tieflow");
    let fit = Row::new(work, Quantity::Speedup, Goal::AtLeast(20.0), beside_plain(harness, file));
    let generator = |m| {
        let work = format!("Growing one edge: networkx with m = {m} / tieflow");
        Row::new(work, Quantity::Speedup, Goal::AtLeast(5.0), beside_networkx(harness, m))
    };
    [fit, generator(6), generator(2)].into_iter().chain(by_size(harness)).collect()
}
