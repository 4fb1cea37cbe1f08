//! Keeps the weights of the options of every step of a network, so that a proposal changes only the
//! few that it affects.
//!
//! A weight is the product of a [`Fixed`], some [`Keyed`], a [`Codes`] and an ego factor. A network has
//! no table unless all parts of its effects are of those kinds.

mod base;
mod codes;
mod fixed;
mod flips;
mod keyed;
mod lists;
mod rows;

use super::chain::{END, Step, Time};
use super::presence::covers;
use super::probe::Probe;
use super::reach::{Reach, declared, names};
use super::timeline::{Entry, Flip, OUT, Spell, Timeline};
use crate::data::Trend;
use crate::effects::Kind;
use crate::effects::part::Part;
use crate::model::{Group, Model};
use crate::terms::{Parameter, TieRule};
use base::Base;
use codes::{Code, Codes};
use fixed::Fixed;
use keyed::{Key, Keyed};
use rows::{Head, Rows};

/// The most options of all steps that are kept, at 12 to about 25 bytes each on each thread.
const MOST_OPTIONS: f64 = 12e6;

/// Without keyed factors, sparse rows are the quicker from this number of actors on, if no more than
/// this share of them is near ego or has a structural tie from it.
const SPARSE_ACTORS: usize = 400;
const SPARSE_SHARE: f64 = 0.1;

/// The number of actors from whom that share is estimated.
const SAMPLED_EGOS: usize = 64;

/// The most numbers that a table keeps in dense rows, and as fixed factors.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub dense: f64,
    pub fixed: f64,
}

impl Room {
    pub const USUAL: Self = Self { dense: MOST_OPTIONS, fixed: MOST_OPTIONS };
}

/// What a table needs to know of a step.
#[derive(Clone, Copy)]
struct Decision {
    id: usize,
    ego: usize,
    time: Time,
}

impl From<Entry> for Decision {
    #[inline(always)]
    fn from(entry: Entry) -> Self {
        Self { id: entry.id(), ego: entry.actor(), time: entry.time }
    }
}

/// The factors that a term of the log weight gives to creating a tie, and to dissolving it.
#[inline]
fn both_ways(log: f64) -> [f64; 2] {
    let factor = log.exp();
    [factor, factor.recip()]
}

pub(super) struct Table<'m> {
    model: &'m Model,
    group: &'m Group,
    network: usize,
    pub room: Room,
    /// The parts that read ego's outdegree, and that read more of its own ties, with their effects.
    parts: [Vec<(usize, &'m Part)>; 2],
    own_ties: Reach,
    theta: Vec<f64>,
    /// Ego's factors, by its outdegree.
    by_outdegree: Vec<[f64; 2]>,
    base: Base<'m>,
    codes: Codes<'m>,
    rows: Rows,
    /// Whether the present proposal has changed the keyed factors of its own steps, and of the others.
    has_rekeyed: [bool; 2],
    /// By alter; zero between uses.
    sums: Vec<Code>,
    near: Vec<u32>,
    keys: Vec<u16>,
    bases: Vec<f64>,
    changes: Vec<[f64; 2]>,
}

impl<'m> Table<'m> {
    pub fn new(model: &'m Model, group: &'m Group, network: usize) -> Option<Self> {
        let (variable, actors) = (&model.variables[network], group.data.actors);
        let restrictions = &group.data.periods[0].networks.get(network)?.restrictions;
        if variable.kind == Kind::TwoMode
            || actors >= usize::from(lists::NOBODY)
            || variable.tie_rule.is_some_and(|rule| rule != TieRule::Forcing)
            || restrictions.limits_alters()
            || !restrictions.exclusions.is_empty()
        {
            return None;
        }
        let (mut fixed, mut parts, mut keyed, mut tallies) =
            (Vec::new(), [vec![], vec![]], Vec::new(), Vec::new());
        let effects = model.parameters()[variable.effect_parameters()].iter();
        let effects = effects.filter_map(Parameter::effect).zip(&group.network_effects[network]);
        for (k, (effect, built)) in effects.enumerate() {
            let is_own = declared(effect) == 0
                && (0..model.variables.len()).all(|v| v == network || !names(model, effect, v));
            for part in &built.parts {
                match part {
                    _ if part.is_fixed() => fixed.push((k, part)),
                    Part::EgoOutdegree(_) => parts[0].push((k, part)),
                    Part::Ego(_) if is_own => parts[1].push((k, part)),
                    _ if let Some(key) = Key::of(part, network) => {
                        if !keyed.iter().any(|own: &Keyed| own.key == key) {
                            keyed.push(Keyed::new(key, actors));
                        }
                        keyed.iter_mut().find(|own| own.key == key)?.add(k, part);
                    }
                    _ => tallies.push((k, part.tally()?)),
                }
            }
        }
        Some(Self {
            model,
            group,
            network,
            room: Room::USUAL,
            parts,
            own_ties: Reach::own_ties(model, network),
            theta: Vec::new(),
            by_outdegree: Vec::new(),
            base: Base { fixed: Fixed::new(network, fixed), keyed },
            codes: Codes::new(network, actors, tallies)?,
            rows: Rows::new(actors, false),
            has_rekeyed: [false; 2],
            sums: vec![0; actors],
            near: vec![0; actors + 1],
            keys: vec![0; actors],
            bases: vec![0.0; actors],
            changes: Vec::new(),
        })
    }

    /// Chooses dense or sparse rows for a path with about so many steps, and says if either fit.
    pub fn lay_out(&mut self, timeline: &Timeline, steps: f64) -> bool {
        let actors = timeline.actors;
        let mut is_sparse = steps * actors as f64 > self.room.dense;
        if is_sparse || actors >= SPARSE_ACTORS && self.base.keyed.is_empty() {
            let near = self.mean_near(timeline);
            if steps * near > MOST_OPTIONS {
                return false;
            }
            let rules =
                &self.group.period(timeline.start.period).networks[self.network].restrictions;
            is_sparse |= near + rules.mean_structural() <= SPARSE_SHARE * actors as f64;
        }
        if is_sparse != self.rows.is_sparse {
            self.rows = Rows::new(actors, is_sparse);
        }
        true
    }

    /// About how many alters are near an actor.
    fn mean_near(&mut self, timeline: &Timeline) -> f64 {
        let egos = (0..timeline.actors).step_by(timeline.actors.div_ceil(SAMPLED_EGOS));
        let counts = egos.clone().map(|ego| {
            let count = self.list_near(timeline, ego, END / 2);
            self.near[..count].iter().for_each(|&alter| self.sums[alter as usize] = 0);
            count
        });
        counts.sum::<usize>() as f64 / egos.len() as f64
    }

    #[cfg(test)]
    pub fn is_sparse(&self) -> bool {
        self.rows.is_sparse
    }

    /// Whether a tie changes an option of every step.
    pub fn reads_degrees(&self) -> bool {
        self.base.keyed.iter().any(|keyed| matches!(keyed.key, Key::Degree(_)))
    }

    /// Whether the factors of ego need the probe.
    pub fn reads_own_ties(&self) -> bool {
        !self.parts[1].is_empty()
    }

    /// Takes the model's parameters, and a path whose steps are then to be weighed.
    pub fn load(&mut self, theta: &[f64], timeline: &Timeline, steps: f64) {
        let (x, actors, start) = (self.network, timeline.actors, &timeline.start);
        let theta = &theta[self.model.variables[x].effect_parameters()];
        let rules = &self.group.period(start.period).networks[x].restrictions;
        theta.clone_into(&mut self.theta);
        self.codes.set(theta);
        self.base.keyed.iter_mut().for_each(|keyed| keyed.load(theta, timeline, x, steps));
        self.base.fixed.load(theta, start, &rules.fixed, self.room.fixed);

        let (ego, parts) = (start.ego(x, 0), &self.parts[0]);
        let factors = |degree: usize| {
            both_ways(
                parts.iter().map(|&(k, part)| theta[k] * part.of_ego(&ego, degree as f64)).sum(),
            )
        };
        self.by_outdegree.clear();
        let mut dissolving = 0.0;
        for degree in 0..actors {
            let [creating, next] = factors(degree);
            let may_create = rules.trend != Trend::DownOnly && degree < rules.max_degree;
            self.by_outdegree.push([if may_create { creating } else { 0.0 }, dissolving]);
            dissolving = if rules.trend == Trend::UpOnly { 0.0 } else { next };
        }
    }

    #[inline(always)]
    pub fn probability(&self, id: usize) -> f64 {
        self.rows.probability(id)
    }

    /// Writes a step's row, with a flip of one of its actor's ties if one is given.
    pub fn weigh(
        &mut self,
        (timeline, probe): (&Timeline, &mut Probe),
        (Step { time, action }, id): (Step, usize),
        flip: Option<&Flip>,
    ) {
        let (ego, mut count) = (action.actor, self.list_near(timeline, action.actor, time));
        let (step, chosen) = (Decision { id, ego, time }, action.alter().unwrap_or(ego));
        let Self { rows, codes, base, sums, keys, bases, .. } = self;
        let is_sparse = rows.is_sparse;
        if is_sparse && sums[chosen] == 0 {
            self.near[count] = chosen as u32;
            count += 1;
        }
        base.keyed.iter_mut().for_each(|keyed| keyed.open(timeline, step));
        let near = &self.near[..count];
        let (weights, numbers) = rows.open(id, near);
        let near = near.iter().map(|&alter| alter as usize);
        let named = near.clone().map(|alter| (alter, sums[alter] as usize & OUT != 0));
        let far = if is_sparse {
            Some(base.split((timeline, probe), step, named, (weights, (bases, keys))))
        } else {
            base.fill((timeline, probe), step, named, (weights, keys));
            numbers.fill(0);
            None
        };

        let mut outdegree = 0;
        for (k, alter) in near.enumerate() {
            let (code, place) =
                (std::mem::take(&mut sums[alter]), if is_sparse { k } else { alter });
            let (number, is_named) = (codes.number(code), code as usize & OUT != 0);
            let weight = weights[place] * codes.known[number as usize].factors[0];
            // An index, unlike a condition, does not become a branch.
            let is_inverse = is_named & (weight > 0.0);
            weights[place] = [weight, -weight.recip()][usize::from(is_inverse)];
            (numbers[place], outdegree) = (number, outdegree + u16::from(is_named));
        }
        if let Some(far) = far {
            *rows.lists.far(id) = far;
        }
        let (chosen, is_change) =
            (self.cell((timeline, probe), step, chosen) as u32, action.is_change());
        let factors = self.ego_factors((timeline, probe), (ego, time), outdegree, None);
        self.rows.heads[id] = Head { sums: [0.0; 2], factors, chosen, is_change, outdegree };
        self.rows.sum(id);
        if let Some(flip) = flip {
            self.flip_own_tie((timeline, probe), flip, step);
        }
    }

    /// An alter's cell. One who is far gets it now, which may move the step's other cells.
    #[inline(always)]
    fn cell(&mut self, path: (&Timeline, &Probe), step: Decision, alter: usize) -> usize {
        match self.rows.is_sparse {
            true => self.sparse_cell(path, step, alter),
            false => self.rows.dense_cell(step.id, alter),
        }
    }

    #[inline(never)]
    fn sparse_cell(&mut self, path: (&Timeline, &Probe), step: Decision, alter: usize) -> usize {
        let Self { rows, base, .. } = self;
        rows.lists.find(step.id, alter).unwrap_or_else(|| {
            let weight = base.of(path, step, alter);
            let (cell, lists) = (rows.add(step.id, alter, weight), &mut rows.lists);
            if !rows::has_digits(*lists.far(step.id), weight) {
                *lists.far(step.id) = base.sum_without(path, step, lists.alters(step.id));
            }
            cell
        })
    }

    /// Sums the code of each alter, lists those whose code is not zero, and returns their number.
    #[inline(always)]
    fn list_near(&mut self, timeline: &Timeline, ego: usize, time: Time) -> usize {
        let (ties, sums, near) =
            (&timeline.ties[self.network], &mut self.sums[..], &mut self.near[..]);
        let mut count = 0;
        // Ego is no alter, and a code that is not zero keeps it off the list.
        sums[ego] = 1;
        let mut add = |alter: usize, code: Code| {
            near[count] = alter as u32;
            count += usize::from(sums[alter] == 0);
            sums[alter] = sums[alter].wrapping_add(code);
        };
        ties.select(
            ego,
            |spell| covers(spell.span, time),
            |first| {
                add(first.other(), first.relation() as Code);
                let increments = &self.codes.increments[first.relation()];
                let counts = |second: Spell| increments[second.at(time)] != 0;
                if *increments != [0; 4] {
                    ties.select(first.other(), counts, |own| {
                        add(own.other(), increments[own.relation()])
                    });
                }
            },
        );
        sums[ego] = 0;
        count
    }

    #[inline(always)]
    fn ego_factors(
        &self,
        (timeline, probe): (&Timeline, &mut Probe),
        (actor, time): (usize, Time),
        outdegree: u16,
        flip: Option<&Flip>,
    ) -> [f64; 2] {
        let [creating, dissolving] = self.by_outdegree[usize::from(outdegree)];
        if !self.reads_own_ties() {
            return [creating, dissolving];
        }
        probe.prepare(timeline, (actor, time), &self.own_ties, flip);
        let (ego, mut logs) = (probe.simulator.state.ego(self.network, actor), [0.0; 2]);
        for &(k, part) in &self.parts[1] {
            let (new, existing) = part.of_new_and_existing(&ego, outdegree.into());
            logs = [logs[0] + self.theta[k] * new, logs[1] - self.theta[k] * existing];
        }
        [creating * logs[0].exp(), dissolving * logs[1].exp()]
    }
}
