//! The options of a decision in a large network, where the far alters of one profile count as one.

use super::choices::CLOSED;
use crate::data::Restrictions;
use crate::effects::neighborhood::Near;
use crate::effects::part::{Part, Whose};
use crate::effects::paths::Paths;
use crate::model::Group;
use crate::model::backend::Profiles;
use crate::state::{Ego, State, row_length};

/// Merging pays from this number of alters on, if there are this many for each profile and for each
/// structural tie of an actor.
const LEAST_ALTERS: usize = 256;
const LEAST_MEMBERS: usize = 16;

const UNLISTED: usize = usize::MAX;

pub(super) struct Merger<'m> {
    /// Each with its effect.
    parts: Vec<(usize, &'m Part)>,
    effects: usize,
    /// The alters of each profile.
    members: Vec<Vec<usize>>,
    profiles: Vec<u32>,
    /// The alter of each option, with the number of alters that it stands for.
    options: Vec<(usize, usize)>,
    /// By alter, its option. All are unlisted between uses.
    places: Vec<usize>,
    /// By profile, the number of alters without an option of their own.
    far: Vec<usize>,
    /// What the walks found: an effect, an option and a value.
    found: Vec<(usize, usize, f64)>,
}

impl<'m> Merger<'m> {
    /// None unless the alters far from ego differ in nothing but a few fixed covariates.
    pub fn new(group: &'m Group, start: &State, network: usize) -> Option<Self> {
        let (effects, ties) = (&group.network_effects[network], &start.networks[network]);
        let restrictions = &group.period(start.period).networks[network].restrictions;
        let parts = effects.iter().enumerate();
        let parts = parts.flat_map(|(k, effect)| effect.parts.iter().map(move |part| (k, part)));
        let suits = |(_, part): (usize, &Part)| {
            part.is_of_ego() || part.is_fixed() || part.walk().is_some() && !part.lists_everyone()
        };
        if ties.alter_count() < LEAST_ALTERS
            || restrictions.limits_alters()
            || !parts.clone().all(suits)
        {
            return None;
        }
        let parts: Vec<_> = parts.collect();
        let Profiles { of_node, representatives } =
            Profiles::new(start, network, &parts, Whose::Alter);
        let mut members = vec![Vec::new(); representatives.len()];
        of_node.iter().enumerate().for_each(|(alter, &own)| members[own as usize].push(alter));
        let options = members.len() + restrictions.mean_structural() as usize;
        (LEAST_MEMBERS * options <= of_node.len()).then(|| Self {
            parts,
            effects: effects.len(),
            members,
            profiles: of_node,
            options: Vec::new(),
            places: vec![UNLISTED; row_length(ties)],
            far: Vec::new(),
            found: Vec::new(),
        })
    }

    /// Writes the table of an actor's options, and returns the place of the chosen alter. The first
    /// place stands for changing nothing.
    pub fn tabulate(
        &mut self,
        (ego, chosen): (&Ego, usize),
        restrictions: &Restrictions,
        walking: (&mut Paths, &mut Near),
        table: &mut Vec<f64>,
    ) -> usize {
        let chosen = self.list_options((ego, chosen), restrictions, walking);
        let width = self.options.len();
        table.clear();
        table.resize((1 + self.effects) * width, 0.0);
        let (offsets, rows) = table.split_at_mut(width);
        self.found.iter().for_each(|&(k, place, value)| rows[k * width + place] += value);
        for &(k, part) in self.parts.iter().filter(|(_, part)| part.walk().is_none()) {
            let of_ego =
                part.is_of_ego().then(|| part.of_new_and_existing(ego, ego.outgoing().len()));
            for (change, &(alter, _)) in rows[k * width..].iter_mut().zip(&self.options).skip(1) {
                *change += match of_ego {
                    Some((_, existing)) if ego.names(alter) => existing,
                    Some((new, _)) => new,
                    None => part.value(ego, alter),
                };
            }
        }
        for changes in rows.chunks_mut(width) {
            let named = ego.outgoing().iter().map(|alter| self.places[alter]);
            named.for_each(|place| changes[place] = -changes[place]);
            changes[0] = 0.0;
        }
        for (offset, &(alter, count)) in offsets.iter_mut().zip(&self.options).skip(1) {
            *offset = if restrictions.allow(ego, alter) { (count as f64).ln() } else { CLOSED };
        }
        self.options.iter().for_each(|&(alter, _)| self.places[alter] = UNLISTED);
        chosen
    }

    /// Lists those who may differ from others of their profile, then one of the rest of each.
    fn list_options(
        &mut self,
        (ego, chosen): (&Ego, usize),
        restrictions: &Restrictions,
        (paths, near): (&mut Paths, &mut Near),
    ) -> usize {
        let Self { options, places, far, found, .. } = self;
        options.clear();
        found.clear();
        far.clear();
        far.extend(self.members.iter().map(Vec::len));
        let mut list = |alter: usize| {
            if places[alter] == UNLISTED {
                places[alter] = options.len();
                options.push((alter, 1));
                self.profiles.get(alter).into_iter().for_each(|&own| far[own as usize] -= 1);
            }
            places[alter]
        };
        list(ego.blank());
        let chosen = list(chosen);
        ego.outgoing().iter().for_each(|alter| _ = list(alter));
        restrictions.exceptions(ego, |alter| _ = list(alter));
        restrictions.absent(ego, |alter| _ = list(alter));
        paths.count_from(ego);
        for (k, walk) in self.parts.iter().filter_map(|&(k, part)| Some((k, part.walk()?))) {
            near.clear();
            (walk.run)(ego, paths, near);
            let (alters, values) = near.entries();
            found.extend(alters.iter().zip(values).map(|(&j, &own)| (k, list(j as usize), own)));
        }
        for (members, &count) in self.members.iter().zip(&*far) {
            let first = members.iter().find(|&&alter| places[alter] == UNLISTED);
            options.extend(first.map(|&alter| (alter, count)));
        }
        chosen
    }
}
