//! Boxes of the alters' covariates, within each of which the fixed terms of a tie differ little.

use crate::effects::part::{Part, Whose};
use crate::limits;
use crate::model::backend::Profiles;
use crate::state::{Ego, State};

const MOST_CELLS: usize = 64;
/// The egos by whom a cell is judged.
const JUDGES: usize = 128;
/// Bounds that are further apart count as no worse.
const MOST_SLACK: f64 = 20.0;

/// A fixed part of an effect, as factors whose [`extremes`](Part::extremes) are known.
pub(super) struct Product<'m> {
    pub effect: usize,
    pub factors: Vec<&'m Part>,
}

/// The cells of one period.
pub(super) struct Cells {
    egos: Profiles,
    pub of_alter: Vec<u8>,
    count: usize,
    /// The greatest sum of the terms, by ego's profile and by cell.
    logs: Vec<f32>,
}

struct Cell {
    members: Vec<u32>,
    /// By attribute, their lowest and highest value.
    spans: Vec<[f64; 2]>,
    /// Its size, times the most draws that would be rejected for each one that is accepted.
    waste: f64,
}

/// The fixed terms of one network in one period.
struct Terms<'a> {
    state: &'a State,
    network: usize,
    products: &'a [Product<'a>],
    theta: &'a [f64],
    /// Those that they read of an alter.
    attributes: Vec<usize>,
}

impl Terms<'_> {
    /// The least and the greatest sum for alters whose values are within some spans.
    fn extremes(&self, ego: &Ego, spans: &[[f64; 2]]) -> [f64; 2] {
        let times = |[a, b]: [f64; 2], [c, d]: [f64; 2]| {
            let corners = [a * c, a * d, b * c, b * d];
            [f64::min, f64::max].map(|pick| corners.into_iter().fold(corners[0], pick))
        };
        self.products.iter().fold([0.0; 2], |[least, most], Product { effect, factors }| {
            let factors = factors.iter().map(|factor| factor.extremes(ego, spans));
            let [low, high] = factors.fold([self.theta[*effect]; 2], times);
            [least + low, most + high]
        })
    }

    fn cell(&self, members: Vec<u32>) -> Cell {
        let mut spans = vec![[f64::INFINITY, f64::NEG_INFINITY]; self.state.attributes.len()];
        for &v in &self.attributes {
            let values = members.iter().map(|&j| self.state.attributes[v].values[j as usize]);
            spans[v] = values.fold(spans[v], |[low, high], own| [low.min(own), high.max(own)]);
        }
        let actors = self.state.networks[self.network].actor_count();
        let judges = (0..actors).step_by(actors.div_ceil(JUDGES));
        let rejections = judges.clone().map(|actor| {
            let [least, most] = self.extremes(&self.state.ego(self.network, actor), &spans);
            (most - least).min(MOST_SLACK).exp_m1()
        });
        let waste = members.len() as f64 * rejections.sum::<f64>() / judges.len() as f64;
        Cell { members, spans, waste }
    }

    /// The halves of a cell, along the attribute that leaves least waste.
    fn split(&self, cell: &Cell) -> Option<[Cell; 2]> {
        let halves = |&v: &usize| {
            let ([low, high], values) = (cell.spans[v], &self.state.attributes[v].values);
            let middle = low.midpoint(high).min(high.next_down());
            let (lower, upper) = cell.members.iter().partition(|&&j| values[j as usize] <= middle);
            (low < high).then(|| [lower, upper].map(|members| self.cell(members)))
        };
        let waste = |[lower, upper]: &[Cell; 2]| lower.waste + upper.waste;
        self.attributes.iter().filter_map(halves).min_by(|a, b| waste(a).total_cmp(&waste(b)))
    }
}

impl Cells {
    /// `parts` pairs each fixed part with its effect.
    pub fn new(state: &State, network: usize, parts: &[(usize, &Part)]) -> Self {
        let egos = Profiles::new(state, network, parts, Whose::Ego);
        let of_alter = vec![0; state.networks[network].alter_count()];
        Self { egos, of_alter, count: 0, logs: Vec::new() }
    }

    /// Splits the worst cell until a draw would at worst be rejected as often as accepted.
    pub fn set(&mut self, state: &State, network: usize, products: &[Product], theta: &[f64]) {
        let factors = products.iter().flat_map(|product| &product.factors);
        let mut attributes: Vec<_> = factors.filter_map(|part| part.alter_attribute()).collect();
        attributes.sort_unstable();
        attributes.dedup();
        let terms = Terms { state, network, products, theta, attributes };
        let (alters, egos) = (self.of_alter.len(), &self.egos.representatives);
        let mut cells = vec![terms.cell((0..alters as u32).collect())];
        while cells.len() < MOST_CELLS.min(limits::STORED_PAIRS / egos.len())
            && cells.iter().map(|cell| cell.waste).sum::<f64>() > alters as f64
            && let Some(worst) = cells.iter_mut().max_by(|a, b| a.waste.total_cmp(&b.waste))
            && let Some([lower, upper]) = terms.split(worst)
        {
            *worst = lower;
            cells.push(upper);
        }
        self.count = cells.len();
        for (number, cell) in (0..).zip(&cells) {
            cell.members.iter().for_each(|&alter| self.of_alter[alter as usize] = number);
        }
        self.logs.clear();
        for ego in egos.iter().map(|&actor| state.ego(network, actor)) {
            let bound = |cell: &Cell| (terms.extremes(&ego, &cell.spans)[1] as f32).next_up();
            self.logs.extend(cells.iter().map(bound));
        }
    }

    /// An ego's bound for each cell.
    #[inline]
    pub fn row(&self, ego: usize) -> &[f32] {
        &self.logs[self.egos.of_node[ego] as usize * self.count..][..self.count]
    }
}
