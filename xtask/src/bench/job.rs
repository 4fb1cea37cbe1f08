//! tieflow's side of a measurement. Each runs in a process of its own, which has its own peak memory.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tieflow::io::{Purpose, read_events};
use tieflow::saom::{self, Method, ModelFile, Run, SimulationSettings, Theta};
use tieflow::{circle, dcfm, growth};
use tieflow_benches::{Case, edges, weights};

/// The command's exit status once it has printed an error.
const BAD_INPUT: u8 = 2;

#[derive(Clone, Serialize, Deserialize)]
pub enum Job {
    /// Simulations with scores. The effects called `zeroed` have their parameters set to 0.
    Simulate {
        case: Case,
        runs: usize,
        seed: u64,
        zeroed: Option<String>,
    },
    /// The default fit of a model file.
    Fit {
        model: PathBuf,
        seed: u64,
    },
    /// The default decomposition of that fit, without the fit.
    Decompose {
        model: PathBuf,
        seed: u64,
    },
    /// The default multilevel model of a model file, in which these effects vary.
    Multilevel {
        model: PathBuf,
        varying: Vec<String>,
        seed: u64,
    },
    /// Its fit by a given method.
    FitBy {
        model: PathBuf,
        method: Method,
        seed: u64,
    },
    /// Sweeps of the first period's path, at the case's values.
    Sweep {
        case: Case,
        sweeps: usize,
    },
    /// Reading contacts, and the measures of their links.
    Link {
        contacts: PathBuf,
    },
    /// Reading contacts, and all of the paper's measures.
    Circle {
        contacts: PathBuf,
    },
    /// Reading edges, and fitting them.
    GrowthFit {
        edges: PathBuf,
        locality: bool,
    },
    Grow {
        nodes: usize,
    },
    DcfmSimulate {
        population: dcfm::Population,
        model: dcfm::Model,
        replicates: usize,
        seed: u64,
    },
    DcfmFit {
        actors: usize,
        sweeps: usize,
    },
    /// The `tieflow` command in a folder. It sets its own threads.
    Command {
        folder: PathBuf,
        flags: Vec<String>,
    },
}

/// What a job or a peer's driver prints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    /// The CPU seconds of the work, on all threads.
    pub cpu: f64,
    pub wall: f64,
    /// The most resident memory of the whole process, where the system tells it.
    pub peak_bytes: Option<u64>,
    pub result: Value,
}

/// Does a job that is given as JSON, and prints its measurement.
pub fn serve(job: &str, threads: usize) -> Result<()> {
    let job: Job = serde_json::from_str(job)?;
    if !matches!(job, Job::Command { .. }) {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    }
    println!("\n{}", serde_json::to_string(&job.run()?)?);
    Ok(())
}

impl Job {
    fn run(self) -> Result<Measurement> {
        match self {
            Self::Simulate { case, runs, seed, zeroed } => {
                let study = ModelFile::read(&case.model)?.study()?;
                let theta = values(&case, &study, zeroed.as_deref())?;
                let settings = SimulationSettings { runs, scores: true };
                time(|| Ok(study.statistics(&theta, &settings, &Run::new().seed(seed))?))
            }
            Self::Fit { model, seed } => Self::FitBy { model, method: Method::Auto, seed }.run(),
            Self::FitBy { model, method, seed } => {
                let file = ModelFile::read(&model)?;
                let groups = file.groups()?;
                time(|| Ok(file.study_of(groups)?.fit(method, &Run::new().seed(seed))?))
            }
            Self::Sweep { case, sweeps } => {
                let study = ModelFile::read(&case.model)?.study()?;
                let theta = values(&case, &study, None)?;
                let mut chain = study.path_sampler(0, &Run::new())?;
                time(|| {
                    (0..sweeps).try_for_each(|_| chain.sweep(&theta))?;
                    Ok(chain.path().ministeps().len())
                })
            }
            Self::Decompose { model, seed } => {
                let (study, run) = (ModelFile::read(&model)?.study()?, Run::new().seed(seed));
                let fit = study.fit(Method::Auto, &run)?;
                time(|| Ok(study.decompose(&fit, &Default::default(), &run)?))
            }
            Self::Multilevel { model, varying, seed } => {
                let (study, run) = (ModelFile::read(&model)?.study()?, Run::new().seed(seed));
                let population = saom::Population { varying, ..Default::default() };
                time(|| Ok(study.multilevel(&population, &Default::default(), &run)?))
            }
            Self::Link { contacts } => time(|| study(&contacts, |study| Ok(study.link_measures()))),
            Self::Circle { contacts } => {
                time(|| study(&contacts, |study| Ok(study.analyse()?.measures)))
            }
            Self::GrowthFit { edges, locality } => time(|| {
                let read = || read_events(&edges, &Purpose::Edges.into());
                let history = growth::History::new(read()?.window(), 1.0)?;
                Ok(growth::fit(&history, &growth::FitSettings { locality }, &Run::new())?)
            }),
            Self::Grow { nodes } => time(|| {
                Ok(growth::grow(edges::PARAMETERS, &edges::schedule(nodes)?, &Run::new())?.len())
            }),
            Self::DcfmSimulate { population, model, replicates, seed } => time(|| {
                Ok(dcfm::simulate(&population, &model, replicates, &Run::new().seed(seed))?)
            }),
            Self::DcfmFit { actors, sweeps } => {
                let (history, model) = weights::history(actors)?;
                let settings =
                    dcfm::FitSettings { max_sweeps: sweeps, ..dcfm::FitSettings::paper() };
                time(|| Ok(dcfm::fit(&history, &model, &settings, &Run::new())?))
            }
            Self::Command { folder, flags } => {
                std::env::set_current_dir(folder)?;
                let words = std::iter::once("tieflow".into()).chain(flags).map(Into::into);
                let measurement = time(|| Ok(tieflow::cli::run(words)))?;
                if measurement.result == BAD_INPUT {
                    std::process::exit(BAD_INPUT.into());
                }
                Ok(measurement)
            }
        }
    }
}

/// A case's parameter values, with 0 for the effects called `zeroed`.
pub fn values(case: &Case, study: &saom::Study, zeroed: Option<&str>) -> Result<Theta> {
    let mut theta = study.arrange(&saom::read_fit(&case.values)?.theta())?;
    for (value, parameter) in theta.values_mut().iter_mut().zip(study.parameters()) {
        if parameter.name().split('(').next() == zeroed {
            *value = 0.0;
        }
    }
    Ok(theta)
}

fn study<T>(contacts: &Path, measure: impl Fn(&circle::Study) -> Result<T>) -> Result<T> {
    let log = read_events(contacts, &Purpose::Contacts.into())?;
    measure(&circle::Study::new(log.window(), &circle::Settings::default(), &Run::new())?)
}

fn time<T: Serialize>(work: impl FnOnce() -> Result<T>) -> Result<Measurement> {
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    let result = work()?;
    Ok(Measurement {
        cpu: cpu.elapsed().as_secs_f64(),
        wall: wall.elapsed().as_secs_f64(),
        // `getrusage` would count the peak of the process that started this one.
        peak_bytes: proc_bytes("self/status", "VmHWM"),
        result: serde_json::to_value(result)?,
    })
}

/// The text after `key` and its colon in one of Linux's `/proc` files.
pub fn proc_field(file: &str, key: &str) -> Option<String> {
    let text = std::fs::read_to_string(Path::new("/proc").join(file)).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().into())
}

pub fn proc_bytes(file: &str, key: &str) -> Option<u64> {
    Some(1024 * proc_field(file, key)?.strip_suffix(" kB")?.parse::<u64>().ok()?)
}
