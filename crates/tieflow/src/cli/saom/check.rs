//! `tieflow saom gof` and `test`.

use std::path::PathBuf;

use crate::graph::Panel;
use crate::saom::{
    self, CheckSettings, Model, ModelFile, Parameter, Provenance, Tests, ValueFile, report,
};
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
    #[arg(long, value_name = "N", default_value_t = 2000)]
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
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    runs: usize,
    /// A Wald test that these are zero, as in 'egoX(v); altX(v)' or 'egoX(v) - altX(v)'. May be repeated
    #[arg(long, value_name = "HYPOTHESIS", allow_hyphen_values = true)]
    wald: Vec<String>,
    /// A score test of an effect that was left out, as in cycle3 or 'alcohol: indeg(friendship)'. May be repeated
    #[arg(long, value_name = "EFFECT")]
    add: Vec<String>,
}

/// A fit, with the model and data that it was found to belong to.
struct Fitted {
    file: ModelFile,
    groups: Vec<Panel>,
    model: Model,
    saved: ValueFile,
    theta: Vec<f64>,
    settings: CheckSettings,
}

impl Source {
    fn read(&self, runs: usize, output: &Output) -> Outcome<Fitted> {
        let (file, saved) =
            (output.model_file(&self.model)?, ValueFile::parse(&self.at, &output.text(&self.at)?)?);
        let groups = output.groups(&file)?;
        let model = file.model(&groups)?;
        let theta = saved.arrange_as_fit(&model, &Provenance::new(&file, &groups))?;
        let settings = CheckSettings {
            method: saved.method().unwrap_or(file.method()),
            runs,
            seed: self.seed,
        };
        Ok(Fitted { file, groups, model, saved, theta, settings })
    }
}

impl Gof {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let Fitted { model, theta, settings, .. } = self.source.read(self.runs, output)?;
        output.prepare("gof")?;
        let gof = saom::goodness_of_fit(
            &model,
            &theta,
            &settings,
            self.by_period,
            &Terminal::new(output)?,
        )?;
        output.emit("gof", &gof, &report::gof(&gof))
    }
}

impl Test {
    pub fn run(self, output: &Output) -> Outcome<()> {
        let Fitted { file, groups, model, saved, theta, settings } =
            self.source.read(self.runs, output)?;
        let wald_tests = self
            .wald
            .iter()
            .map(|hypothesis| saved.wald_test(hypothesis))
            .collect::<Result<_, _>>()?;
        let mut specification = file.specification()?;
        let mut known = model.parameters().to_vec();
        for text in &self.add {
            let added = Parameter::parse(text, model.parameters()[0].variable());
            if known.iter().any(|known| known.is(&added)) {
                return Err(format!("`{added}` is in the model already").into());
            }
            specification = specification
                .parse(added.variable(), added.function(), [format!("{} = 0", added.name())])
                .map_err(|error| format!("--add: {error}"))?;
            known.push(added);
        }
        let larger =
            Model::new(&groups, &specification).map_err(|error| format!("--add: {error}"))?;
        output.prepare("tests")?;
        let score = saom::score_tests(
            &larger,
            &saved.arrange(&larger)?,
            &settings,
            &Terminal::new(output)?,
        )?;
        let tests =
            Tests { wald_tests, score, importance: saom::relative_importance(&model, &theta)? };
        output.emit("tests", &tests, &report::tests(&tests))
    }
}
