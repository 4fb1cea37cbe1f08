//! The definitions, with a file for each family. Ego is `i`, the alter `j`, and others `h` and `k`.

mod activity;
mod behavior;
mod categories;
mod closure;
mod composition;
mod continuous;
mod covariate;
mod cycles;
mod degree;
mod diffusion;
mod distance;
mod indirect;
mod isolates;
mod mixed;
mod popularity;
mod primary;
mod rate;
mod settings;
mod shared;
mod statistics;
mod time;
mod triplets;

use super::Definition;
pub(crate) use primary::Setting as PrimarySetting;

/// Effects that belong together.
pub struct Family {
    /// Its heading.
    pub title: &'static str,
    /// Its effects.
    pub effects: &'static [Definition],
}

/// The whole catalogue.
pub const FAMILIES: &[Family] = &[
    Family { title: "Outdegree and reciprocity", effects: degree::EFFECTS },
    Family { title: "Popularity and assortativity", effects: popularity::EFFECTS },
    Family { title: "Activity", effects: activity::EFFECTS },
    Family { title: "Isolates", effects: isolates::EFFECTS },
    Family { title: "Triads", effects: closure::EFFECTS },
    Family { title: "Shared partners", effects: shared::EFFECTS },
    Family { title: "Four-cycles", effects: cycles::EFFECTS },
    Family { title: "Indirect ties and balance", effects: distance::EFFECTS },
    Family { title: "The primary setting", effects: primary::EFFECTS },
    Family { title: "Settings models", effects: settings::EFFECTS },
    Family { title: "Covariates", effects: covariate::EFFECTS },
    Family { title: "Covariates in triplets", effects: triplets::EFFECTS },
    Family { title: "Covariates among ego's ties", effects: composition::EFFECTS },
    Family { title: "Covariates at distance two", effects: indirect::EFFECTS },
    Family { title: "Two covariates", effects: categories::EFFECTS },
    Family { title: "Dyadic covariates", effects: mixed::dyadic::EFFECTS },
    Family { title: "Ties of another network", effects: mixed::ties::EFFECTS },
    Family { title: "Degrees in another network", effects: mixed::degrees::EFFECTS },
    Family { title: "Triads with another network", effects: mixed::triads::EFFECTS },
    Family { title: "Partners in another network", effects: mixed::partners::EFFECTS },
    Family { title: "Covariates in another network", effects: mixed::attributes::EFFECTS },
    Family { title: "Categories in mixed triads", effects: mixed::categories::EFFECTS },
    Family { title: "Continuous behaviours", effects: continuous::EFFECTS },
    Family { title: "Shape of a behaviour", effects: behavior::shape::EFFECTS },
    Family { title: "Influence by scores", effects: behavior::alters::EFFECTS },
    Family { title: "Influence by similarity", effects: behavior::similarity::EFFECTS },
    Family { title: "Influence at distance two", effects: behavior::distance::EFFECTS },
    Family { title: "Influence of the group", effects: behavior::group::EFFECTS },
    Family { title: "Position and behaviour", effects: behavior::position::EFFECTS },
    Family { title: "Covariates and behaviour", effects: behavior::covariate::EFFECTS },
    Family { title: "Rates", effects: rate::EFFECTS },
    Family { title: "Diffusion", effects: diffusion::EFFECTS },
    Family { title: "Periods", effects: time::EFFECTS },
    Family { title: "Statistics for generalised moments", effects: statistics::EFFECTS },
];
