//! A simulation's weights and a fit's draws, as files.

use std::path::Path;

use tieflow_dcfm::{Fit, Simulation};
use tieflow_graph::EventLogBuilder;
use tieflow_io::store::{self, Array, Content, Kind};
use tieflow_io::{Cause, Error, Location, Replace, write_csv_unless};
use tieflow_stats::Run;

use crate::extension::{names_a_store, names_another_format};

/// Runs a new simulation, and writes `step,source,target,weight` for each link of each step: as a
/// store if the name ends in `.h5`, and otherwise as CSV.
///
/// A row of an actor with itself, of weight 0, marks its arrival. One more marks a last step that
/// would have no row.
pub fn write_weights(path: &Path, simulation: Simulation, run: &Run) -> Result<(), Error> {
    let located = |cause| Error { location: Location { path: path.into(), line: None }, cause };
    if names_another_format(path) {
        let reason = "weights are written as a store (.h5) or as CSV (.csv or .csv.gz)";
        return Err(located(Cause::Output(reason)));
    }
    if !names_a_store(path) {
        let header = std::iter::once(["step", "source", "target", "weight"].map(String::from));
        let rows = rows(simulation, run).map(|row| row.map(|number| number.to_string()));
        return write_csv_unless(path, header.chain(rows), || run.is_cancelled());
    }
    let mut events = EventLogBuilder::default();
    for [step, source, target, weight] in rows(simulation, run) {
        let added = events.push_row(
            step as f64,
            [&source.to_string(), &target.to_string()],
            Some(weight as f64),
            None,
        );
        added.map_err(|cause| located(cause.into()))?;
    }
    run.check().map_err(|_| located(Cause::Cancelled))?;
    store::write(path, &Content::Events(events.finish()))
}

fn rows(mut simulation: Simulation, run: &Run) -> impl Iterator<Item = [u64; 4]> {
    let (mut arrived, mut is_over) = (0, false);
    let steps = std::iter::from_fn(move || {
        if is_over || run.is_cancelled() {
            return None;
        }
        let (step, present) = (simulation.step() as u64, simulation.present() as u64);
        let mut rows: Vec<_> = (arrived + 1..=present).map(|id| [step, id, id, 0]).collect();
        rows.extend(simulation.links().iter().map(|link| {
            let [source, target] = link.pair.actors().map(|actor| actor as u64 + 1);
            [step, source, target, link.weight]
        }));
        (arrived, is_over) = (present, simulation.next().is_none());
        rows.extend((is_over && rows.is_empty()).then_some([step, 1, 1, 0]));
        Some(rows)
    });
    steps.flatten()
}

/// Writes a fit's draws, each actor's likeliest contexts and how often each pair shares one, as HDF5.
pub fn write_draws(path: &Path, fit: &Fit) -> Result<(), Error> {
    let ids: Vec<_> = fit.actors.iter().map(|actor| actor.id.clone()).collect();
    let mut arrays = vec![
        ("gamma_high", Array::Real(fit.draws.gamma_high.view().into_dyn())),
        ("gamma_low", Array::Real(fit.draws.gamma_low.view().into_dyn())),
        ("crossing", Array::Real(fit.draws.crossing.view().into_dyn())),
        ("stay", Array::Real(fit.draws.stay.view().into_dyn())),
        ("friendliness", Array::Real(fit.draws.friendliness.view().into_dyn())),
        ("contexts", Array::Integer(fit.draws.contexts.view().into_dyn())),
        ("likeliest_context", Array::Integer(fit.likeliest_context.view().into_dyn())),
        ("context_probability", Array::Real(fit.context_probability.view().into_dyn())),
        ("shared_context", Array::Real(fit.shared_context.view().into_dyn())),
    ];
    arrays.retain(|(_, array)| match array {
        Array::Real(values) => !values.is_empty(),
        Array::Integer(values) => !values.is_empty(),
    });
    store::write_draws(path, &ids, &arrays)
}

/// Draws replace only earlier draws.
pub(crate) fn draws_replace(path: &Path) -> Replace {
    let has_draws =
        store::is_store(path) && store::kind(path).is_ok_and(|kind| kind == Kind::Draws);
    if has_draws { Replace::Anything } else { Replace::Nothing }
}
