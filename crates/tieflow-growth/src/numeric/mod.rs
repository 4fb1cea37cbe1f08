//! Derivatives, maxima, mixtures, sums, special functions and bins.

pub(crate) mod bins;
pub(crate) mod jet;
pub(crate) mod newton;
pub(crate) mod shares;
pub(crate) mod special;
pub(crate) mod total;
