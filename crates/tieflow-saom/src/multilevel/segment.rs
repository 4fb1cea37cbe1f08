//! A stretch of one chain, which depends on nothing but its start.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tieflow_stats::{Monitor, stream};

use super::groups::{Local, Paths, Remote, Scattered};
use super::members::Members;
use super::population::{Draw, Groups, Hierarchy, Sampler};
use super::prior::Resolved;
use super::result::GROUP_THINNING;
use crate::paths::Observed;
use crate::sample::{Activity, RunError};

/// A chain of a multilevel model, and how far it is to go.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Segment {
    hierarchy: Hierarchy,
    sampler: Sampler,
    paths: Paths,
    /// The number of sweeps that the chain has in the end.
    pub(crate) until: usize,
    /// It keeps the draws of the sweeps that are multiples of this.
    pub(crate) thinning: usize,
}

/// What a [`Segment`] gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SegmentOutput {
    pub(crate) next: Segment,
    pub(crate) draws: Vec<Draw>,
}

impl Segment {
    /// The start of the chain with this number.
    pub(crate) fn first(
        members: &Members,
        resolved: &Resolved,
        observed: Observed,
        seed: u64,
        chain: usize,
    ) -> Result<Self, RunError> {
        let (hierarchy, mut keys) = (resolved.hierarchy.clone(), stream(seed, 0, chain as u64));
        let sampler = Sampler::new(&hierarchy, keys.random());
        let paths = Paths::new(members, observed, || keys.random())?;
        Ok(Self { hierarchy, sampler, paths, until: 0, thinning: 1 })
    }

    /// The groups are on this process's threads unless they are `scattered`.
    pub(crate) fn perform(
        &self,
        members: &Members,
        scattered: Option<Scattered>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<SegmentOutput, RunError> {
        let (mut next, mut draws) = (self.clone(), Vec::new());
        let Self { hierarchy, sampler, paths, until, thinning } = &mut next;
        let mut groups: Box<dyn Groups> = match scattered {
            Some(scattered) => Box::new(Remote(paths, scattered)),
            None => Box::new(Local::new(members, paths, monitor)),
        };
        while sampler.sweeps < *until {
            sampler.sweep(hierarchy, &mut *groups)?;
            if sampler.sweeps.is_multiple_of(*thinning) {
                let with_groups = sampler.sweeps.is_multiple_of(*thinning * GROUP_THINNING);
                draws.push(sampler.draw(hierarchy, with_groups));
            }
        }
        drop(groups);
        Ok(SegmentOutput { next, draws })
    }
}
