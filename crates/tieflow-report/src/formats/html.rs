//! A report as one HTML file that loads nothing.

use maud::{Markup, PreEscaped, html};

use crate::cell::Cell;
use crate::document::{Block, Document, anchor};
use crate::table::{Column, Table};

/// It applies only within an element of class `tieflow`, so it does not restyle a host page.
const STYLE: &str = include_str!("style.css");
const PAGE_STYLE: &str = "body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; \
                          background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }";
/// A text of up to this many characters is not wrapped.
const SHORT: usize = 16;

impl Document {
    /// The report as a self-contained page.
    pub fn html(&self) -> String {
        let page = html! {
            (PreEscaped("<!doctype html>\n"))
            html lang="en" { "\n"
                head { "\n"
                    meta charset="utf-8"; "\n"
                    meta name="viewport" content="width=device-width, initial-scale=1"; "\n"
                    title { (self.title) } "\n"
                    style { "\n" (PreEscaped(PAGE_STYLE)) "\n" (PreEscaped(STYLE)) } "\n"
                } "\n"
                body.tieflow { "\n" h1 { (self.title) } "\n" (self.html_blocks()) "\n" } "\n"
            } "\n"
        };
        page.into()
    }

    /// Whether a text is a page that [`html`](Self::html) wrote.
    pub fn is_page(text: &str) -> bool {
        text.contains("</head>\n<body class=\"tieflow\">\n")
    }

    /// The report as one element with its styles, for a notebook or another page.
    pub fn html_fragment(&self) -> String {
        fragment(html! { h3 { (self.title) } "\n" (self.html_blocks()) })
    }

    fn html_blocks(&self) -> Markup {
        html! {
            @for (k, content) in self.blocks.iter().enumerate() { @if k > 0 { "\n" } (block(content)) }
        }
    }
}

/// The classes keep a notebook from setting `$...$` in a name as a formula.
pub(super) fn fragment(content: Markup) -> String {
    let element = html! {
        div class="tieflow tex2jax_ignore mathjax_ignore" { "\n"
            style { "\n" (PreEscaped(STYLE)) } "\n"
            (content) "\n"
        } "\n"
    };
    element.into()
}

fn block(block: &Block) -> Markup {
    match block {
        Block::Heading(text) => html! { h2 id=(anchor(text)) { (text) } },
        Block::Paragraph(text) => html! { p { (text) } },
        Block::Warning(text) => html! { p.warning { (text) } },
        Block::Link { text, file } => html! { p { (link(text, file)) } },
        Block::Table(table) => draw(table),
        Block::Figure(figure) => html! { figure { (figure.svg) figcaption { (figure.caption) } } },
    }
}

pub(super) fn draw(table: &Table) -> Markup {
    html! { @for part in super::pages::parts(table) { (draw_part(&part)) } }
}

fn draw_part(table: &Table) -> Markup {
    let columns = table.columns();
    html! {
        div.table {
            table class=[table.has_sections().then_some("sections")] { "\n"
                caption { (table.title) } "\n"
                thead { (head(table, &columns)) } "\n"
                tbody { "\n"
                    @for (section, cells) in table.lines() {
                        @if let Some(name) = section {
                            tr { th.section colspan=(columns.len()) { (name) } } "\n"
                        }
                        tr { @for (content, &column) in cells.iter().zip(&columns) { (cell(content, column)) } } "\n"
                    }
                } "\n"
            }
            @if let Some(note) = &table.note { p.note { (note) } }
        }
    }
}

fn head(table: &Table, columns: &[Column]) -> Markup {
    let groups = table.groups();
    html! {
        @if !groups.is_empty() {
            tr {
                @for (name, width) in groups {
                    @if let Some(name) = name { th.group colspan=(width) { (name) } }
                    @else { td colspan=(width) {} }
                }
            } "\n"
        }
        tr {
            @for (name, &column) in table.headings().into_iter().zip(columns) {
                th class=[class(column)] { (name) }
            }
        } "\n"
    }
}

fn class(column: Column) -> Option<&'static str> {
    match column {
        Column::Text => None,
        Column::Numbers(_) => Some("number"),
        Column::Marks => Some("mark"),
    }
}

fn cell(cell: &Cell, column: Column) -> Markup {
    let text = cell.shown();
    let class = class(column).or((text.chars().count() <= SHORT).then_some("short"));
    match cell {
        Cell::Link { file, .. } => html! { td class=[class] { (link(&text, file)) } },
        _ => html! { td class=[class] { (text) (column.spaces(cell)) } },
    }
}

fn link(text: &str, file: &str) -> Markup {
    html! { a href={ "./" (file) } { (text) } }
}
