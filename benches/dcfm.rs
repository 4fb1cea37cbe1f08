//! The DCFM simulator at several sizes, and its replicates and chains on one thread and on all.

use std::error::Error;

use criterion::Criterion;
use tieflow::dcfm::{FitSettings, fit, simulate};
use tieflow_benches::weights;
use tieflow_stats::Run;

/// A run as a test only checks that the benchmarks work.
const SIZES: &[usize] = if cfg!(debug_assertions) { &[10_000] } else { &[100_000, 1_000_000] };

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for &actors in SIZES {
        let (population, model) = weights::doubling(actors);
        criterion.bench_function(&format!("dcfm/one-run/{actors}"), |bencher| {
            bencher.iter(|| {
                simulate(&population, &model, 1, &Run::new().seed(1)).expect("within the limits")
            })
        });
    }

    let (population, model) = (weights::one_by_one(600), weights::sparse_model());
    let (history, fitted) = weights::history(100)?;
    let settings = FitSettings { max_sweeps: 100, ..FitSettings::paper() };
    for (label, threads) in [("one-thread", 1), ("all-threads", 0)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let mut group = criterion.benchmark_group(format!("dcfm/{label}"));
        group.bench_function("16-replicates-of-600-by-600", |bencher| {
            bencher.iter(|| {
                pool.install(|| simulate(&population, &model, 16, &Run::new().seed(1)))
                    .expect("valid")
            })
        });
        group.bench_function("4-chains-of-100-sweeps", |bencher| {
            bencher.iter(|| {
                pool.install(|| fit(&history, &fitted, &settings, &Run::new())).expect("valid")
            })
        });
    }
    criterion.final_summary();
    Ok(())
}
