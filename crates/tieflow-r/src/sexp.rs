//! Copying between R's memory and Rust's. Only R's thread may do it.

use savvy::{
    NotAvailableValue, NullSexp, OwnedIntegerSexp, OwnedListSexp, OwnedLogicalSexp, OwnedRawSexp,
    OwnedRealSexp, OwnedStringSexp, Result, Sexp, TypedSexp, savvy_err,
};

use crate::value::{Data, Value};

fn known<T: NotAvailableValue>(element: T) -> Option<T> {
    (!element.is_na()).then_some(element)
}

/// Texts must be in UTF-8.
pub fn read(object: Sexp) -> Result<Value> {
    let (names, kind) = (object.get_names(), object.get_human_readable_type_name());
    let data = match object.into_typed() {
        TypedSexp::Null(_) => Data::Null,
        TypedSexp::Logical(own) => {
            Data::Logicals(own.as_slice_raw().iter().map(|&x| Some(known(x)? != 0)).collect())
        }
        TypedSexp::Integer(own) => Data::Integers(own.iter().copied().map(known).collect()),
        TypedSexp::Real(own) => Data::Reals(own.to_vec()),
        TypedSexp::String(own) => Data::Texts(own.iter().map(|x| Some(known(x)?.into())).collect()),
        TypedSexp::Raw(own) => Data::Raw(own.to_vec().into()),
        TypedSexp::List(own) => Data::List(own.values_iter().map(read).collect::<Result<_>>()?),
        _ => return Err(savvy_err!("expected a vector or a list, not a {kind}")),
    };
    let attributes = names.map(|names| ("names", Value::from_iter(names))).into_iter().collect();
    Ok(Value { data, attributes })
}

/// The result is not protected, so it must be given to R before R allocates again.
pub fn write(value: &Value) -> Result<Sexp> {
    if value.attributes.is_empty() {
        return vector(&value.data);
    }
    // This list protects the vector and one attribute.
    let mut held = OwnedListSexp::new(2, false)?;
    let mut hold = |place, object: Sexp| held.set_value(place, Sexp(object.0)).map(|()| object);
    let mut object = hold(0, vector(&value.data)?)?;
    for (name, attribute) in &value.attributes {
        object.set_attrib(name, hold(1, write(attribute)?)?)?;
    }
    Ok(object)
}

fn vector(data: &Data) -> Result<Sexp> {
    match data {
        Data::Null => Ok(NullSexp.into()),
        Data::Logicals(truths) => {
            let mut vector = OwnedLogicalSexp::new(truths.len())?;
            truths.iter().enumerate().try_for_each(|(k, truth)| match *truth {
                Some(truth) => vector.set_elt(k, truth),
                None => vector.set_na(k),
            })?;
            vector.into()
        }
        Data::Integers(numbers) => {
            let numbers: Vec<_> = numbers.iter().map(|own| own.unwrap_or(i32::na())).collect();
            OwnedIntegerSexp::try_from_slice(numbers)?.into()
        }
        Data::Reals(numbers) => {
            let mut vector = OwnedRealSexp::try_from_slice(numbers)?;
            vector.iter_mut().filter(|own| own.is_nan()).for_each(|own| *own = f64::na());
            vector.into()
        }
        Data::Texts(texts) => {
            let mut vector = OwnedStringSexp::new(texts.len())?;
            texts.iter().enumerate().try_for_each(|(k, text)| match text {
                // R's texts cannot hold a zero byte.
                Some(text) => vector.set_elt(k, &text.replace('\0', "\u{fffd}")),
                None => vector.set_na(k),
            })?;
            vector.into()
        }
        Data::Raw(bytes) => OwnedRawSexp::try_from_slice(&bytes[..])?.into(),
        Data::List(items) => {
            let mut list = OwnedListSexp::new(items.len(), false)?;
            items.iter().enumerate().try_for_each(|(k, item)| list.set_value(k, write(item)?))?;
            list.into()
        }
    }
}
