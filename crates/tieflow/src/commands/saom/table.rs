//! Fits side by side.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_report::Format;

use super::saved::{headings, read_named};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::Session;
use crate::error::{Error, SettingError};
use crate::saom::Fit;
use crate::saom::report::{Comparison, TableStyle};

/// The settings of [`table`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TableSettings {
    /// The heading of a fit; give one for each (default: the name of its file or folder)
    pub name: Vec<String>,
    /// The caption
    pub title: String,
    /// The decimals to show
    pub decimals: usize,
    /// Do not star small p-values
    pub no_stars: bool,
    /// Leave out the basic rates
    pub no_rates: bool,
}

impl Default for TableSettings {
    fn default() -> Self {
        let TableStyle { title, decimals, stars, rates } = TableStyle::default();
        Self { name: Vec::new(), title, decimals, no_stars: !stars, no_rates: !rates }
    }
}

impl TableSettings {
    fn style(&self) -> Result<TableStyle, SettingError> {
        let Self { ref title, decimals, no_stars, no_rates, .. } = *self;
        SettingError::check("decimals", decimals, 1..=10)?;
        Ok(TableStyle { title: title.clone(), decimals, stars: !no_stars, rates: !no_rates })
    }
}

/// Fits side by side.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FitTable {
    /// The fits.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// Which of them did not converge.
    pub notes: Vec<String>,
}

/// Sets fits side by side, from left to right. The report has the one table.
pub fn table(
    fits: Vec<Input<Fit>>,
    settings: &TableSettings,
    session: &Session,
) -> Result<Outcome<FitTable>, Error> {
    let mut pending = Pending::new("table", session);
    pending.files.formats.push(Format::Markdown);
    let (style, mut named) = (settings.style()?, Vec::new());
    if fits.is_empty() {
        return Err(SettingError::NoFits.into());
    }
    for (heading, (name, fit)) in
        headings(&settings.name, &fits, "Model")?.into_iter().zip(read_named(fits)?)
    {
        if fit.has_failed() {
            pending.note(format!("{name} did not converge, and is marked"));
        }
        named.push((heading, fit));
    }
    pending.check_folder()?;
    let (comparison, notes) = (Comparison::new(named), std::mem::take(&mut pending.notes));
    let mut report = comparison.document(&style);
    notes.iter().for_each(|note| report.paragraph(note));
    Ok(pending.end(report, FitTable { comparison, notes }))
}
