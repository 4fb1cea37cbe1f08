//! Synthetic panels.

use tieflow_graph::{Panel, TieValue, Wave};
use tieflow_stats::stream;

use super::process::{Process, Stop};
use crate::error::Error;
use crate::model::Model;
use crate::specification::Specification;

/// A panel whose later waves are simulated, each from the one before, starting at the first wave
/// of `template`.
///
/// The template also gives the covariates, the centring constants, the direction of a one-way
/// period, who is absent when, and the places of missing and structural values.
pub fn simulate_waves(
    template: &Panel,
    specification: &Specification,
    theta: &[f64],
    seed: u64,
) -> Result<Panel, Error> {
    let model = Model::new(template, specification)?;
    let process = Process::new(&model, theta)?;
    let mut simulator = process.simulator(false);
    let mut panel = template.clone();
    let behaviors = panel.behaviors.len();
    for (m, period) in model.periods().enumerate() {
        let state = &mut simulator.state;
        state.attributes[behaviors..].clone_from_slice(&period.start.attributes[behaviors..]);
        state.dyadic.clone_from(&period.start.dyadic);
        simulator.resume(m);
        // A stage that no fit reaches, so that fitting with the same seed draws other numbers.
        simulator.run(Stop::Unconditional, &mut stream(seed, u64::MAX, m as u64));

        let state = &mut simulator.state;
        for (network, ties) in panel.networks.iter_mut().zip(&mut state.networks) {
            let design = &network.waves[m + 1];
            let mut wave = Wave::from(ties.clone());
            for (i, j) in design.missing().ties().chain(design.structural().ties()) {
                wave.set(i, j, design.get(i, j));
                if let TieValue::Structural(present) = design.get(i, j) {
                    ties.set(i, j, present);
                }
            }
            network.waves[m + 1] = wave;
        }
        for (z, behavior) in panel.behaviors.iter_mut().enumerate() {
            let mean = model.groups[0].data.scale(z).mean;
            for (score, value) in behavior.waves[m + 1].iter_mut().zip(&state.attributes[z].values)
            {
                *score = score.map(|_| (value + mean).round() as i32);
            }
        }
    }
    Ok(panel)
}
