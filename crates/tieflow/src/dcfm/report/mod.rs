//! Results as documents.

mod actors;
mod checks;
mod choice;
mod fit;
mod groups;
mod simulation;

pub use actors::add_actors;
pub use checks::{add_checks, misfit};
pub use choice::add_choice;
pub use fit::{add_estimates, fit};
pub use groups::add_groups;
pub use simulation::simulation;

use tieflow_dcfm::Model;

/// What a note adds if its table has only the `first` `most` of `all` rows.
fn omission(first: &str, most: usize, all: usize) -> String {
    match all > most {
        true => format!(" These are the {first} {most} of {all}; the JSON has all."),
        false => String::new(),
    }
}

/// The fixed parameters, as a phrase.
fn fixed_parameters(model: &Model) -> String {
    let Model { contexts, alpha, alpha_peak, switch_every, friend_a, friend_b, .. } = model;
    format!(
        "contexts {contexts}, alpha {alpha}, alpha_peak {alpha_peak}, switch_every {switch_every}, \
         friend_a {friend_a}, friend_b {friend_b}, epsilon {}, weight_cap {}, triadic {}",
        model.epsilon,
        model.weight_cap,
        u8::from(model.triadic)
    )
}
