//! Visiting those whom ego names with no branch on how many they are, which could not be predicted.

use super::kernels::LANES;
use crate::state::Ego;

/// Those whom ego names, in blocks whose vacancies are filled with the blank place.
#[inline]
pub(super) fn named_blocks<'a>(ego: &'a Ego) -> impl Iterator<Item = [usize; LANES]> + 'a {
    let (alters, blank) = (ego.ties.alter_count(), ego.blank());
    let or_blank = move |alter: u32| if (alter as usize) < alters { alter as usize } else { blank };
    ego.outgoing()
        .blocks()
        .iter()
        .map(move |block| std::array::from_fn(|lane| or_blank(block[lane])))
}

/// Replaces the weight of each alter whom ego names, and perhaps the blank one, by `f(alter, weight)`.
#[inline(always)]
pub(super) fn update_named(ego: &Ego, weights: &mut [f32], f: impl Fn(usize, f32) -> f32) {
    for alters in named_blocks(ego) {
        let updated: [f32; LANES] =
            std::array::from_fn(|lane| f(alters[lane], weights[alters[lane]]));
        alters.into_iter().zip(updated).for_each(|(alter, weight)| weights[alter] = weight);
    }
}
