//! The DCFM's simulator.

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde_json::{Value, json};
use tieflow::dcfm::Model;
use tieflow_benches::weights;
use tieflow_stats::DEFAULT_SEED;

use crate::bench::check::{Means, same_means};
use crate::bench::harness::{Harness, MEBIBYTE, Rounds, ours};
use crate::bench::job::Job;
use crate::bench::row::{Attempt, Figure, Goal, Quantity, Row};
use crate::bench::scaling::Scaling;

/// The replicates that are timed in a round, by the plain implementation and by tieflow.
const TIMED: [usize; 2] = [1, 20];
/// So few say little about skewed statistics, so the means are checked on many small replicates.
const CHECKED: [usize; 2] = [100, 1_000];
const CHECKED_ACTORS: usize = 100;

/// Each statistic's mean and, as `NAME_se`, its standard error.
type Summary = IndexMap<String, Option<f64>>;

/// The flags of the plain implementation, which are the names of the paper's settings.
fn flags(settings: [Value; 3]) -> Vec<String> {
    let flag = |(key, value): (&String, &Value)| {
        let value = value.as_bool().map_or(value.clone(), |on| u8::from(on).into());
        format!("--{}={value}", key.replace('_', "-"))
    };
    let settings = settings.iter().filter_map(Value::as_object).flatten();
    settings.filter(|(key, _)| !matches!(key.as_str(), "crossing" | "stay")).map(flag).collect()
}

fn means(sides: [Summary; 2]) -> Vec<Means> {
    let value =
        |side: usize, key: &str| sides[side].get(key).copied().flatten().unwrap_or(f64::NAN);
    let statistic = |name: &str| {
        let variance =
            |side: usize| CHECKED[side] as f64 * value(side, &format!("{name}_se")).powi(2);
        Means {
            name: name.into(),
            sides: [0, 1].map(|side| (value(side, name), CHECKED[side])),
            // One side may not have seen a rare event, such as a triangle.
            variance: variance(0).max(variance(1)),
        }
    };
    sides[0].keys().filter_map(|key| key.strip_suffix("_se")).map(statistic).collect()
}

fn beside_plain(harness: &Harness, actors: usize, model: Model) -> Attempt<Figure> {
    harness.peers.require(&["numpy"])?;
    let folder = harness.reference()?.join("dcfm");
    let compare = |rounds, actors, [few, replicates]: [usize; 2]| {
        let population = weights::one_by_one(actors);
        let theirs = |seed| {
            let sample = json!({ "replicates": few, "seed": seed });
            harness.peers.plain(&folder, flags([json!(population), json!(model), sample]))
        };
        let job = |seed| Job::DcfmSimulate { population, model, replicates, seed };
        Rounds::alternate(rounds, theirs, |seed| ours(&job(seed), 1))
    };
    let small = compare(1, CHECKED_ACTORS, CHECKED)?;
    let agreement = same_means(&means([small.results(0)?.remove(0), small.results(1)?.remove(0)]))?;
    let check = format!("{agreement}, on {CHECKED_ACTORS} actors");
    Ok(compare(harness.rounds, actors, TIMED)?.cpu_ratio(TIMED, check))
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let actors = harness.size(600, 200);
    let settings = [
        ("sparse", weights::sparse_model()),
        ("defaults", Model::default()),
        ("friendly", Model { friend_b: 3.0, switch_every: 50, ..Model::default() }),
    ];
    let peers = settings.map(|(name, model)| {
        let work = format!("{actors} actors and steps, {name}: plain Python / tieflow");
        let figure = beside_plain(harness, actors, model);
        Row::new(work, Quantity::Speedup, Goal::AtLeast(30.0), figure)
    });

    let scaling = Scaling {
        work: "One run",
        items: "actors",
        sizes: harness.size([1_000_000, 100_000], [10_000, 1_000]),
        most_cost: 13.0,
        memory: (Quantity::Mebibytes, MEBIBYTE, 512.0),
    };
    let job = |actors| {
        let (population, model) = weights::doubling(actors);
        Ok(Job::DcfmSimulate { population, model, replicates: 1, seed: DEFAULT_SEED })
    };
    let check = |_, summary: &Value| -> Result<()> {
        ensure!(summary["mean_degree"].as_f64() > Some(0.0), "no link was made");
        Ok(())
    };
    peers.into_iter().chain(scaling.rows(harness.rounds, 1, job, check)).collect()
}
