//! The combined score learns only from the past, and the error of what circle links add is honest.

use rand::RngExt;
use tieflow_graph::{DAY, EventLog, EventLogBuilder};
use tieflow_stats::{central_moment, mean, stream};

use super::*;
use crate::settings::Settings;

const PEOPLE: usize = 64;

/// Days on which people of unequal activity talk with others. Each has a new companion every
/// day. With the chance `turning`, ego turns from a partner to that one's companion of the next day.
/// That ego is always the same for the two, so they gain many links but only one common neighbour.
fn contacts(days: usize, turning: f64, seed: u64) -> EventLog {
    let (mut stream, mut log) = (stream(seed, 0, 0), EventLogBuilder::default());
    let activity: Vec<f64> = (0..PEOPLE).map(|_| stream.random_range(0.2..1.0)).collect();
    for (day, talk) in (0..days).flat_map(|day| (0..500).map(move |talk| (day, talk))) {
        let [ego, other] = [0; 2].map(|_| stream.random_range(0..PEOPLE));
        let companion = |day: usize| other ^ (1 + day);
        let mut meet = |tick: usize, a: usize, b: usize| {
            let time = day as f64 * DAY + (150 * talk + 50 * tick) as f64;
            log.push(time, &a.to_string(), &b.to_string()).unwrap();
        };
        if stream.random_bool(0.15) {
            meet(0, other, companion(day));
        } else if stream.random_bool(activity[ego] * activity[other]) {
            let (ego, next) = match stream.random_bool(turning) {
                true => ((other.min(companion(day + 1)) + 16) % PEOPLE, companion(day + 1)),
                false => (ego, stream.random_range(0..PEOPLE)),
            };
            meet(0, ego, other);
            meet(1, ego, next);
        }
    }
    log.finish()
}

/// The combined scores are fitted, unless their weights are `fixed`.
fn predict(log: &EventLog, fixed: Option<&[Regression; 2]>) -> (Vec<Vec<Forecast>>, Prediction) {
    let (settings, run) = (Settings { step: Some(20.0), ..Settings::default() }, Run::new());
    let mut days =
        log.window().days(0.0, DAY).map(|day| Study::new(day.1, &settings, &run).unwrap());
    let mut forecaster = Forecaster::new(days.next().unwrap()).unwrap();
    let forecasts = days.map(|day| {
        forecaster.first_models = fixed.cloned().or(forecaster.first_models.take());
        forecaster.forecast(day).unwrap()
    });
    (forecasts.collect(), forecaster.prediction())
}

#[test]
fn links_that_foretell_ties_are_found_and_the_combined_score_learns_them() {
    let (days, Prediction { circle_link_gains, weights, .. }) = predict(&contacts(6, 0.5, 1), None);
    for gain in circle_link_gains {
        assert_eq!(gain.verdict, Verdict::Better, "{gain:?}");
    }
    assert!(weights[0].term == "wcl" && weights[0].weight > 0.0);
    // The links tell of the next day only, so the first day's halves teach nothing of them.
    let auc = |k: usize| mean(days[1..].iter().filter_map(|day| day[k].performance.auc)).unwrap();
    for first in [0, Predictor::ALL.len()] {
        let [wcl, others @ .., combined, _]: [f64; 8] = std::array::from_fn(|k| auc(first + k));
        assert!(others.iter().all(|&own| own < combined), "{others:?} {combined}");
        // Nothing else foretells a new pair, so learnt weights can at best come near the links alone.
        assert!(combined - 0.5 > 0.9 * (wcl - 0.5), "{wcl} {combined}");
    }
}

#[test]
fn a_combined_score_cannot_learn_the_day_that_it_predicts() {
    // Pairs of neighbours meet for three days. On the fourth, everyone else does.
    let mut log = EventLogBuilder::default();
    for (day, a, b) in
        (0..4).flat_map(|d| (0..12).flat_map(move |a| (0..a).map(move |b| (d, a, b))))
    {
        if (a / 2 == b / 2) == (day < 3) {
            log.push(f64::from(day) * DAY + f64::from(50 * a), &a.to_string(), &b.to_string())
                .unwrap();
        }
    }
    let (days, _) = predict(&log.finish(), None);
    let aucs = days.iter().map(|day| day[8 + Predictor::Combined as usize].performance.auc);
    assert!(aucs.eq([1.0, 1.0, 0.0].map(Some)));
}

const DATA_SETS: u64 = 60;

#[test]
fn links_that_foretell_nothing_are_seldom_said_to() {
    let gains =
        (0..DATA_SETS).map(|seed| predict(&contacts(3, 0.0, seed), None).1.circle_link_gains);
    let better = gains.filter(|gains| gains[1].verdict == Verdict::Better).count();
    // The 99.9% point of a binomial with 60 trials and a chance of 0.025.
    assert!(better <= 6, "{better}");
}

/// For each kind of pair, the gains of two given scores on many data sets.
fn gains_of_given_scores(seeds: std::ops::Range<u64>) -> [Vec<Gain>; 2] {
    let mut models = [true, false].map(Regression::new);
    models.iter_mut().for_each(|model| model.weights[3] = 1.0);
    models[0].weights[0] = 0.5;
    let of_seed = |seed| predict(&contacts(3, 0.5, seed), Some(&models)).1.circle_link_gains;
    let gains: Vec<_> = seeds.map(of_seed).collect();
    [0, 1].map(|kind| gains.iter().map(|both| both[kind].clone()).collect())
}

#[test]
fn the_error_of_the_gain_of_given_scores_is_its_spread_over_data_sets() {
    for gains in gains_of_given_scores(0..DATA_SETS) {
        let values: Vec<_> = gains.iter().map(|gain| gain.gain.unwrap()).collect();
        let spread = central_moment(&values, 2).sqrt();
        let error = mean(gains.iter().map(|gain| gain.se.unwrap().powi(2))).unwrap().sqrt();
        // The spread of 60 values is itself known to 9%, and this allows three times that.
        assert!((error / spread).ln().abs() < 0.28, "{error} for {spread}");
    }
}

#[test]
#[ignore = "a study of 500 data sets, for the figure in the docs"]
#[expect(clippy::print_stdout, reason = "it gives that figure")]
fn the_interval_of_given_scores_covers() {
    for gains in gains_of_given_scores(100..600) {
        let truth = mean(gains.iter().filter_map(|gain| gain.gain)).unwrap();
        let covers = |gain: &Gain| gain.interval.is_some_and(|[a, b]| a < truth && truth < b);
        let coverage = mean(gains.iter().map(|gain| f64::from(covers(gain)))).unwrap();
        println!("{} pairs: {coverage}", gains[0].candidates.name());
        // Three standard errors of a share of 500. The interval errs on the wide side.
        assert!(coverage > 0.95 - 0.03);
    }
}
