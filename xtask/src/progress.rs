//! Progress messages.

use std::io::IsTerminal;

/// Says on a terminal what is being done.
pub fn announce(activity: &str) {
    if std::io::stderr().is_terminal() {
        eprintln!("{activity} ...");
    }
}
