//! Choosing the quickest back end to weigh a network's alters. All give the same probabilities.

mod hubs;
mod profiles;
mod shapes;

use std::ops::Range;

use foldhash::HashSet;

use crate::data::{Period, VariableError};
use crate::effects::part::{Part, Whose};
use crate::limits;
use crate::model::{Dependent, Group};
use crate::terms::Parameter;
pub(crate) use hubs::Hub;
pub(crate) use profiles::{Changed, Key, Profiles, Toggled, follows, identify};
pub(crate) use shapes::{Shapes, class_keys};

/// The measured costs of a ministep, in those of one alter in a row: of the sparse back end, of
/// rejection, of each class that is weighed, of each row in the dense back end's table of covariates,
/// and of each path through a hub that it lists.
const SPARSE_COST: usize = 1_200;
const REJECTION_COST: usize = 900;
const CLASS_COST: usize = 30;
const ROW_COST: usize = 3;
const PATH_COST: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Backend {
    /// All alters as a row. Paths are counted in bytes, if the networks have matrices.
    Dense,
    /// The same, but paths are listed even then.
    #[cfg(test)]
    Listed,
    /// The alters near ego one by one, and the others by class.
    Sparse,
    /// The same, but covariates, scores and degrees make no classes. A distant alter is drawn by
    /// rejection from bounds on their terms, and the scores are estimated.
    Bounded,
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
        if start.networks[network].matrices().is_some() {
            return Ok(Self::Dense);
        }
        let options = |effects: Range<usize>| Self::Bounded.options(group, network, effects);
        let effects = 0..group.network_effects[network].len();
        if actors * options(effects.clone()) > limits::PAIRS {
            let worst = effects.clone().max_by_key(|&k| options(k..k + 1));
            let effect = worst
                .map(|k| parameters[variable.effect_parameters()][k].label())
                .unwrap_or_default();
            return Err(VariableError::TooManyOptions {
                actors,
                options: options(effects),
                effect,
            });
        }
        Ok(Self::quickest(&[Self::Dense, Self::Sparse, Self::Bounded], group, network))
    }

    /// The one to take in its place where every probability is needed.
    pub fn exact(self, group: &Group, network: usize) -> Self {
        match self {
            Self::Bounded => Self::quickest(&[Self::Dense, Self::Sparse], group, network),
            _ => self,
        }
    }

    pub fn is_sparse(self) -> bool {
        matches!(self, Self::Sparse | Self::Bounded)
    }

    fn quickest(candidates: &[Self], group: &Group, network: usize) -> Self {
        let alters = group.data.periods[0].start.networks[network].alter_count();
        let Shapes { direct, walks, .. } = Shapes::new(group, network, Self::Dense);
        let rows = |period: &Period| {
            Profiles::new(&period.start, network, &direct, Whose::Ego).representatives.len()
        };
        let rows = group.data.periods.iter().map(rows).max().unwrap_or(0);
        let paths: usize = Hub::find(group, &walks).iter().map(|hub| hub.load).sum();
        let cost = |backend: &Self| match backend {
            Self::Dense if rows * alters > limits::STORED_PAIRS => usize::MAX,
            Self::Dense => alters + ROW_COST * rows + PATH_COST * paths,
            _ => backend.cost(group, network),
        };
        candidates.iter().copied().min_by_key(cost).unwrap_or(Self::Sparse)
    }

    /// About what a ministep of a network costs, in alters of a row.
    pub fn cost(self, group: &Group, network: usize) -> usize {
        if !self.is_sparse() {
            return group.data.periods[0].start.networks[network].alter_count();
        }
        let options = self.options(group, network, 0..group.network_effects[network].len());
        SPARSE_COST + REJECTION_COST * usize::from(self == Self::Bounded) + CLASS_COST * options
    }

    /// The alters that a sparse back end tells apart for some of a network's effects.
    fn options(self, group: &Group, network: usize, effects: Range<usize>) -> usize {
        let own = &group.network_effects[network][effects.clone()];
        let mut parts = own.iter().flat_map(|effect| &effect.parts);
        if parts.any(|part| part.lists_everyone() || part.reads_continuous()) {
            return group.data.periods[0].start.networks[network].alter_count();
        }
        let Shapes { mut direct, .. } = Shapes::new(group, network, self);
        direct.retain(|(effect, _)| effects.contains(effect));
        count_classes(group, network, &direct)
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
