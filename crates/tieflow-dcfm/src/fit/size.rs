//! The sizes of a fit that each sampler takes.

use crate::error::Error;
use crate::history::{History, within};
use crate::limits;
use crate::model::{Model, Variant};

/// Whether there are too many actors for anything to be kept of every pair.
pub(super) fn is_large(history: &History) -> bool {
    history.ids.len() > limits::PAIRED_ACTORS
}

/// The actors of each block.
fn block_sizes(history: &History, model: &Model) -> impl Iterator<Item = usize> {
    let (steps, block) = (history.steps(), |step| history.block(model, step));
    let ends = (1..=steps).filter(move |&t| t == steps || block(t + 1) > block(t));
    ends.map(|step| history.present[step])
}

fn paper_work(history: &History, model: &Model) -> usize {
    block_sizes(history, model).map(|actors| actors * (actors + 10 * model.contexts)).sum()
}

/// Whether the paper's model is quick enough to be tried unasked.
pub(super) fn allows_trial(history: &History, model: &Model) -> bool {
    paper_work(history, model) <= limits::TRIAL_WORK
}

pub(super) fn check(history: &History, model: &Model, variant: Variant) -> Result<(), Error> {
    let longer = "use longer steps, or a larger switch_every";
    let fewer = "use longer steps, a larger switch_every or fewer contexts";
    if variant == Variant::Paper {
        let remedy = "fit another variant than the paper's, or a part of them";
        within("actors", history.ids.len(), limits::PAIRED_ACTORS, remedy)?;
        let draws = block_sizes(history, model).sum();
        within("actors times blocks", draws, limits::FIT_CONTEXT_DRAWS, longer)?;
        return within(
            "terms to sum in a sweep",
            paper_work(history, model),
            limits::SWEEP_WORK,
            fewer,
        );
    }
    let sizes = || history.segments(model).map(|steps| history.present[steps.start]);
    within("actors times blocks", sizes().sum(), limits::ACTOR_SEGMENTS, longer)?;
    within("contexts times blocks", sizes().count() * model.contexts, limits::CONTEXT_SUMS, fewer)
}
