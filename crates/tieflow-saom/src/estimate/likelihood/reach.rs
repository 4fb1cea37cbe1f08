//! Whose choices a tie can affect. In most models that is only a few actors, and the sampler
//! need not weigh the rest again.

use crate::effects::term;
use crate::model::Model;
use crate::simulate::{Change, Ministep};
use crate::state::State;

/// The effects that see only the ties of ego and of ego's neighbours. Leaving one out only costs time.
pub(crate) const LOCAL_EFFECTS: [&str; 29] = [
    "density",
    "recip",
    "transTrip",
    "transMedTrip",
    "transRecTrip",
    "transTies",
    "cycle3",
    "gwespFF",
    "gwespBB",
    "outAct",
    "outActSqrt",
    "outTrunc",
    "inAct",
    "inActSqrt",
    "egoX",
    "altX",
    "simX",
    "sameX",
    "egoXaltX",
    "X",
    "linear",
    "quad",
    "avAlt",
    "totAlt",
    "avSim",
    "totSim",
    "effFrom",
    "outdeg",
    "indeg",
];

/// Whether [`feels`] holds for a model.
pub(super) fn is_local(model: &Model) -> bool {
    let has_local_factors = |k: usize| {
        term::factors(&model.parameters()[k].effect).is_ok_and(|factors| {
            factors.iter().all(|factor| LOCAL_EFFECTS.contains(&factor.definition.name))
        })
    };
    let mut effects =
        model.variables.iter().flat_map(|v| v.rate_parameters().end..v.parameters.end);
    let start = &model.groups[0].period(0).start;
    matches!(&start.networks[..], [ties] if !ties.is_two_mode()) && effects.all(has_local_factors)
}

/// Whether another actor's change can alter the choices of this one.
#[inline]
pub(crate) fn feels(state: &State, actor: usize, change: Ministep) -> bool {
    let Change::Toggle(alter) = change.change else { return true };
    let ego = state.ego(change.variable, actor);
    let is_near = |other| ego.names(other) | ego.is_named_by(other);
    (actor == alter) | is_near(change.actor) | is_near(alter)
}
