//! Telling from names which files or columns are the waves of one variable, and their order.

use std::collections::HashSet;

use indexmap::IndexMap;

/// Words that announce the number of a wave.
const WAVE_WORDS: [&str; 6] = ["w", "t", "wave", "time", "round", "year"];
/// Words that stand for the number of a wave, in their order.
const OCCASIONS: [&[&str]; 3] = [
    &["pre", "before", "baseline", "start", "first"],
    &["mid", "middle", "during", "second"],
    &["post", "after", "followup", "end", "third", "last"],
];
const YEARS: std::ops::Range<u64> = 1900..2100;

/// A name as the text around its numbers, and those numbers.
struct Numbered {
    texts: Vec<String>,
    numbers: Vec<u64>,
}

impl Numbered {
    fn new(name: &str) -> Self {
        let (mut texts, mut numbers) = (vec![String::new()], Vec::new());
        for word in words(&name.to_lowercase()) {
            let occasion = OCCASIONS.iter().position(|words| words.contains(&word.as_str()));
            match word.parse().ok().or(occasion.map(|rank| rank as u64)) {
                Some(number) => {
                    numbers.push(number);
                    texts.push(String::new());
                }
                None => texts[numbers.len()] += &format!(" {word}"),
            }
        }
        Self { texts, numbers }
    }

    /// The year, month and day of a name that ends as `15-09-2019` does, or with the month first.
    fn date(&self, is_month_first: bool) -> Option<[u64; 3]> {
        let &[.., a, b, year] = &self.numbers[..] else { return None };
        let [month, day] = if is_month_first { [a, b] } else { [b, a] };
        let is_joined = self.texts[self.numbers.len() - 2..][..2].iter().all(String::is_empty);
        (is_joined && YEARS.contains(&year) && month <= 12 && day <= 31)
            .then_some([year, month, day])
    }

    /// Whether the number at this place follows a word such as `wave`.
    fn is_announced(&self, place: usize) -> bool {
        self.texts[place].rsplit(' ').next().is_some_and(|word| WAVE_WORDS.contains(&word))
    }
}

/// The runs of letters, and of digits.
fn words(name: &str) -> Vec<String> {
    let characters: Vec<_> = name.chars().collect();
    let runs = characters.chunk_by(|a, b| {
        a.is_alphabetic() && b.is_alphabetic() || a.is_ascii_digit() && b.is_ascii_digit()
    });
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// The indices of names that differ only in their numbers, as `class1_wave2` and `class2_wave1` do.
/// Each such family is a list of series, and each series is in the order of its waves.
pub(super) fn families<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Vec<Vec<usize>>> {
    let names: Vec<_> = names.into_iter().map(Numbered::new).collect();
    let mut families = IndexMap::<_, Vec<usize>>::new();
    for (k, name) in names.iter().enumerate() {
        families.entry(&name.texts).or_default().push(k);
    }
    families.into_values().map(|family| split(&names, family)).collect()
}

/// A family in the order of its dates, if all are dates when read in this way, and nothing else
/// tells them apart.
fn by_date(names: &[Numbered], family: &[usize], is_month_first: bool) -> Option<Vec<usize>> {
    let others = |k: usize| names[k].numbers.iter().rev().skip(3);
    let dated = |&k: &usize| {
        let date = names[k].date(is_month_first).filter(|_| others(k).eq(others(family[0])));
        Some((date?, k))
    };
    let mut dates = family.iter().map(dated).collect::<Option<Vec<_>>>()?;
    dates.sort_unstable();
    Some(dates.into_iter().map(|(_, k)| k).collect())
}

/// Whether the order of some names depends on whether their dates have the day or the month first.
pub(super) fn is_order_open<'a>(names: impl IntoIterator<Item = &'a str>) -> bool {
    let names: Vec<_> = names.into_iter().map(Numbered::new).collect();
    let all: Vec<_> = (0..names.len()).collect();
    by_date(&names, &all, false).zip(by_date(&names, &all, true)).is_some_and(|(a, b)| a != b)
}

fn split(names: &[Numbered], mut family: Vec<usize>) -> Vec<Vec<usize>> {
    if let Some(series) = by_date(names, &family, false).or_else(|| by_date(names, &family, true)) {
        return vec![series];
    }
    let first = &names[family[0]];
    let distinct = |place: usize| {
        family.iter().map(|&k| names[k].numbers[place]).collect::<HashSet<_>>().len()
    };
    let varying: Vec<_> = (0..first.numbers.len()).filter(|&place| distinct(place) > 1).collect();
    let is_year = |place: Option<&usize>| place.is_some_and(|&k| YEARS.contains(&first.numbers[k]));
    let is_grid = varying.iter().try_fold(1_usize, |all, &place| all.checked_mul(distinct(place)))
        == Some(family.len());
    // With no place for the wave, the numbers together are a date.
    let wave = (varying.iter().rfind(|&&place| first.is_announced(place)))
        .or(varying.last().filter(|_| is_grid && !is_year(varying.first())))
        .copied();
    let ends_with_year = wave.is_none() && !is_year(varying.first()) && is_year(varying.last());

    let others = |k: usize| -> Vec<_> {
        let numbers = names[k].numbers.iter().enumerate();
        numbers.filter(|&(place, _)| wave.is_some_and(|wave| wave != place)).collect()
    };
    family.sort_by_cached_key(|&k| {
        let mut numbers = names[k].numbers.clone();
        if ends_with_year {
            numbers.reverse();
        }
        (others(k), numbers)
    });
    family.chunk_by(|&a, &b| others(a) == others(b)).map(<[usize]>::to_vec).collect()
}

/// A name for the variable that these names are the waves of: the words that they all share.
pub(super) fn common_name(names: &[&str]) -> String {
    let all: Vec<_> = names.iter().map(|name| words(name)).collect();
    let is_shared = |place: usize| {
        let word = all[0][place].to_lowercase();
        all.iter().all(|words| words.get(place).is_some_and(|other| other.to_lowercase() == word))
    };
    let mut name = String::new();
    for (place, word) in all[0].iter().enumerate().filter(|&(place, _)| is_shared(place)) {
        let announces = WAVE_WORDS.contains(&word.to_lowercase().as_str())
            && place + 1 < all[0].len()
            && !is_shared(place + 1);
        if !announces {
            let follows = !name.is_empty() && !word.starts_with(|c: char| c.is_ascii_digit());
            name += if follows { "_" } else { "" };
            name += word;
        }
    }
    name
}

/// Whether a name has one of these words in it, in any letter case.
pub(super) fn mentions(name: &str, any_of: &[&str]) -> bool {
    words(&name.to_lowercase()).iter().any(|word| any_of.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(names: &str) -> Vec<String> {
        let names: Vec<_> = names.split(' ').collect();
        let show = |series: Vec<usize>| series.iter().map(|&k| names[k]).collect::<Vec<_>>();
        families(names.clone()).concat().into_iter().map(|series| show(series).join(" ")).collect()
    }

    #[test]
    fn waves_come_in_the_order_of_time() {
        assert_eq!(series("w10 W2 x w1"), ["w1 W2 w10", "x"]);
        assert_eq!(series("net_post net_pre"), ["net_pre net_post"]);
        assert_eq!(series("2020-3 2019-9 2020-9 2019-3"), ["2019-3 2019-9 2020-3 2020-9"]);
        assert_eq!(series("03-2020 09-2019 09-2020"), ["09-2019 03-2020 09-2020"]);
    }

    #[test]
    fn a_date_has_its_day_or_its_month_first() {
        for dates in ["n_09-15-2019 n_10-01-2019 n_01-20-2020", "n_15.09.2019 n_01.10.2019"] {
            let reversed: Vec<_> = dates.rsplit(' ').collect();
            assert_eq!(series(&reversed.join(" ")), [dates]);
            assert!(!is_order_open(reversed));
        }
        assert!(is_order_open(["n_03-04-2020", "n_05-02-2020"]));
    }

    #[test]
    fn a_second_number_tells_variables_apart() {
        assert_eq!(series("t1_q1 t1_q2 t2_q1"), ["t1_q1 t2_q1", "t1_q2"]);
        assert_eq!(series("c1_1 c2_1 c1_2 c2_2"), ["c1_1 c1_2", "c2_1 c2_2"]);
    }

    #[test]
    fn a_variable_is_named_without_its_wave() {
        assert_eq!(common_name(&["wave 1 network", "Wave 2 network"]), "network");
        assert_eq!(common_name(&["q3.t1", "q3.t2"]), "q3");
        assert_eq!(common_name(&["birth year"]), "birth_year");
    }
}
