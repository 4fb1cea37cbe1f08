//! Posterior predictive checks.

use tieflow_dcfm::{Band, Check, Fit, Verdict};
use tieflow_report::{Axis, Cell, Chart, Document, Table};

/// A chart shows at most this many steps, evenly spaced.
const MOST_STEPS: usize = 1000;
/// Chance does not put births outside the model's band for this many steps in a row.
const LONG_STRETCH: usize = 5;

fn name(check: &Check) -> String {
    check.statistic.replace('_', " ")
}

/// Says in which ways the model's histories differ from the data, if in any.
pub fn misfit(fit: &Fit) -> Option<String> {
    type Test = fn(&Check) -> bool;
    let kinds: [(&str, Test); 4] = [
        ("too low", |check| check.level.verdict == Verdict::ModelTooLow),
        ("too high", |check| check.level.verdict == Verdict::ModelTooHigh),
        ("too steady over time", |check| check.variation.verdict == Verdict::ModelTooLow),
        ("too variable over time", |check| check.variation.verdict == Verdict::ModelTooHigh),
    ];
    let faults = kinds.into_iter().filter_map(|(fault, has_it)| {
        let names: Vec<_> = fit.checks.iter().filter(|check| has_it(check)).map(name).collect();
        (!names.is_empty()).then(|| format!("{fault} in {}", names.join(", ")))
    });
    let faults = faults.collect::<Vec<_>>().join("; ");
    let stretch = stretch(fit).unwrap_or_default();
    (!faults.is_empty()).then(|| {
        format!(
            "The model does not fit these data. Simulated from the fit, it is {faults}.{stretch} The \
             intervals assume that it fits, so they may be too narrow. The groups may still be right: \
             their held-out fit tells more of that."
        )
    })
}

/// Names the longest run of steps with the data's births on one side of the model's.
fn stretch(fit: &Fit) -> Option<String> {
    let births = fit.checks.iter().find(|check| check.statistic == "births")?;
    let sides: Vec<_> = (fit.start + 1..).zip(births.by_step.iter().map(Band::side)).collect();
    let runs = sides.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1.is_ne());
    let run = runs.max_by_key(|run| run.len()).filter(|run| run.len() >= LONG_STRETCH)?;
    let ((first, side), (last, _)): ((usize, _), _) = (run[0], run[run.len() - 1]);
    let amount = if side.is_lt() { "many" } else { "few" };
    Some(format!(" It has too {amount} births in every step from {first} to {last}."))
}

/// Adds the checks as tables, and as charts by step.
pub fn add_checks(report: &mut Document, fit: &Fit) {
    if fit.checks.is_empty() {
        report.paragraph("The fit was interrupted, so it was not checked against the data.");
        return;
    }
    report.paragraph(
        "Histories are simulated from draws of the posterior, each with its rates, friendliness and \
         contexts. A check fails if the data are beyond all of them, and over three standard \
         deviations from their median.",
    );
    let header = ["statistic", "data", "model", "2.5%", "97.5%", "the model is"];
    let cells = |check: &Check, band: &Band, [low, high]: [&str; 2]| {
        let values = [band.observed, band.predicted, band.interval[0], band.interval[1]];
        let verdict = match band.verdict {
            Verdict::Fits if band.side().is_eq() => "in line",
            Verdict::Fits => "borderline",
            Verdict::ModelTooLow => low,
            Verdict::ModelTooHigh => high,
        };
        let values = values.map(|value| Cell::significant(value, 3));
        [name(check).into()].into_iter().chain(values).chain([verdict.into()]).collect::<Vec<_>>()
    };
    let mut levels = Table::new("Mean over the steps", header.into_iter().chain(["steps outside"]))
        .with_note(format!(
            "Of the {} steps, those in which the data are outside the model's central 95%. About {:.0} \
             or fewer are expected.",
            fit.steps,
            0.05 * fit.steps as f64
        ));
    let mut variation = Table::new("Standard deviation over the steps", header);
    for check in &fit.checks {
        let level = cells(check, &check.level, ["TOO LOW", "TOO HIGH"]);
        levels.row(level.into_iter().chain([check.steps_outside.into()]));
        variation.row(cells(check, &check.variation, ["TOO STEADY", "TOO VARIABLE"]));
    }
    report.table(levels);
    report.table(variation);
    fit.checks.iter().for_each(|check| add_chart(report, check, fit.start));
}

fn add_chart(report: &mut Document, check: &Check, start: usize) {
    let steps = check.by_step.iter().enumerate().step_by(check.by_step.len().div_ceil(MOST_STEPS));
    let steps = steps.map(|(step, band)| ((start + step + 1) as f64, band));
    let name = name(check);
    let label = match name.as_str() {
        "births" | "deaths" => format!("{name} (links per step)"),
        "mean degree" | "largest degree" => format!("{name} (links)"),
        _ => name.clone(),
    };
    let chart = Chart::new(Axis::Linear, "step", &label)
        .band("model, 95%", steps.clone().map(|(step, band)| (step, band.interval)))
        .points("data", steps.map(|(step, band)| (step, band.observed)));
    report.figure(chart.figure(format!("Check of {name}. Most points should lie in the band")));
}
