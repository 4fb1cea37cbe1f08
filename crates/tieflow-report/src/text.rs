//! Cleaning users' text before it is shown.

/// Text without the control characters that a terminal would obey, or that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
