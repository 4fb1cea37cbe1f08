//! `cargo xtask coverage`: the bias of a method and the coverage of its intervals, over many
//! simulated studies.

mod imputation;
mod meta;

use anyhow::Result;
use tieflow::report::{Cell, Document, Table};
use tieflow::saom::Parameter;
use tieflow_stats::{central_moment, mean};

use crate::progress::announce;

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    method: Method,
    /// The number of studies
    #[arg(long, global = true, value_name = "N", default_value_t = 40)]
    studies: u64,
    /// The seed of the first study
    #[arg(long, global = true, value_name = "N", default_value_t = tieflow_stats::DEFAULT_SEED)]
    seed: u64,
}

#[derive(clap::Subcommand)]
enum Method {
    /// `saom meta`, on the classes of `cargo xtask classes`
    Meta(meta::Options),
    /// `saom fit --imputations` and the default treatment, with 20% non-response
    Imputation(imputation::Options),
}

/// What one analysis of one study found of a parameter.
struct Finding {
    analysis: &'static str,
    parameter: Parameter,
    truth: f64,
    estimate: f64,
    se: f64,
    interval: [f64; 2],
}

pub fn run(Options { method, studies, seed }: &Options) -> Result<()> {
    let mut findings = Vec::new();
    for seed in (*seed..).take(*studies as usize) {
        announce(&format!("study {seed}"));
        findings.extend(match method {
            Method::Meta(options) => meta::study(options, seed)?,
            Method::Imputation(options) => imputation::study(options, seed)?,
        });
    }
    let mut document = Document::new(format!("{studies} simulated studies"));
    while let Some(analysis) = findings.first().map(|own| own.analysis) {
        let own = findings.extract_if(.., |own| own.analysis == analysis).collect();
        document.table(table(analysis, own));
    }
    println!("{}", document.terminal(None));
    Ok(())
}

fn table(title: &str, mut findings: Vec<Finding>) -> Table {
    let header =
        ["parameter", "studies", "truth", "bias", "its s.e.", "s.d.", "mean s.e.", "coverage"];
    let mut table = Table::new(title, header);
    while let Some(parameter) = findings.first().map(|own| own.parameter.clone()) {
        let own: Vec<_> = findings.extract_if(.., |own| own.parameter == parameter).collect();
        let average = |of: fn(&Finding) -> f64| mean(own.iter().map(of));
        let errors: Vec<_> = own.iter().map(|own| own.estimate - own.truth).collect();
        let count = own.len() as f64;
        let sd = (central_moment(&errors, 2) * count / (count - 1.0)).sqrt();
        let numbers = [
            average(|own| own.truth),
            mean(errors),
            Some(sd / count.sqrt()),
            Some(sd),
            average(|own| own.se),
            average(|own| (own.interval[0]..=own.interval[1]).contains(&own.truth).into()),
        ];
        let numbers = numbers.map(|number| Cell::number(number, 3));
        table.row([parameter.to_string().into(), own.len().into()].into_iter().chain(numbers));
    }
    table
}
