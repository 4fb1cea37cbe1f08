//! What a fit sees: who arrived when, and every weight of every step.

use std::collections::HashSet;

use tieflow_graph::Event;

use crate::error::{Error, require};
use crate::limits;
use crate::links::{Link, Pair};
use crate::model::Population;
use crate::simulate::Simulation;

/// The weights of a growing set of actors, step by step. Step 0 is the start, which is taken as given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    pub(crate) ids: Vec<String>,
    /// The number of actors in each step.
    pub(crate) present: Vec<usize>,
    /// The links of each step, ascending.
    pub(crate) links: Vec<Vec<Link>>,
    /// Whether some actor's arrival is known only from its first link.
    pub(crate) arrivals_assumed: bool,
}

/// What is known of a history beyond its rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Design {
    /// The time that a step covers. Without it, the times are the steps.
    pub step_length: Option<f64>,
    /// The time at which step 1 starts, given a step length; by default that of the first row.
    pub start: Option<f64>,
    /// The number of actors, if some are in no row.
    pub actors: Option<usize>,
    /// The number of steps, if the last ones have no row.
    pub steps: Option<usize>,
    /// With this or `arrivals`, actors arrive in the order of their ids, and not with their first row.
    pub initial_actors: Option<usize>,
    /// The newcomers of each step.
    pub arrivals: Option<usize>,
}

impl History {
    /// Runs a new simulation to its end. Its actors get the ids 1, 2 and so on.
    pub fn record(simulation: &mut Simulation) -> Self {
        let (mut present, mut links) = (Vec::new(), Vec::new());
        while present.is_empty() || simulation.next().is_some() {
            present.push(simulation.present());
            links.push(simulation.links().to_vec());
        }
        let ids = (1..=simulation.present()).map(|id| id.to_string()).collect();
        Self { ids, present, links, arrivals_assumed: false }
    }

    /// The history of some rows, each an event among the nodes with these ordered `ids`, and its weight.
    ///
    /// Direction is ignored. A row of weight 0, or of an actor with itself, only says who is present.
    pub fn of_rows(ids: &[String], rows: &[(Event, u64)], design: &Design) -> Result<Self, Error> {
        let numbers = step_numbers(rows, design)?;
        let last = numbers.iter().copied().max().ok_or(Error::NoLinks)?;
        let steps = at_least("steps", design.steps, last)?;
        within("steps", steps, limits::FIT_STEPS, "give a longer --step")?;
        // A node of the log need not be in these rows.
        let mut first_seen = vec![None; ids.len()];
        for ((event, weight), &step) in rows.iter().zip(&numbers) {
            let is_link = *weight > 0 && event.source != event.target;
            for node in [event.source, event.target] {
                let seen = &mut first_seen[node as usize];
                *seen = Some(seen.unwrap_or((step, is_link)).min((step, is_link)));
            }
        }
        let is_assumed = |seen: &(usize, bool)| seen.0 > 1 && seen.1;
        let arrivals_assumed =
            first_seen.iter().flatten().any(is_assumed) && !design.has_schedule();
        let entry = |(node, seen): (usize, &Option<(usize, bool)>)| {
            Some(Entry { id: ids[node].clone(), node: Some(node), step: seen.as_ref()?.0 })
        };
        let entries = first_seen.iter().enumerate().filter_map(entry).collect();
        let (entries, present) = arrange(entries, steps, design)?;

        let mut actor_of = vec![0; ids.len()];
        for (actor, entry) in entries.iter().enumerate() {
            entry.node.into_iter().for_each(|node| actor_of[node] = actor);
        }
        let ids: Vec<_> = entries.into_iter().map(|entry| entry.id).collect();
        let mut links = vec![Vec::new(); steps + 1];
        for (&(event, weight), &step) in rows.iter().zip(&numbers) {
            if weight > 0 && event.source != event.target {
                let [a, b] = [event.source, event.target].map(|node| actor_of[node as usize]);
                links[step].push(Link { pair: Pair::new(a, b), weight });
            }
        }
        for (step, links) in links.iter_mut().enumerate() {
            join_repeats(links, design.step_length.is_some()).map_err(|[a, b]| {
                Error::TwoWeights {
                    ids: a.pair.actors().map(|actor| ids[actor].clone()),
                    weights: [a.weight, b.weight],
                    step: numbers
                        .iter()
                        .position(|&t| t == step)
                        .map_or(0.0, |row| rows[row].0.time),
                }
            })?;
        }
        Ok(Self { ids, present, links, arrivals_assumed })
    }

    /// Each actor's id, in order of arrival.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// The number of steps after the start.
    pub fn steps(&self) -> usize {
        self.links.len() - 1
    }

    /// The links of each step from 0, ascending.
    pub fn links(&self) -> &[Vec<Link>] {
        &self.links
    }

    /// The step in which an actor arrives; 0 for one who is there at the start.
    pub fn arrival(&self, actor: usize) -> usize {
        self.present.partition_point(|&present| present <= actor)
    }
}

impl Design {
    fn has_schedule(&self) -> bool {
        self.initial_actors.or(self.arrivals).is_some()
    }
}

/// Each row's step. Steps that are given start at 0, or else are renumbered from 1.
fn step_numbers(rows: &[(Event, u64)], design: &Design) -> Result<Vec<usize>, Error> {
    let times = || rows.iter().map(|(event, _)| event.time);
    let first = times().fold(f64::INFINITY, f64::min);
    let Some(length) = design.step_length else {
        let number = |time: f64| match time >= 0.0 && time.fract() == 0.0 {
            // A schedule counts from step 1, whether or not that has a row.
            true if design.has_schedule() => Ok(time as usize),
            true => Ok((time - (first - 1.0).max(0.0)) as usize),
            false => Err(Error::NotAStep(time)),
        };
        return times().map(number).collect();
    };
    require(length > 0.0 && length.is_finite(), "the step length", length, "positive")?;
    let start = design.start.unwrap_or(first);
    require(start <= first, "the start", start, "no later than the first row")?;
    // Decimal fractions are rounded, so 0.3 / 0.1 is just below 3.
    Ok(times().map(|time| ((time - start) / length + 1e-9 + 1.0) as usize).collect())
}

struct Entry {
    id: String,
    /// None for an actor who is in no row.
    node: Option<usize>,
    step: usize,
}

/// The actors in order of arrival, and how many there are in each step.
fn arrange(
    mut entries: Vec<Entry>,
    steps: usize,
    design: &Design,
) -> Result<(Vec<Entry>, Vec<usize>), Error> {
    let mut actors = at_least("actors", design.actors, entries.len())?;
    let mut schedule = None;
    if design.has_schedule() {
        let arrivals = design.arrivals.unwrap_or(1);
        let initial_actors =
            design.initial_actors.unwrap_or(if arrivals == 0 { actors } else { 0 });
        actors = design.actors.unwrap_or(actors.max(initial_actors));
        schedule = Some(Population { actors, steps, initial_actors, arrivals }.present()?);
    }
    actors = schedule.as_ref().map_or(actors, |present| present[steps].max(entries.len()));
    within("actors", actors, limits::FIT_ACTORS, "fit a part of them")?;

    // Those in no row get the free numbers, and are taken to be there from the start.
    let taken: HashSet<_> = entries.iter().map(|entry| entry.id.clone()).collect();
    let free = (1_usize..).map(|id| id.to_string()).filter(|id| !taken.contains(id));
    entries.extend(free.take(actors - taken.len()).map(|id| Entry { id, node: None, step: 0 }));
    let Some(present) = schedule else {
        entries.sort_by_key(|entry| entry.step);
        let present = (0..=steps).map(|t| entries.partition_point(|e| e.step <= t)).collect();
        return Ok((entries, present));
    };
    entries.sort_by_key(|entry| entry.id.parse::<i128>().ok());
    let is_early = |(actor, e): &(usize, &Entry)| e.node.is_some() && *actor >= present[e.step];
    match entries.iter().enumerate().find(is_early) {
        Some((_, entry)) => Err(Error::Early { id: entry.id.clone(), step: entry.step }),
        None => Ok((entries, present)),
    }
}

/// Sorts a step's links, and leaves one for each pair: the sum if `add`, or else the one weight that
/// its rows must agree on.
fn join_repeats(links: &mut Vec<Link>, add: bool) -> Result<(), [Link; 2]> {
    links.sort_unstable();
    let join = |rows: &[Link]| match (rows[0], rows[rows.len() - 1]) {
        (first, _) if add => Ok(Link {
            weight: rows.iter().fold(0, |sum, row| row.weight.saturating_add(sum)),
            ..first
        }),
        (first, last) if first == last => Ok(first),
        (first, last) => Err([first, last]),
    };
    *links = links.chunk_by(|a, b| a.pair == b.pair).map(join).collect::<Result<_, _>>()?;
    Ok(())
}

fn at_least(name: &'static str, given: Option<usize>, found: usize) -> Result<usize, Error> {
    match given.unwrap_or(found) {
        given if given < found => Err(Error::FewerThanData { name, given, found }),
        given => Ok(given),
    }
}

/// Refuses data past a limit of the fit.
pub(crate) fn within(
    what: &'static str,
    size: usize,
    limit: usize,
    remedy: &'static str,
) -> Result<(), Error> {
    let refusal = Error::TooMuchData { what, size: size as u64, limit: limit as u64, remedy };
    if size <= limit { Ok(()) } else { Err(refusal) }
}
