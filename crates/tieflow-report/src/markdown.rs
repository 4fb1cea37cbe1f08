//! A report as Markdown.

use crate::document::{Block, Document, FileNames};
use crate::table::Table;
use crate::terminal::printable;

impl Document {
    /// The name and content of `STEM.md`, and of an SVG file for each figure that it shows.
    pub fn markdown_files(&self, stem: &str) -> Vec<(String, String)> {
        let (mut names, mut files) = (FileNames::new(stem), Vec::new());
        let mut blocks = vec![format!("# {}", escape(&self.title))];
        for block in &self.blocks {
            blocks.push(match block {
                Block::Heading(text) => format!("## {}", escape(text)),
                Block::Paragraph(text) => escape(text),
                Block::Warning(text) => format!("> **{}**", escape(text)),
                Block::Link { text, file } => format!("[{}](<./{}>)", escape(text), escape(file)),
                Block::Table(table) => draw(table),
                Block::Figure(figure) => {
                    let (caption, file) =
                        (escape(&figure.caption), names.next(&figure.caption, "svg"));
                    files.push((file.clone(), figure.svg.clone()));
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

fn draw(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule =
        table.numeric_columns().into_iter().map(|numeric| if numeric { "--:" } else { "---" });
    let mut text = format!("**{}**\n\n", escape(&table.title));
    text += &line(table.header.iter().map(|name| escape(name)).collect());
    text += &line(rule.map(String::from).collect());
    text.extend(
        table.rows.iter().map(|row| line(row.iter().map(|cell| escape(&cell.shown())).collect())),
    );
    text.extend(table.note.iter().map(|note| format!("\n{}", escape(note))));
    text.trim_end().into()
}
