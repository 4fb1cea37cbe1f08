//! One ministep and one batch of the actor-oriented simulator, with scores.
//!
//! The synthetic fixtures always run. With `TIEFLOW_REFERENCE`, so do the two Glasgow models.

use std::error::Error;
use std::path::{Path, PathBuf};

use criterion::{Criterion, Throughput};
use tieflow::saom::{Model, ModelFile, Process, SimulationSettings, ValueFile, simulate};
use tieflow_stats::stream;

const BATCH: usize = 250;

/// The name, model file and parameter values of each case.
fn cases() -> Vec<(&'static str, PathBuf, PathBuf)> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/coevolution");
    let synthetic = |name| {
        (name, fixtures.join(name).join("model.toml"), fixtures.join(name).join("truth.json"))
    };
    let mut cases = vec![synthetic("class"), synthetic("school")];
    if let Some(reference) = std::env::var_os("TIEFLOW_REFERENCE") {
        for name in ["glasgow-network", "glasgow-music"] {
            let stem = Path::new(&reference).join("saom/cases").join(name);
            cases.push((name, stem.with_extension("toml"), stem.with_extension("expected.json")));
        }
    }
    cases
}

fn ministep(criterion: &mut Criterion, name: &str, process: &Process) {
    let (mut simulator, mut stream) = (process.simulator(true), stream(1, 0, 0));
    criterion.bench_function(&format!("ministep/{name}"), |bencher| {
        bencher.iter(|| simulator.step(&mut stream).ok_or_else(|| simulator.restart(0)));
    });
}

fn batch(
    criterion: &mut Criterion,
    name: &str,
    model: &Model,
    theta: &[f64],
) -> Result<(), Box<dyn Error>> {
    let settings =
        SimulationSettings { runs: BATCH, scores: true, ..SimulationSettings::default() };
    let mut group = criterion.benchmark_group(format!("batch/{name}"));
    group.sample_size(10).throughput(Throughput::Elements(BATCH as u64));
    for (label, threads) in [("one-thread", 1), ("all-threads", 0)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        group.bench_function(label, |bencher| {
            bencher.iter(|| {
                pool.install(|| simulate(model, theta, &settings, &())).expect("a valid model")
            });
        });
    }
    group.finish();
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, model, values) in cases() {
        let file = ModelFile::read(&model)?;
        let model = file.model(&file.groups()?)?;
        let theta = ValueFile::read(&values)?.arrange(&model)?;
        ministep(&mut criterion, name, &Process::new(&model, &theta)?);
        batch(&mut criterion, name, &model, &theta)?;
    }
    criterion.final_summary();
    Ok(())
}
