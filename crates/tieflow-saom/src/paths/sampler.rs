//! One Markov chain over the paths of one period.

use nalgebra::DVector;
use tieflow_stats::{Stream, stream};

use super::{MissingValues, Moves, Observed, Path, PathCursor, locality};
use crate::engine::{GroupProcess, Simulator};
use crate::model::{Model, ModelError, Options, Theta};
use crate::state::Ministep;

/// The stage of its random stream, which no fit uses.
const STAGE: u64 = u64::MAX - 5;

/// A Markov chain over the paths that agree with one period's data. Its first path has the fewest
/// possible changes, so it needs a burn-in.
///
/// Every call takes the parameters, of which it uses those of the period's group.
pub struct PathSampler<'m> {
    model: &'m Model,
    /// At the parameters of the last call.
    process: Option<GroupProcess<'m>>,
    /// None if every change was observed.
    missing: Option<MissingValues<'m>>,
    path: Path,
    stream: Stream,
}

/// The process of a period's group at these parameters.
fn load<'a, 'm>(
    process: &'a mut Option<GroupProcess<'m>>,
    model: &'m Model,
    period: usize,
    theta: &Theta,
) -> Result<&'a GroupProcess<'m>, ModelError> {
    let values = model.arrange_group(theta, model.group_index(period))?;
    let new = || GroupProcess::new(model, model.group_of(period), values[..].into());
    let process = process.get_or_insert_with(new);
    process.set(&values);
    Ok(process)
}

impl<'m> PathSampler<'m> {
    /// The model must have the period, and have passed the checks of this module.
    pub(crate) fn new(model: &'m Model, period: usize, observed: Observed, seed: u64) -> Self {
        let mut stream = stream(seed, STAGE, period as u64);
        let missing = (observed == Observed::Waves).then(|| MissingValues::new(model, period));
        let path = Path::initial(model, period, missing.as_ref(), None, &mut stream);
        Self { model, process: None, missing, path, stream }
    }

    /// The present path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Proposes to change each part of the path about once.
    pub fn sweep(&mut self, theta: &Theta) -> Result<(), ModelError> {
        let Self { model, process, missing, path, stream } = self;
        let (period, is_local) = (path.period, locality::is_local(model));
        let process = load(process, model, period, theta)?;
        let mut cursor = PathCursor::new(Simulator::new(process, true), path, is_local);
        cursor.redraw_idle(stream);
        if let Some(missing) = missing {
            Moves::new(model, &process.theta, period, missing).sweep(&mut cursor, true, stream);
        }
        Ok(())
    }

    /// The log density of the present path given its start: of each ministep's time, actor and
    /// choice. It is summed in `f64`, from change statistics in `f64`.
    pub fn log_density(&mut self, theta: &Theta) -> Result<f64, ModelError> {
        let (model, path) = (self.model, &self.path);
        let process = load(&mut self.process, model, path.period, theta)?;
        let (group, mut simulator) = (process.group, Simulator::new(process, false));
        simulator.start_at(&path.start);
        let (mut log, mut now) = (0.0, 0.0);
        for step in &path.steps {
            let Ministep { variable, actor, change } = step.ministep;
            let options =
                Options::new(group, variable, group.period(path.period), &simulator.state, actor);
            let weights = &process.theta[model.dependent(variable)?.effect_parameters()];
            let utilities = &options.changes * DVector::from_row_slice(weights);
            let probability = options.probabilities(&utilities)[options.place(change)];
            log += (simulator.rate(variable, actor) * probability).ln();
            log -= simulator.total_rate() * (step.time - std::mem::replace(&mut now, step.time));
            simulator.apply(step.ministep);
        }
        Ok(log - simulator.total_rate() * (1.0 - now))
    }

    /// The gradient of [`log_density`](Self::log_density), in the order of the model's parameters.
    pub fn score(&mut self, theta: &Theta) -> Result<Vec<f64>, ModelError> {
        let (model, path) = (self.model, &self.path);
        let mut simulator =
            Simulator::new(load(&mut self.process, model, path.period, theta)?, true);
        simulator.start_at(&path.start);
        for step in &path.steps {
            simulator.wait_until(step.time);
            simulator.score(step.ministep);
            simulator.apply(step.ministep);
        }
        simulator.wait_until(1.0);
        let mut scores = vec![0.0; model.parameters().len()];
        let slots = model.slot_parameters(path.period).into_iter().zip(simulator.finish_scores());
        slots.for_each(|(parameter, &score)| scores[parameter] = score);
        Ok(scores)
    }
}
