//! One variable's steps, by time and by actor.

use std::hint::select_unpredictable;
use std::ops::Index;

use crate::engine::{Action, Outcome};
use crate::paths::chain::{END, Step, Time};
use crate::paths::presence::{Span, covers};

/// About this many steps share a bucket of time.
const BUCKET: f64 = 24.0;

/// A step as the lists have it.
#[derive(Clone, Copy)]
pub(in crate::paths) struct Entry {
    pub time: Time,
    id: u32,
    actor: u32,
    /// Which of an actor's values it changes; see [`value_of`].
    value: u32,
}

/// A number for the value that a decision changes. It is the same for both ends of a tie.
#[inline(always)]
fn value_of(action: Action) -> u32 {
    match action.outcome {
        Outcome::Stay | Outcome::Refusal(_) => u32::MAX,
        Outcome::Toggle(alter) => (action.actor ^ alter) as u32,
        Outcome::Down | Outcome::Up => 0,
    }
}

/// The number of entries at a time or before. The lists are too short for a search to pay.
#[inline(always)]
fn count_until(entries: &[Entry], time: Time) -> usize {
    entries.iter().map(|entry| usize::from(entry.time <= time)).sum()
}

impl Entry {
    #[inline(always)]
    pub fn id(self) -> usize {
        self.id as usize
    }

    #[inline(always)]
    pub fn actor(self) -> usize {
        self.actor as usize
    }
}

/// A step keeps its number, or *id*, for as long as it exists.
pub(in crate::paths) struct Steps {
    all: Vec<Step>,
    vacant: Vec<usize>,
    /// Each is in order of time. A time's bucket is that time shifted right.
    buckets: Vec<Vec<Entry>>,
    shift: u32,
    /// Likewise in order. A step of an undirected network is also under its alter.
    by_actor: Vec<Vec<Entry>>,
    pub is_undirected: bool,
}

impl Index<usize> for Steps {
    type Output = Step;

    #[inline(always)]
    fn index(&self, id: usize) -> &Step {
        &self.all[id]
    }
}

impl Steps {
    pub fn new(actors: usize, expected: f64, is_undirected: bool) -> Self {
        let buckets = ((expected / BUCKET) as usize).clamp(1, 1 << 20).next_power_of_two();
        let lists =
            |count, each: f64| (0..count).map(|_| Vec::with_capacity(each as usize)).collect();
        Self {
            all: Vec::with_capacity(2 * BUCKET as usize * buckets),
            vacant: Vec::new(),
            buckets: lists(buckets, 2.0 * BUCKET),
            shift: END.ilog2() - buckets.ilog2(),
            by_actor: lists(actors, (2.0 * expected / actors as f64).clamp(4.0, 32.0)),
            is_undirected,
        }
    }

    /// Gives a step an id, but no place in the lists.
    #[inline]
    pub fn reserve(&mut self, step: Step) -> usize {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.all.push(step);
            self.all.len() - 1
        });
        self.all[id] = step;
        id
    }

    /// Frees an id that is in no list.
    #[inline]
    pub fn release(&mut self, id: usize) {
        self.vacant.push(id);
    }

    #[inline(always)]
    fn bucket(&self, time: Time) -> usize {
        (time.min(END - 1) >> self.shift) as usize
    }

    /// Lists a reserved step.
    pub fn link(&mut self, id: usize) {
        let Step { time, action } = self.all[id];
        let (actor, value) = (action.actor as u32, value_of(action));
        let entry = Entry { time, id: id as u32, actor, value };
        self.edit_lists(id, |list| list.insert(count_until(list, time), entry));
    }

    pub fn remove(&mut self, id: usize) {
        let time = self.all[id].time;
        self.edit_lists(id, |list| {
            list.remove(count_until(list, time - 1));
        });
        self.release(id);
    }

    #[inline(always)]
    fn edit_lists(&mut self, id: usize, edit: impl Fn(&mut Vec<Entry>)) {
        let Step { time, action } = self.all[id];
        let bucket = self.bucket(time);
        edit(&mut self.buckets[bucket]);
        edit(&mut self.by_actor[action.actor]);
        if let Some(alter) = action.alter().filter(|_| self.is_undirected) {
            edit(&mut self.by_actor[alter]);
        }
    }

    /// Visits those in a span, in order.
    #[inline(always)]
    pub fn within(&self, [from, to]: Span, mut visit: impl FnMut(Entry)) {
        let (first, last) = (self.bucket(from), self.bucket(to.max(from)));
        let mut skipped = count_until(&self.buckets[first], from);
        for bucket in first..last + 1 {
            let entries = &self.buckets[bucket][std::mem::take(&mut skipped)..];
            let count = if bucket == last { count_until(entries, to) } else { entries.len() };
            for &entry in &entries[..count] {
                visit(entry);
            }
        }
    }

    /// The first after a time.
    #[inline]
    pub fn after(&self, time: Time) -> Option<Entry> {
        let (own, later) = self.buckets[self.bucket(time)..].split_first()?;
        let first_later = || later.iter().find_map(|bucket| bucket.first());
        own.get(count_until(own, time)).or_else(first_later).copied()
    }

    #[inline]
    pub fn has_one_at(&self, time: Time) -> bool {
        self.buckets[self.bucket(time)].iter().fold(false, |has, entry| has | (entry.time == time))
    }

    /// Those in a span that an actor took part in.
    #[inline(always)]
    pub fn of_actor(&self, actor: usize, [from, to]: Span) -> &[Entry] {
        let Some(own) = self.by_actor.get(actor) else { return &[] };
        let (mut first, mut end) = (0, 0);
        for entry in own {
            first += usize::from(entry.time <= from);
            end += usize::from(entry.time <= to);
        }
        &own[first..end.max(first)]
    }

    /// The last change before a time and the first after it, in a window, of the value that this
    /// one changes.
    #[inline]
    pub fn neighbors(&self, change: Action, time: Time, window: Span) -> [Option<Entry>; 2] {
        let (own, value) = (&self.by_actor[change.actor], value_of(change));
        let (mut before, mut after) = (usize::MAX, usize::MAX);
        for (k, entry) in own.iter().enumerate() {
            let is_same = entry.value == value;
            before = select_unpredictable(is_same & (entry.time < time), k, before);
            after = select_unpredictable(is_same & (entry.time > time), k.min(after), after);
        }
        [before, after].map(|k| own.get(k).copied().filter(|entry| covers(window, entry.time)))
    }
}
