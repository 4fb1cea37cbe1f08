//! The options of one ministep: what is left of each class, and then the *singles*, who are weighed
//! one by one and numbered as they are first met.

use std::ops::Range;

use super::classes::Classes;
use crate::engine::lanes::LANES;

/// Its rows are by option. Once it is closed, they go on with a vector of options that have no weight.
pub(super) struct Options {
    /// By alter, `base` plus its option; less than `base` if it is no single. So nothing needs clearing.
    marks: Vec<u32>,
    base: u32,
    pub classes: usize,
    pub len: usize,
    /// Who each single is.
    pub alters: Vec<u32>,
    pub class: Vec<u32>,
    /// The log weight of each alter in an option, without ego's terms, and as if the tie were new.
    pub logs: Vec<f64>,
    /// By class, the members who are not singles. It is filled up to whole vectors with ones.
    pub left: Vec<u32>,
}

impl Options {
    pub fn new(alters: usize) -> Self {
        let (marks, alters, class) = (vec![0; alters], Vec::new(), Vec::new());
        Self { marks, base: 1, classes: 0, len: 0, alters, class, logs: vec![], left: vec![] }
    }

    /// Starts with the whole classes, each with a log weight of zero.
    #[inline(always)]
    pub fn start(&mut self, classes: &Classes) {
        self.base += self.len as u32;
        if self.base > u32::MAX / 2 {
            self.marks.fill(0);
            self.base = 1;
        }
        let members = classes.members();
        self.len = members.len();
        self.reserve(0);
        if self.classes != self.len {
            self.classes = self.len;
            self.left = vec![1; self.len.next_multiple_of(LANES)];
            self.class[..self.len].iter_mut().zip(0..).for_each(|(own, class)| *own = class);
        }
        for ((left, log), members) in self.left.iter_mut().zip(&mut self.logs).zip(members) {
            (*left, *log) = (members.len() as u32, 0.0);
        }
    }

    /// Makes room for more options, and a vector after them.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        let length = self.len + more + LANES;
        if self.logs.len() < length {
            self.grow(2 * length);
        }
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.alters.resize(length, 0);
        self.class.resize(length, 0);
        self.logs.resize(length, 0.0);
    }

    /// Makes some alters singles, and gives `visit` the option of each, with its log weight. One who
    /// is no single yet leaves its class, and becomes the next with the log weight of that. It is all
    /// one loop without a branch, as the end of each further loop would be mispredicted.
    #[inline(always)]
    pub fn number(
        &mut self,
        alters: &[u32],
        classes: &Classes,
        mut visit: impl FnMut(usize, usize, &mut f64),
    ) {
        self.reserve(alters.len());
        let (base, mut len, logs) = (self.base, self.len, &mut self.logs[..]);
        let (singles, class) = (&mut self.alters[..logs.len()], &mut self.class[..logs.len()]);
        let (marks, left) = (&mut self.marks[..], &mut self.left[..self.classes]);
        let class_of = &classes.of_all()[..marks.len()];
        for (k, &alter) in alters.iter().enumerate() {
            let (mark, own) = (&mut marks[alter as usize], class_of[alter as usize]);
            let option = (mark.wrapping_sub(base) as usize).min(len);
            (*mark, singles[len], class[len]) = (base + option as u32, alter, own);
            left[own as usize] -= u32::from(option == len);
            logs[len] = logs[own as usize];
            visit(k, option, &mut logs[option]);
            len += usize::from(option == len);
        }
        self.len = len;
    }

    /// Makes some alters singles.
    #[inline(always)]
    pub fn single_out(&mut self, alters: &[u32], classes: &Classes) {
        self.number(alters, classes, |_, _, _| {});
    }

    /// Ends the list of singles.
    #[inline(always)]
    pub fn close(&mut self) {
        let padding = self.len..self.len + LANES;
        self.class[padding.clone()].fill(0);
        self.logs[padding].fill(f64::NEG_INFINITY);
    }

    /// The options in whole vectors, from one of them on.
    #[inline(always)]
    pub fn span_from(&self, first: usize) -> Range<usize> {
        first..first + (self.len - first).next_multiple_of(LANES)
    }

    /// The option of an alter, if it is a single.
    #[inline(always)]
    pub fn of_single(&self, alter: usize) -> Option<usize> {
        self.marks.get(alter)?.checked_sub(self.base).map(|option| option as usize)
    }

    /// The number of alters in an option.
    pub fn size(&self, option: usize) -> u32 {
        self.left.get(option).copied().unwrap_or(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_start_again_even_when_the_marks_run_out() {
        let (mut options, classes) = (Options::new(4), Classes::one_of(4));
        options.base = u32::MAX / 2 - 3;
        for _ in 0..4 {
            options.start(&classes);
            assert_eq!(options.of_single(3), None);
            let mut places = Vec::new();
            options.logs[0] = 2.0;
            options.number(&[3, 1, 3, 0, 1], &classes, |_, option, _| places.push(option));
            options.close();
            assert_eq!(places, [1, 2, 1, 3, 2]);
            assert_eq!((&options.alters[1..4], options.of_single(2)), (&[3, 1, 0][..], None));
            assert_eq!((&options.logs[..4], options.size(0)), (&[2.0; 4][..], 1));
        }
    }
}
