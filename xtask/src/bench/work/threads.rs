//! Two threads against one, on synthetic work of a second or two.

use anyhow::Result;
use tieflow::growth::write_edges;
use tieflow_benches::{Case, contacts, edges, weights};
use tieflow_stats::DEFAULT_SEED as SEED;
use tieflow_stats::Run;

use crate::bench::harness::{Harness, Rounds, ours};
use crate::bench::job::Job;
use crate::bench::row::{Attempt, Figure, Gap, Goal, Quantity, Row};

type Prepare = fn(&Harness) -> Result<Job>;

const WORK: [(&str, Prepare); 6] = [
    ("Actor-oriented simulations of the synthetic school", |harness| {
        let runs = harness.size(1_000, 20);
        Ok(Job::Simulate { case: Case::fixture("school"), runs, seed: SEED, zeroed: None })
    }),
    ("Actor-oriented fit of the synthetic class", |harness| {
        let model = Case::fixture("class").model;
        Ok(Job::Fit {
            model: harness.size(model.clone(), model.with_file_name("small.toml")),
            seed: SEED,
        })
    }),
    ("Circle links of a contact file", |harness| {
        let path = harness.scratch("threads-contacts.csv");
        contacts::write(harness.size(300_000, 10_000), &path)?;
        Ok(Job::Circle { contacts: path })
    }),
    ("Growth fit of an edge file", |harness| {
        let path = harness.scratch("threads-edges.csv");
        write_edges(&path, &edges::grow(harness.size(60_000, 2_000))?, &Run::new())?;
        Ok(Job::GrowthFit { edges: path, locality: true })
    }),
    ("DCFM replicates", |harness| {
        let (population, replicates) = (weights::one_by_one(600), harness.size(300, 4));
        Ok(Job::DcfmSimulate { population, model: weights::sparse_model(), replicates, seed: SEED })
    }),
    ("DCFM fit with four chains", |harness| {
        Ok(Job::DcfmFit { actors: harness.size(100, 30), sweeps: harness.size(150, 20) })
    }),
];

fn gain(harness: &Harness, prepare: Prepare) -> Attempt<Figure> {
    if !std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
        return Err(Gap::NotMeasured("one core".into()));
    }
    let job = prepare(harness)?;
    let Rounds(rounds) = Rounds::alternate(harness.rounds, |_| ours(&job, 1), |_| ours(&job, 2))?;
    if rounds.iter().any(|[one, two]| one.result != two.result) {
        return Err(Gap::Failed("the result depends on the threads".into()));
    }
    Ok(Figure::ratio(rounds.iter().map(|[one, two]| [one.wall, two.wall]), "same result"))
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let row = |(work, prepare)| {
        let work = format!("{work}: 1 thread / 2");
        Row::new(work, Quantity::ThreadGain, Goal::AtLeast(1.8), gain(harness, prepare))
    };
    WORK.map(row).into()
}
