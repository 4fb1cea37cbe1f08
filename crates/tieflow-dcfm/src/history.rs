//! The data of a fit: who arrived when, and every weight of every step.

use std::collections::HashSet;
use std::ops::Range;

use tieflow_graph::Event;

use crate::error::{Error, require};
use crate::limits;
use crate::links::{Link, Pair};
use crate::model::{Model, Population};

/// Past this, not every step is an `f64`.
const LAST_STEP: f64 = (1_u64 << 53) as f64;

/// The weights of a growing set of actors, step by step. Its steps count from the start, which is
/// step 0 and is taken as given.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    pub(crate) ids: Vec<String>,
    /// The number that the start has in the data.
    pub(crate) start: usize,
    /// The number of actors in each step.
    pub(crate) present: Vec<usize>,
    /// The links of each step, ascending.
    pub(crate) links: Vec<Vec<Link>>,
    /// Whether some actor's arrival is known only from its first link.
    pub(crate) arrivals_assumed: bool,
    /// What was left out or assumed in making it.
    pub(crate) notes: Vec<String>,
    /// When each step begins, if events were counted in steps, with any date.
    pub(crate) times: Vec<(f64, Option<String>)>,
}

/// What is known of a history beyond its rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Design {
    /// The time that a step covers. Without it, the times are the steps.
    pub step_length: Option<f64>,
    /// Rows before this time say only that their actors have arrived. Given a step length, step 1
    /// begins here, and by default with the first row.
    pub from: Option<f64>,
    /// The number of actors, if some are in no row.
    pub actors: Option<usize>,
    /// The last step, if it has no row.
    pub steps: Option<usize>,
    /// With this or `arrivals`, actors arrive in the order of their ids, and not with their first row.
    pub initial_actors: Option<usize>,
    /// The newcomers of each step.
    pub arrivals: Option<usize>,
}

impl History {
    /// A history from the model's step 0, whose arrivals are known.
    pub(crate) fn of_links(ids: Vec<String>, present: Vec<usize>, links: Vec<Vec<Link>>) -> Self {
        let (notes, times) = Default::default();
        Self { ids, start: 0, present, links, arrivals_assumed: false, notes, times }
    }

    /// The history of some rows, each an event among the nodes with these ordered `ids`, and its weight.
    ///
    /// Direction is ignored. A row of weight 0, or of an actor with itself, only says who is present.
    pub fn of_rows(ids: &[String], rows: &[(Event, u64)], design: &Design) -> Result<Self, Error> {
        let mut nodes = rows.iter().flat_map(|(event, _)| [event.source, event.target]);
        if let Some(node) = nodes.find(|&node| node as usize >= ids.len()) {
            return Err(Error::UnknownNode { node, ids: ids.len() });
        }
        let mut seen = HashSet::new();
        if let Some(id) = ids.iter().find(|&id| !seen.insert(id)) {
            return Err(Error::RepeatedId(id.clone()));
        }
        let rows = Row::all(rows, design)?;
        let start = start_of(&rows)?;
        let last = rows.iter().filter_map(|row| row.step).fold(start, usize::max);
        let steps = at_least("steps", design.steps, last)? - start;
        if steps == 0 {
            return Err(Error::NoLinks);
        }
        if steps > limits::FIT_STEPS {
            return Err(Error::TooManySteps(steps));
        }
        // A node of the log need not be in these rows.
        let mut first_seen = vec![None; ids.len()];
        for row in &rows {
            let sight = (row.step.map_or(0, |step| step - start), row.weight > 0);
            for node in row.nodes {
                first_seen[node] = Some(first_seen[node].unwrap_or(sight).min(sight));
            }
        }
        let is_assumed = |&(step, is_link): &(usize, bool)| step > 0 && is_link;
        let arrivals_assumed =
            first_seen.iter().flatten().any(is_assumed) && !design.has_schedule();
        let entry = |(node, seen): (usize, &Option<(usize, bool)>)| {
            Some(Entry { id: ids[node].clone(), node: Some(node), step: seen.as_ref()?.0 })
        };
        let entries = first_seen.iter().enumerate().filter_map(entry).collect();
        let (entries, present) = arrange(entries, start, steps, design)?;

        let mut actor_of = vec![0; ids.len()];
        for (actor, entry) in entries.iter().enumerate() {
            entry.node.into_iter().for_each(|node| actor_of[node] = actor);
        }
        let ids: Vec<_> = entries.into_iter().map(|entry| entry.id).collect();
        let mut links = vec![Vec::new(); steps + 1];
        for &Row { nodes, step, weight } in &rows {
            if let Some(step) = step.filter(|_| weight > 0) {
                let [a, b] = nodes.map(|node| actor_of[node]);
                links[step - start].push(Link { pair: Pair::new(a, b), weight });
            }
        }
        for (step, links) in links.iter_mut().enumerate() {
            join_repeats(links, design.step_length.is_some()).map_err(|[a, b]| {
                let ids = a.pair.actors().map(|actor| ids[actor].clone());
                Error::TwoWeights { ids, weights: [a.weight, b.weight], step: start + step }
            })?;
        }
        Ok(Self { start, arrivals_assumed, ..Self::of_links(ids, present, links) })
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

    /// The block, from 0, of a step from 1.
    pub(crate) fn block(&self, model: &Model, step: usize) -> usize {
        model.block(self.start, step)
    }

    pub(crate) fn blocks(&self, model: &Model) -> usize {
        self.block(model, self.steps()) + 1
    }

    /// The steps from 1, in runs that have one block and the same actors.
    pub(crate) fn segments(&self, model: &Model) -> impl Iterator<Item = Range<usize>> {
        let (mut end, key) = (1, |step| (self.block(model, step), self.present[step]));
        std::iter::from_fn(move || {
            let start = end;
            end += (start..=self.steps()).take_while(|&step| key(step) == key(start)).count();
            (end > start).then_some(start..end)
        })
    }
}

impl Design {
    fn has_schedule(&self) -> bool {
        self.initial_actors.or(self.arrivals).is_some()
    }
}

/// A row, placed in its step.
struct Row {
    nodes: [usize; 2],
    /// None before the window.
    step: Option<usize>,
    /// 0 if it only says who is present.
    weight: u64,
}

impl Row {
    fn all(rows: &[(Event, u64)], design: &Design) -> Result<Vec<Self>, Error> {
        if let Some(length) = design.step_length {
            require(length > 0.0 && length.is_finite(), "the step length", length, "positive")?;
        }
        for time in rows.iter().map(|(event, _)| event.time) {
            require(time.is_finite(), "the time of a row", time, "finite")?;
        }
        design.from.iter().try_for_each(|&from| require(!from.is_nan(), "from", from, "a time"))?;
        let first = rows.iter().map(|(event, _)| event.time).fold(f64::INFINITY, f64::min);
        let from = design.from.unwrap_or(first);
        let step = |time: f64| match design.step_length {
            Some(length) => Ok(step_of(time - from, length)),
            None if (0.0..=LAST_STEP).contains(&time) && time.fract() == 0.0 => Ok(time as usize),
            None => Err(Error::NotAStep(time)),
        };
        let row = |&(Event { time, source, target }, weight): &(Event, u64)| {
            Ok(Self {
                nodes: [source as usize, target as usize],
                step: (time >= from).then(|| step(time)).transpose()?,
                weight: if source == target { 0 } else { weight },
            })
        };
        rows.iter().map(row).collect()
    }
}

/// The step, from 1, in which this much time has passed; 0 before the first.
pub(crate) fn step_of(elapsed: f64, length: f64) -> usize {
    // Decimal fractions are rounded, so 0.3 / 0.1 is just below 3.
    (elapsed / length + 1e-9 + 1.0).min(LAST_STEP) as usize
}

/// The step to take as given: the first with a row. Its links may be of any age, and to count them as
/// births would inflate `gamma_high`. If step 1 has none, the data begin as the model does, at 0.
fn start_of(rows: &[Row]) -> Result<usize, Error> {
    let first = rows.iter().filter_map(|row| row.step).min().ok_or(Error::NoLinks)?;
    let has_links = rows.iter().any(|row| row.step == Some(first) && row.weight > 0);
    Ok(if first == 1 && !has_links { 0 } else { first })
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
    start: usize,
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
        // The schedule counts from the data's step 0, whether or not that has a row.
        let initial_actors = initial_actors.saturating_add(start.saturating_mul(arrivals));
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
        Some((_, entry)) => Err(Error::Early { id: entry.id.clone(), step: start + entry.step }),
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
