//! What a run will cost, worked out before it starts.

use crate::error::{Error, require_count};
use crate::limits;
use crate::model::{Model, Population};

/// Refuses a simulation that is invalid, or would pass one of the [`limits`].
pub fn check_size(population: &Population, model: &Model, replicates: usize) -> Result<(), Error> {
    checked(population, model, replicates).map(drop)
}

/// The number of actors in each step from 0, if the run is valid and within the limits.
pub(super) fn checked(
    population: &Population,
    model: &Model,
    replicates: usize,
) -> Result<Vec<usize>, Error> {
    model.check()?;
    require_count("replicates", replicates, [1, limits::STEPS])?;
    let present = population.present()?;

    // Favourites are uniform, so two actors share a context with probability 1 / contexts.
    let friendliness = model.friend_a / (model.friend_a + model.friend_b);
    let shared = 1.0 / model.contexts as f64;
    let chance = friendliness.powi(2) * (shared + model.crossing * (1.0 - shared));
    let pairs = |actors: usize| (actors * actors.saturating_sub(1) / 2) as f64;
    let meetings = chance * present[1..].iter().map(|&actors| pairs(actors)).sum::<f64>();

    // A link born with mean weight w is alive s steps later with probability below w * gamma_low^s.
    let (born, decay) = (model.mean_weight(0, true), model.gamma_low);
    let lifetime = (born.min(1.0) + born.ln().max(0.0)) / (1.0 - decay);
    let actors = present[population.steps];
    let links = (chance * pairs(actors) * lifetime.max(1.0)).min(meetings).min(pairs(actors));
    let visits = ((actors + model.contexts) as f64 + links) * population.steps as f64;

    let (runs, sparser) = (replicates as f64, "use more contexts, less crossing or fewer actors");
    let shorter = "use more contexts, less crossing, or fewer actors, steps or replicates";
    let visited = "actors, contexts and links, summed over its steps";
    for (what, size, limit, remedy) in [
        ("meetings", meetings * runs, limits::MEETINGS, shorter),
        ("meetings or live links in one step", links, limits::LINKS, sparser),
        (visited, visits * runs, limits::VISITS, "use fewer actors, steps or replicates"),
    ] {
        if size > limit {
            return Err(Error::TooLarge { what, size, limit, remedy });
        }
    }
    Ok(present)
}
