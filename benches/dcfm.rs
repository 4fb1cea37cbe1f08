//! The DCFM simulator at several sizes, and its replicates and chains on one thread and on all.

use std::error::Error;

use criterion::Criterion;
use tieflow::dcfm::{FitSettings, History, Model, Population, Simulation, fit, simulate};

/// A run as a test only checks that the benchmarks work.
const SIZES: &[usize] = if cfg!(debug_assertions) { &[10_000] } else { &[100_000, 1_000_000] };

/// A population that doubles in 100 steps, with 100 actors to a context in the end.
fn large(actors: usize) -> (Population, Model) {
    let population =
        Population { actors, steps: 100, initial_actors: actors / 2, arrivals: actors / 200 };
    (
        population,
        Model { contexts: actors / 100, alpha: 0.001, switch_every: 10, ..Model::default() },
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for &actors in SIZES {
        let (population, model) = large(actors);
        criterion.bench_function(&format!("dcfm/one-run/{actors}"), |bencher| {
            bencher.iter(|| simulate(&population, &model, 1, 1, &()).expect("within the limits"))
        });
    }

    let population = Population { actors: 600, steps: 600, ..Population::default() };
    let model = Model { contexts: 20, friend_b: 10.0, switch_every: 50, ..Model::default() };
    let small = Population { actors: 100, steps: 100, initial_actors: 50, arrivals: 1 };
    let fitted = Model { contexts: 5, friend_b: 3.0, switch_every: 10, ..Model::default() };
    let history = History::record(&mut Simulation::new(&small, &fitted, 1, 0)?);
    let settings = FitSettings { max_sweeps: 100, ..FitSettings::default() };
    for (label, threads) in [("one-thread", 1), ("all-threads", 0)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let mut group = criterion.benchmark_group(format!("dcfm/{label}"));
        group.bench_function("16-replicates-of-600-by-600", |bencher| {
            bencher
                .iter(|| pool.install(|| simulate(&population, &model, 16, 1, &())).expect("valid"))
        });
        group.bench_function("4-chains-of-100-sweeps", |bencher| {
            bencher.iter(|| pool.install(|| fit(&history, &fitted, &settings, &())).expect("valid"))
        });
    }
    criterion.final_summary();
    Ok(())
}
