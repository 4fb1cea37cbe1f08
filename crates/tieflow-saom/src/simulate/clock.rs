//! The rate function: when the next opportunity for change comes, and whose it is.

use rand::RngExt;
use rand_distr::Exp1;
use tieflow_stats::Stream;

use crate::model::Model;

/// One variable's opportunities in a period.
struct Source {
    /// The rate per actor.
    rate: f64,
    actors: usize,
    /// The total rate of this variable and those before it.
    cumulative: f64,
    count: usize,
}

#[derive(Clone, Copy)]
struct Opportunity {
    time: f64,
    variable: usize,
    /// The actor's rank among those who are active in the variable.
    rank: usize,
}

#[derive(Default)]
pub(super) struct Clock {
    sources: Vec<Source>,
    total: f64,
    pub time: f64,
    /// Drawn one ministep ahead, so that the processor need not wait for it. A change in the rates
    /// may simply discard it, as waiting times have no memory.
    upcoming: Option<Opportunity>,
}

impl Clock {
    pub fn reset(&mut self, model: &Model, theta: &[f64], period: usize) {
        self.sources.clear();
        (self.total, self.time, self.upcoming) = (0.0, 0.0, None);
        for (v, variable) in model.variables.iter().enumerate() {
            let (rate, actors) =
                (theta[variable.rate_parameter(period)], model.active_count(v, period));
            self.total += rate * actors as f64;
            self.sources.push(Source { rate, actors, cumulative: self.total, count: 0 });
        }
    }

    /// Moves to the next opportunity, and returns its variable and the actor's rank. If none comes
    /// before `end`, moves there instead.
    #[inline]
    pub fn advance(&mut self, end: f64, stream: &mut Stream) -> Option<(usize, usize)> {
        let Opportunity { time, variable, rank } =
            self.upcoming.unwrap_or_else(|| self.draw(stream));
        if time >= end {
            self.time = end;
            return None;
        }
        self.time = time;
        self.sources[variable].count += 1;
        self.upcoming = Some(self.draw(stream));
        Some((variable, rank))
    }

    #[inline(always)]
    fn draw(&self, stream: &mut Stream) -> Opportunity {
        let time = self.time + stream.sample::<f64, _>(Exp1) / self.total;
        let point = stream.random::<f64>() * self.total;
        let earlier = &self.sources[..self.sources.len() - 1];
        let variable = earlier.iter().filter(|source| source.cumulative <= point).count();
        let source = &self.sources[variable];
        // How far the point is from the end of its variable's share is uniform too.
        let rank = ((source.cumulative - point) / source.rate) as u32 as usize;
        Opportunity { time, variable, rank: rank.min(source.actors - 1) }
    }

    /// The score of each variable's basic rate, so far.
    pub fn scores(&self) -> impl Iterator<Item = f64> + '_ {
        let score =
            |source: &Source| source.count as f64 / source.rate - source.actors as f64 * self.time;
        self.sources.iter().map(score)
    }
}
