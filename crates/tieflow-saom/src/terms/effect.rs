//! An effect as a model spells it: `recip`, `gwespFF(p=69)`, `egoX(sex) * recip`, `outTrunc = 2`.

use std::fmt;
use std::str::FromStr;

use tieflow_graph::Suggestion;

use super::ParseError;
use crate::effects::{Definition, catalogue};

/// An effect of the catalogue or an interaction of some, whose parameter may be fixed.
///
/// ```
/// use tieflow_saom::Effect;
///
/// let effect = Effect::new("recip * egoX(sex)")?;
/// assert!(effect.is(&"egoX( sex )*recip".parse()?));
/// assert_eq!(effect.fixed(0.5).to_string(), "recip * egoX(sex) = 0.5");
/// # Ok::<(), tieflow_saom::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Effect {
    text: String,
    pub(crate) factors: Vec<Term>,
    /// One spelling for all the ways of typing it.
    canonical: String,
    pub(crate) value: Option<f64>,
}

impl Effect {
    /// Reads an effect as a model file has it.
    pub fn new(text: &str) -> Result<Self, ParseError> {
        Self::with(text, &[])
    }

    /// The same, where it may also name some effects of your own.
    pub fn with(text: &str, own: &'static [Definition]) -> Result<Self, ParseError> {
        // A saved fit has only the names, so each must stand for one effect.
        for (k, &Definition { name, .. }) in own.iter().enumerate() {
            let is_known = !matches!(definition(name), Err(ParseError::Unknown { .. }));
            if is_known || own[..k].iter().any(|other| other.name == name) {
                return Err(ParseError::NameTaken(name));
            }
        }
        let (text, value) = split_fixed(text)?;
        let factors = factors(text, own)?;
        let spelling = |t: &Term| t.definition.spell(t.variables.iter().map(String::as_str), t.p);
        let mut spellings: Vec<_> = factors.iter().map(spelling).collect();
        spellings.sort();
        Ok(Self { text: text.into(), factors, canonical: spellings.join(" * "), value })
    }

    /// Holds its parameter at a value, which is then not estimated.
    #[must_use]
    pub fn fixed(self, value: f64) -> Self {
        Self { value: Some(value), ..self }
    }

    /// The effect as it was typed, without a fixed value.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The catalogue's entry for each of its factors: one, unless it is an interaction.
    pub fn definitions(&self) -> impl Iterator<Item = &'static Definition> + '_ {
        self.factors.iter().map(|term| term.definition)
    }

    /// Whether both are one effect, however they are spelt or fixed.
    pub fn is(&self, other: &Self) -> bool {
        self.canonical == other.canonical
    }
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.value) == (&other.text, other.value)
    }
}

impl FromStr for Effect {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::new(text)
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.value.map_or(Ok(()), |value| write!(f, " = {value}"))
    }
}

/// An effect of the catalogue, with the names that it was given.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub definition: &'static Definition,
    pub variables: Vec<String>,
    pub p: Option<f64>,
}

/// The catalogue's entry for an effect.
pub fn definition(name: &str) -> Result<&'static Definition, ParseError> {
    catalogue().find(|definition| definition.name == name).ok_or_else(|| {
        let names = catalogue().map(|definition| definition.name);
        ParseError::Unknown { name: name.into(), nearest: Suggestion::nearest(name, names) }
    })
}

/// An effect without the `= VALUE` that fixes its parameter, and that value.
pub(super) fn split_fixed(text: &str) -> Result<(&str, Option<f64>), ParseError> {
    match text.rsplit_once('=').filter(|(effect, _)| effect.rfind('(') <= effect.rfind(')')) {
        None => Ok((text, None)),
        Some((effect, value)) => {
            let value = value.trim().parse().ok().filter(|value: &f64| value.is_finite());
            Ok((effect.trim_end(), Some(value.ok_or(ParseError::FixedValue)?)))
        }
    }
}

/// The factors of an effect: one, unless it is an interaction.
fn factors(text: &str, own: &'static [Definition]) -> Result<Vec<Term>, ParseError> {
    // A `p` outside all brackets has lost its value to `split_fixed`.
    let bare: String = text.split_whitespace().collect();
    let has_loose_p =
        text.trim_end().strip_suffix('p').is_some_and(|rest| rest.ends_with([' ', ',', ')']));
    if bare.contains('*') && (bare.starts_with('(') || bare.contains(")(") || has_loose_p) {
        return Err(ParseError::WholeInteraction);
    }
    text.split('*').map(|factor| Term::parse(factor, own)).collect()
}

impl Term {
    fn parse(text: &str, own: &'static [Definition]) -> Result<Self, ParseError> {
        let (name, brackets) = text.split_once('(').unwrap_or((text, ")"));
        let own = own.iter().find(|definition| definition.name == name.trim());
        let definition = own.map_or_else(|| definition(name.trim()), Ok)?;
        let misuse = || ParseError::Usage(definition.usage());
        let inside = brackets.trim_end().strip_suffix(')').ok_or_else(misuse)?;

        let p = definition.p.map(|p| p.default);
        let mut term = Self { definition, variables: Vec::new(), p };
        for word in inside.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            match (word.split_once('='), definition.p) {
                (None, _) => term.variables.push(word.into()),
                (Some((key, value)), Some(range)) if key.trim() == "p" => {
                    let p = value.trim().parse().ok().filter(|&p| range.allows(p));
                    term.p = Some(p.ok_or(ParseError::InternalParameter(range))?);
                }
                _ => return Err(misuse()),
            }
        }
        // A network's rate may depend on that network without naming it.
        let implied = definition.is_rate() && definition.arguments.iter().all(|a| a.is_network());
        let complete = term.variables.len() == definition.arguments.len();
        if complete || implied && term.variables.is_empty() { Ok(term) } else { Err(misuse()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_term_agree() {
        let canonical = |text| Effect::new(text).unwrap().canonical;
        assert_eq!(canonical(" simX ( alcohol ) "), "simX(alcohol)");
        assert_eq!(canonical("gwespFF"), canonical("gwespFF(p = 69.0)"));
        assert_eq!(canonical("recip()"), "recip");
        assert_eq!(canonical("recip*egoX(v)"), canonical("egoX(v) * recip"));
    }

    #[test]
    fn a_fixed_value_is_told_from_an_internal_parameter() {
        assert_eq!(split_fixed("outTrunc(p=2)").unwrap(), ("outTrunc(p=2)", None));
        assert_eq!(split_fixed("outTrunc(p=2) = -1.5").unwrap(), ("outTrunc(p=2)", Some(-1.5)));
        assert!(split_fixed("recip = much").is_err());
    }

    #[test]
    fn p_on_a_whole_interaction_is_explained() {
        for text in [
            "(recip * gwespFF)(p=1)",
            "(recip * gwespFF, p=1)",
            "recip * from(y)(p=1)",
            "recip * gwespFF, p=1",
        ] {
            let refusal = factors(split_fixed(text).unwrap().0, &[]);
            assert!(matches!(refusal, Err(ParseError::WholeInteraction)), "{text}");
        }
    }

    #[test]
    fn a_misuse_shows_the_right_form() {
        for text in ["simX", "simX(a, b)", "simX(a", "simX(a, p=2)"] {
            assert!(Term::parse(text, &[]).unwrap_err().to_string().contains("simX(ATTRIBUTE)"));
        }
        assert!(matches!(Term::parse("gwespFF(p=-1)", &[]), Err(ParseError::InternalParameter(_))));
    }
}
