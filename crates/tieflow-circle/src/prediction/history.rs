//! Who has met whom so far.

use foldhash::HashMap;

use crate::study::Study;

/// The records of each pair over several windows. People are matched by id.
#[derive(Default)]
pub(super) struct History<'a> {
    numbers: HashMap<&'a str, u32>,
    /// For each person, the records with each who has a higher number.
    records: Vec<HashMap<u32, u32>>,
}

impl<'a> History<'a> {
    /// Adds a window, and gives the number of each of its nodes.
    pub fn add(&mut self, study: &Study<'a>) -> Vec<u32> {
        let number = |node: usize| {
            let next = self.numbers.len() as u32;
            *self.numbers.entry(study.id(node)).or_insert(next)
        };
        let people: Vec<_> = (0..study.graph.node_count()).map(number).collect();
        self.records.resize_with(self.numbers.len(), HashMap::default);
        for (a, b, records) in study.run.until_cancelled(study.graph.edges()) {
            let (low, high) = (people[a].min(people[b]), people[a].max(people[b]));
            *self.records[low as usize].entry(high).or_default() += records;
        }
        people
    }

    /// For each place in a list of people, the later places that it has records with, ascending.
    pub fn among(&self, people: &[u32]) -> Vec<Vec<(u32, u32)>> {
        let places: HashMap<u32, u32> = people.iter().copied().zip(0..).collect();
        let mut lists = vec![Vec::new(); people.len()];
        for (a, &person) in (0..).zip(people) {
            for (other, &records) in &self.records[person as usize] {
                if let Some(&b) = places.get(other) {
                    lists[b.min(a) as usize].push((b.max(a), records));
                }
            }
        }
        lists.iter_mut().for_each(|list| list.sort_unstable());
        lists
    }
}
