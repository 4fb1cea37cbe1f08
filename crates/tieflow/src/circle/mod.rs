//! Circle Link measures: everything in [`tieflow_circle`], run by window or day, with its reports.

mod forecasts;
mod plots;
pub mod report;
mod run;
mod tables;

pub use plots::Plots;
pub use run::{Daily, Day, DayForecast, Options, Outcome, Whole, run, run_by_day};
pub use tieflow_circle::*;
