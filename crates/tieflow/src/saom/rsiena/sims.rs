//! Simulated networks and behaviours, as RSiena's `sims`.

use tieflow_io::SienaData;
use tieflow_saom::{End, Runs};

use super::rows::period_numbers;
use crate::r::Value;

/// RSiena's name for each group.
pub(super) fn group_names(data: &SienaData) -> Vec<String> {
    let name = |(number, own): (usize, &String)| {
        if own.is_empty() { format!("Data{number}") } else { own.clone() }
    };
    (1..).zip(data.groups.iter().map(|panel| &panel.group)).map(name).collect()
}

/// By run, group, variable and period.
pub(super) fn sims(data: &SienaData, runs: &Runs) -> Value {
    let (groups, numbers) = (group_names(data), period_numbers(data));
    let of_run = |ends: &[End]| {
        let mut first = 0;
        Value::list(groups.iter().zip(&data.periods).map(|(name, &count)| {
            let periods = first..first + count;
            first += count;
            (name.as_str(), of_group(data, &ends[periods.clone()], &numbers[periods]))
        }))
    };
    runs.ends().map(of_run).collect()
}

fn of_group(data: &SienaData, ends: &[End], numbers: &[usize]) -> Value {
    let networks = data.dependent.iter().filter(|own| own.is_network()).count();
    Value::list(data.dependent.iter().enumerate().map(|(k, variable)| {
        let of_period = |end: &End| match end.ties.get(k) {
            Some(ties) => edge_list(ties),
            None if variable.is_continuous() => end.scores[k - networks].clone().into(),
            None => end.scores[k - networks].iter().map(|&score| score as i32).collect(),
        };
        (
            variable.label.as_str(),
            Value::list(numbers.iter().map(usize::to_string).zip(ends.iter().map(of_period))),
        )
    }))
}

/// A matrix with a row of the sender, the receiver and 1 for each tie.
fn edge_list(ties: &[[u32; 2]]) -> Value {
    let ends = (0..2).flat_map(|end| ties.iter().map(move |tie| tie[end] as i32 + 1));
    Value::from_iter(ends.chain(ties.iter().map(|_| 1))).with("dim", vec![ties.len(), 3])
}
