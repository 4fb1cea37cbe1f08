//! `cargo xtask classes`: a meta-analysis of synthetic classes whose mean parameters are known.

use anyhow::Result;
use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow::graph::Panel;
use tieflow::report::{Cell, Table};
use tieflow::saom::{FitSettings, ModelFile, Observed, Parameter, Run, Study, read_fit, report};
use tieflow_stats::{DEFAULT_SEED, stream};

use super::study::fixture;

/// The effects that differ between classes, with their standard deviations.
const SPREADS: [(&str, f64); 2] = [("density", 0.2), ("recip", 0.3)];

#[derive(clap::Args)]
pub struct Options {
    /// The number of classes
    #[arg(long, value_name = "N", default_value_t = 125)]
    count: u16,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

fn spread(parameter: &Parameter) -> f64 {
    SPREADS.iter().find(|(effect, _)| *effect == parameter.name()).map_or(0.0, |&(_, sd)| sd)
}

pub fn run(&Options { count, seed }: &Options) -> Result<()> {
    let file = ModelFile::read(&fixture("class").join("small.toml"))?;
    let template = file.study()?;
    let means = read_fit(&fixture("class").join("small.expected.json"))?.theta();
    let means = template.arrange(&means)?.named();
    let class = |number: u16| {
        let mut stream = stream(seed, 0, number.into());
        let own = means.iter().map(|mean| {
            mean.estimate + spread(&mean.parameter) * stream.sample::<f64, _>(StandardNormal)
        });
        let theta = template.theta(&own.collect::<Vec<_>>())?;
        let run = Run::new().seed(stream.random());
        let panel = template.simulate_panels(&theta, Observed::Waves, &run)?.remove(0);
        Ok(Panel { group: format!("class {number}"), ..panel })
    };
    let classes = (1..=count).map(class).collect::<Result<Vec<_>>>()?;
    let (groups, run) = (classes.into_iter().map(Ok).collect(), Run::new().seed(seed));
    let meta = Study::meta(groups, template.specification(), &FitSettings::default(), &run)?;

    let header = ["parameter", "true mean", "found", "s.e.", "true s.d. between", "found s.d."];
    let mut table = Table::new("Beside the truth", header);
    for (pooled, mean) in meta.parameters.iter().zip(&means) {
        let numbers =
            [mean.estimate, pooled.estimate, pooled.se, spread(&mean.parameter), pooled.tau];
        table.row(
            [mean.parameter.to_string().into()]
                .into_iter()
                .chain(numbers.map(|x| Cell::number(x, 3))),
        );
    }
    let mut document = report::meta(&meta);
    document.table(table);
    println!("{}", document.terminal(None));
    Ok(())
}
