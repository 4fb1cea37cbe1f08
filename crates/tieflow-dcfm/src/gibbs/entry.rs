//! Newcomers' first steps. Whom one meets decides to whom it may be introduced, so these meetings
//! cannot be summed out pair by pair.

use std::f64::consts::LN_2;

use rand::RngExt;

use super::data::{Block, Data};
use super::meetings::MeetingCounts;
use super::{Chain, happens};
use crate::links::{Pair, merge};

impl Chain {
    /// Each actor with each entrant whose meetings are more or less likely for that actor's context;
    /// ascending.
    pub(super) fn entry_dependencies(&self, data: &Data, block: &Block) -> Vec<(usize, usize)> {
        let mut dependencies = Vec::new();
        for place in block.entrants.clone() {
            let (entrant, met) = (&data.entrants[place], &self.entry_meetings[place]);
            let friends = met.iter().flat_map(|&host| data.friends[entrant.friends].of(host));
            let actors = friends.map(|(friend, _)| friend).chain(met.iter().copied());
            let actors = actors.chain((!met.is_empty()).then_some(entrant.actor));
            dependencies.extend(actors.map(|actor| (actor, place)));
        }
        dependencies.sort_unstable();
        dependencies.dedup();
        dependencies
    }

    /// Adds to the score of each context what a group's being there does to the entrants' meetings.
    /// The group's own context is the one past the last.
    pub(super) fn add_entry_scores(
        &self,
        data: &Data,
        dependencies: &[(usize, usize)],
        group: &[usize],
        contexts: &[u32],
        scores: &mut [f64],
    ) {
        let of = |&actor: &usize| {
            let later =
                &dependencies[dependencies.partition_point(|dependency| dependency.0 < actor)..];
            later
                .iter()
                .take_while(move |dependency| dependency.0 == actor)
                .map(|dependency| dependency.1)
        };
        let mut places: Vec<_> = group.iter().flat_map(of).collect();
        places.sort_unstable();
        places.dedup();
        let moving = scores.len() as u32;
        for place in places {
            let score_with = |company: [u32; 2]| {
                self.entry_score(data, place, |actor| company.contains(&contexts[actor]))
            };
            let home = contexts[data.entrants[place].actor];
            let away = (home != moving).then(|| score_with([home, home]));
            for (context, score) in (0..).zip(&mut *scores) {
                let away = away.filter(|_| context != home);
                *score += away.unwrap_or_else(|| score_with([moving, context]));
            }
        }
    }

    /// The log probability of an entrant's meetings and introductions, over that of meeting nobody,
    /// if the actors `with_entrant` share its context. Each meeting also has the ½ of not being bound.
    fn entry_score(&self, data: &Data, place: usize, with_entrant: impl Fn(usize) -> bool) -> f64 {
        let (entrant, met) = (&data.entrants[place], &self.entry_meetings[place]);
        let hosts = || met.iter().copied().filter(|&actor| with_entrant(actor));
        let meeting = |host| {
            let p = self.meeting_chance(host, entrant.actor);
            (p / (1.0 - p)).ln() - LN_2
        };
        let chances = data.friends[entrant.friends].chances(hosts(), |actor| !with_entrant(actor));
        let introduced = met.iter().copied().filter(|&actor| !with_entrant(actor));
        hosts().map(meeting).sum::<f64>() + log_introductions(chances, introduced, 1.0)
    }

    /// Draws whom an entrant met, with the introductions summed out, and then those. One at a time, a
    /// meeting could never begin or end together with an introduction that it makes certain.
    pub(super) fn draw_entry(
        &mut self,
        data: &Data,
        block: usize,
        place: usize,
        tally: &mut MeetingCounts,
    ) {
        let (entrant, contexts) = (&data.entrants[place], &self.contexts[block]);
        let (friends, no_birth_chance) =
            (&data.friends[entrant.friends], self.model.no_birth_chance());
        let apart = |actor: usize| contexts[actor] != contexts[entrant.actor];
        let has_link = |actor: usize| entrant.born.binary_search(&actor).is_ok();
        let evidence = |hosts: &[usize]| {
            let born = entrant.born.iter().copied().filter(|&actor| apart(actor));
            log_introductions(
                friends.chances(hosts.iter().copied(), apart),
                born,
                1.0 - no_birth_chance,
            )
        };

        let mut met = std::mem::take(&mut self.entry_meetings[place]);
        met.retain(|&actor| !apart(actor));
        let mut current = evidence(&met);
        for host in (0..entrant.earlier).filter(|&actor| !apart(actor)) {
            tally.observed(Pair::new(host, entrant.actor));
            if has_link(host) {
                continue;
            }
            let p = self.meeting_chance(host, entrant.actor);
            let odds = (p / (1.0 - p)).ln() - self.model.mean_weight(0, true);
            let had_met = toggle(&mut met, host);
            let matters = friends.of(host).any(|(friend, _)| apart(friend));
            let other = if matters { evidence(&met) } else { current };
            if happens(other - current + if had_met { -odds } else { odds }, &mut self.stream) {
                current = other;
            } else {
                toggle(&mut met, host);
            }
        }
        met.iter().for_each(|&host| tally.met(Pair::new(host, entrant.actor), 1));

        for (friend, chance) in friends.chances(met.clone(), apart) {
            let unseen = chance * no_birth_chance;
            if has_link(friend) || self.stream.random::<f64>() * (unseen + 1.0 - chance) <= unseen {
                met.push(friend);
            }
        }
        met.sort_unstable();
        tally.high.exposure += met.len() as f64 * self.model.epsilon;
        self.entry_meetings[place] = met;
    }
}

/// The log probability that exactly the `seen` actors are introduced and observed, up to a constant,
/// if an introduction is observed with probability `observed`.
fn log_introductions(
    chances: Vec<(usize, f64)>,
    seen: impl Iterator<Item = usize>,
    observed: f64,
) -> f64 {
    let term = |(_, chance, is_seen): (usize, f64, bool)| {
        if is_seen { chance.ln() } else { (1.0 - chance * observed).ln() }
    };
    merge(chances, seen.map(|actor| (actor, true))).map(term).sum()
}

/// Puts an actor in a list, or takes it out. Says whether it was there.
fn toggle(list: &mut Vec<usize>, actor: usize) -> bool {
    let place = list.binary_search(&actor);
    match place {
        Ok(place) => drop(list.remove(place)),
        Err(place) => list.insert(place, actor),
    }
    place.is_ok()
}
