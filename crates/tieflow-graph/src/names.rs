//! Actors' ids, and finding what a misspelt name meant.

use std::collections::HashMap;
use std::fmt;

/// Two actors have the same id.
#[derive(Debug, thiserror::Error)]
#[error("duplicate id `{id}`")]
pub struct DuplicateId {
    /// The id.
    pub id: String,
    /// The position of its second occurrence.
    pub position: usize,
}

/// The actors of a study in a fixed order, each with a distinct id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actors {
    ids: Vec<String>,
    exact: HashMap<String, usize>,
    /// `None` where several ids share a loose spelling.
    loose: HashMap<String, Option<usize>>,
}

impl Actors {
    /// Actors with these ids.
    pub fn new(ids: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, DuplicateId> {
        let mut actors = Self::numbered(0);
        for id in ids.into_iter().map(Into::into) {
            if actors.exact.contains_key(&id) {
                return Err(DuplicateId { id, position: actors.len() });
            }
            actors.push(id);
        }
        Ok(actors)
    }

    /// Actors with the ids 1 to `count`.
    pub fn numbered(count: usize) -> Self {
        let mut actors = Self { ids: Vec::new(), exact: HashMap::new(), loose: HashMap::new() };
        (1..=count).for_each(|number| actors.push(number.to_string()));
        actors
    }

    fn push(&mut self, id: String) {
        let position = self.len();
        let spelling = self.loose.entry(loose_spelling(&id));
        spelling.and_modify(|found| *found = None).or_insert(Some(position));
        self.exact.insert(id.clone(), position);
        self.ids.push(id);
    }

    /// The number of actors.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are no actors.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The ids, in order.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// Some of the actors, by their positions.
    ///
    /// # Panics
    /// If a position is out of range or repeated.
    pub fn select(&self, positions: &[usize]) -> Self {
        let mut actors = Self::numbered(0);
        positions.iter().for_each(|&position| actors.push(self.ids[position].clone()));
        assert_eq!(actors.exact.len(), positions.len(), "a position is repeated");
        actors
    }

    /// The position of an id. Another letter case, or `7`, `007` and `7.0` for each other,
    /// match as long as only one actor can be meant.
    pub fn position(&self, id: &str) -> Option<usize> {
        self.exact.get(id).copied().or_else(|| *self.loose.get(&loose_spelling(id))?)
    }
}

fn loose_spelling(id: &str) -> String {
    let whole = id.strip_suffix(".0").unwrap_or(id);
    whole.parse::<u128>().map_or_else(|_| id.to_lowercase(), |number| number.to_string())
}

/// The known name nearest to an unknown one. It displays as the end of an error message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion(pub Option<String>);

impl Suggestion {
    /// The first of `known` with the fewest edits from `typed`, letter case aside.
    pub fn nearest(typed: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        // Edit distance is quadratic, and the start of a name is enough to compare.
        let start = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
        let typed = start(typed);
        let nearest = known
            .into_iter()
            .min_by_key(|name| strsim::osa_distance(&typed, &start(name.as_ref())));
        Self(nearest.map(|name| name.as_ref().to_owned()))
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |name| write!(f, "; the nearest is `{name}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loose_spelling_matches_only_when_it_is_unambiguous() {
        let actors = Actors::new(["007", "Ann", "bo", "BO"]).unwrap();
        let found = ["7", "7.0", "ANN", "BO", "Bo", "8"].map(|id| actors.position(id));
        assert_eq!(found, [Some(0), Some(0), Some(1), Some(3), None, None]);
    }

    #[test]
    fn a_duplicate_is_located() {
        assert_eq!(Actors::new(["a", "b", "a"]).unwrap_err().position, 2);
    }

    #[test]
    fn the_nearest_name_ignores_case() {
        let suggestion = Suggestion::nearest("TRANSTRP", ["transTies", "transTrip"]);
        assert_eq!(suggestion.to_string(), "; the nearest is `transTrip`");
    }
}
