//! The filled cells of a worksheet, and its merged ones.

use std::collections::{BTreeMap, HashMap};

use calamine::{Data, Dimensions};
use jiff::SignedDuration;

use crate::cell::{number, number_text};
use crate::error::Cause;
use crate::formats::Fault;
use crate::sheet::Sheet;
use crate::{limits, size};

#[derive(Default)]
pub(super) struct Grid {
    /// For each row, the column and text of its cells.
    rows: BTreeMap<u32, Vec<(u32, String)>>,
    bytes: usize,
}

impl Grid {
    pub fn add(&mut self, (row, column): (u32, u32), value: &Data) {
        let text = text(value);
        if !text.trim().is_empty() {
            self.bytes += text.len();
            self.rows.entry(row).or_default().push((column, text));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn check_size(&self) -> Result<(), Cause> {
        if self.bytes > limits::BYTES { Err(Cause::TooLarge) } else { Ok(()) }
    }

    /// A merged cell holds for all that it covers, unless it is a title: words above the header.
    pub fn sheet(self, merged: &[Dimensions]) -> Result<Sheet, Fault> {
        let columns = || self.rows.values().flatten().map(|cell| cell.0);
        let (first, last) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        let width = (last - first) as usize + 1;
        size::check_table(self.rows.len(), width)?;

        let ends: HashMap<_, _> = merged.iter().map(|cells| (cells.start, cells.end)).collect();
        let (mut texts, mut until) = (vec![String::new(); width], vec![None; width]);
        let (mut sheet, mut is_body) = (Sheet::default(), false);
        for (row, cells) in self.rows {
            let ended = texts.iter_mut().zip(&until).filter(|&(_, &until)| until < Some(row));
            ended.for_each(|(text, _)| text.clear());
            let end = |column| ends.get(&(row, column)).copied().unwrap_or((row, column));
            let is_header = cells.len() > 1 && cells.iter().all(|cell| end(cell.0).1 == cell.0);
            for (column, text) in cells {
                let (bottom, right) = end(column);
                let is_title = right > column && !is_body && number(&text).is_none();
                let (bottom, right) = if is_title { (row, column) } else { (bottom, right) };
                for k in (column..=right.min(last)).map(|column| (column - first) as usize) {
                    (texts[k], until[k]) = (text.clone(), Some(bottom));
                }
            }
            is_body |= is_header;
            sheet.push(row as usize + 1, &texts)?;
        }
        Ok(sheet)
    }
}

fn time_of_day(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn text(value: &Data) -> String {
    match value {
        Data::Empty => String::new(),
        Data::Int(number) => number.to_string(),
        Data::Float(number) => number_text(*number),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::String(text) | Data::DateTimeIso(text) => text.clone(),
        Data::DurationIso(text) => text
            .parse()
            .map_or(text.clone(), |time: SignedDuration| time_of_day(time.as_secs_f64())),
        Data::Error(error) => error.to_string(),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            time_of_day(time.as_f64() * 86_400.0)
        }
        // The last day of the year 9999, past which Excel shows no date.
        Data::DateTime(time) if !(..2_958_466.0).contains(&time.as_f64()) => "#NUM!".into(),
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, milli) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
            }
        },
    }
}
