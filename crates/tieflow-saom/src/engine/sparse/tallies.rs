//! Counts of paths as rows over the options of a ministep.
//!
//! The paths through a hub are not listed. They count for each class that the hub reaches.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::classes::Classes;
use super::options::Options;
use crate::effects::count::{Count, Weighting};
use crate::effects::part::{Part, Walk};
use crate::engine::lanes::{LANES, Lanes, Load, dot, vectors_for};
use crate::engine::simd::look_up;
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
    /// The first values of its table, each as the sum of two numbers.
    first: [Lanes; 2],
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
            let table = if let Weighting::Table(table) = &weighting { &table[..] } else { &[] };
            let value = |count| table.get(count).copied().unwrap_or(0.0);
            let first = [|x| x as f32, |x: f64| (x - f64::from(x as f32)) as f32]
                .map(|part| std::array::from_fn(|count| part(value(count))));
            self.tallied.push(Tallied {
                effect,
                row,
                weighting,
                first,
                moderators: moderators.into(),
            });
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
    /// The vectors of a row of values, and those that a row of counts has room for.
    vectors: usize,
    stride: usize,
    /// By operation and option.
    counts: Vec<[i32; LANES]>,
    /// By tally and option.
    values: Vec<[f64; LANES]>,
}

impl<'p> Tallies<'p> {
    pub fn new(plan: &'p TallyPlan, state: &State) -> Self {
        let lists = Walks::new(&plan.lists, state);
        Self { plan, lists, vectors: 0, stride: 0, counts: Vec::new(), values: Vec::new() }
    }

    /// Makes the last singles, of all who are listed, and counts their entries.
    #[inline(always)]
    pub fn list(&mut self, ego: &Ego, classes: &Classes, options: &mut Options) {
        if self.plan.tallied.is_empty() {
            return;
        }
        self.lists.run(ego, 0);
        let most = options.classes + classes.of_all().len();
        self.stride = vectors_for(most.min(options.len + self.lists.alters().len()));
        let rows = at_least(&mut self.counts, self.plan.operations.len() * self.stride);
        for (row, span) in self.lists.spans() {
            let row = rows[row * self.stride..][..self.stride].as_flattened_mut();
            let (alters, values) = self.lists.entries(span);
            row.fill(0);
            options.number(alters, classes, |k, option, _| row[option] += whole(values[k]));
        }
    }

    /// Adds the terms to the log weights of the closed options.
    #[inline(always)]
    pub fn add_terms<S: Simd>(
        &mut self,
        simd: S,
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
        for (k, Tallied { effect, row, weighting, first, moderators }) in
            self.plan.tallied.iter().enumerate()
        {
            let factor: f64 = moderators.iter().map(|part| part.value(ego, 0)).product();
            let (logs, theta) = (options.logs.as_chunks_mut::<LANES>().0, theta[*effect]);
            let counts = &self.counts[row * self.stride..][..vectors];
            for ((counts, values), logs) in counts.iter().zip(&mut rows[k * vectors..]).zip(logs) {
                let places = i32x16::load_array_ref(simd, counts);
                match weighting {
                    Weighting::Each(each) => {
                        (0..LANES).for_each(|k| values[k] = factor * each * f64::from(counts[k]))
                    }
                    Weighting::Table(_) if places.simd_lt(LANES as i32).all_true() => {
                        let high = look_up(simd, first[0].load(simd), places, false).to_array();
                        let low = look_up(simd, first[1].load(simd), places, false).to_array();
                        (0..LANES).for_each(|k| {
                            values[k] = factor * (f64::from(high[k]) + f64::from(low[k]))
                        });
                    }
                    // A class that has only singles may have a count that nobody has.
                    Weighting::Table(table) => {
                        let Some(last) = table.len().checked_sub(1) else { continue };
                        for k in 0..LANES {
                            values[k] = factor * table[(counts[k] as u32 as usize).min(last)];
                        }
                    }
                }
                *logs = std::array::from_fn(|lane| logs[lane] + theta * values[lane]);
            }
        }
    }

    /// Adds the paths through hubs to the lists' rows, and writes the other rows.
    #[inline(always)]
    fn count(&mut self, ego: &Ego, classes: &Classes, options: &Options) {
        let (vectors, stride) = (self.vectors, self.stride);
        for (k, operation) in self.plan.operations.iter().enumerate() {
            let (earlier, row) = self.counts.split_at_mut(k * stride);
            let row = row[..vectors].as_flattened_mut();
            let operand = |row: usize| earlier[row * stride..][..vectors].as_flattened().iter();
            match *operation {
                Operation::List(ref count, ref hubs) => {
                    let passes = |hub| count.last_step().is_some_and(|own| own.0.at(ego, hub) != 0);
                    let bits = hubs.iter().filter(|hub| passes(hub.1)).map(|hub| 1 << hub.0);
                    if let bits @ 1.. = bits.sum::<u32>() {
                        let (of_classes, singles) = row.split_at_mut(options.classes);
                        for (count, traits) in of_classes.iter_mut().zip(&classes.traits) {
                            *count = (traits.hubs & bits).count_ones() as i32;
                        }
                        let singles = singles.iter_mut().zip(&options.class[options.classes..]);
                        singles.for_each(|(count, &class)| *count += of_classes[class as usize]);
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
