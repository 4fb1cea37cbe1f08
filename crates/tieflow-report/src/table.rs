//! Tables of text and numbers.

/// One cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Text.
    Text(String),
    /// A finite number, shown with this many decimals and saved in full.
    Number(f64, usize),
    /// A p-value.
    Probability(f64),
    /// Nothing to report.
    Blank,
}

impl Cell {
    /// A number, or a blank if there is none or it is not finite.
    pub fn number(value: impl Into<Option<f64>>, decimals: usize) -> Self {
        let value = value.into().filter(|value| value.is_finite());
        value.map_or(Self::Blank, |value| Self::Number(value, decimals))
    }

    /// The same, shown with this many significant digits, or all of its whole part.
    pub fn significant(value: impl Into<Option<f64>>, digits: usize) -> Self {
        let value = value.into();
        let magnitude =
            value.filter(|&value| value != 0.0).map_or(0.0, |v| v.abs().log10().floor());
        Self::number(value, (digits as f64 - 1.0 - magnitude).clamp(0.0, 15.0) as usize)
    }

    pub(crate) fn shown(&self) -> String {
        match *self {
            Self::Text(ref text) => text.clone(),
            Self::Number(value, decimals) => {
                let magnitude = format!("{:.decimals$}", value.abs());
                let is_zero = magnitude.bytes().all(|digit| matches!(digit, b'0' | b'.'));
                if value < 0.0 && !is_zero { format!("-{magnitude}") } else { magnitude }
            }
            Self::Probability(p) if p < 0.001 => "<0.001".into(),
            Self::Probability(p) => format!("{p:.3}"),
            Self::Blank => String::new(),
        }
    }

    /// The cell as a field of CSV: a number in full, and text that is never a formula.
    pub fn saved(&self) -> String {
        match self {
            Self::Text(text) => inert(text),
            Self::Number(value, 0) => value.to_string(),
            Self::Number(value, _) | Self::Probability(value) => format!("{value:?}"),
            Self::Blank => String::new(),
        }
    }
}

/// Text that a spreadsheet will not run as a formula.
fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text.into() }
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

/// A table with a title, a header and perhaps a note.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) title: String,
    pub(crate) note: Option<String>,
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(
        title: impl Into<String>,
        header: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { title: title.into(), note: None, header, rows: Vec::new() }
    }

    /// Sets the note that is shown below the table.
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Adds a row, cut or filled with blanks to the width of the header.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let cells = cells.into_iter().chain(std::iter::repeat(Cell::Blank));
        self.rows.push(cells.take(self.header.len()).collect());
    }

    /// The table without the columns in which every cell is blank.
    pub fn without_blank_columns(mut self) -> Self {
        for k in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[k] == Cell::Blank) {
                self.header.remove(k);
                self.rows.iter_mut().for_each(|row| drop(row.remove(k)));
            }
        }
        self
    }

    /// For each column, whether it holds no text and so aligns to the right.
    pub(crate) fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |k: usize| self.rows.iter().all(|row| !matches!(row[k], Cell::Text(_)));
        (0..self.header.len()).map(is_numeric).collect()
    }

    pub(crate) fn csv(&self) -> String {
        let write = || -> Result<String, Box<dyn std::error::Error>> {
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(self.header.iter().map(|name| inert(name)))?;
            self.rows
                .iter()
                .try_for_each(|row| writer.write_record(row.iter().map(Cell::saved)))?;
            Ok(String::from_utf8(writer.into_inner()?)?)
        };
        write().expect("rows of one width are written to memory as text")
    }
}
