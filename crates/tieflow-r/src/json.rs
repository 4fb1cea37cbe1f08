//! JSON as lists, vectors and data frames, and back.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Plain;

use crate::value::{Data, Value};

/// JSON whose fields keep their order. A result may have millions, so texts are borrowed.
enum Json<'a> {
    Null,
    Truth(bool),
    Integer(i32),
    Real(f64),
    Text(Cow<'a, str>),
    Array(Vec<Self>),
    Object(Vec<(Cow<'a, str>, Self)>),
}

/// Deriving this would copy each value once for every level above it.
impl<'de> Deserialize<'de> for Json<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Json<'de>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Self::Value, E> {
        Ok(Json::Truth(truth))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(number.try_into().map_or(Json::Real(number as f64), Json::Integer))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        Ok(number.try_into().map_or(Json::Real(number as f64), Json::Integer))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Json::Real(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Json::Text(text.to_owned().into()))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(items)).map(Json::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut all = Vec::new();
        while let Some((Json::Text(name), value)) = fields.next_entry()? {
            all.push((name, value));
        }
        Ok(Json::Object(all))
    }
}

/// The fields of a result. Records become a data frame, and rows of one length a matrix.
pub fn fields(text: &str) -> serde_json::Result<Value> {
    Ok(value(&serde_json::from_str(text)?))
}

fn value(json: &Json) -> Value {
    match json {
        Json::Null => Value::default(),
        Json::Object(fields) => Value::list(fields.iter().map(|(name, own)| (&**name, value(own)))),
        Json::Array(items) if items.is_empty() => Data::List(Vec::new()).into(),
        Json::Array(items) if items.iter().all(|item| matches!(item, Json::Object(_))) => {
            frame(items)
        }
        Json::Array(items) => matrix(items).unwrap_or_else(|| column(&Vec::from_iter(items))),
        single => column(&[single]),
    }
}

/// The elements, if each is null or of the kind that `get` takes.
fn each<T>(items: &[&Json], get: impl Fn(&Json) -> Option<T>) -> Option<Vec<Option<T>>> {
    let element =
        |item: &&Json| if let Json::Null = item { Some(None) } else { get(item).map(Some) };
    items.iter().map(element).collect()
}

fn atomic(items: &[&Json]) -> Option<Data> {
    let truth = |item: &Json| if let Json::Truth(own) = *item { Some(own) } else { None };
    let integer = |item: &Json| if let Json::Integer(own) = *item { Some(own) } else { None };
    let real = |item: &Json| if let Json::Real(own) = *item { Some(own) } else { None };
    let text = |item: &Json| if let Json::Text(own) = item { Some(own.to_string()) } else { None };
    let reals = || {
        let numbers = each(items, |item| real(item).or(integer(item).map(f64::from)))?;
        Some(Data::Reals(numbers.iter().map(|own| own.unwrap_or(f64::NAN)).collect()))
    };
    (each(items, truth).map(Data::Logicals))
        .or_else(|| each(items, integer).map(Data::Integers))
        .or_else(reals)
        .or_else(|| each(items, text).map(Data::Texts))
}

fn column(items: &[&Json]) -> Value {
    atomic(items).map_or_else(|| items.iter().copied().map(value).collect(), Value::from)
}

fn matrix(rows: &[Json]) -> Option<Value> {
    let rows = rows.iter().map(|row| if let Json::Array(row) = row { Some(row) } else { None });
    let rows: Vec<_> = rows.collect::<Option<_>>()?;
    let width = Some(rows[0].len()).filter(|&width| rows.iter().all(|row| row.len() == width))?;
    let cells: Vec<_> = (0..width).flat_map(|j| rows.iter().map(move |row| &row[j])).collect();
    Some(Value::from(atomic(&cells)?).with_shape([rows.len(), width]))
}

/// The fields of a field become columns such as `friendliness.mean`.
fn frame(records: &[Json]) -> Value {
    let columns = columns("", &Vec::from_iter(records));
    Value::frame(records.len(), columns)
}

fn columns(prefix: &str, records: &[&Json]) -> Vec<(String, Value)> {
    let mut fields = IndexMap::new();
    for (row, record) in records.iter().enumerate() {
        let Json::Object(own) = record else { continue };
        for (name, cell) in own {
            fields.entry(name).or_insert_with(|| vec![&Json::Null; records.len()])[row] = cell;
        }
    }
    let is_record = |cell: &Json| matches!(cell, Json::Object(_)).then_some(());
    let convert = |(name, cells): (&Cow<str>, Vec<&Json>)| match each(&cells, is_record) {
        Some(found) if found.contains(&Some(())) => columns(&format!("{prefix}{name}."), &cells),
        _ => vec![(format!("{prefix}{name}"), column(&cells))],
    };
    fields.into_iter().flat_map(convert).collect()
}

/// A number, which is an integer if it is whole: R's `5` is a real.
fn number(number: f64) -> Plain {
    match number {
        _ if number.fract() == 0.0 && number.abs() < 2f64.powi(63) => (number as i64).into(),
        _ if number.is_infinite() => number.to_string().into(),
        _ => number.into(),
    }
}

/// The elements of a vector that is not a list. `NA` is null.
pub fn elements(data: &Data) -> Vec<Plain> {
    match data {
        Data::Logicals(truths) => truths.iter().copied().map(Into::into).collect(),
        Data::Integers(numbers) => numbers.iter().copied().map(Into::into).collect(),
        Data::Reals(numbers) => numbers.iter().copied().map(number).collect(),
        Data::Texts(texts) => texts.iter().cloned().map(Into::into).collect(),
        Data::Null | Data::Raw(_) | Data::List(_) => Vec::new(),
    }
}

/// A list with names is an object, and a vector of length one its element.
pub fn of_value(value: &Value) -> Plain {
    let items = value.items().iter().map(of_value);
    match (&value.data, value.names()) {
        (Data::Null, _) => Plain::Null,
        (Data::List(_), Some(names)) => names.into_iter().zip(items).collect(),
        (Data::List(_), None) => items.collect(),
        (data, _) => <[_; 1]>::try_from(elements(data)).map_or_else(Plain::from, |[only]| only),
    }
}
