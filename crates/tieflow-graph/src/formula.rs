//! Names that a spreadsheet would run as formulas.

use std::borrow::Cow;

/// Apostrophes are skipped, so that text which looks escaped is escaped too, and reads back whole.
fn needs_escape(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    (text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']))
        && !text.parse().is_ok_and(f64::is_finite)
}

/// A field of CSV that a spreadsheet shows as text: one that starts with `=`, `+`, `-`, `@`, a tab
/// or a carriage return, and is not a number, gets a `'` before it.
pub fn escape_formula(text: &str) -> Cow<'_, str> {
    if needs_escape(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`escape_formula`]. Other text keeps its apostrophe, as `'t Hart` does.
#[inline]
pub fn unescape_formula(field: &str) -> &str {
    field.strip_prefix('\'').filter(|text| needs_escape(text)).unwrap_or(field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_escaped_and_all_text_comes_back() {
        let escaped = ["=1+2", "+a", "-", "@x", " =1", "\tx", "\rx", "'=1", "''-a", "-inf"];
        let plain = ["", "'", "ann", "-1", "+1.5e-3", "'-1", "'t Hart", "a=b"];
        for text in escaped {
            assert_eq!(escape_formula(text), format!("'{text}"));
        }
        for text in plain {
            assert_eq!(escape_formula(text), text);
        }
        for text in escaped.into_iter().chain(plain) {
            assert_eq!(unescape_formula(&escape_formula(text)), text);
        }
    }
}
