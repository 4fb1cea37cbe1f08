//! The posterior of a multilevel model, from the draws of its chains.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Mixing, Run, central_moment, mean, quantile};

use super::checks::PredictiveCheck;
use super::members::Members;
use super::population::{Draw, WARM_UP};
use super::prior::{Prior, Resolved};
use crate::data::Constraint;
use crate::terms::Parameter;

/// The chains run until every R-hat of the population is below this.
pub const MAX_RHAT: f64 = 1.01;
/// One draw in this many has the groups' values too.
pub(super) const GROUP_THINNING: usize = 4;
/// A failure names at most this many quantities.
const NAMED_SHORTFALLS: usize = 3;

/// The posterior of one quantity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Marginal")]
pub struct Posterior {
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
    /// The central 95% interval.
    pub interval: [f64; 2],
    /// Rank-normalised split R-hat; none if no chain moved.
    pub rhat: Option<f64>,
    /// The effective number of draws, in the bulk.
    pub ess: Option<f64>,
}

/// A parameter in the population of groups. Periods count within a group.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PopulationParameter {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its mean over groups, where their covariates are at their centres.
    #[serde(flatten)]
    pub mean: Posterior,
    /// Its standard deviation between groups with the same covariates, if it varies.
    pub between_sd: Option<Posterior>,
    /// Its prior, with all defaults.
    pub prior: Prior,
}

/// How a parameter, or the logarithm of a rate, changes with one unit of a covariate of groups.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Slope {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// The covariate.
    pub covariate: String,
    /// The change.
    #[serde(flatten)]
    pub slope: Posterior,
}

/// The correlation over groups of two parameters. That of a rate is of its logarithm.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "GroupCorrelation")]
pub struct Correlation {
    /// The name of one.
    pub first: String,
    /// The name of the other.
    pub second: String,
    /// The correlation.
    #[serde(flatten)]
    pub correlation: Posterior,
}

/// The parameters in which one group differs from the others.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GroupEstimates {
    /// Its name.
    pub group: String,
    /// Its parameters.
    pub parameters: Vec<GroupEstimate>,
}

/// One group's parameter, which is shrunken towards the population's mean.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GroupEstimate {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its posterior mean.
    pub mean: f64,
    /// Its posterior standard deviation.
    pub sd: f64,
    /// The central 95% interval.
    pub interval: [f64; 2],
}

/// The posterior of a multilevel model. Rates are on their own scale.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MultilevelFit {
    /// Whether every mean, slope and standard deviation has its R-hat and its effective draws.
    pub converged: bool,
    /// If not, what falls short.
    pub failure: Option<String>,
    /// The seed.
    pub seed: u64,
    /// The number of chains.
    pub chains: usize,
    /// The sweeps of each.
    pub sweeps: usize,
    /// How many of those are left out, from the start.
    pub warmup: usize,
    /// Of the rest, one in this many is a draw.
    pub thinning: usize,
    /// The parameters that are not fixed.
    pub parameters: Vec<PopulationParameter>,
    /// The effects of the groups' covariates on them.
    pub slopes: Vec<Slope>,
    /// The correlations of those that vary.
    pub correlations: Vec<Correlation>,
    /// Each group's estimates, if there are several groups.
    pub groups: Vec<GroupEstimates>,
    /// The data beside simulations from the posterior.
    pub checks: Vec<PredictiveCheck>,
    /// The periods in which a variable changes in one direction only, in all groups.
    pub constraints: Vec<Constraint>,
    /// How the data were taken.
    pub notes: Vec<String>,
    /// Each chain's draws of each mean, standard deviation and slope.
    pub draws: IndexMap<String, Vec<Vec<f64>>>,
}

impl Posterior {
    /// The chains are laid end to end. Without any, there are no diagnostics.
    fn of(mut draws: Vec<f64>, chains: usize) -> Self {
        let mixing = Mixing::of(&draws, chains);
        draws.sort_unstable_by(f64::total_cmp);
        Self {
            mean: mean(draws.iter().copied()).unwrap_or(f64::NAN),
            sd: central_moment(&draws, 2).sqrt(),
            interval: [0.025, 0.975].map(|share| quantile(&draws, share).unwrap_or(f64::NAN)),
            rhat: mixing.map(|own| own.rhat),
            ess: mixing.map(|own| own.ess),
        }
    }
}

/// A quantity of the population.
#[derive(Clone, Copy)]
enum Quantity {
    /// Of a parameter.
    Mean(usize),
    BetweenSd(usize),
    /// By its place among the slopes.
    Slope(usize),
}

/// The draws that the chains have kept so far.
pub(crate) struct Draws<'a> {
    members: &'a Members,
    resolved: &'a Resolved,
    chains: Vec<Vec<Draw>>,
    sweeps: usize,
    thinning: usize,
}

impl<'a> Draws<'a> {
    pub fn new(members: &'a Members, resolved: &'a Resolved, chains: usize) -> Self {
        Self { members, resolved, chains: vec![Vec::new(); chains], sweeps: 0, thinning: 1 }
    }

    /// Slow chains may also take long to forget their starts.
    fn warm_up(&self) -> usize {
        WARM_UP.max(self.sweeps / 10)
    }

    /// Adds each chain's new draws, and drops those that are now too early or too close.
    pub fn extend(&mut self, new: Vec<Vec<Draw>>, sweeps: usize, thinning: usize) {
        (self.sweeps, self.thinning) = (sweeps, thinning);
        let warm_up = self.warm_up();
        for (draws, new) in self.chains.iter_mut().zip(new) {
            draws.extend(new);
            draws.retain(|draw| draw.sweep > warm_up && draw.sweep.is_multiple_of(thinning));
            let others =
                draws.iter_mut().filter(|own| !own.sweep.is_multiple_of(thinning * GROUP_THINNING));
            others.for_each(|draw| draw.groups = draw.groups.columns(0, 0).into());
        }
    }

    /// The draws that have the groups' values.
    pub(super) fn of_groups(&self) -> impl Iterator<Item = &Draw> {
        self.chains.iter().flatten().filter(|draw| !draw.groups.is_empty())
    }

    fn varying_place(&self, parameter: usize) -> Option<usize> {
        self.resolved.hierarchy.varying.iter().position(|own| own.parameter == parameter)
    }

    fn slope_parameter(&self, slope: usize) -> usize {
        self.resolved.hierarchy.coefficients[self.members.parameters.len() + slope].parameter
    }

    fn quantities(&self) -> impl Iterator<Item = Quantity> {
        let varying = self.resolved.hierarchy.varying.iter().map(|own| own.parameter);
        ((0..self.members.parameters.len()).map(Quantity::Mean))
            .chain(varying.map(Quantity::BetweenSd))
            .chain((0..self.resolved.covariates.len()).map(Quantity::Slope))
    }

    fn name(&self, quantity: Quantity) -> String {
        let (parameters, covariates) = (&self.members.parameters, &self.resolved.covariates);
        match quantity {
            Quantity::Mean(k) => parameters[k].to_string(),
            Quantity::BetweenSd(k) => format!("sd({})", parameters[k]),
            Quantity::Slope(j) => {
                format!("{} ~ {}", parameters[self.slope_parameter(j)], covariates[j])
            }
        }
    }

    /// A rate's mean and standard deviation are those of a log-normal law.
    fn values(&self, quantity: Quantity) -> Vec<f64> {
        let moments = |k: usize, draw: &Draw| {
            let variance = self.varying_place(k).map_or(0.0, |a| draw.covariance[(a, a)]);
            let rate = (draw.coefficients[k] + 0.5 * variance).exp();
            match self.members.parameters[k].is_basic_rate() {
                true => [rate, rate * variance.exp_m1().sqrt()],
                false => [draw.coefficients[k], variance.sqrt()],
            }
        };
        let value = |draw: &Draw| match quantity {
            Quantity::Mean(k) => moments(k, draw)[0],
            Quantity::BetweenSd(k) => moments(k, draw)[1],
            Quantity::Slope(j) => draw.coefficients[self.members.parameters.len() + j],
        };
        self.chains.iter().flatten().map(value).collect()
    }

    fn posterior(&self, quantity: Quantity) -> Posterior {
        Posterior::of(self.values(quantity), self.chains.len())
    }

    /// Each quantity whose R-hat is too high or that has under `ess` effective draws, in words.
    pub fn shortfalls(&self, ess: usize) -> impl Iterator<Item = String> {
        self.quantities().filter_map(move |quantity| {
            let name = self.name(quantity);
            match Mixing::of(&self.values(quantity), self.chains.len()) {
                Some(own) if own.rhat < MAX_RHAT && own.ess >= ess as f64 => None,
                Some(Mixing { rhat, ess, .. }) => Some(format!(
                    "`{name}` has R-hat {rhat:.3} and {:.0} effective draws",
                    ess.floor()
                )),
                None => Some(format!("`{name}` has not moved")),
            }
        })
    }

    fn correlations(&self, run: &Run) -> Vec<Correlation> {
        let varying = &self.resolved.hierarchy.varying;
        let correlation = |(a, b): (usize, usize)| {
            let value =
                |Draw { covariance: c, .. }: &Draw| c[(a, b)] / (c[(a, a)] * c[(b, b)]).sqrt();
            let values = self.chains.iter().flatten().map(value).collect();
            let [first, second] =
                [a, b].map(|own| self.name(Quantity::Mean(varying[own].parameter)));
            Correlation { first, second, correlation: Posterior::of(values, self.chains.len()) }
        };
        let pairs = (0..varying.len()).flat_map(|a| (a + 1..varying.len()).map(move |b| (a, b)));
        pairs.take_while(|_| !run.is_cancelled()).map(correlation).collect()
    }

    fn group(&self, g: usize) -> GroupEstimates {
        let is_explained =
            |k| (0..self.resolved.covariates.len()).any(|j| self.slope_parameter(j) == k);
        let estimate = |&k: &usize| {
            let parameter = self.members.parameters[k].clone();
            let own_scale = if parameter.is_basic_rate() { f64::exp } else { |value| value };
            let values = self.of_groups().map(|draw| own_scale(draw.groups[(k, g)]));
            let Posterior { mean, sd, interval, .. } = Posterior::of(values.collect(), 0);
            GroupEstimate { parameter, mean, sd, interval }
        };
        let own = self.members.places[g].iter().flatten();
        let differing = own.filter(|&&k| self.varying_place(k).is_some() || is_explained(k));
        let group = self.members.models[g].groups[0].name.clone();
        GroupEstimates { group, parameters: differing.map(estimate).collect() }
    }

    /// All of a result but its checks and notes. It is incomplete if the run is cancelled.
    pub fn summarise(&self, ess: usize, run: &Run) -> MultilevelFit {
        let (Self { members, resolved, sweeps, thinning, .. }, chains) = (self, self.chains.len());
        let parameter = |(k, own): (usize, &Parameter)| PopulationParameter {
            parameter: own.clone(),
            mean: self.posterior(Quantity::Mean(k)),
            between_sd: self.varying_place(k).map(|_| self.posterior(Quantity::BetweenSd(k))),
            prior: resolved.priors[k],
        };
        let slope = |(j, covariate): (usize, &String)| Slope {
            parameter: members.parameters[self.slope_parameter(j)].clone(),
            covariate: covariate.clone(),
            slope: self.posterior(Quantity::Slope(j)),
        };
        let by_chain = |quantity| {
            let values = self.values(quantity);
            (self.name(quantity), values.chunks(values.len() / chains).map(Vec::from).collect())
        };
        let mut shortfalls: Vec<_> = self.shortfalls(ess).collect();
        if let Some(others @ 1..) = shortfalls.len().checked_sub(NAMED_SHORTFALLS) {
            shortfalls.truncate(NAMED_SHORTFALLS);
            shortfalls.push(format!("and {others} more fall short"));
        }
        let aim = format!("R-hat is to be below {MAX_RHAT}, with {ess} effective draws");
        let groups = if members.models.len() > 1 { members.models.len() } else { 0 };
        MultilevelFit {
            converged: shortfalls.is_empty(),
            failure: (!shortfalls.is_empty())
                .then(|| format!("{aim}, but after {sweeps} sweeps {}", shortfalls.join("; "))),
            seed: run.seed,
            chains,
            sweeps: *sweeps,
            warmup: self.warm_up(),
            thinning: *thinning,
            parameters: members.parameters.iter().enumerate().map(parameter).collect(),
            slopes: resolved.covariates.iter().enumerate().map(slope).collect(),
            correlations: self.correlations(run),
            groups: (0..groups).map(|g| self.group(g)).collect(),
            checks: Vec::new(),
            constraints: members.longest().constraints(),
            notes: Vec::new(),
            draws: self.quantities().map(by_chain).collect(),
        }
    }
}
