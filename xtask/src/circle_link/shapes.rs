//! The shapes that Figures 2 and 3 are said to show.

use tieflow::circle::Outcome;
use tieflow::circle::report::Named;
use tieflow::report::{Axis, Cell, Chart, Document, Table};
use tieflow_stats::{Moments, central_moment, chi_squared_p, mean, skewness};

/// The width of a bin of entropies, in bits.
const BIN: f64 = 0.25;

fn conditional_entropies(day: &Outcome) -> Vec<f64> {
    day.plots.entropies.iter().map(|&(_, h2)| h2).collect()
}

/// The skewness and excess kurtosis of the egos' H2, and the p-value of Jarque and Bera's test that it is normal.
pub fn normality(day: &Outcome) -> [f64; 3] {
    jarque_bera(&conditional_entropies(day))
}

fn jarque_bera(values: &[f64]) -> [f64; 3] {
    let skew = skewness(values);
    let excess = central_moment(values, 4) / central_moment(values, 2).powi(2) - 3.0;
    let statistic = values.len() as f64 / 6.0 * (skew * skew + excess * excess / 4.0);
    [skew, excess, chi_squared_p(statistic, 2)]
}

/// The slope of ln W_CL on ln betweenness, over the edges with a link. Inverse proportion has -1.
pub fn slope(day: &Outcome) -> f64 {
    let mut logs = Moments::new(2);
    for (betweenness, w_cl) in day.plots.edges.iter().filter(|edge| edge.1 > 0.0) {
        logs.add(ndarray::array![[betweenness.ln(), w_cl.ln()]].view());
    }
    let covariance = logs.covariance();
    covariance[[0, 1]] / covariance[[0, 0]]
}

pub fn describe(report: &mut Document, days: &[Named]) {
    report.heading("Figures 2 and 3: entropies and betweenness");
    let header = ["data", "skewness of H2", "excess kurtosis", "p of normality", "log-log slope"];
    let mut table = Table::new("Shapes", header).with_note(
        "The test is Jarque and Bera's. The slope is of W_CL on betweenness, over the edges with a link.",
    );
    for (name, day) in days {
        let [skew, excess, p] = normality(day);
        let [skew, excess, slope] = [skew, excess, slope(day)].map(|x| Cell::number(x, 2));
        table.row([name.as_str().into(), skew, excess, Cell::Probability(p), slope]);
    }
    report.table(table);
    for (name, day) in days.iter().filter(|(name, _)| name.ends_with(" day 1")) {
        let values = conditional_entropies(day);
        let (centre, variance) = (mean(values.clone()).unwrap_or(0.0), central_moment(&values, 2));
        let bins =
            || (0..=values.iter().fold(0, |last, h2| last.max((h2 / BIN) as i32))).map(f64::from);
        let seen = bins().map(|bin| {
            let count = values.iter().filter(|&h2| (h2 / BIN).floor() == bin).count();
            ((bin + 0.5) * BIN, count as f64 / values.len() as f64 / BIN)
        });
        let normal =
            bins().flat_map(|bin| (0..5).map(move |k| (bin + f64::from(k) / 5.0) * BIN)).map(|x| {
                let height = (-(x - centre).powi(2) / (2.0 * variance)).exp();
                (x, height / (std::f64::consts::TAU * variance).sqrt())
            });
        let chart = Chart::new(Axis::Linear, "H2 (bits)", "density").points("egos", seen);
        report
            .figure(chart.line("normal", normal).figure(format!("{name}: the distribution of H2")));
        day.plots.add_to(report, name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_values_are_not_normal() {
        // The kurtosis is 1, so the statistic is 24 / 6, and its tail is exp(-2).
        let [skew, excess, p] = jarque_bera(&[0.0, 1.0].repeat(12));
        assert!(skew == 0.0 && excess == -2.0 && (p - (-2.0_f64).exp()).abs() < 1e-12);
    }
}
