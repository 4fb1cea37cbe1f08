//! The generator, and each part of a growth fit at several sizes.

use std::error::Error;

use criterion::{Criterion, Throughput};
use tieflow::growth::{self, History};
use tieflow_benches::edges::{self, PARAMETERS};
use tieflow_stats::Run;

/// The numbers of edges. A run as a test only checks that the benchmarks work.
const SIZES: &[usize] =
    if cfg!(debug_assertions) { &[2_000] } else { &[100_000, 1_000_000, 10_000_000] };

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for &size in SIZES {
        let history = History::of_edges(&edges::grow(size)?)?;
        let mut group = criterion.benchmark_group(format!("growth/{size}"));
        if size == SIZES[0] {
            let schedule = edges::schedule(size / 5)?;
            let grown = growth::grow(PARAMETERS, &schedule, &Run::new())?.len();
            group.throughput(Throughput::Elements(grown as u64));
            group.bench_function("generate", |bencher| {
                bencher.iter(|| growth::grow(PARAMETERS, &schedule, &Run::new()))
            });
        }
        group.throughput(Throughput::Elements(history.edges().len() as u64));
        for (label, threads) in [("one-thread", 1), ("all-threads", 0)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            let mut measure = |part: &str, fit: &(dyn Fn() -> bool + Sync)| {
                group.bench_function(format!("{label}/{part}"), |bencher| {
                    bencher.iter(|| assert!(pool.install(fit)))
                });
            };
            measure("attachment", &|| growth::attachment(&history, &Run::new()).is_ok());
            measure("lifetimes-and-gaps", &|| growth::activity(&history, &Run::new()).is_ok());
            if size == SIZES[0] {
                measure("hops", &|| growth::locality(&history, &Run::new()).is_ok());
                measure("closing", &|| growth::closing(&history, &Run::new()).is_ok());
            }
        }
    }
    criterion.final_summary();
    Ok(())
}
