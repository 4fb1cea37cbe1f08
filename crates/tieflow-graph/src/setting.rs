//! Settings as messages name them. Each shell has its own spelling of a setting.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

/// A setting that a message names, perhaps with the value that it should have.
///
/// It is displayed in the current [`Spelling`], which by default is that of a model file. The form
/// `{:#}` adds backticks if the spelling starts with a letter, and so could be read as a word.
///
/// ```
/// use tieflow_graph::{Setting, with_spelling};
///
/// let unit = Setting::text("time_unit", "days");
/// assert_eq!(unit.to_string(), r#"time_unit = "days""#);
/// assert_eq!(with_spelling(|setting| format!("${}", setting.name), || unit.to_string()), "$time_unit");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its name in snake case, as the key of a model file and the Python keyword have it.
    pub name: Cow<'static, str>,
    /// The value to give it, if the message names one.
    pub value: Option<SettingValue>,
}

/// The value of a [`Setting`].
#[derive(Clone, Debug, PartialEq)]
pub enum SettingValue {
    /// It is switched on.
    On,
    /// A number.
    Number(f64),
    /// A word or other text.
    Text(String),
}

impl Setting {
    /// A setting by its name alone.
    pub const fn named(name: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), value: None }
    }

    /// A setting that is switched on.
    pub const fn on(name: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), value: Some(SettingValue::On) }
    }

    /// A setting with a number.
    pub const fn number(name: &'static str, value: f64) -> Self {
        Self { name: Cow::Borrowed(name), value: Some(SettingValue::Number(value)) }
    }

    /// A setting with a word or other text.
    pub fn text(name: &'static str, value: impl Into<String>) -> Self {
        Self { name: Cow::Borrowed(name), value: Some(SettingValue::Text(value.into())) }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = SPELLING.get()(self);
        let quote = if f.alternate() && text.starts_with(char::is_alphabetic) { "`" } else { "" };
        write!(f, "{quote}{text}{quote}")
    }
}

/// How the user of a shell writes a setting.
pub type Spelling = fn(&Setting) -> String;

thread_local! {
    static SPELLING: Cell<Spelling> = const { Cell::new(as_key) };
}

/// The spelling of a model file: `time_unit = "days"`, `keep_silence = true` or `to`.
pub fn as_key(Setting { name, value }: &Setting) -> String {
    match value {
        None => name.to_string(),
        Some(SettingValue::On) => format!("{name} = true"),
        Some(SettingValue::Number(number)) => format!("{name} = {number}"),
        Some(SettingValue::Text(text)) => format!("{name} = {text:?}"),
    }
}

/// Displays each [`Setting`] in this spelling while `work` runs, on this thread only.
pub fn with_spelling<T>(spelling: Spelling, work: impl FnOnce() -> T) -> T {
    struct Restore(Spelling);

    impl Drop for Restore {
        fn drop(&mut self) {
            SPELLING.set(self.0);
        }
    }

    let _restore = Restore(SPELLING.replace(spelling));
    work()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spelling_lasts_as_long_as_its_closure() {
        let shown = || format!("{:#}", Setting::on("keep_silence"));
        let marked: Spelling = |setting| format!("${}", setting.name);
        let nested = with_spelling(marked, || [with_spelling(as_key, shown), shown()]);
        assert_eq!(nested, ["`keep_silence = true`", "$keep_silence"]);
        assert!(std::panic::catch_unwind(|| with_spelling(marked, || panic!())).is_err());
        assert_eq!(shown(), "`keep_silence = true`");
    }
}
