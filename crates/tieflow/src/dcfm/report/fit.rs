//! A fit's estimates, and how far to trust them.

use tieflow_dcfm::{Fit, MAX_RHAT, Posterior};
use tieflow_graph::Setting;
use tieflow_report::{Axis, Cell, Chart, Document, Table, Vertical};

use crate::notes::add_notes;

pub(super) const POSTERIOR_COLUMNS: [&str; 6] = ["mean", "sd", "2.5%", "97.5%", "R-hat", "ESS"];

pub(super) fn cells(posterior: &Posterior) -> impl Iterator<Item = Cell> + use<> {
    let Posterior { mean, sd, interval: [low, high], rhat, ess, .. } = *posterior;
    // The standard deviation keeps two digits.
    let decimals = if sd > 0.0 { (1.0 - sd.log10().floor()).clamp(4.0, 10.0) } else { 4.0 };
    let values = [mean, sd, low, high].map(|value| Cell::number(value, decimals as usize));
    values.into_iter().chain([Cell::number(rhat, 3), Cell::number(ess.map(f64::round), 0)])
}

/// The whole report. It lists the `most_actors` friendliest actors.
pub fn fit(fit: &Fit, most_actors: usize) -> Document {
    let mut report = Document::new("Fit of the Dynamic Contextual Friendship Model");
    super::misfit(fit).into_iter().for_each(|misfit| report.warning(misfit));
    add_estimates(&mut report, fit);
    report.heading("Does the model fit?");
    super::add_checks(&mut report, fit);
    report.heading("Actors");
    super::add_actors(&mut report, fit, most_actors);
    report
}

/// Adds the verdict on convergence, the rates, their traces, and what the data cannot identify.
pub fn add_estimates(report: &mut Document, fit: &Fit) {
    let Fit { chains, sweeps, warmup, start, steps, .. } = fit;
    let run = format!("{chains} chains of {sweeps} sweeps, of which {warmup} are warm-up");
    match (fit.converged, fit.interrupted) {
        (true, _) => report.paragraph(format!("Converged after {run}.")),
        (_, true) => report.warning(format!("NOT CONVERGED: interrupted after {run}.")),
        _ => report.warning(format!(
            "NOT CONVERGED: R-hat is not below {MAX_RHAT} after {run}. Do not use these estimates; \
             raise {:#}.",
            Setting::named("max_sweeps")
        )),
    }
    let fixed = super::fixed_parameters(&fit.model);
    report.paragraph(format!("{} actors in the {steps} steps after step {start}, which is taken as given. Fixed: {fixed}.", fit.actors.len()));
    add_notes(report, &fit.notes);
    if fit.capped_weights > 0 {
        let (count, cap) = (fit.capped_weights, fit.model.weight_cap);
        report.warning(format!(
            "{count} weights are above the cap, and grow or decay as if they were {cap}."
        ));
    }

    let mut table = Table::new("Posterior", ["parameter"].into_iter().chain(POSTERIOR_COLUMNS)).with_note(
        "A pair's new weight has mean gamma_high × (old + epsilon) after a meeting, and otherwise \
         gamma_low × old. ESS is the effective sample size.",
    );
    let rates = [
        ("gamma_high", &fit.gamma_high, &fit.draws.gamma_high),
        ("gamma_low", &fit.gamma_low, &fit.draws.gamma_low),
    ];
    for (name, posterior, _) in rates {
        let name = if posterior.sd == 0.0 { format!("{name} (given)") } else { name.into() };
        table.row([name.into()].into_iter().chain(cells(posterior)));
    }
    table.row(["mean friendliness".into()].into_iter().chain(cells(&fit.mean_friendliness)));
    report.table(table);
    if fit.converged && !fit.mean_friendliness.has_converged() {
        report.paragraph(
            "The chains agree on the rates, but not on the mean friendliness: they have found \
             different arrangements of the contexts. Its interval spans those that they found.",
        );
    }
    for (name, _, draws) in rates.into_iter().filter(|(_, posterior, _)| posterior.sd > 0.0) {
        let mut chart =
            Chart::new(Axis::Linear, "draw after warm-up", name).vertical(Vertical::Free);
        for (chain, draws) in (1..=4).zip(draws.outer_iter()) {
            let points = draws.iter().enumerate().map(|(k, &draw)| (k as f64 + 1.0, draw));
            chart = chart.points(&format!("chain {chain}"), points);
        }
        report.figure(chart.figure(format!("Draws of {name}. Chains that agree overlap")));
    }

    report.heading("What the data cannot identify");
    for limit in &fit.unidentified {
        report.paragraph(format!("{}. {}", limit.what, limit.why));
    }
}
