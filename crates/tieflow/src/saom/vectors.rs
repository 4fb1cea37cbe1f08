//! A model from a language in which a single value is a vector of length one.

use toml::de::{DeTable, DeValue};

use super::ModelFile;
use super::schema::Schema;
use crate::error::{Error, ModelFileError};

impl ModelFile {
    /// As [`from_tables`](Self::from_tables), but an array of one value also serves where a key
    /// takes that value.
    pub fn from_vectors(tables: &toml::Table) -> Result<Self, Error> {
        let mut text = tables.to_string();
        while let Err((Some(offset), cause)) = Schema::parse(&text)
            && matches!(*cause, ModelFileError::Syntax(_))
            && let Some(shorter) = without_brackets(&text, offset)
        {
            text = shorter;
        }
        Self::from_tables(text.parse().as_ref().unwrap_or(tables))
    }
}

/// The text with its only value in place of the array that starts at an offset.
fn without_brackets(text: &str, offset: usize) -> Option<String> {
    let document = DeTable::parse(text).ok()?;
    let mut values: Vec<_> = document.as_ref().values().collect();
    while let Some(value) = values.pop() {
        match value.as_ref() {
            DeValue::Array(items) if value.span().start == offset => {
                let [only] = &items[..] else { return None };
                let is_plain = !matches!(only.as_ref(), DeValue::Table(_));
                let parts = [&text[..offset], &text[only.span()], &text[value.span().end..]];
                return is_plain.then(|| parts.concat());
            }
            DeValue::Array(items) => values.extend(items.iter()),
            DeValue::Table(table) => values.extend(table.values()),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(keys: &str) -> Result<ModelFile, Error> {
        let text = format!("actors = ['a.csv']\n[network.friends]\nwaves = ['w.rds']\n{keys}");
        ModelFile::from_vectors(&text.parse().unwrap())
    }

    #[test]
    fn each_key_gets_a_value_or_an_array_as_it_needs() {
        let file = read("max_degree = [5]\ntie_rule = ['forcing']\nignore = [['a'], ['b']]");
        let schema = file.unwrap().schema;
        let network = &schema.network[0];
        assert_eq!((network.max_degree, network.waves.len()), (Some(5), 1));
        assert_eq!(network.ignore, ["a", "b"]);
        assert_eq!(schema.actors.unwrap().as_ref(), "a.csv");
    }

    #[test]
    fn a_refusal_shows_the_entry() {
        for (given, shown) in [("['five']", "max_degree = \"five\""), ("[4, 5]", "[4, 5]")] {
            let message = read(&format!("max_degree = {given}")).err().unwrap().to_string();
            assert!(message.contains(shown), "{message}");
        }
    }
}
