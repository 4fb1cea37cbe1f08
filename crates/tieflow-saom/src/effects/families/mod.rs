//! The definitions, with a file for each family. Ego is `i`, the alter `j`, and others `h` and `k`.

mod behavior;
mod closure;
mod covariate;
mod degree;
mod distance;
mod mixed;
mod rate;
mod shared;
mod time;

use super::Definition;

/// Effects that belong together.
pub struct Family {
    /// Its heading.
    pub title: &'static str,
    /// Its effects.
    pub effects: &'static [Definition],
}

/// The whole catalogue.
pub const FAMILIES: &[Family] = &[
    Family { title: "Degrees and reciprocity", effects: degree::EFFECTS },
    Family { title: "Triads", effects: closure::EFFECTS },
    Family { title: "Shared partners", effects: shared::EFFECTS },
    Family { title: "Indirect ties and balance", effects: distance::EFFECTS },
    Family { title: "Covariates", effects: covariate::EFFECTS },
    Family { title: "Several networks", effects: mixed::EFFECTS },
    Family { title: "Behaviour", effects: behavior::EFFECTS },
    Family { title: "Rates", effects: rate::EFFECTS },
    Family { title: "Periods", effects: time::EFFECTS },
];
