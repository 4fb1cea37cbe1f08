//! Effects that another crate defines. It gives only the statistic, and the change follows from that.

use std::sync::Arc;

use tieflow_graph::Digraph;

use super::behavior::{BehaviorEffect, Steps};
use super::brackets::{Brackets, OfActor, OfBehavior, OfNetwork, OfScores, OfTie, Places};
use super::shape::NetworkEffect;
use super::{Arguments, Build, Definition, Dependence, Kind};
use crate::state::{Ego, Scale, State};

const TRIED_ACTORS: usize = 200;

/// An effect of your own, for [`Effect::with`](crate::Effect::with). Its function must give a
/// finite number that depends on its arguments alone.
impl Definition {
    /// An elementary effect on a network `x`: `term(x, i, j, brackets)` is what the tie from `i` to
    /// `j` adds, whether or not it exists. Its type in interactions is dyadic.
    pub const fn of_tie(name: &'static str, title: &'static str, term: OfTie) -> Self {
        Self::own(name, title, Build::OwnNetwork(OfNetwork::Tie(term)))
            .depends_on(Dependence::Dyadic)
    }

    /// An evaluation effect on a network `x`: `statistic(x, i, brackets)` is that of actor `i`. It is
    /// called for each alter in each ministep, with that tie toggled.
    pub const fn of_actor(name: &'static str, title: &'static str, statistic: OfActor) -> Self {
        Self::own(name, title, Build::OwnNetwork(OfNetwork::Actor(statistic)))
    }

    /// An effect on a behaviour, whose centred scores are `z`: `statistic(z, i, brackets)` is that
    /// of actor `i`.
    pub const fn of_scores(name: &'static str, title: &'static str, statistic: OfScores) -> Self {
        Self::own(name, title, Build::OwnBehavior(OfBehavior(statistic)))
    }

    const fn own(name: &'static str, title: &'static str, build: Build) -> Self {
        Self::new(name, title, build).source("")
    }
}

impl Places {
    fn new(a: &Arguments) -> Arc<Self> {
        let attributes = a.attributes.iter().map(|v| v.index).collect();
        Arc::new(Self {
            networks: a.networks.clone(),
            attributes,
            dyadic: a.dyadic.clone(),
            p: a.p,
        })
    }

    fn of<'a>(&'a self, ego: &Ego<'a>, ties: &'a Digraph) -> Brackets<'a> {
        Brackets { places: self, state: ego.state, own: Some((ego.network, ties)) }
    }
}

/// Tries an effect's change statistics on some actors at the start of each period.
fn check(a: &Arguments, changes: impl Fn(&State, usize) -> Vec<f64>) -> Result<(), &'static str> {
    let actors = || (0..a.actors).step_by(a.actors.div_ceil(TRIED_ACTORS));
    let mut all = a.starts.iter().flat_map(|start| actors().flat_map(|i| changes(start, i)));
    let reason =
        "its statistic is not a finite number for some actor or change at an observed wave";
    if all.all(f64::is_finite) { Ok(()) } else { Err(reason) }
}

impl OfNetwork {
    pub fn build(self, a: &Arguments) -> Result<NetworkEffect, &'static str> {
        let effect = match self {
            Self::Tie(term) => of_tie(term, Places::new(a)),
            Self::Actor(statistic) => of_actor(statistic, Places::new(a), a.kind),
        };
        check(a, |state, i| effect.changes(&state.ego(a.own, i))).map(|()| effect)
    }
}

fn of_tie(term: OfTie, places: Arc<Places>) -> NetworkEffect {
    let term = move |ego: &Ego, j| term(ego.ties, ego.actor, j, &places.of(ego, ego.ties));
    NetworkEffect::elementary(term.clone()).row(move |ego, row| {
        for (j, cell) in row.iter_mut().enumerate() {
            *cell = if j == ego.blank() { 0.0 } else { term(ego, j) };
        }
    })
}

fn of_actor(statistic: OfActor, places: Arc<Places>, kind: Kind) -> NetworkEffect {
    let of = move |ego: &Ego, ties: &Digraph| statistic(ties, ego.actor, &places.of(ego, ties));
    let now = of.clone();
    NetworkEffect::of_ego(move |ego| now(ego, ego.ties)).row(move |ego, row| {
        let (now, mut ties) = (of(ego, ego.ties), ego.ties.clone());
        let toggle = |ties: &mut Digraph, j| {
            ties.toggle(ego.actor, j);
            if kind == Kind::Undirected {
                ties.toggle(j, ego.actor);
            }
        };
        row.fill(0.0);
        for j in (0..row.len()).filter(|&j| j != ego.blank()) {
            toggle(&mut ties, j);
            let change = of(ego, &ties) - now;
            row[j] = if ego.names(j) { -change } else { change };
            toggle(&mut ties, j);
        }
    })
}

impl OfBehavior {
    pub fn build(self, z: Scale, a: &Arguments) -> Result<BehaviorEffect, &'static str> {
        let (Self(statistic), places) = (self, Places::new(a));
        let of = move |state: &State, scores: &[f64], i| {
            statistic(scores, i, &Brackets { places: &places, state, own: None })
        };
        let now = of.clone();
        let change = move |state: &State, i: usize| {
            let mut scores = state.attributes[z.index].values.clone();
            let (before, level) = (of(state, &scores, i), z.level(scores[i]));
            // A score that is out of range is never asked about.
            let mut step = |to: Option<usize>| {
                to.filter(|&to| to < z.levels()).map_or(0.0, |to| {
                    scores[i] = z.value(to);
                    of(state, &scores, i) - before
                })
            };
            Steps { down: step(level.checked_sub(1)), up: step(Some(level + 1)) }
        };
        check(a, |state, i| {
            let Steps { down, up } = change(state, i);
            vec![down, up]
        })?;
        let statistic = move |state: &State, i| now(state, &state.attributes[z.index].values, i);
        Ok(BehaviorEffect::new(statistic, change).reading_everyone())
    }
}
