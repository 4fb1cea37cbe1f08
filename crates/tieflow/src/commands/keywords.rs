//! The fields of a command's settings, as a shell lists and fills them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::SettingError;

/// One setting.
#[derive(Clone, Debug)]
pub struct Keyword {
    /// The name of its field.
    pub name: String,
    /// The field's documentation.
    pub help: String,
    /// What it takes.
    pub kind: Kind,
    /// A word for its value, where the kind says too little.
    pub placeholder: Option<String>,
    /// Its default, if that is one value.
    pub default: Option<String>,
}

/// What a setting takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Yes or no, and no by default.
    Switch,
    /// Yes or no, and yes by default.
    Boolean,
    /// A whole number from 0.
    Count,
    /// Any finite number.
    Number,
    /// One of these words.
    Word(Vec<String>),
    /// A number or a date.
    Time,
    /// A number or a text.
    Quantity,
    /// A text.
    Text,
    /// Any number of texts.
    Texts,
}

/// A struct of plain values, each of which has a default.
pub trait Settings: Default + Serialize + DeserializeOwned + JsonSchema {
    /// Its fields, in order.
    fn keywords() -> Vec<Keyword> {
        let inline = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = inline.into_generator().into_root_schema_for::<Self>().to_value();
        // A schema sorts the fields, and their JSON does not.
        let defaults = serde_json::to_string(&Self::default())
            .and_then(|text| serde_json::from_str::<IndexMap<String, Value>>(&text));
        let keyword = |(name, default): (String, Value)| {
            Keyword::new(&schema["properties"][&name], name, default)
        };
        defaults.unwrap_or_default().into_iter().map(keyword).collect()
    }

    /// Takes those of the values that it has a field for. A number may be given as its text.
    fn from_values(values: &Map<String, Value>) -> Result<Self, SettingError> {
        let mut own = Map::new();
        let mut settings = Self::default();
        for keyword in Self::keywords() {
            let Some(given) = values.get(&keyword.name).filter(|value| !value.is_null()) else {
                continue;
            };
            let invalid = |reason| SettingError::invalid(&keyword.name, text(given), reason);
            own.insert(keyword.name.clone(), keyword.kind.convert(given).map_err(invalid)?);
            // Reading them one by one shows which is at fault.
            settings = Self::deserialize(&own).map_err(|error| match &keyword.kind {
                Kind::Word(words) => invalid(format!("expected one of {}", words.join(", "))),
                _ => invalid(error.to_string()),
            })?;
        }
        Ok(settings)
    }
}

impl<T: Default + Serialize + DeserializeOwned + JsonSchema> Settings for T {}

/// Those of a command that has none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct NoSettings {}

impl Keyword {
    fn new(schema: &Value, name: String, default: Value) -> Self {
        let help = schema["description"].as_str().unwrap_or_default().replace('\n', " ");
        let shown = match &default {
            Value::Bool(true) => Some("1".into()),
            Value::Number(number) => number.as_f64().map(|number| number.to_string()),
            other => other.as_str().map(Into::into),
        };
        let placeholder = schema["title"].as_str().map(Into::into);
        Self { name, help, kind: Kind::of(schema, &default), placeholder, default: shown }
    }
}

/// A schema and all its alternatives.
fn alternatives(schema: &Value) -> Vec<&Value> {
    let lists = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
    std::iter::once(schema).chain(lists.flatten().flat_map(alternatives)).collect()
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

impl Kind {
    fn of(schema: &Value, default: &Value) -> Self {
        let all = alternatives(schema);
        let listed = |key: &str| -> Vec<&str> {
            all.iter().flat_map(|one| one_or_many(&one[key])).filter_map(Value::as_str).collect()
        };
        let (types, words) = (listed("type"), [listed("enum"), listed("const")].concat());
        let is = |name| types.contains(&name);
        match default {
            Value::Bool(false) => Self::Switch,
            Value::Bool(true) => Self::Boolean,
            Value::Array(_) => Self::Texts,
            _ if !words.is_empty() => Self::Word(words.into_iter().map(Into::into).collect()),
            _ if listed("format").contains(&"date-time") => Self::Time,
            _ if is("number") && is("string") => Self::Quantity,
            _ if is("number") => Self::Number,
            _ if is("integer") => Self::Count,
            _ => Self::Text,
        }
    }

    /// The value as its field takes it, or what was expected.
    fn convert(&self, value: &Value) -> Result<Value, String> {
        let given = text(value);
        let (converted, expected) = match self {
            Self::Texts => return Ok(one_or_many(value).iter().map(text).collect()),
            Self::Switch | Self::Boolean => {
                let place = ["0", "1", "false", "true"]
                    .iter()
                    .position(|word| word.eq_ignore_ascii_case(&given));
                (place.map(|place| (place % 2 == 1).into()), "expected 0 or 1")
            }
            Self::Count => {
                (given.parse::<u64>().ok().map(Into::into), "expected a whole number from 0")
            }
            Self::Number => {
                let number = given.parse().ok().and_then(serde_json::Number::from_f64);
                (number.map(Into::into), "expected a finite number")
            }
            Self::Word(words) if value.is_string() => {
                let word = words.iter().find(|word| word.eq_ignore_ascii_case(&given));
                return Ok(word.cloned().unwrap_or(given).into());
            }
            _ => {
                let is_plain = value.is_string() || value.is_number();
                (is_plain.then(|| given.into()), "expected a text or a number")
            }
        };
        converted.ok_or_else(|| expected.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    struct Example {
        /// How many
        runs: u64,
        share: Option<f64>,
        triadic: bool,
        add: Vec<String>,
    }

    impl Default for Example {
        fn default() -> Self {
            Self { runs: 10, share: None, triadic: true, add: Vec::new() }
        }
    }

    fn read(values: Value) -> Result<Example, SettingError> {
        Example::from_values(values.as_object().unwrap())
    }

    #[test]
    fn keywords_follow_the_fields() {
        let keywords = Example::keywords();
        let kinds: Vec<_> = keywords.iter().map(|own| (&own.name[..], own.kind.clone())).collect();
        let expected = [
            ("runs", Kind::Count),
            ("share", Kind::Number),
            ("triadic", Kind::Boolean),
            ("add", Kind::Texts),
        ];
        assert_eq!(kinds, expected);
        assert_eq!(
            (&keywords[0].help[..], keywords[0].default.as_deref()),
            ("How many", Some("10"))
        );
    }

    #[test]
    fn values_and_their_texts_give_the_same_settings() {
        let values = json!({"runs": u64::MAX, "share": 0.1, "triadic": false, "add": ["recip"]});
        let texts =
            json!({"runs": u64::MAX.to_string(), "share": "0.1", "triadic": "0", "add": "recip"});
        let expected =
            Example { runs: u64::MAX, share: Some(0.1), triadic: false, add: vec!["recip".into()] };
        assert_eq!([read(values).unwrap(), read(texts).unwrap()].each_ref(), [&expected; 2]);
        assert_eq!(read(json!({"runs": null})).unwrap(), Example::default());
    }

    #[test]
    fn a_refusal_names_the_setting() {
        for (name, value) in [("runs", json!(-1)), ("runs", json!(2.5)), ("share", json!("nan"))] {
            let message = read(json!({"triadic": 1, name: value})).unwrap_err().to_string();
            assert!(message.contains(name), "{message}");
        }
    }
}
