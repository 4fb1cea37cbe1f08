//! All that one actor may do with an opportunity.

use std::sync::Arc;

use nalgebra::DVector;
use ndarray::Array2;

use super::{GroupProcess, Simulator};
use crate::model::{Model, ModelError, Options, Theta, check_range};
use crate::state::{Change, Ministep, State, VariableId};
use crate::terms::Parameter;

/// An actor's options in one ministep.
#[derive(Clone, Debug)]
pub struct Choices {
    /// The changes that are open, and last [`Change::None`].
    pub changes: Vec<Change>,
    /// The probability of each. In an undirected network it includes the tie rule.
    pub probabilities: Vec<f64>,
    /// The variable's evaluation, endowment and creation effects.
    pub effects: Vec<Parameter>,
    /// What each change (row) does to the actor's statistic of each effect (column).
    pub statistics: Array2<f64>,
}

impl Choices {
    pub(crate) fn new(
        model: &Model,
        theta: &Theta,
        state: &State,
        id: VariableId,
        actor: usize,
    ) -> Result<Self, ModelError> {
        let period = model.checked_period(state.period).ok();
        let period = period.filter(|own| Arc::ptr_eq(&state.variables, &own.start.variables));
        let period = period.ok_or(ModelError::OtherState)?;
        let (group, variable) = (model.group_of(state.period), model.dependent(id)?);
        check_range("actor", actor, 0..group.data.actors)?;
        if state.absent.contains(&actor) {
            return Err(ModelError::AbsentActor(actor));
        }
        let theta = model.arrange_group(theta, model.group_index(state.period))?;
        // The start of a period still has the ties of those who are absent.
        let mut present = state.clone();
        present.take_absences(state);

        let options = Options::new(group, id, period, &present, actor);
        let change = |place: usize| match id {
            VariableId::Network(_) => Change::Toggle(place),
            VariableId::Behavior(_) => [Change::Down, Change::Up][place],
        };
        let open: Vec<_> = (0..options.is_open.len()).filter(|&k| options.is_open[k]).collect();
        let changes: Vec<_> = open.iter().copied().map(change).chain([Change::None]).collect();
        let probabilities = if variable.tie_rule.is_some() || variable.rules.settings {
            let process = GroupProcess::new(model, group, theta.into());
            let mut simulator = Simulator::new(&process, false);
            simulator.start_at(&present);
            let probability =
                |&change| simulator.probability(Ministep { variable: id, actor, change });
            changes.iter().map(probability).collect::<Result<_, _>>()?
        } else {
            let weights = DVector::from_row_slice(&theta[variable.effect_parameters()]);
            let all = options.probabilities(&(&options.changes * weights));
            changes.iter().map(|&change| all[options.place(change)]).collect()
        };
        let effects = model.parameters()[variable.effect_parameters()].to_vec();
        let statistic =
            |(row, k)| open.get(row).map_or(0.0, |&place: &usize| options.changes[(place, k)]);
        let statistics = Array2::from_shape_fn((changes.len(), effects.len()), statistic);
        Ok(Self { changes, probabilities, effects, statistics })
    }
}
