//! The variant, the number of contexts and the chains' start, by held-out fit.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Cancelled, Run};

use super::held_out::{HeldOut, Scores};
use super::sampler::{Plan, Start};
use super::{FitSettings, size};
use crate::error::Error;
use crate::history::History;
use crate::limits;
use crate::model::{Model, Variant};

/// The simplest candidate is taken that is within this many standard errors of the best.
pub const CHOICE_ERRORS: f64 = 2.0;
/// The sweeps of a trial, for a history that is not large and one that is.
const SWEEPS: [usize; 2] = [80, 30];
/// Those of a trial of the chains' start.
const HELD_SWEEPS: usize = 12;
/// The search widens by this factor on the number of contexts.
const STRIDE: f64 = 1.5;
/// It ends when the next numbers that were tried are within one of its choice, or within this factor.
const CLOSE: f64 = 1.2;
/// It tries no more numbers than this.
const MOST_TRIALS: usize = 14;
/// Below a given number, each that is tried is smaller by this factor.
const DESCENT: f64 = 1.15;

/// A model that was tried on held-out pairs.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Candidate {
    /// Its variant.
    pub variant: Variant,
    /// Its number of contexts.
    pub contexts: usize,
    /// The mean log of how much likelier it makes a held-out birth than chance does.
    pub score: f64,
    /// The standard error of the difference from the chosen model's score.
    pub se: f64,
    /// Whether it is the model that was fitted.
    pub chosen: bool,
}

/// How the model was chosen.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Choice {
    /// The births that were held out.
    pub births: usize,
    /// Whether the variant was chosen, and not given.
    pub of_variant: bool,
    /// The same for the number of contexts.
    pub of_contexts: bool,
    /// The number that was given, if fewer were fitted because they predict better.
    pub given_contexts: Option<usize>,
    /// The models that were tried.
    pub candidates: Vec<Candidate>,
    /// The score of the chosen one.
    pub score: f64,
    /// That of Louvain's groups, as contexts that never change.
    pub louvain_score: f64,
    /// The standard error of the difference.
    pub louvain_se: f64,
}

struct Search<'a> {
    held_out: HeldOut<'a>,
    /// Those of a trial.
    sweeps: usize,
    tried: Vec<(Plan, Scores)>,
    run: &'a Run<'a>,
}

impl Scores {
    fn is_near(&self, best: &Self) -> bool {
        best.total() - self.total() <= CHOICE_ERRORS * self.error(best)
    }
}

impl Search<'_> {
    fn scores(&mut self, plan: Plan) -> Result<Scores, Cancelled> {
        if let Some((_, scores)) = self.tried.iter().find(|trial| trial.0 == plan) {
            return Ok(scores.clone());
        }
        let sweeps =
            if matches!(plan.start, Start::HeldWindows(_)) { HELD_SWEEPS } else { self.sweeps };
        let scores = self.held_out.score(&plan, sweeps, self.run)?;
        self.tried.push((plan, scores.clone()));
        Ok(scores)
    }

    /// The places of the first plan that is about as good as the best, and of the best.
    fn simplest(&mut self, plans: impl Iterator<Item = Plan>) -> Result<[usize; 2], Cancelled> {
        let all: Vec<_> = plans.map(|plan| self.scores(plan)).collect::<Result<_, _>>()?;
        let best = (0..all.len()).max_by(|&a, &b| all[a].total().total_cmp(&all[b].total()));
        let best = best.unwrap_or(0);
        Ok([all.iter().position(|own| own.is_near(&all[best])).unwrap_or(best), best])
    }

    /// Groups that change a lot are lost in the graph of all steps, so the start may take shorter windows.
    fn start(&mut self, history: &History, plan: Plan) -> Result<Start, Cancelled> {
        let links: usize = history.links.iter().map(Vec::len).sum();
        let most = history.blocks(&plan.model).min(links / history.ids.len());
        let double = |&windows: &usize| (windows < most).then_some(most.min(2 * windows));
        let windows: Vec<_> = std::iter::successors(Some(1), double).collect();
        let plans = windows.iter().map(|&count| Plan { start: Start::HeldWindows(count), ..plan });
        Ok(Start::Windows(if most > 1 { windows[self.simplest(plans)?[0]] } else { 1 }))
    }

    /// Widens the search until it has the choice inside it, and then halves the gaps beside that.
    fn contexts(&mut self, plan: Plan, most: usize) -> Result<usize, Cancelled> {
        let mut counts = vec![plan.model.contexts];
        loop {
            let with = |&contexts: &usize| Plan { model: Model { contexts, ..plan.model }, ..plan };
            let [place, best] = self.simplest(counts.iter().map(with))?;
            let (own, largest) = (counts[place], counts[counts.len() - 1]);
            let between = |first: usize| {
                let (low, high) = (counts[first], *counts.get(first + 1)?);
                (high as f64 > CLOSE * low as f64).then_some(low.midpoint(high))
            };
            let next = [
                (counts[best] == largest)
                    .then(|| most.min((largest as f64 * STRIDE).ceil() as usize)),
                (place == 0).then(|| ((own as f64 / STRIDE) as usize).max(1)),
                place.checked_sub(1).and_then(between),
                between(place),
            ];
            match next.into_iter().flatten().find(|count| !counts.contains(count)) {
                Some(count) if counts.len() < MOST_TRIALS => counts.push(count),
                _ => return Ok(own),
            }
            counts.sort_unstable();
        }
    }

    /// The best number of contexts up to the plan's. A spare one is not left empty by the sampler:
    /// it splits a group along a few pairs who meet often, which hidden pairs do not bear out.
    fn occupied(&mut self, plan: Plan) -> Result<usize, Cancelled> {
        let (mut count, mut best) = (plan.model.contexts, self.scores(plan)?);
        let fewer = |&count: &usize| Some((count as f64 / DESCENT) as usize).filter(|&own| own > 1);
        for contexts in std::iter::successors(fewer(&count), fewer).take(MOST_TRIALS) {
            let own = self.scores(Plan { model: Model { contexts, ..plan.model }, ..plan })?;
            if own.total() > best.total() {
                (count, best) = (contexts, own);
            } else if !own.is_near(&best) {
                break;
            }
        }
        Ok(count)
    }
}

/// The variants that the settings and limits allow, the simplest first.
fn variants(
    history: &History,
    model: &Model,
    settings: &FitSettings,
) -> Result<Vec<Variant>, Error> {
    let all = [Variant::Paper, Variant::Crossing, Variant::Varying];
    let (mut allowed, mut refusal) = (Vec::new(), None);
    for variant in settings.variant.as_ref().map_or(&all[..], std::slice::from_ref) {
        let check = variant.check_held(model, settings.known);
        match check.and_then(|()| size::check(history, model, *variant)) {
            Ok(()) => allowed.push(*variant),
            // A limit says more than that another variant does not fit the settings.
            Err(Error::OutOfRange { .. }) if matches!(refusal, Some(Error::TooMuchData { .. })) => {
            }
            Err(error) => refusal = Some(error),
        }
    }
    refusal.filter(|_| allowed.is_empty()).map_or(Ok(allowed), Err)
}

/// What to fit, and why if anything was tried. The search for contexts begins at Louvain's `groups`.
pub(super) fn choose(
    history: &History,
    model: &Model,
    settings: &FitSettings,
    groups: usize,
    run: &Run,
) -> Result<(Plan, Option<Choice>), Error> {
    let variants = variants(history, model, settings)?;
    let mut plan = Plan {
        variant: variants[0],
        model: *model,
        known: settings.known,
        start: Start::Windows(1),
    };
    let held_out = (variants != [Variant::Paper]).then(|| HeldOut::new(history, run.seed));
    let Some(held_out) = held_out.flatten() else { return Ok((plan, None)) };
    let sweeps = SWEEPS[usize::from(size::is_large(history))].min(settings.max_sweeps);
    let mut search = Search { held_out, sweeps, tried: Vec::new(), run };

    plan.variant = variants[variants.len() - 1];
    let most = (limits::CONTEXT_SUMS / history.segments(model).count()).min(history.ids.len() / 2);
    if settings.choose_contexts {
        plan.model.contexts = groups.max(2).min(most);
    }
    plan.start = search.start(history, plan)?;
    if settings.choose_contexts {
        plan.model.contexts = search.contexts(plan, most)?;
    }
    // The paper's model keeps a given number, which sets the scale of its friendliness.
    let paper = Plan { variant: Variant::Paper, ..plan };
    if !settings.choose_contexts && settings.variant.is_none() {
        plan.model.contexts = search.occupied(plan)?;
    }
    let of_variant = |variant| match variant {
        Variant::Paper => size::allows_trial(history, &paper.model).then_some(paper),
        _ => Some(Plan { variant, ..plan }),
    };
    let plans: Vec<_> = variants.into_iter().filter_map(of_variant).collect();
    let plan = plans[search.simplest(plans.iter().copied())?[0]];

    let own = search.scores(plan)?;
    let variant = plan.variant.max(Variant::Crossing);
    let louvain = search.scores(Plan { variant, start: Start::Baseline, ..plan })?;
    let births = search.held_out.births();
    let candidate = |(tried, scores): &(Plan, Scores)| Candidate {
        variant: tried.variant,
        contexts: tried.model.contexts,
        score: scores.total() / births as f64,
        se: scores.error(&own) / births as f64,
        chosen: *tried == plan,
    };
    let tried = search.tried.iter().filter(|trial| trial.0.start == plan.start);
    let mut candidates: Vec<_> = tried.map(candidate).collect();
    candidates.sort_by_key(|candidate| (candidate.variant, candidate.contexts));
    let choice = Choice {
        births,
        of_variant: settings.variant.is_none(),
        of_contexts: settings.choose_contexts,
        given_contexts: Some(paper.model.contexts).filter(|&given| given > plan.model.contexts),
        candidates,
        score: own.total() / births as f64,
        louvain_score: louvain.total() / births as f64,
        louvain_se: louvain.error(&own) / births as f64,
    };
    Ok((plan, Some(choice)))
}
