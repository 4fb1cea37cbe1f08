//! The report of a meta-analysis.

use tieflow_report::{Cell, Document, Interval, Table};
use tieflow_saom::{Constraint, GroupFit, MetaAnalysis, Pooled};
use tieflow_stats::Z_95;

use super::{decimals, parameter_cells, probability};

/// The pooled estimates, the groups that failed, and a forest plot of each parameter.
pub fn meta(meta: &MetaAnalysis) -> Document {
    let mut document = Document::new("Meta-analysis of groups fitted apart");
    let mut failed = Table::new("Groups left out", ["group", "reason"]);
    let failures = || {
        meta.groups
            .iter()
            .filter_map(|group| Some((group.group.as_str(), group.failure.as_deref()?)))
    };
    failures().for_each(|(group, reason)| failed.row([group.into(), reason.into()]));
    document.paragraph(format!(
        "{} of {} groups were fitted; seed {}.",
        meta.groups.len() - failures().count(),
        meta.groups.len(),
        meta.seed
    ));

    let header =
        ["variable", "effect", "groups", "mean", "s.e.", "p", "s.d. between", "I²", "Q", "p of Q"];
    let mut table = Table::new("Random-effects estimates", header);
    for pooled in &meta.parameters {
        let number = |value| Cell::number(value, decimals(Some(pooled.se)));
        table.row(parameter_cells(&pooled.parameter).into_iter().chain([
            pooled.groups.into(),
            number(pooled.estimate),
            number(pooled.se),
            probability(pooled.p),
            number(pooled.tau),
            Cell::number(pooled.i_squared, 2),
            Cell::number(pooled.q, 1),
            Cell::Probability(pooled.q_p),
        ]));
    }
    document
        .table(table.with_note("A small p of Q says that the parameter differs between groups. Periods count from 1 in each group."));
    if meta.parameters.is_empty() {
        document.warning("Nothing is pooled, as fewer than two groups were fitted.");
    }
    super::add_remarks(&mut document, &meta.notes, &[]);
    document.table(failed);
    let mut one_way = Table::new(
        "Periods simulated in one direction",
        ["group", "variable", "period", "direction"],
    );
    for group in &meta.groups {
        for Constraint { variable, period, trend } in
            group.fit.iter().flat_map(|fit| &fit.constraints)
        {
            one_way.row([
                group.group.as_str().into(),
                variable.as_str().into(),
                (*period).into(),
                super::direction(*trend).into(),
            ]);
        }
    }
    document.table(one_way);
    meta.parameters.iter().for_each(|pooled| add_forest(&mut document, &meta.groups, pooled));
    document
}

fn add_forest(document: &mut Document, groups: &[GroupFit], pooled: &Pooled) {
    let row = |group: &GroupFit| {
        let (estimate, se) = group.estimate(&pooled.parameter)?;
        Some(Interval {
            label: group.group.clone(),
            estimate,
            bounds: [estimate - Z_95 * se, estimate + Z_95 * se],
        })
    };
    let mean = Interval {
        label: "pooled mean".into(),
        estimate: pooled.estimate,
        bounds: pooled.interval,
    };
    let rows = groups.iter().filter_map(row).collect();
    document.figure(Interval::forest(
        rows,
        Some(mean),
        "estimate, with its 95% interval",
        format!("{}: {}", pooled.parameter.variable(), pooled.parameter.title()),
    ));
}
