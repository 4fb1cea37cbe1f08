//! The probability of any ministep, from the weights that the simulator draws with.

use super::simulator::Simulator;
use crate::model::ModelError;
use crate::state::{Change, Ministep};
use crate::terms::TieRule;

impl Simulator<'_> {
    /// The probability that the actor, given an opportunity now, makes this change.
    pub fn probability(
        &mut self,
        Ministep { variable, actor, change }: Ministep,
    ) -> Result<f64, ModelError> {
        self.model.dependent(variable)?;
        if actor >= self.group.data.actors {
            return Err(ModelError::OutOfRange);
        }
        if let Some(z) = variable.behavior() {
            let step = match change {
                Change::Down => -1,
                Change::None => 0,
                Change::Up => 1,
                Change::Toggle(_) => return Err(ModelError::OutOfRange),
            };
            self.behaviors[z].weigh(&self.state, self.period.trend(variable), actor);
            return Ok(self.behaviors[z].probability(step));
        }
        let variable = variable.position();
        let ego = self.state.ego(variable, actor);
        let (alters, blank) = (0..ego.ties.alter_count(), ego.blank());
        self.networks[variable].weigh(&ego, &self.period.networks[variable].restrictions);
        match change {
            Change::Toggle(alter) if alter != blank && alters.contains(&alter) => {
                Ok(self.toggle_probability(variable, actor, alter))
            }
            Change::None if self.pairs[variable].is_none() => {
                Ok(self.networks[variable].probability(None))
            }
            Change::None => {
                let toggles = alters.map(|alter| self.toggle_probability(variable, actor, alter));
                Ok((1.0 - toggles.sum::<f64>()).max(0.0))
            }
            _ => Err(ModelError::OutOfRange),
        }
    }

    /// Ego's options must have been weighed.
    fn toggle_probability(&mut self, x: usize, actor: usize, alter: usize) -> f64 {
        let (ego, chosen) = (self.state.ego(x, actor), self.networks[x].probability(Some(alter)));
        let Some(pair) = &mut self.pairs[x] else { return chosen };
        let comes_up = match pair.rule {
            _ if !self.period.networks[x].restrictions.allow(&ego, alter) => return 0.0,
            TieRule::Confirmation if !ego.names(alter) => chosen,
            TieRule::Forcing | TieRule::Confirmation => return chosen,
            _ => self.clock.share(x, alter),
        };
        pair.weigh(&ego, alter);
        comes_up * pair.probability
    }
}
