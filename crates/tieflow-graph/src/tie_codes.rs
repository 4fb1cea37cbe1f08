//! The numbers that stand for the values of a tie variable.

use crate::{TieValue, Wave};

/// How the numbers in a wave are to be read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TieCodes {
    /// Which of them are ties.
    pub ties: Ties,
    /// Whether 10 is a structural zero and 11 a structural one, if they are not listed as ties.
    /// By default they are, and are refused if the other numbers suggest a scale or a count.
    pub structural: Option<bool>,
}

/// The numbers that stand for a tie.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ties {
    /// 1 does, 0 does not, and any other is refused.
    #[default]
    One,
    /// These do.
    Listed(Vec<f64>),
    /// This one and all that are greater do.
    From(f64),
}

impl TieCodes {
    /// What a number means, unless it is unexpected; `None` is a missing number.
    pub fn meaning(&self, code: Option<f64>) -> Option<TieValue> {
        let Some(code) = code else { return Some(TieValue::Missing) };
        match &self.ties {
            Ties::Listed(ties) if ties.contains(&code) => Some(TieValue::Observed(true)),
            _ if (code == 10.0 || code == 11.0) && self.structural != Some(false) => {
                Some(TieValue::Structural(code == 11.0))
            }
            Ties::Listed(_) => Some(TieValue::Observed(false)),
            Ties::From(least) => Some(TieValue::Observed(code >= *least)),
            Ties::One => (code == 0.0 || code == 1.0).then_some(TieValue::Observed(code == 1.0)),
        }
    }

    /// Whether a wave that has these numbers leaves open if its 10 or 11 is structural.
    pub fn is_structure_open(&self, numbers: impl Iterator<Item = f64> + Clone) -> bool {
        let is_structural =
            |&code: &f64| matches!(self.meaning(Some(code)), Some(TieValue::Structural(_)));
        let mut others = numbers.clone().filter(|code| !is_structural(code));
        let is_scale = matches!(self.ties, Ties::From(_))
            || others.any(|code| code >= 7.0 || code.fract() != 0.0);
        self.structural.is_none() && is_scale && numbers.clone().any(|code| is_structural(&code))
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
