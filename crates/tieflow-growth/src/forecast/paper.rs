//! The paper's complete model, continued from a cut.

use rand::RngExt;
use rand_distr::Exp1;
use tieflow_graph::{DAY, Event};
use tieflow_stats::{Run, Stream};

use crate::activity::{Joint, Life, Lives};
use crate::error::Error;
use crate::generate::{Network, Parameters, Process, WaitingTimes};
use crate::history::History;
use crate::limits;
use crate::numeric::special::Tail;

/// What the model knows of the nodes at the cut.
pub(super) struct Paper {
    pub joint: Joint,
    lives: Vec<Life>,
    waits: WaitingTimes,
    arrivals_per_day: f64,
    cut: f64,
    end: f64,
}

impl Paper {
    pub fn new(past: &History, arrivals_per_day: f64, end: f64, run: &Run) -> Result<Self, Error> {
        let (lives, cut) = (Lives::suited(past), past.end);
        let joint = run.complete(|| lives.joint(run))?.map_err(Error::NoParameters)?;
        if arrivals_per_day * (end - cut) / DAY > limits::SIMULATED_EDGES as f64 {
            return Err(Error::TooManyEdges);
        }
        let waits = WaitingTimes::new(joint.parameters())?;
        Ok(Self { lives: lives.lives, joint, waits, arrivals_per_day, cut, end })
    }

    /// The edges after the cut.
    pub fn continue_once(
        &self,
        network: Network,
        stream: &mut Stream,
        run: &Run,
    ) -> Result<Vec<Event>, Error> {
        let mut next = |time: &f64| {
            Some(time + DAY * stream.sample::<f64, _>(Exp1) / self.arrivals_per_day)
                .filter(|&time| time < self.end)
        };
        let births: Vec<_> = std::iter::successors(next(&self.cut), &mut next).collect();
        let known = network.edges.len();
        let mut process = Process::new(network, &self.waits, self.end, stream.clone());
        for life in run.until_cancelled(&self.lives) {
            if let Some(days) = self.next_event(life, process.stream.random()) {
                process.wake(life.node, life.events, self.cut + days * DAY);
            }
        }
        process.run(&births, run)?;
        *stream = process.stream;
        Ok(process.network.edges.split_off(known))
    }

    /// The days from the cut to a node's next event, given its silence so far, by inverting the law
    /// at `uniform`; none if it has died, or acts only after the end.
    fn next_event(&self, life: &Life, uniform: f64) -> Option<f64> {
        let Parameters { lambda, alpha, beta } = self.joint.parameters();
        let (shape, rate) = (1.0 - alpha, beta * f64::from(life.events));
        let acts = (rate / (rate + lambda)).powf(shape);
        let still_silent = |days: f64| {
            1.0 - acts + acts * Tail::Upper.at(shape, (rate + lambda) * (life.silence + days))
        };
        let (level, horizon) = (uniform * still_silent(0.0), (self.end - self.cut) / DAY);
        let halve = |(low, high): (f64, f64), _| {
            let middle = (low + high) / 2.0;
            if still_silent(middle) > level { (middle, high) } else { (low, middle) }
        };
        (still_silent(horizon) < level).then(|| (0..32).fold((0.0, horizon), halve).1)
    }
}
