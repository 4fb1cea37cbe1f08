//! Numbers that look like undeclared codes for missing.

use tieflow_io::Code;

use crate::error::{Error, ModelFileError};
use crate::saom::model_file::ModelFile;
use crate::saom::schema::Name;

const NINES: [f64; 5] = [9.0, 99.0, 999.0, 9999.0, 99_999.0];
/// Surveys use these beside the nines, for "don't know" and the like.
const COMPANIONS: [f64; 7] = [-8.0, -7.0, -1.0, 97.0, 98.0, 997.0, 998.0];

/// The usual codes that stand apart from the other values.
pub(in crate::saom) fn likely_codes(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (mut found, mut lowest, mut highest) = (Vec::new(), f64::INFINITY, f64::NEG_INFINITY);
    for value in values {
        if NINES.contains(&value.abs()) || COMPANIONS.contains(&value) {
            found.extend(Some(value).filter(|value| !found.contains(value)));
        } else {
            (lowest, highest) = (lowest.min(value), highest.max(value));
        }
    }
    let range = highest - lowest;
    found.retain(|&code| match code {
        _ if range < 0.0 || code >= lowest && code <= highest => false,
        // With 0 and 1, or on a scale around 0, it is a value.
        -1.0 => lowest >= 0.0 && range >= 10.0 || lowest >= 1.0 && range > 0.0,
        ..0.0 => lowest >= 0.0 || lowest - code >= range.max(4.0),
        // A count or a scale may well reach 9, so it must lie farther out.
        9.0 => code - highest >= range.max(4.0),
        _ => code - highest >= (range / 2.0).max(20.0),
    });
    found
}

impl ModelFile {
    /// Refuses a variable with a likely code that is not `valid`.
    pub(in crate::saom) fn check_codes(
        &self,
        name: &Name,
        values: impl Iterator<Item = f64>,
        valid: &[Code],
    ) -> Result<(), Error> {
        let is_valid = |code: &f64| valid.iter().any(|own| own.matches(&code.to_string()));
        match likely_codes(values).into_iter().find(|code| !is_valid(code)) {
            Some(code) => {
                let cause = ModelFileError::LikelyCode { name: name.as_ref().clone(), code };
                Err(self.error(Some(name.span().start), cause))
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::likely_codes;

    #[test]
    fn a_code_stands_apart_from_the_values() {
        let codes = |values: &[i32]| likely_codes(values.iter().map(|&value| value.into()));
        assert_eq!(codes(&[1, 2, 9]), [9.0]);
        assert_eq!(codes(&[12, 18, 98, 99]), [98.0, 99.0]);
        assert_eq!(codes(&[0, 5000, -9]), [-9.0]);
        assert_eq!(codes(&[-2, 2, -9]), [-9.0]);
        assert_eq!(codes(&[0, 50, -1]), [-1.0]);
        for values in [
            &[0, 6, 9][..],
            &[20, 85, 99],
            &[-6, 6, -9, 9],
            &[9, 99],
            &[9, 10, 11],
            &[-1, 0, 1, 2],
            &[-1, 1],
        ] {
            assert_eq!(codes(values), [0.0; 0], "{values:?}");
        }
    }
}
