//! The likely answer to each question that the loader asks of a model file.

use tieflow_io::Cause;
use toml::Value;

use super::draft::{Draft, Variable, numbers};
use crate::error::{Error, ModelFileError};

pub(super) const ONE_WAY: &str = "No tie is returned, yet it is taken as directed.";
pub(super) const SILENT: &str = "Those who name nobody are taken not to have responded";

/// The draft with a guess that settles what its loader refused, if there is one. A fault of a file
/// is one of the last variable.
pub(super) fn settle(mut draft: Draft, error: &Error) -> Option<Draft> {
    let last = draft.used().last()?.name.clone();
    let (name, key, value, doubt): (&String, _, Value, String) = match error {
        Error::File(error) if matches!(error.cause, Cause::TenOrStructural) => (
            &last,
            "structural",
            false.into(),
            "10 and 11 are taken as values, and not as structural codes.".into(),
        ),
        Error::File(tieflow_io::Error { cause: Cause::Unaccounted { column, .. }, .. }) => (
            &last,
            "value_column",
            column.as_str().into(),
            format!(
                "`{column}` is taken as the value of each pair. If it is not, list it under `ignore`."
            ),
        ),
        Error::Model { cause, .. } => match &**cause {
            ModelFileError::LikelyCodes { name, codes } => (
                name,
                "missing",
                numbers(codes),
                format!("{} is taken as missing.", numbers(codes)),
            ),
            ModelFileError::NonResponse { name, suspects, evidence, .. } => {
                let doubt = format!("{SILENT}, as {evidence}.");
                (name, "non_respondents", suspects.clone().into(), doubt)
            }
            ModelFileError::OneWay(name) => (name, "directed", true.into(), ONE_WAY.into()),
            ModelFileError::SymmetricWave { name, wave } => {
                let doubt =
                    format!("Every tie of wave {wave} is returned, yet it is taken as directed.");
                (name, "directed", true.into(), doubt)
            }
            ModelFileError::WordOrder { name, words, first, is_known: true } => {
                let codes: toml::Table =
                    words.iter().cloned().zip((*first..).map(Value::from)).collect();
                (
                    name,
                    "codes",
                    codes.into(),
                    "The words are put in this order by their meaning.".into(),
                )
            }
            _ => return None,
        },
        _ => return None,
    };
    let variable: &mut Variable = draft.variables.iter_mut().find(|own| own.name == *name)?;
    match (variable.keys.iter_mut().find(|(own, _)| *own == key), value) {
        (None, value) => variable.keys.push((key.into(), value)),
        (Some((_, Value::Array(codes))), Value::Array(more))
            if key == "missing" && !codes.contains(&more[0]) =>
        {
            codes.extend(more)
        }
        (Some(_), _) => return None,
    }
    variable.doubts.push(doubt);
    Some(draft)
}
