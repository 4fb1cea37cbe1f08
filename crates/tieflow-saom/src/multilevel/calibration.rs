//! Simulation-based calibration (Talts, Betancourt, Simpson, Vehtari and Gelman 2018): if parameters
//! come from the prior and data from them, the truth's rank among draws of the posterior is uniform.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use tieflow_graph::{Actors, Behavior, Covariate, Digraph, Network, Panel};
use tieflow_stats::{Stream, chi_squared_p, stream};

use super::groups::{Local, Paths};
use super::population::{Draw, Groups, Hierarchy, Likelihood, Order, Sampler, WARM_UP};
use super::{Members, Population, Prior, Resolved};
use crate::paths::Observed;
use crate::sample::RunError;
use crate::{Function, Run, Specification, Study};

const GROUPS: usize = 4;
const ACTORS: usize = 6;
const DRAWS: usize = 49;
const THINNING: usize = 16;
const BINS: usize = 10;
/// Each parameter's prior: its mean, its standard deviation and, if it varies, its scale.
const PRIORS: [(&str, f64, f64, Option<f64>); 7] = [
    ("x: rate, period 1", 2.0, 0.4, Some(0.2)),
    ("density", -0.7, 0.5, Some(0.3)),
    ("recip", 0.8, 0.7, None),
    ("simX(z)", 0.5, 1.0, None),
    ("z: rate, period 1", 1.2, 0.4, Some(0.2)),
    ("linear", 0.0, 0.5, Some(0.3)),
    ("avSim(x)", 1.0, 1.5, None),
];

/// A first wave, from which alone the centring of these effects follows, and any second.
fn template(g: usize) -> Panel {
    let mut panel = Panel::new(Actors::numbered(ACTORS));
    let ties =
        |m: usize| (0..ACTORS).flat_map(move |i| [(i, i ^ 1), (i, (i + 2 + (g + m) % 3) % ACTORS)]);
    let wave = |m| Digraph::from_ties(ACTORS, ties(m)).into();
    panel.networks.push(Network::new("x", vec![wave(0), wave(1)]));
    let scores = |m: usize| (0..ACTORS).map(|i| Some(((i + m) % 3) as i32)).collect();
    panel.behaviors.push(Behavior { name: "z".into(), waves: vec![scores(g), scores(g + 1)] });
    panel.covariates.push(Covariate::new("size", vec![vec![Some(g as f64); ACTORS]]));
    panel
}

fn prepare(groups: Vec<Panel>) -> (Study, Members, Hierarchy) {
    let specification = (Specification::new().allow_only("x", false).allow_only("z", false))
        .parse("x", Function::Evaluation, ["density", "recip", "simX(z)"])
        .and_then(|own| own.parse("z", Function::Evaluation, ["linear", "avSim(x)"]));
    let study = Study::new(groups, specification.unwrap()).unwrap();
    let prior = |(name, mean, sd, between_sd): (&str, _, _, _)| {
        let slope_sd = (name == "density").then_some(0.3);
        (name.into(), Prior { mean: Some(mean), sd: Some(sd), between_sd, slope_sd })
    };
    let population = Population {
        varying: vec!["density".into(), "linear".into()],
        covariates: [("density".into(), vec!["size".into()])].into(),
        priors: PRIORS.map(prior).into(),
    };
    let (panels, specification) = (study.groups(), study.specification());
    let members = Members::new(study.model(), panels, specification).unwrap();
    let hierarchy = Resolved::new(&population, &members, panels, specification).unwrap().hierarchy;
    (study, members, hierarchy)
}

/// A draw from the prior as the manual defines it.
fn from_prior(hierarchy: &Hierarchy, stream: &mut Stream) -> Draw {
    let mut normal = || stream.sample::<f64, _>(StandardNormal);
    let (terms, size) = (&hierarchy.coefficients, hierarchy.varying.len());
    let covariance = loop {
        let vectors = DMatrix::from_fn(size, size + 3, |_, _| normal() / 2.0);
        let scales = DVector::from_fn(size, |a, _| hierarchy.varying[a].scale * normal());
        let inverse = (&vectors * vectors.transpose()).try_inverse().unwrap();
        let covariance = inverse.component_mul(&(&scales * scales.transpose()));
        if covariance[(0, 0)].max(covariance[(2, 2)]) <= 4.0 {
            break covariance;
        }
    };
    let coefficients: Vec<_> = terms.iter().map(|own| own.mean + own.sd * normal()).collect();
    let root = covariance.clone().cholesky().unwrap().l();
    let deviations = root * DMatrix::from_fn(size, GROUPS, |_, _| normal());
    let groups = DMatrix::from_fn(PRIORS.len(), GROUPS, |k, g| {
        let own = terms.iter().zip(&coefficients).filter(|(term, _)| term.parameter == k);
        let place = hierarchy.varying.iter().position(|own| own.parameter == k);
        own.map(|(term, value)| term.covariate[g] * value).sum::<f64>()
            + place.map_or(0.0, |a| deviations[(a, g)])
    });
    Draw { sweep: 0, coefficients, covariance, groups }
}

/// The coefficients, the variances, a correlation, and the first group's varying parameters.
fn quantities(Draw { coefficients, covariance: c, groups, .. }: &Draw) -> Vec<f64> {
    let variances =
        (0..c.nrows()).map(|a| c[(a, a)]).chain([c[(0, 1)] / (c[(0, 0)] * c[(1, 1)]).sqrt()]);
    coefficients
        .iter()
        .copied()
        .chain(variances)
        .chain([0, 1, 4, 5].map(|k| groups[(k, 0)]))
        .collect()
}

/// Groups whose log likelihood has `self.1` times each log rate too much.
struct Planted<'a>(Local<'a>, f64);

impl Groups for Planted<'_> {
    fn follow(&mut self, order: Order, values: &DMatrix<f64>) -> Result<Vec<Likelihood>, RunError> {
        let mut likelihoods = self.0.follow(order, values)?;
        for (own, values) in likelihoods.iter_mut().zip(values.column_iter()) {
            for k in [0, 4] {
                own.log += self.1 * values[k];
                own.score[k] += self.1;
                own.counts[k] += self.1;
            }
        }
        Ok(likelihoods)
    }
}

/// The rank of each quantity's truth in one simulated study.
fn ranks(number: u64, error: f64) -> Vec<usize> {
    let (stream, (study, members, hierarchy)) =
        (&mut stream(1, 0, number), prepare((0..GROUPS).map(template).collect()));
    let truth = from_prior(&hierarchy, stream);
    let simulate = |g: usize| {
        let values = members.theta(g, truth.groups.column(g).as_slice()).unwrap();
        let (model, panel) = (&members.models[g], &study.groups()[g..=g]);
        let theta = model.theta(&values).unwrap().values;
        crate::sample::simulate_groups(model, panel, &theta, Observed::Waves, stream.random())
            .unwrap()
    };
    let (_, members, hierarchy) = prepare((0..GROUPS).flat_map(simulate).collect());

    let mut paths = Paths::new(&members, Observed::Waves, || stream.random()).unwrap();
    let run = Run::new();
    let mut groups = Planted(Local::new(&members, &mut paths, &run), error);
    let (mut sampler, truth) = (Sampler::new(&hierarchy, stream.random()), quantities(&truth));
    let mut ranks = vec![0; truth.len()];
    for draw in 1..=DRAWS {
        while sampler.sweeps < WARM_UP + draw * THINNING {
            sampler.sweep(&hierarchy, &mut groups).unwrap();
        }
        let values = quantities(&sampler.draw(&hierarchy, true)).into_iter().zip(&truth);
        ranks
            .iter_mut()
            .zip(values)
            .for_each(|(rank, (value, &truth))| *rank += usize::from(value < truth));
    }
    ranks
}

/// For each quantity, the p-value of a uniform rank, and the coverage of its central 92% interval.
fn calibrate(studies: u64, error: f64) -> Vec<(f64, f64)> {
    let ranks: Vec<_> = (0..studies).into_par_iter().map(|number| ranks(number, error)).collect();
    let test = |k: usize| {
        let (mut counts, expected) = ([0.0_f64; BINS], studies as f64 / BINS as f64);
        ranks.iter().for_each(|own| counts[own[k] * BINS / (DRAWS + 1)] += 1.0);
        let distance = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
        let covered = ranks.iter().filter(|own| (2..=DRAWS - 2).contains(&own[k])).count();
        (chi_squared_p(distance, BINS - 1), covered as f64 / studies as f64)
    };
    (0..ranks[0].len()).map(test).collect()
}

#[test]
#[ignore = "takes minutes"]
#[expect(clippy::print_stdout, reason = "the manual has its figures")]
fn ranks_are_uniform_unless_a_jacobian_is_dropped() {
    let least = |tests: &[(f64, f64)]| tests.iter().map(|own| own.0).fold(1.0, f64::min);
    let (sound, planted) = (calibrate(500, 0.0), calibrate(100, 1.0));
    println!("as it is: {sound:.3?}\nwith the error: {planted:.3?}, least {:e}", least(&planted));
    let bound = 0.01 / sound.len() as f64;
    assert!(least(&sound) > bound && least(&planted) < bound);
}
