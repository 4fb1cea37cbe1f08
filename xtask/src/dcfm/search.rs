//! `cargo xtask search-dcfm`: the unstated setting under which the most claims hold.

use anyhow::Result;

use super::claims::{self, FRIEND_B, SWITCH_EVERY};
use super::experiments::{Experiments, Setting};

/// The winner: the first in the order of the search with the most claims.
pub const CHOSEN: Setting = Setting { gamma_low: 0.99, epsilon: 1.0, steps: 400, arrivals: 1 };

/// Not the report's seed, so that the report tests the winner on fresh runs.
const SEED: u64 = 2006;

pub fn settings() -> impl Iterator<Item = Setting> {
    let growth = [(200, 1), (400, 1), (50, 4), (200, 4), (50, 200), (200, 200)];
    [0.5, 0.8, 0.9, 0.97, 0.99].into_iter().flat_map(move |gamma_low| {
        [0.03, 0.2, 1.0, 10.0].into_iter().flat_map(move |epsilon| {
            growth.map(|(steps, arrivals)| Setting { gamma_low, epsilon, steps, arrivals })
        })
    })
}

/// Prints a line for each setting, with `+` for each claim that holds, in the report's order.
pub fn search() -> Result<()> {
    println!("gamma_low epsilon steps arrivals held claims");
    let mut best = (0, Setting::of_defaults());
    for setting in settings() {
        let outcomes = claims::judge(&Experiments::run(&setting, &FRIEND_B, &SWITCH_EVERY, SEED)?);
        let marks: String = outcomes.iter().map(|o| if o.holds { '+' } else { '-' }).collect();
        let (Setting { gamma_low, epsilon, steps, arrivals }, held) =
            (setting, claims::held(&outcomes));
        println!("{gamma_low:9} {epsilon:7} {steps:5} {arrivals:8} {held:4} {marks}");
        if held > best.0 {
            best = (held, setting);
        }
    }
    println!("The most claims, {}, hold under {:?}", best.0, best.1);
    Ok(())
}
