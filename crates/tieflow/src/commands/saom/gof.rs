//! Goodness of fit.

use std::sync::mpsc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tieflow_graph::Setting;
use tieflow_io::{RunValues, Source, read_run_values};

use super::reading::{locate, read_study};
use crate::commands::input::Input;
use crate::commands::outcome::{Outcome, Pending};
use crate::commands::session::{Question, Session};
use crate::error::{Error, SettingError};
use crate::saom::{
    self, Auxiliary, Fit, GofError, GoodnessOfFit, Mend, ModelFile, OwnStatistic, Parameter,
    TestError, report,
};

/// The settings of [`gof`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GofSettings {
    /// The number of simulations
    pub runs: usize,
    /// Also test each period apart
    pub by_period: bool,
    /// What to compare: standard (the default: indegree, outdegree, triad_census, geodesic and
    /// behavior), edgewise_partners, dyadwise_partners, mixed_triad_census, ego_alter, transitions,
    /// autocorrelation, all, or effects such as 'cycle3; transTies'. It may have a variable and
    /// options, as in 'friendship: outdegree(levels=0:6, cumulative=false)' or 'ego_alter(sex)'.
    /// There may be several
    #[schemars(title = "NAME")]
    pub statistic: Vec<String>,
    /// The levels of each statistic that has none of its own, as in 0:8 or '1:5 inf'. By default
    /// they suit the data
    #[schemars(title = "LEVELS")]
    pub levels: Vec<String>,
    /// Whether a distribution counts all that are at most each level, or only those at it
    pub cumulative: bool,
    /// When to rank the effects that were left out by their score tests: after a misfit, always or
    /// never
    pub mend: Mend,
    /// An effect to rank in place of the common ones, as in cycle3 or 'alcohol: indeg(friendship)'.
    /// There may be several
    #[schemars(title = "EFFECT")]
    pub candidate: Vec<String>,
}

impl Default for GofSettings {
    fn default() -> Self {
        let saom::GofSettings { runs, by_period, cumulative, mend, .. } = Default::default();
        let (statistic, levels, candidate) = Default::default();
        Self { runs, by_period, statistic, levels, cumulative, mend, candidate }
    }
}

/// Statistics of the user's own. With any, the standard ones are left out unless they are named.
#[derive(Default)]
pub struct OwnStatistics<'a> {
    /// Closures.
    pub functions: Vec<OwnStatistic<'a>>,
    /// The names of those whose values the session's listener is asked for.
    pub asked: Vec<String>,
    /// A table of values by `run` and `period`, in which run 0 is the data.
    pub values: Option<Source>,
}

/// Compares statistics of the data with those of simulations from a fit, and ranks the effects
/// that might mend a misfit.
pub fn gof(
    model: Input<ModelFile>,
    at: Input<Fit>,
    own: OwnStatistics,
    settings: &GofSettings,
    session: &Session,
) -> Result<Outcome<GoodnessOfFit>, Error> {
    let (pending, mut table_note) = (Pending::new("gof", session), None);
    let mut settings =
        settings.parse(own.functions).map_err(|error| blame(error).unwrap_or_else(Into::into))?;
    let ((name, fit), (_, study)) = (at.read()?, read_study(model, session)?);
    for (statistic, name) in own.asked.into_iter().enumerate() {
        settings.own.push(OwnStatistic::of_batches(name, move |ends| {
            let (answer, answered) = mpsc::channel();
            session.listener.ask(Question { statistic, ends: ends.into(), answer });
            answered.recv().map_err(|_| "its values were not given".into())
        }));
    }
    if let Some(source) = own.values {
        let file = source.path().file_name().unwrap_or_default().to_string_lossy();
        let name = file.split('.').next().unwrap_or_default().trim_matches(['<', '>']).to_owned();
        let RunValues { labels, values } = read_run_values(source)?;
        table_note =
            Some(format!("`{name}` is tested on the {} runs of its table.", values.len() - 1));
        settings.own.push(OwnStatistic::from_values(name, labels, values));
    }
    if settings.statistics.is_empty() && settings.own.is_empty() {
        settings.statistics.push(Auxiliary::standard());
    }
    pending.check_folder()?;
    let gof = study.gof(&fit, &settings, &session.run);
    let mut gof = gof.map_err(|error| blame(error).unwrap_or_else(|other| locate(other, &name)))?;
    gof.simulated.notes.extend(table_note);
    Ok(pending.end(report::gof(&gof), gof))
}

impl GofSettings {
    fn parse<'a>(&self, own: Vec<OwnStatistic<'a>>) -> Result<saom::GofSettings<'a>, saom::Error> {
        let statistics = self.statistic.iter().map(|text| text.parse()).collect::<Result<_, _>>();
        let levels = (!self.levels.is_empty()).then(|| self.levels.join(" ").parse());
        Ok(saom::GofSettings {
            runs: self.runs,
            by_period: self.by_period,
            statistics: statistics.map_err(TestError::Gof)?,
            levels: levels.transpose().map_err(TestError::Gof)?,
            cumulative: self.cumulative,
            own,
            mend: self.mend,
            candidates: self.candidate.iter().map(|text| Parameter::parse(text, "")).collect(),
        })
    }
}

/// Adds the setting that is at fault, if one is.
fn blame(error: saom::Error) -> Result<Error, saom::Error> {
    let saom::Error::Test(TestError::Gof(cause)) = &error else { return Err(error) };
    let setting = match cause {
        GofError::Statistic { .. } | GofError::Effect(_) | GofError::Nothing => "statistic",
        GofError::Levels(_) | GofError::UnusedLevels => "levels",
        GofError::TooFewRuns { .. } => "runs",
        GofError::Candidate(_) | GofError::Estimated(_) => "candidate",
        GofError::Own { .. } => return Err(error),
    };
    Ok(SettingError::Unsuited(Setting::named(setting), error.into()).into())
}
