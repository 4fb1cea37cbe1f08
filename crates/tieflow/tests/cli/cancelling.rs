//! The models of events stop when their monitor cancels, whenever that is.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tieflow::graph::{DAY, EventLogBuilder, When};
use tieflow::io::Cause;
use tieflow::{circle, dcfm, growth};
use tieflow_stats::{Monitor, Run};

/// Lets this many questions pass, and cancels from then on.
struct After {
    passes: usize,
    asked: AtomicUsize,
}

impl<A> Monitor<A> for After {
    fn is_cancelled(&self) -> bool {
        self.asked.fetch_add(1, Relaxed) >= self.passes
    }
}

/// Cancels `work` at its first question, at its last and at some between. `work` says whether it
/// ended as cancelled. One thread makes the number of questions the same in each run.
fn assert_cancels(least_questions: usize, work: impl Fn(&Run) -> bool) {
    let attempt = |passes| {
        let monitor = After { passes, asked: AtomicUsize::new(0) };
        let was_cancelled = work(&Run::new().threads(1).monitor(&monitor));
        (was_cancelled, monitor.asked.into_inner())
    };
    let (was_cancelled, questions) = attempt(usize::MAX);
    assert!(!was_cancelled && questions >= least_questions, "{questions} questions");
    let early = std::iter::successors(Some(1), |k| Some(3 * k)).take_while(|&k| k < questions);
    for passes in early.chain((0..=12).map(|k| k * (questions - 1) / 12)) {
        assert!(attempt(passes).0, "not cancelled after {passes} of {questions} questions");
    }
}

#[test]
fn circle_links() {
    let mut contacts = EventLogBuilder::default();
    for k in 0..600_u32 {
        let [a, b] = [k % 41, k * k % 37].map(|id| id.to_string());
        contacts.push(15e8 + f64::from(k) * DAY / 300.0, &a, &b).unwrap();
    }
    let log = contacts.finish();
    let mut options = circle::Options {
        baselines: true,
        shuffles: 2,
        sensors: true,
        predict: true,
        ..Default::default()
    };
    options.settings.step = Some(20.0);
    let is_cancelled =
        |error| matches!(error, Some(tieflow::Error::Circle(circle::Error::Cancelled)));
    assert_cancels(400, |run| is_cancelled(circle::run(&log, &options, run).err()));
    assert_cancels(400, |run| {
        is_cancelled(circle::run_by_day(&log, When::Number(0.0), &options, run).err())
    });

    options.shuffles = circle::limits::SHUFFLES + 1;
    let refusal = circle::run(&log, &options, &Run::new()).unwrap_err().to_string();
    assert_eq!(refusal, "`shuffles` is 1000001, and must be at most 1000000");
}

#[test]
fn growing_networks() {
    let parameters = growth::Parameters { lambda: 0.01, alpha: 0.8, beta: 0.002 };
    let schedule = growth::Schedule::random(150, 100.0, 1.0, 1).unwrap();
    let edges = growth::grow(parameters, &schedule, &Run::new()).unwrap();
    let history = growth::History::of_edges(&edges).unwrap();
    let is_cancelled = |error| matches!(error, Some(growth::Error::Cancelled));
    assert_cancels(100, |run| is_cancelled(growth::grow(parameters, &schedule, run).err()));
    assert_cancels(1000, |run| is_cancelled(growth::fit(&history, &Default::default(), run).err()));
    for model in [growth::Model::Paper, growth::Model::Adaptive] {
        let settings = growth::ForecastSettings { model, runs: 3, ..Default::default() };
        assert_cancels(100, |run| is_cancelled(growth::forecast(&history, &settings, run).err()));
    }
    assert_cancels(100, |run| is_cancelled(growth::grow_like(&history, run).err()));
    assert_cancels(300, |run| {
        is_cancelled(growth::Resemblance::new(&edges, &schedule, Some(&history), run).err())
    });
}

fn small_group() -> (dcfm::Population, dcfm::Model) {
    let population = dcfm::Population { actors: 12, steps: 10, initial_actors: 12, arrivals: 0 };
    (population, dcfm::Model { contexts: 2, switch_every: 5, friend_b: 1.0, ..Default::default() })
}

#[test]
fn contextual_friendship() {
    let (population, model) = small_group();
    assert_cancels(30, |run| {
        matches!(dcfm::simulate(&population, &model, 3, run), Err(dcfm::Error::Cancelled))
    });

    let history =
        dcfm::History::record(&mut dcfm::Simulation::new(&population, &model, 1, 0).unwrap());
    let settings = dcfm::FitSettings { max_sweeps: 40, ..dcfm::FitSettings::paper() };
    let partial_results = AtomicUsize::new(0);
    assert_cancels(160, |run| match dcfm::fit(&history, &model, &settings, run) {
        Ok(fit) => {
            assert_eq!(fit.interrupted, fit.checks.is_empty());
            assert!(!(fit.interrupted && fit.converged) && fit.actors.len() == 12);
            let text = dcfm::report::fit(&fit, 5).terminal(None);
            assert_eq!(text.contains("not checked against the data"), fit.interrupted);
            partial_results.fetch_add(fit.interrupted.into(), Relaxed);
            fit.interrupted
        }
        Err(error) => matches!(error, dcfm::Error::Cancelled),
    });
    assert!(partial_results.into_inner() > 0);

    // The earliest interrupt that leaves a result comes before any move is looked for.
    let fit_after = |passes| {
        let monitor = After { passes, asked: AtomicUsize::new(0) };
        dcfm::fit(&history, &model, &settings, &Run::new().threads(1).monitor(&monitor)).ok()
    };
    let text = dcfm::report::fit(&(0..).find_map(fit_after).unwrap(), 5).terminal(None);
    assert!(!text.contains("Nobody is seen to move"), "{text}");
    assert!(text.contains("interrupted, so moves may have been missed"), "{text}");
}

#[test]
fn a_cancelled_file_leaves_the_earlier_one() {
    let ((population, model), folder) = (small_group(), tempfile::tempdir().unwrap());
    for name in ["weights.csv", "weights.h5"] {
        let path = folder.path().join(name);
        assert_cancels(10, |run| {
            let earlier = std::fs::read(&path).ok();
            let simulation = dcfm::Simulation::new(&population, &model, 1, 0).unwrap();
            dcfm::write_weights(&path, simulation, run).is_err_and(|error| {
                matches!(error.cause, Cause::Cancelled) && std::fs::read(&path).ok() == earlier
            })
        });
    }
}
