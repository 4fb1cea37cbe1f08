//! Statistics for generalised moments, which have no parameter.

use crate::effects::shape::NetworkEffect;
use crate::effects::{Argument, Arguments, Build, Definition, Kind};
use crate::state::Ego;

const AMATI_2015: &str = "Amati, Schönenberger and Snijders 2015";
const BEHAVIOR: &[Kind] = &[Kind::Behavior];

pub(super) const EFFECTS: &[Definition] = &[
    of_ties("newrecip", "newly mutual pairs", |a| mutual(a, 0))
        .formula("sum_j x_ij x_ji, over the pairs that began the period with no tie")
        .meaning("A statistic under `gmm`: ties that were made in both directions."),
    of_ties("realrecip", "returned ties", |a| mutual(a, 1))
        .formula("sum_j x_ij x_ji, over the pairs that began the period with one tie")
        .meaning("A statistic under `gmm`: ties that were returned."),
    of_ties("persistrecip", "lasting mutual pairs", |a| mutual(a, 2))
        .formula("sum_j x_ij x_ji, over the pairs that began the period with both ties")
        .meaning("A statistic under `gmm`: mutual ties that lasted."),
    of_ties("realtrans", "closed two-paths", |a| closure(a, |h, j| (h, j)))
        .formula("sum_jh x_ij x_ih x_hj, where x_ij is new in the period and the others are not")
        .meaning("A statistic under `gmm`: new ties to friends of friends."),
    of_ties("agreetrans", "closed agreements", |a| closure(a, |h, j| (j, h)))
        .formula("sum_jh x_ij x_ih x_jh, where x_ij is new in the period and the others are not")
        .meaning("A statistic under `gmm`: new ties to those who name the same others."),
    at_end("egoX_gmm", "covariate ego, at the end", "egoX", &[Argument::Attribute])
        .formula("sum_j x_ij v_i"),
    at_end("simX_gmm", "covariate similarity, at the end", "simX", &[Argument::Attribute])
        .formula("sum_j x_ij sim(v_i, v_j)")
        .on(Kind::ONE_MODE),
    at_end("crprod_gmm", "tie in the other network, at the end", "crprod", &[Argument::Parallel])
        .formula("sum_j x_ij y_ij"),
    at_end("from_gmm", "agreement in the other network, at the end", "from", &[Argument::Network])
        .formula("sum_j x_ij sum_h y_ih y_jh; the root of the inner sum if p = 2")
        .on(Kind::ONE_MODE)
        .p_among(&[0.0, 1.0, 2.0]),
    at_end("to_gmm", "the other network leading to agreement, at the end", "to", ONE_MODE)
        .formula("sum_j x_ij sum_h y_ih x_hj; the root of the inner sum if p = 2")
        .p_among(&[0.0, 1.0, 2.0]),
    at_end("avSim_gmm", "average similarity, at the end", "avSim", ONE_MODE)
        .formula("(sum_j x_ij sim(z_i, z_j)) / x_i+")
        .on(BEHAVIOR),
    at_end("avAlt_gmm", "average alter, at the end", "avAlt", ONE_MODE)
        .formula("z_i (sum_j x_ij z_j) / x_i+")
        .on(BEHAVIOR),
    at_end("totAlt_gmm", "total alter, at the end", "totAlt", ONE_MODE)
        .formula("z_i sum_j x_ij z_j")
        .on(BEHAVIOR),
    at_end("maxAlt_gmm", "maximum alter, at the end", "maxAlt", ONE_MODE)
        .formula("z_i max {z_j : x_ij = 1}")
        .on(BEHAVIOR),
    at_end("minAlt_gmm", "minimum alter, at the end", "minAlt", ONE_MODE)
        .formula("z_i min {z_j : x_ij = 1}")
        .on(BEHAVIOR),
];

const ONE_MODE: &[Argument] = &[Argument::OneMode];

const fn of_ties(
    name: &'static str,
    title: &'static str,
    build: fn(&Arguments) -> NetworkEffect,
) -> Definition {
    Definition::new(name, title, Build::Statistic(build)).source(AMATI_2015)
}

const fn at_end(
    name: &'static str,
    title: &'static str,
    effect: &'static str,
    arguments: &'static [Argument],
) -> Definition {
    Definition::new(name, title, Build::AtEnd(effect))
        .meaning("A statistic under `gmm`, with both variables from the end of the period.")
        .takes(arguments)
}

/// The mutual ties of the pairs that began with so many ties.
fn mutual(&Arguments { own, .. }: &Arguments, before: u8) -> NetworkEffect {
    NetworkEffect::over_ties(move |ego: &Ego, j| {
        let (start, i) = (&ego.state.origins[own], ego.actor);
        let began = u8::from(start.has_tie(i, j)) + u8::from(start.has_tie(j, i));
        f64::from(ego.is_named_by(j) && began == before)
    })
}

/// For each new tie to `j`, the `h` whom ego names, and who has this tie with `j`, at both ends.
fn closure(a: &Arguments, tie: fn(usize, usize) -> (usize, usize)) -> NetworkEffect {
    let own = a.own;
    NetworkEffect::over_ties(move |ego: &Ego, j| {
        let start = &ego.state.origins[own];
        if start.has_tie(ego.actor, j) {
            return 0.0;
        }
        let lasts = |(from, to)| start.has_tie(from, to) && ego.ties.has_tie(from, to);
        ego.outgoing().iter().filter(|&h| lasts((ego.actor, h)) && lasts(tie(h, j))).count() as f64
    })
}
