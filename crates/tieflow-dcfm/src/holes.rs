//! Steps without a row, in which all links may have died or nothing may have been recorded.

use crate::error::Error;
use crate::history::History;
use crate::links::Link;

/// An empty step with a smaller chance than this, anywhere in the history, is a hole.
const CHANCE: f64 = 1e-3;
/// So is one with this many links on each side, however briefly links live.
const MANY_LINKS: usize = 15;
/// Links die together when contexts are redrawn, so their chance of dying counts as at least this.
const LEAST_DEATH_RATE: f64 = 0.3;
/// The births that show how much a new link can weigh.
const FEWEST_BIRTHS: usize = 10;

fn has_pair(links: &[Link], link: &Link) -> bool {
    links.binary_search_by_key(&link.pair, |own| own.pair).is_ok()
}

fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

impl History {
    /// The refusal of `observed` steps that are all a multiple of several apart. A step is `length` long.
    pub(crate) fn stride(&self, observed: &[usize], length: f64) -> Option<Error> {
        let stride = observed.windows(2).map(|two| two[1] - two[0]).fold(0, common_divisor);
        let fewer = |two: &[usize]| self.links[two[0]].len().min(self.links[two[1]].len());
        let links: usize = observed.windows(2).map(fewer).sum();
        (stride > 1 && (stride as f64).powf(-(links as f64)) < CHANCE)
            .then_some(Error::Stride { stride, length: stride as f64 * length })
    }

    /// The refusal of the first gap between `observed` steps that the links around it make unlikely.
    pub(crate) fn hole(&self, observed: &[usize]) -> Option<Error> {
        if observed.windows(2).all(|two| two[1] == two[0] + 1) {
            return None;
        }
        let (mut links, mut deaths, mut births, mut heaviest) = (0, 0, 0, 0);
        for two in observed.windows(2) {
            let (old, new) = (&self.links[two[0]], &self.links[two[0] + 1]);
            links += old.len();
            deaths += old.iter().filter(|link| !has_pair(new, link)).count();
            for link in new.iter().filter(|link| !has_pair(old, link)) {
                (births, heaviest) = (births + 1, link.weight.max(heaviest));
            }
        }
        let death_rate = (deaths as f64 / links.max(1) as f64).max(LEAST_DEATH_RATE);
        let is_hole = |two: &&[usize]| {
            let (before, after) = (&self.links[two[0]], &self.links[two[1]]);
            let all_die = death_rate.powf(before.len().min(2 * after.len()) as f64);
            let is_old = |link: &Link| link.weight / 3 > heaviest && has_pair(before, link);
            before.len().min(after.len()) >= MANY_LINKS
                || all_die * (observed.len() as f64) < CHANCE
                || births >= FEWEST_BIRTHS && after.iter().any(is_old)
        };
        let two = observed.windows(2).filter(|two| two[1] > two[0] + 1).find(is_hole)?;
        Some(Error::Hole { before: self.start + two[0], after: self.start + two[1] })
    }
}
