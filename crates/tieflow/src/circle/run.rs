//! All that was asked of one window, or of each of its days.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_circle::{
    Baselines, Forecast, Forecaster, Measures, NullTest, Prediction, SensorPoint, Settings, Study,
    TieRule,
};
use tieflow_graph::{DAY, EventLog, Extent, When, Window};
use tieflow_stats::Run;

use super::plots::Plots;
use super::tables;
use crate::error::Error;
use crate::save::ResultFolder;

/// What to compute beyond the paper's measures.
#[derive(Clone, Debug, Default)]
pub struct Options<'a> {
    /// The part of the contacts to analyse.
    pub extent: Extent,
    /// How contacts become links.
    pub settings: Settings,
    /// The AUC of circle links and of three baselines.
    pub baselines: bool,
    /// The number of shuffles for each null model.
    pub shuffles: usize,
    /// The edges recovered against the share of sensors.
    pub sensors: bool,
    /// By day only: forecasts of each day from those before it.
    pub predict: bool,
    /// Where the tables of egos and pairs are staged.
    pub tables: Option<&'a ResultFolder>,
}

/// The results of one window.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Outcome {
    /// The paper's measures.
    #[serde(flatten)]
    pub measures: Measures,
    /// The longest pause within a record.
    pub step: f64,
    /// The AUCs.
    #[serde(flatten)]
    pub baselines: Option<Baselines>,
    /// The permutation tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub null_tests: Vec<NullTest>,
    /// The edges recovered by few sensors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sensor_curve: Vec<SensorPoint>,
    /// The points of the figures.
    #[serde(skip)]
    pub plots: Plots,
}

/// The results of the contacts as a whole.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Whole {
    /// The results.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// What was left out or assumed in reading the data.
    pub notes: Vec<String>,
}

/// The results of each day that has contacts.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Daily {
    /// The tie rule that was used.
    pub ties: TieRule,
    /// The days.
    pub days: Vec<Day>,
    /// The forecasts taken together, and what circle links add to them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Prediction>,
    /// Each day predicted from those before it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forecasts: Vec<DayForecast>,
    /// What was left out or assumed in reading the data.
    pub notes: Vec<String>,
}

/// One day.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Day {
    /// Its number among the days with contacts, from 1.
    pub day: usize,
    /// Its start.
    pub from: f64,
    /// Its end, which is not part of it.
    pub to: f64,
    /// Its results.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// One predictor on one day.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DayForecast {
    /// The day that is predicted.
    pub day: usize,
    /// How well.
    #[serde(flatten)]
    pub forecast: Forecast,
}

/// Analyses the contacts as a whole.
pub fn run(log: &EventLog, options: &Options, run: &Run) -> Result<Whole, Error> {
    let window = log.select(&options.extent).map_err(tieflow_circle::Error::from)?;
    let (settings, notes) = options.settings.settled(log)?;
    Ok(Whole {
        outcome: outcome(&Study::new(window, &settings, run)?, options, "circle", run)?,
        notes,
    })
}

/// Analyses each day apart. One of the days starts at `origin`, which by default is as
/// [`Window::day_start`] finds it.
pub fn run_by_day(
    log: &EventLog,
    origin: impl Into<Option<When>>,
    options: &Options,
    run: &Run,
) -> Result<Daily, Error> {
    let timed = log.select(&options.extent).and_then(|window| Ok((window, log.time_unit()?)));
    let (window, unit) = timed.map_err(tieflow_circle::Error::from)?;
    let (settings, mut notes) = options.settings.settled(log)?;
    notes.extend(log.time_unit_note());
    let (origin, note) = window.day_start(origin.into()).map_err(tieflow_circle::Error::from)?;
    notes.extend(note);
    let length = DAY / unit.seconds();
    let has_contacts = |day: &Window| day.events().iter().any(|event| event.source != event.target);
    let windows = || window.days(origin, length).filter(|(_, day)| has_contacts(day));
    if options.predict && windows().take(2).count() == 1 {
        return Err(tieflow_circle::Error::OneDay.into());
    }
    let (mut days, mut forecasts, mut forecaster) = (Vec::new(), Vec::new(), None::<Forecaster>);
    for (day, (from, window)) in (1..).zip(windows()) {
        let study = Study::new(window, &settings, run)?;
        days.push(Day {
            day,
            from,
            to: from + length,
            outcome: outcome(&study, options, &format!("circle-day-{day}"), run)?,
        });
        if let Some(forecaster) = &mut forecaster {
            let own = forecaster.forecast(study)?;
            forecasts.extend(own.into_iter().map(|forecast| DayForecast { day, forecast }));
        } else if options.predict {
            forecaster = Some(Forecaster::new(study)?);
        }
    }
    let ties = days.first().ok_or(tieflow_circle::Error::NoContacts)?.outcome.measures.ties;
    let prediction = forecaster.map(|forecaster| forecaster.prediction());
    Ok(Daily { ties, days, prediction, forecasts, notes })
}

fn outcome(study: &Study, options: &Options, stem: &str, run: &Run) -> Result<Outcome, Error> {
    let analysis = study.analyse()?;
    if let Some(folder) = options.tables {
        folder.add(format!("{stem}-egos.csv"), |draft| tables::write_egos(draft, &analysis, run));
        folder.add(format!("{stem}-pairs.csv"), |draft| tables::write_pairs(draft, &analysis, run));
    }
    run.check().map_err(tieflow_circle::Error::from)?;
    Ok(Outcome {
        plots: Plots::of(&analysis),
        measures: analysis.measures,
        step: study.step(),
        baselines: options.baselines.then(|| study.baselines()).transpose()?,
        null_tests: if options.shuffles > 0 {
            study.null_tests(options.shuffles)?
        } else {
            Vec::new()
        },
        sensor_curve: if options.sensors { study.sensor_curve()? } else { Vec::new() },
    })
}
