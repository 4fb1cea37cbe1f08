//! Stata's `.dta` files.

mod lengths;

use std::collections::HashMap;
use std::sync::Arc;

use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::record_reader::RecordReader;
use dta::stata::dta::value::Value;
use dta::stata::temporal::TemporalKind;

use self::lengths::{Block, Unread};
use super::{Fault, Part, unreadable};
use crate::cell::date_text;
use crate::error::Cause;
use crate::limits;
use crate::sheet::Sheet;
use crate::value_labels::ValueLabels;

/// Seconds from 1960, where Stata's times start, to 1970.
const EPOCH: f64 = 3653.0 * 86_400.0;

impl From<DtaError> for Fault {
    fn from(error: DtaError) -> Self {
        unreadable("Stata file", error).into()
    }
}

/// Before version 117, a file starts with its version, its byte order and a 1.
pub(super) fn recognises(start: &[u8]) -> bool {
    start.starts_with(b"<stata_dta>") || matches!(start, [102..=115, 0..=2, 1, ..])
}

pub(super) fn parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    let sheet = sheet(&bytes)?;
    Ok(vec![Part::new("", || Ok(sheet))])
}

fn cut_short() -> Cause {
    unreadable("Stata file", "it is cut short or damaged")
}

fn records<'a>(unread: &'a Unread<'a>, size: usize) -> Result<RecordReader<&'a Unread<'a>>, Fault> {
    let reader = DtaReader::new().from_reader(unread).read_header()?;
    let header = reader.header().clone();
    let (rows, columns) = (header.observation_count() as usize, header.variable_count() as usize);
    if rows.max(1).saturating_mul(columns.max(1)) > size {
        return Err(cut_short().into());
    }
    limits::check_table(rows, columns)?;
    let mut reader = reader.read_schema()?;
    while unread
        .check(&header, Block::Characteristic)
        .map(|()| reader.read_characteristic())??
        .is_some()
    {}
    Ok(reader.into_record_reader()?)
}

/// The long texts and the sets of labels, which follow the records.
fn appendix(bytes: &[u8]) -> Result<(LongStringTable, HashMap<String, Arc<ValueLabels>>), Fault> {
    let unread = Unread::new(bytes);
    let mut records = records(&unread, bytes.len())?;
    let header = records.header().clone();
    records.skip_to_end()?;
    let (mut reader, mut texts) =
        (records.into_long_string_reader()?, LongStringTable::for_reading());
    while let Some(text) =
        unread.check(&header, Block::LongText).map(|()| reader.read_long_string())??
    {
        texts.get_or_insert(text.variable(), text.observation(), text.into_content());
    }
    let (mut reader, mut sets) = (reader.into_value_label_reader()?, HashMap::new());
    while let Some(set) =
        unread.check(&header, Block::Labels).map(|()| reader.read_value_label_set())??
    {
        // Above this are the labels of the missing values `.a` to `.z`.
        let entries = set.entries().iter().filter(|entry| entry.value() <= 2_147_483_620);
        let labels = ValueLabels::new(entries.map(|entry| (entry.value(), entry.label())));
        sets.insert(set.name().to_owned(), Arc::new(labels));
    }
    Ok((texts, sets))
}

fn sheet(bytes: &[u8]) -> Result<Sheet, Fault> {
    let (texts, sets) = appendix(bytes)?;
    let unread = Unread::new(bytes);
    let mut records = records(&unread, bytes.len())?;
    let (variables, encoding) = (records.schema().variables().to_vec(), records.encoding());
    let labels = variables.iter().map(|v| sets.get(v.value_label_name()).cloned());
    let labels: Vec<_> = labels.map(Option::unwrap_or_default).collect();
    let kinds: Vec<_> = variables.iter().map(|v| TemporalKind::from_format(v.format())).collect();

    let cell = |(k, value): (usize, &Value)| match (value, number(value), kinds[k]) {
        (Value::String(text), ..) => text.to_string(),
        (Value::LongStringRef(reference), ..) => {
            let text = texts.get(reference);
            text.and_then(|text| text.data_str(encoding).map(String::from)).unwrap_or_default()
        }
        (_, None, _) => String::new(),
        (_, Some(days), Some(TemporalKind::Date)) => date_text(days * 86_400.0 - EPOCH),
        (_, Some(milliseconds), Some(TemporalKind::DateTime | TemporalKind::DateTimeLeap)) => {
            date_text(milliseconds / 1000.0 - EPOCH)
        }
        (_, Some(number), _) => labels[k].cell(number),
    };
    let mut sheet = Sheet::with_header(variables.iter().map(|variable| variable.name()))?;
    while let Some(record) = records.read_record()? {
        sheet.push(sheet.rows.len(), record.values().iter().enumerate().map(cell))?;
    }
    sheet.known.value_labels = labels;
    Ok(sheet)
}

/// `None` for each of the missing values `.` and `.a` to `.z`.
fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Byte(number) => number.present().map(f64::from),
        Value::Int(number) => number.present().map(f64::from),
        Value::Long(number) => number.present().map(f64::from),
        Value::Double(number) => number.present(),
        // 12.3 was typed, and not the 12.300000190734863 that single precision makes of it.
        Value::Float(number) => match number.present()? {
            whole if whole.fract() == 0.0 => Some(whole.into()),
            number => number.to_string().parse().ok(),
        },
        Value::String(_) | Value::LongStringRef(_) => None,
    }
}
