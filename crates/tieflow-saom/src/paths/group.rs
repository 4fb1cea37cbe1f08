//! The sampler of one group's paths.

use std::ops::ControlFlow;

use super::chain::Step;
use super::cursor::Cursor;
use super::editor::{Editor, Weigher};
use super::evidence::Evidence;
use super::moves::{CONTROLS, Move, Pairs, Shifts, StartValues, redraw_idle};
use super::presence::WHOLE;
use super::{Chain, CompleteData, Observed, PathError};
use crate::engine::{Action, GroupProcess};
use crate::model::Model;
use crate::state::State;

/// The tables and buffers with which a group's [`Chain`]s are swept. It keeps nothing of a chain.
///
/// Parameter values are by slot: for each variable the basic rate of the chain's period, its rate
/// effects, and the effects on its choices. They must be finite, and rates within their limits.
pub(crate) struct GroupSampler<'m> {
    model: &'m Model,
    process: GroupProcess<'m>,
    /// For each of the group's periods.
    evidence: Vec<Evidence<'m>>,
    /// For each variable.
    weighers: Vec<Weigher<'m>>,
    /// The share of the changes of ties that a sweep proposes to move in time.
    pub shifted: f64,
}

impl<'m> GroupSampler<'m> {
    /// The model must have passed the checks of this module.
    pub fn new(model: &'m Model, group: usize, observed: Observed) -> Self {
        let group = &model.groups[group];
        Self {
            model,
            process: GroupProcess::new(model, group, vec![0.0; model.parameters().len()].into()),
            evidence: group.periods.clone().map(|m| Evidence::new(model, m, observed)).collect(),
            weighers: (0..model.variables.len()).map(|v| Weigher::new(model, group, v)).collect(),
            shifted: 1.0,
        }
    }

    /// A chain whose path has about the fewest changes. Its random numbers follow from key and
    /// period. If a `start` is given, the values that are missing at the start are held at its.
    pub fn chain(
        &self,
        period: usize,
        key: u64,
        start: Option<&State>,
    ) -> Result<Chain, PathError> {
        let (holds_start, steps) = (start.is_some(), Vec::new());
        let mut chain = Chain { period, start: Vec::new(), holds_start, steps, key, sweeps: 0 };
        let evidence = &self.evidence[period - self.process.group.periods.start];
        let (start, steps) = evidence.first_path(start, &mut chain.next_stream())?;
        Ok(Chain { start: drawn_start(evidence, &start), steps, ..chain })
    }

    /// Proposes to change each part of the path about once.
    pub fn sweep(&mut self, chain: &mut Chain, values: &[f64]) {
        self.run(chain, values, false, &mut |_, _| ControlFlow::Break(()));
    }

    /// Sweeps until `visit` says to stop, which costs less than as many single sweeps. It gets the
    /// chain after each, with the path's scores. Those are by slot, and to the logarithms of the
    /// basic rates; those of the effects on the choices are zero unless the run is `scored`.
    /// Control variates follow them, up to the [`record_width`].
    pub fn run(
        &mut self,
        chain: &mut Chain,
        values: &[f64],
        scored: bool,
        visit: &mut dyn FnMut(&Chain, &[f64]) -> ControlFlow<()>,
    ) {
        let (model, mut theta) = (self.model, self.process.theta.to_vec());
        model
            .slot_parameters(chain.period)
            .into_iter()
            .zip(values)
            .for_each(|(k, &own)| theta[k] = own);
        self.process.set(&theta);
        let Self { process, weighers, shifted, .. } = self;
        let evidence = &self.evidence[chain.period - process.group.periods.start];
        let draws_start = !chain.holds_start && !evidence.unknown.is_empty();
        let (mut pairs, mut scores) = (Pairs::new(Cursor::new(process, scored)), Vec::new());
        let mut conclude = |chain: &mut Chain, pairs: &mut Pairs, start: &State| {
            let Pairs { cursor, controls } = pairs;
            if draws_start {
                chain.start = drawn_start(evidence, start);
            }
            std::mem::swap(&mut chain.steps, &mut cursor.steps);
            cursor.simulator.finish_scores().clone_into(&mut scores);
            model
                .variables
                .iter()
                .for_each(|own| scores[own.slots.start] *= values[own.slots.start]);
            for (variable, controls) in model.variables.iter().zip(&*controls) {
                scores.extend(controls.values(variable, &scores));
            }
            scores.resize(record_width(model), 0.0);
            visit(chain, &scores).is_continue()
        };

        let mut start = chain.start(model);
        let networks = model.network_count();
        if networks < model.variables.len() && (draws_start || evidence.observed == Observed::Waves)
        {
            let stream = &mut chain.next_stream();
            redraw_idle(&mut pairs.cursor, (&start, &chain.steps), networks, stream);
            std::mem::swap(&mut chain.steps, &mut pairs.cursor.steps);
        }
        if evidence.observed == Observed::Changes {
            loop {
                let stream = &mut chain.next_stream();
                if draws_start {
                    let mut path = Editor::new(process, evidence, weighers, (start, &chain.steps));
                    StartValues.sweep(&mut path, stream);
                    (chain.steps, start) = (listed_steps(&path), path.timeline.start);
                }
                redraw_idle(&mut pairs.cursor, (&start, &chain.steps), 0, stream);
                if !conclude(chain, &mut pairs, &start) {
                    return;
                }
            }
        }
        let mut path = Editor::new(process, evidence, weighers, (start, &chain.steps));
        let mut shifts = Shifts::new(*shifted);
        loop {
            let stream = &mut chain.next_stream();
            let moves: [&mut dyn Move; 3] = [&mut StartValues, &mut shifts, &mut pairs];
            moves
                .into_iter()
                .skip((!draws_start).into())
                .for_each(|own| own.sweep(&mut path, stream));
            if !conclude(chain, &mut pairs, &path.timeline.start) {
                return;
            }
        }
    }

    /// All that the likelihood of the chain's path needs, at any parameter values. It may leave out
    /// a behaviour's decisions to change nothing, since a run begins by drawing those anew.
    pub fn complete_data(&self, chain: &Chain) -> CompleteData {
        let reaches: Vec<_> = self.weighers.iter().map(|own| &own.choices).collect();
        CompleteData::new(self.model, chain, &reaches)
    }

    /// The state that the path starts from, with a draw of each value that is missing there.
    pub fn start(&self, chain: &Chain) -> State {
        chain.start(self.model)
    }

    /// The state that it leads to, likewise.
    pub fn end(&self, chain: &Chain) -> State {
        chain.end(self.model)
    }
}

/// The number of a path's scores and control variates.
pub(crate) fn record_width(model: &Model) -> usize {
    model.slot_count() + CONTROLS * model.variables.len()
}

/// The changes that lead from the start as the data fill it in to this one.
fn drawn_start(evidence: &Evidence, start: &State) -> Vec<Action> {
    let changes = |&unknown| evidence.difference([&evidence.period.start, start], unknown);
    evidence.unknown.iter().flat_map(changes).collect()
}

fn listed_steps(path: &Editor) -> Vec<Step> {
    let mut steps = Vec::new();
    path.timeline
        .steps
        .iter()
        .for_each(|own| own.within(WHOLE, |entry| steps.push(own[entry.id()])));
    steps.sort_by_key(|step| step.time);
    steps
}
