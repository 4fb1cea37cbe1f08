//! The rate function: when the next opportunity for change comes, and whose it is.

use rand::RngExt;
use rand_distr::Exp1;
use tieflow_stats::Stream;

use super::intensity::Intensity;
use crate::model::{Dependent, Group, Model};
use crate::state::{State, VariableId, set_member};

/// One variable's opportunities in a period.
///
/// Under a pairwise rule each ordered pair gets them at the product of its actors' rates. The two
/// are drawn independently, and an actor who draws itself does nothing.
struct Source<'p> {
    id: VariableId,
    /// The basic rate.
    rate: f64,
    pairwise: bool,
    active: &'p [usize],
    /// Those of them who are not absent.
    present: Vec<usize>,
    /// None if all of these have the basic rate.
    intensity: Option<Intensity<'p>>,
    /// The total rate of this variable, and that with those before it.
    total: f64,
    cumulative: f64,
    /// One over `total`.
    mean_wait: f64,
    /// The scores of the log basic rate and of each rate effect, whose waiting times are counted
    /// up to the clock's `flushed`.
    scores: Vec<f64>,
    /// For counting its opportunities among some; zero between uses.
    tally: u32,
}

impl Source<'_> {
    fn weight(&self) -> f64 {
        self.intensity.as_ref().map_or(self.present.len() as f64, Intensity::total)
    }

    /// The rate of an active actor, as a multiple of the basic one.
    #[inline]
    fn weight_of(&self, actor: usize) -> f64 {
        let is_present = || {
            self.present.len() == self.active.len() || self.present.binary_search(&actor).is_ok()
        };
        self.intensity.as_ref().map_or_else(|| f64::from(is_present()), |own| own.weight(actor))
    }

    fn leave_out(&mut self, absent: &[usize]) {
        self.active.clone_into(&mut self.present);
        for place in absent.iter().filter_map(|actor| self.active.binary_search(actor).ok()) {
            self.present[place] = usize::MAX;
        }
        self.present.retain(|&actor| actor != usize::MAX);
    }

    /// The actor at a point in `[0, 1]`.
    #[inline(always)]
    fn locate(&self, point: f64) -> usize {
        match &self.intensity {
            Some(intensity) => intensity.locate(point),
            None => {
                let place = (point * self.present.len() as f64) as u32 as usize;
                self.present
                    .get(place.min(self.present.len().wrapping_sub(1)))
                    .map_or(0, |&own| own)
            }
        }
    }

    #[inline]
    fn count(&mut self, actor: usize, times: f64) {
        self.scores[0] += times;
        if let Some(intensity) = &self.intensity {
            self.scores[1..]
                .iter_mut()
                .zip(intensity.values(actor))
                .for_each(|(s, value)| *s += times * value);
        }
    }

    /// Takes the expected counts of a time without change in the rates off the scores.
    fn wait(&mut self, time: f64) {
        let expected = time * self.total * if self.pairwise { 2.0 } else { 1.0 };
        self.scores[0] -= expected;
        if let Some(intensity) = self.intensity.as_ref().filter(|_| expected > 0.0) {
            let scores = self.scores[1..].iter_mut().zip(intensity.weighted_values());
            scores.for_each(|(score, sum)| *score -= expected * (sum / intensity.total()));
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Opportunity {
    time: f64,
    /// Its place among all dependent variables.
    pub variable: usize,
    pub actor: usize,
}

/// An actor's opportunity to change a variable.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    /// Its place among all dependent variables.
    pub variable: usize,
    pub actor: usize,
}

pub(super) struct Clock<'p> {
    sources: Vec<Source<'p>>,
    /// The total rates up to each but the last, and then infinities. They are compared four at a time.
    bounds: Vec<[f64; 4]>,
    pub total: f64,
    pub time: f64,
    flushed: f64,
    /// The period, if the rates are those that it starts with, and need nothing but covariates.
    settled_for: Option<usize>,
    /// Whether a ministep can change any rate.
    pub varies: bool,
    /// Drawn one ministep ahead, so that the processor need not wait for it. A change in the rates
    /// may simply discard it, as waiting times have no memory.
    upcoming: Option<Opportunity>,
}

impl<'p> Clock<'p> {
    pub fn new(model: &'p Model, group: &'p Group, theta: &'p [f64]) -> Self {
        let source = |(variable, effects): (&Dependent, &'p Vec<_>)| Source {
            id: variable.id,
            rate: 0.0,
            pairwise: variable.is_pairwise(),
            active: &[],
            present: Vec::new(),
            intensity: (!effects.is_empty()).then(|| {
                Intensity::new(
                    effects,
                    &theta[variable.rate_effect_parameters()],
                    group.data.actors,
                )
            }),
            total: 0.0,
            cumulative: 0.0,
            mean_wait: 0.0,
            scores: vec![0.0; 1 + effects.len()],
            tally: 0,
        };
        let sources: Vec<_> = model.variables.iter().zip(&group.rate_effects).map(source).collect();
        let varies =
            sources.iter().flat_map(|source| &source.intensity).any(|intensity| intensity.varies);
        let bounds = vec![[f64::INFINITY; 4]; (sources.len() - 1).div_ceil(4)];
        Self {
            sources,
            bounds,
            total: 0.0,
            time: 0.0,
            flushed: 0.0,
            settled_for: None,
            varies,
            upcoming: None,
        }
    }

    /// Starts the period that `state` is in.
    pub fn reset(&mut self, model: &'p Model, theta: &[f64], state: &State) {
        (self.time, self.flushed, self.upcoming) = (0.0, 0.0, None);
        self.sources.iter_mut().for_each(|source| source.scores.fill(0.0));
        let settled_for = (!self.varies && state.absent.is_empty()).then_some(state.period);
        if settled_for.is_some() && settled_for == self.settled_for {
            return;
        }
        for (v, (source, variable)) in self.sources.iter_mut().zip(&model.variables).enumerate() {
            let rate = variable.total_rate(theta, state.period);
            source.rate = if variable.is_continuous() { 0.0 } else { rate };
            source.active = model.active(v, state.period);
        }
        self.refresh_all(model, state);
        self.settled_for = settled_for;
    }

    /// Follows any change of state.
    pub fn refresh_all(&mut self, model: &Model, state: &State) {
        self.flush();
        for (source, variable) in self.sources.iter_mut().zip(&model.variables) {
            source.leave_out(&state.absent);
            if let Some(intensity) = &mut source.intensity {
                let limit = model.rate_limit(variable.rate_parameter(state.period));
                intensity.reset(
                    state,
                    &source.present,
                    (limit.unwrap_or(0.0) / source.rate).min(1e30),
                );
            }
        }
        self.add_up();
    }

    /// Follows an actor who joins or leaves.
    pub fn set_present(&mut self, actor: usize, is_present: bool) {
        self.flush();
        for source in self.sources.iter_mut().filter(|own| own.active.binary_search(&actor).is_ok())
        {
            set_member(&mut source.present, actor, is_present);
            source.intensity.iter_mut().for_each(|own| own.set_open(actor, is_present));
        }
        self.add_up();
    }

    /// Follows a change of the tie from an actor to an alter or, without one, of the actor's score.
    pub fn refresh(&mut self, state: &State, actor: usize, alter: Option<usize>) {
        self.flush();
        let intensities = self.sources.iter_mut().flat_map(|source| &mut source.intensity);
        for intensity in intensities.filter(|intensity| intensity.varies) {
            intensity.follow(state, actor, alter);
        }
        self.add_up();
    }

    fn flush(&mut self) {
        let waited = self.time - std::mem::replace(&mut self.flushed, self.time);
        self.sources.iter_mut().for_each(|source| source.wait(waited));
    }

    fn add_up(&mut self) {
        (self.total, self.upcoming, self.settled_for) = (0.0, None, None);
        for source in &mut self.sources {
            let total = source.rate * source.weight();
            source.total = if source.pairwise { total * total } else { total };
            self.total += source.total;
            (source.cumulative, source.mean_wait) = (self.total, source.total.recip());
        }
        let bounds = self.bounds.as_flattened_mut().iter_mut().take(self.sources.len() - 1);
        bounds.zip(&self.sources).for_each(|(bound, source)| *bound = source.cumulative);
    }

    /// Moves to the next opportunity. If none comes before `end`, moves there instead.
    #[inline(always)]
    pub fn advance(&mut self, end: f64, stream: &mut Stream) -> Option<Opportunity> {
        let opportunity = match self.upcoming {
            Some(drawn) => drawn,
            None => self.draw(stream),
        };
        if opportunity.time < end {
            self.time = opportunity.time;
            self.sources[opportunity.variable].count(opportunity.actor, 1.0);
            self.upcoming = Some(self.draw(stream));
            return Some(opportunity);
        }
        (self.time, self.upcoming) = (end, Some(opportunity));
        None
    }

    /// The variable with this place among all dependent ones.
    #[inline(always)]
    pub fn id(&self, variable: usize) -> VariableId {
        self.sources[variable].id
    }

    /// Who acts next, if that is drawn and the rates stay as they are.
    #[inline(always)]
    pub fn next_actor(&self) -> Option<usize> {
        Some(self.upcoming.as_ref()?.actor)
    }

    #[inline(always)]
    fn draw(&self, stream: &mut Stream) -> Opportunity {
        let time = self.time + stream.sample::<f64, _>(Exp1) / self.total;
        let Turn { variable, actor } = self.locate(stream.random());
        Opportunity { time, variable, actor }
    }

    /// The variable and the actor that a uniform number in `[0, 1)` gives.
    #[inline(always)]
    pub fn locate(&self, uniform: f64) -> Turn {
        if let [only] = &self.sources[..] {
            return Turn { variable: 0, actor: only.locate(1.0 - uniform) };
        }
        let point = uniform * self.total;
        let passed = |bounds: &[f64; 4]| bounds.iter().filter(|&&bound| bound <= point).count();
        let variable = match &self.bounds[..] {
            [only] => passed(only),
            all => all.iter().map(passed).sum(),
        };
        let source = &self.sources[variable];
        // How far the point is from the end of its variable's share is uniform too.
        Turn { variable, actor: source.locate((source.cumulative - point) * source.mean_wait) }
    }

    /// Moves past the opportunities of a [`Stretch`](super::stretch::Stretch).
    pub fn move_to(&mut self, time: f64) {
        (self.time, self.upcoming) = (time, None);
    }

    /// Adds those to the scores.
    #[inline(always)]
    pub fn count_all(&mut self, turns: impl Iterator<Item = Turn> + Clone) {
        match &mut self.sources[..] {
            [only] => only.scores[0] += turns.clone().count() as f64,
            all => {
                turns.clone().for_each(|own| all[own.variable].tally += 1);
                all.iter_mut()
                    .for_each(|own| own.scores[0] += f64::from(std::mem::take(&mut own.tally)));
            }
        }
        for (variable, source) in self.sources.iter_mut().enumerate() {
            let Some(intensity) = &source.intensity else { continue };
            for (effect, score) in source.scores[1..].iter_mut().enumerate() {
                let value = |own: Turn| {
                    f64::from(own.variable == variable) * intensity.values(own.actor)[effect]
                };
                *score += turns.clone().map(value).sum::<f64>();
            }
        }
    }

    /// The rate of an active actor.
    #[inline]
    pub fn rate(&self, variable: usize, actor: usize) -> f64 {
        let source = &self.sources[variable];
        source.rate * source.weight_of(actor)
    }

    /// Adds to the scores an opportunity that was not drawn or, with -1, takes off one that was.
    pub fn count(&mut self, variable: usize, actor: usize, times: f64) {
        self.sources[variable].count(actor, times);
    }

    /// Whom an actor meets under a pairwise rule.
    pub fn draw_partner(&mut self, variable: usize, stream: &mut Stream) -> usize {
        let source = &mut self.sources[variable];
        let partner = source.locate(stream.random());
        source.count(partner, 1.0);
        partner
    }

    /// The probability that [`draw_partner`](Self::draw_partner) gives this actor.
    pub fn share(&self, variable: usize, actor: usize) -> f64 {
        let source = &self.sources[variable];
        let is_active = source.active.binary_search(&actor).is_ok();
        f64::from(is_active) * source.weight_of(actor) / source.weight()
    }

    /// Writes the scores of each variable's basic rate and rate effects, so far.
    pub fn write_scores(&mut self, variables: &[Dependent], scores: &mut [f64]) {
        self.flush();
        for (source, variable) in self.sources.iter().zip(variables) {
            scores[variable.slots.start] =
                if source.rate > 0.0 { source.scores[0] / source.rate } else { 0.0 };
            scores[variable.rate_effect_slots()].copy_from_slice(&source.scores[1..]);
        }
    }
}
