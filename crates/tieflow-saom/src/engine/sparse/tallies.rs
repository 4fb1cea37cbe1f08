//! Counts of paths as rows over the options of a ministep.
//!
//! The paths through a hub are not listed. They count for each class that the hub reaches.

use super::classes::Classes;
use super::options::Options;
use crate::effects::count::{Count, Weighting};
use crate::effects::part::{Part, Walk};
use crate::engine::lanes::{LANES, dot};
use crate::engine::walks::Walks;
use crate::model::backend::Hub;
use crate::state::{Ego, State};

/// A [`Count`] whose operands are the rows of earlier operations.
#[derive(PartialEq)]
enum Operation {
    /// With the number and the node of each hub that its list leaves out.
    List(Count, Vec<(usize, usize)>),
    Sum(usize, i32, usize),
    Where(usize, bool, usize),
    Within(usize, [i32; 2]),
}

struct Tallied {
    effect: usize,
    row: usize,
    weighting: Weighting,
    moderators: Vec<Part>,
}

#[derive(Default)]
pub(super) struct TallyPlan {
    operations: Vec<Operation>,
    /// The walk of each list, after its row.
    lists: Vec<(usize, Walk)>,
    tallied: Vec<Tallied>,
}

/// The number and the node of the hubs in a list.
fn hubs_of(count: &Count, hubs: &[Hub]) -> Vec<(usize, usize)> {
    let step = count.last_step().map(|(_, step)| step);
    let own = hubs.iter().enumerate().filter(|(_, hub)| Some(hub.step) == step);
    own.map(|(number, hub)| (number, hub.node)).collect()
}

impl TallyPlan {
    /// Takes over a walk, if it is a tally that has a hub or would have to merge its entries.
    pub fn take(&mut self, effect: usize, walk: &Walk, hubs: &[Hub]) -> bool {
        let Some((tally, moderators)) = walk.moderated_tally() else { return false };
        let merges =
            matches!(tally.weighting, Weighting::Table(_)) && tally.count.cover().is_none();
        let is_taken =
            merges || tally.count.lists().iter().any(|own| !hubs_of(own, hubs).is_empty());
        if is_taken {
            let (row, weighting) = (self.add(&tally.count, hubs), tally.weighting.clone());
            self.tallied.push(Tallied { effect, row, weighting, moderators: moderators.into() });
        }
        is_taken
    }

    /// The row that will hold a count.
    fn add(&mut self, count: &Count, hubs: &[Hub]) -> usize {
        let operation = match count {
            Count::Sum(a, sign, b) => {
                Operation::Sum(self.add(a, hubs), (*sign).into(), self.add(b, hubs))
            }
            Count::Where(a, among, b) if count.cover().is_none() => {
                Operation::Where(self.add(a, hubs), *among, self.add(b, hubs))
            }
            Count::Within(a, range) if count.cover().is_none() => {
                Operation::Within(self.add(a, hubs), [*range.start(), *range.end()])
            }
            _ => Operation::List(count.clone(), hubs_of(count, hubs)),
        };
        if let Some(row) = self.operations.iter().position(|known| *known == operation) {
            return row;
        } else if let Operation::List(count, hubs) = &operation {
            let (count, hubs) = (count.clone(), hubs.clone());
            let walk = Walk::new([], move |ego, _, near| {
                count.list_through(ego, 1.0, near, |middle| hubs.iter().all(|hub| hub.1 != middle))
            });
            self.lists.push((self.operations.len(), walk));
        }
        self.operations.push(operation);
        self.operations.len() - 1
    }
}

pub(super) struct Tallies<'p> {
    plan: &'p TallyPlan,
    lists: Walks<'p>,
    /// The option of each of their entries.
    places: Vec<u32>,
    /// The vectors in a row.
    vectors: usize,
    /// By operation and option.
    counts: Vec<[i32; LANES]>,
    /// By tally and option.
    values: Vec<[f64; LANES]>,
}

impl<'p> Tallies<'p> {
    pub fn new(plan: &'p TallyPlan, state: &State) -> Self {
        let lists = Walks::new(&plan.lists, state);
        Self { plan, lists, places: Vec::new(), vectors: 0, counts: Vec::new(), values: Vec::new() }
    }

    /// Makes singles of all who are listed.
    #[inline(always)]
    pub fn list(&mut self, ego: &Ego, options: &mut Options) {
        if !self.plan.tallied.is_empty() {
            self.lists.run(ego, 0);
            let alters = self.lists.alters();
            let places = at_least(&mut self.places, alters.len());
            options.number(alters, |k, option| places[k] = option);
        }
    }

    /// Adds the terms to the log weights of the closed options.
    #[inline(always)]
    pub fn add_terms(
        &mut self,
        ego: &Ego,
        theta: &[f64],
        classes: &Classes,
        options: &mut Options,
    ) {
        if self.plan.tallied.is_empty() {
            return;
        }
        let vectors = options.len.div_ceil(LANES);
        self.vectors = vectors;
        self.count(ego, classes, options);
        let rows = at_least(&mut self.values, self.plan.tallied.len() * vectors);
        for (k, Tallied { effect, row, weighting, moderators }) in
            self.plan.tallied.iter().enumerate()
        {
            let factor: f64 = moderators.iter().map(|part| part.value(ego, 0)).product();
            let (logs, theta) = (options.logs.as_chunks_mut::<LANES>().0, theta[*effect]);
            let counts = &self.counts[row * vectors..][..vectors];
            for ((counts, values), logs) in counts.iter().zip(&mut rows[k * vectors..]).zip(logs) {
                match weighting {
                    Weighting::Each(each) => {
                        (0..LANES).for_each(|k| values[k] = factor * each * f64::from(counts[k]))
                    }
                    // A vector of classes mostly has no counts.
                    Weighting::Table(_) if counts.iter().fold(0, |any, own| any | own) == 0 => {
                        *values = [0.0; LANES]
                    }
                    // A class that has only singles may have a count that nobody has.
                    Weighting::Table(table) => {
                        for k in 0..LANES {
                            values[k] =
                                factor * table.get(counts[k] as usize).copied().unwrap_or(0.0);
                        }
                    }
                }
                *logs = std::array::from_fn(|lane| logs[lane] + theta * values[lane]);
            }
        }
    }

    #[inline(always)]
    fn count(&mut self, ego: &Ego, classes: &Classes, options: &Options) {
        let (operations, vectors) = (&self.plan.operations, self.vectors);
        let (rows, mut lists) = (
            at_least(&mut self.counts, operations.len() * vectors),
            self.lists.lists(&self.places),
        );
        for (k, operation) in operations.iter().enumerate() {
            let (earlier, row) = rows[..(k + 1) * vectors].split_at_mut(k * vectors);
            let row = row.as_flattened_mut();
            let operand = |row: usize| earlier[row * vectors..][..vectors].as_flattened().iter();
            match *operation {
                Operation::List(ref count, ref hubs) => {
                    let passes = |hub| count.last_step().is_some_and(|own| own.0.at(ego, hub) != 0);
                    let bits = hubs.iter().filter(|hub| passes(hub.1)).map(|hub| 1 << hub.0);
                    match bits.sum::<u32>() {
                        0 => row.fill(0),
                        bits => {
                            let (of_classes, singles) = row.split_at_mut(options.classes);
                            for (count, traits) in of_classes.iter_mut().zip(&classes.traits) {
                                *count = (traits.hubs & bits).count_ones() as i32;
                            }
                            let singles = singles.iter_mut().zip(&options.class[options.classes..]);
                            singles.for_each(|(count, &class)| *count = of_classes[class as usize]);
                        }
                    }
                    if let Some((_, values, places)) = lists.next() {
                        let entries = places.iter().zip(values);
                        entries.for_each(|(&at, &value)| row[at as usize] += whole(value));
                    }
                }
                Operation::Sum(a, sign, b) => {
                    let cells = row.iter_mut().zip(operand(a).zip(operand(b)));
                    cells.for_each(|(count, (a, b))| *count = a + sign * b);
                }
                Operation::Where(a, among, b) => {
                    let cells = row.iter_mut().zip(operand(a).zip(operand(b)));
                    cells.for_each(|(count, (a, b))| *count = a * i32::from((*b != 0) == among));
                }
                Operation::Within(a, [least, most]) => {
                    let cells = row.iter_mut().zip(operand(a));
                    cells.for_each(|(count, a)| *count = (least..=most).contains(a).into());
                }
            }
        }
    }

    /// Adds to each effect's score its values times the options' residuals.
    #[inline(always)]
    pub fn score(&self, residuals: &[[f32; LANES]], scores: &mut [f64]) {
        for (k, tallied) in self.plan.tallied.iter().enumerate() {
            let values = &self.values[k * self.vectors..][..self.vectors];
            scores[tallied.effect] +=
                values.iter().zip(residuals).map(|(a, b)| dot(a, b)).sum::<f64>();
        }
    }
}

/// A count as an integer, without the range checks of a cast: the sum has it in its lowest bits.
#[inline(always)]
fn whole(count: f64) -> i32 {
    (count + (3_u64 << 51) as f64).to_bits() as i32
}

/// The first cells of a buffer, whatever they hold.
#[inline(always)]
pub(super) fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(2 * length, T::default());
    }
    &mut buffer[..length]
}
