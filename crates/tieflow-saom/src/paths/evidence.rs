//! What the data of a period fix, and what they leave to be drawn.

use super::Observed;
use super::chain::{END, Time};
use super::presence::{Presence, Span, WHOLE, Window, covers};
use crate::data::Period;
use crate::engine::{Action, Outcome};
use crate::model::Model;
use crate::state::{Scale, State};

/// Added to every count of a prior, so that no value is impossible.
const PSEUDOCOUNT: f64 = 0.5;

/// A value that is missing at the end is *free*. One that is missing at the start has a prior: the
/// distribution of the variable's observed values in that wave, independently for each.
///
/// A tie variable or a score is named by a change of it.
pub(super) struct Evidence<'m> {
    pub model: &'m Model,
    pub period: &'m Period,
    pub observed: Observed,
    pub presence: Presence,
    /// The values that are missing at the start, but for those that a joiner would get back later.
    pub unknown: Vec<Action>,
    /// For each network, the prior odds of a tie.
    odds: Vec<f64>,
    behaviors: Vec<Scores>,
}

struct Scores {
    scale: Scale,
    known_at_end: Vec<bool>,
    /// The prior weight of each level.
    prior: Vec<f64>,
}

/// Why a tie variable cannot have a value.
pub(super) enum Conflict {
    /// This actor would have too many ties.
    Degree(usize),
    /// This tie variable of another network would have to change.
    Tie(Action),
}

impl<'m> Evidence<'m> {
    pub fn new(model: &'m Model, number: usize, observed: Observed) -> Self {
        let group = model.group_of(number);
        let (period, wave) = (group.period(number), number - group.periods.start);
        let (mut unknown, mut odds, mut behaviors) = (Vec::new(), Vec::new(), Vec::new());
        let presence = Presence::new(period);
        for (variable, network) in period.networks.iter().enumerate() {
            let (missing, rules) = (&network.unknown_at_start, &network.restrictions);
            let pairs = missing.ties().filter(|&(i, j)| {
                (i < j || !rules.undirected) && !presence.restores(period, variable, [i, j])
            });
            let toggle = |(actor, j)| Action { variable, actor, outcome: Outcome::Toggle(j) };
            unknown.extend(pairs.map(toggle));
            let is_observed = |&(i, j): &(usize, usize)| !rules.fixed.has_tie(i, j);
            let ties = network.known_start.ties().filter(is_observed).count();
            let others =
                missing.pair_count() - missing.tie_count() - rules.fixed.tie_count() - ties;
            let weight = |count| (count >> usize::from(rules.undirected)) as f64 + PSEUDOCOUNT;
            odds.push(weight(ties) / weight(others));
        }
        for z in 0..group.behavior_effects.len() {
            let (variable, column) = (period.networks.len() + z, &group.data.columns[z]);
            let (scale, values) = (column.scale, &period.start.attributes[z].values);
            let mut prior = vec![PSEUDOCOUNT; scale.levels()];
            for (actor, known) in column.known(wave).enumerate() {
                match known {
                    true => prior[scale.level(values[actor])] += 1.0,
                    false => unknown.push(Action { variable, actor, outcome: Outcome::Up }),
                }
            }
            behaviors.push(Scores { scale, known_at_end: column.known(wave + 1).collect(), prior });
        }
        Self { model, period, observed, presence, unknown, odds, behaviors }
    }

    fn behavior(&self, variable: usize) -> &Scores {
        &self.behaviors[variable - self.odds.len()]
    }

    /// A tie variable as 0 or 1, or the level of a score.
    pub fn value(&self, state: &State, change: Action) -> usize {
        if let Some(alter) = change.alter() {
            return state.networks[change.variable].has_tie(change.actor, alter).into();
        }
        let scale = self.behavior(change.variable).scale;
        scale.level(state.attributes[scale.index].values[change.actor])
    }

    /// The changes of one value that lead from one state to another.
    pub fn difference(
        &self,
        states: [&State; 2],
        change: Action,
    ) -> impl Iterator<Item = Action> + use<> {
        let [from, to] = states.map(|state| self.value(state, change));
        let is_inverse = (to > from) != (change.outcome == Outcome::Up);
        std::iter::repeat_n(if is_inverse { change.inverse() } else { change }, from.abs_diff(to))
    }

    /// The windows of a value. A tie ends when either of its nodes leaves.
    #[inline]
    pub fn windows(&self, change: Action) -> impl Iterator<Item = Window> + use<> {
        let alter = change.alter().filter(|_| self.period.has_absences());
        let of_tie =
            |alter| self.presence.of_tie(self.period, change.variable, [change.actor, alter]);
        let whole = alter.is_none().then_some(Window { span: WHOLE, has_start: true });
        whole.into_iter().chain(alter.map(of_tie).unwrap_or_default())
    }

    /// The span of the one that has a time.
    #[inline]
    pub fn window(&self, change: Action, time: Time) -> Span {
        if self.presence.epochs.len() == 1 {
            return WHOLE;
        }
        self.windows(change)
            .map(|own| own.span)
            .find(|&window| covers(window, time))
            .unwrap_or([time; 2])
    }

    /// Whether a value may be anything as a window ends. Nobody sees those who are then absent.
    #[inline]
    pub fn is_free(&self, change: Action, [_, to]: Span) -> bool {
        let is_gone = |actor| !self.presence.has_actor(actor, END);
        let Some(alter) = change.alter() else {
            return !self.behavior(change.variable).known_at_end[change.actor]
                || is_gone(change.actor);
        };
        let network = &self.period.networks[change.variable];
        let is_set_back = self.presence.epochs.len() > 1 && !network.unknown_at_end.is_two_mode();
        to < END
            || network.unknown_at_end.has_tie(change.actor, alter)
            || is_gone(change.actor)
            || (is_set_back || network.restrictions.undirected) && is_gone(alter)
    }

    /// The factor by which adding `rise` to a value at the start multiplies the prior.
    pub fn prior_ratio(&self, start: &State, change: Action, rise: isize) -> f64 {
        if change.alter().is_some() {
            let odds = self.odds[change.variable];
            return match self.conflict(start, change, rise > 0) {
                Some(_) => 0.0,
                None if rise > 0 => odds,
                None => odds.recip(),
            };
        }
        let (prior, level) = (&self.behavior(change.variable).prior, self.value(start, change));
        prior.get(level.wrapping_add_signed(rise)).map_or(0.0, |weight| weight / prior[level])
    }

    /// The prior odds of a tie in a network.
    pub fn odds(&self, network: usize) -> f64 {
        self.odds[network]
    }

    /// What would be wrong with a state if a tie variable had this value.
    pub fn conflict(&self, state: &State, change: Action, value: bool) -> Option<Conflict> {
        let (i, j) = (change.actor, change.alter()?);
        let rules = &self.period.networks[change.variable].restrictions;
        let ties = &state.networks[change.variable];
        [(i, j), (j, i)][..1 + usize::from(rules.undirected)].iter().find_map(|&(actor, alter)| {
            let others = ties.outgoing(actor).len() - usize::from(ties.has_tie(actor, alter));
            if value && others >= rules.max_degree {
                return Some(Conflict::Degree(actor));
            }
            let other = |network: usize| state.networks[network].has_tie(actor, alter);
            let rule = rules
                .exclusions
                .iter()
                .find(|rule| rule.values == [value, other(rule.networks[1])])?;
            let outcome = Outcome::Toggle(alter);
            Some(Conflict::Tie(Action { variable: rule.networks[1], actor, outcome }))
        })
    }
}
