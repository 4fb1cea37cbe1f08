//! Statistics that a Python function computes.

use pyo3::prelude::*;
use tieflow::commands::Question;
use tieflow::saom::ComparedEnd;

/// The run, the period, the group and its actors; each network's name, shape and ties, as the bytes
/// of pairs of 64-bit integers; and each behaviour's name and the bytes of its doubles.
type Fields<'a> = (
    usize,
    usize,
    &'a str,
    &'a [String],
    Vec<(&'a str, [usize; 2], Vec<u8>)>,
    Vec<(&'a str, Vec<u8>)>,
);

fn fields(end: &ComparedEnd) -> Fields<'_> {
    let networks = end.networks().map(|(name, ties)| {
        let bytes = ties.ties().flat_map(|(i, j)| [i as i64, j as i64]).flat_map(i64::to_ne_bytes);
        (name, [ties.actor_count(), ties.alter_count()], bytes.collect())
    });
    let behaviors = end.behaviors().map(|(name, scores)| {
        (name, scores.into_iter().flat_map(|own| own.unwrap_or(f64::NAN).to_ne_bytes()).collect())
    });
    (
        end.run(),
        end.period() + 1,
        end.group(),
        end.actors(),
        networks.collect(),
        behaviors.collect(),
    )
}

/// `function` takes the number of a statistic and the fields of one end.
pub fn answer(py: Python, function: &Py<PyAny>, question: Question) -> PyResult<()> {
    let of_end = |end| function.call1(py, (question.statistic, fields(end)))?.extract(py);
    _ = question.answer.send(question.ends.iter().map(of_end).collect::<PyResult<_>>()?);
    Ok(())
}
