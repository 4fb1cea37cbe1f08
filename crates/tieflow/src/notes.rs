//! The notes of a result from events, in its report.

use tieflow_report::Document;

pub(crate) fn add_notes(document: &mut Document, notes: &[String]) {
    notes.iter().for_each(|note| document.paragraph(format!("Note: {note}.")));
}
