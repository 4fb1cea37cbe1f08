//! The order that some words have by their meaning.

use crate::spelling::bare;

/// Each from its lowest point to its highest, with `/` between words for one point.
const SCALES: [&str; 22] = [
    "verylow lowest low/lower/lo/below/belowaverage medium/middle/mid/moderate/average high/higher/hi/above/aboveaverage veryhigh highest",
    "never rarely/seldom occasionally sometimes monthly weekly regularly often/frequently veryoften daily always",
    "stronglydisagree disagree neutral/neither agree stronglyagree",
    "none few/little some many/much/alot all",
    "verybad/verypoor bad/poor fair/ok good verygood excellent",
    "small/smaller medium large/larger/big",
    "poor rich",
    "young/younger old/older",
    "child adult",
    "less/fewer more",
    "weak strong",
    "light moderate heavy",
    "negative neutral positive",
    "early late",
    "near/close far/distant",
    "minor major",
    "junior senior",
    "no/nein/nee/non/nej/nao/nie yes/ja/oui/si/sim/tak",
    "niedrig mittel hoch",
    "laag midden hoog",
    "bajo/baja/basso/baixo medio/media alto/alta",
    "bas/faible moyen haut/eleve/fort",
];
/// What turns a word into its opposite, which is the lower of the two.
const NEGATIONS: [&str; 7] = ["non", "not", "no", "un", "in", "dis", "never"];

/// The words from the lowest to the highest, if their meaning or the numbers in them give an order.
pub fn natural_order<'a>(words: &[&'a str]) -> Option<Vec<&'a str>> {
    let by = |rank: &dyn Fn(&str) -> Option<f64>| {
        let ranks: Option<Vec<_>> = words.iter().map(|&word| Some((rank(word)?, word))).collect();
        let mut ranks = ranks.filter(|ranks| ranks.len() > 1)?;
        ranks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranks.is_sorted_by(|a, b| a.0 < b.0).then(|| ranks.into_iter().map(|own| own.1).collect())
    };
    let on_scale = |scale: &str| {
        by(&|word| {
            // `low income` is on the scale by its first word, and `very low` as a whole.
            let parts = [word].into_iter().chain(word.split([' ', '_', '-']));
            let place = |own: String| {
                scale.split(' ').position(|point| point.split('/').any(|known| known == own))
            };
            parts.map(bare).find_map(place).map(|place| place as f64)
        })
    };
    let is_negation = |word: &str| {
        let negates = |other: &&str| {
            NEGATIONS.iter().any(|start| bare(word) == format!("{start}{}", bare(other)))
        };
        Some(if words.iter().any(negates) { 0.0 } else { 1.0 })
    };
    by(&is_negation).or_else(|| SCALES.into_iter().find_map(on_scale)).or_else(|| by(&amount))
}

/// The first number in a word such as `5 km`, `<10` or `10+`.
fn amount(word: &str) -> Option<f64> {
    let (before, rest) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
    let digits = rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let is_below = before.contains(['<', '≤'])
        || ["under", "below", "less"].iter().any(|own| before.contains(own));
    digits.parse().ok().map(|number: f64| if is_below { number.next_down() } else { number })
}

#[cfg(test)]
mod tests {
    use super::natural_order;

    #[test]
    fn words_are_ordered_by_their_meaning() {
        for words in [
            &["low", "high"][..],
            &["low income", "high income"],
            &["never", "sometimes", "often"],
            &["non-drinker", "drinker"],
            &["unemployed", "employed"],
            &["nein", "ja"],
            &["5 km", "10 km"],
            &["under 18", "18+"],
        ] {
            let reversed: Vec<_> = words.iter().rev().copied().collect();
            assert_eq!(natural_order(&reversed).unwrap(), words);
        }
        for words in [&["girl", "boy"][..], &["3a", "3b"], &["low", "girl"], &["low"]] {
            assert_eq!(natural_order(words), None);
        }
    }
}
