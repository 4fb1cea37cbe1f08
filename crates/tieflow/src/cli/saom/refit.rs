//! `tieflow saom meta` and `power`.

use std::path::PathBuf;

use crate::graph::Panel;
use crate::io::{Replace, check_output};
use crate::saom::jobs::Threads;
use crate::saom::{Cache, FitSettings, ModelFile, PowerSettings, Run, Study, report};
use tieflow_stats::DEFAULT_SEED;

use super::{locate, read_study, read_values};
use crate::cli::output::Output;
use crate::cli::progress::Terminal;
use crate::cli::{Outcome, Status};

/// Where finished fits wait for the rest, unless `--keep` names a folder.
const UNFINISHED: &str = "tieflow-unfinished";

#[derive(clap::Args)]
pub struct Meta {
    /// The model file, with `groups`
    model: PathBuf,
    #[command(flatten)]
    refits: Refits,
}

#[derive(clap::Args)]
pub struct Power {
    /// The model file. Its data give the first wave, the covariates and the design
    model: PathBuf,
    /// A JSON file with the assumed value of every parameter
    #[arg(long, value_name = "FIT.json")]
    at: PathBuf,
    /// The number of panels to simulate and fit
    #[arg(long, value_name = "N", default_value_t = PowerSettings::default().panels)]
    panels: usize,
    #[command(flatten)]
    refits: Refits,
}

#[derive(clap::Args)]
struct Refits {
    /// Keep each finished fit in this folder, and take from it those of the same data, model and seed
    /// [default: tieflow-unfinished, here or in --out, until the study is complete]
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

impl Refits {
    /// Runs a study and emits it. Until that has succeeded, its finished fits are on disk.
    fn resumably(
        &self,
        output: &Output,
        study: impl FnOnce(FitSettings) -> Outcome<bool>,
    ) -> Outcome<Status> {
        if let Some(folder) = &self.keep {
            check_output(&folder.join("each.fit"), Replace::Anything)?;
        }
        let folder = self.keep.clone().or(output.path(UNFINISHED)).unwrap_or(UNFINISHED.into());
        // A result does not say how it was resumed, so that it is the same either way.
        let note = |message| output.tell("note", message);
        let cache = Cache::new(&folder, output.workers().unwrap_or(&Threads), &note);
        let settings = FitSettings { workers: Some(&cache), ..FitSettings::default() };
        let has_result = study(settings)?;
        if self.keep.is_none() {
            cache.discard();
        }
        Ok(if has_result { Status::Done } else { Status::NotConverged })
    }
}

/// Each group's data, or its name and why it has none. A fault of one group is that group's
/// failure, but one that all have is the file's.
fn read_groups(file: &ModelFile, output: &Output) -> Outcome<Vec<Result<Panel, (String, String)>>> {
    let mut groups = file.each_group()?;
    if groups.iter().all(|(_, panel)| panel.is_err()) {
        groups.remove(0).1?;
    }
    let read = groups.iter().flat_map(|(_, panel)| panel);
    read.flat_map(|panel| &panel.notes).for_each(|note| output.tell("note", note));
    let left_out = |name: String, error: crate::Error| {
        output.note(format!("the group `{name}` is left out: {error}"));
        (name, error.to_string())
    };
    Ok(groups
        .into_iter()
        .map(|(name, panel)| panel.map_err(|error| left_out(name, error)))
        .collect())
}

impl Meta {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        let file = output.model_file(&self.model)?;
        let (groups, specification) = (read_groups(&file, output)?, file.specification()?);
        output.prepare("meta")?;
        self.refits.resumably(output, |settings| {
            let run = Run::new().seed(self.refits.seed);
            let meta = Study::meta(
                groups,
                &specification,
                &settings,
                &run.monitor(&Terminal::new(output)?),
            );
            let mut meta = meta.map_err(|error| file.trace(error))?;
            output.add_notes(&mut meta.notes);
            output.set_finished(!meta.parameters.is_empty());
            output.emit("meta", &meta, &report::meta(&meta))?;
            Ok(!meta.parameters.is_empty())
        })
    }
}

impl Power {
    pub fn run(self, output: &Output) -> Outcome<Status> {
        let (_, template) = read_study(&self.model, output)?;
        let theta = read_values(&self.at, &template, output)?;
        output.prepare("power")?;
        self.refits.resumably(output, |fit| {
            let (settings, run) =
                (PowerSettings { panels: self.panels, fit }, Run::new().seed(self.refits.seed));
            let study = template.power(&theta, &settings, &run.monitor(&Terminal::new(output)?));
            let mut study = study.map_err(|error| locate(error, &self.at))?;
            output.add_notes(&mut study.notes);
            output.set_finished(!study.parameters.is_empty());
            output.emit("power", &study, &report::power(&study))?;
            Ok(!study.parameters.is_empty())
        })
    }
}
