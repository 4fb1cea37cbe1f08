//! Effects that set one period apart from the others.

use crate::effects::behavior::BehaviorEffect;
use crate::effects::part::Part;
use crate::effects::rate::{RateEffect, Reads};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Build, Definition, Dependence};
use crate::state::{Dummy, Scale};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::new(
        "period",
        "period dummy",
        Build::Either(|a| network(a.period.plain()), |z, a| behavior(z, a.period.plain())),
    )
    .formula("x_i+, or z_i, in that period; 0 in the others")
    .meaning("The intercept is higher in that period. In an interaction, the other effect is.")
    .local()
    .source("Lospinoso, Schweinberger, Snijders and Ripley (2011)")
    .takes(&[Argument::Period])
    .depends_on(Dependence::Ego),
    Definition::new(
        "timeDummy",
        "centred period dummy",
        Build::Either(|a| network(a.period.centred), |z, a| behavior(z, a.period.centred)),
    )
    .formula("x_i+, or z_i, times 1 - m in that period and -m in the others; m is its share of all actor-periods")
    .meaning("As for period, but the main effect is then the average over the periods.")
    .local()
    .source("Lospinoso, Schweinberger, Snijders and Ripley (2011)")
    .takes(&[Argument::Period])
    .depends_on(Dependence::Ego),
    Definition::new(
        "RateXDummy",
        "rate by a covariate or behaviour in one period",
        Build::Rate(rate),
    )
    .formula("v_i at the start of that period and 0 in the others, less the mean of that over all actor-periods")
    .meaning("RateX is stronger in that period.")
    .source("Lospinoso, Schweinberger, Snijders and Ripley (2011)")
    .takes(&[Argument::Attribute, Argument::Period]),
];

fn network(dummy: Dummy) -> NetworkEffect {
    NetworkEffect::over_ties(move |ego, _| dummy.at(ego.state.period)).with(Part::Period(dummy))
}

fn behavior(z: Scale, dummy: Dummy) -> BehaviorEffect {
    BehaviorEffect::of_slope(z, move |state, _| dummy.at(state.period))
}

fn rate(a: &Arguments) -> RateEffect {
    let own = a.period.clone();
    RateEffect::new(Reads::Nothing, move |state, i| match state.period == own.centred.period {
        true => own.values[i],
        false => own.elsewhere,
    })
}
