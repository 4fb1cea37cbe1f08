//! Settings of the DCFM.

use anyhow::Result;
use tieflow::dcfm::{History, Model, Population, Simulation};
use tieflow_stats::DEFAULT_SEED;

/// A population that doubles in 100 steps, with 100 actors to a context in the end.
pub fn doubling(actors: usize) -> (Population, Model) {
    let population =
        Population { actors, steps: 100, initial_actors: actors / 2, arrivals: actors / 200 };
    let model =
        Model { contexts: actors / 100, alpha: 0.001, switch_every: 10, ..Model::default() };
    (population, model)
}

/// A population that starts empty, and gains one actor in each step.
pub fn one_by_one(actors: usize) -> Population {
    Population { actors, steps: actors, ..Population::default() }
}

/// Many contexts, and actors who seldom meet.
pub fn sparse_model() -> Model {
    Model { contexts: 20, friend_b: 10.0, switch_every: 50, weight_cap: 100, ..Model::default() }
}

/// A history to fit, of as many steps as actors, and the model that made it.
pub fn history(actors: usize) -> Result<(History, Model)> {
    let population = Population { initial_actors: actors / 2, ..one_by_one(actors) };
    let model = Model { contexts: 5, friend_b: 3.0, switch_every: 10, ..Model::default() };
    Ok((History::record(&mut Simulation::new(&population, &model, DEFAULT_SEED, 0)?), model))
}
