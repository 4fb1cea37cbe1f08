//! The DCFM simulator and sampler.

fn main() {}
