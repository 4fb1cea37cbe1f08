//! Each statistic of goodness of fit against its definition, on data with every complication.

use std::collections::BTreeMap;

use rand::RngExt;
use tieflow_graph::{Digraph, Panel, Spell, TieValue};
use tieflow_stats::{Run, stream};

use super::{Texts, add_networks, random_panel};
use crate::{
    ComparedEnd, Fit, GofSettings, GofTest, GoodnessOfFit, Mend, OwnStatistic, Specification,
    Study, TieRule,
};

type Values = BTreeMap<String, f64>;

/// Two groups with missing and structural values, a leaver and a joiner.
fn untidy_study() -> (Study, Fit) {
    let group = |actors: usize, seed: u64| {
        let mut panel = random_panel(actors, 0.2, seed);
        add_networks(&mut panel, 5, 0.3, seed);
        panel.networks.retain(|own| ["x", "e", "m"].contains(&&*own.name));
        panel.behaviors.truncate(1);
        (panel.group, panel.dyadic) = (format!("class {seed}"), Vec::new());
        let waves = &mut panel.networks[0].waves;
        (0..actors).for_each(|j| waves[1].set(3, j, TieValue::Missing));
        waves[0].set(4, 5, TieValue::Structural(true));
        waves[2].set(5, 6, TieValue::Structural(false));
        panel.behaviors[0].waves[2][4] = None;
        panel.covariates[0].periods[0][5] = None;
        panel.spells =
            vec![Spell { actor: 7, from: 1.0, to: 2.4 }, Spell { actor: 8, from: 1.5, to: 3.0 }];
        panel
    };
    let specification = Specification::new()
        .tie_rule("e", TieRule::Forcing)
        .effects("x", ["density", "recip"])
        .effects("e", ["density"])
        .effects("m", ["density"])
        .effects("z", ["linear"]);
    let study = Study::new([group(12, 1), group(10, 2)], specification).unwrap();
    let fit = values(&study, |name| match name {
        "density" => -0.7,
        "recip" | "linear" => 0.1,
        _ => 3.0,
    });
    (study, fit)
}

fn values(study: &Study, of: impl Fn(&str) -> f64) -> Fit {
    let all: Vec<_> = study.parameters().iter().map(|own| of(&own.name())).collect();
    let named = study.theta(&all).unwrap().named();
    serde_json::from_value(serde_json::json!({ "parameters": named })).unwrap()
}

fn gof(study: &Study, fit: &Fit, text: &str, own: Vec<OwnStatistic>) -> GoodnessOfFit {
    let statistics = vec![text.parse().unwrap()];
    let usual = GofSettings { runs: 100, by_period: true, mend: Mend::Never, ..Default::default() };
    study.gof(fit, &GofSettings { statistics, own, ..usual }, &Run::new()).unwrap()
}

/// The statistic equals the sum of the values that `plain` gives, in the data and in every run.
#[track_caller]
fn assert_defined(text: &str, plain: impl Fn(&ComparedEnd, &Panel) -> Vec<(String, f64)> + Sync) {
    let (study, fit) = untidy_study();
    let own = OwnStatistic::new("plain", |end| {
        let mut sums = Values::new();
        for (label, value) in plain(end, &study.groups()[end.period() / 2]) {
            *sums.entry(label).or_default() += value;
        }
        Ok(sums)
    });
    let found = gof(&study, &fit, text, vec![own]);
    let is_averaged = text.contains("autocorrelation");
    let tests = found.tests.iter().filter(|_| !is_averaged).chain(&found.by_period);
    let tests: Vec<&GofTest> = tests.collect();
    assert!(tests.len() >= 8 && tests[0].categories.len() > 1);
    for [fast, plain] in tests.as_chunks().0 {
        assert_eq!(fast.categories.len(), plain.categories.len(), "{text}: {fast:?} {plain:?}");
        for own in &fast.categories {
            let other = plain.categories.iter().find(|other| other.label == own.label);
            let other = other.unwrap_or_else(|| panic!("{text}: {}", own.label));
            let pairs = own.simulated.iter().zip(&other.simulated);
            let mut pairs = pairs.chain([(&own.observed, &other.observed)]);
            assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-9), "{text}: {}", own.label);
        }
        assert!((fast.distance - plain.distance).abs() < 1e-5, "{text}");
    }
}

fn pairs(nodes: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..nodes).flat_map(move |i| (0..nodes).map(move |j| (i, j))).filter(|(i, j)| i != j)
}

fn count(labels: impl Iterator<Item = impl ToString>) -> Vec<(String, f64)> {
    labels.map(|label| (label.to_string(), 1.0)).collect()
}

#[test]
fn the_data_are_censored_as_in_estimation() {
    let (study, fit) = untidy_study();
    let check = OwnStatistic::new("check", |end| {
        let (ties, scores) = (end.network("x")?, end.scores("z")?);
        let (panel, wave) = (&study.groups()[end.period() / 2], 1 + end.period() % 2);
        assert_eq!((end.group(), end.actors()), (&*panel.group, panel.actors.ids()));
        // Actor 3's ties are missing in both periods, but for those to the absent actors.
        assert!(ties.outgoing(3).iter().all(|j| j == 7 || j == 8));
        assert!(if wave == 1 { ties.has_tie(4, 5) } else { !ties.has_tie(5, 6) });
        assert_eq!(scores[4].is_none(), wave == 2);
        let observed = panel.networks[0].waves[wave].ties();
        let is_as_observed = pairs(3).all(|(i, j)| ties.has_tie(i, j) == observed.has_tie(i, j))
            && (0..4).all(|i| scores[i] == panel.behaviors[0].waves[wave][i].map(f64::from));
        assert!(end.run() > 0 || is_as_observed);
        Ok([("ties", ties.tie_count() as f64)])
    });
    let found = gof(&study, &fit, "x: density", vec![check]);
    let target = study.model().targets()[4];
    assert!(found.tests.iter().all(|test| test.categories[0].observed == target));
}

#[test]
fn distributions_have_the_levels_that_were_set() {
    assert_defined("m: indegree(levels=1:3 6)", |end, _| {
        let ties = end.network("m").unwrap();
        let degree = |j| (0..ties.actor_count()).filter(|&i| ties.has_tie(i, j)).count();
        let within = |level| (0..5).filter(|&j| degree(j) <= level).count() as f64;
        [1, 2, 3, 6].map(|level| (format!("≤ {level}"), within(level))).into()
    });
    assert_defined("e: outdegree(levels=2, 4, 5, cumulative=false)", |end, _| {
        let ties = end.network("e").unwrap();
        let degrees = (0..ties.actor_count()).map(|i| ties.outgoing(i).len());
        count(degrees.filter(|degree| [2, 4, 5].contains(degree)))
    });
    assert_defined("behavior(cumulative=0)", |end, _| {
        count(end.scores("z").unwrap().into_iter().flatten())
    });
}

/// By Floyd and Warshall's algorithm.
fn geodesics(ties: &Digraph) -> impl Iterator<Item = f64> + use<> {
    let n = ties.actor_count();
    let step = |i, j| if ties.has_tie(i, j) || ties.has_tie(j, i) { 1.0 } else { f64::INFINITY };
    let mut hops: Vec<Vec<f64>> = (0..n).map(|i| (0..n).map(|j| step(i, j)).collect()).collect();
    for h in 0..n {
        pairs(n).for_each(|(i, j)| hops[i][j] = hops[i][j].min(hops[i][h] + hops[h][j]));
    }
    pairs(n).map(move |(i, j)| hops[i][j])
}

#[test]
fn distances_equal_those_of_all_pairs() {
    assert_defined("x: geodesic(cumulative=false)", |end, _| {
        count(geodesics(end.network("x").unwrap()).filter(|hops| !(6.0..99.0).contains(hops)))
    });
    // More sources than a word has bits, in several components.
    for actors in [70, 200] {
        let mut panel = random_panel(actors, 0.8 / actors as f64, 3);
        panel.behaviors.clear();
        let waves = &panel.networks[0].waves[1..];
        let all: Vec<_> = waves.iter().flat_map(|wave| geodesics(wave.ties())).collect();
        let study = Study::new([panel], Specification::new().effects("x", ["density"])).unwrap();
        let fit = values(&study, |name| if name == "density" { -2.0 } else { 0.3 });
        let found = &gof(&study, &fit, "geodesic(levels=1 2 9 inf)", Vec::new()).tests[0];
        let within = |most| all.iter().filter(|&&hops| hops <= most).count() as f64;
        let observed: Vec<_> = found.categories.iter().map(|own| own.observed).collect();
        assert_eq!(observed, [1.0, 2.0, 9.0, f64::MAX].map(within));
    }
}

#[test]
fn shared_partners_equal_a_count_of_every_triple() {
    type Joins = fn(&Digraph, usize, usize, usize) -> bool;
    let paths: [(&str, Joins); 5] = [
        ("FF", |x, i, h, j| x.has_tie(i, h) && x.has_tie(h, j)),
        ("BB", |x, i, h, j| x.has_tie(h, i) && x.has_tie(j, h)),
        ("FB", |x, i, h, j| x.has_tie(i, h) && x.has_tie(j, h)),
        ("BF", |x, i, h, j| x.has_tie(h, i) && x.has_tie(h, j)),
        ("RR", |x, i, h, j| [(i, h), (h, i), (h, j), (j, h)].iter().all(|t| x.has_tie(t.0, t.1))),
    ];
    let cases = (0..5).map(|path| ("x", path)).chain([("e", 0), ("m", 2), ("m", 3)]);
    for (name, (path, joins)) in cases.map(|(name, path)| (name, paths[path])) {
        for kind in ["dyadwise", "edgewise"].into_iter().take(if name == "m" { 1 } else { 2 }) {
            let text = format!("{name}: {kind}_partners(type={path}, levels=0:12, cumulative=0)");
            assert_defined(&text, |end, _| {
                let ties = end.network(name).unwrap();
                let nodes = if path == "BF" { ties.alter_count() } else { ties.actor_count() };
                let counted = pairs(nodes).filter(|(i, j)| name == "x" || i < j);
                let counted = counted.filter(|&(i, j)| kind == "dyadwise" || ties.has_tie(i, j));
                count(counted.map(|(i, j)| (0..12).filter(|&h| joins(ties, i, h, j)).count()))
            });
        }
    }
}

#[test]
fn the_mixed_census_equals_a_count_of_every_triple() {
    for [first, second] in [["x", "m"], ["e", "m"], ["x", "e"]] {
        assert_defined(&format!("{first}: mixed_triad_census({second})"), |end, _| {
            let [x, y] = [first, second].map(|name| end.network(name).unwrap());
            let dyads = pairs(x.actor_count()).filter(|(i, j)| i < j);
            let triads = dyads.flat_map(|(i, j)| (0..y.alter_count()).map(move |k| (i, j, k)));
            count(triads.map(|(i, j, k)| {
                let to_target = u8::from(y.has_tie(i, k)) + u8::from(y.has_tie(j, k));
                let between = u8::from(x.has_tie(i, j)) + u8::from(x.has_tie(j, i));
                let letter = match (to_target, between) {
                    (1, 1) if x.has_tie(i, j) == y.has_tie(i, k) => "D",
                    (1, 1) => "U",
                    _ => "",
                };
                format!("{to_target}{between}{letter}")
            }))
        });
    }
}

#[test]
fn tables_count_only_known_values() {
    assert_defined("x: ego_alter", |end, _| {
        let (ties, z) = (end.network("x").unwrap(), end.scores("z").unwrap());
        count(ties.ties().filter_map(|(i, j)| Some(format!("{} → {}", z[i]?, z[j]?))))
    });
    assert_defined("e: ego_alter(v)", |end, panel| {
        let (ties, v) = (end.network("e").unwrap(), &panel.covariates[0].periods[0]);
        let known = ties.ties().filter(|(i, j)| i < j).filter_map(|(i, j)| v[i].zip(v[j]));
        count(known.map(|(a, b)| format!("{} – {}", a.min(b), a.max(b))))
    });
    assert_defined("m: ego_alter(u, c, levels=0.5)", |end, panel| {
        let [u, c] = [1, 2].map(|k| &panel.covariates[k].periods);
        let class = |value: Option<f64>| if value <= Some(0.5) { "≤ 0.5" } else { "> 0.5" };
        let label = |(i, j): (usize, usize)| {
            format!("{} → {}", class(u[end.period() % 2][i]), class(c[0][j]))
        };
        count(end.network("m").unwrap().ties().map(label))
    });
    assert_defined("transitions", |end, panel| {
        let (before, after) = (&panel.behaviors[0].waves[end.period() % 2], end.scores("z"));
        let both = before.iter().zip(after.unwrap());
        count(both.filter_map(|(&from, to)| Some(format!("{} → {}", from?, to?))))
    });
}

#[test]
fn autocorrelation_and_effects_follow_their_formulas() {
    for name in ["z", "v"] {
        assert_defined(&format!("x: autocorrelation({name})"), |end, panel| {
            let z = end.scores(name).unwrap_or(panel.covariates[0].periods[0].clone());
            let known: Vec<_> = z.iter().flatten().collect();
            let (n, mean) = (known.len() as f64, tieflow_stats::mean(z.iter().flatten().copied()));
            let variance = known.iter().map(|&z| (z - mean.unwrap()).powi(2)).sum::<f64>() / n;
            let standard = |i: usize| Some((z[i]? - mean?) / variance.sqrt());
            let tied = || {
                end.network("x").unwrap().ties().filter_map(|(i, j)| standard(i).zip(standard(j)))
            };
            let moran = tieflow_stats::mean(tied().map(|(a, b)| a * b));
            let geary =
                tieflow_stats::mean(tied().map(|(a, b)| (a - b).powi(2) * (n - 1.0) / (2.0 * n)));
            vec![
                ("Moran".into(), moran.unwrap_or(-1.0 / (n - 1.0))),
                ("Geary".into(), geary.unwrap_or(1.0)),
            ]
        });
    }
    let (study, fit) = untidy_study();
    let found = gof(&study, &fit, "x: autocorrelation", Vec::new());
    let sum: f64 = found.by_period.iter().map(|test| test.categories[0].observed).sum();
    assert!((found.tests[0].categories[0].observed - sum / 4.0).abs() < 1e-12);

    assert_defined("x: recip; outAct; m: outAct", |end, _| {
        let [x, m] = ["x", "m"].map(|name| end.network(name).unwrap());
        let named = |of: &Digraph| of.ties().map(|(i, _)| of.outgoing(i).len() as f64).sum();
        let mut values = count(x.ties().filter(|&(i, j)| x.has_tie(j, i)).map(|_| "recip"));
        values.extend([("outAct".into(), named(x)), ("m: outAct".into(), named(m))]);
        values
    });
}

#[test]
fn the_triad_census_has_the_configurations_of_its_network() {
    // Each type's numbers of dyads, two-paths, out-stars, in-stars and transitive triplets.
    const TYPES: [(&str, [usize; 6]); 16] = [
        ("003", [0, 0, 0, 0, 0, 0]),
        ("012", [0, 1, 0, 0, 0, 0]),
        ("102", [1, 0, 0, 0, 0, 0]),
        ("021D", [0, 2, 0, 1, 0, 0]),
        ("021U", [0, 2, 0, 0, 1, 0]),
        ("021C", [0, 2, 1, 0, 0, 0]),
        ("111D", [1, 1, 1, 0, 1, 0]),
        ("111U", [1, 1, 1, 1, 0, 0]),
        ("030T", [0, 3, 1, 1, 1, 1]),
        ("030C", [0, 3, 3, 0, 0, 0]),
        ("201", [2, 0, 2, 1, 1, 0]),
        ("120D", [1, 2, 2, 1, 2, 2]),
        ("120U", [1, 2, 2, 2, 1, 2]),
        ("120C", [1, 2, 3, 1, 1, 1]),
        ("210", [2, 1, 4, 2, 2, 3]),
        ("300", [3, 0, 6, 3, 3, 6]),
    ];
    for name in ["x", "e"] {
        assert_defined(&format!("{name}: triad_census"), |end, _| {
            let ties = end.network(name).unwrap();
            let triples = pairs(ties.actor_count()).filter(|(a, b)| a < b);
            let triples = triples.flat_map(|(a, b)| (0..a).map(move |c| [a, b, c]));
            count(triples.map(|triple| {
                let orders = pairs(3).map(|(i, j)| [i, j, 3 - i - j].map(|k| triple[k]));
                let x = |i, j| usize::from(ties.has_tie(i, j));
                let sum = |of: &dyn Fn([usize; 3]) -> usize| orders.clone().map(of).sum::<usize>();
                let found = [
                    sum(&|[i, j, _]| x(i, j) * x(j, i)) / 2,
                    sum(&|[i, j, _]| x(i, j) * (1 - x(j, i))),
                    sum(&|[i, j, h]| x(i, h) * x(h, j)),
                    sum(&|[i, j, h]| x(h, i) * x(h, j)) / 2,
                    sum(&|[i, j, h]| x(i, h) * x(j, h)) / 2,
                    sum(&|[i, j, h]| x(i, h) * x(h, j) * x(i, j)),
                ];
                TYPES.iter().find(|own| own.1 == found).unwrap().0
            }))
        });
    }
}

#[test]
fn a_table_gives_the_test_of_its_values() {
    let (study, fit) = untidy_study();
    let mut stream = stream(1, 0, 0);
    let mut draws: Vec<f64> = (0..=200).map(|_| stream.random()).collect();
    draws[0] = 0.97;
    let values = draws.iter().map(|&draw| vec![vec![draw]]).collect();
    let own = OwnStatistic::from_values("drawn", vec!["draw".into()], values);
    let found = gof(&study, &fit, "x: indegree", vec![own]);
    let mean = draws.iter().sum::<f64>() / 201.0;
    let further = draws.iter().filter(|&draw| (draw - mean).abs() >= 0.97 - mean).count();
    assert_eq!((found.tests[1].p, found.by_period.len()), (further as f64 / 201.0, 4));
}
