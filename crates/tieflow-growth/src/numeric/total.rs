//! Sums that keep their small terms.

use super::jet::Jet;

/// A compensated sum (Neumaier 1974). Taking a hub's weight out leaves the others' intact.
#[derive(Clone, Copy)]
pub(crate) struct Total<const N: usize>(Jet<N>, Jet<N>);

impl<const N: usize> Total<N> {
    pub const ZERO: Self = Self(Jet::ZERO, Jet::ZERO);

    #[inline]
    pub fn plus(self, term: Jet<N>) -> Self {
        let sum = self.0 + term;
        let added = sum - self.0;
        Self(sum, self.1 + ((self.0 - (sum - added)) + (term - added)))
    }

    #[inline]
    pub fn sum(self) -> Jet<N> {
        self.0 + self.1
    }
}
