//! The merged cells of an OpenDocument workbook, which calamine does not report.

use std::collections::HashMap;
use std::io::BufReader;

use calamine::Dimensions;
use quick_xml::events::Event;

use super::damaged;
use crate::error::Cause;
use crate::formats::archive::Archive;
use crate::formats::xml_attribute;

/// Those of each sheet, by its name.
pub(super) fn merged_cells(book: &mut Archive) -> Result<HashMap<String, Vec<Dimensions>>, Cause> {
    let content = BufReader::new(book.by_name("content.xml").map_err(damaged)?);
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let (mut merged, mut sheet) = (HashMap::<_, Vec<_>>::new(), String::new());
    let (mut row, mut next_row, mut column) = (0_u32, 0_u32, 0_u32);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(merged),
            _ => continue,
        };
        let attribute = |name| xml_attribute(&tag, name).ok().flatten();
        let count = |name| attribute(name).and_then(|text| text.parse().ok()).unwrap_or(1).max(1);
        match tag.name().into_inner() {
            "table:table" => (sheet, next_row) = (attribute("table:name").unwrap_or_default(), 0),
            "table:table-row" => {
                (row, column) = (next_row, 0);
                next_row = row.saturating_add(count("table:number-rows-repeated"));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let end = (
                    row.saturating_add(count("table:number-rows-spanned") - 1),
                    column.saturating_add(count("table:number-columns-spanned") - 1),
                );
                if end != (row, column) {
                    merged
                        .entry(sheet.clone())
                        .or_default()
                        .push(Dimensions::new((row, column), end));
                }
                column = column.saturating_add(count("table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}
