//! The report of goodness of fit.

use tieflow_report::{Cell, Document, Table, Violin};
use tieflow_saom::{Category, GofTest, GoodnessOfFit, Statistic};

/// The table names at most this many counts that a statistic misses.
const MOST_MISSES: usize = 6;

/// The tests, the counts that the model misses, and a violin plot of each statistic.
pub fn gof(gof: &GoodnessOfFit) -> Document {
    let mut document = Document::new("Goodness of fit");
    let mut table = Table::new(
        "Mahalanobis tests",
        ["variable", "statistic", "period", "distance", "p", "outside the 95% range"],
    );
    let all = || gof.tests.iter().chain(&gof.by_period);
    for test in all() {
        let describe =
            |Category { label, observed, mean, interval: [low, high], .. }: &Category| {
                (observed < low || observed > high)
                    .then(|| format!("{label}: {observed} against {mean:.1}"))
            };
        let misses: Vec<_> = test.categories.iter().filter_map(describe).collect();
        table.row([
            test.variable.as_str().into(),
            names(test.statistic).0.into(),
            test.period.map_or(Cell::Blank, Cell::from),
            Cell::number(test.distance, 1),
            Cell::Probability(test.p),
            super::some_of(&misses, MOST_MISSES, "; ").into(),
        ]);
    }
    document.table(table.without_blank_columns().with_note(
        "A small p is a misfit. The last column has observed counts against their simulated means.",
    ));
    super::add_simulated(&mut document, &gof.simulated);
    all().for_each(|test| add_violins(&mut document, test));
    document
}

/// A statistic's name, and what its categories are.
fn names(statistic: Statistic) -> (&'static str, &'static str) {
    match statistic {
        Statistic::Indegree => ("indegrees", "indegree"),
        Statistic::Outdegree => ("outdegrees", "outdegree"),
        Statistic::TriadCensus => ("triad census", "type of triad"),
        Statistic::Geodesic => ("geodesic distances", "distance (hops)"),
        Statistic::Behavior => ("scores", "score"),
    }
}

fn add_violins(document: &mut Document, test: &GofTest) {
    let violin = |count: &Category| {
        // A count that hardly varies is shown in whole units.
        let sd = tieflow_stats::central_moment(&count.simulated, 2).sqrt().max(1.0);
        let standard = |value: &f64| (value - count.mean) / sd;
        Violin {
            label: count.label.clone(),
            simulated: count.simulated.iter().map(standard).collect(),
            observed: standard(&count.observed),
        }
    };
    let (name, category) = names(test.statistic);
    let period = test.period.map_or(String::new(), |period| format!(", period {period}"));
    let p = if test.p < 0.001 { "p < 0.001".into() } else { format!("p = {:.3}", test.p) };
    let caption =
        format!("{}, {name}{period}. Counts in the data and in simulations; {p}", test.variable);
    document.figure(Violin::figure(
        test.categories.iter().map(violin).collect(),
        [category, "count (s.d. from the mean)"],
        caption,
    ));
}
