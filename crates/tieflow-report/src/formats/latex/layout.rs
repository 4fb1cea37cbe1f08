//! Fitting a table to the width of a page, from the lengths of its texts.

use crate::cell::Cell;
use crate::table::{Column, Table};

/// The width of the text in the `article` class, in points. Journals' pages are wider.
const LINE: f64 = 345.0;
/// A text column is not wrapped to fewer characters than this.
const NARROWEST: usize = 14;

/// A font size, with the width of a character and the padding of a column, in points.
struct Size {
    command: &'static str,
    character: f64,
    padding: f64,
}

const SIZES: [Size; 3] = [
    Size { command: "", character: 4.7, padding: 6.0 },
    Size { command: "\\small", character: 4.3, padding: 4.0 },
    Size { command: "\\footnotesize", character: 4.1, padding: 3.0 },
];

pub(super) struct Layout {
    pub columns: Vec<Column>,
    size: &'static Size,
    /// The characters to which each column is wrapped, if it is.
    wrapped: Vec<Option<usize>>,
}

impl Layout {
    /// The largest font size in which the table fits. In the smallest, the widest texts are wrapped.
    pub fn of(table: &Table) -> Self {
        let (columns, headings) = (table.columns(), table.headings());
        let extent = |k: usize| {
            let cell = |row: &Vec<Cell>| row[k].shown() + &columns[k].padding(&row[k]);
            let texts: Vec<_> = table.rows.iter().map(cell).chain([headings[k].into()]).collect();
            let whole = texts.iter().map(|text| length(text)).max().unwrap_or(0);
            let words = texts.iter().flat_map(|text| text.split(' ')).map(length);
            let least = words.fold(NARROWEST, usize::max).min(whole);
            [if columns[k] == Column::Text { least } else { whole }, whole]
        };
        let extents: Vec<_> = (0..columns.len()).map(extent).collect();
        let fits = |size: &Size, limit: usize| {
            let characters = extents.iter().map(|&[least, whole]| limit.clamp(least, whole));
            let padded = columns.iter().filter(|&&column| column != Column::Marks).count();
            characters.sum::<usize>() as f64 * size.character + 2.0 * size.padding * padded as f64
                <= LINE
        };
        let unwrapped = SIZES.iter().find(|size| fits(size, usize::MAX)).zip(Some(usize::MAX));
        let (size, limit) = unwrapped.unwrap_or_else(|| {
            let smallest = &SIZES[SIZES.len() - 1];
            (smallest, (0..100).rev().find(|&limit| fits(smallest, limit)).unwrap_or(0))
        });
        let wrap = |&[least, whole]: &[usize; 2]| Some(limit.max(least)).filter(|&to| to < whole);
        Self { wrapped: extents.iter().map(wrap).collect(), columns, size }
    }

    /// The commands that set the size.
    pub fn size(&self) -> String {
        match self.size {
            Size { command: "", .. } => String::new(),
            Size { command, padding, .. } => {
                format!("{command}\\setlength{{\\tabcolsep}}{{{padding}pt}}")
            }
        }
    }

    /// The columns, as `tabular` takes them.
    pub fn specification(&self) -> String {
        let column = |(wrapped, column): (&Option<usize>, &Column)| match (wrapped, column) {
            (Some(characters), _) => {
                format!("p{{{:.2}\\linewidth}}", *characters as f64 * self.size.character / LINE)
            }
            (_, Column::Text) => "l".into(),
            (_, Column::Numbers(_)) => "r".into(),
            (_, Column::Marks) => "@{}l".into(),
        };
        self.wrapped.iter().zip(&self.columns).map(column).collect()
    }

    /// About how many lines a cell of this column takes. It allows for lines that end early at a space.
    pub fn lines_of(&self, column: usize, cell: &Cell) -> usize {
        let characters = length(&cell.shown());
        self.wrapped[column].map_or(1, |width| (5 * characters).div_ceil(4 * width).max(1))
    }

    /// The same for the whole body.
    pub fn lines(&self, table: &Table) -> usize {
        let row = |(section, cells): (Option<&str>, &[Cell])| {
            let lines = cells.iter().enumerate().map(|(k, cell)| self.lines_of(k, cell));
            usize::from(section.is_some()) + lines.max().unwrap_or(1)
        };
        table.lines().map(row).sum()
    }
}

/// The width in characters, with 1.5 for a capital.
fn length(text: &str) -> usize {
    text.chars().count() + text.chars().filter(|c| c.is_uppercase()).count() / 2
}
