//! How long two actors share a context.

use ndarray::Array2;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Cancelled, Run};

use super::Trace;
use crate::history::History;
use crate::state::State;

/// Each actor's list of companions is this long.
const COMPANIONS: usize = 3;

/// Someone who shares an actor's context.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Companion {
    /// Who.
    pub id: String,
    /// The posterior mean share of the steps with both present that they spend in one context.
    pub share: f64,
}

/// Adds the steps that each pair spends in one context, below the diagonal.
pub(super) fn count_together(history: &History, state: &State, together: &mut Array2<u32>) {
    // Each stay is a context, its first step, the step after its last, and an actor.
    let (mut stays, mut latest) = (Vec::<[usize; 4]>::new(), Vec::<usize>::new());
    for steps in state.segments(history) {
        let contexts = &state.contexts[state.block(history, steps.start)];
        for (actor, &context) in contexts[..history.present[steps.start]].iter().enumerate() {
            match latest.get(actor) {
                Some(&place) if stays[place][0] == context as usize => stays[place][2] = steps.end,
                _ => {
                    latest.resize(latest.len().max(actor + 1), 0);
                    latest[actor] = stays.len();
                    stays.push([context as usize, steps.start, steps.end, actor]);
                }
            }
        }
    }
    stays.sort_unstable_by_key(|&[context, first, _, actor]| (context, first, actor));
    for (place, &[context, _, end, a]) in stays.iter().enumerate() {
        let later =
            stays[place + 1..].iter().take_while(|stay| stay[0] == context && stay[1] < end);
        for &[_, first, other_end, b] in later {
            together[[a.max(b), a.min(b)]] += (end.min(other_end) - first) as u32;
        }
    }
}

/// [`Companion::share`] for every pair, if the traces counted them.
pub(super) fn shared_context(history: &History, traces: &[Trace]) -> Array2<f64> {
    let (actors, draws) = (traces[0].together.nrows(), traces.len() * traces[0].counted);
    let chances: Vec<_> =
        (0..actors).map(|i| (draws * traces[0].states[0].steps_of(history, i)) as f64).collect();
    Array2::from_shape_fn((actors, actors), |(a, b)| {
        let (later, earlier) = (a.max(b), a.min(b));
        let steps = traces.iter().map(|trace| f64::from(trace.together[[later, earlier]]));
        if a == b { 1.0 } else { steps.sum::<f64>() / chances[later] }
    })
}

fn closest(history: &History, mut others: Vec<(usize, f64)>) -> Vec<Companion> {
    others.sort_by(|a, b| b.1.total_cmp(&a.1));
    let companion =
        |&(other, share): &(usize, f64)| Companion { id: history.ids[other].clone(), share };
    others.iter().take(COMPANIONS).map(companion).collect()
}

/// Each actor's companions among all others.
pub(super) fn among_all(history: &History, shared: &Array2<f64>) -> Vec<Vec<Companion>> {
    let of = |actor: usize| {
        let others = shared.row(actor).into_iter().copied().enumerate();
        closest(history, others.filter(|other| other.0 != actor).collect())
    };
    (0..shared.nrows()).into_par_iter().map(of).collect()
}

/// Each actor's companions among those with whom it ever has a link.
pub(super) fn among_contacts(
    history: &History,
    states: &[&State],
    run: &Run,
) -> Result<Vec<Vec<Companion>>, Cancelled> {
    let mut pairs: Vec<_> = history.links.iter().flatten().map(|link| link.pair).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let mut together = vec![0; pairs.len()];
    for state in states {
        for steps in state.segments(history) {
            run.check()?;
            let contexts = &state.contexts[state.block(history, steps.start)];
            for (pair, together) in pairs.iter().zip(&mut together) {
                let [a, b] = pair.actors();
                let is_shared = b < history.present[steps.start] && contexts[a] == contexts[b];
                *together += usize::from(is_shared) * steps.len();
            }
        }
    }
    let mut contacts = vec![Vec::new(); history.ids.len()];
    for (pair, steps) in pairs.into_iter().zip(together) {
        let [a, b] = pair.actors();
        let share = steps as f64 / (states.len() * states[0].steps_of(history, b)) as f64;
        contacts[a].push((b, share));
        contacts[b].push((a, share));
    }
    Ok(contacts.into_iter().map(|others| closest(history, others)).collect())
}
