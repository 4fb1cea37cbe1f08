//! The content of a report, independent of its format.

use std::collections::HashSet;

use crate::figure::Figure;
use crate::table::Table;

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Heading(String),
    Paragraph(String),
    Warning(String),
    Link { text: String, file: String },
    Table(Table),
    Figure(Figure),
}

/// A title and a sequence of blocks.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
}

impl Document {
    /// An empty report.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// Adds a paragraph that a reader must not miss.
    pub fn warning(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Warning(text.into()));
    }

    /// Adds a link to a file beside the report.
    pub fn link(&mut self, text: impl Into<String>, file: impl Into<String>) {
        self.blocks.push(Block::Link { text: text.into(), file: file.into() });
    }

    /// Adds a table, if it has rows.
    pub fn table(&mut self, table: Table) {
        self.blocks.extend((!table.rows.is_empty()).then_some(Block::Table(table)));
    }

    /// Adds a figure, if there is one.
    pub fn figure(&mut self, figure: impl Into<Option<Figure>>) {
        self.blocks.extend(figure.into().map(Block::Figure));
    }

    /// The name, which starts with `stem`, and the content of an SVG file for each figure.
    pub fn figure_files(&self, stem: &str) -> Vec<(String, String)> {
        let mut names = FileNames::new(stem);
        let file = |block: &Block| match block {
            Block::Figure(Figure { caption, svg }) => {
                Some((names.next(caption) + ".svg", svg.0.clone()))
            }
            _ => None,
        };
        self.blocks.iter().filter_map(file).collect()
    }

    /// The name, in the HTML page, of the first section whose heading starts with this text.
    pub fn anchor(&self, start: &str) -> Option<String> {
        self.blocks.iter().find_map(|block| match block {
            Block::Heading(text) if text.starts_with(start) => Some(anchor(text)),
            _ => None,
        })
    }

    /// The tables, in order.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Table(table) => Some(table),
            _ => None,
        })
    }
}

pub(crate) fn anchor(heading: &str) -> String {
    words(heading).collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Distinct, safe file names made from the first sentence of captions.
pub(crate) struct FileNames<'a> {
    stem: &'a str,
    taken: HashSet<String>,
}

impl<'a> FileNames<'a> {
    pub fn new(stem: &'a str) -> Self {
        Self { stem, taken: HashSet::new() }
    }

    pub fn next(&mut self, caption: &str) -> String {
        let sentence = caption.split(". ").next().unwrap_or(caption);
        let mut slug = words(sentence).take(6).collect::<Vec<_>>().join("-").to_ascii_lowercase();
        slug.truncate(80);
        while !self.taken.insert(slug.clone()) {
            slug = format!("{slug}-{}", self.taken.len());
        }
        format!("{}-{slug}", self.stem)
    }
}
