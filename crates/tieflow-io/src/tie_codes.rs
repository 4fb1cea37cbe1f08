//! The numbers that stand for the values of a tie variable.

use tieflow_graph::{TieValue, Wave};

use crate::cell::Code;

/// How the numbers in a wave are to be read. 10 is always a structural zero and 11 a structural
/// one, unless they are listed here.
#[derive(Clone, Debug, Default)]
pub struct TieCodes {
    /// The codes for missing.
    pub missing: Vec<Code>,
    /// The codes for a tie, in which case every other is no tie. By default they are 1 and 0.
    pub ties: Option<Vec<f64>>,
}

impl TieCodes {
    /// What a number means, unless it is unexpected; `None` is a missing number.
    pub fn meaning(&self, code: Option<f64>) -> Option<TieValue> {
        let Some(code) = code else { return Some(TieValue::Missing) };
        match &self.ties {
            Some(ties) if ties.contains(&code) => Some(TieValue::Observed(true)),
            _ if code == 10.0 || code == 11.0 => Some(TieValue::Structural(code == 11.0)),
            Some(_) => Some(TieValue::Observed(false)),
            None => (code == 0.0 || code == 1.0).then_some(TieValue::Observed(code == 1.0)),
        }
    }
}

/// Every tie variable that is not an observed absence, as source, target and default code; `None`
/// is missing.
pub fn coded_ties(wave: &Wave) -> impl Iterator<Item = (usize, usize, Option<i32>)> + '_ {
    let free_ties = wave.ties().ties().filter(|&(i, j)| !wave.structural().has_tie(i, j));
    let code = |(i, j)| match wave.get(i, j) {
        TieValue::Observed(present) => (i, j, Some(i32::from(present))),
        TieValue::Structural(present) => (i, j, Some(10 + i32::from(present))),
        TieValue::Missing => (i, j, None),
    };
    free_ties.chain(wave.structural().ties()).chain(wave.missing().ties()).map(code)
}
