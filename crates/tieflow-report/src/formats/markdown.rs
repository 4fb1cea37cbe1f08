//! A report as Markdown.

use crate::cell::Cell;
use crate::document::{Block, Document};
use crate::table::{Column, Table};
use crate::text::printable;

impl Document {
    /// The name and content of `STEM.md`, and of an SVG file for each figure that it shows.
    pub fn markdown_files(&self, stem: &str) -> Vec<(String, String)> {
        let mut files = self.figure_files(stem);
        let mut figures = files.iter().map(|(name, _)| name.as_str());
        let mut blocks = vec![format!("# {}", escape(&self.title))];
        for block in &self.blocks {
            blocks.push(match block {
                Block::Heading(text) => format!("## {}", escape(text)),
                Block::Paragraph(text) => paragraph(text),
                Block::Warning(text) => format!("> **{}**", escape(text)),
                Block::Link { text, file } => link(text, file),
                Block::Table(table) => draw(table),
                Block::Figure(figure) => {
                    let (caption, file) = (escape(&figure.caption), figures.next().unwrap_or(""));
                    format!("![{caption}]({file})\n\n*{caption}*")
                }
            });
        }
        files.push((format!("{stem}.md"), blocks.join("\n\n") + "\n"));
        files
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>|#&~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn link(text: &str, file: &str) -> String {
    format!("[{}](<./{}>)", escape(text), escape(file))
}

/// Text that starts a line, where it could also begin a list, a rule or a block of code.
fn paragraph(text: &str) -> String {
    let mut text = escape(text).trim_start().to_owned();
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits == 0 { &['-', '+', '='] } else { &['.', ')'] };
    if text[digits..].starts_with(marks) {
        text.insert(digits, '\\');
    }
    text
}

pub(super) fn draw(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let columns = table.columns();
    let heading = |(name, group): (&str, Option<&str>)| {
        escape(&group.map_or(name.into(), |group| format!("{group}: {name}")))
    };
    let rule = |column: &Column| if let Column::Numbers(_) = column { "--:" } else { "---" }.into();
    let cell = |(cell, column): (&Cell, &Column)| match cell {
        Cell::Link { text, file } => link(text, file),
        _ => escape(&cell.shown()) + &column.spaces(cell),
    };

    let mut text = format!("**{}**\n\n", escape(&table.title).trim());
    text += &line(table.headings().into_iter().zip(table.group_starts()).map(heading).collect());
    text += &line(columns.iter().map(rule).collect());
    for (section, cells) in table.lines() {
        if let Some(name) = section {
            let blanks = " |".repeat(columns.len().saturating_sub(1));
            text += &format!("| *{}* |{blanks}\n", escape(name).trim());
        }
        text += &line(cells.iter().zip(&columns).map(cell).collect());
    }
    text.extend(table.note.iter().map(|note| format!("\n{}", paragraph(note))));
    text.trim_end().into()
}
