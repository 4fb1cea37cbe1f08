//! Tables of text and numbers.

use crate::cell::Cell;

/// A table with a title, a header and perhaps a note.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) title: String,
    /// The source of its file names.
    pub(crate) name: String,
    pub(crate) note: Option<String>,
    pub(crate) header: Vec<Heading>,
    pub(crate) rows: Vec<Vec<Cell>>,
    /// The heading of the columns that may go beneath the first of their group.
    pub(crate) stacked: Option<String>,
    /// The first row of each section, and its name.
    sections: Vec<(usize, String)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub name: String,
    /// The first column and the name of its group of columns.
    pub group: Option<(usize, String)>,
}

/// What a column holds, and so how it is aligned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Text,
    /// With at most this many decimals.
    Numbers(usize),
    Marks,
}

impl Column {
    /// The padding after a number that aligns its decimal point, written as in `.00`.
    pub fn padding(self, cell: &Cell) -> String {
        match (self, cell.decimals()) {
            (Self::Numbers(most @ 1..), Some(0)) => format!(".{}", "0".repeat(most)),
            (Self::Numbers(most), Some(decimals)) => "0".repeat(most - decimals),
            _ => String::new(),
        }
    }

    /// That padding as spaces of the width of a point and of a digit.
    pub fn spaces(self, cell: &Cell) -> String {
        self.padding(cell).replace('.', "\u{2008}").replace('0', "\u{2007}")
    }
}

impl Table {
    /// A table with no rows yet.
    pub fn new(
        title: impl Into<String>,
        header: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let title = title.into();
        let heading = |name: String| Heading { name, group: None };
        let header = header.into_iter().map(Into::into).map(heading).collect();
        let (rows, sections) = (Vec::new(), Vec::new());
        Self { name: title.clone(), title, note: None, header, rows, stacked: None, sections }
    }

    /// Adds columns under a common heading, before any row is added.
    pub fn with_group(mut self, group: &str, header: &[&str]) -> Self {
        let group = Some((self.header.len(), group.to_owned()));
        let heading = |&name: &&str| Heading { name: name.into(), group: group.clone() };
        self.header.extend(header.iter().map(heading));
        self
    }

    /// Sets the note that is shown below the table.
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Sets the source of its file names, which is otherwise the title.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Lets a table whose columns after the first are all in groups fit a page. If it is too wide,
    /// the cells under this heading go beneath the first of their group, and the groups are shared
    /// out over several tables. CSV stays whole.
    pub fn stacking(self, heading: &str) -> Self {
        Self { stacked: Some(heading.into()), ..self }
    }

    /// Puts a subheading above the rows that follow. In CSV it is a first column, `section`.
    pub fn section(&mut self, name: impl Into<String>) {
        self.sections.retain(|&(first, _)| first < self.rows.len());
        self.sections.push((self.rows.len(), name.into()));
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

    /// The kind of each column. A word such as `fixed` among numbers is aligned with them.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let column = |k: usize| {
            let cells = || self.rows.iter().map(|row| &row[k]);
            let decimals = || cells().filter_map(Cell::decimals);
            let texts =
                cells().filter(|cell| matches!(cell, Cell::Text(_) | Cell::Link { .. })).count();
            match texts > decimals().count() {
                _ if cells().any(|cell| matches!(cell, Cell::Mark(_))) => Column::Marks,
                true => Column::Text,
                false => Column::Numbers(decimals().max().unwrap_or(0)),
            }
        };
        (0..self.header.len()).map(column).collect()
    }

    /// The headings as they are printed.
    pub(crate) fn headings(&self) -> Vec<&str> {
        let pairs = self.header.iter().zip(self.columns());
        pairs.map(|(h, column)| if column == Column::Marks { "" } else { &h.name }).collect()
    }

    /// Each run of columns with its common heading, if it has one; empty if none has.
    pub(crate) fn groups(&self) -> Vec<(Option<&str>, usize)> {
        if self.header.iter().all(|heading| heading.group.is_none()) {
            return Vec::new();
        }
        let runs = self.header.chunk_by(|a, b| a.group == b.group);
        runs.map(|run| (run[0].group.as_ref().map(|(_, name)| name.as_str()), run.len())).collect()
    }

    /// For each column, the common heading that starts there.
    pub(crate) fn group_starts(&self) -> impl Iterator<Item = Option<&str>> {
        let run = |(name, length)| (0..length).map(move |k| if k == 0 { name } else { None });
        self.groups().into_iter().flat_map(run).chain(std::iter::repeat(None))
    }

    /// Each row, with the name of the section that it starts.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (Option<&str>, &[Cell])> {
        let mut sections = self.sections.iter().peekable();
        self.rows.iter().enumerate().map(move |(k, row)| {
            (sections.next_if(|(first, _)| *first == k).map(|(_, name)| name.as_str()), &row[..])
        })
    }

    pub(crate) fn has_sections(&self) -> bool {
        !self.sections.is_empty()
    }
}
