//! All that one actor may do with an opportunity.

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};
use ndarray::Array2;

use super::{GroupProcess, Simulator};
use crate::effects::Function;
use crate::model::{Dependent, Group, Model, ModelError, Options, Theta, check_range};
use crate::state::{Change, State, VariableId};
use crate::terms::{Parameter, TieRule};

/// A parameter counts as no larger than this where its exponential is needed.
const MOST_LOG: f64 = 150.0;

/// An actor's options in one ministep.
#[derive(Clone, Debug)]
pub struct Choices {
    /// The changes that are open, and last [`Change::None`].
    pub changes: Vec<Change>,
    /// The probability of each. In an undirected network it includes the tie rule.
    pub probabilities: Vec<f64>,
    /// The variable's evaluation, endowment and creation effects.
    pub effects: Vec<Parameter>,
    /// What each change (row) does to the actor's statistic of each effect (column).
    pub statistics: Array2<f64>,
}

impl Choices {
    pub(crate) fn new(
        model: &Model,
        theta: &Theta,
        state: &State,
        id: VariableId,
        actor: usize,
    ) -> Result<Self, ModelError> {
        let period = model.checked_period(state.period).ok();
        let period = period.filter(|own| Arc::ptr_eq(&state.variables, &own.start.variables));
        period.ok_or(ModelError::OtherState)?;
        let variable = model.dependent(id)?;
        check_range("actor", actor, 0..model.group_of(state.period).data.actors)?;
        if state.absent.contains(&actor) {
            return Err(ModelError::AbsentActor(actor));
        }
        let theta = model.arrange_group(theta, model.group_index(state.period))?;
        let decisions = Decisions::new(model, &theta, state, variable);
        let decision = decisions.of(actor, &mut decisions.simulator());
        let weights = DVector::from_row_slice(&theta[variable.effect_parameters()]);
        let effects = model.parameters()[variable.effect_parameters()].to_vec();
        let statistic = |(row, k)| decision.statistic(row, k);
        Ok(Self {
            changes: decision.changes().collect(),
            probabilities: decision.weigh(&weights).probabilities(),
            statistics: Array2::from_shape_fn((decision.open.len() + 1, effects.len()), statistic),
            effects,
        })
    }
}

/// The decisions that actors face about one variable in one state.
pub(crate) struct Decisions<'m> {
    group: &'m Group,
    variable: &'m Dependent,
    /// Without the ties of those who are absent, which the start of a period still has.
    pub state: State,
    /// For the rules under which ego's own change statistics do not settle the probabilities.
    process: Option<GroupProcess<'m>>,
}

/// One actor's options, apart from the weights of the effects.
pub(crate) struct Decision {
    pub own: Options,
    /// The places of those that are open.
    pub open: Vec<usize>,
    /// For each option in a network, whether it creates a tie.
    creates: Option<Vec<bool>>,
    rule: Rule,
}

enum Rule {
    /// Ego's choice is carried out.
    Choice,
    Pair {
        rule: TieRule,
        offset: f64,
        /// What toggling each tie does to its alter's statistics.
        alters: DMatrix<f64>,
        /// The probability of meeting each alter.
        meetings: Vec<f64>,
    },
    /// The probability of each option in a settings model, at the values that it was made with.
    Settings(Vec<f64>),
}

impl<'m> Decisions<'m> {
    /// `theta` must have been checked, and `state` must be one of the model's.
    pub fn new(model: &'m Model, theta: &[f64], state: &State, variable: &'m Dependent) -> Self {
        let (group, mut present) = (model.group_of(state.period), state.clone());
        present.take_absences(state);
        let has_rule = variable.tie_rule.is_some_and(|rule| rule != TieRule::Forcing);
        let process = (has_rule || variable.rules.settings)
            .then(|| GroupProcess::new(model, group, theta.into()));
        Self { group, variable, state: present, process }
    }

    /// What a thread needs for [`of`](Self::of).
    pub fn simulator(&self) -> Option<Simulator<'_>> {
        let mut simulator = Simulator::new(self.process.as_ref()?, false);
        simulator.start_at(&self.state);
        Some(simulator)
    }

    pub fn of(&self, actor: usize, simulator: &mut Option<Simulator>) -> Decision {
        let (state, id) = (&self.state, self.variable.id);
        let period = self.group.period(state.period);
        let own = Options::new(self.group, id, period, state, actor);
        let open: Vec<_> = (0..own.is_open.len()).filter(|&k| own.is_open[k]).collect();
        let VariableId::Network(x) = id else {
            return Decision { own, open, creates: None, rule: Rule::Choice };
        };
        let (ego, mut creates) = (state.ego(x, actor), vec![true; own.is_open.len()]);
        ego.outgoing().iter().for_each(|alter| creates[alter] = false);
        let choosers =
            simulator.as_mut().map(|own| (&mut own.settings[x], &mut own.pairs[x], &own.clock));
        let rule = match choosers {
            Some((Some(chooser), ..)) => {
                Rule::Settings(chooser.toggles(&ego, &period.networks[x].restrictions))
            }
            Some((_, Some(pair), clock)) => {
                let mut alters = DMatrix::zeros(own.changes.nrows(), own.changes.ncols());
                let mut meetings = vec![0.0; creates.len()];
                for &alter in &open {
                    pair.weigh(&ego, alter);
                    alters.row_mut(alter).copy_from_slice(&pair.changes[1]);
                    meetings[alter] = clock.share(x, alter);
                }
                Rule::Pair { rule: pair.rule, offset: self.variable.rules.offset, alters, meetings }
            }
            _ => Rule::Choice,
        };
        Decision { own, open, creates: Some(creates), rule }
    }
}

impl Decision {
    /// The changes that are open, and last that of nothing.
    pub fn changes(&self) -> impl Iterator<Item = Change> {
        let change = |&place: &usize| match self.creates {
            Some(_) => Change::Toggle(place),
            None => [Change::Down, Change::Up][place],
        };
        self.open.iter().map(change).chain([Change::None])
    }

    /// What one of the [`changes`](Self::changes) does to ego's statistic of an effect.
    pub fn statistic(&self, change: usize, effect: usize) -> f64 {
        self.open.get(change).map_or(0.0, |&place| self.own.changes[(place, effect)] + 0.0)
    }

    pub fn creates(&self, option: usize) -> bool {
        self.creates.as_ref().is_some_and(|creates| creates[option])
    }

    /// The decision at these weights of its effects.
    pub fn weigh(&self, theta: &DVector<f64>) -> Weighed<'_> {
        let gains = &self.own.changes * theta;
        let yes = |gain: f64| (1.0 + (-gain).exp()).recip();
        let (own, other) = match &self.rule {
            Rule::Choice => (self.own.probabilities(&gains), None),
            Rule::Settings(toggles) => (DVector::from_row_slice(toggles), None),
            &Rule::Pair { rule, offset, ref alters, .. } => {
                let other = alters * theta;
                match rule {
                    TieRule::Forcing | TieRule::Confirmation => {
                        (self.own.probabilities(&gains), Some(other.add_scalar(offset).map(yes)))
                    }
                    TieRule::PairwiseForcing => (gains.add_scalar(offset).map(yes), None),
                    TieRule::PairwiseJoint => ((gains + other).add_scalar(offset).map(yes), None),
                    TieRule::PairwiseAgreement => (gains.map(yes), Some(other.map(yes))),
                }
            }
        };
        let mut totals = [0.0; 2];
        self.open.iter().for_each(|&j| totals[usize::from(self.creates(j))] += own[j]);
        Weighed { decision: self, own, other, totals }
    }
}

/// A [`Decision`] at some weights.
pub(crate) struct Weighed<'d> {
    decision: &'d Decision,
    /// The probability that ego chooses each option or, where actors meet, is for it.
    own: DVector<f64>,
    /// The probability that the alter is for it, if it is asked apart.
    other: Option<DVector<f64>>,
    /// The sums of `own` over the options that dissolve a tie, and over those that create one.
    totals: [f64; 2],
}

/// A probability whose odds are multiplied by `factor`.
fn tilted(p: f64, factor: f64) -> f64 {
    p * factor / (1.0 - p + p * factor)
}

impl Weighed<'_> {
    /// The probability that an option is carried out, from those of the two answers.
    #[inline]
    fn outcome(&self, option: usize, own: f64, other: f64) -> f64 {
        let Rule::Pair { rule, meetings, .. } = &self.decision.rule else { return own };
        match (rule, self.decision.creates(option)) {
            (TieRule::Confirmation, true) => own * other,
            (TieRule::Forcing | TieRule::Confirmation, _) => own,
            (TieRule::PairwiseAgreement, true) => meetings[option] * own * other,
            (TieRule::PairwiseAgreement, false) => meetings[option] * (own + other - own * other),
            _ => meetings[option] * own,
        }
    }

    fn other(&self, option: usize) -> f64 {
        self.other.as_ref().map_or(1.0, |other| other[option])
    }

    /// The probability of each of the decision's [`changes`](Decision::changes).
    pub fn probabilities(&self) -> Vec<f64> {
        let toggles = self.decision.open.iter();
        let mut all: Vec<_> =
            toggles.map(|&j| self.outcome(j, self.own[j], self.other(j))).collect();
        all.push(match self.decision.rule {
            Rule::Choice => self.own[self.own.len() - 1],
            _ => (1.0 - all.iter().sum::<f64>()).max(0.0),
        });
        all
    }

    /// The sum over alters of what one more unit of an effect adds to the probability of the tie
    /// after the ministep, and the number of alters whose ties the effect's function weighs.
    ///
    /// An effect of ego rises for all of ego's ties at once. Any other rises for one tie at a time,
    /// in the eyes of both its actors.
    pub fn raised(&self, theta: f64, function: Function, is_of_ego: bool) -> [f64; 2] {
        let applies = [function != Function::Creation, function != Function::Endowment];
        let weight = theta.clamp(-MOST_LOG, MOST_LOG).exp();
        let factors = [0, 1].map(|k| if applies[k] { [weight.recip(), weight][k] } else { 1.0 });
        let rule = if let Rule::Pair { rule, .. } = self.decision.rule { Some(rule) } else { None };
        let [dissolving, creating] = self.totals;
        let total = (1.0 - dissolving - creating).max(0.0)
            + dissolving * factors[0]
            + creating * factors[1];
        let [mut sum, mut count] = [0.0; 2];
        for &j in &self.decision.open {
            let kind = usize::from(self.decision.creates(j));
            let (own, other, factor) = (self.own[j], self.other(j), factors[kind]);
            let raised = match (rule, is_of_ego) {
                _ if !applies[kind] => continue,
                (Some(rule), true) if rule.is_pairwise() => [tilted(own, factor), other],
                (_, true) => [own * factor / total, other],
                (None, false) => [tilted(own, factor), other],
                (Some(TieRule::PairwiseJoint), false) => [tilted(own, factor * factor), other],
                (Some(_), false) => [tilted(own, factor), tilted(other, factor)],
            };
            let gain = self.outcome(j, raised[0], raised[1]) - self.outcome(j, own, other);
            sum += [-gain, gain][kind];
            count += 1.0;
        }
        [sum, count]
    }
}
