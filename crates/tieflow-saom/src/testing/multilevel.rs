//! On three actors, a multilevel model has the posterior that the exact likelihood gives.

use tieflow_graph::{Actors, Behavior, Digraph, Network, Panel, TieValue};

use super::Texts;
use super::likelihood::of_waves;
use super::posterior::{check_marginal, half_t};
use crate::jobs::{ByGroup, Job, ResultSink, Threads, Workers};
use crate::{
    Function, Model, MultilevelFit, MultilevelSettings, Population, Prior, Run, RunError,
    Specification, Study, Trend,
};

type Ties = &'static [(usize, usize)];

const WAVES: [Ties; 4] = [
    &[(0, 1), (1, 0), (2, 0)],
    &[(0, 1), (1, 0), (1, 2), (2, 1)],
    &[(0, 2)],
    &[(0, 2), (2, 0), (1, 0)],
];

fn trio(waves: &[usize]) -> Panel {
    let mut panel = Panel::new(Actors::numbered(3));
    let wave = |&m: &usize| Digraph::from_ties(3, WAVES[m].iter().copied()).into();
    panel.networks.push(Network::new("x", waves.iter().map(wave).collect()));
    Panel { group: format!("{waves:?}"), ..panel }
}

fn two_way<const N: usize>(effects: [&str; N]) -> Specification {
    Specification::new().effects("x", effects).allow_only("x", false)
}

fn normal(mean: f64, sd: f64) -> Prior {
    Prior { mean: Some(mean), sd: Some(sd), ..Prior::default() }
}

fn fit(groups: &[Panel], specification: &Specification, population: &Population) -> MultilevelFit {
    let study = Study::new(groups.to_vec(), specification.clone()).unwrap();
    let settings = MultilevelSettings { ess: 3_000, ..Default::default() };
    let fit = study.multilevel(population, &settings, &Run::new()).unwrap();
    assert!(fit.converged, "{:?}", fit.failure);
    fit
}

/// The cubic through the four nearest of some values at whole numbers.
fn interpolate(values: &[f64], at: f64) -> f64 {
    let first = (at as usize).clamp(1, values.len() - 3) - 1;
    let basis = |k: usize| -> f64 {
        let others = (first..first + 4).filter(|&l| l != k);
        others.map(|l| (at - l as f64) / (k as f64 - l as f64)).product()
    };
    (first..first + 4).map(|k| values[k] * basis(k)).sum()
}

/// The free parameters of one group, by a grid of 4.5 prior standard deviations to each side.
fn check_alone(panel: Panel, specification: &Specification, priors: &[(&str, Prior)]) {
    const POINTS: usize = 13;
    let named = priors.iter().map(|&(name, prior)| (name.into(), prior));
    let population = Population { priors: named.collect(), ..Default::default() };
    let (model, groups) = (Model::new(&panel, specification).unwrap(), [panel]);
    let fit = fit(&groups, specification, &population);

    let z = |place: f64| 9.0 * place / (POINTS - 1) as f64 - 4.5;
    let value = |k: usize, place: f64| {
        let (mean, shift) = (priors[k].1.mean.unwrap(), priors[k].1.sd.unwrap() * z(place));
        if priors[k].0.contains("rate") { mean * shift.exp() } else { mean + shift }
    };
    let mut marginals = vec![[0.0; POINTS]; priors.len()];
    for cell in 0..POINTS.pow(priors.len() as u32) {
        let places = (0..priors.len()).map(|k| cell / POINTS.pow(k as u32) % POINTS);
        let mut free = places.clone().enumerate().map(|(k, place)| value(k, place as f64));
        let theta: Vec<_> =
            model.fixed.iter().map(|own| own.or_else(|| free.next()).unwrap()).collect();
        let prior: f64 = places.clone().map(|place| -0.5 * z(place as f64).powi(2)).sum();
        let weight = (of_waves(&model, &groups[0], &theta) + prior).exp();
        marginals.iter_mut().zip(places).for_each(|(marginal, place)| marginal[place] += weight);
    }
    for (k, (marginal, draws)) in marginals.iter().zip(fit.draws.values()).enumerate() {
        let places = (0..=100 * (POINTS - 1)).map(|step| step as f64 / 100.0);
        let logs = marginal.map(f64::ln);
        check_marginal(
            draws,
            places.map(|at| (value(k, at), interpolate(&logs, at).exp())).collect(),
        );
        assert!(fit.parameters[k].between_sd.is_none());
    }
}

#[test]
fn one_group_has_the_exact_posterior() {
    let priors = [
        ("rate, period 1", normal(1.5, 0.4)),
        ("density", normal(-0.5, 0.8)),
        ("recip", normal(0.3, 1.0)),
    ];
    let mut panel = trio(&[0, 1]);
    check_alone(panel.clone(), &two_way(["density", "recip"]), &priors);
    panel.networks[0].waves[0].set(2, 1, TieValue::Missing);
    panel.networks[0].waves[1].set(0, 1, TieValue::Missing);
    check_alone(panel, &two_way(["density", "recip = 0.7"]), &priors[..2]);
}

#[test]
fn a_behaviour_has_the_exact_posterior() {
    let mut panel = trio(&[0, 1]);
    let waves = [[1, 2, 1], [2, 1, 1]].map(|wave| wave.map(Some).into()).into();
    panel.behaviors.push(Behavior { name: "z".into(), waves });
    let specification = two_way(["density = -0.3", "simX(z) = 1.5"])
        .fixed_rate("x", 0, 1.0)
        .effects("z", ["linear = 0.2", "avSim(x)"]);
    let priors = [("z: rate, period 1", normal(1.5, 0.38)), ("avSim(x)", normal(1.0, 1.5))];
    check_alone(panel, &specification, &priors);
}

/// One parameter varies, and the others are fixed. `likelihood` is that of a group at a value, and
/// `own_scale` gives the mean and standard deviation that are reported.
fn check_population(
    fit: &MultilevelFit,
    [mean, sd, scale]: [f64; 3],
    likelihood: impl Fn(usize, f64) -> f64,
    own_scale: impl Fn(f64, f64) -> [f64; 2],
) {
    let table = |g| (0..=160).map(|k| likelihood(g, f64::from(k) / 8.0 - 10.0)).collect::<Vec<_>>();
    let tables: Vec<_> = (0..fit.groups.len()).map(table).collect();
    let (mut means, mut sds) = (Vec::new(), Vec::new());
    for cell in 0..6_000 {
        // The points of a lattice, which has no two alike in either direction.
        let z = 10.0 * (f64::from(cell) * 0.618_033_988_75).fract() - 5.0;
        let (centre, spread) = (mean + sd * z, (f64::from(cell) + 0.5) / 3_000.0);
        let of_group = |table: &Vec<f64>| -> f64 {
            let at =
                |u: f64| interpolate(table, (8.0 * (centre + spread * u + 10.0)).clamp(0.0, 160.0));
            (-10..=10).map(|u| f64::from(u) / 2.0).map(|u| (at(u) - 0.5 * u * u).exp()).sum()
        };
        let weight = (-0.5 * z * z).exp()
            * half_t(spread, scale)
            * tables.iter().map(of_group).product::<f64>();
        let [mean, sd] = own_scale(centre, spread);
        means.push((mean, weight));
        sds.push((sd, weight));
    }
    check_marginal(&fit.draws[0], means);
    check_marginal(&fit.draws[1], sds);
}

#[test]
fn an_effect_that_varies_has_the_exact_posterior() {
    // The second group has a wave more, and only makes ties in it.
    let groups = [trio(&[0, 1]), trio(&[1, 2, 3]), trio(&[3, 0])];
    let specification = two_way(["density", "recip = 0.7"]).fixed_rate("x", 0, 2.0);
    let prior = Prior { between_sd: Some(0.2), ..normal(-0.2, 0.7) };
    let tight = Prior { between_sd: Some(1e-6), ..normal(2.0, 1e-6) };
    let population = Population {
        varying: vec!["density".into()],
        priors: [("density".into(), prior), ("rate, period 2".into(), tight)].into(),
        ..Default::default()
    };
    let mut fit = fit(&groups, &specification, &population);
    assert_eq!(fit.groups.iter().map(|own| own.parameters.len()).collect::<Vec<_>>(), [1, 2, 1]);
    fit.draws.retain(|name, _| name.contains("density"));
    let periods: [&[[usize; 2]]; 3] = [&[[0, 1]], &[[1, 2], [2, 3]], &[[3, 0]]];
    let likelihood = |g: usize, density: f64| {
        let of_period = |panel: Panel| {
            of_waves(&Model::new(&panel, &specification).unwrap(), &panel, &[2.0, density, 0.7])
        };
        periods[g].iter().map(|waves| of_period(trio(waves))).sum()
    };
    check_population(&fit, [-0.2, 0.7, 0.2], likelihood, |mean, sd| [mean, sd]);
}

#[test]
fn a_rate_has_the_exact_posterior_though_a_group_does_not_change() {
    let groups = [trio(&[0, 1]), trio(&[2, 2]), trio(&[2, 3])];
    let specification = Specification::new().effects("x", ["density = -0.3", "recip = 0.7"]);
    let prior = Prior { between_sd: Some(0.25), ..normal(1.0, 0.4) };
    let population =
        Population { priors: [("rate, period 1".into(), prior)].into(), ..Default::default() };
    let fit = fit(&groups, &specification, &population);
    // One group that only makes ties is not held to that.
    assert!(fit.constraints.is_empty());
    let specification = specification.allow_only("x", false);
    let likelihood = |g: usize, log_rate: f64| {
        // The likelihood has levelled off at the highest rate that the generator takes.
        let theta = [log_rate.exp().min(9.9), -0.3, 0.7];
        of_waves(&Model::new(&groups[g], &specification).unwrap(), &groups[g], &theta)
    };
    check_population(&fit, [0.0, 0.4, 0.25], likelihood, |centre, sd| {
        let mean = (centre + 0.5 * sd * sd).exp();
        [mean, mean * (sd * sd).exp_m1().sqrt()]
    });
}

#[test]
fn groups_are_centred_alike_and_one_group_as_ever() {
    let groups =
        [1, 2].map(|seed| super::random_panel(6 + 3 * seed as usize, 0.2 * seed as f64, seed));
    let mut groups = groups.to_vec();
    groups[1].behaviors[0].waves.iter_mut().flatten().for_each(|z| *z = z.map(|z| z + 2));
    let specification =
        Specification::new().effects("x", ["X(w)"]).listed("z", Function::Rate, ["outRate(x)"]);
    let constants = |model: &Model| {
        let data = &model.groups[0].data;
        let scales = data.columns.iter().map(|own| own.scale);
        let scales = scales.flat_map(|own| [own.mean, own.lowest, own.range, own.mean_similarity]);
        let mean = |panel: &Panel| {
            panel.dyadic[0].periods[0].to_array()[[0, 1]]
                - data.periods[0].start.dyadic[0].to_array()[[0, 1]]
        };
        let own = groups.iter().find(|panel| panel.actors.len() == data.actors).unwrap();
        scales.chain([data.centring[0].outdegree, mean(own)]).collect::<Vec<_>>()
    };
    let each = |groups: &[Panel]| {
        Model::new(groups, &specification).unwrap().of_each_group(groups, &specification).unwrap()
    };
    let are_equal = |a: &Model, b: &Model| {
        constants(a).iter().zip(constants(b)).all(|(a, b)| (a - b).abs() < 1e-12)
    };
    let (both, apart) = (each(&groups), Model::new(&groups[0], &specification).unwrap());
    assert!(are_equal(&both[0], &both[1]) && !are_equal(&both[0], &apart));
    assert_eq!(constants(&both[0])[1..3], [1.0, 5.0]);
    assert!(are_equal(&each(&groups[..1])[0], &apart));
}

#[test]
fn a_period_is_one_way_if_it_is_so_in_every_group() {
    let groups = [trio(&[2, 3, 1]), trio(&[2, 2, 3])];
    let specification = Specification::new().effects("x", ["density"]);
    let models =
        Model::new(&groups, &specification).unwrap().of_each_group(&groups, &specification);
    for model in models.unwrap() {
        let trends = model.periods().map(|period| period.networks[0].restrictions.trend);
        assert_eq!(trends.collect::<Vec<_>>(), [Trend::UpOnly, Trend::Both]);
    }
}

/// Many workers, who count their jobs.
struct Wide(std::sync::atomic::AtomicUsize);

impl Workers for Wide {
    fn width(&self) -> Result<usize, RunError> {
        Ok(5)
    }

    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError> {
        self.0.fetch_add(jobs.len(), std::sync::atomic::Ordering::Relaxed);
        Threads.perform(jobs, sink)
    }
}

#[test]
fn the_result_is_the_same_when_workers_take_groups() {
    let groups = (0..7).map(|g| trio(&[g % 4, (g + 1) % 4, (g + 3) % 4][..2 + g % 2]));
    let study = Study::new(groups, two_way(["density", "recip"])).unwrap();
    let population = Population { varying: vec!["density".into()], ..Default::default() };
    let json = |workers| {
        let settings = MultilevelSettings { chains: Some(2), max_sweeps: 200, workers, ess: 400 };
        serde_json::to_string(&study.multilevel(&population, &settings, &Run::new()).unwrap())
            .unwrap()
    };
    let wide = Wide(0.into());
    let by_group = ByGroup { workers: &wide, least_ministeps: 0 };
    assert_eq!(json(None), json(Some(&by_group)));
    assert!(wide.0.into_inner() > 2 * 200);
}
