//! A fit's estimates, and how far to trust them.

use tieflow_dcfm::{Fit, MAX_RHAT, Posterior, Shortfall, Variant};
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

/// The whole report. It lists at most `most_rows` actors, contexts and moves.
pub fn fit(fit: &Fit, most_rows: usize) -> Document {
    let mut report = Document::new("Fit of the Dynamic Contextual Friendship Model");
    super::misfit(fit).into_iter().for_each(|misfit| report.warning(misfit));
    super::add_choice(&mut report, fit);
    report.heading("Groups");
    super::add_groups(&mut report, fit, most_rows);
    report.heading("Estimates");
    add_estimates(&mut report, fit);
    report.heading("Does the model fit?");
    super::add_checks(&mut report, fit);
    report.heading("Actors");
    super::add_actors(&mut report, fit, most_rows);
    report
}

/// Adds the verdict on convergence, the rates, their traces, and what the data cannot identify.
pub fn add_estimates(report: &mut Document, fit: &Fit) {
    let Fit { chains, sweeps, warmup, start, steps, .. } = fit;
    let run = format!("{chains} chains of {sweeps} sweeps, of which {warmup} are warm-up");
    let cause = fit.shortfall.map(|shortfall| match shortfall {
        Shortfall::Rhat => format!("R-hat is not below {MAX_RHAT}"),
        Shortfall::Ess { found, needed } => {
            format!("there are {found} effective draws, and {needed} are needed")
        }
    });
    match (cause, fit.interrupted) {
        (_, true) => report.warning(format!("NOT CONVERGED: interrupted after {run}.")),
        (None, _) => report.paragraph(format!("Converged after {run}.")),
        (Some(cause), _) => report.warning(format!(
            "NOT CONVERGED: after {run}, {cause}. Do not use these estimates; raise {:#}.",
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

    let is_extended = fit.variant != Variant::Paper && fit.model.contexts > 1;
    let extension = match is_extended {
        true => {
            " Actors in different contexts meet crossing times as often as in one, and keep their \
                 context at a redraw with the chance stay."
        }
        false => "",
    };
    let mut table = Table::new("Posterior", ["parameter"].into_iter().chain(POSTERIOR_COLUMNS)).with_note(format!(
        "A pair's new weight has mean gamma_high × (old + epsilon) after a meeting, and otherwise \
         gamma_low × old.{extension} ESS is the effective sample size."
    ));
    let mut rates = vec![
        ("gamma_high", &fit.gamma_high, &fit.draws.gamma_high),
        ("gamma_low", &fit.gamma_low, &fit.draws.gamma_low),
    ];
    if is_extended {
        rates.push(("crossing", &fit.crossing, &fit.draws.crossing));
        rates.push(("stay", &fit.stay, &fit.draws.stay));
    }
    for &(name, posterior, _) in &rates {
        let name = if posterior.sd == 0.0 { format!("{name} (given)") } else { name.into() };
        table.row([name.into()].into_iter().chain(cells(posterior)));
    }
    table.row(["mean friendliness".into()].into_iter().chain(cells(&fit.mean_friendliness)));
    report.table(table);
    let others = rates[2..].iter().map(|rate| (rate.0, rate.1));
    let others = others.chain([("the mean friendliness", &fit.mean_friendliness)]);
    let disputed = others.filter(|(_, posterior)| posterior.sd > 0.0 && !posterior.has_converged());
    let disputed: Vec<_> = disputed.map(|(name, _)| name).collect();
    if fit.converged && !disputed.is_empty() {
        report.paragraph(format!(
            "The chains agree on the rates of the weights, but not on {}: they have found different \
             arrangements of the contexts. The intervals span those that they found.",
            disputed.join(" or ")
        ));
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
    if fit.variant == Variant::Varying {
        report.paragraph(format!(
            "Actors are away, and meet nobody, for {:.0}% of the time. They keep a context meanwhile.",
            100.0 * fit.absence
        ));
        let points = (start + 1..).zip(&fit.activity).map(|(step, &own)| (step as f64, own));
        let chart = Chart::new(Axis::Linear, "step", "activity").line("posterior mean", points);
        report.figure(chart.figure("Activity. The factor on all chances of meeting in a step"));
    }

    report.heading("What the data cannot identify");
    for limit in &fit.unidentified {
        report.paragraph(format!("{}. {}", limit.what, limit.why));
    }
}
