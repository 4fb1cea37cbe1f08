//! Which alters the sparse rows have, and in which cells.

use std::ops::Range;

/// The alter of a cell that is not in use.
pub(super) const NOBODY: u16 = u16::MAX;

/// A search compares this many alters at once.
const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
struct List {
    first: u32,
    len: u16,
    /// It owns two to this power of cells, or none if this is zero.
    size: u8,
    /// The sum of the weights of the alters that it does not have.
    far: f64,
}

#[derive(Default)]
pub(super) struct Lists {
    /// By step.
    lists: Vec<List>,
    /// By cell.
    alters: Vec<u16>,
    /// By size, the first cells of the blocks that no list owns.
    vacant: [Vec<u32>; 18],
}

impl Lists {
    pub fn cell_count(&self) -> usize {
        self.alters.len()
    }

    #[inline(always)]
    pub fn cells(&self, id: usize) -> Range<usize> {
        let List { first, len, .. } = self.lists[id];
        first as usize..first as usize + usize::from(len)
    }

    #[inline(always)]
    pub fn alters(&self, id: usize) -> impl Iterator<Item = usize> {
        self.alters[self.cells(id)].iter().map(|&alter| alter.into())
    }

    #[inline(always)]
    pub fn far(&mut self, id: usize) -> &mut f64 {
        &mut self.lists[id].far
    }

    /// An alter's cell. The whole list is compared, which needs no branch that is hard to predict.
    #[inline(always)]
    pub fn find(&self, id: usize, alter: usize) -> Option<usize> {
        let cells = self.cells(id);
        let padded = &self.alters[cells.start..][..cells.len().next_multiple_of(LANES)];
        let (mut found, mut places) = ([0_u16; LANES], [1_u16, 2, 3, 4, 5, 6, 7, 8]);
        for chunk in padded.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                found[lane] |= places[lane] & u16::from(chunk[lane] == alter as u16).wrapping_neg();
                places[lane] = places[lane].wrapping_add(LANES as u16);
            }
        }
        let place = found.into_iter().fold(0, |all, own| all | own);
        usize::from(place).checked_sub(1).map(|place| cells.start + place)
    }

    /// Gives a step these alters, in this order, with room for some more.
    pub fn write(&mut self, id: usize, alters: &[u32]) {
        self.lists.resize(self.lists.len().max(id + 1), List::default());
        let size = (alters.len() + 2 * LANES).next_power_of_two().ilog2() as u8;
        if size != self.lists[id].size {
            self.resize(id, size);
        }
        self.lists[id].len = alters.len() as u16;
        let block = &mut self.alters[self.lists[id].first as usize..][..1 << size];
        block.iter_mut().zip(alters).for_each(|(cell, &alter)| *cell = alter as u16);
        block[alters.len()..].fill(NOBODY);
    }

    /// Gives a list another block of cells, without its alters.
    fn resize(&mut self, id: usize, size: u8) {
        let first = self.vacant[usize::from(size)].pop().unwrap_or_else(|| {
            self.alters.resize(self.alters.len() + (1 << size), NOBODY);
            (self.alters.len() - (1 << size)) as u32
        });
        let list = &mut self.lists[id];
        self.vacant[usize::from(list.size)].extend((list.size > 0).then_some(list.first));
        (list.first, list.size) = (first, size);
    }

    #[inline(always)]
    pub fn is_full(&self, id: usize) -> bool {
        usize::from(self.lists[id].len) == 1 << self.lists[id].size
    }

    /// Moves a list to a block of twice the size.
    pub fn grow(&mut self, id: usize) {
        let old = self.cells(id);
        self.resize(id, self.lists[id].size + 1);
        let new = self.cells(id);
        self.alters[new.end..][..new.len()].fill(NOBODY);
        self.alters.copy_within(old, new.start);
    }

    /// Adds an alter to a list that is not full, and returns its cell.
    #[inline(always)]
    pub fn push(&mut self, id: usize, alter: usize) -> usize {
        let cell = self.cells(id).end;
        self.alters[cell] = alter as u16;
        self.lists[id].len += 1;
        cell
    }

    #[inline(always)]
    pub fn pop(&mut self, id: usize) {
        self.lists[id].len -= 1;
        let cell = self.cells(id).end;
        self.alters[cell] = NOBODY;
    }
}
