//! On three actors, the chains and the estimates agree with the exact likelihood.

use std::cell::RefCell;

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow_graph::{
    Actors, Changed, Covariate, Digraph, Network, Panel, Spell, TieValue, TimedChange,
};
use tieflow_stats::{Monitor, Progress, Stream, central_moment, mean, stream};

use super::exact::{networks, tiny_panel};
use super::generator::Generator;
use super::{BACKENDS, RULES, Texts, add_networks, random_panel, set_backend};
use crate::estimate::likelihood::{Chains, ScoreDraws};
use crate::paths::{GroupSampler, Observed, PathError, audit, audit_sparse_rows, record_width};
use crate::sample::{DrawPaths, DrawRange, Draws, RunError};
use crate::state::State;
use crate::{AbsentActors, Activity, Function, Method, Model, Run, Specification, Study, TieRule};

/// A state's weight in a wave: zero unless it has the observed values of those who are present, and
/// else the prior of the missing ones, if that is asked for.
fn weight(model: &Model, panel: &Panel, wave: usize, state: &State, prior: bool) -> f64 {
    let share = |count: usize| if prior { count as f64 + 0.5 } else { 1.0 };
    let is_absent = |actor: usize| state.absent.contains(&actor);
    let mut weight = 1.0;
    for (x, (network, ties)) in panel.networks.iter().zip(&state.networks).enumerate() {
        let is_undirected = model.variables[x].tie_rule.is_some();
        let pairs = (0..ties.actor_count())
            .flat_map(|i| (0..ties.alter_count()).map(move |j| (i, j)))
            .filter(|&(i, j)| if is_undirected { i < j } else { i != j || ties.is_two_mode() });
        let seen = |(i, j)| network.waves[wave].get(i, j);
        for (i, j) in pairs.clone().filter(|&(i, j)| !is_absent(i) && !is_absent(j)) {
            let value = TieValue::Observed(ties.has_tie(i, j));
            weight *= match (network.waves[0].get(i, j), seen((i, j))) {
                (TieValue::Structural(_), _) | (_, TieValue::Structural(_)) => 1.0,
                (_, TieValue::Missing) => {
                    share(pairs.clone().filter(|&p| seen(p) == value).count())
                }
                (_, observed) => f64::from(observed == value),
            };
        }
    }
    for (z, behavior) in panel.behaviors.iter().enumerate() {
        let scores = &behavior.waves[wave];
        for (actor, seen) in scores.iter().enumerate().filter(|&(i, _)| prior || !is_absent(i)) {
            let score = Some(state.score(z, actor));
            let count = scores.iter().filter(|&&other| other == score).count();
            weight *= if seen.is_none() { share(count) } else { f64::from(*seen == score) };
        }
    }
    weight
}

/// Each state's weight at the start. With joiners or leavers, the start must be complete.
fn starts(model: &Model, panel: &Panel, generator: &Generator) -> Vec<f64> {
    match panel.spells.is_empty() {
        true => generator.states.iter().map(|state| weight(model, panel, 0, state, true)).collect(),
        false => generator.start(),
    }
}

/// The log likelihood of one period, by the matrix exponential.
pub(super) fn of_waves(model: &Model, panel: &Panel, theta: &[f64]) -> f64 {
    let generator = Generator::new(model, theta);
    let ends = generator.through_period(starts(model, panel, &generator)).into_iter();
    let fits = generator.states.iter().map(|state| weight(model, panel, 1, state, false));
    ends.zip(fits).map(|(p, fits)| p * fits).sum::<f64>().ln()
}

/// The log likelihood of one period's timed changes, from the intensities between states.
fn of_changes(model: &Model, panel: &Panel, theta: &[f64]) -> f64 {
    let (generator, period) = (Generator::new(model, theta), model.groups[0].period(0));
    let from_start = |start: &State| {
        let (mut state, mut now, mut log) = (start.clone(), 0.0, 0.0);
        let mut coming = period.composition_changes.iter().peekable();
        for change in panel.changes.iter().flatten().map(Some).chain([None]) {
            let time = change.map_or(1.0, |change| change.time - 1.0);
            while let Some(&next) = coming.next_if(|next| next.time < time) {
                log -= (next.time - std::mem::replace(&mut now, next.time))
                    * generator.intensity(&state, None);
                state.change_composition(next, &period.start);
            }
            log -= (time - std::mem::replace(&mut now, time)) * generator.intensity(&state, None);
            let (Some(&TimedChange { actor, value, .. }), before) = (change, state.clone()) else {
                break;
            };
            match value {
                Changed::Tie { network, alter, present } => {
                    state.networks[network].set(actor, alter, present)
                }
                Changed::Score { behavior, score } => {
                    let scale = model.groups[0].data.scale(behavior);
                    state.attributes[behavior].values[actor] =
                        scale.value(scale.level(f64::from(score) - scale.mean));
                }
            }
            log += generator.intensity(&before, Some(&state)).ln();
        }
        log.exp()
    };
    let starts = generator.states.iter().zip(starts(model, panel, &generator));
    starts
        .filter(|start| start.1 > 0.0)
        .map(|(start, prior)| prior * from_start(start))
        .sum::<f64>()
        .ln()
}

/// The gradient and minus the Hessian, by differences, with basic rates as logarithms.
fn differentiate(
    model: &Model,
    theta: &[f64],
    log_likelihood: impl Fn(&[f64]) -> f64,
) -> (DVector<f64>, DMatrix<f64>) {
    const STEP: f64 = 1e-3;
    let at = |shifts: &[(usize, f64)]| {
        let mut theta = theta.to_vec();
        for &(k, shift) in shifts {
            theta[k] =
                if model.is_basic_rate(k) { theta[k] * shift.exp() } else { theta[k] + shift };
        }
        log_likelihood(&theta)
    };
    let (size, centre) = (theta.len(), at(&[]));
    let sides: Vec<_> = (0..size).map(|k| [STEP, -STEP].map(|shift| at(&[(k, shift)]))).collect();
    let mut information = DMatrix::zeros(size, size);
    for (k, l) in (0..size).flat_map(|k| (0..=k).map(move |l| (k, l))) {
        let cross = at(&[(k, STEP), (l, STEP)]) - sides[k][0] - sides[l][0] + centre;
        (information[(k, l)], information[(l, k)]) = (-cross / STEP / STEP, -cross / STEP / STEP);
    }
    (DVector::from_fn(size, |k, _| (sides[k][0] - sides[k][1]) / (2.0 * STEP)), information)
}

fn side_by_side(score: &DVector<f64>, information: DMatrix<f64>) -> DMatrix<f64> {
    let mut both = information.insert_column(0, 0.0);
    both.set_column(0, score);
    both
}

/// Each first and second derivative is within 5 of its Monte Carlo errors, which are small.
fn check_derivatives(panel: &Panel, specification: &Specification, theta: &[f64]) {
    let model = Model::new(panel, specification).unwrap();
    let observed = if panel.changes.is_some() { Observed::Changes } else { Observed::Waves };
    let exact = if panel.changes.is_some() { of_changes } else { of_waves };
    let (score, information) = differentiate(&model, theta, |theta| exact(&model, panel, theta));
    let exact = side_by_side(&score, information);

    let mut chains = Chains::new(&model, &model, observed, 1).unwrap();
    chains.extend(theta, 1000, Activity::Checking, &()).unwrap();
    let (free, count): (Vec<_>, _) = ((0..theta.len()).collect(), chains.count() as f64);
    let of = |chain: Option<usize>| {
        let found = chains.derivatives(&free, &|other| chain.is_none_or(|chain| chain == other));
        side_by_side(&found.score, found.complete - found.missing)
    };
    let drawn = of(None);
    let squares = (0..chains.count()).map(|chain| (of(Some(chain)) - &drawn).map(|d| d * d));
    let errors = squares.sum::<DMatrix<f64>>().map(|sum| (sum / count / (count - 1.0)).sqrt());
    assert!(errors.column(0).max() < 0.05, "the test has no power: {errors}");
    let excess = (&drawn - &exact).abs() - 5.0 * errors;
    assert!(excess.max() < 5e-3, "{drawn} for {exact}");
}

fn coevolution() -> Specification {
    Specification::default()
        .effects("x", ["density", "transTrip", "simX(z)"])
        .effects("z", ["linear", "avAlt(x)"])
}

const THETA: [f64; 7] = [2.5, -0.4, 0.6, 1.1, 1.6, 0.2, 0.7];

/// Three actors, whose behaviour has three levels and goes both ways.
fn trio() -> Panel {
    let mut panel = tiny_panel(3, 1);
    panel.behaviors[0].waves =
        vec![vec![Some(1), Some(3), Some(2)], vec![Some(3), Some(2), Some(2)]];
    panel
}

#[test]
fn a_network_and_a_behaviour() {
    check_derivatives(&trio(), &coevolution(), &THETA);
}

#[test]
fn an_absorbing_boundary() {
    check_derivatives(&trio(), &coevolution().boundary("z", crate::Boundary::Absorbing), &THETA);
}

#[test]
fn a_behaviour_whose_opportunities_are_too_rare_to_occur() {
    let mut panel = trio();
    panel.behaviors[0].waves[1] = panel.behaviors[0].waves[0].clone();
    let specification = Specification::default()
        .effects("x", ["density", "recip"])
        .fixed_rate("z", 0, 1e-8)
        .listed("z", Function::Rate, ["outRate(x)"]);
    check_derivatives(&panel, &specification, &[2.5, -0.4, 0.6, 1e-8, 1.0]);
}

#[test]
fn missing_and_structural_values() {
    let mut panel = trio();
    let waves = &mut panel.networks[0].waves;
    for (wave, i, j) in [(0, 0, 2), (1, 0, 2), (0, 2, 0), (1, 1, 2)] {
        waves[wave].set(i, j, TieValue::Missing);
    }
    waves[1].set(2, 0, TieValue::Observed(true));
    waves[0].set(2, 1, TieValue::Structural(true));
    panel.behaviors[0].waves[0][2] = None;
    check_derivatives(&panel, &coevolution(), &THETA);

    panel.behaviors[0].waves[1][2] = None;
    panel.networks[0].waves[1].set(2, 0, TieValue::Structural(false));
    check_derivatives(&panel, &coevolution(), &THETA);
}

#[test]
fn rate_effects_endowment_and_a_behaviour_that_only_rises() {
    let mut panel = trio();
    panel.behaviors[0].waves = vec![vec![Some(1), Some(1), Some(1)], vec![Some(2), Some(1), None]];
    let specification = Specification::default()
        .listed("x", Function::Rate, ["outRate"])
        .effects("x", ["density", "inPop"])
        .listed("x", Function::Endowment, ["recip"])
        .listed("z", Function::Rate, ["avExposure(x)", "RateX(v)"]);
    check_derivatives(&panel, &specification, &[1.5, 0.4, -0.5, 0.3, 0.9, 1.2, 0.6, -0.4]);
}

#[test]
fn a_directed_and_a_two_mode_network() {
    let specification =
        Specification::default().effects("x", ["from(m)"]).effects("m", ["density", "to(x)"]);
    let mut panel = networks(&["x", "m"], 3, 2);
    panel.networks[0].waves[0].set(0, 2, TieValue::Structural(true));
    (0..2).for_each(|j| panel.networks[0].waves[0].set(2, j, TieValue::Structural(j == 0)));
    check_derivatives(&panel, &specification, &[1.5, 0.8, 1.2, -0.3, 0.9]);
}

/// A network's two waves among some actors.
fn network(
    name: &str,
    actors: usize,
    waves: [&[(usize, usize)]; 2],
    is_undirected: bool,
) -> Network {
    let wave = |ties: &[(usize, usize)]| {
        let returned = ties.iter().filter(|_| is_undirected).map(|&(i, j)| (j, i));
        Digraph::from_ties(actors, ties.iter().copied().chain(returned)).into()
    };
    Network::new(name, waves.map(wave).into())
}

fn with_networks(actors: usize, networks: Vec<Network>) -> Panel {
    Panel { networks, ..tiny_panel(actors, 0) }
}

#[test]
fn every_tie_rule_with_a_missing_tie_and_a_degree_that_sets_the_rate() {
    let mut e = network("e", 4, [&[(0, 1), (1, 2)], &[(0, 1), (2, 3), (0, 2)]], true);
    for (wave, i, j) in [(0, 0, 3), (0, 3, 0), (1, 1, 3), (1, 3, 1)] {
        e.waves[wave].set(i, j, TieValue::Missing);
    }
    let panel = with_networks(4, vec![e]);
    for rule in RULES {
        let specification = Specification::default()
            .tie_rule("e", rule)
            .listed("e", Function::Rate, ["outRate"])
            .effects("e", ["density", "transTriads", "inPop", "egoX(v)"]);
        let rate = if rule.is_pairwise() { 0.6 } else { 1.3 };
        check_derivatives(&panel, &specification, &[rate, 0.1, -0.3, 0.6, -0.2, 0.5]);
    }
}

#[test]
fn a_most_degree_that_the_waves_reach() {
    let waves: [&[_]; 2] = [&[(0, 1), (1, 2), (2, 3)], &[(0, 2), (1, 2), (1, 3)]];
    let effects = Specification::default().effects("x", ["density", "inPop"]);
    let mut directed = network("x", 4, waves, false);
    directed.waves[1].set(1, 3, TieValue::Observed(false));
    directed.waves[0].set(0, 3, TieValue::Missing);
    directed.waves[1].set(2, 3, TieValue::Missing);
    directed.waves[1].set(2, 0, TieValue::Observed(true));
    let specification = effects.clone().max_degree("x", 1);
    check_derivatives(&with_networks(4, vec![directed]), &specification, &[2.5, 0.3, 0.4]);
    let panel = with_networks(4, vec![network("x", 4, waves, true)]);
    let specification = effects.tie_rule("x", TieRule::Forcing).max_degree("x", 2);
    check_derivatives(&panel, &specification, &[2.0, 0.2, 0.2]);
}

#[test]
fn nested_and_disjoint_networks() {
    let x = network("x", 3, [&[(0, 1), (1, 2)], &[(1, 0), (1, 2)]], false);
    let nesting: [&[_]; 2] = [&[(0, 1), (1, 2), (2, 0)], &[(1, 0), (1, 2), (0, 2)]];
    let specification = Specification::default()
        .effects("x", ["density", "crprodRecip(f)"])
        .effects("f", ["density"]);
    for waves in [nesting, [&[(1, 0), (2, 0)], &[(0, 1), (2, 0)]]] {
        let panel = with_networks(3, vec![x.clone(), network("f", 3, waves, false)]);
        assert_eq!(Model::new(&panel, &specification).unwrap().notes().len(), 1);
        check_derivatives(&panel, &specification, &[1.5, -0.2, 0.8, 1.8, 0.1]);
    }
    // Two networks that are always the same cannot change one tie at a time.
    let twins = with_networks(3, vec![x.clone(), Network { name: "f".into(), ..x }]);
    let model = Model::new(&twins, &specification).unwrap();
    let chain = GroupSampler::new(&model, 0, Observed::Waves).chain(0, 1, None);
    assert!(matches!(chain, Err(PathError::NoPath { .. })));
}

#[test]
fn a_joiner_and_a_leaver() {
    let mut panel = trio();
    panel.networks[0] = network("x", 3, [&[(0, 1), (2, 0), (1, 0)], &[(2, 0), (0, 2)]], false);
    panel.behaviors[0].waves[1][2] = Some(1);
    panel.spells =
        vec![Spell { actor: 2, from: 1.3, to: 2.0 }, Spell { actor: 1, from: 1.0, to: 1.7 }];
    let of_ties = Specification::default().allow_only("x", false).effects("x", ["inPop"]);
    check_derivatives(&panel, &of_ties.clone().effects("z", ["avAlt(x)"]), &[2.5, -0.4, 1.6, 0.7]);
    panel.behaviors.clear();
    panel.networks[0].waves[0].set(0, 2, TieValue::Observed(true));
    let of_ties = of_ties.listed("x", Function::Rate, ["inRate"]).effects("x", ["transTrip"]);
    for part in [AbsentActors::Removed, AbsentActors::Passive] {
        check_derivatives(&panel, &of_ties.clone().absent_actors(part), &[2.5, 0.2, -0.4, 0.6]);
    }
}

/// Actor 0 makes and breaks a tie, and two scores move.
fn logged(mut panel: Panel) -> Panel {
    let tie = |alter, present| Changed::Tie { network: 0, alter, present };
    let score = |score| Changed::Score { behavior: 0, score };
    let log =
        [(0, tie(1, false)), (1, score(2)), (2, tie(0, true)), (0, score(2)), (0, tie(1, true))];
    let timed = |(k, (actor, value))| TimedChange { time: 1.1 + 0.17 * k as f64, actor, value };
    panel.changes = Some(log.into_iter().enumerate().map(timed).collect());
    panel.networks[0] = network("x", 3, [&[(0, 1), (1, 0)], &[(0, 1), (1, 0), (2, 0)]], false);
    panel.behaviors[0].waves = vec![vec![Some(1), Some(3), Some(2)], vec![Some(2); 3]];
    panel
}

#[test]
fn timed_changes_with_missing_values_or_a_joiner() {
    let specification = Specification::default().effects("x", ["recip"]).effects("z", ["avAlt(x)"]);
    let theta = [2.5, 0.9, 1.6, 0.7];
    let mut panel = logged(trio());
    for wave in 0..2 {
        panel.networks[0].waves[wave].set(1, 2, TieValue::Missing);
        panel.behaviors[0].waves[wave][2] = None;
    }
    panel.behaviors[0].waves[0][0] = None;
    panel.behaviors[0].waves[1][0] = Some(1);
    let fall = Changed::Score { behavior: 0, score: 1 };
    panel.changes.as_mut().unwrap().push(TimedChange { time: 1.9, actor: 0, value: fall });
    check_derivatives(&panel, &specification, &theta);

    let mut panel = logged(trio());
    panel.spells = vec![Spell { actor: 2, from: 1.4, to: 2.0 }];
    check_derivatives(&panel, &specification, &theta);
    panel.spells[0].from = 1.5;
    let study = Study::new([panel], coevolution()).unwrap();
    assert!(
        matches!(study.path_sampler(0, &Run::new()), Err(error) if error.to_string().contains("absent"))
    );
}

#[test]
fn a_missing_tie_that_the_log_changes_is_known() {
    let (complete, mut holed) = (logged(trio()), logged(trio()));
    for (wave, i, j) in [(0, 0, 1), (1, 0, 1), (0, 2, 0), (0, 1, 0), (1, 1, 2)] {
        holed.networks[0].waves[wave].set(i, j, TieValue::Missing);
    }
    holed.behaviors[0].waves[0][2] = None;
    let [complete, holed] = [complete, holed].map(|panel| {
        let model = Model::new(&panel, &coevolution()).unwrap();
        let mut chains = Chains::new(&model, &model, Observed::Changes, 1).unwrap();
        chains.extend(&THETA, 3, Activity::Checking, &()).unwrap();
        chains.derivatives(&[0, 1, 2, 3, 4, 5, 6], &|_| true).score
    });
    assert_eq!(complete, holed);
}

/// Chains of a value that is normal, with the second parameter for its mean and a variance of one,
/// and with an autocorrelation of a half. That parameter's score is the value less thrice itself.
/// Its control variates are the draw's innovation, and that of an event too rare to occur.
struct Autoregression {
    model: Model,
    state: RefCell<(Vec<f64>, Stream)>,
}

impl DrawPaths for Autoregression {
    fn draw_paths(
        &self,
        ranges: Vec<DrawRange>,
        _: Progress<Activity>,
        _: &dyn Monitor<Activity>,
    ) -> Result<Vec<Draws>, RunError> {
        let ((values, stream), slots) = (&mut *self.state.borrow_mut(), self.model.slot_count());
        values.resize(ranges.len(), 0.0);
        let draws = |(range, value): (DrawRange, &mut f64)| {
            let (theta, width) = (range.values[1], record_width(&self.model));
            let mut records = vec![0.0; (range.burn_in + range.count) * width];
            for record in records.chunks_mut(width) {
                record[slots] = stream.sample(StandardNormal);
                *value = 0.5 * (*value + theta) + 0.75_f64.sqrt() * record[slots];
                record[slots + 1] = -1e-9 * (*value - theta).exp();
                record[1] = *value - 3.0 * theta;
            }
            let records = records.split_off(range.burn_in * width);
            Draws { chain: range.chain, records, information: vec![3.0; slots * slots] }
        };
        Ok(ranges.into_iter().zip(values).map(draws).collect())
    }
}

#[test]
fn a_batch_of_rounds_has_the_derivatives_of_its_centre() {
    let model = Model::new(&trio(), &coevolution()).unwrap();
    let source = Autoregression { model, state: (Vec::new(), stream(1, 0, 0)).into() };
    let batch = |_| {
        let mut chains = Chains::new(&source.model, &source, Observed::Waves, 1).unwrap();
        for (theta, draws) in [(0.0, 16), (3.0, 64)] {
            chains
                .extend(&[1.0, theta, 0.0, 0.0, 1.0, 0.0, 0.0], draws, Activity::Checking, &())
                .unwrap();
        }
        source.state.borrow_mut().0.clear();
        let found = chains.derivatives(&[1], &|_| true);
        assert_eq!(found.complete[0], 3.0);
        (found.score[0], found.missing[0])
    };
    let (scores, variances): (Vec<_>, Vec<_>) = (0..100).map(batch).unzip();
    // The centre is 2.25. Uncorrected, the mean would lag by 3 / 64, and its variance be 3 / 2048.
    let (spread, error) = (central_moment(&scores, 2), mean(scores).unwrap() + 4.5);
    assert!(error.abs() < 0.015 && spread < 1.5 / 2048.0, "{error} and {spread}");
    // The lag adds 3 / 64 to the variance, where the rounds' own means would add 6.75.
    assert!((mean(variances).unwrap() - 1.047).abs() < 0.02);
}

/// The estimate is within a tenth of a standard error of the maximum, and has its errors.
fn check_maximum(study: &Study, method: Method, log_likelihood: impl Fn(&[f64]) -> f64) {
    let (model, fit) = (study.model(), study.fit(method, &Run::new()).unwrap());
    assert!(fit.has_converged(), "{:?}", fit.failure);
    let theta: Vec<_> = fit.parameters.iter().map(|e| e.estimate).collect();
    let (score, information) = differentiate(model, &theta, log_likelihood);
    let covariance = information.try_inverse().unwrap();
    let step = &covariance * score;
    for (k, estimate) in fit.parameters.iter().enumerate() {
        let (se, name) = (covariance[(k, k)].sqrt(), &estimate.parameter);
        assert!(step[k].abs() < 0.1 * se, "{name} is {} from the maximum", step[k]);
        let se = if model.is_basic_rate(k) { se * theta[k] } else { se };
        assert!((estimate.se.unwrap() / se).ln().abs() < 0.15, "standard error of {name}");
    }
}

#[test]
fn the_estimate_from_waves_is_the_exact_maximum() {
    // One period of three actors hardly ever has a finite maximum, so here are six.
    let ties: [&[(usize, usize)]; 7] = [
        &[(0, 1), (1, 0), (1, 2)],
        &[(0, 1), (1, 0), (2, 0)],
        &[(0, 1), (0, 2), (2, 0)],
        &[(0, 1), (2, 1), (2, 0)],
        &[(1, 2), (2, 1), (2, 0)],
        &[(1, 2), (2, 1), (1, 0)],
        &[(0, 1), (1, 2), (1, 0)],
    ];
    let panel = |waves: &[&[(usize, usize)]]| {
        let waves = waves.iter().map(|ties| Digraph::from_ties(3, ties.iter().copied()).into());
        Panel {
            networks: vec![Network::new("x", waves.collect())],
            ..Panel::new(Actors::numbered(3))
        }
    };
    let specification = Specification::default().effects("x", ["density", "recip"]);
    let log_likelihood = |theta: &[f64]| {
        let periods = ties.windows(2).map(panel).zip(theta).map(|(period, &rate)| {
            let model = Model::new(&period, &specification).unwrap();
            of_waves(&model, &period, &[rate, theta[6], theta[7]])
        });
        periods.sum()
    };
    let study = Study::new([panel(&ties)], specification.clone()).unwrap();
    check_maximum(&study, Method::Likelihood, log_likelihood);
}

#[test]
fn the_estimate_from_changes_is_the_exact_maximum() {
    let theta = [30.0, -0.4, 0.6, 1.1, 25.0, 0.2, 0.7];
    let template = Study::new([trio()], coevolution()).unwrap();
    let panels =
        template.simulate_panels(&template.theta(&theta).unwrap(), Observed::Changes, &Run::new());
    let study = Study::new(panels.unwrap(), coevolution()).unwrap();
    check_maximum(&study, Method::Continuous, |theta| {
        of_changes(study.model(), &study.groups()[0], theta)
    });
}

#[test]
fn the_kept_probabilities_follow_every_proposal() {
    let mut panel = random_panel(20, 0.12, 1);
    add_networks(&mut panel, 5, 0.12, 1);
    panel.networks[0].waves[0].set(2, 3, TieValue::Missing);
    panel.networks[0].waves[1].set(4, 3, TieValue::Missing);
    panel.networks[0].waves[0].set(5, 6, TieValue::Structural(true));
    panel.behaviors[0].waves[0][7] = None;
    let local =
        ["recip", "transRecTrip", "cycle3", "gwespFF", "outAct", "inAct", "egoX(z)", "X(w)"];
    let specification = coevolution()
        .tie_rule("e", TieRule::Forcing)
        .effects("e", ["density", "gwesp", "simX(z)"])
        .effects("m", ["density", "to(x)"])
        .effects("x", local)
        .listed("x", Function::Endowment, ["transTrip"]);
    let global = specification
        .clone()
        .effects("x", ["inPopSqrt", "outPop"])
        .effects("e", ["inPop", "degPlus"]);
    let spell = |actor, from, to| Spell { actor, from, to };
    let spells =
        vec![spell(0, 1.3, 3.0), spell(1, 1.0, 1.6), spell(8, 1.0, 1.2), spell(8, 1.7, 3.0)];
    for (specification, spells) in
        [&specification, &global].into_iter().flat_map(|own| [(own, vec![]), (own, spells.clone())])
    {
        let mut model = Model::new(&Panel { spells, ..panel.clone() }, specification).unwrap();
        let value = |k| if model.is_basic_rate(k) { 3.0 } else { 0.3 - 0.1 * (k % 6) as f64 };
        let theta: Vec<_> = (0..model.parameters().len()).map(value).collect();
        for (backend, has_tables) in BACKENDS.into_iter().zip([true, false, false]) {
            set_backend(&mut model, backend);
            assert!(audit(&model, &theta, has_tables).unwrap() > 1_000);
        }
    }
}

/// Most alters are far from each actor, but a tie to actor 9 brings half of them near. Some ties are
/// missing or structural, and the covariate `o` marks actor 11.
fn thin_panel(actors: usize) -> Panel {
    let mut panel = random_panel(actors, 1.5 / actors as f64, 1);
    let mut others = panel.clone();
    add_networks(&mut others, 5, 1.0 / actors as f64, 1);
    panel.networks = others.networks.into_iter().filter(|own| own.nodes.is_none()).collect();
    let waves = &mut panel.networks[0].waves;
    for wave in waves.iter_mut() {
        (10..actors).step_by(2).for_each(|alter| wave.set(9, alter, TieValue::Observed(true)));
        wave.set(5, 6, TieValue::Structural(true));
        (12..20).for_each(|alter| wave.set(5, alter, TieValue::Structural(false)));
    }
    for actor in 20..30 {
        waves[actor % 2].set(actor, 9, TieValue::Observed(true));
    }
    waves[0].set(2, 3, TieValue::Missing);
    waves[1].set(4, 3, TieValue::Missing);
    panel.behaviors[0].waves[0][7] = None;
    let marks = (0..actors).map(|actor| Some(f64::from(actor == 11))).collect();
    panel.covariates.push(Covariate::new("o", vec![marks]));
    panel
}

fn joiner_and_leaver() -> Vec<Spell> {
    vec![Spell { actor: 0, from: 1.3, to: 3.0 }, Spell { actor: 1, from: 1.0, to: 1.6 }]
}

/// Small values, but for `altX(o)`. That makes one weight so great that a sum with it has no digits
/// of the others.
fn thin_theta(model: &Model) -> Vec<f64> {
    let value = |(k, parameter): (usize, &crate::Parameter)| match parameter.to_string() {
        _ if model.is_basic_rate(k) => 3.0,
        name if name.contains("altX(o)") => 36.0,
        name if name.contains("density") => -1.5,
        _ => 0.25 - 0.1 * (k % 6) as f64,
    };
    model.parameters().iter().enumerate().map(value).collect()
}

#[test]
fn sparse_rows_have_the_probabilities_of_the_simulator() {
    let local = Specification::default()
        .effects("x", ["density", "recip", "transTrip", "cycle3", "outAct", "inAct", "sameX(v)"]);
    let keyed = local
        .clone()
        .effects("x", ["inPopSqrt", "outPop", "simX(z)", "egoX(y)", "X(w)"])
        .effects("z", ["linear", "avAlt(x)"])
        .effects("y", ["linear"]);
    let undirected = Specification::default()
        .tie_rule("e", TieRule::Forcing)
        .effects("e", ["density", "gwesp", "inPop", "degPlus", "simX(u)"]);
    let extreme = local.clone().effects("x", ["altX(o)"]);
    let extreme_keyed = extreme.clone().effects("x", ["inPop"]);
    let cases =
        [("x", local), ("x", keyed), ("e", undirected), ("x", extreme), ("x", extreme_keyed)];
    for (k, (name, specification)) in cases.iter().enumerate() {
        for spells in [vec![], joiner_and_leaver()] {
            let mut panel = Panel { spells, ..thin_panel(70) };
            panel.networks.retain(|network| network.name == *name);
            let model = Model::new(&panel, specification).unwrap();
            let compared = audit_sparse_rows(&model, &thin_theta(&model));
            assert!(matches!(compared, Ok(1_000..)), "model {k}: {compared:?}");
        }
    }
}

#[test]
fn merging_the_far_alters_of_a_profile_keeps_the_likelihood() {
    let mut panel = Panel { spells: joiner_and_leaver(), ..thin_panel(260) };
    // Two disjoint networks rule out some of each other's options.
    for wave in 0..3 {
        let ties: Vec<_> = panel.networks[0].waves[wave].ties().ties().collect();
        let other = &mut panel.networks[1].waves[wave];
        ties.into_iter().for_each(|(i, j)| other.set(i, j, TieValue::Observed(false)));
    }
    let effects = ["density", "recip", "transTies", "outAct", "inAct", "egoX(z)", "simX(v)"];
    let merged = Specification::default()
        .tie_rule("e", TieRule::Confirmation)
        .effects("e", ["density"])
        .effects("f", ["density"])
        .effects("x", effects);
    // With a dyadic covariate, each alter has a profile of its own.
    let plain = merged.clone().effects("x", ["X(w)"]).effects("e", ["X(w)"]).effects("f", ["X(w)"]);
    let [merged, plain] = [merged, plain].map(|own| Model::new(&panel, &own).unwrap());
    assert!(!merged.groups[0].period(0).networks[0].restrictions.exclusions.is_empty());
    let values = |model: &Model, slots: &[usize]| {
        let mut values = vec![0.0; model.slot_count()];
        let theta = thin_theta(&merged);
        slots.iter().zip(merged.slot_parameters(0)).for_each(|(&slot, k)| values[slot] = theta[k]);
        values
    };
    let slots = [&merged, &plain].map(|model| {
        let is_shared =
            |own: &(usize, usize)| merged.parameters().contains(&model.parameters()[own.1]);
        let all = model.slot_parameters(0).into_iter().enumerate();
        all.filter(is_shared).map(|own| own.0).collect::<Vec<_>>()
    });
    let mut sampler = GroupSampler::new(&merged, 0, Observed::Waves);
    let mut chain = sampler.chain(0, 1, None).unwrap();
    sampler.sweep(&mut chain, &values(&merged, &slots[0]));
    let [(size, found), (plain_size, expected)] =
        [(&merged, &slots[0]), (&plain, &slots[1])].map(|(model, slots)| {
            let data = GroupSampler::new(model, 0, Observed::Waves).complete_data(&chain);
            let all = data.expand(&values(model, slots), true);
            let information = all.information.select_rows(slots).select_columns(slots);
            let derivatives = side_by_side(&all.score.select_rows(slots), information);
            (data.size(), derivatives.insert_column(0, all.log_likelihood))
        });
    assert!(4 * size < plain_size, "{size} of {plain_size} statistics");
    // The logarithm of a number of alters is kept in `f32`.
    let error = found.zip_map(&expected, |a, b| (a - b).abs() / (1.0 + b.abs()));
    assert!(error.iter().all(|&own| own < 1e-4), "{found} for {expected}");
}
