//! `tieflow saom`.

use std::path::{Path, PathBuf};

use super::flags::Flags;
use super::output::{Exit, Output};
use super::terminal::print_line;
use crate::commands::saom::{
    self, EffectsSettings, FitSettings, GofSettings, MetaSettings, MultilevelSettings, Networks,
    PowerSettings, SimulateSettings, TableSettings, TestSettings,
};
use crate::commands::{Input, Outcome, Seed, save_anywhere};
use crate::report::Format;
use crate::saom::{ChoiceSettings, DecomposeSettings, Fit, Reason, WhatIfSettings};

const KEEP_CHAINS: &str = "Keep the chains in this folder, and continue any of the same data, model \
    and seed (default: tieflow-unfinished, here or in --out, until they have stopped)";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a commented starting model for these data files
    Init {
        /// The waves and the tables of actors, or their folder
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// The model file, which must not exist yet (default: model.toml, here or in the folder of --out)
        #[arg(long, value_name = "MODEL.toml")]
        output: Option<PathBuf>,
    },
    /// Show ties, turnover, Jaccard indices, scores and missing values
    Describe {
        /// The model file
        model: PathBuf,
    },
    /// Estimate a model. Ctrl-C saves the current estimates
    Fit {
        /// The model file
        model: PathBuf,
        /// Start from the estimates in this JSON file; other parameters start from their defaults
        #[arg(long, value_name = "FIT.json")]
        from: Option<PathBuf>,
        #[command(flatten)]
        settings: Flags<FitSettings>,
        #[command(flatten)]
        seed: Flags<Seed>,
    },
    /// Pool the fits of your own imputations of one panel, by Rubin's rules
    Pool {
        /// A fit of each completed panel
        #[arg(required = true, value_name = "FIT.json")]
        fits: Vec<PathBuf>,
    },
    /// Simulate a model's statistics at given parameter values
    Simulate {
        #[command(flatten)]
        at: At,
        /// Also write one simulated panel, as a new model file with CSV files beside it
        #[arg(long, value_name = "NEW.toml")]
        waves: Option<PathBuf>,
        /// Also write the ties and scores that end each period of each run, as a tidy table
        #[arg(long, value_name = "FILE.csv")]
        networks: Option<PathBuf>,
        #[command(flatten)]
        settings: Flags<SimulateSettings>,
    },
    /// Compare the data with simulations from a fit, and rank the effects that might mend a misfit
    #[command(mut_arg("levels", |levels| levels.allow_hyphen_values(true)))]
    Gof {
        #[command(flatten)]
        at: At,
        /// Test a statistic of your own: a table of `run`, `period` and its values, in which run 0 is the data
        #[arg(long, value_name = "FILE")]
        values: Option<PathBuf>,
        #[command(flatten)]
        settings: Flags<GofSettings>,
    },
    /// Wald and score tests, heterogeneity over time, and the relative importance of effects
    #[command(mut_arg("wald", |wald| wald.allow_hyphen_values(true)))]
    Test {
        #[command(flatten)]
        at: At,
        #[command(flatten)]
        settings: Flags<TestSettings>,
    },
    /// Find how far selection and influence account for tied actors being alike
    Decompose {
        #[command(flatten)]
        at: At,
        #[command(flatten)]
        settings: Flags<DecomposeSettings>,
    },
    /// Actors' options and their probabilities, marginal effects, and explained variation
    Choices {
        #[command(flatten)]
        at: At,
        #[command(flatten)]
        settings: Flags<ChoiceSettings>,
    },
    /// Simulate a fit with other parameters, covariates or starting scores, and compare the outcomes
    WhatIf {
        #[command(flatten)]
        at: At,
        #[command(flatten)]
        settings: Flags<WhatIfSettings>,
    },
    /// Fit each group apart and pool the estimates, or pool the saved fits of separate studies
    Meta {
        /// A model file with `groups`, or two or more saved fits
        #[arg(required = true, value_name = "MODEL.toml|FIT.json")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        settings: Flags<MetaSettings>,
        #[command(flatten)]
        keep: Keep,
        #[command(flatten)]
        seed: Flags<Seed>,
    },
    /// Fit all groups in one Bayesian model, in which some parameters differ between them
    #[command(mut_arg("keep", |keep| keep.help(KEEP_CHAINS)))]
    Multilevel {
        /// The model file, with any `groups` and `[multilevel]`
        model: PathBuf,
        #[command(flatten)]
        keep: Keep,
        #[command(flatten)]
        settings: Flags<MultilevelSettings>,
        #[command(flatten)]
        seed: Flags<Seed>,
    },
    /// Simulate and refit many panels, for power, bias and coverage. The model's data give the first
    /// wave, the covariates and the design; one wave is enough
    Power {
        #[command(flatten)]
        at: At,
        #[command(flatten)]
        keep: Keep,
        #[command(flatten)]
        settings: Flags<PowerSettings>,
    },
    /// Set fits side by side as one table: text, LaTeX, Markdown, HTML or CSV
    Table {
        /// The fits, from left to right
        #[arg(required = true, value_name = "FIT.json")]
        fits: Vec<PathBuf>,
        /// What to print. --out writes them all
        #[arg(long, default_value = "text", ignore_case = true, conflicts_with = "json")]
        format: Printed,
        #[command(flatten)]
        settings: Flags<TableSettings>,
    },
    /// List the effects with their formulas
    Effects {
        /// The name of one effect, or a word to search for
        name: Option<String>,
        /// List only the effects that this model's variables can have, and how to write them
        #[arg(long, value_name = "MODEL.toml")]
        model: Option<PathBuf>,
        #[command(flatten)]
        settings: Flags<EffectsSettings>,
    },
}

#[derive(clap::Args)]
pub struct At {
    /// The model file
    model: PathBuf,
    /// A saved fit, or a JSON file with a value for every parameter
    #[arg(long, value_name = "FIT.json")]
    at: PathBuf,
    #[command(flatten)]
    seed: Flags<Seed>,
}

#[derive(clap::Args)]
pub struct Keep {
    /// Keep each finished fit in this folder, and take from it those of the same data, model and seed
    /// (default: tieflow-unfinished, here or in --out, until the study is complete)
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
#[expect(unnameable_types, reason = "only clap makes one")]
pub enum Printed {
    Text,
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "md")]
    Markdown,
    Html,
    Csv,
}

impl From<Printed> for Format {
    fn from(printed: Printed) -> Self {
        match printed {
            Printed::Text => Self::Text,
            Printed::Latex => Self::Latex,
            Printed::Markdown => Self::Markdown,
            Printed::Html => Self::Html,
            Printed::Csv => Self::Csv,
        }
    }
}

impl Command {
    pub fn run(self, output: &Output) -> Exit {
        use Input::File;
        match self {
            Self::Init { files, output: model } => {
                let start = saom::init(&files, model.as_deref(), &output.session())?;
                start.result.files.iter().for_each(|file| print_line("wrote", file.display()));
                output.emit_as(&start.result.text.clone(), start)
            }
            Self::Describe { model } => {
                output.emit(saom::describe(File(model), &output.session())?)
            }
            Self::Fit { model, from, settings: Flags(settings), seed } => {
                let fit =
                    saom::fit((&model).into(), from.map(File), &settings, &output.seeded(seed))?;
                emit_fit(&model, fit, output)
            }
            Self::Pool { fits } => {
                output.emit(saom::pool(fits.into_iter().map(File).collect(), &output.session())?)
            }
            Self::Simulate {
                at: At { model, at, seed },
                waves,
                networks,
                settings: Flags(settings),
            } => {
                let (waves, session) = (waves.as_deref(), output.seeded(seed));
                let (model, at, networks) =
                    (File(model), File(at), networks.as_deref().map(Networks::File));
                output.emit(saom::simulate(model, at, waves, networks, &settings, &session)?)
            }
            Self::Decompose { at: At { model, at, seed }, settings: Flags(settings) } => {
                let session = output.seeded(seed);
                output.emit(saom::decompose(File(model), File(at), &settings, &session)?)
            }
            Self::Choices { at: At { model, at, seed }, settings: Flags(settings) } => {
                let session = output.seeded(seed);
                output.emit(saom::choices(File(model), File(at), &settings, &session)?)
            }
            Self::WhatIf { at: At { model, at, seed }, settings: Flags(settings) } => {
                let session = output.seeded(seed);
                output.emit(saom::what_if(File(model), File(at), &settings, &session)?)
            }
            Self::Gof { at: At { model, at, seed }, values, settings: Flags(settings) } => {
                let own = saom::OwnStatistics {
                    values: values.as_ref().map(Into::into),
                    ..Default::default()
                };
                output.emit(saom::gof(File(model), File(at), own, &settings, &output.seeded(seed))?)
            }
            Self::Test { at: At { model, at, seed }, settings: Flags(settings) } => {
                output.emit(saom::test(File(model), File(at), &settings, &output.seeded(seed))?)
            }
            Self::Meta { mut files, settings: Flags(settings), keep: Keep { keep }, seed } => {
                let is_model =
                    matches!(&files[..], [only] if only.extension() != Some("json".as_ref()));
                let (model, session) = (files.pop_if(|_| is_model).map(File), output.seeded(seed));
                let fits = files.into_iter().map(File).collect();
                output.emit(saom::meta(model, fits, keep.as_deref(), &settings, &session)?)
            }
            Self::Multilevel { model, keep: Keep { keep }, settings: Flags(settings), seed } => {
                let session = output.seeded(seed);
                output.emit(saom::multilevel(File(model), keep.as_deref(), &settings, &session)?)
            }
            Self::Power { at: At { model, at, seed }, keep, settings: Flags(settings) } => {
                let (keep, session) = (keep.keep.as_deref(), output.seeded(seed));
                output.emit(saom::power(File(model), File(at), keep, &settings, &session)?)
            }
            Self::Table { fits, format, settings: Flags(settings) } => {
                let fits = fits.into_iter().map(File).collect();
                let table = saom::table(fits, &settings, &output.session())?;
                let tables = table.report.iter().flat_map(|report| report.tables());
                let text: String = tables.map(|table| table.render(format.into())).collect();
                output.emit_as(&text, table)
            }
            Self::Effects { name, model, settings: Flags(settings) } => {
                let session = output.session();
                output.emit(saom::effects(name.as_deref(), model.map(File), &settings, &session)?)
            }
        }
    }
}

/// The estimates of an interrupted fit are saved in any case, and before they are printed, which
/// fails if the terminal is gone.
fn emit_fit(model: &Path, fit: Outcome<Fit>, output: &Output) -> Exit {
    if fit.result.failure.as_ref().is_none_or(|failure| failure.reason != Reason::Interrupted) {
        return output.emit(fit);
    }
    let stem = format!("{}.interrupted", model.file_stem().unwrap_or_default().display());
    let saved = match fit.json_path() {
        Some(path) => Ok(path),
        None => save_anywhere(&stem, &fit.json()?),
    };
    let status = output.emit(fit)?;
    let command = format!("tieflow saom fit {} --from {}", model.display(), saved?.display());
    print_line("to resume", command);
    Ok(status)
}
