//! Derivatives, maxima, special functions and bins.

pub(crate) mod bins;
pub(crate) mod jet;
pub(crate) mod newton;
pub(crate) mod special;
