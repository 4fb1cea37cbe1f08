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
        suits: impl Fn(VariableId) -> bool,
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

    /// Each actor's value of an ordinal or continuous behaviour, on the scale of the data.
    pub fn values(&self, name: &str) -> Result<Vec<f64>, UnknownVariable> {
        let z = self.variables.find(name, "a behaviour", |id| id.behavior().is_some())?.position();
        Ok((0..self.attributes[z].values.len()).map(|actor| self.value(z, actor)).collect())
    }

    /// Each actor's score on an ordinal behaviour, likewise.
    pub fn behavior(&self, name: &str) -> Result<Vec<i32>, UnknownVariable> {
        let Variables { behaviors, .. } = &*self.variables;
        let is_ordinal = |id: VariableId| id.behavior().is_some_and(|z| !behaviors[z].1.continuous);
        let has_others = behaviors.iter().any(|z| z.1.continuous);
        let needed = if has_others { "an ordinal behaviour" } else { "a behaviour" };
        let z = self.variables.find(name, needed, is_ordinal)?.position();
        Ok((0..self.attributes[z].values.len()).map(|actor| self.score(z, actor)).collect())
    }

    pub(crate) fn score(&self, behavior: usize, actor: usize) -> i32 {
        self.value(behavior, actor) as i32
    }

    pub(crate) fn value(&self, behavior: usize, actor: usize) -> f64 {
        let scale = self.variables.behaviors[behavior].1;
        scale.exact(self.attributes[behavior].values[actor] + scale.mean)
    }
}
