//! One cell of a table.

/// One cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Text.
    Text(String),
    /// A finite number, shown with this many decimals and saved in full.
    Number(f64, usize),
    /// A finite number in brackets, as journals print a standard error.
    Bracketed(f64, usize),
    /// A p-value.
    Probability(f64),
    /// Stars or a dagger. A column of them is set close to the numbers before it, with no heading.
    Mark(&'static str),
    /// Text that links to a file beside the report, in the formats that have links.
    Link {
        /// What is shown.
        text: String,
        /// The file's name, with any `#` and [anchor](crate::Document::anchor).
        file: String,
    },
    /// Nothing to report.
    Blank,
}

impl Cell {
    /// A number, or a blank if there is none or it is not finite.
    pub fn number(value: impl Into<Option<f64>>, decimals: usize) -> Self {
        let value = value.into().filter(|value| value.is_finite());
        value.map_or(Self::Blank, |value| Self::Number(value, decimals))
    }

    /// Like [`number`](Self::number), with this many significant digits or all of the whole part.
    pub fn significant(value: impl Into<Option<f64>>, digits: usize) -> Self {
        let value = value.into();
        let magnitude =
            value.filter(|&value| value != 0.0).map_or(0.0, |v| v.abs().log10().floor());
        Self::number(value, (digits as f64 - 1.0 - magnitude).clamp(0.0, 15.0) as usize)
    }

    pub(crate) fn shown(&self) -> String {
        match *self {
            Self::Text(ref text) | Self::Link { ref text, .. } => text.clone(),
            Self::Number(value, decimals) => {
                let magnitude = format!("{:.decimals$}", value.abs());
                let is_zero = magnitude.bytes().all(|digit| matches!(digit, b'0' | b'.'));
                if value < 0.0 && !is_zero { format!("-{magnitude}") } else { magnitude }
            }
            Self::Bracketed(value, decimals) => {
                format!("({})", Self::Number(value, decimals).shown())
            }
            Self::Probability(p) if p < 0.001 => "<0.001".into(),
            Self::Probability(p) => format!("{p:.3}"),
            Self::Mark(mark) => mark.into(),
            Self::Blank => String::new(),
        }
    }

    /// The decimals of a number.
    pub(crate) fn decimals(&self) -> Option<usize> {
        match *self {
            Self::Number(_, decimals) | Self::Bracketed(_, decimals) => Some(decimals),
            Self::Probability(_) => Some(3),
            _ => None,
        }
    }

    /// The cell as a field of CSV: a number in full, and text as it is.
    pub fn saved(&self) -> String {
        match self {
            Self::Text(text) | Self::Link { text, .. } => text.clone(),
            Self::Number(value, 0) => value.to_string(),
            Self::Number(value, _) | Self::Bracketed(value, _) | Self::Probability(value) => {
                format!("{value:?}")
            }
            Self::Mark(_) | Self::Blank => self.shown(),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64, 0)
    }
}
