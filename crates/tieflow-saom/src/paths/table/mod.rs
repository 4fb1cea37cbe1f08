//! Keeps the weights of every option of every step of a network, so that a proposal changes only
//! the few that it affects.
//!
//! A weight is the product of a fixed, some [`Keyed`], a [`Codes`] and an ego factor. A network has
//! no table unless all parts of its effects are of those kinds.

mod codes;
mod flips;
mod keyed;
mod rows;

use super::chain::{Step, Time};
use super::presence::covers;
use super::probe::Probe;
use super::reach::{Reach, declared, names};
use super::timeline::{Flip, OUT, Spell, Timeline};
use crate::data::Trend;
use crate::effects::Kind;
use crate::effects::part::Part;
use crate::model::{Group, Model};
use crate::terms::{Parameter, TieRule};
use codes::{Code, Codes};
use keyed::{Key, Keyed};
use rows::{Head, Rows};

/// The most options of all steps that are kept, at 12 bytes each on each thread.
const MOST_OPTIONS: f64 = 12e6;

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
    /// The parts that are constant, that read ego's outdegree, and that read more of its own ties.
    /// Each is paired with its effect.
    parts: [Vec<(usize, &'m Part)>; 3],
    own_ties: Reach,
    theta: Vec<f64>,
    /// By ego and alter. It is zero where the tie cannot change.
    fixed: Vec<f64>,
    /// Ego's factors, by its outdegree.
    by_outdegree: Vec<[f64; 2]>,
    keyed: Vec<Keyed>,
    codes: Codes<'m>,
    rows: Rows,
    /// Whether the present proposal has changed the keyed factors of its own steps, and of the others.
    has_rekeyed: [bool; 2],
    /// By alter; zero between uses.
    sums: Vec<Code>,
    near: Vec<u32>,
    keys: Vec<u16>,
    changes: Vec<[f64; 2]>,
}

impl<'m> Table<'m> {
    pub fn new(model: &'m Model, group: &'m Group, network: usize) -> Option<Self> {
        let (variable, actors) = (&model.variables[network], group.data.actors);
        let restrictions = &group.data.periods[0].networks.get(network)?.restrictions;
        if variable.kind == Kind::TwoMode
            || variable.tie_rule.is_some_and(|rule| rule != TieRule::Forcing)
            || restrictions.limits_alters()
            || !restrictions.exclusions.is_empty()
        {
            return None;
        }
        let (mut parts, mut keyed, mut tallies) =
            ([vec![], vec![], vec![]], Vec::new(), Vec::new());
        let effects = model.parameters()[variable.effect_parameters()].iter();
        let effects = effects.filter_map(Parameter::effect).zip(&group.network_effects[network]);
        for (k, (effect, built)) in effects.enumerate() {
            let is_own = declared(effect) == 0
                && (0..model.variables.len()).all(|v| v == network || !names(model, effect, v));
            for part in &built.parts {
                match part {
                    _ if part.is_fixed() => parts[0].push((k, part)),
                    Part::EgoOutdegree(_) => parts[1].push((k, part)),
                    Part::Ego(_) if is_own => parts[2].push((k, part)),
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
            parts,
            own_ties: Reach::own_ties(model, network),
            theta: Vec::new(),
            fixed: Vec::new(),
            by_outdegree: Vec::new(),
            keyed,
            codes: Codes::new(network, actors, tallies)?,
            rows: Rows::new(actors),
            has_rekeyed: [false; 2],
            sums: vec![0; actors],
            near: vec![0; actors + 1],
            keys: vec![0; actors],
            changes: Vec::new(),
        })
    }

    pub fn has_room(&self, steps: f64) -> bool {
        (steps + self.rows.width as f64) * self.rows.width as f64 <= MOST_OPTIONS
    }

    /// Whether a tie changes an option of every step.
    pub fn reads_degrees(&self) -> bool {
        self.keyed.iter().any(|keyed| matches!(keyed.key, Key::Degree(_)))
    }

    /// Whether the factors of ego need the probe.
    pub fn reads_own_ties(&self) -> bool {
        !self.parts[2].is_empty()
    }

    /// Takes the model's parameters, and a path whose steps are then to be weighed.
    pub fn load(&mut self, theta: &[f64], timeline: &Timeline, steps: f64) {
        let (x, actors, start) = (self.network, timeline.actors, &timeline.start);
        let theta = &theta[self.model.variables[x].effect_parameters()];
        let rules = &self.group.period(start.period).networks[x].restrictions;
        theta.clone_into(&mut self.theta);
        self.codes.set(theta);
        self.keyed.iter_mut().for_each(|keyed| keyed.load(theta, timeline, x, steps));

        self.fixed.clear();
        self.fixed.resize(actors * actors, 0.0);
        // Most covariates have few values, so the last few exponentials are kept.
        let (mut values, mut recent) = (vec![0.0; actors], [(0.0_f64, 1.0); 16]);
        for (actor, row) in self.fixed.chunks_mut(actors).enumerate() {
            for &(k, part) in &self.parts[0] {
                part.fill_row(&start.ego(x, actor), &mut values);
                row.iter_mut().zip(&values).for_each(|(log, value)| *log += theta[k] * value);
            }
            for cell in row.iter_mut() {
                let known = &mut recent[(cell.to_bits() % 251) as usize % 16];
                if known.0 != *cell {
                    *known = (*cell, cell.exp());
                }
                *cell = known.1;
            }
            rules.fixed.outgoing(actor).iter().chain([actor]).for_each(|alter| row[alter] = 0.0);
        }

        let (ego, parts) = (start.ego(x, 0), &self.parts[1]);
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
        let (ego, count) = (action.actor, self.list_near(timeline, action.actor, time));
        let Self { rows, codes, sums, keys, .. } = self;
        let (near, (weights, numbers)) = (&self.near[..count], rows.row(id));
        weights.copy_from_slice(&self.fixed[ego * weights.len()..][..weights.len()]);
        for keyed in &mut self.keyed {
            keyed.keys(timeline).fill(time, keys);
            let level = if let Key::Score(_) = keyed.key { keys[ego] } else { 0 };
            keyed.levels.resize(keyed.levels.len().max(id + 1), 0);
            keyed.levels[id] = level;
            for &alter in near.iter().take_while(|_| keyed.own_share() > 0) {
                keys[alter as usize] -= (sums[alter as usize] as usize & OUT) as u16;
            }
            let factors = keyed.row(level.into());
            weights.iter_mut().zip(&*keys).for_each(|(w, &key)| *w *= factors[usize::from(key)][0]);
        }
        probe.absent_alters(time).iter().for_each(|&alter| weights[alter] = 0.0);

        numbers.fill(0);
        let mut outdegree = 0;
        for alter in near.iter().map(|&alter| alter as usize) {
            let code = std::mem::take(&mut sums[alter]);
            let (number, is_named) = (codes.number(code), code as usize & OUT != 0);
            let weight = weights[alter] * codes.known[number as usize].factors[0];
            // An index, unlike a condition, does not become a branch.
            let is_inverse = is_named & (weight > 0.0);
            weights[alter] = [weight, -weight.recip()][usize::from(is_inverse)];
            (numbers[alter], outdegree) = (number, outdegree + u16::from(is_named));
        }
        let (chosen, is_change) = (action.alter().unwrap_or(ego) as u32, action.is_change());
        let factors = self.ego_factors((timeline, probe), (ego, time), outdegree, None);
        self.rows.heads[id] = Head { sums: [0.0; 2], factors, chosen, is_change, outdegree };
        self.rows.sum(id);
        if let Some(flip) = flip {
            self.flip_own_tie((timeline, probe), flip, (ego, time), id);
        }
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
        for &(k, part) in &self.parts[2] {
            let (new, existing) = part.of_new_and_existing(&ego, outdegree.into());
            logs = [logs[0] + self.theta[k] * new, logs[1] - self.theta[k] * existing];
        }
        [creating * logs[0].exp(), dissolving * logs[1].exp()]
    }
}
