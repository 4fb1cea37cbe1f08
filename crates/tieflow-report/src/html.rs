//! A report as one HTML file that loads nothing.

use html_escape::{encode_double_quoted_attribute, encode_text};

use crate::cell::Cell;
use crate::document::{Block, Document};
use crate::table::{Column, Table};

/// It applies only within an element of class `tieflow`, so it leaves a host page alone.
const STYLE: &str = include_str!("style.css");
const PAGE_STYLE: &str = "body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; \
                          background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }";
/// A text of up to this many characters is not wrapped.
const SHORT: usize = 16;

impl Document {
    /// The report as a self-contained page.
    pub fn html(&self) -> String {
        let title = encode_text(&self.title);
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{PAGE_STYLE}\n{STYLE}</style>\n</head>\n\
             <body class=\"tieflow\">\n<h1>{title}</h1>\n{}\n</body>\n</html>\n",
            self.html_blocks()
        )
    }

    /// Whether a text is a page that [`html`](Self::html) wrote.
    pub fn is_page(text: &str) -> bool {
        text.contains("</head>\n<body class=\"tieflow\">\n")
    }

    /// The report as one element with its styles, for a notebook or another page.
    pub fn html_fragment(&self) -> String {
        fragment(&format!("<h3>{}</h3>\n{}", encode_text(&self.title), self.html_blocks()))
    }

    fn html_blocks(&self) -> String {
        self.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
    }
}

/// The classes keep a notebook from setting `$...$` in a name as a formula.
pub(crate) fn fragment(content: &str) -> String {
    format!(
        "<div class=\"tieflow tex2jax_ignore mathjax_ignore\">\n\
         <style>\n{STYLE}</style>\n{content}\n</div>\n"
    )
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

pub(crate) fn draw(table: &Table) -> String {
    let columns = table.columns();
    let row = |(section, cells): (Option<&str>, &[Cell])| {
        let section = section.map_or(String::new(), |name| {
            let (width, name) = (columns.len(), encode_text(name));
            format!("<tr><th class=\"section\" colspan=\"{width}\">{name}</th></tr>\n")
        });
        let cells = cells.iter().zip(&columns).map(|(content, &column)| cell(content, column));
        format!("{section}<tr>{}</tr>\n", cells.collect::<String>())
    };
    let note = table.note.iter().map(|note| format!("<p class=\"note\">{}</p>", encode_text(note)));
    format!(
        "<div class=\"table\"><table{}>\n<caption>{}</caption>\n<thead>{}</thead>\n\
         <tbody>\n{}</tbody>\n</table>{}</div>",
        if table.has_sections() { " class=\"sections\"" } else { "" },
        encode_text(&table.title),
        head(table, &columns),
        table.lines().map(row).collect::<String>(),
        note.collect::<String>(),
    )
}

fn head(table: &Table, columns: &[Column]) -> String {
    let group = |(name, width): (Option<&str>, usize)| match name {
        Some(name) => format!("<th class=\"group\" colspan=\"{width}\">{}</th>", encode_text(name)),
        None => format!("<td colspan=\"{width}\"></td>"),
    };
    let heading = |(name, &column)| format!("<th{}>{}</th>", class(column), encode_text(name));
    let rows: [String; 2] = [
        table.groups().into_iter().map(group).collect(),
        table.headings().into_iter().zip(columns).map(heading).collect(),
    ];
    rows.iter().filter(|row| !row.is_empty()).map(|row| format!("<tr>{row}</tr>\n")).collect()
}

fn class(column: Column) -> &'static str {
    match column {
        Column::Text => "",
        Column::Numbers(_) => " class=\"number\"",
        Column::Marks => " class=\"mark\"",
    }
}

fn cell(cell: &Cell, column: Column) -> String {
    let (text, spaces) = (cell.shown(), column.spaces(cell));
    let is_short = column == Column::Text && text.chars().count() <= SHORT;
    let class = if is_short { " class=\"short\"" } else { class(column) };
    format!("<td{class}>{}{spaces}</td>", encode_text(&text))
}
