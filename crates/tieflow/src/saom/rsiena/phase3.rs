//! The fields of a `sienaFit` that come from its final runs, which RSiena calls phase 3.

use tieflow_saom::{RunMoments, Runs};

use super::fields::{Fields, mean};
use super::sims::sims;
use crate::r::Value;

/// An array by run, period and parameter has only `n3` runs if all would make it larger.
const MOST_NUMBERS: usize = 1 << 24;

impl Fields<'_> {
    /// Adds what RSiena keeps of its phase 3.
    pub fn add_runs(
        &mut self,
        runs: &Runs,
        rates: &[f64],
        is_fixed: &[bool],
        t_ratios: Vec<Option<f64>>,
    ) {
        let (places, periods) = (self.each(|own| own.place), runs.period_count());
        let (size, asked) = (places.len(), self.call.final_runs.max(runs.ends().len()).max(2));
        // `sienaGOF` needs the simulated networks of every run that it is given.
        let is_cut = self.call.return_deps || runs.count() * periods * size > MOST_NUMBERS;
        let count =
            if is_cut && !self.call.sim_only { runs.count().min(asked) } else { runs.count() };
        let total = |of: &dyn Fn(usize) -> f64| (0..periods).map(of).sum::<f64>();
        let deviation = |run, k| total(&|m| runs.statistic(run, m, k) - runs.target(m, k));
        let mean_deviation = |count, k| mean((0..count).map(|run| deviation(run, k)));

        let moments = RunMoments::new(runs);
        let (covariance, derivative) = (moments.covariance(), moments.derivative());
        let t_ratio = |(given, &k): (Option<f64>, &usize)| {
            let own = || mean_deviation(runs.count(), k) / covariance[k][k].sqrt();
            given.unwrap_or_else(|| if covariance[k][k] > 0.0 { own() } else { 0.0 })
        };
        let t_ratios: Vec<_> = t_ratios.into_iter().zip(&places).map(t_ratio).collect();
        let parameters = self.parameters();
        let free = || (0..size).filter(|&k| !is_fixed[k]);
        self.set("tmax", free().map(|k| t_ratios[k].abs()).fold(0.0, f64::max));
        ["tstat", "tconv"].into_iter().for_each(|name| {
            self.set(name, Value::from_iter(parameters.iter().map(|&k| t_ratios[k])))
        });
        ["n3", "Phase3nits"].into_iter().for_each(|name| self.set(name, count));

        let targets = self.each(|own| total(&|m| runs.target(m, own.place)));
        self.set(
            "targets",
            Value::from(targets.clone()).with("fromData", self.call.targets.is_none()),
        );
        self.set("targets2", Value::array([size, periods], |[k, m]| runs.target(m, places[k])));
        self.set("sf", Value::array([count, size], |[run, k]| deviation(run, places[k])));
        self.set(
            "sf2",
            Value::array([count, periods, size], |[run, m, k]| runs.statistic(run, m, places[k])),
        );
        self.set("mnfra", self.each(|own| mean_deviation(count, own.place)));
        self.set("msf", self.square(|i, j| covariance[i][j]));
        let short_names: Value = self.each(|own| self.effect(own).short_name.as_str()).into();
        self.set(
            "dfra",
            self.square(|i, j| derivative[i][j])
                .with("dimnames", vec![short_names, Value::default()]),
        );
        if parameters.len() < size {
            self.add_weights(&moments, &places, &derivative);
        }
        let free: Vec<_> = free().map(|k| places[k]).collect();
        let inverse = moments.inverse_derivative(&free);
        let among_free = |k| free.iter().position(|&own| own == k);
        self.set(
            "dinv",
            self.square(|i, j| match among_free(i).zip(among_free(j)) {
                Some((i, j)) => inverse.as_ref().map_or(f64::NAN, |rows| rows[i][j]),
                None => f64::from(i == j),
            }),
        );

        if self.call.study.estimator.maxlike {
            let of_period = |m| self.square(|i, j| runs.information(m, [i, j]).unwrap_or(0.0));
            self.each_run.push(("sdf2", (0..periods).map(of_period).collect()));
        } else {
            self.set(
                "ssc",
                Value::array([count, periods, size], |[run, m, k]| runs.score(run, m, places[k])),
            );
            // The regression of each statistic on its own score takes noise from its mean.
            let scores = moments.score_covariance();
            let ratio = |k: usize, of: f64| if of > 0.0 { derivative[k][k] / of } else { 0.0 };
            let slopes = self.each(|own| ratio(own.place, scores[own.place][own.place]));
            let correlations: Vec<_> = places
                .iter()
                .map(|&k| ratio(k, (scores[k][k] * covariance[k][k]).sqrt()))
                .collect();
            let mean_score = |k| mean((0..count).map(|run| total(&|m| runs.score(run, m, k))));
            let is_regressed = self.call.theta_values.is_none()
                && self.call.switches.iter().any(|own| own == "dolby");
            let share = f64::from(is_regressed);
            let means = (0..size).map(|k| {
                targets[k] + mean_deviation(count, places[k])
                    - share * slopes[k] * mean_score(places[k])
            });
            self.set("estMeans", Value::from_iter(means));
            let error = |k: usize| {
                (covariance[places[k]][places[k]] * (1.0 - share * correlations[k].powi(2))
                    / count as f64)
                    .sqrt()
            };
            self.set("estMeans.sem", Value::from_iter((0..size).map(error)));
            self.set("regrCoef", slopes);
            self.set("regrCor", correlations);
        }
        if !rates.is_empty() {
            let means: Vec<_> = (0..periods)
                .map(|m| mean((0..runs.count()).map(|run| runs.duration(run, m))))
                .collect();
            let time = |run, m: usize| rates[m] * runs.duration(run, m) / means[m];
            let spread = |m: usize| {
                let squares = (0..runs.count()).map(|run| (time(run, m) - rates[m]).powi(2));
                (squares.sum::<f64>() / (runs.count() as f64 - 1.0)).sqrt()
            };
            self.set("ntim", Value::array([count, periods], |[run, m]| time(run, m)));
            self.set("vrate", Value::from_iter((0..periods).map(spread)));
        }
        let deviations: Vec<_> =
            (0..runs.parameter_count()).map(|k| mean_deviation(count, k)).collect();
        self.add_tests(&moments, &free, &deviations);
        if runs.ends().len() > 0 {
            self.set("sims", sims(&self.call.study.data, runs));
        }
    }

    /// Adds the matrices of generalised moments, which RSiena takes from a `prevAns`.
    fn add_weights(&mut self, moments: &RunMoments, places: &[usize], derivative: &[Vec<f64>]) {
        let own: Vec<_> = self.parameters().into_iter().map(|k| places[k]).collect();
        let (shape, slope) =
            ([own.len(), places.len()], |k: usize, l: usize| derivative[places[l]][own[k]]);
        self.set("gamma", Value::array(shape, |[k, l]| slope(k, l)));
        if let Some(weights) = moments.weights(&own, places) {
            let weighted = |[i, k]: [usize; 2]| {
                weights[i].iter().enumerate().map(|(l, weight)| weight * slope(k, l)).sum::<f64>()
            };
            self.set("D0", Value::array([own.len(); 2], weighted));
            self.set("B", Value::array(shape, |[k, l]| weights[k][l]));
        }
    }

    fn add_tests(&mut self, moments: &RunMoments, free: &[usize], deviations: &[f64]) {
        let tested: Vec<_> = self
            .entries
            .iter()
            .filter(|own| self.effect(own).is_tested)
            .map(|own| own.place)
            .collect();
        if tested.is_empty() {
            return;
        }
        let others: Vec<_> = free.iter().copied().filter(|k| !tested.contains(k)).collect();
        let (tests, size) = (moments.tests(&others, &tested, deviations), self.entries.len());
        let z = |k: usize| tests.as_ref().and_then(|own| *own.z.get(k)?).unwrap_or(f64::NAN);
        let step = tests.as_ref().and_then(|own| own.step.as_ref());
        let step = Value::array([size, 1], |[k, _]| {
            step.map_or(f64::NAN, |own| own[self.entries[k].place])
        });
        let joint = tests.as_ref().and_then(|own| own.joint).unwrap_or(f64::NAN);
        self.set("testresulto", Value::from_iter((0..size).map(z)));
        self.set("testresult", Value::from_iter((0..size).map(|k| z(k).powi(2))));
        self.set("testresOverall", Value::array([1, 1], |_| joint));
        self.set("oneStep", step);
    }
}
