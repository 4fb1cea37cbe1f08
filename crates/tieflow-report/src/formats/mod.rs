//! The output formats, each of which escapes text by its own rules.

mod csv;
mod html;
mod latex;
mod markdown;
mod pages;
mod terminal;

use crate::document::{Document, FileNames};
use crate::table::Table;

/// A file format for a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Plain text, as for a terminal.
    Text,
    /// A LaTeX table with the rules of `booktabs`.
    Latex,
    /// Markdown.
    Markdown,
    /// An HTML element with its styles.
    Html,
    /// CSV, with every digit of the numbers.
    Csv,
}

impl Format {
    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Latex => "tex",
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Csv => "csv",
        }
    }
}

impl Table {
    /// The table by itself, ending in a newline.
    pub fn render(&self, format: Format) -> String {
        let each = |draw: fn(&Table) -> String| {
            pages::parts(self).iter().map(|part| draw(part)).collect::<Vec<_>>().join("\n")
        };
        match format {
            Format::Text => terminal::draw(self, None) + "\n",
            Format::Latex => each(latex::draw),
            Format::Markdown => each(|part| markdown::draw(part) + "\n"),
            Format::Html => html::fragment(html::draw(self)),
            Format::Csv => csv::draw(self),
        }
    }
}

impl Document {
    /// The name, which starts with `stem`, and the content of a file for each table in each format.
    pub fn table_files(&self, stem: &str, formats: &[Format]) -> Vec<(String, String)> {
        let (mut names, mut files) = (FileNames::new(stem), Vec::new());
        for table in self.tables() {
            let name = names.next(&table.name);
            let file = |&to: &Format| (format!("{name}.{}", to.extension()), table.render(to));
            files.extend(formats.iter().map(file));
        }
        files
    }
}
