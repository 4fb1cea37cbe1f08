//! The effects that RSiena offers for settings models. `P_i` is ego's primary setting.
//!
//! RSiena's statistics are of the start of the period alone, and so constant, unless the name ends
//! in `D`. The others here weigh ego's ties at the end.

use std::convert::identity;

use super::primary::{activity, of_size};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Arguments, Definition, PrimarySetting};
use crate::state::Ego;

const OF_SIZE: &str = "Actors with a large primary setting want more ties.";
const OF_OPTIONS: &str =
    "Actors want more ties if many in their primary setting are not yet named.";
const OF_CREATION: &str = "Actors with many options in their primary setting make more ties in it.";

pub(super) const EFFECTS: &[Definition] = &[
    of_size("settingSizeAct", "setting size activity", |a| activity(a, false, identity))
        .formula("sum_j x_ij |P_i|, as primDegAct; elementary")
        .meaning(OF_SIZE),
    of_size("settingSizeActSqrt", "setting size activity (square root)", |a| activity(a, false, f64::sqrt))
        .formula("sum_j x_ij sqrt(|P_i|); elementary")
        .meaning(OF_SIZE),
    of_size("settingSizeActLog", "setting size activity (logarithm)", |a| activity(a, false, f64::ln_1p))
        .formula("sum_j x_ij log(|P_i| + 1); elementary")
        .meaning(OF_SIZE),
    of_size("settingSizeActInv", "setting size activity (inverse)", |a| {
        activity(a, false, |size| if size > 0.0 { (size + 1.0).recip() } else { 0.0 })
    })
    .formula("sum_j x_ij / (|P_i| + 1), and 0 if P_i is empty; elementary")
    .meaning("Actors with a small primary setting want more ties."),
    of_size("settingOppAct", "setting opportunity activity", |a| activity(a, true, identity))
        .formula("sum_j x_ij o_i, with o_i = |P_i| - x_i+; elementary")
        .meaning(OF_OPTIONS),
    of_size("settingOppActSqrt", "setting opportunity activity (square root)", |a| activity(a, true, f64::sqrt))
        .formula("sum_j x_ij sqrt(o_i), with o_i as in settingOppAct; elementary")
        .meaning(OF_OPTIONS),
    of_size("settingOppActLog", "setting opportunity activity (logarithm)", |a| activity(a, true, f64::ln_1p))
        .formula("sum_j x_ij log(o_i + 1), with o_i as in settingOppAct; elementary")
        .meaning(OF_OPTIONS),
    Definition::network("settingLogCreationAct", "setting creation activity", creation)
        .formula("log(o_i + 1) for a new tie within P_i, but not at a universal meeting; elementary")
        .meaning(OF_CREATION)
        .in_primary_only(),
    of_size("settingOppActD", "setting opportunity activity, by the options left", |a| {
        by_options_left(a, activity(a, true, identity))
    })
    .formula("as settingOppAct; the target is f(|P_i| at the start - x_i+), where f is log for p = 0 and sqrt for p = 2")
    .meaning(OF_OPTIONS)
    .p_among(&[1.0, 0.0, 2.0]),
    of_size("settingOppActSqrtD", "setting opportunity activity (square root), by the options left", |a| {
        by_options_left(a, activity(a, true, f64::sqrt))
    })
    .formula("as settingOppActSqrt, with the target of settingOppActD")
    .meaning(OF_OPTIONS)
    .p_among(&[2.0, 0.0, 1.0]),
    of_size("settingOppActLogD", "setting opportunity activity (logarithm), by the options left", |a| {
        by_options_left(a, activity(a, true, f64::ln_1p))
    })
    .formula("as settingOppActLog, with the target of settingOppActD")
    .meaning(OF_OPTIONS)
    .p_among(&[0.0, 1.0, 2.0]),
    Definition::network("settingLogCreationActD", "setting creation activity, by the options left", |a| {
        by_options_left(a, creation(a))
    })
    .formula("as settingLogCreationAct, with the target of settingOppActD")
    .meaning(OF_CREATION)
    .p_among(&[1.0, 0.0, 2.0])
    .in_primary_only(),
];

fn creation(&Arguments { own, .. }: &Arguments) -> NetworkEffect {
    let log_options =
        |setting: &PrimarySetting, named: usize| ((setting.len() - named) as f64).ln_1p();
    let effect = NetworkEffect::elementary(move |ego: &Ego, j| {
        let setting = PrimarySetting::new(ego.ties, ego.actor);
        f64::from(setting.contains(j) && !ego.names(j))
            * log_options(&setting, ego.outgoing().len())
    });
    let effect = effect.measured(move |ego, ties| {
        let (start, i) = (&ego.state.origins[own], ego.actor);
        let setting = PrimarySetting::new(start, i);
        let made = ties.outgoing(i).iter().filter(|&j| setting.contains(j) && !start.has_tie(i, j));
        made.count() as f64 * log_options(&setting, start.outgoing(i).len())
    });
    effect.walk(move |ego, near| {
        let setting = PrimarySetting::new(ego.ties, ego.actor);
        let value = log_options(&setting, ego.outgoing().len());
        setting.for_each(|j| near.add(j, value * f64::from(!ego.names(j))));
    })
}

fn by_options_left(&Arguments { own, p, .. }: &Arguments, effect: NetworkEffect) -> NetworkEffect {
    effect.measured(move |ego, ties| {
        let size = PrimarySetting::new(&ego.state.origins[own], ego.actor).len();
        match size.saturating_sub(ties.outgoing(ego.actor).len()) as f64 {
            left if p == 0.0 => left.max(1.0).ln(),
            left if p == 2.0 => left.sqrt(),
            left => left,
        }
    })
}
