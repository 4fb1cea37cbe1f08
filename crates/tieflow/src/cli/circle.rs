//! `tieflow circle`.

use std::path::PathBuf;

use crate::circle::{self, Options, Settings, TieRule, report};
use crate::graph::{Extent, When};
use crate::io::{EventFormat, Purpose, read_events};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tieflow_stats::{DEFAULT_SEED, Run};

use crate::cli::Outcome;
use crate::cli::events::{EventOptions, tell_notes, time};
use crate::cli::host::unfit;
use crate::cli::output::Output;
use crate::cli::progress::Terminal;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, group = clap::ArgGroup::new("daily").multiple(true))]
pub struct Command {
    /// An event file of contacts, or a store
    contacts: PathBuf,
    #[command(flatten)]
    events: EventOptions,
    /// Keep the contacts from this time or date on
    #[arg(long, value_name = "T", value_parser = time)]
    from: Option<When>,
    /// Keep the contacts before this time or date
    #[arg(long, value_name = "T", value_parser = time)]
    to: Option<When>,
    /// The longest pause within one record, in the unit of the times [default: the interval at which contacts were logged]
    #[arg(long, value_name = "LENGTH")]
    step: Option<f64>,
    /// How to link partners whose records start together. Without integer ids, `paper` becomes `all`
    #[arg(long, value_name = "RULE", default_value = "paper", value_parser = tie_rule())]
    ties: TieRule,
    /// Add the AUC of circle links, common neighbours, Adamic-Adar and resource allocation
    #[arg(long)]
    baselines: bool,
    /// Test the link measures against this many shuffles of each kind
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    shuffles: Option<u32>,
    /// Add the share of edges recovered against the share of people with a sensor
    #[arg(long)]
    sensors: bool,
    /// Analyse each day apart
    #[arg(long, group = "daily")]
    by_day: bool,
    /// Analyse each day apart, and predict its ties from the day before
    #[arg(long, group = "daily")]
    predict: bool,
    /// A time at which some day starts [default: 0, which for dates is midnight UTC]
    #[arg(long, value_name = "T", value_parser = time, requires = "daily")]
    day_start: Option<When>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

fn tie_rule() -> impl TypedValueParser<Value = TieRule> {
    let named = |name: String| {
        TieRule::RULES.into_iter().find(|rule| rule.name() == name).unwrap_or_default()
    };
    PossibleValuesParser::new(TieRule::RULES.map(TieRule::name)).map(named)
}

impl Command {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let format = EventFormat { step: self.step, ..self.events.format(Purpose::Contacts) };
        let log = read_events(output.source(&self.contacts), &format)?;
        output.prepare("circle")?;
        let options = Options {
            extent: Extent { from: self.from, to: self.to, ..Extent::default() },
            settings: Settings { step: self.step, ties: self.ties },
            baselines: self.baselines,
            shuffles: self.shuffles.unwrap_or(0) as usize,
            sensors: self.sensors,
            predict: self.predict,
            tables: output.folder(),
        };
        let locate = |error| match error {
            crate::Error::Circle(cause) => unfit(&self.contacts, cause),
            located => located.into(),
        };
        let origin = self.day_start.unwrap_or(When::Number(0.0));
        let terminal = Terminal::new(output)?;
        if self.by_day || self.predict {
            let daily = circle::run_by_day(
                &log,
                origin,
                &options,
                &Run::new().seed(self.seed).monitor(&terminal),
            )
            .map_err(locate)?;
            drop(terminal);
            tell_notes(output, &daily.notes);
            output.emit("circle", &daily, &report::daily(&daily))
        } else {
            let whole = circle::run(&log, &options, &Run::new().seed(self.seed).monitor(&terminal))
                .map_err(locate)?;
            drop(terminal);
            tell_notes(output, &whole.notes);
            output.emit("circle", &whole, &report::window(&whole))
        }
    }
}
