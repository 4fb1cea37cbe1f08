//! The paper by Goldenberg and Zheng on the Dynamic Contextual Friendship Model.

use anyhow::{Result, bail};

use crate::reproduce::{Options, Reproduction};

pub fn reproduce(_options: &Options) -> Result<Reproduction> {
    bail!("this paper is not reproduced yet")
}

pub fn write_fixtures() -> Result<()> {
    Ok(())
}
