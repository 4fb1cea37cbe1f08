//! How far from an actor a change can be, and still alter its choices or its rate.

use crate::effects::Definition;
use crate::effects::count::Count;
use crate::effects::part::{Form, Part};
use crate::effects::rate::Reads;
use crate::model::{Group, Model};
use crate::terms::{Effect, Parameter};

/// Of a network, the ties of all nodes within this many ties of the actor are read; of a behaviour,
/// their scores. Both actors of a tie rule's decision count as the actor.
pub(super) type Radius = Option<usize>;
pub(super) const EVERYONE: usize = usize::MAX;

/// What one variable's choices, or its rates, read.
#[derive(Clone)]
pub(super) struct Reach {
    /// Of each dependent variable.
    pub of: Vec<Radius>,
    /// The most of any network, and of any behaviour.
    pub ties: Radius,
    pub scores: Radius,
    /// Whether it reads no ties but those that the actor sends, and no scores but its friends'.
    pub is_outward: bool,
}

impl Reach {
    fn none(model: &Model) -> Self {
        Self { of: vec![None; model.variables.len()], ties: None, scores: None, is_outward: true }
    }

    /// An actor's ties in one network.
    pub fn own_ties(model: &Model, network: usize) -> Self {
        let mut reach = Self::none(model);
        reach.widen(model, network, Some(0));
        Self { is_outward: false, ..reach }
    }

    fn widen(&mut self, model: &Model, variable: usize, radius: Radius) {
        let of_kind =
            if variable < model.network_count() { &mut self.ties } else { &mut self.scores };
        (*of_kind, self.of[variable]) = (radius.max(*of_kind), radius.max(self.of[variable]));
    }

    /// An effect reads the variable that it explains, and those in its brackets.
    fn add(&mut self, model: &Model, own: usize, effect: &Effect, [ties, scores]: [Radius; 2]) {
        let is_outward = |own: &Definition| {
            own.is_outward || own.radius == Some(0) && !own.arguments.iter().any(|a| a.is_network())
        };
        self.is_outward &= effect.definitions().all(is_outward);
        for v in (0..self.of.len()).filter(|&v| v == own || names(model, effect, v)) {
            self.widen(model, v, if v < model.network_count() { ties } else { scores });
        }
    }

    pub fn of_choices(model: &Model, group: &Group, v: usize) -> Self {
        let (variable, mut reach) = (&model.variables[v], Self::none(model));
        reach.widen(model, v, Some(0));
        let effects = model.parameters()[variable.effect_parameters()].iter();
        let effects = effects.filter_map(Parameter::effect);
        if variable.id.behavior().is_some() {
            for effect in effects {
                let has_network = (0..model.network_count()).any(|x| names(model, effect, x));
                let ties = declared(effect);
                let scores = if ties == 0 { usize::from(has_network) } else { EVERYONE };
                reach.add(model, v, effect, [Some(ties), Some(scores)]);
            }
            return reach;
        }
        // An actor who chooses weighs all alters, and one who meets only the other.
        let alters = Some(if variable.is_pairwise() { 0 } else { EVERYONE });
        for (effect, built) in effects.zip(&group.network_effects[v]) {
            let ties = built.parts.iter().map(|part| match part {
                _ if part.is_fixed() => None,
                Part::EgoOutdegree(_) | Part::Scores(..) => None,
                Part::AlterDegree(..) => alters,
                Part::Features(part) if !part.features.is_empty() => Some(EVERYONE),
                Part::Local(walk)
                    if let Form::Tally(tally) | Form::Moderated(tally, _) = &walk.form =>
                {
                    Some(Some(radius(&tally.count)).filter(|&own| own <= 1).unwrap_or(EVERYONE))
                }
                _ => Some(declared(effect)),
            });
            let are_scores = built.parts.iter().all(|part| matches!(part, Part::Scores(..)));
            let scores = if are_scores { alters } else { Some(EVERYONE) };
            reach.add(model, v, effect, [ties.max().flatten(), scores]);
        }
        let restrictions = &group.data.periods[0].networks[v].restrictions;
        reach.widen(model, v, alters.filter(|_| restrictions.limits_alters()));
        restrictions
            .exclusions
            .iter()
            .for_each(|rule| reach.widen(model, rule.networks[1], Some(0)));
        Self { is_outward: false, ..reach }
    }

    pub fn of_rates(model: &Model, group: &Group, v: usize) -> Self {
        let effects = model.parameters()[model.variables[v].rate_effect_parameters()].iter();
        let mut reach = Self::none(model);
        for (effect, built) in effects.filter_map(Parameter::effect).zip(&group.rate_effects[v]) {
            let radii = match built.reads {
                Reads::Nothing => continue,
                Reads::Own => [0, 0],
                Reads::Alters(_) => [0, 1],
                Reads::AltersTies(..) => [1, 1],
                Reads::Peers(..) => [1, 2],
            };
            reach.add(model, v, effect, radii.map(Some));
        }
        Self { is_outward: reach.ties.is_none(), ..reach }
    }

    pub fn reads_anything(&self) -> bool {
        self.ties.or(self.scores).is_some()
    }
}

/// Whether an effect has a dependent variable in its brackets.
pub(super) fn names(model: &Model, effect: &Effect, variable: usize) -> bool {
    effect.factors.iter().any(|term| term.variables.contains(&model.variables[variable].name))
}

/// The radius of the ties that an effect's definitions say they read.
pub(super) fn declared(effect: &Effect) -> usize {
    let of = |definition: &Definition| definition.radius.map_or(EVERYONE, usize::from);
    effect.definitions().map(of).max().unwrap_or(EVERYONE)
}

/// That of the ties which a count reads.
fn radius(count: &Count) -> usize {
    match count {
        Count::Ego | Count::Ties(_) => 0,
        Count::Then(middles, _) => radius(middles).max(distance(middles)),
        Count::Sum(a, _, b) | Count::Where(a, _, b) => radius(a).max(radius(b)),
        Count::Within(a, _) => radius(a),
    }
}

/// The most ties between ego and a node that has a count.
fn distance(count: &Count) -> usize {
    match count {
        Count::Ego => 0,
        Count::Ties(_) => 1,
        Count::Then(middles, _) => distance(middles) + 1,
        Count::Sum(a, _, b) => distance(a).max(distance(b)),
        Count::Where(a, true, b) => distance(a).min(distance(b)),
        Count::Where(a, ..) | Count::Within(a, _) => distance(a),
    }
}
