//! The report of a meta-analysis.

use tieflow_report::{Cell, Document, Interval, Table};
use tieflow_saom::{Constraint, GroupFit, MetaAnalysis, Pooled};
use tieflow_stats::Z_95;

use super::{decimals, parameter_cells, probability};

/// With more groups than this, a forest plot has them in the order of their estimates.
const MOST_UNSORTED: usize = 30;
/// With fewer groups than this, the test of the mean has so little power that another is shown too.
const FEW_GROUPS: usize = 10;

/// The pooled estimates, the groups that failed, and a forest plot of each parameter.
pub fn meta(meta: &MetaAnalysis) -> Document {
    let groups = if meta.of_saved_fits { "studies" } else { "groups" };
    let mut document = Document::new(format!("Meta-analysis of {groups} fitted apart"));
    let count = |has: fn(&&GroupFit) -> bool| meta.groups.iter().filter(has).count();
    let (fitted, pooled) = (count(|own| own.fit.is_some()), count(|own| own.pooled));
    let all = meta.groups.len();
    document.paragraph(match meta.corrected {
        true => format!(
            "{pooled} of {all} groups are pooled, with the correction for small groups, and {fitted} were fitted alone; seed {}.",
            meta.seed
        ),
        false if meta.of_saved_fits => format!("The fits of {fitted} of {all} studies are pooled, with no correction for small ones."),
        false if meta.parameters.is_empty() => format!("{fitted} of {all} groups were fitted."),
        false => format!(
            "The fits of {fitted} of {all} groups are pooled, with no correction. That draws the means of many small groups towards zero."
        ),
    });
    if meta.parameters.is_empty() {
        document.warning("Nothing is pooled, as fewer than two groups were fitted.");
    } else if !meta.converged {
        document.warning("NOT CONVERGED: the correction for small groups did not settle, so the means below lack it. Look for a group that is unlike the rest, or simplify the model.");
    }

    let header =
        ["variable", "effect", "groups", "mean", "s.e.", "p", "s.d. between", "I²", "Q", "p of Q"];
    let header = header.into_iter().chain(meta.corrected.then_some("uncorrected"));
    let has_few = pooled < FEW_GROUPS;
    let header = header.chain(has_few.then_some("p if the same"));
    let mut table = Table::new("Random-effects estimates", header);
    for pooled in &meta.parameters {
        let number = |value| Cell::number(value, decimals(Some(pooled.se)));
        table.row(
            parameter_cells(&pooled.parameter)
                .into_iter()
                .chain([
                    pooled.groups.into(),
                    number(pooled.estimate),
                    number(pooled.se),
                    probability(pooled.p),
                    number(pooled.tau),
                    Cell::number(pooled.i_squared, 2),
                    Cell::number(pooled.q, 1),
                    Cell::Probability(pooled.q_p),
                ])
                .chain(
                    meta.corrected
                        .then(|| Cell::number(pooled.uncorrected, decimals(Some(pooled.se)))),
                )
                .chain([probability(pooled.common_p)]),
        );
    }
    let mut note = format!(
        "A small p of Q says that the parameter differs between {groups}. Periods count from 1 in each."
    );
    if has_few {
        note += &format!(
            "\nThe mean is that of all such {groups}, by Student's t with one degree of freedom less than their number. With so few,\nits p is large. The last column tests the parameter as if it were the same in all."
        );
    }
    document.table(table.with_note(note));
    super::add_remarks(&mut document, &meta.notes, &[]);
    for (title, is_pooled) in [("Groups left out", false), ("Groups pooled without a fit", true)] {
        let mut table = Table::new(title, ["group", "reason"]);
        for group in meta.groups.iter().filter(|group| group.pooled == is_pooled) {
            let other = "its data do not suit the model that the groups share";
            if let Some(reason) = group.failure.as_deref().or((!is_pooled).then_some(other)) {
                table.row([group.group.as_str().into(), reason.into()]);
            }
        }
        document.table(table);
    }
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
    let mut rows: Vec<_> = groups.iter().filter_map(row).collect();
    if rows.len() > MOST_UNSORTED {
        rows.sort_by(|a, b| a.estimate.total_cmp(&b.estimate));
    }
    document.figure(Interval::forest(
        rows,
        Some(mean),
        &format!("{}, with its 95% interval", pooled.parameter.title()),
        format!("{}: {}", pooled.parameter.variable(), pooled.parameter.title()),
    ));
}
