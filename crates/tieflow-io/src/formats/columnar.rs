//! SPSS and Parquet files, whose libraries both give Arrow tables.

use std::collections::HashMap;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ambers::{MissingSpec, SpssMetadata};
use arrow::array::{Array, AsArray, RecordBatch};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Field, Float32Type, Float64Type, Int64Type, TimeUnit};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};

use super::{Fault, Part, as_typed, unreadable};
use crate::column::{Column, Value};
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::{limits, size};

/// The cells that are decoded at a time.
const BATCH_CELLS: usize = 1 << 20;

/// These libraries panic on some damaged files.
fn only_part(
    format: &'static str,
    read: impl FnOnce() -> Result<Sheet, Box<dyn std::error::Error>>,
) -> Result<Vec<Part>, Fault> {
    let sheet =
        catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("it is damaged".into()));
    let sheet = sheet
        .map_err(|why| why.downcast().map_or_else(|why| unreadable(format, why), |own| *own))?;
    Ok(vec![Part::new("", || Ok(sheet))])
}

pub(super) fn spss_parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    only_part("SPSS file", || {
        let about = ambers::scan_sav_from_reader(Cursor::new(&bytes), 1)?.metadata().clone();
        let (rows, width) = (about.number_rows.unwrap_or(0), about.variable_names.len());
        size::check_table(rows.max(0) as usize, width)?;
        let columns: Vec<_> =
            about.variable_names.iter().map(|name| spss_column(&about, name)).collect();
        let is_missing = |column: usize, text: &str| {
            let mut codes =
                about.variable_missing_values.get(&columns[column].name).into_iter().flatten();
            codes.any(
                |code| matches!(code, MissingSpec::StringValue(own) if own.trim() == text.trim()),
            )
        };
        let mut sheet = Sheet::frame(&columns)?;
        let mut scanner =
            ambers::scan_sav_from_reader(Cursor::new(&bytes), BATCH_CELLS / (width + 1) + 1)?;
        while let Some(batch) = scanner.next_batch()? {
            add_rows(&mut sheet, &columns, &batch, |column, value| match value {
                Value::Text(text) if is_missing(column, &text) => Value::Absent,
                known => known,
            })?;
        }
        match rows > 0 && rows as usize != scanner.rows_read() {
            true => Err("it is cut short".into()),
            false => Ok(sheet),
        }
    })
}

fn spss_column(about: &SpssMetadata, name: &str) -> Column {
    let labels = about.value_labels(name).into_iter().flatten().filter_map(|label| match label {
        (ambers::Value::Numeric(number), label) => Some((*number, label.clone())),
        _ => None,
    });
    let codes = about.variable_missing_values.get(name).into_iter().flatten();
    let missing = codes.filter_map(|code| match *code {
        MissingSpec::Value(code) => Some(code..=code),
        MissingSpec::Range { lo, hi } => Some(lo..=hi),
        MissingSpec::StringValue(_) => None,
    });
    Column { labels: labels.collect(), missing: missing.collect(), ..Column::new(name) }
}

pub(super) fn parquet_parts(bytes: Vec<u8>) -> Result<Vec<Part>, Fault> {
    only_part("Parquet file", || {
        let bytes = bytes::Bytes::from(bytes);
        let about = ArrowReaderMetadata::load(&bytes, Default::default())?;
        let (groups, fields) = (about.metadata().row_groups(), about.schema().fields());
        size::check_table(
            groups.iter().map(|group| group.num_rows() as usize).sum(),
            fields.len(),
        )?;
        if groups.iter().map(|group| group.total_byte_size() as u128).sum::<u128>()
            > 4 * limits::BYTES as u128
        {
            return Err(Cause::TooLarge.into());
        }
        // pandas puts the names of the rows last.
        let mut order: Vec<_> = (0..fields.len()).collect();
        order.sort_by_key(|&k| fields[k].name() != "__index_level_0__");
        let mut frame: Option<(Sheet, Vec<Column>)> = None;
        // A batch keeps the order of a factor's levels only within one group of rows.
        for group in 0..groups.len() {
            let reader =
                ParquetRecordBatchReaderBuilder::new_with_metadata(bytes.clone(), about.clone());
            let reader = reader
                .with_row_groups(vec![group])
                .with_batch_size(BATCH_CELLS / (fields.len() + 1) + 1);
            for batch in reader.build()? {
                let batch = batch?.project(&order)?;
                let columns = order
                    .iter()
                    .zip(batch.columns())
                    .map(|(&k, own)| parquet_column(&fields[k], own));
                let (sheet, columns) = match &mut frame {
                    Some(frame) => frame,
                    None => {
                        let columns = columns.collect::<Result<Vec<_>, _>>()?;
                        frame.insert((Sheet::frame(&columns)?, columns))
                    }
                };
                add_rows(sheet, columns, &batch, |_, value| value)?;
            }
        }
        Ok(frame.ok_or(Cause::Empty)?.0)
    })
}

type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

fn parquet_column(field: &Field, array: &dyn Array) -> Decoded<Column> {
    let name = field.name().trim_start_matches("__index_level_0__");
    let Some(factor) =
        array.as_any_dictionary_opt().filter(|_| field.dict_is_ordered() == Some(true))
    else {
        return Ok(Column::new(name));
    };
    let levels = cast(factor.values(), &DataType::Utf8)?;
    let levels = levels.as_string::<i32>().iter().map(|level| level.unwrap_or("").into());
    Ok(Column::factor(name, levels.collect(), true))
}

fn add_rows(
    sheet: &mut Sheet,
    columns: &[Column],
    batch: &RecordBatch,
    convert: impl Fn(usize, Value<'static>) -> Value<'static>,
) -> Decoded<()> {
    let columns = batch.columns().iter().zip(columns).map(|(array, column)| values(array, column));
    let columns = columns.collect::<Decoded<Vec<_>>>()?;
    for row in 0..batch.num_rows() {
        sheet.add_row(columns.iter().enumerate().map(|(k, value)| convert(k, value(row))))?;
    }
    Ok(())
}

/// The value in each row of an array.
fn values(array: &dyn Array, column: &Column) -> Decoded<Box<dyn Fn(usize) -> Value<'static>>> {
    let numbers =
        |array: &dyn Array, value: fn(f64) -> Value<'static>, per_unit: f64| -> Decoded<_> {
            let numbers = cast(array, &DataType::Float64)?.as_primitive::<Float64Type>().clone();
            let get = move |k| {
                if numbers.is_valid(k) { value(numbers.value(k) / per_unit) } else { Value::Absent }
            };
            Ok(Box::new(get) as Box<dyn Fn(usize) -> _>)
        };
    let ticks = |value, unit: &TimeUnit| {
        let per_second = match unit {
            TimeUnit::Second => 1.0,
            TimeUnit::Millisecond => 1e3,
            TimeUnit::Microsecond => 1e6,
            TimeUnit::Nanosecond => 1e9,
        };
        numbers(cast(array, &DataType::Int64)?.as_primitive::<Int64Type>(), value, per_second)
    };
    match array.data_type() {
        DataType::Timestamp(unit, _) => ticks(Value::Time, unit),
        DataType::Duration(unit) => ticks(Value::Number, unit),
        DataType::Float32 => {
            let typed = array.as_primitive::<Float32Type>().unary::<_, Float64Type>(as_typed);
            numbers(&typed, Value::Number, 1.0)
        }
        DataType::Float16 | DataType::Float64 => numbers(array, Value::Number, 1.0),
        // A column of lists is refused only if it is used.
        nested if nested.is_nested() && array.as_any_dictionary_opt().is_none() => {
            Ok(Box::new(|_| "#LIST!".into()))
        }
        // As text, long ids keep all their digits, and dates are as in ISO 8601.
        _ => {
            let texts = cast(array, &DataType::Utf8View)?.as_string_view().clone();
            let levels: HashMap<_, _> =
                column.labels.iter().map(|(k, level)| (level.clone(), *k)).collect();
            if !levels.is_empty() && texts.iter().flatten().any(|text| !levels.contains_key(text)) {
                return Err(
                    format!("the levels of `{}` differ between its rows", column.name).into()
                );
            }
            Ok(Box::new(move |k| match texts.is_valid(k).then(|| texts.value(k)) {
                Some(text) => {
                    levels.get(text).map_or_else(|| text.to_owned().into(), |&k| Value::Number(k))
                }
                None => Value::Absent,
            }))
        }
    }
}
