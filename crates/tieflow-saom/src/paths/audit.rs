//! Holds the probabilities that an [`Editor`] keeps to those of a simulator that follows its path.

use tieflow_stats::stream;

use super::Observed;
use super::chain::Step;
use super::cursor::Cursor;
use super::editor::{Editor, Weigher};
use super::evidence::Evidence;
use super::moves::{Move, Pairs, Shifts, StartValues};
use crate::engine::GroupProcess;
use crate::model::Model;

/// Sweeps the first period, with tables if the model has any or else without, and returns the
/// number of steps that it compared.
pub(crate) fn audit(model: &Model, theta: &[f64], has_tables: bool) -> Result<usize, String> {
    let (group, stream) = (&model.groups[0], &mut stream(1, 0, 0));
    let process = GroupProcess::new(model, group, theta.into());
    let evidence = Evidence::new(model, 0, Observed::Waves);
    let mut weighers: Vec<_> =
        (0..model.variables.len()).map(|v| Weigher::new(model, group, v)).collect();
    weighers.iter_mut().filter(|_| !has_tables).for_each(|own| own.table = None);
    let (start, steps) = evidence.first_path(None, stream).map_err(|error| error.to_string())?;
    let mut path = Editor::new(&process, &evidence, &mut weighers, (start, &steps));
    let (mut pairs, mut shifts) = (Pairs(Cursor::new(&process, false)), Shifts::default());
    let (mut cursor, mut compared) = (Cursor::new(&process, false), 0);
    for sweep in 0..9 {
        let moves: [&mut dyn Move; 3] = [&mut pairs, &mut shifts, &mut StartValues];
        moves.into_iter().skip(sweep % 3).take(1).for_each(|own| own.sweep(&mut path, stream));
        cursor.restart(&path.timeline.start);
        while let Some((v, entry)) = path.timeline.next_after(cursor.now) {
            let step @ Step { time, action } = path.timeline.steps[v][entry.id()];
            while cursor.draw_before(time, &path.timeline.start, stream).is_some() {}
            let (kept, plain) = (path.probability(v, entry.id()), cursor.simulator.weigh(action));
            if !(plain > 0.0 && (kept / plain - 1.0).abs() < 1e-4) {
                return Err(format!("{kept} for {plain} in sweep {sweep}, at {step:?}"));
            }
            cursor.take(step, true);
            compared += 1;
        }
    }
    Ok(compared)
}
