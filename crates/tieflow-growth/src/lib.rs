//! The microscopic evolution of growing networks.
