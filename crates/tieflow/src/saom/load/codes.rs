//! Refusing numbers that look like undeclared codes for missing.

use tieflow_io::{Code, Frequencies};

use crate::error::{Error, ModelFileError};
use crate::saom::model_file::ModelFile;
use crate::saom::schema::Name;

impl ModelFile {
    /// Refuses a variable with likely codes that are not `valid`; see [`Frequencies::suspect_codes`].
    pub(in crate::saom) fn check_codes(
        &self,
        name: &Name,
        values: &Frequencies,
        are_measurements: bool,
        valid: &[Code],
    ) -> Result<(), Error> {
        let mut codes = values.suspect_codes(are_measurements);
        codes.retain(|code| !valid.iter().any(|own| own.matches(&code.to_string())));
        if codes.is_empty() {
            return Ok(());
        }
        let cause = ModelFileError::LikelyCodes { name: name.as_ref().clone(), codes };
        Err(self.error(Some(name.span().start), cause))
    }
}
