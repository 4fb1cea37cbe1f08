//! Loading contacts and linking them, at several sizes; and the measures beyond the links.

use std::error::Error;
use std::path::Path;

use criterion::{Criterion, Throughput};
use rand::RngExt;
use tieflow::circle::{Settings, Study};
use tieflow::io::{Habit, read_events, write_csv};
use tieflow_stats::stream;

/// A run as a test only checks that the benchmarks work.
const SIZES: &[usize] =
    if cfg!(debug_assertions) { &[10_000] } else { &[100_000, 1_000_000, 10_000_000] };

/// Writes contacts among a hundredth as many people, who nearly always meet within their class of
/// 30. Each record is two contacts.
fn write_contacts(path: &Path, contacts: usize) -> Result<(), tieflow::io::Error> {
    let (mut stream, people) = (stream(1, 0, 0), contacts / 100);
    let rows = (0..contacts / 2).flat_map(|record| {
        let a = stream.random_range(0..people);
        let b = if stream.random_bool(0.95) {
            a / 30 * 30 + stream.random_range(0..30)
        } else {
            stream.random_range(0..people)
        };
        [0, 1].map(|tick| {
            [1_240_000_000 + 20 * (record / 5 + tick), a + 1, b + 1]
                .map(|number| number.to_string())
        })
    });
    write_csv(path, rows)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let folder = tempfile::tempdir()?;
    for (label, threads) in [("one-thread", 1), ("all-threads", 0)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        for &size in SIZES {
            let path = folder.path().join(format!("{size}.csv"));
            if !path.exists() {
                write_contacts(&path, size)?;
            }
            let load = || read_events(&path, &Habit::TimeFirst.into());
            let load_and_link = || {
                Ok::<_, tieflow::Error>(
                    Study::new(load()?.window(), &Settings::default())?.link_measures(),
                )
            };
            let mut group = criterion.benchmark_group(format!("circle/{size}/{label}"));
            group.throughput(Throughput::Elements(size as u64));
            group.bench_function("load-and-link", |bencher| {
                bencher.iter(|| pool.install(load_and_link).expect("valid contacts"))
            });
            if size == SIZES[0] {
                let log = load()?;
                let study = Study::new(log.window(), &Settings::default())?;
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
