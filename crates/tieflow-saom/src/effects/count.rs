//! Counts of the paths from ego to each node, written as an expression and not as code.
//!
//! The one expression then gives the count of one node, a list of the nodes that have any, and on a
//! small network a row of bytes for all nodes at once.

use std::ops::{Add, RangeInclusive, Sub};
use std::sync::Arc;

use super::neighborhood::Near;
use super::paths::{Route, Side, TieStep};
use crate::state::{Ego, State};

/// A whole number for each node, which is zero for those far from ego.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Count {
    /// One for ego.
    Ego,
    /// One for each node to which a step leads from ego.
    Ties(TieStep),
    /// The nodes with a count from which a step leads to this one.
    Then(Box<Count>, TieStep),
    /// The first plus the second times a sign.
    Sum(Box<Count>, i8, Box<Count>),
    /// The first, but zero unless the second is not zero (if true) or is zero (if false).
    Where(Box<Count>, bool, Box<Count>),
    /// One where the count is in a range of positive numbers.
    Within(Box<Count>, RangeInclusive<i32>),
}

impl From<TieStep> for Count {
    fn from(step: TieStep) -> Self {
        Self::Ties(step)
    }
}

impl From<Route> for Count {
    fn from(Route(first, second): Route) -> Self {
        Self::Ties(first).then(second)
    }
}

impl<C: Into<Count>> Add<C> for Count {
    type Output = Self;

    fn add(self, other: C) -> Self {
        Self::Sum(self.into(), 1, other.into().into())
    }
}

impl<C: Into<Count>> Sub<C> for Count {
    type Output = Self;

    fn sub(self, other: C) -> Self {
        Self::Sum(self.into(), -1, other.into().into())
    }
}

impl Count {
    /// One step further from each node that has a count, whatever its size.
    pub fn then(self, step: TieStep) -> Self {
        Self::Then(self.into(), step)
    }

    /// Only for the nodes at which `other` is not zero.
    pub fn among(self, other: impl Into<Self>) -> Self {
        Self::Where(self.into(), true, other.into().into())
    }

    /// Only for the nodes at which `other` is zero.
    pub fn except(self, other: impl Into<Self>) -> Self {
        Self::Where(self.into(), false, other.into().into())
    }

    pub fn at_least(self, least: i32) -> Self {
        Self::Within(self.into(), least..=i32::MAX)
    }

    pub fn exactly(self, count: i32) -> Self {
        Self::Within(self.into(), count..=count)
    }

    /// The same with each step replaced.
    pub fn map_steps(&self, f: &impl Fn(TieStep) -> TieStep) -> Self {
        let mapped = |count: &Self| Box::new(count.map_steps(f));
        match self {
            Self::Ego => Self::Ego,
            Self::Ties(step) => Self::Ties(f(*step)),
            Self::Then(middles, step) => Self::Then(mapped(middles), f(*step)),
            Self::Sum(a, sign, b) => Self::Sum(mapped(a), *sign, mapped(b)),
            Self::Where(a, among, b) => Self::Where(mapped(a), *among, mapped(b)),
            Self::Within(count, range) => Self::Within(mapped(count), range.clone()),
        }
    }

    /// Whether it may be below zero.
    pub fn is_signed(&self) -> bool {
        match self {
            Self::Sum(a, sign, b) => *sign < 0 || a.is_signed() || b.is_signed(),
            Self::Where(count, ..) => count.is_signed(),
            _ => false,
        }
    }

    /// Whether it is never more than one.
    pub fn is_binary(&self) -> bool {
        match self {
            Self::Ego | Self::Ties(_) | Self::Within(..) => true,
            Self::Where(count, ..) => count.is_binary(),
            Self::Then(..) | Self::Sum(..) => false,
        }
    }

    /// A step that leads to all nodes with a count, if there is one.
    pub fn cover(&self) -> Option<TieStep> {
        match self {
            Self::Ties(step) => Some(*step),
            Self::Where(count, true, other) => count.cover().or_else(|| other.cover()),
            Self::Where(count, ..) | Self::Within(count, _) => count.cover(),
            _ => None,
        }
    }

    /// The middles and the step, if it is one step further from nodes near ego.
    pub fn last_step(&self) -> Option<(&Self, TieStep)> {
        match self {
            Self::Then(middles, step) if middles.cover().is_some() => Some((middles, *step)),
            _ => None,
        }
    }

    /// The counts that it follows from node by node, and that are best listed.
    pub fn lists(&self) -> Vec<&Self> {
        match self {
            _ if self.cover().is_some() => vec![self],
            Self::Sum(a, _, b) | Self::Where(a, _, b) => [a.lists(), b.lists()].concat(),
            Self::Within(count, _) => count.lists(),
            _ => vec![self],
        }
    }

    /// The count of one node.
    pub fn at(&self, ego: &Ego, node: usize) -> i32 {
        let state = ego.state;
        match self {
            Self::Ego => i32::from(node == ego.actor),
            Self::Ties(step) => i32::from(step.leads(state, ego.actor, node)),
            Self::Then(middles, step) => match **middles {
                Self::Ties(first) => Route(first, *step).count(ego, node) as i32,
                _ => {
                    let before = step.reversed().ends(state, node);
                    before.filter(|&middle| middles.at(ego, middle) != 0).count() as i32
                }
            },
            Self::Sum(a, sign, b) => a.at(ego, node) + i32::from(*sign) * b.at(ego, node),
            Self::Where(count, among, other) => match (other.at(ego, node) != 0) == *among {
                true => count.at(ego, node),
                false => 0,
            },
            Self::Within(count, range) => i32::from(range.contains(&count.at(ego, node))),
        }
    }

    /// Adds `each` times every node's count to its contribution.
    pub fn list(&self, ego: &Ego, each: f64, near: &mut Near) {
        self.list_through(ego, each, near, |_| true);
    }

    /// The same, but its [`last_step`](Self::last_step) is only from the middles that pass.
    #[inline(always)]
    pub fn list_through(
        &self,
        ego: &Ego,
        each: f64,
        near: &mut Near,
        passes: impl Fn(usize) -> bool,
    ) {
        let (state, mark) = (ego.state, near.mark());
        match self {
            Self::Ego => near.add(ego.actor, each),
            Self::Ties(step) => add_ends(near, state, *step, ego.actor, each),
            Self::Then(middles, step) => match middles.cover() {
                Some(cover) => {
                    let are_all = matches!(**middles, Self::Ties(_)) && cover.side != Side::Mutual;
                    for middle in cover.list(state, ego.actor).iter() {
                        if passes(middle) && (are_all || middles.at(ego, middle) != 0) {
                            add_ends(near, state, *step, middle, each);
                        }
                    }
                }
                None => {
                    middles.list(ego, 1.0, near);
                    near.merge_since(ego, mark, |_| 1.0);
                    near.expand_since(mark, |near, middle| {
                        add_ends(near, state, *step, middle, each)
                    });
                }
            },
            Self::Sum(a, sign, b) => {
                a.list(ego, each, near);
                b.list(ego, f64::from(*sign) * each, near);
            }
            _ if let Some(cover) = self.cover() => cover.ends(state, ego.actor).for_each(|node| {
                let count = self.at(ego, node);
                near.add_if(count != 0, node, each * f64::from(count));
            }),
            Self::Where(count, among, other) => {
                count.list(ego, each, near);
                near.scale_since(mark, |node| f64::from((other.at(ego, node) != 0) == *among));
            }
            Self::Within(count, range) => {
                count.list(ego, 1.0, near);
                near.merge_since(ego, mark, |count| each * f64::from(range.contains(&count)));
            }
        }
    }
}

#[inline(always)]
fn add_ends(near: &mut Near, state: &State, step: TieStep, from: usize, value: f64) {
    match step.side {
        Side::Mutual => step.ends(state, from).for_each(|end| near.add(end, value)),
        _ => near.add_all(step.list(state, from), value),
    }
}

/// What a count adds to a contribution.
#[derive(Clone)]
pub(crate) enum Weighting {
    /// The same for each.
    Each(f64),
    /// A value for each count, which must not be negative. That of zero is zero.
    Table(Arc<[f64]>),
}

/// A contribution that is a function of a count.
#[derive(Clone)]
pub(crate) struct Tally {
    pub count: Count,
    pub weighting: Weighting,
}

impl Tally {
    /// The contribution of one alter.
    #[inline]
    pub fn at(&self, ego: &Ego, alter: usize) -> f64 {
        let count = self.count.at(ego, alter);
        match &self.weighting {
            Weighting::Each(each) => each * f64::from(count),
            Weighting::Table(values) => values[count as usize],
        }
    }

    /// Adds the contributions of all alters.
    #[inline]
    pub fn list(&self, ego: &Ego, near: &mut Near) {
        match &self.weighting {
            Weighting::Each(each) => self.count.list(ego, *each, near),
            Weighting::Table(values) => {
                let mark = near.mark();
                self.count.list(ego, 1.0, near);
                near.merge_since(ego, mark, |count| values[count as usize]);
            }
        }
    }

    /// The step along which it is one, if it is zero elsewhere.
    pub fn as_tie(&self) -> Option<TieStep> {
        match (&self.count, &self.weighting) {
            (Count::Ties(step), Weighting::Each(1.0)) => Some(*step),
            _ => None,
        }
    }

    /// The same for those to whom a step leads from ego, or for the others, and zero for the rest.
    pub fn restricted(&self, step: TieStep, among: bool) -> Self {
        let count = Count::Where(self.count.clone().into(), among, Count::Ties(step).into());
        Self { count, weighting: self.weighting.clone() }
    }
}
