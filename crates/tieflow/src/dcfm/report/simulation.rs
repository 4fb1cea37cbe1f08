//! The statistics of replicates.

use tieflow_dcfm::{Model, Population, Summary};
use tieflow_report::{Cell, Document, Table};

/// The means over replicates, with their standard errors.
pub fn simulation(summary: &Summary, population: &Population, model: &Model) -> Document {
    let Population { actors, steps, initial_actors, arrivals } = population;
    let Summary { replicates, capped_replicates, sampled_replicates, .. } = *summary;
    let mut report = Document::new("Simulation of the Dynamic Contextual Friendship Model");
    report.paragraph(format!(
        "Parameters: actors {actors}, steps {steps}, initial_actors {initial_actors}, arrivals \
         {arrivals}, gamma_high {}, gamma_low {}, crossing {}, stay {}, {}.",
        model.gamma_high,
        model.gamma_low,
        model.crossing,
        model.stay,
        super::fixed_parameters(model)
    ));
    if capped_replicates > 0 {
        report.warning(format!(
            "The weight cap of {} was reached in {capped_replicates} of {replicates} replicates, so \
             mean_weight depends on it. mean_log_weight is steadier.",
            model.weight_cap
        ));
    }
    if sampled_replicates > 0 {
        report.warning(
            "The graph is large, so paths start from a sample of the actors: mean_path_length is an \
             estimate, and diameter a lower bound.",
        );
    }
    let title = format!("Statistics, averaged over {replicates} replicates");
    let mut table = Table::new(title, ["statistic", "mean", "standard error"]).with_note(
        "Those per step are means over all steps. The others are of the last step's graph, and paths \
         are between connected actors only.",
    );
    for &(name, estimate) in &summary.statistics {
        table.row([
            name.into(),
            Cell::significant(estimate.mean, 4),
            Cell::significant(estimate.se, 2),
        ]);
    }
    report.table(table);
    report
}
