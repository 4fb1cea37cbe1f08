//! Finding the gaps in a wave, filling them, and cutting out the period that ends with it.

use tieflow_graph::{
    Behavior, Covariate, DyadicCovariate, Network, PairValues, Panel, Spell, TieValue,
};

use super::plan::Step;
use crate::data::Trend;
use crate::model::Model;
use crate::state::State;
use crate::terms::Specification;

/// The covariate that has a dependent variable's next wave.
pub(super) fn next_wave_name(variable: usize) -> String {
    format!("next_wave_of_variable_{variable}")
}

/// Whether each node is there at a wave and, but for the first wave, just before it.
fn presence(spells: &[Spell], nodes: usize, wave: usize) -> Vec<bool> {
    let (mut is_present, time) = (vec![true; nodes], wave as f64 + 1.0);
    spells.iter().for_each(|spell| is_present[spell.actor] = false);
    for &Spell { actor, from, to } in spells {
        is_present[actor] |= (from < time || wave == 0 && from == time) && time <= to;
    }
    is_present
}

/// The missing tie variables of a wave. Those of an absent actor or node do not exist.
fn missing_ties(panel: &Panel, x: usize, wave: usize) -> impl Iterator<Item = (usize, usize)> {
    let (network, actors) = (&panel.networks[x], presence(&panel.spells, panel.actors.len(), wave));
    let of_nodes = |count| presence(panel.spells_of_nodes(&network.name), count, wave);
    let alters =
        network.nodes.as_ref().map_or_else(|| actors.clone(), |nodes| of_nodes(nodes.len()));
    network.waves[wave].missing().ties().filter(move |&(i, j)| actors[i] && alters[j])
}

/// Likewise, the actors who lack one of a wave's scores.
fn missing_scores<T>(
    panel: &Panel,
    scores: &[Option<T>],
    wave: usize,
) -> impl Iterator<Item = usize> {
    let is_present = presence(&panel.spells, panel.actors.len(), wave);
    (0..scores.len()).filter(move |&actor| is_present[actor] && scores[actor].is_none())
}

/// Whether a dependent variable has values to impute at a wave.
pub(super) fn has_gaps(panel: &Panel, variable: usize, wave: usize) -> bool {
    let Some(z) = variable.checked_sub(panel.networks.len()) else {
        return missing_ties(panel, variable, wave).next().is_some();
    };
    match z.checked_sub(panel.behaviors.len()) {
        None => missing_scores(panel, &panel.behaviors[z].waves[wave], wave).next().is_some(),
        Some(z) => missing_scores(panel, &panel.continuous[z].waves[wave], wave).next().is_some(),
    }
}

/// Makes a wave as it was observed.
pub(super) fn reopen(panel: &mut Panel, observed: &Panel, wave: usize) {
    for (own, observed) in panel.networks.iter_mut().zip(&observed.networks) {
        own.waves[wave].clone_from(&observed.waves[wave]);
    }
    for (own, observed) in panel.behaviors.iter_mut().zip(&observed.behaviors) {
        own.waves[wave].clone_from(&observed.waves[wave]);
    }
}

/// Takes a step's values from a state. The observed panel is a group of the model.
pub(super) fn fill(
    panel: &mut Panel,
    (observed, model, group): (&Panel, &Model, usize),
    step: &Step,
    state: &State,
) {
    let (wave, group) = (step.wave, &model.groups[group]);
    for &v in &step.variables {
        // Whether it can fall, and whether it can rise, in each later period.
        let directions = (group.periods.start + wave..group.periods.end).map(|m| {
            let moves = model.fixed[model.variables[v].rate_parameter(m)] != Some(0.0);
            let trend = group.period(m).turnover[v].trend();
            [moves && trend != Trend::UpOnly, moves && trend != Trend::DownOnly]
        });
        let directions: Vec<_> = directions.collect();
        if let Some(z) = v.checked_sub(panel.networks.len()) {
            let waves = &observed.behaviors[z].waves;
            for actor in missing_scores(observed, &waves[wave], wave) {
                let later = waves[wave + 1..].iter().map(|scores| scores[actor]);
                let score = within_reach(state.score(z, actor), &directions, later);
                panel.behaviors[z].waves[wave][actor] = Some(score);
            }
            continue;
        }
        let waves = &observed.networks[v].waves;
        for (i, j) in missing_ties(observed, v, wave) {
            let later = waves[wave + 1..].iter().map(|own| match own.get(i, j) {
                TieValue::Observed(present) => Some(present),
                TieValue::Structural(_) | TieValue::Missing => None,
            });
            let own = &mut panel.networks[v].waves;
            let value = match wave.checked_sub(1).map(|before| own[before].get(i, j)) {
                // As in the default treatment, a structural value holds until another is observed.
                Some(held @ TieValue::Structural(_)) => held,
                _ => TieValue::Observed(within_reach(
                    state.networks[v].has_tie(i, j),
                    &directions,
                    later,
                )),
            };
            own[wave].set(i, j, value);
        }
    }
}

/// The nearest value from which the next observed one can be reached.
fn within_reach<T: Ord>(
    value: T,
    directions: &[[bool; 2]],
    later: impl Iterator<Item = Option<T>>,
) -> T {
    let (mut can_fall, mut can_rise) = (false, false);
    for (&[falls, rises], observed) in directions.iter().zip(later) {
        (can_fall, can_rise) = (can_fall | falls, can_rise | rises);
        match observed {
            Some(next) if next < value && !can_fall || next > value && !can_rise => return next,
            Some(_) => break,
            None => {}
        }
    }
    value
}

/// The period from the completed wave before a step's to its observed one, with the covariates of
/// a model. The first wave has none before it, and starts its own period.
pub(super) fn cut(
    current: &Panel,
    observed: &Panel,
    step: &Step,
    specification: &Specification,
) -> Panel {
    let (wave, before) = (step.wave, step.wave.saturating_sub(1));
    fn at<T: Clone>(periods: &[T], period: usize) -> Vec<T> {
        vec![periods[period.min(periods.len() - 1)].clone()]
    }
    let mut panel = Panel { group: current.group.clone(), ..Panel::new(current.actors.clone()) };
    // What a stationary model does not draw is a covariate, with its imputed values.
    let end = |v: usize| if wave > 0 || step.variables.contains(&v) { observed } else { current };
    for (x, own) in current.networks.iter().enumerate() {
        let waves = vec![own.waves[before].clone(), end(x).networks[x].waves[wave].clone()];
        panel.networks.push(Network { name: own.name.clone(), waves, nodes: own.nodes.clone() });
    }
    for (z, own) in current.behaviors.iter().enumerate() {
        let last = &end(current.networks.len() + z).behaviors[z].waves[wave];
        let waves = vec![own.waves[before].clone(), last.clone()];
        panel.behaviors.push(Behavior { name: own.name.clone(), waves });
    }
    for own in current.covariates.iter().filter(|own| specification.mentions(&own.name)) {
        panel.covariates.push(Covariate { periods: at(&own.periods, before), ..own.clone() });
    }
    for own in current.dyadic.iter().filter(|own| specification.mentions(&own.name)) {
        panel.dyadic.push(DyadicCovariate { periods: at(&own.periods, before), ..own.clone() });
    }
    panel.spells = cut_spells(&current.spells, wave);
    panel.node_spells.clone_from(&current.node_spells);
    panel.node_spells.iter_mut().for_each(|own| own.spells = cut_spells(&own.spells, wave));
    step.ahead.iter().for_each(|&variable| add_next_wave(&mut panel, current, variable, wave));
    panel
}

fn cut_spells(spells: &[Spell], wave: usize) -> Vec<Spell> {
    let clip = |&Spell { actor, from, to }: &Spell| match wave as f64 {
        0.0 => (from == 1.0).then_some(Spell { actor, from, to: 2.0 }),
        start => (from <= start + 1.0 && to >= start).then(|| Spell {
            actor,
            from: from.max(start) - start + 1.0,
            to: to.min(start + 1.0) - start + 1.0,
        }),
    };
    let mut cut: Vec<_> = spells.iter().filter_map(clip).collect();
    let mut seen: std::collections::HashSet<_> = cut.iter().map(|own| own.actor).collect();
    // One who joins as the period ends is absent for all of it.
    let absent = spells.iter().filter(|own| seen.insert(own.actor));
    cut.extend(absent.map(|own| Spell { actor: own.actor, from: 2.0, to: 2.0 }));
    cut
}

/// An actor who has left by the next wave keeps its present values there.
fn add_next_wave(panel: &mut Panel, current: &Panel, variable: usize, wave: usize) {
    let (name, stays) =
        (next_wave_name(variable), presence(&current.spells, current.actors.len(), wave + 1));
    if let Some(z) = variable.checked_sub(current.networks.len()) {
        let waves = &current.behaviors[z].waves;
        let scores =
            stays.iter().enumerate().map(|(i, &stays)| waves[wave + usize::from(stays)][i]);
        panel
            .covariates
            .push(Covariate::new(name, vec![scores.map(|own| own.map(f64::from)).collect()]));
        return;
    }
    let network = &current.networks[variable];
    let [now, next] = [wave, wave + 1].map(|m| network.waves[m].ties());
    let both_stay = |&(i, j): &(usize, usize)| stays[i] && (network.nodes.is_some() || stays[j]);
    let ties = next.ties().filter(both_stay).chain(now.ties().filter(|pair| !both_stay(pair)));
    let pairs = ties.map(|(i, j)| ([i as u32, j as u32], 1.0)).collect();
    let values = PairValues::from_pairs([now.actor_count(), now.alter_count()], pairs);
    let second_mode = network.nodes.as_ref().map(|_| network.name.clone());
    panel.dyadic.push(DyadicCovariate { second_mode, ..DyadicCovariate::new(name, vec![values]) });
}
