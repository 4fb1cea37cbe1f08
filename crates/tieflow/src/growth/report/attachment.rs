//! Attachment by degree and age.

use tieflow_growth::{ATTACHMENT_RULES, Attachment, KernelBin};
use tieflow_report::{Axis, Chart, Document, Vertical};

use super::add_part;
use super::models::{estimate, ranked};

pub(super) fn add(document: &mut Document, attachment: &Attachment) {
    let Attachment { scored_edges, held_out_edges, uniform_loglik, linear_loglik, models, .. } =
        attachment;
    let title = "Attachment models";
    let table = ranked(title, &attachment.ranking, &["estimate", "s.e."], |name| {
        let fit = &models[name].fit;
        (estimate(fit, &fit.parameters[0].name).into(), fit)
    });
    let formulas: Vec<_> =
        ATTACHMENT_RULES.iter().map(|rule| format!("{}: {}.", rule.name, rule.formula)).collect();
    document.table(table.with_note(format!(
        "{}\nUniform choice has loglik {uniform_loglik:.1}, and linear attachment {linear_loglik:.1}.\nOf the {scored_edges} edges to an existing node, the last {held_out_edges} are also held out of a fit and scored.",
        formulas.join(" ")
    )));

    let chart = Chart::new(
        Axis::Linear,
        "tau, or degree_share for DR",
        "log-likelihood per edge, above uniform",
    );
    let chart = models.iter().fold(chart.vertical(Vertical::Free), |chart, (name, model)| {
        chart.line(
            &format!("model {name}"),
            model
                .profile
                .iter()
                .map(|&(value, loglik)| (value, (loglik - uniform_loglik) / *scored_edges as f64)),
        )
    });
    document.figure(
        chart.figure("Likelihood of attachment. Each model is shown against its own parameter"),
    );

    let kernels = [
        ("degree", "degree (edges)", "D", &attachment.degree_kernel),
        ("age", "age (days)", "A", &attachment.age_kernel),
    ];
    for (by, label, model, kernel) in kernels {
        add_part(document, &format!("The free weight of each {by}"), kernel, |document, bins| {
            let tau = models.get(model).and_then(|model| model.fit.parameters[0].estimate);
            document.figure(
                kernel_chart(bins, label, model, tau).figure(format!("Attachment by {by}")),
            );
        });
    }
}

fn kernel_chart(bins: &[KernelBin], label: &str, model: &str, tau: Option<f64>) -> Chart {
    let middle = |bin: &KernelBin| (bin.from as f64 * bin.to as f64).sqrt();
    // The weights have no scale, so the power law goes through their centre.
    let centre = |of: &dyn Fn(&KernelBin) -> f64| {
        let used = bins.iter().filter(|bin| bin.edges > 0);
        (used.clone().map(|bin| bin.edges as f64 * of(bin).ln()).sum::<f64>()
            / used.map(|bin| bin.edges as f64).sum::<f64>())
        .exp()
    };
    let (x, y) = (centre(&middle), centre(&|bin| bin.weight));
    let power = bins.iter().filter_map(|bin| Some((middle(bin), y * (middle(bin) / x).powf(tau?))));
    Chart::new(Axis::Logarithmic, label, "weight (first bin = 1)")
        .vertical(Vertical::Logarithmic)
        .points("free weights", bins.iter().map(|bin| (middle(bin), bin.weight)))
        .line(&format!("model {model}"), power)
}
