//! Arrivals, and the distributions of degree.

use tieflow_growth::{Arrivals, Distribution, Estimate, Exponents, Fit, Lognormal, Reason};
use tieflow_report::{Axis, Cell, Chart, Document, Table, Vertical};

pub(super) fn add_arrivals(document: &mut Document, arrivals: &Arrivals) {
    let title = "Arrival rates";
    let mut table =
        Table::new(title, ["rate", "last over first", "ΔAIC", "KS distance", "not estimable"]);
    let best = arrivals.models.values().map(|fit| fit.aic).fold(f64::MAX, f64::min);
    let mut chart = Chart::new(Axis::Linear, "days since the first edge", "nodes so far")
        .points("observed", arrivals.nodes_by_day.iter().copied());
    for (name, fit) in &arrivals.models {
        let reason = fit.not_estimable.map_or(Cell::Blank, |reason| reason.to_string().into());
        table.row([
            name.as_str().into(),
            Cell::significant(fit.growth, 3),
            Cell::number(fit.aic - best, 1),
            Cell::number(fit.ks, 3),
            reason,
        ]);
        chart = chart.line(&format!("{name} rate"), fit.nodes_by_day.iter().copied());
    }
    document.table(
        table
            .without_blank_columns()
            .with_note(format!("On average {:.1} nodes arrive a day.", arrivals.per_day)),
    );
    document.figure(chart.figure("Node arrivals"));
}

pub(super) fn add_exponents(document: &mut Document, fit: &Fit) {
    let (predicted, observed) = (fit.activity.predicted_gamma, &fit.observed_gamma);
    let header =
        ["exponent", "gamma", "s.e.", "from count", "nodes", "KS distance", "not estimable"];
    let mut table = Table::new("Predicted and observed exponents", header);
    let joint = fit.activity.estimate().as_ref();
    let mut row = |name: &str, cells: Estimate<Vec<Cell>>| {
        let reason =
            |reason: Reason| [vec![Cell::Blank; 5], vec![reason.to_string().into()]].concat();
        table.row([name.into()].into_iter().chain(cells.unwrap_or_else(reason)));
    };
    row(
        "predicted, joint",
        joint
            .map(|joint| vec![Cell::number(joint.gamma, 2), Cell::number(joint.gamma_se, 2)])
            .map_err(|&reason| reason),
    );
    for (name, law) in
        [("observed, edges made", observed.initiated), ("observed, degree", observed.degree)]
    {
        row(
            name,
            law.map(|law| {
                vec![
                    Cell::number(law.gamma, 2),
                    Cell::number(law.se, 2),
                    law.xmin.into(),
                    law.tail_nodes.into(),
                    Cell::number(law.ks, 3),
                ]
            }),
        );
    }
    table.row(["predicted, naive (biased)".into(), Cell::number(predicted.naive, 2)]);
    document.table(table.without_blank_columns().with_note(
        "The prediction is for the edges made in a whole life. A record with unfinished lives is steeper.",
    ));
    add_tests(document, observed);

    let made = &observed.initiated_distribution;
    let slope = |gamma: Option<f64>| {
        let xmin = observed.initiated.ok().map(|law| law.xmin);
        let tail = made.0.iter().filter(move |&&(count, _)| xmin.is_some_and(|xmin| count >= xmin));
        tail.filter_map(move |&(count, _)| {
            Some((
                count as f64,
                made.share_from(xmin?) * (count as f64 / xmin? as f64).powf(1.0 - gamma?),
            ))
        })
    };
    let chart = distribution_chart("edges")
        .points("edges made", shares(made))
        .points("degree", shares(&observed.degree_distribution))
        .line(
            "predicted slope",
            slope(joint.ok().map(|joint| joint.gamma))
                .filter(|&(_, share)| share * fit.counts.nodes as f64 > 0.1),
        );
    document.figure(chart.figure("Degree distributions"));
}

fn add_tests(document: &mut Document, observed: &Exponents) {
    let tests = [("edges made", observed.initiated_test), ("degree", observed.degree_test)];
    let mut table = Table::new("Tests of the power laws", ["count", "p", "power law"])
        .with_group("lognormal", &["mu", "sigma", "z", "p", "better law"]);
    for (name, test) in tests.iter().filter_map(|&(name, test)| Some((name, test?))) {
        let Lognormal { mu, sigma, z, p_value, .. } = test.lognormal;
        let better = if z > 0.0 { "power law" } else { "lognormal" };
        table.row([
            name.into(),
            Cell::number(test.p_value, 3),
            if test.p_value < 0.1 { "ruled out" } else { "plausible" }.into(),
            Cell::number(mu, 2),
            Cell::number(sigma, 2),
            Cell::number(z, 2),
            Cell::number(p_value, 3),
            if p_value < 0.1 && sigma.is_some() { better } else { "neither" }.into(),
        ]);
    }
    if let Some(test) = tests.iter().find_map(|&(_, test)| test) {
        document.table(table.with_note(format!(
            "The first p is from {} sets of counts drawn from the power law, and the second from Vuong's test on the \
             same tail. Both verdicts are at 0.1.",
            test.replicates
        )));
    }
}

pub(super) fn distribution_chart(label: &str) -> Chart {
    Chart::new(Axis::Logarithmic, label, "share with at least so many")
        .vertical(Vertical::Logarithmic)
}

pub(super) fn shares(distribution: &Distribution) -> impl Iterator<Item = (f64, f64)> {
    distribution.0.iter().map(|&(count, _)| (count as f64, distribution.share_from(count)))
}
