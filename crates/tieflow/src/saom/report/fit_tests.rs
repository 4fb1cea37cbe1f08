//! The report of the tests of a fit.

use tieflow_report::{Cell, Document, Table};
use tieflow_saom::{ChiSquared, Importance, Parameter, ScoreTests, TimeTest, WaldTest, limits};

use super::{decimals, parameter_cells, probability};
use tieflow_saom::Tests;

const TEST: [&str; 3] = ["chi-squared", "df", "p"];

fn test_cells(test: &ChiSquared) -> [Cell; 3] {
    [Cell::number(test.p.map(|_| test.chi_squared), 2), test.df.into(), probability(test.p)]
}

/// A value of each effect in each period. Many periods take a row each, and not a column.
fn by_period<'a>(
    title: &str,
    effects: impl Iterator<Item = (&'a Parameter, Vec<Option<f64>>)>,
) -> Table {
    let effects: Vec<_> = effects.collect();
    let periods = effects.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
    let names: Vec<_> = match periods {
        ..=8 => (1..=periods).map(|period| format!("period {period}")).collect(),
        _ => vec!["period".into(), "value".into()],
    };
    let is_wide = names.len() == periods;
    let mut table =
        Table::new(title, ["variable".into(), "effect".into()].into_iter().chain(names));
    for (parameter, values) in effects {
        let (name, cells) = (
            || parameter_cells(parameter).into_iter(),
            values.into_iter().map(|value| Cell::number(value, 3)),
        );
        match is_wide {
            true => table.row(name().chain(cells)),
            false => (1..).zip(cells).for_each(|(period, cell): (usize, _)| {
                table.row(name().chain([period.into(), cell]))
            }),
        }
    }
    table
}

/// Wald and score tests, the test over time, and the importance of effects.
pub fn tests(tests: &Tests) -> Document {
    let mut document = Document::new("Tests of an actor-oriented model");
    add_wald_tests(&mut document, &tests.wald_tests);
    add_score_tests(&mut document, &tests.score);
    match &tests.score.time_test {
        Some(time) => add_time_test(&mut document, time),
        None => document.paragraph(format!(
            "A test over time needs two periods, and at most {} effects times periods.",
            limits::TIME_DUMMIES
        )),
    }
    add_importance(&mut document, &tests.importance);
    super::add_simulated(&mut document, &tests.score.simulated);
    document
}

fn add_wald_tests(document: &mut Document, tests: &[WaldTest]) {
    let mut table =
        Table::new("Wald tests", ["hypothesis", "estimate", "s.e."].into_iter().chain(TEST));
    for test in tests {
        let alone = test.terms.first().filter(|_| test.terms.len() == 1);
        let cells = [alone.map(|term| term.estimate), alone.map(|term| term.se)]
            .map(|value| Cell::number(value, decimals(alone.map(|term| term.se))));
        table.row(
            [test.hypothesis.as_str().into()]
                .into_iter()
                .chain(cells)
                .chain(test_cells(&test.test)),
        );
    }
    document.table(table.without_blank_columns());
}

fn add_score_tests(document: &mut Document, tests: &ScoreTests) {
    let mut table = Table::new(
        "Score tests",
        ["variable", "effect", "against", "one step", "z"].into_iter().chain(TEST),
    );
    for test in &tests.score_tests {
        let numbers = [Some(test.value), test.one_step, test.z].map(|value| Cell::number(value, 3));
        table.row(
            parameter_cells(&test.parameter)
                .into_iter()
                .chain(numbers)
                .chain(test_cells(&test.test)),
        );
    }
    if let Some(joint) = tests.joint_score_test.filter(|_| tests.score_tests.len() > 1) {
        table.row(
            [Cell::Blank, "all together".into(), Cell::Blank, Cell::Blank, Cell::Blank]
                .into_iter()
                .chain(test_cells(&joint)),
        );
    }
    document.table(table.with_note(
        "One step is a rough estimate, had the effect been fitted. An effect with 0 df is collinear with the model's.",
    ));
    let mut table = Table::new(
        "One-step estimates with the tested effects",
        ["variable", "effect", "estimate"],
    );
    tests.one_step.iter().for_each(|value| {
        table.row(
            parameter_cells(&value.parameter).into_iter().chain([Cell::number(value.estimate, 3)]),
        )
    });
    document.table(table);
}

fn add_time_test(document: &mut Document, time: &TimeTest) {
    let mut table =
        Table::new("Heterogeneity over time", ["variable", "effect"].into_iter().chain(TEST));
    table.row([Cell::Blank, "all together".into()].into_iter().chain(test_cells(&time.test)));
    for effect in &time.effects {
        table.row(parameter_cells(&effect.parameter).into_iter().chain(test_cells(&effect.test)));
    }
    // With two periods, each one's test is the joint test.
    for (period, test) in (1..).zip(&time.periods).filter(|_| time.periods.len() > 2) {
        table.row(
            [Cell::Blank, format!("all in period {period}").into()]
                .into_iter()
                .chain(test_cells(test)),
        );
    }
    document.table(table.with_note("A small p says that the effect differs between periods."));
    let steps = time
        .effects
        .iter()
        .map(|effect| (&effect.parameter, effect.one_step.iter().copied().map(Some).collect()));
    document.table(by_period("One-step estimates by period", steps));
}

fn add_importance(document: &mut Document, effects: &[Importance]) {
    let table = by_period(
        "Relative importance",
        effects.iter().map(|effect| (&effect.parameter, effect.shares.clone())),
    );
    document.table(table.with_note("Each effect's share in an actor's choice at the start of the period, averaged over actors."));
}
