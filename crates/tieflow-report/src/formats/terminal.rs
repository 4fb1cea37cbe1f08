//! A report as terminal text.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Width, presets};

use crate::cell::Cell;
use crate::document::{Block, Document};
use crate::table::{Column, Table};
use crate::text::printable;

/// The width of the text when the output is not a terminal.
const WIDTH: u16 = 120;
/// A longer word is broken between lines.
const LONGEST_NAME: usize = 40;

impl Document {
    /// The report as plain text, without its figures. Tables wrap their cells to the terminal's width.
    pub fn terminal(&self, width: Option<u16>) -> String {
        let block = |block: &Block| match block {
            Block::Heading(text) | Block::Paragraph(text) | Block::Warning(text) => {
                Some(printable(text))
            }
            Block::Link { text, file } => Some(printable(&format!("{text}: {file}"))),
            Block::Table(table) => Some(draw(table, width)),
            Block::Figure(_) => None,
        };
        let blocks =
            std::iter::once(printable(&self.title)).chain(self.blocks.iter().filter_map(block));
        blocks.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

/// Room for each word of the first column and its padding, so that a name can be copied.
fn first_width(table: &Table) -> u16 {
    let longest = |cell: &Cell| cell.shown().split(' ').map(|word| word.chars().count()).max();
    let longest = table.lines().filter_map(|(_, cells)| longest(cells.first()?)).max();
    longest.unwrap_or(0).min(LONGEST_NAME) as u16 + 2
}

pub(super) fn draw(table: &Table, width: Option<u16>) -> String {
    let parts = super::pages::parts(table);
    parts.iter().map(|part| draw_part(part, width)).collect::<Vec<_>>().join("\n\n")
}

fn draw_part(table: &Table, width: Option<u16>) -> String {
    let (columns, mut grid) = (table.columns(), comfy_table::Table::new());
    let has_groups = !table.groups().is_empty();
    let heading = |(name, group): (&str, Option<&str>)| match has_groups {
        true => format!("{}\n{}", printable(group.unwrap_or("")), printable(name)),
        false => printable(name),
    };
    let headings = table.headings().into_iter().zip(table.group_starts()).map(heading);
    grid.load_style(presets::NOTHING).set_header(headings);
    grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(width.unwrap_or(WIDTH));
    let indent = if table.has_sections() { "  " } else { "" };
    let cell = |(k, cell): (usize, &Cell)| {
        let (indent, blanks) = (if k == 0 { indent } else { "" }, columns[k].padding(cell).len());
        format!("{indent}{}{:blanks$}", printable(&cell.shown()), "")
    };
    for (section, cells) in table.lines() {
        grid.add_rows(section.map(|name| [printable(name)]));
        grid.add_row(cells.iter().enumerate().map(cell));
    }
    for (k, drawn) in grid.column_iter_mut().enumerate() {
        let is_marks = |k: usize| columns.get(k) == Some(&Column::Marks);
        drawn.set_padding((u16::from(!is_marks(k)), u16::from(!is_marks(k + 1))));
        if columns[k] != Column::Text {
            drawn.set_constraint(ColumnConstraint::ContentWidth);
        } else if k == 0 {
            drawn.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(first_width(table))));
        }
        if let Column::Numbers(_) = columns[k] {
            drawn.set_cell_alignment(CellAlignment::Right);
        }
    }
    let note = table
        .note
        .iter()
        .flat_map(|note| note.lines())
        .map(|line| format!("\n{}", printable(line)));
    format!("{}\n{}{}", printable(&table.title), grid.trim_fmt(), note.collect::<String>())
}
