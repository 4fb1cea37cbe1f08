//! The fields of RSiena's class `sienaFit`.

use tieflow_io::{SienaCall, SienaEffect};
use tieflow_saom::{
    Fit, FitWithRuns, MAX_CONVERGENCE_RATIO, Method, ModelRecord, Parameter, Reason, Runs, Study,
    TieRule,
};

use super::model::SienaModel;
use super::rows::period_numbers;
use super::sims::group_names;
use super::tables::table;
use crate::error::SienaError;
use crate::r::Value;

/// The version of RSiena whose layout a fit has.
const VERSION: &str = "1.6.5";

/// A parameter: its row, and its place in the study.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    row: usize,
    pub place: usize,
    value: f64,
}

/// A `sienaFit`, while it is written.
pub(super) struct Fields<'a> {
    model: &'a SienaModel,
    pub call: &'a SienaCall,
    study: &'a Study,
    /// Those of `theta`.
    pub entries: Vec<Entry>,
    /// The rates that are conditioned on, by period.
    conditioned: Vec<Entry>,
    /// 2 if these are rates of pairs, whose squares RSiena reports, and else 1.
    pub power: i32,
    fields: Vec<(&'static str, Value)>,
    /// The fields that have one value for all runs.
    pub each_run: Vec<(&'static str, Value)>,
}

impl<'a> Fields<'a> {
    pub fn new(model: &'a SienaModel, call: &'a SienaCall, study: &'a Study) -> Self {
        let (entries, conditioned, fields, each_run) = Default::default();
        let mut all = Self { model, call, study, entries, conditioned, power: 1, fields, each_run };
        all.condition_on(model.conditioned.as_deref());
        all
    }

    /// A fit is not conditional if it has nothing else to estimate.
    pub fn follow(&mut self, fit: &Fit) {
        self.condition_on(fit.conditioned_on.as_deref());
    }

    fn condition_on(&mut self, variable: Option<&str>) {
        let parameters = self.study.parameters();
        let entries = self.model.requested.iter().filter_map(|own| {
            let place = parameters.iter().position(|other| other.is(&own.parameter))?;
            Some(Entry { row: own.row, place, value: own.value })
        });
        let is_conditioned = |own: &Entry| {
            parameters[own.place].is_basic_rate()
                && Some(parameters[own.place].variable()) == variable
        };
        (self.conditioned, self.entries) = entries.partition(is_conditioned);
        let record =
            ModelRecord::new(&self.study.groups()[0], self.study.specification(), Method::Auto);
        let rule = variable.and_then(|name| record.network.get(name)?.tie_rule);
        self.power = 1 + i32::from(rule.is_some_and(TieRule::is_pairwise));
    }

    /// Values for the study's parameters, from one for each of `theta`.
    pub fn spread(
        &self,
        name: &'static str,
        given: &[f64],
        other: impl Fn(usize) -> f64,
    ) -> Result<Vec<f64>, SienaError> {
        if given.len() != self.entries.len() {
            return Err(SienaError::Count { name, count: self.entries.len() });
        }
        let mut values: Vec<_> = (0..self.study.parameters().len()).map(other).collect();
        self.entries.iter().zip(given).for_each(|(own, &value)| values[own.place] = value);
        Ok(values)
    }

    /// The place of each basic rate in `theta`, with that of its period's conditioned rate.
    pub fn rates_beside_conditioned(&self) -> impl Iterator<Item = (usize, usize)> {
        self.entries
            .iter()
            .filter_map(|own| Some((own.place, self.conditioned.get(self.period_of(own)?)?.place)))
    }

    fn period_of(&self, entry: &Entry) -> Option<usize> {
        match self.study.parameters()[entry.place] {
            Parameter::BasicRate { period, .. } => Some(period - 1),
            _ => None,
        }
    }

    pub fn effect(&self, entry: &Entry) -> &'a SienaEffect {
        &self.model.rows[entry.row].effect
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<Value>) {
        self.fields.push((name, value.into()));
    }

    /// A vector with a value for each of `theta`.
    pub fn each<T>(&self, value: impl FnMut(&Entry) -> T) -> Vec<T> {
        self.entries.iter().map(value).collect()
    }

    /// The positions in `theta` that are parameters, and not statistics of generalised moments.
    pub fn parameters(&self) -> Vec<usize> {
        let is_statistic = |k: usize| self.study.parameters()[self.entries[k].place].is_statistic();
        (0..self.entries.len()).filter(|&k| !is_statistic(k)).collect()
    }

    /// A matrix by `theta` twice, from places in the study.
    pub fn square(&self, value: impl Fn(usize, usize) -> f64) -> Value {
        Value::array([self.entries.len(); 2], |[i, j]| {
            value(self.entries[i].place, self.entries[j].place)
        })
    }

    /// The fields of a fit. `searched` is false if its values are those that were given.
    pub fn of_fit(mut self, found: &FitWithRuns, searched: bool) -> Value {
        let FitWithRuns { fit, runs, covariance } = found;
        let estimate = |own: &Entry| &fit.parameters[own.place];
        let is_fixed = self.each(|own| estimate(own).fixed);
        // RSiena reports the errors of any fit that ends; those of one that failed mean nothing.
        let covariance = covariance.as_ref().filter(|_| {
            fit.has_converged()
                || !searched
                || fit.max_convergence_ratio < Some(MAX_CONVERGENCE_RATIO)
        });
        let variance = |i: usize, j: usize| match covariance {
            _ if self.call.sim_only => 0.0,
            Some(rows) if !fit.parameters[i].fixed && !fit.parameters[j].fixed => rows[i][j],
            _ => f64::NAN,
        };
        let own: Vec<_> = self.parameters().into_iter().map(|k| self.entries[k]).collect();
        let covtheta = Value::array([own.len(); 2], |[i, j]| variance(own[i].place, own[j].place));
        let se = Value::from_iter(own.iter().map(|own| variance(own.place, own.place).sqrt()));
        let rates: Vec<_> =
            self.conditioned.iter().map(|own| estimate(own).estimate.powi(self.power)).collect();
        let theta = self.each(|own| estimate(own).estimate);
        self.set("theta", theta);
        self.set("covtheta", covtheta);
        self.set("se", se);

        let failure = fit.failure.as_ref().filter(|_| searched);
        let is_interrupted =
            fit.failure.as_ref().is_some_and(|own| own.reason == Reason::Interrupted);
        self.set("termination", if is_interrupted { "UserInterrupt" } else { "OK" });
        self.set("error", failure.is_some());
        self.set(
            "errorMessage.cov",
            failure.map_or(String::new(), |own| format!(" Not converged: {own}.")),
        );
        self.set("n", fit.simulations);
        self.set(
            "tconv.max",
            Value::array([1, 1], |_| fit.max_convergence_ratio.unwrap_or(f64::NAN)),
        );
        let t_ratios = self.each(|own| estimate(own).t_ratio);
        self.finish(runs.as_ref(), &rates, is_fixed, t_ratios, &fit.notes)
    }

    /// The fields of simulations at the values that were given.
    pub fn of_simulations(mut self, runs: &Runs) -> Value {
        let count = runs.count();
        let mean_time = |m| (0..count).map(|run| runs.duration(run, m)).sum::<f64>() / count as f64;
        let times: Vec<_> = (0..self.conditioned.len()).map(mean_time).collect();
        let rates = self
            .conditioned
            .iter()
            .zip(&times)
            .map(|(own, time)| own.value.powi(self.power) * time);
        let (rates, size): (Vec<_>, _) = (rates.collect(), self.entries.len());
        if let Some(rows) = &self.call.theta_values {
            // The last row holds for any further runs.
            let rows: Vec<_> = (0..count).filter_map(|run| rows.get(run).or(rows.last())).collect();
            let means: Vec<_> = (0..size).map(|k| mean(rows.iter().map(|row| row[k]))).collect();
            let covariance = |[i, j]: [usize; 2]| {
                let products = rows.iter().map(|row| (row[i] - means[i]) * (row[j] - means[j]));
                products.sum::<f64>() / (count as f64 - 1.0)
            };
            self.set("covtheta", Value::array([size; 2], covariance));
            self.set("se", Value::from_iter((0..size).map(|k| covariance([k, k]).sqrt())));
            self.set("thetaUsed", Value::array([count, size], |[run, k]| rows[run][k]));
            self.set("theta", means);
        } else {
            let time = |own: &Entry| self.period_of(own).and_then(|m| times.get(m).copied());
            self.set("theta", self.each(|own| own.value * time(own).unwrap_or(1.0)));
            let parameters = self.parameters().len();
            self.set("covtheta", Value::array([parameters; 2], |_| 0.0));
            self.set("se", vec![0.0; parameters]);
        }
        self.set("termination", "OK");
        self.set("error", false);
        self.set("errorMessage.cov", "");
        self.set("n", count);
        let (is_fixed, notes) =
            (self.each(|own| self.effect(own).is_fixed), self.study.model().notes());
        self.finish(Some(runs), &rates, is_fixed, vec![None; size], notes)
    }

    fn finish(
        mut self,
        runs: Option<&Runs>,
        rates: &[f64],
        is_fixed: Vec<bool>,
        t_ratios: Vec<Option<f64>>,
        notes: &[String],
    ) -> Value {
        let (call, data) = (self.call, &self.call.study.data);
        let conditioned = self.conditioned.first().map(|own| &self.effect(own).variable);
        let number = data.dependent.iter().position(|own| Some(&own.name) == conditioned);
        if let Some(k) = number {
            self.set("condvarno", k + 1);
            self.set("condname", data.dependent[k].label.as_str());
            self.set("condtype", data.dependent[k].kind.as_str());
            self.set("rate", rates.to_vec());
        }
        match runs {
            Some(runs) => self.add_runs(runs, rates, &is_fixed, t_ratios),
            None => ["tstat", "tconv"]
                .into_iter()
                .for_each(|name| self.set(name, vec![f64::NAN; is_fixed.len()])),
        }
        let [network_types, behavior_types] = self.model.model_types.each_ref().map(|types| {
            let (names, types): (Vec<_>, Vec<_>) = types.iter().cloned().unzip();
            Value::from(types).with("names", names)
        });
        let (size, periods) = (self.entries.len(), period_numbers(data));
        let parameters = self.parameters();
        let switches = [
            ("OK", true),
            ("maxlike", call.study.estimator.maxlike),
            ("gmm", parameters.len() < size),
            ("cconditional", number.is_some()),
            ("FinDiff.method", false),
            ("sf2.byIteration", true),
            ("returnDeps", call.return_deps && !call.study.estimator.maxlike),
            ("thetaFromFile", call.theta_values.is_some()),
        ];
        switches.into_iter().for_each(|(name, value)| self.set(name, value));
        ["pp", "qq"].into_iter().for_each(|name| self.set(name, size));
        for name in ["posj", "BasicRateFunction"] {
            self.set(name, self.each(|own| self.effect(own).is_basic_rate));
        }
        self.set("gmmEffects", Value::from_iter((0..size).map(|k| !parameters.contains(&k))));
        self.set("newFixed", vec![false; size]);
        self.set("test", self.each(|own| self.effect(own).is_tested));
        self.set("theta0", self.each(|own| own.value));
        self.set("diver", is_fixed.clone());
        self.set("fixed", is_fixed);
        self.set("modelType", network_types.clone());
        self.set("behModelType", behavior_types.clone());
        self.set("nDependentVariables", data.dependent.len());
        self.set("observations", periods.len() + 1);
        self.set("periodNos", periods);
        self.set("version", VERSION);
        self.set("f", self.about_data());
        self.set("notes", notes.to_vec());
        let algorithm = [("modelType", network_types), ("behModelType", behavior_types)];
        let (tables, fields) = (self.tables(), Value::list(self.fields));
        Value::list([
            ("fields", fields),
            ("x", Value::list(algorithm)),
            ("each_run", Value::list(self.each_run)),
            ("tables", tables),
        ])
    }

    /// The field `f`, without the groups' data.
    fn about_data(&self) -> Value {
        let data = &self.call.study.data;
        let names = Value::from_iter(data.dependent.iter().map(|own| own.label.as_str()));
        let kinds = Value::from_iter(data.dependent.iter().map(|own| own.kind.as_str()))
            .with("names", names.clone());
        let symmetric = Value::from_iter(data.dependent.iter().map(|own| own.is_symmetric))
            .with("names", names.clone());
        let (groups, periods) = (group_names(data), period_numbers(data));
        let waves = Value::from_iter(data.periods.iter().map(|count| count + 1))
            .with("names", groups.clone());
        let items = [
            ("observations", (periods.len() + 1).into()),
            ("depNames", names.clone()),
            ("nGroup", groups.len().into()),
            ("groupNames", groups.into()),
            ("types", kinds.clone()),
        ];
        Value::list(items)
            .with("netnames", names)
            .with("symmetric", symmetric)
            .with("types", kinds)
            .with("observations", periods.len())
            .with("compositionChange", data.has_composition)
            .with("groupPeriods", waves)
            .with("periodNos", periods)
    }

    fn tables(&self) -> Value {
        let rows = &self.model.rows;
        let of = |entries: &[Entry]| {
            table(entries.iter().map(|own| &rows[own.row]).collect(), self.model)
        };
        let is_conditioned = |k: &usize| self.conditioned.iter().any(|own| own.row == *k);
        let all = (0..rows.len()).filter(|k| !is_conditioned(k)).map(|k| &rows[k]);
        let mut tables = vec![
            ("requestedEffects", of(&self.entries)),
            ("effects", table(all.collect(), self.model)),
        ];
        tables
            .extend((!self.conditioned.is_empty()).then(|| ("condEffects", of(&self.conditioned))));
        Value::list(tables)
    }
}

pub(super) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
