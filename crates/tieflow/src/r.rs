//! R's values in Rust's memory, which need no R.

use std::sync::Arc;

/// A vector with its attributes, or `NULL`.
#[derive(Clone, Debug, Default)]
pub struct Value {
    /// Its elements.
    pub data: Data,
    /// They are set in this order. Of an argument, only `names` is kept.
    pub attributes: Vec<(&'static str, Value)>,
}

/// The elements of a vector. `None` is `NA`, and so is NaN.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "they are R's types")]
pub enum Data {
    #[default]
    Null,
    Logicals(Vec<Option<bool>>),
    Integers(Vec<Option<i32>>),
    Reals(Vec<f64>),
    Texts(Vec<Option<String>>),
    Raw(Arc<Vec<u8>>),
    List(Vec<Value>),
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, attributes: Vec::new() }
    }
}

/// A type of which R has vectors.
pub trait Element: Sized {
    /// A vector of them.
    fn data(elements: impl Iterator<Item = Self>) -> Data;
}

/// Makes a type an element, and a vector of length one.
macro_rules! elements {
    ($($element:ty => $variant:ident($convert:expr),)+) => {$(
        impl Element for $element {
            fn data(elements: impl Iterator<Item = Self>) -> Data {
                Data::$variant(elements.map($convert).collect())
            }
        }

        impl From<$element> for Value {
            fn from(element: $element) -> Self {
                Self::from_iter([element])
            }
        }
    )+};
}

elements! {
    bool => Logicals(Some),
    i32 => Integers(Some),
    usize => Integers(|count| count.try_into().ok()),
    f64 => Reals(|number| number),
    String => Texts(Some),
    &str => Texts(|text| Some(text.into())),
}

impl Element for Value {
    fn data(elements: impl Iterator<Item = Self>) -> Data {
        Data::List(elements.collect())
    }
}

impl Element for Option<String> {
    fn data(elements: impl Iterator<Item = Self>) -> Data {
        Data::Texts(elements.collect())
    }
}

impl<T: Element> From<Vec<T>> for Value {
    fn from(elements: Vec<T>) -> Self {
        Self::from_iter(elements)
    }
}

impl<T: Element> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        T::data(elements.into_iter()).into()
    }
}

/// `None` is `NULL`.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl Value {
    /// A list with names.
    pub fn list(items: impl IntoIterator<Item = (impl Into<String>, Self)>) -> Self {
        let (names, items): (Vec<String>, Vec<_>) =
            items.into_iter().map(|(name, item)| (name.into(), item)).unzip();
        Self::from_iter(items).with("names", Self::from_iter(names))
    }

    /// A data frame of these columns.
    pub fn frame(
        rows: usize,
        columns: impl IntoIterator<Item = (impl Into<String>, Self)>,
    ) -> Self {
        Self::list(columns).with("class", "data.frame").with("row.names", Self::from_iter(1..=rows))
    }

    /// Adds an attribute.
    #[must_use]
    pub fn with(mut self, attribute: &'static str, value: impl Into<Self>) -> Self {
        self.attributes.push((attribute, value.into()));
        self
    }

    /// Makes a vector an array, whose first index runs fastest.
    #[must_use]
    pub fn with_shape(self, shape: impl IntoIterator<Item = usize>) -> Self {
        self.with("dim", Self::from_iter(shape))
    }

    /// An array of numbers, by their indices.
    pub fn array<const N: usize>(shape: [usize; N], at: impl Fn([usize; N]) -> f64) -> Self {
        let number = |mut rest: usize| {
            at(shape.map(|length| {
                let index = rest % length;
                rest /= length;
                index
            }))
        };
        Self::from_iter((0..shape.iter().product()).map(number)).with_shape(shape)
    }

    /// The names of its elements, if it has any.
    pub fn names(&self) -> Option<Vec<&str>> {
        let (_, names) = self.attributes.iter().find(|(attribute, _)| *attribute == "names")?;
        Some(names.texts().collect())
    }

    /// The items of a list.
    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    /// The item of a list that has this name, unless it is `NULL`.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let place = self.names()?.iter().position(|&own| own == name)?;
        self.items().get(place).filter(|item| !matches!(item.data, Data::Null))
    }

    /// The elements of a character vector, where `NA` is that word.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let texts = if let Data::Texts(texts) = &self.data { &texts[..] } else { &[] };
        texts.iter().map(|text| text.as_deref().unwrap_or("NA"))
    }

    /// The first of them.
    pub fn text(&self) -> Option<&str> {
        self.texts().next()
    }

    /// The bytes of a raw vector.
    pub fn raw(&self) -> Option<&Arc<Vec<u8>>> {
        if let Data::Raw(bytes) = &self.data { Some(bytes) } else { None }
    }
}
