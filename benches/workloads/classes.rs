//! A study of school classes with friendship and delinquency in three waves, and with both
//! selection and influence. Each class draws some of its parameters from a known population.

use std::path::Path;

use anyhow::Result;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand_distr::StandardNormal;
use serde::Serialize;
use serde_json::json;
use tieflow::graph::{Actors, Behavior, Covariate, Digraph, Network, Panel};
use tieflow::io::write_file;
use tieflow::saom::{Function, Observed, Parameter, Population, Run, Specification, Study};
use tieflow_stats::{mean, stream};

use crate::{Case, write_table, write_waves};

const NETWORK: &str = "friendship";
const BEHAVIOR: &str = "delinquency";

/// An effect, with its mean and its standard deviation between classes.
type Effect = (&'static str, f64, f64);

/// They hold for a similarity that is centred at 0.7.
const NETWORK_EFFECTS: [Effect; 7] = [
    ("density", -1.3, 0.2),
    ("recip", 1.2, 0.3),
    ("transTrip", 0.15, 0.0),
    ("cycle3", -0.2, 0.0),
    ("outAct", -0.03, 0.0),
    ("sameX(sex)", 0.6, 0.2),
    ("simX(delinquency)", SELECTION, 0.0),
];
/// They hold for scores that are centred at 2.
const BEHAVIOR_EFFECTS: [Effect; 3] =
    [("linear", -0.2, 0.2), ("quad", QUAD, 0.0), ("avSim(friendship)", 2.0, 0.0)];
const SELECTION: f64 = 0.8;
const QUAD: f64 = -0.1;
/// The median rate of friendship, and the standard deviation of its logarithm.
const NETWORK_RATE: (f64, f64) = (5.0, 0.2);
const BEHAVIOR_RATE: f64 = 1.5;
/// The chances of the scores 1 to 5 at the first wave.
const SCORES: [f64; 5] = [0.4, 0.3, 0.15, 0.1, 0.05];
/// The periods in which the network alone grows from empty to the first wave.
const BURN_IN: f64 = 4.0;

/// A parameter's distribution over classes.
#[derive(Clone, Debug, Serialize)]
pub struct Truth {
    /// The parameter. Periods count within a class.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its mean.
    pub estimate: f64,
    /// Its standard deviation.
    pub between_sd: f64,
}

/// The effects that the classes are simulated with.
pub fn specification() -> Result<Specification> {
    Ok(Specification::new()
        .parse(NETWORK, Function::Evaluation, NETWORK_EFFECTS.map(|effect| effect.0))?
        .parse(BEHAVIOR, Function::Evaluation, BEHAVIOR_EFFECTS.map(|effect| effect.0))?)
}

/// The effects that differ between classes.
pub fn population() -> Population {
    let varying = NETWORK_EFFECTS.iter().chain(&BEHAVIOR_EFFECTS).filter(|effect| effect.2 > 0.0);
    Population { varying: varying.map(|effect| effect.0.into()).collect(), ..Default::default() }
}

/// The population, for a model that centres these classes alike and has the scores 1 to 5. The
/// centring changes `density` and `linear`.
pub fn truth(classes: &[Panel]) -> Vec<Truth> {
    let waves = |class: &Panel| -> Vec<Vec<i32>> {
        let known = |wave: &Vec<_>| wave.iter().flatten().copied().collect();
        class.behaviors[0].waves.iter().map(known).collect()
    };
    let classes: Vec<_> = classes.iter().map(waves).collect();
    let centre = mean(classes.iter().flatten().flatten().map(|&z| f64::from(z))).unwrap_or(2.0);
    let starts = classes.iter().flat_map(|waves| &waves[..waves.len() - 1]);
    let pairs = starts.flat_map(|z| {
        (1..z.len()).flat_map(move |i| z[..i].iter().zip([z[i]].into_iter().cycle()))
    });
    let similarity = mean(pairs.map(|(a, b)| 1.0 - f64::from((a - b).abs()) / 4.0)).unwrap_or(0.7);

    let (median, log_sd) = NETWORK_RATE;
    let rate = median * (0.5 * log_sd * log_sd).exp();
    let variables = [
        (NETWORK, rate, rate * (log_sd * log_sd).exp_m1().sqrt(), &NETWORK_EFFECTS[..]),
        (BEHAVIOR, BEHAVIOR_RATE, 0.0, &BEHAVIOR_EFFECTS[..]),
    ];
    let shifts = [SELECTION * (similarity - 0.7), 2.0 * QUAD * (centre - 2.0)];
    let mut truth = Vec::new();
    for ((variable, rate, rate_sd, effects), shift) in variables.into_iter().zip(shifts) {
        let mut add = |function, name: &str, estimate, between_sd| {
            let parameter = Parameter::new(variable, function, name);
            truth.push(Truth { parameter, estimate, between_sd });
        };
        for period in ["period 1", "period 2"] {
            add(Function::Rate, period, rate, rate_sd);
        }
        for (k, &(name, mean, sd)) in effects.iter().enumerate() {
            add(Function::Evaluation, name, mean + if k == 0 { shift } else { 0.0 }, sd);
        }
    }
    truth
}

/// Simulates the classes. A smaller study has the first classes of a larger one.
pub fn simulate(count: usize, seed: u64) -> Result<Vec<Panel>> {
    (1..=count).map(|number| group(number, None, seed)).collect()
}

/// Simulates one group of any size. Its `density` is lowered so that its degrees are a class's.
pub fn school(pupils: usize, seed: u64) -> Result<Panel> {
    group(1, Some(pupils), seed)
}

fn group(number: usize, pupils: Option<usize>, seed: u64) -> Result<Panel> {
    let mut stream = stream(seed, 0, number as u64);
    let lowering = pupils.map_or(0.0, |pupils| 0.5 * (pupils as f64 / 25.0).ln());
    let pupils = pupils.unwrap_or_else(|| stream.random_range(20..=30));
    let chances = WeightedIndex::new(SCORES)?;
    let scores: Vec<_> = (0..pupils).map(|_| Some(1 + stream.sample(&chances) as i32)).collect();
    let sexes = (0..pupils).map(|_| Some(f64::from(stream.random::<bool>()))).collect();

    // The template's later waves only set the range of scores, and leave the rates free.
    let mut template = Panel::new(Actors::numbered(pupils));
    let ring = |m| Digraph::from_ties(pupils, (0..pupils).map(|i| (i, (i + m) % pupils))).into();
    template.networks.push(Network::new(NETWORK, (0..4).map(ring).collect()));
    let cycle = |m: usize| (0..pupils).map(|i| Some(1 + (i + m) as i32 % 5)).collect();
    let waves = vec![scores.clone(), scores, cycle(0), cycle(1)];
    template.behaviors.push(Behavior { name: BEHAVIOR.into(), waves });
    template.covariates.push(Covariate::new("sex", vec![sexes]));

    let mut draw = |mean: f64, sd: f64| mean + sd * stream.sample::<f64, _>(StandardNormal);
    let rate = draw(NETWORK_RATE.0.ln(), NETWORK_RATE.1).exp();
    let (mut network, mut behavior) =
        (vec![BURN_IN * rate, rate, rate], vec![0.0, BEHAVIOR_RATE, BEHAVIOR_RATE]);
    for own in truth(std::slice::from_ref(&template)) {
        if !own.parameter.is_basic_rate() {
            let is_network = own.parameter.variable() == NETWORK;
            let values = if is_network { &mut network } else { &mut behavior };
            let lowering = if own.parameter.name() == "density" { lowering } else { 0.0 };
            values.push(draw(own.estimate, own.between_sd) - lowering);
        }
    }

    let two_way = specification()?.allow_only(NETWORK, false).allow_only(BEHAVIOR, false);
    let study = Study::new([template], two_way)?;
    let (theta, run) =
        (study.theta(&[network, behavior].concat())?, Run::new().seed(stream.random()));
    let mut panel = study.simulate_panels(&theta, Observed::Waves, &run)?.remove(0);
    panel.networks[0].waves.remove(0);
    panel.behaviors[0].waves.remove(0);
    Ok(Panel { group: format!("class{number}"), ..panel })
}

/// Writes a folder for each class, the model file, and the [`truth`].
pub fn write(classes: &[Panel], folder: &Path) -> Result<Case> {
    for class in classes {
        let folder = folder.join(&class.group);
        write_waves(class, &folder)?;
        let row = |i: usize| {
            let score = |m: usize| class.behaviors[0].waves[m][i].unwrap_or(0) as usize;
            let sex = class.covariates[0].periods[0][i].unwrap_or(0.0) as usize;
            [i + 1, sex, score(0), score(1), score(2)]
        };
        let header = ["id", "sex", "delinquency1", "delinquency2", "delinquency3"];
        write_table(&folder.join("actors.csv"), header, (0..class.actors.len()).map(row))?;
    }
    let case = Case::in_folder(folder);
    write_file(&case.model, model_file(classes))?;
    write_file(&case.values, format!("{:#}\n", json!({ "parameters": truth(classes) })))?;
    Ok(case)
}

fn model_file(classes: &[Panel]) -> String {
    let groups: Vec<_> = classes.iter().map(|class| &class.group).collect();
    let (network, behavior) = (NETWORK_EFFECTS.map(|e| e.0), BEHAVIOR_EFFECTS.map(|e| e.0));
    let varying = population().varying;
    format!(
        r#"groups = {groups:?}
actors = "actors.csv"
isolates = true

[network.{NETWORK}]
waves = ["{NETWORK}1.csv", "{NETWORK}2.csv", "{NETWORK}3.csv"]
non_respondents = []
effects = {network:?}

[behavior.{BEHAVIOR}]
columns = ["{BEHAVIOR}1", "{BEHAVIOR}2", "{BEHAVIOR}3"]
effects = {behavior:?}

[covariate.sex]
columns = ["sex"]

[multilevel]
varying = {varying:?}
"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classes_have_the_degree_and_turnover_of_real_ones() {
        let classes = simulate(40, 1).unwrap();
        let graph = |k: usize, m: usize| classes[k].networks[0].waves[m].ties();
        let degree = |k| graph(k, 0).tie_count() as f64 / classes[k].actors.len() as f64;
        let jaccard = |k| {
            let kept = graph(k, 0).ties().filter(|&(i, j)| graph(k, 1).has_tie(i, j)).count();
            kept as f64 / (graph(k, 0).tie_count() + graph(k, 1).tie_count() - kept) as f64
        };
        assert!((3.5..6.0).contains(&mean((0..40).map(degree)).unwrap()));
        assert!((0.4..0.6).contains(&mean((0..40).map(jaccard)).unwrap()));
    }
}
