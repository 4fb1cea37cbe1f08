//! The sampler of one group's paths.

use rand::RngExt;
use rand_distr::Gamma;
use tieflow_stats::Stream;

use super::{Chain, CompleteData, MissingValues, Moves, Observed, Path, PathCursor, PathError};
use super::{TimedMinistep, locality};
use crate::engine::{GroupProcess, Simulator};
use crate::model::Model;
use crate::state::{Change, Ministep, State, VariableId};

/// The tables and buffers with which a group's [`Chain`]s are swept. It keeps nothing of a chain.
///
/// Parameter values are by slot: for each variable the basic rate of the chain's period, its rate
/// effects, and the effects on its choices. They must be finite, and rates within their limits.
pub(crate) struct GroupSampler<'m> {
    model: &'m Model,
    process: GroupProcess<'m>,
    /// For each of the group's periods; none if every change was observed.
    missing: Option<Vec<MissingValues<'m>>>,
}

impl<'m> GroupSampler<'m> {
    /// The model must have passed the checks of this module.
    pub fn new(model: &'m Model, group: usize, observed: Observed) -> Self {
        let group = &model.groups[group];
        let process = GroupProcess::new(model, group, vec![0.0; model.parameters().len()].into());
        let missing = (observed == Observed::Waves)
            .then(|| group.periods.clone().map(|m| MissingValues::new(model, m)).collect());
        Self { model, process, missing }
    }

    fn missing(&self, period: usize) -> Option<&MissingValues<'m>> {
        Some(&self.missing.as_ref()?[period - self.process.group.periods.start])
    }

    /// A chain whose path has the fewest changes. Its random numbers follow from key and period.
    /// A `start` is held, and must have all values that were observed.
    pub fn chain(
        &self,
        period: usize,
        key: u64,
        start: Option<&State>,
    ) -> Result<Chain, PathError> {
        let (holds_start, steps) = (start.is_some(), Vec::new());
        let mut chain = Chain { period, start: Vec::new(), holds_start, steps, key, sweeps: 0 };
        let (missing, stream) = (self.missing(period), &mut chain.next_stream());
        self.store(&Path::initial(self.model, period, missing, start, stream), &mut chain);
        Ok(chain)
    }

    /// Proposes to change each part of the path about once.
    pub fn sweep(&mut self, chain: &mut Chain, values: &[f64]) {
        let mut theta = self.process.theta.to_vec();
        let parameters = self.model.slot_parameters(chain.period).into_iter();
        parameters.zip(values).for_each(|(k, &value)| theta[k] = value);
        self.process.set(&theta);
        let (mut path, stream) = (self.path(chain), &mut chain.next_stream());
        let simulator = Simulator::new(&self.process, true);
        let mut cursor = PathCursor::new(simulator, &mut path, locality::is_local(self.model));
        cursor.redraw_idle(stream);
        if let Some(missing) = self.missing(chain.period) {
            let moves = Moves::new(self.model, &theta, chain.period, missing);
            moves.sweep(&mut cursor, !chain.holds_start, stream);
        }
        self.store(&path, chain);
    }

    /// A sweep that draws the basic rates too, but for those that the model fixes. `log_prior`
    /// takes a variable's place and the logarithm of its rate, and gives that logarithm's log density.
    pub fn sweep_with_rates(
        &mut self,
        chain: &mut Chain,
        values: &mut [f64],
        log_prior: &dyn Fn(usize, f64) -> f64,
    ) {
        self.sweep(chain, values);
        let data = self.complete_data(chain);
        let stream: &mut Stream = &mut chain.next_stream();
        for (v, variable) in self.model.variables.iter().enumerate() {
            let parameter = variable.rate_parameter(chain.period);
            let (count, exposure) = (data.count(v), data.exposure(v, values));
            let Ok(gamma) = Gamma::new(count + 1.0, exposure.recip()) else { continue };
            let (old, new) = (values[variable.slots.start], stream.sample(gamma));
            let weight = |rate: f64| log_prior(v, rate.ln()) - rate.ln();
            if self.model.fixed[parameter].is_none()
                && self.model.rate_limit(parameter).is_some_and(|most| new <= most)
                && stream.random::<f64>().ln() < weight(new) - weight(old)
            {
                values[variable.slots.start] = new;
            }
        }
    }

    /// All that the likelihood of the chain's path needs, at any parameter values.
    pub fn complete_data(&mut self, chain: &Chain) -> CompleteData {
        CompleteData::new(self.model, &self.path(chain))
    }

    /// The state that the path starts from, with a draw of each value that is missing there.
    pub fn start(&self, chain: &Chain) -> State {
        let mut state = self.process.group.period(chain.period).start.clone();
        chain.start.iter().for_each(|&ministep| state.apply(ministep));
        state
    }

    /// The state that it leads to, likewise.
    pub fn end(&self, chain: &Chain) -> State {
        self.path(chain).end().clone()
    }

    fn path(&self, chain: &Chain) -> Path {
        let steps = chain.steps.iter().copied().map(TimedMinistep::new).collect();
        Path::new(chain.period, self.start(chain), steps)
    }

    fn store(&self, path: &Path, chain: &mut Chain) {
        chain.steps = path.steps.iter().map(|step| (step.time, step.ministep)).collect();
        chain.start.clear();
        let filled = &self.process.group.period(chain.period).start;
        for &unknown in self.missing(chain.period).iter().flat_map(|own| &own.at_start) {
            let value = |state: &State| match (unknown.variable, unknown.change) {
                (VariableId::Network(x), Change::Toggle(j)) => {
                    i32::from(state.networks[x].has_tie(unknown.actor, j))
                }
                (variable, _) => state.score(variable.position(), unknown.actor),
            };
            let rise = value(&path.start) - value(filled);
            let ministep: Ministep = if rise > 0 { unknown } else { unknown.inverse() };
            chain.start.extend(std::iter::repeat_n(ministep, rise.unsigned_abs() as usize));
        }
    }
}
