//! Lifetimes and gaps.

use tieflow_growth::{Activity, DeathRate, GapBin, GapLaw, Joint};
use tieflow_report::{Axis, Cell, Chart, Document, Table, Vertical};

use super::add_part;

pub(super) fn add_estimates(document: &mut Document, activity: &Activity) {
    if let Some(rounded) = &activity.joint_rounded {
        document.paragraph(format!(
            "The times are rounded to {:.0} s. These estimates allow for that, and are `joint_rounded` in the JSON.",
            rounded.step_seconds
        ));
    }
    add_part(document, "The joint fit of lifetimes and gaps", activity.estimate(), add_joint);

    let title = "Biased estimates, for comparison only";
    let mut table = Table::new(title, ["parameter", "from", "estimate", "s.e.", "not estimable"]);
    let (lifetime, gaps) = (&activity.lifetime, activity.gaps.law);
    let rate = |DeathRate { lambda, se, .. }| (lambda, se);
    let rows = [
        ("lambda", "spans as whole lives (naive)", lifetime.naive.map(rate)),
        ("lambda", "spans, recent actors alive", lifetime.censored.map(rate)),
        ("alpha", "completed gaps", gaps.map(|law| (law.alpha, law.alpha_se))),
        ("beta", "completed gaps", gaps.map(|law| (law.beta, law.beta_se))),
        (
            "Weibull shape",
            "positive spans",
            lifetime.weibull.map(|weibull| (weibull.shape, weibull.se)),
        ),
    ];
    for (name, from, estimate) in rows {
        let cells = match estimate {
            Ok((value, se)) => [Cell::significant(value, 3), Cell::significant(se, 2), Cell::Blank],
            Err(reason) => [Cell::Blank, Cell::Blank, reason.to_string().into()],
        };
        table.row([name.into(), from.into()].into_iter().chain(cells));
    }
    document.table(
        table
            .without_blank_columns()
            .with_note("Death is never seen, and it cuts off the long gaps. These ignore that."),
    );
}

fn add_joint(document: &mut Document, joint: &Joint) {
    let mut table =
        Table::new("Joint censored estimates", ["parameter", "meaning", "estimate", "s.e."]);
    let GapLaw { alpha, alpha_se, beta, beta_se, .. } = joint.gaps;
    let rows = [
        ("gamma", "predicted exponent, 1 + lambda (1 - alpha) / beta", joint.gamma, joint.gamma_se),
        ("lambda", "deaths per day", joint.lambda, joint.lambda_se),
        ("alpha", "power of the gaps' density", alpha, alpha_se),
        ("beta", "cut-off of the gaps, per day and edge made", beta, beta_se),
    ];
    for (name, meaning, value, se) in rows {
        table.row([
            name.into(),
            meaning.into(),
            Cell::significant(value, 3),
            Cell::significant(se, 2),
        ]);
    }
    document.table(table.with_note("The standard errors assume that the model is right."));
    add_misfit(document, joint);
}

/// Says whether the rate of events rises with their number as the model has it.
pub(super) fn add_misfit(document: &mut Document, joint: &Joint) {
    add_part(document, "The exponent of the cut-off", &joint.free_exponent, |document, free| {
        let finding = format!(
            "With a cut-off of beta d^eta after d edges, eta is {:.2} (s.e. {:.2})",
            free.eta, free.se
        );
        if (free.eta - 1.0).abs() > 3.0 * free.se {
            document.warning(format!(
                "{finding}. The model and its gamma need eta = 1, so they do not fit these data."
            ));
        } else {
            document.paragraph(format!("{finding}, which agrees with the model's 1."));
        }
    });
}

pub(super) fn add_lifetimes(document: &mut Document, activity: &Activity) {
    let spans = &activity.lifetime.survival;
    let least = spans.last().map_or(0.0, |&(_, share)| share / 10.0);
    let exponential = |lambda: Option<f64>| {
        spans
            .iter()
            .filter_map(move |&(days, _)| Some((days, (-lambda? * days).exp())))
            .filter(move |&(_, share)| share > least)
    };
    let chart = Chart::new(Axis::Linear, "length (days)", "share that last longer")
        .vertical(Vertical::Logarithmic)
        .points("observed spans", spans.iter().copied())
        .line(
            "lifetimes, joint",
            exponential(activity.estimate().as_ref().ok().map(|joint| joint.lambda)),
        )
        .line("naive", exponential(activity.lifetime.naive.ok().map(|naive| naive.lambda)));
    document.figure(chart.figure(
        "Lifetimes. A span, from a node's first edge to its last, is shorter than its life",
    ));
}

pub(super) fn add_gaps(document: &mut Document, activity: &Activity) {
    let (bars, bins) = (&activity.gaps.first_gaps, &activity.gaps.by_degree);
    let least = bars.iter().map(|bar| bar.observed / 10.0).fold(f64::MAX, f64::min);
    let chart = Chart::new(Axis::Logarithmic, "gap (days)", "density (per day)")
        .vertical(Vertical::Logarithmic)
        .points("observed", bars.iter().map(|bar| (bar.days, bar.observed)))
        .line(
            "gamma law",
            bars.iter().filter(|bar| bar.fitted > least).map(|bar| (bar.days, bar.fitted)),
        );
    document.figure(chart.figure("First gaps. These are between a node's first and second edge"));

    let joint = activity.estimate().as_ref().ok();
    let by_degree =
        |label: &str, vertical, observed: fn(&GapBin) -> f64, modelled: fn(&Joint, f64) -> f64| {
            Chart::new(Axis::Logarithmic, "edges made so far, d", label)
                .vertical(vertical)
                .points("completed gaps", bins.iter().map(|bin| (bin.mean_degree, observed(bin))))
                .line(
                    "joint fit",
                    bins.iter().filter_map(|bin| {
                        Some((bin.mean_degree, modelled(joint?, bin.mean_degree)))
                    }),
                )
        };
    document.figure(
        by_degree("alpha", Vertical::Free, |bin| bin.law.alpha, |joint, _| joint.gaps.alpha)
            .figure("Alpha by degree"),
    );
    let rates = by_degree(
        "cut-off (per day)",
        Vertical::Logarithmic,
        |bin| bin.law.beta * bin.mean_degree,
        |joint, d| joint.gaps.beta * d + joint.lambda,
    );
    document.figure(rates.figure(
        "Beta by degree. Under the model, completed gaps have the cut-off beta d + lambda",
    ));
}
