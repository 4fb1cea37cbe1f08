//! Reading a state by the names of its variables.

use tieflow_graph::{Digraph, Suggestion};

use super::{Scale, State, VariableId};

/// The dependent variables of one group.
#[derive(Debug)]
pub(crate) struct Variables {
    pub networks: Vec<String>,
    pub behaviors: Vec<(String, Scale)>,
}

/// A name that is no dependent variable, or one of the other kind.
#[derive(Debug, thiserror::Error)]
#[error("`{name}` is not {needed} of the model{nearest}")]
pub struct UnknownVariable {
    /// The name.
    pub name: String,
    needed: &'static str,
    nearest: Suggestion,
}

impl Variables {
    /// The variable with this name, among those that suit.
    pub fn find(
        &self,
        name: &str,
        needed: &'static str,
        suits: fn(VariableId) -> bool,
    ) -> Result<VariableId, UnknownVariable> {
        let networks = (0..).map(VariableId::Network).zip(&self.networks);
        let behaviors = (0..).map(VariableId::Behavior).zip(self.behaviors.iter().map(|z| &z.0));
        let known = networks.chain(behaviors).filter(|&(id, _)| suits(id));
        known.clone().find(|(_, own)| *own == name).map(|(id, _)| id).ok_or_else(|| {
            let nearest = Suggestion::nearest(name, known.map(|(_, own)| own));
            UnknownVariable { name: name.into(), needed, nearest }
        })
    }
}

impl State {
    /// The period, counted from 0 through all groups.
    pub fn period(&self) -> usize {
        self.period
    }

    /// The actors who have left, or have not yet joined.
    pub fn absent(&self) -> &[usize] {
        &self.absent
    }

    /// The ties of a network.
    pub fn network(&self, name: &str) -> Result<&Digraph, UnknownVariable> {
        let id = self.variables.find(name, "a network", |id| id.behavior().is_none())?;
        Ok(&self.networks[id.position()])
    }

    /// Each actor's score on a behaviour, on the scale of the data.
    pub fn behavior(&self, name: &str) -> Result<Vec<i32>, UnknownVariable> {
        let z = self.variables.find(name, "a behaviour", |id| id.behavior().is_some())?.position();
        Ok((0..self.attributes[z].values.len()).map(|actor| self.score(z, actor)).collect())
    }

    pub(crate) fn score(&self, behavior: usize, actor: usize) -> i32 {
        let mean = self.variables.behaviors[behavior].1.mean;
        (self.attributes[behavior].values[actor] + mean).round() as i32
    }
}
