//! A table as CSV.

use tieflow_graph::escape_formula;

use crate::cell::Cell;
use crate::table::{Heading, Table};

pub(super) fn draw(table: &Table) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |section: &str, cells: &[Cell]| {
        let section = table.has_sections().then(|| Cell::from(section));
        let field = |cell: &Cell| escape_formula(&cell.saved()).into_owned();
        writer.write_record(section.iter().chain(cells).map(field))
    };
    let heading = |Heading { name, group }: &Heading| match group {
        Some((_, group)) => format!("{group}: {name}").into(),
        None => name.as_str().into(),
    };
    let mut section = "";
    let written = write("section", &table.header.iter().map(heading).collect::<Vec<_>>());
    let written = written.and(table.lines().try_for_each(|(starts, cells)| {
        section = starts.unwrap_or(section);
        write(section, cells)
    }));
    let bytes = written.ok().and(writer.into_inner().ok());
    String::from_utf8_lossy(&bytes.expect("rows of one width are written to memory")).into()
}
