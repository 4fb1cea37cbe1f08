//! `cargo xtask reproduce`.

mod index;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use tieflow::io::{Replace, Staging, check_output, write_file};

use crate::paths::workspace;
use crate::reproduction::Inputs;
use crate::{circle_link, coevolution, dcfm, microscopic_evolution};

#[derive(clap::Args)]
pub struct Options {
    /// The paper [default: all]
    paper: Option<Paper>,
    #[command(flatten)]
    inputs: Inputs,
    /// The folder for the reports [default: target/reproduce]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Threads to use [default: all cores]. The result does not depend on it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print one JSON value, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Paper {
    /// Steglich, Snijders, West and Knecht on friendship, music and drinking
    Coevolution,
    /// Cui, Zhang and Li on circle links in contact data
    CircleLink,
    /// Leskovec, Backstrom, Kumar and Tomkins on the microscopic evolution of networks
    MicroscopicEvolution,
    /// Goldenberg and Zheng on the Dynamic Contextual Friendship Model
    Dcfm,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or(0, usize::from))
        .build_global()?;
    let out = options.out.clone().unwrap_or_else(|| workspace("target/reproduce"));
    check_output(&out.join("index.html"), Replace::Anything)?;

    let (mut all, mut papers, seed) = (serde_json::Map::new(), Vec::new(), options.inputs.seed);
    for paper in options.paper.as_ref().map_or(Paper::value_variants(), std::slice::from_ref) {
        let (name, mut reproduction) = match paper {
            Paper::Coevolution => ("coevolution", coevolution::reproduce(&options.inputs)?),
            Paper::CircleLink => ("circle-link", circle_link::reproduce(&options.inputs)?),
            Paper::MicroscopicEvolution => {
                ("microscopic-evolution", microscopic_evolution::reproduce(&options.inputs)?)
            }
            Paper::Dcfm => ("dcfm", dcfm::reproduce(&options.inputs)?),
        };
        index::add_provenance(&mut reproduction.report, &reproduction.data, seed);
        reproduction.report.link("All papers of this run", "index.html");
        let (report, mut json) = (&reproduction.report, serde_json::to_value(&reproduction)?);
        (json["version"], json["seed"]) = (index::VERSION.into(), seed.into());
        let whole = [
            (format!("{name}.html"), report.html()),
            (format!("{name}.json"), format!("{json:#}\n")),
        ];
        let staging = Staging::default();
        for (file, content) in report.markdown_files(name).into_iter().chain(whole) {
            staging.write_bytes(&out.join(file), Replace::Anything, content)?;
        }
        staging.commit()?;

        papers.push((name, reproduction));
        all.insert(name.into(), json);
    }
    write_file(&out.join("index.html"), index::page(&papers, seed).html())?;

    if options.json {
        println!("{:#}", serde_json::Value::Object(all));
    } else {
        let overview = index::overview(&papers, seed).terminal(None);
        println!("{overview}\nOpen {}", out.join("index.html").display());
    }
    let converged = papers.iter().all(|(_, paper)| paper.converged);
    Ok(ExitCode::from(if converged { 0 } else { 3 }))
}
