//! One simulated panel in three waves, fitted whole and with non-response.

use anyhow::Result;
use rand::RngExt;
use tieflow::graph::{Actors, Behavior, Digraph, Network, Panel, TieValue};
use tieflow::saom::{Estimate, Fit, FitSettings, Function, Observed, Run, Specification, Study};
use tieflow_stats::{mean, stream};

use super::Finding;

const ACTORS: usize = 50;
/// The chance that an actor gives neither ties nor a score in a wave.
const NON_RESPONSE: f64 = 0.2;
const SELECTION: f64 = 1.0;
const QUAD: f64 = -0.1;
/// They hold for the centring of the template.
const NETWORK: [(&str, f64); 5] = [
    ("density", -1.6),
    ("recip", 2.0),
    ("transTrip", 0.35),
    ("outAct", -0.1),
    ("simX(drinking)", SELECTION),
];
const BEHAVIOR: [(&str, f64); 3] = [("linear", 0.0), ("quad", QUAD), ("avSim(friendship)", 2.0)];
/// Each variable's rate in a burn-in, and then in each period.
const RATES: [[f64; 3]; 2] = [[30.0, 5.0, 5.0], [3.0, 1.5, 1.5]];

#[derive(clap::Args)]
pub struct Options {
    /// The number of imputations
    #[arg(long, value_name = "M", default_value_t = 5)]
    imputations: usize,
}

/// The mean score and the mean similarity, as a fit of the panel has them.
fn centring(panel: &Panel) -> [f64; 2] {
    let known = |wave: &Vec<Option<i32>>| wave.iter().flatten().map(|&z| f64::from(z)).collect();
    let waves: Vec<Vec<_>> = panel.behaviors[0].waves.iter().map(known).collect();
    let pairs = waves[..waves.len() - 1].iter().flat_map(|z| {
        (0..z.len())
            .flat_map(move |i| z[..i].iter().map(move |other| 1.0 - (z[i] - other).abs() / 4.0))
    });
    let means = waves.iter().filter_map(|wave| mean(wave.iter().copied()));
    [mean(means), mean(pairs)].map(|own| own.unwrap_or(0.0))
}

pub(super) fn study(&Options { imputations }: &Options, seed: u64) -> Result<Vec<Finding>> {
    // The template's later waves only set the range of scores, and let all change both ways.
    let mut template = Panel::new(Actors::numbered(ACTORS));
    let ring = |m| Digraph::from_ties(ACTORS, (0..ACTORS).map(|i| (i, (i + m) % ACTORS))).into();
    template.networks.push(Network::new("friendship", (1..5).map(ring).collect()));
    let cycle = |m: usize| (0..ACTORS).map(|i| Some(1 + (i + m) as i32 % 5)).collect();
    template
        .behaviors
        .push(Behavior { name: "drinking".into(), waves: (0..4).map(cycle).collect() });
    let specification = Specification::new()
        .parse("friendship", Function::Evaluation, NETWORK.map(|effect| effect.0))?
        .parse("drinking", Function::Evaluation, BEHAVIOR.map(|effect| effect.0))?;
    let values = |first: usize, [density, linear]: [f64; 2]| {
        let (mut network, mut behavior) = (NETWORK.map(|own| own.1), BEHAVIOR.map(|own| own.1));
        (network[0], behavior[0]) = (network[0] + density, behavior[0] + linear);
        [&RATES[0][first..], &network, &RATES[1][first..], &behavior].concat()
    };
    let ([score, similarity], run) = (centring(&template), Run::new().seed(seed));
    let study = Study::new([template], specification.clone())?;
    let theta = study.theta(&values(0, [0.0; 2]))?;
    let mut whole = study.simulate_panels(&theta, Observed::Waves, &run)?.remove(0);
    whole.networks[0].waves.remove(0);
    whole.behaviors[0].waves.remove(0);

    let (mut partial, mut stream) = (whole.clone(), stream(seed, 0, 0));
    for (wave, actor) in (0..3).flat_map(|wave| (0..ACTORS).map(move |actor| (wave, actor))) {
        if stream.random_bool(NON_RESPONSE) {
            (0..ACTORS)
                .for_each(|j| partial.networks[0].waves[wave].set(actor, j, TieValue::Missing));
            partial.behaviors[0].waves[wave][actor] = None;
        }
    }

    let findings = |analysis, study: &Study, fit: Fit| -> Vec<_> {
        let own = centring(&study.groups()[0]);
        let truth = values(1, [SELECTION * (own[1] - similarity), 2.0 * QUAD * (own[0] - score)]);
        let finding = |(found, truth): (Estimate, f64)| {
            let (interval, se) = (found.interval()?, found.se?);
            Some(Finding {
                analysis,
                truth,
                estimate: found.estimate,
                se,
                interval,
                parameter: found.parameter,
            })
        };
        fit.parameters.into_iter().zip(truth).filter_map(finding).collect()
    };
    let (whole, partial) =
        (Study::new([whole], specification.clone())?, Study::new([partial], specification)?);
    let (plain, imputed) =
        (FitSettings::default, partial.fit_imputed(imputations, &FitSettings::default(), &run)?);
    let all = [
        findings("Nothing missing", &whole, whole.fit(plain(), &run)?),
        findings("Default treatment", &partial, partial.fit(plain(), &run)?),
        findings("Multiple imputation", &partial, imputed),
    ];
    Ok(all.into_iter().flatten().collect())
}
