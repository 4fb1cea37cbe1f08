//! Workbooks: Excel's `.xlsx` and `.xls`, and OpenDocument's `.ods`.

mod grid;
mod ods;

use std::cell::RefCell;
use std::io::Cursor;
use std::rc::Rc;

use calamine::{Data, DataRef, Dimensions, Ods, Range, Reader, SheetType, Xls, Xlsx, XlsxError};

use self::grid::Grid;
use super::{Fault, Part, archive, unreadable};
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::{limits, size};

type Bytes = Cursor<Vec<u8>>;

fn damaged(why: impl ToString) -> Cause {
    unreadable("workbook", why)
}

/// The sheets of a workbook that is a zip archive, or the files of any other archive.
pub(super) fn zipped_parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    let names = zip::ZipArchive::new(Cursor::new(&bytes)).map_err(damaged)?;
    let has = |name| names.index_for_name(name).is_some();
    if has("mimetype") && has("content.xml") {
        let merged = ods::merged_cells(&mut archive::open(&bytes)?)?;
        let book = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
        whole_sheets(book, |_, name| merged.get(name).cloned().unwrap_or_default())
    } else if has("[Content_Types].xml") {
        archive::open(&bytes)?;
        xlsx_parts(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?)
    } else {
        archive::parts(bytes)
    }
}

/// The sheets of a workbook in Excel's old format, which is also how one with a password starts.
pub(super) fn xls_parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    let book = Xls::new(Cursor::new(bytes))
        .map_err(|why| damaged(format!("{why}. If it has a password, save it without one")))?;
    whole_sheets(book, |book, name| book.merge_cells_by_sheet_name(name).unwrap_or_default())
}

fn sheet_names(book: &impl Reader<Bytes>) -> Result<Vec<String>, Cause> {
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = sheets.map(|sheet| sheet.name.clone()).collect();
    size::check(names.len(), limits::PARTS, "sheets").map(|()| names)
}

/// The sheets that are not empty, of a workbook that its library has read whole.
fn whole_sheets<B: Reader<Bytes, Error: ToString>>(
    mut book: B,
    merged: impl Fn(&B, &str) -> Vec<Dimensions>,
) -> Result<Vec<Part>, Fault> {
    let mut parts = Vec::new();
    for name in sheet_names(&book)? {
        let range: Range<Data> = book.worksheet_range(&name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut grid = Grid::default();
        for (row, column, value) in range.used_cells() {
            grid.add((top + row as u32, left + column as u32), value);
        }
        let merged = merged(&book, &name);
        parts.extend((!grid.is_empty()).then(|| Part::new(name, move || grid.sheet(&merged))));
    }
    Ok(parts)
}

/// The sheets that are not empty. Only the one that is wanted is read.
fn xlsx_parts(mut book: Xlsx<Bytes>) -> Result<Vec<Part>, Fault> {
    let mut filled = Vec::new();
    for name in sheet_names(&book)? {
        filled.extend(has_cells(&mut book, &name).map_err(damaged)?.then_some(name));
    }
    let book = Rc::new(RefCell::new(book));
    let part = |name: String| {
        let book = Rc::clone(&book);
        Part::new(name.clone(), move || xlsx_sheet(&mut book.borrow_mut(), &name))
    };
    Ok(filled.into_iter().map(part).collect())
}

fn has_cells(book: &mut Xlsx<Bytes>, name: &str) -> Result<bool, XlsxError> {
    let mut cells = book.worksheet_cells_reader(name)?;
    while let Some(cell) = cells.next_cell()? {
        if *cell.get_value() != DataRef::Empty {
            return Ok(true);
        }
    }
    Ok(false)
}

fn xlsx_sheet(book: &mut Xlsx<Bytes>, name: &str) -> Result<Sheet, Fault> {
    let merged = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut grid = Grid::default();
    while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
        if cell.value == DataRef::Empty && cell.formula.is_some() {
            return Err(Fault(cell.pos.0 as usize + 1, Cause::Formula));
        }
        grid.add(cell.pos, &cell.value.into());
        // One shared text may stand in any number of cells.
        grid.check_size()?;
    }
    grid.sheet(&merged)
}
