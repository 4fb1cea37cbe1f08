//! One ministep and one batch of the actor-oriented simulator, with scores.
//!
//! The synthetic fixtures and large sparse networks always run. With `TIEFLOW_REFERENCE`, so do
//! the two Glasgow models.

use std::error::Error;

use criterion::{Criterion, Throughput};
use tieflow::saom::{ModelFile, Process, Run, SimulationSettings, Study, Theta, read_fit};
use tieflow_benches::{Case, panel};
use tieflow_stats::stream;

const BATCH: usize = 250;
/// The actors of the large networks. A run as a test only checks that the benchmarks work.
const SIZES: &[usize] = if cfg!(debug_assertions) { &[1_000] } else { &[3_000, 30_000] };

fn load(case: &Case) -> Result<(Study, Theta), Box<dyn Error>> {
    Ok((ModelFile::read(&case.model)?.study()?, read_fit(&case.values)?.theta()))
}

fn ministep(criterion: &mut Criterion, name: &str, process: &Process) {
    let (mut simulator, mut stream) = (process.simulator(true), stream(1, 0, 0));
    criterion.bench_function(&format!("ministep/{name}"), |bencher| {
        bencher.iter(|| simulator.step(&mut stream).ok_or_else(|| simulator.restart(0)));
    });
}

fn batch(criterion: &mut Criterion, name: &str, study: &Study, theta: &Theta) {
    let settings = SimulationSettings { runs: BATCH, scores: true };
    let mut group = criterion.benchmark_group(format!("batch/{name}"));
    group.sample_size(10).throughput(Throughput::Elements(BATCH as u64));
    for (label, threads) in [("one-thread", 1), ("all-threads", 0)] {
        let run = Run::new().threads(threads);
        group.bench_function(label, |bencher| {
            bencher.iter(|| study.statistics(theta, &settings, &run).expect("a valid model"));
        });
    }
    group.finish();
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    let mut cases = ["class", "school"].map(|name| (name, Case::fixture(name))).to_vec();
    if let Some(folder) = std::env::var_os("TIEFLOW_REFERENCE") {
        let case = |name| (name, Case::reference(folder.as_ref(), name));
        cases.extend(["glasgow-network", "glasgow-music"].map(case));
    }
    for (name, case) in cases {
        let (study, theta) = load(&case)?;
        ministep(&mut criterion, name, &study.process(&theta)?);
        batch(&mut criterion, name, &study, &theta);
    }
    let folder = tempfile::tempdir()?;
    for &actors in SIZES {
        let (study, theta) = load(&panel::write(actors, 1, folder.path())?)?;
        ministep(&mut criterion, &format!("{actors}-actors"), &study.process(&theta)?);
    }
    criterion.final_summary();
    Ok(())
}
