//! The probability of any ministep, from the weights that the simulator draws with.

use super::simulator::Simulator;
use crate::model::{ModelError, check_range};
use crate::state::{Change, Ministep, VariableId};
use crate::terms::TieRule;

impl Simulator<'_> {
    /// The probability that the actor, given an opportunity now, makes this change.
    pub fn probability(&mut self, ministep: Ministep) -> Result<f64, ModelError> {
        let Ministep { variable, actor, change } = ministep;
        self.model.dependent(variable)?;
        check_range("actor", actor, 0..self.group.data.actors)?;
        match (variable, change) {
            (_, Change::None) | (VariableId::Behavior(_), Change::Down | Change::Up) => {}
            (VariableId::Network(x), Change::Toggle(alter))
                if alter != actor || self.state.networks[x].is_two_mode() =>
            {
                check_range("alter", alter, 0..self.state.networks[x].alter_count())?;
            }
            _ => return Err(ModelError::ImpossibleChange(ministep)),
        }
        Ok(self.probability_of_valid(ministep))
    }

    /// An actor's rate of opportunities now.
    #[cfg(test)]
    pub(crate) fn rate(&self, variable: VariableId, actor: usize) -> f64 {
        self.clock.rate(variable.index(self.networks.len()), actor)
    }

    /// The probability of toggling each tie in a row of alters, or of a step down and of one up.
    #[cfg(test)]
    pub(crate) fn probabilities(&mut self, variable: VariableId, actor: usize) -> Vec<f64> {
        let VariableId::Network(x) = variable else {
            let steps =
                [Change::Down, Change::Up].map(|change| Ministep { variable, actor, change });
            return steps.map(|step| self.probability_of_valid(step)).into();
        };
        let (ego, chooser) = (self.state.ego(x, actor), &mut self.networks[x]);
        chooser.weigh(&ego, &self.period.networks[x].restrictions);
        (0..crate::state::row_length(ego.ties)).map(|j| chooser.probability(Some(j))).collect()
    }

    /// Those of each toggle and then of no change, as a sparse back end's draw has them: one that
    /// is not scored, and one that is.
    #[cfg(test)]
    pub(crate) fn drawn_probabilities(&mut self, x: usize, actor: usize) -> Option<[Vec<f64>; 2]> {
        let super::chooser::TieChooser::Sparse(chooser) = self.networks.get_mut(x)? else {
            return None;
        };
        let (ego, restrictions) = (self.state.ego(x, actor), &self.period.networks[x].restrictions);
        Some([false, true].map(|scored| chooser.by_trials(&ego, restrictions, scored)))
    }

    /// The probability of a ministep that is known to be valid.
    fn probability_of_valid(&mut self, Ministep { variable, actor, change }: Ministep) -> f64 {
        if let Some(z) = variable.behavior() {
            self.behaviors[z].weigh(&self.state, self.period.trend(variable), actor);
            return self.behaviors[z].probability(match change {
                Change::Down => -1,
                Change::Up => 1,
                _ => 0,
            });
        }
        let x = variable.position();
        let ego = self.state.ego(x, actor);
        if let Some(chooser) = &mut self.settings[x] {
            let toggles = chooser.toggles(&ego, &self.period.networks[x].restrictions);
            return match change {
                Change::Toggle(alter) => toggles[alter],
                _ => (1.0 - toggles.iter().sum::<f64>()).max(0.0),
            };
        }
        let alters = 0..ego.ties.alter_count();
        self.networks[x].weigh(&ego, &self.period.networks[x].restrictions);
        match change {
            Change::Toggle(alter) => self.toggle_probability(x, actor, alter),
            _ if self.pairs[x].is_none() => self.networks[x].probability(None),
            _ => {
                let toggles = alters.map(|alter| self.toggle_probability(x, actor, alter));
                (1.0 - toggles.sum::<f64>()).max(0.0)
            }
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
