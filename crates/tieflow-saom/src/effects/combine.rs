//! Interactions, endowment and creation. Each rewrites effects into another of the same few parts,
//! so that the simulator needs to know nothing of them.

use std::slice::from_ref;
use std::sync::Arc;

use super::count::Tally;
use super::feature::ByFeatures;
use super::neighborhood::Near;
use super::part::{Form, Part, Walk, Whose};
use super::paths::{Paths, Side};
use super::shape::{NetworkEffect, OfTie, Plain, Sided};
use crate::effects::Function;
use crate::state::{Dummy, Ego};

/// A contribution, sorted into the parts that have a value for any one alter and those that walk.
struct Split {
    direct: Vec<Part>,
    walks: Vec<Walk>,
}

impl Split {
    fn new(parts: &[Part]) -> Self {
        Self {
            direct: parts.iter().filter(|part| part.walk().is_none()).cloned().collect(),
            walks: parts.iter().filter_map(Part::walk).cloned().collect(),
        }
    }

    #[inline]
    fn direct_value(&self, ego: &Ego, alter: usize) -> f64 {
        self.direct.iter().map(|part| part.value(ego, alter)).sum()
    }

    #[inline]
    fn walk(&self, ego: &Ego, paths: &Paths, near: &mut Near) {
        self.walks.iter().for_each(|walk| (walk.run)(ego, paths, near));
    }

    /// Multiplies each entry since `mark` by the whole contribution of its alter.
    #[inline]
    fn scale(&self, ego: &Ego, paths: &Paths, near: &mut Near, mark: usize) {
        let tail = near.mark();
        self.walk(ego, paths, near);
        near.scale_by_tail(ego, [mark, tail], |alter| self.direct_value(ego, alter));
    }
}

/// A walk that runs those of `parts`.
fn walk_over<'a>(
    parts: impl IntoIterator<Item = &'a Part>,
    run: impl Fn(&Ego, &Paths, &mut Near) + Send + Sync + 'static,
) -> Walk {
    let routes = parts.into_iter().filter_map(Part::walk).flat_map(|walk| &walk.routes);
    Walk::new(routes.copied(), run)
}

impl NetworkEffect {
    /// The effect as a function has it: endowment counts for existing ties only, and creation for
    /// new ones.
    pub fn in_function(mut self, function: Function, network: usize) -> Self {
        if function == Function::Evaluation {
            return self;
        }
        let existing = function == Function::Endowment;
        self.by_period = None;
        let (tallies, others): (Vec<_>, _) =
            self.parts.into_iter().partition(|part| part.tally().is_some());
        let tallies = tallies.iter().filter_map(Part::tally);
        self.parts =
            tallies.map(|tally| tally.restricted(Side::Out.of(network), existing).into()).collect();
        if others.is_empty() {
            return self;
        }
        // Creation keeps its direct parts, and takes them back from the few existing ties.
        let (split, sign) = (Split::new(&others), if existing { 1.0 } else { -1.0 });
        self.parts.extend(split.direct.iter().filter(|_| !existing).cloned());
        let everyone = others.iter().any(Part::lists_everyone);
        let walk = walk_over(&others, move |ego, paths, near| {
            let mark = near.mark();
            split.walk(ego, paths, near);
            near.keep_since(mark, ego.outgoing(), existing);
            if !split.direct.is_empty() {
                ego.outgoing().iter().for_each(|j| near.add(j, sign * split.direct_value(ego, j)));
            }
        });
        self.parts.push(Part::Local(Walk { form: Form::listing(everyone), ..walk }));
        self
    }

    /// The product of the contributions. Unless every factor has shares, all but the last must
    /// depend on ego alone.
    pub fn interaction(factors: Vec<Self>) -> Self {
        let target_scale = factors.iter().map(|factor| factor.target_scale).product();
        let shares: Option<Vec<OfTie>> = factors.iter().map(|f| f.share.clone()).collect();
        let (parts, scans_actors) = (product(&factors), factors.iter().any(|f| f.scans_actors));
        let by_period = by_period(&factors);
        let (plain, mut others) = (Plain::Interaction(factors.clone()), factors);
        let effect = Self { parts, by_period, target_scale, scans_actors, ..Self::new(plain) };
        match (shares, others.pop().map(|last| last.sided)) {
            (Some(shares), _) => {
                effect.targeting(move |ego, j| shares.iter().map(|s| s(ego, j)).product())
            }
            (_, Some(Sided::Actor(last))) => {
                effect.sided(move |ego, ties| Self::moderation(&others, ego) * last(ego, ties))
            }
            (_, Some(Sided::Whole)) => effect.sided_whole(),
            _ => effect,
        }
    }
}

/// The parts of the one factor that is no dummy of a period, if there is just one, and the dummies.
fn by_period(factors: &[NetworkEffect]) -> Option<(Vec<Part>, Vec<Dummy>)> {
    let dummy = |factor: &NetworkEffect| match factor.parts[..] {
        [Part::Period(dummy)] => Some(dummy),
        _ => None,
    };
    let others: Vec<_> = factors.iter().filter(|factor| dummy(factor).is_none()).collect();
    let [other] = others[..] else { return None };
    Some((other.parts.clone(), factors.iter().filter_map(dummy).collect()))
}

/// The cheapest parts whose sum is the product of these effects' contributions.
fn product(factors: &[NetworkEffect]) -> Vec<Part> {
    let parts: Vec<Part> = factors.iter().flat_map(|factor| factor.parts.clone()).collect();
    if parts.len() == factors.len() {
        if let Some(scores) = product_of_scores(&parts) {
            return vec![scores];
        } else if parts.iter().all(Part::is_fixed) {
            return vec![Part::Product(parts)];
        } else if parts.iter().all(Part::is_of_ego) {
            let value = move |ego: &Ego, d| parts.iter().map(|part| part.of_ego(ego, d)).product();
            return vec![Part::Ego(Arc::new(value))];
        } else if let Some(tally) = product_of_tallies(&parts) {
            return vec![tally.into()];
        }
    }
    product_by_features(factors).unwrap_or_else(|| vec![listed_product(factors, &parts)])
}

/// One factor lists the alters for whom the product is not zero, and the others scale them.
fn listed_product(factors: &[NetworkEffect], parts: &[Part]) -> Part {
    let is_constant =
        |f: &&NetworkEffect| matches!(&f.parts[..], [p] if p.is_of_ego() && p.is_fixed());
    let (constant, others): (Vec<_>, Vec<_>) = factors.iter().partition(is_constant);
    let constant: Vec<Part> = constant.into_iter().flat_map(|f| f.parts.clone()).collect();
    let mut others: Vec<_> = others.into_iter().map(|factor| Split::new(&factor.parts)).collect();
    let support = others.iter().position(|split| split.direct.is_empty()).map(|k| others.remove(k));
    // One step from ego is as quickly listed.
    let varying: Vec<_> =
        parts.iter().filter(|p| !(p.is_of_ego() && p.is_fixed())).cloned().collect();
    let form = match product_of_tallies(&varying).filter(|_| parts.len() == factors.len()) {
        Some(tally) if tally.as_tie().is_none() => Form::Moderated(tally, constant.clone()),
        _ => Form::listing(support.is_none() || parts.iter().any(Part::lists_everyone)),
    };
    let walk = walk_over(parts, move |ego, paths, near| {
        let constant: f64 = constant.iter().map(|part| part.value(ego, 0)).product();
        if constant == 0.0 {
            return;
        }
        let mark = near.mark();
        match &support {
            Some(support) => support.walk(ego, paths, near),
            None => near.add_everyone(ego, |_| 1.0),
        }
        near.scale_since(mark, |_| constant);
        others.iter().for_each(|factor| factor.scale(ego, paths, near, mark));
    });
    Part::Local(Walk { form, ..walk })
}

/// The product for distant alters as functions of their features, and a walk that corrects it for
/// those near ego; unless some factor is zero for all distant alters, or tells them all apart.
fn product_by_features(factors: &[NetworkEffect]) -> Option<Vec<Part>> {
    let splits: Vec<_> = factors.iter().map(|factor| Split::new(&factor.parts)).collect();
    let all = || factors.iter().flat_map(|factor| &factor.parts);
    // A walk costs nothing in the many periods in which a dummy is zero.
    let is_listed = |part: &Part| {
        part.lists_everyone() || matches!(part, Part::Period(dummy) if dummy.mean == 0.0)
    };
    if splits.iter().any(|split| split.direct.is_empty()) || all().any(is_listed) {
        return None;
    }
    let mut terms = vec![Vec::new()];
    for split in &splits {
        let own: Vec<_> = split.direct.iter().map(Part::by_features).collect::<Option<_>>()?;
        let extended = |term: Vec<_>| own.iter().map(move |f| [&term[..], from_ref(f)].concat());
        terms = terms.into_iter().flat_map(extended).collect();
    }
    let distant: Vec<_> = terms.into_iter().map(ByFeatures::product).collect::<Option<_>>()?;
    let mut parts: Vec<_> = distant.iter().cloned().map(Part::Features).collect();
    let sees_own_tie = all().any(Part::sees_own_tie);
    if !sees_own_tie && all().all(|part| part.walk().is_none()) {
        return Some(parts);
    }
    parts.push(Part::Local(walk_over(all(), move |ego, paths, near| {
        // (a + b)(c + d) - ac = bc + (a + b)d, where b and d are what the walks give.
        for (k, split) in splits.iter().enumerate().filter(|(_, split)| !split.walks.is_empty()) {
            let mark = near.mark();
            split.walk(ego, paths, near);
            splits[..k].iter().for_each(|factor| factor.scale(ego, paths, near, mark));
            for factor in &splits[k + 1..] {
                near.scale_since(mark, |alter| factor.direct_value(ego, alter));
            }
        }
        for j in ego.outgoing().iter().filter(|_| sees_own_tie) {
            let named: f64 = splits.iter().map(|split| split.direct_value(ego, j)).product();
            near.add(j, named - distant.iter().map(|term| term.at(ego, j)).sum::<f64>());
        }
    })));
    Some(parts)
}

/// The product of a tally and of ties, such as a returned one, which is another tally.
fn product_of_tallies(parts: &[Part]) -> Option<Tally> {
    let mut tallies: Vec<_> = parts.iter().map(Part::tally).collect::<Option<_>>()?;
    tallies.sort_by_key(|tally| tally.as_tie().is_some());
    let (&first, ties) = tallies.split_first()?;
    ties.iter().try_fold(first.clone(), |tally, tie| Some(tally.restricted(tie.as_tie()?, true)))
}

/// The product of functions of one attribute, which is another.
fn product_of_scores(parts: &[Part]) -> Option<Part> {
    let &Part::Scores(scale, mut whose, _) = parts.first()? else { return None };
    let mut functions = Vec::new();
    for part in parts {
        let Part::Scores(other, also, f) = part else { return None };
        functions.push((*other == scale).then(|| Arc::clone(f))?);
        whose = if whose == *also { whose } else { Whose::Both };
    }
    let row = move |ego: f64, alters: &[f64], row: &mut [f64]| {
        for (cell, &alter) in row.iter_mut().zip(alters) {
            let factors = functions.iter().map(|f| {
                let mut value = [0.0];
                f(ego, &[alter], &mut value);
                value[0]
            });
            *cell = factors.product();
        }
    };
    Some(Part::Scores(scale, whose, Arc::new(row)))
}
