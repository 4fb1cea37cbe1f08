//! An effect as a model spells it: `recip`, `simX(alcohol)`, `gwespFF(p=69)`.

use tieflow_graph::Suggestion;

use super::{Definition, catalogue};
use crate::error::EffectError;

/// An effect of the catalogue, with the names that it was given.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub definition: &'static Definition,
    pub variables: Vec<String>,
    pub p: Option<f64>,
}

/// The catalogue's entry for an effect.
pub fn definition(name: &str) -> Result<&'static Definition, EffectError> {
    catalogue().find(|definition| definition.name == name).ok_or_else(|| {
        let names = catalogue().map(|definition| definition.name);
        EffectError::Unknown { name: name.into(), nearest: Suggestion::nearest(name, names) }
    })
}

impl Term {
    pub fn parse(text: &str) -> Result<Self, EffectError> {
        if text.contains('*') {
            return Err(EffectError::Interaction);
        }
        let (name, brackets) = text.split_once('(').unwrap_or((text, ")"));
        let definition = definition(name.trim())?;
        let misuse = || EffectError::Usage(definition.usage());
        let inside = brackets.trim_end().strip_suffix(')').ok_or_else(misuse)?;

        let mut term = Self { definition, variables: Vec::new(), p: definition.default_p };
        for word in inside.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            match word.split_once('=') {
                None => term.variables.push(word.into()),
                Some((key, value)) if key.trim() == "p" && definition.default_p.is_some() => {
                    let p = value.trim().parse().ok().filter(|p: &f64| p.is_finite() && *p >= 0.0);
                    term.p = Some(p.ok_or(EffectError::InternalParameter)?);
                }
                Some(_) => return Err(misuse()),
            }
        }
        if term.variables.len() == definition.arguments.len() { Ok(term) } else { Err(misuse()) }
    }

    /// One spelling for all the ways of typing this term.
    pub fn canonical(&self) -> String {
        spell(self.definition.name, self.variables.iter().map(String::as_str), self.p)
    }
}

pub(super) fn spell<'a>(
    name: &str,
    variables: impl Iterator<Item = &'a str>,
    p: Option<f64>,
) -> String {
    let words: Vec<_> = variables.map(String::from).chain(p.map(|p| format!("p={p}"))).collect();
    if words.is_empty() { name.into() } else { format!("{name}({})", words.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_term_agree() {
        let canonical = |text| Term::parse(text).unwrap().canonical();
        assert_eq!(canonical(" simX ( alcohol ) "), "simX(alcohol)");
        assert_eq!(canonical("gwespFF"), canonical("gwespFF(p = 69.0)"));
        assert_eq!(canonical("recip()"), "recip");
    }

    #[test]
    fn a_misuse_shows_the_right_form() {
        for text in ["simX", "simX(a, b)", "simX(a", "simX(a, p=2)"] {
            assert!(Term::parse(text).unwrap_err().to_string().contains("simX(ATTRIBUTE)"));
        }
        assert!(matches!(Term::parse("gwespFF(p=-1)"), Err(EffectError::InternalParameter)));
    }
}
