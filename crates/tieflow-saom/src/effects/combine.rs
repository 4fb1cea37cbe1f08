//! Interactions, endowment and creation. Each rewrites effects into another of the same few parts,
//! so that the simulator needs to know nothing of them.

use std::sync::Arc;

use super::count::Tally;
use super::neighborhood::Near;
use super::part::{Form, Part, Walk, Whose};
use super::paths::{Paths, Side};
use super::shape::{NetworkEffect, OfTie, Plain};
use crate::effects::Function;
use crate::state::Ego;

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
        let parts = vec![product(&factors)];
        let effect = Self { parts, target_scale, ..Self::new(Plain::Interaction(factors)) };
        match shares {
            Some(shares) => {
                effect.targeting(move |ego, j| shares.iter().map(|s| s(ego, j)).product())
            }
            None => effect,
        }
    }
}

/// The cheapest part that is the product of these effects' contributions.
fn product(factors: &[NetworkEffect]) -> Part {
    let parts: Vec<Part> = factors.iter().flat_map(|factor| factor.parts.clone()).collect();
    if parts.len() == factors.len() {
        if let Some(scores) = product_of_scores(&parts) {
            return scores;
        } else if parts.iter().all(Part::is_fixed) {
            return Part::Product(parts);
        } else if parts.iter().all(Part::is_of_ego) {
            let value = move |ego: &Ego, d| parts.iter().map(|part| part.of_ego(ego, d)).product();
            return Part::Ego(Arc::new(value));
        } else if let Some(tally) = product_of_tallies(&parts) {
            return tally.into();
        }
    }

    // One factor lists the alters for whom the product is not zero, and the others scale them.
    let is_constant =
        |f: &&NetworkEffect| matches!(&f.parts[..], [p] if p.is_of_ego() && p.is_fixed());
    let (constant, others): (Vec<_>, Vec<_>) = factors.iter().partition(is_constant);
    let constant: Vec<Part> = constant.into_iter().flat_map(|f| f.parts.clone()).collect();
    let mut others: Vec<_> = others.into_iter().map(|factor| Split::new(&factor.parts)).collect();
    let support = others.iter().position(|split| split.direct.is_empty()).map(|k| others.remove(k));
    let form = Form::listing(support.is_none() || parts.iter().any(Part::lists_everyone));
    let walk = walk_over(&parts, move |ego, paths, near| {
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
        for factor in &others {
            let tail = near.mark();
            factor.walk(ego, paths, near);
            near.scale_by_tail(ego, [mark, tail], |alter| factor.direct_value(ego, alter));
        }
    });
    Part::Local(Walk { form, ..walk })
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
