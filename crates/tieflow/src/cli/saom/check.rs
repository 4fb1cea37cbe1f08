//! `tieflow saom gof` and `test`.

use std::path::PathBuf;

use super::{locate, read_fit, read_study};
use crate::saom::{Error, GofSettings, Parameter, Run, TestSettings, report};
use tieflow_stats::DEFAULT_SEED;

use crate::cli::Outcome;
use crate::cli::output::Output;
use crate::cli::progress::Terminal;

#[derive(clap::Args)]
struct Source {
    /// The model file
    model: PathBuf,
    /// The saved fit
    #[arg(long, value_name = "FIT.json")]
    at: PathBuf,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

#[derive(clap::Args)]
pub struct Gof {
    #[command(flatten)]
    source: Source,
    /// The number of simulations
    #[arg(long, value_name = "N", default_value_t = GofSettings::default().runs)]
    runs: usize,
    /// Also test each period apart
    #[arg(long)]
    by_period: bool,
}

#[derive(clap::Args)]
pub struct Test {
    #[command(flatten)]
    source: Source,
    /// The number of simulations
    #[arg(long, value_name = "N", default_value_t = TestSettings::default().runs)]
    runs: usize,
    /// A Wald test that these are zero, as in 'egoX(v); altX(v)' or 'egoX(v) - altX(v)'. May be repeated
    #[arg(long, value_name = "HYPOTHESIS", allow_hyphen_values = true)]
    wald: Vec<String>,
    /// A score test of an effect that was left out, as in cycle3 or 'alcohol: indeg(friendship)'. May be repeated
    #[arg(long, value_name = "EFFECT")]
    add: Vec<String>,
}

impl Gof {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let Source { model, at, seed } = &self.source;
        let (fit, (_, study)) = (read_fit(at, output)?, read_study(model, output)?);
        output.prepare("gof")?;
        let settings = GofSettings { runs: self.runs, by_period: self.by_period };
        let gof =
            study.gof(&fit, &settings, &Run::new().seed(*seed).monitor(&Terminal::new(output)?));
        let gof = gof.map_err(|error| locate(error, at))?;
        output.emit("gof", &gof, &report::gof(&gof))
    }
}

impl Test {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let Source { model, at, seed } = &self.source;
        let (fit, (_, study)) = (read_fit(at, output)?, read_study(model, output)?);
        let wald = self.wald.iter().map(|text| text.parse().map_err(Error::Parse));
        let settings = TestSettings {
            runs: self.runs,
            wald: wald.collect::<Result<_, _>>()?,
            add: self.add.iter().map(|text| Parameter::parse(text, "")).collect(),
        };
        output.prepare("tests")?;
        let tests =
            study.test(&fit, &settings, &Run::new().seed(*seed).monitor(&Terminal::new(output)?));
        let tests = tests.map_err(|error| locate(error, at))?;
        output.emit("tests", &tests, &report::tests(&tests))
    }
}
