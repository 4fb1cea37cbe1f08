//! Effects on a continuous behaviour. A formula is the effect's term in the drift of actor `i`.

use crate::effects::drift::{DriftEffect, DriftTerm};
use crate::effects::paths::Side::{In, Mutual, Out};
use crate::effects::{Argument, Arguments, Build, Definition, Dependence};
use crate::state::{Dummy, Scale, State};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::new("feedback", "feedback", Build::Drift(|_, _| DriftEffect::Feedback))
        .formula("z_i, not centred; ATTRIBUTE is the behaviour itself")
        .meaning("Values move away from an equilibrium. It is usually negative.")
        .takes(&[Argument::Attribute]),
    Definition::new("wiener", "diffusion coefficient", Build::Drift(|_, _| DriftEffect::Wiener))
        .formula(
            "the factor of the Wiener process, 1 unless listed; ATTRIBUTE is the behaviour itself",
        )
        .meaning("Values change at random.")
        .takes(&[Argument::Attribute]),
    term("intercept", "intercept of the drift", |_, _| of(false, |_, _| 1.0))
        .formula("1")
        .meaning("Values drift upwards.")
        .intercept(),
    term("indegSqrt", "drift by the root of the indegree", |_, a| degrees(a, |[_, i, _]| i.sqrt()))
        .formula("sqrt(x_+i)")
        .meaning("Actors whom many name drift upwards, with diminishing returns.")
        .takes(&[Argument::OneMode]),
    term("outdegSqrt", "drift by the root of the outdegree", |_, a| outdegree(a, f64::sqrt))
        .formula("sqrt(x_i+)")
        .meaning("Actors who name many drift upwards, with diminishing returns.")
        .takes(&[Argument::Network]),
    term("isolateOut", "drift of out-isolates", |_, a| outdegree(a, |out| f64::from(out == 0.0)))
        .formula("[x_i+ = 0]")
        .meaning("Actors who name nobody drift upwards.")
        .takes(&[Argument::Network]),
    term("nonrecipDeg", "drift by unreturned ties", |_, a| degrees(a, |[o, _, r]| (o - r).sqrt()))
        .formula("sqrt(x_i+ - r_i)")
        .meaning("Actors with many unreturned ties drift upwards.")
        .takes(&[Argument::OneMode]),
    term("outInBalance", "drift by the balance of degrees", |_, a| {
        degrees(a, |[o, i, _]| (o - i) / (o + i).max(1.0))
    })
    .formula("(x_i+ - x_+i) / (x_i+ + x_+i)")
    .meaning("Actors who name more than they are named drift upwards.")
    .takes(&[Argument::OneMode]),
];

/// What some effects on ordinal behaviours stand for on a continuous one.
const COUNTERPARTS: &[Definition] = &[
    term("avAlt", "average alter", average_alter).takes(&[Argument::OneMode]),
    term("maxAlt", "maximum alter", |z, a| extreme(z, a, f64::max)).takes(&[Argument::OneMode]),
    term("minAlt", "minimum alter", |z, a| extreme(z, a, f64::min)).takes(&[Argument::OneMode]),
    term("indeg", "indegree", |_, a| degrees(a, |[_, i, _]| i)).takes(&[Argument::OneMode]),
    term("outdeg", "outdegree", |_, a| outdegree(a, |out| out)).takes(&[Argument::Network]),
    term("recipDeg", "reciprocal degree", |_, a| degrees(a, |[.., r]| r.sqrt()))
        .takes(&[Argument::OneMode]),
    term("effFrom", "main effect", main_effect).takes(&[Argument::Attribute]),
    term("period", "period dummy", |_, a| dummy(a.period.plain())).takes(&[Argument::Period]),
    term("timeDummy", "centred dummy", |_, a| dummy(a.period.centred)).takes(&[Argument::Period]),
];

impl Definition {
    /// The effect that its name stands for on a continuous behaviour, if any.
    pub fn on_continuous(&self) -> Option<&'static Self> {
        EFFECTS.iter().chain(COUNTERPARTS).find(|own| own.name == self.name)
    }
}

const fn term(
    name: &'static str,
    title: &'static str,
    build: fn(Scale, &Arguments) -> DriftEffect,
) -> Definition {
    Definition::new(name, title, Build::Drift(build)).depends_on(Dependence::Ego)
}

fn of(
    moves: bool,
    value: impl Fn(&State, usize) -> f64 + Copy + Send + Sync + 'static,
) -> DriftEffect {
    DriftEffect::Term(DriftTerm::new(moves, value))
}

fn outdegree(a: &Arguments, f: fn(f64) -> f64) -> DriftEffect {
    let step = Out.of(a.networks[0]);
    of(false, move |state, i| f(step.degree(state, i) as f64))
}

/// A function of the outdegree, the indegree and the reciprocal degree.
fn degrees(a: &Arguments, f: fn([f64; 3]) -> f64) -> DriftEffect {
    let steps = [Out, In, Mutual].map(|side| side.of(a.networks[0]));
    of(false, move |state, i| f(steps.map(|step| step.degree(state, i) as f64)))
}

fn dummy(dummy: Dummy) -> DriftEffect {
    of(false, move |state, _| dummy.at(state.period))
}

fn main_effect(_: Scale, a: &Arguments) -> DriftEffect {
    let v = a.attributes[0];
    of(v.continuous, move |state, i| state.attributes[v.index].values[i])
}

/// The drift has the alters' centred values. As in RSiena, the statistic has their raw values at
/// the end of the period.
fn average_alter(z: Scale, a: &Arguments) -> DriftEffect {
    let x = a.networks[0];
    let term = DriftTerm::new(true, move |state, i| {
        let (alters, values) = (state.networks[x].outgoing(i), &state.attributes[z.index].values);
        alters.iter().map(|j| values[j]).sum::<f64>() / alters.len().max(1) as f64
    });
    DriftEffect::Term(term.weighted(move |start, end, i| {
        let known = start.networks[x].outgoing(i).iter().filter(|&j| end.known[j]);
        tieflow_stats::mean(known.map(|j| end.values[j] + z.mean)).unwrap_or(0.0)
    }))
}

fn extreme(z: Scale, a: &Arguments, pick: fn(f64, f64) -> f64) -> DriftEffect {
    let x = a.networks[0];
    of(true, move |state, i| {
        let own = &state.attributes[z.index];
        let known = state.networks[x].outgoing(i).iter().filter(|&j| own.known[j]);
        known.map(|j| own.values[j]).reduce(pick).unwrap_or(0.0)
    })
}
