//! Stata's `.dta` files.

mod lengths;

use std::collections::HashMap;

use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::record_reader::RecordReader;
use dta::stata::dta::value::Value as Stored;
use dta::stata::dta::variable::Variable;
use dta::stata::temporal::TemporalKind;

use self::lengths::{Block, Unread};
use super::{Fault, Part, as_typed, unreadable};
use crate::column::{Column, Value};
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::{limits, size};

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
    size::check_table(rows, columns)?;
    let mut reader = reader.read_schema()?;
    while unread
        .check(&header, Block::Characteristic)
        .map(|()| reader.read_characteristic())??
        .is_some()
    {}
    Ok(reader.into_record_reader()?)
}

type Labels = Vec<(f64, String)>;

/// The long texts and the sets of labels, which follow the records.
fn appendix(bytes: &[u8]) -> Result<(LongStringTable, HashMap<String, Labels>), Fault> {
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
        let labels = entries.map(|entry| (entry.value().into(), entry.label().into()));
        sets.insert(set.name().to_owned(), labels.collect());
    }
    Ok((texts, sets))
}

fn sheet(bytes: &[u8]) -> Result<Sheet, Fault> {
    let (texts, sets) = appendix(bytes)?;
    let unread = Unread::new(bytes);
    let mut records = records(&unread, bytes.len())?;
    let (variables, encoding) = (records.schema().variables().to_vec(), records.encoding());
    let kinds: Vec<_> = variables.iter().map(|v| TemporalKind::from_format(v.format())).collect();
    let labels = |variable: &Variable| sets.get(variable.value_label_name());
    size::check(variables.iter().filter_map(labels).map(Vec::len).sum(), limits::ROWS, "labels")?;
    let column = |variable: &Variable| Column {
        labels: labels(variable).cloned().unwrap_or_default(),
        ..Column::new(variable.name())
    };
    let mut sheet = Sheet::frame(&variables.iter().map(column).collect::<Vec<_>>())?;

    let value = |(stored, kind): (&Stored, &Option<TemporalKind>)| match (stored, kind) {
        (Stored::String(text), _) => text.to_string().into(),
        (Stored::LongStringRef(reference), _) => {
            let text =
                texts.get(reference).and_then(|text| text.data_str(encoding).map(String::from));
            text.map_or(Value::Absent, Value::from)
        }
        (_, Some(TemporalKind::Date)) => Value::Time(number(stored) * 86_400.0 - EPOCH),
        (_, Some(TemporalKind::DateTime | TemporalKind::DateTimeLeap)) => {
            Value::Time(number(stored) / 1000.0 - EPOCH)
        }
        _ => Value::Number(number(stored)),
    };
    while let Some(record) = records.read_record()? {
        sheet.add_row(record.values().iter().zip(&kinds).map(value))?;
    }
    Ok(sheet)
}

/// NaN for each of the missing values `.` and `.a` to `.z`.
fn number(value: &Stored) -> f64 {
    let present = match value {
        Stored::Byte(number) => number.present().map(f64::from),
        Stored::Int(number) => number.present().map(f64::from),
        Stored::Long(number) => number.present().map(f64::from),
        Stored::Double(number) => number.present(),
        Stored::Float(number) => number.present().map(as_typed),
        Stored::String(_) | Stored::LongStringRef(_) => None,
    };
    present.unwrap_or(f64::NAN)
}
