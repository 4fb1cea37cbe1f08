//! Excel workbooks.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read};
use std::rc::Rc;

use calamine::{DataRef, Reader, SheetType, Xlsx, XlsxError};

use super::{Fault, Part, unreadable};
use crate::cell::number_text;
use crate::error::Cause;
use crate::limits;
use crate::sheet::Sheet;

type Workbook = Xlsx<Cursor<Vec<u8>>>;

fn damaged(why: impl ToString) -> Cause {
    unreadable("xlsx workbook", why)
}

/// The sheets that are not empty.
pub(super) fn parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    check_size(&bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = sheets.map(|sheet| sheet.name.clone()).collect();
    limits::check(names.len(), limits::PARTS, "sheets")?;
    let mut filled = Vec::new();
    for name in names {
        filled.extend(has_cells(&mut book, &name).map_err(damaged)?.then_some(name));
    }
    let book = Rc::new(RefCell::new(book));
    let part = |name: String| {
        let book = Rc::clone(&book);
        Part::new(name.clone(), move || sheet(&mut book.borrow_mut(), &name))
    };
    Ok(filled.into_iter().map(part).collect())
}

/// A zip archive states the sizes of its files, and may understate them.
fn check_size(bytes: &[u8]) -> Result<(), Cause> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > limits::BYTES as u128) {
        return Err(Cause::TooLarge);
    }
    let mut room = limits::BYTES as u64;
    for k in 0..archive.len() {
        let mut file = archive.by_index(k).map_err(damaged)?.take(room + 1);
        let size = std::io::copy(&mut file, &mut std::io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or(Cause::TooLarge)?;
    }
    Ok(())
}

fn has_cells(book: &mut Workbook, name: &str) -> Result<bool, XlsxError> {
    let mut cells = book.worksheet_cells_reader(name)?;
    while let Some(cell) = cells.next_cell()? {
        if *cell.get_value() != DataRef::Empty {
            return Ok(true);
        }
    }
    Ok(false)
}

fn sheet(book: &mut Workbook, name: &str) -> Result<Sheet, Fault> {
    let merged = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut rows = BTreeMap::<u32, Vec<(u32, DataRef)>>::new();
    let (mut first, mut last) = (u32::MAX, 0);
    while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
        let (row, column) = cell.pos;
        if cell.value == DataRef::Empty && cell.formula.is_some() {
            return Err(Fault(row as usize + 1, Cause::Formula));
        } else if !text(&cell.value).trim().is_empty() {
            (first, last) = (first.min(column), last.max(column));
            rows.entry(row).or_default().push((column, cell.value));
        }
    }
    let width = last.saturating_sub(first) as usize + 1;
    limits::check_table(rows.len(), width)?;

    // A cell that is merged downwards, such as a class, holds for each of its rows.
    let tall = merged.iter().filter(|cells| cells.start.1 == cells.end.1);
    let last_rows: HashMap<_, _> = tall.map(|cells| (cells.start, cells.end.0)).collect();
    let (mut texts, mut until) = (vec![String::new(); width], vec![None; width]);
    let mut sheet = Sheet::default();
    for (row, cells) in rows {
        let ended = texts.iter_mut().zip(&until).filter(|&(_, &until)| until < Some(row));
        ended.for_each(|(text, _)| text.clear());
        for (column, value) in cells {
            let k = (column - first) as usize;
            (texts[k], until[k]) = (text(&value), last_rows.get(&(row, column)).copied());
        }
        sheet.push(row as usize + 1, &texts)?;
    }
    Ok(sheet)
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number_text(*number),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as u64;
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        // The last day of the year 9999, past which Excel shows no date.
        DataRef::DateTime(time) if !(..2_958_466.0).contains(&time.as_f64()) => "#NUM!".into(),
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, milli) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
            }
        },
    }
}
