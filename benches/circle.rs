//! Loading contacts and linking them, at several sizes; and the measures beyond the links.

use std::error::Error;

use criterion::{Criterion, Throughput};
use tieflow::circle::{Settings, Study};
use tieflow::io::{Purpose, read_events};
use tieflow_benches::contacts;
use tieflow_stats::Run;

/// A run as a test only checks that the benchmarks work.
const SIZES: &[usize] =
    if cfg!(debug_assertions) { &[10_000] } else { &[100_000, 1_000_000, 10_000_000] };

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let folder = tempfile::tempdir()?;
    for (label, threads) in [("one-thread", 1), ("all-threads", 0)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        for &size in SIZES {
            let path = folder.path().join(format!("{size}.csv"));
            if !path.exists() {
                contacts::write(size, &path)?;
            }
            let load = || read_events(&path, &Purpose::Contacts.into());
            let load_and_link = || {
                Ok::<_, tieflow::Error>(
                    Study::new(load()?.window(), &Settings::default(), &Run::new())?
                        .link_measures(),
                )
            };
            let mut group = criterion.benchmark_group(format!("circle/{size}/{label}"));
            group.throughput(Throughput::Elements(size as u64));
            group.bench_function("load-and-link", |bencher| {
                bencher.iter(|| pool.install(load_and_link).expect("valid contacts"))
            });
            if size == SIZES[0] {
                let log = load()?;
                let study = Study::new(log.window(), &Settings::default(), &Run::new())?;
                let analyse = || study.analyse().map(|analysis| analysis.measures);
                group.bench_function("clustering-and-betweenness", |bencher| {
                    bencher.iter(|| pool.install(analyse).expect("no hubs"))
                });
            }
        }
    }
    criterion.final_summary();
    Ok(())
}
