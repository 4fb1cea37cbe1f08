//! Forecasts of the next day, in a report.

use tieflow_circle::{Candidates, Gain, Prediction, Predictor, Verdict};
use tieflow_report::{Axis, Cell, Chart, Document, Table};

use super::run::DayForecast;

/// The predictors that the chart has room for.
const DRAWN: [Predictor; 4] =
    [Predictor::Wcl, Predictor::ResourceAllocation, Predictor::OwnContacts, Predictor::Combined];

/// Adds each day's forecasts, and the last day's precision-recall curves.
pub fn add_forecasts(document: &mut Document, name: &str, forecasts: &[DayForecast]) {
    let header =
        ["day", "candidates", "pairs", "ties", "predictor", "AUC", "precision at 10", "at 100"];
    let mut table = Table::new(format!("{name}: forecasts of the next day"), header);
    for DayForecast { day, forecast: f } in forecasts {
        let scores =
            [f.performance.auc, f.performance.precision_at_10, f.performance.precision_at_100];
        let [day, pairs, ties] = [*day, f.pairs as usize, f.ties as usize].map(Cell::from);
        let cells = [day, f.candidates.name().into(), pairs, ties, f.predictor.name().into()];
        table.row(cells.into_iter().chain(scores.map(|score| Cell::number(score, 3))));
    }
    document.table(table.with_note(
        "Among people present on both days. New pairs had no contact on the earlier one.",
    ));
    let Some(last) = forecasts.last().map(|last| last.day) else { return };
    for candidates in [Candidates::All, Candidates::New] {
        let own = forecasts.iter().filter(|own| own.day == last).map(|own| &own.forecast);
        let drawn = own.filter(|f| f.candidates == candidates && DRAWN.contains(&f.predictor));
        let chart = drawn.fold(Chart::new(Axis::Linear, "recall", "precision"), |chart, f| {
            let points = f.performance.curve.iter().map(|point| (point.recall, point.precision));
            chart.line(f.predictor.name(), points)
        });
        document.figure(chart.figure(format!("{name}: {} ties of day {last}", candidates.name())));
    }
}

/// Adds each predictor's mean AUC, and says whether circle links add anything.
pub fn add_prediction(document: &mut Document, name: &str, prediction: &Prediction) {
    let header = ["predictor", "all pairs", "new pairs", "weight in the combined score"];
    let mut table = Table::new(format!("{name}: mean AUC on the next day"), header);
    let (new, all) = prediction.mean_aucs.split_at(prediction.mean_aucs.len() / 2);
    for (k, (new, all)) in new.iter().zip(all).enumerate() {
        let is_term = !matches!(all.predictor, Predictor::Combined | Predictor::CombinedWithoutWcl);
        let weight = prediction.weights.get(k).filter(|_| is_term).map(|term| term.weight);
        let numbers = [Cell::number(all.auc, 3), Cell::number(new.auc, 3), Cell::number(weight, 2)];
        table.row(std::iter::once(all.predictor.name().into()).chain(numbers));
    }
    let met = prediction.weights.last().map_or(0.0, |term| term.weight);
    document.table(table.with_note(format!(
        "Each day weighs as its ties. A combined score is fitted only on what came before the day \
         that it predicts. The weights are those after the last day, of ln(1 + score); having met \
         the day before adds {met:.2}."
    )));
    for gain in prediction.circle_link_gains.iter().rev() {
        document.paragraph(format!(
            "Among {} pairs, {}.",
            gain.candidates.name(),
            gain_in_words(gain)
        ));
    }
}

/// Whether circle links add anything, as the end of a sentence.
fn gain_in_words(gain: &Gain) -> String {
    let Gain { days, ties, .. } = gain;
    let basis = format!("{ties} ties on {days} {}", if *days == 1 { "day" } else { "days" });
    let Some((change, [low, high])) = gain.gain.zip(gain.interval) else {
        return format!("there are too few ties or people to tell what circle links add ({basis})");
    };
    let verdict = match gain.verdict {
        Verdict::Better => "circle links add to the other scores",
        Verdict::Worse => "circle links add nothing, and the score that has them did worse",
        Verdict::NotShown => "circle links add nothing that can be told from chance",
    };
    format!(
        "{verdict}: they change the AUC by {change:+.4} (95% interval {low:+.4} to {high:+.4}; {basis})"
    )
}
