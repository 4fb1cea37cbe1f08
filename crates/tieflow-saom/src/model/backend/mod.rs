//! Choosing the quickest back end to weigh a network's alters. All give the same probabilities.

mod profiles;
mod shapes;

use foldhash::HashSet;

use crate::data::{Period, VariableError};
use crate::effects::part::{Part, Whose};
use crate::limits;
use crate::model::{Dependent, Group};
use crate::terms::Parameter;
pub(crate) use profiles::{Changed, Key, Profiles, follows, identify};
pub(crate) use shapes::{Shapes, class_keys};

/// The measured costs of a ministep, in those of one alter in a row: of the sparse back end, of
/// each class that it weighs, and of each row in the dense back end's table of covariates.
const SPARSE_COST: usize = 1_200;
const CLASS_COST: usize = 30;
const ROW_COST: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Backend {
    /// All alters as a row. Paths are counted in bytes, if the networks have matrices.
    Dense,
    /// The same, but paths are listed even then.
    #[cfg(test)]
    Listed,
    /// The alters near ego one by one, and the others by class.
    Sparse,
}

impl Backend {
    /// The back end for a network, unless all would take too long.
    pub fn choose(
        group: &Group,
        network: usize,
        variable: &Dependent,
        parameters: &[Parameter],
    ) -> Result<Self, VariableError> {
        let start = &group.data.periods[0].start;
        let (actors, alters) = (group.data.actors, start.networks[network].alter_count());
        if variable.is_pairwise() && actors * alters > limits::PAIRS {
            return Err(VariableError::TooManyMeetings(actors));
        }
        let Shapes { direct, .. } = Shapes::new(group, network, Self::Sparse);
        let effects = &group.network_effects[network];
        let passes = |k: usize| {
            effects[k].parts.iter().any(|part| part.lists_everyone() || part.reads_continuous())
        };
        let options = match (0..effects.len()).any(passes) {
            true => alters,
            false => count_classes(group, network, &direct),
        };
        if actors * options > limits::PAIRS {
            let own_options = |k: usize| {
                let own: Vec<_> = direct.iter().copied().filter(|part| part.0 == k).collect();
                if passes(k) { alters } else { count_classes(group, network, &own) }
            };
            let worst = (0..effects.len()).max_by_key(|&k| own_options(k));
            let effect = worst
                .map(|k| parameters[variable.effect_parameters()][k].label())
                .unwrap_or_default();
            return Err(VariableError::TooManyOptions { actors, options, effect });
        }

        let Shapes { direct, .. } = Shapes::new(group, network, Self::Dense);
        let rows = |period: &Period| {
            Profiles::new(&period.start, network, &direct, Whose::Ego).representatives.len()
        };
        let rows = group.data.periods.iter().map(rows).max().unwrap_or(0);
        let is_dense = start.networks[network].matrices().is_some()
            || rows * alters <= limits::STORED_PAIRS
                && alters + ROW_COST * rows <= SPARSE_COST + CLASS_COST * options;
        Ok(if is_dense { Self::Dense } else { Self::Sparse })
    }

    /// About what a ministep of a network costs, in alters of a row.
    pub fn cost(self, group: &Group, network: usize) -> usize {
        let alters = group.data.periods[0].start.networks[network].alter_count();
        let mut parts = group.network_effects[network].iter().flat_map(|effect| &effect.parts);
        match self {
            Self::Sparse if parts.any(|part| part.lists_everyone() || part.reads_continuous()) => {
                CLASS_COST * alters
            }
            Self::Sparse => {
                let Shapes { direct, .. } = Shapes::new(group, network, self);
                SPARSE_COST + CLASS_COST * count_classes(group, network, &direct)
            }
            _ => alters,
        }
    }
}

/// The most classes of alters that these parts tell apart at the start of any period.
fn count_classes(group: &Group, network: usize, parts: &[(usize, &Part)]) -> usize {
    let keys = class_keys(group, network, parts);
    let in_period = |start| {
        let profiles =
            Profiles::new(start, network, parts, Whose::Alter).of_node.into_iter().enumerate();
        let profile = |(node, number): (usize, u32)| {
            let mut profile = vec![number.into()];
            keys.iter().for_each(|key| identify(key, start, node, &mut profile));
            profile
        };
        profiles.map(profile).collect::<HashSet<_>>().len()
    };
    group.data.periods.iter().map(|period| in_period(&period.start)).max().unwrap_or(0)
}
