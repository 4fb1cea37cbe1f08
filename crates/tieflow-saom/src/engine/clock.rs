//! The rate function: when the next opportunity for change comes, and whose it is.

use rand::RngExt;
use rand_distr::{Beta, Exp1, Poisson};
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
                self.present.get(place).or(self.present.last()).map_or(0, |&actor| actor)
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

/// The opportunities in a time without change in the rates. Their number is Poisson, and their
/// times do not matter.
#[derive(Clone, Copy, Default)]
pub(super) struct Stretch {
    end: f64,
    count: u64,
    /// Those still to come.
    pub left: u64,
}

pub(super) struct Clock<'p> {
    sources: Vec<Source<'p>>,
    pub total: f64,
    pub time: f64,
    flushed: f64,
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
        };
        let sources: Vec<_> = model.variables.iter().zip(&group.rate_effects).map(source).collect();
        let varies =
            sources.iter().flat_map(|source| &source.intensity).any(|intensity| intensity.varies);
        Self { sources, total: 0.0, time: 0.0, flushed: 0.0, varies, upcoming: None }
    }

    /// Starts the period that `state` is in.
    pub fn reset(&mut self, model: &'p Model, theta: &[f64], state: &State) {
        (self.time, self.flushed) = (0.0, 0.0);
        for (v, (source, variable)) in self.sources.iter_mut().zip(&model.variables).enumerate() {
            let rate = variable.total_rate(theta, state.period);
            source.rate = if variable.is_continuous() { 0.0 } else { rate };
            source.active = model.active(v, state.period);
            source.scores.fill(0.0);
        }
        self.refresh_all(model, state);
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
        (self.total, self.upcoming) = (0.0, None);
        for source in &mut self.sources {
            let total = source.rate * source.weight();
            source.total = if source.pairwise { total * total } else { total };
            self.total += source.total;
            (source.cumulative, source.mean_wait) = (self.total, source.total.recip());
        }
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
        let (variable, actor) = self.draw_actor(stream);
        Opportunity { time, variable, actor }
    }

    /// The variable and the actor of an opportunity.
    #[inline(always)]
    fn draw_actor(&self, stream: &mut Stream) -> (usize, usize) {
        if let [only] = &self.sources[..] {
            return (0, only.locate(1.0 - stream.random::<f64>()));
        }
        let point = stream.random::<f64>() * self.total;
        let mut variable = 0;
        for source in &self.sources[..self.sources.len() - 1] {
            variable += usize::from(source.cumulative <= point);
        }
        let source = &self.sources[variable];
        // How far the point is from the end of its variable's share is uniform too.
        (variable, source.locate((source.cumulative - point) * source.mean_wait))
    }

    /// Draws how many opportunities come before `end`, if the rates stay as they are.
    pub fn stretch(&mut self, end: f64, stream: &mut Stream) -> Stretch {
        let mean = (self.total * (end - self.time)).min(Poisson::<f64>::MAX_LAMBDA);
        let count = Poisson::new(mean).map_or(0, |law| stream.sample(law) as u64);
        self.upcoming = None;
        Stretch { end, count, left: count }
    }

    /// The variable and the actor of a stretch's next opportunity. The time stays at its start.
    #[inline(always)]
    pub fn next_in(&mut self, stretch: &mut Stretch, stream: &mut Stream) -> (usize, usize) {
        let (variable, actor) = self.draw_actor(stream);
        self.sources[variable].count(actor, 1.0);
        stretch.left -= 1;
        (variable, actor)
    }

    /// Moves to the end of a stretch.
    pub fn finish(&mut self, stretch: Stretch) {
        self.time = stretch.end;
    }

    /// Moves to the last opportunity that was taken from a stretch. Given their number, the times
    /// are uniform, so the `k`th has a beta distribution.
    pub fn stop_in(&mut self, Stretch { end, count, left }: Stretch, stream: &mut Stream) {
        let share = Beta::new((count - left) as f64, left as f64 + 1.0);
        self.time += (end - self.time) * share.map_or(0.0, |law| stream.sample(law));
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
