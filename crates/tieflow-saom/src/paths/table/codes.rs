//! The ties and two-paths between ego and an alter as one number, which gives their part of the weight.

use foldhash::HashMap;

use crate::effects::count::{Count, Tally, Weighting};
use crate::effects::paths::{Side, TieStep};
use crate::paths::timeline::{IN, OUT};

/// The lowest two bits of a *code* are ego's relation to the alter. Above them is a field for the
/// number of two-paths of each route.
pub(super) type Code = u64;

/// The codes whose numbers are kept at hand.
const RECENT: usize = 512;

/// A code that has occurred, with the factor that it gives the weight of creating the tie, and
/// that of dissolving it.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub code: Code,
    pub factors: [f64; 2],
}

pub(super) struct Codes<'m> {
    network: usize,
    /// Each with its effect.
    tallies: Vec<(usize, &'m Tally)>,
    /// For each, a bit for each two relations, from ego to a middle and from there on, that it counts.
    routes: Vec<u16>,
    field_bits: u32,
    /// What a middle adds to a code, by those two relations.
    pub increments: [[Code; 4]; 4],
    numbers: HashMap<Code, u32>,
    /// Those last asked for, by a hash of the code.
    recent: [(Code, u32); RECENT],
    /// By number. That of the code zero is zero.
    pub known: Vec<Known>,
    /// By number and tally.
    contributions: Vec<f64>,
    /// By tally.
    theta: Vec<f64>,
}

impl<'m> Codes<'m> {
    /// None if some tally reads another network, or further than two ties from ego.
    pub fn new(network: usize, actors: usize, tallies: Vec<(usize, &'m Tally)>) -> Option<Self> {
        let mut codes = Self {
            network,
            theta: vec![0.0; tallies.len()],
            tallies,
            routes: Vec::new(),
            field_bits: actors.max(1).ilog2() + 1,
            increments: [[0; 4]; 4],
            numbers: HashMap::default(),
            recent: [(0, 0); RECENT],
            known: Vec::new(),
            contributions: Vec::new(),
        };
        for (_, tally) in codes.tallies.clone() {
            codes.add_routes(&tally.count)?;
        }
        codes.look_up(0);
        Some(codes)
    }

    fn add_routes(&mut self, count: &Count) -> Option<()> {
        match count {
            Count::Ego => {}
            Count::Ties(step) => drop(self.leads(*step, 0)?),
            Count::Then(middles, step) => {
                let route = self.route(middles, *step)?;
                if !self.routes.contains(&route) {
                    let shift = 2 + self.field_bits * self.routes.len() as u32;
                    (shift + self.field_bits <= Code::BITS).then(|| self.routes.push(route))?;
                    for (k, sum) in self.increments.as_flattened_mut().iter_mut().enumerate() {
                        *sum += Code::from(route >> k & 1) << shift;
                    }
                }
            }
            Count::Sum(a, _, b) | Count::Where(a, _, b) => {
                self.add_routes(a)?;
                self.add_routes(b)?;
            }
            Count::Within(a, _) => self.add_routes(a)?,
        }
        Some(())
    }

    fn leads(&self, step: TieStep, relation: Code) -> Option<bool> {
        let needed = match step.side {
            Side::Out => OUT,
            Side::In => IN,
            Side::Mutual => OUT | IN,
        };
        (step.network == self.network).then_some(relation as usize & needed == needed)
    }

    fn route(&self, middles: &Count, step: TieStep) -> Option<u16> {
        (0..16).try_fold(0, |route, k: u16| {
            let is_middle = self.count(middles, (k / 4).into(), true)? != 0;
            Some(route | u16::from(self.leads(step, (k % 4).into())? && is_middle) << k)
        })
    }

    /// An alter's count, or that of a middle, which must follow from ego's relation to it.
    fn count(&self, count: &Count, code: Code, is_middle: bool) -> Option<i32> {
        let of = |count| self.count(count, code, is_middle);
        Some(match count {
            Count::Ego | Count::Then(..) if is_middle => return None,
            Count::Ego => 0,
            Count::Ties(step) => self.leads(*step, code)?.into(),
            Count::Then(middles, step) => {
                let route = self.route(middles, *step)?;
                let field = self.routes.iter().position(|&known| known == route)? as u32;
                (code >> (2 + self.field_bits * field) & ((1 << self.field_bits) - 1)) as i32
            }
            Count::Sum(a, sign, b) => of(a)? + i32::from(*sign) * of(b)?,
            Count::Where(a, among, b) => of(a)? * i32::from((of(b)? != 0) == *among),
            Count::Within(a, range) => range.contains(&of(a)?).into(),
        })
    }

    pub fn set(&mut self, theta: &[f64]) {
        self.theta.iter_mut().zip(&self.tallies).for_each(|(own, &(k, _))| *own = theta[k]);
        (0..self.known.len()).for_each(|number| self.known[number].factors = self.factors(number));
    }

    fn factors(&self, number: usize) -> [f64; 2] {
        let contributions = &self.contributions[number * self.theta.len()..];
        let log: f64 = self.theta.iter().zip(contributions).map(|(theta, c)| theta * c).sum();
        super::both_ways(log)
    }

    #[inline(always)]
    pub fn number(&mut self, code: Code) -> u32 {
        let place =
            (code.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (Code::BITS - RECENT.ilog2())) as usize;
        if self.recent[place].0 != code {
            self.recent[place] = (code, self.look_up(code));
        }
        self.recent[place].1
    }

    #[cold]
    fn look_up(&mut self, code: Code) -> u32 {
        self.numbers.get(&code).copied().unwrap_or_else(|| self.add(code))
    }

    #[cold]
    fn add(&mut self, code: Code) -> u32 {
        for k in 0..self.tallies.len() {
            let Tally { count, weighting } = self.tallies[k].1;
            let count = self.count(count, code, false).unwrap_or(0);
            self.contributions.push(match weighting {
                Weighting::Each(each) => each * f64::from(count),
                Weighting::Table(values) => values[count as usize],
            });
        }
        let number = self.known.len();
        self.known.push(Known { code, factors: self.factors(number) });
        self.numbers.insert(code, number as u32);
        number as u32
    }
}
