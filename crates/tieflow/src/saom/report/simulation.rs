//! The report of a simulation.

use tieflow_report::{Cell, Document, Interval, Table};
use tieflow_saom::{SimulatedStatistic, Simulation};
use tieflow_stats::Z_95;

use super::{add_remarks, parameter_cells};

const MOST_ROWS: usize = 40;

/// The simulated statistics beside the observed ones, and the derivative if there is one.
pub fn simulation(simulation: &Simulation) -> Document {
    let mut document = Document::new("Simulation of a stochastic actor-oriented model");
    let mut table =
        Table::new("Statistics", ["variable", "effect", "parameter", "target", "mean", "s.d."]);
    for s in &simulation.parameters {
        let numbers = [s.estimate, s.target, s.mean, s.sd].map(|value| Cell::number(value, 3));
        table.row(parameter_cells(&s.parameter).into_iter().chain(numbers));
    }
    let Simulation { runs, seed, .. } = simulation;
    document.table(
        table.with_note(format!(
            "Summed over periods; {runs} unconditional simulations; seed {seed}."
        )),
    );

    let row = |SimulatedStatistic { parameter, target, mean, sd, .. }: &SimulatedStatistic| {
        let estimate = (mean - target) / sd;
        let label = format!("{}: {}", parameter.variable(), parameter.title());
        Interval { label, estimate, bounds: [estimate - Z_95, estimate + Z_95] }
    };
    // Many groups have too many rates for a figure.
    let is_shown = |own: &&SimulatedStatistic| {
        simulation.parameters.len() <= MOST_ROWS || !own.parameter.is_basic_rate()
    };
    document.figure(Interval::forest(
        simulation.parameters.iter().filter(is_shown).map(row).collect(),
        None,
        "simulated less observed (s.d.)",
        "Simulated statistics. Each one's mean and 1.96 standard deviations, measured from its observed value",
    ));

    if let Some(derivative) = &simulation.derivative {
        let numbers = (1..=derivative.len()).map(|k| k.to_string());
        let mut table =
            Table::new("Derivative", std::iter::once("statistic".into()).chain(numbers));
        for (k, row) in (1..).zip(derivative) {
            table.row(
                std::iter::once(Cell::from(k))
                    .chain(row.iter().map(|&value| Cell::number(value, 2))),
            );
        }
        document.table(table.with_note(
            "Of each expected statistic to each parameter, numbered in the order above.",
        ));
    }
    add_remarks(&mut document, &simulation.notes, &simulation.constraints);
    document
}
