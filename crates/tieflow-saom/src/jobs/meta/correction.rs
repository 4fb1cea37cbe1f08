//! The means of the groups' parameters, without the bias of small groups.
//!
//! A group's own fit is a curved function of its statistics, and its weight depends on them too.
//! Here each group's estimate is one Newton step from a draw of its parameters, given its data and
//! the other groups. Such a draw stands to the data about as the true values do, so the step has
//! a mean near zero, and so have its products with the weights. It needs no fit of the group.

use nalgebra::DVector;
use rand::RngExt;
use tieflow_stats::{
    Monitor, Progress, RandomEffects, Stream, central_moment, mean, quantile, stream,
};

use super::equations::{Equations, Link, Steps};
use super::members::Member;
use super::population::Population;
use super::{GroupFit, Pooled, merged_parameters};
use crate::engine::Stop;
use crate::jobs::{Job, JobOutput, Task, Workers, gather};
use crate::limits;
use crate::model::GroupValues;
use crate::sample::{Design, RunError, RunRange, Runs, Simulate};
use crate::terms::Parameter;

/// The stage of the random streams, which no fit uses.
const STAGE: u64 = u64::MAX - 22;
/// The first rounds only find the population. They have half the runs.
const FIRST_ROUNDS: usize = 2;
/// The rounds that may pass before the last that is needed.
const SPARE_ROUNDS: usize = 10;
/// The times in a round that a group is simulated, while its point is far from its data.
const ATTEMPTS: usize = 6;
/// The runs of a round, for each parameter of a period.
const RUNS_PER_PARAMETER: usize = 30;
/// The final rounds have this many draws in all groups together, if that is 2 to 16 in each.
const DRAWS: usize = 250;
/// The groups whose runs are held at once.
const HELD_GROUPS: usize = 256;

/// A group, with its parameters' places.
struct Linked<'a> {
    member: &'a Member,
    links: Vec<Link>,
    /// Those of each period.
    periods: Vec<Vec<Link>>,
}

impl<'a> Linked<'a> {
    fn new(member: &'a Member, parameters: &[Parameter]) -> Self {
        let model = &member.model;
        let link = |own: usize| {
            let parameter = Some(&model.parameters()[own]).filter(|_| member.is_free(own))?;
            let pooled = parameters.iter().position(|other| other == parameter)?;
            Some(Link { own, pooled, is_rate: parameter.is_basic_rate() })
        };
        let of_period = |m| model.slot_parameters(m).into_iter().filter_map(link).collect();
        Self {
            member,
            links: (0..model.parameters().len()).filter_map(link).collect(),
            periods: (0..model.period_count()).map(of_period).collect(),
        }
    }

    /// At the true values, the distance is chi-squared with a degree of freedom for each parameter.
    /// It is then next to never above this.
    fn far(&self) -> f64 {
        let freedom = self.links.len() as f64;
        freedom + 5.0 * (2.0 * freedom).sqrt() + 10.0
    }

    /// Keeps a point's rates where they can be simulated, and near those that fits have found.
    fn bound(&self, point: &mut DVector<f64>, highest: &DVector<f64>) {
        point.apply(|value| *value = value.clamp(-limits::MAGNITUDE, limits::MAGNITUDE));
        for link in self.links.iter().filter(|link| link.is_rate) {
            let limit = self.member.model.rate_limit(link.own).map_or(f64::MAX, f64::ln) - 1e-9;
            let most = limit.min(highest[link.pooled] + 1.0);
            point[link.pooled] = point[link.pooled].min(most).max(most - 30.0);
        }
    }

    fn job(&self, point: &DVector<f64>, runs: usize, seed: u64) -> Job {
        let mut theta: Vec<_> =
            self.member.model.fixed.iter().map(|own| own.unwrap_or(0.0)).collect();
        for &Link { own, pooled, is_rate } in &self.links {
            theta[own] = if is_rate { point[pooled].exp() } else { point[pooled] };
        }
        let design = Design { stop: Stop::Unconditional, scored: true, seed, stage: 0 };
        let runs = RunRange::new(GroupValues::common(&theta), design, 0..runs);
        Job { inputs: self.member.inputs.clone(), task: Task::Simulate(runs) }
    }

    fn equations(&self, point: &DVector<f64>, output: JobOutput) -> Result<Equations, RunError> {
        let JobOutput::Records(records) = output else { return Err(RunError::OtherOutput) };
        let model = &self.member.model;
        let targets = (0..model.period_count()).map(|m| model.period_targets(m).to_vec());
        let runs = Runs::new(model.layout(), records, targets.collect(), Vec::new());
        Ok(Equations::new(point.clone(), &runs, &self.periods))
    }
}

/// Each parameter's mean, unless the rounds do not settle. The groups' own fits are only a start.
pub(super) fn pool(
    workers: &dyn Workers,
    members: &[Member],
    fits: &[GroupFit],
    seed: u64,
    monitor: &dyn Monitor<&'static str>,
) -> Result<Option<Vec<Pooled>>, RunError> {
    let parameters = merged_parameters(members.iter().map(|member| {
        let all = member.model.parameters().iter().enumerate();
        all.filter(|&(k, _)| member.is_free(k)).map(|(_, parameter)| parameter)
    }));
    let groups: Vec<_> = members.iter().map(|member| Linked::new(member, &parameters)).collect();
    let of_fits = |probability: f64| {
        let of_parameter = |parameter| {
            let own = fits.iter().filter_map(|fit| Some(fit.scaled(parameter)?.0));
            let mut values: Vec<_> = own.collect();
            values.sort_by(f64::total_cmp);
            quantile(&values, probability).unwrap_or(probability)
        };
        DVector::from_iterator(parameters.len(), parameters.iter().map(of_parameter))
    };
    let (mut centre, highest) = (of_fits(0.5), of_fits(1.0));
    let start = |member: &Member| {
        let own = |k: usize| Some(fits[member.place].scaled(&parameters[k])?.0);
        centre.map_with_location(|k, _, median| own(k).unwrap_or(median))
    };
    let widest = groups.iter().flat_map(|group| &group.periods).map(Vec::len).max().unwrap_or(0);
    let runs = (RUNS_PER_PARAMETER * widest).max(200);
    let mut rounds = Rounds { workers, monitor, highest, stream: stream(seed, STAGE, 0) };
    let points = groups.iter().map(|group| (group, start(group.member))).collect();
    let mut current = rounds.simulate(points, runs / 2)?;

    let (needed, mut settled) = ((DRAWS / groups.len()).clamp(2, 16), Vec::new());
    for round in 1..needed + SPARE_ROUNDS {
        let population = Population::new(&current, centre, monitor)?;
        let runs = if round < FIRST_ROUNDS { runs / 2 } else { runs };
        let is_settled = rounds.redraw(&groups, &mut current, &population, runs)?;
        settled.extend((is_settled && round >= FIRST_ROUNDS).then(|| current.clone()));
        if settled.len() == needed {
            let pooled = parameters.iter().enumerate();
            return Ok(Some(pooled.filter_map(|(k, own)| pool_one(own, k, &settled)).collect()));
        }
        centre = population.mean().clone();
    }
    Ok(None)
}

/// What simulates the groups, round after round.
struct Rounds<'a> {
    workers: &'a dyn Workers,
    monitor: &'a dyn Monitor<&'static str>,
    /// Each parameter's highest estimate in any group's own fit.
    highest: DVector<f64>,
    stream: Stream,
}

impl Rounds<'_> {
    /// Moves each group's equations to a new draw, and says whether nearly all are near their data.
    fn redraw(
        &mut self,
        groups: &[Linked],
        current: &mut [Equations],
        population: &Population,
        runs: usize,
    ) -> Result<bool, RunError> {
        // The groups that are still to move, and the share of its step that each takes.
        let mut open: Vec<_> = (0..groups.len()).map(|g| (g, 1.0)).collect();
        for _ in 0..ATTEMPTS {
            let point = |&(g, share): &(usize, f64)| {
                let draw = population.draw(&current[g], &mut self.stream);
                (&groups[g], current[g].point.lerp(&draw, share))
            };
            let points = open.iter().map(point).collect();
            let found = self.simulate(points, runs)?;
            let judge = |((g, share), new): ((usize, f64), Equations)| {
                let is_near = new.distance < groups[g].far();
                if !is_near && new.distance >= current[g].distance {
                    // The step went where the equations are not linear.
                    return Some((g, share / 2.0));
                }
                current[g] = new;
                (!is_near || share < 1.0).then_some((g, 1.0))
            };
            open = open.into_iter().zip(found).filter_map(judge).collect();
        }
        Ok(open.len() <= groups.len().div_ceil(10))
    }

    /// Each group's equations around its point.
    fn simulate(
        &mut self,
        mut points: Vec<(&Linked, DVector<f64>)>,
        runs: usize,
    ) -> Result<Vec<Equations>, RunError> {
        points.iter_mut().for_each(|(group, point)| group.bound(point, &self.highest));
        let (mut found, monitor) = (Vec::new(), self.monitor);
        let all = Progress::new("correcting for small groups", runs * points.len());
        for points in points.chunks(HELD_GROUPS) {
            let jobs =
                points.iter().map(|(group, point)| group.job(point, runs, self.stream.random()));
            let progress = Progress { done: runs * found.len(), ..all };
            let outputs = gather(self.workers, &jobs.collect::<Vec<_>>(), progress, monitor)?;
            for ((group, point), output) in points.iter().zip(outputs) {
                if monitor.is_cancelled() {
                    return Err(RunError::Cancelled);
                }
                found.push(group.equations(point, output)?);
            }
        }
        Ok(found)
    }
}

/// A group's estimate of one parameter, from several rounds.
struct GroupEstimate {
    value: f64,
    precision: f64,
    /// The mean of its draws.
    drawn: f64,
    /// The Monte Carlo variance of the value, as a share of its sampling variance.
    noise: f64,
}

fn pool_one(parameter: &Parameter, k: usize, rounds: &[Vec<Equations>]) -> Option<Pooled> {
    let total = |of: fn(&Equations) -> &Vec<Steps>| {
        rounds.iter().flatten().map(|own| of(own)[k].precision).sum::<f64>()
    };
    let is_apart = total(|own| &own.apart) > 0.5 * total(|own| &own.together);
    let estimate = |group: usize| {
        let of_rounds = rounds.iter().map(|round| &round[group]).filter_map(|own| {
            let Steps { precision, sum } = if is_apart { own.apart[k] } else { own.together[k] };
            (precision > 0.0).then(|| (own.point[k] + sum / precision, precision))
        });
        let precision = mean(of_rounds.clone().map(|(_, weight)| weight))?;
        let value = mean(of_rounds.clone().map(|(own, weight)| own * weight))? / precision;
        let spread = mean(of_rounds.map(|(own, weight)| weight * (own - value).powi(2)))?;
        let drawn = mean(rounds.iter().map(|round| round[group].point[k]))?;
        Some(GroupEstimate { value, precision, drawn, noise: spread / (rounds.len() - 1) as f64 })
    };
    let groups: Vec<_> = (0..rounds[0].len()).filter_map(estimate).collect();
    let inflation = 1.0 + mean(groups.iter().map(|own| own.noise))?;
    let studies = |shift: f64| -> Vec<_> {
        groups.iter().map(|own| (own.value - shift, (inflation / own.precision).sqrt())).collect()
    };
    let RandomEffects { tau, q_p, .. } = RandomEffects::new(&studies(0.0))?;
    let weights = groups.iter().map(|own| (inflation / own.precision + tau * tau).recip());
    let drawn: Vec<_> = groups.iter().map(|own| own.drawn).collect();
    let shift = if q_p < 0.05 { favoured(&drawn, &weights.collect::<Vec<_>>()) } else { 0.0 };
    Pooled::new(parameter, &studies(shift))
}

/// Where a parameter differs between groups, their precisions differ with it. This is how far that
/// moves the weighted mean of the draws, as far as it is beyond two standard errors of chance.
fn favoured(drawn: &[f64], weights: &[f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    let excess = weights.iter().map(|own| own / total - (weights.len() as f64).recip());
    let shift: f64 = excess.clone().zip(drawn).map(|(excess, value)| excess * value).sum();
    let chance = 4.0 * central_moment(drawn, 2) * excess.map(|own| own * own).sum::<f64>();
    if shift * shift > chance { shift - chance / shift } else { 0.0 }
}
