//! The public entry: data and effects, and all that can be done with them.

mod answers;
mod ends;
mod error;
mod fits;
mod multilevel;
mod pooling;
mod settings;
mod simulations;

use std::sync::Arc;

use tieflow_graph::Panel;

use crate::data::{DataError, Descriptions, VariableError, describe};
use crate::effects::Definition;
use crate::jobs::Inputs;
use crate::model::{Context, Model, ModelError, Theta, Use};
use crate::state::{State, VariableId};
use crate::terms::{Parameter, Specification};
pub use ends::PeriodEnd;
pub use error::Error;
pub use multilevel::MultilevelSettings;
pub use settings::{FitSettings, MetaSettings, PowerSettings, RunSettings, TestSettings};

/// One or more panels, with the effects that are to explain them. A clone shares them.
///
/// Groups, periods and actors are counted from 0, and periods through all groups.
#[derive(Clone)]
pub struct Study {
    inputs: Arc<Inputs>,
    model: Arc<Model>,
}

impl Study {
    /// Checks the data and the effects. The groups must have the same variables.
    pub fn new(
        groups: impl IntoIterator<Item = Panel>,
        specification: Specification,
    ) -> Result<Self, Error> {
        let inputs = Inputs::new(groups.into_iter().collect(), specification);
        Ok(Self { model: inputs.model()?.clone(), inputs })
    }

    /// Describes data that make a study with these effects, or would but for a period without
    /// change, which the description is the way to find.
    pub fn describe(
        groups: &[Panel],
        specification: &Specification,
    ) -> Result<Descriptions, Error> {
        match Model::new(groups, specification) {
            Ok(_)
            | Err(ModelError::Data(DataError::Variable {
                cause: VariableError::NoChange { .. },
                ..
            })) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(match groups {
            [only] if only.group.is_empty() => Descriptions::Panel(describe(only)?),
            _ => Descriptions::Groups {
                groups: groups.iter().map(describe).collect::<Result<_, _>>()?,
            },
        })
    }

    /// The data.
    pub fn groups(&self) -> &[Panel] {
        &self.inputs.groups
    }

    /// The effects.
    pub fn specification(&self) -> &Specification {
        &self.inputs.specification
    }

    /// The effects as bound to the data, with their target statistics and notes.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The parameters, variable by variable: its basic rates, then its rate, evaluation, endowment
    /// and creation effects as they were listed.
    pub fn parameters(&self) -> &[Parameter] {
        self.model.parameters()
    }

    /// Each way in which its variables can have an effect, whether or not they do.
    pub fn uses(&self, definition: &'static Definition) -> Vec<Use> {
        let (panel, specification) = (&self.groups()[0], self.specification());
        Context { model: &self.model, panel, specification }.uses(definition)
    }

    /// The network or behaviour with this name.
    pub fn variable(&self, name: &str) -> Result<VariableId, Error> {
        Ok(self.start(0)?.variables.find(name, "a network or behaviour", |_| true)?)
    }

    /// The observed start of a period, with its missing values filled in. An absent actor has the
    /// ties that it will join with.
    pub fn start(&self, period: usize) -> Result<&State, Error> {
        Ok(&self.model.checked_period(period)?.start)
    }

    /// Names values that follow the [`parameters`](Self::parameters).
    pub fn theta(&self, values: &[f64]) -> Result<Theta, Error> {
        Ok(self.model.theta(values)?)
    }

    /// The values that the study takes from `theta`, in the order of its parameters.
    pub fn arrange(&self, theta: &Theta) -> Result<Theta, Error> {
        Ok(self.model.arrange(theta)?)
    }

    /// The parameters of `theta` that the study does not have.
    pub fn unused<'a>(&'a self, theta: &'a Theta) -> impl Iterator<Item = &'a Parameter> {
        theta.parameters().iter().filter(|given| !self.parameters().iter().any(|own| own.is(given)))
    }
}
