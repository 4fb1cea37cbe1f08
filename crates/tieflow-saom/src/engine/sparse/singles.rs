//! The alters who are weighed one by one in a ministep, numbered as they are first met.

pub(super) struct Singles {
    /// By alter, `base` plus its number; less than `base` if it has none. So nothing needs clearing.
    marks: Vec<u32>,
    base: u32,
    /// Those met, and then room for one more.
    alters: Vec<u32>,
    len: u32,
}

impl Singles {
    pub fn new(alters: usize) -> Self {
        Self { marks: vec![0; alters], base: 1, alters: vec![0; alters + 1], len: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.base += std::mem::take(&mut self.len);
        if self.base > u32::MAX / 2 {
            self.marks.fill(0);
            self.base = 1;
        }
    }

    #[inline(always)]
    pub fn add(&mut self, alter: usize) {
        self.renumber(&mut [alter as u32]);
    }

    /// Replaces each alter by its number. One who has none gets the next, without a branch.
    #[inline(always)]
    pub fn renumber(&mut self, alters: &mut [u32]) {
        let (marks, met, base, mut len) =
            (&mut self.marks[..], &mut self.alters[..], self.base, self.len);
        for alter in alters {
            let mark = &mut marks[*alter as usize];
            let number = mark.wrapping_sub(base).min(len);
            *mark = base + number;
            met[len as usize] = std::mem::replace(alter, number);
            len += u32::from(number == len);
        }
        self.len = len;
    }

    #[inline(always)]
    pub fn number(&self, alter: usize) -> Option<usize> {
        self.marks.get(alter)?.checked_sub(self.base).map(|number| number as usize)
    }

    /// In the order of their numbers.
    #[inline(always)]
    pub fn alters(&self) -> &[u32] {
        &self.alters[..self.len as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_start_again_even_when_the_marks_run_out() {
        let mut singles = Singles::new(4);
        singles.base = u32::MAX / 2 - 3;
        for _ in 0..4 {
            let mut alters = [3, 1, 3, 0, 1];
            singles.renumber(&mut alters);
            assert_eq!(alters, [0, 1, 0, 2, 1]);
            assert_eq!((singles.alters(), singles.number(2)), (&[3, 1, 0][..], None));
            singles.clear();
            assert_eq!(singles.number(3), None);
        }
    }
}
