//! Who is in which context, and who moved when.
//!
//! Labels mean nothing from one draw to the next. So each draw's are matched to one draw's, block by
//! block, and each block's then to where the same actors were before.

use std::collections::BTreeMap;

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Cancelled, Run};

use crate::history::History;
use crate::labels::matching;
use crate::state::State;

/// A move is from a context with at least this probability to another that has it.
pub const SURE: f64 = 0.9;
/// The contexts, over all states, blocks and actors, that are summed up after an interrupt.
const HASTY_CONTEXTS: usize = 3_000_000;

/// An actor's change of context.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Move {
    /// Who.
    pub id: String,
    /// The context that it left.
    pub origin: usize,
    /// The context that it joined.
    pub destination: usize,
    /// The step from which that is its likeliest context.
    pub step: usize,
    /// The time at which that step begins, if events were counted in steps.
    pub time: Option<f64>,
    /// That time in UTC, if the events have dates.
    pub date: Option<String>,
    /// The first step in which it is no longer surely in its origin.
    pub earliest: usize,
    /// The first in which it is surely in its destination.
    pub latest: usize,
}

/// The contexts of all actors, which are numbered from 1 by size.
#[derive(Default)]
pub(super) struct Groups {
    /// By block and actor; -1 before arrival.
    pub likeliest: Array2<i32>,
    /// Its posterior probability.
    pub probability: Array2<f64>,
    /// The context in which each actor most often is more likely than not, and in what share of its steps.
    pub homes: Vec<Option<(usize, f64)>>,
    pub moves: Vec<Move>,
}

/// Each actor's likeliest context in a block, with its probability.
fn consensus(states: &[&State], block: usize) -> Vec<(u32, f64)> {
    let (contexts, reference) = (states[0].model.contexts, &states[0].contexts[block]);
    let relabelled = |state: &&State| {
        let own = &state.contexts[block];
        let labels = matching(contexts, own.iter().zip(reference).map(|(&a, &b)| (a, b, 1.0)));
        own.iter().map(|&context| labels[context as usize]).collect::<Vec<_>>()
    };
    let (draws, mut counts): (Vec<_>, _) =
        (states.iter().map(relabelled).collect(), vec![0; contexts]);
    let likeliest = |actor: usize| {
        let own = || draws.iter().map(|draw| draw[actor]);
        own().for_each(|context| counts[context as usize] += 1);
        let tallies = own().map(|context| (std::mem::take(&mut counts[context as usize]), context));
        let (count, context) = tallies.max().unwrap_or_default();
        (context, f64::from(count) / draws.len() as f64)
    };
    (0..reference.len()).map(likeliest).collect()
}

impl Groups {
    pub fn new(history: &History, states: &[&State], run: &Run) -> Result<Self, Cancelled> {
        let (first, model, actors) = (states[0], &states[0].model, history.ids.len());
        let of_block = |block| run.check().map(|()| consensus(states, block));
        let mut blocks: Vec<_> =
            (0..first.contexts.len()).into_par_iter().map(of_block).collect::<Result<_, _>>()?;
        let steps: Vec<_> = (first.first_step()..=history.steps()).collect();
        let steps: Vec<_> =
            steps.chunk_by(|&a, &b| first.block(history, a) == first.block(history, b)).collect();

        // The steps that each actor has spent in each context, more likely than not.
        let mut pasts = vec![BTreeMap::<u32, usize>::new(); actors];
        let mut labels: Vec<_> = (0..model.contexts as u32).collect();
        for (block, steps) in blocks.iter_mut().zip(&steps) {
            run.check()?;
            let placed = block.iter().zip(&pasts).filter(|(own, _)| own.1 > 0.5);
            let votes =
                placed.flat_map(|(own, past)| past.iter().map(|(&k, &n)| (own.0, k, n as f64)));
            let as_before = (0..).zip(&labels).map(|(old, &new)| (old, new, 0.5));
            labels = matching(model.contexts, votes.chain(as_before));
            for (actor, (context, probability)) in block.iter_mut().enumerate() {
                *context = labels[*context as usize];
                if *probability > 0.5 {
                    let absent = history.arrival(actor).saturating_sub(steps[0]);
                    *pasts[actor].entry(*context).or_default() += steps.len() - absent;
                }
            }
        }

        let home =
            |past: &BTreeMap<u32, usize>| past.iter().map(|(&k, &steps)| (steps, k as usize)).max();
        let homes: Vec<_> = pasts.iter().map(home).collect();
        let (mut sizes, mut numbers) = (vec![0; model.contexts], vec![0; model.contexts]);
        homes.iter().flatten().for_each(|home| sizes[home.1] += 1);
        let mut order: Vec<_> = (0..model.contexts).collect();
        order.sort_by_key(|&context| std::cmp::Reverse(sizes[context]));
        (1..).zip(order).for_each(|(number, context)| numbers[context] = number);

        let home = |(actor, home): (usize, Option<(usize, usize)>)| {
            home.map(|(steps, k)| {
                (numbers[k], steps as f64 / first.steps_of(history, actor) as f64)
            })
        };
        let shape = (blocks.len(), actors);
        let mut groups = Self {
            likeliest: Array2::from_shape_fn(shape, |(block, actor)| {
                blocks[block].get(actor).map_or(-1, |own| numbers[own.0 as usize] as i32)
            }),
            probability: Array2::from_shape_fn(shape, |(b, actor)| {
                blocks[b].get(actor).map_or(0.0, |own| own.1)
            }),
            homes: homes.into_iter().enumerate().map(home).collect(),
            moves: Vec::new(),
        };
        groups.moves =
            (0..actors).flat_map(|actor| groups.moves_of(history, &steps, actor)).collect();
        groups.moves.sort_by_key(|own| own.step);
        // The rows are the history's blocks, as those of the draws are.
        groups.likeliest.slice_axis_inplace(Axis(0), (first.extra_blocks..).into());
        groups.probability.slice_axis_inplace(Axis(0), (first.extra_blocks..).into());
        Ok(groups)
    }

    /// The same from as many states as an interrupt can wait for. They are too few to be sure of a move.
    pub fn in_haste(history: &History, states: &[&State]) -> Result<Self, Cancelled> {
        let each: usize = states[0].contexts.iter().map(Vec::len).sum();
        let count = Some(HASTY_CONTEXTS / each).filter(|&count| count > 0).ok_or(Cancelled)?;
        let few: Vec<_> = states.iter().copied().step_by(states.len().div_ceil(count)).collect();
        Ok(Self { moves: Vec::new(), ..Self::new(history, &few, &Run::new())? })
    }

    /// An actor's moves, given the `steps` of each block.
    fn moves_of(&self, history: &History, steps: &[&[usize]], actor: usize) -> Vec<Move> {
        let (contexts, probability) =
            (self.likeliest.column(actor), self.probability.column(actor));
        let sure: Vec<_> = (0..steps.len()).filter(|&block| probability[block] >= SURE).collect();
        let between = |two: &[usize]| {
            let (before, after) = (two[0], two[1]);
            let arrived = (before..after).rfind(|&block| contexts[block] != contexts[after])? + 1;
            let (time, date) = history.times.get(steps[arrived][0]).cloned().unzip();
            (contexts[before] != contexts[after]).then(|| Move {
                id: history.ids[actor].clone(),
                origin: contexts[before] as usize,
                destination: contexts[after] as usize,
                step: history.start + steps[arrived][0],
                time,
                date: date.flatten(),
                earliest: history.start + steps[before + 1][0],
                latest: history.start + steps[after][0],
            })
        };
        sure.windows(2).filter_map(between).collect()
    }
}

/// The adjusted Rand index of two divisions (Hubert and Arabie 1985), from each actor's group in both.
/// None if chance would give the same.
pub(super) fn agreement(groups: &[(usize, usize)]) -> Option<f64> {
    let pairs = |key: fn(&(usize, usize)) -> (usize, usize)| {
        let mut keys: Vec<_> = groups.iter().map(key).collect();
        keys.sort_unstable();
        keys.chunk_by(|a, b| a == b).map(|run| (run.len() * (run.len() - 1)) as f64).sum::<f64>()
    };
    let (first, second) = (pairs(|own| (own.0, 0)), pairs(|own| (0, own.1)));
    let chance = first * second / pairs(|_| (0, 0));
    Some((pairs(|own| *own) - chance) / (first.midpoint(second) - chance)).filter(|x| x.is_finite())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_adjusted_rand_index_is_that_of_a_table_worked_by_hand() {
        // Of 6 pairs, 2 are together in the first division, and 1 of those in the second.
        let index = super::agreement(&[(1, 1), (1, 1), (2, 2), (2, 3)]).unwrap();
        assert!((index - (1.0 - 2.0 / 6.0) / (1.5 - 2.0 / 6.0)).abs() < 1e-12);
        assert_eq!(super::agreement(&[(1, 1), (1, 1)]), None);
    }
}
