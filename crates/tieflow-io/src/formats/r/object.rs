//! An R object, and its elements as cells.

use std::rc::Rc;

use crate::cell::{date_text, number_text};
use crate::value_labels::ValueLabels;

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

/// The cell for each place in a vector.
pub(super) type Cells<'a> = Box<dyn Fn(usize) -> String + 'a>;

impl Object {
    pub fn attribute(&self, name: &str) -> Option<&Self> {
        let found = self.attributes.iter().find(|(tag, _)| tag.as_deref() == Some(name));
        found.map(|(_, value)| &**value)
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

    /// Those of an ordered factor, or of a column that the haven package read from Stata or SPSS.
    pub fn value_labels(&self) -> Option<ValueLabels> {
        if self.is("ordered") {
            let levels = self.attribute("levels")?.texts()?;
            return Some(ValueLabels::new((1..).zip(levels.iter().map(String::as_str))));
        }
        let labels = self.attribute("labels").filter(|_| self.is("haven_labelled"))?;
        let words = labels.names(0)?;
        let whole = labels.numbers()?.iter().zip(&words).filter(|(code, _)| code.fract() == 0.0);
        Some(ValueLabels::new(whole.map(|(&code, word)| (code as i32, word.as_str()))))
    }

    /// The elements as R would print them, for places below [`length`](Self::length).
    pub fn cells(&self) -> Option<Cells<'_>> {
        let values = match &self.data {
            Data::Texts(texts) => {
                return Some(Box::new(|k| texts[k].as_deref().unwrap_or("").into()));
            }
            Data::Numbers(values) => values,
            _ => return None,
        };
        let cell: Box<dyn Fn(f64) -> String> = if self.is("factor") {
            let levels = self.attribute("levels")?.texts()?;
            let level = move |code: f64| levels.get((code as usize).checked_sub(1)?).cloned();
            Box::new(move |code| level(code).unwrap_or_default())
        } else if let Some(labels) = self.value_labels() {
            Box::new(move |value| labels.cell(value))
        } else if self.is("Date") {
            Box::new(|days| date_text(days * 86_400.0))
        } else if self.is("POSIXct") {
            Box::new(date_text)
        } else if self.is("integer64") {
            // The bit64 package keeps a long integer in the bits of a real.
            Box::new(|value| match value.to_bits() as i64 {
                i64::MIN => String::new(),
                whole => whole.to_string(),
            })
        } else {
            Box::new(number_text)
        };
        Some(Box::new(move |k| cell(values[k])))
    }
}
