//! Network effects of two covariates that number categories, one of egos and one of alters.

use std::ops::Range;
use std::sync::Arc;

use crate::effects::feature::Feature::Value;
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Dependence, Kind};
use crate::state::{Attribute, Ego, Scale, State};

pub(super) const EFFECTS: &[Definition] = &[
    Definition::network("sameXV", "ego's covariate equal to the alter's other one", equal)
        .formula("sum_j x_ij [v_i = u_j >= 1], for whole values v and u that are not centred")
        .meaning("Actors name the nodes of their own category. Category 0 does not count.")
        .local()
        .takes(&[Argument::Attribute, Argument::AlterAttribute])
        .refused(|a| (!are_whole(a)).then_some("it needs values that are whole numbers"))
        .on(Kind::NETWORKS)
        .depends_on(Dependence::Dyadic),
    BETWEEN_CATEGORIES,
    BETWEEN_CATEGORIES.again("sameXVInPop2"),
];

const BETWEEN_CATEGORIES: Definition =
    Definition::network("sameXVInPop", "ties from ego's category to the alter's", popularity)
        .formula(
            "sum_j x_ij sum_hk x_hk [v_h = v_i > 0, u_k = u_j > 0]; the inner sum over the number \
             of such pairs if p = 3 or 4, and its root if p = 2 or 4; elementary",
        )
        .meaning("Actors choose from the categories that others of their own choose from.")
        .takes(&[Argument::Attribute, Argument::AlterAttribute])
        .refused(unnumbered)
        .on(Kind::NETWORKS)
        .p_among(&[3.0, 1.0, 2.0, 4.0, 0.0])
        .depends_on(Dependence::Dyadic);

/// The most categories, which RSiena also numbers from 0 to 20.
pub(super) const CATEGORIES: usize = 21;

/// The observed values of an argument, as the data have them.
fn observed<'a>(v: &'a Scale, periods: &'a [Attribute]) -> impl Iterator<Item = f64> + 'a {
    let pairs = periods.iter().flat_map(|period| period.values.iter().zip(&period.known));
    pairs.filter(|(_, known)| **known).map(|(value, _)| value + v.mean)
}

fn are_whole(a: &Arguments) -> bool {
    let mut all = a.attributes.iter().zip(&a.observed).flat_map(|(v, own)| observed(v, own));
    all.all(|value| (value - value.round()).abs() < 1e-9)
}

/// Why the attributes do not number categories, if they do not.
pub(super) fn unnumbered(a: &Arguments) -> Option<&'static str> {
    let fits = |v: &Scale| !v.changes && v.lowest >= 0.0 && v.lowest + v.range < CATEGORIES as f64;
    let reason = "it needs covariates whose values are whole numbers from 0 to 20";
    (!a.attributes.iter().all(fits) || !are_whole(a)).then_some(reason)
}

/// The categories of a covariate in each period. As in RSiena, one who has no value is in the
/// category that is nearest to the mean.
#[derive(Clone)]
pub(super) struct Categories {
    first_period: usize,
    periods: Arc<[Membership]>,
}

pub(super) struct Membership {
    of_node: Vec<u8>,
    /// By category, up to the last that has any.
    members: Vec<Vec<usize>>,
}

impl Categories {
    /// Those of one of the attributes, which must not be [`unnumbered`].
    pub fn of(a: &Arguments, attribute: usize) -> Self {
        let v = &a.attributes[attribute];
        let period = |Attribute { values, known }: &Attribute| {
            let filled =
                values.iter().zip(known).map(|(&x, &known)| if known { x } else { v.neutral });
            let of_node: Vec<_> = filled.map(|value| Self::number(v, value) as u8).collect();
            let mut members = vec![Vec::new(); of_node.iter().max().map_or(0, |&k| k as usize + 1)];
            of_node.iter().enumerate().for_each(|(node, &k)| members[usize::from(k)].push(node));
            Membership { of_node, members }
        };
        let periods = a.observed[attribute].iter().map(period).collect();
        Self { first_period: a.first_period, periods }
    }

    /// The category of a centred value.
    #[inline]
    pub fn number(v: &Scale, value: f64) -> usize {
        ((value + (v.mean + 0.5)) as i32 as usize).min(CATEGORIES - 1)
    }

    #[inline]
    pub fn at(&self, state: &State) -> &Membership {
        &self.periods[state.period - self.first_period]
    }
}

impl Membership {
    /// A node's category.
    #[inline]
    pub fn of(&self, node: usize) -> usize {
        self.of_node[node].into()
    }

    #[inline]
    pub fn size(&self, category: usize) -> f64 {
        self.members[category].len() as f64
    }

    /// The categories from 1 to the last that has members.
    #[inline]
    pub fn positive(&self) -> Range<usize> {
        1..self.members.len()
    }
}

fn equal(a: &Arguments) -> NetworkEffect {
    let (v, u) = (a.attributes[0], a.attributes[1]);
    let of_ego = move |ego: &Ego| {
        let own = (ego.state.attributes[v.index].values[ego.actor] + v.mean).round();
        move |[value]: [f64; 1]| f64::from((own >= 1.0) & ((value + u.mean - own).abs() < 1e-9))
    };
    let effect = NetworkEffect::over_ties(move |ego, j| {
        let [own, other] = [v, u].map(|scale| &ego.state.attributes[scale.index]);
        f64::from(own.known[ego.actor] && other.known[j]) * of_ego(ego)([other.values[j]])
    });
    effect.by_features([Value(u)], of_ego)
}

fn popularity(a: &Arguments) -> NetworkEffect {
    let ([v, u], form) = ([0, 1].map(|k| a.attributes[k]), a.proportion());
    let [of_egos, of_alters] = [0, 1].map(|k| Categories::of(a, k));
    // What a tie counts for, by the alter's category.
    let by_category = move |ego: &Ego| {
        let [egos, alters] = [&of_egos, &of_alters].map(|categories| categories.at(ego.state));
        let [senders, receivers] = [v, u].map(|scale| &ego.state.attributes[scale.index].known);
        let (own, mut ties, mut values) = (egos.of(ego.actor), [0; CATEGORIES], [0.0; CATEGORIES]);
        if own > 0 && senders[ego.actor] {
            for &h in egos.members[own].iter().filter(|&&h| senders[h]) {
                ego.ties
                    .outgoing(h)
                    .iter()
                    .for_each(|k| ties[alters.of(k)] += u32::from(receivers[k]));
            }
            for k in alters.positive() {
                values[k] = form(ties[k].into(), egos.size(own) * alters.size(k));
            }
        }
        move |[value]: [f64; 1]| values[Categories::number(&u, value)]
    };
    let (of_tie, of_ties) = (by_category.clone(), by_category.clone());
    NetworkEffect::elementary(move |ego, j| of_tie(ego)([u.filled(ego.state, j)]))
        .measured(move |ego, ties| {
            let (f, alters) = (of_ties(ego), ties.outgoing(ego.actor));
            alters.iter().map(|j| f([u.filled(ego.state, j)])).sum()
        })
        .by_features([Value(u)], by_category)
        .scanning(true)
}
