//! An R object, and its elements as values.

use std::rc::Rc;

use crate::cell::number_text;
use crate::column::{Coding, Column, Value};

/// An item of a pairlist, with its name.
pub(super) type Tagged = (Option<Rc<str>>, Rc<Object>);

pub(super) enum Data {
    /// Logicals, integers or reals. NaN is `NA`.
    Numbers(Vec<f64>),
    Texts(Vec<Option<Box<str>>>),
    List(Vec<Rc<Object>>),
    Pairlist(Vec<Tagged>),
    Symbol(Rc<str>),
    /// `NULL`, code, or an S4 object, whose slots are its attributes.
    Other,
}

pub(super) struct Object {
    pub data: Data,
    pub attributes: Vec<Tagged>,
}

impl From<Data> for Object {
    fn from(data: Data) -> Self {
        Self { data, attributes: Vec::new() }
    }
}

/// The value at each place in a vector.
pub(super) type Vector<'a> = Box<dyn Fn(usize) -> Value<'a> + 'a>;

impl Object {
    pub fn attribute(&self, name: &str) -> Option<&Self> {
        let found = self.attributes.iter().find(|(tag, _)| tag.as_deref() == Some(name));
        found.map(|(_, value)| &**value)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Other) && self.attributes.is_empty()
    }

    pub fn numbers(&self) -> Option<&[f64]> {
        match &self.data {
            Data::Numbers(values) => Some(values),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        self.numbers()?.first().copied()
    }

    pub fn items(&self) -> &[Rc<Self>] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    /// The item of a list that has this name.
    pub fn item(&self, name: &str) -> Option<&Self> {
        let Data::Texts(names) = &self.attribute("names")?.data else { return None };
        let place = names.iter().position(|own| own.as_deref() == Some(name))?;
        self.items().get(place).map(|item| &**item)
    }

    /// The items of a list with their names, or else their numbers.
    pub fn named_items(&self) -> impl Iterator<Item = (String, &Self)> {
        let numbers = (1..).map(|number: usize| number.to_string());
        let names = self.names(0).into_iter().flatten().chain(numbers);
        names.zip(self.items().iter().map(|item| &**item))
    }

    /// The first text of an attribute, or an empty one.
    pub fn text(&self, attribute: &str) -> String {
        let texts = self.attribute(attribute).and_then(Self::texts);
        texts.into_iter().flatten().next().unwrap_or_default()
    }

    pub fn into_first(self) -> Option<Self> {
        Rc::into_inner(match self.data {
            Data::List(items) => items.into_iter().next()?,
            Data::Pairlist(items) => items.into_iter().next()?.1,
            _ => return None,
        })
    }

    /// The length of a vector of numbers, logicals or texts.
    pub fn length(&self) -> Option<usize> {
        if let Data::Texts(texts) = &self.data {
            Some(texts.len())
        } else {
            self.numbers().map(<[_]>::len)
        }
    }

    /// A vector's elements, whatever its class.
    pub fn texts(&self) -> Option<Vec<String>> {
        match &self.data {
            Data::Texts(texts) => {
                Some(texts.iter().map(|t| t.as_deref().unwrap_or("").into()).collect())
            }
            // R keeps names that were made from numbers as the numbers.
            _ => Some(self.numbers()?.iter().copied().map(number_text).collect()),
        }
    }

    pub fn classes(&self) -> Vec<String> {
        self.attribute("class").and_then(Self::texts).unwrap_or_default()
    }

    pub fn is(&self, class: &str) -> bool {
        self.classes().iter().any(|own| own == class)
    }

    /// The lengths of an array's dimensions, if they fit its elements. A vector has one.
    pub fn shape(&self) -> Option<Vec<usize>> {
        let length = self.length()?;
        let Some(shape) = self.attribute("dim") else { return Some(vec![length]) };
        let shape: Vec<_> = shape.numbers()?.iter().map(|&length| length as usize).collect();
        (shape.iter().try_fold(1, |size: usize, &k| size.checked_mul(k))? == length)
            .then_some(shape)
    }

    /// The names along one dimension.
    pub fn names(&self, axis: usize) -> Option<Vec<String>> {
        match self.attribute("dimnames").or(self.attribute("Dimnames")) {
            Some(names) => names.items().get(axis)?.texts(),
            None => self.attribute("names").filter(|_| axis == 0)?.texts(),
        }
    }

    /// What a vector says of its values: a factor's levels, or what the packages haven and foreign
    /// have read from Stata or SPSS.
    pub fn column(&self, name: impl Into<String>) -> Column {
        if self.is("factor") {
            let levels = self.attribute("levels").and_then(Self::texts).unwrap_or_default();
            return Column::factor(name, levels, self.is("ordered"));
        }
        let numbers = |name| self.attribute(name).and_then(Self::numbers).unwrap_or_default();
        let labels = self.attribute("labels").or(self.attribute("value.labels"));
        let labels =
            labels.and_then(|labels| Some(labels.numbers()?.iter().copied().zip(labels.names(0)?)));
        let codes = numbers("na_values").iter().map(|&code| code..=code);
        let ranges = numbers("na_range").as_chunks().0.iter().map(|&[low, high]| low..=high);
        Column {
            labels: labels.into_iter().flatten().filter(|(number, _)| !number.is_nan()).collect(),
            missing: codes.chain(ranges).collect(),
            ..Column::new(name)
        }
    }

    /// Whether its numbers stand for times or long integers.
    pub fn has_coded_numbers(&self) -> bool {
        ["Date", "POSIXct", "integer64"].iter().any(|class| self.is(class))
    }

    /// The elements of a vector of this length. Anything else is refused only if it is used.
    pub fn values(&self, length: usize) -> Vector<'_> {
        let values = match &self.data {
            Data::Texts(texts) if texts.len() == length => {
                let missing = self.attribute("na_values").and_then(Self::texts).unwrap_or_default();
                let is_known = move |text: &&str| missing.iter().all(|code| code != text);
                return Box::new(move |k| {
                    texts[k].as_deref().filter(&is_known).map_or(Value::Absent, Value::from)
                });
            }
            Data::Numbers(values) if values.len() == length => values,
            _ => return Box::new(|_| "#LIST!".into()),
        };
        let value: fn(f64) -> Value<'static> = if self.is("Date") {
            |days| Value::Time(days * 86_400.0)
        } else if self.is("POSIXct") {
            Value::Time
        } else if self.is("integer64") {
            // The bit64 package keeps a long integer in the bits of a real.
            |value| match value.to_bits() as i64 {
                i64::MIN => Value::Number(f64::NAN),
                whole => whole.to_string().into(),
            }
        } else {
            Value::Number
        };
        Box::new(move |k| value(values[k]))
    }

    /// A vector's elements as R would print them.
    pub fn cells(&self) -> Option<Vec<String>> {
        let (length, coding) = (self.length()?, Coding::new(&self.column("")));
        let (value, mut room) = (self.values(length), crate::limits::BYTES);
        let cell = |k| {
            let cell = coding.cell(value(k)).into_owned();
            room = room.checked_sub(cell.len())?;
            Some(cell)
        };
        (0..length).map(cell).collect()
    }
}
