//! Covariates that are written as words.

use indexmap::IndexSet;
use tieflow_graph::{Covariate, Panel};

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
pub(super) fn unify(mut panels: Vec<&mut Panel>) {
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
