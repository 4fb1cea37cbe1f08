//! A call of `siena07` or `siena`, answered.

use serde::Serialize;
use tieflow_io::SienaCall;
use tieflow_saom::{Fit, FitSettings, Method, Run, RunSettings, Runs, Study, Theta};

use super::fields::Fields;
use super::lists::{Requested, Values, is_from_data};
use super::model::SienaModel;
use crate::error::{Error, SienaError};
use crate::r::Value;

/// What RSiena can also return, and tieflow cannot.
const LACKING: [&str; 6] =
    ["returnChains", "returnChangeContributions", "returnLoglik", "onlyLoglik", "byGroup", "lrt"];

/// The answer to a call of `siena07` or `siena`.
#[derive(Clone, Debug, Serialize)]
pub struct SienaFit {
    /// The fit, unless the values were only simulated. It is all that the JSON has.
    #[serde(flatten)]
    pub fit: Option<Fit>,
    /// A list of the `fields` of RSiena's class `sienaFit`; of `x`, those that the algorithm gains;
    /// of those that are the same in `each_run`;
    /// and of its `tables` of effects, each as `rows` of the effects object with new `columns`, in
    /// which `NA` keeps a value.
    #[serde(skip)]
    pub value: Value,
}

impl SienaModel {
    /// The model of a call.
    pub fn of_call(call: &SienaCall) -> Result<Self, SienaError> {
        if let Some(name) = LACKING.iter().find(|&name| call.switches.iter().any(|own| own == name))
        {
            return Err(SienaError::Lacking(format!("`{name}`")));
        }
        let estimates = call.study.effects.iter().any(|own| own.is_included && !own.is_fixed);
        let values = match call.theta_values {
            Some(_) if !call.sim_only => {
                return Err(SienaError::Needs("thetaValues", "`simOnly = TRUE`"));
            }
            Some(_) => Values::Replaced,
            None if !estimates && !call.sim_only => {
                return Err(SienaError::Needs("simOnly = FALSE", "a parameter that is not fixed"));
            }
            None if call.searches && estimates => Values::Estimated,
            None => Values::Kept,
        };
        if call.sim_only && call.study.estimator.maxlike && values != Values::Estimated {
            return Err(SienaError::Lacking("`simOnly` with `maxlike`".into()));
        }
        let mut model = Self::for_call(&call.study, &call.previous, values)?;
        if call.return_deps && call.study.estimator.maxlike {
            model.notes.push("`returnDeps` gives no `sims` under maximum likelihood.".into());
        }
        if call.switches.iter().any(|own| own == "returnThetas") {
            model
                .notes
                .push("`returnThetas` gives no `thetas`: the search is not RSiena's.".into());
        }
        Ok(model)
    }

    /// Fits or simulates the study of this model, as a call asks.
    pub fn answer(&self, call: &SienaCall, study: &Study, run: &Run) -> Result<SienaFit, Error> {
        let mut fields = Fields::new(self, call, study);
        let ends = if call.return_deps { call.final_runs } else { 0 };
        let searches = self.estimates();
        if call.sim_only && !searches {
            let runs = self.simulate(call, study, &fields, run)?;
            return Ok(SienaFit { fit: None, value: fields.of_simulations(&runs) });
        }
        let given = call.targets.as_deref().map(|own| fields.spread("targets", own, |_| 0.0));
        let settings = FitSettings {
            start: (!searches || self.has_start(call)).then(|| self.start()),
            keep_start: !searches,
            final_runs: call.final_runs,
            targets: given.transpose()?,
            ..FitSettings::default()
        };
        let found = study.fit_with_runs(&settings, ends, run)?;
        fields.follow(&found.fit);
        Ok(SienaFit { value: fields.of_fit(&found, searches), fit: Some(found.fit) })
    }

    /// Whether the initial values say more than RSiena's standard ones, for which tieflow has its own.
    fn has_start(&self, call: &SienaCall) -> bool {
        let is_given = |own: &Requested| {
            let effect = &self.rows[own.row].effect;
            !effect.is_fixed && !is_from_data(effect) && own.value != 0.0
        };
        let is_given = !call.previous.is_empty() || self.requested.iter().any(is_given);
        is_given && !call.study.estimator.use_std_inits
    }

    fn start(&self) -> Theta {
        let value = |own: &Requested| tieflow_saom::Value {
            parameter: own.parameter.clone(),
            estimate: own.value,
        };
        self.requested.iter().map(value).collect()
    }

    fn simulate(
        &self,
        call: &SienaCall,
        study: &Study,
        fields: &Fields,
        run: &Run,
    ) -> Result<Runs, Error> {
        let start = study.arrange(&self.start())?;
        let of_row = |row: &Vec<f64>| {
            let mut values = fields.spread("thetaValues", row, |k| start.values()[k])?;
            // Beside a rate that is conditioned on, RSiena takes other rates as multiples of it.
            for (k, unit) in fields.rates_beside_conditioned() {
                values[k] *= values[unit].powi(fields.power);
            }
            Ok(study.theta(&values)?)
        };
        let values = match &call.theta_values {
            Some(rows) => rows.iter().map(of_row).collect::<Result<Vec<_>, Error>>()?,
            None => vec![start.clone()],
        };
        let runs = call.final_runs;
        let settings = RunSettings {
            runs,
            method: Method::Auto,
            ends: if call.return_deps { runs } else { 0 },
        };
        Ok(study.runs(&values, &settings, run)?)
    }
}
