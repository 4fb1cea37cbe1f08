//! The report of goodness of fit.

use tieflow_report::{Bars, Cell, Document, Table, Violin};
use tieflow_saom::{Candidate, Category, GofTest, GoodnessOfFit, Statistic};

/// The table names at most this many values that a statistic misses.
const MOST_MISSES: usize = 6;
/// The ranking shows this many effects, with the predictions for this many of the worst misfits.
const MOST_CANDIDATES: usize = 10;
const MOST_PREDICTIONS: usize = 3;

/// The tests, the values that the model misses, the effects that might mend it, and a violin plot
/// of each statistic.
pub fn gof(gof: &GoodnessOfFit) -> Document {
    let mut document = Document::new("Goodness of fit");
    let mut table = Table::new(
        "Mahalanobis tests",
        ["variable", "statistic", "period", "distance", "p", "outside the 95% range"],
    );
    let all = || gof.tests.iter().chain(&gof.by_period);
    for test in all() {
        let misses: Vec<_> = test.categories.iter().filter_map(miss).collect();
        table.row([
            test.variable.as_str().into(),
            names(test).0.into(),
            test.period.map_or(Cell::Blank, Cell::from),
            Cell::number(test.distance, 1),
            super::probability((!test.categories.is_empty()).then_some(test.p)),
            match test.categories.is_empty() {
                true => "nothing varies, so nothing is tested".into(),
                false => super::some_of(&misses, MOST_MISSES, "; ").into(),
            },
        ]);
    }
    document.table(table.without_blank_columns().with_note(
        "A small p is a misfit. The last column has observed values against their simulated means.",
    ));
    add_candidates(&mut document, gof);
    super::add_simulated(&mut document, &gof.simulated);
    all().for_each(|test| add_violins(&mut document, test));
    add_ranking(&mut document, &gof.candidates);
    document
}

fn miss(
    Category { label, observed, mean, interval: [low, high], .. }: &Category,
) -> Option<String> {
    let decimals = (1.0 - (observed - mean).abs().log10().floor()).clamp(1.0, 8.0) as usize;
    let (own, decimals) =
        if observed.fract() == 0.0 { (0, decimals.min(2)) } else { (decimals, decimals) };
    (observed < low || observed > high)
        .then(|| format!("{label}: {observed:.own$} against {mean:.decimals$}"))
}

/// A statistic's name in words, and what its categories are.
fn names(test: &GofTest) -> (String, &'static str) {
    let (words, category) = match test.statistic {
        Statistic::Indegree => ("indegrees", "indegree"),
        Statistic::Outdegree => ("outdegrees", "outdegree"),
        Statistic::TriadCensus => ("triad census", "type of triad"),
        Statistic::Geodesic => ("geodesic distances", "distance (hops)"),
        Statistic::Behavior => ("scores", "score"),
        Statistic::EdgewisePartners => ("edgewise shared partners", "partners of a tie"),
        Statistic::DyadwisePartners => ("dyadwise shared partners", "partners of a pair"),
        Statistic::MixedTriadCensus => ("mixed triad census", "type of triad"),
        Statistic::EgoAlter => ("ego-alter table", "ego and alter"),
        Statistic::Transitions => ("transitions", "score at the start and end"),
        Statistic::Autocorrelation => ("autocorrelation", "coefficient"),
        Statistic::Effects => return (test.name.clone(), "effect"),
        Statistic::Own => return (test.name.clone(), "value"),
    };
    let brackets = test.name.split_once('(').map(|(_, rest)| format!(" ({rest}"));
    (words.to_owned() + &brackets.unwrap_or_default(), category)
}

fn title(test: &GofTest) -> String {
    match &*test.variable {
        "" => names(test).0,
        variable => format!("{variable}, {}", names(test).0),
    }
}

fn add_candidates(
    document: &mut Document,
    GoodnessOfFit { tests, candidates, .. }: &GoodnessOfFit,
) {
    let predicted = |own: &Candidate, test: usize| {
        own.predicted.iter().find(|prediction| prediction.test == test).cloned()
    };
    let mut worst: Vec<_> = (1..).zip(tests).collect();
    worst.retain(|&(k, _)| candidates.iter().any(|own| predicted(own, k).is_some()));
    worst.sort_by(|(_, a), (_, b)| a.p.total_cmp(&b.p).then(b.distance.total_cmp(&a.distance)));
    worst.truncate(worst.iter().filter(|own| own.1.is_misfit()).count().clamp(1, MOST_PREDICTIONS));

    let is_one = tests
        .iter()
        .map(|test| &test.name)
        .filter(|&name| worst.iter().any(|own| own.1.name == *name))
        .count()
        == worst.len();
    let table =
        Table::new("Effects to add", ["variable", "effect"]).with_group("score test", &["z", "p"]);
    let heading = |test: &GofTest| if is_one { names(test).0 } else { title(test) };
    let mut table = worst
        .iter()
        .fold(table, |table, own| table.with_group(&heading(own.1), &["distance", "p"]));
    let cells = |(distance, p)| [Cell::number(distance, 1), Cell::Probability(p)];
    if !candidates.is_empty() {
        let now = worst.iter().flat_map(|(_, test)| cells((test.distance, test.p)));
        table.row([Cell::Blank, "none".into(), Cell::Blank, Cell::Blank].into_iter().chain(now));
    }
    for own in candidates.iter().take(MOST_CANDIDATES) {
        let after = worst.iter().filter_map(|&(k, _)| predicted(own, k));
        let test = [Cell::number(own.z, 2), super::probability(own.test.p)];
        let named = super::parameter_cells(&own.parameter).into_iter().chain(test);
        table.row(named.chain(after.flat_map(|own| cells((own.distance, own.p)))));
    }
    document.table(table.with_note(format!(
        "The highest of {} score tests, each for adding one effect alone. One in 20 has a p below \
         0.05 by chance. The predicted distance and p are rough, and more so after a large misfit: \
         fit the effect to see.",
        candidates.len()
    )));
}

fn add_ranking(document: &mut Document, candidates: &[Candidate]) {
    let is_one =
        candidates.windows(2).all(|own| own[0].parameter.variable() == own[1].parameter.variable());
    let row = |Candidate { parameter, z, .. }: &Candidate| {
        Some((
            if is_one {
                parameter.title()
            } else {
                format!("{}: {}", parameter.variable(), parameter.title())
            },
            vec![(*z)?.into()],
        ))
    };
    let rows = candidates.iter().take(MOST_CANDIDATES).filter_map(row).collect();
    let bars = Bars { series: Vec::new(), rows, x_label: "score test (z)".into() };
    document.figure(
        bars.figure("Effects to add. The highest score tests of effects that were left out"),
    );
}

fn add_violins(document: &mut Document, test: &GofTest) {
    let violin = |Category { label, simulated, observed, .. }: &Category| Violin {
        label: label.clone(),
        simulated: simulated.clone(),
        observed: *observed,
    };
    let period = test.period.map_or(String::new(), |period| format!(", period {period}"));
    let p = if test.p < 0.001 { "p < 0.001".into() } else { format!("p = {:.3}", test.p) };
    let caption = format!(
        "{}{period}. The data (points) and the simulations (violins, with quartiles and 95% ranges), in standard deviations or, for a count whose s.d. is below 1, in ones; {p}",
        title(test)
    );
    document.figure(Violin::figure(
        test.categories.iter().map(violin).collect(),
        [names(test).1, "standardised deviation from the mean"],
        caption,
    ));
}
