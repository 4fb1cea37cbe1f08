//! Words that were probably not meant as categories of their own.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// A word that occurs more often than this is no slip of the hand.
const RARE: usize = 2;
/// Shorter words, such as `m` and `f`, are all one edit apart.
const LETTERS: usize = 3;
/// Edit distance is quadratic, and longer texts are not names of categories.
const LONGEST: usize = 64;
/// Only the commonest words are searched for the one that was meant.
const CANDIDATES: usize = 100;
/// These may be categories, but where they are rare they say why there is no answer.
const ABSENCES: [&str; 8] =
    ["absent", "away", "sick", "ill", "moved", "declined", "noresponse", "notapplicable"];
const NON_ANSWERS: [&str; 8] =
    ["na", "n/a", "missing", "unknown", "refused", "refusal", "noanswer", "dontknow"];
/// Parts of the labels that questionnaires give to no answer, without blanks and accents.
const NON_ANSWER_PHRASES: [&str; 31] = [
    "cantchoose",
    "cannotchoose",
    "cantsay",
    "cannotsay",
    "multipleanswer",
    "multipleresponse",
    "illegible",
    "refus",
    "missing",
    "dontknow",
    "donotknow",
    "noanswer",
    "notanswered",
    "noresponse",
    "nonresponse",
    "notapplicable",
    "inapplicable",
    "doesnotapply",
    "notasked",
    "notascertained",
    "prefernot",
    "rathernotsay",
    "declined",
    "skipped",
    "keineangabe",
    "weißnicht",
    "weissnicht",
    "weetniet",
    "geenantwoord",
    "nesaitpas",
    "nosabe",
];

/// A word without its letter case, accents, blanks and punctuation. A last sign stays, as in `A-`, and so
/// does a break between digits, as `1_11` is not `11_1`.
pub(crate) fn bare(word: &str) -> String {
    let is_accent = |&c: &char| ('\u{300}'..='\u{36f}').contains(&c);
    let word = word.nfkd().filter(|c| !is_accent(c)).collect::<String>().to_lowercase();
    let mut bare = String::new();
    for part in word.split(|c: char| c.is_whitespace() || ".,;_-'`’‐–—".contains(c)) {
        if bare.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) {
            bare.push(' ');
        }
        bare.push_str(part);
    }
    bare.extend(word.ends_with(['-', '‐', '–']).then_some('-'));
    bare
}

/// Whether a word is a mark such as `?`, a spreadsheet's error, or a usual name for no answer.
pub(crate) fn is_non_answer(word: &str) -> bool {
    !word.contains(char::is_alphanumeric)
        || word.starts_with('#') && word.ends_with(['!', '?'])
        || NON_ANSWERS.contains(&bare(word).as_str())
}

/// Whether a value label says that there is no answer.
pub(crate) fn is_non_answer_label(label: &str) -> bool {
    let bare = bare(label);
    ["dk", "nr"].iter().chain(&NON_ANSWERS).any(|word| *word == bare)
        || NON_ANSWER_PHRASES.iter().any(|phrase| bare.contains(phrase))
}

/// Whether a labelled number says why there is no answer. At the start of a scale, as in `absent`
/// beside `present`, such a label is an answer.
pub(crate) fn is_absence(label: &str, number: f64) -> bool {
    !(0.0..3.0).contains(&number) && ABSENCES.contains(&bare(label).as_str())
}

/// The names in a cell that lists several, as `Anna; Leo` does.
pub(crate) fn names_in(cell: &str) -> impl Iterator<Item = &str> + Clone {
    // A comma may be part of a name, as in `Lee, Anna; Park, Leo`.
    let marks: &[char] = if cell.contains([';', '|']) { &[';', '|'] } else { &[','] };
    cell.split(marks).map(str::trim).filter(|name| !name.is_empty())
}

/// Whether one word is the other with a slip, or cut short. Labels such as `room 11` and
/// `class b` are meant to differ by a character.
fn is_near(a: &str, b: &str) -> bool {
    let is_label = |word: &str| {
        word.contains(char::is_numeric)
            || word.rsplit_once([' ', '_', '-']).is_some_and(|(_, end)| end.len() < LETTERS)
    };
    let longer = a.chars().count().max(b.chars().count());
    (LETTERS..=LONGEST).contains(&longer)
        && !is_label(a)
        && !is_label(b)
        && (a.starts_with(b) || b.starts_with(a) || strsim::osa_distance(a, b) == 1)
}

/// How often each word of some columns occurs, letter case aside.
pub(crate) struct Vocabulary {
    counts: HashMap<String, usize>,
    /// The commonest spelling of each bare word.
    spellings: HashMap<String, String>,
    commonest: Vec<String>,
}

impl Vocabulary {
    pub fn new(words: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let mut counts = HashMap::new();
        words.for_each(|word| *counts.entry(word.as_ref().to_lowercase()).or_insert(0) += 1);
        let mut commonest: Vec<_> = counts.keys().cloned().collect();
        commonest.sort_by(|a, b| counts[b].cmp(&counts[a]).then(a.cmp(b)));
        let spellings = commonest.iter().rev().map(|word| (bare(word), word.clone())).collect();
        commonest.truncate(CANDIDATES);
        Self { counts, spellings, commonest }
    }

    fn count(&self, word: &str) -> usize {
        self.counts.get(word).copied().unwrap_or(0)
    }

    /// Whether `word` differs from `usual` in punctuation alone, or is a rare neighbour of it.
    pub fn may_mean(&self, word: &str, usual: &str) -> bool {
        let (word, usual) = (word.to_lowercase(), usual.to_lowercase());
        let count = self.count(&word);
        let is_rare = count <= RARE && self.count(&usual) > 2 * count;
        word != usual && (bare(&word) == bare(&usual) || is_rare && is_near(&word, &usual))
    }

    /// Whether a word is a rare remark that somebody was not there.
    pub fn is_absence(&self, word: &str) -> bool {
        self.count(&word.to_lowercase()) <= RARE && ABSENCES.contains(&bare(word).as_str())
    }

    /// The commoner word that this one may be another spelling of.
    pub fn meant_by(&self, word: &str) -> Option<&String> {
        let (lowercase, usual) = (word.to_lowercase(), self.spellings.get(&bare(word))?);
        if *usual != lowercase {
            return Some(usual);
        }
        let count = self.count(&lowercase);
        let commoner = |usual: &&String| count <= RARE && self.count(usual) > count;
        self.commonest.iter().take_while(commoner).find(|usual| self.may_mean(word, usual))
    }
}
