//! Every feature through every interface, at a usual size and at ten times it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tieflow::io::{read_text, write_file};
use tieflow::saom::{Method, ModelFile};
use tieflow::{dcfm, growth};
use tieflow_benches::{classes, contacts, edges, weights};
use tieflow_stats::{DEFAULT_SEED, Run};

use crate::bench::call::{Call, Interface};
use crate::bench::harness::Harness;
use crate::bench::row::{Attempt, Figure, Gap, Goal, Quantity, Row, count, duration};

const INTERFACES: [Interface; 3] = [Interface::Command, Interface::Python, Interface::R];
/// A quick run times one feature in so many.
const QUICK_STRIDE: usize = 8;

/// What a feature's size counts, and how many are usual.
type Size = (&'static str, usize);
const PUPILS: Size = ("pupils", 30);
const CLASSES: Size = ("classes", 3);
const FITS: Size = ("fits", 3);
const CONTACTS: Size = ("contacts", 100_000);
const DAYS: Size = ("days", 5);
const EDGES: Size = ("edges", 20_000);
const NODES: Size = ("nodes", 10_000);
const ACTORS: Size = ("actors", 400);

/// The features at so many times their usual sizes. They read what [`write_inputs`] wrote.
fn features(times: usize) -> Vec<(&'static str, Size, Call)> {
    let call = |work, size, function, arguments: &str| {
        (work, size, Call { function, arguments: arguments.into() })
    };
    let of_school = |work, function, settings: &str| {
        call(work, PUPILS, function, &format!("school/model.toml seed=1 {settings}"))
    };
    let at_fit =
        |work, function, settings| of_school(work, function, &format!("at=fit.json {settings}"));
    let fits: String = (0..times * FITS.1).map(|k| format!("fit{k}.json ")).collect();
    let (population, model) = weights::doubling(times * ACTORS.1);
    let dcfm = format!("contexts={} alpha={} switch_every=10 seed=1", model.contexts, model.alpha);
    let dcfm::Population { actors, steps, initial_actors, arrivals } = population;
    let population = format!(
        "actors={actors} steps={steps} initial_actors={initial_actors} arrivals={arrivals}"
    );
    let grown = format!("nodes={} days=300 lambda=0.01 alpha=0.8 beta=0.002", times * NODES.1);
    vec![
        call("describe", PUPILS, "saom.describe", "school/model.toml"),
        of_school("fit", "saom.fit", ""),
        call("fit by likelihood", PUPILS, "saom.fit", "school/likelihood.toml seed=1"),
        call(
            "fit with 2 imputations",
            PUPILS,
            "saom.fit",
            "missing/model.toml imputations=2 seed=1",
        ),
        at_fit("simulate", "saom.simulate", ""),
        at_fit("gof", "saom.gof", "mend=always"),
        at_fit("test", "saom.test", "add=friendship:inPop"),
        at_fit("choices", "saom.choices", ""),
        at_fit("decompose", "saom.decompose", ""),
        at_fit("what-if", "saom.what_if", "set=delinquency=1 top=5"),
        at_fit("power of 2 panels", "saom.power", "panels=2"),
        call("meta", CLASSES, "saom.meta", "classes/model.toml seed=1"),
        call(
            "multilevel, 200 sweeps",
            CLASSES,
            "saom.multilevel",
            "classes/model.toml chains=2 max_sweeps=200 seed=1",
        ),
        call("pool", FITS, "saom.pool", &fits),
        call("table", FITS, "saom.table", &fits),
        call("circle", CONTACTS, "circle", "contacts.csv seed=1"),
        call("circle by day", DAYS, "circle_by_day", "days.csv predict=true seed=1"),
        call("convert", CONTACTS, "convert", "contacts.csv OUT/contacts.h5"),
        call("growth fit", EDGES, "growth.fit", "edges.csv seed=1"),
        call("growth forecast", EDGES, "growth.forecast", "edges.csv seed=1"),
        call("growth simulate", NODES, "growth.simulate", &format!("{grown} seed=1")),
        call("dcfm simulate", ACTORS, "dcfm.simulate", &format!("{population} {dcfm}")),
        call(
            "dcfm fit, 100 sweeps",
            ACTORS,
            "dcfm.fit",
            &format!("weights.csv chains=2 max_sweeps=100 {dcfm}"),
        ),
    ]
}

fn write_inputs(times: usize, folder: &Path) -> Result<()> {
    let run = Run::new();
    let mut school = [classes::school(times * PUPILS.1, DEFAULT_SEED)?];
    let case = classes::write(&school, &folder.join("school"))?;
    let (model, beside) = (read_text(&case.model)?, |name| case.model.with_file_name(name));
    let mut fit = ModelFile::read(&case.model)?.study()?.fit(Method::Auto, &run)?;
    write_file(&folder.join("fit.json"), serde_json::to_string(&fit)?)?;
    for k in 0..times * FITS.1 {
        fit.parameters[0].estimate += 0.01;
        write_file(&folder.join(format!("fit{k}.json")), serde_json::to_string(&fit)?)?;
    }
    write_file(
        &beside("likelihood.toml"),
        format!("{model}[estimation]\nmethod = 'likelihood'\n"),
    )?;
    let tenth = |first| (first..=times * PUPILS.1).step_by(10).collect::<Vec<_>>();
    let silent = [1, 2, 3].map(tenth);
    for (wave, ids) in school[0].networks[0].waves.iter_mut().zip(&silent) {
        let answers = wave.ties().ties().filter(|(source, _)| !ids.contains(&(source + 1)));
        *wave = wave.ties().with_ties(answers).into();
    }
    let missing = classes::write(&school, &folder.join("missing"))?.model;
    let silent = format!("non_respondents = {silent:?}");
    write_file(&missing, model.replace("non_respondents = []", &silent))?;
    classes::write(&classes::simulate(times * CLASSES.1, DEFAULT_SEED)?, &folder.join("classes"))?;

    contacts::write(times * CONTACTS.1, &folder.join("contacts.csv"))?;
    contacts::write_among(1_000, times * DAYS.1 * contacts::EACH_DAY, &folder.join("days.csv"))?;
    growth::write_edges(&folder.join("edges.csv"), &edges::grow(times * EDGES.1)?, &run)?;
    let (population, model) = weights::doubling(times * ACTORS.1);
    let simulation = dcfm::Simulation::new(&population, &model, DEFAULT_SEED, 0)?;
    Ok(dcfm::write_weights(&folder.join("weights.csv"), simulation, &run)?)
}

/// The CPU seconds of one feature through each interface, at the large size and the usual one.
struct Timing {
    work: &'static str,
    items: &'static str,
    sizes: [usize; 2],
    seconds: [Attempt<[f64; 2]>; 3],
}

impl Timing {
    fn new(harness: &Harness, k: usize, sizes: &[(usize, PathBuf); 2]) -> Self {
        let (work, (items, usual), _) = features(1).swap_remove(k);
        let measure = |by| -> Attempt<_> {
            let [large, small] = sizes.each_ref().map(|(times, folder)| {
                features(*times).swap_remove(k).2.measure(harness, by, folder)
            });
            Ok([large?, small?])
        };
        let all = INTERFACES.map(measure);
        let seconds = [0, 1, 2].map(|by| {
            let (own, command) = (all[by].clone()?, all[0].clone()?);
            if own.iter().zip(&command).any(|(own, command)| own.result != command.result) {
                return Err(anyhow!("{:?} gives another result", INTERFACES[by]).into());
            }
            Ok(own.map(|measurement| measurement.cpu))
        });
        Self { work, items, sizes: sizes.each_ref().map(|(times, _)| times * usual), seconds }
    }

    /// The command's growth, with the times of the others beside it.
    fn row(&self) -> Row {
        let figure = || {
            let mut others = Vec::new();
            for (by, seconds) in INTERFACES.iter().zip(&self.seconds).skip(1) {
                match seconds {
                    Ok(own) => others.push(format!("{by:?} {}", own.map(duration).join(" / "))),
                    Err(Gap::NotMeasured(_)) => {}
                    Err(failure) => return Err(failure.clone()),
                }
            }
            Ok(Figure::ratio([self.seconds[0].clone()?], others.join("; ")))
        };
        let ([large, small], Self { work, items, sizes, .. }) = (self.sizes.map(count), self);
        let most = Goal::AtMost(1.5 * sizes[0] as f64 / sizes[1] as f64);
        Row::new(
            format!("{work}: {large} {items} / {small}"),
            Quantity::Growth(*sizes),
            most,
            figure(),
        )
    }
}

fn measure(harness: &Harness) -> Result<Vec<Row>> {
    let sizes = [harness.size(10, 2), 1].map(|times| (times, harness.scratch(format!("x{times}"))));
    sizes.iter().try_for_each(|(times, folder)| write_inputs(*times, folder)).context("inputs")?;
    let places = (0..features(1).len()).step_by(harness.size(1, QUICK_STRIDE));
    Ok(places.map(|k| Timing::new(harness, k, &sizes).row()).collect())
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let failed = |error: anyhow::Error| Row::new("all", Quantity::Cost, None, Err(error.into()));
    measure(harness).unwrap_or_else(|error| vec![failed(error)])
}
