//! Two actors' decision on their undirected tie: a yes or no of one or both.

use rand::RngExt;
use tieflow_stats::Stream;

use super::plan::Plan;
use crate::effects::neighborhood::Near;
use crate::effects::part::{Form, Part, Walk};
use crate::effects::paths::Paths;
use crate::state::{Ego, State};
use crate::terms::TieRule;

pub(super) struct PairChooser<'p> {
    pub rule: TieRule,
    offset: f64,
    /// The parts of all effects, each with its effect and that one's parameter.
    parts: Vec<(usize, f64, &'p Part)>,
    paths: Paths,
    near: Near,
    /// For ego and for the alter, what toggling the tie does to each effect's statistic.
    pub changes: [Vec<f64>; 2],
    /// The probability of the toggle.
    pub probability: f64,
    /// For a refusal and for a toggle, the derivative of its log probability to each side's gain.
    slopes: [[f64; 2]; 2],
}

/// The probabilities of a no and of a yes to something with this gain.
fn answers(gain: f64) -> [f64; 2] {
    let odds = (-gain.abs()).exp();
    let (likelier, other) = (1.0 / (1.0 + odds), odds / (1.0 + odds));
    // Adding keeps this from becoming a branch, which could not be predicted.
    let [against, towards] = [gain < 0.0, gain >= 0.0].map(|holds| f64::from(u8::from(holds)));
    [against * likelier + towards * other, against * other + towards * likelier]
}

impl<'p> PairChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, rule: TieRule, offset: f64, state: &State) -> Self {
        let zeros = vec![0.0; plan.effects.len()];
        let walks = plan.effects.iter().flat_map(|effect| &effect.parts).filter_map(Part::walk);
        let effects = plan.effects.iter().zip(&plan.theta).enumerate();
        let parts = effects
            .flat_map(|(k, (own, &theta))| own.parts.iter().map(move |part| (k, theta, part)));
        Self {
            parts: parts.collect(),
            rule,
            offset,
            paths: Paths::new(walks.flat_map(|walk| walk.routes.iter().copied()), state),
            near: Near::default(),
            changes: [zeros.clone(), zeros],
            probability: 0.0,
            slopes: [[0.0; 2]; 2],
        }
    }

    /// What toggling the tie to `other` adds to the objective function of `judge`.
    fn gain(&mut self, side: usize, judge: &Ego, other: usize) -> f64 {
        let exists = judge.names(other);
        let sign = if exists { -1.0 } else { 1.0 };
        let degree = (judge.outgoing().len() - usize::from(exists)) as u32 as f64;
        self.paths.count_from(judge);
        let (changes, mut gain, mut last) = (&mut self.changes[side][..], 0.0, (usize::MAX, 0.0));
        for &(effect, theta, part) in &self.parts {
            let value = match part {
                Part::EgoOutdegree(f) => f(degree),
                Part::Local(Walk { form: Form::Tally(tally), .. }) => tally.at(judge, other),
                Part::Local(walk) => {
                    self.near.clear();
                    (walk.run)(judge, &self.paths, &mut self.near);
                    self.near.sum_for(other)
                }
                _ => part.value(judge, other),
            };
            last = (effect, sign * value + if last.0 == effect { last.1 } else { 0.0 });
            changes[effect] = last.1;
            gain += theta * value;
        }
        sign * gain
    }

    /// Weighs the tie between ego and an alter. Under confirmation, ego has proposed it.
    pub fn weigh(&mut self, ego: &Ego, alter: usize) {
        let asked = match self.rule {
            TieRule::Forcing | TieRule::PairwiseForcing => [true, false],
            TieRule::Confirmation => [false, true],
            TieRule::PairwiseAgreement | TieRule::PairwiseJoint => [true, true],
        };
        let own = if asked[0] { self.gain(0, ego, alter) } else { 0.0 };
        let other = if asked[1] {
            self.gain(1, &ego.state.ego(ego.network, alter), ego.actor)
        } else {
            0.0
        };
        if self.rule != TieRule::PairwiseAgreement {
            let [no, yes] = answers(own + other + self.offset);
            self.probability = yes;
            self.slopes = [-yes, no].map(|slope| asked.map(|asked| slope * f64::from(asked)));
            return;
        }

        // The tie ends up present only if both want it, whether or not it is present now.
        let sign = if ego.names(alter) { -1.0 } else { 1.0 };
        let [[a_no, a_yes], [b_no, b_yes]] = [own, other].map(|gain| answers(sign * gain));
        let (present, absent) = (a_yes * b_yes, a_no + a_yes * b_no);
        let if_present = [sign * a_no, sign * b_no];
        let if_absent = if_present.map(|slope| -slope * present / absent.max(f64::MIN_POSITIVE));
        (self.probability, self.slopes) = match ego.names(alter) {
            true => (absent, [if_present, if_absent]),
            false => (present, [if_absent, if_present]),
        };
    }

    /// Whether the tie is toggled.
    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> bool {
        stream.random::<f64>() < self.probability
    }

    /// Adds the scores of a decision.
    pub fn score(&self, toggled: bool, scores: &mut [f64]) {
        let [own, other] = self.slopes[usize::from(toggled)];
        for ((score, a), b) in scores.iter_mut().zip(&self.changes[0]).zip(&self.changes[1]) {
            *score += own * a + other * b;
        }
    }
}
