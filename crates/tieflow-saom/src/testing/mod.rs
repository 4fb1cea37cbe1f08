//! Tests of the whole simulator against the plain definitions, and what they share.

mod backends;
mod continuous;
mod controls;
mod custom;
mod diffusion;
mod exact;
mod generalised;
mod generator;
mod gof;
mod large;
mod likelihood;
mod multilevel;
mod plain;
pub(crate) mod posterior;
mod reference;
mod registry;
mod restrictions;
mod rules;
mod settings;
mod sided;
mod study;

use ndarray::Array2;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;
use tieflow_graph::{Actors, Behavior, Covariate, Digraph, DyadicCovariate, Network, Panel, Wave};
use tieflow_stats::stream;

use crate::model::backend::{Backend, Shapes};
use crate::{Function, Model, Specification, TieRule};

/// Effects from text that is known to be right.
trait Texts: Sized {
    fn listed<T: Into<String>>(
        self,
        of: &str,
        function: Function,
        texts: impl IntoIterator<Item = T>,
    ) -> Self;

    fn effects<T: Into<String>>(self, of: &str, texts: impl IntoIterator<Item = T>) -> Self {
        self.listed(of, Function::Evaluation, texts)
    }
}

impl Texts for Specification {
    fn listed<T: Into<String>>(
        self,
        of: &str,
        function: Function,
        texts: impl IntoIterator<Item = T>,
    ) -> Self {
        self.parse(of, function, texts).unwrap()
    }
}

const BACKENDS: [Backend; 4] = [Backend::Dense, Backend::Listed, Backend::Sparse, Backend::Bounded];

/// Whether the bounded back end differs from the sparse one for a model.
fn has_bounds(model: &Model) -> bool {
    let shapes = |x| Shapes::new(&model.groups[0], x, Backend::Bounded);
    (0..model.network_count()).any(|x| !shapes(x).bounded.is_empty())
}

fn set_backend(model: &mut Model, backend: Backend) {
    model.groups.iter_mut().for_each(|group| group.backends.fill(backend));
}

const RULES: [TieRule; 5] = [
    TieRule::Forcing,
    TieRule::Confirmation,
    TieRule::PairwiseForcing,
    TieRule::PairwiseAgreement,
    TieRule::PairwiseJoint,
];

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Three unrelated waves of the network `x` and the behaviours `z` and `y`, with the constant
/// covariate `v`, the changing covariate `u` and the dyadic covariate `w`.
fn random_panel(actors: usize, density: f64, seed: u64) -> Panel {
    let mut stream = stream(seed, 0, 0);
    let mut panel = Panel::new(Actors::numbered(actors));
    let pairs = || (0..actors).flat_map(|i| (0..actors).map(move |j| (i, j)));
    let wave = |m: usize| {
        let mut ties = Digraph::from_ties(actors, pairs().filter(|_| stream.random_bool(density)));
        // Whatever was drawn, each period changes in both directions.
        ties.set(0, 1, m == 1);
        ties.set(1, 0, m != 1);
        Wave::from(ties)
    };
    panel.networks.push(Network::new("x", (0..3).map(wave).collect()));
    for name in ["z", "y"] {
        let mut score = |m: usize, actor: usize| match actor {
            0 | 1 => 1 + 3 * ((m + actor) % 2) as i32,
            _ => stream.random_range(1..=4),
        };
        let waves =
            (0..3).map(|m| (0..actors).map(|actor| Some(score(m, actor))).collect()).collect();
        panel.behaviors.push(Behavior { name: name.into(), waves });
    }
    let groups = (0..actors).map(|actor| Some((actor % 3) as f64)).collect();
    panel.covariates.push(Covariate::new("v", vec![groups]));
    let periods = (0..2).map(|_| (0..actors).map(|_| Some(stream.random())).collect()).collect();
    panel.covariates.push(Covariate::new("u", periods));
    let periods =
        (0..2).map(|_| Array2::from_shape_fn((actors, actors), |_| stream.random())).collect();
    panel.dyadic.push(DyadicCovariate::new("w", periods));
    panel
}

/// Adds the directed network `f`, the symmetric `e`, and the two-mode `m` and `n`, whose nodes have
/// the covariate `c` and the dyadic covariates `d`, from the actors, and `g`, among themselves. The
/// dyadic covariate `s` is mostly zero. `k` numbers categories of the actors, and `l` of the nodes.
fn add_networks(panel: &mut Panel, nodes: usize, density: f64, seed: u64) {
    let (actors, mut stream) = (panel.actors.len(), stream(seed, 0, 1));
    for name in ["f", "e", "m", "n"] {
        let two_mode = ["m", "n"].contains(&name);
        let empty = if two_mode { Digraph::two_mode(actors, nodes) } else { Digraph::new(actors) };
        let wave = |m: usize| {
            let pairs = (0..actors).flat_map(|i| (0..empty.alter_count()).map(move |j| (i, j)));
            let mut ties = empty.with_ties(pairs.filter(|_| stream.random_bool(density)));
            ties.set(0, 1, m == 1);
            ties.set(if two_mode { 1 } else { 0 }, if two_mode { 0 } else { 2 % actors }, m != 1);
            let upper = ties.ties().filter(|(i, j)| i < j);
            Wave::from(if name == "e" {
                ties.with_ties(upper.flat_map(|(i, j)| [(i, j), (j, i)]))
            } else {
                ties.clone()
            })
        };
        let (waves, nodes) =
            ((0..3).map(wave).collect(), two_mode.then(|| Actors::numbered(nodes)));
        panel.networks.push(Network { name: name.into(), waves, nodes });
    }
    let second_mode = Some("m".to_owned());
    let values = (0..nodes).map(|_| Some(stream.random())).collect();
    panel
        .covariates
        .push(Covariate { second_mode: second_mode.clone(), ..Covariate::new("c", vec![values]) });
    let matrix = Array2::from_shape_fn((actors, nodes), |_| stream.random());
    let of_nodes = DyadicCovariate { second_mode, ..DyadicCovariate::new("d", vec![matrix]) };
    let periods = vec![Array2::from_shape_fn((nodes, nodes), |_| stream.random()).into()];
    let among =
        DyadicCovariate { name: "g".into(), periods, among_nodes: true, ..of_nodes.clone() };
    let mut cell = |(i, j)| f64::from(j == i + 1 && (i == 0 || stream.random())) * (i + 2) as f64;
    let periods = (0..2).map(|_| Array2::from_shape_fn((actors, actors), &mut cell)).collect();
    panel.dyadic.extend([of_nodes, among, DyadicCovariate::new("s", periods)]);
    for (name, size, second_mode) in [("k", actors, None), ("l", nodes, Some("m".to_owned()))] {
        let category =
            |node| Some(if node < 2 { node + 1 } else { stream.random_range(0..4) } as f64);
        let values = (0..size).map(category).collect();
        panel.covariates.push(Covariate { second_mode, ..Covariate::new(name, vec![values]) });
    }
}
