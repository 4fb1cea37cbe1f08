//! Covariates that are written as words.

use indexmap::IndexSet;
use tieflow_graph::{Covariate, Panel};
use tieflow_io::natural_order;

use super::schema::Schema;
use crate::error::ModelFileError;

/// A message lists no more words than this.
const LISTED: usize = 12;

/// A covariate with a category for each word.
pub(super) fn covariate(name: &str, words: &[Vec<Option<String>>]) -> Covariate {
    let mut categories = IndexSet::new();
    let mut code = |word: &String| categories.insert_full(word.clone()).0 as f64;
    let periods =
        words.iter().map(|column| column.iter().map(|word| word.as_ref().map(&mut code)).collect());
    let covariate = Covariate::new(name, periods.collect());
    Covariate { categories: categories.into_iter().collect(), ..covariate }
}

/// Gives each categorical covariate the same numbers in all groups: those of the words that occur,
/// in alphabetical order.
pub(super) fn unify(panels: &mut [&mut Panel]) {
    for k in 0..panels.first().map_or(0, |panel| panel.covariates.len()) {
        let mut words = IndexSet::new();
        for v in panels.iter().filter_map(|panel| panel.covariates.get(k)) {
            let values = v.periods.iter().flatten().flatten();
            words.extend(values.filter_map(|&value| v.categories.get(value as usize).cloned()));
        }
        words.sort();
        for v in panels.iter_mut().filter_map(|panel| panel.covariates.get_mut(k)) {
            // A group that has numbers where others have words stays unlike them, and is refused.
            if v.categories.is_empty() && v.periods.iter().flatten().any(Option::is_some) {
                continue;
            }
            for value in v.periods.iter_mut().flatten() {
                let word = value.and_then(|value| v.categories.get(value as usize));
                *value = word.and_then(|word| words.get_index_of(word)).map(|code| code as f64);
            }
            v.categories = words.iter().cloned().collect();
        }
    }
}

/// The refusal of a behaviour that is written in words.
pub(super) fn unscored(name: String, words: &[Vec<Option<String>>]) -> ModelFileError {
    let distinct: IndexSet<_> = words.iter().flatten().flatten().map(String::as_str).collect();
    let distinct: Vec<_> = distinct.into_iter().take(LISTED).collect();
    let ordered = natural_order(&distinct);
    let is_known = ordered.is_some();
    let words = ordered.unwrap_or(distinct).into_iter().map(String::from).collect();
    ModelFileError::WordOrder { name, words, first: 1, is_known }
}

/// Whether a covariate has two words of which the greater comes first in the alphabet.
pub(super) fn is_reversed(covariate: &Covariate) -> bool {
    let [first, second] = &covariate.categories[..] else { return false };
    natural_order(&[first, second]).is_some_and(|words| words[0] == second)
}

/// The refusal of the first such covariate whose sign matters to an effect.
pub(super) fn check_order(schema: &Schema, panel: &Panel) -> Option<(usize, ModelFileError)> {
    let has_signed_effect = |name: &str| {
        let effects = schema.listings().flat_map(|listing| listing.effects);
        effects.flat_map(|effect| effect.as_ref().split('*')).any(|factor| {
            let (effect, arguments) = factor.split_once('(').unwrap_or_default();
            let is_of_equality = ["same", "simx", "unequal"]
                .iter()
                .any(|own| effect.trim().to_lowercase().starts_with(own));
            !is_of_equality && arguments.split([',', ')']).any(|own| own.trim() == name)
        })
    };
    let v = panel.covariates.iter().find(|v| is_reversed(v) && has_signed_effect(&v.name))?;
    let (name, _) =
        schema.covariate.get_key_value(v.name.as_str()).filter(|(_, own)| own.has_data())?;
    let words = v.categories.iter().rev().cloned().collect();
    Some((
        name.span().start,
        ModelFileError::WordOrder { name: v.name.clone(), words, first: 0, is_known: true },
    ))
}
