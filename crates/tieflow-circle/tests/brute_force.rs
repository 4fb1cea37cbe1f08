//! The fast measures equal ones that visit every pair, path and set of sensors.

#![cfg(test)]

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use tieflow_circle::{Candidates, Forecaster, Predictor, Settings, Shuffle, Study, TieRule};
use tieflow_graph::{EventLog, EventLogBuilder};

const PEOPLE: usize = 7;

type Contacts = Vec<(u32, usize, usize)>;

fn log(contacts: &[(u32, usize, usize)]) -> EventLog {
    let mut builder = EventLogBuilder::default();
    contacts.iter().for_each(|&(t, a, b)| {
        builder.push(100.0 * f64::from(t), &a.to_string(), &b.to_string()).unwrap()
    });
    builder.finish()
}

fn study(log: &EventLog, ties: TieRule) -> Study<'_> {
    Study::new(log.window(), &Settings { ties, step: Some(20.0) }, &tieflow_stats::Run::new())
        .unwrap()
}

fn contacts() -> impl Strategy<Value = Contacts> {
    let contact =
        (0..12_u32, 0..PEOPLE, 1..PEOPLE).prop_map(|(t, a, offset)| (t, a, (a + offset) % PEOPLE));
    prop::collection::vec(contact, 1..25)
}

/// Contacts that are each a record, linked by the rule `all`.
struct Plain {
    records: [[f64; PEOPLE]; PEOPLE],
    /// By ego, then by pair in both orders.
    links: [[[f64; PEOPLE]; PEOPLE]; PEOPLE],
}

impl Plain {
    fn new(contacts: &Contacts) -> Self {
        let mut plain = Self { records: Default::default(), links: Default::default() };
        for ego in 0..PEOPLE {
            let met = |t, other| {
                contacts.contains(&(t, ego, other)) || contacts.contains(&(t, other, ego))
            };
            let groups =
                (0..12).map(|t| (0..PEOPLE).filter(|&other| met(t, other)).collect::<Vec<_>>());
            let groups: Vec<_> = groups.filter(|group| !group.is_empty()).collect();
            groups.iter().flatten().for_each(|&other| plain.records[ego][other] += 1.0);
            for (a, b) in groups
                .windows(2)
                .flat_map(|g| g[0].iter().flat_map(|&a| g[1].iter().map(move |&b| (a, b))))
            {
                plain.links[ego][a][b] += 1.0;
                plain.links[ego][b][a] += 1.0;
            }
        }
        plain
    }

    fn adjacent(&self, a: usize, b: usize) -> bool {
        self.records[a][b] > 0.0
    }

    fn people(&self) -> Vec<usize> {
        (0..PEOPLE).filter(|&a| (0..PEOPLE).any(|b| self.adjacent(a, b))).collect()
    }

    fn pairs(&self) -> Vec<(usize, usize)> {
        let people = self.people();
        people
            .iter()
            .flat_map(|&a| people.iter().map(move |&b| (a, b)))
            .filter(|(a, b)| a < b)
            .collect()
    }

    fn w_cl(&self, a: usize, b: usize) -> f64 {
        self.links.iter().map(|ego| ego[a][b]).sum()
    }

    fn common(&self, a: usize, b: usize) -> f64 {
        (0..PEOPLE).filter(|&h| self.adjacent(a, h) && self.adjacent(b, h)).count() as f64
    }

    fn betweenness(&self) -> BTreeMap<(usize, usize), f64> {
        let mut shares = BTreeMap::new();
        for (from, to) in self.pairs() {
            let mut paths = vec![vec![from]];
            while !paths.is_empty() && paths.iter().all(|path| path[path.len() - 1] != to) {
                let steps = |path: &Vec<usize>| {
                    let next = (0..PEOPLE)
                        .filter(|&h| self.adjacent(path[path.len() - 1], h) && !path.contains(&h));
                    next.map(|h| [&path[..], &[h]].concat()).collect::<Vec<_>>()
                };
                paths = paths.iter().flat_map(steps).collect();
            }
            paths.retain(|path| path[path.len() - 1] == to);
            for edge in paths.iter().flat_map(|path| path.windows(2)) {
                *shares.entry((edge[0].min(edge[1]), edge[0].max(edge[1]))).or_default() +=
                    1.0 / paths.len() as f64;
            }
        }
        shares
    }
}

fn auc(scored: &[(f64, bool)]) -> Option<f64> {
    let scores = |wanted| scored.iter().filter(move |pair| pair.1 == wanted).map(|pair| pair.0);
    let duels = scores(true).flat_map(|right| {
        scores(false).map(move |wrong| 0.5 * (f64::from(right >= wrong) + f64::from(right > wrong)))
    });
    tieflow_stats::mean(duels)
}

#[track_caller]
fn assert_close(fast: Option<f64>, plain: Option<f64>) {
    assert!(
        fast.zip(plain).map_or(fast == plain, |(a, b)| (a - b).abs() < 1e-9),
        "{fast:?} for {plain:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_pair(contacts in contacts()) {
        let (log, plain) = (log(&contacts), Plain::new(&contacts));
        let study = study(&log, TieRule::All);
        let (analysis, betweenness) = (study.analyse()?, plain.betweenness());
        let pairs: Vec<_> = plain.pairs().into_iter().filter(|&(a, b)| plain.adjacent(a, b) || plain.w_cl(a, b) > 0.0).collect();
        prop_assert_eq!(analysis.pairs().count(), pairs.len());
        for (row, (a, b)) in analysis.pairs().zip(pairs) {
            prop_assert_eq!([row.w_l, row.w_cl].map(f64::from), [plain.records[a][b], plain.w_cl(a, b)]);
            let either = (0..PEOPLE).filter(|&h| plain.adjacent(a, h) || plain.adjacent(b, h)).count();
            assert_close(Some(row.cc_l), Some(plain.common(a, b) / either as f64));
            assert_close(row.betweenness, betweenness.get(&(a, b)).copied());
        }
        let scored: Vec<_> = plain.pairs().into_iter().map(|(a, b)| (plain.common(a, b), plain.adjacent(a, b))).collect();
        assert_close(study.baselines()?.auc_common_neighbours, auc(&scored));
    }

    #[test]
    fn every_set_of_sensors(contacts in contacts()) {
        let (log, plain) = (log(&contacts), Plain::new(&contacts));
        let (people, edges): (_, Vec<_>) = (plain.people(), plain.pairs().into_iter().filter(|&(a, b)| plain.adjacent(a, b)).collect());
        for point in study(&log, TieRule::All).sensor_curve()? {
            let expected = |finds: &dyn Fn(usize, usize, usize) -> bool| {
                let sets = (0..1_u32 << people.len()).filter(|set| set.count_ones() as usize == point.sensors);
                let finds = |set: u32, &(a, b): &(usize, usize)| people.iter().enumerate().any(|(k, &ego)| set >> k & 1 == 1 && finds(ego, a, b));
                tieflow_stats::mean(sets.flat_map(|set| edges.iter().map(move |edge| f64::from(finds(set, edge)))))
            };
            assert_close(Some(point.linked), expected(&|ego, a, b| plain.links[ego][a][b] > 0.0));
            assert_close(Some(point.either), expected(&|ego, a, b| plain.links[ego][a][b] > 0.0 || ego == a || ego == b));
        }
    }

    #[test]
    fn every_pair_of_the_third_day(days in [contacts(), contacts(), contacts()]) {
        let (logs, [first, before, after]) = (days.each_ref().map(|day| log(day)), days.each_ref().map(Plain::new));
        let mut forecaster = Forecaster::new(study(&logs[0], TieRule::All))?;
        forecaster.forecast(study(&logs[1], TieRule::All))?;
        for forecast in forecaster.forecast(study(&logs[2], TieRule::All))? {
            let score = |a: usize, b: usize| match forecast.predictor {
                Predictor::Wcl => Some(before.w_cl(a, b)),
                Predictor::CommonNeighbours => Some(before.common(a, b)),
                Predictor::OwnContacts => Some(before.records[a][b]),
                Predictor::EarlierContacts => Some(first.records[a][b] + before.records[a][b]),
                _ => None,
            };
            let is_candidate = |&(a, b): &(usize, usize)| after.pairs().contains(&(a, b)) && (forecast.candidates == Candidates::All || !before.adjacent(a, b));
            let pairs: Vec<_> = before.pairs().into_iter().filter(is_candidate).collect();
            prop_assert_eq!(forecast.pairs, pairs.len() as u64);
            if let Some(scored) = pairs.into_iter().map(|(a, b)| Some((score(a, b)?, after.adjacent(a, b)))).collect::<Option<Vec<_>>>() {
                assert_close(forecast.performance.auc, auc(&scored));
            }
        }
    }

    #[test]
    fn the_rule_all_ignores_how_people_are_numbered(contacts in contacts()) {
        let reversed: Vec<_> = contacts.iter().map(|&(t, a, b)| (t, PEOPLE - a, PEOPLE - b)).collect();
        let [ours, theirs] = [contacts, reversed].map(|contacts| study(&log(&contacts), TieRule::All).link_measures());
        prop_assert_eq!(ours.circle_pairs, theirs.circle_pairs);
        assert_close(ours.h2_mean, theirs.h2_mean);
    }
}

#[test]
fn shuffles_find_memory_only_where_there_is_some() {
    // One ego has 20 records with each of five partners, in turn or in blocks.
    let test = |partner: fn(u32) -> usize, shuffle| {
        let log = log(&(0..100).map(|t| (t, 0, 1 + partner(t))).collect::<Vec<_>>());
        let tests = study(&log, TieRule::Chain).null_tests(399).unwrap();
        tests
            .into_iter()
            .find(|test| (test.shuffle, test.measure) == (shuffle, "scr_mean"))
            .unwrap()
    };
    for shuffle in [Shuffle::Partners, Shuffle::Times] {
        let blocks = test(|t| t as usize / 20, shuffle);
        assert_eq!(blocks.p, Some(2.0 / 400.0));
        // The partners' own rate is 1, and ego's is on average 19 / 99, with an error of 0.002.
        assert!((6.0 * blocks.mean.unwrap() - 5.0 - 19.0 / 99.0).abs() < 0.008);
        // Exactly one link in five repeats a partner, as by chance.
        assert!(test(|t| (t - t / 5) as usize % 5, shuffle).p > Some(0.5));
    }
}

#[test]
fn memoryless_contacts_with_many_ties_are_rejected_at_the_nominal_rate() {
    const DATA_SETS: u64 = 40;
    for rule in TieRule::RULES {
        let mut rejections = [0; 10];
        for seed in 0..DATA_SETS {
            // Each pair meets by its own chance in each slot, whatever happened before.
            let mut stream = tieflow_stats::stream(seed, 9, 0);
            let slots =
                (0..25).flat_map(|t| (0..12).flat_map(move |a| (0..a).map(move |b| (t, a, b))));
            let contacts: Vec<_> = slots
                .filter(|(_, a, b)| stream.random_bool(if a % 3 == b % 3 { 0.4 } else { 0.05 }))
                .collect();
            let tests = study(&log(&contacts), rule).null_tests(39).unwrap();
            rejections
                .iter_mut()
                .zip(tests)
                .for_each(|(count, test)| *count += u64::from(test.p <= Some(0.05)));
        }
        // The 99.99% point of a binomial with 40 trials and a chance of 0.05.
        assert!(rejections.iter().all(|&count| count <= 9), "{rule:?}: {rejections:?}");
    }
}

#[test]
fn betweenness_from_many_sources_at_once_is_that_of_each_pair() {
    // A ring with chords, a long tail and a part of its own, in five batches of sources.
    const NODES: usize = 70;
    let mut stream = tieflow_stats::stream(1, 0, 0);
    let chords = (0..45).map(|_| (0, stream.random_range(0..50), stream.random_range(0..50)));
    let contacts: Vec<_> =
        (1..NODES).filter(|&a| a != 62).map(|a| (0, a - 1, a)).chain(chords).collect();

    // The walks of the first length that has any are the shortest paths.
    let (mut lengths, mut paths) = ([[f64::INFINITY; NODES]; NODES], [[0.0; NODES]; NODES]);
    let mut adjacent = [[false; NODES]; NODES];
    contacts.iter().for_each(|&(_, a, b)| (adjacent[a][b], adjacent[b][a]) = (a != b, a != b));
    for from in 0..NODES {
        let mut walks: [f64; NODES] = std::array::from_fn(|to| f64::from(to == from));
        for length in 0..40 {
            for to in (0..NODES).filter(|&to| walks[to] > 0.0) {
                if paths[from][to] == 0.0 {
                    (lengths[from][to], paths[from][to]) = (length.into(), walks[to]);
                }
            }
            walks = adjacent.map(|row| (0..NODES).filter(|&h| row[h]).map(|h| walks[h]).sum());
        }
    }
    let log = log(&contacts);
    let study = study(&log, TieRule::Chain);
    for row in study.analyse().unwrap().pairs().filter(|row| row.w_l > 0) {
        let [a, b] = row.ids.map(|id| id.parse::<usize>().unwrap());
        let pairs = (0..NODES).flat_map(|s| (0..NODES).map(move |t| (s, t)));
        let through = pairs.filter(|&(s, t)| {
            paths[s][t] > 0.0 && lengths[s][a] + 1.0 + lengths[b][t] == lengths[s][t]
        });
        let shares = through.map(|(s, t)| paths[s][a] * paths[b][t] / paths[s][t]);
        assert_close(row.betweenness, Some(shares.sum()));
    }
}

#[test]
fn many_contacts_and_spells_give_one_result_on_any_threads() {
    for has_ends in [false, true] {
        let (mut stream, mut builder) =
            (tieflow_stats::stream(2, 0, 0), EventLogBuilder::default());
        for _ in 0..40_000 {
            let a = stream.random_range(0..300);
            let ids = [a, a + stream.random_range(0..4)].map(|id| id.to_string());
            let time = f64::from(20 * stream.random_range(0..200));
            let end = has_ends.then(|| time + f64::from(stream.random_range(0..60)));
            builder.push_row(time, [&ids[0], &ids[1]], None, end).unwrap();
        }
        let (log, settings) =
            (builder.finish(), Settings { step: Some(20.0), ..Settings::default() });
        let [one, three] = [1, 3].map(|threads| {
            let run = tieflow_stats::Run::new().threads(threads);
            Study::new(log.window(), &settings, &run).unwrap().analyse().unwrap().measures
        });
        assert!(one == three && one.repeats_dropped > 0 && one.records < one.contacts);
    }
}
