//! The generator, and each part of a growth fit at several sizes.

use std::error::Error;

use criterion::{Criterion, Throughput};
use tieflow::growth::{self, History};
use tieflow_benches::edges::{self, PARAMETERS};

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
            let grown = growth::grow(PARAMETERS, &schedule, 1)?.len();
            group.throughput(Throughput::Elements(grown as u64));
            group.bench_function("generate", |bencher| {
                bencher.iter(|| growth::grow(PARAMETERS, &schedule, 1))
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
            measure("attachment", &|| growth::attachment(&history).is_ok());
            measure("lifetimes-and-gaps", &|| growth::activity(&history).joint.is_ok());
            if size == SIZES[0] {
                measure("hops", &|| growth::locality(&history, 1).hops.at(2) > 0);
                measure("closing", &|| growth::closing(&history, 1).is_ok());
            }
        }
    }
    criterion.final_summary();
    Ok(())
}
