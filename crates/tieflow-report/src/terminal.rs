//! A report as terminal text.

use comfy_table::{CellAlignment, ContentArrangement, presets};

use crate::document::{Block, Document};
use crate::table::Table;

/// The width of text that goes to no terminal.
const WIDTH: u16 = 120;

/// Text without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Document {
    /// The report as plain text, without its figures. Tables wrap their cells to the terminal's width.
    pub fn terminal(&self, width: Option<u16>) -> String {
        let block = |block: &Block| match block {
            Block::Heading(text) | Block::Paragraph(text) | Block::Warning(text) => {
                Some(printable(text))
            }
            Block::Link { text, file } => Some(printable(&format!("{text}: {file}"))),
            Block::Table(table) => Some(draw(table, width.unwrap_or(WIDTH))),
            Block::Figure(_) => None,
        };
        let blocks =
            std::iter::once(printable(&self.title)).chain(self.blocks.iter().filter_map(block));
        blocks.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

fn draw(table: &Table, width: u16) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING).set_header(table.header.iter().map(|name| printable(name)));
    grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    grid.add_rows(table.rows.iter().map(|row| row.iter().map(|cell| printable(&cell.shown()))));
    for (column, is_numeric) in grid.column_iter_mut().zip(table.numeric_columns()) {
        if is_numeric {
            column.set_cell_alignment(CellAlignment::Right);
            column.set_constraint(comfy_table::ColumnConstraint::ContentWidth);
        }
    }
    let note = table
        .note
        .iter()
        .flat_map(|note| note.lines())
        .map(|line| format!("\n{}", printable(line)));
    format!("{}\n{}{}", printable(&table.title), grid.trim_fmt(), note.collect::<String>())
}
