//! What the data do not identify.

use schemars::JsonSchema;
use serde::Serialize;

use super::FitSettings;
use super::result::Fit;
use crate::gibbs::{GAMMA_HIGH_PRIOR, GAMMA_LOW_PRIOR};
use crate::history::History;
use crate::model::Variant;

/// A posterior that keeps this share of its prior's standard deviation is weakly identified.
const WEAK_SHARE: f64 = 0.5;
/// Contexts are hardly seen in blocks shorter than this.
const SHORT_BLOCK: usize = 5;

/// Something that a fit does not determine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unidentified {
    /// What.
    pub what: &'static str,
    /// Why, in a sentence or two.
    pub why: String,
}

pub(super) fn limits_of(fit: &Fit, history: &History, settings: &FitSettings) -> Vec<Unidentified> {
    let (mut found, model) = (Vec::new(), &fit.model);
    let mut add = |applies: bool, what, why: String| {
        found.extend(applies.then_some(Unidentified { what, why }));
    };
    for (name, posterior, [shape, rate]) in [
        ("gamma_high", fit.gamma_high, GAMMA_HIGH_PRIOR),
        ("gamma_low", fit.gamma_low, GAMMA_LOW_PRIOR),
    ] {
        let why = "Too few links are followed from one step to the next, so its posterior is \
                   largely its prior.";
        add(posterior.sd > WEAK_SHARE * shape.sqrt() / rate, name, why.into());
    }
    let (a, b) = (model.friend_a, model.friend_b);
    let prior_sd = (a * b / (a + b + 1.0)).sqrt() / (a + b);
    let vague = fit.actors.iter().filter(|actor| actor.friendliness.sd > WEAK_SHARE * prior_sd);
    let (vague, actors) = (vague.count(), fit.actors.len());
    let why =
        format!("{vague} of the {actors} actors keep over half the prior's standard deviation.");
    add(vague > 0, "Some actors' friendliness", why);

    let (contexts, is_paper) = (model.contexts, fit.variant == Variant::Paper);
    let is_open = settings.variant.is_none() || settings.choose_contexts && !is_paper;
    let why = format!(
        "The data are too few to hold any out, or too many for other variants, so the variant is `{}` \
         with {contexts} contexts.",
        fit.variant
    );
    let is_implied = settings.known.crossing && is_paper;
    add(is_open && !is_implied && fit.choice.is_none(), "The choice of model", why);
    let made_up_by = if fit.variant == Variant::Varying {
        "more contexts or less activity"
    } else {
        "more contexts"
    };
    let why = format!(
        "Only the chance of a meeting shows, so {made_up_by} would be made up for by friendlier \
         actors. It holds for {contexts} contexts; compare actors with each other."
    );
    add(true, "The scale of friendliness", why);
    let why = "Contexts are known only up to relabelling. They are numbered by size, and keep their \
               number from block to block by their members.";
    add(contexts > 1, "Context labels and preferences", why.into());
    let block = if model.switch_every == 0 { fit.steps } else { model.switch_every.min(fit.steps) };
    let why = format!(
        "Contexts are redrawn after {block} {}, which shows few of their members. Shares of time together mostly \
         repeat who had links.",
        if block == 1 { "step" } else { "steps" }
    );
    let is_brief = (block as f64) < SHORT_BLOCK as f64 * (1.0 - model.stay);
    add(contexts > 1 && is_brief, "Who is in which context", why);
    let why = format!(
        "Births show only gamma_high times epsilon, and epsilon was given as {}. Nor are \
         switch_every, alpha, alpha_peak, friend_a and friend_b estimated.",
        model.epsilon
    );
    add(true, "The fixed parameters", why);
    let why = "Actors are taken to arrive with their first link, which distorts friendliness if they \
               were there before it. If all were there from the start, set arrivals to 0.";
    add(history.arrivals_assumed, "Arrivals", why.into());
    found
}
