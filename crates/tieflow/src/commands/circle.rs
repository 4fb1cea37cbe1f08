//! Circle Link measures of contact data.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::{EventLog, Extent, Setting};
use tieflow_io::{EventFormat, Purpose, Source, read_events};

use super::events::{EventSettings, Time, when};
use super::outcome::{Outcome, Pending};
use super::session::Session;
use crate::circle::{self, Daily, Options, TieRule, Whole, report};
use crate::error::{Error, SettingError};

/// The settings of [`circle()`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CircleSettings {
    /// How to read the contacts.
    #[serde(flatten)]
    pub events: EventSettings,
    /// Keep the contacts from this time or date on
    pub from: Option<Time>,
    /// Keep the contacts before this time or date
    pub to: Option<Time>,
    /// The longest pause within one record, in the unit of the times (default: the interval at
    /// which contacts were logged)
    #[schemars(title = "LENGTH")]
    pub step: Option<f64>,
    /// How to link partners whose records start together. Without integer ids, `paper` becomes
    /// `all`
    pub ties: TieRule,
    /// Add the AUC of circle links, common neighbours, Adamic-Adar and resource allocation
    pub baselines: bool,
    /// Test the link measures against this many shuffles of each kind
    pub shuffles: Option<usize>,
    /// Add the share of edges recovered against the share of people with a sensor
    pub sensors: bool,
}

/// The settings of [`circle_by_day`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DailySettings {
    /// Those of each day.
    #[serde(flatten)]
    pub circle: CircleSettings,
    /// Analyse each day apart, and predict its ties from the days before it
    pub predict: bool,
    /// A time at which some day starts (default: 0, or for dates midnight in their zone)
    pub day_start: Option<Time>,
}

impl DailySettings {
    /// The settings for the contacts as a whole, unless one is only for days.
    pub fn whole(&self) -> Result<&CircleSettings, SettingError> {
        match self.day_start {
            Some(_) => Err(SettingError::needs("day_start", Setting::on("by_day"))),
            None => Ok(&self.circle),
        }
    }
}

impl CircleSettings {
    fn read(&self, contacts: &Source) -> Result<EventLog, Error> {
        self.shuffles
            .iter()
            .try_for_each(|&n| SettingError::check("shuffles", n, 1..=circle::limits::SHUFFLES))?;
        let format = EventFormat { step: self.step, ..self.events.format(Purpose::Contacts) };
        Ok(read_events(contacts, &format)?)
    }

    fn options<'a>(&self, pending: &'a Pending) -> Options<'a> {
        Options {
            extent: Extent { from: when(&self.from), to: when(&self.to), ..Extent::default() },
            settings: circle::Settings { step: self.step, ties: self.ties },
            baselines: self.baselines,
            shuffles: self.shuffles.unwrap_or(0),
            sensors: self.sensors,
            predict: false,
            tables: pending.files.folder.as_ref(),
        }
    }
}

/// Analyses the contacts as a whole.
pub fn circle(
    contacts: Source,
    settings: &CircleSettings,
    session: &Session,
) -> Result<Outcome<Whole>, Error> {
    let pending = Pending::new("circle", session);
    let log = settings.read(&contacts)?;
    pending.check_folder()?;
    let whole = circle::run(&log, &settings.options(&pending), &session.run);
    let whole = whole.map_err(|error| error.of_events(&contacts))?;
    Ok(pending.end(report::window(&whole), whole).with_untold(|whole| &whole.notes))
}

/// Analyses each day apart.
pub fn circle_by_day(
    contacts: Source,
    settings: &DailySettings,
    session: &Session,
) -> Result<Outcome<Daily>, Error> {
    let pending = Pending::new("circle", session);
    let log = settings.circle.read(&contacts)?;
    pending.check_folder()?;
    let options = Options { predict: settings.predict, ..settings.circle.options(&pending) };
    let origin = when(&settings.day_start);
    let daily = circle::run_by_day(&log, origin, &options, &session.run);
    let daily = daily.map_err(|error| error.of_events(&contacts))?;
    Ok(pending.end(report::daily(&daily), daily).with_untold(|daily| &daily.notes))
}
