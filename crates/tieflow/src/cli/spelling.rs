//! Settings as the command's messages name them.

use crate::graph::{Setting, SettingValue};

/// A setting as it is typed on a command line.
pub fn as_flag(Setting { name, value }: &Setting) -> String {
    let flag = format!("--{}", name.replace('_', "-"));
    match value {
        None | Some(SettingValue::On) => flag,
        Some(SettingValue::Number(number)) => format!("{flag} {number}"),
        Some(SettingValue::Text(text)) if text.contains(['%', ';', '|', '&', ' ']) => {
            format!("{flag} '{text}'")
        }
        Some(SettingValue::Text(text)) => format!("{flag} {text}"),
    }
}
