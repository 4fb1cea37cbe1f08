//! The library's errors as the fields of R's conditions.

use std::sync::Mutex;

use tieflow::graph::{Setting, SettingValue, with_spelling};
use tieflow::{Culprit, Error};

use crate::value::Value;

/// Where and why the last panic happened.
static PANIC: Mutex<Option<String>> = Mutex::new(None);

/// Replaces savvy's hook until the call ends, as that would call R from the thread that panics.
pub fn record_panics() {
    std::panic::set_hook(Box::new(|panic| {
        _ = PANIC.lock().map(|mut last| *last = Some(panic.to_string()));
    }));
}

/// A setting as an argument.
pub fn as_argument(Setting { name, value }: &Setting) -> String {
    match value {
        None => name.to_string(),
        Some(SettingValue::On) => format!("{name} = TRUE"),
        Some(SettingValue::Number(number)) => format!("{name} = {number}"),
        Some(SettingValue::Text(text)) => format!("{name} = {text:?}"),
    }
}

/// An error that R is to signal.
pub(crate) struct Condition {
    culprit: Culprit,
    message: String,
    location: Option<Box<tieflow::io::Location>>,
}

impl Condition {
    pub fn new(culprit: Culprit, message: impl Into<String>) -> Self {
        Self { culprit, message: message.into(), location: None }
    }
}

impl<E: Into<Error>> From<E> for Condition {
    fn from(error: E) -> Self {
        let error = error.into();
        let mut message = with_spelling(as_argument, || error.to_string());
        if let (Error::Panic, Ok(mut last)) = (&error, PANIC.lock()) {
            message.extend(last.take().map(|panic| format!("\n{panic}")));
        }
        Self { culprit: error.culprit(), message, location: error.location().map(Box::new) }
    }
}

impl From<Condition> for Value {
    fn from(Condition { culprit, message, location }: Condition) -> Self {
        let kind = match culprit {
            Culprit::Argument => "argument",
            Culprit::Data => "data",
            Culprit::Model => "model",
            Culprit::Workers | Culprit::Program => "internal",
        };
        let (path, line) = location.map(|own| (own.path.display().to_string(), own.line)).unzip();
        Self::list([
            ("kind", kind.into()),
            ("message", message.into()),
            ("path", path.into()),
            ("line", line.flatten().into()),
        ])
    }
}
