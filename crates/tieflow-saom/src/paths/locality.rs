//! Whose choices a tie can affect. In most models that is only a few actors, and the sampler
//! need not recompute the others' probabilities.

use crate::model::Model;
use crate::state::{Change, Ministep, State};
use crate::terms::{Effect, Parameter};

/// Whether [`is_affected`] holds for a model.
pub(crate) fn is_local(model: &Model) -> bool {
    let effects = model.parameters().iter().filter_map(Parameter::effect);
    let are_local = effects.flat_map(Effect::definitions).all(|definition| definition.is_local);
    let start = &model.groups[0].period(0).start;
    matches!(&start.networks[..], [ties] if !ties.is_two_mode()) && are_local
}

/// Whether another actor's change can alter the choices of this one.
#[inline]
pub(crate) fn is_affected(state: &State, actor: usize, change: Ministep) -> bool {
    let Change::Toggle(alter) = change.change else { return true };
    let ego = state.ego(change.variable.position(), actor);
    let is_near = |other| ego.names(other) | ego.is_named_by(other);
    (actor == alter) | is_near(change.actor) | is_near(alter)
}
