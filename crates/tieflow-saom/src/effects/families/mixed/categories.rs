//! Effects of the two-paths through another network whose actors have the same value of an
//! attribute, or another.

use Pattern::{Contrast, Distinct, Ends, Homogeneous, Jump, Middle};

use super::triads::{other, own_then, then_own};
use super::{Builder, of_pair};
use crate::effects::paths::Route;
use crate::effects::paths::Side::{In, Out};
use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Definition, Kind};
use crate::state::Ego;

pub(in super::super) const EFFECTS: &[Definition] = &[
    triad("covNetNet", "agreement in the other network, for the same value", |a| {
        paths(a, other(a, Out, In), Ends)
    })
    .formula("sum_jh x_ij y_ih y_jh [v_i = v_j]")
    .meaning("Actors name those of their own category who share choices in the other network.")
    .takes(&[Argument::Network, Argument::Category]),
    triad("homCovNetNet", "homogeneous agreement in the other network", |a| {
        paths(a, other(a, Out, In), Homogeneous)
    })
    .formula("sum_jh x_ij y_ih y_jh [v_i = v_h = v_j]")
    .meaning("As covNetNet, where the shared choice is of that category too."),
    triad("contrastCovNetNet", "agreement in the other network about another value", |a| {
        paths(a, other(a, Out, In), Contrast)
    })
    .formula("sum_jh x_ij y_ih y_jh [v_i = v_j != v_h]")
    .meaning("As covNetNet, where the shared choice is of another category."),
    triad("jumpFrom", "agreement in the other network, jumping to another value", |a| {
        paths(a, other(a, Out, In), Jump)
    })
    .formula("sum_jh x_ij y_ih y_jh [v_i = v_h != v_j]")
    .meaning("Actors name outsiders who share their choices within their own category."),
    triad("allDifCovNetNet", "agreement in the other network, all values different", |a| {
        paths(a, other(a, Out, In), Distinct)
    })
    .formula("sum_jh x_ij y_ih y_jh [v_i, v_h and v_j all differ]")
    .meaning("Actors name outsiders with whom they share a choice in a third category."),
    triad("covNetNetIn", "shared incoming ties in the other network, for the same value", |a| {
        paths(a, other(a, In, Out), Ends)
    })
    .formula("sum_jh x_ij y_hi y_hj [v_i = v_j]")
    .meaning("Actors name those of their own category whom the same others name there."),
    triad("homCovNetNetIn", "homogeneous shared incoming ties in the other network", |a| {
        paths(a, other(a, In, Out), Homogeneous)
    })
    .formula("sum_jh x_ij y_hi y_hj [v_i = v_h = v_j]")
    .meaning("As covNetNetIn, where those others are of that category too."),
    triad("contrastCovNetNetIn", "shared ties in the other network from another value", |a| {
        paths(a, other(a, In, Out), Contrast)
    })
    .formula("sum_jh x_ij y_hi y_hj [v_i = v_j != v_h]")
    .meaning("As covNetNetIn, where those others are of another category."),
    triad("jumpSharedIn", "shared incoming ties in the other network, jumping", |a| {
        paths(a, other(a, In, Out), Jump)
    })
    .formula("sum_jh x_ij y_hi y_hj [v_i = v_h != v_j]")
    .meaning("Actors name outsiders whom their admirers of their own category name too."),
    triad("allDifCovNetNetIn", "shared incoming ties in the other network, all different", |a| {
        paths(a, other(a, In, Out), Distinct)
    })
    .formula("sum_jh x_ij y_hi y_hj [v_i, v_h and v_j all differ]")
    .meaning("Actors name outsiders with whom they share an admirer of a third category."),
    triad("sameWWClosure", "closure of the other network through the same value", |a| {
        paths(a, other(a, Out, Out), Middle { is_same: true })
    })
    .formula("sum_jh x_ij y_ih y_hj [v_i = v_h]")
    .meaning("Actors close two-paths of the other network through their own category."),
    triad("diffWWClosure", "closure of the other network through another value", |a| {
        paths(a, other(a, Out, Out), Middle { is_same: false })
    })
    .formula("sum_jh x_ij y_ih y_hj [v_i != v_h]")
    .meaning("Actors close two-paths of the other network through other categories."),
    triad("jumpWWClosure", "closure of the other network, jumping to another value", |a| {
        paths(a, other(a, Out, Out), Jump)
    })
    .formula("sum_jh x_ij y_ih y_hj [v_i = v_h != v_j]")
    .meaning("As sameWWClosure, where the path ends in another category."),
    triad("sameWXClosure", "WX closure of the other network through the same value", |a| {
        paths(a, then_own(a, Out), Middle { is_same: true })
    })
    .formula("sum_jh x_ij y_ih x_hj [v_i = v_h]; elementary")
    .meaning("Actors follow those of their own category whom they name in the other network.")
    .on(Kind::NETWORKS),
    triad("diffWXClosure", "WX closure of the other network through another value", |a| {
        paths(a, then_own(a, Out), Middle { is_same: false })
    })
    .formula("sum_jh x_ij y_ih x_hj [v_i != v_h]; elementary")
    .meaning("Actors follow those of other categories whom they name in the other network.")
    .on(Kind::NETWORKS),
    triad("homWXClosure", "homogeneous WX closure of the other network", |a| {
        paths(a, then_own(a, Out), Homogeneous)
    })
    .formula("sum_jh x_ij y_ih x_hj [v_i = v_h = v_j]; elementary")
    .meaning("As sameWXClosure, where the path ends in that category too."),
    triad("jumpWXClosure", "WX closure of the other network, jumping to another value", |a| {
        paths(a, then_own(a, Out), Jump)
    })
    .formula("sum_jh x_ij y_ih x_hj [v_i = v_h != v_j]; elementary")
    .meaning("As sameWXClosure, where the path ends in another category."),
    triad("sameXWClosure", "XW closure of the other network through the same value", |a| {
        paths(a, own_then(a, Out, Out), Middle { is_same: true })
    })
    .formula("sum_jh x_ij x_ih y_hj [v_i = v_h]; elementary")
    .meaning("Actors name those whom friends of their own category name in the other network."),
    triad("diffXWClosure", "XW closure of the other network through another value", |a| {
        paths(a, own_then(a, Out, Out), Middle { is_same: false })
    })
    .formula("sum_jh x_ij x_ih y_hj [v_i != v_h]; elementary")
    .meaning("Actors name those whom friends of other categories name in the other network."),
];

const fn triad(name: &'static str, title: &'static str, build: Builder) -> Definition {
    of_pair(name, title, build).takes(&[Argument::OneMode, Argument::Category])
}

/// How the values of ego `i`, the middle `h` and the alter `j` of a path must compare.
#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    /// `i = j`
    Ends,
    /// `i = h`, or `i != h`
    Middle { is_same: bool },
    /// `i = h = j`
    Homogeneous,
    /// `i = h != j`
    Jump,
    /// `i = j != h`
    Contrast,
    /// No two are equal.
    Distinct,
}

impl Pattern {
    /// Whether the middle must have ego's value, and whether the alter must; none if either will do.
    fn likeness(self) -> [Option<bool>; 2] {
        match self {
            Ends => [None, Some(true)],
            Middle { is_same } => [Some(is_same), None],
            Homogeneous => [Some(true), Some(true)],
            Jump => [Some(true), Some(false)],
            Contrast => [Some(false), Some(true)],
            Distinct => [Some(false), Some(false)],
        }
    }
}

fn paths(a: &Arguments, Route(first, second): Route, pattern: Pattern) -> NetworkEffect {
    let (v, [of_middle, of_alter]) = (a.attributes[0], pattern.likeness());
    let same = move |ego: &Ego, one: usize, another: usize| {
        let values = &ego.state.attributes[v.index].values;
        v.same(values[one], values[another])
    };
    let suits = move |ego: &Ego, node, likeness: Option<bool>| {
        likeness.is_none_or(|is_same| same(ego, ego.actor, node) == is_same)
    };
    // As in RSiena, a statistic needs the values of both ends, and of a middle that it compares.
    let count = move |ego: &Ego, j: usize| {
        let known = &ego.state.attributes[v.index].known;
        if !(known[ego.actor] && (ego.ties.is_two_mode() || known[j]) && suits(ego, j, of_alter)) {
            return 0.0;
        }
        let middles = first.ends(ego.state, ego.actor).filter(|&h| second.leads(ego.state, h, j));
        let counts = |&h: &usize| {
            (of_middle.is_none() || known[h])
                && suits(ego, h, of_middle)
                && !(pattern == Distinct && same(ego, h, j))
        };
        middles.filter(counts).count() as f64
    };
    NetworkEffect::elementary(count).walk(move |ego, near| {
        let start = near.mark();
        for h in first.ends(ego.state, ego.actor) {
            let mark = near.mark();
            near.add_all_if(suits(ego, h, of_middle), second.list(ego.state, h), 1.0);
            if pattern == Distinct {
                near.scale_since(mark, |j| f64::from(!same(ego, h, j)));
            }
        }
        if let Some(is_same) = of_alter {
            let values = &ego.state.attributes[v.index].values;
            let own = values[ego.actor];
            near.scale_since(start, |j| f64::from(v.same(own, values[j]) == is_same));
        }
    })
}
