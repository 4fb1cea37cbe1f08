//! Every effect, added to a base model: what it costs, and how that compares with RSiena.

use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use serde::Deserialize;
use tieflow::io::write_csv;
use tieflow::saom::{self, Definition, Run, SimulationSettings, Study, Theta, Use};
use tieflow_benches::effects::{ACTORS, School};

use crate::bench::harness::Harness;
use crate::bench::peers::Language;
use crate::bench::row::{Attempt, Figure, Gap, Goal, Quantity, Row};
use crate::bench::rsiena;

const GOAL: Goal = Goal::AtLeast(20.0);
/// The runs of tieflow in a round, and those of RSiena in all.
const RUNS: [usize; 2] = [12, 4];
/// A quick run times one effect in so many.
const QUICK_STRIDE: usize = 40;

/// Which effects to time.
#[derive(Clone, clap::Args)]
pub struct Selection {
    /// Under `effects`, time only these, give each its rows, and leave the docs as they are
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    effects: Vec<String>,
    /// Under `effects`, run RSiena only for so many of the costliest; 0 for none [default: all]
    #[arg(long, value_name = "N")]
    costliest: Option<usize>,
}

impl Selection {
    pub fn is_whole(&self) -> bool {
        self.effects.is_empty()
    }
}

/// The CPU seconds of one simulation with scores.
struct Timing {
    added: Use,
    model: (Study, Theta),
    base: f64,
    ours: f64,
    theirs: Attempt<f64>,
}

impl Timing {
    fn new(school: &School, definition: &'static Definition, harness: &Harness) -> Result<Self> {
        let added = school.usual(definition).context("the school cannot have it")?;
        let [base, model] = school.models(&added)?;
        let settings = SimulationSettings { runs: harness.size(RUNS[0], 2), scores: true };
        // The least of several rounds, as other work on the machine only adds time.
        let (mut least, run) = ([f64::INFINITY; 2], Run::new().threads(1));
        for _ in 0..harness.rounds {
            for (least, (study, theta)) in least.iter_mut().zip([&base, &model]) {
                let started = ProcessTime::now();
                study.statistics(theta, &settings, &run)?;
                *least = least.min(started.elapsed().as_secs_f64() / settings.runs as f64);
            }
        }
        let theirs = Err(Gap::NotMeasured("not among the costliest".into()));
        Ok(Self { added, model, base: least[0], ours: least[1], theirs })
    }

    fn cost(&self) -> Figure {
        Figure::ratio([[self.ours, self.base]], &self.added.effect)
    }

    fn speedup(&self) -> Attempt<Figure> {
        Ok(Figure::ratio([[self.theirs.clone()?, self.ours]], &self.added.effect))
    }
}

/// Times RSiena on these models, in one process.
fn add_rsiena(harness: &Harness, school: &School, timings: &mut [Timing]) -> Attempt<()> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Answer {
        Seconds(f64),
        Reason(String),
    }
    harness.peers.require(&["RSiena"])?;
    let (folder, runs) = (harness.scratch("effects"), harness.size(RUNS[1], 2).to_string());
    rsiena::write_models(school.panel(), timings.iter().map(|timing| &timing.model), &folder)?;
    let answers =
        harness.peers.measure(Language::R, ["effects", &folder.display().to_string(), &runs])?;
    let answers =
        Vec::<Answer>::deserialize(&answers.result["seconds"]).context("RSiena's times")?;
    for (timing, answer) in timings.iter_mut().zip(answers) {
        timing.theirs = match answer {
            Answer::Seconds(seconds) => Ok(seconds),
            Answer::Reason(reason) => Err(Gap::NotMeasured(reason)),
        };
    }
    Ok(())
}

/// The timings, from the costliest down. They are also written to `effects.csv`.
fn measure(harness: &Harness) -> Result<Vec<Timing>> {
    let (Selection { effects, costliest }, school) = (&harness.selection, School::new()?);
    let definitions: Vec<_> = match &effects[..] {
        [] => saom::catalogue()
            .filter(|own| !own.is_statistic())
            .step_by(harness.size(1, QUICK_STRIDE))
            .collect(),
        names => names.iter().map(|name| saom::definition(name)).collect::<Result<_, _>>()?,
    };
    let time = |&own: &&'static Definition| Timing::new(&school, own, harness).context(own.name);
    let mut timings = definitions.iter().map(time).collect::<Result<Vec<_>>>()?;
    timings.sort_by(|a, b| b.cost().value.total_cmp(&a.cost().value));

    let count = costliest.unwrap_or(usize::MAX).min(timings.len());
    if count > 0
        && let Err(gap) = add_rsiena(harness, &school, &mut timings[..count])
    {
        timings.iter_mut().for_each(|timing| timing.theirs = Err(gap.clone()));
    }
    let line = |timing: &Timing| {
        let speedup = match timing.speedup() {
            Ok(figure) => format!("{:.1}", figure.value),
            Err(Gap::NotMeasured(reason) | Gap::Failed(reason)) => reason,
        };
        let (Use { variable, effect }, cost) = (timing.added.clone(), timing.cost().value);
        [effect, variable, format!("{:.0}", 1e6 * timing.ours), format!("{cost:.2}"), speedup]
    };
    let header = ["effect", "variable", "microseconds", "times the base", "RSiena / tieflow"];
    let lines = std::iter::once(header.map(String::from)).chain(timings.iter().map(line));
    write_csv(&harness.out.join("effects.csv"), lines)?;
    Ok(timings)
}

/// The lowest and the median speed-up among the effects that RSiena ran.
fn speedups(timings: &[Timing]) -> Attempt<[Figure; 2]> {
    let mut figures: Vec<_> = timings.iter().flat_map(Timing::speedup).collect();
    figures.sort_by(|a, b| a.value.total_cmp(&b.value));
    let Some(lowest) = figures.first() else { return timings[0].speedup().map(|f| [f.clone(), f]) };
    Ok([lowest, &figures[figures.len() / 2]].map(|figure| Figure {
        check: format!("{}, of {} compared", figure.check, figures.len()),
        ..figure.clone()
    }))
}

pub fn rows(harness: &Harness) -> Vec<Row> {
    let cost = |what: &str, figure| {
        Row::new(format!("{what}: with it / without"), Quantity::Cost, None, figure)
    };
    let speedup = |what: &str, figure| {
        Row::new(format!("{what}: RSiena / tieflow"), Quantity::Speedup, GOAL, figure)
    };
    let timings = match measure(harness) {
        Ok(timings) => timings,
        Err(error) => return vec![cost("all effects", Err(error.into()))],
    };
    if !harness.selection.is_whole() {
        let own = |timing: &Timing| {
            let name = &timing.added.effect;
            [cost(name, Ok(timing.cost())), speedup(name, timing.speedup())]
        };
        return timings.iter().flat_map(own).collect();
    }
    let [lowest, median] = [0, 1].map(|k| speedups(&timings).map(|figures| figures[k].clone()));
    let on = |which| format!("the {which} effect on {ACTORS} actors");
    vec![
        cost(&on("costliest"), Ok(timings[0].cost())),
        cost(&on("median"), Ok(timings[timings.len() / 2].cost())),
        speedup(&on("slowest"), lowest),
        speedup(&on("median"), median),
    ]
}
