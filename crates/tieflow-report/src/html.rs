//! A report as one HTML file that loads nothing.

use html_escape::{encode_double_quoted_attribute, encode_text};

use crate::document::{Block, Document};
use crate::table::Table;

const STYLE: &str = include_str!("style.css");

impl Document {
    /// The report as a self-contained page.
    pub fn html(&self) -> String {
        let title = encode_text(&self.title);
        let body: Vec<_> = self.blocks.iter().map(block).collect();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n\
             <body>\n<h1>{title}</h1>\n{}\n</body>\n</html>\n",
            body.join("\n")
        )
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("<h2>{}</h2>", encode_text(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", encode_text(text)),
        Block::Warning(text) => format!("<p class=\"warning\">{}</p>", encode_text(text)),
        Block::Link { text, file } => {
            let file = encode_double_quoted_attribute(file);
            format!("<p><a href=\"./{file}\">{}</a></p>", encode_text(text))
        }
        Block::Table(table) => draw(table),
        Block::Figure(figure) => {
            let caption = encode_text(&figure.caption);
            format!("<figure>{}<figcaption>{caption}</figcaption></figure>", figure.svg)
        }
    }
}

fn draw(table: &Table) -> String {
    let numeric = table.numeric_columns();
    let row = |tag: &str, cells: Vec<String>| {
        let cell = |(text, &numeric): (&String, &bool)| {
            let is_short = tag == "td" && text.len() <= 16;
            let class = if numeric {
                " class=\"number\""
            } else if is_short {
                " class=\"short\""
            } else {
                ""
            };
            format!("<{tag}{class}>{}</{tag}>", encode_text(text))
        };
        format!("<tr>{}</tr>\n", cells.iter().zip(&numeric).map(cell).collect::<String>())
    };
    let body =
        table.rows.iter().map(|cells| row("td", cells.iter().map(|cell| cell.shown()).collect()));
    let note = table.note.iter().map(|note| format!("<p class=\"note\">{}</p>", encode_text(note)));
    format!(
        "<div class=\"table\"><table>\n<caption>{}</caption>\n<thead>{}</thead>\n<tbody>\n{}</tbody>\n</table>{}</div>",
        encode_text(&table.title),
        row("th", table.header.clone()),
        body.collect::<String>(),
        note.collect::<String>(),
    )
}
